/* Any bytes as a prefab, in XML and in JSON. */
#include "fuzz.h"
#include "properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"fuzz.xml", "fuzz.json"};
    g_autoptr(GBytes) text = g_bytes_new_static(data, size);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
        bool fine = tp_prefab_check_text(fuzz_store(), fuzz_project(), names[i], text, diagnostics);
        g_assert_true(fine == (diagnostics->errors == 0));
        for (unsigned k = 0; k < diagnostics->items->len; k++) {
            const TpDiagnostic *diagnostic = diagnostics->items->pdata[k];
            g_assert_nonnull(diagnostic->file);
            g_assert_true(!g_str_equal(diagnostic->file, names[i]) || diagnostic->line > 0);
        }
    }
    return 0;
}

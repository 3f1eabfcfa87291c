/* Any bytes as a file to import, beside the images of the corpus. Nothing is committed. */
#include "import/import.h"
#include "fuzz.h"
#include "properties.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) contents = g_bytes_new_static(data, size);
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpImport) import =
        tp_import_new(fuzz_project(), fuzz_store(), CORPUS "/fuzz", diagnostics);
    bool fine = tp_import_read(import, contents);
    g_assert_true(fine == (diagnostics->errors == 0));
    g_assert_true(!fine || g_hash_table_contains(import->staged, import->made));
    return 0;
}

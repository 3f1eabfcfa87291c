/* Any bytes as an Aseprite sheet, beside an image of 32 x 16. Nothing is committed. What an import
 * that succeeds has made must load, and its clips and animator must save as the same bytes. */
#include "import/aseprite.h"
#include "fuzz.h"

#include <string.h>
#include <tephra/animation-files.h>
#include <tephra/scene.h>

static void check_made(const TpImport *import, const char *path, GBytes *contents)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    bool is_clip = g_str_has_prefix(path, "clips/");
    if (g_str_has_prefix(path, "prefabs/")) {
        tp_prefab_check_text(import->store, import->project, path, contents, diagnostics);
    } else if (is_clip || g_str_has_prefix(path, "animators/")) {
        g_autoptr(TpJson) json = tp_json_parse(path, contents, NULL, diagnostics);
        g_assert_nonnull(json);
        void *item = is_clip ? (void *)tp_clip_read(json, diagnostics)
                             : (void *)tp_machine_read(json, diagnostics);
        g_assert_nonnull(item);
        g_autoptr(GString) again = g_string_new(NULL);
        tp_item_write(item, again);
        tp_item_free(item);
        g_assert_cmpmem(again->str, again->len, g_bytes_get_data(contents, NULL),
                        g_bytes_get_size(contents));
    }
    g_assert_cmpuint(diagnostics->errors + diagnostics->warnings, ==, 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static TpStore *store;
    static TpProject *project;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    store = store ?: tp_store_new(0, NULL);
    project = project ?: tp_project_load(PROJECT, diagnostics);
    g_autoptr(GBytes) text = g_bytes_new_static(data, size);
    g_autoptr(TpJson) json = tp_json_parse("sheet.json", text, NULL, diagnostics);
    if (!json)
        return 0;
    g_autoptr(TpImport) import = tp_import_new(project, store, CORPUS "/sheet.json", diagnostics);
    bool made = tp_import_aseprite(import, json);
    g_assert_true(made == (diagnostics->errors == 0));
    GHashTableIter files;
    g_hash_table_iter_init(&files, import->staged);
    for (void *path, *contents; made && g_hash_table_iter_next(&files, &path, &contents);)
        check_made(import, path, contents);
    tp_store_collect(store, false);
    return 0;
}

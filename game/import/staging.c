/* What an import writes, and the record by which the next one knows its own files:
 * assets/NAME/import.json has the source, and the checksum of each file as it was written. */
#include "import/import.h"

#include "edit/file-plan.h"
#include <string.h>
#include <tephra/files.h>
#include <unistd.h>

static void free_image(void *image)
{
    g_free(((TpImportedImage *)image)->path);
    g_free(image);
}

TpImport *tp_import_new(const TpProject *project, TpStore *store, const char *file,
                        TpDiagnostics *diagnostics)
{
    TpImport *import = g_new(TpImport, 1);
    *import = (TpImport){
        .project = project,
        .store = store,
        .source = g_strdup(file),
        .diagnostics = diagnostics,
        .staged =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_image),
        .recorded = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    };
    return import;
}

void tp_import_free(TpImport *import)
{
    g_hash_table_unref(import->staged);
    g_hash_table_unref(import->images);
    g_hash_table_unref(import->recorded);
    g_free(import->source);
    g_free(import->name);
    g_free(import->made);
    g_free(import);
}

static char *in_project(const TpImport *import, const char *path)
{
    return g_build_filename(import->project->folder, path, NULL);
}

static bool exists(const char *file)
{
    return g_file_test(file, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static char *record_path(const TpImport *import)
{
    return g_strdup_printf("assets/%s/import.json", import->name);
}

/* Whether the present name is free, or is that of this source. A source that is no longer where it
 * was is taken to have moved here. */
static bool claim_name(TpImport *import)
{
    g_autofree char *path = record_path(import);
    g_autofree char *file = in_project(import, path);
    g_autofree char *made = in_project(import, import->made);
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    g_autoptr(TpJson) record = tp_json_load(file, path, NULL, ignored);
    JsonNode *root = record ? tp_json_root(record) : NULL;
    const char *source = tp_json_string(tp_json_member(root, "source"));
    JsonNode *files = tp_json_member(root, "files");
    if (!source || !tp_json_member(files, import->made))
        return !exists(made) && !exists(file);

    g_autofree char *old = g_canonicalize_filename(source, import->project->folder);
    g_autofree char *new = g_canonicalize_filename(import->source, NULL);
    if (strcmp(old, new) != 0 && exists(old) && exists(made))
        return false;
    JsonObjectIter members;
    const char *name;
    JsonNode *checksum;
    json_object_iter_init(&members, json_node_get_object(files));
    while (json_object_iter_next(&members, &name, &checksum))
        g_hash_table_insert(import->recorded, g_strdup(name), g_strdup(tp_json_string(checksum)));
    return true;
}

void tp_import_choose_name(TpImport *import, const char *folder)
{
    g_autofree char *base = g_filename_display_basename(import->source);
    char *stem = g_strdelimit(base + strspn(base, "."), "\\", '-');
    if (strrchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    const char *wanted = *stem ? stem : "imported";
    unsigned number = 0;
    do {
        g_free(import->name);
        g_free(import->made);
        import->name = ++number > 1 ? g_strdup_printf("%s-%u", wanted, number) : g_strdup(wanted);
        import->made = g_strdup_printf("%s/%s.json", folder, import->name);
    } while (!claim_name(import));
    if (number > 1 && g_hash_table_size(import->recorded) == 0)
        tp_diagnostics_warn(import->diagnostics, import->source, 0,
                            "the name '%s' is in use for something else, so this is '%s'", wanted,
                            import->name);
}

bool tp_import_put(TpImport *import, const char *path, const void *data, size_t size)
{
    import->staged_bytes += size;
    if (import->staged_bytes > TP_IMPORT_MAX_STAGED_BYTES)
        return tp_diagnostics_fail(import->diagnostics, import->source, 0,
                                   "its files together are past the limit of %zu MiB",
                                   TP_IMPORT_MAX_STAGED_BYTES >> 20);
    g_hash_table_insert(import->staged, g_strdup(path), g_bytes_new(data, size));
    return true;
}

/* Relative to the project, so that the two can move together. */
static char *relative_source(const TpImport *import)
{
    g_autofree char *source = g_canonicalize_filename(import->source, NULL);
    g_autofree char *folder = g_strconcat(import->project->folder, "/", NULL);
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == source[i]; i++)
        shared = folder[i] == '/' ? i + 1 : shared;
    GString *path = g_string_new(NULL);
    for (const char *at = folder + shared; *at; at++)
        g_string_append(path, *at == '/' ? "../" : "");
    return g_string_free(g_string_append(path, source + shared), false);
}

static GBytes *write_record(const TpImport *import, const GList *paths)
{
    g_autofree char *source = relative_source(import);
    GString *out = g_string_new("{\n  \"version\": 1,\n  \"source\": ");
    tp_json_write_string(out, source);
    g_string_append(out, ",\n  \"files\": {");
    for (const GList *each = paths; each; each = each->next) {
        g_autofree char *checksum = g_compute_checksum_for_bytes(
            G_CHECKSUM_SHA256, g_hash_table_lookup(import->staged, each->data));
        tp_json_write_string(g_string_append(out, each == paths ? "\n    " : ",\n    "),
                             each->data);
        g_string_append_printf(out, ": \"%s\"", checksum);
    }
    return g_string_free_to_bytes(g_string_append(out, "\n  }\n}\n"));
}

typedef struct {
    TpImport *import;
    TpFilePlan *plan;
    char *aside;          /* a folder in the project for the new files, until they move */
    GPtrArray *leftovers; /* those files, and the folders made for them: removed if left empty */
    GPtrArray *notes;     /* warnings that are true once it is done */
} Commit;

static bool plan_new_file(Commit *commit, const char *file, GBytes *contents, GError **error)
{
    char *aside = g_strdup_printf("%s/%u", commit->aside, commit->leftovers->len);
    g_ptr_array_add(commit->leftovers, aside);
    for (char *folder = g_path_get_dirname(file);; folder = g_path_get_dirname(folder)) {
        if (exists(folder)) {
            g_free(folder);
            break;
        }
        g_ptr_array_add(commit->leftovers, folder);
    }
    tp_file_plan_move(commit->plan, aside, file);
    return tp_file_save(aside, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents), error);
}

static bool plan_file(Commit *commit, const char *path, GBytes *contents, bool is_record,
                      GError **error)
{
    g_autofree char *file = in_project(commit->import, path);
    if (!exists(file))
        return plan_new_file(commit, file, contents, error);
    g_autoptr(GBytes) old = tp_file_read(file, TP_JSON_MAX_BYTES, error);
    if (!old)
        g_prefix_error(error, "%s: ", path);
    if (!old || g_bytes_equal(old, contents))
        return old != NULL;

    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, old);
    if (!is_record && g_strcmp0(checksum, g_hash_table_lookup(commit->import->recorded, path))) {
        g_autofree char *copy = g_strdup_printf(".tephra/replaced/%.8s/%s", checksum, path);
        g_autofree char *copy_file = in_project(commit->import, copy);
        if (!exists(copy_file) && !plan_new_file(commit, copy_file, old, error))
            return false;
        g_ptr_array_add(commit->notes,
                        g_strdup_printf("%s had been edited; it is kept as %s", path, copy));
    }
    tp_file_plan_write(commit->plan, path, old, contents);
    return tp_file_check_writable(file, error);
}

static bool plan_and_run(Commit *commit, GError **error)
{
    const TpImport *import = commit->import;
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(import->staged), (GCompareFunc)strcmp);
    g_autofree char *path = record_path(import);
    g_autoptr(GBytes) record = write_record(import, paths);
    for (const GList *each = paths; each; each = each->next) {
        if (!plan_file(commit, each->data, g_hash_table_lookup(import->staged, each->data), false,
                       error))
            return false;
    }
    return plan_file(commit, path, record, true, error) && tp_file_plan_run(commit->plan, error);
}

bool tp_import_commit(TpImport *import)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *aside = in_project(import, ".import-XXXXXX");
    g_autoptr(TpFilePlan) plan = tp_file_plan_new(import->project->folder);
    g_autoptr(GPtrArray) leftovers = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    bool done = g_mkdtemp(aside)
                    ? plan_and_run(&(Commit){import, plan, aside, leftovers, notes}, &error)
                    : tp_fail_errno(&error, "%s: cannot be written to", import->project->folder);

    /* Backwards in this order, a folder comes after all that is in it. */
    tp_sort_texts(leftovers);
    for (unsigned i = leftovers->len; i-- > 0;) {
        if (g_str_has_prefix(leftovers->pdata[i], aside))
            unlink(leftovers->pdata[i]);
        else
            rmdir(leftovers->pdata[i]);
    }
    rmdir(aside);
    for (unsigned i = 0; done && i < notes->len; i++)
        tp_diagnostics_warn(import->diagnostics, import->source, 0, "%s", (char *)notes->pdata[i]);
    return done || tp_diagnostics_add_error(import->diagnostics, import->source, 0, error);
}

/* From a model to prefabs/NAME.json, and a copy of its files under assets/NAME/. */
#include "import/model.h"

#include "models/check.h"
#include <tephra/fields.h>
#include <tephra/files.h>

/* Files */

/* What lay outside the model's folder goes beside it, where the reader looks first for such. */
static bool bring_file(TpImport *import, GHashTable *brought, const char *relative)
{
    g_autofree char *base = g_path_get_basename(relative);
    g_autofree char *path =
        g_strdup_printf("assets/%s/%s", import->name, strstr(relative, "../") ? base : relative);
    const char *holder = g_hash_table_lookup(brought, path);
    if (holder)
        return strcmp(holder, relative) == 0 ||
               tp_diagnostics_fail(import->diagnostics, import->source, 0,
                                   "its files '%s' and '%s' would both be %s", holder, relative,
                                   path);

    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_path_get_dirname(import->source);
    g_autofree char *file = g_build_filename(folder, relative, NULL);
    g_autoptr(GBytes) bytes = tp_file_read(file, TP_MAX_IMAGE_BYTES, &error);
    if (!bytes)
        return tp_diagnostics_fail(import->diagnostics, import->source, 0, "its file '%s': %s",
                                   relative, error->message);
    g_hash_table_insert(brought, g_strdup(path), (void *)relative);
    return tp_import_put(import, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

/* Its buffers, materials and images, by their paths from its folder. */
static GPtrArray *list_files(const TpModel *model)
{
    GPtrArray *files = g_ptr_array_new();
    for (uint32_t i = 0; i < tp_model_count(model, TP_MODEL_FILES); i++)
        g_ptr_array_add(files, (void *)tp_model_listed(model, TP_MODEL_FILES, i));
    const TpModelImage *images = tp_model_table(model, TP_MODEL_IMAGES);
    for (uint32_t i = 0; i < tp_model_count(model, TP_MODEL_IMAGES); i++) {
        if (*tp_model_text(model, images[i].path))
            g_ptr_array_add(files, (void *)tp_model_text(model, images[i].path));
    }
    return files;
}

/* Its path, if it is under assets/ and all its files are in the project. */
static char *find_at_home(const TpImport *import, const GPtrArray *files)
{
    g_autofree char *source = g_canonicalize_filename(import->source, NULL);
    g_autofree char *assets = g_strconcat(import->project->folder, "/assets/", NULL);
    if (!g_str_has_prefix(source, assets) || !g_utf8_validate(source, -1, NULL))
        return NULL;
    const char *path = source + strlen(import->project->folder) + 1;
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *other = tp_model_path_of(path, files->pdata[i]);
        if (g_str_has_prefix(other, "../"))
            return NULL;
    }
    return g_strdup(path);
}

/* Returns the model's path in the project. */
static char *bring_files(TpImport *import, const TpModel *model, GBytes *contents)
{
    g_autoptr(GPtrArray) files = list_files(model);
    g_autofree char *path = find_at_home(import, files);
    if (path)
        return g_steal_pointer(&path);
    g_autofree char *base = g_strdelimit(g_filename_display_basename(import->source), "\\", '-');
    path = g_strdup_printf("assets/%s/%s", import->name, base);
    g_autoptr(GHashTable) brought = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_insert(brought, g_strdup(path), base);
    bool is_brought =
        tp_import_put(import, path, g_bytes_get_data(contents, NULL), g_bytes_get_size(contents));
    for (guint i = 0; i < files->len && is_brought; i++)
        is_brought = bring_file(import, brought, files->pdata[i]);
    return is_brought ? g_steal_pointer(&path) : NULL;
}

/* The prefab */

static void begin_member(GString *out, int indent, const char *name)
{
    g_string_append_printf(out, "%s\n%*s\"%s\": ", out->str[out->len - 1] == '{' ? "" : ",", indent,
                           "", name);
}

static void write_children(const TpImport *import, const TpModel *model, const char *path,
                           uint32_t parent, int indent, GString *out)
{
    const TpType *type = tp_store_type(import->store, TP_ID(Transform3D));
    const TpModelNode *nodes = tp_model_table(model, TP_MODEL_NODES);
    unsigned written = 0;
    for (uint32_t i = 0; i < tp_model_count(model, TP_MODEL_NODES); i++) {
        if (nodes[i].parent != parent)
            continue;
        if (written++ == 0)
            begin_member(out, indent, "children");
        g_string_append(out, written == 1 ? "[{" : ", {");
        const char *name = tp_model_text(model, nodes[i].name);
        begin_member(out, indent + 2, "name");
        tp_json_write_string(out, name);
        begin_member(out, indent + 2, "Transform3D");
        tp_fields_write(&(TpWriting){0}, type, &nodes[i].place, type->defaults,
                        g_string_append_c(out, '{'));
        g_string_append_c(out, '}');
        if (nodes[i].parts.count > 0) {
            begin_member(out, indent + 2, "Mesh");
            tp_json_write_string(g_string_append(out, "{\"model\": "), path);
            tp_json_write_string(g_string_append(out, ", \"node\": "), name);
            g_string_append_c(out, '}');
        }
        write_children(import, model, path, i, indent + 2, out);
        g_string_append_printf(out, "\n%*s}", indent, "");
    }
    if (written > 0)
        g_string_append_c(out, ']');
}

static bool put_prefab(TpImport *import, const TpModel *model, const char *path,
                       const char *animator)
{
    g_autoptr(GString) out = g_string_new("{\n  \"version\": 1,\n  \"name\": ");
    tp_json_write_string(out, import->name);
    g_string_append(out, ",\n  \"Transform3D\": {}");
    if (animator) {
        tp_json_write_string(g_string_append(out, ",\n  \"Animator\": {\"animator\": "), animator);
        g_string_append_c(out, '}');
    }
    write_children(import, model, path, TP_MODEL_NONE, 2, out);
    g_string_append(out, "\n}\n");
    return tp_import_put(import, import->made, out->str, out->len);
}

bool tp_import_model(TpImport *import, GBytes *contents)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = tp_model_load(import->source, &error);
    if (!bytes)
        return tp_diagnostics_add_error(import->diagnostics, import->source, 0, error);
    const TpModel *model = g_bytes_get_data(bytes, NULL);
    if (!tp_model_check(model, import->source, import->source, import->diagnostics))
        return false;

    tp_import_choose_name(import, "prefabs");
    g_autofree char *path = bring_files(import, model, contents);
    g_autofree char *animator = NULL;
    if (!path || (tp_model_count(model, TP_MODEL_CLIPS) > 0 &&
                  !(animator = tp_import_model_clips(import, model))))
        return false;
    return put_prefab(import, model, path, animator);
}

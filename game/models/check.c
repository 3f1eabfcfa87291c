#include "models/check.h"

#include "assets/asset-path.h"
#include <tephra/files.h>

struct TpModelCheck {
    char *folder;
    TpDiagnostics *diagnostics;
    GHashTable *paths;  /* by name; NULL if there is no such file */
    GHashTable *models; /* GBytes by path; NULL if it cannot be read */
};

bool tp_model_check(const TpModel *model, const char *file, const char *name,
                    TpDiagnostics *diagnostics)
{
    for (uint32_t i = 0; i < tp_model_count(model, TP_MODEL_WARNINGS); i++)
        tp_diagnostics_warn(diagnostics, name, 0, "%s",
                            tp_model_listed(model, TP_MODEL_WARNINGS, i));
    g_autofree char *folder = g_path_get_dirname(file);
    const TpModelImage *images = tp_model_table(model, TP_MODEL_IMAGES);
    bool is_good = true;
    for (uint32_t i = 0; i < tp_model_count(model, TP_MODEL_IMAGES); i++) {
        const char *path = tp_model_text(model, images[i].path);
        g_autofree char *beside = g_build_filename(folder, path, NULL);
        g_autoptr(GError) error = NULL;
        g_free(*path ? tp_image_load(beside, &error) : tp_model_image(model, &images[i], &error));
        if (error && *path)
            tp_diagnostics_fail(diagnostics, name, 0, "the image '%s': %s", path, error->message);
        else if (error)
            tp_diagnostics_fail(diagnostics, name, 0, "an image in it: %s", error->message);
        is_good &= !error;
    }
    return is_good;
}

TpModelCheck *tp_model_check_new(const char *project_folder, TpDiagnostics *diagnostics)
{
    TpModelCheck *check = g_new(TpModelCheck, 1);
    *check = (TpModelCheck){
        g_strdup(project_folder), diagnostics,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref)};
    return check;
}

void tp_model_check_free(TpModelCheck *check)
{
    g_free(check->folder);
    g_hash_table_unref(check->paths);
    g_hash_table_unref(check->models);
    g_free(check);
}

static const TpModel *model_at(TpModelCheck *check, const char *path)
{
    GBytes *bytes = NULL;
    if (!g_hash_table_lookup_extended(check->models, path, NULL, (void **)&bytes)) {
        g_autoptr(GError) error = NULL;
        g_autofree char *file = g_build_filename(check->folder, path, NULL);
        bytes = tp_model_load(file, &error);
        g_hash_table_insert(check->models, g_strdup(path), bytes);
        if (bytes)
            tp_model_check(g_bytes_get_data(bytes, NULL), file, path, check->diagnostics);
        else
            tp_diagnostics_add_error(check->diagnostics, path, 0, error);
    }
    return bytes ? g_bytes_get_data(bytes, NULL) : NULL;
}

/* A name that fits no file was reported when the scene was read. */
static const TpModel *model_named(TpModelCheck *check, const char *name)
{
    char *path = NULL;
    if (!g_hash_table_lookup_extended(check->paths, name, NULL, (void **)&path)) {
        g_autofree char *warning = NULL;
        path = tp_asset_find(check->folder, TP_ASSET_MODEL, name, &warning, NULL);
        g_hash_table_insert(check->paths, g_strdup(name), path);
    }
    return path ? model_at(check, path) : NULL;
}

void tp_model_check_world(TpModelCheck *check, TpWorld *world, const char *path)
{
    const TpStore *store = tp_world_store(world);
    TpRows rows = tp_query(world, .with = {TP_ID(Mesh)});
    while (tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++) {
            const char *name = tp_text_string(store, tp_column(&rows, Mesh)[i].model);
            const char *node = tp_text_string(store, tp_column(&rows, Mesh)[i].node);
            const TpModel *model = *name && *node ? model_named(check, name) : NULL;
            if (model && tp_model_find_node(model, node) == TP_MODEL_NONE)
                tp_diagnostics_fail(check->diagnostics, path, 0, "the model '%s' has no node '%s'",
                                    name, node);
        }
    }
}

void tp_model_check_files(TpModelCheck *check, GHashTable *named)
{
    g_autoptr(GPtrArray) paths = tp_files_under(
        check->folder, "assets", tp_asset_extensions(TP_ASSET_MODEL), check->diagnostics);
    GHashTableIter each;
    g_hash_table_iter_init(&each, named);
    for (void *path, *sort; g_hash_table_iter_next(&each, &path, &sort);) {
        if (GPOINTER_TO_UINT(sort) == TP_ASSET_MODEL)
            g_ptr_array_add(paths, g_strdup(path));
    }
    tp_sort_texts(paths);
    for (guint i = 0; i < paths->len; i++)
        model_at(check, paths->pdata[i]);
}

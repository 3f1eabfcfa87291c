#include "edit/material-originals.h"

#include <tephra/files.h>

typedef struct {
    GBytes *text;
    GBytes *cells;   /* NULL for none */
    GBytes *written; /* the text that it was left with */
    GPtrArray *gone; /* the materials that had heirs then */
} Original;

static void free_original(void *data)
{
    Original *original = data;
    g_clear_pointer(&original->text, g_bytes_unref);
    g_clear_pointer(&original->cells, g_bytes_unref);
    g_clear_pointer(&original->written, g_bytes_unref);
    g_ptr_array_unref(original->gone);
    g_free(original);
}

static GBytes *read_text(const TpGame *game, const char *path)
{
    g_autofree char *file = g_build_filename(game->project->folder, path, NULL);
    return tp_file_read(file, TP_JSON_MAX_BYTES, NULL);
}

static TpScene *load_scene(TpGame *game, const char *path, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    game->assets.unknown_material = TP_SEVERITY_WARNING;
    TpScene *scene = tp_scene_load(game->store, game->project, path, diagnostics);
    game->assets.unknown_material = TP_SEVERITY_ERROR;
    tp_diagnostics_check(diagnostics, error);
    return scene;
}

/* NULL if there is none, or the file is no longer as it was left. */
static Original *find(const TpGame *game, const char *path)
{
    GHashTable *all = game->materials->originals;
    Original *original = all ? g_hash_table_lookup(all, path) : NULL;
    g_autoptr(GBytes) text = original && original->written ? read_text(game, path) : NULL;
    return text && g_bytes_equal(text, original->written) ? original : NULL;
}

void tp_originals_keep(TpGame *game, const char *path)
{
    GHashTable **all = &game->materials->originals;
    *all = *all ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_original);
    Original *original = find(game, path);
    if (!original) {
        g_autoptr(TpScene) scene =
            g_str_has_prefix(path, "prefabs/") ? NULL : load_scene(game, path, NULL);
        original = g_new(Original, 1);
        *original = (Original){read_text(game, path), scene ? g_steal_pointer(&scene->cells) : NULL,
                               .gone = g_ptr_array_new_with_free_func(g_free)};
        g_hash_table_insert(*all, g_strdup(path), original);
    }
    GHashTableIter heirs;
    g_hash_table_iter_init(&heirs, game->materials->heirs);
    for (void *name, *heir; g_hash_table_iter_next(&heirs, &name, &heir);) {
        if (heir)
            g_ptr_array_add(original->gone, g_strdup(name));
    }
}

void tp_originals_note_written(TpGame *game, const char *path)
{
    Original *original = g_hash_table_lookup(game->materials->originals, path);
    g_clear_pointer(&original->written, g_bytes_unref);
    original->written = original->text ? read_text(game, path) : NULL;
}

bool tp_originals_restore(TpGame *game, const char *path, bool *restored, GError **error)
{
    const Original *original = find(game, path);
    *restored = false;
    for (guint i = 0; original && i < original->gone->len; i++)
        *restored |= !g_hash_table_lookup(game->materials->heirs, original->gone->pdata[i]);
    if (!*restored)
        return true;

    /* The cells first, by a save of the scene as it is, so that it loads at every moment. */
    g_autoptr(TpScene) scene = original->cells ? load_scene(game, path, error) : NULL;
    if (original->cells && !(scene && tp_scene_save(scene, NULL, original->cells, error)))
        return false;
    g_autofree char *file = g_build_filename(game->project->folder, path, NULL);
    size_t size;
    const void *text = g_bytes_get_data(original->text, &size);
    if (!tp_file_save(file, text, size, error))
        return false;
    g_hash_table_remove(game->materials->originals, path);
    return true;
}

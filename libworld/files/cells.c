/* The three steps of a save with cells, and finishing one that stopped after the second. */
#include "cells.h"

#include <string.h>
#include <tephra/files.h>
#include <tephra/scene.h>
#include <unistd.h>

char *tp_cells_checksum(GBytes *cells)
{
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, cells);
}

char *tp_cells_path(const char *scene_path)
{
    const char *extension = strrchr(scene_path, '.');
    bool is_json = extension && g_ascii_strcasecmp(extension, ".json") == 0;
    size_t stem = is_json ? (size_t)(extension - scene_path) : strlen(scene_path);
    return g_strdup_printf("%.*s.sand", (int)stem, scene_path);
}

static char *aside_of(const char *file)
{
    g_autofree char *target = tp_file_target(file);
    return g_strconcat(target, ".new", NULL);
}

static GBytes *read_checked(const char *file, const char *checksum, GError **error)
{
    g_autoptr(GBytes) cells = tp_file_read(file, TP_MAX_CELLS_BYTES, error);
    if (!cells || !checksum)
        return g_steal_pointer(&cells);
    g_autofree char *found = tp_cells_checksum(cells);
    if (g_ascii_strcasecmp(found, checksum) == 0)
        return g_steal_pointer(&cells);
    tp_fail(error, TP_ERROR_INVALID,
            "does not match the scene's checksum: it is damaged, or from another version of the "
            "scene. To use it anyway, take \"checksum\" out of the scene");
    return NULL;
}

GBytes *tp_cells_load(const char *file, const char *checksum, GError **error)
{
    g_autofree char *aside = aside_of(file);
    GBytes *cells = checksum ? read_checked(aside, checksum, NULL) : NULL;
    if (!cells)
        return read_checked(file, checksum, error);
    /* In a read-only project they stay aside, and are found there again. */
    tp_file_replace(aside, file, NULL);
    return cells;
}

bool tp_cells_hand_down(const char *folder, const char *scene_path, const char *checksum,
                        GError **error)
{
    g_autofree char *own = g_build_filename(folder, scene_path, NULL);
    g_autofree char *own_cells = tp_cells_path(own);
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    g_autoptr(GPtrArray) scenes = tp_files_under(folder, "scenes", "json", ignored);
    for (unsigned i = 0; i < scenes->len; i++) {
        g_autofree char *other = g_build_filename(folder, scenes->pdata[i], NULL);
        g_autofree char *other_cells = tp_cells_path(other);
        if (strcmp(other, own) == 0 || g_file_test(other_cells, G_FILE_TEST_EXISTS))
            continue;
        g_autoptr(GBytes) text = tp_file_read(other, TP_JSON_MAX_BYTES, NULL);
        bool uses_them = text && strstr(g_bytes_get_data(text, NULL) ?: "", checksum);
        g_autoptr(GBytes) cells = uses_them ? tp_cells_load(own_cells, checksum, NULL) : NULL;
        if (cells && !tp_file_save(other_cells, g_bytes_get_data(cells, NULL),
                                   g_bytes_get_size(cells), error))
            return false;
    }
    return true;
}

bool tp_cells_save_with_scene(const char *scene_file, const GString *text, const char *cells_file,
                              GBytes *cells, const char *old_checksum, bool *saved, GError **error)
{
    *saved = false;
    g_autofree char *aside = aside_of(cells_file);
    g_autoptr(GBytes) unfinished = old_checksum ? read_checked(aside, old_checksum, NULL) : NULL;
    if (unfinished && !tp_file_replace(aside, cells_file, error))
        return false;

    size_t size;
    const void *data = g_bytes_get_data(cells, &size);
    g_autoptr(GBytes) present = tp_file_read(cells_file, size, NULL);
    bool have_changed = !present || !g_bytes_equal(present, cells);
    if (have_changed &&
        !(tp_file_check_writable(scene_file, error) && tp_file_check_writable(cells_file, error) &&
          tp_file_save(aside, data, size, error)))
        return false;

    *saved = tp_file_save(scene_file, text->str, text->len, error);
    if (!have_changed || !*saved) {
        unlink(aside);
        return *saved;
    }
    return tp_file_replace(aside, cells_file, error);
}

/* A scene and its file of cells change together, though only one file can be renamed at a time.
 * The new cells are written aside first. Renaming the scene, which holds their checksum, is the
 * moment of the save; the cells follow, and if they do not, the next load sees to it. */
#pragma once

#include <tephra/error.h>

/* The cells in `file` that have `checksum`, which may be NULL for any. The error is the cause
 * alone, without the path. */
GBytes *tp_cells_load(const char *file, const char *checksum, GError **error);

/* Before a scene replaces its cells, which have `checksum`: gives each copy of it under scenes/
 * that still uses them a copy of its own, where its load looks next. Paths are in `folder`. */
bool tp_cells_hand_down(const char *folder, const char *scene_path, const char *checksum,
                        GError **error);

char *tp_cells_checksum(GBytes *cells);

/* Saves `text` as `scene_file` and `cells` as `cells_file`. `old_checksum` is the one in the scene
 * that is being replaced, or NULL. `saved` tells whether the new scene is in place, which it may be
 * even on failure. */
bool tp_cells_save_with_scene(const char *scene_file, const GString *text, const char *cells_file,
                              GBytes *cells, const char *old_checksum, bool *saved, GError **error);

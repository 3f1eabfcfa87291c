/* Prefabs in a running game: editing one in isolation, and having instances follow.
 *
 * While a prefab is open it takes the scene's place as `game->scene`, so that every command, view
 * and tool works on it unchanged. The scene waits in `game->outer_scene`, with its history. */
#pragma once

#include <tephra/diagnostics.h>

typedef struct TpGame TpGame;

/* Replaces the prefab that is open, if one is, and drops its edits. */
bool tp_game_open_prefab(TpGame *game, const char *path, GError **error);

/* Returns to the scene, and drops the prefab's unsaved edits. Does nothing if none is open. */
void tp_game_close_prefab(TpGame *game);

/* Of the edit world, or of the scene that waits behind it. */
bool tp_game_scene_unsaved(const TpGame *game);

/* A file may have changed. If it is a prefab in use, instances in the edited worlds follow it and
 * keep their overrides; one that is broken or gone keeps its last good version. */
void tp_game_prefab_changed(TpGame *game, const char *path, TpDiagnostics *diagnostics);

/* The same, failing with the first error. */
bool tp_prefab_file_changed(TpGame *game, const char *path, GError **error);

/* Joins a project's scripts to the game: what a new module does to its worlds and documents. */
#pragma once

#include "app/game.h"

/* Builds and loads the scripts. It needs the game's store, and comes before its first scene. */
void tp_game_load_scripts(TpGame *game);

/* Once the game has its log and its watcher. */
void tp_game_watch_scripts(TpGame *game);

/* Swaps in a build that has ended. Call between frames. */
void tp_game_poll_scripts(TpGame *game);

/* Answers `request` with the status of a build that starts now. */
void tp_game_await_build(TpGame *game, TpRequest *request);

void tp_game_write_script_status(const TpGame *game, GString *out);

void tp_game_free_scripts(TpGame *game);

/* For `tephra check`: builds the scripts, and gives the store their types. */
void tp_check_scripts(const char *folder, TpStore *store, TpDiagnostics *diagnostics);

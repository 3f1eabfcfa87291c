/* Hands each file that has changed on disk to whatever reads it. */
#pragma once

#include "app/game.h"

/* For each turn of the loop, with what the watcher has, which may be NULL. */
void tp_game_reload_files(TpGame *game, const GPtrArray *paths);

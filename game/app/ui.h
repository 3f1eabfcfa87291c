/* Runs the UI of the scene that is playing, and holds the API of <tephra/ui.h>. */
#pragma once

#include "app/game.h"

/* For the start of a frame of `seconds`, once the controls have its input. */
void tp_game_use_ui(TpGame *game, float seconds);

/* Gives each UiList that asks for it a row for each entity. For before the scripts' updates, so
 * that they fill in a new row before it is first drawn. */
void tp_game_fill_lists(TpGame *game);

/* Makes a game view the game's window: while it has the focus, keys, the pointer and gamepads go to
 * the game, and when it loses the focus, all that was held is released. */
#pragma once

#include "game-view.h"

/* Once. The view no longer steers its camera. */
void tp_game_view_forward_input(TpGameView *view, TpConnection *connection);

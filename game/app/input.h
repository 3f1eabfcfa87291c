/* Joins the game's sources of input and its controls, and holds the API of <tephra/input.h>. */
#pragma once

#include "platform/controls.h"
#include "platform/sources.h"
#include <tephra/view.h>

/* Reads input.json. If that fails, the actions stay as they were. */
bool tp_game_load_actions(TpGame *game, TpDiagnostics *diagnostics);

/* For the start of play: forgets earlier input, and reads the player's bindings. */
void tp_game_start_input(TpGame *game);

/* Polls the window and the gamepads, and keeps what they did for the next frame. The result is the
 * window's own input. */
const TpInput *tp_game_poll_input(TpGame *game);

/* Whether the game is in play, and an action is bound to the key. */
bool tp_game_uses_key(const TpGame *game, TpKey key);

/* Commands: the one way in which tools, scripts and tests change the game. */
#pragma once

#include <tephra/server.h>

/* Runs a tool's command and answers it. `game` is the TpGame. */
void tp_commands_handle(TpRequest *request, void *game);

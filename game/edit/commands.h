/* Commands: the one way in which tools, scripts and tests change the game. */
#pragma once

#include <tephra/server.h>

typedef struct TpGame TpGame;

/* Runs a tool's command and answers it. `game` is the TpGame. */
void tp_commands_handle(TpRequest *request, void *game);

/* Runs a command that no tool has sent. `arguments` is JSON; it and `result` may be NULL. Within
 * another command, its edits are part of that one's step. */
bool tp_commands_run(TpGame *game, const char *command, const char *arguments, GString *result,
                     GError **error);

/* A line for each command: its name, a tab and its help. */
char *tp_commands_list(void);

/* Whether a recording holds the command. */
bool tp_command_is_recorded(const char *command);

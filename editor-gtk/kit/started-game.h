/* A headless game that this tool started, and what it has written to standard error. */
#pragma once

#include "spawn.h"

typedef struct TpStartedGame TpStartedGame;

/* `name` may be NULL. `ended` runs when the process does, unless this was freed by then. */
TpStartedGame *tp_started_game_new(const char *project, const char *name, bool hidden,
                                   void (*ended)(void *data), void *data, GError **error);

/* The game runs on. */
void tp_started_game_free(TpStartedGame *game);

/* 0 once it has ended. */
int tp_started_game_pid(const TpStartedGame *game);

void tp_started_game_terminate(TpStartedGame *game);

/* Once it has ended: its last messages, and the signal that killed it if one did. */
char *tp_started_game_report(const TpStartedGame *game);

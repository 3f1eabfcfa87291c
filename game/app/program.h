/* What stands in for a project's files when a program has its own main. */
#pragma once

#include "app/game.h"
#include <tephra/program.h>

/* The name of the scene that has no file. */
#define TP_PROGRAM_SCENE "scenes/(program).json"

/* A folder that is no project may be a home folder, of which only these concern the game. */
#define TP_PROGRAM_FOLDERS "assets|data|scenes|prefabs|materials|categories|clips|animators"

TpProject *tp_program_load_project(const TpGameOptions *options, TpDiagnostics *diagnostics);

TpSceneDocument *tp_program_make_scene(TpGame *game, const TpProgramDesc *desc,
                                       TpDiagnostics *diagnostics);

/* The end of a message that refuses something during play. */
const char *tp_stop_advice(const TpGame *game);

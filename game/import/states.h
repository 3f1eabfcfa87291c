/* The animator that an import makes: animators/NAME.json, with a state for each of the source's
 * animations, and their clips under clips/NAME/. */
#pragma once

#include "import/import.h"
#include <tephra/animation-files.h>

typedef struct {
    TpImport *import;
    const char *noun; /* what the source calls an animation */
    TpMachine *machine;
    GHashTable *file_names; /* of the clips, case folded */
} TpImportStates;

void tp_import_states_init(TpImportStates *states, TpImport *import, const char *noun);
void tp_import_states_clear(TpImportStates *states);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpImportStates, tp_import_states_clear)

/* It gets another name if it cannot have that one. The caller stages its clip. */
const TpMachineState *tp_import_add_state(TpImportStates *states, const char *wanted);

/* Stages the animator, and returns its path. If the project's has been given parameters or
 * transitions, that one stays, and only gains the new states. */
char *tp_import_put_animator(TpImportStates *states);

/* Stages a clip or an animator. */
bool tp_import_put_item(TpImport *import, const char *path, const void *item);

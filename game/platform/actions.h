/* A set of actions with their bindings, as the project's input.json and the player's file of
 * rebindings hold it. */
#pragma once

#include "platform/input.h"
#include <tephra/json.h>

#define TP_ACTIONS_FILE "input.json"
#define TP_MAX_ACTIONS 256
#define TP_MAX_BINDINGS 16

typedef struct {
    const char *name; /* interned */
    float dead_zone;  /* negative for the set's */
    unsigned count;
    TpInputControl bindings[TP_MAX_BINDINGS];
} TpAction;

typedef struct {
    float dead_zone;
    GArray *all; /* TpAction, in the file's order */
} TpActions;

TpActions *tp_actions_new(void);
void tp_actions_free(TpActions *actions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpActions, tp_actions_free)

/* These return NULL after adding an error to `diagnostics`. `json` is the file that `root` is from,
 * or NULL. A project without the file has no actions. */
TpActions *tp_actions_read(JsonNode *root, TpJson *json, TpDiagnostics *diagnostics);
TpActions *tp_actions_parse(const char *name, const char *text, TpDiagnostics *diagnostics);
TpActions *tp_actions_load(const char *project_folder, TpDiagnostics *diagnostics);

/* Those that the UI uses, unless a project has its own of the same names. */
TpActions *tp_actions_built_in(void);

TpAction *tp_actions_find(const TpActions *actions, const char *name);

/* Adds it, or replaces the one of its name. */
void tp_actions_put(TpActions *actions, const TpAction *action);

/* The text of a file. */
char *tp_actions_text(const TpActions *actions);

/* Appends the object that is the file's "actions". `line` goes before each action. */
void tp_actions_write(const TpActions *actions, const char *line, GString *out);

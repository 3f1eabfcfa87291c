/* A module: the components, scripts, systems and coroutines of one build, in the order in which
 * they run. Its library stays mapped until the process ends, so that old traces still resolve. */
#pragma once

#include <tephra/diagnostics.h>
#include <tephra/profile.h>
#include <tephra/script.h>

typedef enum {
    TP_PHASE_FIXED_UPDATE,
    TP_PHASE_UPDATE,
    TP_PHASE_RENDER,
    TP_PHASE_COUNT,
} TpPhase;

/* A script or a system. */
typedef struct {
    const TpDeclaration *declared;
    TpZoneId zones[TP_PHASE_COUNT];
} TpBehaviour;

typedef struct {
    char *path;    /* NULL for the one that has only what the program itself declares */
    char *library; /* the file that was opened: that one, or a copy */
    TpType *types;
    GArray *behaviours;     /* TpBehaviour */
    GHashTable *coroutines; /* name -> TpDeclaration */
    bool wants_touches;

    /* Private. */
    void *variables;
    GBytes *first_values;
} TpModule;

/* With the program's own declarations, and those of the library at `path` unless that is NULL.
 * Returns NULL after adding an error. */
TpModule *tp_module_load(const char *path, TpDiagnostics *diagnostics);
void tp_module_free(TpModule *module);

/* The first notes the values of the library's static variables, and the second puts them back. The
 * ids of its types are among them, so they are noted once those are adopted. */
void tp_module_remember(TpModule *module);
void tp_module_reset(TpModule *module);

bool tp_module_has_script_for(const TpModule *module, TpTypeId type);
bool tp_module_has_system(const TpModule *module, const char *name);

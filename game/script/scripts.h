/* A project's scripts over time: it builds them when their files change, off the game's thread, and
 * hands each new module to the game. */
#pragma once

#include "assets/watcher.h"
#include "script/module.h"

typedef struct TpScripts TpScripts;

typedef enum {
    TP_SCRIPTS_NONE,
    TP_SCRIPTS_BUILDING,
    TP_SCRIPTS_LOADED,
    TP_SCRIPTS_FAILED,
} TpScriptsState;

typedef struct {
    const char *folder; /* the project's, which outlives the scripts; NULL builds nothing */

    /* Makes `module` the one that runs, or adds an error and leaves the old one running. */
    bool (*install)(void *context, TpModule *module, TpDiagnostics *diagnostics);

    /* Called on another thread, when there is something for tp_scripts_poll(). */
    void (*wake)(void *context);
    void *context;
} TpScriptsDesc;

/* Builds and installs, and waits for that. If it fails, the module is one without the project's. */
TpScripts *tp_scripts_new(const TpScriptsDesc *desc);
void tp_scripts_free(TpScripts *scripts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpScripts, tp_scripts_free)

/* Has the watcher cover the headers that lie outside the project, now and after each build. */
void tp_scripts_watch(TpScripts *scripts, TpWatcher *watcher);

/* Starts a build if one of the watcher's paths concerns the scripts; or regardless. */
void tp_scripts_notice(TpScripts *scripts, const GPtrArray *paths);
void tp_scripts_build(TpScripts *scripts);

/* Installs a build that has ended. Returns whether there was one. */
bool tp_scripts_poll(TpScripts *scripts);

TpScriptsState tp_scripts_state(const TpScripts *scripts);

/* Counts the builds that succeeded. */
unsigned tp_scripts_generation(const TpScripts *scripts);

/* Of the last build that ended. */
const TpDiagnostics *tp_scripts_diagnostics(const TpScripts *scripts);

/* Never NULL. */
TpModule *tp_scripts_module(const TpScripts *scripts);

/* Fails with the first error if the project has scripts, and none has ever been loaded. */
bool tp_scripts_check_playable(const TpScripts *scripts, GError **error);

/* One run of a game, from the options of `tephra run` to the files that they ask for at its end. */
#pragma once

#include "app/game.h"

/* Texts are read as file names, which GLib leaves as they are in any locale. */
typedef struct {
    char *scene, *name, *frames, *seed, *backend, *sand, *sand_threads, *effects, *show,
        *screenshot, *dump, *record, *replay;
    gboolean edit, paused, headless, hidden;
    gboolean tools, version; /* only of a game that starts as `closed` */
} TpRunFlags;

/* Start it as zeros, but for any `options` that the command line may override. It must not move. */
typedef struct {
    TpGameOptions options;
    TpLoop loop; /* with the game, once that has started */

    TpRunFlags flags;
    TpBackend backend;
    TpEffectsLevel effects;
    TpShown shown;
    guint64 frames;
} TpRun;

/* As tp_cli_parse(). */
bool tp_run_parse(TpRun *run, const char *operands, const char *summary, int *argc, char ***argv);

/* From here on, SIGINT and SIGTERM end the loop. */
bool tp_run_start(TpRun *run, GError **error);

/* The dump and the screenshot. */
bool tp_run_write_results(TpRun *run, GError **error);

/* Starts, runs the loop, and writes the results. */
bool tp_run_to_end(TpRun *run, GError **error);

/* Frees the game too. */
void tp_run_clear(TpRun *run);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpRun, tp_run_clear)

/* Where materials are tried out, apart from the scene: the preview, which is a stage of sand alone
 * that tools paint in, and the experiments that they have asked to be run. Both go on beside the
 * game, in whatever mode it is, and take only a part of each frame. */
#pragma once

#include "app/game.h"
#include <tephra/material-experiments.h>

#define TP_PREVIEW_SIZE ((TpIVec2){160, 120})

typedef struct TpWorkbench {
    TpStage stage;
    TpExperiment setup; /* what has been painted since it was cleared; a reset paints it again */
    bool paused;        /* it also stands still while no view shows it, or nothing can stir */
    char *shown;        /* the material that the editors were last asked to show */
    uint32_t showings;

    /* Private. */
    int64_t next_tick_us;
    uint64_t shown_revision;
    GQueue jobs;
} TpWorkbench;

/* It is made when it is first asked for. */
TpWorkbench *tp_workbench(TpGame *game, GError **error);
void tp_workbench_free(TpWorkbench *bench);

/* Starts the preview again from `setup`, which is copied and may be its own. */
bool tp_workbench_load(TpGame *game, const TpExperiment *setup, GError **error);

bool tp_workbench_use_tables(TpGame *game, TpMaterialTables *tables, GError **error);

/* These take the request, and answer it on a later frame. The first runs the preview for some
 * ticks. The second runs experiments in turn, and takes the array of their names; with none, it
 * runs the preview's setup for `ticks`. */
void tp_workbench_queue_ticks(TpWorkbench *bench, TpRequest *request, uint32_t ticks);
void tp_workbench_queue_experiments(TpWorkbench *bench, TpRequest *request, char **names,
                                    uint32_t ticks);

/* Does what is due. */
void tp_workbench_update(TpGame *game);

/* The lesser of `sleep_us`, which may be TP_FOREVER, and the time until more is due. */
int64_t tp_workbench_limit_sleep(const TpGame *game, int64_t sleep_us);

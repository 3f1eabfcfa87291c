/* Runs experiments (<tephra/material-experiments.h>) on grids of their own, on the CPU. The GPU
 * would give the same cells. */
#pragma once

#include "sand/sand.h"

#include <tephra/material-experiments.h>

/* A grid of the experiment's size with its setup painted, at tick 0. */
TpSand *tp_experiment_set_up(const TpExperiment *experiment, TpMaterialTables *tables,
                             GError **error);

bool tp_experiment_paint(TpSand *sand, const SetupStep *step, GError **error);

/* What the grid does not meet, as sentences, ending in NULL: "expected no wood, but there are 12".
 */
char **tp_experiment_judge(const TpExperiment *experiment, TpSand *sand, GError **error);

/* Runs all of a set's experiments in one of its TpLayers, and adds an error for each expectation
 * that is not met. Returns how many there were. */
unsigned tp_experiments_check(const TpMaterials *materials, unsigned layer,
                              TpDiagnostics *diagnostics);

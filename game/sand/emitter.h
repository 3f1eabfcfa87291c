/* Entities that pour a material into the sand, or drain it. */
#pragma once

#include "sand/sand.h"

#include <tephra/emitter.h>

/* Runs the world's emitters for one tick; call it before tp_sand_step(). An unknown material is
 * logged once, and its emitters do nothing. */
bool tp_sand_run_emitters(TpWorld *world, TpSand *sand, GError **error);

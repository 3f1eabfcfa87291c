/* All of a sand's state but its cells, on the host: the tick, the particles and the mirror's past.
 * It is the same whichever back end it came from, and is what saves, copies and reloads carry. */
#pragma once

#include "sand/grid.h"

/* The first words of a slot: see rule/particle.h. */
typedef struct {
    uint32_t x, y, velocity, serial;
    Cell cell;
} TpFlyingCell;

typedef struct {
    uint64_t tick;
    uint32_t next_serial;
    GArray *particles; /* TpFlyingCell, by serial */

    bool mirrored;
    TpSandArea watched;
    GArray *past_cells;  /* TpPastCell */
    GArray *past_blasts; /* TpPastBlast */
} TpMotion;

/* Empty. */
TpMotion *tp_motion_new(void);
void tp_motion_free(TpMotion *motion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpMotion, tp_motion_free)

TpMotion *tp_motion_take(TpSand *sand, bool with_mirror, GError **error);

/* The sand's cells must be in place. What lies outside its grid is left out, and the particles must
 * fit its pool. */
bool tp_motion_put(TpSand *sand, const TpMotion *motion, GError **error);

/* Calls `visit` for every cell that it holds, but for those that the mirror has yet to learn. */
void tp_motion_each_cell(const TpMotion *motion, void (*visit)(void *context, Cell *cell),
                         void *context);

/* Adds to the counts by material id. */
void tp_motion_census(const TpMotion *motion, uint64_t *census);
void tp_motion_translate(TpMotion *motion, const TpTranslation *translations);

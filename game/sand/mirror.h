/* The mirror: the watched chunks as they were TP_SAND_MIRROR_DELAY ticks ago. */
#pragma once

#include "sand/grid.h"

/* A chunk of the mirror. */
typedef struct {
    uint32_t matter[CHUNK_CELLS];
    uint32_t heat[CHUNK_CELLS];
} TpMirrorChunk;

/* Starts from the cells as they are now, and so waits for the device. */
TpMirror *tp_mirror_new(TpSand *sand, GError **error);
void tp_mirror_free(TpMirror *mirror);

/* NULL if it is not there. Cells that are still on their way are of the material EDGE. */
const TpMirrorChunk *tp_mirror_chunk(const TpMirror *mirror, uint32_t chunk);
uint64_t tp_mirror_chunk_revision(const TpMirror *mirror, uint32_t chunk);
const GArray *tp_mirror_blasts(const TpMirror *mirror);

/* Reads one chunk as it is now. */
bool tp_mirror_chunk_load(TpSand *sand, uint32_t chunk, TpMirrorChunk *cells, GError **error);

/* Takes in the oldest report, and tells the tick's blasts where to write themselves. */
bool tp_mirror_begin_tick(TpMirror *mirror, TpSandWork *blasts, GError **error);

/* Records the tick's report. */
void tp_mirror_end_tick(TpMirror *mirror);

void tp_mirror_note_blast(TpMirror *mirror, TpSandBlast blast);

/* The sand's `watched` has changed. */
void tp_mirror_rewatch(TpMirror *mirror);

/* The same cells may now read differently. */
void tp_mirror_outdate(TpMirror *mirror);

/* For saving: how the mirror and the reports on their way differ from the cells of now. */

#define TP_MIRROR_AGES (TP_SAND_MIRROR_DELAY + 1)

typedef struct {
    uint32_t x, y;
    Cell ages[TP_MIRROR_AGES]; /* what the mirror has now, then after each further step */
} TpPastCell;

typedef struct {
    uint32_t age; /* TP_MIRROR_AGES for one that no tick has reported yet */
    TpSandBlast blast;
} TpPastBlast;

/* Append to the arrays. A body's cell always differs, since it may come back as air. */
bool tp_mirror_export(TpMirror *mirror, GArray *cells, GArray *blasts, GError **error);

/* Into a new mirror. The cells are in the grid. */
bool tp_mirror_import(TpMirror *mirror, const GArray *cells, const GArray *blasts, GError **error);

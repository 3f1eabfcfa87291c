/* The sand: a grid of cells, each of one material, that fall, flow, conduct heat and react.
 *
 * Cell (0, 0) is the bottom left, and covers the world from (0, 0) to (1, 1). The edges are walls.
 * Writes and steps take effect in the order of the calls, and a read sees all that came before it.
 * The same calls give the same cells on either back end. With the GPU's, a read waits for the
 * device, and any call fails if the device does. */
#pragma once

#include "rhi/rhi.h"

#include <tephra/sand.h>

typedef enum {
    TP_SAND_CPU,
    TP_SAND_GPU,
} TpSandBackend;

typedef struct {
    TpIVec2 size;
    TpSandBackend backend;
    TpDevice *device;         /* for TP_SAND_GPU; it outlives the sand */
    TpMaterialTables *tables; /* the sand takes a reference of its own */
    uint64_t seed;

    /* These change the speed and never the result. */
    bool never_sleep; /* runs every chunk in every tick */
    bool portable;    /* the CPU back end keeps to the vector instructions that every CPU has */
} TpSandDesc;

/* A grid of air. A size past TP_SAND_MAX_SIDE or the device's limit is refused. */
TpSand *tp_sand_new(const TpSandDesc *desc, GError **error);

/* The same cells on the same back end, at tick 0. */
TpSand *tp_sand_copy(TpSand *sand, uint64_t seed, GError **error);

void tp_sand_free(TpSand *sand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpSand, tp_sand_free)

TpSandBackend tp_sand_backend(const TpSand *sand);
const TpMaterialTables *tp_sand_tables(const TpSand *sand);

/* Changes whenever the picture may have. On the CPU it stands still while the sand sleeps. */
uint64_t tp_sand_revision(const TpSand *sand);

/* Runs one tick of 1/60 s. */
bool tp_sand_step(TpSand *sand, GError **error);

/* Cells keep their material, by name, and their temperature. Those of a material that the tables
 * lack stay as they are, inert, until it is back. */
bool tp_sand_set_tables(TpSand *sand, TpMaterialTables *tables, GError **error);

/* Holds every cell that the stroke paints: what to take a snapshot of beforehand. */
TpSandRect tp_sand_stroke_bounds(const TpSandStroke *stroke);

/* Reading */

typedef struct {
    char material[TP_MAX_MATERIAL_NAME + 1];
    uint64_t cells;
} TpSandCount;

/* An array of TpSandCount, sorted by name, with no zeros. */
GArray *tp_sand_count(TpSand *sand, const TpSandRect *rect, GError **error);

typedef struct {
    char material[TP_MAX_MATERIAL_NAME + 1];
    double temperature; /* °C */
} TpSandSample;

/* Fails for a cell outside the grid. */
bool tp_sand_sample(TpSand *sand, TpIVec2 cell, TpSandSample *sample, GError **error);

/* Of all that the cells hold. It does not depend on which other materials exist. */
bool tp_sand_hash(TpSand *sand, uint64_t *hash, GError **error);

/* How many chunks of 32 x 32 cells the next tick will run. */
bool tp_sand_awake_chunks(TpSand *sand, uint32_t *count, GError **error);

/* Snapshots: compressed cells that know their place and their materials' names, for undo and for
 * a scene's .sand file. The same cells give the same bytes. */

GBytes *tp_sand_snapshot(TpSand *sand, const TpSandRect *rect, GError **error);

/* Puts the cells back where they were; those outside this grid are left out. A snapshot that is
 * damaged or of a newer version changes nothing. */
bool tp_sand_restore(TpSand *sand, GBytes *snapshot, GError **error);

/* The sand, for the engine: making and stepping it, and reading and saving it as it is now.
 * <tephra/sand.h> has what gameplay uses.
 *
 * A read here sees all that came before it, and leaves the mirror alone. The same calls give the
 * same cells on either back end. With the GPU's, a read waits for the device, and any call fails if
 * the device does. */
#pragma once

#include "render/image.h"
#include "rhi/rhi.h"
#include "sand/cells.h"

#include <tephra/materials.h>
#include <tephra/scene.h>

#define TP_SAND_PARTICLES 262144 /* in flight at once, by default */
#define TP_SAND_MAX_THREADS 64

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
    TpSceneEdges edges; /* to wrap, both sides must be even and at least 8 */
    uint32_t particles; /* slots, rounded up to a multiple of 32; 0 is TP_SAND_PARTICLES */

    /* These change the speed and never the result. */
    bool never_sleep; /* runs every chunk in every tick */
    bool portable;    /* the CPU back end keeps to the vector instructions that every CPU has */
    unsigned threads; /* of the CPU back end; 0 is one for each processor, up to 16 */
} TpSandDesc;

/* A grid of air. A size past TP_SAND_MAX_SIDE or the device's limit is refused. */
TpSand *tp_sand_new(const TpSandDesc *desc, GError **error);

/* The same state on the same back end, with another seed. */
TpSand *tp_sand_copy(TpSand *sand, uint64_t seed, GError **error);

/* The same, onto any back end. `device` may be NULL for the CPU's. */
TpSand *tp_sand_copy_to(TpSand *sand, TpSandBackend backend, TpDevice *device, uint64_t seed,
                        GError **error);

void tp_sand_free(TpSand *sand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpSand, tp_sand_free)

TpSandBackend tp_sand_backend(const TpSand *sand);
const TpMaterialTables *tp_sand_tables(const TpSand *sand);

/* As tp_sand_material(), for where there is no sand. */
TpSandMaterial tp_sand_describe(const TpMaterialTables *tables, uint32_t id);

/* Changes whenever the picture may have. On the CPU it stands still while the sand sleeps. */
uint64_t tp_sand_revision(const TpSand *sand);

/* Runs one tick of 1/60 s. */
bool tp_sand_step(TpSand *sand, GError **error);

/* Cells keep their material, by name, and their temperature. Those of a material that the tables
 * lack stay as they are, inert, until it is back. */
bool tp_sand_set_tables(TpSand *sand, TpMaterialTables *tables, GError **error);

/* The names of the placeholders, ending in NULL. Free with g_strfreev(). */
char **tp_sand_missing_materials(const TpSand *sand);

/* Turns the cells of each placeholder for which `heir` gives a name into that material. */
typedef const char *TpSandHeir(const char *missing, const void *context);
bool tp_sand_replace_missing(TpSand *sand, TpSandHeir *heir, const void *context, GError **error);

/* Holds every cell that the stroke paints: what to take a snapshot of beforehand. */
TpSandRect tp_sand_stroke_bounds(const TpSandStroke *stroke);

typedef struct {
    TpColor color; /* its alpha is ignored */
    const char *material;
} TpSandSwatch;

/* Makes a cell of each pixel, with the image's bottom left at `corner`. Pixels that are more than
 * half clear leave their cells alone. With a palette, a colour that it lacks is refused; with none,
 * each takes the material that is nearest in colour. */
bool tp_sand_import(TpSand *sand, const TpImage *image, TpIVec2 corner, const TpSandSwatch *palette,
                    size_t palette_size, GError **error);

/* Reading */

typedef struct {
    char material[TP_MAX_MATERIAL_NAME + 1];
    uint64_t cells;
} TpSandCount;

/* An array of TpSandCount, sorted by name, with no zeros. With no `rect`, particles count too. */
GArray *tp_sand_count(TpSand *sand, const TpSandRect *rect, GError **error);

typedef struct {
    char material[TP_MAX_MATERIAL_NAME + 1];
    double temperature; /* °C */
    double age;         /* 0 to 1, of the longest time that its material counts */
} TpSandSample;

/* Fails for a cell outside the grid. */
bool tp_sand_sample(TpSand *sand, TpIVec2 cell, TpSandSample *sample, GError **error);

/* As tp_sand_ray_cast(). It sets `hit->distance` to infinity if there is none. */
bool tp_sand_ray_cast_now(TpSand *sand, TpVec2 from, TpVec2 to, TpSandFilter filter, TpSandHit *hit,
                          GError **error);

bool tp_sand_count_particles(TpSand *sand, uint32_t *count, GError **error);

/* Of all that the cells and particles hold. It does not depend on which other materials exist. */
bool tp_sand_hash(TpSand *sand, uint64_t *hash, GError **error);

/* How many chunks of 32 x 32 cells the next tick will run. */
bool tp_sand_awake_chunks(TpSand *sand, uint32_t *count, GError **error);

/* How many a recent tick ran, for a caller that asks once a frame and must not wait for the device:
 * on the GPU it is the answer to an earlier call, and 0 at first. */
uint32_t tp_sand_chunks_run(TpSand *sand);

/* Snapshots: compressed cells that know their place and their materials' names, for undo and for
 * a scene's .sand file. The same cells give the same bytes; a body's are saved as air. With no
 * `rect` it is the whole state but the seed: also the tick, the particles and the mirror. */

GBytes *tp_sand_snapshot(TpSand *sand, const TpSandRect *rect, GError **error);

/* The names of the materials in it, or NULL if it is damaged. Free with g_strfreev(). */
char **tp_sand_snapshot_materials(GBytes *snapshot);

/* Puts the cells back where they were; those outside this grid are left out. A snapshot that is
 * damaged or of a newer version changes nothing. */
bool tp_sand_restore(TpSand *sand, GBytes *snapshot, GError **error);

/* The same, but leaves alone the cells that are the same in `base`, a snapshot of the same place.
 */
bool tp_sand_restore_changes(TpSand *sand, GBytes *base, GBytes *snapshot, GError **error);

/* For a game in play: the whole state with the cells of bodies, so that their pixels keep their
 * heat and age. If it `has_bodies`, tp_pixels_adopt_cells() has to follow. */
GBytes *tp_sand_snapshot_with_bodies(TpSand *sand, GError **error);
bool tp_sand_restore_with_bodies(TpSand *sand, GBytes *snapshot, bool *has_bodies, GError **error);

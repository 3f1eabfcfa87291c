/* The inside of a TpSand, and what a back end has to provide. Coordinates here are those of the
 * planes, which rule/cell.h describes; they are a whole number of chunks wide and high. */
#pragma once

#include "sand/palette.h"
#include "sand/rule/write.h"
#include "sand/sand.h"

typedef struct {
    uint32_t x, y, width, height;
} TpSandArea;

/* Whole rows of both planes, where the CPU can reach them. */
typedef struct {
    uint32_t first, count;
    uint32_t *matter, *heat;
} TpSandRows;

/* The keys of a tick's draws. */
typedef struct {
    uint32_t phases[4];
    uint32_t levelling;
} TpTickKeys;

typedef struct {
    /* Makes `state`, with planes of zeros. `stop` is called even if this fails. */
    bool (*start)(TpSand *sand, GError **error);
    void (*stop)(TpSand *sand);

    /* The palette's words have changed. */
    bool (*take_palette)(TpSand *sand, GError **error);

    bool (*step)(TpSand *sand, const TpTickKeys *keys, GError **error);

    /* `spans` is NULL, or has a word for each row: the first x, and the end x above bit 16. */
    bool (*write)(TpSand *sand, const Write *write, const uint32_t *spans, GError **error);

    /* Points `rows` at its cells, until the next load. Changes count once they are stored. */
    bool (*load)(TpSand *sand, TpSandRows *rows, GError **error);
    bool (*store)(TpSand *sand, const TpSandRows *rows, GError **error);

    /* `chunks` counts in chunks. */
    bool (*wake)(TpSand *sand, TpSandArea chunks, GError **error);
    bool (*count_awake)(TpSand *sand, uint32_t *count, GError **error);

    /* Records what brings those chunks of `picture` up to date. */
    bool (*color)(TpSand *sand, TpCommands *commands, TpSandArea chunks, GError **error);
} TpSandMethods;

extern const TpSandMethods tp_sand_cpu;
extern const TpSandMethods tp_sand_gpu;

struct TpSand {
    TpSandDesc desc; /* holds a reference to the tables */
    const TpSandMethods *methods;
    void *state; /* the back end's */
    TpPalette *palette;

    uint32_t chunk_columns, chunk_rows;
    uint32_t pitch; /* words in a row */
    uint64_t tick;
    uint32_t chance_writes; /* in this tick, so that each draws differently */
    uint64_t revision;

    TpTexture *picture; /* a texel for each cell of the chunks; NULL until the sand is drawn */
    TpDescriptorSet *picture_set;
    GHashTable *warned; /* unknown materials that emitters have named */
};

/* A block may reach one cell past the last chunk, so the planes have rows to spare. */
#define TP_SAND_SPARE_ROWS 2u

static inline uint32_t tp_sand_chunk_count(const TpSand *sand)
{
    return sand->chunk_columns * sand->chunk_rows;
}

static inline size_t tp_sand_plane_bytes(const TpSand *sand)
{
    return (size_t)sand->pitch * (sand->chunk_rows * CHUNK_SIDE + TP_SAND_SPARE_ROWS) * 4;
}

/* A key that depends on the seed, the tick and `purpose`. */
uint32_t tp_sand_key(const TpSand *sand, uint32_t purpose);

/* The part of `rect` that is in the grid; both sides are 0 if there is none. */
TpSandArea tp_sand_clip(const TpSand *sand, const TpSandRect *rect);

/* Runs a write, whose area may be empty, and wakes what it touches. */
bool tp_sand_write(TpSand *sand, const Write *write, const uint32_t *spans, GError **error);

/* A write that makes all of `area` the material, at its own temperature. */
Write tp_sand_plain_write(const TpSand *sand, uint32_t material, TpSandArea area);

/* Calls `visit` for each row of `area`, from the bottom, with the row's first cell in the area.
 * Through tp_sand_edit_rows() it may change the cells. */
typedef void (*TpRowVisit)(void *context, uint32_t *matter, uint32_t *heat, uint32_t width);
bool tp_sand_read_rows(TpSand *sand, TpSandArea area, TpRowVisit visit, void *context,
                       GError **error);
bool tp_sand_edit_rows(TpSand *sand, TpSandArea area, TpRowVisit visit, void *context,
                       GError **error);

/* The cells in `area` by material id: TP_MATERIAL_IDS numbers, to be freed. */
uint64_t *tp_sand_census(TpSand *sand, TpSandArea area, GError **error);

/* Takes the palette, in which the cells' ids must be good or about to be made so. */
bool tp_sand_take_palette(TpSand *sand, TpPalette *palette, GError **error);

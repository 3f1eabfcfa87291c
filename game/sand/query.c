/* What gameplay asks of the mirror. */
#include "sand/mirror.h"

G_STATIC_ASSERT(TP_CELL_GAS == KIND_GAS && TP_CELL_LIQUID == KIND_LIQUID &&
                TP_CELL_POWDER == KIND_POWDER && TP_CELL_SOLID == KIND_SOLID);

TpSandMaterial tp_sand_describe(const TpMaterialTables *tables, uint32_t id)
{
    if (id >= tables->count)
        return (TpSandMaterial){"", TP_CELL_SOLID, .density = 1000, .friction = 0.5f,
                                .hardness = TP_MAX_HARDNESS};
    TpMaterialFacts facts = tables->facts[id];
    return (TpSandMaterial){tables->names[id], kind_of(tables->words, id),
                            facts.density,     facts.friction,
                            facts.viscosity,   facts.hardness};
}

TpSandMaterial tp_sand_material(const TpSand *sand, uint32_t id)
{
    TpSandMaterial material = tp_sand_describe(sand->desc.tables, id);
    if (id >= sand->desc.tables->count && id < sand->palette->names->len)
        material.name = tp_palette_name(sand->palette, id);
    return material;
}

int tp_sand_find_material(const TpSand *sand, const char *name, GError **error)
{
    return tp_material_tables_find(sand->desc.tables, name, error);
}

/* NULL only if the device has failed, which the next step will report. */
static TpMirror *mirror_of(TpSand *sand)
{
    if (!sand->mirror)
        sand->mirror = tp_mirror_new(sand, NULL);
    return sand->mirror;
}

void tp_sand_watch(TpSand *sand, const TpSandRect *rect)
{
    TpSandArea chunks = tp_sand_chunks_of(tp_sand_clip(sand, rect));
    if (memcmp(&chunks, &sand->watched, sizeof chunks) == 0)
        return;
    sand->watched = chunks;
    if (sand->mirror)
        tp_mirror_rewatch(sand->mirror);
}

const TpSandBlast *tp_sand_blasts(TpSand *sand, size_t *count)
{
    const GArray *blasts = mirror_of(sand) ? tp_mirror_blasts(sand->mirror) : NULL;
    *count = blasts ? blasts->len : 0;
    return blasts ? (const void *)blasts->data : NULL;
}

uint64_t tp_sand_mirror_revision(TpSand *sand, const TpSandRect *rect)
{
    TpSandArea chunks = tp_sand_chunks_of(tp_sand_clip(sand, rect));
    uint64_t newest = 0;
    for (uint32_t y = chunks.y; mirror_of(sand) && y < chunks.y + chunks.height; y++) {
        for (uint32_t x = chunks.x; x < chunks.x + chunks.width; x++)
            newest = MAX(newest,
                         tp_mirror_chunk_revision(sand->mirror, y * sand->shape.chunk_columns + x));
    }
    return newest;
}

/* Cells */

static const TpSandCell unknown = {AIR, TP_CELL_GAS | TP_CELL_OUTSIDE};

static TpSandCell described(Tables tables, uint32_t matter)
{
    if (matter == EDGE)
        return unknown;
    uint32_t kind = kind_of(tables, matter);
    bool settled =
        kind == KIND_SOLID || (kind == KIND_POWDER && (matter & CELL_UNREST) <= SETTLED_UNREST);
    return (TpSandCell){matter & CELL_MATERIAL, kind | (settled ? TP_CELL_SETTLED : 0) |
                                                    (matter & CELL_BODY ? TP_CELL_BODY : 0)};
}

static bool is_in_grid(const TpSand *sand, int64_t x, int64_t y)
{
    return x >= 0 && y >= 0 && x < sand->desc.size.x && y < sand->desc.size.y;
}

/* Of a cell in the grid. */
static uint32_t chunk_holding(const TpSand *sand, uint32_t x, uint32_t y)
{
    return (y + BORDER) / CHUNK_SIDE * sand->shape.chunk_columns + (x + BORDER) / CHUNK_SIDE;
}

static uint32_t index_in_chunk(uint32_t x, uint32_t y)
{
    return (y + BORDER) % CHUNK_SIDE * CHUNK_SIDE + (x + BORDER) % CHUNK_SIDE;
}

static const TpMirrorChunk *mirrored(TpSand *sand, int64_t x, int64_t y)
{
    return mirror_of(sand) && is_in_grid(sand, x, y)
               ? tp_mirror_chunk(sand->mirror, chunk_holding(sand, x, y))
               : NULL;
}

static TpSandCell missing(const TpSand *sand, int64_t x, int64_t y)
{
    if (is_in_grid(sand, x, y) || sand->shape.edges != EDGES_WALL)
        return unknown;
    return (TpSandCell){EDGE, TP_CELL_SOLID | TP_CELL_SETTLED | TP_CELL_OUTSIDE};
}

TpSandCell tp_sand_cell(TpSand *sand, int32_t x, int32_t y)
{
    const TpMirrorChunk *chunk = mirrored(sand, x, y);
    return chunk ? described(sand->palette->words, chunk->matter[index_in_chunk(x, y)])
                 : missing(sand, x, y);
}

float tp_sand_temperature(TpSand *sand, int32_t x, int32_t y)
{
    const TpMirrorChunk *chunk = mirrored(sand, x, y);
    uint32_t index = index_in_chunk(x, y);
    return chunk ? tp_sand_degrees(sand, (Cell){chunk->matter[index], chunk->heat[index]})
                 : TP_ROOM_TEMPERATURE;
}

void tp_sand_read(TpSand *sand, TpSandRect rect, TpSandCell *cells)
{
    Tables tables = sand->palette->words;
    int64_t right = (int64_t)rect.x + rect.width;
    for (int64_t y = rect.y; y < (int64_t)rect.y + rect.height; y++) {
        for (int64_t x = rect.x; x < right;) {
            const TpMirrorChunk *chunk = mirrored(sand, x, y);
            if (!chunk) {
                *cells++ = missing(sand, x++, y);
                continue;
            }
            const uint32_t *matter = chunk->matter + index_in_chunk(x, y);
            int64_t chunk_end = x + CHUNK_SIDE - (x + BORDER) % CHUNK_SIDE;
            for (int64_t end = MIN(chunk_end, MIN(right, sand->desc.size.x)); x < end; x++)
                *cells++ = described(tables, *matter++);
        }
    }
}

/* Filters */

typedef struct {
    TpSandFilter filter;
    int material; /* -1 for an unknown one, which no cell is of */
} Sieve;

static Sieve sieve_for(const TpSand *sand, TpSandFilter filter, GError **error)
{
    return (Sieve){filter,
                   filter.material ? tp_sand_find_material(sand, filter.material, error) : 0};
}

static bool passes(const Sieve *sieve, TpSandCell cell)
{
    const TpSandFilter *filter = &sieve->filter;
    if (cell.flags & (filter->without | TP_CELL_OUTSIDE) ||
        (filter->with && !(cell.flags & filter->with)))
        return false;
    return filter->material ? cell.material == sieve->material
                            : filter->with || cell.material != AIR;
}

uint64_t tp_sand_count_in(TpSand *sand, const TpSandRect *rect, TpSandFilter filter)
{
    Sieve sieve = sieve_for(sand, filter, NULL);
    TpSandArea area = tp_sand_clip(sand, rect);
    g_autofree TpSandCell *row = g_new(TpSandCell, area.width + 1);
    uint64_t count = 0;
    for (uint32_t y = area.y; y < area.y + area.height; y++) {
        tp_sand_read(sand, (TpSandRect){area.x - BORDER, y - BORDER, area.width, 1}, row);
        for (uint32_t x = 0; x < area.width; x++)
            count += passes(&sieve, row[x]);
    }
    return count;
}

/* Rays */

/* A walk from cell to cell along a segment (DDA), within the grid. Index 0 is x and 1 is y; `part`
 * and `last` are fractions of the segment. */
typedef struct {
    double from[2], along[2];
    int32_t cell[2];
    int entered; /* the axis along which it came into this cell, or -1 */
    double part, last;
} Walk;

static bool begin_walk(const TpSand *sand, TpVec2 from, TpVec2 to, Walk *walk)
{
    *walk = (Walk){
        {from.x, from.y}, {(double)to.x - from.x, (double)to.y - from.y}, .entered = -1, .last = 1};
    const int32_t size[] = {sand->desc.size.x, sand->desc.size.y};
    for (int axis = 0; axis < 2; axis++) {
        double start = walk->from[axis];
        double along = walk->along[axis];
        if (!isfinite(along) || (along == 0 && !(start >= 0 && start < size[axis])))
            return false;
        if (along == 0)
            continue;
        double enters = ((along > 0 ? 0 : size[axis]) - start) / along;
        if (enters > walk->part) {
            walk->part = enters;
            walk->entered = axis;
        }
        walk->last = fmin(walk->last, ((along > 0 ? size[axis] : 0) - start) / along);
    }
    for (int axis = 0; axis < 2; axis++)
        walk->cell[axis] =
            CLAMP(floor(walk->from[axis] + walk->part * walk->along[axis]), 0, size[axis] - 1);
    return walk->part <= walk->last;
}

static bool walk_on(const TpSand *sand, Walk *walk)
{
    double leaves[2];
    for (int axis = 0; axis < 2; axis++) {
        double along = walk->along[axis];
        leaves[axis] =
            along == 0 ? INFINITY : (walk->cell[axis] + (along > 0) - walk->from[axis]) / along;
    }
    int axis = walk->entered = leaves[1] < leaves[0];
    walk->part = leaves[axis];
    walk->cell[axis] += walk->along[axis] > 0 ? 1 : -1;
    return walk->part <= walk->last && is_in_grid(sand, walk->cell[0], walk->cell[1]);
}

static TpSandHit hit_at(const Walk *walk, TpSandCell cell)
{
    float normal[2] = {0};
    if (walk->entered >= 0)
        normal[walk->entered] = walk->along[walk->entered] > 0 ? -1 : 1;
    return (TpSandHit){
        .place = {walk->cell[0], walk->cell[1]},
        .cell = cell,
        .point = {walk->from[0] + walk->part * walk->along[0],
                  walk->from[1] + walk->part * walk->along[1]},
        .normal = {normal[0], normal[1]},
        .distance = walk->part * hypot(walk->along[0], walk->along[1]),
    };
}

bool tp_sand_ray_cast(TpSand *sand, TpVec2 from, TpVec2 to, TpSandFilter filter, TpSandHit *hit)
{
    Sieve sieve = sieve_for(sand, filter, NULL);
    Walk walk;
    for (bool going = begin_walk(sand, from, to, &walk); going; going = walk_on(sand, &walk)) {
        TpSandCell cell = tp_sand_cell(sand, walk.cell[0], walk.cell[1]);
        if (passes(&sieve, cell)) {
            *hit = hit_at(&walk, cell);
            return true;
        }
    }
    return false;
}

bool tp_sand_ray_cast_now(TpSand *sand, TpVec2 from, TpVec2 to, TpSandFilter filter, TpSandHit *hit,
                          GError **error)
{
    Sieve sieve = sieve_for(sand, filter, error);
    if (sieve.material < 0)
        return false;
    *hit = (TpSandHit){.distance = INFINITY};
    TpMirrorChunk cells;
    uint32_t loaded = UINT32_MAX;
    Walk walk;
    for (bool going = begin_walk(sand, from, to, &walk); going; going = walk_on(sand, &walk)) {
        uint32_t chunk = chunk_holding(sand, walk.cell[0], walk.cell[1]);
        if (chunk != loaded && !tp_mirror_chunk_load(sand, chunk, &cells, error))
            return false;
        loaded = chunk;
        TpSandCell cell = described(sand->palette->words,
                                    cells.matter[index_in_chunk(walk.cell[0], walk.cell[1])]);
        if (passes(&sieve, cell)) {
            *hit = hit_at(&walk, cell);
            break;
        }
    }
    return true;
}

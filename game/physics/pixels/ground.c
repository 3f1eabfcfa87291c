#include "physics/pixels/ground.h"

#include "physics/pixels/outline.h"
#include "sand/bits.h"
#include "sand/rule/cell.h"

/* Tiles are the sand's chunks, so the first starts this far outside the grid. */
#define TILE ((int)CHUNK_SIDE)
#define OUTSET ((int)BORDER)
#define WINDOW (TILE + 2 * TP_SEAM_MARGIN)

/* What a body takes after a step shows in the mirror this many ticks later. */
#define UNSEEN_TICKS (TP_SAND_MIRROR_DELAY + 1)
#define ABSENCES (UNSEEN_TICKS + 1)

/* In the first ticks of play no powder has settled yet, and bodies must not sink for that. */
#define FIRST_TICKS 10

typedef uint32_t Rows[TILE];

typedef struct {
    TpIVec2 place; /* in tiles */
    Rows layers[TP_GROUND_LAYERS];
    unsigned filled; /* a bit for each layer that is not empty */

    /* From the mirror. */
    uint64_t revision;
    uint64_t checked; /* at this tick, plus 1 */
    Rows solid, powder, settled;
    uint32_t support; /* the top row of the tile below that powder can rest on */

    /* What is not terrain in spite of the mirror: in each of the next ticks, by tick. */
    Rows absent[ABSENCES];
    uint64_t absent_until;

    Rows changed; /* since the solver was last told */
    bool has_changed;

    /* For the rigid solver. */
    bool outline_stale, chains_stale;
    TpOutline outline;       /* zeros until it is traced */
    uint64_t window[WINDOW]; /* the terrain, with its margin, that the outline is from */
} Tile;

struct TpGround {
    TpSand *sand;
    TpPhysics *physics;
    TpIVec2 size;  /* of the sand */
    TpIVec2 count; /* of the tiles */
    Tile **tiles;  /* NULL until asked about */
    bool has_floor, has_sides;
    uint64_t traces;
};

/* Tiles */

static Tile **find_tile(const TpGround *ground, int column, int row)
{
    if (column < 0 || row < 0 || column >= ground->count.x || row >= ground->count.y)
        return NULL;
    return &ground->tiles[row * ground->count.x + column];
}

static TpSandRect cells_of(const Tile *tile)
{
    return (TpSandRect){tile->place.x * TILE - OUTSET, tile->place.y * TILE - OUTSET, TILE, TILE};
}

/* These two split a cell's coordinate. */
static int tile_holding(int32_t at)
{
    return (at + OUTSET) >> CHUNK_SHIFT;
}

static int within_tile(int32_t at)
{
    return (at + OUTSET) & (TILE - 1);
}

/* The bits from `first` up to `end`, as far as they are in a row. */
static uint32_t bits_between(int first, int end)
{
    return (1ull << CLAMP(end, 0, TILE)) - (1ull << CLAMP(first, 0, CLAMP(end, 0, TILE)));
}

static void note_change(Tile *tile, int y, uint32_t bits)
{
    tile->changed[y] |= bits;
    tile->has_changed |= bits != 0;
}

/* Walls are one cell thick and there is no roof, so a game can go on outside the sand. */
static uint32_t walls_in_row(const TpGround *ground, int x, int y)
{
    int sides = ground->has_sides;
    if (!ground->has_floor || y < -1 || y >= ground->size.y)
        return 0;
    uint32_t inside = y >= 0 ? bits_between(-x, ground->size.x - x) : 0;
    return bits_between(-sides - x, ground->size.x + sides - x) & ~inside;
}

static void read_mirror(TpGround *ground, Tile *tile)
{
    TpSandRect rect = cells_of(tile);
    TpChunkBits bits;
    tp_sand_read_bits(ground->sand, tile->place, &bits);
    bool is_early = tp_sand_tick(ground->sand) < FIRST_TICKS;
    for (int y = 0; y < TILE; y++) {
        note_change(tile, y, bits.liquid[y] ^ tile->layers[TP_GROUND_LIQUID][y]);
        tile->layers[TP_GROUND_LIQUID][y] = bits.liquid[y];
        tile->layers[TP_GROUND_BODY][y] = bits.body[y];
        tile->solid[y] = bits.solid[y] | walls_in_row(ground, rect.x, rect.y + y);
        tile->powder[y] = bits.powder[y];
        tile->settled[y] = is_early ? ~0u : bits.settled[y];
    }
}

/* One of the 3 x 3 tiles round this one, as it is; NULL if nobody has asked about it. */
static Tile *neighbour(const TpGround *ground, const Tile *tile, int number)
{
    Tile **near = find_tile(ground, tile->place.x + number % 3 - 1, tile->place.y + number / 3 - 1);
    return near ? *near : NULL;
}

static void mark_outlines_stale(TpGround *ground, const Tile *tile)
{
    for (int i = 0; i < 9; i++) {
        if (neighbour(ground, tile, i))
            neighbour(ground, tile, i)->outline_stale = true;
    }
}

static uint32_t *absent_at(Tile *tile, uint64_t tick)
{
    return tile->absent[tick % ABSENCES];
}

static void compose(TpGround *ground, Tile *tile)
{
    const uint32_t *absent = absent_at(tile, tile->checked - 1);
    uint32_t below = tile->support;
    uint32_t changes = 0;
    tile->filled = 0;
    for (int y = 0; y < TILE; y++) {
        uint32_t heap = tile->powder[y] & below;
        uint32_t terrain = (tile->solid[y] | (heap & tile->settled[y])) & ~absent[y];
        uint32_t change = terrain ^ tile->layers[TP_GROUND_TERRAIN][y];
        note_change(tile, y, change);
        changes |= change;
        tile->layers[TP_GROUND_HEAP][y] = heap;
        tile->layers[TP_GROUND_TERRAIN][y] = terrain;
        below = tile->solid[y] | heap;
        for (int layer = 0; layer < TP_GROUND_LAYERS; layer++)
            tile->filled |= (tile->layers[layer][y] != 0) << layer;
    }
    if (changes)
        mark_outlines_stale(ground, tile);
}

/* Clears what was absent in the ticks before this one. Returns whether anything was. */
static bool forget_absences(Tile *tile, uint64_t tick)
{
    if (tile->checked == 0 || tile->checked > tile->absent_until)
        return false;
    for (uint64_t past = tile->checked - 1; past < MIN(tick, tile->absent_until); past++)
        memset(absent_at(tile, past), 0, sizeof(Rows));
    return true;
}

static Tile *tile_at(TpGround *ground, int column, int row);

/* Goes down through the tiles below, as far as the powder does. */
static void refresh(TpGround *ground, Tile *tile, uint64_t tick) /* NOLINT(misc-no-recursion) */
{
    TpSandRect rect = cells_of(tile);
    uint64_t revision = tp_sand_mirror_revision(ground->sand, &rect);
    bool stale = tile->checked == 0 || revision != tile->revision;
    if (stale)
        read_mirror(ground, tile);
    stale |= forget_absences(tile, tick);
    tile->revision = revision;
    tile->checked = tick + 1;

    const Tile *below = tile->powder[0] ? tile_at(ground, tile->place.x, tile->place.y - 1) : NULL;
    uint32_t support = below ? below->solid[TILE - 1] | below->layers[TP_GROUND_HEAP][TILE - 1] : 0;
    if (stale || support != tile->support) {
        tile->support = support;
        compose(ground, tile);
    }
}

/* Up to date, or NULL where there can be no terrain. */
static Tile *tile_at(TpGround *ground, int column, int row) /* NOLINT(misc-no-recursion) */
{
    Tile **tile = find_tile(ground, column, row);
    if (!tile)
        return NULL;
    if (!*tile) {
        *tile = g_new0(Tile, 1);
        (*tile)->place = (TpIVec2){column, row};
        (*tile)->outline_stale = true;
    }
    uint64_t tick = tp_sand_tick(ground->sand);
    if ((*tile)->checked != tick + 1)
        refresh(ground, *tile, tick);
    return *tile;
}

/* In tiles, and only those that exist. */
static TpCellBox tiles_of(const TpGround *ground, TpSandRect rect)
{
    return (TpCellBox){
        {MAX(tile_holding(rect.x), 0), MAX(tile_holding(rect.y), 0)},
        {MIN(tile_holding(rect.x + rect.width - 1) + 1, ground->count.x),
         MIN(tile_holding(rect.y + rect.height - 1) + 1, ground->count.y)},
    };
}

/* Reading */

uint64_t tp_ground_row(TpGround *ground, TpGroundLayer layer, int32_t x, int32_t y, int width)
{
    uint64_t bits = 0;
    for (int shift = -within_tile(x), column = tile_holding(x); shift < width; shift += TILE) {
        const Tile *tile = tile_at(ground, column++, tile_holding(y));
        uint64_t row = tile ? tile->layers[layer][within_tile(y)] : 0;
        bits |= shift < 0 ? row >> -shift : row << shift;
    }
    return width < 64 ? bits & ((1ull << width) - 1) : bits;
}

bool tp_ground_near(TpGround *ground, TpGroundLayer layer, TpSandRect rect)
{
    TpCellBox tiles = tiles_of(ground, rect);
    for (int row = tiles.start.y; row < tiles.end.y; row++) {
        for (int column = tiles.start.x; column < tiles.end.x; column++) {
            if (tile_at(ground, column, row)->filled & 1u << layer)
                return true;
        }
    }
    return false;
}

TpSandRect tp_cells_round(TpRect box, float margin)
{
    const float least = -2 * TILE;
    const float most = TP_SAND_MAX_SIDE + 2 * TILE;
    int left = floorf(fminf(fmaxf(box.x - margin, least), most));
    int bottom = floorf(fminf(fmaxf(box.y - margin, least), most));
    int right = ceilf(fminf(fmaxf(box.x + box.width + margin, left), most));
    int top = ceilf(fminf(fmaxf(box.y + box.height + margin, bottom), most));
    return (TpSandRect){left, bottom, right - left, top - bottom};
}

static void read_solid(void *context, int32_t x, int32_t y, uint32_t height, uint64_t *rows)
{
    for (uint32_t i = 0; i < height; i++)
        rows[i] = tp_ground_row(context, TP_GROUND_TERRAIN, x, y + (int32_t)i, 64);
}

/* A pixel body has no liquid in it, so the cells beside the box count too, and bodies' do not. */
float tp_ground_liquid_share(TpGround *ground, TpRect box)
{
    TpSandRect rect = tp_cells_round((TpRect){box.x - 1, box.y, box.width + 2, box.height}, 0);
    if (!(box.height > 0) || !tp_ground_near(ground, TP_GROUND_LIQUID, rect))
        return 0;
    /* Beyond the grid and its walls all is open and dry. */
    int left = MAX(rect.x, -1);
    int right = MIN(rect.x + rect.width, ground->size.x + 1);
    float share = 0;
    for (int y = MAX(rect.y, 0); y < MIN(rect.y + rect.height, ground->size.y); y++) {
        int wet = 0;
        int open = rect.width;
        for (int x = left; x < right; x += 64) {
            int width = MIN(right - x, 64);
            wet += __builtin_popcountll(tp_ground_row(ground, TP_GROUND_LIQUID, x, y, width));
            open -= __builtin_popcountll(tp_ground_row(ground, TP_GROUND_BODY, x, y, width) |
                                         tp_ground_row(ground, TP_GROUND_TERRAIN, x, y, width));
        }
        float height = fminf(y + 1, box.y + box.height) - fmaxf(y, box.y);
        share += wet > 0 ? height * wet / open : 0;
    }
    return fminf(share / box.height, 1);
}

static float liquid_share(void *context, TpRect box)
{
    return tp_ground_liquid_share(context, box);
}

/* Changing */

void tp_ground_loosen(TpGround *ground, TpSandRect rect)
{
    uint64_t tick = tp_sand_tick(ground->sand);
    TpCellBox tiles = tiles_of(ground, rect);
    for (int row = tiles.start.y; row < tiles.end.y; row++) {
        for (int column = tiles.start.x; column < tiles.end.x; column++) {
            Tile *tile = tile_at(ground, column, row);
            if (!(tile->filled & 1u << TP_GROUND_HEAP))
                continue;
            TpIVec2 start = {rect.x - cells_of(tile).x, rect.y - cells_of(tile).y};
            uint32_t bits = bits_between(start.x, start.x + rect.width);
            for (int y = MAX(start.y, 0); y < MIN(start.y + rect.height, TILE); y++)
                absent_at(tile, tick)[y] |= bits & tile->powder[y];
            tile->absent_until = MAX(tile->absent_until, tick + 1);
            compose(ground, tile);
        }
    }
}

void tp_ground_take(TpGround *ground, int32_t x, int32_t y)
{
    Tile *tile = tile_at(ground, tile_holding(x), tile_holding(y));
    uint64_t tick = tp_sand_tick(ground->sand);
    uint32_t bit = 1u << within_tile(x);
    y = within_tile(y);
    tile->absent_until = tick + UNSEEN_TICKS;
    for (; tick < tile->absent_until; tick++)
        absent_at(tile, tick)[y] |= bit;
    if (tile->layers[TP_GROUND_TERRAIN][y] & bit) {
        tile->layers[TP_GROUND_TERRAIN][y] &= ~bit;
        note_change(tile, y, bit);
        mark_outlines_stale(ground, tile);
    }
}

/* Telling the solver */

static void wake_bodies(TpGround *ground, Tile *tile)
{
    uint32_t columns = 0;
    uint32_t rows = 0;
    for (int y = 0; y < TILE; y++) {
        columns |= tile->changed[y];
        rows |= (uint32_t)(tile->changed[y] != 0) << y;
    }
    memset(tile->changed, 0, sizeof tile->changed);
    tile->has_changed = false;
    TpIVec2 start = {__builtin_ctz(columns) - 1, __builtin_ctz(rows) - 1};
    TpIVec2 end = {TILE + 1 - __builtin_clz(columns), TILE + 1 - __builtin_clz(rows)};
    tp_physics_wake_box(ground->physics,
                        (TpRect){cells_of(tile).x + start.x, cells_of(tile).y + start.y,
                                 end.x - start.x, end.y - start.y});
}

static TpVec2 point_of(const Tile *tile, uint32_t index)
{
    TpIVec2 point = g_array_index(tile->outline.points, TpIVec2, index);
    return (TpVec2){cells_of(tile).x - TP_SEAM_MARGIN + (float)point.x / TP_POINTS_PER_CELL,
                    cells_of(tile).y - TP_SEAM_MARGIN + (float)point.y / TP_POINTS_PER_CELL};
}

/* The next point along the neighbour's contour that starts, or else ends, at `end`. It has to be
 * the true one: at a corner that neither side knows of, a bullet slips through. */
static TpVec2 ghost_of(const TpGround *ground, const Tile *tile, TpVec2 end, bool starts)
{
    for (int i = 0; i < 9; i++) {
        const Tile *near = neighbour(ground, tile, i);
        for (guint c = 0; near && near->outline.contours && c < near->outline.contours->len; c++) {
            TpContour contour = g_array_index(near->outline.contours, TpContour, c);
            if (contour.is_loop)
                break;
            uint32_t index = starts ? contour.first : contour.first + contour.count - 1;
            if (point_of(near, index).x == end.x && point_of(near, index).y == end.y)
                return point_of(near, starts ? index + 1 : index - 1);
        }
    }
    return end;
}

static void send_chains(TpGround *ground, Tile *tile)
{
    const TpOutline *outline = &tile->outline;
    tile->chains_stale = false;
    if (!outline->points)
        return;
    g_autofree TpVec2 *points = g_new(TpVec2, outline->points->len);
    for (guint i = 0; i < outline->points->len; i++)
        points[i] = point_of(tile, i);
    g_autofree TpChain *chains = g_new(TpChain, outline->contours->len);
    for (guint i = 0; i < outline->contours->len; i++) {
        const TpContour *contour = &g_array_index(outline->contours, TpContour, i);
        TpChain *chain = &chains[i];
        *chain = (TpChain){points + contour->first, contour->count, contour->is_loop};
        if (!chain->is_loop) {
            chain->before = ghost_of(ground, tile, chain->points[0], false);
            chain->after = ghost_of(ground, tile, chain->points[chain->count - 1], true);
        }
    }
    tp_physics_set_chains(ground->physics, tile->place, chains, outline->contours->len);
}

static void update_outline(TpGround *ground, Tile *tile)
{
    TpIVec2 corner = {cells_of(tile).x - TP_SEAM_MARGIN, cells_of(tile).y - TP_SEAM_MARGIN};
    uint64_t window[WINDOW] = {0};
    for (int y = 0; y < WINDOW && (tile->filled & 1u << TP_GROUND_TERRAIN); y++)
        window[y] = tp_ground_row(ground, TP_GROUND_TERRAIN, corner.x, corner.y + y, WINDOW);
    tile->outline_stale = false;
    if (memcmp(window, tile->window, sizeof window) == 0)
        return;
    memcpy(tile->window, window, sizeof window);

    uint8_t cells[WINDOW][WINDOW];
    for (int y = 0; y < WINDOW; y++) {
        for (int x = 0; x < WINDOW; x++)
            cells[y][x] = window[y] >> x & 1;
    }
    if (!tile->outline.points)
        tp_outline_init(&tile->outline);
    tp_outline_trace(&tile->outline, &(TpBitmap){{WINDOW, WINDOW}, cells[0]}, TP_SEAM_MARGIN);
    tp_outline_simplify(&tile->outline);
    ground->traces++;
    for (int i = 0; i < 9; i++) {
        if (neighbour(ground, tile, i))
            neighbour(ground, tile, i)->chains_stale = true;
    }
}

void tp_ground_attend(TpGround *ground, TpSandRect rect)
{
    bool wants_chains = tp_physics_solver(ground->physics) == TP_SOLVER_RIGID;
    TpCellBox tiles = tiles_of(ground, rect);
    for (int row = tiles.start.y; row < tiles.end.y; row++) {
        for (int column = tiles.start.x; column < tiles.end.x; column++) {
            Tile *tile = tile_at(ground, column, row);
            if (tile->has_changed)
                wake_bodies(ground, tile);
            if (tile->outline_stale && wants_chains)
                update_outline(ground, tile);
        }
    }
    for (int row = tiles.start.y; row < tiles.end.y && wants_chains; row++) {
        for (int column = tiles.start.x; column < tiles.end.x; column++) {
            Tile *tile = *find_tile(ground, column, row);
            if (tile->chains_stale)
                send_chains(ground, tile);
        }
    }
}

void tp_ground_raise_sides(TpGround *ground)
{
    ground->has_sides = true;
    for (int i = 0; i < ground->count.x * ground->count.y; i++) {
        if (ground->tiles[i] && ground->tiles[i]->checked) {
            read_mirror(ground, ground->tiles[i]);
            compose(ground, ground->tiles[i]);
        }
    }
}

uint64_t tp_ground_traces(const TpGround *ground)
{
    return ground->traces;
}

TpGround *tp_ground_new(TpSand *sand, TpPhysics *physics)
{
    TpGround *ground = g_new(TpGround, 1);
    TpIVec2 size = tp_sand_size(sand);
    *ground = (TpGround){sand, physics, size, {tile_holding(size.x) + 1, tile_holding(size.y) + 1}};
    ground->has_floor = tp_sand_has_walls(sand);
    ground->tiles = g_new0(Tile *, (size_t)ground->count.x * ground->count.y);
    tp_physics_set_terrain(
        physics, &(TpTerrain){read_solid, liquid_share, ground, {-1, -1, size.x + 2, size.y + 1}});
    return ground;
}

void tp_ground_free(TpGround *ground)
{
    if (!ground)
        return;
    tp_physics_set_terrain(ground->physics, NULL);
    for (int i = 0; i < ground->count.x * ground->count.y; i++) {
        if (ground->tiles[i])
            tp_outline_clear(&ground->tiles[i]->outline);
        g_free(ground->tiles[i]);
    }
    g_free(ground->tiles);
    g_free(ground);
}

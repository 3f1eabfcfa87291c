#include "physics/tile-shapes.h"

#include "physics/solver.h"
#include "render/tile-table.h"

#include <tephra/profile.h>

/* All that a map's shape is made from. It has no padding. */
typedef struct {
    TpList tiles;
    TpList passable;
    uint32_t collections; /* a handle means the same only until the next */
    uint32_t columns;
    TpIVec2 tile_size;
    TpVec2 scale;
    uint32_t shapes_only;
    Tileset set;
} Source;

typedef struct {
    TpEntity entity;
    Source source;
    GArray *pieces; /* TpPiece */
} Shaped;

struct TpTileShapes {
    GHashTable *by_entity; /* Shaped */
};

static void free_shaped(void *data)
{
    g_array_unref(((Shaped *)data)->pieces);
    g_free(data);
}

TpTileShapes *tp_tile_shapes_new(void)
{
    TpTileShapes *shapes = g_new(TpTileShapes, 1);
    shapes->by_entity = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, free_shaped);
    return shapes;
}

void tp_tile_shapes_free(TpTileShapes *shapes)
{
    if (!shapes)
        return;
    g_hash_table_unref(shapes->by_entity);
    g_free(shapes);
}

static bool is_passable(const TpStore *store, const Tilemap *map, uint32_t tile)
{
    uint32_t number = tile & TP_TILE_NUMBER;
    size_t size;
    const uint32_t *passable = tp_list_items(store, map->passable, &size);
    for (size_t i = 0; i < size / sizeof *passable; i++) {
        if (passable[i] == number)
            return true;
    }
    return number == 0;
}

/* From a tile's own square to its cell. */
static TpVec2 place_corner(TpVec2 point, uint32_t tile, TpRect box)
{
    if (tile & TP_TILE_TRANSPOSE)
        point = (TpVec2){1 - point.y, 1 - point.x};
    return (TpVec2){box.x + box.width * (tile & TP_TILE_FLIP_X ? 1 - point.x : point.x),
                    box.y + box.height * (tile & TP_TILE_FLIP_Y ? 1 - point.y : point.y)};
}

static bool fills_cell(const TpPiece *piece, TpIVec2 cell)
{
    unsigned corners = 0;
    for (unsigned i = 0; i < piece->count; i++) {
        TpVec2 point = piece->points[i];
        if ((point.x == 0 || point.x == cell.x) && (point.y == 0 || point.y == cell.y))
            corners |= 1u << ((point.x > 0) + 2 * (point.y > 0));
    }
    return piece->count == 4 && corners == 0xf;
}

/* Adds the tile's own pieces, and returns whether its whole cell is solid instead: such cells are
 * merged, so that nothing catches on the seams between them. */
static bool shape_tile(const TpStore *store, const Tilemap *map, const TpTileTable *table,
                       TpVec2 scale, TpIVec2 at, GArray *pieces)
{
    uint32_t tile = tp_tilemap_get(store, map, at);
    if (is_passable(store, map, tile))
        return false;
    size_t corner;
    size_t count = tp_tile_corners(table, tile, &corner);
    TpTileLook look;
    if (count == 0 || !tp_tile_look(table, tile, &look))
        return !map->shapes_only;

    bool is_full = false;
    for (size_t end = corner + count; corner < end;) {
        TpPiece piece = {0};
        for (uint32_t which = table->pieces[corner];
             corner < end && table->pieces[corner] == which && piece.count < TP_PIECE_MAX_POINTS;)
            piece.points[piece.count++] = place_corner(table->points[corner++], tile, look.box);
        if (fills_cell(&piece, map->tile_size)) {
            is_full = true;
            continue;
        }
        for (TpVec2 *point = piece.points; point < piece.points + piece.count; point++)
            *point = (TpVec2){(point->x + (float)at.x * map->tile_size.x) * scale.x,
                              (point->y + (float)at.y * map->tile_size.y) * scale.y};
        g_array_append_val(pieces, piece);
    }
    return is_full;
}

/* Each run of solid tiles in a row makes a box, or adds to the same run of the row below. */
static GArray *cover(const TpStore *store, const Tilemap *map, const Tileset *set, TpVec2 scale)
{
    TpTileTable table = tp_tile_table(store, set);
    TpVec2 tile = {map->tile_size.x * scale.x, map->tile_size.y * scale.y};
    typedef struct {
        int end_x, end_y;
        unsigned piece;
    } Open;
    TpIVec2 size = tp_tilemap_size(store, map);
    g_autofree Open *open = g_new0(Open, size.x); /* by the column where it starts */
    GArray *pieces = g_array_new(false, false, sizeof(TpPiece));
    for (int y = 0; y < size.y; y++) {
        for (int x = 0, end; x < size.x; x = end + 1) {
            for (end = x; shape_tile(store, map, &table, scale, (TpIVec2){end, y}, pieces);)
                end++;
            if (end == x)
                continue;
            if (open[x].end_x != end || open[x].end_y != y) {
                TpPiece piece = {{{x * tile.x, y * tile.y}, {end * tile.x, y * tile.y}}, 4};
                open[x] = (Open){end, .piece = pieces->len};
                g_array_append_val(pieces, piece);
            }
            open[x].end_y = y + 1;
            TpVec2 *corners = g_array_index(pieces, TpPiece, open[x].piece).points;
            corners[2] = (TpVec2){corners[1].x, (y + 1) * tile.y};
            corners[3] = (TpVec2){corners[0].x, corners[2].y};
        }
    }
    return pieces;
}

static void update_map(TpTileShapes *shapes, TpWorld *world, TpPhysics *physics, TpEntity entity,
                       const Tilemap *map)
{
    const TpStore *store = tp_world_store(world);
    Transform place = tp_world_transform(world, entity);
    if (tp_physics_solver(physics) == TP_SOLVER_ARCADE && fmodf(place.rotation, 180) != 0)
        tp_complain(&physics->space.bodies.complaints, TP_COMPLAINT_ARCADE_TURN, entity);
    const Tileset *set = tp_get(world, map->tileset, Tileset);
    Source source = {.tiles = map->tiles,
                     .passable = map->passable,
                     .collections = tp_store_collections(store),
                     .columns = map->columns,
                     .tile_size = map->tile_size,
                     .scale = place.scale,
                     .shapes_only = map->shapes_only};
    if (set)
        source.set = *set;
    Shaped *old = g_hash_table_lookup(shapes->by_entity, &entity);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): by its bits, a NaN equals itself */
    if (old && memcmp(&old->source, &source, sizeof source) == 0)
        return;

    Shaped *shaped = g_new(Shaped, 1);
    *shaped = (Shaped){entity, source, cover(store, map, set, place.scale)};
    const GArray *pieces = shaped->pieces;
    /* A new shape wakes what rests on it. */
    if (!old || old->pieces->len != pieces->len ||
        (pieces->len &&
         memcmp(old->pieces->data, pieces->data, pieces->len * sizeof(TpPiece)) != 0)) {
        const RigidBody *body = tp_get(world, entity, RigidBody);
        TpBodyShape shape = {(const TpPiece *)pieces->data, pieces->len, body ? body->mass : 1};
        tp_physics_set_shape(physics, entity, &shape);
    }
    g_hash_table_replace(shapes->by_entity, &shaped->entity, shaped);
}

void tp_tile_shapes_update(TpTileShapes *shapes, TpWorld *world, TpPhysics *physics)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "tile colliders");
    GHashTableIter each;
    g_hash_table_iter_init(&each, shapes->by_entity);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        TpEntity entity = *(TpEntity *)key;
        const Tilemap *map = tp_get(world, entity, Tilemap);
        if (map && map->solid)
            continue;
        if (tp_alive(world, entity))
            tp_physics_set_shape(physics, entity, NULL);
        g_hash_table_iter_remove(&each);
    }

    TpRows rows = tp_query(world, .with = {TP_ID(Tilemap)});
    while (tp_rows_next(&rows)) {
        const Tilemap *maps = tp_column(&rows, Tilemap);
        for (uint32_t i = 0; i < rows.count; i++) {
            if (maps[i].solid)
                update_map(shapes, world, physics, tp_rows_entity(&rows, i), &maps[i]);
        }
    }
}

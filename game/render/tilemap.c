#include "render/gather.h"
#include "render/tile-table.h"

/* Corners are rounded to this part of a unit. Then a tile's centre and size are exact in floats,
 * and neighbours meet with no seam. */
#define CORNER_GRID 128.0f

TP_COMPONENT(Tilemap, TP_FIELD(texture_name, .initial_text = "Square", .asset = "texture"),
             TP_FIELD(tile_size, .initial = {16, 16}, .min = 1, .max = TP_MAX_IMAGE_SIDE,
                      .unit = "px"),
             TP_FIELD(margin, .unit = "px", .help = "Round the sheet"),
             TP_FIELD(spacing, .unit = "px", .help = "Between the sheet's tiles"),
             TP_FIELD(columns, .initial = 1, .min = 1, .max = 1 << 20, .help = "Of the map"),
             TP_FIELD(color, .initial = {255, 255, 255, 255}), TP_BLEND_FIELD, TP_DEPTH_FIELDS,
             TP_FIELD(solid, .help = "Its tiles stop bodies"),
             TP_FIELD(passable, .element = TP_KIND_UINT32, .help = "The tiles that do not"),
             TP_FIELD(tileset, .help = "An entity with a Tileset, in place of the texture"),
             TP_FIELD(tile_order, .choices = "right-down|right-up|left-down|left-up",
                      .help = "Of drawing, for tiles that overlap"),
             TP_FIELD(shapes_only, .help = "Only tiles with a shape in the Tileset stop bodies"),
             TP_FIELD(tiles, .element = TP_KIND_UINT32, .control = TP_CONTROL_GRID,
                      .help = "Row by row from the top: 0 for none, 1 for the sheet's first"));

typedef struct {
    const uint32_t *tiles;
    size_t count;
    TpIVec2 size;
} Grid;

static Grid grid_of(const TpStore *store, const Tilemap *map)
{
    Grid grid = {0};
    grid.tiles = tp_list_items(store, map->tiles, &grid.count);
    grid.count /= sizeof *grid.tiles;
    if (map->columns > 0 && map->columns <= INT32_MAX)
        grid.size = (TpIVec2){map->columns, (grid.count + map->columns - 1) / map->columns};
    return grid;
}

/* Not less than the count for a place outside the map, or past the end of a short last row. */
static size_t index_of(const Grid *grid, TpIVec2 at)
{
    if (at.x < 0 || at.y < 0 || at.x >= grid->size.x || at.y >= grid->size.y)
        return SIZE_MAX;
    return (size_t)(grid->size.y - 1 - at.y) * grid->size.x + at.x;
}

static uint32_t tile_at(const Grid *grid, TpIVec2 at)
{
    size_t index = index_of(grid, at);
    return index < grid->count ? grid->tiles[index] : 0;
}

TpIVec2 tp_tilemap_size(const TpStore *store, const Tilemap *map)
{
    return grid_of(store, map).size;
}

uint32_t tp_tilemap_get(const TpStore *store, const Tilemap *map, TpIVec2 at)
{
    Grid grid = grid_of(store, map);
    return tile_at(&grid, at);
}

bool tp_tilemap_set(TpStore *store, Tilemap *map, TpIVec2 at, uint32_t tile)
{
    Grid grid = grid_of(store, map);
    size_t index = index_of(&grid, at);
    if (index == SIZE_MAX)
        return false;
    size_t count = MAX(grid.count, index + 1);
    g_autofree uint32_t *tiles = g_new0(uint32_t, count);
    memcpy(tiles, grid.tiles, grid.count * sizeof *tiles);
    tiles[index] = tile;
    TpList list = tp_list(store, tiles, count * sizeof *tiles);
    if (list.handle)
        map->tiles = list;
    return list.handle != 0;
}

static int floor_to_int(float value)
{
    return value > -1e9f ? (int)floorf(fminf(value, 1e9f)) : -1000000000;
}

static TpIVec2 locate(const Tilemap *map, const Transform *place, TpVec2 point)
{
    TpVec2 local = tp_transform_point_back(place, point);
    return (TpIVec2){floor_to_int(local.x / map->tile_size.x),
                     floor_to_int(local.y / map->tile_size.y)};
}

TpIVec2 tp_tilemap_locate(const TpWorld *world, TpEntity entity, TpVec2 point)
{
    const Tilemap *map = tp_get(world, entity, Tilemap);
    Transform place = tp_world_transform(world, entity);
    return map ? locate(map, &place, point) : (TpIVec2){-1, -1};
}

/* Drawing */

/* The tiles that the view may touch, both ends included. */
static void find_visible(const TpQuads *view, const Tilemap *map, const Transform *place,
                         TpIVec2 size, float overhang, TpIVec2 *low, TpIVec2 *high)
{
    *low = (TpIVec2){INT_MAX, INT_MAX};
    *high = (TpIVec2){INT_MIN, INT_MIN};
    for (int corner = 0; corner < 4; corner++) {
        TpIVec2 at = locate(map, place,
                            (TpVec2){view->centre.x + (corner & 1 ? 1 : -1) * view->reach.x,
                                     view->centre.y + (corner & 2 ? 1 : -1) * view->reach.y});
        *low = (TpIVec2){MIN(low->x, at.x), MIN(low->y, at.y)};
        *high = (TpIVec2){MAX(high->x, at.x), MAX(high->y, at.y)};
    }
    TpIVec2 more = {-floor_to_int(-overhang / map->tile_size.x),
                    -floor_to_int(-overhang / map->tile_size.y)};
    *low = (TpIVec2){MAX(low->x - more.x, 0), MAX(low->y - more.y, 0)};
    *high = (TpIVec2){MIN(high->x + more.x, size.x - 1), MIN(high->y + more.y, size.y - 1)};
}

static TpVec2 corner_at(const Transform *place, float x, float y)
{
    TpVec2 corner = tp_transform_point(place, (TpVec2){x, y});
    return (TpVec2){rintf(corner.x * CORNER_GRID) / CORNER_GRID,
                    rintf(corner.y * CORNER_GRID) / CORNER_GRID};
}

/* `box` is from the bottom left of the cell. */
static TpQuad frame_tile(const Tilemap *map, const Transform *place, TpIVec2 at, TpRect box,
                         uint32_t tile)
{
    box.x += (float)at.x * map->tile_size.x;
    box.y += (float)at.y * map->tile_size.y;
    TpVec2 low = corner_at(place, box.x, box.y);
    TpVec2 high = corner_at(place, box.x + box.width, box.y + box.height);
    TpQuad quad = {{(low.x + high.x) / 2, (low.y + high.y) / 2},
                   {high.x - low.x, high.y - low.y},
                   place->rotation,
                   map->color};
    /* Turned corners are never exact, so the tiles overlap by more than they can be out. */
    if (place->rotation != 0) {
        TpVec2 size = {box.width * place->scale.x, box.height * place->scale.y};
        quad.size = (TpVec2){size.x + copysignf(2 / CORNER_GRID, size.x),
                             size.y + copysignf(2 / CORNER_GRID, size.y)};
    }
    quad.size.x *= tile & TP_TILE_FLIP_X ? -1 : 1;
    quad.size.y *= tile & TP_TILE_FLIP_Y ? -1 : 1;
    return quad;
}

static void show_tile(TpQuad *quad, const Tilemap *map, const TpSpriteTexture *texture,
                      uint32_t tile)
{
    const TpRegion *sheet = &texture->region;
    TpIVec2 step = {map->tile_size.x + map->spacing, map->tile_size.y + map->spacing};
    int across = MAX(sheet->size.x - map->margin + map->spacing, 0) / step.x;
    int down = MAX(sheet->size.y - map->margin + map->spacing, 0) / step.y;
    int number = (int)(tile & TP_TILE_NUMBER) - 1;
    if (number >= across * down) {
        quad->extent = sheet->sheet ? QUAD_SHAPE | QUAD_CHECKS : texture->extent;
        return;
    }
    TpIVec2 origin = {map->margin + number % across * step.x,
                      map->margin + number / across * step.y};
    quad->origin =
        (texture->origin + tp_quad_pair(origin)) | (tile & TP_TILE_TRANSPOSE ? QUAD_TRANSPOSED : 0);
    quad->extent =
        QUAD_NEAREST | tp_quad_pair((TpIVec2){map->tile_size.x - 1, map->tile_size.y - 1});
}

static void show_look(TpQuad *quad, const TpTileLook *look, const TpSpriteTexture *texture,
                      uint32_t tile)
{
    quad->origin = texture->origin;
    quad->extent = texture->extent;
    if (!texture->region.sheet)
        return;
    tp_quad_show(quad, &texture->region, look->rect);
    quad->origin |= tile & TP_TILE_TRANSPOSE ? QUAD_TRANSPOSED : 0;
    quad->extent |= QUAD_NEAREST;
}

/* `table` is NULL for a map with a sheet of its own. */
static void gather_tile(const TpGatherer *gatherer, TpEntity entity, const Tilemap *map,
                        const Transform *place, const TpTileTable *table, TpIVec2 at, uint32_t tile)
{
    TpTileLook look = {table ? (TpText){0} : map->texture_name,
                       .box = {0, 0, map->tile_size.x, map->tile_size.y}};
    bool is_in_set =
        table && tp_tile_look(table, tp_tile_frame(table, tile, gatherer->milliseconds), &look);
    const TpSpriteTexture *texture =
        tp_textures_recent(gatherer->textures, look.texture)
            ?: tp_textures_get(gatherer->textures, look.texture, entity);
    TpQuad quad = frame_tile(map, place, at, look.box, tile);
    if (is_in_set)
        show_look(&quad, &look, texture, tile);
    else if (table)
        quad.extent = QUAD_SHAPE | QUAD_CHECKS;
    else
        show_tile(&quad, map, texture, tile);
    quad.extent |= tp_quad_blending(map->blend);
    tp_quads_add(gatherer->quads, &quad, texture->region.sheet,
                 tp_depth(map->layer, map->order, entity));
}

static void gather_map(const TpGatherer *gatherer, TpEntity entity, const void *component,
                       const Transform *place)
{
    const Tilemap *map = component;
    if (MIN(map->tile_size.x, map->tile_size.y) < 1 ||
        MAX(map->tile_size.x, map->tile_size.y) > TP_MAX_IMAGE_SIDE)
        return;
    Grid grid = grid_of(gatherer->store, map);
    const Tileset *set = tp_get(gatherer->world, map->tileset, Tileset);
    TpTileTable table = tp_tile_table(gatherer->store, set);
    TpIVec2 low, high;
    find_visible(gatherer->quads, map, place, grid.size, tp_tile_overhang(&table, map->tile_size),
                 &low, &high);
    bool goes_up = map->tile_order == TP_TILES_RIGHT_UP || map->tile_order == TP_TILES_LEFT_UP;
    bool goes_left = map->tile_order >= TP_TILES_LEFT_DOWN;
    for (int y = low.y; y <= high.y; y++) {
        for (int x = low.x; x <= high.x; x++) {
            TpIVec2 at = {goes_left ? high.x - (x - low.x) : x, goes_up ? y : high.y - (y - low.y)};
            uint32_t tile = tile_at(&grid, at);
            if (tile & TP_TILE_NUMBER)
                gather_tile(gatherer, entity, map, place, set ? &table : NULL, at, tile);
        }
    }
}

void tp_gather_tilemaps(const TpGatherer *gatherer)
{
    tp_gather_each(gatherer, TP_ID(Tilemap), gather_map);
}

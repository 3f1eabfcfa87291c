/* Commands that paint a tile map. They count tiles from the map's bottom left, as gameplay does,
 * and list them in rows from the top, as files do. */
#include "edit/tile-commands.h"

#include "edit/scene-tiles.h"
#include "render/tile-pictures.h"

#include <tephra/packed.h>

#define MAX_STAMP_SIDE 256
#define MAX_LISTED_TILES 65536

typedef struct {
    TpIVec2 from, to, cell;
    int32_t rect[4];
    TpVec2 origin;
    bool keep, grow;
} TileArguments;

#define PLACE .min = -TP_RASTER_REACH, .max = TP_RASTER_REACH

TP_SETTINGS(TileArguments, TP_FIELD(from, PLACE, .help = "[x, y] in tiles, from the bottom left"),
            TP_FIELD(to, PLACE, .help = "the same as from by default"),
            TP_FIELD(cell, PLACE, .help = "[x, y] in tiles, from the bottom left"),
            TP_FIELD(rect, PLACE, .help = "[x, y, width, height] in tiles, from the bottom left"),
            TP_FIELD(origin, .help = "the map's, from tiles.layers, when the places were counted"),
            TP_FIELD(grow, .help = "true makes the map large enough for what is painted"),
            TP_FIELD(keep, .help = "true leaves the tiles in the map"));

typedef struct {
    TpCall *call;
    const TileArguments *arguments;
    TpEntity entity;
    TpRaster before, spare; /* from tp_tiles_view() */
    TpRaster tiles;
    TpRaster stamp;
    TpIVec2 offset; /* from the call's places to those of `tiles` */
    TpIVec2 corner; /* of `tiles`, among the places of `before` */
} Painting;

static void painting_clear(Painting *painting)
{
    tp_raster_clear(&painting->spare);
    tp_raster_clear(&painting->tiles);
    tp_raster_clear(&painting->stamp);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Painting, painting_clear)

TpEntity tp_call_tilemap(const TpCall *call, GError **error)
{
    TpEntity entity = tp_call_entity(call, error);
    if (!entity || tp_has(call->stage->world, entity, Tilemap))
        return entity;
    tp_fail(error, TP_ERROR_NOT_FOUND, "'%s' has no Tilemap", call->arguments.id);
    return 0;
}

bool tp_check_map_size(TpIVec2 size, GError **error)
{
    return (MIN(size.x, size.y) >= 1 && MAX(size.x, size.y) <= TP_MAX_MAP_SIDE &&
            (int64_t)size.x * size.y <= TP_MAX_PACKED_VALUES) ||
           tp_fail(error, TP_ERROR_LIMIT,
                   "a map of %d x %d: it may have 1 to %d tiles a side, and %d in all", size.x,
                   size.y, TP_MAX_MAP_SIDE, TP_MAX_PACKED_VALUES);
}

static Tilemap *map_of(const Painting *painting)
{
    return tp_get(painting->call->stage->world, painting->entity, Tilemap);
}

/* Arguments */

static guint length_of(JsonNode *node)
{
    return JSON_NODE_HOLDS_ARRAY(node) ? json_array_get_length(json_node_get_array(node)) : 1;
}

/* What is no list stands for a list of itself. */
static JsonNode *item_of(JsonNode *node, guint index)
{
    return JSON_NODE_HOLDS_ARRAY(node) ? json_array_get_element(json_node_get_array(node), index)
                                       : node;
}

static bool read_stamp(JsonNode *node, TpRaster *stamp, GError **error)
{
    guint height = length_of(node);
    guint width = height ? length_of(item_of(node, 0)) : 0;
    if (width == 0 || MAX(width, height) > MAX_STAMP_SIDE)
        return tp_fail(error, TP_ERROR_LIMIT, "a stamp has 1 to %d tiles a side", MAX_STAMP_SIDE);
    *stamp = tp_raster_new((TpIVec2){(int)width, (int)height});
    for (guint y = 0; y < height; y++) {
        if (length_of(item_of(node, y)) != width)
            return tp_fail(error, TP_ERROR_INVALID, "its rows differ in length");
        for (guint x = 0; x < width; x++) {
            int64_t tile;
            if (!tp_json_integer(item_of(item_of(node, y), x), 0, UINT32_MAX, &tile, error))
                return false;
            *tp_raster_at(stamp, (int)x, (int)y) = (uint32_t)tile;
        }
    }
    return true;
}

/* A map that grows down or left moves, and a tool's next places may be on their way by then. */
static TpIVec2 offset_of(const Painting *painting)
{
    const Transform *place = tp_get(painting->call->stage->world, painting->entity, Transform);
    if (!place || !tp_call_has(painting->call, "origin"))
        return (TpIVec2){0};
    TpVec2 local = tp_transform_point_back(place, painting->arguments->origin);
    TpIVec2 side = map_of(painting)->tile_size;
    TpVec2 cells = {roundf(local.x / (float)side.x), roundf(local.y / (float)side.y)};
    bool is_near = fabsf(cells.x) <= TP_MAX_MAP_SIDE && fabsf(cells.y) <= TP_MAX_MAP_SIDE;
    return is_near ? (TpIVec2){(int)cells.x, (int)cells.y} : (TpIVec2){0};
}

static bool begin(Painting *painting, TpCall *call, GError **error)
{
    *painting = (Painting){call, call->own, tp_call_tilemap(call, error)};
    if (!painting->entity)
        return false;
    if (painting->arguments->rect[2] < 0 || painting->arguments->rect[3] < 0)
        return tp_fail(error, TP_ERROR_INVALID, "rect: the width and height cannot be negative");
    JsonNode *tiles = tp_json_member(call->json, "tiles");
    if (tiles && !read_stamp(tiles, &painting->stamp, error)) {
        g_prefix_error(error, "tiles: ");
        return false;
    }
    painting->before = tp_tiles_view(call->game->store, map_of(painting), &painting->spare);
    painting->tiles = tp_tiles_read(call->game->store, map_of(painting));
    painting->offset = offset_of(painting);
    return true;
}

static TpIVec2 from_top(const Painting *painting, TpIVec2 cell)
{
    return (TpIVec2){cell.x + painting->offset.x,
                     painting->tiles.size.y - 1 - cell.y - painting->offset.y};
}

/* The whole map if there is no "rect". */
static TpArea area_of(const Painting *painting)
{
    const int32_t *rect = painting->arguments->rect;
    TpIVec2 top = from_top(painting, (TpIVec2){rect[0], rect[1] + rect[3] - 1});
    return tp_call_has(painting->call, "rect") ? (TpArea){top.x, top.y, rect[2], rect[3]}
                                               : tp_raster_area(&painting->tiles);
}

/* Painting */

/* Makes an area of the tiles, which may reach outside, all of them. */
static void reframe(Painting *painting, TpArea area)
{
    painting->corner = (TpIVec2){area.x, painting->before.size.y - area.y - area.height};
    painting->offset.x -= painting->corner.x;
    painting->offset.y -= painting->corner.y;
    tp_raster_clear(&painting->tiles);
    painting->tiles = tp_raster_cut(&painting->before, area);
}

/* So that the tiles, and the map's children, stay where they are in the world. */
static void move_to_corner(const Painting *painting, TpEdit *edit)
{
    const TpCall *call = painting->call;
    TpWorld *world = call->stage->world;
    TpIVec2 side = map_of(painting)->tile_size;
    TpVec2 shift = {(float)painting->corner.x * (float)side.x,
                    (float)painting->corner.y * (float)side.y};
    Transform *place =
        tp_get(world, painting->entity, Transform) ?: tp_add(world, painting->entity, Transform);
    if (!place)
        return;
    place->position = tp_transform_point(place, shift);
    for (TpEntity child = tp_first_child(world, painting->entity); child;
         child = tp_next_sibling(world, child)) {
        if (!tp_has(world, child, Transform))
            continue;
        tp_scene_note_entity(call->game->scene, call->stage, edit, child);
        TpVec2 *position = &tp_get(world, child, Transform)->position;
        *position = (TpVec2){position->x - shift.x, position->y - shift.y};
    }
}

static bool finish(Painting *painting, const char *label, GError **error)
{
    TpCall *call = painting->call;
    bool moves = painting->corner.x != 0 || painting->corner.y != 0;
    bool is_reframed = moves || painting->tiles.size.x != painting->before.size.x ||
                       painting->tiles.size.y != painting->before.size.y;
    tp_call_label(call, "%s", label);
    TpEdit *edit = tp_call_begin_edit(call);
    TpIdBuffer buffer;
    if (call->stage == &call->game->scene->stage && !is_reframed)
        tp_patches_add(edit, tp_id(call->stage->world, painting->entity, buffer), &painting->before,
                       &painting->tiles);
    else
        tp_scene_note_entity(call->game->scene, call->stage, edit, painting->entity);
    bool written = tp_tiles_write(call->game->store, map_of(painting), &painting->tiles, error);
    if (written && moves)
        move_to_corner(painting, edit);
    return tp_call_end_edit(call, edit, written);
}

static bool erases(const Painting *painting)
{
    return painting->stamp.size.x * painting->stamp.size.y == 1 && !painting->stamp.values[0];
}

/* Grows the map to hold an area of its tiles, if the call asks for that. */
static bool make_room(Painting *painting, TpArea area, GError **error)
{
    if (!painting->arguments->grow || erases(painting) || area.width == 0 || area.height == 0)
        return true;
    TpIVec2 size = painting->before.size;
    TpArea all = tp_area_between(
        (TpIVec2){MIN(area.x, 0), MIN(area.y, 0)},
        (TpIVec2){MAX(area.x + area.width, size.x) - 1, MAX(area.y + area.height, size.y) - 1});
    if (all.width == size.x && all.height == size.y)
        return true;
    if (!tp_check_map_size((TpIVec2){all.width, all.height}, error))
        return false;
    reframe(painting, all);
    return true;
}

static bool command_paint(TpCall *call, GError **error)
{
    g_auto(Painting) painting = {0};
    if (!begin(&painting, call, error))
        return false;
    TpIVec2 from = painting.arguments->from;
    TpIVec2 to = tp_call_has(call, "to") ? painting.arguments->to : from;
    from.y += painting.stamp.size.y - 1;
    to.y += painting.stamp.size.y - 1;
    TpArea swept = tp_area_between(from_top(&painting, from), from_top(&painting, to));
    swept.width += painting.stamp.size.x - 1;
    swept.height += painting.stamp.size.y - 1;
    if (!make_room(&painting, swept, error))
        return false;
    tp_raster_stroke(&painting.tiles, &painting.stamp, from_top(&painting, from),
                     from_top(&painting, to));
    return finish(&painting, erases(&painting) ? "Erase tiles" : "Paint tiles", error);
}

static bool command_fill(TpCall *call, GError **error)
{
    g_auto(Painting) painting = {0};
    if (!begin(&painting, call, error) || !make_room(&painting, area_of(&painting), error))
        return false;
    tp_raster_fill(&painting.tiles, &painting.stamp, area_of(&painting));
    return finish(&painting, erases(&painting) ? "Erase tiles" : "Paint a rectangle of tiles",
                  error);
}

static bool command_flood(TpCall *call, GError **error)
{
    g_auto(Painting) painting = {0};
    if (!begin(&painting, call, error))
        return false;
    TpIVec2 start = from_top(&painting, painting.arguments->cell);
    if (!tp_area_holds(tp_raster_area(&painting.tiles), start))
        return tp_fail(error, TP_ERROR_INVALID, "cell: it is outside the map, which is %d x %d",
                       painting.tiles.size.x, painting.tiles.size.y);
    tp_raster_flood(&painting.tiles, &painting.stamp, start);
    return finish(&painting, "Fill with tiles", error);
}

static bool command_resize(TpCall *call, GError **error)
{
    g_auto(Painting) painting = {0};
    if (!begin(&painting, call, error))
        return false;
    TpArea area = area_of(&painting);
    if (!tp_check_map_size((TpIVec2){area.width, area.height}, error))
        return false;
    reframe(&painting, area);
    return finish(&painting, "Resize a tile map", error);
}

static bool command_get(TpCall *call, GError **error)
{
    g_auto(Painting) painting = {0};
    if (!begin(&painting, call, error))
        return false;
    TpRaster part = tp_raster_part(&painting.before, area_of(&painting));
    if ((int64_t)part.size.x * part.size.y > MAX_LISTED_TILES)
        return tp_fail(error, TP_ERROR_LIMIT, "%d x %d tiles: ask for a rect of at most %d",
                       part.size.x, part.size.y, MAX_LISTED_TILES);
    GString *out = g_string_append(call->result, "{\"tiles\": [");
    for (int y = 0; y < part.size.y; y++) {
        for (int x = 0; x < part.size.x; x++)
            g_string_append_printf(out, "%s%u",
                                   x   ? ", "
                                   : y ? ", ["
                                       : "[",
                                   *tp_raster_at(&part, x, y));
        g_string_append_c(out, ']');
    }
    g_string_append(out, "]}");
    return true;
}

/* Into sand */

typedef struct {
    TpImage *image; /* of the cells in `bounds` */
    TpSandRect bounds;
    const char *material;
} Cast;

static bool is_chosen(const Painting *painting, uint32_t tile)
{
    const TpRaster *stamp = &painting->stamp;
    bool chosen = !stamp->values;
    for (int i = 0; !chosen && i < stamp->size.x * stamp->size.y; i++)
        chosen = ((stamp->values[i] ^ tile) & TP_TILE_NUMBER) == 0;
    return chosen && (tile & TP_TILE_NUMBER);
}

/* The cells round a box of the map's own space. False unless they are all in the sand. */
static bool cells_round(const Transform *place, TpRect box, TpIVec2 sand, TpArea *cells)
{
    const float slack = 1.0f / 64; /* for the rounding of a turned corner */
    TpVec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        TpVec2 point = tp_transform_point(place, (TpVec2){box.x + (corner & 1 ? box.width : 0),
                                                          box.y + (corner & 2 ? box.height : 0)});
        low = (TpVec2){fminf(low.x, point.x + slack), fminf(low.y, point.y + slack)};
        high = (TpVec2){fmaxf(high.x, point.x - slack), fmaxf(high.y, point.y - slack)};
    }
    if (!(low.x >= 0 && low.y >= 0 && high.x < (float)sand.x && high.y < (float)sand.y &&
          low.x <= high.x && low.y <= high.y))
        return false;
    *cells =
        tp_area_between((TpIVec2){(int)low.x, (int)low.y}, (TpIVec2){(int)high.x, (int)high.y});
    return true;
}

typedef struct {
    TpIVec2 at; /* from the top */
    TpTileLook look;
    TpArea cells;
} Moulded;

/* The chosen tiles that lie in the sand, as Moulded, with their boxes in the map's space. */
static GArray *find_moulded(const Painting *painting, const TpTilePictures *pictures,
                            const Transform *place, unsigned *outside)
{
    GArray *found = g_array_new(FALSE, FALSE, sizeof(Moulded));
    TpIVec2 side = map_of(painting)->tile_size;
    TpArea area = tp_area_clip(area_of(painting), tp_raster_area(&painting->before));
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            uint32_t tile = *tp_raster_at(&painting->before, x, y);
            Moulded each = {{x, y}};
            if (!is_chosen(painting, tile) || !tp_tile_look(&pictures->table, tile, &each.look))
                continue;
            each.look.box.x += (float)x * (float)side.x;
            each.look.box.y += (float)from_top(painting, each.at).y * (float)side.y;
            if (cells_round(place, each.look.box, tp_sand_size(painting->call->stage->sand),
                            &each.cells))
                g_array_append_val(found, each);
            else
                ++*outside;
        }
    }
    return found;
}

static TpSandRect bounds_of(const GArray *moulded)
{
    TpIVec2 low = {INT_MAX, INT_MAX}, end = {0, 0};
    for (guint i = 0; i < moulded->len; i++) {
        TpArea cells = g_array_index(moulded, Moulded, i).cells;
        low = (TpIVec2){MIN(low.x, cells.x), MIN(low.y, cells.y)};
        end = (TpIVec2){MAX(end.x, cells.x + cells.width), MAX(end.y, cells.y + cells.height)};
    }
    return (TpSandRect){low.x, low.y, end.x - low.x, end.y - low.y};
}

static void mould(Cast *cast, const TpTilePictures *pictures, const Transform *place,
                  const Moulded *each, uint32_t tile)
{
    const TpImage *picture = tp_tile_picture(pictures, each->look.texture);
    TpSandRect bounds = cast->bounds;
    for (int y = each->cells.y; y < each->cells.y + each->cells.height; y++) {
        for (int x = each->cells.x; x < each->cells.x + each->cells.width; x++) {
            TpVec2 point =
                tp_transform_point_back(place, (TpVec2){(float)x + 0.5f, (float)y + 0.5f});
            TpColor color = tp_tile_color(picture, &each->look, tile, point);
            size_t row = bounds.y + bounds.height - 1 - y;
            if (color.a >= 128)
                cast->image->pixels[row * bounds.width + (x - bounds.x)] =
                    cast->material ? (TpColor){.a = 255} : color;
        }
    }
}

static bool pour(TpSand *sand, const void *context, GError **error)
{
    const Cast *cast = context;
    return tp_sand_import(sand, cast->image, (TpIVec2){cast->bounds.x, cast->bounds.y},
                          &(TpSandSwatch){.material = cast->material}, cast->material != NULL,
                          error);
}

static bool command_sand(TpCall *call, GError **error)
{
    g_auto(Painting) painting = {0};
    if (!begin(&painting, call, error))
        return false;
    TpTilePictures pictures;
    tp_tile_pictures_init(&pictures, call->stage->world, painting.entity, call->game->database);
    Transform place = tp_world_transform(call->stage->world, painting.entity);
    unsigned outside = 0;
    g_autoptr(GArray) moulded = find_moulded(&painting, &pictures, &place, &outside);
    if (moulded->len == 0)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "%s",
                       outside ? "none of those tiles lies wholly in the sand"
                               : "the map has none of those tiles");

    TpSandRect bounds = bounds_of(moulded);
    g_autofree TpImage *image = tp_image_new((TpIVec2){bounds.width, bounds.height}, error);
    Cast cast = {image, bounds, tp_call_has(call, "material") ? call->arguments.material : NULL};
    for (guint i = 0; image && i < moulded->len; i++) {
        const Moulded *each = &g_array_index(moulded, Moulded, i);
        uint32_t *tile = tp_raster_at(&painting.tiles, each->at.x, each->at.y);
        mould(&cast, &pictures, &place, each, *tile);
        *tile = painting.arguments->keep ? *tile : 0;
    }
    g_string_append_printf(call->result, "{\"tiles\": %u, \"outside\": %u}", moulded->len, outside);
    return image &&
           tp_scene_edit_cells(call->game->scene, call->stage, &bounds, call->arguments.merge, pour,
                               &cast, error) &&
           finish(&painting, "Turn tiles into sand", error);
}

static const TpCommand commands[] = {
    {"tiles.get", command_get, 0, "id", "rect|world", "A map's tiles, in rows from the top"},
    {"tiles.paint", command_paint, TP_EDITS, "id|tiles|from", "to|grow|origin|world|merge",
     "Drags the bottom left of a stamp along a line"},
    {"tiles.fill", command_fill, TP_EDITS, "id|tiles", "rect|grow|origin|world|merge",
     "Repeats a stamp over a rectangle, or over the whole map"},
    {"tiles.flood", command_flood, TP_EDITS, "id|tiles|cell", "origin|world|merge",
     "Repeats a stamp over a tile, and all like it that it reaches by their sides"},
    {"tiles.resize", command_resize, TP_EDITS, "id|rect", "world|merge",
     "Makes a rectangle, which may reach outside, the whole map; the tiles stay where they are"},
    {"tiles.sand", command_sand, TP_EDITS | TP_NEEDS_SAND, "id",
     "tiles|material|rect|keep|world|merge",
     "Turns tiles into cells, in the shape of their pictures"},
};

static const TpJsonArgument json_arguments[] = {
    {"tiles", "a tile's number, 0 for none; or rows of them from the top, as in [[1, 2], [9, 10]]"},
    {0},
};

TP_COMMAND_SET(tiles, commands, .arguments = TP_TYPE(TileArguments),
               .json_arguments = json_arguments);

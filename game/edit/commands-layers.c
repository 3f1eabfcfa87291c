/* Commands on a scene's tile maps as a stack of layers, in the order in which they are drawn. */
#include "edit/tile-commands.h"

#include "edit/members.h"
#include "edit/scene-tiles.h"
#include "render/placing.h"
#include "render/quads.h"
#include "render/tile-pictures.h"

typedef struct {
    TpIVec2 size;
    uint32_t place;
} LayerArguments;

TP_SETTINGS(LayerArguments,
            TP_FIELD(size, .initial = {40, 24}, .help = "[columns, rows]; 40 x 24 by default"),
            TP_FIELD(place, .help = "among the layers: 0 is at the back"));

static int compare_depths(const void *first, const void *second, void *world)
{
    TpDepth depths[2];
    for (int i = 0; i < 2; i++) {
        TpEntity entity = *(const TpEntity *)(i ? second : first);
        const Tilemap *map = tp_get(world, entity, Tilemap);
        depths[i] = tp_depth(map->layer, map->order, entity);
    }
    return (depths[0] > depths[1]) - (depths[0] < depths[1]);
}

/* TpEntity, from the back. */
static GArray *list_layers(TpWorld *world)
{
    GArray *layers = g_array_new(FALSE, FALSE, sizeof(TpEntity));
    for (TpRows rows = tp_query(world, .with = {TP_ID(Tilemap)}); tp_rows_next(&rows);) {
        for (uint32_t i = 0; i < rows.count; i++)
            g_array_append_vals(layers, &(TpEntity){tp_rows_entity(&rows, i)}, 1);
    }
    g_array_sort_with_data(layers, compare_depths, world);
    return layers;
}

static guint place_of(const GArray *layers, TpEntity entity)
{
    guint place = 0;
    while (g_array_index(layers, TpEntity, place) != entity)
        place++;
    return place;
}

/* Reading */

static void write_flag(GString *out, const char *name, bool on)
{
    tp_json_write_key(out, name);
    g_string_append(out, on ? "true" : "false");
}

static void write_layer(const TpPlacing *placing, TpEntity entity, GString *out)
{
    const TpWorld *world = placing->world;
    const TpStore *store = tp_world_store(world);
    const Tilemap *map = tp_get(world, entity, Tilemap);
    TpIdBuffer buffer;
    tp_json_write_string(g_string_append(out, "{\"id\": "), tp_id(world, entity, buffer));
    tp_json_write_string(g_string_append(out, ", \"name\": "), tp_name(world, entity));
    tp_json_write_string(g_string_append(out, ", \"textureName\": "),
                         tp_text_string(store, map->texture_name));
    TpIVec2 size = tp_tilemap_size(store, map);
    g_string_append_printf(out, ", \"size\": [%d, %d], \"tileSize\": [%d, %d]", size.x, size.y,
                           map->tile_size.x, map->tile_size.y);
    write_flag(out, "hasTileset", tp_has(world, map->tileset, Tileset));
    write_flag(out, "hidden", tp_has(world, entity, Hidden));
    write_flag(out, "solid", map->solid);
    write_flag(out, "shapesOnly", map->shapes_only);

    size_t bytes;
    const uint32_t *passable = tp_list_items(store, map->passable, &bytes);
    g_string_append(out, ", \"passable\": [");
    for (size_t i = 0; i < bytes / sizeof *passable; i++)
        g_string_append_printf(out, "%s%u", i ? ", " : "", passable[i]);
    g_string_append_c(out, ']');

    const Transform *own = tp_get(world, entity, Transform);
    TpVec2 origin = own ? own->position : (TpVec2){0};
    tp_write_floats_member(out, "origin", (float[]){origin.x, origin.y}, 2);
    Transform place;
    if (!tp_place(placing, entity, &place))
        place = tp_world_transform(world, entity);
    tp_write_floats_member(out, "position", (float[]){place.position.x, place.position.y}, 2);
    tp_write_floats_member(out, "scale", (float[]){place.scale.x, place.scale.y}, 2);
    tp_json_write_float(g_string_append(out, ", \"rotation\": "), place.rotation);
    g_string_append_c(out, '}');
}

static bool command_layers(TpCall *call, GError **error)
{
    TpVec2 eye = tp_graphics_eye(call->game->graphics, call->stage, (TpMoment){0});
    TpPlacing placing = tp_placing(call->stage->world, (TpMoment){0}, eye);
    g_autoptr(GArray) layers = list_layers(call->stage->world);
    GString *out = g_string_append_c(call->result, '[');
    for (guint i = 0; i < layers->len; i++)
        write_layer(&placing, g_array_index(layers, TpEntity, i),
                    g_string_append(out, i ? ", " : ""));
    g_string_append_c(out, ']');
    return true;
}

static bool command_palette(TpCall *call, GError **error)
{
    TpEntity entity = tp_call_tilemap(call, error);
    if (!entity)
        return false;
    TpTilePictures pictures;
    tp_tile_pictures_init(&pictures, call->stage->world, entity, call->game->database);
    const TpTileTable *table = &pictures.table;
    GString *out = g_string_append(call->result, "{\"runs\": [");
    for (size_t i = 0; i < table->run_count; i++) {
        g_string_append_printf(
            out, "%s{\"first\": %u, \"columns\": %d, \"count\": %d, \"spacing\": %u", i ? ", " : "",
            table->first[i], table->grids[i].x, table->grids[i].y, table->spacings[i]);
        tp_write_rect_member(out, "rect", table->rects[i]);
        tp_write_rect_member(out, "box", table->boxes[i]);
        tp_json_write_string(g_string_append(out, ", \"path\": "),
                             tp_tile_picture_path(&pictures, table->textures[i]));
        g_string_append_c(out, '}');
    }
    g_string_append(out, "], \"shaped\": [");
    for (size_t i = 0; i < table->corner_count; i++) {
        if (i == 0 || table->shaped[i] != table->shaped[i - 1])
            g_string_append_printf(out, "%s%u", i ? ", " : "", table->shaped[i]);
    }
    g_string_append(out, "]}");
    return true;
}

/* Arranging */

typedef struct {
    int16_t layer, order;
} Rank;

/* Hands the ranks that the layers have round again, after making any that tie distinct. So they
 * keep their places among sprites, and on either side of the sand. `fresh` is noted already. */
static void move_layer(TpCall *call, TpEdit *edit, TpEntity entity, guint place, TpEntity fresh)
{
    TpWorld *world = call->stage->world;
    g_autoptr(GArray) layers = list_layers(world);
    g_autofree Rank *ranks = g_new(Rank, layers->len);
    for (guint i = 0; i < layers->len; i++) {
        const Tilemap *map = tp_get(world, g_array_index(layers, TpEntity, i), Tilemap);
        ranks[i] = (Rank){map->layer, map->order};
        if (i > 0 && ranks[i - 1].layer == map->layer && ranks[i - 1].order >= map->order)
            ranks[i].order = (int16_t)MIN(ranks[i - 1].order + 1, INT16_MAX);
    }
    g_array_remove_index(layers, place_of(layers, entity));
    g_array_insert_vals(layers, MIN(place, layers->len), &entity, 1);
    for (guint i = 0; i < layers->len; i++) {
        TpEntity each = g_array_index(layers, TpEntity, i);
        Tilemap *map = tp_get(world, each, Tilemap);
        if (map->layer == ranks[i].layer && map->order == ranks[i].order)
            continue;
        if (each != fresh)
            tp_scene_note_entity(call->game->scene, call->stage, edit, each);
        map->layer = ranks[i].layer;
        map->order = ranks[i].order;
    }
}

static bool command_arrange(TpCall *call, GError **error)
{
    TpEntity entity = tp_call_tilemap(call, error);
    if (!entity)
        return false;
    tp_call_label(call, "Reorder tile layers");
    TpEdit *edit = tp_call_begin_edit(call);
    move_layer(call, edit, entity, ((const LayerArguments *)call->own)->place, 0);
    return tp_call_end_edit(call, edit, true);
}

/* Adding */

static bool is_name_taken(TpWorld *world, const GArray *layers, const char *name)
{
    for (guint i = 0; i < layers->len; i++) {
        if (g_str_equal(tp_name(world, g_array_index(layers, TpEntity, i)), name))
            return true;
    }
    return false;
}

static char *free_name(TpWorld *world, const GArray *layers)
{
    for (guint number = layers->len + 1;; number++) {
        g_autofree char *name = g_strdup_printf("Layer %u", number);
        if (!is_name_taken(world, layers, name))
            return g_steal_pointer(&name);
    }
}

/* `model` may be 0. */
static bool furnish(TpCall *call, TpEntity entity, TpEntity model, const TpRaster *tiles,
                    GError **error)
{
    TpWorld *world = call->stage->world;
    const Transform *model_place = tp_get(world, model, Transform);
    Transform place = model_place ? *model_place : (Transform){.scale = {1, 1}};
    if (!tp_set_id(world, entity, TP_ID(Transform), &place) || !tp_add(world, entity, Tilemap))
        return tp_fail(error, TP_ERROR_LIMIT, "the arena is full");
    Tilemap *map = tp_get(world, entity, Tilemap);
    if (model) {
        *map = *tp_get(world, model, Tilemap);
        map->solid = false;
    }
    TpEntity parent = model ? tp_parent(world, model) : 0;
    if (!tp_tiles_write(call->game->store, map, tiles, error) ||
        !tp_set_parent(world, entity, parent, error))
        return false;
    tp_set_order(world, entity, tp_next_order(world, parent));
    if (call->stage != &call->game->scene->stage)
        return true;
    char id[TP_RANDOM_ID_LENGTH + 1];
    tp_draw_id(world, id);
    return tp_set_entity_id(world, entity, id, error);
}

static bool command_add(TpCall *call, GError **error)
{
    TpWorld *world = call->stage->world;
    TpEntity model = call->arguments.id ? tp_call_tilemap(call, error) : 0;
    if (call->arguments.id && !model)
        return false;
    TpIVec2 size =
        model ? tp_tilemap_size(call->game->store, tp_get(world, model, Tilemap)) : (TpIVec2){0};
    if (size.y == 0 || tp_call_has(call, "size"))
        size = ((const LayerArguments *)call->own)->size;
    if (!tp_check_map_size(size, error))
        return false;
    g_auto(TpRaster) tiles = tp_raster_new(size);
    g_autoptr(GArray) layers = list_layers(world);
    g_autofree char *name = g_strdup(call->arguments.name) ?: free_name(world, layers);

    tp_call_label(call, "Add a tile layer");
    TpEdit *edit = tp_call_begin_edit(call);
    TpEntity entity = tp_create(world, NULL);
    bool made = entity && tp_set_name(world, entity, name)
                    ? furnish(call, entity, model, &tiles, error)
                    : tp_fail(error, TP_ERROR_LIMIT, "the arena is full");
    if (made) {
        tp_scene_note_new_entity(call->game->scene, call->stage, edit, entity);
        if (model)
            move_layer(call, edit, entity, place_of(layers, model) + 1, entity);
        TpIdBuffer buffer;
        tp_json_write_string(g_string_append(call->result, "{\"id\": "),
                             tp_id(world, entity, buffer));
        g_string_append_c(call->result, '}');
    } else if (entity) {
        tp_destroy(world, entity);
    }
    return tp_call_end_edit(call, edit, made);
}

static const TpCommand commands[] = {
    {"tiles.layers", command_layers, 0, NULL, "world",
     "The tile maps, from the back, without their tiles"},
    {"tiles.palette", command_palette, 0, "id", "world",
     "Where a map's tiles are in which pictures"},
    {"tiles.add", command_add, TP_EDITS, NULL, "id|name|size|world|merge",
     "Adds an empty tile map; with an id, one like that map and just in front of it"},
    {"tiles.arrange", command_arrange, TP_EDITS, "id|place", "world|merge",
     "Moves a tile map to another place among the layers"},
};

TP_COMMAND_SET(layers, commands, .arguments = TP_TYPE(LayerArguments));

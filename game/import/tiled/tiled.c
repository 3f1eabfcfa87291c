/* The map and its layers. A first pass reads the tiles, since an infinite map's origin depends on
 * them, and a second writes an entity for each layer. */
#include "import/tiled/tiled.h"

#include "import/tiled/map.h"
#include <tephra/files.h>
#include <tephra/tilemap.h>

#define LAYERS "layer|objectgroup|imagelayer|group"
#define BLOCK 16 /* tiles: Tiled sizes an infinite map in squares of this */

typedef struct {
    TpIVec2 low, high;   /* of the tiles that are set, both included */
    int layer_count;     /* but for groups */
    int instances_layer; /* the count at the last layer that has instances of prefabs, or 0 */
} Survey;

static void survey_grid(TpTiledMap *map, const TpElement *layer, Survey *survey)
{
    TpTiledGrid *grid = tp_tiled_read_grid(map, layer);
    if (!grid)
        return;
    g_hash_table_insert(map->grids, (void *)layer, grid);
    grid->corner.x += tp_element_whole(layer, "x", -TP_TILED_MAX_SIDE, TP_TILED_MAX_SIDE, 0);
    grid->corner.y += tp_element_whole(layer, "y", -TP_TILED_MAX_SIDE, TP_TILED_MAX_SIDE, 0);
    for (int i = 0; i < grid->size.x * grid->size.y; i++) {
        if (!grid->tiles[i])
            continue;
        TpIVec2 at = {grid->corner.x + i % grid->size.x, grid->corner.y + i / grid->size.x};
        survey->low = (TpIVec2){MIN(survey->low.x, at.x), MIN(survey->low.y, at.y)};
        survey->high = (TpIVec2){MAX(survey->high.x, at.x), MAX(survey->high.y, at.y)};
    }
}

static void survey_layers(TpTiledMap *map, const TpElement *group, Survey *survey)
{
    for (unsigned i = 0; i < group->children->len; i++) {
        const TpElement *layer = group->children->pdata[i];
        if (tp_element_is(layer, "group"))
            survey_layers(map, layer, survey);
        else if (tp_names_find(LAYERS, layer->name) >= 0)
            survey->layer_count++;
        if (tp_element_is(layer, "layer"))
            survey_grid(map, layer, survey);
        else if (tp_element_is(layer, "objectgroup") && tp_tiled_has_instances(map, layer))
            survey->instances_layer = survey->layer_count;
    }
}

static void find_bounds(TpTiledMap *map, const Survey *survey)
{
    TpIVec2 low = {0};
    TpIVec2 high = {tp_element_whole(map->root, "width", 0, TP_TILED_MAX_SIDE, 0),
                    tp_element_whole(map->root, "height", 0, TP_TILED_MAX_SIDE, 0)};
    if (tp_element_flag(map->root, "infinite", false) && survey->low.x <= survey->high.x) {
        low = (TpIVec2){survey->low.x & -BLOCK, survey->low.y & -BLOCK};
        high = (TpIVec2){(survey->high.x & -BLOCK) + BLOCK, (survey->high.y & -BLOCK) + BLOCK};
    }
    map->origin = (TpVec2){(float)low.x * map->cell.x, (float)high.y * map->cell.y};
    map->size =
        (TpVec2){(float)(high.x - low.x) * map->cell.x, (float)(high.y - low.y) * map->cell.y};
}

/* From Tiled's coordinates to the scene's. */
static TpVec2 flip(const TpTiledMap *map, double x, double y)
{
    return (TpVec2){x - map->origin.x, map->origin.y - y};
}

static void write_tiles(TpTiledMap *map, const TpTiledGrid *grid, const TpTiledLayer *layer)
{
    static const char *const orders[] = {"right-down", "right-up", "left-down", "left-up"};
    GString *out = tp_tiled_tilemap(map, grid->tiles, grid->size);
    tp_tiled_look(out, layer, TP_TILED_WHITE);
    tp_put_text(out, "tileOrder",
                orders[tp_element_choice(map->root, "renderorder",
                                         "right-down|right-up|left-down|left-up")]);
    bool has_shapes = false;
    for (int i = 0; layer->solid != 0 && i < grid->size.x * grid->size.y; i++) {
        const TpTiledTile *tile = grid->tiles[i] ? tp_tiled_tile(map, grid->tiles[i]) : NULL;
        has_shapes |= tile && tile->pieces->len > 0;
        map->needs_rigid |= tile && tile->is_slanted;
    }
    tp_put_number(out, "solid", has_shapes || layer->solid == 1);
    tp_put_number(out, "shapesOnly", has_shapes && layer->solid != 1);
}

static void write_image(TpTiledMap *map, const TpElement *element, const TpTiledLayer *layer)
{
    const TpElement *source = tp_element_child(element, "image");
    if (!source || !*tp_element_text(source, "source", tp_element_text(source, "encoding", "")))
        return;
    const TpImportedImage *image = tp_tiled_image(map, source);
    if (!image)
        return;
    GString *out = tp_tiled_component(map, "Sprite");
    tp_put_text(out, "textureName", image->path);
    TP_PUT(out, "size", image->size.x, image->size.y);
    TP_PUT(out, "pivot", -0.5f, 0.5f);
    tp_tiled_look(out, layer, TP_TILED_WHITE);
}

static TpVec2 layer_position(const TpTiledMap *map, const TpElement *element,
                             const TpTiledLayer *layer)
{
    const TpTiledGrid *grid = g_hash_table_lookup(map->grids, element);
    TpVec2 at = {0};
    if (grid)
        at = flip(map, (double)grid->corner.x * map->cell.x,
                  (double)(grid->corner.y + grid->size.y) * map->cell.y);
    else if (tp_element_is(element, "imagelayer"))
        at = flip(map, tp_element_number(element, "x", 0), tp_element_number(element, "y", 0));
    at.x += tp_element_number(element, "offsetx", 0);
    at.y -= tp_element_number(element, "offsety", 0);
    if (tp_element_is(element, "group"))
        return at;
    /* Layers line up when the camera is at Tiled's parallax origin, not at the world's. */
    TpVec2 origin = flip(map, tp_element_number(map->root, "parallaxoriginx", 0),
                         tp_element_number(map->root, "parallaxoriginy", 0));
    return (TpVec2){at.x - origin.x * (1 - layer->parallax.x),
                    at.y - origin.y * (1 - layer->parallax.y)};
}

static void write_layers(TpTiledMap *map, const TpElement *group, const TpTiledLayer *outer,
                         int *order);

static void write_layer(TpTiledMap *map, const TpElement *element, const TpTiledLayer *outer,
                        int *order)
{
    g_autoptr(GTree) properties = tp_tiled_properties_new();
    tp_tiled_properties_add(properties, element);
    TpColor tint = tp_element_color(element, "tintcolor", TP_TILED_WHITE);
    double opacity = tp_element_number(element, "opacity", 1);
    TpVec2 factor = {tp_element_number(element, "parallaxx", 1),
                     tp_element_number(element, "parallaxy", 1)};
    TpTiledLayer layer = {
        .id = tp_tiled_entity(map, "layer", tp_element_whole(element, "id", 0, INT32_MAX, 0),
                              tp_element_text(element, "name", ""), outer->id, NULL),
        .color = {outer->color.x * tint.r / 255, outer->color.y * tint.g / 255,
                  outer->color.z * tint.b / 255,
                  outer->color.w * tint.a / 255 * CLAMP(opacity, 0, 1)},
        .parallax = {outer->parallax.x * factor.x, outer->parallax.y * factor.y},
        .adds = tp_element_choice(element, "mode", "normal|add") || outer->adds,
        .order = tp_element_is(element, "group") ? 0 : ++*order,
        .solid = tp_tiled_properties_solid(properties, outer->solid),
        .opacity = outer->opacity * CLAMP(opacity, 0, 1),
    };
    tp_tiled_transform(map, layer_position(map, element, &layer), 0);
    tp_tiled_properties_write(map, properties);
    if (!tp_element_flag(element, "visible", true))
        tp_tiled_component(map, "Hidden");
    bool repeat_x = tp_element_flag(element, "repeatx", false);
    bool repeat_y = tp_element_flag(element, "repeaty", false);
    if (factor.x != 1 || factor.y != 1 || repeat_x || repeat_y) {
        GString *out = tp_tiled_component(map, "Parallax");
        TP_PUT(out, "factor", factor.x, factor.y);
        tp_put_number(out, "repeatX", repeat_x);
        tp_put_number(out, "repeatY", repeat_y);
    }

    if (tp_element_is(element, "layer")) {
        tp_element_expect(element, "property|chunk");
        write_tiles(map, g_hash_table_lookup(map->grids, element), &layer);
    } else if (tp_element_is(element, "imagelayer")) {
        tp_element_expect(element, "property|image");
        write_image(map, element, &layer);
    } else if (tp_element_is(element, "objectgroup")) {
        tp_element_expect(element, "property|object");
        tp_tiled_write_objects(map, element, &layer);
    } else if (tp_element_is(element, "group")) {
        tp_element_expect(element, "property|" LAYERS);
        write_layers(map, element, &layer, order);
    }
}

static void write_layers(TpTiledMap *map, const TpElement *group, const TpTiledLayer *outer,
                         int *order)
{
    for (unsigned i = 0; i < group->children->len; i++) {
        const TpElement *element = group->children->pdata[i];
        if (tp_names_find(LAYERS, element->name) >= 0)
            write_layer(map, element, outer, order);
    }
}

static bool check_map(const TpElement *root)
{
    if (tp_names_find("tileset|template|world", root->name) >= 0)
        return tp_element_fail(root, "this is a Tiled %s; import a map that uses it", root->name);
    if (!tp_element_is(root, "map"))
        return tp_element_fail(root, "neither a Tiled map nor an Aseprite sheet, but a '%.40s'",
                               root->name);
    const char *orientation = tp_element_text(root, "orientation", "orthogonal");
    if (!tp_names_equal(orientation, "orthogonal"))
        return tp_element_fail(root, "%.40s maps are not supported, only orthogonal ones",
                               orientation);
    tp_element_check_attributes(root);
    tp_element_expect(root, "property|tileset|editorsettings|" LAYERS);
    return tp_element_require(root, "width|height|tilewidth|tileheight");
}

static bool convert(TpTiledMap *map, unsigned errors)
{
    const TpDiagnostics *diagnostics = map->import->diagnostics;
    Survey survey = {{INT_MAX, INT_MAX}, {INT_MIN, INT_MIN}};
    if (diagnostics->errors == errors)
        survey_layers(map, map->root, &survey);
    find_bounds(map, &survey);
    if (diagnostics->errors > errors)
        return false;

    g_autoptr(GTree) properties = tp_tiled_properties_new();
    tp_tiled_properties_add(properties, map->root);
    TpTiledLayer all = {tp_tiled_entity(map, "map", -1, map->import->name, NULL, NULL),
                        {1, 1, 1, 1},
                        {1, 1},
                        .solid = -1,
                        .opacity = 1};
    tp_tiled_transform(map, (TpVec2){0}, 0);
    tp_tiled_properties_write(map, properties);
    /* Prefabs are drawn at order 0 unless they say otherwise, so their layer gets that. */
    int order = -(survey.instances_layer ?: survey.layer_count);
    write_layers(map, map->root, &all, &order);
    tp_tiled_write_sets(map);
    if (map->scene.out->len > TP_TILED_MAX_SCENE_BYTES)
        tp_element_fail(map->root, "its scene is past the limit of %u MiB",
                        TP_TILED_MAX_SCENE_BYTES >> 20);
    return diagnostics->errors == errors && tp_tiled_scene_stage(map);
}

bool tp_import_tiled(TpImport *import, const TpElement *root)
{
    unsigned errors = import->diagnostics->errors;
    if (!check_map(root))
        return false;
    tp_import_choose_name(import, "scenes");
    g_autoptr(GHashTable) grids = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) prefabs =
        tp_files_under(import->project->folder, "prefabs", "json|xml", import->diagnostics);
    TpTiledMap map = {import,
                      root,
                      {tp_element_whole(root, "tilewidth", 1, TP_MAX_IMAGE_SIDE, 1),
                       tp_element_whole(root, "tileheight", 1, TP_MAX_IMAGE_SIDE, 1)},
                      .grids = grids,
                      .prefabs = prefabs};
    tp_tiled_read_sets(&map);
    bool done = tp_tiled_scene_open(&map) && convert(&map, errors);
    tp_tiled_scene_clear(&map.scene);
    tp_tiled_free_sets(&map);
    return done;
}

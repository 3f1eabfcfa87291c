/* Objects, to entities. One that has a box lies at the middle of it, as sprites, colliders and most
 * prefabs do; the others lie at their own origins. */
#include "import/tiled/map.h"

#include <string.h>
#include <tephra/tilemap.h>
#include <tephra/transform.h>

/* An object, with what its template and its tile give it. */
typedef struct {
    const TpElement *own;
    const TpElement *model; /* the template's object, or `own` again */
    const TpElement *shape;
    uint32_t tile;
    TpTiledRun run; /* has no texture if there is no tile */
    GTree *properties;
    TpVec2 size;
    Transform place; /* of its origin, Y up, from the map's bottom left */
} Object;

static const TpElement *giver(const Object *object, const char *name)
{
    return tp_element_text(object->own, name, NULL) ? object->own : object->model;
}

static double number_of(const Object *object, const char *name, double otherwise)
{
    return tp_element_number(giver(object, name), name, otherwise);
}

static bool is_shape(const Object *object, const char *names)
{
    return object->shape && tp_names_find(names, object->shape->name) >= 0;
}

/* A template numbers its tile in a set of its own. */
static uint32_t template_tile(TpTiledMap *map, const TpElement *template, uint32_t tile)
{
    const TpElement *reference = tp_element_child(template, "tileset");
    const TpTiledSet *set = reference ? tp_tiled_template_set(map, reference) : NULL;
    if (!reference)
        tp_element_fail(template, "the template has a tile, but no tileset");
    if (!set)
        return 0;
    uint32_t id =
        (tile & TP_TILE_NUMBER) - tp_element_whole(reference, "firstgid", 1, INT32_MAX, 1);
    return (tile & ~TP_TILE_NUMBER) |
           (id < set->end - set->first ? set->first + id : TP_TILE_NUMBER);
}

/* The caller frees the properties. */
static Object read_object(TpTiledMap *map, const TpElement *element)
{
    const TpElement *template = *tp_element_text(element, "template", "")
                                    ? tp_tiled_document(map, element, "template", "template")
                                    : NULL;
    const TpElement *model = template ? tp_element_child(template, "object") : NULL;
    if (template && !model)
        tp_element_fail(template, "the template has no object");
    Object object = {element, model ?: element, .properties = tp_tiled_properties_new()};
    object.shape = tp_tiled_shape(element) ?: tp_tiled_shape(object.model);
    object.tile = tp_element_whole(giver(&object, "gid"), "gid", 0, UINT32_MAX, 0);
    if (object.tile && model && giver(&object, "gid") == model)
        object.tile = template_tile(map, template, object.tile);
    const TpTiledRun *run = tp_tiled_run(map, object.tile);
    if (run)
        object.run = *run;

    const TpTiledTile *tile = tp_tiled_tile(map, object.tile);
    for (unsigned i = 0; tile && i < tile->elements->len; i++)
        tp_tiled_properties_add(object.properties, tile->elements->pdata[i]);
    if (model)
        tp_tiled_properties_add(object.properties, model);
    tp_tiled_properties_add(object.properties, element);

    object.size = (TpVec2){number_of(&object, "width", 0) ?: object.run.rect.width,
                           number_of(&object, "height", 0) ?: object.run.rect.height};
    object.place = (Transform){{tp_element_number(element, "x", 0) - map->origin.x,
                                map->origin.y - tp_element_number(element, "y", 0)},
                               {1, 1},
                               -number_of(&object, "rotation", 0)};
    return object;
}

/* A class is a prefab's path, or the end of one, with or without its extension. */
static const char *find_prefab(const TpTiledMap *map, const Object *object)
{
    const char *class = g_tree_lookup(object->properties, "class");
    const char *best = NULL;
    for (unsigned i = 0; class && i < map->prefabs->len; i++) {
        const char *path = map->prefabs->pdata[i];
        g_autofree char *stem = g_strndup(path, strrchr(path, '.') - path);
        for (const char *at = stem; at; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL) {
            bool fits = tp_names_equal(at, class) || tp_names_equal(path + (at - stem), class);
            if (fits && (!best || strlen(path) < strlen(best)))
                best = path;
        }
    }
    return best;
}

bool tp_tiled_has_instances(TpTiledMap *map, const TpElement *group)
{
    TP_EACH_CHILD(element, group, "object") {
        Object object = read_object(map, element);
        g_autoptr(GTree) properties = object.properties;
        if (find_prefab(map, &object))
            return true;
    }
    return false;
}

/* From the object's origin, Y up. */
static TpRect box_of(const Object *object)
{
    if (is_shape(object, "point|polygon|polyline"))
        return (TpRect){0};
    if (!object->run.texture)
        return (TpRect){0, -object->size.y, object->size.x, object->size.y};
    TpRect box = tp_tiled_fit(&object->run, object->size);
    box.x -= object->run.set->anchor.x * object->size.x;
    box.y -= (1 - object->run.set->anchor.y) * object->size.y;
    return box;
}

static void write_sprite(TpTiledMap *map, const Object *object, const TpTiledLayer *layer)
{
    const TpTiledRun *run = &object->run;
    div_t place = div((int)((object->tile & TP_TILE_NUMBER) - run->first), run->grid.x);
    TpRect box = box_of(object);
    GString *out = tp_tiled_component(map, "Sprite");
    tp_put_text(out, "textureName", run->texture);
    TP_PUT(out, "size", box.width, box.height);
    TP_PUT(out, "textureRect", run->rect.x + place.rem * (run->rect.width + run->spacing),
           run->rect.y + place.quot * (run->rect.height + run->spacing), run->rect.width,
           run->rect.height);
    tp_put_number(out, "flipX", (object->tile & TP_TILE_FLIP_X) != 0);
    tp_put_number(out, "flipY", (object->tile & TP_TILE_FLIP_Y) != 0);
    tp_tiled_look(out, layer, TP_TILED_WHITE);
}

/* What a sprite cannot do, a child with a map of one tile does: animate, transpose and collide. */
static void write_tile(TpTiledMap *map, const Object *object, const TpTiledLayer *layer)
{
    const TpTiledTile *tile = tp_tiled_tile(map, object->tile);
    bool is_sprite = !(tile && tile->frames->len) && !(object->tile & TP_TILE_TRANSPOSE);
    bool has_shapes = tile && tile->pieces->len && layer->solid != 0;
    TpRect box = box_of(object), drawn = object->run.box;
    if (is_sprite)
        write_sprite(map, object, layer);
    if (!has_shapes && layer->solid == 1)
        TP_PUT(tp_tiled_component(map, "Collider"), "size", box.width, box.height);
    if (is_sprite && !has_shapes)
        return;

    const char *parent = map->scene.id;
    g_autofree char *sort = g_strconcat(parent + strlen(TP_TILED_ID), "-tile", NULL);
    tp_tiled_entity(map, sort, -1, "Tile", parent, NULL);
    TpVec2 scale = {box.width / drawn.width, box.height / drawn.height};
    tp_tiled_transform(
        map, (TpVec2){-box.width / 2 - drawn.x * scale.x, -box.height / 2 - drawn.y * scale.y}, 0);
    TP_PUT(map->scene.out, "scale", scale.x, scale.y);
    GString *out = tp_tiled_tilemap(map, &object->tile, (TpIVec2){1, 1});
    tp_tiled_look(out, layer, TP_TILED_WHITE);
    tp_put_number(out, "solid", has_shapes);
    if (is_sprite)
        tp_tiled_component(map, "Hidden");
    map->needs_rigid |= has_shapes && (tile->is_slanted || fmodf(object->place.rotation, 180) != 0);
}

static int text_side(const Object *object, bool is_across)
{
    return is_across ? tp_element_choice(object->shape, "halign", "left|center|right")
                     : tp_element_choice(object->shape, "valign", "top|center|bottom");
}

static void write_text(TpTiledMap *map, const Object *object, const TpTiledLayer *layer)
{
    static const char *const styles[] = {"bold", "italic", "underline", "strikeout"};
    const TpElement *text = object->shape;
    for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
        if (tp_element_flag(text, styles[i], false))
            tp_element_warn(text, "%s text is not supported, and is drawn plain", styles[i]);
    }
    if (tp_element_text(text, "fontfamily", NULL))
        tp_element_warn(text, "the font '%.80s' is replaced by the built-in one",
                        tp_element_text(text, "fontfamily", NULL));
    GString *out = tp_tiled_component(map, "Text");
    tp_put_text(out, "text", text->text->str);
    tp_put_number(out, "size", tp_element_whole(text, "pixelsize", 1, 4096, 16));
    tp_put_text(out, "align", (const char *[]){"left", "center", "right"}[text_side(object, true)]);
    tp_put_text(out, "anchor",
                (const char *[]){"top", "middle", "bottom"}[text_side(object, false)]);
    if (tp_element_flag(text, "wrap", false))
        tp_put_number(out, "wrapWidth", fmaxf(object->size.x, 0));
    /* Tiled tints tiles and images alone. */
    TpTiledLayer untinted = *layer;
    untinted.color = (TpVec4){1, 1, 1, layer->opacity};
    tp_tiled_look(out, &untinted, tp_element_color(text, "color", (TpColor){0, 0, 0, 255}));
}

/* Moves them by `offset`, and turns Y up. */
static void put_points(GString *out, const GArray *points, TpVec2 offset, bool back, bool loops)
{
    tp_json_write_key(out, "points");
    g_string_append_c(out, '[');
    for (unsigned i = 0; i < points->len + loops; i++) {
        TpVec2 point = g_array_index(points, TpVec2, (back ? points->len - i : i) % points->len);
        TP_PUT(out, NULL, point.x + offset.x, -point.y - offset.y);
    }
    g_string_append_c(out, ']');
}

/* The points are kept in a Line that is not seen, for scripts to follow. */
static void write_path(TpTiledMap *map, const Object *object, bool is_solid)
{
    g_autoptr(GArray) points = tp_tiled_outline(object->shape, object->size);
    if (!points)
        return;
    bool is_closed = is_shape(object, "polygon");
    GString *out = tp_tiled_component(map, "Line");
    put_points(out, points, (TpVec2){0}, false, false);
    tp_put_number(out, "closed", is_closed);
    TP_PUT(out, "color", 255, 255, 255, 0);
    if (points->len < 2u + is_closed || (!is_closed && !is_solid))
        return;

    bool is_convex = is_closed && tp_outline_is_convex(points);
    if (!is_convex && !is_solid)
        tp_element_warn(object->own, "a concave polygon's trigger is its convex hull");
    bool is_chain = is_solid && !is_convex;
    out = tp_tiled_component(map, "Collider");
    tp_put_text(out, "shape", is_chain ? "chain" : "polygon");
    tp_put_number(out, "isTrigger", !is_solid);
    /* A chain is solid on its left, so a loop has to go clockwise. */
    put_points(out, points, (TpVec2){0}, is_closed && tp_outline_area(points) < 0,
               is_chain && is_closed);
    map->needs_rigid = true;
}

static void write_area(TpTiledMap *map, const Object *object, bool is_solid)
{
    TpVec2 size = object->size;
    if (size.x == 0 || size.y == 0)
        return;
    GString *out = tp_tiled_component(map, "Collider");
    TP_PUT(out, "size", size.x, size.y);
    tp_put_number(out, "isTrigger", !is_solid);
    if (!object->shape) {
        map->needs_rigid |= fmodf(object->place.rotation, 180) != 0;
        return;
    }
    bool is_oval = size.x != size.y && is_shape(object, "ellipse");
    tp_put_text(out, "shape", is_oval ? "polygon" : size.x == size.y ? "circle" : "capsule");
    map->needs_rigid |= size.x != size.y;
    g_autoptr(GArray) points = is_oval ? tp_tiled_outline(object->shape, size) : NULL;
    if (points)
        put_points(out, points, (TpVec2){-size.x / 2, -size.y / 2}, false, false);
}

static void write_object(TpTiledMap *map, const TpElement *element, TpTiledLayer layer)
{
    Object object = read_object(map, element);
    g_autoptr(GTree) properties = object.properties;
    tp_element_expect(element, "property|ellipse|capsule|point|polygon|polyline|text");
    if (object.tile & TP_TILE_NUMBER && !object.run.texture)
        tp_element_warn(element, "the object's tile %u is in no tileset, and is left out",
                        object.tile & TP_TILE_NUMBER);
    double opacity = number_of(&object, "opacity", 1);
    layer.color.w *= CLAMP(opacity, 0, 1);
    layer.opacity *= CLAMP(opacity, 0, 1);
    layer.solid = tp_tiled_properties_solid(properties, layer.solid);
    const char *prefab = find_prefab(map, &object);
    const char *name = tp_element_text(giver(&object, "name"), "name", "");
    tp_tiled_entity(map, "object", tp_element_whole(element, "id", 0, INT32_MAX, 0), name, layer.id,
                    prefab);

    TpRect box = box_of(&object);
    TpVec2 part = {0.5f, 0.5f};
    if (is_shape(&object, "text") && !prefab)
        part = (TpVec2){text_side(&object, true) / 2.0f, 1 - text_side(&object, false) / 2.0f};
    TpVec2 middle = {box.x + box.width * part.x, box.y + box.height * part.y};
    tp_tiled_transform(map, tp_transform_point(&object.place, middle), object.place.rotation);
    if (prefab && object.tile & (TP_TILE_FLIP_X | TP_TILE_FLIP_Y))
        TP_PUT(map->scene.out, "scale", object.tile & TP_TILE_FLIP_X ? -1 : 1,
               object.tile & TP_TILE_FLIP_Y ? -1 : 1);
    if (!tp_element_flag(giver(&object, "visible"), "visible", true))
        tp_tiled_component(map, "Hidden");
    tp_tiled_properties_write(map, properties);

    if (prefab || is_shape(&object, "point"))
        return;
    if (object.run.texture)
        write_tile(map, &object, &layer);
    else if (is_shape(&object, "text"))
        write_text(map, &object, &layer);
    else if (is_shape(&object, "polygon|polyline"))
        write_path(map, &object, layer.solid == 1);
    else if (!object.tile)
        write_area(map, &object, layer.solid == 1);
}

static int compare_heights(const void *a, const void *b)
{
    double first = tp_element_number(*(const TpElement *const *)a, "y", 0);
    double second = tp_element_number(*(const TpElement *const *)b, "y", 0);
    return (first > second) - (first < second);
}

void tp_tiled_write_objects(TpTiledMap *map, const TpElement *group, const TpTiledLayer *layer)
{
    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    TP_EACH_CHILD(object, group, "object")
        g_ptr_array_add(objects, object);
    if (tp_element_choice(group, "draworder", "topdown|index") == 0)
        g_ptr_array_sort(objects, compare_heights);
    for (unsigned i = 0; i < objects->len && map->scene.out->len <= TP_TILED_MAX_SCENE_BYTES; i++)
        write_object(map, objects->pdata[i], *layer);
}

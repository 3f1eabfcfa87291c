/* The scene's text. An entity whose id starts with TP_TILED_ID belongs to the map; all else in a
 * scene that is imported again is its user's, and is carried over. */
#include "import/tiled/map.h"

#include <string.h>
#include <tephra/packed.h>
#include <tephra/scene.h>

#define CAMERA_ID "map-camera"

/* The components that only the map decides on. A layer's Collider is its user's. */
#define OWN_COMPONENTS "Transform|Sprite|Text|Line|Tilemap|Tileset|Hidden|Parallax|Properties"

static void put_key(GString *out, const char *key)
{
    if (key)
        tp_json_write_key(out, key);
    else if (out->str[out->len - 1] != '[')
        g_string_append(out, ", ");
}

void tp_put_text(GString *out, const char *key, const char *text)
{
    put_key(out, key);
    tp_json_write_string(out, text);
}

void tp_put_number(GString *out, const char *key, double number)
{
    put_key(out, key);
    tp_json_write_double(out, number + 0.0); /* which makes 0 of -0 */
}

void tp_put_floats(GString *out, const char *key, const float *parts, size_t count)
{
    put_key(out, key);
    for (size_t i = 0; i < count; i++)
        tp_json_write_float(g_string_append(out, i ? ", " : "["), parts[i] + 0.0f);
    g_string_append_c(out, ']');
}

/* The old scene */

/* The parser reuses an item's nodes for the next. */
static JsonNode *copy_node(JsonNode *node)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tp_json_write(text, node);
    return tp_json_from_text(text->str, text->len, NULL) ?: json_node_new(JSON_NODE_NULL);
}

static void keep_entity(TpTiledScene *scene, JsonNode *entity)
{
    const char *id = tp_json_string(tp_json_member(entity, "id")) ?: "";
    JsonNode *components = tp_json_member(entity, "components");
    if (!g_str_has_prefix(id, TP_TILED_ID) || strchr(id, '/')) {
        g_ptr_array_add(scene->others, copy_node(entity));
        return;
    }
    if (!components || !JSON_NODE_HOLDS_OBJECT(components))
        return;
    bool is_instance = tp_json_member(entity, "prefab");
    const char *own = is_instance                                  ? "Hidden|Properties"
                      : g_str_has_prefix(id, TP_TILED_ID "object") ? OWN_COMPONENTS "|Collider"
                                                                   : OWN_COMPONENTS;
    JsonObject *extras = json_object_new();
    JsonObjectIter members;
    const char *name;
    JsonNode *member;
    json_object_iter_init_ordered(&members, json_node_get_object(components));
    while (json_object_iter_next_ordered(&members, &name, &member)) {
        if (tp_names_find(own, name) < 0)
            json_object_set_member(extras, name, copy_node(member));
    }
    g_hash_table_insert(scene->extras, g_strdup(id), extras);
}

bool tp_tiled_scene_open(TpTiledMap *map)
{
    TpTiledScene *scene = &map->scene;
    *scene = (TpTiledScene){
        .out = g_string_new("{\"entities\": ["),
        .ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .components = g_string_new(NULL),
        .settings = g_string_new(NULL),
        .others = g_ptr_array_new_with_free_func((GDestroyNotify)json_node_unref),
        .extras = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                        (GDestroyNotify)json_object_unref),
    };
    TpImport *import = map->import;
    g_autofree char *file = g_build_filename(import->project->folder, import->made, NULL);
    scene->replaces = g_file_test(file, G_FILE_TEST_EXISTS);
    if (!scene->replaces)
        return true;
    g_autoptr(TpJson) old = tp_json_load(file, import->made, "entities", import->diagnostics);
    if (!old)
        return false;
    if (!JSON_NODE_HOLDS_OBJECT(tp_json_root(old)))
        return tp_diagnostics_fail(import->diagnostics, import->made, 1, "this is no scene");
    JsonObjectIter members;
    const char *name;
    JsonNode *member;
    json_object_iter_init_ordered(&members, json_node_get_object(tp_json_root(old)));
    while (json_object_iter_next_ordered(&members, &name, &member)) {
        if (tp_names_equal(name, "entities"))
            continue;
        tp_json_write_string(g_string_append(scene->settings, ", "), name);
        tp_json_write(g_string_append(scene->settings, ": "), member);
        scene->is_rigid |= tp_names_equal(name, "physics") &&
                           tp_names_equal(tp_json_string(member) ?: "", "rigid");
    }
    for (unsigned i = 0; i < tp_json_item_count(old); i++) {
        JsonNode *entity = tp_json_item(old, i, import->diagnostics);
        if (!entity)
            return false;
        keep_entity(scene, entity);
    }
    return true;
}

void tp_tiled_scene_clear(TpTiledScene *scene)
{
    g_string_free(scene->out, true);
    g_hash_table_unref(scene->ids);
    g_string_free(scene->components, true);
    g_string_free(scene->settings, true);
    g_ptr_array_unref(scene->others);
    g_hash_table_unref(scene->extras);
}

/* The new one */

static void end_entity(TpTiledScene *scene)
{
    if (!scene->id)
        return;
    g_string_append(scene->out, scene->components->len ? "}" : "");
    JsonObject *extras = g_hash_table_lookup(scene->extras, scene->id);
    g_autoptr(GList) names = extras ? json_object_get_members(extras) : NULL;
    for (const GList *name = names; name; name = name->next) {
        if (tp_names_find(scene->components->str, name->data) >= 0)
            continue;
        tp_json_write_key(scene->out, name->data);
        tp_json_write(scene->out, json_object_get_member(extras, name->data));
    }
    g_string_append(scene->out, "}},\n");
    g_string_truncate(scene->components, 0);
    scene->id = NULL;
}

const char *tp_tiled_entity(TpTiledMap *map, const char *sort, int64_t number, const char *name,
                            const char *parent, const char *prefab)
{
    TpTiledScene *scene = &map->scene;
    end_entity(scene);
    char *id = number < 0 ? g_strconcat(TP_TILED_ID, sort, NULL)
                          : g_strdup_printf(TP_TILED_ID "%s-%" G_GINT64_FORMAT, sort, number);
    /* Old files number nothing, and edited ones may use a number twice. */
    if (number == 0 || g_hash_table_contains(scene->ids, id)) {
        g_free(id);
        id = g_strdup_printf(TP_TILED_ID "%s-x%u", sort, ++map->unnumbered);
    }
    g_hash_table_add(scene->ids, id);
    scene->id = id;
    tp_put_text(g_string_append_c(scene->out, '{'), "id", id);
    if (*name)
        tp_put_text(scene->out, "name", name);
    if (parent)
        tp_put_text(scene->out, "parent", parent);
    if (prefab)
        tp_put_text(scene->out, "prefab", prefab);
    tp_put_number(scene->out, "order", parent ? g_hash_table_size(scene->ids) : 0);
    g_string_append(scene->out, ", \"components\": {");
    return id;
}

GString *tp_tiled_component(TpTiledMap *map, const char *name)
{
    TpTiledScene *scene = &map->scene;
    g_string_append(scene->out, scene->components->len ? "}" : "");
    g_string_append_printf(scene->components, "|%s", name);
    tp_json_write_key(scene->out, name);
    return g_string_append_c(scene->out, '{');
}

void tp_tiled_transform(TpTiledMap *map, TpVec2 position, float rotation)
{
    GString *out = tp_tiled_component(map, "Transform");
    TP_PUT(out, "position", position.x, position.y);
    if (rotation != 0)
        tp_put_number(out, "rotation", rotation);
}

void tp_tiled_look(GString *out, const TpTiledLayer *layer, TpColor tint)
{
    TP_PUT(out, "color", rintf(layer->color.x * tint.r), rintf(layer->color.y * tint.g),
           rintf(layer->color.z * tint.b), rintf(layer->color.w * tint.a));
    tp_put_number(out, "order", CLAMP(layer->order, INT16_MIN, INT16_MAX));
    if (layer->adds)
        tp_put_text(out, "blend", "add");
}

GString *tp_tiled_tilemap(TpTiledMap *map, const uint32_t *tiles, TpIVec2 size)
{
    GString *out = tp_tiled_component(map, "Tilemap");
    tp_put_text(out, "tileset", TP_TILED_ID "tiles");
    TP_PUT(out, "tileSize", map->cell.x, map->cell.y);
    tp_put_number(out, "columns", MAX(size.x, 1));
    tp_json_write_key(out, "tiles");
    tp_write_packed(out, tiles, (size_t)size.x * size.y);
    return out;
}

static void write_background(const TpTiledMap *map, GString *out)
{
    TpColor color = tp_element_color(map->root, "backgroundcolor", (TpColor){0});
    g_string_append_printf(out, "[%d, %d, %d, 255]", color.r, color.g, color.b);
}

static void write_others(TpTiledMap *map, bool has_background)
{
    TpTiledScene *scene = &map->scene;
    for (unsigned i = 0; i < scene->others->len; i++) {
        JsonNode *entity = scene->others->pdata[i];
        const char *id = tp_json_string(tp_json_member(entity, "id")) ?: "";
        const char *parent = tp_json_string(tp_json_member(entity, "parent")) ?: "";
        g_autofree char *instance = g_strndup(id, strcspn(id, "/"));
        g_autofree char *holder = g_strndup(parent, strcspn(parent, "/"));
        if (g_str_has_prefix(id, TP_TILED_ID) && !g_hash_table_contains(scene->ids, instance))
            continue;
        if (g_str_has_prefix(holder, TP_TILED_ID) && !g_hash_table_contains(scene->ids, holder)) {
            tp_element_warn(map->root, "%s has left the map, so its child '%s' is now a root",
                            holder, id);
            json_object_remove_member(json_node_get_object(entity), "parent");
        }
        JsonNode *camera = tp_json_member(tp_json_member(entity, "components"), "Camera");
        if (has_background && g_str_equal(id, CAMERA_ID) && camera &&
            JSON_NODE_HOLDS_OBJECT(camera)) {
            g_autoptr(GString) color = g_string_new(NULL);
            write_background(map, color);
            json_object_set_member(json_node_get_object(camera), "background",
                                   tp_json_from_text(color->str, -1, NULL));
        }
        tp_json_write(scene->out, entity);
        g_string_append(scene->out, ",\n");
    }
}

static void write_camera(TpTiledMap *map, bool has_background)
{
    GString *out =
        g_string_append(map->scene.out, "{\"id\": \"" CAMERA_ID "\", \"name\": \"Map camera\", "
                                        "\"order\": 1, \"components\": {\"Transform\": {");
    TP_PUT(out, "position", map->size.x / 2, map->size.y / 2);
    g_string_append(out, "}, \"Camera\": {");
    if (has_background)
        write_background(map, g_string_append(out, "\"background\": "));
    g_string_append(out, "}}}");
}

/* It is loaded and written again, so what is staged is known to load, and is canonical. */
bool tp_tiled_scene_stage(TpTiledMap *map)
{
    TpTiledScene *scene = &map->scene;
    TpImport *import = map->import;
    end_entity(scene);
    bool has_background = *tp_element_text(map->root, "backgroundcolor", "");
    write_others(map, has_background);
    if (!scene->replaces)
        write_camera(map, has_background);
    g_string_append_printf(scene->out, "]%s%s}", scene->settings->str,
                           map->needs_rigid && !scene->replaces ? ", \"physics\": \"rigid\"" : "");
    if (map->needs_rigid && scene->replaces && !scene->is_rigid)
        tp_element_warn(map->root, "the map has slanted or round shapes, which need the scene's "
                                   "physics to be 'rigid'");

    g_autoptr(TpDiagnostics) found = tp_diagnostics_new();
    g_autoptr(GBytes) text = g_bytes_new_static(scene->out->str, scene->out->len);
    g_autoptr(TpScene) loaded =
        tp_scene_parse(import->store, import->project, import->made, text, found);
    g_autoptr(GError) error = NULL;
    if (!tp_diagnostics_check(found, &error))
        return tp_element_fail(map->root, "its scene would not load: %s", error->message);
    g_autoptr(GString) canonical = g_string_new(NULL);
    tp_scene_write(loaded, canonical);
    return tp_import_put(import, import->made, canonical->str, canonical->len);
}

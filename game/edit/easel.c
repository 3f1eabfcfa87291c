#include "edit/easel.h"

#include "physics/pixels/map.h"
#include "sand/rule/material.h"

#include <string.h>

#define UNKNOWN_COLOR ((TpColor){255, 0, 255, 255})

static const TpMaterialTables *tables_of(const TpEasel *easel)
{
    return easel->call->game->materials->tables;
}

static PixelBody *component_of(const TpEasel *easel)
{
    return tp_get(easel->call->stage->world, easel->body, PixelBody);
}

static uint32_t admit(TpEasel *easel, const char *name)
{
    guint place;
    if (g_ptr_array_find(easel->materials, g_intern_string(name), &place))
        return place + 1;
    g_ptr_array_add(easel->materials, (char *)g_intern_string(name));
    return easel->materials->len;
}

static bool read_map(const TpEasel *easel, TpPixelMap *map, GError **error)
{
    TpGame *game = easel->call->game;
    const PixelBody *component = component_of(easel);
    const char *name = tp_text_string(game->store, component->image);
    GBytes *image = NULL;
    if (!component->pixels.handle && *name && tp_names_find("Square|Circle", name) < 0) {
        image = tp_assets_get(game->database, TP_ASSET_TEXTURE, name, easel->body)->contents;
        if (!image)
            return tp_fail(error, TP_ERROR_NOT_FOUND, "the body's image '%s' cannot be read", name);
    }
    return tp_map_read(map, component, game->store, image ? g_bytes_get_data(image, NULL) : NULL,
                       tables_of(easel), error);
}

static bool open_body(TpEasel *easel, GError **error)
{
    easel->body = tp_call_entity(easel->call, error);
    if (!easel->body)
        return false;
    if (!component_of(easel))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "'%s' has no PixelBody",
                       easel->call->arguments.id);
    g_auto(TpPixelMap) map = {0};
    if (!read_map(easel, &map, error))
        return false;

    const TpMaterialTables *tables = tables_of(easel);
    easel->materials = g_ptr_array_new();
    for (uint32_t id = 0; id < tables->count; id++) {
        if (kind_of(tables->words, id) == KIND_SOLID)
            admit(easel, tables->names[id]);
    }
    uint32_t values[TP_MAP_NAMES] = {0};
    for (int pixel = TP_OWN_MATERIAL; pixel < TP_MAP_NAMES; pixel++)
        values[pixel] = map.names[pixel] ? admit(easel, map.names[pixel]) : 0;
    easel->painted = (TpPainted){tp_raster_new(map.size), 1};
    for (int y = 0; y < map.size.y; y++) {
        for (int x = 0; x < map.size.x; x++)
            *tp_raster_at(&easel->painted.pixels, x, map.size.y - 1 - y) =
                values[map.pixels[y * map.size.x + x]];
    }
    return true;
}

bool tp_easel_open(TpEasel *easel, TpCall *call, GError **error)
{
    *easel = (TpEasel){call};
    if (!call->arguments.path == !call->arguments.id)
        return tp_fail(error, TP_ERROR_INVALID,
                       "%s needs either the 'path' of an image or the 'id' of a pixel body",
                       call->command->name);
    if (call->arguments.id)
        return open_body(easel, error);
    easel->document = tp_asset_document(call->game, &tp_image_kind, call->arguments.path, error);
    if (!easel->document)
        return false;
    const TpPainted *own = easel->document->contents;
    easel->painted =
        (TpPainted){tp_raster_cut(&own->pixels, tp_raster_area(&own->pixels)), own->frames};
    return true;
}

void tp_easel_clear(TpEasel *easel)
{
    tp_raster_clear(&easel->painted.pixels);
    g_clear_pointer(&easel->materials, g_ptr_array_unref);
}

bool tp_easel_find_material(const TpEasel *easel, const char *name, uint32_t *value, GError **error)
{
    *value = 0;
    g_autoptr(GString) known = g_string_new(TP_EMPTY_MATERIAL);
    for (guint i = 0; i < easel->materials->len; i++) {
        *value = tp_names_equal(easel->materials->pdata[i], name) ? i + 1 : *value;
        g_string_append_printf(known, "|%s", (const char *)easel->materials->pdata[i]);
    }
    if (*value || tp_names_equal(name, TP_EMPTY_MATERIAL))
        return true;
    g_autofree char *suggestion = tp_did_you_mean(name, known->str);
    return tp_fail(error, TP_ERROR_NOT_FOUND, "a body is made of solids, and '%s' is none%s", name,
                   suggestion);
}

void tp_easel_write_materials(const TpEasel *easel, GString *out)
{
    const TpMaterialTables *tables = tables_of(easel);
    tp_json_write_key(out, "materials");
    g_string_append_c(out, '[');
    for (guint i = 0; i < easel->materials->len; i++) {
        const char *name = easel->materials->pdata[i];
        TpColor color = UNKNOWN_COLOR;
        for (uint32_t id = 0; id < tables->count; id++)
            color =
                g_str_equal(tables->names[id], name) ? tp_material_tables_color(tables, id) : color;
        tp_json_write_string(g_string_append(out, i ? ", {\"name\": " : "{\"name\": "), name);
        g_string_append_printf(out, ", \"color\": [%u, %u, %u]}", color.r, color.g, color.b);
    }
    g_string_append_c(out, ']');
}

static bool fill_map(const TpEasel *easel, TpPixelMap *map, GError **error)
{
    g_autofree uint8_t *pixels = g_malloc0(easel->materials->len + 1); /* by value */
    for (int y = 0; y < map->size.y; y++) {
        for (int x = 0; x < map->size.x; x++) {
            uint32_t value = *tp_raster_at(&easel->painted.pixels, x, map->size.y - 1 - y);
            if (value > easel->materials->len)
                return tp_fail(error, TP_ERROR_INVALID, "a pixel is %u, and there are %u materials",
                               value, easel->materials->len);
            if (value && !pixels[value] &&
                !(pixels[value] = tp_map_admit(map, easel->materials->pdata[value - 1])))
                return tp_fail(error, TP_ERROR_LIMIT,
                               "a body has up to %d materials beside its own",
                               TP_PIXEL_BODY_MAX_MATERIALS);
            map->pixels[y * map->size.x + x] = pixels[value];
        }
    }
    return true;
}

static bool commit_body(TpEasel *easel, GError **error)
{
    TpCall *call = easel->call;
    TpStore *store = call->game->store;
    g_auto(TpPixelMap) map = {0};
    if (!tp_map_init(&map, easel->painted.pixels.size,
                     tp_text_string(store, component_of(easel)->material), error) ||
        !fill_map(easel, &map, error))
        return false;
    TpEdit *edit = tp_call_begin_edit(call);
    tp_scene_note_entity(call->game->scene, call->stage, edit, easel->body);
    return tp_call_end_edit(call, edit,
                            tp_map_write(&map, component_of(easel), store) ||
                                tp_fail(error, TP_ERROR_LIMIT, "the arena is full"));
}

bool tp_easel_commit(TpEasel *easel, const char *label, GError **error)
{
    tp_call_label(easel->call, "%s", label);
    if (easel->body)
        return commit_body(easel, error);
    tp_image_document_change(easel->document, &easel->painted, easel->call->arguments.merge);
    return true;
}

/* The API of <tephra/assets.h>. */
#include "app/game.h"

#include "app/reports.h"
#include "render/textures.h"
#include <string.h>
#include <tephra/assets.h>
#include <tephra/fields.h>

static const TpAsset *data_asset(TpGame *game, const char *path)
{
    return tp_assets_get(game->database, TP_ASSET_DATA, path ?: "", 0);
}

const char *tp_data_file(TpGame *game, const char *path, size_t *size)
{
    GBytes *contents = data_asset(game, path)->contents;
    if (size)
        *size = contents ? g_bytes_get_size(contents) : 0;
    return contents ? g_bytes_get_data(contents, NULL) ?: "" : NULL;
}

static JsonNode *find_value(TpGame *game, const char *path, const char *key)
{
    const TpJson *json = data_asset(game, path)->json;
    JsonNode *node = json ? tp_json_root(json) : NULL;
    g_auto(GStrv) parts = g_strsplit(key ?: "", ".", -1);
    for (char **part = parts; node && *part; part++) {
        JsonArray *array = JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
        guint64 index;
        if (array && g_ascii_string_to_unsigned(*part, 10, 0, G_MAXUINT, &index, NULL))
            node =
                index < json_array_get_length(array) ? json_array_get_element(array, index) : NULL;
        else
            node = tp_json_member(node, *part);
    }
    return node;
}

double tp_data_number(TpGame *game, const char *path, const char *key, double otherwise)
{
    JsonNode *node = find_value(game, path, key);
    double number;
    bool truth;
    if (tp_json_number(node, &number, NULL))
        return number;
    return tp_json_bool(node, &truth, NULL) ? truth : otherwise;
}

const char *tp_data_text(TpGame *game, const char *path, const char *key, const char *otherwise)
{
    return tp_json_string(find_value(game, path, key)) ?: otherwise;
}

static bool refuse_entity(const TpReading *reading, JsonNode *node, const char *id,
                          TpEntity *entity)
{
    return tp_reading_fail(reading, node, "a data file cannot refer to an entity");
}

/* What was read into one would have no owner. */
static const TpField *find_c_string(const TpType *type)
{
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->kind == TP_KIND_STRING)
            return field;
    }
    return NULL;
}

bool tp_data_read_type(TpGame *game, const char *path, const char *key, const TpType *type,
                       void *value)
{
    TpJson *json = data_asset(game, path)->json;
    JsonNode *object = find_value(game, path, key);
    if (!json || !value)
        return false;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpReading reading = {diagnostics, json, .store = game->store, .find_entity = refuse_entity};
    g_autofree void *copy = g_memdup2(value, type->size);
    const TpField *field = find_c_string(type);
    bool read = false;
    if (!object)
        tp_reading_fail(&reading, tp_json_root(json), "there is no '%s'", key);
    else if (field)
        tp_reading_fail(&reading, object, "%s.%s is a C string; make it a TpText", type->name,
                        field->name);
    else
        read = tp_fields_read(&reading, type, object, copy, NULL, NULL);
    if (read && copy)
        memcpy(value, copy, type->size);
    tp_log_diagnostics(diagnostics);
    return read;
}

unsigned tp_data_count(TpGame *game, const char *path, const char *key)
{
    JsonNode *node = find_value(game, path, key);
    return node && JSON_NODE_HOLDS_ARRAY(node) ? json_array_get_length(json_node_get_array(node))
                                               : 0;
}

TpIVec2 tp_picture_size(TpGame *game, const char *texture)
{
    return tp_texture_name_size(game->database, texture ?: "");
}

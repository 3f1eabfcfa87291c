#include "nodes.h"

#include "fields/value-text.h"

#include <tephra/json.h>

JsonObject *tp_object(const char *name, ...)
{
    JsonObject *object = json_object_new();
    va_list rest;
    va_start(rest, name);
    for (; name; name = va_arg(rest, const char *)) {
        JsonNode *node = va_arg(rest, JsonNode *);
        if (node)
            json_object_set_member(object, name, node);
    }
    va_end(rest);
    return object;
}

JsonNode *tp_node_object(JsonObject *object)
{
    JsonNode *node = json_node_new(JSON_NODE_OBJECT);
    json_node_take_object(node, object);
    return node;
}

static JsonNode *array_node(JsonArray *array)
{
    JsonNode *node = json_node_new(JSON_NODE_ARRAY);
    json_node_take_array(node, array);
    return node;
}

JsonNode *tp_node_text(const char *text)
{
    return text ? json_node_init_string(json_node_alloc(), text) : NULL;
}

JsonNode *tp_node_texts(const char *const *texts)
{
    JsonArray *array = json_array_new();
    for (; *texts; texts++)
        json_array_add_string_element(array, *texts);
    return array_node(array);
}

JsonNode *tp_node_number(double number)
{
    return json_node_init_double(json_node_alloc(), number);
}

static JsonNode *numbers_node(const float *numbers, unsigned count)
{
    JsonArray *array = json_array_new();
    for (unsigned i = 0; i < count; i++)
        json_array_add_double_element(array, numbers[i] + 0.0); /* never -0 */
    return array_node(array);
}

JsonNode *tp_node_vector(TpVec2 vector)
{
    return numbers_node((float[]){vector.x, vector.y}, 2);
}

JsonNode *tp_node_rect(TpRect rect)
{
    return numbers_node((float[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

JsonNode *tp_node_vector3(TpVec3 vector)
{
    return numbers_node((float[]){vector.x, vector.y, vector.z}, 3);
}

JsonNode *tp_node_rotation(TpQuat rotation)
{
    return numbers_node((float[]){rotation.x, rotation.y, rotation.z, rotation.w}, 4);
}

static float number_at(JsonNode *array, unsigned index)
{
    double number;
    return tp_json_number(tp_array_item(array, index), &number, NULL) ? (float)number : 0;
}

TpVec2 tp_vector_from_json(JsonNode *json)
{
    return (TpVec2){number_at(json, 0), number_at(json, 1)};
}

TpRect tp_rect_from_json(JsonNode *json)
{
    return (TpRect){number_at(json, 0), number_at(json, 1), number_at(json, 2), number_at(json, 3)};
}

TpVec3 tp_vector3_from_json(JsonNode *json)
{
    return (TpVec3){number_at(json, 0), number_at(json, 1), number_at(json, 2)};
}

TpQuat tp_rotation_from_json(JsonNode *json)
{
    return (TpQuat){number_at(json, 0), number_at(json, 1), number_at(json, 2), number_at(json, 3)};
}

char **tp_texts_from_json(JsonNode *json)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    for (unsigned i = 0; i < tp_array_length(json); i++) {
        if (tp_json_string(tp_array_item(json, i)))
            g_strv_builder_add(texts, tp_json_string(tp_array_item(json, i)));
    }
    return g_strv_builder_end(texts);
}

/* A value is read as the field that its JSON suggests, and goes from there to the real one by the
 * rules of a reload. */
#include "fields-convert.h"

#include "ecs/convert.h"

#include <string.h>

static JsonArray *array_of(JsonNode *node)
{
    return JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;
}

static TpKind guess_kind(JsonNode *node)
{
    JsonArray *parts = array_of(node);
    guint count = parts ? json_array_get_length(parts) : 0;
    if (parts)
        return count == 2 ? TP_KIND_VEC2 : count == 3 ? TP_KIND_VEC3 : TP_KIND_VEC4;
    if (tp_json_string(node))
        return TP_KIND_TEXT;
    return tp_json_number(node, &(double){0}, NULL) ? TP_KIND_DOUBLE : TP_KIND_BOOL;
}

static TpField guess_field(JsonNode *node, const TpField *real)
{
    TpField field = {.name = real->name, .count = 1, .min = -INFINITY, .max = INFINITY};
    JsonArray *items = array_of(node);
    guint count = items ? json_array_get_length(items) : 0;
    JsonNode *first = count > 0 ? json_array_get_element(items, 0) : node;
    bool is_vector = count >= 2 && count <= 4 && guess_kind(first) == TP_KIND_DOUBLE &&
                     (real->shape == TP_SHAPE_SINGLE || tp_kind_parts(real->kind) > 1);
    field.shape = items && !is_vector ? TP_SHAPE_LIST : TP_SHAPE_SINGLE;
    field.kind = guess_kind(is_vector ? node : first);
    return field;
}

static bool is_the_engines(const TpType *type)
{
    const TpType *own = tp_registered_types();
    while (own && own->id != type->id)
        own = own->next;
    return own;
}

void tp_field_convert(const TpReading *reading, const TpType *type, const TpField *field,
                      JsonNode *node, void *value)
{
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    TpReading trial = *reading;
    trial.diagnostics = ignored;
    trial.is_saved_game = false;

    /* Nothing holds a script to its own fields' ranges. The engine's code may count on its own. */
    TpField unbounded = *field;
    unbounded.min = -INFINITY;
    unbounded.max = INFINITY;
    if (!is_the_engines(type) && tp_field_read(&trial, type, &unbounded, node, value))
        return;

    char *member = (char *)value + field->offset;
    memcpy(member, (const char *)type->defaults + field->offset, tp_field_size(field));
    TpField guessed = guess_field(node, field);
    union {
        double number;
        TpVec4 vector;
        TpList list;
    } old = {.vector = {0}};
    TpConversions counts = {0};
    TpConverter converter = {.store = reading->store, .counts = &counts};
    if (!tp_field_read(&trial, type, &guessed, node, &old) ||
        !tp_convert_field(&converter, &guessed, (const char *)&old, field, member) || counts.lost)
        tp_reading_warn(reading, node, "%s.%s: the saved value no longer fits, and is reset",
                        type->name, field->name);
}

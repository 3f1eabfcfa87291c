/* One entity from the arena, as JSON. It goes through the same writer as scene files, so a tool
 * sees values exactly as it would send them. */
#include "ecs/reader-private.h"
#include <tephra/fields.h>
#include <tephra/reader-views.h>

typedef struct {
    TpEntity entity;
    GString *json;
    GString *text; /* scratch */
    GString *list;
    TpAttempt *attempt;
    const char *component, *field; /* that is left out; or NULL */
} Output;

static const char *look_up_text(void *context, TpText text)
{
    Output *output = context;
    return tp_attempt_blob(output->attempt, text.handle, output->text);
}

static const void *look_up_list(void *context, TpList list, size_t *size)
{
    Output *output = context;
    const char *items = tp_attempt_blob(output->attempt, list.handle, output->list);
    *size = output->list->len;
    return items;
}

static const char *look_up_id(void *context, TpEntity entity)
{
    Output *output = context;
    TpFoundRow found;
    if (!entity || tp_attempt_slot(output->attempt, (uint32_t)entity, &found) != entity)
        return NULL;
    TpStanding standing = tp_attempt_standing(output->attempt, &found);
    return tp_attempt_id(output->attempt, entity, &standing.identity, output->text);
}

static void write_fields(Output *output, const TpWriting *writing, const TpType *type,
                         const void *value)
{
    bool is_whole = g_strcmp0(output->component, type->name) != 0;
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (!is_whole && g_str_equal(field->name, output->field))
            continue;
        tp_json_write_key(output->json, field->name);
        tp_field_write(writing, field, value, output->json);
    }
}

static void write_components(Output *output, const TpFoundRow *found)
{
    TpAttempt *attempt = output->attempt;
    TpWriting writing = {look_up_text, look_up_list, look_up_id, output};
    for (uint32_t i = 0; i < found->column_count && tp_attempt_holds(attempt); i++) {
        TpSharedColumn column = tp_attempt_column(attempt, found, i);
        const TpType *type = tp_reader_type(attempt->reader, column.type);
        attempt->torn |= !type || type->size != column.size;
        if (attempt->torn || type->flags & TP_TYPE_HIDDEN)
            continue;

        g_autofree void *value = g_malloc(type->size + 1);
        tp_attempt_value(attempt, found, &column, value);
        tp_json_write_key(output->json, type->name);
        g_string_append_c(output->json, '{');
        write_fields(output, &writing, type, value);
        g_string_append_c(output->json, '}');
    }
}

static TpReadResult attempt_entity(TpAttempt *attempt, void *context)
{
    Output *output = context;
    output->attempt = attempt;
    TpFoundRow found;
    if (!output->entity ||
        tp_attempt_slot(attempt, (uint32_t)output->entity, &found) != output->entity)
        return TP_READ_GONE;

    TpStanding standing = tp_attempt_standing(attempt, &found);
    GString *json = g_string_assign(output->json, "{");
    tp_json_write_key(json, "id");
    tp_json_write_string(json, look_up_id(output, output->entity));
    tp_json_write_key(json, "name");
    tp_json_write_string(json, look_up_text(output, standing.identity.name));
    if (standing.link.parent) {
        tp_json_write_key(json, "parent");
        tp_json_write_string(json, look_up_id(output, standing.link.parent));
    }
    tp_json_write_key(json, "components");
    g_string_append_c(json, '{');
    write_components(output, &found);
    g_string_append(json, "}}");
    return TP_READ_OK;
}

TpReadResult tp_reader_entity(TpReader *reader, uint32_t world, TpEntity entity, JsonNode **json)
{
    return tp_reader_entity_without(reader, world, entity, NULL, NULL, json);
}

TpReadResult tp_reader_entity_without(TpReader *reader, uint32_t world, TpEntity entity,
                                      const char *component, const char *field, JsonNode **json)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) scratch = g_string_new(NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    Output output = {entity, text, scratch, list, NULL, component, field};
    TpReadResult result = tp_reader_try(reader, world, attempt_entity, &output);
    *json = result == TP_READ_OK ? tp_json_from_text(text->str, (gssize)text->len, NULL) : NULL;
    /* What is past the limits of JSON cannot be shown. */
    return result == TP_READ_OK && !*json ? TP_READ_GONE : result;
}

#include "animated.h"

#include <tephra/reader-views.h>
#include <tephra/world.h>

JsonNode *tp_component_of(JsonNode *entity, const char *name)
{
    return tp_json_member(tp_json_member(entity, "components"), name);
}

const char *tp_label_of(JsonNode *entity)
{
    const char *name = tp_answer_text(entity, "name");
    return *name ? name : tp_json_string(tp_json_member(entity, "id"));
}

static bool any_animates(TpReader *reader, const GArray *types)
{
    for (guint i = 0; i < types->len; i++) {
        const TpType *type = tp_reader_type(reader, g_array_index(types, TpTypeId, i));
        if (type && tp_names_find("Animation|Animator", type->name) >= 0)
            return true;
    }
    return false;
}

bool tp_find_animated(TpContext *context, JsonNode **entity)
{
    GPtrArray *inspected = tp_context_inspected(context);
    JsonNode *primary = inspected->len ? inspected->pdata[0] : NULL;
    bool is_animated =
        tp_component_of(primary, "Animation") || tp_component_of(primary, "Animator");
    TpEntityModel *model = tp_context_entities(context);
    TpReader *reader = tp_connection_reader(tp_context_connection(context));
    uint32_t world = tp_context_world(context);
    const TpKnownEntity *known =
        primary && reader ? tp_entity_model_find(model, tp_answer_text(primary, "id")) : NULL;
    for (unsigned depth = 0; !is_animated && known && depth < TP_MAX_TREE_DEPTH; depth++) {
        known = tp_entity_model_get(model, known->parent);
        g_autoptr(GArray) types = g_array_new(FALSE, FALSE, sizeof(TpTypeId));
        if (known && tp_reader_types_of(reader, world, known->entity, types) != TP_READ_OK)
            return false;
        if (any_animates(reader, types))
            return tp_reader_entity(reader, world, known->entity, entity) == TP_READ_OK;
    }
    *entity = primary ? json_node_ref(primary) : NULL;
    return true;
}

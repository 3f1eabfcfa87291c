/* Commands that take an entity's values back to its prefab's or to the defaults, or pass them on to
 * the prefab. */
#include "edit/handlers.h"
#include "edit/prefabs.h"

#include <string.h>
#include <tephra/overrides.h>

typedef struct {
    char *field;
} OverrideArguments;

TP_SETTINGS(OverrideArguments, TP_FIELD(field, .help = "One field of the component"));

static TpEntity read_choice(const TpCall *call, TpOverrides *which, GError **error)
{
    *which = (TpOverrides){0};
    if (tp_call_has(call, "component") &&
        !(which->type = tp_call_type(call, call->arguments.component, error)))
        return 0;
    const char *field = ((const OverrideArguments *)call->own)->field;
    if (tp_call_has(call, "field") && !which->type) {
        tp_fail(error, TP_ERROR_INVALID, "field: name its component too");
        return 0;
    }
    if (tp_call_has(call, "field") &&
        !(which->field = tp_type_find_field(which->type, field ? field : ""))) {
        tp_fail(error, TP_ERROR_NOT_FOUND, "%s has no field '%s'", which->type->name,
                field ? field : "");
        return 0;
    }
    return tp_call_entity(call, error);
}

static TpEdit *begin_change(TpCall *call, TpEntity entity)
{
    TpEdit *edit = tp_call_begin_edit(call);
    tp_scene_note_entity(call->game->scene, call->stage, edit, entity);
    return edit;
}

static bool command_reset(TpCall *call, GError **error)
{
    TpOverrides which;
    TpEntity entity = read_choice(call, &which, error);
    if (!entity)
        return false;
    const TpType *type = which.type;
    char *value = tp_get_id(call->stage->world, entity, type->id, type->size);
    if (!value)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the entity has no component '%s'", type->name);
    TpEdit *edit = begin_change(call, entity);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const TpField *field = &type->fields[i];
        if (!which.field || field == which.field)
            memcpy(value + field->offset, (const char *)type->defaults + field->offset,
                   tp_field_size(field));
    }
    return tp_call_end_edit(call, edit, true);
}

static bool command_overrides(TpCall *call, GError **error)
{
    TpEntity entity = tp_call_entity(call, error);
    if (entity)
        tp_overrides_write(call->game->scene->scene, call->stage->world, entity, call->result);
    return entity != 0;
}

static bool command_revert(TpCall *call, GError **error)
{
    TpOverrides which;
    TpEntity entity = read_choice(call, &which, error);
    if (!entity)
        return false;
    TpEdit *edit = begin_change(call, entity);
    return tp_call_end_edit(
        call, edit,
        tp_overrides_revert(call->game->scene->scene, call->stage->world, entity, which, error));
}

static bool command_apply(TpCall *call, GError **error)
{
    if (call->stage != &call->game->scene->stage)
        return tp_fail(error, TP_ERROR_INVALID, "stop playing to change a prefab");
    TpOverrides which;
    TpEntity entity = read_choice(call, &which, error);
    g_autofree char *path = entity ? tp_overrides_apply(call->game->scene->scene,
                                                        call->stage->world, entity, which, error)
                                   : NULL;
    return path && tp_prefab_file_changed(call->game, path, error);
}

static const TpCommand commands[] = {
    {"entity.reset", command_reset, TP_EDITS, "id|component", "field|world|merge",
     "Gives a component, or one of its fields, its default value"},
    {"prefab.overrides", command_overrides, 0, "id", "world",
     "Lists how an entity differs from its prefab"},
    {"prefab.revert", command_revert, TP_EDITS, "id", "component|field|world|merge",
     "Gives an entity its prefab's values again"},
    {"prefab.apply", command_apply, TP_CHANGES, "id", "component|field",
     "Saves an entity's overrides in its prefab, whose other instances follow"},
};

TP_COMMAND_SET(overrides, commands, .arguments = TP_TYPE(OverrideArguments));

/* Nothing records overrides: they are found by comparing with the template. Reverting and applying
 * are one transfer of values, in opposite directions. */
#include "prefabs.h"
#include "references.h"

#include <string.h>
#include <tephra/overrides.h>
#include <tephra/transform.h>
#include <tephra/transform3d.h>

/* An entity, and what the references in its values become on the other side. */
typedef struct {
    const TpWorld *world;
    TpEntity entity;
    TpRedirect redirect;
    void *context;
} Source;

static bool read_value(const Source *source, const TpType *type, TpAnyComponent *value)
{
    const void *found = tp_get_id(source->world, source->entity, type->id, type->size);
    if (!found)
        return false;
    tp_component_copy(value, type, found);
    tp_references_redirect(tp_world_store(source->world), type, value, source->redirect,
                           source->context);
    return true;
}

static Source template_of(TpOrigin *origin)
{
    return (Source){origin->prefab->world, origin->part, tp_origin_copy, origin};
}

static bool is_placement(const TpOrigin *origin, TpEntity entity, const TpType *type,
                         const TpField *field)
{
    return origin->instance == entity &&
           (type->id == TP_ID(Transform) || type->id == TP_ID(Transform3D)) &&
           g_str_equal(field->name, "position");
}

/* Listing */

static void append_name(GString *list, const char *name)
{
    tp_json_write_string(g_string_append(list, list->len ? ", " : ""), name);
}

static void write_changed_fields(const TpOrigin *origin, TpEntity entity, const TpType *type,
                                 const char *value, const char *original, GString *out)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = 0; i < type->field_count; i++) {
        const TpField *field = &type->fields[i];
        if (memcmp(value + field->offset, original + field->offset, tp_field_size(field)) != 0 &&
            !is_placement(origin, entity, type, field))
            append_name(names, field->name);
    }
    if (names->len > 0) {
        tp_json_write_key(out, type->name);
        g_string_append_printf(out, "[%s]", names->str);
    }
}

void tp_overrides_write(const TpScene *scene, const TpWorld *world, TpEntity entity, GString *out)
{
    TpOrigin origin;
    if (!tp_origin_find(scene->prefabs, world, entity, &origin)) {
        g_string_append(out, "{}");
        return;
    }
    TpIdBuffer buffer;
    tp_json_write_string(g_string_append(out, "{\"prefab\": "), origin.prefab->path);
    tp_json_write_key(out, "instance");
    tp_json_write_string(out, tp_id(world, origin.instance, buffer));
    g_string_append(out, ", \"fields\": {");

    g_autoptr(GString) added = g_string_new(NULL);
    g_autoptr(GString) removed = g_string_new(NULL);
    const TpStore *store = tp_world_store(world);
    Source template = template_of(&origin);
    for (unsigned id = 1; id <= tp_store_type_count(store); id++) {
        const TpType *type = tp_store_type(store, id);
        if (type->flags & TP_TYPE_HIDDEN)
            continue;
        TpAnyComponent original;
        const void *value = tp_get_id(world, entity, type->id, type->size);
        bool in_prefab = read_value(&template, type, &original);
        if (value && in_prefab)
            write_changed_fields(&origin, entity, type, value, original.bytes, out);
        else if (value || in_prefab)
            append_name(value ? added : removed, type->name);
    }
    g_string_append_printf(out, "}, \"added\": [%s], \"removed\": [%s]}", added->str, removed->str);
}

/* Reverting and applying */

typedef struct {
    const TpOrigin *origin;
    TpEntity instance_side; /* the entity whose overrides these are */
    Source from;
    TpWorld *to_world;
    TpEntity to;
    TpOverrides which;
} Transfer;

static bool transfer_type(const Transfer *transfer, const TpType *type)
{
    TpAnyComponent value;
    if (!read_value(&transfer->from, type, &value))
        return tp_remove_id(transfer->to_world, transfer->to, type->id);
    char *target = tp_get_id(transfer->to_world, transfer->to, type->id, type->size);
    if (!target)
        return tp_set_id(transfer->to_world, transfer->to, type->id, &value) != NULL;

    TpOverrides which = transfer->which;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const TpField *field = &type->fields[i];
        if (which.field ? field == which.field
                        : !is_placement(transfer->origin, transfer->instance_side, type, field))
            memcpy(target + field->offset, value.bytes + field->offset, tp_field_size(field));
    }
    return true;
}

static bool transfer_all(const Transfer *transfer, GError **error)
{
    const TpStore *store = tp_world_store(transfer->to_world);
    for (unsigned id = 1; id <= tp_store_type_count(store); id++) {
        const TpType *type = tp_store_type(store, id);
        bool is_chosen = !transfer->which.type || transfer->which.type->id == id;
        if (is_chosen && !(type->flags & TP_TYPE_HIDDEN) && !transfer_type(transfer, type))
            return tp_fail_arena_full(error);
    }
    return true;
}

static bool find_origin(const TpScene *scene, const TpWorld *world, TpEntity entity,
                        TpOverrides which, TpOrigin *origin, GError **error)
{
    if (!tp_origin_find(scene->prefabs, world, entity, origin))
        return tp_fail(error, TP_ERROR_INVALID, "the entity is not from a prefab");
    const TpType *type = which.type;
    return !which.field ||
           (tp_get_id(world, entity, type->id, type->size) &&
            tp_get_id(origin->prefab->world, origin->part, type->id, type->size)) ||
           tp_fail(error, TP_ERROR_NOT_FOUND,
                   "field: the entity and its prefab do not both have %s", type->name);
}

bool tp_overrides_revert(const TpScene *scene, TpWorld *world, TpEntity entity, TpOverrides which,
                         GError **error)
{
    TpOrigin origin;
    return find_origin(scene, world, entity, which, &origin, error) &&
           transfer_all(&(Transfer){&origin, entity, template_of(&origin), world, entity, which},
                        error);
}

/* A reference that leads out of the instance has no meaning in the prefab. */
static TpEntity part_behind(TpEntity entity, void *context)
{
    TpOrigin *origin = context;
    for (unsigned i = 0; i < origin->prefab->parts->len; i++) {
        TpEntity part = g_array_index(origin->prefab->parts, TpEntity, i);
        if (tp_origin_copy(part, origin) == entity)
            return part;
    }
    return 0;
}

char *tp_overrides_apply(const TpScene *scene, const TpWorld *world, TpEntity entity,
                         TpOverrides which, GError **error)
{
    TpOrigin origin;
    if (!find_origin(scene, world, entity, which, &origin, error))
        return NULL;
    const TpPrefab *prefab = origin.prefab;
    if (!g_str_has_suffix(prefab->path, ".json")) {
        tp_fail(error, TP_ERROR_INVALID, "%s: XML is never rewritten; change it in a text editor",
                prefab->path);
        return NULL;
    }
    g_autoptr(TpWorld) changed = tp_world_copy(prefab->world, error);
    Transfer transfer = {&origin, entity,      {world, entity, part_behind, &origin},
                         changed, origin.part, which};
    if (!changed || !transfer_all(&transfer, error) ||
        !tp_prefab_overwrite(scene, changed, g_array_index(prefab->parts, TpEntity, 0),
                             prefab->path, error))
        return NULL;
    return g_strdup(prefab->path);
}

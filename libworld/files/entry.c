/* Reading one entry. Files and commands share this, and differ only in their TpReading: how strict
 * it is, and how it finds an entity by id. */
#include "entry.h"
#include "kept.h"
#include "references.h"

#include <string.h>
#include <tephra/files.h>
#include <tephra/scene.h>

/* In the order of TpMember. */
#define COMMON_MEMBERS "id|name|parent|order|prefab|removed|components"

const char *tp_entry_reserved(TpEntryForm form)
{
    return form == TP_ENTRY_PREFAB  ? COMMON_MEMBERS "|children|version"
           : form == TP_ENTRY_STATE ? COMMON_MEMBERS "|link|kept"
                                    : COMMON_MEMBERS;
}

bool tp_id_check(const char *id, GError **error)
{
    if (!*id)
        return tp_fail(error, TP_ERROR_INVALID, "an id cannot be empty");
    size_t length = 0;
    for (; id[length]; length++) {
        if (g_ascii_iscntrl(id[length]))
            return tp_fail(error, TP_ERROR_INVALID, "an id cannot hold a control character");
    }
    if (length > TP_MAX_ID_BYTES) {
        return tp_fail(error, TP_ERROR_LIMIT, "an id is longer than the limit of %d bytes",
                       TP_MAX_ID_BYTES);
    }
    return true;
}

char *tp_asset_vet(const TpProject *project, const TpReading *reading, JsonNode *node,
                   const char *sort, const char *name)
{
    /* A name that is no path, such as a built-in texture's or a material's, stays as it is. */
    g_autofree char *warning = NULL;
    g_autofree char *resolved =
        strpbrk(name, "/\\.") ? tp_path_resolve(project->folder, name, &warning, NULL) : NULL;
    if (warning) {
        tp_reading_warn(reading, node, "%s", warning);
        name = resolved;
    }

    TpSeverity severity = TP_SEVERITY_ERROR;
    g_autoptr(GError) error = NULL;
    if (project->check_asset &&
        !project->check_asset(project->check_asset_context, sort, name, &severity, &error)) {
        if (severity == TP_SEVERITY_ERROR && !reading->is_saved_game)
            tp_reading_add_error(reading, node, error);
        else
            tp_reading_warn(reading, node, "%s", error->message);
    }
    return g_strdup(name);
}

static bool is_given(JsonNode *node)
{
    return node && !JSON_NODE_HOLDS_NULL(node);
}

static bool read_text(const TpReading *reading, JsonNode *node, const char *name, const char **text)
{
    *text = tp_json_string(node);
    return *text || !is_given(node) || tp_reading_expected(reading, node, name, "text in quotes");
}

static bool read_id(const TpReading *reading, JsonNode *node, const char *name, char digits[24],
                    const char **id)
{
    int64_t number;
    if (node && !tp_json_string(node) && tp_json_integer(node, 0, INT64_MAX, &number, NULL)) {
        g_snprintf(digits, 24, "%" G_GINT64_FORMAT, number);
        *id = digits;
        return true;
    }
    return read_text(reading, node, name, id);
}

static bool check_id(const TpReading *reading, JsonNode *node, const char *id)
{
    g_autoptr(GError) error = NULL;
    return tp_id_check(id, &error) || tp_reading_add_error(reading, node, error);
}

static bool read_ids(const TpReading *reading, TpEntry *entry)
{
    JsonNode *id = entry->members[TP_MEMBER_ID];
    JsonNode *parent = entry->members[TP_MEMBER_PARENT];
    if (!read_id(reading, id, "id", entry->digits[0], &entry->id) ||
        !read_id(reading, parent, "parent", entry->digits[1], &entry->parent))
        return false;
    if (parent && !entry->parent)
        entry->parent = "";
    return (!entry->id || check_id(reading, id, entry->id)) &&
           (!parent || !*entry->parent || check_id(reading, parent, entry->parent));
}

static bool read_order(const TpReading *reading, TpEntry *entry)
{
    JsonNode *node = entry->members[TP_MEMBER_ORDER];
    g_autoptr(GError) error = NULL;
    if (node && !tp_json_number(node, &entry->order, &error))
        return tp_reading_fail(reading, node, "order: %s", error->message);
    return true;
}

static bool read_removed(const TpReading *reading, TpEntry *entry)
{
    JsonNode *node = entry->members[TP_MEMBER_REMOVED];
    if (!is_given(node) || tp_json_bool(node, &entry->is_removed, NULL)) {
        entry->members[TP_MEMBER_REMOVED] = NULL;
        return true;
    }
    if (!JSON_NODE_HOLDS_ARRAY(node))
        return tp_reading_expected(reading, node, "removed", "a list of components, or true");
    JsonArray *names = json_node_get_array(node);
    for (unsigned i = 0; i < json_array_get_length(names); i++) {
        JsonNode *name = json_array_get_element(names, i);
        if (!tp_json_string(name))
            return tp_reading_expected(reading, name, "removed", "the name of a component");
    }
    return true;
}

static void keep(const TpReading *reading, TpKeptSort sort, const char *name, JsonNode *node,
                 GString *kept)
{
    if (!kept)
        return;
    g_autoptr(GString) member = g_string_new(NULL);
    tp_reading_keep(reading, name, node, member);
    tp_kept_append(kept, sort, name, member->str);
}

static bool report_unknown_member(const TpReading *reading, const char *name, JsonNode *node)
{
    if (!tp_store_find_type(reading->store, name))
        return tp_reading_unknown(reading, node, "entity field", name, COMMON_MEMBERS);
    if (reading->strict)
        return tp_reading_fail(reading, node, "'%s' belongs inside \"components\"", name);
    tp_reading_warn(reading, node, "'%s' has no effect outside \"components\"", name);
    return true;
}

bool tp_entry_read(const TpReading *reading, JsonNode *node, TpEntryForm form, TpEntry *entry,
                   GString *kept)
{
    *entry = (TpEntry){.form = form, .node = node};
    if (!JSON_NODE_HOLDS_OBJECT(node))
        return tp_reading_expected(reading, node, "entity", "an object");

    bool fine = true;
    JsonObjectIter members;
    const char *name;
    JsonNode *member;
    json_object_iter_init_ordered(&members, json_node_get_object(node));
    while (json_object_iter_next_ordered(&members, &name, &member)) {
        int known = tp_names_find(tp_entry_reserved(form), name);
        if (known >= 0 && entry->members[known]) {
            fine = tp_reading_fail(reading, member, "duplicate key '%s', spelt another way", name);
        } else if (known >= 0) {
            entry->members[known] = member;
        } else if (form != TP_ENTRY_PREFAB) {
            fine &= report_unknown_member(reading, name, member);
            keep(reading, TP_KEPT_MEMBER, name, member, kept);
        }
    }

    JsonNode *components = entry->members[TP_MEMBER_COMPONENTS];
    if (!is_given(components))
        entry->members[TP_MEMBER_COMPONENTS] = NULL;
    else if (!JSON_NODE_HOLDS_OBJECT(components))
        fine = tp_reading_expected(reading, components, "components", "an object");

    fine &= read_ids(reading, entry);
    fine &= read_text(reading, entry->members[TP_MEMBER_NAME], "name", &entry->name);
    fine &= read_text(reading, entry->members[TP_MEMBER_PREFAB], "prefab", &entry->prefab);
    fine &= read_order(reading, entry);
    fine &= read_removed(reading, entry);
    return fine;
}

/* The components of one entry on their way to an entity. */
typedef struct {
    const TpReading *reading;
    const TpEntry *entry;
    TpWorld *world;
    TpEntity entity;
    GString *kept;
    GString *unknown_fields;
    uint64_t seen[TP_MAX_TYPES / 64]; /* a bit for each type */
} Applying;

static bool report_unknown_component(const Applying *applying, const char *name, JsonNode *node)
{
    const TpStore *store = applying->reading->store;
    bool is_beside_members = applying->entry->form == TP_ENTRY_PREFAB;
    g_autoptr(GString) known =
        g_string_new(is_beside_members ? tp_entry_reserved(TP_ENTRY_PREFAB) : NULL);
    for (unsigned id = 1; id <= tp_store_type_count(store); id++) {
        const TpType *type = tp_store_type(store, id);
        if (!(type->flags & TP_TYPE_HIDDEN)) {
            g_string_append_c(known, '|');
            g_string_append(known, type->name);
        }
    }
    return tp_reading_unknown(applying->reading, node, "component", name, known->str);
}

static bool report_full(const TpReading *reading, JsonNode *node)
{
    g_autoptr(GError) error = NULL;
    tp_fail_arena_full(&error);
    return tp_reading_add_error(reading, node, error);
}

static bool was_seen(const Applying *applying, TpTypeId type)
{
    return applying->seen[type / 64] >> type % 64 & 1;
}

/* A state may be older than its components' types. A value that no longer fits costs only itself.
 */
static bool read_what_fits(const TpReading *reading, const TpType *type, JsonNode *node,
                           void *value, GString *unknown)
{
    g_autoptr(TpDiagnostics) misfits = tp_diagnostics_new();
    TpReading lenient = *reading;
    lenient.diagnostics = misfits;
    g_autoptr(GError) error = NULL;
    if (tp_fields_read(&lenient, type, node, value, NULL, unknown) ||
        tp_diagnostics_check(misfits, &error))
        return true;
    if (error->code == TP_ERROR_LIMIT)
        return tp_reading_add_error(reading, node, error);
    tp_reading_warn(reading, node, "%s; it has its default instead", error->message);
    return true;
}

static bool apply_component(Applying *applying, const char *name, JsonNode *node)
{
    const TpReading *reading = applying->reading;
    const TpType *type = tp_store_find_type(reading->store, name);
    if (!type) {
        keep(reading, TP_KEPT_COMPONENT, name, node, applying->kept);
        return applying->entry->form == TP_ENTRY_STATE ||
               report_unknown_component(applying, name, node);
    }
    if (was_seen(applying, type->id))
        return tp_reading_fail(reading, node, "duplicate component '%s'", type->name);
    applying->seen[type->id / 64] |= 1ULL << type->id % 64;

    /* The value is read aside, since finding a reference may create an entity and move rows. */
    TpAnyComponent value;
    const void *present = applying->world && applying->entry->form != TP_ENTRY_STATE
                              ? tp_get_id(applying->world, applying->entity, type->id, type->size)
                              : NULL;
    tp_component_copy(&value, type, present ? present : type->defaults);
    GString *unknown = g_string_truncate(applying->unknown_fields, 0);
    if (!(applying->entry->form == TP_ENTRY_STATE
              ? read_what_fits(reading, type, node, &value, unknown)
              : tp_fields_read(reading, type, node, &value, NULL, unknown)))
        return false;
    if (unknown->len && applying->kept)
        tp_kept_append(applying->kept, TP_KEPT_FIELDS, type->name, unknown->str);
    return !applying->world || tp_set_id(applying->world, applying->entity, type->id, &value) ||
           report_full(reading, node);
}

static bool apply_components(Applying *applying, JsonNode *object, const char *reserved)
{
    bool fine = true;
    JsonObjectIter members;
    const char *name;
    JsonNode *member;
    json_object_iter_init_ordered(&members, json_node_get_object(object));
    while (json_object_iter_next_ordered(&members, &name, &member)) {
        if (tp_names_find(reserved, name) < 0)
            fine &= apply_component(applying, name, member);
    }
    return fine;
}

static bool apply_removal(const Applying *applying, JsonNode *node)
{
    const TpReading *reading = applying->reading;
    const char *name = tp_json_string(node);
    const TpType *type = tp_store_find_type(reading->store, name);
    if (type && was_seen(applying, type->id))
        return tp_reading_fail(reading, node, "'%s' is both given and removed", type->name);
    if (type) {
        return !applying->world || tp_remove_id(applying->world, applying->entity, type->id) ||
               report_full(reading, node);
    }
    if (applying->kept) {
        g_autoptr(GString) json = g_string_new(NULL);
        tp_json_write_string(json, name);
        tp_kept_append(applying->kept, TP_KEPT_REMOVED, "", json->str);
    }
    return report_unknown_component(applying, name, node);
}

static bool remove_unseen(const Applying *applying)
{
    for (const TpTypeId *id = tp_types_of(applying->world, applying->entity); *id; id++) {
        bool is_hidden = tp_store_type(applying->reading->store, *id)->flags & TP_TYPE_HIDDEN;
        if (!is_hidden && !was_seen(applying, *id) &&
            !tp_remove_id(applying->world, applying->entity, *id))
            return report_full(applying->reading, applying->entry->node);
    }
    return true;
}

bool tp_entry_apply(const TpReading *reading, const TpEntry *entry, TpWorld *world, TpEntity entity,
                    GString *kept)
{
    g_autoptr(GString) unknown_fields = g_string_new(NULL);
    Applying applying = {reading, entry, world, entity, kept, unknown_fields};
    bool fine = true;
    if (world && entry->name && !tp_set_name(world, entity, entry->name))
        fine = report_full(reading, entry->node);

    if (entry->form == TP_ENTRY_PREFAB)
        fine &= apply_components(&applying, entry->node, tp_entry_reserved(entry->form));
    if (entry->members[TP_MEMBER_COMPONENTS])
        fine &= apply_components(&applying, entry->members[TP_MEMBER_COMPONENTS], NULL);

    JsonNode *removed = entry->members[TP_MEMBER_REMOVED];
    JsonArray *names = removed ? json_node_get_array(removed) : NULL;
    for (unsigned i = 0; names && i < json_array_get_length(names); i++)
        fine &= apply_removal(&applying, json_array_get_element(names, i));
    return fine && (!world || entry->form != TP_ENTRY_STATE || remove_unseen(&applying));
}

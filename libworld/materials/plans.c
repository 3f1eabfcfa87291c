/* The edits that can be made to a set, each worked out as a plan on copies of its definitions. */
#include "materials/definitions.h"

static TpDefinition *copy_of(const TpDefinition *definition)
{
    g_autoptr(TpDiagnostics) unheard = tp_diagnostics_new();
    return tp_definition_parse(definition->sort, definition->name, definition->text, unheard);
}

/* An edit that leaves a built-in definition as it is does not make it the project's. */
static void plan_write(TpPlan *plan, const TpMaterials *materials, const TpDefinition *definition)
{
    char *key = tp_materials_key(definition->sort, definition->name);
    char *text = tp_sort_class(definition->sort)->write(definition);
    const TpDefinition *built_in =
        g_hash_table_lookup(materials->built_in[definition->sort], definition->name);
    if (built_in && g_str_equal(built_in->text, text) &&
        !g_hash_table_contains(materials->origins, key))
        g_clear_pointer(&text, g_free);
    g_hash_table_insert(plan, key, text);
}

static TpPlan *plan_of(const TpMaterials *materials, const TpDefinition *definition)
{
    TpPlan *plan = tp_plan_new();
    plan_write(plan, materials, definition);
    return plan;
}

/* Setting */

/* The members of `old`, which may be NULL, with those of `changes` over them. */
static JsonNode *merged(const TpDefinition *old, JsonNode *changes)
{
    JsonNode *root = tp_json_from_text(old ? old->text : "{}", -1, NULL);
    JsonObject *object = json_node_get_object(root);
    g_autoptr(GList) known = json_object_get_members(object);
    for (GList *each = known; each; each = each->next) {
        if (tp_json_member(changes, each->data))
            json_object_remove_member(object, each->data);
    }
    JsonObjectIter each;
    json_object_iter_init_ordered(&each, json_node_get_object(changes));
    const char *name;
    for (JsonNode *value; json_object_iter_next_ordered(&each, &name, &value);) {
        if (!JSON_NODE_HOLDS_NULL(value))
            json_object_set_member(object, name, json_node_copy(value));
    }
    return root;
}

static TpDefinition *changed_material(const TpDefinition *old, const TpReading *strict,
                                      JsonNode *changes)
{
    TpDefinition *copy = copy_of(old);
    if (tp_reading_version(strict, changes, TP_MATERIAL_VERSION))
        tp_material_change((TpMaterial *)copy, strict, changes);
    return copy;
}

/* What the old file has may be unknown, but what a command brings may not. */
static TpDefinition *changed_other(TpSort sort, const TpDefinition *old, const TpReading *strict,
                                   JsonNode *changes)
{
    if (!tp_reading_version(strict, changes, TP_MATERIAL_VERSION))
        return NULL;
    g_autoptr(JsonNode) given = merged(NULL, changes);
    g_autoptr(JsonNode) all = merged(old, changes);
    tp_definition_free(tp_definition_read(sort, strict, given, NULL));
    return tp_definition_read(sort, &(TpReading){strict->diagnostics}, all, NULL);
}

TpPlan *tp_plan_set(const TpMaterials *materials, TpSort sort, JsonNode *changes, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpReading strict = {.diagnostics = diagnostics, .strict = true};
    const char *name = tp_json_string(tp_json_member(changes, "name"));
    const TpDefinition *old = name ? tp_materials_find(materials, sort, name, NULL) : NULL;
    g_autoptr(TpDefinition) definition = sort != TP_SORT_MATERIAL
                                             ? changed_other(sort, old, &strict, changes)
                                         : old ? changed_material(old, &strict, changes)
                                               : tp_definition_read(sort, &strict, changes, NULL);
    if (definition && !tp_sort_class(sort)->vital)
        tp_definition_check(definition, materials, diagnostics);
    return tp_diagnostics_check(diagnostics, error) ? plan_of(materials, definition) : NULL;
}

TpPlan *tp_plan_rule(const TpMaterials *materials, const char *name, int place, bool replace,
                     JsonNode *rule, GError **error)
{
    const TpMaterial *old = tp_materials_find(materials, TP_SORT_MATERIAL, name, error);
    if (!old)
        return NULL;
    int count = (int)old->rules->len;
    bool removes = replace || !rule;
    if (place == TP_NO_RULE && !removes)
        place = count;
    if (place < 0 || place > count - removes) {
        tp_fail(error, TP_ERROR_NOT_FOUND, "'%s' has %d rules of its own, which count from 0", name,
                count);
        return NULL;
    }
    g_autoptr(TpDefinition) copy = copy_of(&old->definition);
    GArray *rules = ((TpMaterial *)copy)->rules;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    if (removes)
        g_array_remove_index(rules, place);
    if (rule) {
        TpRule read = tp_rule_read(&(TpReading){diagnostics, .strict = true}, rule);
        g_array_insert_val(rules, place, read);
    }
    return tp_diagnostics_check(diagnostics, error) ? plan_of(materials, copy) : NULL;
}

/* Usages */

static void add_usages(const TpDefinition *user, TpSort sort, const char *name, GArray *usages)
{
    if (sort == TP_SORT_TAG && user->sort == TP_SORT_MATERIAL &&
        g_strv_contains((const char *const *)((const TpMaterial *)user)->tags, name))
        g_array_append_vals(usages, &(TpUsage){user->sort, user->name, "tags", TP_NO_RULE}, 1);
    for (unsigned i = 0; i < user->mentions->len; i++) {
        const TpMention *mention = &g_array_index(user->mentions, TpMention, i);
        if (mention->sort != sort || !g_str_equal(mention->name, name))
            continue;
        TpUsage usage = {user->sort, user->name, mention->field, mention->rule};
        const TpUsage *last = usages->len ? &g_array_index(usages, TpUsage, usages->len - 1) : NULL;
        if (!last || last->name != usage.name || last->field != usage.field ||
            last->rule != usage.rule)
            g_array_append_val(usages, usage);
    }
}

GArray *tp_materials_usages(const TpMaterials *materials, TpSort sort, const char *name)
{
    GArray *usages = g_array_new(false, false, sizeof(TpUsage));
    for (TpSort users = 0; users < TP_FILE_SORTS; users++) {
        g_auto(GStrv) names = tp_materials_list(materials, users);
        for (char **user = names; *user; user++)
            add_usages(g_hash_table_lookup(materials->present[users], *user), sort, name, usages);
    }
    return usages;
}

/* Copying, renaming and deleting */

static const char *name_like(const TpMaterials *materials, TpSort sort, const char *name)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, materials->present[sort]);
    for (void *known; g_hash_table_iter_next(&each, &known, NULL);) {
        if (tp_names_equal(known, name))
            return known;
    }
    return NULL;
}

bool tp_materials_check_free(const TpMaterials *materials, TpSort sort, const char *name,
                             GError **error)
{
    const char *known = sort == TP_SORT_TAG ? NULL : name_like(materials, sort, name);
    return tp_check_name(name, error) &&
           (!known || tp_fail(error, TP_ERROR_EXISTS, "the %s '%s' exists already",
                              tp_sort_noun(sort), known));
}

static void give_name(TpDefinition *definition, const char *name)
{
    g_free(definition->name);
    definition->name = g_strdup(name);
}

TpPlan *tp_plan_copy(const TpMaterials *materials, TpSort sort, const char *name, const char *copy,
                     GError **error)
{
    const TpDefinition *original = tp_materials_find(materials, sort, name, error);
    if (!original)
        return NULL;
    bool overrides =
        g_str_equal(name, copy) && tp_materials_layers(materials, sort, name) == TP_LAYER_BUILT_IN;
    if (!overrides && !tp_materials_check_free(materials, sort, copy, error))
        return NULL;
    g_autoptr(TpDefinition) definition = copy_of(original);
    give_name(definition, copy);
    TpPlan *plan = tp_plan_new();
    g_hash_table_insert(plan, tp_materials_key(sort, copy), tp_sort_class(sort)->write(definition));
    return plan;
}

static bool check_exists(const TpMaterials *materials, TpSort sort, const char *name,
                         GError **error)
{
    g_auto(GStrv) names = tp_materials_list(materials, sort);
    return g_strv_contains((const char *const *)names, name) ||
           tp_fail_unknown(error, tp_sort_noun(sort), name, names);
}

static bool is_built_in(const TpMaterials *materials, TpSort sort, const char *name)
{
    return sort != TP_SORT_TAG && tp_materials_layers(materials, sort, name) & TP_LAYER_BUILT_IN;
}

/* Has all but itself name `to` in its place. `parent` is itself, if its children are to take it
 * over. */
static TpPlan *plan_followers(const TpMaterials *materials, TpSort sort, const char *from,
                              const char *to, const TpMaterial *parent)
{
    TpPlan *plan = tp_plan_new();
    g_autoptr(GArray) usages = tp_materials_usages(materials, sort, from);
    const char *done = NULL;
    for (unsigned i = 0; i < usages->len; i++) {
        const TpUsage *usage = &g_array_index(usages, TpUsage, i);
        if (usage->name == done || (usage->sort == sort && g_str_equal(usage->name, from)))
            continue;
        done = usage->name;
        g_autoptr(TpDefinition) user =
            copy_of(tp_materials_find(materials, usage->sort, usage->name, NULL));
        if (parent && user->sort == TP_SORT_MATERIAL &&
            g_str_equal(((TpMaterial *)user)->fields.inherits, from))
            tp_material_absorb((TpMaterial *)user, parent);
        tp_sort_class(user->sort)->substitute(user, sort, from, to);
        plan_write(plan, materials, user);
    }
    if (sort != TP_SORT_TAG)
        g_hash_table_insert(plan, tp_materials_key(sort, from), NULL);
    return plan;
}

static void plan_node(TpPlan *plan, const TpMaterials *materials, TpSort sort, const char *from,
                      const char *to)
{
    g_autofree char *node = tp_node_id(sort, from);
    if (!tp_materials_place(materials, node, &(TpIVec2){0}))
        return;
    g_autoptr(TpDefinition) graph =
        copy_of(tp_materials_find(materials, TP_SORT_GRAPH, TP_MATERIAL_GRAPH, NULL));
    tp_graph_class.substitute(graph, sort, from, to);
    plan_write(plan, materials, graph);
}

TpPlan *tp_plan_rename(const TpMaterials *materials, TpSort sort, const char *name,
                       const char *new_name, GError **error)
{
    if (!check_exists(materials, sort, name, error))
        return NULL;
    if (is_built_in(materials, sort, name)) {
        tp_fail(error, TP_ERROR_INVALID, "'%s' is built in and keeps its name; duplicate it", name);
        return NULL;
    }
    bool changes_case = tp_names_equal(name, new_name) && !g_str_equal(name, new_name) &&
                        (sort == TP_SORT_TAG || !tp_materials_layers(materials, sort, new_name));
    if (!changes_case && !tp_materials_check_free(materials, sort, new_name, error))
        return NULL;

    TpPlan *plan = plan_followers(materials, sort, name, new_name, NULL);
    plan_node(plan, materials, sort, name, new_name);
    if (sort != TP_SORT_TAG) {
        g_autoptr(TpDefinition) renamed = copy_of(tp_materials_find(materials, sort, name, NULL));
        tp_sort_class(sort)->substitute(renamed, sort, name, new_name);
        give_name(renamed, new_name);
        plan_write(plan, materials, renamed);
    }
    return plan;
}

TpPlan *tp_plan_delete(const TpMaterials *materials, TpSort sort, const char *name,
                       const char *heir, GError **error)
{
    if (!check_exists(materials, sort, name, error) ||
        (heir && !check_exists(materials, sort, heir, error)))
        return NULL;
    if (g_strcmp0(heir, name) == 0) {
        tp_fail(error, TP_ERROR_INVALID, "'%s' cannot take its own place", name);
        return NULL;
    }
    if (is_built_in(materials, sort, name)) {
        if (heir || !g_hash_table_contains(materials->own[sort], name)) {
            tp_fail(error, TP_ERROR_INVALID, "'%s' is built in, and cannot be removed", name);
            return NULL;
        }
        TpPlan *plan = tp_plan_new();
        g_hash_table_insert(plan, tp_materials_key(sort, name), NULL);
        return plan;
    }
    const TpMaterial *parent =
        sort == TP_SORT_MATERIAL ? tp_materials_find(materials, sort, name, NULL) : NULL;
    TpPlan *plan = plan_followers(materials, sort, name, heir, parent);
    plan_node(plan, materials, sort, name, NULL);
    return plan;
}

TpPlan *tp_plan_places(const TpMaterials *materials, JsonNode *places, GError **error)
{
    g_autoptr(TpDefinition) graph =
        copy_of(tp_materials_find(materials, TP_SORT_GRAPH, TP_MATERIAL_GRAPH, NULL));
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    tp_graph_read_places((TpStoredGraph *)graph, &(TpReading){diagnostics}, places);
    return tp_diagnostics_check(diagnostics, error) ? plan_of(materials, graph) : NULL;
}

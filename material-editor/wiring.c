#include "wiring.h"

#include "material-graph.h"

/* Edits are live, so a new rule that is about no neighbour starts out of reach: this far above the
 * material's own temperature. With no condition it would turn every cell in the game at once. */
#define NEW_RULE_DEGREES 200

static const char *const touching_fields[] = {[TP_SORT_MATERIAL] = "touching",
                                              [TP_SORT_CATEGORY] = "touchingCategory",
                                              [TP_SORT_TAG] = "touchingTag"};

JsonNode *tp_own_rule(TpCatalogue *catalogue, const char *material, int place)
{
    g_autoptr(GArray) rules = tp_materials_rules(tp_catalogue_set(catalogue), material);
    for (unsigned i = 0; i < rules->len; i++) {
        const TpRule *rule = &g_array_index(rules, TpRule, i);
        if (g_strcmp0(rule->giver, material) == 0 && rule->place == place)
            return tp_rule_json(rule);
    }
    return NULL;
}

static JsonObject *conditions_of(JsonNode *rule)
{
    return json_node_get_object(tp_json_member(rule, "when"));
}

static JsonNode *blank_rule(void)
{
    return tp_json_from_text("{\"when\": {}}", -1, NULL);
}

static char *add_rule(TpCatalogue *catalogue, const char *material, JsonNode *rule)
{
    int count = 0;
    g_autoptr(GArray) rules = tp_materials_rules(tp_catalogue_set(catalogue), material);
    for (unsigned i = 0; i < rules->len; i++)
        count += g_strcmp0(g_array_index(rules, TpRule, i).giver, material) == 0;
    tp_catalogue_set_rule(catalogue, material, TP_NO_RULE, rule, NULL);
    return tp_rule_wire_id(material, material, count);
}

static JsonNode *dormant_rule(TpCatalogue *catalogue, const char *material)
{
    Material fields;
    tp_materials_fields(tp_catalogue_set(catalogue), material, &fields);
    JsonNode *rule = blank_rule();
    json_object_set_int_member(
        conditions_of(rule), "above",
        MIN(lroundf(fields.temperature / 100) * 100 + NEW_RULE_DEGREES, TP_MAX_TEMPERATURE));
    return rule;
}

char *tp_wire_add_blank(TpCatalogue *catalogue, const char *material)
{
    return add_rule(catalogue, material, dormant_rule(catalogue, material));
}

static void set_text(TpCatalogue *catalogue, const char *material, const char *field,
                     const char *text)
{
    g_autoptr(JsonNode) value =
        text ? json_node_init_string(json_node_alloc(), text) : json_node_new(JSON_NODE_NULL);
    tp_catalogue_set_field(catalogue, (TpSpot){TP_SORT_MATERIAL, material, field, TP_NO_RULE},
                           value, NULL);
}

static void set_tag(TpCatalogue *catalogue, const char *material, const char *tag, bool carried)
{
    g_autoptr(GString) tags = g_string_new(NULL);
    for (const char *const *each = tp_materials_tags(tp_catalogue_set(catalogue), material); *each;
         each++) {
        if (!g_str_equal(*each, tag))
            g_string_append_printf(tags, "%s,", *each);
    }
    set_text(catalogue, material, "tags", g_string_append(tags, carried ? tag : "")->str);
}

static char *connect_node(TpCatalogue *catalogue, const char *material, TpPorts port, TpSort sort,
                          const char *name)
{
    if (port == TP_PORT_LEFT) {
        JsonNode *rule = blank_rule();
        json_object_set_string_member(conditions_of(rule), touching_fields[sort], name);
        return add_rule(catalogue, material, rule);
    }
    if (sort == TP_SORT_CATEGORY) {
        set_text(catalogue, material, "category", name);
    } else if (sort == TP_SORT_TAG) {
        set_tag(catalogue, material, name, true);
    } else if (!g_str_equal(material, name)) {
        JsonNode *rule = dormant_rule(catalogue, material);
        json_object_set_string_member(json_node_get_object(rule), "become", name);
        return add_rule(catalogue, material, rule);
    }
    return NULL;
}

/* The wire is moved to the target, so that takes the place of whatever it led to. */
static void set_product(JsonObject *rule, const char *name)
{
    const char *ends[] = {"become", "otherBecomes", "spawn"};
    size_t end = 0;
    while (end < G_N_ELEMENTS(ends) && !json_object_has_member(rule, ends[end]))
        end++;
    const char *field = ends[end % G_N_ELEMENTS(ends)];
    const char *destroy = json_object_get_string_member_with_default(rule, "destroy", "none");
    if (field == ends[0] && (g_str_equal(destroy, "self") || g_str_equal(destroy, "both")))
        json_object_set_string_member(rule, "destroy",
                                      g_str_equal(destroy, "both") ? "other" : "none");
    json_object_set_string_member(rule, field, name);
}

static void connect_wire(TpCatalogue *catalogue, const char *id, TpPorts port, TpSort sort,
                         const char *name)
{
    g_auto(TpWireMeaning) meaning = tp_wire_meaning(id);
    if (port == TP_PORT_RIGHT && sort != TP_SORT_MATERIAL) {
        tp_connection_report(tp_catalogue_connection(catalogue),
                             "A cell becomes a material, not a category or a tag");
        return;
    }
    JsonNode *rule = meaning.giver ? tp_own_rule(catalogue, meaning.giver, meaning.rule) : NULL;
    if (meaning.field)
        set_text(catalogue, meaning.material, meaning.field, name);
    if (!rule)
        return;
    if (port == TP_PORT_RIGHT)
        set_product(json_node_get_object(rule), name);
    for (TpSort each = 0; port == TP_PORT_LEFT && each < G_N_ELEMENTS(touching_fields); each++) {
        if (each == sort)
            json_object_set_string_member(conditions_of(rule), touching_fields[each], name);
        else if (touching_fields[each])
            json_object_remove_member(conditions_of(rule), touching_fields[each]);
    }
    tp_catalogue_set_rule(catalogue, meaning.giver, meaning.rule, rule, NULL);
}

char *tp_wire_connect(TpCatalogue *catalogue, const TpGraphItem *source, TpPorts port,
                      const char *target)
{
    TpSort sort;
    const char *name = tp_node_name(target, &sort);
    if (!source->is_wire)
        return connect_node(catalogue, source->id, port, sort, name);
    connect_wire(catalogue, source->id, port, sort, name);
    return g_strdup(source->id);
}

void tp_wire_cut(TpCatalogue *catalogue, const char *id)
{
    g_auto(TpWireMeaning) meaning = tp_wire_meaning(id);
    const char *material = meaning.material;
    if (meaning.giver && !g_str_equal(meaning.giver, material)) {
        g_autofree char *message = g_strdup_printf(
            "This rule is inherited: delete it from %s, or switch off “Inherit rules”",
            meaning.giver);
        tp_connection_report(tp_catalogue_connection(catalogue), message);
    } else if (meaning.giver) {
        tp_catalogue_remove_rule(catalogue, material, meaning.rule);
    } else if (meaning.tag) {
        set_tag(catalogue, material, meaning.tag, false);
    } else if (g_str_equal(meaning.field, "decaysTo")) {
        set_text(catalogue, material, "lifetime", "0");
    } else {
        set_text(catalogue, material, meaning.field,
                 g_str_equal(meaning.field, "category") ? NULL : "");
    }
}

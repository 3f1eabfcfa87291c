#include "material-graph.h"

#define CATEGORY_COLOR ((TpColor){150, 156, 170, 255})
#define BOTH_PORTS (TP_PORT_LEFT | TP_PORT_RIGHT)

const TpWireLook tp_wire_looks[TP_WIRE_KIN + 1] = {
    [TP_WIRE_TOUCH] = {"touch", {46, 194, 160, 255}},
    [TP_WIRE_HEAT] = {"heat", {255, 138, 61, 255}},
    [TP_WIRE_COLD] = {"cold", {92, 170, 255, 255}},
    [TP_WIRE_TIME] = {"time", {190, 140, 250, 255}},
    [TP_WIRE_BLAST] = {"blast", {214, 196, 110, 255}},
    [TP_WIRE_KIN] = {"kin", {150, 156, 170, 255}},
};

/* Ids. No name has a colon. */

char *tp_rule_wire_id(const char *material, const char *giver, int place)
{
    return g_strdup_printf("rule:%s:%s:%d", material, giver, place);
}

TpWireMeaning tp_wire_meaning(const char *id)
{
    g_auto(GStrv) parts = g_strsplit(id, ":", 4);
    TpWireMeaning meaning = {g_strdup(parts[1]), .rule = TP_NO_RULE};
    bool is_rule = g_str_equal(parts[0], "rule");
    *(is_rule                        ? &meaning.giver
      : g_str_equal(parts[0], "has") ? &meaning.tag
                                     : &meaning.field) = g_strdup(parts[2]);
    if (is_rule)
        meaning.rule = (int)g_ascii_strtoll(parts[3], NULL, 10);
    return meaning;
}

void tp_wire_meaning_clear(TpWireMeaning *meaning)
{
    g_free(meaning->material);
    g_free(meaning->giver);
    g_free(meaning->field);
    g_free(meaning->tag);
}

/* Nodes */

static TpNodeMark mark_for(const TpMaterials *set, const char *category)
{
    TpCategoryFacts facts;
    tp_materials_category(set, category, &facts);
    return facts.fields.mixes    ? TP_MARK_CIRCLE
           : facts.fields.levels ? TP_MARK_DROP
           : facts.urges         ? TP_MARK_HEAP
                                 : TP_MARK_SQUARE;
}

static void add_node(TpGraph *graph, const TpMaterials *set, TpSort sort, const char *name)
{
    g_autofree char *id = tp_node_id(sort, name);
    g_autofree char *text = g_strconcat(sort == TP_SORT_TAG ? "#" : "", name, NULL);
    g_autofree char *tooltip = g_strdup_printf("The %s %s", tp_sort_noun(sort), name);
    TpGraphNode node = {
        {id, text, tooltip,
         sort == TP_SORT_TAG ? tp_wire_looks[TP_WIRE_TOUCH].color : CATEGORY_COLOR}};
    Material fields;
    if (sort == TP_SORT_MATERIAL && tp_materials_fields(set, name, &fields)) {
        node.item.color = fields.color;
        node.item.tooltip = *fields.description ? fields.description : name;
        node.item.ports = BOTH_PORTS;
        node.mark = mark_for(set, fields.category);
    }
    TpIVec2 place = {0};
    node.unplaced = !tp_materials_place(set, id, &place);
    node.item.place = (TpVec2){place.x, place.y};
    tp_graph_add_node(graph, &node);
}

static TpGraphNode *node_of(const TpGraph *graph, TpSort sort, const char *name)
{
    g_autofree char *id = tp_is_named(name) ? tp_node_id(sort, name) : NULL;
    return tp_graph_node(graph, id);
}

/* Wires */

static TpWireKind kind_of(const TpRule *rule)
{
    return tp_rule_touches(rule)        ? TP_WIRE_TOUCH
           : isfinite(rule->when.above) ? TP_WIRE_HEAT
           : isfinite(rule->when.below) ? TP_WIRE_COLD
                                        : TP_WIRE_TIME;
}

static void append_bound(GString *text, const char *before, float bound, const char *after)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (isfinite(bound))
        g_string_append_printf(text, "%s%s%s%s", text->len ? " " : "", before,
                               g_ascii_formatd(digits, sizeof digits, "%.5g", bound), after);
}

/* "+ water > 100°" */
static char *label_for(const TpRule *rule, const TpGraphNode *neighbour)
{
    GString *text = g_string_new(NULL);
    if (neighbour)
        g_string_append_printf(text, "+ %s", neighbour->item.text);
    append_bound(text, "> ", rule->when.above, "°");
    append_bound(text, "< ", rule->when.below, "°");
    append_bound(text, "after ", rule->when.older_than ?: INFINITY, " s");
    append_bound(text, "before ", rule->when.younger_than, " s");
    if (text->len == 0)
        g_string_append(text, rule->effect.chance < 1 ? "by chance" : "at once");
    return g_string_free(text, false);
}

static char *tooltip_for(const char *material, const TpRule *rule)
{
    g_autofree char *when = tp_rule_condition_text(rule);
    g_autofree char *then = tp_rule_effect_text(rule);
    g_autofree char *chance = tp_chance_text(rule->effect.chance);
    return g_strdup_printf("%s: %c%s, %s\n%s", material, g_ascii_tolower(*when), when + 1, chance,
                           then);
}

static void add_branch(TpGraphWire *wire, TpGraphNode *node, bool inward)
{
    if (node && node != wire->to && wire->branch_count < TP_WIRE_BRANCHES)
        wire->branches[wire->branch_count++] = (TpGraphBranch){node, inward, wire->item.color};
}

static bool is_inherited(const TpMaterials *set, const char *material, const char *field)
{
    const char *giver =
        tp_materials_giver(set, material, tp_type_find_field(TP_TYPE(Material), field));
    return giver && !g_str_equal(giver, material);
}

/* It leads to the first of what the rule makes, or else to what it touches, or else back. */
static void add_rule(TpGraph *graph, const TpMaterials *set, TpGraphNode *from, const TpRule *rule)
{
    const char *material = from->item.id;
    TpGraphNode *touched[] = {node_of(graph, TP_SORT_MATERIAL, rule->when.touching),
                              node_of(graph, TP_SORT_TAG, rule->when.touching_tag),
                              node_of(graph, TP_SORT_CATEGORY, rule->when.touching_category)};
    TpGraphNode *made[] = {tp_graph_node(graph, rule->effect.become),
                           tp_graph_node(graph, rule->effect.other_becomes),
                           tp_graph_node(graph, rule->effect.spawn)};
    TpGraphNode *neighbour = touched[0] ?: touched[1] ?: touched[2];
    TpGraphNode *product = made[0] ?: made[1] ?: made[2];
    if (!product && rule->effect.destroy & TP_DESTROYS_SELF)
        product = tp_graph_node(graph, TP_EMPTY_MATERIAL);

    g_autofree char *id = rule->giver ? tp_rule_wire_id(material, rule->giver, rule->place)
                                      : g_strdup_printf("field:%s:%s", material, rule->field);
    g_autofree char *label = label_for(rule, neighbour);
    g_autofree char *tooltip = tooltip_for(material, rule);
    bool inherited = rule->giver ? !g_str_equal(rule->giver, material)
                                 : is_inherited(set, material, rule->field);
    TpGraphWire wire = {
        {id, label, tooltip, tp_wire_looks[kind_of(rule)].color, .ports = rule->giver ? BOTH_PORTS : TP_PORT_RIGHT},
        from, product ?: neighbour ?: from, .dashed = !product && neighbour};
    wire.quiet = inherited || wire.to == from || g_str_equal(wire.to->item.id, TP_EMPTY_MATERIAL);
    for (size_t i = 0; i < G_N_ELEMENTS(touched); i++)
        add_branch(&wire, touched[i], true);
    for (size_t i = 0; i < G_N_ELEMENTS(made); i++)
        add_branch(&wire, made[i], false);
    tp_graph_add_wire(graph, &wire);
}

static void add_kin(TpGraph *graph, TpGraphNode *from, TpGraphNode *to, const char *sort,
                    const char *what, const char *label)
{
    g_autofree char *id = g_strjoin(":", sort, from->item.id, what, NULL);
    if (!to || tp_graph_find(graph, id))
        return;
    g_autofree char *tooltip = g_strjoin(" ", from->item.id, label ?: "is", to->item.text, NULL);
    TpColor color = tp_wire_looks[TP_WIRE_KIN].color;
    color.a = label ? 255 : 150;
    tp_graph_add_wire(
        graph,
        &(TpGraphWire){{id, label, tooltip, color}, from, to, .dashed = !label, .quiet = true});
}

static void add_wires(TpGraph *graph, const TpMaterials *set, const char *name)
{
    TpGraphNode *from = tp_graph_node(graph, name);
    g_autoptr(GArray) rules = tp_materials_rules(set, name);
    for (unsigned i = 0; i < rules->len; i++) {
        const TpRule *rule = &g_array_index(rules, TpRule, i);
        if (g_strcmp0(rule->field, "category") != 0)
            add_rule(graph, set, from, rule);
    }

    Material fields;
    tp_materials_fields(set, name, &fields);
    TpGraphNode *debris = tp_graph_node(graph, fields.breaks_into);
    if (debris) {
        g_autofree char *id = g_strdup_printf("field:%s:breaksInto", name);
        g_autofree char *tooltip =
            g_strdup_printf("A blast breaks %s into %s", name, fields.breaks_into);
        tp_graph_add_wire(graph,
                          &(TpGraphWire){{id, "blast", tooltip, tp_wire_looks[TP_WIRE_BLAST].color,
                                          .ports = TP_PORT_RIGHT},
                                         from,
                                         debris,
                                         .quiet = is_inherited(set, name, "breaksInto")});
    }
    add_kin(graph, from, tp_graph_node(graph, fields.inherits), "field", "inherits", "inherits");
    add_kin(graph, from, node_of(graph, TP_SORT_CATEGORY, fields.category), "field", "category",
            NULL);
    for (const char *const *tag = tp_materials_tags(set, name); *tag; tag++)
        add_kin(graph, from, node_of(graph, TP_SORT_TAG, *tag), "has", *tag, NULL);
}

/* The whole */

static void raise_alert(TpGraphItem *item, const TpProblem *problem)
{
    if (item)
        item->alert = MAX(item->alert, problem->severity == TP_SEVERITY_ERROR ? TP_ALERT_ERROR
                                                                              : TP_ALERT_WARNING);
}

static void mark_problems(TpGraph *graph, const GArray *problems)
{
    for (unsigned i = 0; i < problems->len; i++) {
        const TpProblem *problem = &g_array_index(problems, TpProblem, i);
        if (!problem->name)
            continue;
        g_autofree char *node = tp_node_id(problem->sort, problem->name);
        g_autofree char *wire = tp_rule_wire_id(problem->name, problem->name, problem->rule);
        raise_alert(tp_graph_find(graph, node), problem);
        raise_alert(tp_graph_find(graph, wire), problem);
    }
}

static TpGraphNode *copy_node(TpGraph *part, const TpGraphNode *node)
{
    TpGraphNode *copy = tp_graph_node(part, node->item.id) ?: tp_graph_add_node(part, node);
    copy->unplaced = true;
    return copy;
}

/* Of the rules of others, only the branches that reach the focus are kept. */
static TpGraph *neighbourhood(const TpGraph *whole, const TpGraphNode *focus)
{
    TpGraph *part = tp_graph_new();
    part->all_open = true;
    copy_node(part, focus)->item.active = true;
    for (unsigned i = 0; i < whole->wires->len; i++) {
        TpGraphWire wire = *(const TpGraphWire *)whole->wires->pdata[i];
        if (!tp_wire_reaches(&wire, focus))
            continue;
        unsigned branches = wire.branch_count;
        bool is_own = wire.from == focus;
        wire.branch_count = 0;
        for (unsigned branch = 0; branch < branches; branch++) {
            TpGraphBranch kept = wire.branches[branch];
            if (!is_own && kept.node != focus)
                continue;
            kept.node = copy_node(part, kept.node);
            wire.branches[wire.branch_count++] = kept;
        }
        wire.from = copy_node(part, wire.from);
        wire.to = copy_node(part, wire.to);
        tp_graph_add_wire(part, &wire);
    }
    return part;
}

TpGraph *tp_material_graph_new(const TpMaterials *set, const GArray *problems, const char *focus)
{
    g_autoptr(TpGraph) graph = tp_graph_new();
    const TpSort sorts[] = {TP_SORT_MATERIAL, TP_SORT_CATEGORY, TP_SORT_TAG};
    for (size_t i = 0; i < G_N_ELEMENTS(sorts); i++) {
        g_auto(GStrv) names = tp_materials_list(set, sorts[i]);
        for (char **name = names; *name; name++)
            add_node(graph, set, sorts[i], *name);
    }
    g_auto(GStrv) names = tp_materials_names(set);
    for (char **name = names; *name; name++)
        add_wires(graph, set, *name);
    mark_problems(graph, problems);
    const TpGraphNode *middle = tp_graph_node(graph, focus);
    return middle ? neighbourhood(graph, middle) : g_steal_pointer(&graph);
}

/* A rule shows only the fields that it has, and menus add the others. Edits build on the card's own
 * draft, so a rule that the game has refused can be mended one field at a time. */
#include "wire-card.h"

#include "field-row.h"
#include "kit/fields/value-text.h"
#include "material-graph.h"
#include "parts.h"
#include "wiring.h"

#include <tephra/fields.h>

enum {
    CONDITIONS,
    EFFECTS,
    FIELDS,
    GROUPS,
};

struct _TpWireCard {
    GtkBox parent_instance;
    TpCatalogue *catalogue;
    char *wire;
    TpWireMeaning meaning;
    JsonNode *draft;   /* NULL unless it is a written rule */
    GHashTable *added; /* the set of TpField that show without a value of their own */
    GHashTable *rows;  /* TpField -> TpFieldRow, made when first needed */

    GtkWidget *title;
    GtkWidget *problem;
    GtkWidget *sections[GROUPS];
    GtkWidget *groups[GROUPS];
};

G_DEFINE_FINAL_TYPE(TpWireCard, tp_wire_card, GTK_TYPE_BOX)

/* The fields that go with one that names a material. */
static const char *const companions[][2] = {
    {"meltsTo", "meltingPoint|meltingHeat"},
    {"freezesTo", "meltingPoint|meltingHeat"},
    {"boilsTo", "boilingPoint|boilingHeat"},
    {"condensesTo", "boilingPoint|boilingHeat"},
    {"decaysTo", "lifetime"},
    {"breaksInto", "hardness"},
    {"inherits", "inheritRules"},
};

static const TpType *type_of(int group)
{
    return group == CONDITIONS ? TP_TYPE(RuleCondition)
           : group == EFFECTS  ? TP_TYPE(RuleEffect)
                               : TP_TYPE(Material);
}

static JsonNode *members_of(TpWireCard *self, int group)
{
    return group == CONDITIONS ? tp_json_member(self->draft, "when") : self->draft;
}

static void update(TpWireCard *self);

/* Editing */

/* The condition or effect of that name, and which of the two it is. */
static const TpField *rule_field(const char *name, int *group)
{
    *group = tp_type_find_field(TP_TYPE(RuleCondition), name) ? CONDITIONS : EFFECTS;
    return tp_type_find_field(type_of(*group), name);
}

static void on_edited(TpWireCard *self, const char *name, JsonNode *value, const char *merge)
{
    if (!self->wire)
        return;
    if (!self->draft) {
        TpSpot spot = {TP_SORT_MATERIAL, self->meaning.material, name, TP_NO_RULE};
        tp_catalogue_set_field(self->catalogue, spot, value, merge);
        return;
    }
    int group;
    const TpField *field = rule_field(name, &group);
    JsonObject *members = json_node_get_object(members_of(self, group));
    if (JSON_NODE_HOLDS_NULL(value)) {
        json_object_remove_member(members, name);
        g_hash_table_remove(self->added, field);
    } else {
        json_object_set_member(members, name, json_node_copy(value));
        g_hash_table_add(self->added, (void *)field);
    }
    tp_catalogue_set_rule(self->catalogue, self->meaning.giver, self->meaning.rule,
                          json_node_copy(self->draft), merge);
    if (JSON_NODE_HOLDS_NULL(value))
        update(self);
}

static void on_typed(TpWireCard *self, const char *name, JsonNode *value)
{
    g_autoptr(JsonNode) rule =
        self->wire && self->draft
            ? tp_own_rule(self->catalogue, self->meaning.giver, self->meaning.rule)
            : NULL;
    if (!rule)
        return;
    JsonNode *members =
        tp_type_find_field(TP_TYPE(RuleCondition), name) ? tp_json_member(rule, "when") : rule;
    json_object_set_member(json_node_get_object(members), name, json_node_copy(value));
    tp_catalogue_foresee(self->catalogue,
                         tp_plan_rule(tp_catalogue_set(self->catalogue), self->meaning.giver,
                                      self->meaning.rule, true, rule, NULL));
}

/* For a field that has no value which would change nothing. */
static double first_value(const TpField *field)
{
    bool is_age = field->min == 0;
    return is_age ? 1 : g_str_equal(field->name, "below") ? 0 : 100;
}

static void add_field(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpWireCard *self = TP_WIRE_CARD(widget);
    const char *name = g_variant_get_string(parameter, NULL);
    int group;
    const TpField *field = rule_field(name, &group);
    if (!field || !self->draft)
        return;
    g_hash_table_add(self->added, (void *)field);
    if (!isfinite(field->initial[0]) && !tp_json_member(members_of(self, group), name)) {
        g_autoptr(JsonNode) first = tp_number_nearest(field, first_value(field));
        on_edited(self, name, first, NULL);
    }
    update(self);
    gtk_widget_child_focus(g_hash_table_lookup(self->rows, field), GTK_DIR_TAB_FORWARD);
}

static void cut(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpWireCard *self = TP_WIRE_CARD(widget);
    if (self->wire)
        tp_wire_cut(self->catalogue, self->wire);
    g_signal_emit_by_name(self, "closed");
}

static void close_card(GtkWidget *widget, const char *action, GVariant *parameter)
{
    g_signal_emit_by_name(widget, "closed");
}

/* Showing */

static TpFieldRow *row_for(TpWireCard *self, int group, const TpField *field)
{
    TpFieldRow *row = g_hash_table_lookup(self->rows, field);
    if (row)
        return row;
    row = tp_field_row_new(self->catalogue, field, "Rule", TP_ROW_COMPACT);
    g_signal_connect_swapped(row, "edited", G_CALLBACK(on_edited), self);
    g_signal_connect_swapped(row, "typed", G_CALLBACK(on_typed), self);
    GtkWidget *before = NULL;
    for (const TpField *earlier = type_of(group)->fields; earlier < field; earlier++)
        before = g_hash_table_lookup(self->rows, earlier) ?: before;
    gtk_box_insert_child_after(GTK_BOX(self->groups[group]), GTK_WIDGET(row), before);
    g_hash_table_insert(self->rows, (void *)field, row);
    return row;
}

/* Returns NULL if the field does not show. */
static JsonNode *rule_value(TpWireCard *self, int group, const TpField *field)
{
    JsonNode *given = tp_json_member(members_of(self, group), field->name);
    if (given)
        return json_node_ref(given);
    bool always = g_str_equal(field->name, "chance");
    if (!self->draft || !isfinite(field->initial[0]) ||
        !(always || g_hash_table_contains(self->added, field)))
        return NULL;
    if (field->kind == TP_KIND_STRING || field->kind == TP_KIND_ENUM)
        return json_node_init_string(json_node_alloc(), field->kind == TP_KIND_ENUM ? "none" : "");
    return tp_number_nearest(field, field->initial[0]);
}

static JsonNode *field_value(TpWireCard *self, const TpField *field)
{
    const char *main = self->meaning.tag ? "tags" : self->meaning.field;
    bool shows = g_strcmp0(main, field->name) == 0;
    for (size_t i = 0; i < G_N_ELEMENTS(companions); i++)
        shows |= g_strcmp0(main, companions[i][0]) == 0 &&
                 tp_names_find(companions[i][1], field->name) >= 0;
    Material fields;
    return shows && tp_materials_fields(tp_catalogue_set(self->catalogue), self->meaning.material,
                                        &fields)
               ? tp_field_json(field, &fields)
               : NULL;
}

static void update(TpWireCard *self)
{
    for (int group = 0; group < GROUPS; group++) {
        const TpType *type = type_of(group);
        gtk_widget_set_visible(self->sections[group], (group == FIELDS) == !self->draft);
        for (const TpField *field = type->fields; field < type->fields + type->field_count;
             field++) {
            g_autoptr(JsonNode) value =
                group == FIELDS ? field_value(self, field) : rule_value(self, group, field);
            TpFieldRow *row =
                value ? row_for(self, group, field) : g_hash_table_lookup(self->rows, field);
            TpSpot spot = {TP_SORT_MATERIAL, self->meaning.material, field->name, TP_NO_RULE};
            if (row)
                gtk_widget_set_visible(GTK_WIDGET(row), value != NULL);
            if (value)
                tp_field_row_show(row, value, NULL,
                                  group == FIELDS ? tp_catalogue_problem_at(self->catalogue, spot)
                                                  : NULL);
        }
    }
}

void tp_wire_card_show(TpWireCard *self, const char *wire)
{
    bool turns = g_strcmp0(wire, self->wire) != 0;
    if (turns) {
        tp_finish_typing(self);
        g_free(self->wire);
        self->wire = g_strdup(wire);
        tp_wire_meaning_clear(&self->meaning);
        self->meaning = wire ? tp_wire_meaning(wire) : (TpWireMeaning){0};
        g_hash_table_remove_all(self->added);
    }
    gtk_widget_set_visible(GTK_WIDGET(self), wire != NULL);
    if (!wire)
        return;

    const TpWireMeaning *meaning = &self->meaning;
    const TpProblem *problem =
        meaning->giver
            ? tp_catalogue_problem_at(
                  self->catalogue, (TpSpot){TP_SORT_MATERIAL, meaning->giver, NULL, meaning->rule})
            : NULL;
    if (turns || !problem || problem->severity != TP_SEVERITY_ERROR) {
        g_clear_pointer(&self->draft, json_node_unref);
        self->draft =
            meaning->giver ? tp_own_rule(self->catalogue, meaning->giver, meaning->rule) : NULL;
    }
    g_autofree char *title = meaning->giver
                                 ? g_strdup_printf("%s, rule %d", meaning->giver, meaning->rule + 1)
                                 : g_strdup(meaning->material);
    gtk_label_set_text(GTK_LABEL(self->title), title);
    tp_show_problem(self->problem, problem);
    update(self);
}

/* Building */

static GtkWidget *build_heading(int group, const char *title, const char *adding)
{
    g_autoptr(GMenu) menu = g_menu_new();
    const TpType *type = type_of(group);
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        g_autofree char *caption = tp_caption(field->name);
        g_autofree char *action = g_strconcat("card.add::", field->name, NULL);
        g_menu_append(menu, caption, action);
    }
    GtkWidget *add = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "list-add-symbolic",
                                  "menu-model", menu, "tooltip-text", adding, NULL);
    tp_set_accessible_name(add, adding);
    tp_set_accessible_name(gtk_widget_get_first_child(add), adding);
    return tp_row_of(0, tp_wide(tp_line(title, "section")), tp_styled(add, "flat"), NULL);
}

static void finalize(GObject *object)
{
    TpWireCard *self = TP_WIRE_CARD(object);
    g_object_unref(self->catalogue);
    g_free(self->wire);
    tp_wire_meaning_clear(&self->meaning);
    g_clear_pointer(&self->draft, json_node_unref);
    g_hash_table_unref(self->added);
    g_hash_table_unref(self->rows);
    G_OBJECT_CLASS(tp_wire_card_parent_class)->finalize(object);
}

static void tp_wire_card_class_init(TpWireCardClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget_class, "card.add", "s", add_field);
    gtk_widget_class_install_action(widget_class, "card.cut", NULL, cut);
    gtk_widget_class_install_action(widget_class, "card.close", NULL, close_card);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "card.close", NULL);
    g_signal_new("closed", TP_TYPE_WIRE_CARD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void tp_wire_card_init(TpWireCard *self)
{
    self->added = g_hash_table_new(NULL, NULL);
    self->rows = g_hash_table_new(NULL, NULL);
    self->title = tp_line("", "heading");
    self->problem = tp_paragraph("", "caption");
    GtkWidget *remove = tp_icon_button("user-trash-symbolic", "Delete the wire");
    GtkWidget *close = tp_icon_button("window-close-symbolic", "Close the card");
    gtk_actionable_set_action_name(GTK_ACTIONABLE(remove), "card.cut");
    gtk_actionable_set_action_name(GTK_ACTIONABLE(close), "card.close");

    for (int group = 0; group < GROUPS; group++)
        self->groups[group] = tp_column_of(4, NULL);
    self->sections[CONDITIONS] = tp_column_of(
        2, build_heading(CONDITIONS, "When", "Add a condition"), self->groups[CONDITIONS], NULL);
    self->sections[EFFECTS] = tp_column_of(2, build_heading(EFFECTS, "Then", "Add an effect"),
                                           self->groups[EFFECTS], NULL);
    self->sections[FIELDS] = self->groups[FIELDS];
    GtkWidget *body = tp_scrolled(tp_column_of(
        4, self->sections[CONDITIONS], self->sections[EFFECTS], self->sections[FIELDS], NULL));
    g_object_set(body, "propagate-natural-height", TRUE, "vexpand", FALSE, "vscrollbar-policy",
                 GTK_POLICY_EXTERNAL, NULL);
    gtk_box_append(GTK_BOX(self), tp_row_of(0, tp_wide(self->title), remove, close, NULL));
    gtk_box_append(GTK_BOX(self), self->problem);
    gtk_box_append(GTK_BOX(self), body);
}

TpWireCard *tp_wire_card_new(TpCatalogue *catalogue)
{
    TpWireCard *self = g_object_new(TP_TYPE_WIRE_CARD, "orientation", GTK_ORIENTATION_VERTICAL,
                                    "spacing", 4, "width-request", 320, "visible", FALSE, NULL);
    self->catalogue = g_object_ref(catalogue);
    return TP_WIRE_CARD(tp_styled(self, "wire-card compact"));
}

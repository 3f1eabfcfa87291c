/* Every field of the chosen material, in sections, and its rules in words. */
#include "pages.h"

#include "field-row.h"
#include "kit/fields/value-entry.h"
#include "kit/swatch.h"
#include "parts.h"

#define TP_TYPE_PROPERTIES_PAGE (tp_properties_page_get_type())
G_DECLARE_FINAL_TYPE(TpPropertiesPage, tp_properties_page, TP, PROPERTIES_PAGE, AdwBin)

struct _TpPropertiesPage {
    AdwBin parent_instance;
    TpCatalogue *catalogue;
    char *material;
    TpSwatch *swatch;
    GtkWidget *name;
    GtkWidget *layers;
    TpValueEntry *description;
    GtkWidget *rules;
    GPtrArray *rows; /* TpFieldRow */
};

G_DEFINE_FINAL_TYPE(TpPropertiesPage, tp_properties_page, ADW_TYPE_BIN)

/* Each runs from its first field to the next one's, so a new field of Material needs no entry. */
static const char *const sections[][2] = {
    {"inherits", "Kind"},    {"color", "Look"},          {"density", "Substance"},
    {"temperature", "Heat"}, {"meltingPoint", "Phases"}, {"lifetime", "Lifetime"},
};

static TpSpot spot_at(TpPropertiesPage *self, const char *field, int rule)
{
    return (TpSpot){TP_SORT_MATERIAL, self->material, field, rule};
}

static void show_rules(TpPropertiesPage *self)
{
    tp_remove_children(self->rules);
    g_autoptr(GArray) rules = tp_materials_rules(tp_catalogue_set(self->catalogue), self->material);
    for (unsigned i = 0; i < rules->len; i++) {
        const TpRule *rule = &g_array_index(rules, TpRule, i);
        if (!rule->giver)
            continue;
        bool own = g_str_equal(rule->giver, self->material);
        const TpProblem *problem =
            own ? tp_catalogue_problem_at(self->catalogue, spot_at(self, NULL, rule->place)) : NULL;
        g_autofree char *when = tp_rule_condition_text(rule);
        g_autofree char *then = tp_rule_effect_text(rule);
        g_autofree char *chance = tp_chance_text(rule->effect.chance);
        g_autofree char *aside = own ? g_strdup_printf("%s · rule %d", chance, rule->place + 1)
                                     : g_strdup_printf("%s · from %s", chance, rule->giver);
        TpRuleWords words = {NULL,
                             when,
                             then,
                             aside,
                             problem ? problem->message : NULL,
                             "warning",
                             .giver = rule->giver,
                             .place = rule->place};
        gtk_list_box_append(GTK_LIST_BOX(self->rules), tp_rule_row_new(&words));
    }
}

static void update(TpPropertiesPage *self)
{
    const TpMaterials *set = tp_catalogue_set(self->catalogue);
    const char *name = tp_catalogue_chosen(self->catalogue);
    if (g_strcmp0(name, self->material) != 0) {
        tp_finish_typing(self);
        g_free(self->material);
        self->material = g_strdup(name);
    }
    Material fields;
    tp_materials_fields(set, name, &fields);
    tp_swatch_set_color(self->swatch, fields.color);
    gtk_label_set_text(GTK_LABEL(self->name), name);
    gtk_label_set_text(GTK_LABEL(self->layers),
                       tp_layers_text(tp_materials_layers(set, TP_SORT_MATERIAL, name)));
    tp_value_entry_show(self->description, fields.description);

    for (unsigned i = 0; i < self->rows->len; i++) {
        const TpField *field = tp_field_row_field(self->rows->pdata[i]);
        const char *giver = tp_materials_giver(set, name, field);
        g_autofree char *origin = giver ? g_strconcat("from ", giver, NULL) : g_strdup("default");
        g_autoptr(JsonNode) value = tp_field_json(field, &fields);
        tp_field_row_show(
            self->rows->pdata[i], value, g_strcmp0(giver, name) == 0 ? NULL : origin,
            tp_catalogue_problem_at(self->catalogue, spot_at(self, field->name, TP_NO_RULE)));
    }
    show_rules(self);
}

static void on_edited(TpPropertiesPage *self, const char *field, JsonNode *value, const char *merge)
{
    /* It may have been deleted while a number was being typed, and is not to come back for that. */
    if (self->material &&
        tp_materials_layers(tp_catalogue_set(self->catalogue), TP_SORT_MATERIAL, self->material))
        tp_catalogue_set_field(self->catalogue, spot_at(self, field, TP_NO_RULE), value, merge);
}

static void on_typed(TpPropertiesPage *self, const char *field, JsonNode *value)
{
    g_autoptr(JsonNode) changes = json_node_new(JSON_NODE_OBJECT);
    json_node_take_object(changes,
                          tp_text_arguments("name", tp_catalogue_chosen(self->catalogue), NULL));
    json_object_set_member(json_node_get_object(changes), field, json_node_copy(value));
    tp_catalogue_foresee(self->catalogue, tp_plan_set(tp_catalogue_set(self->catalogue),
                                                      TP_SORT_MATERIAL, changes, NULL));
}

static char *on_description_commit(TpPropertiesPage *self, const char *text)
{
    g_autoptr(JsonNode) value = json_node_init_string(json_node_alloc(), text);
    tp_value_entry_show(self->description, text);
    on_edited(self, "description", value, NULL);
    return NULL;
}

/* Building */

static GtkWidget *build_header(TpPropertiesPage *self)
{
    self->swatch = TP_SWATCH(
        tp_styled(g_object_new(TP_TYPE_SWATCH, "valign", GTK_ALIGN_CENTER, NULL), "large"));
    self->name = tp_line("", "title-2 page-title");
    self->layers = tp_styled(g_object_new(GTK_TYPE_LABEL, "valign", GTK_ALIGN_CENTER, NULL),
                             "origin inherited");
    self->description = tp_value_entry_new("Material description", NULL, NULL);
    g_signal_connect_swapped(self->description, "commit", G_CALLBACK(on_description_commit), self);
    GtkWidget *words = tp_column_of(2, tp_row_of(10, self->name, self->layers, NULL),
                                    tp_styled(self->description, "description"), NULL);
    return tp_row_of(10, self->swatch, tp_wide(words), NULL);
}

static GtkWidget *build_rules(TpPropertiesPage *self)
{
    self->rules =
        tp_styled(g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL),
                  "boxed-list rules");
    tp_set_accessible_name(self->rules, "Rules");
    gtk_list_box_set_placeholder(
        GTK_LIST_BOX(self->rules),
        tp_paragraph("None yet. Add one, or wire it in the graph.", "dim-label placeholder"));
    GtkWidget *add = tp_icon_button("list-add-symbolic", "Add a rule");
    gtk_actionable_set_action_name(GTK_ACTIONABLE(add), "materials.add-rule");
    return tp_column_of(
        2, tp_styled(tp_row_of(0, tp_wide(tp_line("Rules", "section")), add, NULL), "compact"),
        self->rules, NULL);
}

static void build_sections(TpPropertiesPage *self, GtkBox *page)
{
    const TpType *type = TP_TYPE(Material);
    GtkWidget *card = NULL;
    size_t next = 0;
    for (const TpField *field = type->fields; field < type->fields + type->field_count; field++) {
        if (next < G_N_ELEMENTS(sections) && g_str_equal(field->name, sections[next][0])) {
            if (next == 1)
                gtk_box_append(page, build_rules(self));
            card = tp_styled(tp_column_of(5, NULL), "card properties");
            gtk_box_append(page,
                           tp_column_of(6, tp_line(sections[next++][1], "section"), card, NULL));
        }
        if (!card)
            continue;
        TpFieldRow *row = tp_field_row_new(self->catalogue, field, "Material", TP_ROW_EXPLAINED);
        g_signal_connect_swapped(row, "edited", G_CALLBACK(on_edited), self);
        g_signal_connect_swapped(row, "typed", G_CALLBACK(on_typed), self);
        g_ptr_array_add(self->rows, row);
        gtk_box_append(GTK_BOX(card), GTK_WIDGET(row));
    }
}

static void finalize(GObject *object)
{
    TpPropertiesPage *self = TP_PROPERTIES_PAGE(object);
    g_object_unref(self->catalogue);
    g_ptr_array_unref(self->rows);
    g_free(self->material);
    G_OBJECT_CLASS(tp_properties_page_parent_class)->finalize(object);
}

static void tp_properties_page_class_init(TpPropertiesPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_properties_page_init(TpPropertiesPage *self)
{
    self->rows = g_ptr_array_new();
}

GtkWidget *tp_properties_page_new(TpCatalogue *catalogue)
{
    TpPropertiesPage *self = g_object_new(TP_TYPE_PROPERTIES_PAGE, NULL);
    self->catalogue = g_object_ref(catalogue);
    GtkWidget *page = tp_styled(tp_column_of(14, build_header(self), NULL), "page");
    build_sections(self, GTK_BOX(page));
    adw_bin_set_child(ADW_BIN(self),
                      tp_scrolled(g_object_new(ADW_TYPE_CLAMP, "child", page, "maximum-size", 900,
                                               "tightening-threshold", 900, NULL)));
    tp_update_while_shown(self, catalogue, "changed", update);
    tp_update_while_shown(self, catalogue, "chosen", update);
    return GTK_WIDGET(self);
}

/* The selected entity: its name, and a card for each component. A card lasts for as long as the
 * entity has that component, so that new values never disturb the focus or a draft. */
#include "panels.h"

#include "component-card.h"
#include "component-picker.h"
#include "kit/fields/value-entry.h"

G_DECLARE_FINAL_TYPE(TpInspectorPanel, tp_inspector_panel, TP, INSPECTOR_PANEL, GtkBox)

struct _TpInspectorPanel {
    GtkBox parent_instance;
    GtkLabel *id_label;
    GtkStack *pages;
    TpValueEntry *name;
    GtkBox *cards;
    GtkMenuButton *add;

    TpContext *context;
    char *id; /* of the entity that shows; NULL if none does */
};

G_DEFINE_FINAL_TYPE(TpInspectorPanel, tp_inspector_panel, GTK_TYPE_BOX)

static char *on_name_commit(TpInspectorPanel *self, const char *name)
{
    if (self->id) {
        tp_value_entry_show(self->name, name);
        tp_context_rename(self->context, self->id, name);
    }
    return NULL;
}

/* With no `components`, all of them. */
static void remove_other_cards(TpInspectorPanel *self, JsonNode *components)
{
    GtkWidget *card = gtk_widget_get_first_child(GTK_WIDGET(self->cards));
    while (card) {
        GtkWidget *next = gtk_widget_get_next_sibling(card);
        if (!tp_json_member(components, tp_component_card_type(TP_COMPONENT_CARD(card))->name))
            gtk_box_remove(self->cards, card);
        card = next;
    }
}

/* Where an entity is comes first, then how it looks, then the rest. */
static int rank_of(const TpType *type)
{
    if (tp_type_find_field(type, "position"))
        return 0;
    return tp_type_find_field(type, "color") ? 1 : 2;
}

static int compare_types(const void *first, const void *second)
{
    const TpType *a = first;
    const TpType *b = second;
    return rank_of(a) != rank_of(b) ? rank_of(a) - rank_of(b)
                                    : g_ascii_strcasecmp(a->name, b->name);
}

static GList *sorted_types(TpReader *reader, JsonNode *components)
{
    if (!components || !JSON_NODE_HOLDS_OBJECT(components))
        return NULL;
    g_autoptr(GList) names = json_object_get_members(json_node_get_object(components));
    GList *types = NULL;
    for (GList *name = names; name; name = name->next) {
        const TpType *type = tp_reader_find_type(reader, name->data);
        if (type)
            types = g_list_prepend(types, (TpType *)type);
    }
    return g_list_sort(types, compare_types);
}

static void show_components(TpInspectorPanel *self, JsonNode *components)
{
    remove_other_cards(self, components);
    TpReader *reader = tp_connection_reader(tp_context_connection(self->context));
    g_autoptr(GList) types = sorted_types(reader, components);
    GtkWidget *previous = NULL;
    for (GList *link = types; link; link = link->next) {
        const TpType *type = link->data;
        GtkWidget *card = previous ? gtk_widget_get_next_sibling(previous)
                                   : gtk_widget_get_first_child(GTK_WIDGET(self->cards));
        if (!card || tp_component_card_type(TP_COMPONENT_CARD(card)) != type) {
            card = GTK_WIDGET(tp_component_card_new(self->context, self->id, type));
            gtk_box_insert_child_after(self->cards, card, previous);
        }
        tp_component_card_set_values(TP_COMPONENT_CARD(card),
                                     tp_json_member(components, type->name));
        previous = card;
    }
}

static void turn_to(TpInspectorPanel *self, const char *id)
{
    GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
    TpValueEntry *entry = root ? tp_value_entry_focused(GTK_WINDOW(root)) : NULL;
    if (entry && id)
        tp_value_entry_commit(entry);
    if (entry)
        tp_value_entry_drop_draft(entry);
    tp_value_entry_drop_draft(self->name);
    remove_other_cards(self, NULL);

    g_free(self->id);
    self->id = g_strdup(id);
    gtk_label_set_text(self->id_label, id ? id : "");
    gtk_stack_set_visible_child_name(self->pages, id ? "entity" : "nothing");
}

static void on_inspected_changed(TpInspectorPanel *self)
{
    JsonNode *entity = tp_context_inspected(self->context);
    const char *id = tp_json_string(tp_json_member(entity, "id"));
    if (g_strcmp0(id, self->id) != 0)
        turn_to(self, id);
    const char *name = tp_json_string(tp_json_member(entity, "name"));
    tp_value_entry_show(self->name, name ? name : "");
    show_components(self, tp_json_member(entity, "components"));
}

static void dispose(GObject *object)
{
    TpInspectorPanel *self = TP_INSPECTOR_PANEL(object);
    g_clear_object(&self->context);
    g_clear_pointer(&self->id, g_free);
    G_OBJECT_CLASS(tp_inspector_panel_parent_class)->dispose(object);
}

static void tp_inspector_panel_class_init(TpInspectorPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(TP_TYPE_VALUE_ENTRY);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/inspector.ui");
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, id_label);
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, name);
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, cards);
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, add);
    gtk_widget_class_bind_template_callback(widget_class, on_name_commit);
}

static void tp_inspector_panel_init(TpInspectorPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tp_inspector_panel_new(TpContext *context)
{
    TpInspectorPanel *self = g_object_new(tp_inspector_panel_get_type(), NULL);
    self->context = g_object_ref(context);
    gtk_menu_button_set_popover(self->add, tp_component_picker_new(context));
    g_signal_connect_object(context, "inspected-changed", G_CALLBACK(on_inspected_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

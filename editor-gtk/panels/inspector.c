/* The selected entities: their name, and a card for each component that they all have. Cards are
 * kept from one selection to the next, since filling one in takes far less than building it, and
 * new values never disturb the focus or a draft. */
#include "panels.h"

#include "component-card.h"
#include "component-picker.h"
#include "entity-edits.h"
#include "kit/actions.h"
#include "kit/fields/field-editor.h"
#include "prefab-bar.h"

#define CARD_MARGIN 10

G_DECLARE_FINAL_TYPE(TpInspectorPanel, tp_inspector_panel, TP, INSPECTOR_PANEL, GtkBox)

struct _TpInspectorPanel {
    GtkBox parent_instance;
    GtkStack *pages;
    GtkScrolledWindow *scroller;
    TpValueEntry *name;
    GtkLabel *about;
    TpPrefabBar *prefab;
    GtkBox *cards; /* all that have been built, in their order; the others are not visible */
    GtkMenuButton *add;

    TpContext *context;
    char *added; /* the component whose card is to be scrolled into sight once it shows */
    char *
        *ids; /* of the entities that show: a draft may be committed after the selection moved on */
};

G_DEFINE_FINAL_TYPE(TpInspectorPanel, tp_inspector_panel, GTK_TYPE_BOX)

/* Edits */

/* Takes `arguments`, and sends them once for each entity. `label` is for when there are several. */
static void edit_each(TpInspectorPanel *self, const char *command, JsonObject *arguments,
                      const char *label, const char *merge)
{
    g_autoptr(JsonObject) shared = arguments;
    g_autoptr(GList) names = json_object_get_members(shared);
    g_autoptr(TpBatch) batch = json_array_new();
    for (char **id = self->ids; *id; id++) {
        JsonObject *each = tp_object("id", tp_node_text(*id), NULL);
        for (GList *name = names; name; name = name->next)
            json_object_set_member(each, name->data, json_object_dup_member(shared, name->data));
        tp_batch_add(batch, command, each);
    }
    unsigned count = json_array_get_length(batch);
    g_autofree char *title = count > 1 ? g_strdup_printf("%s (%u entities)", label, count) : NULL;
    tp_batch_send(batch, self->context, title, merge);
}

static void set_component(TpInspectorPanel *self, const char *component, JsonObject *fields,
                          const char *verb, const char *merge)
{
    g_autofree char *label = g_strjoin(" ", verb, component, NULL);
    JsonObject *components = tp_object(component, tp_node_object(fields), NULL);
    edit_each(self, "entity.set", tp_object("components", tp_node_object(components), NULL), label,
              merge);
}

static void on_edited(TpComponentCard *card, const char *field, JsonNode *change, const char *merge,
                      TpInspectorPanel *self)
{
    set_component(self, tp_component_card_type(card)->name,
                  tp_object(field, json_node_copy(change), NULL), "Change", merge);
}

static char *on_name_commit(TpInspectorPanel *self, const char *name)
{
    tp_value_entry_show(self->name, name);
    edit_each(self, "entity.set", tp_object("name", tp_node_text(name), NULL), "Rename", NULL);
    return NULL;
}

static void change_component(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpInspectorPanel *self = TP_INSPECTOR_PANEL(widget);
    const char *component = g_variant_get_string(parameter, NULL);
    if (g_str_equal(action, "inspector.add")) {
        g_free(self->added);
        self->added = g_strdup(component);
        set_component(self, component, json_object_new(), "Add", NULL);
        return;
    }
    bool resets = g_str_equal(action, "inspector.reset");
    g_autofree char *label = g_strjoin(" ", resets ? "Reset" : "Remove", component, NULL);
    tp_value_entries_drop_drafts(GTK_WIDGET(self->cards));
    edit_each(self, resets ? "entity.reset" : "entity.remove",
              tp_object("component", tp_node_text(component), NULL), label, NULL);
}

static void pick_component(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpInspectorPanel *self = TP_INSPECTOR_PANEL(widget);
    if (self->ids[0])
        gtk_menu_button_popup(self->add);
    else
        tp_connection_report(tp_context_connection(self->context),
                             "Select the entity to add a component to");
}

static void settle_override(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpInspectorPanel *self = TP_INSPECTOR_PANEL(widget);
    const char *component, *field;
    g_variant_get(parameter, "(&s&s)", &component, &field);
    g_autoptr(JsonObject) arguments = tp_object("id", tp_node_text(self->ids[0]), "component",
                                                tp_node_text(*component ? component : NULL),
                                                "field", tp_node_text(*field ? field : NULL), NULL);
    tp_connection_send(tp_context_connection(self->context),
                       g_str_equal(action, "inspector.apply") ? "prefab.apply" : "prefab.revert",
                       arguments, NULL, NULL);
}

/* Cards */

/* Where an entity is comes first, then how it looks, then the rest. */
static int rank_of(const TpType *type)
{
    if (tp_type_find_field(type, "position"))
        return 0;
    return tp_type_find_field(type, "color") ? 1 : 2;
}

static int compare_types(const TpType *a, const TpType *b)
{
    return rank_of(a) != rank_of(b) ? rank_of(a) - rank_of(b)
                                    : g_ascii_strcasecmp(a->name, b->name);
}

static TpComponentCard *first_card(TpInspectorPanel *self)
{
    return (TpComponentCard *)gtk_widget_get_first_child(GTK_WIDGET(self->cards));
}

static TpComponentCard *next_card(TpComponentCard *card)
{
    return (TpComponentCard *)gtk_widget_get_next_sibling(GTK_WIDGET(card));
}

/* A reload gives a type that has changed a new description, and another game has its own. */
static void drop_outdated_cards(TpInspectorPanel *self)
{
    TpReader *reader = tp_connection_reader(tp_context_connection(self->context));
    for (TpComponentCard *card = first_card(self), *next; card; card = next) {
        const TpType *type = tp_component_card_type(card);
        next = next_card(card);
        if (!reader || tp_reader_type(reader, type->id) != type)
            gtk_box_remove(self->cards, GTK_WIDGET(card));
    }
}

static void ensure_card(TpInspectorPanel *self, const TpType *type)
{
    TpComponentCard *previous = NULL;
    for (TpComponentCard *card = first_card(self); card; card = next_card(card)) {
        if (tp_component_card_type(card) == type)
            return;
        previous = compare_types(tp_component_card_type(card), type) < 0 ? card : previous;
    }
    TpComponentCard *card =
        tp_component_card_new(type, tp_connection_offers(tp_context_connection(self->context)));
    g_signal_connect(card, "edited", G_CALLBACK(on_edited), self);
    gtk_box_insert_child_after(self->cards, GTK_WIDGET(card), GTK_WIDGET(previous));
}

static gboolean scroll_to_card(GtkWidget *card, GdkFrameClock *clock, void *panel)
{
    TpInspectorPanel *self = panel;
    graphene_rect_t place;
    if (gtk_widget_get_mapped(card) && gtk_widget_get_height(card) == 0)
        return G_SOURCE_CONTINUE; /* until it is laid out */
    if (gtk_widget_compute_bounds(card, gtk_widget_get_parent(GTK_WIDGET(self->cards)), &place))
        gtk_adjustment_clamp_page(gtk_scrolled_window_get_vadjustment(self->scroller),
                                  place.origin.y, place.origin.y + place.size.height + CARD_MARGIN);
    return G_SOURCE_REMOVE;
}

/* Fills `values` with each entity's fields; false if one of them lacks the component. */
static bool gather(GPtrArray *entities, const char *component, JsonNode **values)
{
    for (unsigned i = 0; i < entities->len; i++) {
        values[i] = tp_json_member(tp_json_member(entities->pdata[i], "components"), component);
        if (!values[i])
            return false;
    }
    return true;
}

static void show_overrides(TpInspectorPanel *self)
{
    for (TpComponentCard *card = first_card(self); card; card = next_card(card)) {
        if (gtk_widget_get_visible(GTK_WIDGET(card)))
            tp_component_card_set_overrides(card, tp_prefab_bar_overrides(self->prefab));
    }
}

static void show_components(TpInspectorPanel *self, GPtrArray *entities)
{
    TpReader *reader = tp_connection_reader(tp_context_connection(self->context));
    JsonNode *values[TP_MAX_INSPECTED];
    JsonNode *components = tp_json_member(entities->pdata[0], "components");
    g_autoptr(GList) names = components && JSON_NODE_HOLDS_OBJECT(components)
                                 ? json_object_get_members(json_node_get_object(components))
                                 : NULL;
    for (GList *name = names; name; name = name->next) {
        const TpType *type = tp_reader_find_type(reader, name->data);
        if (type && gather(entities, name->data, values))
            ensure_card(self, type);
    }
    for (TpComponentCard *card = first_card(self); card; card = next_card(card)) {
        bool shared = gather(entities, tp_component_card_type(card)->name, values);
        /* An edit would add it to those that lack it, and were not read. */
        if (shared && g_strv_length(self->ids) > entities->len)
            shared = tp_context_all_have(self->context, tp_component_card_type(card));
        gtk_widget_set_visible(GTK_WIDGET(card), shared);
        if (shared)
            tp_component_card_set_values(card, values, entities->len);
        if (shared && g_strcmp0(self->added, tp_component_card_type(card)->name) == 0) {
            g_clear_pointer(&self->added, g_free);
            gtk_widget_add_tick_callback(GTK_WIDGET(card), scroll_to_card, self, NULL);
        }
    }
    show_overrides(self);
}

/* The entities */

static void turn_to(TpInspectorPanel *self, char **ids)
{
    /* Among many selected, some may die in play while a value is being typed for the rest. */
    unsigned count = g_strv_length(ids);
    unsigned before = g_strv_length(self->ids);
    bool same_primary =
        count > 0 && before > 0 && g_str_equal(ids[count - 1], self->ids[before - 1]);
    GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
    TpValueEntry *entry = root ? tp_value_entry_focused(GTK_WINDOW(root)) : NULL;
    bool still_there = before > 0 && tp_entity_model_find(tp_context_entities(self->context),
                                                          self->ids[before - 1]);
    if (!same_primary && still_there && entry &&
        gtk_widget_is_ancestor(GTK_WIDGET(entry), GTK_WIDGET(self)))
        tp_value_entry_commit(entry);
    if (!same_primary)
        tp_value_entries_drop_drafts(GTK_WIDGET(self));

    g_strfreev(self->ids);
    self->ids = ids;
    g_autofree char *about = count == 1 ? g_strdup(ids[0]) : g_strdup_printf("%u entities", count);
    gtk_label_set_text(self->about, about);
    gtk_stack_set_visible_child_name(self->pages, count ? "entity" : "nothing");
}

static void show_name(TpInspectorPanel *self, GPtrArray *entities)
{
    const char *name = tp_json_string(tp_json_member(entities->pdata[0], "name"));
    for (unsigned i = 1; i < entities->len; i++) {
        if (g_strcmp0(name, tp_json_string(tp_json_member(entities->pdata[i], "name"))) != 0)
            name = TP_MIXED_TEXT;
    }
    tp_value_entry_show(self->name, name ? name : "");
}

static void update(TpInspectorPanel *self)
{
    GPtrArray *entities = tp_context_inspected(self->context);
    drop_outdated_cards(self);
    if (entities->len > 0 && !gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    g_auto(GStrv) ids =
        entities->len > 0 ? tp_context_selected(self->context, false) : g_new0(char *, 1);
    if (!g_strv_equal((const char *const *)ids, (const char *const *)self->ids))
        turn_to(self, g_steal_pointer(&ids));
    tp_prefab_bar_follow(self->prefab, self->ids[0] && !self->ids[1] ? self->ids[0] : NULL);
    if (entities->len == 0)
        return;
    show_name(self, entities);
    show_components(self, entities);
}

/* Out from behind another tab. A panel that the user has closed has no root, and stays closed. */
static void on_entity_added(GtkWidget *panel)
{
    if (gtk_widget_get_root(panel) && !gtk_widget_get_mapped(panel))
        gtk_widget_activate_action(panel, "editor.show-panel", "s", "inspector");
}

static void finalize(GObject *object)
{
    TpInspectorPanel *self = TP_INSPECTOR_PANEL(object);
    g_clear_object(&self->context);
    g_strfreev(self->ids);
    g_free(self->added);
    G_OBJECT_CLASS(tp_inspector_panel_parent_class)->finalize(object);
}

static void tp_inspector_panel_class_init(TpInspectorPanelClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(TP_TYPE_VALUE_ENTRY);
    g_type_ensure(TP_TYPE_PREFAB_BAR);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget_class, "inspector.pick", NULL, pick_component);
    gtk_widget_class_install_action(widget_class, "inspector.add", "s", change_component);
    gtk_widget_class_install_action(widget_class, "inspector.reset", "s", change_component);
    gtk_widget_class_install_action(widget_class, "inspector.remove", "s", change_component);
    gtk_widget_class_install_action(widget_class, "inspector.apply", "(ss)", settle_override);
    gtk_widget_class_install_action(widget_class, "inspector.revert", "(ss)", settle_override);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/inspector.ui");
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, scroller);
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, name);
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, about);
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, prefab);
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, cards);
    gtk_widget_class_bind_template_child(widget_class, TpInspectorPanel, add);
    gtk_widget_class_bind_template_callback(widget_class, on_name_commit);
    gtk_widget_class_bind_template_callback(widget_class, show_overrides);
}

static void tp_inspector_panel_init(TpInspectorPanel *self)
{
    static const TpActionInfo pick = {"inspector.pick", "Add a Component…", NULL, "Edit/entities"};
    gtk_widget_init_template(GTK_WIDGET(self));
    tp_actions_offer(GTK_WIDGET(self), &pick, 1);
    self->ids = g_new0(char *, 1);
}

GtkWidget *tp_inspector_panel_new(TpContext *context)
{
    TpInspectorPanel *self = g_object_new(tp_inspector_panel_get_type(), NULL);
    TpConnection *connection = tp_context_connection(context);
    self->context = g_object_ref(context);
    tp_prefab_bar_set_connection(self->prefab, connection);
    gtk_menu_button_set_popover(self->add, tp_component_picker_new(context));
    g_signal_connect(self, "map", G_CALLBACK(update), NULL);
    g_signal_connect_object(context, "entity-added", G_CALLBACK(on_entity_added), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(context, "inspected-changed", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(drop_outdated_cards), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

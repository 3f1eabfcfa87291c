/* The graph of the materials, whole or around one node, and the card of the chosen wire over it. */
#include "pages.h"

#include "kit/actions.h"
#include "kit/graph/graph-canvas.h"
#include "material-graph.h"
#include "parts.h"
#include "wire-card.h"
#include "wiring.h"

#define CARD_GAP 14

#define TP_TYPE_GRAPH_PAGE (tp_graph_page_get_type())
G_DECLARE_FINAL_TYPE(TpGraphPage, tp_graph_page, TP, GRAPH_PAGE, GtkBox)

struct _TpGraphPage {
    GtkBox parent_instance;
    GtkOverlay *overlay;
    TpGraphCanvas *canvas;
    GtkToggleButton *focus_button;
    GtkLabel *hint;
    GtkBox *legend;
    GtkPopoverMenu *menu;

    TpCatalogue *catalogue;
    TpWireCard *card;
    char *focus;        /* the node whose neighbourhood shows, or NULL for the whole graph */
    char *awaited;      /* a wire to select when it comes */
    bool awaits_chosen; /* the chosen material had no node yet */
    bool card_wanted;   /* else a selected wire shows only its ports */
    GHashTable *guests; /* id -> TpVec2, for nodes whose places are in no file */
    TpVec2 card_anchor;
};

G_DEFINE_FINAL_TYPE(TpGraphPage, tp_graph_page, GTK_TYPE_BOX)

static TpGraph *graph_of(TpGraphPage *self)
{
    return tp_graph_canvas_graph(self->canvas);
}

/* The selection */

static const char *hint_for(const TpGraphItem *item)
{
    if (!item)
        return "Click a node for its rules; double-click for its neighbours alone";
    if (item->is_wire)
        return item->ports ? "Drag the label’s right dot to what it becomes, or click it to edit"
                           : "";
    return item->ports ? "Drag its left dot to what it touches, or its right dot to what it becomes"
                       : "";
}

static void show_selection(TpGraphPage *self)
{
    const TpGraphItem *item = tp_graph_canvas_chosen(self->canvas);
    bool is_wire = item && item->is_wire;
    gtk_label_set_text(self->hint, hint_for(item));
    if (is_wire && !gtk_widget_get_visible(GTK_WIDGET(self->card)))
        self->card_anchor = tp_graph_canvas_to_widget(self->canvas, item->place);
    tp_wire_card_show(self->card, is_wire && self->card_wanted ? item->id : NULL);
}

static void select_wire(TpGraphPage *self, const char *id)
{
    const TpGraphWire *wire = (const TpGraphWire *)tp_graph_find(graph_of(self), id);
    tp_graph_canvas_select(self->canvas, id, wire->from->item.id);
}

/* Building the graph */

/* A neighbourhood keeps its places for as long as it has the same nodes. */
static bool take_old_places(TpGraph *graph, const TpGraph *old)
{
    bool all = old->all_open && old->nodes->len == graph->nodes->len;
    for (unsigned i = 0; all && i < graph->nodes->len; i++) {
        TpGraphItem *node = graph->nodes->pdata[i];
        const TpGraphItem *was = tp_graph_find(old, node->id);
        all = was && was->active == node->active;
        node->place = was ? was->place : node->place;
    }
    return all;
}

static float aspect_of(TpGraphPage *self)
{
    GtkWidget *canvas = GTK_WIDGET(self->canvas);
    int height = gtk_widget_get_height(canvas);
    return height > 0 ? (float)gtk_widget_get_width(canvas) / height : 0;
}

/* A guest stays where it first came, however it is wired afterwards. */
static void place_guests(TpGraphPage *self, TpGraph *graph)
{
    g_autoptr(GPtrArray) guests = g_ptr_array_new();
    for (unsigned i = 0; i < graph->nodes->len; i++) {
        TpGraphNode *node = graph->nodes->pdata[i];
        const TpVec2 *known =
            node->unplaced ? g_hash_table_lookup(self->guests, node->item.id) : NULL;
        if (node->unplaced)
            g_ptr_array_add(guests, node);
        node->item.place = known ? *known : node->item.place;
        node->unplaced &= !known;
    }
    tp_graph_place_new(graph);
    g_hash_table_remove_all(self->guests);
    for (unsigned i = 0; i < guests->len; i++) {
        const TpGraphItem *node = guests->pdata[i];
        g_hash_table_insert(self->guests, g_strdup(node->id),
                            g_memdup2(&node->place, sizeof node->place));
    }
}

static void rebuild(TpGraphPage *self)
{
    TpGraph *graph = tp_material_graph_new(tp_catalogue_set(self->catalogue),
                                           tp_catalogue_problems(self->catalogue), self->focus);
    bool refits =
        graph->all_open ? !take_old_places(graph, graph_of(self)) : graph_of(self)->all_open;
    if (!graph->all_open) {
        g_clear_pointer(&self->focus, g_free);
        place_guests(self, graph);
    } else if (refits) {
        tp_graph_lay_out_around(graph, tp_graph_node(graph, self->focus), aspect_of(self));
    }
    tp_graph_canvas_set_graph(self->canvas, graph);
    if (refits)
        tp_graph_canvas_fit(self->canvas);
    gtk_toggle_button_set_active(self->focus_button, self->focus != NULL);
    if (self->awaits_chosen && !self->awaited)
        tp_graph_canvas_select(self->canvas, tp_catalogue_chosen(self->catalogue), NULL);
    self->awaits_chosen = false;
    if (tp_graph_find(graph, self->awaited)) {
        select_wire(self, self->awaited);
        g_clear_pointer(&self->awaited, g_free);
    }
    show_selection(self);
}

static void focus_on(TpGraphPage *self, const char *node)
{
    g_autofree char *old = self->focus;
    self->focus = g_strdup(node);
    if (g_strcmp0(old, node) != 0)
        rebuild(self);
}

static void await_wire(TpGraphPage *self, char *id, bool with_card)
{
    g_free(self->awaited);
    self->awaited = id;
    self->card_wanted = with_card;
}

static void on_chosen(TpGraphPage *self)
{
    const char *name = tp_catalogue_chosen(self->catalogue);
    const TpGraphItem *node = tp_graph_find(graph_of(self), name);
    self->awaits_chosen = !node;
    if (node && node->selected)
        return;
    if (self->focus)
        focus_on(self, name);
    tp_graph_canvas_select(self->canvas, name, NULL);
    show_selection(self);
}

void tp_graph_page_show(GtkWidget *page, TpSort sort, const char *name, int rule)
{
    TpGraphPage *self = TP_GRAPH_PAGE(page);
    g_autofree char *node = tp_node_id(sort, name);
    self->awaits_chosen = false;
    if (self->focus)
        focus_on(self, node);
    tp_graph_canvas_select(self->canvas, node, NULL);
    tp_wire_card_show(self->card, NULL);
    await_wire(self, rule == TP_NO_RULE ? NULL : tp_rule_wire_id(name, name, rule), true);
    rebuild(self);
}

void tp_graph_page_add_rule(GtkWidget *page)
{
    TpGraphPage *self = TP_GRAPH_PAGE(page);
    on_chosen(self);
    await_wire(self, tp_wire_add_blank(self->catalogue, tp_catalogue_chosen(self->catalogue)),
               true);
}

/* What the user does on the canvas */

static void on_selection_changed(TpGraphPage *self)
{
    const TpGraphItem *item = tp_graph_canvas_chosen(self->canvas);
    await_wire(self, NULL, true);
    tp_wire_card_show(self->card, NULL);
    show_selection(self);
    if (item && !item->is_wire && item->ports)
        tp_catalogue_choose(self->catalogue, item->id);
}

static void on_activated(TpGraphPage *self, const char *id)
{
    if (tp_graph_node(graph_of(self), id)) {
        focus_on(self, g_strcmp0(id, self->focus) == 0 ? NULL : id);
        return;
    }
    self->card_wanted = true;
    show_selection(self);
    gtk_widget_child_focus(GTK_WIDGET(self->card), GTK_DIR_TAB_FORWARD);
}

/* Places in a neighbourhood are only for the moment. */
static void save_places(TpGraphPage *self)
{
    if (self->focus)
        return;
    JsonObject *places = json_object_new();
    const GPtrArray *nodes = graph_of(self)->nodes;
    for (unsigned i = 0; i < nodes->len; i++) {
        const TpGraphItem *node = nodes->pdata[i];
        TpIVec2 now = {lroundf(node->place.x), lroundf(node->place.y)};
        TpIVec2 saved;
        if (!tp_materials_place(tp_catalogue_set(self->catalogue), node->id, &saved) ||
            saved.x != now.x || saved.y != now.y)
            tp_arguments_set_pair(places, node->id, now.x, now.y);
    }
    JsonObject *arguments = json_object_new();
    json_object_set_object_member(arguments, "nodes", places);
    tp_catalogue_edit(self->catalogue, "graph.set", arguments, NULL);
}

/* A rule that is only about touching needs its second end next, and a card would be in the way. */
static void on_connected(TpGraphPage *self, const char *id, unsigned port, const char *target)
{
    const TpGraphItem *source = tp_graph_find(graph_of(self), id);
    bool with_card = source->is_wire || port == TP_PORT_RIGHT;
    if (!source->is_wire)
        tp_wire_card_show(self->card, NULL);
    await_wire(self, tp_wire_connect(self->catalogue, source, port, target), with_card);
    if (!source->is_wire)
        tp_catalogue_choose(self->catalogue, id);
}

static void on_card_closed(TpGraphPage *self)
{
    self->card_wanted = false;
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
    show_selection(self);
}

static void on_delete(TpGraphPage *self)
{
    const TpGraphItem *item = tp_graph_canvas_chosen(self->canvas);
    if (!item)
        return;
    TpSort sort;
    if (!item->is_wire) {
        const char *name = tp_node_name(item->id, &sort);
        tp_ask_delete(GTK_WIDGET(self), self->catalogue, sort, name);
        return;
    }
    /* The next rule takes this one's id, and must not find itself selected. */
    tp_wire_cut(self->catalogue, item->id);
    tp_graph_canvas_select(self->canvas, ((const TpGraphWire *)item)->from->item.id, NULL);
    show_selection(self);
}

static void on_menu(TpGraphPage *self, double x, double y)
{
    const TpGraphItem *item = tp_graph_canvas_chosen(self->canvas);
    g_autoptr(GMenu) menu = g_menu_new();
    if (!item) {
        g_menu_append(menu, "New Material…", "materials.new");
        g_menu_append(menu, "Arrange", "graph.arrange");
    } else if (item->is_wire) {
        g_menu_append(menu, "Delete", "graph.delete");
    } else {
        TpSort sort;
        const char *name = tp_node_name(item->id, &sort);
        g_autoptr(GMenuModel) rest = tp_definition_menu(self->catalogue, sort, name);
        if (sort == TP_SORT_MATERIAL)
            g_menu_append(menu, "Add a Rule", "materials.add-rule");
        g_menu_append_section(menu, NULL, rest);
    }
    gtk_popover_menu_set_menu_model(self->menu, G_MENU_MODEL(menu));
    gtk_popover_set_pointing_to(GTK_POPOVER(self->menu), &(GdkRectangle){x, y, 1, 1});
    gtk_popover_popup(GTK_POPOVER(self->menu));
}

/* The card stands in the corner that is furthest from where its wire was when it opened. */
static gboolean place_card(TpGraphPage *self, GtkWidget *child, GdkRectangle *area)
{
    int width = gtk_widget_get_width(GTK_WIDGET(self->overlay));
    int height = gtk_widget_get_height(GTK_WIDGET(self->overlay));
    int least, natural;
    gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, &area->width, NULL, NULL, NULL);
    gtk_widget_measure(child, GTK_ORIENTATION_VERTICAL, area->width, &least, &natural, NULL, NULL);
    area->height = MAX(least, MIN(natural, height - 2 * CARD_GAP));
    area->x = self->card_anchor.x > width / 2.0f ? CARD_GAP : width - area->width - CARD_GAP;
    area->y = self->card_anchor.y > height / 2.0f ? CARD_GAP : height - area->height - CARD_GAP;
    return true;
}

/* Actions */

static void on_focus_toggled(TpGraphPage *self)
{
    const TpGraphItem *item = tp_graph_canvas_chosen(self->canvas);
    if (gtk_toggle_button_get_active(self->focus_button) == (self->focus != NULL))
        return;
    focus_on(self, self->focus              ? NULL
                   : item && !item->is_wire ? item->id
                                            : tp_catalogue_chosen(self->catalogue));
}

static void act(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpGraphPage *self = TP_GRAPH_PAGE(widget);
    if (g_str_equal(action, "graph.focus")) {
        gtk_toggle_button_set_active(self->focus_button, !self->focus);
    } else if (g_str_equal(action, "graph.delete")) {
        on_delete(self);
    } else if (g_str_has_prefix(action, "graph.zoom")) {
        tp_graph_canvas_zoom(self->canvas, g_str_has_suffix(action, "in") ? 1.25 : 0.8);
    } else if (g_str_equal(action, "graph.fit")) {
        tp_graph_canvas_fit(self->canvas);
    } else {
        focus_on(self, NULL);
        tp_graph_lay_out(graph_of(self), &(TpGraphLayout){.aspect = aspect_of(self)});
        tp_graph_canvas_refresh(self->canvas);
        tp_graph_canvas_fit(self->canvas);
        save_places(self);
    }
}

static const TpActionInfo actions[] = {
    {"graph.focus", "Focus on the Neighbours", "<Control>j"},
    {"graph.arrange", "Arrange the Graph", "<Control>l"},
    {"graph.fit", "Fit the Graph", "Home", .unbound = true},
    {"graph.zoom-in", "Zoom In", "plus", .unbound = true},
    {"graph.zoom-out", "Zoom Out", "minus", .unbound = true},
    {"graph.delete", "Delete the Wire or Node", "Delete", .unbound = true},
    {NULL, "Wire to What It Touches", "<Control>Left", .unbound = true},
    {NULL, "Wire to What It Becomes", "<Control>Right", .unbound = true},
    {NULL, "Next Wire", "Page_Down", .unbound = true},
};

/* The widget */

static void add_legend(TpGraphPage *self)
{
    for (TpWireKind kind = 0; kind < TP_WIRE_KIN; kind++) {
        TpColor color = tp_wire_looks[kind].color;
        g_autofree char *markup =
            g_strdup_printf("<span color='#%02x%02x%02x' weight='bold'>→</span> %s", color.r,
                            color.g, color.b, tp_wire_looks[kind].name);
        gtk_box_append(self->legend,
                       g_object_new(GTK_TYPE_LABEL, "label", markup, "use-markup", TRUE, NULL));
    }
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(TP_GRAPH_PAGE(widget)->canvas));
}

static void dispose(GObject *object)
{
    TpGraphPage *self = TP_GRAPH_PAGE(object);
    if (self->menu)
        gtk_widget_unparent(GTK_WIDGET(g_steal_pointer(&self->menu)));
    G_OBJECT_CLASS(tp_graph_page_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    TpGraphPage *self = TP_GRAPH_PAGE(object);
    g_object_unref(self->catalogue);
    g_hash_table_unref(self->guests);
    g_free(self->focus);
    g_free(self->awaited);
    G_OBJECT_CLASS(tp_graph_page_parent_class)->finalize(object);
}

static void tp_graph_page_class_init(TpGraphPageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_type_ensure(TP_TYPE_GRAPH_CANVAS);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->grab_focus = grab_focus;
    for (size_t i = 0; i < G_N_ELEMENTS(actions) && actions[i].action; i++)
        gtk_widget_class_install_action(widget_class, actions[i].action, NULL, act);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/material-editor/graph-page.ui");
    gtk_widget_class_bind_template_child(widget_class, TpGraphPage, overlay);
    gtk_widget_class_bind_template_child(widget_class, TpGraphPage, canvas);
    gtk_widget_class_bind_template_child(widget_class, TpGraphPage, focus_button);
    gtk_widget_class_bind_template_child(widget_class, TpGraphPage, hint);
    gtk_widget_class_bind_template_child(widget_class, TpGraphPage, legend);
    gtk_widget_class_bind_template_callback(widget_class, on_selection_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_activated);
    gtk_widget_class_bind_template_callback(widget_class, save_places);
    gtk_widget_class_bind_template_callback(widget_class, on_connected);
    gtk_widget_class_bind_template_callback(widget_class, on_delete);
    gtk_widget_class_bind_template_callback(widget_class, on_menu);
    gtk_widget_class_bind_template_callback(widget_class, place_card);
    gtk_widget_class_bind_template_callback(widget_class, on_focus_toggled);
}

static void tp_graph_page_init(TpGraphPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->guests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    self->menu =
        g_object_new(GTK_TYPE_POPOVER_MENU, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
    gtk_widget_set_parent(GTK_WIDGET(self->menu), GTK_WIDGET(self));
    tp_graph_canvas_set_port_colors(self->canvas, (TpColor){72, 226, 188, 255},
                                    (TpColor){140, 176, 255, 255});
    add_legend(self);
    tp_actions_offer(GTK_WIDGET(self), actions, G_N_ELEMENTS(actions));
}

GtkWidget *tp_graph_page_new(TpCatalogue *catalogue)
{
    TpGraphPage *self = g_object_new(TP_TYPE_GRAPH_PAGE, NULL);
    self->catalogue = g_object_ref(catalogue);
    self->card = tp_wire_card_new(catalogue);
    gtk_overlay_add_overlay(self->overlay, GTK_WIDGET(self->card));
    g_signal_connect_swapped(self->card, "closed", G_CALLBACK(on_card_closed), self);
    tp_update_while_shown(self, catalogue, "changed", rebuild);
    g_signal_connect_object(catalogue, "chosen", G_CALLBACK(on_chosen), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

/* A row of tabs. A tab that is dropped on the row or in the middle joins it, one that is dropped
 * near an edge splits it, and one that is dropped on no area floats. */
#include "parts.h"

#include "kit/questions.h"

/* The part of the width or height, from each edge, in which a drop splits. */
#define EDGE 0.25

G_DECLARE_FINAL_TYPE(TpDockArea, tp_dock_area, TP, DOCK_AREA, AdwBin)

struct _TpDockArea {
    AdwBin parent_instance;
    TpDock *dock;
    TpLayoutNode *leaf;
    GtkNotebook *notebook;
    graphene_rect_t hint; /* where the tab above it would land; empty if there is none */

    TpDockChange dragged; /* a tab of this area; the area that it is dropped on fills in the rest */
};

G_DEFINE_FINAL_TYPE(TpDockArea, tp_dock_area, ADW_TYPE_BIN)

static const TpDockable *panel_of(void *object)
{
    return g_object_get_data(object, "panel");
}

/* Dropping */

static graphene_rect_t tab_bounds(TpDockArea *self, unsigned index)
{
    GtkWidget *page = gtk_notebook_get_nth_page(self->notebook, (int)index);
    GtkWidget *tab = gtk_widget_get_parent(gtk_notebook_get_tab_label(self->notebook, page));
    graphene_rect_t bounds;
    bool known = gtk_widget_compute_bounds(tab, GTK_WIDGET(self), &bounds);
    return known ? bounds : *graphene_rect_zero();
}

/* Sets the hint, and returns the move that a drop there would make. */
static TpDockChange aim(TpDockArea *self, double x, double y)
{
    float width = gtk_widget_get_width(GTK_WIDGET(self));
    float height = gtk_widget_get_height(GTK_WIDGET(self));
    unsigned count = self->leaf->tabs->len;
    TpDockChange move = {TP_DOCK_MOVE, .other = self->leaf->front, .index = count};
    gtk_widget_queue_draw(GTK_WIDGET(self));

    graphene_rect_t tab = tab_bounds(self, gtk_notebook_get_current_page(self->notebook));
    if (y <= tab.origin.y + tab.size.height) {
        for (move.index = 0; move.index < count; move.index++) {
            tab = tab_bounds(self, move.index);
            if (x < tab.origin.x + tab.size.width / 2)
                break;
        }
        float gap = tab.origin.x + (move.index == count ? tab.size.width : 0);
        self->hint = GRAPHENE_RECT_INIT(MAX(gap - 2, 0), tab.origin.y, 4, tab.size.height);
        return move;
    }

    const struct {
        double distance;
        graphene_rect_t hint;
    } sides[] = {
        [TP_SIDE_TABS] = {EDGE, {{0, 0}, {width, height}}},
        [TP_SIDE_LEFT] = {x / width, {{0, 0}, {width / 2, height}}},
        [TP_SIDE_RIGHT] = {1 - x / width, {{width / 2, 0}, {width / 2, height}}},
        [TP_SIDE_TOP] = {y / height, {{0, 0}, {width, height / 2}}},
        [TP_SIDE_BOTTOM] = {1 - y / height, {{0, height / 2}, {width, height / 2}}},
    };
    for (TpSide side = 0; side < G_N_ELEMENTS(sides); side++) {
        if (sides[side].distance < sides[move.side].distance)
            move.side = side;
    }
    self->hint = sides[move.side].hint;
    return move;
}

static GdkDragAction on_drag_over(TpDockArea *self, double x, double y)
{
    aim(self, x, y);
    return GDK_ACTION_MOVE;
}

static void on_drag_left(TpDockArea *self)
{
    self->hint = *graphene_rect_zero();
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static gboolean on_drop(TpDockArea *self, const GValue *value, double x, double y)
{
    TpDockArea *source = g_value_get_object(value);
    const TpDockable *panel = source->dragged.panel;
    source->dragged = aim(self, x, y);
    source->dragged.panel = panel;
    on_drag_left(self);
    return TRUE;
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GTK_WIDGET_CLASS(tp_dock_area_parent_class)->snapshot(widget, snapshot);
    const graphene_rect_t *hint = &TP_DOCK_AREA(widget)->hint;
    if (hint->size.width == 0)
        return;
    GdkRGBA accent;
    gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), "accent_bg_color",
                                   &accent);
    GskRoundedRect outline;
    gsk_rounded_rect_init_from_rect(&outline, hint, 0);
    gtk_snapshot_append_border(snapshot, &outline, (float[]){2, 2, 2, 2},
                               (GdkRGBA[]){accent, accent, accent, accent});
    accent.alpha = 0.3f;
    gtk_snapshot_append_color(snapshot, &accent, hint);
}

/* Dragging */

static GdkContentProvider *on_prepare(GtkDragSource *source, double x, double y, TpDockArea *self)
{
    return gdk_content_provider_new_typed(tp_dock_area_get_type(), self);
}

static void on_drag_begin(GtkDragSource *source, GdkDrag *drag, TpDockArea *self)
{
    self->dragged = (TpDockChange){TP_DOCK_STAY, panel_of(source)};
    GtkWidget *label = gtk_label_new(self->dragged.panel->title);
    gtk_widget_add_css_class(label, "drag-label");
    gtk_drag_icon_set_child(GTK_DRAG_ICON(gtk_drag_icon_get_for_drag(drag)), label);
    gdk_drag_set_hotspot(drag, -10, -10);
}

static gboolean on_drag_cancel(TpDockArea *self, GdkDrag *drag, GdkDragCancelReason reason)
{
    /* Wayland calls a drop on nothing an error. */
    if (reason != GDK_DRAG_CANCEL_USER_CANCELLED)
        self->dragged.kind = TP_DOCK_FLOAT;
    return TRUE;
}

static void on_drag_end(TpDockArea *self)
{
    tp_dock_request(self->dock, self->dragged);
}

/* Tabs */

static void on_close(GObject *source, TpDockArea *self)
{
    tp_dock_request(self->dock, (TpDockChange){TP_DOCK_CLOSE, panel_of(source)});
}

static void on_middle_click(GObject *gesture, int presses, double x, double y, TpDockArea *self)
{
    on_close(gesture, self);
}

static void connect_for(void *object, const TpDockable *panel, const char *signal,
                        GCallback handler, TpDockArea *self)
{
    g_object_set_data(object, "panel", (void *)panel);
    g_signal_connect_object(object, signal, handler, self, 0);
}

static GtkWidget *new_tab(TpDockArea *self, const TpDockable *panel)
{
    GtkWidget *close = g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                    "has-frame", FALSE, "focusable", FALSE, "valign",
                                    GTK_ALIGN_CENTER, "tooltip-text", "Close the Panel", NULL);
    g_autofree char *name = g_strconcat("Close ", panel->title, NULL);
    tp_set_accessible_name(close, name);
    connect_for(close, panel, "clicked", G_CALLBACK(on_close), self);
    GtkWidget *tab = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2);
    gtk_box_append(GTK_BOX(tab), gtk_label_new(panel->title));
    gtk_box_append(GTK_BOX(tab), close);

    GtkGesture *middle = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_MIDDLE, NULL);
    connect_for(middle, panel, "released", G_CALLBACK(on_middle_click), self);
    gtk_widget_add_controller(tab, GTK_EVENT_CONTROLLER(middle));

    GtkDragSource *source = g_object_new(GTK_TYPE_DRAG_SOURCE, "actions", GDK_ACTION_MOVE, NULL);
    connect_for(source, panel, "prepare", G_CALLBACK(on_prepare), self);
    connect_for(source, panel, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_object(source, "drag-cancel", G_CALLBACK(on_drag_cancel), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(source, "drag-end", G_CALLBACK(on_drag_end), self, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(tab, GTK_EVENT_CONTROLLER(source));
    return tab;
}

static void add_page(TpDockArea *self, const TpDockable *panel, unsigned index)
{
    GtkWidget *page = g_object_new(ADW_TYPE_BIN, "child", tp_dock_widget(self->dock, panel), NULL);
    /* A page that is merely behind would still be measured, and read out by a screen reader. */
    gtk_widget_set_visible(tp_dock_widget(self->dock, panel), panel == self->leaf->front);
    GtkWidget *tab = new_tab(self, panel);
    gtk_notebook_insert_page(self->notebook, page, tab, (int)index);
    g_autofree char *name = g_strconcat(panel->title, " tab", NULL);
    tp_set_accessible_name(gtk_widget_get_parent(tab), name);
}

static void on_switched(TpDockArea *self, GtkWidget *page, unsigned index)
{
    gtk_widget_hide(tp_dock_widget(self->dock, self->leaf->front));
    self->leaf->front = self->leaf->tabs->pdata[index];
    gtk_widget_show(tp_dock_widget(self->dock, self->leaf->front));
    tp_dock_remember(self->dock);
}

/* The menu, which does for the keyboard what dragging does */

static const struct {
    const char *action;
    const char *label;
    TpDockChange change;
} menu_items[] = {
    {"area.split-right", "Split to the _Right", {TP_DOCK_MOVE, .side = TP_SIDE_RIGHT}},
    {"area.split-down", "Split _Downwards", {TP_DOCK_MOVE, .side = TP_SIDE_BOTTOM}},
    {"area.float", "_Float", {TP_DOCK_FLOAT}},
    {"area.home", "Move to Its _Usual Place", {TP_DOCK_HOME}},
    {"area.close", "_Close", {TP_DOCK_CLOSE}},
};

static void on_menu_item(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpDockArea *self = TP_DOCK_AREA(widget);
    for (unsigned i = 0; i < G_N_ELEMENTS(menu_items); i++) {
        TpDockChange change = menu_items[i].change;
        change.panel = change.other = self->leaf->front;
        if (g_str_equal(action, menu_items[i].action))
            tp_dock_request(self->dock, change);
    }
}

static void fill_menu(GtkMenuButton *button, void *data)
{
    if (gtk_menu_button_get_menu_model(button))
        return;
    g_autoptr(GMenu) menu = g_menu_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(menu_items); i++)
        g_menu_append(menu, menu_items[i].label, menu_items[i].action);
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
    gtk_popover_set_has_arrow(gtk_menu_button_get_popover(button), FALSE);
}

static GtkWidget *new_menu_button(TpDockArea *self)
{
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                     "has-frame", FALSE, "focus-on-click", FALSE, "valign",
                                     GTK_ALIGN_CENTER, "tooltip-text", "Move This Panel", NULL);
    const TpDockable *first = self->leaf->tabs->pdata[0];
    g_autofree char *name = g_strdup_printf("Arrange %s", first->title);
    tp_set_accessible_name(button, name);
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(button), fill_menu, NULL, NULL);
    return button;
}

static void dispose(GObject *object)
{
    TpDockArea *self = TP_DOCK_AREA(object);
    if (self->notebook)
        g_signal_handlers_disconnect_by_data(g_steal_pointer(&self->notebook), self);
    G_OBJECT_CLASS(tp_dock_area_parent_class)->dispose(object);
}

static void tp_dock_area_class_init(TpDockAreaClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = snapshot;
    gtk_widget_class_set_css_name(widget_class, "dockarea");
    for (unsigned i = 0; i < G_N_ELEMENTS(menu_items); i++)
        gtk_widget_class_install_action(widget_class, menu_items[i].action, NULL, on_menu_item);
}

static void tp_dock_area_init(TpDockArea *self)
{
    self->notebook =
        g_object_new(GTK_TYPE_NOTEBOOK, "scrollable", TRUE, "show-border", FALSE, NULL);
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(self->notebook));

    GtkDropTarget *target = gtk_drop_target_new(tp_dock_area_get_type(), GDK_ACTION_MOVE);
    g_signal_connect_swapped(target, "enter", G_CALLBACK(on_drag_over), self);
    g_signal_connect_swapped(target, "motion", G_CALLBACK(on_drag_over), self);
    g_signal_connect_swapped(target, "leave", G_CALLBACK(on_drag_left), self);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}

GtkWidget *tp_dock_area_new(TpDock *dock, TpLayoutNode *leaf)
{
    TpDockArea *self = g_object_new(tp_dock_area_get_type(), NULL);
    self->dock = dock;
    self->leaf = leaf;
    /* The front one first: a notebook that is in no window yet cannot switch pages. */
    add_page(self, leaf->front, 0);
    for (unsigned i = 0; i < leaf->tabs->len; i++) {
        if (leaf->tabs->pdata[i] != leaf->front)
            add_page(self, leaf->tabs->pdata[i], i);
    }
    g_signal_connect_swapped(self->notebook, "switch-page", G_CALLBACK(on_switched), self);
    gtk_notebook_set_action_widget(self->notebook, new_menu_button(self), GTK_PACK_END);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "area.split-right", leaf->tabs->len > 1);
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "area.split-down", leaf->tabs->len > 1);
    return GTK_WIDGET(self);
}

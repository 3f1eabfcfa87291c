/* Working a graph canvas with the pointer. What a drag does is settled where it begins. */
#include "graph-canvas-private.h"

#include <math.h>

/* In the widget's units. */
#define DRAG_THRESHOLD 4
#define REACH 5.0f
#define PORT_REACH 8.0f
#define EDGE_SCROLL 0.3f /* of how far a connection is dragged past the edge */
#define TOUCHPAD_UNITS_PER_NOTCH 25

static TpGraphItem *pick(TpGraphCanvas *self, TpVec2 point)
{
    return tp_graph_pick(self->graph, tp_graph_canvas_to_graph(self, point),
                         REACH / self->view.zoom);
}

static TpPorts port_under(TpGraphCanvas *self, const TpGraphItem *item, TpVec2 point)
{
    if (!item || (item->is_wire && !tp_label_shows((const TpGraphWire *)item)))
        return 0;
    /* From far away, ports would leave nothing of the node to take hold of. */
    float reach = fminf(PORT_REACH * fmaxf(self->view.zoom, 1), item->width * self->view.zoom / 4);
    for (TpPorts port = TP_PORT_LEFT; port <= TP_PORT_RIGHT; port <<= 1) {
        TpVec2 at = tp_graph_canvas_to_widget(self, tp_port_place(item, port));
        if (item->ports & port && hypotf(at.x - point.x, at.y - point.y) < reach)
            return port;
    }
    return 0;
}

/* Ports that show stick out over whatever else is there. */
static TpGraphItem *pick_with_ports(TpGraphCanvas *self, TpVec2 point)
{
    TpGraphItem *showing[] = {tp_graph_find(self->graph, self->hovered),
                              tp_graph_canvas_chosen(self)};
    for (size_t i = 0; i < G_N_ELEMENTS(showing); i++) {
        if (port_under(self, showing[i], point))
            return showing[i];
    }
    return pick(self, point);
}

static void hover(TpGraphCanvas *self, const TpGraphItem *item)
{
    if (g_strcmp0(self->hovered, item ? item->id : NULL) == 0)
        return;
    tp_set_id(&self->hovered, item);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_motion(TpGraphCanvas *self, double x, double y)
{
    if (self->drag)
        return;
    self->pointer = (TpVec2){x, y};
    TpGraphItem *item = pick_with_ports(self, self->pointer);
    hover(self, item);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), port_under(self, item, self->pointer)
                                                          ? "crosshair"
                                                      : item && item->is_wire ? "pointer"
                                                                              : NULL);
}

static void on_leave(TpGraphCanvas *self)
{
    hover(self, NULL);
}

static gboolean on_tooltip(TpGraphCanvas *self, int x, int y, gboolean keyboard,
                           GtkTooltip *tooltip)
{
    const TpGraphItem *item = keyboard ? tp_graph_canvas_chosen(self) : pick(self, (TpVec2){x, y});
    gtk_tooltip_set_text(tooltip, item ? item->tooltip : NULL);
    return item && item->tooltip && !self->drag;
}

static gboolean on_scroll(TpGraphCanvas *self, double dx, double dy,
                          GtkEventControllerScroll *scroll)
{
    GdkModifierType keys =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll));
    if (gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL)
        tp_graph_canvas_zoom_at(self, self->pointer, pow(TP_GRAPH_ZOOM_STEP, -dy));
    else if (keys & GDK_CONTROL_MASK)
        tp_graph_canvas_zoom_at(self, self->pointer,
                                pow(TP_GRAPH_ZOOM_STEP, -dy / TOUCHPAD_UNITS_PER_NOTCH));
    else
        tp_graph_canvas_pan(self, (TpVec2){-dx, -dy});
    return GDK_EVENT_STOP;
}

/* Drags */

static TpGraphDrag begin_main_drag(TpGraphCanvas *self)
{
    TpGraphItem *item = pick_with_ports(self, self->start);
    self->port = port_under(self, item, self->start);
    if (self->port) {
        tp_set_id(&self->source, item);
        self->fitted = false; /* so that nothing moves away while a rule is being wired */
        return TP_DRAG_CONNECT;
    }
    if (!item || item->is_wire)
        return TP_DRAG_BOX;
    if (!item->selected && !self->extending)
        tp_graph_canvas_choose(self, item);
    return TP_DRAG_MOVE;
}

static void on_drag_begin(TpGraphCanvas *self, double x, double y, GtkGestureSingle *gesture)
{
    GdkModifierType keys =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(gesture));
    gtk_widget_grab_focus(GTK_WIDGET(self));
    tp_graph_canvas_end_connection(self, false);
    self->start = self->pointer = (TpVec2){x, y};
    self->dragged = false;
    self->extending = keys & (GDK_SHIFT_MASK | GDK_CONTROL_MASK);
    bool main = gtk_gesture_single_get_current_button(gesture) == GDK_BUTTON_PRIMARY;
    self->drag = main && !(keys & GDK_ALT_MASK) ? begin_main_drag(self) : TP_DRAG_PAN;
}

static void aim_connection(TpGraphCanvas *self)
{
    TpVec2 at = self->pointer;
    TpVec2 beyond = {at.x - CLAMP(at.x, 0, self->view.size.x),
                     at.y - CLAMP(at.y, 0, self->view.size.y)};
    if (beyond.x || beyond.y)
        tp_graph_canvas_pan(self, (TpVec2){-beyond.x * EDGE_SCROLL, -beyond.y * EDGE_SCROLL});

    /* Labels may lie over nodes, and are no targets. */
    TpGraph nodes_alone = {self->graph->nodes, &(GPtrArray){0}};
    tp_set_id(&self->target, beyond.x || beyond.y
                                 ? NULL
                                 : tp_graph_pick(&nodes_alone, tp_graph_canvas_to_graph(self, at),
                                                 REACH / self->view.zoom));
}

static void on_drag_update(TpGraphCanvas *self, double dx, double dy)
{
    if (!self->dragged && hypot(dx, dy) < DRAG_THRESHOLD)
        return;
    self->dragged = true;
    TpVec2 now = {self->start.x + dx, self->start.y + dy};
    TpVec2 step = {now.x - self->pointer.x, now.y - self->pointer.y};
    self->pointer = now;
    if (self->drag == TP_DRAG_PAN)
        tp_graph_canvas_pan(self, step);
    else if (self->drag == TP_DRAG_MOVE)
        tp_graph_canvas_move_selection(
            self, (TpVec2){step.x / self->view.zoom, step.y / self->view.zoom});
    else if (self->drag == TP_DRAG_CONNECT)
        aim_connection(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void select_in_box(TpGraphCanvas *self)
{
    TpVec2 a = tp_graph_canvas_to_graph(self, self->start);
    TpVec2 b = tp_graph_canvas_to_graph(self, self->pointer);
    if (!self->extending)
        tp_graph_canvas_select(self, NULL, NULL);
    for (unsigned i = 0; i < self->graph->nodes->len; i++) {
        TpGraphItem *node = self->graph->nodes->pdata[i];
        TpRect box = tp_item_box(node);
        node->selected |= box.x < MAX(a.x, b.x) && box.x + box.width > MIN(a.x, b.x) &&
                          box.y < MAX(a.y, b.y) && box.y + box.height > MIN(a.y, b.y);
    }
    tp_graph_canvas_selection_changed(self);
}

static void click(TpGraphCanvas *self, unsigned button)
{
    TpGraphItem *item = pick_with_ports(self, self->start);
    if (button == GDK_BUTTON_SECONDARY) {
        if (!item || !item->selected)
            tp_graph_canvas_choose(self, item);
        g_signal_emit_by_name(self, "menu", (double)self->start.x, (double)self->start.y);
    } else if (button == GDK_BUTTON_PRIMARY && !self->extending) {
        tp_graph_canvas_choose(self, item);
    } else if (button == GDK_BUTTON_PRIMARY && item) {
        item->selected = !item->selected;
        tp_graph_canvas_selection_changed(self);
    }
}

static void on_drag_end(TpGraphCanvas *self, double dx, double dy, GtkGestureSingle *gesture)
{
    TpGraphDrag drag = self->drag;
    self->drag = TP_DRAG_NONE;
    tp_graph_canvas_end_connection(self, self->dragged);
    if (drag && !self->dragged)
        click(self, gtk_gesture_single_get_current_button(gesture));
    else if (drag == TP_DRAG_BOX)
        select_in_box(self);
    else if (drag == TP_DRAG_MOVE)
        g_signal_emit_by_name(self, "moved");
}

static void on_pressed(TpGraphCanvas *self, int count, double x, double y)
{
    const TpGraphItem *item = count == 2 ? pick(self, (TpVec2){x, y}) : NULL;
    if (!item)
        return;
    g_autofree char *id = g_strdup(item->id);
    self->drag = TP_DRAG_NONE;
    g_signal_emit_by_name(self, "activated", id);
}

void tp_graph_canvas_add_pointer(TpGraphCanvas *self)
{
    /* The last that is added is the first to hear of an event, so a double click ends the drag. */
    void *controllers[] = {
        g_object_connect(gtk_gesture_click_new(), "swapped-signal::pressed", on_pressed, self,
                         NULL),
        g_object_connect(g_object_new(GTK_TYPE_GESTURE_DRAG, "button", 0, NULL),
                         "swapped-signal::drag-begin", on_drag_begin, self,
                         "swapped-signal::drag-update", on_drag_update, self,
                         "swapped-signal::drag-end", on_drag_end, self, NULL),
        g_object_connect(gtk_event_controller_motion_new(), "swapped-signal::motion", on_motion,
                         self, "swapped-signal::leave", on_leave, self, NULL),
        g_object_connect(gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                         "swapped-signal::scroll", on_scroll, self, NULL),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(controllers); i++)
        gtk_widget_add_controller(GTK_WIDGET(self), controllers[i]);
    g_signal_connect(self, "query-tooltip", G_CALLBACK(on_tooltip), NULL);
}

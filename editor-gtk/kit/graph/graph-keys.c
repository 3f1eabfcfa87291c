/* Working a graph canvas with the keyboard. While a connection is being made, the arrows and typed
 * letters choose its target in place of the selection. */
#include "graph-canvas-private.h"

#include <math.h>

#define NUDGE 13.0f

/* Sideways counts for more than ahead, so that a row or column is followed. */
static TpGraphItem *node_towards(const TpGraph *graph, TpVec2 from, TpVec2 way)
{
    TpGraphItem *best = NULL;
    float least = INFINITY;
    for (unsigned i = 0; i < graph->nodes->len; i++) {
        TpGraphItem *node = graph->nodes->pdata[i];
        TpVec2 offset = {node->place.x - from.x, node->place.y - from.y};
        float ahead = offset.x * way.x + offset.y * way.y;
        float cost = ahead + 2 * fabsf(offset.x * way.y - offset.y * way.x);
        if (ahead > 1 && cost < least) {
            least = cost;
            best = node;
        }
    }
    return best;
}

static TpGraphItem *cursor(TpGraphCanvas *self)
{
    return tp_graph_find(self->graph, self->target) ?: tp_graph_canvas_chosen(self);
}

static void go_to(TpGraphCanvas *self, TpGraphItem *item)
{
    if (!item)
        return;
    tp_graph_canvas_reveal(self, item);
    if (self->source) {
        tp_set_id(&self->target, item);
        tp_graph_canvas_refresh(self);
    } else {
        tp_graph_canvas_choose(self, item);
    }
}

/* The next node whose text starts with the letter. */
static bool go_by_letter(TpGraphCanvas *self, gunichar letter)
{
    if (!g_unichar_isalnum(letter))
        return false;
    GPtrArray *nodes = self->graph->nodes;
    unsigned at = nodes->len - 1;
    g_ptr_array_find(nodes, cursor(self), &at);
    for (unsigned i = 1; i <= nodes->len; i++) {
        TpGraphItem *node = nodes->pdata[(at + i) % nodes->len];
        if (g_unichar_tolower(g_utf8_get_char(node->text)) == g_unichar_tolower(letter)) {
            go_to(self, node);
            break;
        }
    }
    return true;
}

/* Among those that are open. */
static void go_to_next_wire(TpGraphCanvas *self, bool backwards)
{
    GPtrArray *wires = self->graph->wires;
    unsigned at = backwards ? 0 : wires->len - 1;
    g_ptr_array_find(wires, cursor(self), &at);
    for (unsigned i = 1; !self->source && i <= wires->len; i++) {
        TpGraphItem *wire = wires->pdata[(at + (backwards ? wires->len - i : i)) % wires->len];
        if (wire->open) {
            go_to(self, wire);
            return;
        }
    }
}

static void press_arrow(TpGraphCanvas *self, TpVec2 way, GdkModifierType keys)
{
    TpGraphItem *at = cursor(self);
    TpPorts port = way.x < 0 ? TP_PORT_LEFT : way.x > 0 ? TP_PORT_RIGHT : 0;
    if (keys & GDK_CONTROL_MASK) {
        at = tp_graph_canvas_chosen(self);
        tp_set_id(&self->source, at && at->ports & port ? at : NULL);
        self->port = port;
        gtk_widget_queue_draw(GTK_WIDGET(self));
    } else if (keys & GDK_ALT_MASK) {
        tp_graph_canvas_pan(self, (TpVec2){-4 * NUDGE * way.x, -4 * NUDGE * way.y});
    } else if (keys & GDK_SHIFT_MASK) {
        tp_graph_canvas_move_selection(self, (TpVec2){NUDGE * way.x, NUDGE * way.y});
        g_signal_emit_by_name(self, "moved");
    } else {
        TpVec2 middle = {self->view.size.x / 2.0f, self->view.size.y / 2.0f};
        go_to(self, node_towards(self->graph,
                                 at ? at->place : tp_graph_canvas_to_graph(self, middle), way));
    }
}

static void press_enter(TpGraphCanvas *self)
{
    g_autofree char *id = NULL;
    tp_set_id(&id, tp_graph_canvas_chosen(self));
    if (self->source)
        tp_graph_canvas_end_connection(self, true);
    else if (id)
        g_signal_emit_by_name(self, "activated", id);
}

static void press_escape(TpGraphCanvas *self)
{
    if (self->source)
        tp_graph_canvas_end_connection(self, false);
    else
        tp_graph_canvas_choose(self, NULL);
}

static void select_all(TpGraphCanvas *self)
{
    for (unsigned i = 0; i < self->graph->nodes->len; i++)
        ((TpGraphItem *)self->graph->nodes->pdata[i])->selected = true;
    tp_graph_canvas_selection_changed(self);
}

static void open_menu(TpGraphCanvas *self)
{
    TpGraphItem *item = tp_graph_canvas_chosen(self);
    TpVec2 at = item ? tp_graph_canvas_to_widget(self, item->place) : self->pointer;
    g_signal_emit_by_name(self, "menu", (double)at.x, (double)at.y);
}

static gboolean on_key(TpGraphCanvas *self, guint key, guint code, GdkModifierType keys)
{
    static const TpVec2 ways[] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};
    if (key >= GDK_KEY_Left && key <= GDK_KEY_Down)
        press_arrow(self, ways[key - GDK_KEY_Left], keys);
    else if (key == GDK_KEY_a && keys & GDK_CONTROL_MASK)
        select_all(self);
    else if (keys & (GDK_CONTROL_MASK | GDK_ALT_MASK))
        return GDK_EVENT_PROPAGATE;
    else if (key == GDK_KEY_Page_Down || key == GDK_KEY_Page_Up)
        go_to_next_wire(self, key == GDK_KEY_Page_Up);
    else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
        press_enter(self);
    else if (key == GDK_KEY_Escape)
        press_escape(self);
    else if (key == GDK_KEY_Delete || key == GDK_KEY_BackSpace)
        g_signal_emit_by_name(self, "delete");
    else if (key == GDK_KEY_Menu)
        open_menu(self);
    else if (key == GDK_KEY_Home)
        tp_graph_canvas_fit(self);
    else if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
        tp_graph_canvas_zoom(self, TP_GRAPH_ZOOM_STEP);
    else if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
        tp_graph_canvas_zoom(self, 1 / TP_GRAPH_ZOOM_STEP);
    else
        return go_by_letter(self, gdk_keyval_to_unicode(key));
    return GDK_EVENT_STOP;
}

void tp_graph_canvas_add_keys(TpGraphCanvas *self)
{
    GtkEventController *keys = gtk_event_controller_key_new();
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
    gtk_widget_add_controller(GTK_WIDGET(self), keys);
}

#include "graph-canvas-private.h"

#include "kit/swatch.h"

#include <math.h>

#define LEAST_ZOOM 0.08f
#define MOST_ZOOM 3.0f
#define MOST_FITTED_ZOOM 1.2f
#define MARGIN 18.0f

G_DEFINE_FINAL_TYPE(TpGraphCanvas, tp_graph_canvas, GTK_TYPE_WIDGET)

/* The view */

TpVec2 tp_graph_canvas_to_widget(TpGraphCanvas *self, TpVec2 place)
{
    const TpGraphView *view = &self->view;
    return (TpVec2){roundf(view->origin.x) + place.x * view->zoom,
                    roundf(view->origin.y) + place.y * view->zoom};
}

TpVec2 tp_graph_canvas_to_graph(TpGraphCanvas *self, TpVec2 point)
{
    const TpGraphView *view = &self->view;
    return (TpVec2){(point.x - view->origin.x) / view->zoom,
                    (point.y - view->origin.y) / view->zoom};
}

void tp_graph_canvas_pan(TpGraphCanvas *self, TpVec2 offset)
{
    self->view.origin.x += offset.x;
    self->view.origin.y += offset.y;
    self->fitted = false;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void tp_graph_canvas_zoom_at(TpGraphCanvas *self, TpVec2 point, double factor)
{
    TpVec2 place = tp_graph_canvas_to_graph(self, point);
    self->view.zoom = CLAMP(self->view.zoom * (float)factor, LEAST_ZOOM, MOST_ZOOM);
    TpVec2 now = tp_graph_canvas_to_widget(self, place);
    tp_graph_canvas_pan(self, (TpVec2){point.x - now.x, point.y - now.y});
}

void tp_graph_canvas_zoom(TpGraphCanvas *self, double factor)
{
    tp_graph_canvas_zoom_at(self, (TpVec2){self->view.size.x / 2.0f, self->view.size.y / 2.0f},
                            factor);
}

void tp_graph_canvas_fit(TpGraphCanvas *self)
{
    TpGraphView *view = &self->view;
    TpRect bounds = tp_graph_bounds(self->graph);
    float zoom = fminf((view->size.x - 2 * MARGIN) / fmaxf(bounds.width, 1),
                       (view->size.y - 2 * MARGIN) / fmaxf(bounds.height, 1));
    view->zoom = CLAMP(zoom, LEAST_ZOOM, MOST_FITTED_ZOOM);
    view->origin = (TpVec2){view->size.x / 2.0f - (bounds.x + bounds.width / 2) * view->zoom,
                            view->size.y / 2.0f - (bounds.y + bounds.height / 2) * view->zoom};
    self->fitted = true;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static float way_into(float at, float size, float reach)
{
    return at < 0 || at > size ? size / 2 - at : CLAMP(at, reach, size - reach) - at;
}

void tp_graph_canvas_reveal(TpGraphCanvas *self, const TpGraphItem *item)
{
    const TpGraphView *view = &self->view;
    TpVec2 at = tp_graph_canvas_to_widget(self, item->place);
    TpVec2 offset = {way_into(at.x, view->size.x, item->width / 2 * view->zoom),
                     way_into(at.y, view->size.y, TP_NODE_HEIGHT / 2 * view->zoom)};
    if (view->size.x == 0 || (offset.x == 0 && offset.y == 0))
        return;
    if (self->fitted)
        tp_graph_canvas_fit(self);
    else
        tp_graph_canvas_pan(self, offset);
}

/* The graph */

TpGraph *tp_graph_canvas_graph(TpGraphCanvas *self)
{
    return self->graph;
}

/* Nodes are no widgets, so a screen reader is told of the one that is chosen. */
static void describe(TpGraphCanvas *self)
{
    const TpGraphItem *item =
        tp_graph_find(self->graph, self->target) ?: tp_graph_canvas_chosen(self);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   item ? item->tooltip ?: item->text ?: "" : "", -1);
}

void tp_graph_canvas_refresh(TpGraphCanvas *self)
{
    tp_graph_painter_prepare(self->painter, self->graph);
    describe(self);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void carry_over(TpGraphCanvas *self, const GPtrArray *old_items, TpGraph *graph)
{
    for (unsigned i = 0; i < old_items->len; i++) {
        const TpGraphItem *old = old_items->pdata[i];
        TpGraphItem *item = old->selected ? tp_graph_find(graph, old->id) : NULL;
        if (item)
            item->selected = true;
        if (item && self->drag == TP_DRAG_MOVE)
            item->place = old->place;
    }
}

void tp_graph_canvas_set_graph(TpGraphCanvas *self, TpGraph *graph)
{
    g_autoptr(TpGraph) old = self->graph;
    carry_over(self, old->nodes, graph);
    carry_over(self, old->wires, graph);
    self->graph = graph;
    tp_graph_canvas_refresh(self);
    if (old->nodes->len == 0)
        tp_graph_canvas_fit(self);
}

void tp_graph_canvas_set_port_colors(TpGraphCanvas *self, TpColor left, TpColor right)
{
    self->port_colors[0] = tp_color_rgba(left);
    self->port_colors[1] = tp_color_rgba(right);
}

/* The selection */

static TpGraphItem *only_selected(const GPtrArray *items)
{
    TpGraphItem *found = NULL;
    for (unsigned i = 0; i < items->len; i++) {
        TpGraphItem *item = items->pdata[i];
        if (item->selected && found)
            return NULL;
        found = item->selected ? item : found;
    }
    return found;
}

TpGraphItem *tp_graph_canvas_chosen(TpGraphCanvas *self)
{
    return only_selected(self->graph->wires) ?: only_selected(self->graph->nodes);
}

static void select_only(TpGraph *graph, const TpGraphItem *one, const TpGraphItem *other)
{
    const GPtrArray *lists[] = {graph->nodes, graph->wires};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (unsigned i = 0; i < lists[list]->len; i++) {
            TpGraphItem *item = lists[list]->pdata[i];
            item->selected = item == one || item == other;
        }
    }
}

void tp_graph_canvas_select(TpGraphCanvas *self, const char *id, const char *also)
{
    TpGraphItem *item = tp_graph_find(self->graph, id);
    select_only(self->graph, item, tp_graph_find(self->graph, also));
    tp_graph_canvas_refresh(self);
    if (item)
        tp_graph_canvas_reveal(self, item);
}

void tp_graph_canvas_selection_changed(TpGraphCanvas *self)
{
    tp_graph_canvas_refresh(self);
    g_signal_emit_by_name(self, "selection-changed");
}

void tp_graph_canvas_choose(TpGraphCanvas *self, TpGraphItem *item)
{
    TpGraphItem *node = only_selected(self->graph->nodes);
    bool keeps_node =
        item && item->is_wire && node && tp_wire_reaches((TpGraphWire *)item, (TpGraphNode *)node);
    select_only(self->graph, item, keeps_node ? node : NULL);
    tp_graph_canvas_selection_changed(self);
}

void tp_graph_canvas_move_selection(TpGraphCanvas *self, TpVec2 offset)
{
    for (unsigned i = 0; i < self->graph->nodes->len; i++) {
        TpGraphItem *node = self->graph->nodes->pdata[i];
        if (node->selected)
            node->place = (TpVec2){node->place.x + offset.x, node->place.y + offset.y};
    }
    tp_graph_canvas_refresh(self);
}

void tp_graph_canvas_end_connection(TpGraphCanvas *self, bool made)
{
    g_autofree char *source = g_steal_pointer(&self->source);
    g_autofree char *target = g_steal_pointer(&self->target);
    gtk_widget_queue_draw(GTK_WIDGET(self));
    if (made && tp_graph_find(self->graph, source) && tp_graph_node(self->graph, target))
        g_signal_emit_by_name(self, "connected", source, self->port, target);
}

/* Drawing */

static TpGraphColors look_up_colors(TpGraphCanvas *self)
{
    GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(self));
    TpGraphColors colors = {.ports = {self->port_colors[0], self->port_colors[1]}};
    gtk_style_context_lookup_color(style, "view_bg_color", &colors.background);
    gtk_style_context_lookup_color(style, "view_fg_color", &colors.text);
    gtk_style_context_lookup_color(style, "accent_color", &colors.accent);
    gtk_style_context_lookup_color(style, "warning_color", &colors.warning);
    gtk_style_context_lookup_color(style, "error_color", &colors.error);
    return colors;
}

static void draw_connection(TpGraphCanvas *self, cairo_t *cairo, const TpGraphItem *source)
{
    const TpGraphItem *target = tp_graph_find(self->graph, self->target);
    const GdkRGBA *color = &self->port_colors[self->port == TP_PORT_RIGHT];
    TpVec2 from = tp_port_place(source, self->port);
    TpVec2 to =
        self->drag ? tp_graph_canvas_to_graph(self, self->pointer) : (target ?: source)->place;
    float lead = (self->port == TP_PORT_LEFT ? -0.3f : 0.3f) * hypotf(to.x - from.x, to.y - from.y);
    cairo_move_to(cairo, from.x, from.y);
    cairo_curve_to(cairo, from.x + lead, from.y, to.x, to.y, to.x, to.y);
    gdk_cairo_set_source_rgba(cairo, color);
    cairo_set_line_width(cairo, 2.5);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    cairo_stroke(cairo);
    if (target)
        tp_graph_draw_ring(cairo, target, color);
}

/* A cairo node over `area` of the graph, that draws in the graph's units. */
static cairo_t *begin_overlay(TpGraphCanvas *self, GtkSnapshot *snapshot, TpRect area)
{
    float zoom = self->view.zoom;
    TpVec2 corner = tp_graph_canvas_to_widget(self, (TpVec2){area.x - 10, area.y - 10});
    TpVec2 origin = tp_graph_canvas_to_widget(self, (TpVec2){0});
    cairo_t *cairo =
        gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(floorf(corner.x), floorf(corner.y),
                                                                ceilf((area.width + 20) * zoom),
                                                                ceilf((area.height + 20) * zoom)));
    cairo_translate(cairo, origin.x, origin.y);
    cairo_scale(cairo, zoom, zoom);
    return cairo;
}

static void snapshot_ports(TpGraphCanvas *self, GtkSnapshot *snapshot, const TpGraphItem *item,
                           const TpGraphColors *colors)
{
    if (!item || (item->is_wire && !tp_label_shows((const TpGraphWire *)item)))
        return;
    cairo_t *cairo = begin_overlay(self, snapshot, tp_item_box(item));
    if (!item->selected)
        tp_graph_draw_ring(
            cairo, item, &(GdkRGBA){colors->text.red, colors->text.green, colors->text.blue, 0.5f});
    tp_graph_draw_ports(cairo, item, colors);
    cairo_destroy(cairo);
}

static void snapshot_box(TpGraphCanvas *self, GtkSnapshot *snapshot, GdkRGBA color)
{
    GskRoundedRect box;
    gsk_rounded_rect_init_from_rect(&box,
                                    &GRAPHENE_RECT_INIT(self->start.x, self->start.y,
                                                        self->pointer.x - self->start.x,
                                                        self->pointer.y - self->start.y),
                                    0);
    gtk_snapshot_append_border(snapshot, &box, (const float[]){1, 1, 1, 1},
                               (const GdkRGBA[]){color, color, color, color});
    color.alpha = 0.15f;
    gtk_snapshot_append_color(snapshot, &color, &box.bounds);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TpGraphCanvas *self = TP_GRAPH_CANVAS(widget);
    TpGraphColors colors = look_up_colors(self);
    self->view.scale = gtk_widget_get_scale_factor(widget);
    self->view.software =
        GSK_IS_CAIRO_RENDERER(gtk_native_get_renderer(gtk_widget_get_native(widget)));
    tp_graph_painter_snapshot(self->painter, self->graph, &self->view, &colors, snapshot);

    const TpGraphItem *source = tp_graph_find(self->graph, self->source);
    if (source) {
        TpVec2 corner = tp_graph_canvas_to_graph(self, (TpVec2){0});
        cairo_t *cairo =
            begin_overlay(self, snapshot,
                          (TpRect){corner.x, corner.y, self->view.size.x / self->view.zoom,
                                   self->view.size.y / self->view.zoom});
        draw_connection(self, cairo, source);
        cairo_destroy(cairo);
    }
    snapshot_ports(self, snapshot, source ?: tp_graph_canvas_chosen(self), &colors);
    if (!source)
        snapshot_ports(self, snapshot, tp_graph_find(self->graph, self->hovered), &colors);
    if (self->drag == TP_DRAG_BOX && self->dragged)
        snapshot_box(self, snapshot, colors.accent);
}

/* The widget */

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TpGraphCanvas *self = TP_GRAPH_CANVAS(widget);
    bool resized = self->view.size.x != width || self->view.size.y != height;
    self->view.size = (TpIVec2){width, height};
    if (self->fitted && resized)
        tp_graph_canvas_fit(self);
}

static void finalize(GObject *object)
{
    TpGraphCanvas *self = TP_GRAPH_CANVAS(object);
    tp_graph_free(self->graph);
    tp_graph_painter_free(self->painter);
    g_free(self->hovered);
    g_free(self->source);
    g_free(self->target);
    G_OBJECT_CLASS(tp_graph_canvas_parent_class)->finalize(object);
}

static void add_signal(const char *name, unsigned count, GType *types)
{
    g_signal_newv(name, TP_TYPE_GRAPH_CANVAS, G_SIGNAL_RUN_LAST, NULL, NULL, NULL, NULL,
                  G_TYPE_NONE, count, types);
}

static void tp_graph_canvas_class_init(TpGraphCanvasClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = snapshot;
    widget_class->size_allocate = size_allocate;
    gtk_widget_class_set_css_name(widget_class, "graphcanvas");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);

    add_signal("selection-changed", 0, NULL);
    add_signal("activated", 1, (GType[]){G_TYPE_STRING});
    add_signal("moved", 0, NULL);
    add_signal("connected", 3, (GType[]){G_TYPE_STRING, G_TYPE_UINT, G_TYPE_STRING});
    add_signal("delete", 0, NULL);
    add_signal("menu", 2, (GType[]){G_TYPE_DOUBLE, G_TYPE_DOUBLE});
}

static void tp_graph_canvas_init(TpGraphCanvas *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    self->graph = tp_graph_new();
    self->painter = tp_graph_painter_new(
        pango_context_get_font_description(gtk_widget_get_pango_context(widget)));
    self->view = (TpGraphView){.zoom = 1, .scale = 1};
    self->fitted = true;
    self->port_colors[0] = self->port_colors[1] = (GdkRGBA){0.47f, 0.68f, 0.93f, 1};
    g_object_set(self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, "has-tooltip", TRUE,
                 NULL);
    tp_graph_canvas_add_pointer(self);
    tp_graph_canvas_add_keys(self);
}

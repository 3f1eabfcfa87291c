#include "tile-palette.h"

#include "kit/questions.h"
#include "viewport/ink.h"

#define USUAL_CELL 33 /* with a gap of 1 */
#define LEAST_CELL 9
#define MOST_CELL 129
#define PREVIEW_SIDE 24

G_DECLARE_FINAL_TYPE(TpTilePalette, tp_tile_palette, TP, TILE_PALETTE, GtkWidget)

struct _TpTilePalette {
    GtkWidget parent_instance;
    TpTileBrush *brush;
    int cell;
    TpIVec2 anchor; /* the cell of the last press or key */
};

G_DEFINE_FINAL_TYPE(TpTilePalette, tp_tile_palette, GTK_TYPE_WIDGET)

static const TpRaster *grid_of(TpTilePalette *self)
{
    return tp_tile_set_grid(tp_tile_brush_set(self->brush));
}

static TpIVec2 cell_at(TpTilePalette *self, double x, double y)
{
    TpIVec2 size = grid_of(self)->size;
    return (TpIVec2){(int)fmax(fmin(x / self->cell, size.x - 1), 0),
                     (int)fmax(fmin(y / self->cell, size.y - 1), 0)};
}

/* Drawing */

static void draw_tile(TpTilePalette *self, cairo_t *cairo, TpIVec2 at, uint32_t tile)
{
    TpVec2 corner = {(float)(at.x * self->cell), (float)(at.y * self->cell)};
    float side = (float)self->cell - 1;
    cairo_set_source_rgba(cairo, 0.5, 0.5, 0.5, 0.18);
    cairo_rectangle(cairo, corner.x, corner.y, side, side);
    cairo_fill(cairo);
    tp_tile_set_draw_within(tp_tile_brush_set(self->brush), cairo, tile, corner, side);
    if (!tp_tile_brush_is_solid(self->brush, tile))
        return;
    double mark = fmax(side / 5, 3);
    cairo_rectangle(cairo, corner.x + side - mark - 2, corner.y + side - mark - 2, mark, mark);
    tp_ink_fill(cairo, TP_INK_Y);
}

static bool is_chosen(TpTilePalette *self, int x, int y)
{
    return tp_tile_brush_stamp_has(self->brush, tp_raster_get(grid_of(self), (TpIVec2){x, y}));
}

/* Adds the sides of a chosen cell that no other one shares. */
static void trace_choice(TpTilePalette *self, cairo_t *cairo, int x, int y)
{
    static const TpIVec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    static const TpIVec2 beyond[] = {{0, -1}, {1, 0}, {0, 1}, {-1, 0}};
    for (int side = 0; side < 4; side++) {
        if (is_chosen(self, x + beyond[side].x, y + beyond[side].y))
            continue;
        for (int end = side; end <= side + 1; end++)
            (end == side ? cairo_move_to
                         : cairo_line_to)(cairo, MAX((x + corners[end].x) * self->cell, 1),
                                          MAX((y + corners[end].y) * self->cell, 1));
    }
}

static void snapshot(GtkWidget *widget, GtkSnapshot *to)
{
    TpTilePalette *self = TP_TILE_PALETTE(widget);
    graphene_rect_t seen;
    if (!gtk_widget_compute_bounds(gtk_widget_get_parent(widget), widget, &seen))
        return;
    TpArea area = tp_area_between(
        cell_at(self, seen.origin.x, seen.origin.y),
        cell_at(self, seen.origin.x + seen.size.width, seen.origin.y + seen.size.height));
    cairo_t *cairo = gtk_snapshot_append_cairo(to, &seen);
    for (int pass = 0; pass < 2; pass++) {
        for (int y = area.y; y < area.y + area.height; y++) {
            for (int x = area.x; x < area.x + area.width; x++) {
                uint32_t tile = tp_raster_get(grid_of(self), (TpIVec2){x, y});
                if (pass == 0 && tile)
                    draw_tile(self, cairo, (TpIVec2){x, y}, tile);
                else if (pass == 1 && is_chosen(self, x, y))
                    trace_choice(self, cairo, x, y);
            }
        }
    }
    tp_ink_stroke(cairo, TP_INK_SELECTED, 2);
    cairo_destroy(cairo);
}

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *least,
                    int *natural, int *least_baseline, int *natural_baseline)
{
    TpTilePalette *self = TP_TILE_PALETTE(widget);
    TpIVec2 size = grid_of(self)->size;
    *least = *natural =
        (orientation == GTK_ORIENTATION_HORIZONTAL ? size.x : size.y) * self->cell + 2;
}

/* Only what is in sight is drawn, so scrolling has to draw again. */
static void on_realize(GtkWidget *widget)
{
    GtkScrollable *viewport = GTK_SCROLLABLE(gtk_widget_get_parent(widget));
    GtkAdjustment *ways[] = {gtk_scrollable_get_hadjustment(viewport),
                             gtk_scrollable_get_vadjustment(viewport)};
    for (int i = 0; i < 2; i++) {
        g_signal_handlers_disconnect_by_data(ways[i], widget);
        g_signal_connect_object(ways[i], "notify", G_CALLBACK(gtk_widget_queue_draw), widget,
                                G_CONNECT_SWAPPED);
    }
}

/* Choosing */

static void choose(TpTilePalette *self, TpIVec2 to)
{
    TpArea area = tp_area_between(self->anchor, to);
    area.width = MIN(area.width, TP_MAX_STAMP_SIDE);
    area.height = MIN(area.height, TP_MAX_STAMP_SIDE);
    if (tp_raster_get(grid_of(self), self->anchor))
        tp_tile_brush_set_stamp(self->brush, tp_raster_cut(grid_of(self), area));
}

static void on_drag_begin(TpTilePalette *self, double x, double y)
{
    self->anchor = cell_at(self, x, y);
    if (x < grid_of(self)->size.x * self->cell && y < grid_of(self)->size.y * self->cell)
        choose(self, self->anchor);
}

static void on_drag_update(TpTilePalette *self, double right, double down, GtkGestureDrag *drag)
{
    double x, y;
    gtk_gesture_drag_get_start_point(drag, &x, &y);
    choose(self, cell_at(self, x + right, y + down));
}

static gboolean on_key(TpTilePalette *self, guint key)
{
    TpIVec2 to = {self->anchor.x + (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
                  self->anchor.y + (key == GDK_KEY_Down) - (key == GDK_KEY_Up)};
    if ((to.x == self->anchor.x && to.y == self->anchor.y) || !tp_raster_get(grid_of(self), to))
        return FALSE;
    self->anchor = to;
    choose(self, to);
    GtkScrollable *viewport = GTK_SCROLLABLE(gtk_widget_get_parent(GTK_WIDGET(self)));
    gtk_adjustment_clamp_page(gtk_scrollable_get_hadjustment(viewport), to.x * self->cell,
                              (to.x + 1) * self->cell);
    gtk_adjustment_clamp_page(gtk_scrollable_get_vadjustment(viewport), to.y * self->cell,
                              (to.y + 1) * self->cell);
    gtk_widget_grab_focus(GTK_WIDGET(self));
    return TRUE;
}

static gboolean on_scroll(TpTilePalette *self, double right, double down, GtkEventController *wheel)
{
    if (!(gtk_event_controller_get_current_event_state(wheel) & GDK_CONTROL_MASK))
        return FALSE;
    self->cell = CLAMP(self->cell + (down < 0 ? 8 : -8), LEAST_CELL, MOST_CELL);
    gtk_widget_queue_resize(GTK_WIDGET(self));
    return TRUE;
}

static gboolean on_tooltip(TpTilePalette *self, int x, int y, gboolean by_key, GtkTooltip *tooltip)
{
    uint32_t tile = tp_raster_get(grid_of(self), (TpIVec2){x / self->cell, y / self->cell});
    g_autofree char *text = g_strdup_printf(
        "Tile %u%s", tile, tp_tile_brush_is_solid(self->brush, tile) ? ", solid" : "");
    gtk_tooltip_set_text(tooltip, text);
    return tile != 0;
}

/* The widget */

static void finalize(GObject *object)
{
    g_object_unref(TP_TILE_PALETTE(object)->brush);
    G_OBJECT_CLASS(tp_tile_palette_parent_class)->finalize(object);
}

static void tp_tile_palette_class_init(TpTilePaletteClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WIDGET_CLASS(class)->snapshot = snapshot;
    GTK_WIDGET_CLASS(class)->measure = measure;
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_IMG);
}

static void add_controller(TpTilePalette *self, void *controller, const char *signal,
                           GCallback handler)
{
    gtk_widget_add_controller(GTK_WIDGET(self), controller);
    g_signal_connect_swapped(controller, signal, handler, self);
}

static void tp_tile_palette_init(TpTilePalette *self)
{
    self->cell = USUAL_CELL;
    g_object_set(self, "focusable", TRUE, "has-tooltip", TRUE, NULL);
    tp_set_accessible_name(self, "Tile palette");
    GtkGesture *drag = gtk_gesture_drag_new();
    add_controller(self, drag, "drag-begin", G_CALLBACK(on_drag_begin));
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    add_controller(self, gtk_event_controller_key_new(), "key-pressed", G_CALLBACK(on_key));
    add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                   "scroll", G_CALLBACK(on_scroll));
    g_signal_connect(self, "query-tooltip", G_CALLBACK(on_tooltip), NULL);
    g_signal_connect(self, "realize", G_CALLBACK(on_realize), NULL);
}

GtkWidget *tp_tile_palette_new(TpTileBrush *brush)
{
    TpTilePalette *self = g_object_new(tp_tile_palette_get_type(), NULL);
    self->brush = g_object_ref(brush);
    g_signal_connect_object(brush, "changed", G_CALLBACK(gtk_widget_queue_resize), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(brush, "layers-changed", G_CALLBACK(gtk_widget_queue_draw), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

static void draw_preview(GtkDrawingArea *area, cairo_t *cairo, int width, int height, void *brush)
{
    const TpRaster *stamp = tp_tile_brush_stamp(brush);
    float side = (float)PREVIEW_SIDE / (float)MAX(stamp->size.x, stamp->size.y);
    for (int y = 0; y < stamp->size.y; y++) {
        for (int x = 0; x < stamp->size.x; x++)
            tp_tile_set_draw_within(tp_tile_brush_set(brush), cairo, *tp_raster_at(stamp, x, y),
                                    (TpVec2){(float)x * side, (float)y * side}, side);
    }
}

GtkWidget *tp_stamp_preview_new(TpTileBrush *brush)
{
    GtkDrawingArea *area = g_object_new(
        GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG, "content-width",
        PREVIEW_SIDE, "content-height", PREVIEW_SIDE, "valign", GTK_ALIGN_CENTER, NULL);
    tp_set_accessible_name(area, "Stamp");
    gtk_drawing_area_set_draw_func(area, draw_preview, g_object_ref(brush), g_object_unref);
    g_signal_connect_object(brush, "changed", G_CALLBACK(gtk_widget_queue_draw), area,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(area);
}

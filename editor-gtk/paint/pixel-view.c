#include "pixel-view.h"

#include "kit/questions.h"
#include "kit/wiring.h"
#include "viewport/ink.h"

#define MARGIN 16
#define CHECK 8
#define LEAST_GRID_SCALE 6
#define FARTHEST 16384 /* from the frame, in its pixels */

/* Whole above 1, so that all pixels are as large. */
static const double scales[] = {1.0 / 32, 1.0 / 16, 1.0 / 8, 1.0 / 4, 1.0 / 2, 1,  2,  3,  4,  5,
                                6,        8,        10,      12,      16,      20, 24, 32, 48, 64};

struct _TpPixelView {
    GtkWidget parent_instance;
    TpPixelTools *tools;
    TpArtwork *artwork;
    bool grid, onion_skin;

    bool fits;
    int level;      /* in `scales` */
    TpVec2 corner;  /* the frame's top left, in the widget */
    TpIVec2 fitted; /* the frame's size when it was last placed */

    TpVec2 pointer;
    bool inside, panning, space_held;
    double wheel; /* what has not made a step yet */
};

G_DEFINE_FINAL_TYPE(TpPixelView, tp_pixel_view, GTK_TYPE_WIDGET)

static guint changed_signal;

static void announce(TpPixelView *self)
{
    gtk_widget_queue_draw(GTK_WIDGET(self));
    g_signal_emit(self, changed_signal, 0);
}

/* The camera */

double tp_pixel_view_scale(TpPixelView *self)
{
    return scales[self->level];
}

static int pixel_along(double distance, double scale)
{
    return (int)floor(CLAMP(distance / scale, -FARTHEST, FARTHEST));
}

static TpIVec2 pixel_at(TpPixelView *self, TpVec2 point)
{
    return (TpIVec2){pixel_along(point.x - self->corner.x, scales[self->level]),
                     pixel_along(point.y - self->corner.y, scales[self->level])};
}

bool tp_pixel_view_pointed(TpPixelView *self, TpIVec2 *at)
{
    TpRaster frame = tp_artwork_painted(self->artwork);
    *at = pixel_at(self, self->pointer);
    return self->inside && tp_area_holds(tp_raster_area(&frame), *at);
}

static void fit(TpPixelView *self)
{
    TpIVec2 size = self->fitted = tp_artwork_painted(self->artwork).size;
    double width = gtk_widget_get_width(GTK_WIDGET(self));
    double height = gtk_widget_get_height(GTK_WIDGET(self));
    self->fits = true;
    self->level = G_N_ELEMENTS(scales) - 1;
    while (self->level > 0 && (size.x * scales[self->level] > width - MARGIN ||
                               size.y * scales[self->level] > height - MARGIN))
        self->level--;
    self->corner = (TpVec2){(float)floor((width - size.x * scales[self->level]) / 2),
                            (float)floor((height - size.y * scales[self->level]) / 2)};
}

static void zoom_about(TpPixelView *self, int steps, TpVec2 point)
{
    double before = scales[self->level];
    self->level = CLAMP(self->level + steps, 0, (int)G_N_ELEMENTS(scales) - 1);
    float factor = (float)(scales[self->level] / before);
    self->corner = (TpVec2){roundf(point.x + (self->corner.x - point.x) * factor),
                            roundf(point.y + (self->corner.y - point.y) * factor)};
    self->fits = false;
}

void tp_pixel_view_zoom(TpPixelView *self, int steps)
{
    if (steps == 0)
        fit(self);
    else
        zoom_about(self, steps,
                   (TpVec2){(float)gtk_widget_get_width(GTK_WIDGET(self)) / 2,
                            (float)gtk_widget_get_height(GTK_WIDGET(self)) / 2});
    announce(self);
}

static gboolean announce_on_tick(GtkWidget *widget, GdkFrameClock *clock, void *data)
{
    announce(TP_PIXEL_VIEW(widget));
    return G_SOURCE_REMOVE;
}

/* No label can be changed in the middle of an allocation. */
static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    if (!TP_PIXEL_VIEW(widget)->fits)
        return;
    fit(TP_PIXEL_VIEW(widget));
    gtk_widget_add_tick_callback(widget, announce_on_tick, NULL, NULL);
}

static void on_replaced(TpPixelView *self)
{
    TpIVec2 size = tp_artwork_painted(self->artwork).size;
    if (size.x != self->fitted.x || size.y != self->fitted.y)
        tp_pixel_view_zoom(self, 0);
}

/* Drawing */

void tp_pixel_view_show(TpPixelView *self, bool grid, bool onion_skin)
{
    self->grid = grid;
    self->onion_skin = onion_skin;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void trace(TpPixelView *self, cairo_t *cairo, TpArea area, double inset)
{
    double scale = scales[self->level];
    cairo_rectangle(cairo, area.x * scale + inset, area.y * scale + inset,
                    area.width * scale - 2 * inset, area.height * scale - 2 * inset);
}

static void draw_checks(cairo_t *cairo)
{
    cairo_surface_t *checks = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 2 * CHECK, 2 * CHECK);
    cairo_t *inner = cairo_create(checks);
    cairo_set_source_rgb(inner, 0.27, 0.27, 0.29);
    cairo_paint(inner);
    cairo_set_source_rgb(inner, 0.32, 0.32, 0.34);
    cairo_rectangle(inner, 0, 0, CHECK, CHECK);
    cairo_rectangle(inner, CHECK, CHECK, CHECK, CHECK);
    cairo_fill(inner);
    cairo_destroy(inner);
    cairo_set_source_surface(cairo, checks, 0, 0);
    cairo_pattern_set_extend(cairo_get_source(cairo), CAIRO_EXTEND_REPEAT);
    cairo_paint(cairo);
    cairo_surface_destroy(checks);
}

static void draw_frames(TpPixelView *self, cairo_t *cairo)
{
    int chosen = tp_artwork_chosen(self->artwork), count = tp_artwork_frame_count(self->artwork);
    cairo_save(cairo);
    cairo_scale(cairo, scales[self->level], scales[self->level]);
    if (self->onion_skin && count > 2)
        tp_artwork_draw(self->artwork, cairo, (chosen + 1) % count, 0.15);
    if (self->onion_skin && count > 1)
        tp_artwork_draw(self->artwork, cairo, (chosen + count - 1) % count, 0.3);
    tp_artwork_draw(self->artwork, cairo, chosen, 1);
    cairo_restore(cairo);
}

static void draw_grid(cairo_t *cairo, int scale)
{
    double left, top, right, bottom;
    cairo_clip_extents(cairo, &left, &top, &right, &bottom);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.2);
    for (int x = (int)left / scale * scale; x < right; x += scale)
        cairo_rectangle(cairo, x, top, 1, bottom - top);
    cairo_fill(cairo);
    for (int y = (int)top / scale * scale; y < bottom; y += scale)
        cairo_rectangle(cairo, left, y, right - left, 1);
    cairo_fill(cairo);
}

static void draw_marks(TpPixelView *self, cairo_t *cairo)
{
    TpArea selection = tp_pixel_tools_selection(self->tools);
    TpIVec2 at;
    if (tp_pixel_view_pointed(self, &at) && !tp_area_holds(selection, at)) {
        trace(self, cairo, tp_pixel_tools_tip(self->tools, at), 0.5);
        tp_ink_stroke(cairo, TP_INK_WHITE, 1);
    }
    if (selection.width == 0)
        return;
    trace(self, cairo, selection, -0.5);
    cairo_set_line_width(cairo, 1);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_BUTT);
    cairo_set_source_rgb(cairo, 0, 0, 0);
    cairo_stroke_preserve(cairo);
    cairo_set_dash(cairo, (double[]){4}, 1, 0.5);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_stroke(cairo);
}

static void snapshot(GtkWidget *widget, GtkSnapshot *to)
{
    TpPixelView *self = TP_PIXEL_VIEW(widget);
    TpRaster frame = tp_artwork_painted(self->artwork);
    cairo_t *cairo = gtk_snapshot_append_cairo(
        to, &GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)));
    cairo_translate(cairo, self->corner.x, self->corner.y);
    cairo_save(cairo);
    trace(self, cairo, tp_raster_area(&frame), 0);
    cairo_clip(cairo);
    draw_checks(cairo);
    draw_frames(self, cairo);
    if (self->grid && scales[self->level] >= LEAST_GRID_SCALE)
        draw_grid(cairo, (int)scales[self->level]);
    cairo_restore(cairo);
    draw_marks(self, cairo);
    cairo_destroy(cairo);
}

/* The pointer and the keys */

static TpTouch touch_of(TpPixelView *self, GtkGestureDrag *drag)
{
    GdkModifierType keys = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(drag));
    guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(drag));
    return (TpTouch){pixel_at(self, self->pointer), button == GDK_BUTTON_SECONDARY,
                     keys & GDK_SHIFT_MASK, keys & GDK_CONTROL_MASK};
}

static void on_drag_begin(TpPixelView *self, double x, double y, GtkGestureDrag *drag)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    self->pointer = (TpVec2){(float)x, (float)y};
    self->panning = self->space_held || gtk_gesture_single_get_current_button(
                                            GTK_GESTURE_SINGLE(drag)) == GDK_BUTTON_MIDDLE;
    if (!self->panning)
        tp_pixel_tools_press(self->tools, touch_of(self, drag));
}

static void on_drag_update(TpPixelView *self, double right, double down, GtkGestureDrag *drag)
{
    double x, y;
    gtk_gesture_drag_get_start_point(drag, &x, &y);
    TpVec2 before = self->pointer;
    self->pointer = (TpVec2){(float)(x + right), (float)(y + down)};
    if (self->panning) {
        self->corner.x += roundf(self->pointer.x) - roundf(before.x);
        self->corner.y += roundf(self->pointer.y) - roundf(before.y);
        self->fits = false;
    } else {
        tp_pixel_tools_drag(self->tools, touch_of(self, drag));
    }
    announce(self);
}

static void on_drag_end(TpPixelView *self)
{
    self->panning = false;
    tp_pixel_tools_release(self->tools);
}

static void on_motion(TpPixelView *self, double x, double y)
{
    if (self->panning)
        return;
    self->pointer = (TpVec2){(float)x, (float)y};
    self->inside = true;
    bool moves =
        tp_area_holds(tp_pixel_tools_selection(self->tools), pixel_at(self, self->pointer));
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), self->space_held ? "grab"
                                                      : moves          ? "move"
                                                                       : "crosshair");
    announce(self);
}

static void on_leave(TpPixelView *self)
{
    self->inside = false;
    announce(self);
}

static gboolean on_scroll(TpPixelView *self, double right, double down)
{
    self->wheel -= down;
    int steps = (int)self->wheel;
    self->wheel -= steps;
    zoom_about(self, steps, self->pointer);
    announce(self);
    return TRUE;
}

static gboolean on_key_pressed(TpPixelView *self, guint key)
{
    TpIVec2 way = {(key == GDK_KEY_Right) - (key == GDK_KEY_Left),
                   (key == GDK_KEY_Down) - (key == GDK_KEY_Up)};
    self->space_held |= key == GDK_KEY_space;
    if (way.x || way.y)
        tp_pixel_tools_nudge(self->tools, way);
    return way.x || way.y || key == GDK_KEY_space;
}

static void on_key_released(TpPixelView *self, guint key)
{
    self->space_held &= key != GDK_KEY_space;
}

static void on_focus_left(TpPixelView *self)
{
    self->space_held = false;
}

/* The widget */

static void finalize(GObject *object)
{
    g_object_unref(TP_PIXEL_VIEW(object)->tools);
    G_OBJECT_CLASS(tp_pixel_view_parent_class)->finalize(object);
}

static void tp_pixel_view_class_init(TpPixelViewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = snapshot;
    widget_class->size_allocate = size_allocate;
    gtk_widget_class_set_css_name(widget_class, "pixelview");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    changed_signal = g_signal_new("changed", TP_TYPE_PIXEL_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void tp_pixel_view_init(TpPixelView *self)
{
    self->fits = self->grid = true;
    g_object_set(self, "focusable", TRUE, "hexpand", TRUE, "vexpand", TRUE, NULL);
    tp_set_accessible_name(self, "Pixel canvas");
    void *drag = tp_add_controller(self, gtk_gesture_drag_new());
    gtk_gesture_single_set_button(drag, 0);
    TP_CONNECT(drag, "drag-begin", on_drag_begin);
    TP_CONNECT(drag, "drag-update", on_drag_update);
    TP_CONNECT(drag, "drag-end", on_drag_end);
    void *motion = tp_add_controller(self, gtk_event_controller_motion_new());
    TP_CONNECT(motion, "motion", on_motion);
    TP_CONNECT(motion, "leave", on_leave);
    void *wheel = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
    TP_CONNECT(tp_add_controller(self, wheel), "scroll", on_scroll);
    void *keys = tp_add_controller(self, gtk_event_controller_key_new());
    TP_CONNECT(keys, "key-pressed", on_key_pressed);
    TP_CONNECT(keys, "key-released", on_key_released);
    TP_CONNECT(tp_add_controller(self, gtk_event_controller_focus_new()), "leave", on_focus_left);
}

TpPixelView *tp_pixel_view_new(TpPixelTools *tools)
{
    TpPixelView *self = g_object_new(TP_TYPE_PIXEL_VIEW, NULL);
    self->tools = g_object_ref(tools);
    self->artwork = tp_pixel_tools_artwork(tools);
    TP_CONNECT(self->artwork, "replaced", on_replaced);
    TP_CONNECT(self->artwork, "changed", gtk_widget_queue_draw);
    TP_CONNECT(tools, "changed", gtk_widget_queue_draw);
    return self;
}

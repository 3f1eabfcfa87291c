#include "flame-chart.h"

#include "figures.h"
#include "flames.h"

#include <math.h>

/* Pixels */
#define RULER 17
#define ROW 18
#define LANE_GAP 5
#define GUTTER 44 /* for the lanes' names */
#define MARGIN 6
#define TICK_SPACING 80
#define LEAST_LABEL 26

#define WHEEL_ZOOM 1.3

struct _TpFlameChart {
    GtkDrawingArea parent_instance;
    const TpProfile *profile;
    TpFlames *flames; /* NULL with no profile */
    TpZoneId highlighted;
    double scrolled; /* pixels downwards */
    double pointer_x;
    double pressed_start, pressed_scrolled;
    bool dragged;
};

G_DEFINE_FINAL_TYPE(TpFlameChart, tp_flame_chart, GTK_TYPE_DRAWING_AREA)

/* Places */

static double plot_width(TpFlameChart *self)
{
    return MAX(gtk_widget_get_width(GTK_WIDGET(self)) - GUTTER - MARGIN, 1);
}

static double pixel_time(TpFlameChart *self)
{
    return self->flames->span / plot_width(self);
}

static double x_of(TpFlameChart *self, double time)
{
    return GUTTER + (time - self->flames->start) / pixel_time(self);
}

static const TpFlameLane *lane_at(const TpFlameChart *self, unsigned index)
{
    return &g_array_index(self->flames->lanes, TpFlameLane, index);
}

static double y_of(const TpFlameChart *self, unsigned row)
{
    unsigned gaps = 0;
    while (gaps + 1 < self->flames->lanes->len && lane_at(self, gaps + 1)->first_row <= row)
        gaps++;
    return RULER + 2 + row * ROW + gaps * LANE_GAP - round(self->scrolled);
}

static double hidden_below(TpFlameChart *self)
{
    return y_of(self, self->flames->rows) + 2 - gtk_widget_get_height(GTK_WIDGET(self));
}

static void scroll_to(TpFlameChart *self, double scrolled)
{
    self->scrolled = 0;
    self->scrolled = MAX(MIN(scrolled, hidden_below(self)), 0);
}

static const TpFlame *flame_at(TpFlameChart *self, double x, double y)
{
    for (unsigned row = 0; self->flames && y >= RULER && x >= GUTTER && row < self->flames->rows;
         row++) {
        if (y >= y_of(self, row) && y < y_of(self, row) + ROW)
            return tp_flames_at(self->flames, row,
                                self->flames->start + (x - GUTTER) * pixel_time(self),
                                2 * pixel_time(self));
    }
    return NULL;
}

/* Drawing */

static void draw_ruler(TpFlameChart *self, cairo_t *cairo, int width, int height)
{
    const TpFlames *flames = self->flames;
    double step = tp_round_step(TICK_SPACING * pixel_time(self));
    for (int64_t tick = (int64_t)ceil((flames->start - flames->busy_start) / step);; tick++) {
        double time = (double)tick * step;
        double x = floor(x_of(self, flames->busy_start + time));
        if (x > width - MARGIN)
            return;
        tp_chart_set_ink(GTK_WIDGET(self), cairo, 0.1f);
        cairo_rectangle(cairo, x, 3, 1, height);
        cairo_fill(cairo);
        bool fine = flames->start + flames->span < 1e6;
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(digits, sizeof digits, "%.10g", round(time) / (fine ? 1e3 : 1e6));
        g_autofree char *text = g_strconcat(digits, fine ? " µs" : " ms", NULL);
        tp_chart_set_ink(GTK_WIDGET(self), cairo, 0.55f);
        if (x < width - 40)
            tp_chart_text(GTK_WIDGET(self), cairo, text, x + 4, RULER / 2.0 + 1, 0, -1);
    }
}

static void draw_lanes(TpFlameChart *self, cairo_t *cairo, int width)
{
    for (unsigned i = 0; i < self->flames->lanes->len; i++) {
        const TpFlameLane *lane = lane_at(self, i);
        double y = y_of(self, lane->first_row);
        tp_chart_set_ink(GTK_WIDGET(self), cairo, 0.1f);
        cairo_rectangle(cairo, 0, y - 3, width, i > 0);
        cairo_fill(cairo);
        g_autofree char *worker = g_strdup_printf("Job %u", lane->thread);
        const char *name = lane->thread == 0                ? "Main"
                           : lane->thread == TP_PROFILE_GPU ? "GPU"
                                                            : worker;
        tp_chart_set_ink(GTK_WIDGET(self), cairo, 0.6f);
        tp_chart_text(GTK_WIDGET(self), cairo, name, MARGIN, y + ROW / 2.0 - 1, 0, -1);
    }
}

static void draw_flame(TpFlameChart *self, cairo_t *cairo, const TpZoneRecord *record, double left,
                       double right, double y)
{
    const TpZoneName *name = tp_profile_name(self->profile, record->id);
    bool dimmed = self->highlighted && self->highlighted != record->id;
    GdkRGBA colour = tp_zone_colour(name);
    colour.alpha = dimmed ? 0.3f : 1;
    gdk_cairo_set_source_rgba(cairo, &colour);
    double width = right - left - (right - left >= 3);
    cairo_rectangle(cairo, left, y, width, ROW - 1);
    cairo_fill(cairo);

    /* A sum of scattered calls has a broken edge. */
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.45);
    for (int x = 0; record->calls > 1 && x + 3 < width; x += 6)
        cairo_rectangle(cairo, left + x, y + ROW - 3, 3, 2);
    cairo_fill(cairo);
    if (width < LEAST_LABEL)
        return;

    g_autofree char *calls = tp_figure_text(TP_FIGURE_COUNT, record->calls);
    g_autofree char *title = g_strconcat(name->name, record->calls > 1 ? " ×" : NULL, calls, NULL);
    g_autofree char *time = tp_figure_text(TP_FIGURE_TIME, (double)record->duration / 1e6);
    if (dimmed)
        tp_chart_set_ink(GTK_WIDGET(self), cairo, 0.6f);
    else
        cairo_set_source_rgba(cairo, 0, 0, 0, 0.88);
    double middle = y + (ROW - 1) / 2.0;
    double used = tp_chart_text(GTK_WIDGET(self), cairo, title, left + 4, middle, 0, width - 6);
    if (!dimmed)
        cairo_set_source_rgba(cairo, 0, 0, 0, 0.55);
    if (width - used > 62)
        tp_chart_text(GTK_WIDGET(self), cairo, time, left + used + 10, middle, 0, -1);
}

/* No pixel is drawn twice, however many zones share it. */
static void draw_flames(TpFlameChart *self, cairo_t *cairo, int width, int height)
{
    unsigned row = G_MAXUINT;
    double y = 0;
    double drawn_to = 0;
    for (guint i = 0; i < self->flames->flames->len; i++) {
        const TpFlame *flame = &g_array_index(self->flames->flames, TpFlame, i);
        if (flame->row != row) {
            row = flame->row;
            y = y_of(self, row);
            drawn_to = GUTTER;
        }
        double left = floor(x_of(self, (double)flame->record.start));
        double end = x_of(self, (double)(flame->record.start + flame->record.duration));
        double right = MIN(MAX(floor(end), left + 1), width - MARGIN);
        left = MAX(left, drawn_to);
        if (right <= left || y + ROW < RULER || y > height)
            continue;
        draw_flame(self, cairo, &flame->record, left, right, y);
        drawn_to = right;
    }
}

static void draw_scrollbar(TpFlameChart *self, cairo_t *cairo, int width, int height)
{
    double seen = height - RULER;
    double all = seen + self->scrolled + hidden_below(self);
    if (all <= seen + 2)
        return;
    tp_chart_set_ink(GTK_WIDGET(self), cairo, 0.35f);
    cairo_rectangle(cairo, width - 4, RULER + self->scrolled * seen / all, 3, seen * seen / all);
    cairo_fill(cairo);
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, void *unused)
{
    TpFlameChart *self = TP_FLAME_CHART(area);
    if (!self->flames)
        return;
    scroll_to(self, self->scrolled);
    draw_ruler(self, cairo, width, height);
    cairo_rectangle(cairo, 0, RULER, width, height);
    cairo_clip(cairo);
    draw_lanes(self, cairo, width);
    draw_flames(self, cairo, width, height);
    draw_scrollbar(self, cairo, width, height);
}

/* Input */

static void view_changed(TpFlameChart *self)
{
    g_autofree char *span = tp_figure_text(TP_FIGURE_TIME, self->flames->span / 1e6);
    g_autofree char *description = g_strdup_printf("%s in view", span);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   description, -1);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

/* Returns false if there is nothing to study. */
static bool hold(TpFlameChart *self)
{
    if (self->flames)
        g_signal_emit_by_name(self, "held");
    return self->flames != NULL;
}

static gboolean on_scroll(GtkEventController *wheel, double dx, double dy, TpFlameChart *self)
{
    if (!hold(self))
        return FALSE;
    if (gtk_event_controller_scroll_get_unit(GTK_EVENT_CONTROLLER_SCROLL(wheel)) ==
        GDK_SCROLL_UNIT_SURFACE) {
        dx /= 2 * ROW;
        dy /= 2 * ROW;
    }
    TpFlames *flames = self->flames;
    tp_flames_view(flames, flames->start + dx * 2 * ROW * pixel_time(self), flames->span);
    if (gtk_event_controller_get_current_event_state(wheel) & GDK_SHIFT_MASK ||
        self->pointer_x < GUTTER)
        scroll_to(self, self->scrolled + dy * 2 * ROW);
    else
        tp_flames_zoom(flames, pow(WHEEL_ZOOM, -dy), (self->pointer_x - GUTTER) / plot_width(self));
    view_changed(self);
    return TRUE;
}

static void on_motion(TpFlameChart *self, double x, double y)
{
    self->pointer_x = x;
}

static void on_drag_begin(TpFlameChart *self, double x, double y)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    self->dragged = false;
    if (!hold(self))
        return;
    self->pressed_start = self->flames->start;
    self->pressed_scrolled = self->scrolled;
}

static void on_drag_update(TpFlameChart *self, double dx, double dy)
{
    self->dragged |= hypot(dx, dy) > 3;
    if (!self->flames || !self->dragged)
        return;
    tp_flames_view(self->flames, self->pressed_start - dx * pixel_time(self), self->flames->span);
    scroll_to(self, self->pressed_scrolled - dy);
    view_changed(self);
}

static void on_released(TpFlameChart *self, int presses, double x, double y)
{
    if (!self->flames || self->dragged)
        return;
    const TpFlame *flame = flame_at(self, x, y);
    if (presses == 1) {
        g_signal_emit_by_name(self, "chosen", flame ? flame->record.id : 0);
    } else if (flame) {
        double duration = (double)flame->record.duration;
        tp_flames_view(self->flames, (double)flame->record.start - duration / 20, duration * 1.1);
        g_signal_emit_by_name(self, "chosen", 0);
        view_changed(self);
    } else {
        tp_flame_chart_zoom(self, 0);
    }
}

static gboolean on_key(TpFlameChart *self, guint key, guint code, GdkModifierType state)
{
    int across = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    if (!(across || down) || !hold(self))
        return FALSE;
    tp_flames_view(self->flames, self->flames->start + across * self->flames->span / 8,
                   self->flames->span);
    scroll_to(self, self->scrolled + down * ROW);
    view_changed(self);
    return TRUE;
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                              GtkTooltip *tooltip)
{
    TpFlameChart *self = TP_FLAME_CHART(widget);
    const TpFlame *flame = flame_at(self, x, y);
    if (!flame)
        return FALSE;
    const TpZoneRecord *record = &flame->record;
    g_autofree char *total = tp_figure_text(TP_FIGURE_TIME, (double)record->duration / 1e6);
    g_autofree char *own = tp_figure_text(TP_FIGURE_TIME, (double)record->self / 1e6);
    g_autofree char *calls = tp_figure_text(TP_FIGURE_COUNT, record->calls);
    g_autofree char *markup = g_markup_printf_escaped(
        "<b>%s</b>\n%s, of which %s its own%s%s", tp_profile_name(self->profile, record->id)->name,
        total, own, record->calls > 1 ? "\nCalls summed here: " : "",
        record->calls > 1 ? calls : "");
    gtk_tooltip_set_markup(tooltip, markup);
    return TRUE;
}

/* The widget */

void tp_flame_chart_show(TpFlameChart *self, const TpProfile *profile, unsigned first,
                         unsigned count)
{
    g_clear_pointer(&self->flames, tp_flames_free);
    self->profile = profile;
    gtk_widget_queue_draw(GTK_WIDGET(self));
    if (!profile || count == 0)
        return;
    self->flames = tp_flames_new(profile, first, count);
    view_changed(self);
}

void tp_flame_chart_highlight(TpFlameChart *self, TpZoneId id)
{
    self->highlighted = id;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void tp_flame_chart_zoom(TpFlameChart *self, double factor)
{
    if (!hold(self))
        return;
    TpFlames *flames = self->flames;
    if (factor > 0)
        tp_flames_zoom(flames, factor, 0.5);
    else
        tp_flames_view(flames, flames->busy_start, flames->length - flames->busy_start);
    view_changed(self);
}

static void finalize(GObject *object)
{
    g_clear_pointer(&TP_FLAME_CHART(object)->flames, tp_flames_free);
    G_OBJECT_CLASS(tp_flame_chart_parent_class)->finalize(object);
}

static void tp_flame_chart_class_init(TpFlameChartClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->query_tooltip = query_tooltip;
    gtk_widget_class_set_css_name(widget_class, "flamechart");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    g_signal_new("held", TP_TYPE_FLAME_CHART, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
    g_signal_new("chosen", TP_TYPE_FLAME_CHART, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 1, G_TYPE_UINT);
}

static void tp_flame_chart_init(TpFlameChart *self)
{
    g_object_set(self, "has-tooltip", TRUE, "focusable", TRUE, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    void *wheel = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    void *motion = gtk_event_controller_motion_new();
    void *drag = gtk_gesture_drag_new();
    void *click = gtk_gesture_click_new();
    void *keys = gtk_event_controller_key_new();
    g_signal_connect(wheel, "scroll", G_CALLBACK(on_scroll), self);
    g_signal_connect_swapped(motion, "enter", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), self);
    void *controllers[] = {wheel, motion, drag, click, keys};
    for (size_t i = 0; i < G_N_ELEMENTS(controllers); i++)
        gtk_widget_add_controller(GTK_WIDGET(self), controllers[i]);
}

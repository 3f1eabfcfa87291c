#include "frame-graph.h"

#include "figures.h"

#include <inttypes.h>
#include <math.h>

#define BUDGET_MS (1000.0 / 60)
#define LEGEND_HEIGHT 16
#define LEAST_HEIGHT_WITH_LEGEND 56

/* A young profile is not stretched further than this many frames would be. */
#define LEAST_BARS 120

struct _TpFrameGraph {
    GtkDrawingArea parent_instance;
    const TpProfile *profile;
    unsigned first, count;
    TpZoneId counter;
    double pressed_x;
};

G_DEFINE_FINAL_TYPE(TpFrameGraph, tp_frame_graph, GTK_TYPE_DRAWING_AREA)

static unsigned frame_count(const TpFrameGraph *self)
{
    return self->profile ? self->profile->frames->len : 0;
}

static double bar_width(TpFrameGraph *self)
{
    return (double)gtk_widget_get_width(GTK_WIDGET(self)) / MAX(frame_count(self), LEAST_BARS);
}

/* A low graph has no room for its legend. */
static int top_of(TpFrameGraph *self)
{
    return gtk_widget_get_height(GTK_WIDGET(self)) >= LEAST_HEIGHT_WITH_LEGEND ? LEGEND_HEIGHT : 0;
}

static double left_of(TpFrameGraph *self, unsigned index)
{
    return gtk_widget_get_width(GTK_WIDGET(self)) - (frame_count(self) - index) * bar_width(self);
}

/* A bar may be thinner than a pixel, and one aims at the tall ones: `reach` is how many pixels
 * aside a taller one is taken instead. */
static unsigned index_at(TpFrameGraph *self, double x, double reach)
{
    double last = frame_count(self) - 1;
    double at = (x - left_of(self, 0)) / bar_width(self);
    double aside = bar_width(self) < reach ? reach / bar_width(self) : 0;
    unsigned best = (unsigned)CLAMP(at, 0, last);
    for (unsigned i = (unsigned)CLAMP(at - aside, 0, last); i <= CLAMP(at + aside, 0, last); i++) {
        if (tp_profile_frame(self->profile, i)->cpu > tp_profile_frame(self->profile, best)->cpu)
            best = i;
    }
    return best;
}

/* Drawing */

static int compare_times(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* The milliseconds at the top. A few spikes run off it, rather than flatten the rest. */
static double scale_of(const TpFrameGraph *self)
{
    int64_t times[TP_PROFILE_FRAMES];
    unsigned count = MIN(frame_count(self), TP_PROFILE_FRAMES);
    for (unsigned i = 0; i < count; i++)
        times[i] =
            MAX(tp_profile_frame(self->profile, i)->cpu, tp_profile_frame(self->profile, i)->gpu);
    qsort(times, count, sizeof *times, compare_times);
    size_t high = (count - 1) * 95 / 100;
    return tp_round_step(MAX((double)times[high] * 1.2e-6, 0.01));
}

static void draw_bars(TpFrameGraph *self, cairo_t *cairo, int height, double pixels_a_nanosecond)
{
    double gap = bar_width(self) >= 4;
    int64_t below[TP_PROFILE_FRAMES] = {0};
    for (TpZoneKind kind = 0; kind < TP_ZONE_GPU; kind++) {
        for (unsigned i = 0; i < frame_count(self); i++) {
            int64_t time = tp_profile_frame(self->profile, i)->cpu_by_kind[kind];
            double bottom = MAX(height - (double)below[i] * pixels_a_nanosecond, top_of(self));
            below[i] += time;
            double top = MAX(height - (double)below[i] * pixels_a_nanosecond, top_of(self));
            double left = floor(left_of(self, i));
            if (top < bottom)
                cairo_rectangle(cairo, left, top, MAX(floor(left_of(self, i + 1)) - left - gap, 1),
                                bottom - top);
        }
        GdkRGBA colour = tp_kind_colour(kind);
        gdk_cairo_set_source_rgba(cairo, &colour);
        cairo_fill(cairo);
    }
}

/* `shares` of the height, for each frame; NaN leaves a gap. */
static void draw_line(TpFrameGraph *self, cairo_t *cairo, int height, const double *shares,
                      TpZoneKind kind)
{
    for (unsigned i = 0; i < frame_count(self); i++) {
        if (isnan(shares[i]))
            cairo_new_sub_path(cairo);
        else
            cairo_line_to(cairo, left_of(self, i) + bar_width(self) / 2,
                          height - 1 - MIN(shares[i], 1) * (height - 1 - top_of(self)));
    }
    GdkRGBA colour = tp_kind_colour(kind);
    gdk_cairo_set_source_rgba(cairo, &colour);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_BEVEL);
    cairo_set_line_width(cairo, 1.25);
    cairo_stroke(cairo);
}

static void draw_lines(TpFrameGraph *self, cairo_t *cairo, int height, double scale)
{
    double shares[TP_PROFILE_FRAMES];
    for (unsigned i = 0; i < frame_count(self); i++) {
        int64_t gpu = tp_profile_frame(self->profile, i)->gpu;
        shares[i] = gpu > 0 ? (double)gpu / 1e6 / scale : NAN;
    }
    draw_line(self, cairo, height, shares, TP_ZONE_GPU);
    if (!self->counter)
        return;
    double least = 0;
    double most = G_MINDOUBLE;
    for (unsigned i = 0; i < frame_count(self); i++) {
        shares[i] = tp_profile_counter(tp_profile_frame(self->profile, i), self->counter);
        least = fmin(least, shares[i]);
        most = fmax(most, shares[i]);
    }
    for (unsigned i = 0; i < frame_count(self); i++)
        shares[i] = (shares[i] / 2 - least / 2) / (most / 2 - least / 2) * 0.9;
    draw_line(self, cairo, height, shares, TP_ZONE_COUNTER);
}

/* Of the kinds that take enough to be seen. */
static void draw_legend(TpFrameGraph *self, cairo_t *cairo, int width)
{
    static const char *const titles[] = {"Engine",    "Systems",  "Scripts",
                                         "Functions", "Commands", "GPU"};
    GtkWidget *widget = GTK_WIDGET(self);
    tp_chart_set_ink(widget, cairo, 0.15f);
    cairo_rectangle(cairo, 0, LEGEND_HEIGHT - 1, width, 1);
    cairo_fill(cairo);
    double x = width - 6;
    for (TpZoneKind kind = TP_ZONE_GPU + 1; kind-- > 0 && x > 110;) {
        unsigned seen = 0;
        for (unsigned i = 0; i < frame_count(self); i++) {
            const TpProfileFrame *frame = tp_profile_frame(self->profile, i);
            seen +=
                (kind == TP_ZONE_GPU ? frame->gpu : frame->cpu_by_kind[kind]) * 100 > frame->cpu;
        }
        if (seen * 50 <= frame_count(self))
            continue;
        tp_chart_set_ink(widget, cairo, 0.6f);
        x -= tp_chart_text(widget, cairo, titles[kind], x, LEGEND_HEIGHT / 2.0 - 1, 1, -1) + 8;
        GdkRGBA colour = tp_kind_colour(kind);
        gdk_cairo_set_source_rgba(cairo, &colour);
        cairo_arc(cairo, x, LEGEND_HEIGHT / 2.0 - 1, 3.5, 0, 2 * G_PI);
        cairo_fill(cairo);
        x -= 14;
    }
}

/* On the window's colour, since it may stand on the bars. */
static void draw_tag(GtkWidget *widget, cairo_t *cairo, const char *text, double x, double y)
{
    GdkRGBA paper = {0};
    gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), "window_bg_color", &paper);
    paper.alpha *= 0.85f;
    gdk_cairo_set_source_rgba(cairo, &paper);
    cairo_rectangle(cairo, x, round(y) - 7,
                    tp_chart_text(widget, cairo, text, x + 5, y, 0, -1) + 10, 14);
    cairo_fill(cairo);
    tp_chart_set_ink(widget, cairo, 0.7f);
    tp_chart_text(widget, cairo, text, x + 5, y, 0, -1);
}

static void draw_budget(GtkWidget *widget, cairo_t *cairo, int width, double y)
{
    tp_chart_set_ink(widget, cairo, 0.55f);
    cairo_set_dash(cairo, (double[]){3, 3}, 2, 0);
    cairo_set_line_width(cairo, 1);
    cairo_move_to(cairo, 0, floor(y) + 0.5);
    cairo_line_to(cairo, width, floor(y) + 0.5);
    cairo_stroke(cairo);
    draw_tag(widget, cairo, "60 Hz", 56, MAX(y, 7));
}

static void draw_choice(TpFrameGraph *self, cairo_t *cairo, int height)
{
    double left = floor(left_of(self, self->first)) - 1;
    double right = MAX(floor(left_of(self, self->first + self->count)), left + 2) + 1;
    tp_chart_set_ink(GTK_WIDGET(self), cairo, 0.16f);
    cairo_rectangle(cairo, left, top_of(self), right - left, height);
    cairo_fill(cairo);
    tp_chart_set_ink(GTK_WIDGET(self), cairo, 0.9f);
    cairo_rectangle(cairo, left, top_of(self), 1, height);
    cairo_rectangle(cairo, right - 1, top_of(self), 1, height);
    cairo_fill(cairo);
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, void *unused)
{
    TpFrameGraph *self = TP_FRAME_GRAPH(area);
    if (frame_count(self) == 0)
        return;
    double scale = scale_of(self);
    double pixels_a_millisecond = (height - top_of(self)) / scale;
    draw_bars(self, cairo, height, pixels_a_millisecond / 1e6);
    draw_lines(self, cairo, height, scale);
    if (self->count > 0)
        draw_choice(self, cairo, height);
    if (top_of(self) > 0)
        draw_legend(self, cairo, width);
    if (scale > BUDGET_MS)
        draw_budget(GTK_WIDGET(self), cairo, width, height - BUDGET_MS * pixels_a_millisecond);
    g_autofree char *top = tp_figure_text(TP_FIGURE_TIME, scale);
    draw_tag(GTK_WIDGET(self), cairo, top, 0, 7);
}

/* Input */

static void on_drag_update(TpFrameGraph *self, double dx, double dy)
{
    if (frame_count(self) == 0)
        return;
    bool is_click = fabs(dx) < 3;
    unsigned from = index_at(self, self->pressed_x, is_click ? 2 : 0);
    unsigned to = is_click ? from : index_at(self, self->pressed_x + dx, 0);
    g_signal_emit_by_name(self, "chosen", MIN(from, to), MAX(from, to) - MIN(from, to) + 1);
}

static void on_drag_begin(TpFrameGraph *self, double x, double y)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    self->pressed_x = x;
    on_drag_update(self, 0, 0);
}

static gboolean query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                              GtkTooltip *tooltip)
{
    TpFrameGraph *self = TP_FRAME_GRAPH(widget);
    if (frame_count(self) == 0 || x < left_of(self, 0))
        return FALSE;
    const TpProfileFrame *frame = tp_profile_frame(self->profile, index_at(self, x, 2));
    g_autofree char *cpu = tp_figure_text(TP_FIGURE_TIME, (double)frame->cpu / 1e6);
    g_autofree char *gpu = tp_figure_text(TP_FIGURE_TIME, (double)frame->gpu / 1e6);
    g_autofree char *text = g_strdup_printf("Frame %" PRIu64 "\nCPU %s%s%s", frame->step, cpu,
                                            frame->gpu ? "\nGPU " : "", frame->gpu ? gpu : "");
    gtk_tooltip_set_text(tooltip, text);
    return TRUE;
}

void tp_frame_graph_show(TpFrameGraph *self, const TpProfile *profile, unsigned first,
                         unsigned count)
{
    self->profile = profile;
    self->first = first;
    self->count = count;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

void tp_frame_graph_plot(TpFrameGraph *self, TpZoneId counter)
{
    self->counter = counter;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void tp_frame_graph_class_init(TpFrameGraphClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->query_tooltip = query_tooltip;
    gtk_widget_class_set_css_name(widget_class, "framegraph");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    g_signal_new("chosen", TP_TYPE_FRAME_GRAPH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 2, G_TYPE_UINT, G_TYPE_UINT);
}

static void tp_frame_graph_init(TpFrameGraph *self)
{
    g_object_set(self, "has-tooltip", TRUE, "focusable", TRUE, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw, NULL, NULL);
    GtkGesture *drag = gtk_gesture_drag_new();
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_drag_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_drag_update), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
}

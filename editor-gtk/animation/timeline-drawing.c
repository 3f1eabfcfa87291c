#include "timeline-private.h"

#include "chart.h"

#include <string.h>
#include <tephra/ease.h>
#include <tephra/field-path.h>

#define KEY_RADIUS 5.5
#define CURVE_PITCH 2 /* between the points of an eased curve */
#define MOST_CURVE_POINTS 400

typedef struct {
    TpTimeline *timeline;
    GtkWidget *widget;
    const TpSheet *sheet;
    cairo_t *cairo;
    double width, height;
    GdkRGBA ground, accent, warning, error;
} Drawing;

static void use(const Drawing *drawing, GdkRGBA color, float opacity)
{
    color.alpha *= opacity;
    gdk_cairo_set_source_rgba(drawing->cairo, &color);
}

static void ink(const Drawing *drawing, float opacity)
{
    tp_chart_set_ink(drawing->widget, drawing->cairo, opacity);
}

static void fill(const Drawing *drawing, double x, double y, double width, double height)
{
    cairo_rectangle(drawing->cairo, x, y, width, height);
    cairo_fill(drawing->cairo);
}

static double write_text(const Drawing *drawing, const char *text, double x, double y, double room)
{
    return tp_chart_text(drawing->widget, drawing->cairo, text, x, y, 0, room);
}

/* Cairo's coordinates have a limited range. */
static double x_of(const Drawing *drawing, double time)
{
    return CLAMP(tp_timeline_x(drawing->timeline, time), -1e5, 1e5);
}

static bool shows(const Drawing *drawing, double from, double to)
{
    return to > TP_NAMES_WIDTH - KEY_RADIUS && from < drawing->width + KEY_RADIUS;
}

static const char *number_text(char text[G_ASCII_DTOSTR_BUF_SIZE], double number)
{
    return g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, "%.7g", number + 0.0);
}

/* Rows */

static void name_track(const Drawing *drawing, const TpClipTrack *track, double y)
{
    TpReader *reader = tp_connection_reader(tp_item_file_connection(drawing->timeline->file));
    bool is_known = tp_track_field(reader, track, &(TpField){0});
    const char *dot = strchr(track->field, '.');
    g_autofree char *component = g_strndup(track->field, dot ? dot - track->field : 0);
    double room = TP_NAMES_WIDTH - 20;
    if (is_known)
        ink(drawing, 0.95f);
    else
        use(drawing, drawing->error, 1);
    double taken = write_text(drawing, dot ? dot + 1 : track->field, 12, y, room) + 6;
    g_autofree char *owner = track->target && *track->target
                                 ? g_strdup_printf("%s · %s", track->target, component)
                                 : g_strdup(component);
    ink(drawing, 0.45f);
    if (room - taken > 16)
        write_text(drawing, owner, 12 + taken, y, room - taken);
}

static void draw_name(const Drawing *drawing, unsigned row, double top, double bottom)
{
    if (row == drawing->sheet->row) {
        use(drawing, drawing->accent, 0.22f);
        fill(drawing, 0, top, TP_NAMES_WIDTH, bottom - top);
    }
    ink(drawing, 0.07f);
    fill(drawing, 0, bottom - 1, drawing->timeline->shows_curves ? TP_NAMES_WIDTH : drawing->width,
         1);
    ink(drawing, tp_sheet_items(drawing->sheet, row)->len ? 0.95f : 0.5f);
    if (row < TP_ROW_TRACKS)
        write_text(drawing, row == TP_ROW_FRAMES ? "Frames" : "Events", 12, (top + bottom) / 2, -1);
    else
        name_track(drawing, tp_sheet_track(drawing->sheet, row), (top + bottom) / 2);
}

/* Returns false if there is none, or no room for it. */
static bool draw_picture(const Drawing *drawing, TpRect rect, double x, double y, double side)
{
    TpIVec2 size = tp_timeline_texture_size(drawing->timeline);
    if (rect.width <= 0 || rect.height <= 0)
        rect = (TpRect){0, 0, size.x, size.y};
    if (size.x == 0 || side < 6)
        return false;
    cairo_t *cairo = drawing->cairo;
    double scale = side / fmaxf(fmaxf(rect.width, rect.height), 1);
    cairo_save(cairo);
    cairo_translate(cairo, round(x), round(y - rect.height * scale / 2));
    cairo_scale(cairo, scale, scale);
    cairo_set_source_surface(cairo, tp_timeline_picture(drawing->timeline), -rect.x, -rect.y);
    cairo_pattern_set_filter(cairo_get_source(cairo),
                             scale >= 1 ? CAIRO_FILTER_NEAREST : CAIRO_FILTER_GOOD);
    fill(drawing, 0, 0, rect.width, rect.height);
    cairo_restore(cairo);
    return true;
}

static void draw_frames(const Drawing *drawing, double top)
{
    const GPtrArray *frames = drawing->sheet->clip->frames;
    double end = 0, middle = top + TP_FRAMES_HEIGHT / 2.0;
    for (guint i = 0; i < frames->len; i++) {
        const TpClipFrame *frame = frames->pdata[i];
        double left = round(x_of(drawing, end));
        end += frame->seconds;
        double width = round(x_of(drawing, end)) - left - 1;
        if (!shows(drawing, left, left + width) || width < 0)
            continue;
        if (tp_sheet_is_selected(drawing->sheet, frame))
            use(drawing, drawing->accent, 0.55f);
        else
            ink(drawing, 0.13f);
        fill(drawing, left, top + 2, fmax(width, 1), TP_FRAMES_HEIGHT - 5);
        bool has_picture = draw_picture(drawing, frame->rect, left + 2, middle,
                                        fmin(width - 4, TP_FRAMES_HEIGHT - 8));
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        ink(drawing, 0.6f);
        if (!has_picture && width > 20)
            write_text(drawing, number_text(text, i + 1), left + 4, middle, -1);
    }
}

static void draw_events(const Drawing *drawing, double top)
{
    const GPtrArray *events = drawing->sheet->clip->events;
    cairo_t *cairo = drawing->cairo;
    for (guint i = 0; i < events->len; i++) {
        const TpClipEvent *event = events->pdata[i];
        double x = round(x_of(drawing, event->time)) + 0.5;
        double next = i + 1 < events->len ? x_of(drawing, *tp_item_time(events->pdata[i + 1]))
                                          : drawing->width;
        if (!shows(drawing, x, x))
            continue;
        cairo_move_to(cairo, x, top + 18);
        cairo_line_to(cairo, x - 4.5, top + 12);
        cairo_line_to(cairo, x - 4.5, top + 4);
        cairo_line_to(cairo, x + 4.5, top + 4);
        cairo_line_to(cairo, x + 4.5, top + 12);
        bool is_selected = tp_sheet_is_selected(drawing->sheet, event);
        use(drawing, is_selected ? drawing->accent : drawing->warning, 1);
        cairo_fill(cairo);
        ink(drawing, 0.7f);
        if (next - x > 34)
            write_text(drawing, event->name, x + 8, top + TP_ROW_HEIGHT / 2.0, next - x - 16);
    }
}

/* A square steps, a diamond goes straight, and a disc is eased. It leaves the path. */
static void key_shape(cairo_t *cairo, uint32_t ease, double x, double y, double radius)
{
    if (ease == TP_KEY_STEP) {
        cairo_rectangle(cairo, x - radius * 0.8, y - radius * 0.8, radius * 1.6, radius * 1.6);
    } else if (ease == TP_EASE_LINEAR) {
        cairo_move_to(cairo, x - radius * 1.1, y);
        cairo_line_to(cairo, x, y - radius * 1.1);
        cairo_line_to(cairo, x + radius * 1.1, y);
        cairo_line_to(cairo, x, y + radius * 1.1);
        cairo_close_path(cairo);
    } else {
        cairo_new_sub_path(cairo);
        cairo_arc(cairo, x, y, radius * 0.9, 0, 2 * G_PI);
    }
}

/* In the colour that is in use, unless it is selected. */
static void draw_key(const Drawing *drawing, const TpClipKey *key, double y)
{
    cairo_t *cairo = drawing->cairo;
    double x = round(x_of(drawing, key->time)) + 0.5;
    if (!shows(drawing, x, x))
        return;
    bool is_selected = tp_sheet_is_selected(drawing->sheet, key);
    cairo_save(cairo);
    if (is_selected && !drawing->timeline->shows_curves)
        use(drawing, drawing->accent, 1);
    key_shape(cairo, key->ease, x, y, KEY_RADIUS + is_selected);
    cairo_fill_preserve(cairo);
    if (is_selected)
        ink(drawing, 1);
    else
        use(drawing, drawing->ground, 1);
    cairo_set_line_width(cairo, is_selected ? 1.5 : 1);
    cairo_stroke(cairo);
    cairo_restore(cairo);
}

/* A bar joins two keys between which the value moves. */
static void draw_keys(const Drawing *drawing, const GPtrArray *keys, double top)
{
    double y = top + TP_ROW_HEIGHT / 2.0 - 0.5;
    ink(drawing, 0.2f);
    for (guint i = 1; i < keys->len; i++) {
        const TpClipKey *from = keys->pdata[i - 1], *to = keys->pdata[i];
        double left = x_of(drawing, from->time), right = x_of(drawing, to->time);
        if (shows(drawing, left, right) && from->ease != TP_KEY_STEP &&
            !json_node_equal(from->value, to->value))
            fill(drawing, left, y - 1.5, right - left, 3);
    }
    ink(drawing, 0.85f);
    for (guint i = 0; i < keys->len; i++)
        draw_key(drawing, keys->pdata[i], y);
}

static void draw_lane(const Drawing *drawing, unsigned row, double top, double bottom)
{
    if (row == drawing->sheet->row) {
        use(drawing, drawing->accent, 0.07f);
        fill(drawing, 0, top, drawing->width, bottom - top);
    }
    if (row == TP_ROW_FRAMES)
        draw_frames(drawing, top);
    else if (row == TP_ROW_EVENTS)
        draw_events(drawing, top);
    else
        draw_keys(drawing, tp_sheet_items(drawing->sheet, row), top);
}

static void draw_rows(const Drawing *drawing,
                      void (*draw)(const Drawing *, unsigned, double, double))
{
    for (unsigned row = 0; row < tp_sheet_rows(drawing->sheet); row++) {
        double top = tp_timeline_row_top(drawing->timeline, row);
        double bottom = tp_timeline_row_top(drawing->timeline, row + 1);
        if (bottom > TP_RULER_HEIGHT && top < drawing->height)
            draw(drawing, row, top, bottom);
    }
}

/* Curves */

static double y_of(const Drawing *drawing, const TpClipKey *key, unsigned part)
{
    double parts[4];
    tp_value_parts(&drawing->timeline->curves.field, key->value, parts);
    return CLAMP(tp_timeline_curve_y(drawing->timeline, parts[part]), -1e5, 1e5);
}

static void trace_curve(const Drawing *drawing, const GPtrArray *keys, unsigned part)
{
    cairo_t *cairo = drawing->cairo;
    const TpClipKey *from = keys->pdata[0];
    double x = x_of(drawing, from->time), y = y_of(drawing, from, part);
    cairo_move_to(cairo, fmin(x, 0), y);
    cairo_line_to(cairo, x, y);
    for (guint i = 1; i < keys->len; from = keys->pdata[i++]) {
        const TpClipKey *to = keys->pdata[i];
        double across = x_of(drawing, to->time) - x, down = y_of(drawing, to, part) - y;
        bool is_eased = from->ease != TP_KEY_STEP && from->ease != TP_EASE_LINEAR;
        int points = is_eased ? (int)fmin(across / CURVE_PITCH, MOST_CURVE_POINTS) : 0;
        for (int point = 1; point < points; point++) {
            float share = (float)point / (float)points;
            cairo_line_to(cairo, x + across * share, y + down * tp_ease(from->ease, share));
        }
        if (from->ease == TP_KEY_STEP)
            cairo_line_to(cairo, x + across, y);
        cairo_line_to(cairo, x += across, y += down);
    }
    cairo_line_to(cairo, fmax(x, drawing->width), y);
}

static void draw_scale(const Drawing *drawing)
{
    const TpCurves *curves = &drawing->timeline->curves;
    double step = tp_decimal_step((curves->high - curves->low) * 18 /
                                  fmax(drawing->height - TP_RULER_HEIGHT, 18));
    for (int line = 0; line < 100; line++) {
        double value = (ceil(curves->low / step) + line) * step;
        double y = round(tp_timeline_curve_y(drawing->timeline, value));
        if (!(y > TP_RULER_HEIGHT + 6))
            return;
        ink(drawing, value == 0 ? 0.25f : 0.08f);
        fill(drawing, 0, y, drawing->width, 1);
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        ink(drawing, 0.55f);
        tp_chart_text(drawing->widget, drawing->cairo, number_text(text, value), drawing->width - 6,
                      y - 6, 1, -1);
    }
}

static void draw_curves(const Drawing *drawing)
{
    static const GdkRGBA colors[] = {{0.96f, 0.38f, 0.32f, 1},
                                     {0.2f, 0.78f, 0.48f, 1},
                                     {0.38f, 0.63f, 0.92f, 1},
                                     {0.75f, 0.6f, 0.85f, 1}};
    const TpCurves *curves = &drawing->timeline->curves;
    if (curves->parts == 0) {
        ink(drawing, 0.55f);
        tp_chart_text(drawing->widget, drawing->cairo, "Choose a track of numbers, with keys",
                      (TP_NAMES_WIDTH + drawing->width) / 2,
                      (TP_RULER_HEIGHT + drawing->height) / 2, 0.5, -1);
        return;
    }
    draw_scale(drawing);
    const GPtrArray *keys = tp_sheet_items(drawing->sheet, drawing->sheet->row);
    g_auto(GStrv) names = g_strsplit(tp_kind_part_names(curves->field.kind), "|", -1);
    double legend = TP_NAMES_WIDTH + TP_LANE_MARGIN + 10;
    for (unsigned part = 0; part < curves->parts; part++) {
        use(drawing, curves->parts == 1 ? drawing->accent : colors[part], 1);
        if (curves->parts > 1)
            legend += write_text(drawing, names[part], legend, TP_RULER_HEIGHT + 9, -1) + 8;
        trace_curve(drawing, keys, part);
        cairo_set_line_width(drawing->cairo, 1.8);
        cairo_stroke(drawing->cairo);
        for (guint i = 0; i < keys->len; i++)
            draw_key(drawing, keys->pdata[i], y_of(drawing, keys->pdata[i], part));
    }
}

/* The whole */

static void draw_ruler(const Drawing *drawing)
{
    TpTimeline *timeline = drawing->timeline;
    double tick = tp_timeline_tick(timeline);
    int64_t every = (int64_t)fmax(round(tp_decimal_step(44 / timeline->scale) / tick), 1);
    int64_t first = (int64_t)(timeline->start / tick) / every * every;
    for (int64_t i = first; x_of(drawing, (double)i * tick) < drawing->width; i++) {
        double x = round(x_of(drawing, (double)i * tick));
        bool is_named = i % every == 0;
        ink(drawing, 0.3f);
        fill(drawing, x, TP_RULER_HEIGHT - (is_named ? 10 : 4), 1, is_named ? 10 : 4);
        if (!is_named)
            continue;
        ink(drawing, 0.06f);
        fill(drawing, x, TP_RULER_HEIGHT, 1, drawing->height);
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        ink(drawing, 0.65f);
        write_text(drawing, number_text(text, (double)i * tick), x + 4, 9, -1);
    }
}

static void draw_playhead(const Drawing *drawing)
{
    cairo_t *cairo = drawing->cairo;
    double x = round(x_of(drawing, drawing->timeline->playhead)) + 0.5;
    use(drawing, drawing->timeline->recording ? drawing->error : drawing->accent, 1);
    fill(drawing, x - 0.5, TP_RULER_HEIGHT - 4, 1, drawing->height);
    cairo_move_to(cairo, x, TP_RULER_HEIGHT);
    cairo_line_to(cairo, x - 6, TP_RULER_HEIGHT - 8);
    cairo_line_to(cairo, x + 6, TP_RULER_HEIGHT - 8);
    cairo_fill(cairo);
}

static void draw_box(const Drawing *drawing)
{
    TpVec2 from = drawing->timeline->origin, to = drawing->timeline->pointer;
    cairo_rectangle(drawing->cairo, roundf(from.x) + 0.5, roundf(from.y) + 0.5,
                    roundf(to.x - from.x), roundf(to.y - from.y));
    use(drawing, drawing->accent, 0.15f);
    cairo_fill_preserve(drawing->cairo);
    use(drawing, drawing->accent, 1);
    cairo_set_line_width(drawing->cairo, 1);
    cairo_stroke(drawing->cairo);
}

static void draw_scroll_mark(const Drawing *drawing)
{
    TpTimeline *timeline = drawing->timeline;
    double room = drawing->height - TP_RULER_HEIGHT;
    double whole = tp_timeline_row_top(timeline, tp_sheet_rows(drawing->sheet)) -
                   tp_timeline_row_top(timeline, 0);
    ink(drawing, 0.35f);
    if (whole > room)
        fill(drawing, TP_NAMES_WIDTH - 5, TP_RULER_HEIGHT + timeline->scroll * room / whole, 3,
             room * room / whole);
}

static void clip_to(const Drawing *drawing, double left, double top)
{
    cairo_reset_clip(drawing->cairo);
    cairo_rectangle(drawing->cairo, left, top, drawing->width - left, drawing->height - top);
    cairo_clip(drawing->cairo);
}

void tp_timeline_draw(TpTimeline *self, cairo_t *cairo)
{
    GtkWidget *widget = GTK_WIDGET(self);
    Drawing drawing = {self,
                       widget,
                       self->sheet,
                       cairo,
                       gtk_widget_get_width(widget),
                       gtk_widget_get_height(widget)};
    GtkStyleContext *style = gtk_widget_get_style_context(widget);
    gtk_style_context_lookup_color(style, "view_bg_color", &drawing.ground);
    gtk_style_context_lookup_color(style, "accent_color", &drawing.accent);
    gtk_style_context_lookup_color(style, "warning_color", &drawing.warning);
    gtk_style_context_lookup_color(style, "error_color", &drawing.error);

    /* The clip's own time stands out from what lies before and after it. */
    clip_to(&drawing, TP_NAMES_WIDTH, 0);
    double zero = round(x_of(&drawing, 0));
    use(&drawing, drawing.ground, 1);
    fill(&drawing, zero, TP_RULER_HEIGHT,
         round(x_of(&drawing, tp_clip_length(self->sheet->clip))) - zero, drawing.height);
    use(&drawing, drawing.error, self->recording ? 0.25f : 0);
    fill(&drawing, 0, 0, drawing.width, TP_RULER_HEIGHT);
    draw_ruler(&drawing);
    draw_playhead(&drawing);

    clip_to(&drawing, TP_NAMES_WIDTH, TP_RULER_HEIGHT);
    if (self->shows_curves)
        draw_curves(&drawing);
    else
        draw_rows(&drawing, draw_lane);
    if (self->drag == TP_TIMELINE_BOX && self->dragged)
        draw_box(&drawing);
    clip_to(&drawing, 0, TP_RULER_HEIGHT);
    draw_rows(&drawing, draw_name);
    draw_scroll_mark(&drawing);

    clip_to(&drawing, 0, 0);
    ink(&drawing, 0.14f);
    fill(&drawing, TP_NAMES_WIDTH - 1, 0, 1, drawing.height);
    fill(&drawing, 0, TP_RULER_HEIGHT - 1, drawing.width, 1);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *length =
        g_strconcat(number_text(text, tp_clip_length(self->sheet->clip)), " s", NULL);
    ink(&drawing, 0.55f);
    if (tp_clip_length(self->sheet->clip) > TP_MIN_CLIP_SECONDS)
        write_text(&drawing, length, 12, TP_RULER_HEIGHT / 2.0, -1);
}

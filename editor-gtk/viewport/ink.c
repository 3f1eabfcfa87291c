#include "ink.h"

#define NOTE_OFFSET 18
#define NOTE_PADDING 5

/* cairo's coordinates are fixed-point numbers, and wrap round not far past this. */
#define FARTHEST 4e6f

cairo_t *tp_ink_begin(TpIVec2 size)
{
    cairo_surface_t *recording = cairo_recording_surface_create(
        CAIRO_CONTENT_COLOR_ALPHA, &(cairo_rectangle_t){0, 0, size.x, size.y});
    cairo_t *cairo = cairo_create(recording);
    cairo_surface_destroy(recording);
    return cairo;
}

void tp_ink_end(cairo_t *cairo, GtkSnapshot *snapshot)
{
    cairo_surface_t *recording = cairo_get_target(cairo);
    double x, y, width, height;
    cairo_recording_surface_ink_extents(recording, &x, &y, &width, &height);
    if (width > 0 && height > 0) {
        cairo_t *shown =
            gtk_snapshot_append_cairo(snapshot, &GRAPHENE_RECT_INIT(x, y, width, height));
        cairo_set_source_surface(shown, recording, 0, 0);
        cairo_paint(shown);
        cairo_destroy(shown);
    }
    cairo_destroy(cairo);
}

GdkRGBA tp_ink_rgba(TpInk ink, float alpha)
{
    return (GdkRGBA){(ink >> 16) / 255.0f, (ink >> 8 & 255) / 255.0f, (ink & 255) / 255.0f, alpha};
}

void tp_ink_use(cairo_t *cairo, TpInk ink, double alpha)
{
    GdkRGBA rgba = tp_ink_rgba(ink, (float)alpha);
    gdk_cairo_set_source_rgba(cairo, &rgba);
}

static void stroke_edge(cairo_t *cairo, double width)
{
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.55);
    cairo_set_line_width(cairo, width + 2);
    cairo_stroke_preserve(cairo);
}

void tp_ink_stroke(cairo_t *cairo, TpInk ink, double width)
{
    stroke_edge(cairo, width);
    tp_ink_use(cairo, ink, 1);
    cairo_set_line_width(cairo, width);
    cairo_stroke(cairo);
}

void tp_ink_fill(cairo_t *cairo, TpInk ink)
{
    stroke_edge(cairo, 0);
    tp_ink_use(cairo, ink, 1);
    cairo_fill(cairo);
}

static TpVec2 locate(const TpCamera *camera, TpVec2 world_point)
{
    TpVec2 point = tp_camera_to_frame(camera, world_point);
    return (TpVec2){CLAMP(point.x, -FARTHEST, FARTHEST), CLAMP(point.y, -FARTHEST, FARTHEST)};
}

void tp_ink_path(cairo_t *cairo, const TpCamera *camera, const TpVec2 *points, size_t count)
{
    cairo_new_sub_path(cairo);
    for (size_t i = 0; i < count; i++) {
        TpVec2 point = locate(camera, points[i]);
        cairo_line_to(cairo, point.x, point.y);
    }
}

void tp_ink_polygon(cairo_t *cairo, const TpCamera *camera, const TpVec2 *points, size_t count)
{
    cairo_new_sub_path(cairo);
    for (size_t i = 0; i < count; i++) {
        TpVec2 point = locate(camera, points[i]);
        cairo_line_to(cairo, roundf(point.x), roundf(point.y));
    }
    cairo_close_path(cairo);
}

void tp_ink_rectangle(cairo_t *cairo, const TpCamera *camera, TpVec2 corner, TpVec2 opposite)
{
    TpVec2 corners[] = {corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}};
    tp_ink_polygon(cairo, camera, corners, G_N_ELEMENTS(corners));
}

void tp_ink_note(cairo_t *cairo, GtkWidget *widget, TpVec2 at, const char *text)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
    g_autoptr(PangoAttrList) style = pango_attr_list_new();
    pango_attr_list_insert(style, pango_attr_scale_new(PANGO_SCALE_SMALL));
    pango_layout_set_attributes(layout, style);
    int width, height;
    pango_layout_get_pixel_size(layout, &width, &height);
    double x = roundf(MIN(at.x + NOTE_OFFSET, gtk_widget_get_width(widget) - width - NOTE_OFFSET));
    double y =
        roundf(MIN(at.y + NOTE_OFFSET, gtk_widget_get_height(widget) - height - NOTE_OFFSET));

    cairo_rectangle(cairo, x - NOTE_PADDING, y - 2, width + 2 * NOTE_PADDING, height + 4);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.75);
    cairo_fill(cairo);
    cairo_move_to(cairo, x, y);
    tp_ink_use(cairo, TP_INK_WHITE, 1);
    pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
}

char *tp_ink_pair(TpVec2 pair, const char *between)
{
    char x[G_ASCII_DTOSTR_BUF_SIZE], y[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strconcat(g_ascii_formatd(x, sizeof x, "%.6g", pair.x + 0.0), between,
                       g_ascii_formatd(y, sizeof y, "%.6g", pair.y + 0.0), NULL);
}

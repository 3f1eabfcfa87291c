#include "chart.h"

#include <math.h>

GdkRGBA tp_kind_colour(TpZoneKind kind)
{
    /* Light enough for dark text, and strong enough for a white window. */
    static const GdkRGBA colours[] = {
        [TP_ZONE_STAGE] = {0.42f, 0.65f, 0.92f, 1},   [TP_ZONE_SYSTEM] = {0.72f, 0.58f, 0.92f, 1},
        [TP_ZONE_SCRIPT] = {0.40f, 0.80f, 0.55f, 1},  [TP_ZONE_FUNCTION] = {0.95f, 0.75f, 0.32f, 1},
        [TP_ZONE_COMMAND] = {0.66f, 0.67f, 0.70f, 1}, [TP_ZONE_GPU] = {0.96f, 0.50f, 0.52f, 1},
        [TP_ZONE_COUNTER] = {0.20f, 0.78f, 0.82f, 1},
    };
    return colours[kind];
}

GdkRGBA tp_zone_colour(const TpZoneName *name)
{
    GdkRGBA colour = tp_kind_colour(name->kind);
    unsigned hash = g_str_hash(name->name) * 2654435761u;
    float spread = name->kind == TP_ZONE_STAGE ? 0.1f : 0.04f; /* there are many stages */
    float hue, saturation, value;
    gtk_rgb_to_hsv(colour.red, colour.green, colour.blue, &hue, &saturation, &value);
    hue = fmodf(hue + 1 + spread * ((float)(hash >> 24) / 255 - 0.5f), 1);
    saturation *= 0.7f + 0.35f * (float)(hash >> 16 & 255) / 255;
    gtk_hsv_to_rgb(hue, saturation, value, &colour.red, &colour.green, &colour.blue);
    return colour;
}

void tp_chart_set_ink(GtkWidget *widget, cairo_t *cairo, float opacity)
{
    GdkRGBA ink;
    gtk_style_context_get_color(gtk_widget_get_style_context(widget), &ink);
    ink.alpha *= opacity;
    gdk_cairo_set_source_rgba(cairo, &ink);
}

double tp_chart_text(GtkWidget *widget, cairo_t *cairo, const char *text, double x, double y,
                     double side, double room)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, text);
    pango_layout_set_single_paragraph_mode(layout, TRUE);
    if (room >= 0) {
        pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
        pango_layout_set_width(layout, (int)room * PANGO_SCALE);
    }
    int width, height;
    pango_layout_get_pixel_size(layout, &width, &height);
    cairo_move_to(cairo, round(x - side * width), round(y - height / 2.0));
    pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
    return width;
}

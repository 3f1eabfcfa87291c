/* What spans the view is made of GTK's own nodes: a cairo surface of that size would have to be
 * painted and uploaded for every frame. */
#include "overlay.h"

#include "ink.h"

#define LEAST_GRID_SPACING 14
#define LINES_IN_MAJOR 4
#define ICON_SIZE 16

static void draw_grid_lines(GtkSnapshot *snapshot, const TpCamera *camera, double step,
                            bool upright)
{
    TpRect seen = tp_camera_visible(camera);
    double first = ceil((upright ? seen.x : seen.y) / step);
    int count = (upright ? camera->size.x : camera->size.y) / (step * camera->zoom) + 1;
    for (int i = 0; i < count; i++) {
        double line = first + i;
        TpVec2 at = tp_camera_to_frame(camera, (TpVec2){line * step, line * step});
        /* A middle grey shows on light scenes and on dark ones. */
        GdkRGBA color = {0.6f, 0.62f, 0.68f, fmod(line, LINES_IN_MAJOR) == 0 ? 0.2f : 0.08f};
        if (line == 0)
            color = tp_ink_rgba(upright ? TP_INK_Y : TP_INK_X, 0.4f);
        graphene_rect_t area = upright ? GRAPHENE_RECT_INIT(floorf(at.x), 0, 1, camera->size.y)
                                       : GRAPHENE_RECT_INIT(0, floorf(at.y), camera->size.x, 1);
        gtk_snapshot_append_color(snapshot, &color, &area);
    }
}

void tp_draw_grid(GtkSnapshot *snapshot, const TpCamera *camera, float size)
{
    double step = size;
    while (step * camera->zoom < LEAST_GRID_SPACING)
        step *= 2;
    draw_grid_lines(snapshot, camera, step, true);
    draw_grid_lines(snapshot, camera, step, false);
}

void tp_draw_frame(GtkSnapshot *snapshot, GtkWidget *widget, const TpCamera *camera, TpRect area,
                   const GdkRGBA *color, const char *title)
{
    TpVec2 low = tp_camera_to_frame(camera, (TpVec2){area.x, area.y + area.height});
    TpVec2 high = tp_camera_to_frame(camera, (TpVec2){area.x + area.width, area.y});
    graphene_rect_t frame =
        GRAPHENE_RECT_INIT(roundf(low.x) - 1, roundf(low.y) - 1, roundf(high.x) - roundf(low.x) + 2,
                           roundf(high.y) - roundf(low.y) + 2);
    graphene_rect_t near = GRAPHENE_RECT_INIT(-2, -2, camera->size.x + 4, camera->size.y + 4);
    GskRoundedRect border = {0};
    if (area.width <= 0 || !graphene_rect_intersection(&frame, &near, &border.bounds))
        return;
    gtk_snapshot_append_border(snapshot, &border, (float[]){1, 1, 1, 1},
                               (GdkRGBA[]){*color, *color, *color, *color});
    if (!title || !graphene_rect_contains_point(&near, &frame.origin))
        return;
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, title);
    g_autoptr(PangoAttrList) style = pango_attr_list_new();
    pango_attr_list_insert(style, pango_attr_scale_new(PANGO_SCALE_SMALL));
    pango_layout_set_attributes(layout, style);
    int height;
    pango_layout_get_pixel_size(layout, NULL, &height);
    float top = frame.origin.y - (frame.origin.y >= height ? height : 0);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(frame.origin.x + 4, top));
    gtk_snapshot_append_layout(snapshot, layout, color);
    gtk_snapshot_restore(snapshot);
}

void tp_draw_marker(GtkSnapshot *snapshot, GtkWidget *widget, TpVec2 at, const char *icon)
{
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(roundf(at.x) - ICON_SIZE / 2.0f,
                                                          roundf(at.y) - ICON_SIZE / 2.0f));
    GskRoundedRect disc;
    graphene_rect_t area = GRAPHENE_RECT_INIT(0, 0, ICON_SIZE, ICON_SIZE);
    graphene_rect_inset(&area, ICON_SIZE / 2.0f - TP_MARKER_RADIUS,
                        ICON_SIZE / 2.0f - TP_MARKER_RADIUS);
    gtk_snapshot_push_rounded_clip(snapshot,
                                   gsk_rounded_rect_init_from_rect(&disc, &area, TP_MARKER_RADIUS));
    gtk_snapshot_append_color(snapshot, &(GdkRGBA){0, 0, 0, 0.5f}, &area);
    gtk_snapshot_pop(snapshot);
    g_autoptr(GtkIconPaintable) picture = gtk_icon_theme_lookup_icon(
        gtk_icon_theme_get_for_display(gtk_widget_get_display(widget)), icon, NULL, ICON_SIZE,
        gtk_widget_get_scale_factor(widget), GTK_TEXT_DIR_LTR, 0);
    gtk_symbolic_paintable_snapshot_symbolic(GTK_SYMBOLIC_PAINTABLE(picture), snapshot, ICON_SIZE,
                                             ICON_SIZE, &(GdkRGBA){1, 1, 1, 0.85f}, 1);
    gtk_snapshot_restore(snapshot);
}

/* A selected entity's outline keeps in step with the picture, which its marker does not. */
static TpVec2 place_of(const TpSurveyed *surveyed, const TpMarker *marker, TpSelection *selection)
{
    bool is_selected = tp_selection_has(selection, marker->id);
    for (unsigned i = 0; is_selected && i < surveyed->outlines->len; i++) {
        const TpOutline *outline = &g_array_index(surveyed->outlines, TpOutline, i);
        if (g_str_equal(outline->id, marker->id))
            return tp_place_in_world(&outline->place).position;
    }
    return marker->position;
}

void tp_draw_markers(GtkSnapshot *snapshot, GtkWidget *widget, const TpCamera *camera,
                     const TpSurveyed *surveyed, TpSelection *selection)
{
    for (unsigned i = 0; i < surveyed->markers->len; i++) {
        const TpMarker *marker = &g_array_index(surveyed->markers, TpMarker, i);
        if (marker->icon)
            tp_draw_marker(snapshot, widget,
                           tp_camera_to_frame(camera, place_of(surveyed, marker, selection)),
                           marker->icon);
    }
}

const char *tp_marker_at(const TpSurveyed *surveyed, const TpCamera *camera, TpVec2 point)
{
    for (unsigned i = surveyed->markers->len; i-- > 0;) {
        const TpMarker *marker = &g_array_index(surveyed->markers, TpMarker, i);
        if (tp_distance(point, tp_camera_to_frame(camera, marker->position)) <= TP_MARKER_RADIUS)
            return marker->id;
    }
    return NULL;
}

void tp_draw_outlines(cairo_t *cairo, const TpCamera *camera, const TpSurveyed *surveyed)
{
    for (unsigned i = 0; i < surveyed->outlines->len; i++) {
        const TpOutline *outline = &g_array_index(surveyed->outlines, TpOutline, i);
        TpVec2 corners[4];
        tp_outline_corners(outline, corners);
        TpVec2 origin = tp_camera_to_frame(camera, corners[0]);
        cairo_new_sub_path(cairo);
        if (outline->has_bounds)
            tp_ink_polygon(cairo, camera, corners, G_N_ELEMENTS(corners));
        else if (fabsf(origin.x) + fabsf(origin.y) < 1e6f)
            cairo_arc(cairo, origin.x, origin.y, TP_MARKER_RADIUS + 3, 0, 2 * G_PI);
        cairo_close_path(cairo);
    }
    tp_ink_stroke(cairo, TP_INK_SELECTED, 2);
}

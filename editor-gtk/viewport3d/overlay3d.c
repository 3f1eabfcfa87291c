#include "overlay3d.h"

#include "viewport/ink.h"
#include "viewport/overlay.h"

#define ARROW 14
#define KNOB 5
#define FARTHEST 1e6f /* cairo's coordinates wrap round not far past this */
#define BRACKET 0.22f /* of each edge of a selected box, at either end */
#define COMPASS_ARM 28
#define COMPASS_KNOB 9
#define COMPASS_MARGIN 50 /* from the corner to its middle */

static const TpInk axis_inks[] = {TP_INK_X, TP_INK_Y, TP_INK_BLUE};

/* Markers */

static bool locate_marker(const TpSighting *marker, const TpCamera3D *camera, TpVec2 *at)
{
    return marker->icon && marker->place.alive &&
           tp_camera3d_to_frame(camera, marker->place.world.position, at) &&
           fabsf(at->x) + fabsf(at->y) < FARTHEST;
}

static int compare_depths(const void *first, const void *second, void *camera)
{
    float a = tp_camera3d_depth(camera, (*(TpSighting *const *)first)->place.world.position);
    float b = tp_camera3d_depth(camera, (*(TpSighting *const *)second)->place.world.position);
    return (a < b) - (a > b);
}

static GPtrArray *farthest_first(const TpSurveyed3D *surveyed, const TpCamera3D *camera)
{
    GPtrArray *markers = g_ptr_array_new();
    for (unsigned i = 0; i < surveyed->markers->len; i++)
        g_ptr_array_add(markers, &g_array_index(surveyed->markers, TpSighting, i));
    g_ptr_array_sort_with_data(markers, compare_depths, (void *)camera);
    return markers;
}

void tp_draw_markers3d(GtkSnapshot *snapshot, GtkWidget *widget, const TpCamera3D *camera,
                       const TpSurveyed3D *surveyed)
{
    g_autoptr(GPtrArray) markers = farthest_first(surveyed, camera);
    for (unsigned i = 0; i < markers->len; i++) {
        const TpSighting *marker = markers->pdata[i];
        TpVec2 at;
        if (locate_marker(marker, camera, &at))
            tp_draw_marker(snapshot, widget, at, marker->icon);
    }
}

const char *tp_marker3d_at(const TpSurveyed3D *surveyed, const TpCamera3D *camera, TpVec2 point)
{
    g_autoptr(GPtrArray) markers = farthest_first(surveyed, camera);
    for (unsigned i = markers->len; i-- > 0;) {
        const TpSighting *marker = markers->pdata[i];
        TpVec2 at;
        if (locate_marker(marker, camera, &at) && tp_distance(at, point) <= TP_MARKER_RADIUS)
            return marker->id;
    }
    return NULL;
}

/* Wires */

static void add_line(cairo_t *cairo, const TpCamera3D *camera, TpVec3 from, TpVec3 to)
{
    TpVec2 ends[2];
    if (!tp_camera3d_line_to_frame(camera, from, to, ends) ||
        !(fabsf(ends[0].x) + fabsf(ends[0].y) + fabsf(ends[1].x) + fabsf(ends[1].y) < FARTHEST))
        return;
    cairo_move_to(cairo, ends[0].x, ends[0].y);
    cairo_line_to(cairo, ends[1].x, ends[1].y);
}

/* The selection has only the corners of its box, so that a collider of that size shows too. */
static void add_wire(cairo_t *cairo, const TpCamera3D *camera, const TpSighting *sighting)
{
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(TpVec3));
    tp_wire_lines(&sighting->wire, &sighting->place.world, ends);
    for (unsigned i = 0; i < ends->len; i += 2) {
        TpVec3 from = g_array_index(ends, TpVec3, i), to = g_array_index(ends, TpVec3, i + 1);
        if (sighting->wire.role == TP_WIRE_BOUNDS) {
            add_line(cairo, camera, from, tp_vec3_mix(from, to, BRACKET));
            from = tp_vec3_mix(to, from, BRACKET);
        }
        add_line(cairo, camera, from, to);
    }
}

static void add_rings(cairo_t *cairo, const TpCamera3D *camera, const TpSurveyed3D *surveyed,
                      TpSelection *selection)
{
    for (unsigned i = 0; i < surveyed->markers->len; i++) {
        const TpSighting *marker = &g_array_index(surveyed->markers, TpSighting, i);
        TpVec2 at;
        cairo_new_sub_path(cairo);
        if (tp_selection_has(selection, marker->id) && locate_marker(marker, camera, &at))
            cairo_arc(cairo, at.x, at.y, TP_MARKER_RADIUS + 3, 0, 2 * G_PI);
    }
}

void tp_draw_wires(cairo_t *cairo, const TpCamera3D *camera, const TpSurveyed3D *surveyed,
                   TpSelection *selection)
{
    for (TpWireRole role = TP_WIRE_REACH + 1; role-- > 0;) {
        for (unsigned i = 0; i < surveyed->wires->len; i++) {
            const TpSighting *each = &g_array_index(surveyed->wires, TpSighting, i);
            /* The answer may be older than the selection. */
            bool is_selections = role == TP_WIRE_BOUNDS || role == TP_WIRE_REACH;
            if (each->wire.role == role && each->place.alive &&
                (!is_selections || tp_selection_has(selection, each->id)))
                add_wire(cairo, camera, each);
        }
        if (role == TP_WIRE_BOUNDS)
            break;
        TpColor color = tp_wire_color(role);
        cairo_set_source_rgba(cairo, color.r / 255.0, color.g / 255.0, color.b / 255.0, 0.85);
        cairo_set_line_width(cairo, 1.25);
        cairo_stroke(cairo);
    }
    add_rings(cairo, camera, surveyed, selection);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
    tp_ink_stroke(cairo, TP_INK_SELECTED, 2);
    cairo_set_line_cap(cairo, CAIRO_LINE_CAP_BUTT);
}

/* The gizmo */

static void add_points(cairo_t *cairo, const TpVec2 *points, unsigned count)
{
    cairo_new_sub_path(cairo);
    for (unsigned i = 0; i < count; i++)
        cairo_line_to(cairo, points[i].x, points[i].y);
}

static void draw_arm(cairo_t *cairo, TpGizmoKind kind, const TpVec2 ends[2], TpInk ink)
{
    float length = tp_distance(ends[0], ends[1]);
    cairo_save(cairo);
    cairo_translate(cairo, ends[0].x, ends[0].y);
    cairo_rotate(cairo, atan2f(ends[1].y - ends[0].y, ends[1].x - ends[0].x));
    cairo_move_to(cairo, TP_GIZMO3D_CENTRE, 0);
    cairo_line_to(cairo, length - KNOB, 0);
    tp_ink_stroke(cairo, ink, 2.5);
    if (kind == TP_GIZMO_SCALE) {
        cairo_rectangle(cairo, length - 2 * KNOB, -KNOB, 2 * KNOB, 2 * KNOB);
    } else {
        add_points(
            cairo,
            (TpVec2[]){{length + 2, 0}, {length - ARROW, -KNOB - 1}, {length - ARROW, KNOB + 1}},
            3);
        cairo_close_path(cairo);
    }
    tp_ink_fill(cairo, ink);
    cairo_restore(cairo);
}

static void draw_patch(cairo_t *cairo, TpInk ink)
{
    cairo_close_path(cairo);
    tp_ink_use(cairo, ink, 0.35);
    cairo_fill_preserve(cairo);
    tp_ink_stroke(cairo, ink, 1.5);
}

static void draw_grip(cairo_t *cairo, const TpGizmo3D *gizmo, const TpCamera3D *camera,
                      TpGrip3D grip, bool is_hot)
{
    TpVec2 points[TP_GIZMO3D_RING_SIDES + 1];
    unsigned count = tp_gizmo3d_outline(gizmo, camera, grip, points);
    TpInk ink = is_hot ? TP_INK_HOT : grip == TP_GRIP3D_VIEW ? TP_INK_WHITE : axis_inks[grip % 3];
    if (count == 1) {
        cairo_arc(cairo, points[0].x, points[0].y, TP_GIZMO3D_CENTRE - 1, 0, 2 * G_PI);
        draw_patch(cairo, ink);
    } else if (count == 2) {
        draw_arm(cairo, gizmo->kind, points, ink);
    } else if (count == 4) {
        add_points(cairo, points, count);
        draw_patch(cairo, ink);
    } else {
        add_points(cairo, points, count);
        tp_ink_stroke(cairo, ink, grip == TP_GRIP3D_VIEW && !is_hot ? 1.25 : 2.5);
    }
}

/* The slice that a ring has been turned through. */
static void draw_turn(cairo_t *cairo, const TpCamera3D *camera, const TpGizmoDrag3D *drag)
{
    TpVec3 pivot = drag->gizmo.pivot;
    float radius = (drag->grip == TP_GRIP3D_VIEW ? TP_GIZMO3D_OUTER_RING : TP_GIZMO3D_ARM) *
                   tp_camera3d_pixel_size(camera, pivot);
    TpVec3 arm =
        tp_vec3_scale(drag->is_edge_on ? drag->normal : tp_vec3_normalize(drag->start), radius);
    TpVec2 points[TP_GIZMO3D_RING_SIDES + 2];
    unsigned count = tp_camera3d_to_frame(camera, pivot, &points[0]);
    for (unsigned i = 0; count > 0 && i <= TP_GIZMO3D_RING_SIDES; i++) {
        TpQuat turn =
            tp_quat_around(drag->axis, fmodf(drag->turn, 360) * i / TP_GIZMO3D_RING_SIDES);
        count += tp_camera3d_to_frame(camera, tp_vec3_add(pivot, tp_quat_rotate(turn, arm)),
                                      &points[count]);
    }
    add_points(cairo, points, count);
    draw_patch(cairo, TP_INK_HOT);
}

/* The line that an arm is being dragged along. */
static void draw_rail(cairo_t *cairo, const TpCamera3D *camera, const TpGizmoDrag3D *drag)
{
    TpVec3 pivot = drag->gizmo.pivot;
    TpVec3 half = tp_vec3_scale(drag->axis, camera->size.x * tp_camera3d_pixel_size(camera, pivot));
    add_line(cairo, camera, tp_vec3_subtract(pivot, half), tp_vec3_add(pivot, half));
    tp_ink_use(cairo, axis_inks[drag->grip], 0.7);
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
}

void tp_draw_gizmo3d(cairo_t *cairo, const TpGizmo3D *gizmo, const TpCamera3D *camera, TpGrip3D hot,
                     const TpGizmoDrag3D *drag)
{
    if (drag) {
        if (gizmo->kind == TP_GIZMO_ROTATE)
            draw_turn(cairo, camera, drag);
        else if (drag->grip <= TP_GRIP3D_Z)
            draw_rail(cairo, camera, drag);
        draw_grip(cairo, gizmo->kind == TP_GIZMO_MOVE ? gizmo : &drag->gizmo, camera, drag->grip,
                  true);
        return;
    }
    for (TpGrip3D grip = TP_GRIP3D_NONE; grip-- > 0;)
        draw_grip(cairo, gizmo, camera, grip, grip == hot);
}

/* The compass */

TpVec3 tp_compass_direction(int knob)
{
    float sign = knob < 3 ? 1 : -1;
    return (TpVec3){knob % 3 == 0 ? sign : 0, knob % 3 == 1 ? sign : 0, knob % 3 == 2 ? sign : 0};
}

typedef struct {
    int number;
    TpVec2 at;
    float nearness;
} Knob;

static int compare_knobs(const void *first, const void *second)
{
    const Knob *a = first, *b = second;
    return (a->nearness > b->nearness) - (a->nearness < b->nearness);
}

/* The farthest first. Returns the middle. */
static TpVec2 place_knobs(const TpCamera3D *camera, Knob knobs[6])
{
    TpVec2 middle = {camera->size.x - COMPASS_MARGIN, COMPASS_MARGIN};
    for (int i = 0; i < 6; i++) {
        TpVec3 seen = tp_quat_rotate(tp_quat_inverse(camera->rotation), tp_compass_direction(i));
        knobs[i] =
            (Knob){i, {middle.x + seen.x * COMPASS_ARM, middle.y - seen.y * COMPASS_ARM}, seen.z};
    }
    qsort(knobs, 6, sizeof *knobs, compare_knobs);
    return middle;
}

int tp_compass_knob_at(const TpCamera3D *camera, TpVec2 point)
{
    Knob knobs[6];
    place_knobs(camera, knobs);
    for (int i = 6; i-- > 0;) {
        if (tp_distance(knobs[i].at, point) <= COMPASS_KNOB + 1)
            return knobs[i].number;
    }
    return -1;
}

static void draw_letter(cairo_t *cairo, GtkWidget *widget, TpVec2 at, char letter)
{
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, (char[]){letter, 0});
    g_autoptr(PangoAttrList) style = pango_attr_list_new();
    pango_attr_list_insert(style, pango_attr_size_new_absolute(12 * PANGO_SCALE));
    pango_attr_list_insert(style, pango_attr_weight_new(PANGO_WEIGHT_BOLD));
    pango_layout_set_attributes(layout, style);
    PangoRectangle ink;
    pango_layout_get_pixel_extents(layout, &ink, NULL);
    cairo_move_to(cairo, at.x - ink.x - ink.width / 2.0, at.y - ink.y - ink.height / 2.0);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.8);
    pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
}

void tp_draw_compass(cairo_t *cairo, GtkWidget *widget, const TpCamera3D *camera, int hot)
{
    Knob knobs[6];
    TpVec2 middle = place_knobs(camera, knobs);
    cairo_arc(cairo, middle.x, middle.y, COMPASS_ARM + COMPASS_KNOB + 3, 0, 2 * G_PI);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.35);
    cairo_fill(cairo);
    cairo_set_line_width(cairo, 2);
    for (const Knob *knob = knobs; knob < knobs + 6; knob++) {
        bool is_positive = knob->number < 3;
        TpInk ink = knob->number == hot ? TP_INK_HOT : axis_inks[knob->number % 3];
        tp_ink_use(cairo, ink, is_positive || knob->number == hot ? 1 : 0.45);
        add_points(cairo, (TpVec2[]){middle, knob->at}, is_positive ? 2 : 0);
        cairo_stroke(cairo);
        cairo_arc(cairo, knob->at.x, knob->at.y, COMPASS_KNOB - (is_positive ? 0 : 2), 0, 2 * G_PI);
        cairo_fill(cairo);
        if (is_positive)
            draw_letter(cairo, widget, knob->at, (char)('X' + knob->number));
    }
}

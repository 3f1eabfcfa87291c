/* The sand brush. Freehand strokes go to the game piece by piece, under one merge key; the other
 * shapes are only outlined until the button is let go. */
#include "ink.h"
#include "kit/nodes.h"
#include "kit/swatch.h"
#include "tool.h"

#include <tephra/materials.h>

G_DECLARE_FINAL_TYPE(TpSandTool, tp_sand_tool, TP, SAND_TOOL, TpTool)

struct _TpSandTool {
    TpTool parent_instance;
    TpPointer pointer;
    bool inside; /* the pointer is in the view */

    /* While the button is down. */
    char *merge;
    TpVec2 from; /* in the world: the press, or the end of the last piece of a stroke */
};

G_DEFINE_FINAL_TYPE(TpSandTool, tp_sand_tool, TP_TYPE_TOOL)

static TpSandBrush brush_of(TpSandTool *self)
{
    return tp_sand_palette_brush(tp_tool_workbench(TP_TOOL(self))->palette);
}

static bool is_outlined(TpBrushShape shape)
{
    return shape == TP_BRUSH_LINE || shape == TP_BRUSH_RECTANGLE || shape == TP_BRUSH_ELLIPSE;
}

static TpVec2 cell_at(TpVec2 point)
{
    return (TpVec2){floorf(point.x), floorf(point.y)};
}

static TpVec2 aim(TpSandTool *self, TpVec2 point)
{
    float grid = is_outlined(brush_of(self).shape) ? self->pointer.grid : 0;
    return grid > 0 ? (TpVec2){tp_round_to(point.x, grid), tp_round_to(point.y, grid)} : point;
}

/* The cells between the press and the pointer; with Shift, a square of them. */
static TpRect dragged_cells(TpSandTool *self)
{
    TpVec2 from = cell_at(aim(self, self->from));
    TpVec2 to = cell_at(aim(self, self->pointer.world));
    if (self->pointer.shift) {
        float side = fmaxf(fabsf(to.x - from.x), fabsf(to.y - from.y));
        to = (TpVec2){from.x + copysignf(side, to.x - from.x),
                      from.y + copysignf(side, to.y - from.y)};
    }
    /* Snapped corners lie between cells, and free ones in them. */
    float more = self->pointer.grid > 0 ? 0 : 1;
    return (TpRect){fminf(from.x, to.x), fminf(from.y, to.y), fabsf(to.x - from.x) + more,
                    fabsf(to.y - from.y) + more};
}

/* Takes `arguments`. */
static void paint(TpSandTool *self, const char *command, JsonObject *arguments)
{
    g_autoptr(JsonObject) all = arguments;
    TpSandBrush brush = brush_of(self);
    json_object_set_string_member(
        all, "material", brush.shape == TP_BRUSH_ERASER ? TP_EMPTY_MATERIAL : brush.material);
    json_object_set_string_member(all, "merge", self->merge);
    tp_connection_send(tp_context_connection(tp_tool_workbench(TP_TOOL(self))->context), command,
                       all, NULL, NULL);
}

static void send_stroke(TpSandTool *self)
{
    paint(self, "sand.paint",
          tp_object("from", tp_node_vector(aim(self, self->from)), "to",
                    tp_node_vector(aim(self, self->pointer.world)), "radius",
                    tp_node_number(brush_of(self).radius), NULL));
    self->from = self->pointer.world;
}

static void on_sampled(void *owner, JsonNode *result, TpReply *reply)
{
    const char *material = tp_json_string(tp_json_member(result, "material"));
    if (material)
        tp_sand_palette_choose(owner, material);
}

static void press(TpTool *tool, const TpPointer *pointer)
{
    TpSandTool *self = TP_SAND_TOOL(tool);
    TpWorkbench *workbench = tp_tool_workbench(tool);
    TpIVec2 size = tp_survey_get(workbench->survey)->sand;
    TpVec2 cell = cell_at(pointer->world);
    bool in_sand = cell.x >= 0 && cell.y >= 0 && cell.x < size.x && cell.y < size.y;
    TpBrushShape shape = brush_of(self).shape;
    self->pointer = *pointer;
    self->from = pointer->world;
    if (size.x == 0 || ((shape == TP_BRUSH_PICKER || shape == TP_BRUSH_FILL) && !in_sand))
        return;
    if (shape == TP_BRUSH_PICKER) {
        g_autoptr(JsonObject) arguments = tp_object("cell", tp_node_vector(cell), NULL);
        tp_connection_ask(tp_context_connection(workbench->context), "sand.sample", arguments,
                          workbench->palette, on_sampled);
        return;
    }
    self->merge = g_uuid_string_random();
    if (shape == TP_BRUSH_FILL)
        paint(self, "sand.flood", tp_object("cell", tp_node_vector(cell), NULL));
    else if (!is_outlined(shape))
        send_stroke(self);
}

static void drag(TpTool *tool, const TpPointer *pointer)
{
    TpSandTool *self = TP_SAND_TOOL(tool);
    TpBrushShape shape = brush_of(self).shape;
    self->pointer = *pointer;
    if (self->merge && (shape == TP_BRUSH_FREEHAND || shape == TP_BRUSH_ERASER) &&
        tp_distance(cell_at(self->from), cell_at(pointer->world)) > 0)
        send_stroke(self);
    tp_tool_redraw(tool);
}

static void cancel(TpTool *tool)
{
    g_clear_pointer(&TP_SAND_TOOL(tool)->merge, g_free);
    tp_tool_redraw(tool);
}

static void release(TpTool *tool, const TpPointer *pointer)
{
    TpSandTool *self = TP_SAND_TOOL(tool);
    TpBrushShape shape = brush_of(self).shape;
    drag(tool, pointer);
    if (self->merge && shape == TP_BRUSH_LINE)
        send_stroke(self);
    else if (self->merge && is_outlined(shape))
        paint(self, shape == TP_BRUSH_ELLIPSE ? "sand.ellipse" : "sand.fill",
              tp_object("rect", tp_node_rect(dragged_cells(self)), NULL));
    cancel(tool);
}

static const char *hover(TpTool *tool, const TpPointer *pointer)
{
    TpSandTool *self = TP_SAND_TOOL(tool);
    self->inside = pointer != NULL;
    if (pointer)
        self->pointer = *pointer;
    tp_tool_redraw(tool);
    return "crosshair";
}

/* Drawing */

static TpVec2 middle_of_cell(const TpCamera *camera, TpVec2 point)
{
    return tp_camera_to_frame(camera, (TpVec2){floorf(point.x) + 0.5f, floorf(point.y) + 0.5f});
}

static void trace_stroke(cairo_t *cairo, const TpCamera *camera, TpVec2 from, TpVec2 to,
                         float radius)
{
    from = middle_of_cell(camera, from);
    to = middle_of_cell(camera, to);
    double reach = (radius + 0.5) * camera->zoom;
    double angle = atan2f(to.y - from.y, to.x - from.x);
    cairo_arc(cairo, to.x, to.y, reach, angle - G_PI_2, angle + G_PI_2);
    cairo_arc(cairo, from.x, from.y, reach, angle + G_PI_2, angle + 3 * G_PI_2);
    cairo_close_path(cairo);
}

static void trace_ellipse(cairo_t *cairo, const TpCamera *camera, TpRect cells)
{
    TpVec2 points[64];
    const unsigned count = G_N_ELEMENTS(points);
    for (unsigned i = 0; i < count; i++) {
        float angle = (float)(2 * G_PI * i / count);
        points[i] = (TpVec2){cells.x + cells.width * (1 + cosf(angle)) / 2,
                             cells.y + cells.height * (1 + sinf(angle)) / 2};
    }
    tp_ink_path(cairo, camera, points, G_N_ELEMENTS(points));
    cairo_close_path(cairo);
}

static void draw(TpTool *tool, cairo_t *cairo, const TpCamera *camera)
{
    TpSandTool *self = TP_SAND_TOOL(tool);
    TpSandBrush brush = brush_of(self);
    bool outlining = self->merge && is_outlined(brush.shape);
    if (!self->inside && !self->merge)
        return;
    TpVec2 to = aim(self, tp_camera_to_world(camera, self->pointer.at));
    TpRect cells = dragged_cells(self);
    bool boxed = brush.shape == TP_BRUSH_RECTANGLE || brush.shape == TP_BRUSH_ELLIPSE;
    if (outlining && brush.shape == TP_BRUSH_RECTANGLE)
        tp_ink_rectangle(cairo, camera, (TpVec2){cells.x, cells.y},
                         (TpVec2){cells.x + cells.width, cells.y + cells.height});
    else if (outlining && boxed)
        trace_ellipse(cairo, camera, cells);
    else if (boxed || brush.shape == TP_BRUSH_FILL || brush.shape == TP_BRUSH_PICKER)
        trace_stroke(cairo, camera, to, to, 0);
    else
        trace_stroke(cairo, camera, outlining ? aim(self, self->from) : to, to, brush.radius);

    GdkRGBA color = tp_color_rgba(brush.color);
    color.alpha = outlining ? 0.6f : 0;
    gdk_cairo_set_source_rgba(cairo, &color);
    cairo_fill_preserve(cairo);
    tp_ink_stroke(cairo, TP_INK_WHITE, 1);
    if (outlining && boxed) {
        g_autofree char *note = tp_ink_pair((TpVec2){cells.width, cells.height}, " × ");
        tp_ink_note(cairo, GTK_WIDGET(tp_tool_workbench(tool)->view), self->pointer.at, note);
    }
}

static void finalize(GObject *object)
{
    g_free(TP_SAND_TOOL(object)->merge);
    G_OBJECT_CLASS(tp_sand_tool_parent_class)->finalize(object);
}

static void tp_sand_tool_class_init(TpSandToolClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    TpToolClass *tool_class = TP_TOOL_CLASS(class);
    tool_class->hover = hover;
    tool_class->press = press;
    tool_class->drag = drag;
    tool_class->release = release;
    tool_class->cancel = cancel;
    tool_class->draw = draw;
}

static void tp_sand_tool_init(TpSandTool *self)
{
}

TpTool *tp_sand_tool_new(TpWorkbench *workbench)
{
    return tp_tool_new(tp_sand_tool_get_type(), workbench);
}

/* Paints the tile brush's stamp. Freehand strokes go to the game piece by piece, under one merge
 * key; lines and rectangles are only shown until the button is let go. */
#include "ink.h"
#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "paint/tile-brush.h"
#include "tool.h"

#define GHOST_ALPHA 0.7
#define MAX_GHOSTS 4096
#define MAX_CELLS_ROUND_A_LINE (1 << 22)
#define LEAST_GRID_STEP 6 /* on the screen */

G_DECLARE_FINAL_TYPE(TpTileTool, tp_tile_tool, TP, TILE_TOOL, TpTool)

struct _TpTileTool {
    TpTool parent_instance;
    TpTileBrush *brush;
    TpPointer pointer;
    bool inside; /* the pointer is in the view */

    /* While the button is down. */
    char *merge;
    TpBrushShape shape;
    bool boxed; /* the drag spans a rectangle */
    /* The press, or the end of the last piece of a stroke. It is in the world, since a cell's
     * number changes as the map grows. */
    TpVec2 from;
};

G_DEFINE_FINAL_TYPE(TpTileTool, tp_tile_tool, TP_TYPE_TOOL)

static int floor_within_reach(float value)
{
    const float reach = (float)TP_RASTER_REACH / 4;
    return (int)floorf(fmaxf(fminf(value, reach), -reach));
}

static TpIVec2 cell_at(const TpTileLayer *layer, TpVec2 world)
{
    TpVec2 local = tp_transform_point_back(&layer->place, world);
    return (TpIVec2){floor_within_reach(local.x / layer->tile_size.x),
                     floor_within_reach(local.y / layer->tile_size.y)};
}

static TpIVec2 pointed_cell(TpTileTool *self)
{
    TpTileLayer layer = tp_tile_brush_layer(self->brush);
    return cell_at(&layer, self->pointer.world);
}

static TpIVec2 first_cell(TpTileTool *self)
{
    TpTileLayer layer = tp_tile_brush_layer(self->brush);
    return cell_at(&layer, self->from);
}

static void choose_shape(TpTileTool *self)
{
    self->shape = self->pointer.control ? TP_BRUSH_PICKER : tp_tile_brush_shape(self->brush);
    self->boxed = self->shape == TP_BRUSH_RECTANGLE || self->shape == TP_BRUSH_PICKER ||
                  (self->shape == TP_BRUSH_ERASER && self->pointer.shift);
}

/* The cells that a stamp covers when it is held by its middle. */
static TpArea held_at(TpTileTool *self, TpIVec2 cell)
{
    bool stamps = self->shape == TP_BRUSH_FREEHAND || self->shape == TP_BRUSH_LINE;
    TpIVec2 size = stamps ? tp_tile_brush_stamp(self->brush)->size : (TpIVec2){1, 1};
    return (TpArea){cell.x - (size.x - 1) / 2, cell.y - (size.y - 1) / 2, size.x, size.y};
}

/* Commands */

static JsonNode *corner_node(TpArea area)
{
    return tp_node_vector((TpVec2){(float)area.x, (float)area.y});
}

static JsonNode *area_node(TpArea area)
{
    return tp_node_rect(
        (TpRect){(float)area.x, (float)area.y, (float)area.width, (float)area.height});
}

/* Takes `arguments`. */
static void paint(TpTileTool *self, const char *command, JsonObject *arguments)
{
    json_object_set_member(arguments, "tiles",
                           self->shape == TP_BRUSH_ERASER ? tp_node_number(0)
                                                          : tp_tile_brush_stamp_json(self->brush));
    json_object_set_string_member(arguments, "merge", self->merge);
    JsonNode *origin = tp_json_member(tp_tile_brush_layer(self->brush).json, "origin");
    json_object_set_member(arguments, "origin", tp_node_vector(tp_vector_from_json(origin)));
    if (self->shape != TP_BRUSH_FILL)
        json_object_set_boolean_member(arguments, "grow", TRUE);
    tp_tile_brush_send(self->brush, command, arguments);
}

static void send_stroke(TpTileTool *self)
{
    paint(self, "tiles.paint",
          tp_object("from", corner_node(held_at(self, first_cell(self))), "to",
                    corner_node(held_at(self, pointed_cell(self))), NULL));
    self->from = self->pointer.world;
}

static void on_picked(void *brush, JsonNode *result, TpReply *reply)
{
    JsonNode *rows = tp_json_member(result, "tiles");
    TpIVec2 size = {(int)tp_array_length(tp_array_item(rows, 0)), (int)tp_array_length(rows)};
    if (size.x == 0)
        return;
    TpRaster stamp = tp_raster_new(size);
    uint32_t any = 0;
    for (int y = 0; y < size.y; y++) {
        for (int x = 0; x < size.x; x++)
            any |= *tp_raster_at(&stamp, x, y) =
                (uint32_t)json_node_get_int(tp_array_item(tp_array_item(rows, y), x));
    }
    if (any) {
        tp_tile_brush_set_stamp(brush, stamp);
        return;
    }
    tp_raster_clear(&stamp);
    tp_tile_brush_set_shape(brush, TP_BRUSH_ERASER);
}

static void pick(TpTileTool *self, TpArea area)
{
    area.width = MIN(area.width, TP_MAX_STAMP_SIDE);
    area.height = MIN(area.height, TP_MAX_STAMP_SIDE);
    g_autoptr(JsonObject) arguments = tp_object(
        "id", tp_node_text(tp_tile_brush_layer(self->brush).id), "rect", area_node(area), NULL);
    tp_connection_ask(tp_context_connection(tp_tool_workbench(TP_TOOL(self))->context), "tiles.get",
                      arguments, self->brush, on_picked);
}

/* The pointer */

static bool is_freehand(TpTileTool *self)
{
    return !self->boxed && (self->shape == TP_BRUSH_FREEHAND || self->shape == TP_BRUSH_ERASER);
}

static void press(TpTool *tool, const TpPointer *pointer)
{
    TpTileTool *self = TP_TILE_TOOL(tool);
    TpTileLayer layer = tp_tile_brush_layer(self->brush);
    self->pointer = *pointer;
    choose_shape(self);
    if (!layer.id || (tp_answer_is_true(layer.json, "hidden") && self->shape != TP_BRUSH_PICKER)) {
        tp_connection_report(tp_context_connection(tp_tool_workbench(tool)->context),
                             layer.id ? "The layer is hidden; show it to paint it"
                                      : "Add a tile map in the Tile Map panel first");
        return;
    }
    self->from = pointer->world;
    self->merge = g_uuid_string_random();
    if (is_freehand(self))
        send_stroke(self);
    else if (self->shape == TP_BRUSH_FILL &&
             tp_area_holds((TpArea){0, 0, layer.size.x, layer.size.y}, first_cell(self)))
        paint(self, "tiles.flood",
              tp_object("cell", corner_node(held_at(self, first_cell(self))), NULL));
}

static void drag(TpTool *tool, const TpPointer *pointer)
{
    TpTileTool *self = TP_TILE_TOOL(tool);
    self->pointer = *pointer;
    TpIVec2 from = first_cell(self), cell = pointed_cell(self);
    if (self->merge && is_freehand(self) && (cell.x != from.x || cell.y != from.y))
        send_stroke(self);
    tp_tool_redraw(tool);
}

static void cancel(TpTool *tool)
{
    g_clear_pointer(&TP_TILE_TOOL(tool)->merge, g_free);
    tp_tool_redraw(tool);
}

static void release(TpTool *tool, const TpPointer *pointer)
{
    TpTileTool *self = TP_TILE_TOOL(tool);
    drag(tool, pointer);
    TpArea area = tp_area_between(first_cell(self), pointed_cell(self));
    if (self->merge && self->shape == TP_BRUSH_PICKER)
        pick(self, area);
    else if (self->merge && self->boxed)
        paint(self, "tiles.fill", tp_object("rect", area_node(area), NULL));
    else if (self->merge && self->shape == TP_BRUSH_LINE)
        send_stroke(self);
    cancel(tool);
}

static const char *hover(TpTool *tool, const TpPointer *pointer)
{
    TpTileTool *self = TP_TILE_TOOL(tool);
    self->inside = pointer != NULL;
    if (pointer)
        self->pointer = *pointer;
    tp_tool_redraw(tool);
    return "crosshair";
}

/* Drawing */

static TpVec2 corner_of(const TpTileLayer *layer, int x, int y)
{
    return tp_transform_point(
        &layer->place, (TpVec2){(float)x * layer->tile_size.x, (float)y * layer->tile_size.y});
}

static void trace_area(cairo_t *cairo, const TpCamera *camera, const TpTileLayer *layer,
                       TpArea area)
{
    int right = area.x + area.width, top = area.y + area.height;
    TpVec2 corners[] = {corner_of(layer, area.x, area.y), corner_of(layer, right, area.y),
                        corner_of(layer, right, top), corner_of(layer, area.x, top)};
    tp_ink_polygon(cairo, camera, corners, 4);
}

static TpArea visible_cells(const TpCamera *camera, const TpTileLayer *layer)
{
    TpRect seen = tp_camera_visible(camera);
    TpIVec2 low = {INT_MAX, INT_MAX}, high = {INT_MIN, INT_MIN};
    for (int i = 0; i < 4; i++) {
        TpIVec2 cell = cell_at(
            layer, (TpVec2){seen.x + (i & 1 ? seen.width : 0), seen.y + (i & 2 ? seen.height : 0)});
        low = (TpIVec2){MIN(low.x, cell.x), MIN(low.y, cell.y)};
        high = (TpIVec2){MAX(high.x, cell.x), MAX(high.y, cell.y)};
    }
    return tp_area_between(low, high);
}

/* From the map's own space, with Y down, to the view. False if the map has no area there. */
static bool find_matrix(const TpCamera *camera, const TpTileLayer *layer, cairo_matrix_t *matrix)
{
    TpVec2 origin = tp_camera_to_frame(camera, layer->place.position);
    cairo_matrix_init_translate(matrix, origin.x, origin.y);
    cairo_matrix_rotate(matrix, -layer->place.rotation * G_PI / 180);
    cairo_matrix_scale(matrix, camera->zoom * layer->place.scale.x,
                       camera->zoom * layer->place.scale.y);
    cairo_matrix_t inverse = *matrix;
    return cairo_matrix_invert(&inverse) == CAIRO_STATUS_SUCCESS;
}

/* What letting go would paint among the cells of `seen`, in rows from the top. */
static TpRaster foresee(TpTileTool *self, TpArea seen, TpIVec2 from, TpIVec2 to)
{
    TpRaster ghosts = tp_raster_new((TpIVec2){seen.width, seen.height});
    const TpRaster *stamp = tp_tile_brush_stamp(self->brush);
    TpArea ends[] = {held_at(self, from), held_at(self, to), tp_area_between(from, to)};
    for (int i = 0; i < 3; i++) {
        ends[i].x -= seen.x;
        ends[i].y = seen.y + seen.height - ends[i].y - ends[i].height;
    }
    if (self->shape == TP_BRUSH_FREEHAND || self->shape == TP_BRUSH_LINE)
        tp_raster_stroke(&ghosts, stamp, (TpIVec2){ends[0].x, ends[0].y},
                         (TpIVec2){ends[1].x, ends[1].y});
    else
        tp_raster_fill(&ghosts, stamp, ends[2]);
    return ghosts;
}

static void draw_ghosts(TpTileTool *self, cairo_t *cairo, const TpCamera *camera,
                        const TpTileLayer *layer, TpArea seen, const TpRaster *ghosts)
{
    cairo_matrix_t matrix;
    if (!find_matrix(camera, layer, &matrix))
        return;
    const TpTileSet *set = tp_tile_brush_set(self->brush);
    cairo_save(cairo);
    cairo_transform(cairo, &matrix);
    for (int y = 0; y < seen.height; y++) {
        for (int x = 0; x < seen.width; x++) {
            uint32_t tile = *tp_raster_at(ghosts, x, y);
            TpRect box = tile ? tp_tile_set_box(set, tile) : (TpRect){0};
            box.x += (float)(seen.x + x) * layer->tile_size.x;
            box.y =
                -box.y - box.height - (float)(seen.y + seen.height - 1 - y) * layer->tile_size.y;
            if (tile)
                tp_tile_set_draw(set, cairo, tile, box, GHOST_ALPHA);
        }
    }
    cairo_restore(cairo);
}

static void draw_grid(cairo_t *cairo, const TpCamera *camera, const TpTileLayer *layer, TpArea seen)
{
    TpVec2 step = {layer->tile_size.x * layer->place.scale.x,
                   layer->tile_size.y * layer->place.scale.y};
    if (fminf(fabsf(step.x), fabsf(step.y)) * camera->zoom < LEAST_GRID_STEP)
        return;
    for (int x = seen.x + 1; x < seen.x + seen.width; x++)
        trace_area(cairo, camera, layer, (TpArea){x, seen.y, 0, seen.height});
    for (int y = seen.y + 1; y < seen.y + seen.height; y++)
        trace_area(cairo, camera, layer, (TpArea){seen.x, y, seen.width, 0});
    tp_ink_use(cairo, TP_INK_WHITE, 0.1);
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
}

static void draw(TpTool *tool, cairo_t *cairo, const TpCamera *camera)
{
    TpTileTool *self = TP_TILE_TOOL(tool);
    TpTileLayer layer = tp_tile_brush_layer(self->brush);
    if (!layer.id)
        return;
    TpArea seen = visible_cells(camera, &layer);
    TpArea whole = {0, 0, layer.size.x, layer.size.y};
    draw_grid(cairo, camera, &layer, tp_area_clip(seen, whole));
    trace_area(cairo, camera, &layer, whole);
    tp_ink_stroke(cairo, TP_INK_SELECTED, 1);
    if (!self->inside && !self->merge)
        return;

    if (!self->merge)
        choose_shape(self);
    TpIVec2 to = cell_at(&layer, tp_camera_to_world(camera, self->pointer.at));
    bool spans = self->merge && (self->boxed || self->shape == TP_BRUSH_LINE);
    TpIVec2 from = spans ? first_cell(self) : to;
    TpArea span = tp_area_between(from, to), held = held_at(self, to);
    if (self->shape == TP_BRUSH_FILL || self->shape >= TP_BRUSH_ERASER)
        seen = tp_area_clip(seen, whole);
    seen = tp_area_clip(seen, (TpArea){span.x + held.x - to.x, span.y + held.y - to.y,
                                       span.width + held.width - 1, span.height + held.height - 1});
    int64_t most = self->shape == TP_BRUSH_LINE ? MAX_CELLS_ROUND_A_LINE : MAX_GHOSTS;
    if (self->shape < TP_BRUSH_ERASER && (int64_t)seen.width * seen.height <= most) {
        g_auto(TpRaster) ghosts = foresee(self, seen, from, to);
        draw_ghosts(self, cairo, camera, &layer, seen, &ghosts);
    }
    trace_area(cairo, camera, &layer, self->boxed ? span : held);
    tp_ink_stroke(cairo, seen.width ? TP_INK_WHITE : TP_INK_X, 1);
    if (spans) {
        g_autofree char *note = tp_ink_pair((TpVec2){(float)span.width, (float)span.height}, " × ");
        tp_ink_note(cairo, GTK_WIDGET(tp_tool_workbench(tool)->view), self->pointer.at, note);
    }
}

/* The object */

static void finalize(GObject *object)
{
    TpTileTool *self = TP_TILE_TOOL(object);
    tp_tile_brush_end_watching(self->brush);
    g_object_unref(self->brush);
    g_free(self->merge);
    G_OBJECT_CLASS(tp_tile_tool_parent_class)->finalize(object);
}

static void tp_tile_tool_class_init(TpTileToolClass *class)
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

static void tp_tile_tool_init(TpTileTool *self)
{
}

TpTool *tp_tile_tool_new(TpWorkbench *workbench)
{
    TpTileTool *self = tp_tool_new(tp_tile_tool_get_type(), workbench);
    self->brush = g_object_ref(tp_tile_brush_of(workbench->context));
    tp_tile_brush_begin_watching(self->brush);
    g_signal_connect_object(self->brush, "changed", G_CALLBACK(tp_tool_redraw), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->brush, "layers-changed", G_CALLBACK(tp_tool_redraw), self,
                            G_CONNECT_SWAPPED);
    return TP_TOOL(self);
}

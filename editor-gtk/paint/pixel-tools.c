/* Pixels that were moved or pasted float: the frame as it is without them is remembered, so they
 * can be moved on without leaving a hole. The game knows nothing of that, and is sent each result.
 */
#include "pixel-tools.h"

#include "kit/fields/value-text.h"
#include "kit/nodes.h"

#include <stdlib.h>

#define FIRST_COLOR ((TpColor){236, 232, 222, 255})
#define FIRST_MATERIAL "wood"

struct _TpPixelTools {
    GObject parent_instance;
    TpArtwork *artwork;
    TpPixelTool tool;
    TpPixelTool painting_tool; /* the last before the picker or the eraser */
    uint32_t color;
    char *material;
    int width;

    /* While the button is down. */
    char *merge;
    TpPixelTool used;
    uint32_t value;
    TpIVec2 from, to;
    TpRaster untouched; /* the frame at the press */
    TpArea moved_from;  /* the selection at the press, if it is being moved */

    TpArea selection;
    int floating_frame;
    TpRaster floating, beneath;

    TpRaster copied;
    TpIVec2 copied_at;
    bool copied_materials;
};

G_DEFINE_FINAL_TYPE(TpPixelTools, tp_pixel_tools, G_TYPE_OBJECT)

static guint changed_signal;

static void announce(TpPixelTools *self)
{
    g_signal_emit(self, changed_signal, 0);
}

static JsonNode *pixel_node(TpIVec2 at)
{
    return tp_node_vector((TpVec2){(float)at.x, (float)at.y});
}

static JsonNode *area_node(TpArea area)
{
    return tp_node_rect(
        (TpRect){(float)area.x, (float)area.y, (float)area.width, (float)area.height});
}

static TpRaster copy_of_frame(TpPixelTools *self)
{
    TpRaster frame = tp_artwork_painted(self->artwork);
    return tp_raster_cut(&frame, tp_raster_area(&frame));
}

/* Settings */

TpArtwork *tp_pixel_tools_artwork(TpPixelTools *self)
{
    return self->artwork;
}

TpPixelTool tp_pixel_tools_tool(TpPixelTools *self)
{
    return self->tool;
}

static void settle(TpPixelTools *self)
{
    tp_raster_clear(&self->floating);
    tp_raster_clear(&self->beneath);
}

static void deselect(TpPixelTools *self)
{
    settle(self);
    self->selection = self->moved_from = (TpArea){0};
}

void tp_pixel_tools_set_tool(TpPixelTools *self, TpPixelTool tool)
{
    if (self->merge)
        return;
    self->tool = MIN(tool, TP_PIXELS_SELECTION);
    if (self->tool != TP_PIXELS_SELECTION)
        deselect(self);
    if (tool != TP_PIXELS_ERASER && tool < TP_PIXELS_PICKER)
        self->painting_tool = tool;
    announce(self);
}

uint32_t tp_pixel_tools_value(TpPixelTools *self)
{
    JsonNode *materials = tp_artwork_materials(self->artwork);
    for (unsigned i = 0; i < tp_array_length(materials); i++) {
        if (g_str_equal(tp_answer_text(tp_array_item(materials, i), "name"), self->material))
            return i + 1;
    }
    return materials ? tp_array_length(materials) > 0 : self->color;
}

void tp_pixel_tools_set_value(TpPixelTools *self, uint32_t value)
{
    JsonNode *materials = tp_artwork_materials(self->artwork);
    if (materials) {
        g_free(self->material);
        self->material = g_strdup(tp_answer_text(tp_array_item(materials, value - 1), "name"));
    } else {
        self->color = value;
    }
    tp_pixel_tools_set_tool(self, self->painting_tool);
}

int tp_pixel_tools_width(TpPixelTools *self)
{
    return self->width;
}

void tp_pixel_tools_set_width(TpPixelTools *self, int width)
{
    self->width = CLAMP(width, 1, TP_MAX_PENCIL_WIDTH);
    announce(self);
}

TpArea tp_pixel_tools_tip(TpPixelTools *self, TpIVec2 at)
{
    int width = self->tool <= TP_PIXELS_ERASER || self->tool == TP_PIXELS_LINE ? self->width : 1;
    return (TpArea){at.x - (width - 1) / 2, at.y - (width - 1) / 2, width, width};
}

/* The selection */

TpArea tp_pixel_tools_selection(TpPixelTools *self)
{
    return self->selection;
}

static void lift(TpPixelTools *self, bool leaves_copy)
{
    if (self->floating.values && !leaves_copy)
        return;
    TpRaster frame = tp_artwork_painted(self->artwork);
    if (!self->floating.values)
        self->floating = tp_raster_cut(&frame, self->selection);
    tp_raster_clear(&self->beneath);
    self->beneath = copy_of_frame(self);
    self->floating_frame = tp_artwork_chosen(self->artwork);
    TpRaster nothing = tp_raster_of(&(uint32_t){0});
    if (!leaves_copy)
        tp_raster_fill(&self->beneath, &nothing, self->selection);
}

static void float_to(TpPixelTools *self, TpIVec2 at)
{
    TpRaster frame = tp_artwork_painted(self->artwork);
    self->selection.x = at.x;
    self->selection.y = at.y;
    tp_raster_put(&frame, &self->beneath, (TpIVec2){0, 0});
    tp_raster_lay(&frame, &self->floating, at);
}

/* Sends the frame's pixels from where the selection was to where it is. */
static void send_result(TpPixelTools *self, TpArea was, const char *label)
{
    TpRaster frame = tp_artwork_painted(self->artwork);
    TpArea now = self->selection;
    TpArea both = tp_area_between(
        (TpIVec2){MIN(was.x, now.x), MIN(was.y, now.y)},
        (TpIVec2){MAX(was.x, now.x) + now.width - 1, MAX(was.y, now.y) + now.height - 1});
    both = tp_area_clip(both, tp_raster_area(&frame));
    TpRaster part = tp_raster_part(&frame, both);
    g_autofree char *pixels = tp_raster_to_base64(&part);
    if (both.width > 0)
        tp_artwork_send_to_frame(self->artwork, "image.put",
                                 tp_object("rect", area_node(both), "pixels", tp_node_text(pixels),
                                           "label", tp_node_text(label), NULL));
}

void tp_pixel_tools_select_all(TpPixelTools *self)
{
    if (self->merge)
        return;
    TpRaster frame = tp_artwork_painted(self->artwork);
    deselect(self);
    self->selection = tp_raster_area(&frame);
    tp_pixel_tools_set_tool(self, TP_PIXELS_SELECTION);
}

void tp_pixel_tools_nudge(TpPixelTools *self, TpIVec2 by)
{
    TpArea was = self->selection;
    if (was.width == 0 || self->merge)
        return;
    lift(self, false);
    float_to(self, (TpIVec2){was.x + by.x, was.y + by.y});
    send_result(self, was, "Move pixels");
    announce(self);
}

void tp_pixel_tools_delete(TpPixelTools *self)
{
    if (self->selection.width == 0 || self->merge)
        return;
    lift(self, false);
    TpRaster frame = tp_artwork_painted(self->artwork);
    tp_raster_put(&frame, &self->beneath, (TpIVec2){0, 0});
    send_result(self, self->selection, "Delete pixels");
    deselect(self);
    announce(self);
}

void tp_pixel_tools_copy(TpPixelTools *self)
{
    TpRaster frame = tp_artwork_painted(self->artwork);
    TpArea area = self->selection.width ? self->selection : tp_raster_area(&frame);
    tp_raster_clear(&self->copied);
    self->copied = self->floating.values
                       ? tp_raster_cut(&self->floating, tp_raster_area(&self->floating))
                       : tp_raster_cut(&frame, area);
    self->copied_at = (TpIVec2){area.x, area.y};
    self->copied_materials = tp_artwork_materials(self->artwork) != NULL;
}

bool tp_pixel_tools_paste(TpPixelTools *self)
{
    TpRaster frame = tp_artwork_painted(self->artwork);
    TpIVec2 size = self->copied.size;
    if (size.x == 0 || self->merge ||
        self->copied_materials != (tp_artwork_materials(self->artwork) != NULL))
        return false;
    deselect(self);
    self->selection =
        (TpArea){MAX(MIN(self->copied_at.x, frame.size.x - size.x), 0),
                 MAX(MIN(self->copied_at.y, frame.size.y - size.y), 0), size.x, size.y};
    self->floating = tp_raster_cut(&self->copied, tp_raster_area(&self->copied));
    lift(self, true);
    float_to(self, (TpIVec2){self->selection.x, self->selection.y});
    send_result(self, self->selection, "Paste pixels");
    tp_pixel_tools_set_tool(self, TP_PIXELS_SELECTION);
    return true;
}

/* Drags */

/* Takes `arguments`. */
static void send_paint(TpPixelTools *self, const char *command, JsonObject *arguments)
{
    json_object_set_string_member(arguments, "merge", self->merge);
    tp_artwork_send_to_frame(self->artwork, command,
                             tp_artwork_with_value(self->artwork, arguments, self->value));
}

static void send_line(TpPixelTools *self)
{
    send_paint(self, "image.paint",
               tp_object("from", pixel_node(self->from), "to", pixel_node(self->to), "width",
                         tp_node_number(self->width), NULL));
}

static TpIVec2 constrained(TpPixelTools *self, TpIVec2 to)
{
    TpIVec2 span = {to.x - self->from.x, to.y - self->from.y};
    int side = MAX(abs(span.x), abs(span.y));
    bool may_be_level = self->used == TP_PIXELS_LINE;
    int right = may_be_level && 2 * abs(span.x) < side ? 0 : span.x < 0 ? -side : side;
    int down = may_be_level && 2 * abs(span.y) < side ? 0 : span.y < 0 ? -side : side;
    return (TpIVec2){self->from.x + right, self->from.y + down};
}

static void show_shape(TpPixelTools *self)
{
    TpRaster frame = tp_artwork_painted(self->artwork);
    TpRaster pattern = tp_raster_of(&self->value);
    TpArea area = tp_area_between(self->from, self->to);
    tp_raster_put(&frame, &self->untouched, (TpIVec2){0, 0});
    if (self->used == TP_PIXELS_LINE)
        tp_raster_draw(&frame, self->value, self->width, self->from, self->to);
    else if (self->used == TP_PIXELS_OUTLINE)
        tp_raster_outline(&frame, &pattern, area, self->width);
    else
        tp_raster_fill(&frame, &pattern, area);
}

static bool is_shape(TpPixelTool tool)
{
    return tool >= TP_PIXELS_LINE && tool <= TP_PIXELS_RECTANGLE;
}

static void follow_pointer(TpPixelTools *self)
{
    TpRaster frame = tp_artwork_painted(self->artwork);
    if (self->used <= TP_PIXELS_ERASER) {
        tp_raster_draw(&frame, self->value, self->width, self->from, self->to);
        send_line(self);
        self->from = self->to;
    } else if (is_shape(self->used)) {
        show_shape(self);
    } else if (self->moved_from.width) {
        float_to(self, (TpIVec2){self->moved_from.x + self->to.x - self->from.x,
                                 self->moved_from.y + self->to.y - self->from.y});
    }
    announce(self);
}

void tp_pixel_tools_press(TpPixelTools *self, TpTouch touch)
{
    TpRaster frame = tp_artwork_painted(self->artwork);
    if (self->merge || frame.size.x == 0)
        return;
    self->merge = g_uuid_string_random();
    tp_artwork_hold(self->artwork, true);
    self->used = touch.control && self->tool != TP_PIXELS_SELECTION ? TP_PIXELS_PICKER : self->tool;
    self->value =
        touch.other_button || self->used == TP_PIXELS_ERASER ? 0 : tp_pixel_tools_value(self);
    self->from = self->to = touch.at;
    if (is_shape(self->used))
        self->untouched = copy_of_frame(self);
    if (self->used == TP_PIXELS_SELECTION && tp_area_holds(self->selection, touch.at)) {
        lift(self, touch.control);
        self->moved_from = self->selection;
        return;
    }
    deselect(self);
    if (self->used == TP_PIXELS_FILL && tp_area_holds(tp_raster_area(&frame), touch.at)) {
        TpRaster pattern = tp_raster_of(&self->value);
        tp_raster_flood(&frame, &pattern, touch.at);
        send_paint(self, "image.flood", tp_object("cell", pixel_node(touch.at), NULL));
    }
    follow_pointer(self);
}

void tp_pixel_tools_drag(TpPixelTools *self, TpTouch touch)
{
    TpIVec2 to = touch.shift && is_shape(self->used) ? constrained(self, touch.at) : touch.at;
    if (!self->merge || (to.x == self->to.x && to.y == self->to.y))
        return;
    self->to = to;
    TpRaster frame = tp_artwork_painted(self->artwork);
    if (self->used == TP_PIXELS_SELECTION && !self->moved_from.width)
        self->selection = tp_area_clip(tp_area_between(self->from, to), tp_raster_area(&frame));
    follow_pointer(self);
}

static void end_drag(TpPixelTools *self)
{
    g_clear_pointer(&self->merge, g_free);
    tp_raster_clear(&self->untouched);
    self->moved_from = (TpArea){0};
    tp_artwork_hold(self->artwork, false);
}

void tp_pixel_tools_release(TpPixelTools *self)
{
    if (!self->merge)
        return;
    TpRaster frame = tp_artwork_painted(self->artwork);
    bool has_moved = self->from.x != self->to.x || self->from.y != self->to.y;
    if (self->used == TP_PIXELS_LINE)
        send_line(self);
    else if (is_shape(self->used))
        send_paint(self, "image.fill",
                   tp_object("rect", area_node(tp_area_between(self->from, self->to)), "width",
                             self->used == TP_PIXELS_OUTLINE ? tp_node_number(self->width) : NULL,
                             NULL));
    else if (self->moved_from.width && has_moved)
        send_result(self, self->moved_from, "Move pixels");
    end_drag(self);
    if (self->used == TP_PIXELS_PICKER && tp_raster_get(&frame, self->to))
        tp_pixel_tools_set_value(self, tp_raster_get(&frame, self->to));
    announce(self);
}

void tp_pixel_tools_cancel(TpPixelTools *self)
{
    TpRaster frame = tp_artwork_painted(self->artwork);
    tp_raster_put(&frame, &self->untouched, (TpIVec2){0, 0});
    if (self->moved_from.width)
        float_to(self, (TpIVec2){self->moved_from.x, self->moved_from.y});
    else
        deselect(self);
    end_drag(self);
    announce(self);
}

/* The object */

static void on_replaced(TpPixelTools *self)
{
    deselect(self);
    if (self->merge)
        end_drag(self);
    announce(self);
}

static void on_changed(TpPixelTools *self)
{
    if (self->floating_frame != tp_artwork_chosen(self->artwork))
        settle(self);
}

static void finalize(GObject *object)
{
    TpPixelTools *self = TP_PIXEL_TOOLS(object);
    settle(self);
    tp_raster_clear(&self->untouched);
    tp_raster_clear(&self->copied);
    g_free(self->material);
    g_free(self->merge);
    g_object_unref(self->artwork);
    G_OBJECT_CLASS(tp_pixel_tools_parent_class)->finalize(object);
}

static void tp_pixel_tools_class_init(TpPixelToolsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", TP_TYPE_PIXEL_TOOLS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void tp_pixel_tools_init(TpPixelTools *self)
{
    self->color = tp_color_value(FIRST_COLOR);
    self->material = g_strdup(FIRST_MATERIAL);
    self->width = 1;
}

TpPixelTools *tp_pixel_tools_new(TpArtwork *artwork)
{
    TpPixelTools *self = g_object_new(TP_TYPE_PIXEL_TOOLS, NULL);
    self->artwork = g_object_ref(artwork);
    g_signal_connect_object(artwork, "replaced", G_CALLBACK(on_replaced), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(artwork, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
    return self;
}

/* Commands that paint an image's colours or a pixel body's materials. Pixels count from the top
 * left: of one frame if the command names one, and else of the whole. */
#include "edit/easel.h"

#include <string.h>
#include <tephra/pixel-body.h>

#define MAX_BRUSH 64

typedef struct {
    TpIVec2 from, to, cell, size, by;
    int32_t rect[4];
    TpColor color;
    int32_t width, frame, frames;
    bool copy;
    char *pixels, *unless;
} ImageArguments;

#define PLACE .min = -TP_MAX_IMAGE_SIDE * 2, .max = TP_MAX_IMAGE_SIDE * 2

TP_SETTINGS(ImageArguments, TP_FIELD(from, PLACE, .help = "[x, y] in pixels, from the top left"),
            TP_FIELD(to, PLACE, .help = "the same as from by default"),
            TP_FIELD(cell, PLACE, .help = "[x, y] in pixels, from the top left"),
            TP_FIELD(size, .help = "[width, height] of a frame"),
            TP_FIELD(by, PLACE, .help = "[right, down] in pixels"),
            TP_FIELD(rect, PLACE, .help = "[x, y, width, height] in pixels, from the top left"),
            TP_FIELD(color, .help = "for an image; [0, 0, 0, 0] erases"),
            TP_FIELD(width, .initial = 1, .min = 1, .max = MAX_BRUSH,
                     .help = "of the brush; of a rectangle's border, which leaves it hollow"),
            TP_FIELD(frame, .min = 0, .help = "from 0"),
            TP_FIELD(frames, .initial = 1, .min = 1, .max = TP_MAX_FRAMES, .help = "how many"),
            TP_FIELD(copy, .help = "true copies the pixels, and leaves the first as they are"),
            TP_FIELD(pixels, .help = "base64, as image.get gives it"),
            TP_FIELD(unless, .help = "the MD5 of pixels that the caller has; they are not sent"));

static const ImageArguments *arguments_of(const TpEasel *easel)
{
    return easel->call->own;
}

static TpIVec2 frame_size(const TpPainted *painted)
{
    return (TpIVec2){painted->pixels.size.x / painted->frames, painted->pixels.size.y};
}

static TpRaster frame_of(const TpPainted *painted, int frame)
{
    TpIVec2 size = frame_size(painted);
    return tp_raster_part(&painted->pixels, (TpArea){frame * size.x, 0, size.x, size.y});
}

/* `surface` is a view of the frame that the call names, or of all. */
static bool begin(TpEasel *easel, TpCall *call, TpRaster *surface, GError **error)
{
    const ImageArguments *arguments = call->own;
    if (arguments->rect[2] < 0 || arguments->rect[3] < 0)
        return tp_fail(error, TP_ERROR_INVALID, "rect: the width and height cannot be negative");
    if (!tp_easel_open(easel, call, error))
        return false;
    if (arguments->frame >= easel->painted.frames)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "there is no frame %d; the last is %d",
                       arguments->frame, easel->painted.frames - 1);
    *surface = tp_call_has(call, "frame") ? frame_of(&easel->painted, arguments->frame)
                                          : easel->painted.pixels;
    return true;
}

static bool read_value(const TpEasel *easel, uint32_t *value, GError **error)
{
    const TpCall *call = easel->call;
    const char *wanted = easel->body ? "material" : "color";
    if (!tp_call_has(call, wanted) || tp_call_has(call, easel->body ? "color" : "material"))
        return tp_fail(error, TP_ERROR_INVALID, "%s is painted with a '%s' alone",
                       easel->body ? "a pixel body" : "an image", wanted);
    *value = tp_color_value(arguments_of(easel)->color);
    return !easel->body ||
           tp_easel_find_material(easel, call->arguments.material ?: "", value, error);
}

static TpArea area_of(const TpEasel *easel, const TpRaster *surface)
{
    const int32_t *rect = arguments_of(easel)->rect;
    return tp_call_has(easel->call, "rect") ? (TpArea){rect[0], rect[1], rect[2], rect[3]}
                                            : tp_raster_area(surface);
}

/* Reading */

static bool command_get(TpCall *call, GError **error)
{
    g_auto(TpEasel) easel = {0};
    TpRaster surface;
    if (!begin(&easel, call, &surface, error))
        return false;
    TpIVec2 size = frame_size(&easel.painted);
    GString *out = call->result;
    g_string_append_printf(out, "{\"size\": [%d, %d], \"frames\": %d", size.x, size.y,
                           easel.painted.frames);
    if (easel.body)
        tp_easel_write_materials(&easel, out);
    g_auto(TpRaster) part =
        tp_raster_cut(&surface, tp_area_clip(area_of(&easel, &surface), tp_raster_area(&surface)));
    g_autofree char *checksum = g_compute_checksum_for_data(
        G_CHECKSUM_MD5, (const void *)part.values, sizeof(uint32_t) * part.size.x * part.size.y);
    if (g_strcmp0(checksum, arguments_of(&easel)->unless) != 0) {
        g_autofree char *pixels = tp_raster_to_base64(&part);
        g_string_append_c(g_string_append(g_string_append(out, ", \"pixels\": \""), pixels), '"');
    }
    g_string_append_c(out, '}');
    return true;
}

/* Painting */

static bool command_paint(TpCall *call, GError **error)
{
    g_auto(TpEasel) easel = {0};
    TpRaster surface;
    uint32_t value;
    if (!begin(&easel, call, &surface, error) || !read_value(&easel, &value, error))
        return false;
    const ImageArguments *arguments = call->own;
    tp_raster_draw(&surface, value, arguments->width, arguments->from,
                   tp_call_has(call, "to") ? arguments->to : arguments->from);
    return tp_easel_commit(&easel, value ? "Paint pixels" : "Erase pixels", error);
}

static bool command_fill(TpCall *call, GError **error)
{
    g_auto(TpEasel) easel = {0};
    TpRaster surface;
    uint32_t value;
    if (!begin(&easel, call, &surface, error) || !read_value(&easel, &value, error))
        return false;
    TpRaster pattern = tp_raster_of(&value);
    if (tp_call_has(call, "width"))
        tp_raster_outline(&surface, &pattern, area_of(&easel, &surface),
                          arguments_of(&easel)->width);
    else
        tp_raster_fill(&surface, &pattern, area_of(&easel, &surface));
    return tp_easel_commit(&easel, value ? "Paint a rectangle" : "Erase pixels", error);
}

static bool command_flood(TpCall *call, GError **error)
{
    g_auto(TpEasel) easel = {0};
    TpRaster surface;
    uint32_t value;
    if (!begin(&easel, call, &surface, error) || !read_value(&easel, &value, error))
        return false;
    if (!tp_area_holds(tp_raster_area(&surface), arguments_of(&easel)->cell))
        return tp_fail(error, TP_ERROR_INVALID, "cell: it is outside the %d x %d pixels",
                       surface.size.x, surface.size.y);
    TpRaster pattern = tp_raster_of(&value);
    tp_raster_flood(&surface, &pattern, arguments_of(&easel)->cell);
    return tp_easel_commit(&easel, "Fill pixels", error);
}

static bool command_put(TpCall *call, GError **error)
{
    g_auto(TpEasel) easel = {0};
    TpRaster surface;
    if (!begin(&easel, call, &surface, error))
        return false;
    TpArea area = area_of(&easel, &surface);
    g_auto(TpRaster) given = {0};
    if (!tp_raster_from_base64(&given, (TpIVec2){area.width, area.height},
                               arguments_of(&easel)->pixels, error)) {
        g_prefix_error(error, "pixels: ");
        return false;
    }
    for (size_t i = 0; !easel.body && i < (size_t)area.width * area.height; i++)
        given.values[i] = tp_color_value(tp_value_color(given.values[i]));
    tp_raster_put(&surface, &given, (TpIVec2){area.x, area.y});
    return tp_easel_commit(&easel, "Paste pixels", error);
}

static bool command_move(TpCall *call, GError **error)
{
    g_auto(TpEasel) easel = {0};
    TpRaster surface;
    if (!begin(&easel, call, &surface, error))
        return false;
    const ImageArguments *arguments = call->own;
    TpArea area = tp_area_clip(area_of(&easel, &surface), tp_raster_area(&surface));
    g_auto(TpRaster) lifted = tp_raster_cut(&surface, area);
    TpRaster nothing = tp_raster_of(&(uint32_t){0});
    if (!arguments->copy)
        tp_raster_fill(&surface, &nothing, area);
    tp_raster_lay(&surface, &lifted, (TpIVec2){area.x + arguments->by.x, area.y + arguments->by.y});
    return tp_easel_commit(&easel, arguments->copy ? "Copy pixels" : "Move pixels", error);
}

/* Size and frames */

/* Makes `count` frames of `size`. `sources` has the old frame for each, or -1 for none. They keep
 * their bottom left corners, where a body's image is fixed too. */
static bool rebuild(TpEasel *easel, TpIVec2 size, const int *sources, int count, const char *label,
                    GError **error)
{
    if (!tp_check_painted_size(size, count, error))
        return false;
    TpPainted next = {tp_raster_new((TpIVec2){size.x * count, size.y}), count};
    for (int i = 0; i < count; i++) {
        if (sources[i] < 0)
            continue;
        TpRaster from = frame_of(&easel->painted, sources[i]);
        TpRaster to = frame_of(&next, i);
        tp_raster_put(&to, &from, (TpIVec2){0, size.y - from.size.y});
    }
    tp_raster_clear(&easel->painted.pixels);
    easel->painted = next;
    return tp_easel_commit(easel, label, error);
}

static bool command_resize(TpCall *call, GError **error)
{
    g_auto(TpEasel) easel = {0};
    if (!tp_easel_open(&easel, call, error))
        return false;
    int sources[TP_MAX_FRAMES] = {0};
    for (int i = 0; i < easel.painted.frames; i++)
        sources[i] = i;
    return rebuild(&easel, arguments_of(&easel)->size, sources, easel.painted.frames,
                   "Resize the canvas", error);
}

static bool command_add_frame(TpCall *call, GError **error)
{
    g_auto(TpEasel) easel = {0};
    TpRaster surface;
    if (!begin(&easel, call, &surface, error))
        return false;
    const ImageArguments *arguments = call->own;
    int count = easel.painted.frames + 1;
    int after = tp_call_has(call, "frame") ? arguments->frame : count - 2;
    int sources[TP_MAX_FRAMES + 1] = {0};
    for (int i = 0; i < count; i++)
        sources[i] = i - (i > after);
    sources[after + 1] = arguments->copy ? after : -1;
    g_string_append_printf(call->result, "{\"frame\": %d}", after + 1);
    return rebuild(&easel, frame_size(&easel.painted), sources, count,
                   arguments->copy ? "Duplicate a frame" : "Add a frame", error);
}

static bool command_remove_frame(TpCall *call, GError **error)
{
    g_auto(TpEasel) easel = {0};
    TpRaster surface;
    if (!begin(&easel, call, &surface, error))
        return false;
    int sources[TP_MAX_FRAMES] = {0};
    for (int i = 0; i < easel.painted.frames - 1; i++)
        sources[i] = i + (i >= arguments_of(&easel)->frame);
    return rebuild(&easel, surface.size, sources, easel.painted.frames - 1, "Remove a frame",
                   error);
}

static bool command_split(TpCall *call, GError **error)
{
    g_auto(TpEasel) easel = {0};
    if (!tp_easel_open(&easel, call, error))
        return false;
    int frames = arguments_of(&easel)->frames;
    if (easel.painted.pixels.size.x % frames != 0)
        return tp_fail(error, TP_ERROR_INVALID,
                       "a width of %d pixels does not make %d equal frames",
                       easel.painted.pixels.size.x, frames);
    easel.painted.frames = frames;
    return tp_easel_commit(&easel, "Split into frames", error);
}

static bool command_new(TpCall *call, GError **error)
{
    const ImageArguments *arguments = call->own;
    if (!tp_check_painted_size(arguments->size, arguments->frames, error))
        return false;
    g_auto(TpRaster) pixels =
        tp_raster_new((TpIVec2){arguments->size.x * arguments->frames, arguments->size.y});
    g_autoptr(GBytes) file = tp_painted_write(&(TpPainted){pixels, arguments->frames}, error);
    const TpAssetDocument *document =
        file ? tp_asset_document_create(call->game, &tp_image_kind, call->arguments.path, file,
                                        error)
             : NULL;
    if (!document)
        return false;
    tp_json_write_string(g_string_append(call->result, "{\"path\": "),
                         tp_asset_document_path(document));
    g_string_append_c(call->result, '}');
    return true;
}

#define TARGET "path|id|world"
#define PAINT TARGET "|merge|frame|color|material"

static const TpCommand commands[] = {
    {"image.new", command_new, TP_CHANGES, "path|size", "frames", "Makes a clear PNG"},
    {"image.get", command_get, 0, NULL, TARGET "|frame|rect|unless",
     "The pixels of an image or of a pixel body"},
    {"image.paint", command_paint, TP_EDITS, "from", PAINT "|to|width",
     "Drags a square brush along a line"},
    {"image.fill", command_fill, TP_EDITS, NULL, PAINT "|rect|width",
     "Fills a rectangle, or draws its border"},
    {"image.flood", command_flood, TP_EDITS, "cell", PAINT,
     "Fills a pixel, and all like it that it reaches by their sides"},
    {"image.put", command_put, TP_EDITS, "pixels", TARGET "|merge|frame|rect",
     "Replaces the pixels of a rectangle"},
    {"image.move", command_move, TP_EDITS, "by", TARGET "|merge|frame|rect|copy",
     "Moves the pixels of a rectangle; clear ones cover nothing"},
    {"image.resize", command_resize, TP_EDITS, "size", TARGET "|merge",
     "Crops or extends each frame at its top and right"},
    {"image.frame.add", command_add_frame, TP_EDITS, "path", "frame|copy|merge",
     "Adds a frame after that one, or after the last"},
    {"image.frame.remove", command_remove_frame, TP_EDITS, "path|frame", "merge",
     "Removes a frame"},
    {"image.split", command_split, TP_EDITS, "path|frames", "merge",
     "Says how many frames lie side by side in an image"},
};

TP_COMMAND_SET(images, commands, .arguments = TP_TYPE(ImageArguments));

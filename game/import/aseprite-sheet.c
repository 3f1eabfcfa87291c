#include "import/aseprite.h"

#include <string.h>
#include <tephra/fields.h>

#define MAX_PIXELS 1000000
#define MAX_MILLISECONDS 1000000
#define DEFAULT_MILLISECONDS 100
#define MAX_NAME_BYTES 1024 /* that are searched for each layer */

static JsonNode *member(JsonNode *object, const char *name)
{
    JsonNode *node = tp_json_member(object, name);
    return node && !JSON_NODE_HOLDS_NULL(node) ? node : NULL;
}

static bool read_whole(const TpReading *reading, JsonNode *object, const char *name, int min,
                       int max, int *number)
{
    JsonNode *node = member(object, name);
    g_autoptr(GError) error = NULL;
    int64_t wide;
    if (!node)
        return tp_reading_fail(reading, object, "'%s' is missing", name);
    if (!tp_json_integer(node, min, max, &wide, &error))
        return tp_reading_fail(reading, node, "%s: %s", name, error->message);
    *number = (int)wide;
    return true;
}

/* Reads those of "xywh" that are in `parts`, of a member that has to be there. */
static bool read_box(const TpReading *reading, JsonNode *object, const char *name,
                     const char *parts, TpRect *box)
{
    JsonNode *node = member(object, name);
    if (!node)
        return tp_reading_fail(reading, object, "'%s' is missing", name);
    if (!JSON_NODE_HOLDS_OBJECT(node))
        return tp_reading_expected(reading, node, name, "an object");
    int numbers[4] = {0};
    for (int i = 0; i < 4; i++) {
        const char part[] = {"xywh"[i], '\0'};
        if (strstr(parts, part) &&
            !read_whole(reading, node, part, i < 2 ? -MAX_PIXELS : 0, MAX_PIXELS, &numbers[i]))
            return false;
    }
    *box = (TpRect){(float)numbers[0], (float)numbers[1], (float)numbers[2], (float)numbers[3]};
    return true;
}

/* A list that may be left out. Returns its length, or -1 after reporting. */
static int count_items(const TpReading *reading, JsonNode *object, const char *name, unsigned limit)
{
    JsonNode *node = member(object, name);
    unsigned count =
        node && JSON_NODE_HOLDS_ARRAY(node) ? json_array_get_length(json_node_get_array(node)) : 0;
    if (node && !JSON_NODE_HOLDS_ARRAY(node))
        tp_reading_expected(reading, node, name, "a list");
    else if (count > limit)
        tp_reading_fail(reading, node, "%s: past the limit of %u", name, limit);
    else
        return (int)count;
    return -1;
}

static JsonNode *item_at(JsonNode *object, const char *name, int index)
{
    return json_array_get_element(json_node_get_array(member(object, name)), index);
}

static const char *name_of(JsonNode *object)
{
    return tp_json_string(member(object, "name")) ?: "";
}

static void warn_of_data(const TpReading *reading, JsonNode *object, const char *noun)
{
    if (member(object, "data") || member(object, "properties") || member(object, "cels"))
        tp_reading_warn(reading, object, "the user data of the %s '%s' is not imported", noun,
                        name_of(object));
}

/* Frames */

static bool read_frame(const TpReading *reading, JsonNode *node, const char *name,
                       TpSpriteSheet *sheet)
{
    TpSheetFrame frame = {name, .node = node};
    if (sheet->frames->len == TP_SHEET_MAX_FRAMES)
        return tp_reading_fail(reading, node, "frames: past the limit of %d", TP_SHEET_MAX_FRAMES);
    if (!JSON_NODE_HOLDS_OBJECT(node))
        return tp_reading_expected(reading, node, "a frame", "an object");
    if (!read_box(reading, node, "frame", "xywh", &frame.rect))
        return false;
    bool rotated = false;
    if (member(node, "rotated") && !tp_json_bool(member(node, "rotated"), &rotated, NULL))
        return tp_reading_expected(reading, member(node, "rotated"), "rotated", "true or false");
    if (rotated)
        return tp_reading_fail(reading, node,
                               "rotated frames are not supported; pack the sheet without rotation");

    TpRect kept = {0, 0, frame.rect.width, frame.rect.height}, canvas = kept;
    int milliseconds = DEFAULT_MILLISECONDS;
    if ((member(node, "spriteSourceSize") &&
         !read_box(reading, node, "spriteSourceSize", "xywh", &kept)) ||
        (member(node, "sourceSize") && !read_box(reading, node, "sourceSize", "wh", &canvas)) ||
        (member(node, "duration") &&
         !read_whole(reading, node, "duration", 1, MAX_MILLISECONDS, &milliseconds)))
        return false;
    if (!member(node, "duration"))
        tp_reading_warn(reading, node, "frames without a duration last %d ms", milliseconds);
    if (member(node, "pivot"))
        tp_reading_warn(reading, node, "a frame's own pivot is not imported; use a slice");

    /* Inner padding is part of the frame, but not of what was kept. */
    frame.corner = (TpVec2){kept.x - (frame.rect.width - kept.width) / 2,
                            kept.y - (frame.rect.height - kept.height) / 2};
    frame.origin = (TpVec2){canvas.width / 2, canvas.height / 2};
    frame.seconds = milliseconds / 1000.0;
    g_array_append_val(sheet->frames, frame);
    return true;
}

/* The last number in a frame's name, and where it starts; -1 if there is none. */
static int64_t number_in(const char *name, size_t *start)
{
    size_t end = strlen(name);
    while (end > 0 && !g_ascii_isdigit(name[end - 1]))
        end--;
    for (*start = end; *start > 0 && g_ascii_isdigit(name[*start - 1]);)
        --*start;
    return end > *start && end - *start < 10 ? g_ascii_strtoll(name + *start, NULL, 10) : -1;
}

static int compare_numbers(const void *first, const void *second)
{
    size_t start;
    return (int)(number_in(((const TpSheetFrame *)first)->name, &start) -
                 number_in(((const TpSheetFrame *)second)->name, &start));
}

/* Whether the names are one text and a number. */
static bool is_numbered(const GArray *frames)
{
    const char *first = g_array_index(frames, TpSheetFrame, 0).name;
    size_t first_start, start;
    if (!first || number_in(first, &first_start) < 0)
        return false;
    for (guint i = 1; i < frames->len; i++) {
        const char *name = g_array_index(frames, TpSheetFrame, i).name;
        if (!name || number_in(name, &start) < 0 || start != first_start ||
            strncmp(name, first, start) != 0)
            return false;
    }
    return true;
}

static bool read_frames(const TpReading *reading, JsonNode *root, TpSpriteSheet *sheet)
{
    JsonNode *frames = tp_json_member(root, "frames"), *node;
    bool is_hash = frames && JSON_NODE_HOLDS_OBJECT(frames);
    if (is_hash) {
        JsonObjectIter members;
        const char *name;
        json_object_iter_init_ordered(&members, json_node_get_object(frames));
        while (json_object_iter_next_ordered(&members, &name, &node)) {
            if (!read_frame(reading, node, name, sheet))
                return false;
        }
    }
    int count = is_hash ? 0 : count_items(reading, root, "frames", TP_SHEET_MAX_FRAMES);
    for (int i = 0; i < count; i++) {
        node = item_at(root, "frames", i);
        if (!read_frame(reading, node, tp_json_string(member(node, "filename")), sheet))
            return false;
    }
    if (count < 0 || sheet->frames->len == 0)
        return count == 0 && tp_reading_fail(reading, frames ?: root, "the sheet has no frames");
    if (!is_numbered(sheet->frames))
        return true;

    /* A tool that sorts keys puts frame 10 before frame 2. */
    if (is_hash)
        g_array_sort(sheet->frames, compare_numbers);
    const TpSheetFrame *first = &g_array_index(sheet->frames, TpSheetFrame, 0);
    if (compare_numbers(first + sheet->frames->len - 1, first) >= (int)sheet->frames->len)
        tp_reading_warn(reading, frames,
                        "the frames' numbers have gaps, so tags and slices may be at the wrong "
                        "ones; export without \"Ignore Empty\"");
    return true;
}

/* Old versions wrote the whole path on the artist's machine, and some exports write none. */
static char *name_image(const TpImport *import, const char *written)
{
    if (!written || !*written) {
        g_autofree char *base = g_path_get_basename(import->source);
        if (strrchr(base, '.'))
            *strrchr(base, '.') = '\0';
        return g_strconcat(base, ".png", NULL);
    }
    const char *last = written + strlen(written);
    while (last > written && !strchr("/\\", last[-1]))
        last--;
    g_autofree char *file = tp_import_locate(import->source, written);
    g_autofree char *beside = tp_import_locate(import->source, last);
    bool has_moved =
        !g_file_test(file, G_FILE_TEST_EXISTS) && g_file_test(beside, G_FILE_TEST_IS_REGULAR);
    return g_strdup(has_moved ? last : written);
}

static bool read_image(TpImport *import, const TpReading *reading, JsonNode *meta,
                       TpSpriteSheet *sheet)
{
    JsonNode *node = member(meta, "image");
    if (node && !tp_json_string(node))
        return tp_reading_expected(reading, node, "image", "text in quotes");
    g_autofree char *name = name_image(import, tp_json_string(node));
    sheet->image = tp_import_image(import, import->source,
                                   node ? tp_json_line(reading->json, node) : 0, name, NULL);
    if (!sheet->image)
        return false;
    TpIVec2 size = sheet->image->size;
    for (guint i = 0; i < sheet->frames->len; i++) {
        const TpSheetFrame *frame = &g_array_index(sheet->frames, TpSheetFrame, i);
        TpRect rect = frame->rect;
        if (rect.x < 0 || rect.y < 0 || rect.x + rect.width > (float)size.x ||
            rect.y + rect.height > (float)size.y)
            return tp_reading_fail(reading, frame->node,
                                   "frame %u lies outside the image '%s', which is %d x %d", i,
                                   name, size.x, size.y);
    }
    TpRect stated = {0, 0, (float)size.x, (float)size.y};
    if (member(meta, "size") && !read_box(reading, meta, "size", "wh", &stated))
        return false;
    if (stated.width != (float)size.x || stated.height != (float)size.y)
        tp_reading_warn(reading, member(meta, "size"),
                        "the sheet was made for another size of image: '%s' is %d x %d", name,
                        size.x, size.y);
    return true;
}

/* Tags, slices and layers */

static bool read_tag(const TpReading *reading, JsonNode *node, TpSpriteSheet *sheet)
{
    TpSheetTag tag = {name_of(node), .node = node};
    if (!read_whole(reading, node, "from", 0, G_MAXINT, &tag.from) ||
        !read_whole(reading, node, "to", tag.from, G_MAXINT, &tag.to) ||
        (member(node, "repeat") && !read_whole(reading, node, "repeat", 0, 65535, &tag.passes)))
        return false;
    if (tag.to >= (int)sheet->frames->len)
        return tp_reading_fail(reading, node, "the tag '%s' ends at frame %d, but the last is %u",
                               tag.name, tag.to, sheet->frames->len - 1);
    JsonNode *direction = member(node, "direction");
    int way = direction ? tp_names_find("forward|reverse|pingpong|pingpong_reverse",
                                        tp_json_string(direction) ?: "")
                        : 0;
    if (way < 0)
        return tp_reading_expected(reading, direction, "direction",
                                   "forward, reverse, pingpong or pingpong_reverse");
    tag.reversed = way % 2;
    tag.turns = way >= 2;
    warn_of_data(reading, node, "tag");
    g_array_append_val(sheet->tags, tag);
    return true;
}

/* 2 for a slice that is called so, 1 for one that has a pivot, else 0. */
static int claim_to_be_origin(JsonNode *slice, int keys)
{
    if (keys > 0 && tp_names_find("pivot|origin", name_of(slice)) >= 0)
        return 2;
    for (int i = 0; i < keys; i++) {
        if (member(item_at(slice, "keys", i), "pivot"))
            return 1;
    }
    return 0;
}

/* A key holds until the next, and the first also holds before its frame. One with no size means
 * that the slice was removed there, and changes nothing. */
static bool read_origins(const TpReading *reading, JsonNode *slice, GArray *frames)
{
    g_autofree TpVec2 *origins = g_new(TpVec2, frames->len);
    g_autofree bool *is_keyed = g_new0(bool, frames->len);
    int first = G_MAXINT;
    for (int i = 0, count = count_items(reading, slice, "keys", G_MAXINT); i < count; i++) {
        JsonNode *key = item_at(slice, "keys", i);
        TpRect bounds = {0};
        int frame = 0;
        if (!read_whole(reading, key, "frame", 0, G_MAXINT, &frame) ||
            !read_box(reading, key, "bounds", "xywh", &bounds))
            return false;
        TpRect pivot = {bounds.width / 2, bounds.height / 2};
        if (member(key, "pivot") && !read_box(reading, key, "pivot", "xy", &pivot))
            return false;
        if (member(key, "center"))
            tp_reading_warn(reading, key, "the nine-patch of the slice '%s' is not imported",
                            name_of(slice));
        if (frame >= (int)frames->len || (bounds.width == 0 && !member(key, "pivot")))
            continue;
        origins[frame] = (TpVec2){bounds.x + pivot.x, bounds.y + pivot.y};
        is_keyed[frame] = true;
        first = MIN(first, frame);
    }
    for (int i = 0, key = first; first != G_MAXINT && i < (int)frames->len; i++) {
        key = is_keyed[i] ? i : key;
        g_array_index(frames, TpSheetFrame, i).origin = origins[key];
    }
    return true;
}

static bool read_slices(const TpReading *reading, JsonNode *meta, GArray *frames)
{
    int count = count_items(reading, meta, "slices", G_MAXINT), best = 0;
    JsonNode *origin = NULL;
    for (int i = 0; i < count; i++) {
        JsonNode *slice = item_at(meta, "slices", i);
        int keys = count_items(reading, slice, "keys", G_MAXINT);
        if (keys < 0)
            return false;
        int claim = claim_to_be_origin(slice, keys);
        origin = claim > best ? slice : origin;
        best = MAX(best, claim);
    }
    for (int i = 0; i < count; i++) {
        JsonNode *slice = item_at(meta, "slices", i);
        if (slice == origin)
            warn_of_data(reading, slice, "slice");
        else
            tp_reading_warn(reading, slice,
                            "the slice '%s' is not imported: only the one that gives the pivot is",
                            name_of(slice));
    }
    return count >= 0 && (!origin || read_origins(reading, origin, frames));
}

/* The image has them merged, unless they were split: then the frames' names say "(LAYER)". */
static bool check_layers(const TpReading *reading, JsonNode *meta, const GArray *frames)
{
    const char *last = g_array_index(frames, TpSheetFrame, frames->len - 1).name;
    int count = count_items(reading, meta, "layers", G_MAXINT);
    for (int i = 0; i < count; i++) {
        JsonNode *layer = item_at(meta, "layers", i);
        g_autofree char *mark = g_strdup_printf("(%s)", name_of(layer));
        warn_of_data(reading, layer, "layer");
        if (count > 1 && last && g_strstr_len(last, MAX_NAME_BYTES, mark))
            tp_reading_warn(reading, layer,
                            "split layers are not put together again; export without \"Split "
                            "Layers\"");
    }
    return count >= 0;
}

bool tp_sprite_sheet_read(TpImport *import, TpJson *json, TpSpriteSheet *sheet)
{
    *sheet = (TpSpriteSheet){.frames = g_array_new(false, false, sizeof(TpSheetFrame)),
                             .tags = g_array_new(false, false, sizeof(TpSheetTag))};
    const TpReading reading = {import->diagnostics, json};
    JsonNode *meta = member(tp_json_root(json), "meta");
    if (meta && !JSON_NODE_HOLDS_OBJECT(meta))
        return tp_reading_expected(&reading, meta, "meta", "an object");
    if (!read_frames(&reading, tp_json_root(json), sheet))
        return false;
    int tags = count_items(&reading, meta, "frameTags", TP_SHEET_MAX_TAGS);
    for (int i = 0; i < tags; i++) {
        if (!read_tag(&reading, item_at(meta, "frameTags", i), sheet))
            return false;
    }
    return tags >= 0 && read_slices(&reading, meta, sheet->frames) &&
           check_layers(&reading, meta, sheet->frames) && read_image(import, &reading, meta, sheet);
}

void tp_sprite_sheet_clear(TpSpriteSheet *sheet)
{
    g_clear_pointer(&sheet->frames, g_array_unref);
    g_clear_pointer(&sheet->tags, g_array_unref);
}

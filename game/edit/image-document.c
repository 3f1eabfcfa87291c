#include "edit/image-document.h"

#include "edit/patches.h"
#include "render/png.h"

#include <string.h>

#define FRAMES_KEY "Frames"
#define LAYOUT_KEY "layout"

typedef struct {
    TpIVec2 size; /* of all the frames together */
    int32_t frames;
} Layout;

bool tp_check_painted_size(TpIVec2 size, int frames, GError **error)
{
    int64_t width = (int64_t)size.x * frames;
    if (frames < 1 || frames > TP_MAX_FRAMES)
        return tp_fail(error, TP_ERROR_LIMIT, "an image has 1 to %d frames", TP_MAX_FRAMES);
    return (MIN(size.x, size.y) >= 1 && MAX(width, size.y) <= TP_MAX_IMAGE_SIDE &&
            width * size.y <= TP_MAX_PAINTED_PIXELS) ||
           tp_fail(error, TP_ERROR_LIMIT,
                   "an image of %" G_GINT64_FORMAT " x %d: one that is painted has 1 to %d pixels "
                   "a side, and %d in all",
                   width, size.y, TP_MAX_IMAGE_SIDE, TP_MAX_PAINTED_PIXELS);
}

/* The file */

/* By its header, so that a large one is refused before it is unpacked. */
static bool check_file(const char *path, GBytes *file, GError **error)
{
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    size_t length;
    const char *bytes = g_bytes_get_data(file, &length);
    uint32_t sides[2];
    if (length < sizeof start + sizeof sides || memcmp(bytes, start, sizeof start - 1) != 0 ||
        g_ascii_strcasecmp(strrchr(path, '.') ?: "", ".png") != 0)
        return tp_fail(error, TP_ERROR_INVALID, "only PNG files can be painted");
    memcpy(sides, bytes + sizeof start - 1, sizeof sides);
    return tp_check_painted_size((TpIVec2){(int)MIN(GUINT32_FROM_BE(sides[0]), INT32_MAX),
                                           (int)MIN(GUINT32_FROM_BE(sides[1]), INT32_MAX)},
                                 1, error);
}

static void *read_image(TpGame *game, const char *path, GBytes *file, GError **error)
{
    g_autofree char *text = NULL;
    g_autofree TpImage *image =
        check_file(path, file, error) ? tp_png_read(file, FRAMES_KEY, &text, error) : NULL;
    if (!image) {
        g_prefix_error(error, "%s: ", path);
        return NULL;
    }
    TpPainted *painted = g_new(TpPainted, 1);
    *painted = (TpPainted){tp_raster_new(image->size), 1};
    for (size_t i = 0; i < (size_t)image->size.x * image->size.y; i++)
        painted->pixels.values[i] = tp_color_value(image->pixels[i]);

    /* Another program may have changed the width, and kept the text. */
    guint64 frames;
    if (text && g_ascii_string_to_unsigned(text, 10, 1, TP_MAX_FRAMES, &frames, NULL) &&
        image->size.x % frames == 0)
        painted->frames = (int)frames;
    return painted;
}

static TpImage *image_of(const TpPainted *painted)
{
    TpIVec2 size = painted->pixels.size;
    TpImage *image = g_malloc(tp_image_bytes(size));
    image->size = size;
    memcpy(image->pixels, painted->pixels.values, sizeof(TpColor) * size.x * size.y);
    return image;
}

GBytes *tp_painted_write(const TpPainted *painted, GError **error)
{
    g_autofree TpImage *image = image_of(painted);
    g_autofree char *frames = painted->frames > 1 ? g_strdup_printf("%d", painted->frames) : NULL;
    return tp_png_write(image, FRAMES_KEY, frames, error);
}

static GBytes *write_image(const TpAssetDocument *document, GError **error)
{
    GBytes *file = tp_painted_write(document->contents, error);
    if (!file)
        g_prefix_error(error, "%s: ", tp_asset_document_path(document));
    return file;
}

static void free_image(void *contents)
{
    tp_raster_clear(&((TpPainted *)contents)->pixels);
    g_free(contents);
}

static GBytes *show(const TpAssetDocument *document)
{
    TpImage *image = image_of(document->contents);
    return g_bytes_new_take(image, tp_image_bytes(image->size));
}

/* Edits */

static GBytes *layout_of(const TpPainted *painted)
{
    return g_bytes_new(&(Layout){painted->pixels.size, painted->frames}, sizeof(Layout));
}

static bool apply_layout(TpPainted *painted, GBytes *state, GError **error)
{
    const Layout *layout =
        state && g_bytes_get_size(state) == sizeof *layout ? g_bytes_get_data(state, NULL) : NULL;
    if (!layout || layout->frames < 1 || layout->size.x % layout->frames != 0)
        return tp_fail(error, TP_ERROR_INVALID, "the edit has no size that an image can have");
    if (!tp_check_painted_size((TpIVec2){layout->size.x / layout->frames, layout->size.y},
                               layout->frames, error))
        return false;
    g_auto(TpRaster) old = painted->pixels;
    *painted = (TpPainted){tp_raster_cut(&old, (TpArea){0, 0, layout->size.x, layout->size.y}),
                           layout->frames};
    return true;
}

static bool apply(TpAssetDocument *document, const TpEdit *edit, TpSide side, GError **error)
{
    TpPainted *painted = document->contents;
    for (guint i = 0; i < edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(edit, i);
        if (change->kind == TP_CHANGE_SETTINGS &&
            !apply_layout(painted, change->state[side], error))
            return false;
    }
    for (guint i = 0; i < edit->changes->len; i++) {
        if (tp_edit_change(edit, i)->kind == TP_CHANGE_PATCH)
            tp_patch_apply(tp_edit_change(edit, i), side, &painted->pixels);
    }
    return true;
}

static GBytes *capture(TpAssetDocument *document, const TpChange *change)
{
    const TpPainted *painted = document->contents;
    return change->kind == TP_CHANGE_PATCH ? tp_patch_capture(change, &painted->pixels)
                                           : layout_of(painted);
}

/* A change of size may cut off what the file has gained since, and undo has to bring that back. */
static bool adapt(TpAssetDocument *document, TpEdit *edit, GError **error)
{
    TpPainted *painted = document->contents;
    for (guint i = 0; i < edit->changes->len; i++) {
        if (tp_edit_change(edit, i)->kind == TP_CHANGE_PATCH)
            tp_patch_adapt(tp_edit_change(edit, i), &painted->pixels);
    }
    if (!tp_edit_find(edit, TP_CHANGE_SETTINGS, LAYOUT_KEY))
        return true;
    tp_patches_void(edit, "", painted->pixels.size);
    for (guint i = 0; i < edit->changes->len; i++) {
        TpChange *change = tp_edit_change(edit, i);
        for (TpSide side = TP_BEFORE; side <= TP_AFTER; side++)
            change->state[side] = change->state[side] ?: capture(document, change);
    }
    return true;
}

void tp_image_document_change(TpAssetDocument *document, TpPainted *next, const char *merge)
{
    TpPainted *painted = document->contents;
    TpEdit *edit = tp_edit_new();
    tp_patches_add(edit, "", &painted->pixels, &next->pixels);
    g_autoptr(GBytes) before = layout_of(painted);
    g_autoptr(GBytes) after = layout_of(next);
    if (!tp_state_equal(before, after))
        tp_edit_add(edit, TP_CHANGE_SETTINGS, LAYOUT_KEY, g_bytes_ref(before))->state[TP_AFTER] =
            g_bytes_ref(after);
    TpPainted old = *painted;
    *painted = *next;
    *next = old;
    tp_document_record(document->base, edit, merge);
}

const TpAssetKind tp_image_kind = {
    .name = "image",
    .sort = TP_ASSET_TEXTURE,
    .max_bytes = TP_MAX_IMAGE_BYTES,
    .read = read_image,
    .write = write_image,
    .free = free_image,
    .apply = apply,
    .capture = capture,
    .adapt = adapt,
    .show = show,
};

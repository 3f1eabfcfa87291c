/* GdkPixbuf decodes, because it gets every sort of PNG and JPEG right: SDL2_image misreads clear
 * colours, CMYK and turned photographs. It only ever sees memory, so that reading has limits and
 * saving is atomic. */
#include "render/png.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <tephra/files.h>

TpImage *tp_image_new(TpIVec2 size, GError **error)
{
    TpImage *image = g_try_malloc0(tp_image_bytes(size));
    if (image)
        image->size = size;
    else
        tp_fail(error, TP_ERROR_LIMIT, "there is no memory for %d x %d pixels", size.x, size.y);
    return image;
}

/* Told the format, the library needs no database of file types. It takes a file that was cut short
 * for a picture that is still arriving, so the mark at its end is looked for here. */
static const char *format_of(GBytes *file, GError **error)
{
    static const struct {
        const char *name, *start, *end;
    } formats[] = {{"png", "\x89PNG", "IEND"},
                   {"jpeg", "\xff\xd8", "\xff\xd9"},
                   {"bmp", "BM", ""},
                   {"gif", "GIF8", ";"}};
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    for (size_t i = 0; size > 0 && i < G_N_ELEMENTS(formats); i++) {
        size_t length = strlen(formats[i].start);
        if (size < length || memcmp(bytes, formats[i].start, length) != 0)
            continue;
        if (memmem(bytes, size, formats[i].end, strlen(formats[i].end)))
            return formats[i].name;
        tp_fail(error, TP_ERROR_INVALID, "the file is cut short");
        return NULL;
    }
    tp_fail(error, TP_ERROR_INVALID, "neither PNG, JPEG, BMP nor GIF");
    return NULL;
}

/* A small file can unpack to gigabytes. A size of zero stops the decoder after the header. */
static void on_size(GdkPixbufLoader *loader, int width, int height, TpIVec2 *size)
{
    *size = (TpIVec2){width, height};
    if (MAX(width, height) > TP_MAX_IMAGE_SIDE)
        gdk_pixbuf_loader_set_size(loader, 0, 0);
}

static GdkPixbuf *decode(GBytes *file, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const char *format = format_of(file, &cause);
    g_autoptr(GdkPixbufLoader) loader =
        format ? gdk_pixbuf_loader_new_with_type(format, &cause) : NULL;
    TpIVec2 size = {0};
    if (loader) {
        g_signal_connect(loader, "size-prepared", G_CALLBACK(on_size), &size);
        if (gdk_pixbuf_loader_write_bytes(loader, file, &cause))
            gdk_pixbuf_loader_close(loader, &cause);
    }
    if (MAX(size.x, size.y) > TP_MAX_IMAGE_SIDE) {
        tp_fail(error, TP_ERROR_LIMIT, "it is %d x %d pixels; the limit is %d a side", size.x,
                size.y, TP_MAX_IMAGE_SIDE);
        return NULL;
    }
    GdkPixbuf *pixbuf = loader && !cause ? gdk_pixbuf_loader_get_pixbuf(loader) : NULL;
    if (pixbuf)
        return gdk_pixbuf_apply_embedded_orientation(pixbuf);
    tp_fail(error, TP_ERROR_INVALID, "it is not a readable image (%s)",
            cause ? cause->message : "it has no pixels");
    return NULL;
}

static TpImage *image_of(GdkPixbuf *pixbuf, GError **error)
{
    TpIVec2 size = {gdk_pixbuf_get_width(pixbuf), gdk_pixbuf_get_height(pixbuf)};
    int channels = gdk_pixbuf_get_n_channels(pixbuf);
    TpImage *image = tp_image_new(size, error);
    for (size_t y = 0; image && y < (size_t)size.y; y++) {
        const uint8_t *from = gdk_pixbuf_read_pixels(pixbuf) + y * gdk_pixbuf_get_rowstride(pixbuf);
        for (int x = 0; x < size.x; x++, from += channels)
            image->pixels[y * size.x + x] =
                (TpColor){from[0], from[1], from[2], channels == 4 ? from[3] : 255};
    }
    return image;
}

TpImage *tp_image_load(const char *path, GError **error)
{
    g_autoptr(GBytes) file = tp_file_read(path, TP_MAX_IMAGE_BYTES, error);
    return file ? tp_image_decode(file, error) : NULL;
}

TpImage *tp_image_decode(GBytes *file, GError **error)
{
    g_autoptr(GdkPixbuf) pixbuf = decode(file, error);
    return pixbuf ? image_of(pixbuf, error) : NULL;
}

TpImage *tp_png_read(GBytes *file, const char *key, char **text, GError **error)
{
    g_autoptr(GdkPixbuf) pixbuf = decode(file, error);
    g_autofree char *option = g_strconcat("tEXt::", key, NULL);
    *text = pixbuf ? g_strdup(gdk_pixbuf_get_option(pixbuf, option)) : NULL;
    return pixbuf ? image_of(pixbuf, error) : NULL;
}

GBytes *tp_png_write(const TpImage *image, const char *key, const char *text, GError **error)
{
    g_autoptr(GdkPixbuf) pixbuf = gdk_pixbuf_new_from_data(
        (const uint8_t *)image->pixels, GDK_COLORSPACE_RGB, true, 8, image->size.x, image->size.y,
        image->size.x * (int)sizeof(TpColor), NULL, NULL);
    g_autofree char *option = text ? g_strconcat("tEXt::", key, NULL) : NULL;
    char *png;
    size_t size;
    g_autoptr(GError) cause = NULL;
    if (gdk_pixbuf_save_to_buffer(pixbuf, &png, &size, "png", &cause, option, text, NULL))
        return g_bytes_new_take(png, size);
    tp_fail(error, TP_ERROR_SYSTEM, "cannot make the PNG: %s", cause->message);
    return NULL;
}

bool tp_image_save_png(const TpImage *image, const char *path, GError **error)
{
    g_autoptr(GBytes) png = tp_png_write(image, NULL, NULL, error);
    if (!png)
        g_prefix_error(error, "%s: ", path);
    return png && tp_file_save(path, g_bytes_get_data(png, NULL), g_bytes_get_size(png), error);
}

/* SDL2_image only ever sees memory, so that reading has limits and saving is atomic. */
#include "render/image.h"

#include <SDL_image.h>
#include <tephra/files.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SDL_Surface, SDL_FreeSurface)

static bool check_size(uint32_t width, uint32_t height, GError **error)
{
    if (MAX(width, height) <= TP_MAX_IMAGE_SIDE)
        return true;
    return tp_fail(error, TP_ERROR_LIMIT, "it is %u x %u pixels; the limit is %d a side", width,
                   height, TP_MAX_IMAGE_SIDE);
}

/* A small PNG can unpack to gigabytes, so its header is checked before it is decoded. */
static bool check_png_header(const uint8_t *bytes, size_t size, GError **error)
{
    static const uint8_t start[16] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
    uint32_t sides[2];
    if (size < sizeof start + sizeof sides || memcmp(bytes, start, sizeof start) != 0)
        return true;
    memcpy(sides, bytes + sizeof start, sizeof sides);
    return check_size(GUINT32_FROM_BE(sides[0]), GUINT32_FROM_BE(sides[1]), error);
}

TpImage *tp_image_new(TpIVec2 size, GError **error)
{
    TpImage *image = g_try_malloc0(sizeof(TpImage) + sizeof(TpColor) * size.x * size.y);
    if (image)
        image->size = size;
    else
        tp_fail(error, TP_ERROR_LIMIT, "there is no memory for %d x %d pixels", size.x, size.y);
    return image;
}

TpImage *tp_image_load(const char *path, GError **error)
{
    g_autoptr(GBytes) file = tp_file_read(path, TP_MAX_IMAGE_BYTES, error);
    if (!file)
        return NULL;
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(file, &size);
    if (size == 0) {
        tp_fail(error, TP_ERROR_INVALID, "the file is empty");
        return NULL;
    }
    if (!check_png_header(bytes, size, error))
        return NULL;

    g_autoptr(SDL_Surface) loaded = IMG_Load_RW(SDL_RWFromConstMem(bytes, size), true);
    if (loaded && !check_size(loaded->w, loaded->h, error))
        return NULL;
    g_autoptr(SDL_Surface) plain =
        loaded ? SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_RGBA32, 0) : NULL;
    if (!plain) {
        tp_fail(error, TP_ERROR_INVALID, "it is not a readable image (%s)", SDL_GetError());
        return NULL;
    }

    TpImage *image = tp_image_new((TpIVec2){plain->w, plain->h}, error);
    for (int y = 0; image && y < plain->h; y++)
        memcpy(&image->pixels[(size_t)y * plain->w],
               (const uint8_t *)plain->pixels + (size_t)y * plain->pitch,
               sizeof(TpColor) * plain->w);
    return image;
}

static size_t append_bytes(SDL_RWops *stream, const void *bytes, size_t size, size_t count)
{
    g_byte_array_append(stream->hidden.unknown.data1, bytes, size * count);
    return count;
}

bool tp_image_save_png(const TpImage *image, const char *path, GError **error)
{
    g_autoptr(GByteArray) png = g_byte_array_new();
    SDL_RWops stream = {.write = append_bytes, .hidden.unknown.data1 = png};
    g_autoptr(SDL_Surface) surface =
        SDL_CreateRGBSurfaceWithFormatFrom((void *)image->pixels, image->size.x, image->size.y, 32,
                                           image->size.x * 4, SDL_PIXELFORMAT_RGBA32);
    if (!surface || IMG_SavePNG_RW(surface, &stream, false) != 0)
        return tp_fail(error, TP_ERROR_SYSTEM, "%s: cannot make the PNG: %s", path, SDL_GetError());
    return tp_file_save(path, png->data, png->len, error);
}

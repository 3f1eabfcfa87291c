/* Image files, to and from memory. */
#pragma once

#include <tephra/error.h>
#include <tephra/values.h>

/* The largest width and height that is read, and the largest file. */
#define TP_MAX_IMAGE_SIDE 16384
#define TP_MAX_IMAGE_BYTES (256u << 20)

/* From the top row down, with straight alpha. */
typedef struct {
    TpIVec2 size;
    TpColor pixels[];
} TpImage;

static inline size_t tp_image_bytes(TpIVec2 size)
{
    return sizeof(TpImage) + sizeof(TpColor) * size.x * size.y;
}

/* Free with g_free(). The error is the cause alone, without the path. */
TpImage *tp_image_new(TpIVec2 size, GError **error);
TpImage *tp_image_load(const char *path, GError **error);
TpImage *tp_image_decode(GBytes *file, GError **error);

bool tp_image_save_png(const TpImage *image, const char *path, GError **error);

static inline TpColor tp_color_premultiply(TpColor color)
{
    return (TpColor){(color.r * color.a + 127) / 255, (color.g * color.a + 127) / 255,
                     (color.b * color.a + 127) / 255, color.a};
}

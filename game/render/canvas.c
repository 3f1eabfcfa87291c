#include "render/canvas.h"

#include "render/image.h"
#include "rhi/zones.h"
#include <tephra/profile.h>

struct TpCanvas {
    TpDevice *device;
    TpCommands *commands;
    TpTexture *target;
    TpScratch *scratch;
    TpBuffer *readback; /* of the target's size; made when first needed */
};

TpCanvas *tp_canvas_new(TpDevice *device)
{
    TpCanvas *canvas = g_new0(TpCanvas, 1);
    canvas->device = device;
    canvas->commands = tp_commands_new(device);
    canvas->scratch = tp_scratch_new(device);
    return canvas;
}

void tp_canvas_free(TpCanvas *canvas)
{
    if (!canvas)
        return;
    tp_commands_free(canvas->commands);
    tp_scratch_free(canvas->scratch);
    tp_texture_free(canvas->target);
    tp_buffer_free(canvas->readback);
    g_free(canvas);
}

TpTexture *tp_canvas_target(TpCanvas *canvas, TpIVec2 size, GError **error)
{
    if (canvas->target) {
        TpIVec2 old = tp_texture_size(canvas->target);
        if (old.x == size.x && old.y == size.y)
            return canvas->target;
    }
    g_clear_pointer(&canvas->target, tp_texture_free);
    g_clear_pointer(&canvas->readback, tp_buffer_free);
    TpTextureDesc desc = {
        .label = "picture",
        .size = size,
        .format = TP_CANVAS_FORMAT,
        .usage = TP_TEXTURE_TARGET,
    };
    canvas->target = tp_texture_new(canvas->device, &desc, error);
    return canvas->target;
}

TpScratch *tp_canvas_scratch(TpCanvas *canvas)
{
    return canvas->scratch;
}

bool tp_canvas_present(TpCanvas *canvas, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "present");
    g_assert(canvas->target);
    return tp_device_present(canvas->device, canvas->target, error);
}

bool tp_canvas_read(TpCanvas *canvas, uint8_t *pixels, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "read back");
    g_assert(canvas->target);
    TpIVec2 size = tp_texture_size(canvas->target);
    size_t bytes = tp_format_size(TP_CANVAS_FORMAT) * size.x * size.y;
    if (!canvas->readback) {
        TpBufferDesc desc = {.label = "picture's copy", .size = bytes, .usage = TP_BUFFER_READBACK};
        canvas->readback = tp_buffer_new(canvas->device, &desc, error);
        if (!canvas->readback)
            return false;
    }
    TP_GPU_ZONE(canvas->commands, "read back");
    tp_commands_copy_texture(canvas->commands, canvas->target, canvas->readback, 0);
    return tp_commands_submit(canvas->commands, error) &&
           tp_buffer_read(canvas->readback, 0, bytes, pixels, error);
}

static uint8_t unmultiply(uint8_t value, uint8_t alpha)
{
    return alpha ? MIN((value * 255 + alpha / 2) / alpha, 255) : 0;
}

bool tp_canvas_save_png(TpCanvas *canvas, const char *path, GError **error)
{
    g_assert(canvas->target);
    g_autofree TpImage *image = tp_image_new(tp_texture_size(canvas->target), error);
    if (!image || !tp_canvas_read(canvas, (uint8_t *)image->pixels, error))
        return false;
    for (size_t i = 0; i < (size_t)image->size.x * image->size.y; i++) {
        TpColor read = image->pixels[i]; /* with blue in the place of red */
        image->pixels[i] = (TpColor){unmultiply(read.b, read.a), unmultiply(read.g, read.a),
                                     unmultiply(read.r, read.a), read.a};
    }
    return tp_image_save_png(image, path, error);
}

#include "platform/icon.h"

#include "render/image.h"
#include <SDL.h>
#include <gio/gio.h>
#include <tephra/log.h>

/* X11 takes the icon in one request, whose size has a limit. */
#define MAX_SIDE 1024

static TpImage *load_icon(const char *file)
{
    if (file && g_file_test(file, G_FILE_TEST_EXISTS)) {
        g_autoptr(GError) error = NULL;
        g_autofree TpImage *image = tp_image_load(file, &error);
        if (image && MAX(image->size.x, image->size.y) <= MAX_SIDE)
            return g_steal_pointer(&image);
        tp_log_warning("%s is not used as the window's icon: %s", file,
                       error ? error->message
                             : "the limit is " G_STRINGIFY(MAX_SIDE) " pixels a side");
    }
    g_autoptr(GBytes) own = g_resources_lookup_data("/tephra/icon.png", 0, NULL);
    return tp_image_decode(own, NULL);
}

void tp_window_set_icon(SDL_Window *window, const char *file)
{
    g_autofree TpImage *image = load_icon(file);
    if (!image)
        return;
    SDL_Surface *surface = SDL_CreateRGBSurfaceWithFormatFrom(
        image->pixels, image->size.x, image->size.y, 32, image->size.x * (int)sizeof(TpColor),
        SDL_PIXELFORMAT_RGBA32);
    SDL_SetWindowIcon(window, surface);
    SDL_FreeSurface(surface);
}

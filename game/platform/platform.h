/* The window or its absence, input, and the way to a graphics device. A process has one platform at
 * a time. It leaves signals alone. */
#pragma once

#include "rhi/rhi.h"

#include <tephra/input.h>

typedef struct TpPlatform TpPlatform;

/* The largest width and height of a window. */
#define TP_MAX_WINDOW_SIDE 16384

typedef struct {
    const char *title;
    TpIVec2 size; /* 1280 x 720 if left out */
    TpBackend backend;
    bool headless; /* no window and no display */
    bool no_vsync;
} TpPlatformDesc;

/* Opens the window with its device. Headless, it only checks the description. */
TpPlatform *tp_platform_new(const TpPlatformDesc *desc, GError **error);

/* Frees the device too, so all that was made with that must be gone. */
void tp_platform_free(TpPlatform *platform);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpPlatform, tp_platform_free)

/* Headless, the first call starts the graphics; if that fails, each call gives the same error. */
TpDevice *tp_platform_device(TpPlatform *platform, GError **error);

bool tp_platform_has_window(const TpPlatform *platform);

/* Whether drawing to the window is of any use: there is one, and it is not minimised. */
bool tp_platform_visible(const TpPlatform *platform);

/* The window's size in pixels; headless, the size that was asked for. */
TpIVec2 tp_platform_size(const TpPlatform *platform);

/* Pixels to a point of the window's display, and microseconds between its refreshes. Headless, and
 * where the display does not say, they are 1 and a sixtieth of a second. */
float tp_platform_scale(const TpPlatform *platform);
double tp_platform_refresh_us(const TpPlatform *platform);

void tp_platform_set_title(TpPlatform *platform, const char *title);

/* Gathers what has happened since the last call, without waiting. The result is the platform's, and
 * changes with the next call. Headless, nothing ever happens. */
const TpInput *tp_platform_poll(TpPlatform *platform);

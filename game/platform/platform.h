/* The window or its absence, input, and the way to a graphics device. A process has one platform at
 * a time. It leaves signals alone. */
#pragma once

#include "platform/input.h"
#include "rhi/rhi.h"

typedef struct TpPlatform TpPlatform;

/* The largest width and height of a window. */
#define TP_MAX_WINDOW_SIDE 16384

typedef struct {
    const char *title;
    const char *icon; /* an image file; the engine's own icon is used if there is none */
    TpIVec2 size;     /* 1280 x 720 if left out */
    TpBackend backend;
    bool fall_back; /* if that cannot start, a warning says why and the other is used */
    bool headless;  /* no window and no display */
    bool fullscreen;
    bool no_vsync;
    bool debug_graphics;      /* TpSurface's `debug`; TEPHRA_GRAPHICS_DEBUG=1 also asks for it */
    const char *cache_folder; /* for compiled pipelines; NULL keeps none */
} TpPlatformDesc;

/* Opens the window with its device. Headless, it only checks the description. */
TpPlatform *tp_platform_new(const TpPlatformDesc *desc, GError **error);

/* Frees the device too, so all that was made with that must be gone. */
void tp_platform_free(TpPlatform *platform);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpPlatform, tp_platform_free)

/* Headless, the first call starts the graphics; if that fails, each call gives the same error. */
TpDevice *tp_platform_device(TpPlatform *platform, GError **error);

/* The device if there is one now; this never starts the graphics. */
TpDevice *tp_platform_started_device(const TpPlatform *platform);

/* The back end in use; until the graphics have been started, the one that will be tried first. */
TpBackend tp_platform_backend(const TpPlatform *platform);

/* Why the device was lost, or NULL. This never starts the graphics. */
const GError *tp_platform_lost(const TpPlatform *platform);

/* Frees the device, so all that was made with it must be gone. The next tp_platform_device() starts
 * another, in the same window, or fails with `refusal` if that is not NULL. */
void tp_platform_drop_device(TpPlatform *platform, const GError *refusal);

/* For a headless platform that has no device. On failure it stays headless. */
bool tp_platform_open_window(TpPlatform *platform, GError **error);
void tp_platform_show_window(TpPlatform *platform, bool shown);

bool tp_platform_has_window(const TpPlatform *platform);

/* Whether drawing to the window is of any use: there is one, it is not minimised, and the
 * graphics have not failed. */
bool tp_platform_visible(const TpPlatform *platform);

/* The window's size in pixels; headless, the size that was asked for. */
TpIVec2 tp_platform_size(const TpPlatform *platform);

/* Pixels to a point of the window's display, and microseconds between its refreshes. Headless, and
 * where the display does not say, they are 1 and a sixtieth of a second. */
float tp_platform_scale(const TpPlatform *platform);
double tp_platform_refresh_us(const TpPlatform *platform);

void tp_platform_set_title(TpPlatform *platform, const char *title);

/* Covers the display, and keeps its mode. F11 and Alt+Enter switch it too. */
void tp_platform_set_fullscreen(TpPlatform *platform, bool fullscreen);
bool tp_platform_fullscreen(const TpPlatform *platform);

/* Gamepads are read while the window has the focus. This has them read without it, or headless. */
void tp_platform_want_gamepads(TpPlatform *platform, bool wanted);

/* Whether keys also give text. An input method may then keep some to itself. */
void tp_platform_want_text(TpPlatform *platform, bool wanted);

/* Gathers what has happened since the last call, without waiting. The result is the platform's, and
 * changes with the next call. Headless, only gamepads ever do anything. */
const TpInput *tp_platform_poll(TpPlatform *platform);

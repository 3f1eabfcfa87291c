/* What the platform and a back end agree on when a device is made. */
#pragma once

#include "rhi/rhi.h"

struct TpSurface {
    struct SDL_Window *window; /* NULL for a device that needs no display */
    bool vsync;
    bool debug;               /* the driver's own checks are on, and each finding is a critical */
    const char *cache_folder; /* for compiled pipelines; NULL keeps none. It outlives the device. */
};

/* Call just before making the window. Returns the SDL window flags that the back end needs. */
uint32_t tp_backend_prepare_window(TpBackend backend);

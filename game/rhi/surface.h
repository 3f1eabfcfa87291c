/* What the platform and a back end agree on about the window. */
#pragma once

#include "rhi/rhi.h"

struct TpSurface {
    struct SDL_Window *window; /* NULL for a device that needs no display */
    bool vsync;
};

/* Call just before making the window, for a back end that passed tp_backend_check(). Returns the
 * SDL window flags that it needs. */
uint32_t tp_backend_prepare_window(TpBackend backend);

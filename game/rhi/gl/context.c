/* Getting an OpenGL 4.3 context: from SDL for a window, and otherwise straight from an EGL device,
 * which needs no display server. An EGL display belongs to the whole process, and Mesa leaks when
 * it is unloaded, so displays are never terminated. */
#include "rhi/gl/gl.h"

#include <SDL.h>
#include <dlfcn.h>
#include <epoxy/egl.h>

#define MAX_EGL_DEVICES 16

struct TpGlContext {
    SDL_Window *window;
    SDL_GLContext window_context;
    EGLDisplay display;
    EGLContext headless_context;
};

static bool fail(GError **error, const char *reason)
{
    return tp_fail(error, TP_ERROR_UNAVAILABLE,
                   "OpenGL 4.3 is not available (%s); update the graphics driver, or install "
                   "Mesa's software one (libegl1 and libgl1-mesa-dri on Debian)",
                   reason);
}

uint32_t tp_gl_prepare_window(void)
{
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    return SDL_WINDOW_OPENGL;
}

/* SDL unloads the driver with the window. Mesa leaks its globals then, and stack traces lose their
 * names. The vendor's string is a constant of the driver, and so tells which library that is. */
static void keep_driver_loaded(void)
{
    Dl_info driver;
    if (dladdr(glGetString(GL_VENDOR), &driver))
        dlopen(driver.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static bool open_window(TpGlContext *context, const TpSurface *surface, GError **error)
{
    context->window = surface->window;
    /* Only a context that asks is told of a reset, and some drivers refuse to be asked. */
    for (int told = 1; told >= 0 && !context->window_context; told--) {
        SDL_GL_SetAttribute(SDL_GL_CONTEXT_RESET_NOTIFICATION,
                            told ? SDL_GL_CONTEXT_RESET_LOSE_CONTEXT
                                 : SDL_GL_CONTEXT_RESET_NO_NOTIFICATION);
        context->window_context = SDL_GL_CreateContext(surface->window);
    }
    if (!context->window_context)
        return fail(error, SDL_GetError());
    keep_driver_loaded();
    /* A display with no vertical blank refuses, and the frame loop keeps its own pace anyway. */
    SDL_GL_SetSwapInterval(surface->vsync);
    return true;
}

static bool try_device(TpGlContext *context, EGLDeviceEXT device)
{
    /* clang-format off */
    static const EGLint attributes[] = {
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET,
        EGL_CONTEXT_MAJOR_VERSION, 4,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_NONE,
    };
    /* clang-format on */
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    if (!display || !eglInitialize(display, NULL, NULL))
        return false;
    eglBindAPI(EGL_OPENGL_API);
    EGLContext made = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    if (!made) /* without being told of resets, then */
        made = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes + 2);
    if (!made || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, made)) {
        if (made)
            eglDestroyContext(display, made);
        return false;
    }
    context->display = display;
    context->headless_context = made;
    return true;
}

static bool open_headless(TpGlContext *context, GError **error)
{
    /* libepoxy aborts on a call to a function that is missing, so ask first. */
    if (!epoxy_has_egl())
        return fail(error, "there is no libEGL");
    EGLDeviceEXT devices[MAX_EGL_DEVICES];
    EGLint count = 0;
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(MAX_EGL_DEVICES, devices, &count) || count == 0)
        return fail(error, "EGL finds no graphics device");
    /* Hardware is listed before software. */
    for (EGLint i = 0; i < count; i++) {
        if (try_device(context, devices[i]))
            return true;
    }
    return fail(error, "no graphics device offers that version");
}

TpGlContext *tp_gl_context_new(const TpSurface *surface, GError **error)
{
    g_autofree TpGlContext *context = g_new0(TpGlContext, 1);
    if (surface->window ? !open_window(context, surface, error) : !open_headless(context, error))
        return NULL;
    if (!epoxy_has_gl_extension("GL_ARB_buffer_storage")) {
        tp_gl_context_free(g_steal_pointer(&context));
        fail(error, "the driver lacks GL_ARB_buffer_storage");
    }
    return g_steal_pointer(&context);
}

void tp_gl_context_free(TpGlContext *context)
{
    if (context->window) {
        SDL_GL_DeleteContext(context->window_context);
    } else {
        eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(context->display, context->headless_context);
        eglReleaseThread();
    }
    g_free(context);
}

TpIVec2 tp_gl_context_size(const TpGlContext *context)
{
    TpIVec2 size;
    SDL_GL_GetDrawableSize(context->window, &size.x, &size.y);
    return size;
}

void tp_gl_context_swap(TpGlContext *context)
{
    SDL_GL_SwapWindow(context->window);
}

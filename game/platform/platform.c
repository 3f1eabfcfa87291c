/* The SDL window, and its events folded into a TpInput. Headless, SDL starts only for gamepads. */
#include "platform/platform.h"

#include "platform/gamepads.h"
#include "platform/icon.h"
#include "rhi/surface.h"

#include <SDL.h>
#include <tephra/log.h>

G_STATIC_ASSERT((int)TP_KEY_RIGHT_BRACKET == SDL_SCANCODE_RIGHTBRACKET);
G_STATIC_ASSERT((int)TP_KEY_F12 == SDL_SCANCODE_F12 && (int)TP_KEY_UP == SDL_SCANCODE_UP);
G_STATIC_ASSERT((int)TP_KEY_RIGHT_SUPER == SDL_SCANCODE_RGUI);
G_STATIC_ASSERT(TP_BUTTON_FORWARD == SDL_BUTTON_X2 - SDL_BUTTON_LEFT);

struct TpPlatform {
    TpBackend backend;
    bool fall_back;
    TpSurface surface;
    char *cache_folder;
    char *title;
    char *icon;
    bool fullscreen;
    TpIVec2 first_size; /* in points */
    bool video_started;
    TpIVec2 size;
    TpDevice *device;
    GError *device_error;
    TpInput input;
    TpGamepads gamepads;
    bool gamepads_wanted;
};

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}

static bool no_display(GError **error, const char *reason)
{
    return tp_fail(error, TP_ERROR_UNAVAILABLE,
                   "no display to open a window on (%s); use --headless to run without one",
                   reason);
}

static bool start_video(TpPlatform *platform, GError **error)
{
    /* Left to itself, SDL falls back to a driver that shows nothing. */
    if (!is_set("SDL_VIDEODRIVER")) {
        bool x11 = is_set("DISPLAY");
        bool wayland = is_set("WAYLAND_DISPLAY");
        if (!x11 && !wayland)
            return no_display(error, "neither DISPLAY nor WAYLAND_DISPLAY is set");
        const char *drivers = !wayland ? "x11" : !x11 ? "wayland" : "x11,wayland";
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, drivers, SDL_HINT_OVERRIDE);
    }
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    /* The editors are meant to be used beside the window. */
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    platform->video_started = true;
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return no_display(error, SDL_GetError());
    /* Or an input method would take keys for itself. */
    SDL_StopTextInput();
    tp_gamepads_start(&platform->gamepads);
    return true;
}

static void measure(TpPlatform *platform)
{
    SDL_GetWindowSizeInPixels(platform->surface.window, &platform->size.x, &platform->size.y);
}

static bool open_window(TpPlatform *platform, GError **error)
{
    /* Hidden until it has a device, so that a failure does not flash a window. */
    uint32_t flags = tp_backend_prepare_window(platform->backend) | SDL_WINDOW_RESIZABLE |
                     SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN |
                     (platform->fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    platform->surface.window =
        SDL_CreateWindow(platform->title, SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                         platform->first_size.x, platform->first_size.y, flags);
    if (platform->surface.window)
        tp_window_set_icon(platform->surface.window, platform->icon);
    return platform->surface.window ||
           tp_fail(error, TP_ERROR_UNAVAILABLE,
                   "cannot open a window with %s (%s); check the graphics driver, or use "
                   "--headless",
                   tp_backend_title(platform->backend), SDL_GetError());
}

static bool try_backend(TpPlatform *platform, TpBackend backend, GError **error)
{
    /* A window is made for one back end. */
    if (backend != platform->backend)
        g_clear_pointer(&platform->surface.window, SDL_DestroyWindow);
    platform->backend = backend;
    if (platform->video_started && !platform->surface.window && !open_window(platform, error))
        return false;
    platform->device = tp_device_new(backend, &platform->surface, error);
    if (platform->device && platform->surface.window) {
        SDL_ShowWindow(platform->surface.window);
        measure(platform);
    }
    return platform->device != NULL;
}

static bool start_device(TpPlatform *platform, GError **error)
{
    TpBackend first = platform->backend;
    if (!platform->fall_back)
        return try_backend(platform, first, error);
    g_autoptr(GError) first_error = NULL;
    if (try_backend(platform, first, &first_error))
        return true;
    TpBackend other = first == TP_BACKEND_GL ? TP_BACKEND_VULKAN : TP_BACKEND_GL;
    if (try_backend(platform, other, error)) {
        tp_log_warning("using %s, because %s", tp_backend_title(other), first_error->message);
        return true;
    }
    g_prefix_error(error, "%s. The other back end fails too: ", first_error->message);
    g_clear_pointer(&platform->surface.window, SDL_DestroyWindow);
    platform->backend = first;
    return false;
}

TpPlatform *tp_platform_new(const TpPlatformDesc *desc, GError **error)
{
    TpIVec2 size = desc->size.x || desc->size.y ? desc->size : (TpIVec2){1280, 720};
    if (MIN(size.x, size.y) < 1 || MAX(size.x, size.y) > TP_MAX_WINDOW_SIDE) {
        tp_fail(error, TP_ERROR_LIMIT, "a window cannot be %d x %d: each side is 1 to %d pixels",
                size.x, size.y, TP_MAX_WINDOW_SIDE);
        return NULL;
    }
    g_autoptr(TpPlatform) platform = g_new0(TpPlatform, 1);
    platform->backend = desc->backend;
    platform->fall_back = desc->fall_back;
    platform->cache_folder = g_strdup(desc->cache_folder);
    platform->surface = (TpSurface){
        .vsync = !desc->no_vsync,
        .debug = desc->debug_graphics || g_strcmp0(g_getenv("TEPHRA_GRAPHICS_DEBUG"), "1") == 0,
        .cache_folder = platform->cache_folder,
    };
    platform->title = g_strdup(desc->title ?: "Tephra");
    platform->icon = g_strdup(desc->icon);
    platform->fullscreen = desc->fullscreen;
    platform->first_size = size;
    platform->size = size;
    if (!desc->headless && (!start_video(platform, error) || !tp_platform_device(platform, error)))
        return NULL;
    return g_steal_pointer(&platform);
}

void tp_platform_free(TpPlatform *platform)
{
    if (!platform)
        return;
    tp_device_free(platform->device);
    g_clear_error(&platform->device_error);
    g_clear_pointer(&platform->surface.window, SDL_DestroyWindow);
    tp_gamepads_stop(&platform->gamepads, &platform->input);
    if (platform->video_started)
        SDL_Quit();
    g_free(platform->cache_folder);
    g_free(platform->title);
    g_free(platform->icon);
    g_free(platform);
}

TpDevice *tp_platform_device(TpPlatform *platform, GError **error)
{
    if (!platform->device && !platform->device_error)
        start_device(platform, &platform->device_error);
    if (platform->device_error)
        g_propagate_error(error, g_error_copy(platform->device_error));
    return platform->device;
}

TpDevice *tp_platform_started_device(const TpPlatform *platform)
{
    return platform->device;
}

TpBackend tp_platform_backend(const TpPlatform *platform)
{
    return platform->backend;
}

const GError *tp_platform_lost(const TpPlatform *platform)
{
    return platform->device ? tp_device_lost(platform->device) : NULL;
}

void tp_platform_drop_device(TpPlatform *platform, const GError *refusal)
{
    g_clear_error(&platform->device_error);
    platform->device_error = refusal ? g_error_copy(refusal) : NULL;
    g_clear_pointer(&platform->device, tp_device_free);
}

bool tp_platform_open_window(TpPlatform *platform, GError **error)
{
    if (start_video(platform, error) && start_device(platform, error))
        return true;
    g_clear_pointer(&platform->surface.window, SDL_DestroyWindow);
    if (platform->video_started)
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
    platform->video_started = false;
    return false;
}

void tp_platform_show_window(TpPlatform *platform, bool shown)
{
    if (shown) {
        SDL_ShowWindow(platform->surface.window);
        SDL_RaiseWindow(platform->surface.window);
    } else {
        SDL_HideWindow(platform->surface.window);
    }
}

bool tp_platform_has_window(const TpPlatform *platform)
{
    return platform->surface.window != NULL;
}

bool tp_platform_visible(const TpPlatform *platform)
{
    SDL_Window *window = platform->surface.window;
    return window && !platform->device_error &&
           !(SDL_GetWindowFlags(window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN));
}

TpIVec2 tp_platform_size(const TpPlatform *platform)
{
    return platform->size;
}

float tp_platform_scale(const TpPlatform *platform)
{
    int points = platform->size.x;
    if (platform->surface.window)
        SDL_GetWindowSize(platform->surface.window, &points, NULL);
    return points > 0 ? (float)platform->size.x / (float)points : 1;
}

double tp_platform_refresh_us(const TpPlatform *platform)
{
    SDL_DisplayMode mode = {0};
    if (platform->surface.window)
        SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(platform->surface.window), &mode);
    return 1e6 / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

void tp_platform_set_title(TpPlatform *platform, const char *title)
{
    g_free(platform->title);
    platform->title = g_strdup(title);
    if (platform->surface.window)
        SDL_SetWindowTitle(platform->surface.window, title);
}

void tp_platform_set_fullscreen(TpPlatform *platform, bool fullscreen)
{
    SDL_Window *window = platform->surface.window;
    if (!window)
        return;
    if (SDL_SetWindowFullscreen(window, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0) != 0)
        tp_log_warning("cannot %s fullscreen: %s", fullscreen ? "enter" : "leave", SDL_GetError());
    platform->fullscreen = tp_platform_fullscreen(platform);
}

bool tp_platform_fullscreen(const TpPlatform *platform)
{
    SDL_Window *window = platform->surface.window;
    return window && SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN;
}

/* Events count in points, of which a scaled display has fewer than pixels. */
static void move_pointer(TpPlatform *platform, int x, int y)
{
    int width = 1;
    int height = 1;
    SDL_GetWindowSize(platform->surface.window, &width, &height);
    platform->input.moved = true;
    platform->input.pointer =
        (TpVec2){(x + 0.5f) * platform->size.x / width, (y + 0.5f) * platform->size.y / height};
}

static void take_window_event(TpPlatform *platform, SDL_WindowEventID event)
{
    if (event == SDL_WINDOWEVENT_SIZE_CHANGED) {
        measure(platform);
        platform->input.resized = true;
    }
    platform->input.exposed |= event == SDL_WINDOWEVENT_SIZE_CHANGED ||
                               event == SDL_WINDOWEVENT_EXPOSED || event == SDL_WINDOWEVENT_SHOWN ||
                               event == SDL_WINDOWEVENT_RESTORED;
}

static void take_key(TpPlatform *platform, const SDL_KeyboardEvent *event)
{
    SDL_Scancode key = event->keysym.scancode;
    bool down = event->type == SDL_KEYDOWN;
    if (down &&
        (key == SDL_SCANCODE_F11 || (key == SDL_SCANCODE_RETURN && event->keysym.mod & KMOD_ALT))) {
        if (!event->repeat)
            tp_platform_set_fullscreen(platform, !tp_platform_fullscreen(platform));
    } else if ((unsigned)key < TP_KEY_COUNT) {
        tp_switch_set(&platform->input.keys[key], down);
    }
}

static void take_event(TpPlatform *platform, const SDL_Event *event)
{
    TpInput *input = &platform->input;
    switch (event->type) {
    case SDL_QUIT:
        input->quit = true;
        break;
    case SDL_WINDOWEVENT:
        take_window_event(platform, event->window.event);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        take_key(platform, &event->key);
        break;
    case SDL_TEXTINPUT:
        tp_input_type(input, event->text.text);
        break;
    case SDL_MOUSEMOTION:
        move_pointer(platform, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: {
        unsigned button = event->button.button - SDL_BUTTON_LEFT;
        move_pointer(platform, event->button.x, event->button.y);
        if (button < TP_BUTTON_COUNT)
            tp_switch_set(&input->buttons[button], event->type == SDL_MOUSEBUTTONDOWN);
        break;
    }
    case SDL_MOUSEWHEEL:
        input->wheel.x += event->wheel.preciseX;
        input->wheel.y += event->wheel.preciseY;
        break;
    default:
        tp_gamepads_take_event(&platform->gamepads, event, input);
        break;
    }
}

void tp_platform_want_gamepads(TpPlatform *platform, bool wanted)
{
    if (wanted == platform->gamepads_wanted)
        return;
    platform->gamepads_wanted = wanted;
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, wanted ? "1" : "0");
    if (wanted)
        tp_gamepads_start(&platform->gamepads);
}

void tp_platform_want_text(TpPlatform *platform, bool wanted)
{
    if (platform->surface.window && wanted != (bool)SDL_IsTextInputActive())
        (wanted ? SDL_StartTextInput : SDL_StopTextInput)();
}

const TpInput *tp_platform_poll(TpPlatform *platform)
{
    tp_input_next_frame(&platform->input);
    SDL_Event event;
    while ((platform->surface.window || platform->gamepads.started) && SDL_PollEvent(&event))
        take_event(platform, &event);
    if (!platform->video_started && !platform->gamepads_wanted)
        tp_gamepads_stop(&platform->gamepads, &platform->input);
    platform->input.size = platform->size;
    platform->input.scale = tp_platform_scale(platform);
    return &platform->input;
}

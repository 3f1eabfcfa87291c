/* Drivers read the environment once, so each case that changes it has a process of its own. */
#include "platform/platform.h"

#include <SDL.h>
#include <signal.h>

static bool in_own_process(void)
{
    if (g_test_subprocess()) {
        g_unsetenv("DISPLAY");
        g_unsetenv("WAYLAND_DISPLAY");
        g_unsetenv("SDL_VIDEODRIVER");
        return true;
    }
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
    g_test_trap_assert_passed();
    return false;
}

static void expect_refusal(TpPlatformDesc desc, const char *words)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(tp_platform_new(&desc, &error));
    g_assert_nonnull(strstr(error->message, words));
}

static void test_bad_descriptions(void)
{
    expect_refusal((TpPlatformDesc){.size = {100000, 10}}, "16384");
    TpBackend backend = TP_BACKEND_GL;
    g_assert_false(tp_backend_parse("metal", &backend, NULL));
    g_assert_true(tp_backend_parse("vulkan", &backend, NULL));
    g_assert_cmpint(backend, ==, TP_BACKEND_VULKAN);
}

static void test_no_display(void)
{
    if (in_own_process())
        expect_refusal((TpPlatformDesc){0}, "--headless");
}

static void test_old_opengl(void)
{
    if (!in_own_process())
        return;
    /* The override is Mesa's, so no other vendor may be asked. */
    g_setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json", true);
    g_setenv("MESA_GL_VERSION_OVERRIDE", "3.3", true);
    g_autoptr(TpPlatform) platform = tp_platform_new(&(TpPlatformDesc){.headless = true}, NULL);
    g_assert_false(tp_platform_visible(platform));
    g_assert_cmpint(tp_platform_size(platform).x, ==, 1280);
    for (int attempt = 0; attempt < 2; attempt++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(tp_platform_device(platform, &error));
        g_assert_true(g_str_has_prefix(error->message, "OpenGL 4.3 is not available"));
    }
}

static void push_key(uint32_t type, SDL_Scancode key)
{
    SDL_PushEvent(&(SDL_Event){.key = {.type = type, .keysym.scancode = key}});
}

static void test_window(void)
{
    if (!in_own_process())
        return;
    g_setenv("SDL_VIDEODRIVER", "offscreen", true);
    g_autoptr(GError) error = NULL;
    g_autoptr(TpPlatform) platform = tp_platform_new(&(TpPlatformDesc){.size = {64, 48}}, &error);
    g_assert_no_error(error);
    struct sigaction action;
    sigaction(SIGTERM, NULL, &action);
    g_assert_true(action.sa_handler == SIG_DFL);

    push_key(SDL_KEYDOWN, SDL_SCANCODE_W);
    push_key(SDL_KEYDOWN, SDL_SCANCODE_SPACE);
    push_key(SDL_KEYUP, SDL_SCANCODE_SPACE);
    push_key(SDL_KEYDOWN, SDL_SCANCODE_AUDIOPLAY);
    SDL_PushEvent(&(SDL_Event){
        .button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_RIGHT, .x = 10, .y = 20}});
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = 2}});
    const TpInput *input = tp_platform_poll(platform);
    g_assert_true(input->exposed && !input->quit);
    g_assert_true(input->keys[TP_KEY_W].pressed && input->buttons[TP_BUTTON_RIGHT].pressed);
    TpSwitch tap = input->keys[TP_KEY_SPACE];
    g_assert_true(tap.pressed && tap.released && !tap.down);
    g_assert_true(input->pointer.x == 10.5f && input->pointer.y == 20.5f && input->wheel.y == 2);

    push_key(SDL_KEYDOWN, SDL_SCANCODE_W); /* a repeat */
    SDL_PushEvent(&(SDL_Event){.type = SDL_QUIT});
    input = tp_platform_poll(platform);
    g_assert_true(input->keys[TP_KEY_W].down && !input->keys[TP_KEY_W].pressed);
    g_assert_true(input->quit && input->wheel.y == 0 && !input->keys[TP_KEY_SPACE].pressed);
}

static void test_fullscreen_keys(void)
{
    if (!in_own_process())
        return;
    g_setenv("SDL_VIDEODRIVER", "offscreen", true);
    g_autoptr(TpPlatform) platform =
        tp_platform_new(&(TpPlatformDesc){.size = {64, 48}, .fullscreen = true}, NULL);
    g_assert_true(tp_platform_fullscreen(platform));
    push_key(SDL_KEYDOWN, SDL_SCANCODE_F11);
    SDL_PushEvent(&(SDL_Event){
        .key = {.type = SDL_KEYDOWN, .repeat = 1, .keysym.scancode = SDL_SCANCODE_F11}});
    push_key(SDL_KEYDOWN, SDL_SCANCODE_RETURN);
    g_assert_true(tp_platform_poll(platform)->keys[TP_KEY_ENTER].pressed);
    g_assert_false(tp_platform_fullscreen(platform));

    push_key(SDL_KEYUP, SDL_SCANCODE_RETURN);
    SDL_Keysym chord = {.scancode = SDL_SCANCODE_RETURN, .mod = KMOD_LALT};
    SDL_PushEvent(&(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = chord}});
    g_assert_false(tp_platform_poll(platform)->keys[TP_KEY_ENTER].pressed);
    g_assert_true(tp_platform_fullscreen(platform));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/platform/bad-descriptions", test_bad_descriptions);
    g_test_add_func("/platform/no-display", test_no_display);
    g_test_add_func("/platform/old-opengl", test_old_opengl);
    g_test_add_func("/platform/window", test_window);
    g_test_add_func("/platform/fullscreen-keys", test_fullscreen_keys);
    return g_test_run();
}

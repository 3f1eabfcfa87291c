/* From devices and tools to what an update and a fixed step see. */
#include "platform/controls.h"
#include "platform/platform.h"
#include "platform/sources.h"

#include <SDL.h>

static const char actions_file[] =
    "{\"deadZone\": 0.25, \"actions\": {"
    "\"jump\": [\"key:Space\", \"mouse:left\", \"pad:a\"], \"zoom\": \"mouse:wheel-up\","
    "\"right\": [\"key:d\", \"pad:left-stick-right\"], \"up\": [\"pad:left-stick-up\"],"
    "\"second\": [\"pad2:a\"], \"fire\": {\"bindings\": [\"pad:right-trigger\"], \"deadZone\": "
    "0.5}}}";

typedef struct {
    TpInputSources *sources;
    TpControls *controls;
    TpPlatform *platform;
} Rig;

static void set_up(Rig *rig, const void *data)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    rig->sources = tp_input_sources_new();
    rig->controls = tp_controls_new();
    rig->platform = tp_platform_new(&(TpPlatformDesc){.headless = true}, NULL);
    tp_controls_set_project(rig->controls,
                            tp_actions_parse("input.json", actions_file, diagnostics));
}

static void tear_down(Rig *rig, const void *data)
{
    tp_platform_free(rig->platform);
    tp_controls_free(rig->controls);
    tp_input_sources_free(rig->sources);
}

static void forward(Rig *rig, TpToolId tool, const char *name, bool down)
{
    TpInputControl control;
    g_assert_true(tp_control_parse(name, &control, NULL));
    tp_control_set(control, tp_input_sources_edit(rig->sources, tool), down);
    tp_input_sources_commit(rig->sources, tool);
}

static void tap(Rig *rig, const char *name)
{
    forward(rig, 1, name, true);
    forward(rig, 1, name, false);
}

static TpSwitch state(Rig *rig, const char *action)
{
    return tp_controls_state(tp_controls_action(rig->controls, action),
                             tp_controls_input(rig->controls));
}

static float value(Rig *rig, const char *action)
{
    return tp_controls_value(rig->controls, tp_controls_action(rig->controls, action));
}

/* Returns how many of its steps saw "jump" pressed. */
static int run_frame(Rig *rig, int steps)
{
    TpInput input;
    tp_input_sources_add_window(rig->sources, tp_platform_poll(rig->platform), true);
    tp_input_sources_take(rig->sources, &input);
    tp_controls_begin_frame(rig->controls, &input);
    int seen = 0;
    for (int i = 0; i < steps; i++) {
        tp_controls_begin_step(rig->controls);
        seen += state(rig, "jump").pressed;
        tp_controls_end_step(rig->controls);
    }
    return seen;
}

static void test_each_press_is_seen_once(Rig *rig, const void *data)
{
    int presses = 0, by_steps = 0, by_updates = 0;
    bool down = false;
    for (int frame = 0; frame < 3000; frame++) {
        for (int i = frame < 2900 ? g_test_rand_int_range(-6, 5) : 0; i > 0; i--) {
            down = !down;
            presses += down;
            forward(rig, 1, "key:Space", down);
        }
        by_steps += run_frame(rig, g_test_rand_int_range(0, 4));
        by_updates += state(rig, "jump").pressed;
        g_assert_cmpint(state(rig, "jump").down, ==, down);
    }
    g_assert_cmpint(presses, >, 500);
    g_assert_cmpint(by_steps, ==, presses);
    g_assert_cmpint(by_updates, ==, presses);
}

static void test_taps(Rig *rig, const void *data)
{
    tap(rig, "mouse:left");
    g_assert_cmpint(run_frame(rig, 0), ==, 0);
    g_assert_true(state(rig, "jump").pressed && state(rig, "jump").released);
    g_assert_cmpfloat(value(rig, "jump"), ==, 1);
    g_assert_cmpint(run_frame(rig, 3), ==, 1);
    g_assert_cmpfloat(value(rig, "jump"), ==, 0);

    /* What was pressed while time stood still does not go off afterwards. */
    tap(rig, "key:Space");
    run_frame(rig, 0);
    tp_controls_skip_steps(rig->controls);
    g_assert_cmpint(run_frame(rig, 1), ==, 0);

    tap(rig, "mouse:wheel-up");
    run_frame(rig, 1);
    g_assert_true(state(rig, "zoom").pressed);
}

static void test_held_by_several(Rig *rig, const void *data)
{
    forward(rig, 1, "key:Space", true);
    g_assert_cmpint(run_frame(rig, 1), ==, 1);
    forward(rig, 2, "key:Space", true);
    forward(rig, 2, "pad:a", true);
    tp_input_sources_tool_gone(rig->sources, 1);
    g_assert_cmpint(run_frame(rig, 1), ==, 0);
    g_assert_true(state(rig, "jump").down && !state(rig, "jump").released);
    tp_input_sources_tool_gone(rig->sources, 2);
    run_frame(rig, 1);
    g_assert_true(!state(rig, "jump").down && state(rig, "jump").released);
    g_assert_false(tp_controls_input(rig->controls)->pads[0].plugged.down);
}

static void test_taken_until_released(Rig *rig, const void *data)
{
    forward(rig, 1, "mouse:left", true);
    run_frame(rig, 0);
    tp_controls_take(rig->controls, (TpInputControl){TP_INPUT_MOUSE, TP_BUTTON_LEFT});
    g_assert_cmpint(run_frame(rig, 1), ==, 0);
    g_assert_false(state(rig, "jump").down);
    forward(rig, 1, "mouse:left", false);
    run_frame(rig, 1);
    g_assert_false(state(rig, "jump").released);
    tap(rig, "mouse:left");
    g_assert_cmpint(run_frame(rig, 1), ==, 1);
}

static SDL_Joystick *plug_in(void)
{
    SDL_VirtualJoystickDesc desc = {SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                    SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                    SDL_CONTROLLER_AXIS_MAX,
                                    SDL_CONTROLLER_BUTTON_MAX,
                                    .vendor_id = 0x7e57,
                                    .product_id = 1};
    SDL_Joystick *joystick = SDL_JoystickOpen(SDL_JoystickAttachVirtualEx(&desc));
    g_assert_nonnull(joystick);
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, SDL_JOYSTICK_AXIS_MIN);
    return joystick;
}

static void unplug(SDL_Joystick *joystick)
{
    for (int i = 0; i < SDL_NumJoysticks(); i++) {
        if (SDL_JoystickGetDeviceInstanceID(i) == SDL_JoystickInstanceID(joystick))
            SDL_JoystickDetachVirtual(i);
    }
    SDL_JoystickClose(joystick);
}

static void push(Rig *rig, SDL_Joystick *joystick, float x, float y)
{
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTX, (Sint16)(x * 32767));
    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTY, (Sint16)(-y * 32767));
    run_frame(rig, 1);
}

static void test_gamepads(Rig *rig, const void *data)
{
    /* Keeps real pads out of it. */
    SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x7e57/0x0001");
    tp_platform_want_gamepads(rig->platform, true);
    const TpPad *pads = tp_controls_whole_input(rig->controls)->pads;
    SDL_Joystick *first = plug_in();
    run_frame(rig, 1);
    g_assert_true(pads[0].plugged.pressed && !pads[1].plugged.down);

    push(rig, first, 0.2f, 0.1f);
    g_assert_cmpfloat(value(rig, "right"), ==, 0);
    push(rig, first, 0.625f, 0);
    g_assert_cmpfloat_with_epsilon(value(rig, "right"), 0.5, 0.001);
    g_assert_true(state(rig, "right").pressed);
    push(rig, first, 0.45f, 0);
    g_assert_true(state(rig, "right").down && !state(rig, "right").pressed);
    push(rig, first, 0.1f, 0);
    /* The dead zone is round: a little to the side of straight up is not lost. */
    push(rig, first, 0.1f, 0.995f);
    g_assert_cmpfloat_with_epsilon(value(rig, "right"), 0.1, 0.001);
    g_assert_cmpfloat_with_epsilon(value(rig, "up"), 0.995, 0.001);
    SDL_JoystickSetVirtualAxis(first, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 16384);
    run_frame(rig, 1);
    g_assert_cmpfloat_with_epsilon(value(rig, "fire"), 0.5, 0.001);

    SDL_Joystick *second = plug_in();
    run_frame(rig, 1);
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_A, 1);
    SDL_JoystickUpdate();
    SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_A, 0);
    g_assert_cmpint(run_frame(rig, 2), ==, 1);
    g_assert_true(state(rig, "second").pressed);
    SDL_JoystickSetVirtualButton(first, SDL_CONTROLLER_BUTTON_A, 1);
    g_assert_cmpint(run_frame(rig, 1), ==, 1);
    g_assert_false(state(rig, "second").down);

    /* One that is pulled out lets go, the other keeps its number, and a new one fills the gap. */
    unplug(first);
    run_frame(rig, 1);
    g_assert_true(state(rig, "jump").released && pads[0].plugged.released && pads[1].plugged.down);
    g_assert_cmpfloat(value(rig, "up") + value(rig, "fire"), ==, 0);
    first = plug_in();
    run_frame(rig, 1);
    g_assert_true(pads[0].plugged.pressed && !pads[2].plugged.down);
    unplug(first);
    unplug(second);
}

static void test_names_read_back(void)
{
    static const int counts[] = {TP_KEY_COUNT, TP_BUTTON_COUNT, 4, TP_PAD_BUTTON_COUNT};
    for (int kind = 0; kind <= TP_INPUT_PAD; kind++) {
        for (int code = kind == TP_INPUT_KEY; code < counts[kind]; code++) {
            TpInputControl control = {kind, code, kind == TP_INPUT_PAD ? code % 5 : 0}, read;
            g_assert_true(tp_control_parse(tp_control_name(control), &read, NULL));
            g_assert_cmpmem(&read, sizeof read, &control, sizeof control);
        }
    }
}

static void test_bad_files(void)
{
    static const char *const cases[][2] = {
        {"{\"actions\": {\n\"jump\": [\"key:Spcae\"]}}",
         "input.json:2: jump: there is no key 'Spcae'; did you mean 'Space'?"},
        {"{\"actions\": {\"jump\": [\"Space\"]}}", "'Space' is no control"},
        {"{\"actions\": {\"jump\": [\"pad5:a\"]}}", "'pad5:a' is no control"},
        {"{\"actions\": {\"jump\": [3]}}", "expected a control"},
        {"{\"actions\": []}", "expected an object"},
        {"{\"deadZone\": 1}", "deadZone"},
        {"{\"version\": 2}", "version"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
        g_assert_null(tp_actions_parse("input.json", cases[i][0], diagnostics));
        g_autofree char *text = tp_diagnostics_text(diagnostics);
        if (!strstr(text, cases[i][1]))
            g_error("%s gave %s", cases[i][0], text);
    }
}

static void test_rebinding(Rig *rig, const void *data)
{
    g_assert_true(tp_controls_rebind(rig->controls, "jump", 0, "key:J", NULL));
    g_assert_true(tp_controls_rebind(rig->controls, "jump", 1, NULL, NULL));
    g_assert_true(tp_controls_rebind(rig->controls, "fire", 9, "key:F", NULL));
    g_assert_false(tp_controls_rebind(rig->controls, "jump", 0, "key:Nothing", NULL));
    g_assert_false(tp_controls_rebind(rig->controls, "leap", 0, "key:J", NULL));
    g_autofree char *text = tp_controls_capture_player(rig->controls);
    g_assert_true(tp_controls_unbind(rig->controls, NULL, NULL));
    tap(rig, "key:J");
    g_assert_cmpint(run_frame(rig, 1), ==, 0);

    g_assert_true(tp_controls_restore_player(rig->controls, "saved", text, NULL));
    tap(rig, "key:Space");
    tap(rig, "mouse:left");
    g_assert_cmpint(run_frame(rig, 1), ==, 0);
    tap(rig, "key:J");
    g_assert_cmpint(run_frame(rig, 1), ==, 1);
    const TpAction *fire = tp_controls_action(rig->controls, "fire");
    g_assert_cmpuint(fire->count, ==, 2);
    g_assert_cmpfloat(fire->dead_zone, ==, 0.5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add("/input/each-press-once", Rig, NULL, set_up, test_each_press_is_seen_once,
               tear_down);
    g_test_add("/input/taps", Rig, NULL, set_up, test_taps, tear_down);
    g_test_add("/input/held-by-several", Rig, NULL, set_up, test_held_by_several, tear_down);
    g_test_add("/input/taken", Rig, NULL, set_up, test_taken_until_released, tear_down);
    g_test_add("/input/gamepads", Rig, NULL, set_up, test_gamepads, tear_down);
    g_test_add("/input/rebinding", Rig, NULL, set_up, test_rebinding, tear_down);
    g_test_add_func("/input/names", test_names_read_back);
    g_test_add_func("/input/bad-files", test_bad_files);
    return g_test_run();
}

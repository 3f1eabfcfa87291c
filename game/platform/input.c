#include "platform/input.h"

#include <SDL_keyboard.h>
#include <math.h>
#include <string.h>
#include <tephra/diagnostics.h>
#include <tephra/reflect.h>

/* How far a stick or trigger goes to count as pressed, and comes back to count as released. The gap
 * keeps a trembling thumb from pressing again and again. */
#define PRESS_TRAVEL 0.5f
#define RELEASE_TRAVEL 0.4f

#define WHEEL_WAYS 4

static const char *const mouse_names[TP_BUTTON_COUNT + WHEEL_WAYS + 1] = {
    "left",     "middle",     "right",      "back",        "forward",
    "wheel-up", "wheel-down", "wheel-left", "wheel-right",
};

/* clang-format off */
static const char *const pad_names[TP_PAD_BUTTON_COUNT + 1] = {
    "a", "b", "x", "y", "back", "guide", "start", "left-stick", "right-stick", "left-shoulder",
    "right-shoulder", "up", "down", "left", "right",
    "left-stick-up", "left-stick-down", "left-stick-left", "left-stick-right",
    "right-stick-up", "right-stick-down", "right-stick-left", "right-stick-right",
    "left-trigger", "right-trigger",
};
/* clang-format on */

/* Switches */

TpSwitch *tp_input_switch(const TpInput *input, unsigned number)
{
    TpInput *own = (TpInput *)input;
    if (number < TP_BUTTON_COUNT)
        return &own->buttons[number];
    number -= TP_BUTTON_COUNT;
    if (number < TP_KEY_COUNT)
        return &own->keys[number];
    number -= TP_KEY_COUNT;
    TpPad *pad = &own->pads[number % TP_MAX_PADS];
    number /= TP_MAX_PADS;
    return number < TP_PAD_BUTTON_COUNT ? &pad->buttons[number] : &pad->plugged;
}

void tp_input_next_frame(TpInput *input)
{
    for (unsigned i = 0; i < TP_SWITCH_COUNT; i++) {
        TpSwitch *state = tp_input_switch(input, i);
        bool more = state->again > 0;
        *state = (TpSwitch){state->down, more, more, state->again - more};
    }
    input->wheel = (TpVec2){0};
    memset(input->typed, 0, sizeof input->typed);
    input->moved = false;
    input->quit = false;
    input->exposed = false;
    input->resized = false;
}

bool tp_input_type(TpInput *input, const char *text)
{
    if (strlen(input->typed) + strlen(text) >= sizeof input->typed ||
        !g_utf8_validate(text, -1, NULL))
        return false;
    g_strlcat(input->typed, text, sizeof input->typed);
    return true;
}

void tp_switch_add_changes(TpSwitch *state, TpSwitch later)
{
    if (later.pressed && state->pressed && state->again < UINT8_MAX)
        state->again++;
    state->pressed |= later.pressed;
    state->released |= later.released;
}

void tp_switch_set(TpSwitch *state, bool down)
{
    tp_switch_add_changes(
        state, (TpSwitch){.pressed = down && !state->down, .released = !down && state->down});
    state->down = down;
}

TpSwitch tp_switch_combine(TpSwitch first, TpSwitch second)
{
    if ((first.down && !first.pressed) || (second.down && !second.pressed))
        return (TpSwitch){.down = true};
    return (TpSwitch){first.down || second.down, first.pressed || second.pressed,
                      first.released || second.released};
}

void tp_pad_release_all(TpPad *pad)
{
    memset(pad->sticks, 0, sizeof pad->sticks);
    memset(pad->triggers, 0, sizeof pad->triggers);
    for (int i = 0; i < TP_PAD_BUTTON_COUNT; i++)
        tp_switch_set(&pad->buttons[i], false);
}

void tp_input_release_all(TpInput *input)
{
    for (unsigned i = 0; i < TP_BUTTON_COUNT + TP_KEY_COUNT; i++)
        tp_switch_set(tp_input_switch(input, i), false);
    for (int i = 0; i < TP_MAX_PADS; i++)
        tp_pad_release_all(&input->pads[i]);
}

/* `way` is up, down, left or right. */
static float along(TpVec2 vector, int way)
{
    return (const float[]){vector.y, -vector.y, -vector.x, vector.x}[way];
}

/* How far a stick or trigger has gone the button's way. `whole` is how far it has gone any way. */
static float travel(const TpPad *pad, TpPadButton button, float *whole)
{
    if (button >= TP_PAD_LEFT_TRIGGER)
        return *whole = pad->triggers[button - TP_PAD_LEFT_TRIGGER];
    int index = (int)button - TP_PAD_LEFT_STICK_UP;
    TpVec2 stick = pad->sticks[index / 4];
    *whole = sqrtf(stick.x * stick.x + stick.y * stick.y);
    return along(stick, index % 4);
}

void tp_pad_follow_axes(TpPad *pad)
{
    for (int i = TP_PAD_LEFT_STICK_UP; i < TP_PAD_BUTTON_COUNT; i++) {
        float whole;
        float needed = pad->buttons[i].down ? RELEASE_TRAVEL : PRESS_TRAVEL;
        tp_switch_set(&pad->buttons[i], travel(pad, i, &whole) >= needed);
    }
}

/* Names */

static bool parse_key(const char *name, TpInputControl *control, GError **error)
{
    guint64 code = SDL_GetScancodeFromName(tp_names_equal(name, "Enter") ? "Return" : name);
    if (!code && g_str_has_prefix(name, "0x"))
        g_ascii_string_to_unsigned(name + 2, 16, 1, TP_KEY_COUNT - 1, &code, NULL);
    if (code > 0 && code < TP_KEY_COUNT) {
        *control = (TpInputControl){TP_INPUT_KEY, code};
        return true;
    }
    g_autoptr(GString) known = g_string_new("Enter");
    for (int i = TP_KEY_ENTER; i <= TP_KEY_RIGHT_SUPER; i++) {
        if (*SDL_GetScancodeName(i) && !strchr(SDL_GetScancodeName(i), '|'))
            g_string_append_printf(known, "|%s", SDL_GetScancodeName(i));
    }
    g_autofree char *suggestion = tp_did_you_mean(name, known->str);
    return tp_fail(error, TP_ERROR_NOT_FOUND, "there is no key '%s'%s", name, suggestion);
}

static int parse_button(const char *device, const char *const *names, const char *name,
                        GError **error)
{
    g_autofree char *known = g_strjoinv("|", (char **)names);
    int index = tp_names_find(known, name);
    if (index < 0) {
        g_autofree char *suggestion = tp_did_you_mean(name, known);
        tp_fail(error, TP_ERROR_NOT_FOUND, "a %s has no '%s'%s", device, name, suggestion);
    }
    return index;
}

bool tp_control_parse(const char *name, TpInputControl *control, GError **error)
{
    const char *colon = strchr(name, ':');
    g_autofree char *device = g_strndup(name, colon ? colon - name : 0);
    if (tp_names_equal(device, "key"))
        return parse_key(colon + 1, control, error);
    if (tp_names_equal(device, "mouse")) {
        int index = parse_button("mouse", mouse_names, colon + 1, error);
        *control = index < TP_BUTTON_COUNT
                       ? (TpInputControl){TP_INPUT_MOUSE, index}
                       : (TpInputControl){TP_INPUT_WHEEL, index - TP_BUTTON_COUNT};
        return index >= 0;
    }
    int pad = tp_names_find("pad|pad1|pad2|pad3|pad4", device);
    if (pad < 0)
        return tp_fail(error, TP_ERROR_INVALID,
                       "'%s' is no control: write one like \"key:Space\", \"mouse:left\", "
                       "\"pad:a\" or \"pad2:a\"",
                       name);
    int index = parse_button("gamepad", pad_names, colon + 1, error);
    *control = (TpInputControl){TP_INPUT_PAD, index, pad};
    return index >= 0;
}

const char *tp_control_name(TpInputControl control)
{
    char name[64];
    if (control.kind == TP_INPUT_KEY) {
        /* Some keys have no name, and some share one. */
        const char *key = SDL_GetScancodeName(control.code);
        if (*key && SDL_GetScancodeFromName(key) == control.code)
            g_snprintf(name, sizeof name, "key:%s", control.code == TP_KEY_ENTER ? "Enter" : key);
        else
            g_snprintf(name, sizeof name, "key:0x%02x", control.code);
    } else if (control.kind == TP_INPUT_PAD) {
        g_snprintf(name, sizeof name, "pad%.0d:%s", control.pad, pad_names[control.code]);
    } else {
        int first = control.kind == TP_INPUT_WHEEL ? TP_BUTTON_COUNT : 0;
        g_snprintf(name, sizeof name, "mouse:%s", mouse_names[first + control.code]);
    }
    return g_intern_string(name);
}

/* Controls */

static bool listens_to(TpInputControl control, int pad)
{
    return control.pad == 0 || control.pad == pad + 1;
}

TpSwitch tp_control_state(TpInputControl control, const TpInput *input)
{
    if (control.kind == TP_INPUT_KEY)
        return input->keys[control.code];
    if (control.kind == TP_INPUT_MOUSE)
        return input->buttons[control.code];
    if (control.kind == TP_INPUT_WHEEL) {
        bool turned = along(input->wheel, control.code) > 0;
        return (TpSwitch){.pressed = turned, .released = turned};
    }
    TpSwitch state = {0};
    for (int i = 0; i < TP_MAX_PADS; i++) {
        if (listens_to(control, i))
            state = tp_switch_combine(state, input->pads[i].buttons[control.code]);
    }
    return state;
}

/* A stick's dead zone is a disc, so that it does not pull diagonals onto the axes. */
static float analogue_value(const TpPad *pad, TpPadButton button, float dead_zone)
{
    float whole;
    float part = travel(pad, button, &whole);
    TpSwitch state = pad->buttons[button];
    bool flicked = (state.down || state.pressed) && part < RELEASE_TRAVEL;
    if (flicked || part <= 0 || whole <= dead_zone)
        return flicked;
    return part / whole * fminf((whole - dead_zone) / (1 - dead_zone), 1);
}

float tp_control_value(TpInputControl control, const TpInput *input, float dead_zone)
{
    if (control.kind != TP_INPUT_PAD || control.code < TP_PAD_LEFT_STICK_UP) {
        TpSwitch state = tp_control_state(control, input);
        return state.down || state.pressed;
    }
    float value = 0;
    for (int i = 0; i < TP_MAX_PADS; i++) {
        if (listens_to(control, i))
            value = fmaxf(value, analogue_value(&input->pads[i], control.code, dead_zone));
    }
    return value;
}

bool tp_control_find_pressed(const TpInput *input, TpInputControl *control)
{
    static const int counts[] = {TP_KEY_COUNT, TP_BUTTON_COUNT, WHEEL_WAYS, TP_PAD_BUTTON_COUNT};
    for (size_t kind = 0; kind < G_N_ELEMENTS(counts); kind++) {
        for (int code = kind == TP_INPUT_KEY; code < counts[kind]; code++) {
            *control = (TpInputControl){kind, code};
            if (tp_control_state(*control, input).pressed)
                return true;
        }
    }
    return false;
}

void tp_control_set(TpInputControl control, TpInput *input, bool down)
{
    if (control.kind == TP_INPUT_KEY) {
        tp_switch_set(&input->keys[control.code], down);
    } else if (control.kind == TP_INPUT_MOUSE) {
        tp_switch_set(&input->buttons[control.code], down);
    } else if (control.kind == TP_INPUT_PAD) {
        TpPad *pad = &input->pads[MAX(control.pad, 1) - 1];
        tp_switch_set(&pad->plugged, true);
        tp_switch_set(&pad->buttons[control.code], down);
    } else if (down) {
        input->wheel.x += along((TpVec2){1, 0}, control.code);
        input->wheel.y += along((TpVec2){0, 1}, control.code);
    }
}

/* Input: named actions, and the keys, mouse and gamepads behind them. See docs/input.md.
 *
 *     TpVec2 move = tp_action_vector(game, "left", "right", "down", "up");
 *     if (tp_action_pressed(game, "jump"))
 *         ...
 *
 * Each press is seen by exactly one update and by exactly one fixed step, however short it was and
 * however many steps the frame has. */
#pragma once

#include <tephra/error.h>
#include <tephra/values.h>

typedef struct TpGame TpGame;

/* A key is known by its place on the keyboard, whatever is printed on it: these are the usage
 * numbers of USB keyboards, named after the US layout. */
/* clang-format off */
typedef enum {
    TP_KEY_A = 4, TP_KEY_B, TP_KEY_C, TP_KEY_D, TP_KEY_E, TP_KEY_F, TP_KEY_G, TP_KEY_H, TP_KEY_I,
    TP_KEY_J, TP_KEY_K, TP_KEY_L, TP_KEY_M, TP_KEY_N, TP_KEY_O, TP_KEY_P, TP_KEY_Q, TP_KEY_R,
    TP_KEY_S, TP_KEY_T, TP_KEY_U, TP_KEY_V, TP_KEY_W, TP_KEY_X, TP_KEY_Y, TP_KEY_Z,
    TP_KEY_1, TP_KEY_2, TP_KEY_3, TP_KEY_4, TP_KEY_5, TP_KEY_6, TP_KEY_7, TP_KEY_8, TP_KEY_9,
    TP_KEY_0, TP_KEY_ENTER, TP_KEY_ESCAPE, TP_KEY_BACKSPACE, TP_KEY_TAB, TP_KEY_SPACE,
    TP_KEY_MINUS, TP_KEY_EQUALS, TP_KEY_LEFT_BRACKET, TP_KEY_RIGHT_BRACKET,
    TP_KEY_F1 = 58, TP_KEY_F2, TP_KEY_F3, TP_KEY_F4, TP_KEY_F5, TP_KEY_F6, TP_KEY_F7, TP_KEY_F8,
    TP_KEY_F9, TP_KEY_F10, TP_KEY_F11, TP_KEY_F12,
    TP_KEY_INSERT = 73, TP_KEY_HOME, TP_KEY_PAGE_UP, TP_KEY_DELETE, TP_KEY_END, TP_KEY_PAGE_DOWN,
    TP_KEY_RIGHT, TP_KEY_LEFT, TP_KEY_DOWN, TP_KEY_UP,
    TP_KEY_LEFT_CONTROL = 224, TP_KEY_LEFT_SHIFT, TP_KEY_LEFT_ALT, TP_KEY_LEFT_SUPER,
    TP_KEY_RIGHT_CONTROL, TP_KEY_RIGHT_SHIFT, TP_KEY_RIGHT_ALT, TP_KEY_RIGHT_SUPER,
    TP_KEY_COUNT = 256,
} TpKey;

typedef enum {
    TP_BUTTON_LEFT, TP_BUTTON_MIDDLE, TP_BUTTON_RIGHT, TP_BUTTON_BACK, TP_BUTTON_FORWARD,
    TP_BUTTON_COUNT,
} TpButton;

/* By their places on an Xbox pad. A stick or trigger counts as down from half its way on. */
typedef enum {
    TP_PAD_A, TP_PAD_B, TP_PAD_X, TP_PAD_Y, TP_PAD_BACK, TP_PAD_GUIDE, TP_PAD_START,
    TP_PAD_LEFT_STICK, TP_PAD_RIGHT_STICK, TP_PAD_LEFT_SHOULDER, TP_PAD_RIGHT_SHOULDER,
    TP_PAD_UP, TP_PAD_DOWN, TP_PAD_LEFT, TP_PAD_RIGHT,
    TP_PAD_LEFT_STICK_UP, TP_PAD_LEFT_STICK_DOWN, TP_PAD_LEFT_STICK_LEFT, TP_PAD_LEFT_STICK_RIGHT,
    TP_PAD_RIGHT_STICK_UP, TP_PAD_RIGHT_STICK_DOWN, TP_PAD_RIGHT_STICK_LEFT,
    TP_PAD_RIGHT_STICK_RIGHT, TP_PAD_LEFT_TRIGGER, TP_PAD_RIGHT_TRIGGER,
    TP_PAD_BUTTON_COUNT,
} TpPadButton;
/* clang-format on */

#define TP_MAX_PADS 4
#define TP_TYPED_BYTES 64

/* A key or button. A tap shorter than a frame is `pressed` and `released`, but not `down`. */
typedef struct {
    bool down;     /* at the end of the frame */
    bool pressed;  /* during the frame */
    bool released; /* during the frame */
    uint8_t again; /* further presses during the frame: each of the next frames shows one */
} TpSwitch;

/* As the device reports it, with no dead zone. */
typedef struct {
    TpVec2 sticks[2];  /* left and right; -1 to 1, Y up */
    float triggers[2]; /* 0 to 1 */
    TpSwitch buttons[TP_PAD_BUTTON_COUNT];
    TpSwitch plugged; /* `pressed` in the frame in which it came, `released` when it went */
} TpPad;

/* What the player did in one frame. It is plain data without padding, and all else follows from it
 * and the bindings, so it is what a recording holds. */
typedef struct {
    TpVec2 pointer; /* frame pixels: see <tephra/camera.h> */
    TpIVec2 size;   /* of that frame: the window, or the tool's view that the pointer was in last */
    float scale;    /* its pixels to a point of the display */
    TpVec2 wheel;   /* notches in this frame; positive is to the right, and away from the player */
    TpSwitch buttons[TP_BUTTON_COUNT];
    TpSwitch keys[TP_KEY_COUNT];
    TpPad pads[TP_MAX_PADS];
    char typed[TP_TYPED_BYTES]; /* UTF-8, by the keyboard's layout, while a UiEntry has the focus */
    bool moved;                 /* the pointer did */
    bool quit;                  /* the window was asked to close */
    bool exposed;               /* the window needs drawing, even if the world has not changed */
    bool resized;               /* implies `exposed` */
} TpInput;

/* Actions, from the project's input.json. An unknown one is logged once, and is never down. */

/* A tap shorter than a frame counts as down in the frame or step that sees it. */
bool tp_action_down(TpGame *game, const char *action);
bool tp_action_pressed(TpGame *game, const char *action);
bool tp_action_released(TpGame *game, const char *action);

/* 0 to 1. Sticks and triggers rise from 0 at the edge of the dead zone. */
float tp_action_value(TpGame *game, const char *action);

/* -1 to 1, and a vector no longer than 1. */
float tp_action_axis(TpGame *game, const char *negative, const char *positive);
TpVec2 tp_action_vector(TpGame *game, const char *left, const char *right, const char *down,
                        const char *up);

/* Devices */

/* That of the present update or fixed step, without what the UI has taken. */
const TpInput *tp_input(TpGame *game);

/* Where the pointer is in the world. */
TpVec2 tp_input_pointer(TpGame *game);

/* Rebinding. Controls have names such as "key:Space", "mouse:left" and "pad:a". The player's
 * bindings are saved at once, and hold in later runs. The names that these return are never freed.
 */

/* A control that has just been pressed, or NULL: for "press a key". */
const char *tp_input_pressed_control(TpGame *game);

/* NULL past the last. */
const char *tp_action_name(TpGame *game, unsigned index);
const char *tp_action_binding(TpGame *game, const char *action, unsigned index);

/* Replaces a binding, adds one if `index` is past the last, or removes it if `control` is NULL. If
 * only the saving fails, the binding still holds until the game ends. */
bool tp_action_rebind(TpGame *game, const char *action, unsigned index, const char *control,
                      GError **error);

/* Goes back to the project's bindings for an action, or for all if that is NULL. */
bool tp_action_reset(TpGame *game, const char *action, GError **error);

/* What the player did in one frame. It is plain data, so that it can be recorded, or come from a
 * tool's view instead of the window. */
#pragma once

#include <tephra/values.h>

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
    TP_KEY_RIGHT = 79, TP_KEY_LEFT, TP_KEY_DOWN, TP_KEY_UP,
    TP_KEY_LEFT_CONTROL = 224, TP_KEY_LEFT_SHIFT, TP_KEY_LEFT_ALT, TP_KEY_LEFT_SUPER,
    TP_KEY_RIGHT_CONTROL, TP_KEY_RIGHT_SHIFT, TP_KEY_RIGHT_ALT, TP_KEY_RIGHT_SUPER,
    TP_KEY_COUNT = 256,
} TpKey;
/* clang-format on */

typedef enum {
    TP_BUTTON_LEFT,
    TP_BUTTON_MIDDLE,
    TP_BUTTON_RIGHT,
    TP_BUTTON_BACK,
    TP_BUTTON_FORWARD,
    TP_BUTTON_COUNT,
} TpButton;

/* A key or button. A tap shorter than a frame is `pressed` and `released`, but not `down`. */
typedef struct {
    bool down;     /* at the end of the frame */
    bool pressed;  /* during the frame */
    bool released; /* during the frame */
} TpSwitch;

typedef struct {
    TpVec2 pointer; /* frame pixels of the window: see <tephra/camera.h> */
    TpVec2 wheel;   /* notches in this frame; positive is to the right, and away from the player */
    TpSwitch buttons[TP_BUTTON_COUNT];
    TpSwitch keys[TP_KEY_COUNT];
    bool quit;    /* the window was asked to close */
    bool exposed; /* the window needs drawing, even if the world has not changed */
    bool resized; /* implies `exposed` */
} TpInput;

/* Forgets what happened in the last frame, and keeps what is held and where the pointer is. */
void tp_input_next_frame(TpInput *input);

/* Notes that a key or button went down or up. A repeat changes nothing. */
void tp_switch_set(TpSwitch *state, bool down);

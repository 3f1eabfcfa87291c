/* Filling in a TpInput, and the names of the controls in it. */
#pragma once

#include <tephra/input.h>

/* Forgets what happened in the last frame, and keeps what is held and where the pointer is. */
void tp_input_next_frame(TpInput *input);

/* Adds to what was typed, unless it is no UTF-8 or does not fit. */
bool tp_input_type(TpInput *input, const char *text);

/* Releases every key and button, and centres the sticks. */
void tp_input_release_all(TpInput *input);
void tp_pad_release_all(TpPad *pad);

/* Notes that a key or button went down or up. A repeat changes nothing. */
void tp_switch_set(TpSwitch *state, bool down);

/* Adds the presses and releases of `later`, and leaves `down` alone. */
void tp_switch_add_changes(TpSwitch *state, TpSwitch later);

/* Has the buttons that stand for sticks and triggers follow them. */
void tp_pad_follow_axes(TpPad *pad);

/* Every switch of an input has a number. */
#define TP_SWITCH_COUNT (TP_BUTTON_COUNT + TP_KEY_COUNT + TP_MAX_PADS * (TP_PAD_BUTTON_COUNT + 1))
TpSwitch *tp_input_switch(const TpInput *input, unsigned number);

typedef enum {
    TP_INPUT_KEY,
    TP_INPUT_MOUSE,
    TP_INPUT_WHEEL, /* up, down, left or right */
    TP_INPUT_PAD,
} TpInputKind;

/* Something that an action can be bound to. */
typedef struct {
    uint8_t kind; /* TpInputKind */
    uint8_t code; /* TpKey, TpButton or TpPadButton */
    uint8_t pad;  /* from 1; 0 for any */
} TpInputControl;

bool tp_control_parse(const char *name, TpInputControl *control, GError **error);

/* Interned. */
const char *tp_control_name(TpInputControl control);

/* What it did. A control of any pad combines them all. */
TpSwitch tp_control_state(TpInputControl control, const TpInput *input);

/* 0 to 1, past the dead zone. */
float tp_control_value(TpInputControl control, const TpInput *input, float dead_zone);

/* Two switches as one, which is down while either is. */
TpSwitch tp_switch_combine(TpSwitch first, TpSwitch second);

/* The first control that was pressed. */
bool tp_control_find_pressed(const TpInput *input, TpInputControl *control);

/* Presses or releases it; on the first pad, if it is one of any. */
void tp_control_set(TpInputControl control, TpInput *input, bool down);

/* What the player is doing with the UI of one scene. All zero is the start. */
#pragma once

#include <tephra/values.h>

typedef struct {
    TpEntity hovered;
    TpVec2 pointer; /* in UI units */
    TpEntity held;  /* by the left button */
    float grip;     /* where in the thumb of a scrollbar */

    TpEntity focus;
    TpEntity announced;  /* the focus that the last event told of */
    TpEntity focus_root; /* these two say where to look for another if it goes */
    TpVec2 focus_centre;
    TpEntity modal;
    TpEntity before_modal; /* the focus to go back to */
    uint32_t repeated_way; /* TpUiWay */
    float until_repeat;    /* seconds; 0 if no way is held */

    uint32_t after_caret;  /* characters, in the entry that has the focus */
    uint32_t repeated_key; /* TpKey; 0 if none that edits is held */
    float until_key_repeat;
} TpUiState;

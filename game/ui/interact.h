/* What the player does with the widgets of a layout. */
#pragma once

#include "platform/controls.h"
#include "ui/layout.h"
#include "ui/state.h"

#define TP_UI_REPEAT_DELAY 0.4f /* seconds */
#define TP_UI_REPEAT_INTERVAL 0.08f

typedef enum {
    TP_UI_WAY_UP,
    TP_UI_WAY_DOWN,
    TP_UI_WAY_LEFT,
    TP_UI_WAY_RIGHT,
    TP_UI_WAYS,
} TpUiWay;

/* One frame of a scene's UI. */
typedef struct {
    TpUiState *state;
    TpLayout *layout;
    TpControls *controls;
    float seconds;

    /* It must not change the world before tp_ui_interact() has returned. */
    void (*emit)(void *context, const char *event, TpEntity widget, double number);
    void *context;

    /* Private. */
    TpNode *modal; /* the topmost */
    TpNode *first; /* of the nodes that can be used */
    TpNode *end;
} TpInteraction;

/* Takes from the controls what it uses, and writes to sliders, entries, tabs and lists. */
void tp_ui_interact(TpInteraction *ui);

/* For focus.c */

bool tp_ui_can_focus(const TpInteraction *ui, const TpNode *node);
void tp_ui_follow_keys(TpInteraction *ui);

/* Each keeps within its range, and tells of a change. */
void tp_ui_set_slider(TpInteraction *ui, const TpNode *node, float value);
void tp_ui_select_tab(TpInteraction *ui, const TpNode *node, unsigned index);
bool tp_ui_scroll(TpInteraction *ui, const TpNode *node, float scroll);

/* Hands the frame's input to the entry that has the focus, and hides its keys from the game. */
void tp_ui_edit(TpInteraction *ui, const TpNode *node);

/* What gameplay sees of input: the frame's, that of each fixed step, and the actions. It is a pure
 * function of the frames' TpInput, the calls below and the bindings, and reads no device or clock.
 *
 * Bindings come in three layers, each replacing whole actions of the one before: the built-in ones,
 * the project's and the player's. */
#pragma once

#include "platform/actions.h"

typedef struct TpControls TpControls;

/* With only the built-in actions. */
TpControls *tp_controls_new(void);
void tp_controls_free(TpControls *controls);

/* Frames */

/* Forgets all input: for the start of play. */
void tp_controls_reset(TpControls *controls);

void tp_controls_begin_frame(TpControls *controls, const TpInput *input);

/* Between these two, input is that of a step: the presses that no earlier step has seen. */
void tp_controls_begin_step(TpControls *controls);
void tp_controls_end_step(TpControls *controls);

/* Drops the presses that wait for a step: for a frame in which time stands still. */
void tp_controls_skip_steps(TpControls *controls);

const TpInput *tp_controls_input(const TpControls *controls);

/* The frame's, with what has been taken. */
const TpInput *tp_controls_whole_input(const TpControls *controls);

/* Hides a control from gameplay until it has been released; the wheel, for this frame. For the UI,
 * before the frame's steps. */
void tp_controls_take(TpControls *controls, TpInputControl control);

/* Actions */

/* NULL if there is none, which is logged once. */
const TpAction *tp_controls_action(TpControls *controls, const char *name);

/* All layers together. */
const TpActions *tp_controls_actions(const TpControls *controls);

/* These take NULL for the action. */
TpSwitch tp_controls_state(const TpAction *action, const TpInput *input);
float tp_controls_value(const TpControls *controls, const TpAction *action);

/* The project's layer. Setting takes `actions`. */
const TpActions *tp_controls_project(const TpControls *controls);
void tp_controls_set_project(TpControls *controls, TpActions *actions);

/* The player's layer. */
const TpActions *tp_controls_player(const TpControls *controls);

/* As tp_action_rebind() and tp_action_reset(), without the saving. */
bool tp_controls_rebind(TpControls *controls, const char *action, unsigned index,
                        const char *control, GError **error);
bool tp_controls_unbind(TpControls *controls, const char *action, GError **error);

/* As text, to be saved; and back. `name` is for messages. A failure leaves the layer empty. */
char *tp_controls_capture_player(const TpControls *controls);
bool tp_controls_restore_player(TpControls *controls, const char *name, const char *text,
                                GError **error);

/* Where input comes from: the window, and the tools that forward theirs. What they did is kept
 * until a frame takes it, so input sent to a paused game reaches its next step. */
#pragma once

#include "platform/input.h"
#include <tephra/server.h>

typedef struct TpInputSources TpInputSources;

TpInputSources *tp_input_sources_new(void);
void tp_input_sources_free(TpInputSources *sources);

/* For each result of tp_platform_poll(). Unless the game `listens`, only what is held counts. */
void tp_input_sources_add_window(TpInputSources *sources, const TpInput *polled, bool listens);

/* What a tool holds, to be changed. A pointer is in a frame of its `size`, or in the window if that
 * is zero. */
TpInput *tp_input_sources_edit(TpInputSources *sources, TpToolId tool);
void tp_input_sources_commit(TpInputSources *sources, TpToolId tool);

/* Whether a tool has asked the game to read gamepads without having the focus itself. */
void tp_input_sources_want_gamepads(TpInputSources *sources, TpToolId tool, bool wanted);
bool tp_input_sources_gamepads_wanted(const TpInputSources *sources);

/* Releases what it held. */
void tp_input_sources_tool_gone(TpInputSources *sources, TpToolId tool);

/* Everything since the last call, as the input of one frame. */
void tp_input_sources_take(TpInputSources *sources, TpInput *frame);

/* Drops the presses that no frame has taken. */
void tp_input_sources_forget(TpInputSources *sources);

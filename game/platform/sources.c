#include "platform/sources.h"

#include <math.h>

typedef struct {
    TpToolId tool; /* 0 for the window */
    TpInput input;
    bool wants_gamepads;
} Source;

struct TpInputSources {
    GArray *all; /* Source; the window first */
    TpInput merged;
    bool pointer_in_view;
};

TpInputSources *tp_input_sources_new(void)
{
    TpInputSources *sources = g_new0(TpInputSources, 1);
    sources->all = g_array_set_size(g_array_new(false, true, sizeof(Source)), 1);
    return sources;
}

void tp_input_sources_free(TpInputSources *sources)
{
    if (!sources)
        return;
    g_array_unref(sources->all);
    g_free(sources);
}

static Source *source_at(const TpInputSources *sources, guint index)
{
    return &g_array_index(sources->all, Source, index);
}

static guint index_of(TpInputSources *sources, TpToolId tool)
{
    guint index = 0;
    while (index < sources->all->len && source_at(sources, index)->tool != tool)
        index++;
    if (index == sources->all->len)
        g_array_append_vals(sources->all, &(Source){.tool = tool}, 1);
    return index;
}

static bool is_held_elsewhere(const TpInputSources *sources, const TpInput *input, unsigned number)
{
    for (guint i = 0; i < sources->all->len; i++) {
        const TpInput *other = &source_at(sources, i)->input;
        if (other != input && tp_input_switch(other, number)->down)
            return true;
    }
    return false;
}

/* Each stick and trigger is that of the source that pushes it furthest. */
static void merge_axes(TpInputSources *sources, int place, int side)
{
    TpVec2 stick = {0};
    float trigger = 0;
    for (guint i = 0; i < sources->all->len; i++) {
        const TpPad *pad = &source_at(sources, i)->input.pads[place];
        if (hypotf(pad->sticks[side].x, pad->sticks[side].y) > hypotf(stick.x, stick.y))
            stick = pad->sticks[side];
        trigger = fmaxf(trigger, pad->triggers[side]);
    }
    sources->merged.pads[place].sticks[side] = stick;
    sources->merged.pads[place].triggers[side] = trigger;
}

static void merge_pointer(TpInputSources *sources, const TpInput *input)
{
    TpInput *merged = &sources->merged;
    const TpInput *window = &source_at(sources, 0)->input;
    if (input->moved) {
        merged->moved = true;
        merged->pointer = input->pointer;
        merged->size = input->size;
        merged->scale = 1;
        sources->pointer_in_view = input != window && input->size.x > 0;
    } else if (input != window && input->size.x > 0) {
        /* Keys alone say where the player looks, too, and the UI scrolls to suit that. */
        merged->size = input->size;
        merged->scale = 1;
        sources->pointer_in_view = true;
    }
    if (!sources->pointer_in_view) {
        merged->size = window->size;
        merged->scale = window->scale;
    }
}

static void merge(TpInputSources *sources, const TpInput *input, bool with_changes)
{
    TpInput *merged = &sources->merged;
    for (unsigned i = 0; i < TP_SWITCH_COUNT; i++) {
        TpSwitch state = *tp_input_switch(input, i);
        if (!(state.pressed || state.released) || is_held_elsewhere(sources, input, i))
            continue;
        state.pressed &= with_changes;
        tp_switch_add_changes(tp_input_switch(merged, i), state);
        tp_input_switch(merged, i)->down = state.down;
    }
    for (int i = 0; i < TP_MAX_PADS * 2; i++)
        merge_axes(sources, i / 2, i % 2);
    merge_pointer(sources, input);
    if (!with_changes)
        return;
    merged->wheel = (TpVec2){merged->wheel.x + input->wheel.x, merged->wheel.y + input->wheel.y};
    tp_input_type(merged, input->typed);
}

void tp_input_sources_add_window(TpInputSources *sources, const TpInput *polled, bool listens)
{
    source_at(sources, 0)->input = *polled;
    merge(sources, &source_at(sources, 0)->input, listens);
}

TpInput *tp_input_sources_edit(TpInputSources *sources, TpToolId tool)
{
    return &source_at(sources, index_of(sources, tool))->input;
}

void tp_input_sources_commit(TpInputSources *sources, TpToolId tool)
{
    TpInput *input = tp_input_sources_edit(sources, tool);
    for (bool more = true; more;) {
        merge(sources, input, true);
        more = false;
        for (unsigned i = 0; i < TP_SWITCH_COUNT; i++)
            more |= tp_input_switch(input, i)->again > 0;
        tp_input_next_frame(input);
    }
}

void tp_input_sources_want_gamepads(TpInputSources *sources, TpToolId tool, bool wanted)
{
    source_at(sources, index_of(sources, tool))->wants_gamepads = wanted;
}

bool tp_input_sources_gamepads_wanted(const TpInputSources *sources)
{
    for (guint i = 0; i < sources->all->len; i++) {
        if (source_at(sources, i)->wants_gamepads)
            return true;
    }
    return false;
}

void tp_input_sources_tool_gone(TpInputSources *sources, TpToolId tool)
{
    TpInput *input = tp_input_sources_edit(sources, tool);
    tp_input_release_all(input);
    for (int i = 0; i < TP_MAX_PADS; i++)
        tp_switch_set(&input->pads[i].plugged, false);
    tp_input_sources_commit(sources, tool);
    g_array_remove_index(sources->all, index_of(sources, tool));
}

void tp_input_sources_take(TpInputSources *sources, TpInput *frame)
{
    *frame = sources->merged;
    tp_input_next_frame(&sources->merged);
}

void tp_input_sources_forget(TpInputSources *sources)
{
    for (unsigned i = 0; i < TP_SWITCH_COUNT; i++)
        tp_input_switch(&sources->merged, i)->again = 0;
    tp_input_next_frame(&sources->merged);
}

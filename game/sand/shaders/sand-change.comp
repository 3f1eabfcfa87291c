#version 450
/* One phase of change for one stirred chunk, in place, a block to a thread. Arguments: the key and
 * the phase. */
#include "sand/rule/react.h"

layout(local_size_x = CHUNK_SIDE / 2u, local_size_y = CHUNK_SIDE / 2u) in;

shared uint woken;

bool change_block(uint x, uint y, uint phase)
{
    uint bottom = index_of(THE_GRID, x, y);
    uint top = bottom + pushed_shape.pitch;
    Block matter = Block(matter_words[top], matter_words[top + 1u], matter_words[bottom],
                         matter_words[bottom + 1u]);
    Block heat = Block(heat_words[top], heat_words[top + 1u], heat_words[bottom],
                       heat_words[bottom + 1u]);
    uint draw = draw_at(wrapped(x, period_x(THE_GRID)), wrapped(y, period_y(THE_GRID)),
                        argument(THE_GRID, 0u));
    Conducted result = conduct(0u, matter, heat, draw, phase);
    if (result.live != 0u) {
        heat_words[top] = result.heat.a;
        heat_words[top + 1u] = result.heat.b;
        heat_words[bottom] = result.heat.c;
        heat_words[bottom + 1u] = result.heat.d;
    }
    return react(THE_GRID, x, y, result.jobs, draw, phase) || result.live != 0u;
}

void main()
{
    uint count = list_count(THE_GRID, LIST_STIRRED);
    uint chunk = list_entry(THE_GRID, LIST_STIRRED, min(group_number(), count - 1u));
    uint phase = argument(THE_GRID, 1u);
    uint x = chunk_left(THE_GRID, chunk) + 2u * gl_LocalInvocationID.x + phase;
    uint y = chunk_bottom(THE_GRID, chunk) + 2u * gl_LocalInvocationID.y + phase;
    uint thread = gl_LocalInvocationIndex;
    if (thread == 0u)
        woken = 0u;
    barrier();
    bool in_plane = x + 1u < pushed_shape.pitch && y + 1u < pushed_shape.chunk_rows * CHUNK_SIDE;
    if (group_number() < count && in_plane && change_block(x, y, phase))
        atomicOr(woken, chunks_woken(x, y));
    barrier();
    if (thread < 9u)
        mark_around(THE_GRID, x, y, woken & (1u << thread));
    if (thread == 0u && phase == CHANGE_PHASES - 1u)
        atomicAnd(array_at(THE_GRID, LEDGER_FLAGS, chunk), ~FLAG_STIRRED);
}

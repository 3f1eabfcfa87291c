#version 450
/* The first half of a phase of change for one stirred chunk, in place, a block to a thread.
 * Arguments: the key and the phase.
 *
 * Blocks that have jobs are queued in the first buffer for sand-react: the size of its dispatch, a
 * count, and x | y and the jobs of each. So this shader stays small, and every thread of that one
 * has work. */
#include "sand/rule/grid.h"

layout(local_size_x = CHUNK_SIDE / 2u, local_size_y = CHUNK_SIDE / 2u) in;

shared uint woken;
shared uint queued, first_place;

Conducted conduct_block(uint x, uint y, uint phase)
{
    uint bottom = index_of(THE_GRID, x, y);
    uint top = bottom + pushed_shape.pitch;
    Block matter = Block(matter_words[top], matter_words[top + 1u], matter_words[bottom],
                         matter_words[bottom + 1u]);
    Block heat = Block(heat_words[top], heat_words[top + 1u], heat_words[bottom],
                       heat_words[bottom + 1u]);
    Conducted result = conduct(0u, matter, heat, block_draw(x, y, argument(THE_GRID, 0u)), phase);
    if (result.live != 0u) {
        heat_words[top] = result.heat.a;
        heat_words[top + 1u] = result.heat.b;
        heat_words[bottom] = result.heat.c;
        heat_words[bottom + 1u] = result.heat.d;
        atomicOr(woken, chunks_woken(x, y));
    }
    return result;
}

void reserve_places()
{
    first_place = atomicAdd(first_words[3], queued);
    uint groups = (first_place + queued + GROUP_ITEMS - 1u) / GROUP_ITEMS;
    atomicMax(first_words[0], min(groups, GROUPS_IN_A_ROW));
    atomicMax(first_words[1], (groups + GROUPS_IN_A_ROW - 1u) / GROUPS_IN_A_ROW);
}

void main()
{
    uint count = list_count(THE_GRID, LIST_STIRRED);
    uint chunk = list_entry(THE_GRID, LIST_STIRRED, min(group_number(), count - 1u));
    uint phase = argument(THE_GRID, 1u);
    uint x = chunk_left(THE_GRID, chunk) + 2u * gl_LocalInvocationID.x + phase;
    uint y = chunk_bottom(THE_GRID, chunk) + 2u * gl_LocalInvocationID.y + phase;
    uint thread = gl_LocalInvocationIndex;
    if (thread == 0u) {
        woken = 0u;
        queued = 0u;
    }
    barrier();

    bool in_plane = x + 1u < pushed_shape.pitch && y + 1u < pushed_shape.chunk_rows * CHUNK_SIDE;
    uint jobs = group_number() < count && in_plane ? conduct_block(x, y, phase).jobs : 0u;
    uint place = jobs != 0u ? atomicAdd(queued, 1u) : 0u;
    barrier();
    if (thread == 0u && queued != 0u)
        reserve_places();
    if (thread == 0u && phase == CHANGE_PHASES - 1u)
        atomicAnd(array_at(THE_GRID, LEDGER_FLAGS, chunk), ~FLAG_STIRRED);
    if (thread < 9u)
        mark_around(THE_GRID, x, y, woken & (1u << thread));
    barrier();
    if (jobs != 0u) {
        first_words[4u + 2u * (first_place + place)] = x | (y << 16u);
        first_words[5u + 2u * (first_place + place)] = jobs;
    }
}

#version 450
/* The second half of a phase of change: the blocks that sand-conduct has queued. */
#include "sand/rule/react.h"

layout(local_size_x = GROUP_ITEMS) in;

void main()
{
    uint item = group_number() * GROUP_ITEMS + gl_LocalInvocationID.x;
    if (item >= first_words[3])
        return;
    uint x = first_words[4u + 2u * item] & 0xffffu;
    uint y = first_words[4u + 2u * item] >> 16u;
    if (react(THE_GRID, x, y, first_words[5u + 2u * item], block_draw(x, y, argument(THE_GRID, 0u)),
              argument(THE_GRID, 1u)))
        mark_around(THE_GRID, x, y, chunks_woken(x, y));
}

#version 450
/* Lists the marked chunks, in any order, and clears their marks. */
#define AWAKE_ACCESS
#include "tick.glsl"

layout(local_size_x = 64) in;

void main()
{
    uint chunk = gl_GlobalInvocationID.x;
    if (chunk >= chunk_columns * chunk_rows || marks[chunk] == 0u)
        return;
    marks[chunk] = 0u;
    uint place = atomicAdd(awake_count, 1u);
    awake_chunks[place] = chunk;
    if (place < GROUPS_IN_A_ROW)
        atomicMax(groups_x, place + 1u);
    else if (place % GROUPS_IN_A_ROW == 0u)
        atomicMax(groups_y, place / GROUPS_IN_A_ROW + 1u);
}

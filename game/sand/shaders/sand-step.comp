#version 450
/* One tick of one chunk, a block to a thread. The chunk is read once, with a halo, into shared
 * memory. Each time the blocks shift along an axis, one more cell at either end goes stale: twice
 * across and three times up, which the halo covers. */
#include "tick.glsl"

#include "sand/rule/block.h"

#define HALO uvec2(2, 4)
#define TILE_WIDTH 36u
#define TILE_HEIGHT 40u

layout(local_size_x = TILE_WIDTH / 2u, local_size_y = TILE_HEIGHT / 2u) in;

layout(std430, binding = BINDING_MATTER) readonly buffer Matter { uint matter_words[]; };
layout(std430, binding = BINDING_HEAT) readonly buffer Heat { uint heat_words[]; };
layout(std430, binding = BINDING_NEXT_MATTER) writeonly buffer NextMatter { uint next_matter[]; };
layout(std430, binding = BINDING_NEXT_HEAT) writeonly buffer NextHeat { uint next_heat[]; };

#define THREADS (TILE_WIDTH * TILE_HEIGHT / 4u)

shared uvec2 tile[TILE_WIDTH * TILE_HEIGHT];
shared uint woken;

Cell get(uint place)
{
    uvec2 words = tile[place];
    return Cell(words.x, words.y, 0u);
}

void put(uint place, Cell cell)
{
    tile[place] = uvec2(cell.matter, cell.heat);
}

/* Returns the chunks to wake, as chunks_woken() does. Blocks in the halo are another chunk's. */
uint run_phase(uvec2 corner, uint phase, uint work)
{
    uvec2 offset = uvec2(phase_offset_x(phase), phase_offset_y(phase));
    uvec2 local = gl_LocalInvocationID.xy * 2u + offset;
    if (local.x == TILE_WIDTH - 1u || local.y == TILE_HEIGHT - 1u)
        return 0u;
    uint bottom = local.y * TILE_WIDTH + local.x;
    uint top = bottom + TILE_WIDTH;
    uvec2 cell = corner + local;
    Block block = Block(get(top), get(top + 1u), get(bottom), get(bottom + 1u), 0u);
    block = run_block(0u, block, cell.x, cell.y, work, phase_keys[phase]);
    if (block.live == 0u)
        return 0u;
    put(top, block.a);
    put(top + 1u, block.b);
    put(bottom, block.c);
    put(bottom + 1u, block.d);
    return all(lessThan(local - HALO, uvec2(CHUNK_SIDE))) ? chunks_woken(cell.x, cell.y) : 0u;
}

void main()
{
    /* A group past the end of the list repeats the last chunk, which does no harm. */
    uvec2 chunk = listed_chunk();
    uvec2 corner = chunk * CHUNK_SIDE - HALO;
    uvec2 plane_size = uvec2(chunk_columns, chunk_rows) * CHUNK_SIDE;
    uint thread = gl_LocalInvocationIndex;

    for (uint i = 0u; i < 4u; i++) {
        uint place = thread + i * THREADS;
        uvec2 cell = corner + uvec2(place % TILE_WIDTH, place / TILE_WIDTH);
        /* The first cell of the plane is border, and stands for all that lies outside. */
        uint index = all(lessThan(cell, plane_size)) ? cell.y * plane_size.x + cell.x : 0u;
        tile[place] = uvec2(matter_words[index], heat_words[index]);
    }
    if (thread == 0u)
        woken = 0u;

    /* With constants, each phase is compiled without the others' work. The first two do the same
     * work, and the most, so they share their code. */
    uint wakes = 0u;
    for (uint phase = 0u; phase < 2u; phase++) {
        barrier();
        wakes |= run_phase(corner, phase, 0u);
    }
    barrier();
    wakes |= run_phase(corner, 2u, 2u);
    barrier();
    wakes |= run_phase(corner, 3u, 3u);
    if (wakes != 0u)
        atomicOr(woken, wakes);
    barrier();

    for (uint i = thread; i < CHUNK_SIDE * CHUNK_SIDE; i += THREADS) {
        uvec2 local = uvec2(i % CHUNK_SIDE, i / CHUNK_SIDE) + HALO;
        uvec2 words = tile[local.y * TILE_WIDTH + local.x];
        uvec2 cell = corner + local;
        next_matter[cell.y * plane_size.x + cell.x] = words.x;
        next_heat[cell.y * plane_size.x + cell.x] = words.y;
    }
    if (thread < 9u)
        mark_if_woken(chunk, woken, thread);
}

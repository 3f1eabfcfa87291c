#version 450
/* All four phases of movement for one awake chunk, from the planes to the first two buffers, which
 * are the planes of the next tick. Arguments 0 to 3 are the phases' keys, and 4 is the flip.
 *
 * A thread keeps one block in its registers. From each phase to the next that block moves up by a
 * cell, and once to the right as well, so the thread keeps some cells and is handed the others by
 * its neighbours, through shared memory. The last threads on each axis thereby go stale, which is
 * why the group starts outside the chunk: the good ones end up covering it. */
#include "sand/rule/grid.h"

#define COLUMNS 18u
#define ROWS 19u
#define THREADS (COLUMNS * ROWS)

layout(local_size_x = THREADS) in;

/* A cell is its matter, its heat and the two words of its motion. Stale threads read the spare
 * places at the end. */
shared uvec4 handed[5][THREADS + COLUMNS + 1u];
shared uint findings;

#define FOUND_STIRRING 0x200u /* above the bits of chunks_woken() */

uvec4 a, b, c, d;

uvec4 fetch(uint x, uint y)
{
    /* The first cell of the plane is border, and stands for all that lies outside. */
    bool in_plane = x < pushed_shape.pitch && y < pushed_shape.chunk_rows * CHUNK_SIDE;
    uint index = in_plane ? index_of(THE_GRID, x, y) : 0u;
    uint matter = matter_words[index];
    return uvec4(matter, heat_words[index], motion_of(0u, matter).xy);
}

Mover mover_in(uvec4 cell)
{
    return mover_with(cell.x, cell.z, cell.w);
}

/* Returns the chunks to wake. Blocks that start outside the chunk are another's to report. */
uint run_phase(uvec2 corner, uvec2 local, uint phase)
{
    uvec2 cell = corner + local;
    uint draw = block_draw(cell.x, cell.y, pushed_arguments[0][phase]);
    Moves moves = choose_moves(mover_in(a), mover_in(b), mover_in(c), mover_in(d), draw & 0xffffu,
                               draw >> 16u, phase == MOVE_PHASES - 1u);
    a.x = bitfieldInsert(a.x, moves.state.a, 16, 16);
    b.x = bitfieldInsert(b.x, moves.state.b, 16, 16);
    c.x = bitfieldInsert(c.x, moves.state.c, 16, 16);
    d.x = bitfieldInsert(d.x, moves.state.d, 16, 16);
    for (int word = 0; word < 4; word++) {
        Block block = moved(moves, Block(a[word], b[word], c[word], d[word]));
        a[word] = block.a;
        b[word] = block.b;
        c[word] = block.c;
        d[word] = block.d;
    }
    bool reports = moves.live != 0u && all(lessThan(local, uvec2(CHUNK_SIDE)));
    return reports ? chunks_woken(cell.x, cell.y) : 0u;
}

/* The uses of `handed` alternate between places 0 and 1 and places 2 to 4, so one barrier keeps a
 * write from an earlier read as well. */
void shift_up(uint thread)
{
    handed[0][thread] = c;
    handed[1][thread] = d;
    barrier();
    c = a;
    d = b;
    a = handed[0][thread + COLUMNS];
    b = handed[1][thread + COLUMNS];
}

void shift_up_and_right(uint thread)
{
    handed[2][thread] = a;
    handed[3][thread] = c;
    handed[4][thread] = d;
    barrier();
    c = b;
    d = handed[2][thread + 1u];
    a = handed[4][thread + COLUMNS];
    b = handed[3][thread + COLUMNS + 1u];
}

void put(uint index, uvec4 cell)
{
    first_words[index] = cell.x;
    second_words[index] = cell.y;
}

/* Each of nine threads sees to one of the 3 x 3 chunks around. Blocks of the second phase of change
 * reach into this chunk from those to its left and below. */
void report(uvec2 corner, uint thread)
{
    uvec2 side = uvec2(thread % 3u, thread / 3u);
    uvec2 chunk = corner / CHUNK_SIDE + side - 1u;
    if (chunk.x >= pushed_shape.chunk_columns || chunk.y >= pushed_shape.chunk_rows)
        return;
    bool stirred = (findings & FOUND_STIRRING) != 0u && all(lessThan(side, uvec2(2u)));
    bool woken = ((findings >> thread) & 1u) != 0u;
    uint flags = (woken ? FLAGS_TOUCHED : 0u) | (stirred ? FLAG_STIRRED : 0u);
    uint number = chunk.y * pushed_shape.chunk_columns + chunk.x;
    uint before = flags != 0u ? atomicOr(array_at(THE_GRID, LEDGER_FLAGS, number), flags) : 0u;
    if (stirred && (before & FLAG_STIRRED) == 0u)
        append(THE_GRID, LIST_STIRRED, number);
}

void main()
{
    /* A group past the end of the list goes through the motions, for the barriers' sake. */
    uint count = list_count(THE_GRID, LIST_AWAKE);
    bool listed = group_number() < count;
    uint chunk = list_entry(THE_GRID, LIST_AWAKE, min(group_number(), count - 1u));
    uvec2 corner = uvec2(chunk_left(THE_GRID, chunk), chunk_bottom(THE_GRID, chunk));
    uint thread = gl_LocalInvocationIndex;
    uvec2 last = 2u * uvec2(thread % COLUMNS, thread / COLUMNS);
    last.x -= argument(THE_GRID, MOVE_PHASES);
    if (thread == 0u)
        findings = 0u;

    uvec2 first = corner + last - uvec2(1u, 3u);
    a = fetch(first.x, first.y + 1u);
    b = fetch(first.x + 1u, first.y + 1u);
    c = fetch(first.x, first.y);
    d = fetch(first.x + 1u, first.y);
    uint found = run_phase(corner, last - uvec2(1u, 3u), 0u);
    shift_up(thread);
    found |= run_phase(corner, last - uvec2(1u, 2u), 1u);
    shift_up_and_right(thread);
    found |= run_phase(corner, last - uvec2(0u, 1u), 2u);
    shift_up(thread);
    found |= run_phase(corner, last, 3u);

    if (listed && last.x + 1u <= CHUNK_SIDE && last.y < CHUNK_SIDE) {
        uint index = index_of(THE_GRID, corner.x + last.x, corner.y + last.y);
        if (last.x < CHUNK_SIDE) {
            put(index, c);
            put(index + pushed_shape.pitch, a);
        }
        if (last.x + 1u < CHUNK_SIDE) {
            put(index + 1u, d);
            put(index + pushed_shape.pitch + 1u, b);
        }
        uvec4 any_cell = a | b | c | d;
        if (((any_cell.x & CELL_BODY) | any_cell.y | (any_cell.z & TP_TRAIT_ACTIVE)) != 0u)
            found |= FOUND_STIRRING;
    }
    if (listed && found != 0u)
        atomicOr(findings, found);
    barrier();
    if (thread < 9u)
        report(corner, thread);
}

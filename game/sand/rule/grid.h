/* What an operation sees of the sand: the planes, the ledger, the pool of particles, and its own
 * arguments and buffers. In a shader they are bindings, and `Grid` is only a stand-in.
 *
 * The ledger is the bookkeeping: flags for each chunk, and lists of work that one operation fills
 * and the next runs over, so that the host never needs to know how long they are. The order of a
 * list depends on the order of atomics, and nothing else may depend on it. */
#ifndef TP_SAND_GRID_H
#define TP_SAND_GRID_H

#include "sand/rule/material.h"

#define OPERATION_ARGUMENTS 16u

#define EDGES_WALL 0u
#define EDGES_VOID 1u
#define EDGES_WRAP 2u

STRUCT(Shape)
{
    uint width, height; /* of the grid, without the border */
    uint chunk_columns, chunk_rows;
    uint pitch; /* words in a row of a plane */
    uint edges;
    uint slots; /* for particles */
    uint items; /* of the operation in hand */
};

/* A list has four words at the start of the ledger: the size of a dispatch over it, and a count. */
#define LIST_AWAKE 0u   /* chunks that this tick runs */
#define LIST_STIRRED 1u /* chunks in which heat may flow or rules apply */
#define LIST_CHANGED 2u /* chunks for the mirror */
#define LIST_FUSES 3u   /* patches with a blast in them */
#define LIST_STRUCK 4u  /* chunks with events */
#define LIST_FLYING 5u  /* has no entries: each stands for LIST_WIDTH slots of the pool */
#define LIST_WIDTH 32u  /* items for each entry */

/* A large grid has more chunks than a dispatch may have groups along one axis. */
#define GROUPS_IN_A_ROW 32768u

/* The rest of the ledger's header. */
#define LEDGER_POOL 24u
#define LEDGER_ROW_EVENTS 32u /* a word for each row of chunks */
#define LEDGER_HEADER 576u

/* Then come arrays, each starting after this many words for each chunk. */
#define LEDGER_FLAGS 0u
#define LEDGER_EVENTS 1u
#define LEDGER_LISTS 2u    /* 1 word, but 16 for the fuses; the struck follow those */
#define LEDGER_PATCHES 22u /* 16 words: a blast that is to go off in each 8 x 8 cells */
#define LEDGER_BLASTS 38u  /* 16 words: the blast of each listed fuse */
#define LEDGER_CLAIMS 54u  /* 32 words: see level.h */
#define LEDGER_SCRATCH 86u /* 64 words, from one operation to the next */
#define LEDGER_CHUNK_WORDS 150u

#define FLAG_WAKE 1u    /* the next tick runs it */
#define FLAG_MIRROR 2u  /* it may differ from what the mirror was last sent */
#define FLAG_PICTURE 4u /* or from the picture */
#define FLAGS_TOUCHED 7u
#define FLAG_STIRRED 8u /* it is in that list */
#define FLAG_STRUCK 16u

#ifdef GL_core_profile
#include "sand/shaders/grid.glsl"
#else
#include "sand/grid-c.h"
#endif

SHARED uint index_of(Grid grid, uint x, uint y)
{
    return y * shape_of(grid).pitch + x;
}

SHARED bool is_inside(Grid grid, uint x, uint y)
{
    return x - BORDER < shape_of(grid).width && y - BORDER < shape_of(grid).height;
}

/* For wrapped(). */
SHARED uint period_x(Grid grid)
{
    return shape_of(grid).edges == EDGES_WRAP ? shape_of(grid).width : 0u;
}

SHARED uint period_y(Grid grid)
{
    return shape_of(grid).edges == EDGES_WRAP ? shape_of(grid).height : 0u;
}

SHARED uint chunk_at(Grid grid, uint x, uint y)
{
    return (y >> CHUNK_SHIFT) * shape_of(grid).chunk_columns + (x >> CHUNK_SHIFT);
}

SHARED uint chunk_left(Grid grid, uint chunk)
{
    return (chunk % shape_of(grid).chunk_columns) * CHUNK_SIDE;
}

SHARED uint chunk_bottom(Grid grid, uint chunk)
{
    return (chunk / shape_of(grid).chunk_columns) * CHUNK_SIDE;
}

SHARED uint array_start(Grid grid, uint array)
{
    return LEDGER_HEADER + array * shape_of(grid).chunk_columns * shape_of(grid).chunk_rows;
}

#define array_at(grid, array, index) ledger_at(grid, array_start(grid, array) + (index))
#define list_count(grid, list) ledger_at(grid, (list)*4u + 3u)
#define list_entry(grid, list, place) \
    array_at(grid, LEDGER_LISTS + (list) + ((list) > LIST_FUSES ? 15u : 0u), place)

SHARED void set_list_count(Grid grid, uint list, uint count)
{
    ledger_at(grid, list * 4u) = least(count, GROUPS_IN_A_ROW);
    ledger_at(grid, list * 4u + 1u) = count / GROUPS_IN_A_ROW + 1u;
    ledger_at(grid, list * 4u + 2u) = 1u;
    list_count(grid, list) = count;
}

SHARED void append(Grid grid, uint list, uint entry)
{
    uint place = atomic_add(list_count(grid, list), 1u);
    list_entry(grid, list, place) = entry;
    bool first_row = place < GROUPS_IN_A_ROW;
    atomic_most(ledger_at(grid, list * 4u + (first_row ? 0u : 1u)),
                first_row ? place + 1u : place / GROUPS_IN_A_ROW + 1u);
}

/* Sets flags of a chunk, and returns whether it was this call that did. */
SHARED bool raise_flags(Grid grid, uint chunk, uint flags)
{
    return (atomic_peek(array_at(grid, LEDGER_FLAGS, chunk)) & flags) != flags &&
           (atomic_or(array_at(grid, LEDGER_FLAGS, chunk), flags) & flags) != flags;
}

/* Marks the chunks around the one that holds (x, y). `woken` is as chunks_woken() gives it. */
SHARED void mark_around(Grid grid, uint x, uint y, uint woken)
{
    for (; woken != 0u; woken &= woken - 1u) {
        uint bit = lowest_bit(woken);
        uint rise = (bit * 11u) >> 5u; /* bit / 3 */
        uint column = (x >> CHUNK_SHIFT) + bit - 3u * rise - 1u;
        uint row = (y >> CHUNK_SHIFT) + rise - 1u;
        if (column < shape_of(grid).chunk_columns && row < shape_of(grid).chunk_rows)
            raise_flags(grid, row * shape_of(grid).chunk_columns + column, FLAGS_TOUCHED);
    }
}

SHARED Cell cell_at(Grid grid, uint index)
{
    return cell_of(matter_at(grid, index), heat_at(grid, index));
}

/* Returns whether that changed the cell, and leaves marking to the caller. */
SHARED bool store_cell(Grid grid, uint index, Cell cell)
{
    if (matter_at(grid, index) == cell.matter && heat_at(grid, index) == cell.heat)
        return false;
    matter_at(grid, index) = cell.matter;
    heat_at(grid, index) = cell.heat;
    return true;
}

SHARED void put_cell(Grid grid, uint x, uint y, uint matter, uint heat)
{
    if (store_cell(grid, index_of(grid, x, y), cell_of(matter, heat)))
        mark_around(grid, x, y, chunks_woken(x, y));
}

#endif

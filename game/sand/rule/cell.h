/* A cell is two words, each in a plane of its own. Air at room temperature is all zeros.
 *
 *   matter   0-11 material   12-15 shade   16-21 unrest   22 heading   23 surface   24-31 spare
 *   heat     0-7 age         8-31 energy, signed
 *
 * Unrest, heading and surface belong to liquids and powders. Unrest counts down the ticks for which
 * a cell still looks for a lower place, and so is what lets a pool come to rest.
 *
 * The planes have a border of EDGE cells, so that cell (0, 0) is stored at (1, 1). Chunks and the
 * coordinates in this folder are those of the planes. */
#ifndef TP_SAND_CELL_H
#define TP_SAND_CELL_H

#include "sand/rule/lanes.h"

#define CELL_MATERIAL 0xfffu
#define CELL_SHADE_SHIFT 12u
#define CELL_SHADE 0xf000u
#define CELL_UNREST_STEP 0x10000u
#define CELL_UNREST 0x3f0000u
#define CELL_HEADS_RIGHT 0x400000u
#define CELL_SURFACE 0x800000u /* something that it could displace lay on it when last seen */
#define CELL_SPARE 0xff000000u
#define CELL_AGE 0xffu
#define CELL_ENERGY_SHIFT 8u

#define AIR 0u
#define EDGE (TP_MATERIAL_IDS - 1u)

#define CHUNK_SHIFT 5u
#define CHUNK_SIDE 32u

/* A change wakes the chunks within this many cells: further than it can spread in a tick. */
#define WAKE_MARGIN 8u

#ifndef GL_core_profile
typedef struct Cell Cell;
typedef struct Pair Pair;
typedef struct Block Block;
#endif

struct Cell {
    Lanes matter;
    Lanes heat;
    Lanes traits; /* of its material; not stored */
};

/* `live` is not zero if some draw could have changed the cells, whether or not this one did. A
 * chunk with no live block near it may sleep. */
struct Pair {
    Cell first, second;
    Lanes live;
};

struct Block {
    Cell a, b; /* the top row, from the left */
    Cell c, d;
    Lanes live;
};

SHARED Pair pair_of(Cell first, Cell second)
{
    Pair pair;
    pair.first = first;
    pair.second = second;
    pair.live = splat(0u);
    return pair;
}

SHARED Cell pick_cell(Lanes mask, Cell if_set, Cell if_clear)
{
    if_clear.matter = pick(mask, if_set.matter, if_clear.matter);
    if_clear.heat = pick(mask, if_set.heat, if_clear.heat);
    if_clear.traits = pick(mask, if_set.traits, if_clear.traits);
    return if_clear;
}

SHARED Lanes material_word(Tables tables, Lanes matter, uint word)
{
    return look_up(tables + TP_TABLE_MATERIALS + word, (matter & CELL_MATERIAL) * TP_RECORD_WORDS);
}

SHARED Lanes same_material(Lanes matter, Lanes other)
{
    return is_zero((matter ^ other) & CELL_MATERIAL);
}

SHARED Lanes warmth_of(Lanes heat, Lanes thermal)
{
    Lanes energy = signed_shift(heat, CELL_ENERGY_SHIFT);
    return signed_shift(energy * (thermal & TP_THERMAL_RESPONSE), TP_RESPONSE_SHIFT);
}

/* The heat word, at age 0, for which warmth_of() gives exactly `warmth`. */
SHARED Lanes heat_for(Lanes warmth, Lanes thermal)
{
    Lanes response = most(thermal & TP_THERMAL_RESPONSE, splat(TP_LEAST_RESPONSE));
    Lanes round_up = (response - 1u) & exceeds(warmth, splat(0u));
    return signed_quotient((warmth << TP_RESPONSE_SHIFT) + round_up, response) << CELL_ENERGY_SHIFT;
}

/* The matter word of a new cell. Air has no shade, so that moving it about leaves no trace. */
SHARED Lanes new_matter(Lanes material, Lanes traits, Lanes draw)
{
    Lanes flow = (has(traits, TP_TRAIT_PROBES) & CELL_UNREST) |
                 (has(traits, TP_TRAIT_LEVELS) & draw & CELL_HEADS_RIGHT);
    return (material | (draw & CELL_SHADE) | flow) & ~same(material, splat(AIR));
}

/* Whether density and the categories let a cell take another's place, whatever the direction. */
SHARED Lanes displaces(Lanes traits, Lanes category, Lanes other_traits)
{
    Lanes reverse = has(traits, TP_TRAIT_BUOYANT);
    Lanes outweighs = exceeds((traits >> TP_TRAIT_RANK_SHIFT) ^ reverse,
                              (other_traits >> TP_TRAIT_RANK_SHIFT) ^ reverse);
    Lanes other_kind = splat(1u << TP_SWAPS_SHIFT) << (other_traits & TP_TRAIT_CATEGORY);
    return outweighs & ~is_zero(category & other_kind);
}

SHARED Lanes fluidity_of(Lanes traits)
{
    return (traits >> TP_TRAIT_FLUIDITY_SHIFT) & TP_TRAIT_FLUIDITY;
}

/* Which of the 3 x 3 chunks around (x, y) a change there wakes: bit 3 * row + column. */
SHARED Lanes chunks_woken(Lanes x, Lanes y)
{
    Lanes near = splat(WAKE_MARGIN);
    Lanes far = splat(CHUNK_SIDE - WAKE_MARGIN - 1u);
    x &= CHUNK_SIDE - 1u;
    y &= CHUNK_SIDE - 1u;
    Lanes columns = (exceeds(near, x) & 1u) | 2u | (exceeds(x, far) & 4u);
    return (exceeds(near, y) & columns) | (columns << 3u) | (exceeds(y, far) & (columns << 6u));
}

#endif

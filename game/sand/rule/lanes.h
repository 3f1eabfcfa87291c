/* The files in this folder are the simulation, and each compiles both as GLSL and as C. This one
 * makes up the difference between the two languages.
 *
 * `Lanes` is one 32-bit word in a shader, and LANE_COUNT of them side by side in C. So the rules do
 * not branch on a cell: a test gives a mask of all ones or all zeros in each lane, pick() chooses
 * by it, and any_lane() only skips work that would change nothing. Comparisons are signed. Values
 * go in and out of functions by copy, and there are no floats. */
#ifndef TP_SAND_LANES_H
#define TP_SAND_LANES_H

#include "tephra/material-layout.h"

#ifdef GL_core_profile

#define Lanes uint
#define Tables uint /* a place in the buffer `table_words`, which the shader declares */
#define SHARED
#define SELDOM

#define splat(word) uint(word)
#define same(a, b) ((a) == (b) ? ~0u : 0u)
#define exceeds(a, b) (int(a) > int(b) ? ~0u : 0u)
#define any_lane(mask) ((mask) != 0u)
#define signed_shift(a, bits) uint(int(a) >> (bits))
#define signed_quotient(a, b) uint(sign(int(a)) * (abs(int(a)) / int(b)))
#define least(a, b) uint(min(int(a), int(b)))
#define most(a, b) uint(max(int(a), int(b)))
#define table_word(tables, index) table_words[(tables) + (index)]
#define look_up(tables, index) table_word(tables, index)
#define look_up_category(tables, index) look_up(tables, TP_TABLE_CATEGORIES + (index))

#else
#include "sand/lanes-c.h"
#endif

SHARED Lanes pick(Lanes mask, Lanes if_set, Lanes if_clear)
{
    return if_clear ^ ((if_set ^ if_clear) & mask);
}

SHARED Lanes is_zero(Lanes word)
{
    return same(word, splat(0u));
}

/* `bits` is one flag, or several that must all be set. */
SHARED Lanes has(Lanes word, uint bits)
{
    return same(word & bits, splat(bits));
}

/* A permutation of the 32-bit words that looks random. The constants are MurmurHash3's. */
SHARED Lanes scramble(Lanes word)
{
    word = (word ^ (word >> 16u)) * 0x85ebca6bu;
    word = (word ^ (word >> 13u)) * 0xc2b2ae35u;
    return word ^ (word >> 16u);
}

/* All randomness starts here: `key` stands for the seed and the moment. */
SHARED Lanes draw_at(Lanes x, Lanes y, uint key)
{
    return scramble((x | (y << 16u)) ^ key);
}

/* A further draw for each `purpose`. */
SHARED Lanes redraw(Lanes draw, uint purpose)
{
    return scramble(draw + purpose * 0x9e3779b9u);
}

#endif

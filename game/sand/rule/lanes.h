/* The files in this folder are the simulation, and each compiles both as GLSL and as C. This one
 * makes up the difference between the two languages. There are no floats, and values go in and out
 * of functions by copy.
 *
 * What happens to every cell (move.h, conduct.h, look.h) is written in `Lanes`: one word in a
 * shader, and many side by side in C. That code does not branch on a cell: a test gives a mask of
 * all ones or all zeros in each lane, pick() chooses by it, and any_lane() only skips work that
 * would change nothing. Comparisons are signed. What happens to few cells is plain code, for which
 * a lane is one `uint`. */
#ifndef TP_SAND_LANES_H
#define TP_SAND_LANES_H

#include "tephra/material-layout.h"

#ifdef GL_core_profile

layout(std430, binding = 0) readonly buffer TableQuads
{
    uvec4 table_quads[];
};

#define SHARED
#define Lanes uint
#define Words uint
#define Quad uvec4
#define Tables uint /* a stand-in: a shader has only the one buffer */

#define to_int(word) int(word)
#define to_uint(number) uint(number)
#define lowest_bit(word) uint(findLSB(word))
#define splat(word) uint(word)
#define same(a, b) ((a) == (b) ? ~0u : 0u)
#define exceeds(a, b) (int(a) > int(b) ? ~0u : 0u)
#define pick(mask, if_set, if_clear) (((mask) & (if_set)) | (~(mask) & (if_clear)))
#define any_lane(mask) ((mask) != 0u)
#define signed_shift(a, bits) uint(int(a) >> (bits))
#define least(a, b) uint(min(int(a), int(b)))
#define most(a, b) uint(max(int(a), int(b)))
#define record_quad(tables, record, word) \
    table_quads[(record) * (TP_RECORD_WORDS / 4u) + (word) / 4u]
#define record_word(tables, record, word) record_quad(tables, record, word)[(word) % 4u]

/* C needs a typedef to call a struct by its name. */
#define STRUCT(Name) struct Name

#else
#include "sand/lanes-c.h"
#endif

SHARED Lanes is_zero(Lanes word)
{
    return same(word, splat(0u));
}

/* `bits` is one flag, or several that must all be set. */
SHARED Lanes has(Lanes word, uint bits)
{
    return same(word & splat(bits), splat(bits));
}

/* A permutation of the 32-bit words that looks random. The constants are MurmurHash3's. */
SHARED Words scramble(Words word)
{
    word = (word ^ (word >> 16u)) * 0x85ebca6bu;
    word = (word ^ (word >> 13u)) * 0xc2b2ae35u;
    return word ^ (word >> 16u);
}

/* All randomness starts here: `key` stands for the seed and the moment. */
SHARED Words draw_at(Words x, Words y, uint key)
{
    return scramble((x | (y << 16u)) ^ key);
}

/* A further draw for each `purpose`. */
SHARED Words redraw(Words draw, uint purpose)
{
    return scramble(draw + purpose * 0x9e3779b9u);
}

#endif

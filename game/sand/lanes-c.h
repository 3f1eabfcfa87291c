/* The C half of rule/lanes.h. A file that defines LANE_BITS as 16 or 32 first gets as many such
 * lanes as fit a vector register; any other works on one word at a time, as a shader does. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/types.h> /* uint */

#define SHARED static inline __attribute__((always_inline, unused))
#define STRUCT(Name)          \
    typedef struct Name Name; \
    struct Name

#define to_int(word) ((int)(word))
#define to_uint(number) ((uint)(number))
#define lowest_bit(word) ((uint)__builtin_ctz(word))

typedef const uint32_t *Tables;

#ifndef LANE_BITS

typedef uint32_t Lane, Lanes, Words;
typedef int32_t SignedLanes;
#define MASK_OF(test) (-(Lanes)(test))

#else

#ifdef __AVX2__
#include <immintrin.h>
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#if LANE_BITS == 16
typedef uint16_t Lane;
typedef int16_t SignedLane;
#else
typedef uint32_t Lane;
typedef int32_t SignedLane;
#endif

#define LANE_COUNT (VECTOR_BYTES * 8 / LANE_BITS)
typedef Lane Lanes __attribute__((vector_size(VECTOR_BYTES)));
typedef SignedLane SignedLanes __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t Words __attribute__((vector_size(VECTOR_BYTES)));
typedef uint64_t Longs __attribute__((vector_size(VECTOR_BYTES)));
#define MASK_OF(test) ((Lanes)(test))

/* Zipping takes the low or high parts of two vectors in turn. It stays within each 128 bits, which
 * is cheaper and only changes which lane is which. */
#if VECTOR_BYTES == 32
#define ZIP_LOW_16 0, 16, 1, 17, 2, 18, 3, 19, 8, 24, 9, 25, 10, 26, 11, 27
#define ZIP_HIGH_16 4, 20, 5, 21, 6, 22, 7, 23, 12, 28, 13, 29, 14, 30, 15, 31
#define ZIP_LOW_32 0, 8, 1, 9, 4, 12, 5, 13
#define ZIP_HIGH_32 2, 10, 3, 11, 6, 14, 7, 15
#define ZIP_LOW_64 0, 4, 2, 6
#define ZIP_HIGH_64 1, 5, 3, 7
#else
#define ZIP_LOW_16 0, 8, 1, 9, 2, 10, 3, 11
#define ZIP_HIGH_16 4, 12, 5, 13, 6, 14, 7, 15
#define ZIP_LOW_32 0, 4, 1, 5
#define ZIP_HIGH_32 2, 6, 3, 7
#define ZIP_LOW_64 0, 2
#define ZIP_HIGH_64 1, 3
#endif
#define SHUFFLE(Type, a, b, order) ((Lanes)__builtin_shufflevector((Type)(a), (Type)(b), order))

SHARED Lanes load_lanes(const uint32_t *words)
{
    Lanes lanes;
    memcpy(&lanes, words, sizeof lanes);
    return lanes;
}

SHARED void store_lanes(uint32_t *words, Lanes lanes)
{
    memcpy(words, &lanes, sizeof lanes);
}

#endif

typedef struct {
    Lanes x, y, z, w;
} Quad;

SHARED Lanes splat(uint word)
{
    return (Lanes){0} + (Lane)word;
}

SHARED Lanes same(Lanes a, Lanes b)
{
    return MASK_OF(a == b);
}

SHARED Lanes exceeds(Lanes a, Lanes b)
{
    return MASK_OF((SignedLanes)a > (SignedLanes)b);
}

SHARED Lanes signed_shift(Lanes a, uint bits)
{
    return (Lanes)((SignedLanes)a >> (int)bits);
}

#ifndef LANE_BITS

SHARED Lanes pick(Lanes mask, Lanes if_set, Lanes if_clear)
{
    return mask ? if_set : if_clear;
}

SHARED bool any_lane(Lanes mask)
{
    return mask != 0;
}

SHARED Lanes least(Lanes a, Lanes b)
{
    return to_int(a) < to_int(b) ? a : b;
}

SHARED Lanes most(Lanes a, Lanes b)
{
    return to_int(a) > to_int(b) ? a : b;
}

SHARED Lanes record_word(Tables tables, Lanes record, uint word)
{
    return tables[(size_t)record * TP_RECORD_WORDS + word];
}

SHARED Quad record_quad(Tables tables, Lanes record, uint word)
{
    const uint32_t *words = tables + (size_t)record * TP_RECORD_WORDS + word;
    return (Quad){words[0], words[1], words[2], words[3]};
}

#elif defined(__AVX2__)

#define PASTE(name, bits) name##bits
#define FOR_LANES(name, bits) PASTE(name, bits)

SHARED Lanes pick(Lanes mask, Lanes if_set, Lanes if_clear)
{
    /* GCC 12 would compare the mask with zero again before _mm256_blendv_epi8(). */
    Lanes picked;
    __asm__("vpblendvb %3, %2, %1, %0" : "=x"(picked) : "x"(if_clear), "xm"(if_set), "x"(mask));
    return picked;
}

SHARED bool any_lane(Lanes mask)
{
    return !_mm256_testz_si256((__m256i)mask, (__m256i)mask);
}

SHARED Lanes least(Lanes a, Lanes b)
{
    return (Lanes)FOR_LANES(_mm256_min_epi, LANE_BITS)((__m256i)a, (__m256i)b);
}

SHARED Lanes most(Lanes a, Lanes b)
{
    return (Lanes)FOR_LANES(_mm256_max_epi, LANE_BITS)((__m256i)a, (__m256i)b);
}

#else

SHARED Lanes pick(Lanes mask, Lanes if_set, Lanes if_clear)
{
    return if_clear ^ ((if_set ^ if_clear) & mask);
}

SHARED bool any_lane(Lanes mask)
{
    return (((Longs)mask)[0] | ((Longs)mask)[1]) != 0;
}

SHARED Lanes least(Lanes a, Lanes b)
{
    return pick(exceeds(a, b), b, a);
}

SHARED Lanes most(Lanes a, Lanes b)
{
    return pick(exceeds(a, b), a, b);
}

#endif

#if LANE_BITS == 32

/* A load for each lane and a transposition, which is several times quicker than four gathers. */
SHARED Quad record_quad(Tables tables, Lanes record, uint word)
{
    typedef uint32_t Part __attribute__((vector_size(16), aligned(4)));
    uint32_t places[LANE_COUNT];
    store_lanes(places, record * TP_RECORD_WORDS);
    __asm__("" : "+m"(places)); /* reading them back is cheaper than extracting them */
    Lanes rows[4];
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        Part low = *(const Part *)(tables + word + places[i]);
#if LANE_COUNT == 8
        rows[i] = (Lanes)_mm256_set_m128i((__m128i) * (const Part *)(tables + word + places[i + 4]),
                                          (__m128i)low);
#else
        rows[i] = low;
#endif
    }
    Lanes near[] = {SHUFFLE(Words, rows[0], rows[1], ZIP_LOW_32),
                    SHUFFLE(Words, rows[2], rows[3], ZIP_LOW_32)};
    Lanes far[] = {SHUFFLE(Words, rows[0], rows[1], ZIP_HIGH_32),
                   SHUFFLE(Words, rows[2], rows[3], ZIP_HIGH_32)};
    return (Quad){
        SHUFFLE(Longs, near[0], near[1], ZIP_LOW_64), SHUFFLE(Longs, near[0], near[1], ZIP_HIGH_64),
        SHUFFLE(Longs, far[0], far[1], ZIP_LOW_64), SHUFFLE(Longs, far[0], far[1], ZIP_HIGH_64)};
}

#endif

/* The C half of rule/lanes.h. A file chooses its width by defining LANE_COUNT as 4 or 8 first;
 * otherwise it works on one word at a time, as a shader does. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h> /* uint */

#define SHARED static inline __attribute__((always_inline, unused))
#define SELDOM static __attribute__((noinline, unused))

typedef const uint32_t *Tables;

#ifdef LANE_COUNT

typedef uint32_t Lanes __attribute__((vector_size(LANE_COUNT * 4)));
typedef int32_t SignedLanes __attribute__((vector_size(LANE_COUNT * 4)));
#define MASK_OF(test) ((Lanes)(test))

#else

#define LANE_COUNT 1
typedef uint32_t Lanes;
typedef int32_t SignedLanes;
#define MASK_OF(test) (-(Lanes)(test))

#endif

SHARED Lanes splat(uint word)
{
    return (Lanes){0} + word;
}

SHARED uint table_word(Tables tables, uint index)
{
    return tables[index];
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
    return (Lanes)((SignedLanes)a >> bits);
}

/* Rounds towards zero; `b` is positive. */
SHARED Lanes signed_quotient(Lanes a, Lanes b)
{
    return (Lanes)((SignedLanes)a / (SignedLanes)b);
}

#if LANE_COUNT == 8

#include <immintrin.h>

SHARED bool any_lane(Lanes mask)
{
    return !_mm256_testz_si256((__m256i)mask, (__m256i)mask);
}

SHARED Lanes least(Lanes a, Lanes b)
{
    return (Lanes)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

SHARED Lanes most(Lanes a, Lanes b)
{
    return (Lanes)_mm256_max_epi32((__m256i)a, (__m256i)b);
}

SHARED Lanes look_up(Tables tables, Lanes index)
{
    return (Lanes)_mm256_i32gather_epi32((const int *)tables, (__m256i)index, 4);
}

/* The sixteen categories fit in two registers, which is much quicker than a gather. */
SHARED Lanes look_up_category(Tables tables, Lanes index)
{
    const float *categories = (const float *)(tables + TP_TABLE_CATEGORIES);
    __m256 low = _mm256_permutevar8x32_ps(_mm256_loadu_ps(categories), (__m256i)index);
    __m256 high = _mm256_permutevar8x32_ps(_mm256_loadu_ps(categories + 8), (__m256i)index);
    return (Lanes)_mm256_blendv_ps(low, high, (__m256)(index << 28));
}

#else

#if LANE_COUNT == 4

SHARED bool any_lane(Lanes mask)
{
    typedef uint64_t Halves __attribute__((vector_size(16)));
    return (((Halves)mask)[0] | ((Halves)mask)[1]) != 0;
}

SHARED Lanes look_up(Tables tables, Lanes index)
{
    return (Lanes){tables[index[0]], tables[index[1]], tables[index[2]], tables[index[3]]};
}

#else

SHARED bool any_lane(Lanes mask)
{
    return mask != 0;
}

SHARED Lanes look_up(Tables tables, Lanes index)
{
    return tables[index];
}

#endif

SHARED Lanes least(Lanes a, Lanes b)
{
    return a ^ ((a ^ b) & exceeds(a, b));
}

SHARED Lanes most(Lanes a, Lanes b)
{
    return b ^ ((a ^ b) & exceeds(a, b));
}

SHARED Lanes look_up_category(Tables tables, Lanes index)
{
    return look_up(tables + TP_TABLE_CATEGORIES, index);
}

#endif

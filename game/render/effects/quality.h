/* What a level of effects spends. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    float light_pixels; /* the least side of a texel of the light map */
    uint32_t rays;      /* around a lamp; a multiple of 64 */
    uint32_t ray_rows;  /* distances that are kept along each */
    uint32_t ray_blur;  /* taps across rays, less one */
    float glow_cells;   /* the least side of a texel in which glow spreads */
    bool shading;       /* relief, depth, soft gases, tinted shadows, and glow that reaches far */
    float bloom_pixels; /* the side of the bloom's finest texel; 0 for no bloom */
} TpQuality;

/* When a body falls apart, each Joint that holds it goes with the piece at its anchor. */
#pragma once

#include "physics/pixels/body.h"

#define TP_NO_ISLAND UINT32_MAX

/* One end of a Joint. */
typedef struct {
    TpEntity holder; /* of the Joint */
    bool is_other;   /* the body is at the end that `other` names */
    uint32_t island; /* TP_NO_ISLAND if the pixel at the anchor is gone */
} TpTie;

/* The TpTie of a body that is still whole. `labels` are from tp_map_islands(). */
GArray *tp_ties_find(const TpPixels *pixels, const TpPixelBody *body, const TpPose *pose,
                     const uint32_t *labels);

/* `pieces` has the entity that each island has become, or 0 if it has crumbled. */
void tp_ties_follow(const TpPixels *pixels, TpEntity original, const GArray *ties,
                    const TpEntity *pieces);

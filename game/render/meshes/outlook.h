/* From a world's camera, sun, sky and lamps, or the lack of them, to what the shaders are told. */
#pragma once

#include "render/meshes/posing.h"
#include "render/meshes/shaders/interface.h"

typedef struct {
    TpCamera3D camera;
    TpVec4 planes[6]; /* round what it sees: positive inside, in world units */
    TpMeshFrame frame;
    unsigned cascade_count;            /* 0 if the sun casts no shadows */
    float cascade_ends[MESH_CASCADES]; /* along the sunlight: what is beyond shades nothing seen */
} TpOutlook;

/* A cascade of the shadow map is `shadow_side` texels square. */
void tp_outlook_make(TpOutlook *outlook, TpAssets *assets, TpWorld *world, TpPosing *posing,
                     const TpCamera3D *camera, int shadow_side);

static inline bool tp_outlook_sees(const TpOutlook *outlook, TpVec3 centre, float radius)
{
    bool sees = true;
    for (int i = 0; i < 6; i++)
        sees &= tp_row_apply(outlook->planes[i], centre) >= -radius;
    return sees;
}

/* A bit for each cascade into which a sphere may cast a shadow. */
static inline unsigned tp_outlook_cascades(const TpOutlook *outlook, TpVec3 centre, float radius)
{
    const TpMeshFrame *frame = &outlook->frame;
    float x = tp_row_apply(frame->sunward[0], centre), y = tp_row_apply(frame->sunward[1], centre);
    float z = tp_row_apply(frame->sunward[2], centre);
    unsigned cascades = 0;
    for (unsigned i = 0; i < outlook->cascade_count; i++) {
        TpVec4 square = frame->cascades[i];
        float reach = square.z + radius;
        cascades |= (unsigned)((fabsf(x - square.x) <= reach) & (fabsf(y - square.y) <= reach) &
                               (z - radius <= outlook->cascade_ends[i]))
                    << i;
    }
    return cascades;
}

/* Lights in 2D. They shine on the background, sprites and sand alike, and the sand casts shadows.
 * A world with neither of these components is lit evenly, in its own colours. */
#pragma once

#include <tephra/transform.h>

/* Of those that reach into one view. */
#define TP_MAX_LIGHTS 1024

#define TP_MAX_LIGHT_RADIUS 4096

/* Shines from its entity's position. */
typedef struct {
    TpColor color; /* alpha dims it */
    float radius;  /* where it has faded to nothing; not scaled with the Transform */
    float intensity;
    float cone; /* degrees across, around the Transform's x axis */
    bool shadows;
} Light;

TP_EXTERN_TYPE(Light);

typedef enum {
    TP_LIT_FROM_LOW,
    TP_LIT_FROM_MEDIUM,
    TP_LIT_FROM_HIGH,
} TpLitFrom;

/* The mood of the whole world. One entity has it, usually the camera. */
typedef struct {
    TpColor ambient; /* the light where no other reaches */
    float haze;      /* how much light shows in the air */
    float glow;      /* how strongly glowing cells light what is near */
    float bloom;
    float bloom_threshold;  /* the brightness, 0 to 1, past which anything blooms */
    uint32_t least_effects; /* TpLitFrom: below that level the world is drawn as with effects off */
} Lighting;

TP_EXTERN_TYPE(Lighting);

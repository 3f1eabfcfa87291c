/* Sparks, smoke and the like. They are only seen: they touch neither bodies nor sand. They are
 * ordered as <tephra/sprite.h> says. */
#pragma once

#include <tephra/sprite.h>

/* Of one emitter at a time. It makes no more until some have died. */
#define TP_MAX_EMITTED 100000

/* Colours and sizes past this many are ignored. */
#define TP_MAX_STOPS 8

/* Its particles fly on in world space when it moves, stops or is destroyed. A range is the least
 * and the most. */
typedef struct {
    TpText texture_name;
    bool emitting;
    float rate;           /* a second */
    uint32_t burst;       /* at once, whenever it starts emitting */
    float burst_interval; /* seconds until the burst comes again; 0 for never */
    TpVec2 lifetime;      /* a range */
    TpVec2 area;          /* they are born in a box of this size */
    float direction;
    float spread; /* degrees, both sides together */
    TpVec2 speed; /* a range */
    TpVec2 spin;  /* a range */
    TpVec2 gravity;
    float drag;     /* the rate, a second, at which speed fades */
    TpList colors;  /* TpColor, spread evenly from birth to death; by default white that fades */
    TpList sizes;   /* float, likewise; by default 4 */
    uint32_t blend; /* TpBlending */
    int16_t layer;
    int16_t order;

    uint32_t pending; /* add to this for a burst at the next step, emitting or not */
} ParticleEmitter;

TP_EXTERN_TYPE(ParticleEmitter);

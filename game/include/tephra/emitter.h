/* A source or a sink of sand: a box that is centred on the entity and scaled with it. */
#pragma once

#include <tephra/world.h>

typedef enum {
    TP_EMITTER_POUR,  /* into the cells that hold a gas */
    TP_EMITTER_DRAIN, /* the material, or with none named, all that moves */
} TpEmitterMode;

typedef struct {
    TpText material;
    uint32_t mode; /* TpEmitterMode */
    float rate;    /* cells a second, on average, while the whole box is there to change */
    TpVec2 size;   /* cells */
} Emitter;

TP_EXTERN_TYPE(Emitter);

/* Turning each sort of component into quads. Among those of one entity that have the same layer and
 * order, the later here is on top. */
#pragma once

#include "render/fonts.h"
#include "render/particle-swarms.h"
#include "render/placing.h"
#include "render/quads.h"
#include "render/textures.h"

#include <tephra/camera.h>
#include <tephra/draw.h>

typedef struct TpGatherer {
    TpWorld *world;
    const TpStore *store;
    const TpCamera *camera;
    TpPlacing placing;
    TpQuads *quads;
    TpTextures *textures;
    TpFonts *fonts;
    uint64_t milliseconds;
} TpGatherer;

void tp_gather_tilemaps(const TpGatherer *gatherer);
void tp_gather_sprites(const TpGatherer *gatherer);
void tp_gather_shapes(const TpGatherer *gatherer);
void tp_gather_lines(const TpGatherer *gatherer);
void tp_gather_particles(const TpGatherer *gatherer, const TpSwarms *swarms);
void tp_gather_texts(const TpGatherer *gatherer);

/* For the overlay. */
void tp_gather_marks(const TpGatherer *gatherer, const TpDrawList *list);

/* Calls `gather` for each entity with the component that is not hidden. */
typedef void (*TpGatherOne)(const TpGatherer *gatherer, TpEntity entity, const void *component,
                            const Transform *place);
void tp_gather_each(const TpGatherer *gatherer, TpTypeId type, TpGatherOne gather);

/* The hints of the fields that all drawn components have. */
#define TP_DEPTH_FIELDS                                                         \
    TP_FIELD(layer, .help = "Higher is in front; negative is behind the sand"), \
        TP_FIELD(order, .help = "Higher is in front, within the layer")
#define TP_BLEND_FIELD TP_FIELD(blend, .choices = "alpha|add|unlit", .help = "Only alpha is lit")

/* Records the passes of the effects. Every texture of theirs lies over a part of the world, and
 * their shaders work in world coordinates, so passes of any resolution combine freely.
 *
 * As with a command buffer, nothing fails on the spot: the first error is kept. */
#pragma once

#include "render/effects/cells.h"
#include "render/effects/scratch.h"
#include "render/effects/shaders/interface.h"

#include <tephra/camera.h>

/* Light adds up past 1, and dim light must not band. */
#define TP_LIGHT_FORMAT TP_FORMAT_RGBA16F

typedef struct {
    TpTexture *texture;
    TpRect area; /* from its first row, so a picture's height is negative */
} TpPatch;

/* For shaders: (world - result.xy) * result.zw is the place in the texture. */
static inline TpVec4 tp_patch_mapping(const TpPatch *patch)
{
    return (TpVec4){patch->area.x, patch->area.y, 1 / patch->area.width, 1 / patch->area.height};
}

/* A way of drawing. Its pipeline is made when it is first used, and found by this one's address. */
typedef struct {
    const TpShader *shader; /* fragment or compute */
    TpFormat format;
    TpBlend blend;
    const TpShader *vertex; /* draws triangles; NULL covers the target */
    bool nearest;           /* how it samples its first input; the others are smooth and clamped */
    bool repeat;
} TpEffect;

typedef struct {
    TpPatch first;
    TpPatch second;
    TpVec4 values;
    TpTexture *image; /* that a compute shader writes */
} TpEffectInputs;

typedef struct {
    TpDevice *device;
    GHashTable *pipelines;     /* by TpEffect */
    TpSampler *samplers[2][2]; /* by `smooth` and `repeat` */
    TpTexture *blank;          /* stands in for an input that is missing */
    TpBuffer *frame;           /* TpEffectsFrame */
    TpBuffer *lamps;           /* TpLamp */

    /* Of the picture in hand. */
    TpCommands *commands;
    TpScratch *scratch;
    const TpCamera *camera;
    TpCells cells; /* zeros if there is no sand */
    GError *error;
} TpPainter;

bool tp_painter_init(TpPainter *painter, TpDevice *device, GError **error);
void tp_painter_clear(TpPainter *painter);

/* The least power of two, in world units, that is at least so many pixels long. */
float tp_painter_texel(const TpPainter *painter, float pixels);

/* What a patch with texels of that side covers, if it holds the view and a margin. Its texels keep
 * their places in the world while the camera moves, so nothing shimmers. */
TpRect tp_painter_area(const TpPainter *painter, float texel, float margin);

TpTexture *tp_painter_texture(TpPainter *painter, const TpTextureDesc *desc);

/* Draws a new patch in a pass of its own, and makes it ready to be read. */
TpPatch tp_painter_make(TpPainter *painter, const TpEffect *effect, TpRect area, float texel,
                        const TpEffectInputs *inputs);

/* The same over what a patch holds. */
void tp_painter_add(TpPainter *painter, const TpEffect *effect, const TpPatch *target,
                    const TpEffectInputs *inputs, uint32_t vertices);

/* Inside a pass into `target`. `vertices` is 0 for an effect that covers it. */
void tp_painter_draw(TpPainter *painter, const TpEffect *effect, const TpPatch *target,
                     const TpEffectInputs *inputs, uint32_t vertices);

/* With so many invocations, and barriers on either side. */
void tp_painter_dispatch(TpPainter *painter, const TpEffect *effect, TpIVec2 size,
                         const TpEffectInputs *inputs);

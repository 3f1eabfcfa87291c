#include "render/effects/bloom.h"

#include "render/canvas.h"

TP_EXTERN_SHADER(bloom_gather_frag);
TP_EXTERN_SHADER(bloom_blur_frag);
TP_EXTERN_SHADER(bloom_add_frag);

#define MAX_LEVELS 12

/* Halving ends once the picture is about this many texels high, whatever its size in pixels. */
#define LEAST_ROWS 24

/* What a level counts for, beside the next finer one. */
#define WIDER_WEIGHT 0.9f

#define STRENGTH 0.32f

static const TpEffect gather = {TP_SHADER(bloom_gather_frag), TP_LIGHT_FORMAT};
static const TpEffect halve = {TP_SHADER(bloom_blur_frag), TP_LIGHT_FORMAT};
static const TpEffect widen = {TP_SHADER(bloom_blur_frag), TP_LIGHT_FORMAT, TP_BLEND_ADD};
static const TpEffect lay_over = {TP_SHADER(bloom_add_frag), TP_CANVAS_FORMAT,
                                  TP_BLEND_PREMULTIPLIED};

void tp_bloom(TpPainter *painter, const TpPatch *picture, const Lighting *lighting, float pixels)
{
    TpRect view = tp_camera_visible(painter->camera);
    float texel = pixels / painter->camera->zoom;
    TpEffectInputs source = {*picture, .values = {lighting->bloom_threshold, texel / 4}};
    TpPatch levels[MAX_LEVELS] = {tp_painter_make(painter, &gather, view, texel, &source)};

    unsigned last = 0;
    for (; last + 1 < MAX_LEVELS && (last == 0 || view.height / texel > LEAST_ROWS); last++) {
        TpEffectInputs finer = {levels[last], .values = {texel, 1}};
        texel *= 2;
        levels[last + 1] = tp_painter_make(painter, &halve, view, texel, &finer);
    }
    float total = 1; /* of the weights, so that more levels are not brighter */
    for (; last > 0; last--) {
        total = 1 + WIDER_WEIGHT * total;
        TpEffectInputs wider = {levels[last], .values = {0.75f * texel, WIDER_WEIGHT}};
        tp_painter_add(painter, &widen, &levels[last - 1], &wider, 0);
        texel /= 2;
    }
    TpEffectInputs sum = {levels[0], .values = {STRENGTH * MIN(lighting->bloom, 10) / total}};
    tp_painter_add(painter, &lay_over, picture, &sum, 0);
}

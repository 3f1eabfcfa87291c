#include "render/effects/painter.h"

#include <tephra/light.h>

TP_EXTERN_SHADER(effects_area_vert);

/* Patches grow in steps of this many texels, so that most changes of zoom reuse them. */
#define SIZE_STEP 4

/* What common.glsl calls Push. */
typedef struct {
    TpVec4 world;
    TpVec4 first_mapping;
    TpVec4 second_mapping;
    TpVec4 values;
} Push;

bool tp_painter_init(TpPainter *painter, TpDevice *device, GError **error)
{
    *painter = (TpPainter){
        .device = device,
        .pipelines = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tp_pipeline_free),
    };
    for (unsigned i = 0; i < 4; i++) {
        TpSamplerDesc desc = {.smooth = i / 2, .repeat = i % 2};
        painter->samplers[i / 2][i % 2] = tp_sampler_new(device, &desc, error);
        if (!painter->samplers[i / 2][i % 2])
            return false;
    }
    TpBufferDesc frame = {"effects", sizeof(TpEffectsFrame), TP_BUFFER_UNIFORM};
    TpBufferDesc lamps = {"lights", TP_MAX_LIGHTS * sizeof(TpLamp), TP_BUFFER_STORAGE};
    painter->blank = tp_texture_new(device, &(TpTextureDesc){"no input", {1, 1}}, error);
    painter->frame = painter->blank ? tp_buffer_new(device, &frame, error) : NULL;
    painter->lamps = painter->frame ? tp_buffer_new(device, &lamps, error) : NULL;
    return painter->lamps;
}

void tp_painter_clear(TpPainter *painter)
{
    g_hash_table_unref(painter->pipelines);
    for (unsigned i = 0; i < 4; i++)
        tp_sampler_free(painter->samplers[i / 2][i % 2]);
    tp_texture_free(painter->blank);
    tp_buffer_free(painter->frame);
    tp_buffer_free(painter->lamps);
    g_clear_error(&painter->error);
}

float tp_painter_texel(const TpPainter *painter, float pixels)
{
    return exp2(ceil(log2(pixels / painter->camera->zoom)));
}

/* It does not depend on where the view is. One texel is for the start, which is rounded down. */
static float span(float length, float texel)
{
    return ceilf((length / texel + 1) / SIZE_STEP) * SIZE_STEP * texel;
}

TpRect tp_painter_area(const TpPainter *painter, float texel, float margin)
{
    TpRect view = tp_camera_visible(painter->camera);
    return (TpRect){floor((double)(view.x - margin) / texel) * texel,
                    floor((double)(view.y - margin) / texel) * texel,
                    span(view.width + 2 * margin, texel), span(view.height + 2 * margin, texel)};
}

TpTexture *tp_painter_texture(TpPainter *painter, const TpTextureDesc *desc)
{
    return painter->error ? NULL : tp_scratch_texture(painter->scratch, desc, &painter->error);
}

static TpPipeline *find_pipeline(TpPainter *painter, const TpEffect *effect)
{
    TpPipeline *pipeline = g_hash_table_lookup(painter->pipelines, effect);
    if (pipeline)
        return pipeline;
    TpGraphicsPipelineDesc desc = {
        .label = effect->shader->name,
        .vertex = effect->vertex ?: TP_SHADER(effects_area_vert),
        .fragment = effect->shader,
        .format = effect->format,
        .blend = effect->blend,
        .topology = effect->vertex ? TP_TOPOLOGY_TRIANGLES : TP_TOPOLOGY_TRIANGLE_STRIP,
    };
    pipeline = effect->shader->stage == TP_STAGE_COMPUTE
                   ? tp_compute_pipeline_new(painter->device, effect->shader, &painter->error)
                   : tp_graphics_pipeline_new(painter->device, &desc, &painter->error);
    if (pipeline)
        g_hash_table_insert(painter->pipelines, (void *)effect, pipeline);
    return pipeline;
}

static TpBinding sampled(const TpPainter *painter, TpTexture *texture, TpSamplerDesc how)
{
    return (TpBinding){.texture = texture ?: painter->blank,
                       .sampler = painter->samplers[how.smooth][how.repeat]};
}

static TpVec4 mapping_of(const TpPatch *input)
{
    return input->area.width != 0 ? tp_patch_mapping(input) : (TpVec4){0};
}

static bool bind(TpPainter *painter, const TpEffect *effect, TpRect area,
                 const TpEffectInputs *inputs)
{
    const TpSamplerDesc smooth = {.smooth = true};
    TpSamplerDesc first = {.smooth = !effect->nearest, .repeat = effect->repeat};
    TpDescriptorSetDesc desc = {
        .label = effect->shader->name,
        .bindings[EFFECTS_BINDING_FRAME] = {painter->frame},
        .bindings[EFFECTS_BINDING_COLOR] = sampled(painter, painter->cells.color, smooth),
        .bindings[EFFECTS_BINDING_TRAITS] = sampled(painter, painter->cells.traits, smooth),
        .bindings[EFFECTS_BINDING_FIRST] = sampled(painter, inputs->first.texture, first),
        .bindings[EFFECTS_BINDING_SECOND] = sampled(painter, inputs->second.texture, smooth),
        .bindings[EFFECTS_BINDING_LAMPS] = {painter->lamps},
        .bindings[EFFECTS_BINDING_IMAGE] = {.texture = inputs->image},
    };
    TpPipeline *pipeline = painter->error ? NULL : find_pipeline(painter, effect);
    TpDescriptorSet *set =
        pipeline ? tp_scratch_set(painter->scratch, &desc, &painter->error) : NULL;
    if (!set)
        return false;

    Push push = {{area.x, area.y, area.x + area.width, area.y + area.height},
                 mapping_of(&inputs->first),
                 mapping_of(&inputs->second),
                 inputs->values};
    tp_commands_bind_pipeline(painter->commands, pipeline);
    tp_commands_bind_set(painter->commands, set);
    tp_commands_push(painter->commands, &push, sizeof push);
    return true;
}

void tp_painter_draw(TpPainter *painter, const TpEffect *effect, const TpPatch *target,
                     const TpEffectInputs *inputs, uint32_t vertices)
{
    if (bind(painter, effect, target->area, inputs))
        tp_commands_draw(painter->commands, vertices ?: 4, 1);
}

void tp_painter_add(TpPainter *painter, const TpEffect *effect, const TpPatch *target,
                    const TpEffectInputs *inputs, uint32_t vertices)
{
    if (painter->error)
        return;
    tp_commands_begin_pass(painter->commands, &(TpPassDesc){target->texture, .keep = true});
    tp_painter_draw(painter, effect, target, inputs, vertices);
    tp_commands_end_pass(painter->commands);
    tp_commands_barrier(painter->commands, TP_ACCESS_GRAPHICS, TP_ACCESS_GRAPHICS);
}

TpPatch tp_painter_make(TpPainter *painter, const TpEffect *effect, TpRect area, float texel,
                        const TpEffectInputs *inputs)
{
    TpTextureDesc desc = {
        .label = effect->shader->name,
        .size = {MAX(lroundf(area.width / texel), 1), MAX(lroundf(area.height / texel), 1)},
        .format = effect->format,
        .usage = TP_TEXTURE_TARGET,
    };
    TpPatch patch = {tp_painter_texture(painter, &desc), area};
    tp_painter_add(painter, effect, &patch, inputs, 0);
    return patch;
}

void tp_painter_dispatch(TpPainter *painter, const TpEffect *effect, TpIVec2 size,
                         const TpEffectInputs *inputs)
{
    if (!bind(painter, effect, (TpRect){0}, inputs))
        return;
    const uint32_t *group = effect->shader->group_size;
    tp_commands_barrier(painter->commands, TP_ACCESS_GRAPHICS, TP_ACCESS_COMPUTE);
    tp_commands_dispatch(painter->commands, size.x / group[0], size.y / group[1], 1);
    tp_commands_barrier(painter->commands, TP_ACCESS_COMPUTE,
                        TP_ACCESS_COMPUTE | TP_ACCESS_GRAPHICS);
}

#include "render/renderer.h"

#include "render/image.h"
#include "render/sprite-list.h"

TP_EXTERN_SHADER(sprite_vert);
TP_EXTERN_SHADER(sprite_frag);

struct TpRenderer {
    TpDevice *device;
    TpCommands *commands;
    TpPipeline *pipeline;
    TpTextures *textures;
    TpSpriteList sprites;
    TpBuffer *instances; /* grows by doubling */
};

static const TpGraphicsPipelineDesc sprite_pipeline = {
    .label = "sprites",
    .vertex = TP_SHADER(sprite_vert),
    .fragment = TP_SHADER(sprite_frag),
    .format = TP_CANVAS_FORMAT,
    .blend = TP_BLEND_PREMULTIPLIED,
    .topology = TP_TOPOLOGY_TRIANGLE_STRIP,
    .stride = sizeof(TpSpriteInstance),
    .per_instance = true,
    .attributes[0] = {TP_ATTRIBUTE_VEC4, offsetof(TpSpriteInstance, position)},
    .attributes[1] = {TP_ATTRIBUTE_FLOAT, offsetof(TpSpriteInstance, rotation)},
    .attributes[2] = {TP_ATTRIBUTE_COLOR, offsetof(TpSpriteInstance, color)},
    .attributes[3] = {TP_ATTRIBUTE_UINT, offsetof(TpSpriteInstance, source[0])},
    .attributes[4] = {TP_ATTRIBUTE_UINT, offsetof(TpSpriteInstance, source[2])},
};

TpRenderer *tp_renderer_new(TpDevice *device, const char *project_folder, GError **error)
{
    g_autoptr(TpRenderer) renderer = g_new0(TpRenderer, 1);
    renderer->device = device;
    renderer->commands = tp_commands_new(device);
    tp_sprite_list_init(&renderer->sprites);
    renderer->pipeline = tp_graphics_pipeline_new(device, &sprite_pipeline, error);
    if (!renderer->pipeline)
        return NULL;
    renderer->textures = tp_textures_new(device, project_folder, error);
    return renderer->textures ? g_steal_pointer(&renderer) : NULL;
}

void tp_renderer_free(TpRenderer *renderer)
{
    if (!renderer)
        return;
    tp_commands_free(renderer->commands);
    tp_pipeline_free(renderer->pipeline);
    tp_textures_free(renderer->textures);
    tp_sprite_list_clear(&renderer->sprites);
    tp_buffer_free(renderer->instances);
    g_free(renderer);
}

static bool upload_instances(TpRenderer *renderer, GError **error)
{
    const GArray *instances = renderer->sprites.instances;
    size_t size = instances->len * sizeof(TpSpriteInstance);
    if (size == 0)
        return true;
    if (!renderer->instances || tp_buffer_size(renderer->instances) < size) {
        TpBufferDesc desc = {"sprites", (size_t)1 << g_bit_storage(size), TP_BUFFER_VERTEX};
        tp_buffer_free(renderer->instances);
        renderer->instances = tp_buffer_new(renderer->device, &desc, error);
        if (!renderer->instances)
            return false;
    }
    tp_commands_upload(renderer->commands, renderer->instances, 0, instances->data, size);
    return true;
}

static void draw_sprites(TpRenderer *renderer, const TpCamera *camera, bool behind_sand)
{
    TpCommands *commands = renderer->commands;
    TpVec4 clip = tp_camera_clip(camera);
    tp_commands_bind_pipeline(commands, renderer->pipeline);
    tp_commands_push(commands, &clip, sizeof clip);
    for (guint i = 0; i < renderer->sprites.batches->len; i++) {
        const TpSpriteBatch *batch = &g_array_index(renderer->sprites.batches, TpSpriteBatch, i);
        if (batch->behind_sand != behind_sand)
            continue;
        tp_commands_bind_set(commands, batch->set ?: tp_textures_blank(renderer->textures));
        tp_commands_bind_vertices(commands, renderer->instances,
                                  batch->first * sizeof(TpSpriteInstance));
        tp_commands_draw(commands, 4, batch->count);
    }
}

bool tp_renderer_draw(TpRenderer *renderer, TpCanvas *canvas, TpWorld *world,
                      const TpCamera *camera, const TpDrawHook *hook, GError **error)
{
    TpCommands *commands = renderer->commands;
    TpPassDesc pass = {
        .target = tp_canvas_target(canvas, camera->size, error),
        .clear = tp_color_premultiply(tp_view_background(world)),
    };
    if (!pass.target)
        return false;

    tp_sprite_list_build(&renderer->sprites, world, tp_camera_visible(camera), renderer->textures);
    if (hook && hook->shapes)
        tp_sprite_list_add_over_sand(&renderer->sprites, hook->shapes);
    if (!upload_instances(renderer, error) ||
        (hook && hook->prepare && !hook->prepare(hook->context, commands, camera, error))) {
        tp_commands_discard(commands);
        return false;
    }
    tp_commands_barrier(commands, TP_ACCESS_ALL, TP_ACCESS_GRAPHICS);

    tp_commands_begin_pass(commands, &pass);
    draw_sprites(renderer, camera, true);
    if (hook && hook->draw)
        hook->draw(hook->context, commands, camera);
    draw_sprites(renderer, camera, false);
    tp_commands_end_pass(commands);
    return tp_commands_submit(commands, error) != 0;
}

TpRenderCounts tp_renderer_counts(const TpRenderer *renderer)
{
    return (TpRenderCounts){renderer->sprites.instances->len, renderer->sprites.batches->len};
}

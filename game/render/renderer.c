#include "render/renderer.h"

#include "render/meshes/pass.h"
#include "render/quad-pass.h"
#include "rhi/zones.h"
#include <tephra/profile.h>

struct TpRenderer {
    TpDevice *device;
    TpAssets *assets;
    TpCommands *commands;
    TpMeshPass *meshes; /* NULL until a picture has any 3D */
    bool has_meshes;    /* the picture in hand does */
    TpQuadPass *quads;
    TpEffects *effects;
};

TpRenderer *tp_renderer_new(TpDevice *device, TpAssets *assets, GError **error)
{
    g_autoptr(TpRenderer) renderer = g_new0(TpRenderer, 1);
    renderer->device = device;
    renderer->assets = assets;
    renderer->commands = tp_commands_new(device);
    renderer->quads = tp_quad_pass_new(device, assets, error);
    renderer->effects = renderer->quads ? tp_effects_new(device, error) : NULL;
    return renderer->effects ? g_steal_pointer(&renderer) : NULL;
}

void tp_renderer_free(TpRenderer *renderer)
{
    if (!renderer)
        return;
    tp_commands_free(renderer->commands);
    tp_mesh_pass_free(renderer->meshes);
    tp_quad_pass_free(renderer->quads);
    tp_effects_free(renderer->effects);
    g_free(renderer);
}

static bool record_plain(TpRenderer *renderer, const TpPassDesc *pass, const TpPicture *picture,
                         GError **error)
{
    TpCommands *commands = renderer->commands;
    const TpCamera *camera = picture->camera;
    const TpDrawHook *hook = picture->hook;
    if (!tp_quad_pass_light(renderer->quads, camera, NULL, error) ||
        (hook && hook->prepare && !hook->prepare(hook->context, commands, camera, error)))
        return false;
    tp_commands_barrier(commands, TP_ACCESS_ALL, TP_ACCESS_GRAPHICS);

    TP_GPU_ZONE(commands, "scene");
    tp_commands_begin_pass(commands, pass);
    tp_quad_pass_draw(renderer->quads, commands, TP_BEHIND_SAND);
    if (hook && hook->draw)
        hook->draw(hook->context, commands, camera);
    tp_quad_pass_draw(renderer->quads, commands, TP_BEFORE_SAND);
    tp_quad_pass_draw(renderer->quads, commands, TP_OVERLAY);
    tp_quad_pass_draw(renderer->quads, commands, TP_SCREEN);
    tp_commands_end_pass(commands);
    return true;
}

static bool record_effects(TpRenderer *renderer, TpPassDesc pass, const TpEffectsScene *scene,
                           GError **error)
{
    TpCommands *commands = renderer->commands;
    TpEffects *effects = renderer->effects;
    TP_GPU_ZONE(commands, "lighting");
    if (!tp_effects_begin(effects, scene, error) ||
        !tp_quad_pass_light(renderer->quads, scene->camera, tp_effects_light_map(effects), error))
        return false;

    bool is_over = pass.keep;
    pass.keep |= !scene->has_backdrop; /* the sand's layer then replaces every pixel */
    TP_GPU_ZONE(commands, "scene");
    tp_commands_begin_pass(commands, &pass);
    if (!is_over)
        tp_effects_draw_background(effects);
    tp_quad_pass_draw(renderer->quads, commands, TP_BEHIND_SAND);
    tp_effects_draw_cells(effects);
    tp_quad_pass_draw(renderer->quads, commands, TP_BEFORE_SAND);
    tp_commands_end_pass(commands);
    TP_GPU_ZONE(commands, "bloom");
    if (!tp_effects_end(effects, error))
        return false;

    if (tp_quad_pass_has(renderer->quads, TP_OVERLAY) ||
        tp_quad_pass_has(renderer->quads, TP_SCREEN)) {
        TP_GPU_ZONE(commands, "overlay");
        tp_commands_begin_pass(commands, &(TpPassDesc){pass.target, .keep = true});
        tp_quad_pass_draw(renderer->quads, commands, TP_OVERLAY);
        tp_quad_pass_draw(renderer->quads, commands, TP_SCREEN);
        tp_commands_end_pass(commands);
    }
    return true;
}

static bool record_meshes(TpRenderer *renderer, TpCanvas *canvas, TpTexture *target,
                          const TpPicture *picture, GError **error)
{
    renderer->meshes = renderer->meshes ?: tp_mesh_pass_new(renderer->device, renderer->assets);
    return tp_mesh_pass_record(renderer->meshes, renderer->commands, target,
                               tp_canvas_scratch(canvas), picture, error);
}

static bool record(TpRenderer *renderer, TpCanvas *canvas, const TpPicture *picture, GError **error)
{
    renderer->has_meshes = tp_mesh_pass_wanted(picture);
    TpPassDesc pass = {
        .target = tp_canvas_target(canvas, picture->camera->size, error),
        .clear = tp_color_premultiply(tp_view_background(picture->world)),
        .keep = picture->is_over || renderer->has_meshes,
    };
    tp_scratch_begin(tp_canvas_scratch(canvas));
    if (!pass.target ||
        (renderer->has_meshes && !record_meshes(renderer, canvas, pass.target, picture, error)))
        return false;
    if (renderer->has_meshes && picture->camera3d)
        return true;

    TP_GPU_ZONE(renderer->commands, "uploads");
    if (!tp_quad_pass_prepare(renderer->quads, renderer->commands, picture, error))
        return false;

    TpEffectsScene scene = {
        .commands = renderer->commands,
        .target = pass.target,
        .scratch = tp_canvas_scratch(canvas),
        .camera = picture->camera,
        .world = picture->world,
        .placing = tp_placing(picture->world, picture->moment, picture->eye),
        .look = picture->look,
        .background = pass.clear,
        .has_backdrop = pass.keep || tp_quad_pass_has(renderer->quads, TP_BEHIND_SAND),
        .cells = picture->hook ? picture->hook->cells : NULL,
        .cells_context = picture->hook ? picture->hook->context : NULL,
    };
    return tp_effects_wanted(renderer->effects, &scene)
               ? record_effects(renderer, pass, &scene, error)
               : record_plain(renderer, &pass, picture, error);
}

bool tp_renderer_draw(TpRenderer *renderer, TpCanvas *canvas, const TpPicture *picture,
                      GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "render");
    if (record(renderer, canvas, picture, error) && tp_commands_submit(renderer->commands, error))
        return true;
    tp_commands_discard(renderer->commands);
    tp_quad_pass_abandon(renderer->quads);
    return false;
}

TpRenderCounts tp_renderer_counts(const TpRenderer *renderer)
{
    const TpQuads *quads = tp_quad_pass_quads(renderer->quads);
    TpRenderCounts counts = {quads->count, quads->batches->len};
    if (renderer->has_meshes)
        tp_mesh_pass_count(renderer->meshes, &counts.meshes, &counts.mesh_draws);
    return counts;
}

#include "render/renderer.h"

#include "render/quad-pass.h"

struct TpRenderer {
    TpCommands *commands;
    TpQuadPass *quads;
};

TpRenderer *tp_renderer_new(TpDevice *device, const char *project_folder, GError **error)
{
    g_autoptr(TpRenderer) renderer = g_new0(TpRenderer, 1);
    renderer->commands = tp_commands_new(device);
    renderer->quads = tp_quad_pass_new(device, project_folder, error);
    return renderer->quads ? g_steal_pointer(&renderer) : NULL;
}

void tp_renderer_free(TpRenderer *renderer)
{
    if (!renderer)
        return;
    tp_commands_free(renderer->commands);
    tp_quad_pass_free(renderer->quads);
    g_free(renderer);
}

static bool record(TpRenderer *renderer, TpCanvas *canvas, const TpPicture *picture, GError **error)
{
    TpCommands *commands = renderer->commands;
    const TpCamera *camera = picture->camera;
    const TpDrawHook *hook = picture->hook;
    TpPassDesc pass = {
        .target = tp_canvas_target(canvas, camera->size, error),
        .clear = tp_color_premultiply(tp_view_background(picture->world)),
    };
    if (!pass.target || !tp_quad_pass_prepare(renderer->quads, commands, picture, error) ||
        (hook && hook->prepare && !hook->prepare(hook->context, commands, camera, error)))
        return false;
    tp_commands_barrier(commands, TP_ACCESS_ALL, TP_ACCESS_GRAPHICS);

    tp_commands_begin_pass(commands, &pass);
    tp_quad_pass_draw(renderer->quads, commands, TP_BEHIND_SAND);
    if (hook && hook->draw)
        hook->draw(hook->context, commands, camera);
    tp_quad_pass_draw(renderer->quads, commands, TP_BEFORE_SAND);
    tp_quad_pass_draw(renderer->quads, commands, TP_OVERLAY);
    tp_commands_end_pass(commands);
    return true;
}

bool tp_renderer_draw(TpRenderer *renderer, TpCanvas *canvas, const TpPicture *picture,
                      GError **error)
{
    if (record(renderer, canvas, picture, error) && tp_commands_submit(renderer->commands, error))
        return true;
    tp_commands_discard(renderer->commands);
    tp_quad_pass_abandon(renderer->quads);
    return false;
}

TpRenderCounts tp_renderer_counts(const TpRenderer *renderer)
{
    const TpQuads *quads = tp_quad_pass_quads(renderer->quads);
    return (TpRenderCounts){quads->count, quads->batches->len};
}

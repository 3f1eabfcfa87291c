#include "app/graphics.h"

#include "sand/draw.h"

struct TpGraphics {
    TpPlatform *platform;
    const char *project_folder;
    TpRenderer *renderer;
    TpSandDrawer *sand_drawer;
    TpCanvas *window_canvas;
};

TpGraphics *tp_graphics_new(TpPlatform *platform, const char *project_folder)
{
    TpGraphics *graphics = g_new0(TpGraphics, 1);
    graphics->platform = platform;
    graphics->project_folder = project_folder;
    return graphics;
}

void tp_graphics_free(TpGraphics *graphics)
{
    if (!graphics)
        return;
    g_clear_pointer(&graphics->window_canvas, tp_canvas_free);
    g_clear_pointer(&graphics->sand_drawer, tp_sand_drawer_free);
    g_clear_pointer(&graphics->renderer, tp_renderer_free);
    g_free(graphics);
}

TpCanvas *tp_graphics_new_canvas(TpGraphics *graphics, GError **error)
{
    TpDevice *device = tp_platform_device(graphics->platform, error);
    if (device && !graphics->renderer)
        graphics->renderer = tp_renderer_new(device, graphics->project_folder, error);
    if (graphics->renderer && !graphics->sand_drawer)
        graphics->sand_drawer = tp_sand_drawer_new(device, error);
    return graphics->sand_drawer ? tp_canvas_new(device) : NULL;
}

TpCamera tp_graphics_camera(const TpStage *stage, TpIVec2 size)
{
    return tp_view_camera(stage->world, tp_stage_sand_size(stage), size);
}

bool tp_graphics_draw(TpGraphics *graphics, TpCanvas *canvas, const TpStage *stage,
                      const TpCamera *camera, GError **error)
{
    TpDrawHook hook = {0};
    if (stage->sand)
        hook = tp_sand_drawer_hook(graphics->sand_drawer, stage->sand);
    return tp_renderer_draw(graphics->renderer, canvas, stage->world, camera, &hook, error);
}

static bool draw_own_view(TpGraphics *graphics, const TpStage *stage, GError **error)
{
    if (!graphics->window_canvas)
        graphics->window_canvas = tp_graphics_new_canvas(graphics, error);
    TpCamera camera = tp_graphics_camera(stage, tp_platform_size(graphics->platform));
    return graphics->window_canvas &&
           tp_graphics_draw(graphics, graphics->window_canvas, stage, &camera, error);
}

bool tp_graphics_present(TpGraphics *graphics, const TpStage *stage, GError **error)
{
    return draw_own_view(graphics, stage, error) &&
           tp_canvas_present(graphics->window_canvas, error);
}

bool tp_graphics_screenshot(TpGraphics *graphics, const TpStage *stage, const char *path,
                            GError **error)
{
    return draw_own_view(graphics, stage, error) &&
           tp_canvas_save_png(graphics->window_canvas, path, error);
}

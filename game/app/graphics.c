#include "app/graphics.h"

#include "physics/3d/overlays.h"
#include "render/effects/heat-legend.h"
#include "render/meshes/survey.h"
#include "render/quads.h"
#include "sand/draw.h"
#include "ui/draw.h"
#include <tephra/profile.h>

struct TpGraphics {
    TpPlatform *platform;
    TpAssets *assets;
    TpLayout *layout;
    TpRenderer *renderer;
    TpSandDrawer *sand_drawer;
    TpCanvas *window_canvas;
    TpShown window_shown;
    TpEffectsLevel effects;
    TpDrawList *view_marks; /* of the picture in hand */
    GArray *body_quads;     /* likewise */
};

TpGraphics *tp_graphics_new(TpPlatform *platform, TpAssets *assets, TpLayout *layout)
{
    TpGraphics *graphics = g_new0(TpGraphics, 1);
    graphics->platform = platform;
    graphics->assets = assets;
    graphics->layout = layout;
    graphics->view_marks = tp_draw_list_new();
    graphics->body_quads = g_array_new(false, false, sizeof(TpQuad));
    return graphics;
}

void tp_graphics_drop_device(TpGraphics *graphics)
{
    g_clear_pointer(&graphics->window_canvas, tp_canvas_free);
    g_clear_pointer(&graphics->sand_drawer, tp_sand_drawer_free);
    g_clear_pointer(&graphics->renderer, tp_renderer_free);
}

void tp_graphics_free(TpGraphics *graphics)
{
    if (!graphics)
        return;
    tp_graphics_drop_device(graphics);
    tp_draw_list_free(graphics->view_marks);
    g_array_unref(graphics->body_quads);
    g_free(graphics);
}

void tp_graphics_set_effects(TpGraphics *graphics, TpEffectsLevel level)
{
    graphics->effects = level;
}

TpEffectsLevel tp_graphics_effects(const TpGraphics *graphics)
{
    return graphics->effects;
}

TpShown *tp_graphics_window_shown(TpGraphics *graphics)
{
    return &graphics->window_shown;
}

TpCanvas *tp_graphics_new_canvas(TpGraphics *graphics, GError **error)
{
    TpDevice *device = tp_platform_device(graphics->platform, error);
    if (device && !graphics->renderer)
        graphics->renderer = tp_renderer_new(device, graphics->assets, error);
    if (graphics->renderer && !graphics->sand_drawer)
        graphics->sand_drawer = tp_sand_drawer_new(device, error);
    return graphics->sand_drawer ? tp_canvas_new(device) : NULL;
}

TpCamera tp_graphics_camera(const TpStage *stage, TpIVec2 size)
{
    return tp_view_camera(stage->world, tp_stage_sand_size(stage), size);
}

TpCamera tp_graphics_window_camera(const TpGraphics *graphics, const TpStage *stage,
                                   TpMoment moment)
{
    TpViewing viewing = {tp_platform_size(graphics->platform),
                         tp_platform_scale(graphics->platform), tp_stage_sand_size(stage), moment};
    return tp_view_through(stage->world, &viewing);
}

TpCamera3D tp_graphics_camera3d(const TpGraphics *graphics, const TpStage *stage,
                                const TpCamera *frame)
{
    return tp_view_camera3d(graphics->assets, stage->world, (TpMoment){0}, frame);
}

TpVec2 tp_graphics_eye(const TpGraphics *graphics, const TpStage *stage, TpMoment moment)
{
    TpCamera camera = tp_graphics_window_camera(graphics, stage, moment);
    return (TpVec2){camera.center_x, camera.center_y};
}

typedef struct {
    const TpLayout *layout;
    const TpUiState *state;
} Screen;

static void gather_screen(void *context, const TpGatherer *gatherer)
{
    const Screen *screen = context;
    tp_ui_draw(screen->layout, screen->state, gatherer);
}

/* As the game's own camera showed it when it was frozen. */
static bool draw_beneath(TpGraphics *graphics, TpCanvas *canvas, const TpStage *stage, TpIVec2 size,
                         const TpShown *shown, GError **error)
{
    TpCamera camera = canvas == graphics->window_canvas
                          ? tp_graphics_window_camera(graphics, stage, (TpMoment){0})
                          : tp_graphics_camera(stage, size);
    return tp_graphics_draw(graphics, canvas, stage, &camera, shown, error);
}

static bool draw_moment(TpGraphics *graphics, TpCanvas *canvas, const TpStage *stage,
                        const TpCamera *camera, const TpShown *shown, TpMoment moment,
                        GError **error)
{
    bool is_over = stage->beneath && stage->shows_beneath;
    if (is_over && !draw_beneath(graphics, canvas, stage->beneath, camera->size, shown, error))
        return false;
    TpDrawHook hook = {0};
    if (stage->sand)
        hook = tp_sand_drawer_hook(graphics->sand_drawer, stage->sand);
    bool heat = shown->heat && stage->sand;
    tp_draw_list_clear(graphics->view_marks);
    tp_draw_overlays(stage, shown, camera, graphics->view_marks);
    if (shown->physics.colliders || shown->physics.contacts)
        tp_physics3d_draw(
            graphics->assets, stage->world, stage->physics3d, &shown->physics,
            &(TpMarking3D){tp_view_camera3d(graphics->assets, stage->world, moment, camera), camera,
                           graphics->view_marks});
    if (heat)
        tp_draw_heat_legend(graphics->view_marks, camera);
    TpCamera own = shown->roams ? tp_graphics_window_camera(graphics, stage, moment) : *camera;
    tp_layout_build(graphics->layout, stage->world, &own);
    TpScreenHook screen = {gather_screen, &(Screen){graphics->layout, &stage->ui}, &own};
    TpPicture picture = {
        .world = stage->world,
        .camera = camera,
        .hook = &hook,
        .moment = moment,
        .eye = tp_graphics_eye(graphics, stage, moment),
        .particles = stage->particles,
        .overlays = {stage->marks, stage->frame_marks, graphics->view_marks},
        .is_over = is_over,
        .look = {graphics->effects, heat},
        .screen = &screen,
        .camera3d = shown->is_3d ? &shown->camera3d : NULL,
        .ground = shown->is_3d && shown->ground,
        .milliseconds = stage->steps * 1000 / 60,
    };
    GArray *shapes = g_array_set_size(graphics->body_quads, 0);
    tp_pixels_draw(stage->pixels, tp_camera_visible(camera), shapes);
    hook.shapes = shapes;
    return tp_renderer_draw(graphics->renderer, canvas, &picture, error);
}

bool tp_graphics_draw(TpGraphics *graphics, TpCanvas *canvas, const TpStage *stage,
                      const TpCamera *camera, const TpShown *shown, GError **error)
{
    return draw_moment(graphics, canvas, stage, camera, shown, (TpMoment){0}, error);
}

static bool draw_own_view(TpGraphics *graphics, const TpStage *stage, TpMoment moment,
                          GError **error)
{
    if (!graphics->window_canvas)
        graphics->window_canvas = tp_graphics_new_canvas(graphics, error);
    TpCamera camera = tp_graphics_window_camera(graphics, stage, moment);
    return graphics->window_canvas && draw_moment(graphics, graphics->window_canvas, stage, &camera,
                                                  &graphics->window_shown, moment, error);
}

bool tp_graphics_present(TpGraphics *graphics, const TpStage *stage, TpMoment moment,
                         GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "window");
    return draw_own_view(graphics, stage, moment, error) &&
           tp_canvas_present(graphics->window_canvas, error);
}

bool tp_graphics_screenshot(TpGraphics *graphics, const TpStage *stage, const char *path,
                            GError **error)
{
    return draw_own_view(graphics, stage, (TpMoment){0}, error) &&
           tp_canvas_save_png(graphics->window_canvas, path, error);
}

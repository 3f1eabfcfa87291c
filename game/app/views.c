#include "app/views.h"

#include "render/view-camera.h"

#include <tephra/log.h>
#include <tephra/profile.h>

struct TpViews {
    TpGraphics *graphics;
    GPtrArray *open; /* TpView */
    uint32_t last_id;
    uint32_t failing; /* the view whose failure was logged last */
};

static void free_view(void *data)
{
    TpView *view = data;
    tp_frame_writer_free(view->frames);
    tp_canvas_free(view->canvas);
    g_free(view);
}

TpViews *tp_views_new(TpGraphics *graphics)
{
    TpViews *views = g_new0(TpViews, 1);
    views->graphics = graphics;
    views->open = g_ptr_array_new_with_free_func(free_view);
    return views;
}

void tp_views_free(TpViews *views)
{
    if (!views)
        return;
    g_ptr_array_unref(views->open);
    g_free(views);
}

static TpView *view_at(const TpViews *views, guint index)
{
    return views->open->pdata[index];
}

TpView *tp_views_open(TpViews *views, TpToolId tool, TpIVec2 size, GError **error)
{
    unsigned owned = 0;
    for (guint i = 0; i < views->open->len; i++)
        owned += view_at(views, i)->tool == tool;
    if (owned == TP_MAX_VIEWS_PER_TOOL) {
        tp_fail(error, TP_ERROR_LIMIT, "a tool can have at most %d views", TP_MAX_VIEWS_PER_TOOL);
        return NULL;
    }

    g_autoptr(TpCanvas) canvas = tp_graphics_new_canvas(views->graphics, error);
    TpFrameWriter *frames = canvas ? tp_frame_writer_new(error) : NULL;
    if (!frames)
        return NULL;
    TpView *view = g_new(TpView, 1);
    *view = (TpView){
        .id = ++views->last_id,
        .tool = tool,
        .camera = {.zoom = 1, .size = size},
        .follows = true,
        .stale = true,
        .canvas = g_steal_pointer(&canvas),
        .frames = frames,
    };
    g_ptr_array_add(views->open, view);
    return view;
}

TpView *tp_views_find(TpViews *views, TpToolId tool, uint32_t id, GError **error)
{
    for (guint i = 0; i < views->open->len; i++) {
        if (view_at(views, i)->id == id && view_at(views, i)->tool == tool)
            return view_at(views, i);
    }
    tp_fail(error, TP_ERROR_NOT_FOUND, "this tool has no view %u", id);
    return NULL;
}

void tp_views_close(TpViews *views, TpView *view)
{
    g_ptr_array_remove(views->open, view);
}

void tp_views_close_all(TpViews *views, TpToolId tool)
{
    for (guint i = views->open->len; i-- > 0;) {
        if (view_at(views, i)->tool == tool)
            g_ptr_array_remove_index(views->open, i);
    }
}

unsigned tp_views_count(const TpViews *views)
{
    return views->open->len;
}

void tp_views_invalidate(TpViews *views)
{
    tp_views_invalidate_stage(views, NULL);
}

void tp_views_invalidate_stage(TpViews *views, const TpStage *stage)
{
    for (guint i = 0; i < views->open->len; i++)
        view_at(views, i)->stale |= view_at(views, i)->stage == stage;
}

bool tp_views_show_stage(const TpViews *views, const TpStage *stage)
{
    bool shown = false;
    for (guint i = 0; i < views->open->len; i++)
        shown |= view_at(views, i)->stage == stage;
    return shown;
}

void tp_views_drop_canvases(TpViews *views)
{
    for (guint i = 0; i < views->open->len; i++)
        g_clear_pointer(&view_at(views, i)->canvas, tp_canvas_free);
}

static bool draw_view(TpGraphics *graphics, TpView *view, const TpStage *stage, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "view");
    view->canvas = view->canvas ?: tp_graphics_new_canvas(graphics, error);
    if (!view->canvas)
        return false;
    if (view->follows)
        view->camera = tp_view_through(
            stage->world, &(TpViewing){view->camera.size, view->scale, tp_stage_sand_size(stage)});
    view->shown.roams = !view->follows;
    const TpCamera *camera = &view->camera;
    view->shown.camera3d.size = camera->size;
    view->shown.camera3d = view->shown.is_3d ? tp_camera3d_clamp(view->shown.camera3d)
                                             : tp_graphics_camera3d(graphics, stage, camera);
    if (!tp_graphics_draw(graphics, view->canvas, stage, camera, &view->shown, error) ||
        !tp_canvas_read(view->canvas, tp_frame_writer_pixels(view->frames), error))
        return false;
    tp_frame_writer_publish(view->frames,
                            &(TpFrame){camera->size.x, camera->size.y, camera->center_x,
                                       camera->center_y, camera->zoom, view->shown.camera3d});
    return true;
}

void tp_views_draw(TpViews *views, const TpStage *stage)
{
    for (guint i = 0; i < views->open->len; i++) {
        TpView *view = view_at(views, i);
        if (!view->stale || !tp_frame_writer_taken(view->frames))
            continue;
        view->stale = false;
        g_autoptr(GError) error = NULL;
        if (!draw_view(views->graphics, view, view->stage ?: stage, &error) &&
            views->failing != view->id) {
            tp_log_error("cannot draw a tool's view: %s", error->message);
            views->failing = view->id;
        }
    }
}

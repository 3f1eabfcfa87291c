#include <glib.h>
#include <math.h>
#include <tephra/camera.h>

/* Pixels from the middle of the frame, Y up. */
static double right_of_middle(const TpCamera *camera, TpVec2 frame_point)
{
    return frame_point.x - camera->size.x / 2.0;
}

static double above_middle(const TpCamera *camera, TpVec2 frame_point)
{
    return camera->size.y / 2.0 - frame_point.y;
}

TpCamera tp_camera_clamp(TpCamera camera)
{
    if (!isfinite((float)camera.center_x))
        camera.center_x = 0;
    if (!isfinite((float)camera.center_y))
        camera.center_y = 0;
    camera.zoom = isfinite(camera.zoom) ? CLAMP(camera.zoom, TP_MIN_ZOOM, TP_MAX_ZOOM) : 1;
    return camera;
}

TpCamera tp_camera_framing(TpRect area, TpIVec2 size)
{
    return tp_camera_clamp((TpCamera){
        .center_x = area.x + area.width / 2.0,
        .center_y = area.y + area.height / 2.0,
        .zoom = fmin((double)size.x / area.width, (double)size.y / area.height),
        .size = size,
    });
}

TpVec2 tp_camera_to_world(const TpCamera *camera, TpVec2 frame_point)
{
    return (TpVec2){camera->center_x + right_of_middle(camera, frame_point) / camera->zoom,
                    camera->center_y + above_middle(camera, frame_point) / camera->zoom};
}

TpVec2 tp_camera_to_frame(const TpCamera *camera, TpVec2 world_point)
{
    return (TpVec2){camera->size.x / 2.0 + (world_point.x - camera->center_x) * camera->zoom,
                    camera->size.y / 2.0 - (world_point.y - camera->center_y) * camera->zoom};
}

TpVec2 tp_camera_widget_to_frame(const TpCamera *camera, TpVec2 widget_size, TpVec2 widget_point)
{
    return (TpVec2){widget_point.x * camera->size.x / widget_size.x,
                    widget_point.y * camera->size.y / widget_size.y};
}

TpVec2 tp_camera_frame_to_widget(const TpCamera *camera, TpVec2 widget_size, TpVec2 frame_point)
{
    return (TpVec2){frame_point.x * widget_size.x / camera->size.x,
                    frame_point.y * widget_size.y / camera->size.y};
}

TpRect tp_camera_picture(const TpCamera *camera)
{
    TpIVec2 size = camera->picture.x ? camera->picture : camera->size;
    TpIVec2 bar = {(camera->size.x - size.x) / 2, (camera->size.y - size.y) / 2};
    return (TpRect){bar.x, bar.y, size.x, size.y};
}

TpRect tp_camera_visible(const TpCamera *camera)
{
    TpVec2 corner = tp_camera_to_world(camera, (TpVec2){0, camera->size.y});
    return (TpRect){corner.x, corner.y, camera->size.x / camera->zoom,
                    camera->size.y / camera->zoom};
}

TpVec4 tp_camera_clip(const TpCamera *camera)
{
    return (TpVec4){camera->center_x, camera->center_y, 2 * camera->zoom / camera->size.x,
                    -2 * camera->zoom / camera->size.y};
}

void tp_camera_pan(TpCamera *camera, TpVec2 offset)
{
    camera->center_x -= offset.x / camera->zoom;
    camera->center_y += offset.y / camera->zoom;
}

void tp_camera_zoom_at(TpCamera *camera, TpVec2 frame_point, double factor)
{
    double zoom = CLAMP(camera->zoom * factor, TP_MIN_ZOOM, TP_MAX_ZOOM);
    double shrink = 1 / camera->zoom - 1 / zoom;
    camera->center_x += right_of_middle(camera, frame_point) * shrink;
    camera->center_y += above_middle(camera, frame_point) * shrink;
    camera->zoom = zoom;
}

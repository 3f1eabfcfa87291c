/* The one place that converts between coordinates.
 *
 *   world    units, Y up
 *   frame    pixels of a picture from its top left corner, Y down; a pixel's centre is at +0.5
 *   widget   a tool's own units for the area in which it shows a frame, Y down
 *   clip     what a vertex shader writes: -1 to 1 across the frame, Y down */
#pragma once

#include <tephra/values.h>

#define TP_MIN_ZOOM (1.0 / 1024)
#define TP_MAX_ZOOM 1024.0

typedef struct {
    double center_x; /* the world point in the middle of the frame */
    double center_y;
    double zoom;     /* frame pixels to a world unit */
    TpIVec2 size;    /* of the frame */
    TpIVec2 picture; /* if not zero, only this much of its middle is shown, between black bars */
} TpCamera;

/* Brings the zoom into range, and replaces what is not a finite number. The other functions assume
 * a camera that this would not change. */
TpCamera tp_camera_clamp(TpCamera camera);

/* The camera that shows all of `area` as large as it fits in a frame of `size`. */
TpCamera tp_camera_framing(TpRect area, TpIVec2 size);

TpVec2 tp_camera_to_world(const TpCamera *camera, TpVec2 frame_point);
TpVec2 tp_camera_to_frame(const TpCamera *camera, TpVec2 world_point);

/* For a frame that is stretched over a widget of `widget_size`. */
TpVec2 tp_camera_widget_to_frame(const TpCamera *camera, TpVec2 widget_size, TpVec2 widget_point);
TpVec2 tp_camera_frame_to_widget(const TpCamera *camera, TpVec2 widget_size, TpVec2 frame_point);

/* The part of the frame that is not under bars, from its top left. */
TpRect tp_camera_picture(const TpCamera *camera);

/* The part of the world that is seen, from its bottom left. */
TpRect tp_camera_visible(const TpCamera *camera);

/* For shaders: clip = (world - result.xy) * result.zw. */
TpVec4 tp_camera_clip(const TpCamera *camera);

/* Drags the picture by `offset` frame pixels. */
void tp_camera_pan(TpCamera *camera, TpVec2 offset);

/* Multiplies the zoom, within its range, while the world under `frame_point` stays there. */
void tp_camera_zoom_at(TpCamera *camera, TpVec2 frame_point, double factor);

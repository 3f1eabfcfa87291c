/* Converts between the 3D world and a frame, whose coordinates <tephra/camera.h> describes. */
#pragma once

#include <tephra/vector3d.h>

/* It looks along its own -Z. */
typedef struct {
    TpVec3 position;
    TpQuat rotation;
    float fov;    /* degrees from the top of the frame to its bottom */
    float height; /* if not 0, the view is parallel, and this many units high */
    float near, far;
    TpIVec2 size; /* of the frame */
} TpCamera3D;

typedef struct {
    TpVec3 origin;
    TpVec3 direction; /* of unit length */
} TpRay3D;

/* Gives what is zero, out of range or not finite a value that works. The other functions assume a
 * camera that this would not change. */
TpCamera3D tp_camera3d_clamp(TpCamera3D camera);

TpRay3D tp_camera3d_ray(const TpCamera3D *camera, TpVec2 frame_point);

/* How far a point is in front of the camera; negative behind it. */
float tp_camera3d_depth(const TpCamera3D *camera, TpVec3 point);

/* Returns false for a point that is nearer than `near`, or behind the camera. */
bool tp_camera3d_to_frame(const TpCamera3D *camera, TpVec3 point, TpVec2 *frame_point);

/* The same for the part of a line that is beyond `near`, if any is. */
bool tp_camera3d_line_to_frame(const TpCamera3D *camera, TpVec3 from, TpVec3 to, TpVec2 ends[2]);

/* The world units that one frame pixel covers at a point. */
float tp_camera3d_pixel_size(const TpCamera3D *camera, TpVec3 point);

/* Moves the camera, without turning it, until a sphere just fits in the middle of the frame. */
void tp_camera3d_frame_sphere(TpCamera3D *camera, TpVec3 centre, float radius);

/* The view and the projection in one, by columns: from the world to clip space, in which Y is down
 * and depth runs from 0 at `near` to 1 at `far`. */
void tp_camera3d_clip(const TpCamera3D *camera, float matrix[4][4]);

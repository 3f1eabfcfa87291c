/* The editor's own 3D camera: it circles a target, and always stays upright. A `size` is that of
 * the view, and points and offsets are in the same units, from its top left. */
#pragma once

#include <tephra/camera3d.h>

typedef struct {
    TpVec3 target;
    float yaw, pitch; /* degrees, as tp_quat_from_angles() takes them */
    float distance;
    bool is_parallel;
} TpOrbit;

#define TP_FIRST_ORBIT ((TpOrbit){.yaw = 35, .pitch = -25, .distance = 10})

TpCamera3D tp_orbit_camera(const TpOrbit *orbit, TpIVec2 size);

/* Round the target, as if the scene were dragged. */
void tp_orbit_turn(TpOrbit *orbit, TpVec2 offset);

/* On the spot, as a head turns. */
void tp_orbit_look(TpOrbit *orbit, TpVec2 offset);

/* What is as far away as the target follows the pointer. */
void tp_orbit_pan(TpOrbit *orbit, TpIVec2 size, TpVec2 offset);

/* What is at `point`, as far away as the target, stays there and grows by `factor`. */
void tp_orbit_zoom(TpOrbit *orbit, TpIVec2 size, TpVec2 point, float factor);

/* By metres to the camera's right, up in the world, and backwards. */
void tp_orbit_fly(TpOrbit *orbit, TpVec3 way);

void tp_orbit_frame(TpOrbit *orbit, TpIVec2 size, TpVec3 centre, float radius);

/* Looks at the target from the side that `direction` points to. */
void tp_orbit_face(TpOrbit *orbit, TpVec3 direction);

/* Takes a camera's place, with the target as far ahead as the ground is. */
void tp_orbit_adopt(TpOrbit *orbit, TpVec3 position, TpQuat rotation);

/* Where a ray meets the plane Y = 0, or if that is out of sight, the target's distance. */
TpVec3 tp_orbit_ground_point(const TpOrbit *orbit, TpRay3D ray);

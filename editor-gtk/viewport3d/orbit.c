#include "orbit.h"

#include <glib.h>

#define FOV 50
#define ORBIT_DEGREES 0.4f /* for each unit that the pointer moves */
#define LOOK_DEGREES 0.2f
#define LEAST_DISTANCE 0.01f
#define MOST_DISTANCE 1e5f
#define LEAST_RADIUS 1e-3f
#define FRAMING_ROOM 1.25f
#define GROUND_REACH 8 /* times the distance */

/* A parallel camera stands this many times further back, so as not to cut into what it shows. */
#define PARALLEL_RETREAT 50

static TpQuat rotation_of(const TpOrbit *orbit)
{
    return tp_quat_from_angles((TpVec3){orbit->pitch, orbit->yaw, 0});
}

static TpVec3 ahead(const TpOrbit *orbit, float distance)
{
    return tp_vec3_scale(tp_quat_rotate(rotation_of(orbit), TP_FORWARD), distance);
}

/* Of what is seen at the target. */
static float height_of(const TpOrbit *orbit)
{
    return 2 * orbit->distance * tanf(FOV * (float)(G_PI / 360));
}

TpCamera3D tp_orbit_camera(const TpOrbit *orbit, TpIVec2 size)
{
    float back = orbit->distance * (orbit->is_parallel ? PARALLEL_RETREAT : 1);
    return tp_camera3d_clamp((TpCamera3D){
        .position = tp_vec3_subtract(orbit->target, ahead(orbit, back)),
        .rotation = rotation_of(orbit),
        .fov = FOV,
        .height = orbit->is_parallel ? height_of(orbit) : 0,
        .near = orbit->distance / 100,
        .far = fmaxf(orbit->distance * 100, orbit->is_parallel ? 0 : 1000),
        .size = size,
    });
}

static void turn_by(TpOrbit *orbit, TpVec2 offset, float degrees)
{
    orbit->yaw = remainderf(orbit->yaw - offset.x * degrees, 360);
    orbit->pitch = CLAMP(orbit->pitch - offset.y * degrees, -90, 90);
}

void tp_orbit_turn(TpOrbit *orbit, TpVec2 offset)
{
    turn_by(orbit, offset, ORBIT_DEGREES);
}

void tp_orbit_look(TpOrbit *orbit, TpVec2 offset)
{
    TpVec3 eye = tp_vec3_subtract(orbit->target, ahead(orbit, orbit->distance));
    turn_by(orbit, offset, LOOK_DEGREES);
    orbit->target = tp_vec3_add(eye, ahead(orbit, orbit->distance));
}

void tp_orbit_pan(TpOrbit *orbit, TpIVec2 size, TpVec2 offset)
{
    float unit = height_of(orbit) / MAX(size.y, 1);
    orbit->target =
        tp_vec3_add(orbit->target, tp_quat_rotate(rotation_of(orbit),
                                                  (TpVec3){-offset.x * unit, offset.y * unit, 0}));
}

void tp_orbit_zoom(TpOrbit *orbit, TpIVec2 size, TpVec2 point, float factor)
{
    TpVec2 aside = {point.x - size.x / 2.0f, point.y - size.y / 2.0f};
    tp_orbit_pan(orbit, size, (TpVec2){-aside.x, -aside.y});
    orbit->distance = CLAMP(orbit->distance / factor, LEAST_DISTANCE, MOST_DISTANCE);
    tp_orbit_pan(orbit, size, aside);
}

void tp_orbit_fly(TpOrbit *orbit, TpVec3 way)
{
    TpVec3 level = tp_quat_rotate(rotation_of(orbit), (TpVec3){way.x, 0, way.z});
    orbit->target = tp_vec3_add(orbit->target, (TpVec3){level.x, level.y + way.y, level.z});
}

void tp_orbit_frame(TpOrbit *orbit, TpIVec2 size, TpVec3 centre, float radius)
{
    if (!isfinite(centre.x + centre.y + centre.z + radius))
        return;
    TpCamera3D camera = tp_camera3d_clamp((TpCamera3D){.fov = FOV, .size = size});
    tp_camera3d_frame_sphere(&camera, (TpVec3){0}, fmaxf(radius, LEAST_RADIUS) * FRAMING_ROOM);
    orbit->target = centre;
    orbit->distance = CLAMP(camera.position.z, LEAST_DISTANCE, MOST_DISTANCE);
}

void tp_orbit_face(TpOrbit *orbit, TpVec3 direction)
{
    float level = hypotf(direction.x, direction.z);
    orbit->yaw = level > 0 ? atan2f(direction.x, direction.z) * (float)(180 / G_PI) : 0;
    orbit->pitch = -atan2f(direction.y, level) * (float)(180 / G_PI);
}

void tp_orbit_adopt(TpOrbit *orbit, TpVec3 position, TpQuat rotation)
{
    TpVec3 forward = tp_quat_rotate(tp_quat_normalize(rotation), TP_FORWARD);
    *orbit = TP_FIRST_ORBIT;
    tp_orbit_face(orbit, tp_vec3_scale(forward, -1));
    /* A camera that looks at the horizon is likely to have the scene about the origin. */
    float to_ground = -position.y / forward.y;
    float to_origin = fmaxf(tp_vec3_length(position), 1);
    orbit->distance =
        fminf(to_ground > 1 ? fminf(to_ground, 2 * to_origin) : to_origin, MOST_DISTANCE);
    orbit->target = tp_vec3_add(position, ahead(orbit, orbit->distance));
}

TpVec3 tp_orbit_ground_point(const TpOrbit *orbit, TpRay3D ray)
{
    float level = tp_vec3_dot(tp_vec3_subtract(orbit->target, ray.origin), ray.direction);
    float along = -ray.origin.y / ray.direction.y;
    bool meets = along > 0 && fabsf(along - level) < GROUND_REACH * orbit->distance;
    TpVec3 point = tp_vec3_add(ray.origin, tp_vec3_scale(ray.direction, meets ? along : level));
    point.y = meets ? 0 : point.y;
    return point;
}

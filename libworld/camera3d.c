#include <tephra/camera3d.h>

#define FARTHEST 1e9f

static float within(float value, float least, float most, float otherwise)
{
    return value > 0 ? fminf(fmaxf(value, least), most) : otherwise;
}

static float coordinate(float value)
{
    return isnan(value) ? 0 : fminf(fmaxf(value, -FARTHEST), FARTHEST);
}

TpCamera3D tp_camera3d_clamp(TpCamera3D camera)
{
    TpVec3 at = camera.position;
    camera.position = (TpVec3){coordinate(at.x), coordinate(at.y), coordinate(at.z)};
    camera.rotation = tp_quat_normalize(camera.rotation);
    camera.fov = within(camera.fov, 1, 179, 60);
    camera.height = within(camera.height, 1e-4f, FARTHEST, 0);
    camera.near = within(camera.near, 1e-4f, FARTHEST / 2, 0.1f);
    camera.far = fmaxf(within(camera.far, 0, FARTHEST, 1000), camera.near * 1.01f);
    camera.size.x = camera.size.x > 0 ? camera.size.x : 1;
    camera.size.y = camera.size.y > 0 ? camera.size.y : 1;
    return camera;
}

/* Half of what is seen from top to bottom at that depth. */
static float half_height(const TpCamera3D *camera, float depth)
{
    return camera->height > 0 ? camera->height / 2
                              : depth * tanf(camera->fov * (float)(M_PI / 360));
}

static float pixel_size(const TpCamera3D *camera, float depth)
{
    return 2 * half_height(camera, depth) / camera->size.y;
}

static TpVec3 to_view(const TpCamera3D *camera, TpVec3 point)
{
    return tp_quat_rotate(tp_quat_inverse(camera->rotation),
                          tp_vec3_subtract(point, camera->position));
}

static TpVec2 project(const TpCamera3D *camera, TpVec3 seen)
{
    float pixel = pixel_size(camera, -seen.z);
    return (TpVec2){camera->size.x / 2.0f + seen.x / pixel, camera->size.y / 2.0f - seen.y / pixel};
}

TpRay3D tp_camera3d_ray(const TpCamera3D *camera, TpVec2 frame_point)
{
    float pixel = pixel_size(camera, 1);
    TpVec3 aside =
        tp_quat_rotate(camera->rotation, (TpVec3){(frame_point.x - camera->size.x / 2.0f) * pixel,
                                                  (camera->size.y / 2.0f - frame_point.y) * pixel});
    TpVec3 forward = tp_quat_rotate(camera->rotation, TP_FORWARD);
    if (camera->height > 0)
        return (TpRay3D){tp_vec3_add(camera->position, aside), forward};
    return (TpRay3D){camera->position, tp_vec3_normalize(tp_vec3_add(forward, aside))};
}

float tp_camera3d_depth(const TpCamera3D *camera, TpVec3 point)
{
    return -to_view(camera, point).z;
}

bool tp_camera3d_to_frame(const TpCamera3D *camera, TpVec3 point, TpVec2 *frame_point)
{
    TpVec3 seen = to_view(camera, point);
    if (!(-seen.z >= camera->near))
        return false;
    *frame_point = project(camera, seen);
    return true;
}

bool tp_camera3d_line_to_frame(const TpCamera3D *camera, TpVec3 from, TpVec3 to, TpVec2 ends[2])
{
    TpVec3 seen[2] = {to_view(camera, from), to_view(camera, to)};
    if (!(-seen[0].z >= camera->near || -seen[1].z >= camera->near))
        return false;
    for (int i = 0; i < 2; i++) {
        TpVec3 end = seen[i], other = seen[1 - i];
        if (-end.z < camera->near) {
            end = tp_vec3_mix(end, other, (end.z + camera->near) / (end.z - other.z));
            end.z = -camera->near;
        }
        ends[i] = project(camera, end);
    }
    return true;
}

float tp_camera3d_pixel_size(const TpCamera3D *camera, TpVec3 point)
{
    return pixel_size(camera, fmaxf(tp_camera3d_depth(camera, point), camera->near));
}

void tp_camera3d_frame_sphere(TpCamera3D *camera, TpVec3 centre, float radius)
{
    float narrowing = fminf((float)camera->size.x / camera->size.y, 1);
    float distance = 2 * radius + camera->near;
    if (camera->height > 0)
        camera->height = 2 * radius / narrowing;
    else
        distance = radius / sinf(atanf(half_height(camera, 1) * narrowing));
    TpVec3 forward = tp_quat_rotate(camera->rotation, TP_FORWARD);
    camera->position = tp_vec3_subtract(centre, tp_vec3_scale(forward, distance));
}

/* One coordinate of clip space: `factor` times the distance along an axis, and `offset`. */
static void set_row(const TpCamera3D *camera, float matrix[4][4], int row, TpVec3 axis,
                    float factor, float offset)
{
    TpVec3 along = tp_vec3_scale(tp_quat_rotate(camera->rotation, axis), factor);
    matrix[0][row] = along.x;
    matrix[1][row] = along.y;
    matrix[2][row] = along.z;
    matrix[3][row] = offset - tp_vec3_dot(along, camera->position);
}

void tp_camera3d_clip(const TpCamera3D *camera, float matrix[4][4])
{
    float high = half_height(camera, 1);
    bool parallel = camera->height > 0;
    float deep = (parallel ? 1 : camera->far) / (camera->far - camera->near);
    set_row(camera, matrix, 0, TP_RIGHT, camera->size.y / (high * camera->size.x), 0);
    set_row(camera, matrix, 1, TP_UP, -1 / high, 0);
    set_row(camera, matrix, 2, TP_FORWARD, deep, -camera->near * deep);
    set_row(camera, matrix, 3, TP_FORWARD, !parallel, parallel);
}

#include "render/meshes/outlook.h"

#include "render/meshes/survey.h"
#include <cglm/frustum.h>
#include <tephra/sprite.h>

/* With no Camera3D, the view is from here to a little above the origin. */
#define DEFAULT_EYE ((TpVec3){4.5f, 4, 8})
#define DEFAULT_TARGET ((TpVec3){0, 0.75f, 0})
#define DEFAULT_FOV 50

/* The radius of a model that just fits that view. */
#define DEFAULT_ROOM 3.5f

#define DEFAULT_SUNLIGHT ((TpVec3){0.55f, -0.8f, -0.45f})

/* Where each cascade ends, as a share of the shadow distance. */
static const float cascade_shares[MESH_CASCADES] = {0.12f, 0.35f, 1};

/* How far towards the sun depths are told apart, in shadow distances. */
#define CASTERS_REACH 8

static bool is_hidden(const TpWorld *world, TpEntity entity)
{
    while (entity && !tp_has(world, entity, Hidden))
        entity = tp_parent(world, entity);
    return entity != 0;
}

/* The first by slot that is not hidden, so that adding a component elsewhere changes nothing. */
static TpEntity find_shown(TpWorld *world, TpTypeId type)
{
    TpEntity best = 0;
    int64_t best_rank = INT64_MIN;
    TpRows rows = tp_query(world, .with = {type});
    while (tp_rows_next(&rows)) {
        const Camera3D *cameras = type == TP_ID(Camera3D) ? tp_column(&rows, Camera3D) : NULL;
        for (uint32_t i = 0; i < rows.count; i++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            int64_t rank =
                (cameras ? cameras[i].priority : 0) * ((int64_t)1 << 31) - (uint32_t)entity;
            if (rank > best_rank && !is_hidden(world, entity)) {
                best = entity;
                best_rank = rank;
            }
        }
    }
    return best;
}

static Transform3D place_at(const TpWorld *world, TpMoment moment, TpEntity entity)
{
    Transform3D place = tp_transform3d_at(0, 0, 0);
    for (TpEntity each = entity; each; each = tp_parent(world, each)) {
        if (!tp_has(world, each, Transform3D))
            continue;
        Transform3D outer = *tp_get(world, each, Transform3D);
        tp_moment_rewind3d(moment, each, tp_parent(world, each), &outer);
        place = tp_transform3d_compose(&outer, &place);
    }
    return place;
}

static float model_size(TpAssets *assets, const TpWorld *world, TpEntity entity, const Mesh *mesh)
{
    TpMeshSource source = tp_mesh_source(assets, tp_world_store(world), mesh, entity);
    const TpModelNode *nodes = tp_model_table(source.model, TP_MODEL_NODES);
    for (uint32_t each = source.nodes.first;
         !source.is_whole && each != TP_MODEL_NONE && tp_parent(world, entity);
         each = nodes[each].parent)
        entity = tp_parent(world, entity);
    TpVec3 scale = tp_world_transform3d(world, entity).scale;
    return source.model->radius * fmaxf(fmaxf(fabsf(scale.x), fabsf(scale.y)), fabsf(scale.z));
}

/* Models come in centimetres too, so the defaults grow with the largest. They take no notice of
 * where things are, or they would follow whatever moves. */
static float default_scale(TpAssets *assets, TpWorld *world)
{
    float largest = DEFAULT_ROOM;
    TpRows rows = tp_query(world, .with = {TP_ID(Mesh)});
    while (tp_rows_next(&rows)) {
        const Mesh *meshes = tp_column(&rows, Mesh);
        for (uint32_t i = 0; i < rows.count; i++) {
            if (G_UNLIKELY(meshes[i].model.handle))
                largest =
                    fmaxf(largest, model_size(assets, world, tp_rows_entity(&rows, i), &meshes[i]));
        }
    }
    return fminf(largest / DEFAULT_ROOM, 1e6f);
}

TpCamera3D tp_view_camera3d(TpAssets *assets, TpWorld *world, TpMoment moment,
                            const TpCamera *frame)
{
    TpEntity entity = find_shown(world, TP_ID(Camera3D));
    TpCamera3D camera;
    if (entity) {
        const Camera3D *lens = tp_get(world, entity, Camera3D);
        Transform3D place = place_at(world, moment, entity);
        camera = (TpCamera3D){place.position, place.rotation, lens->fov,  lens->height,
                              lens->near,     lens->far,      frame->size};
    } else {
        float scale = default_scale(assets, world);
        camera = (TpCamera3D){tp_vec3_scale(DEFAULT_EYE, scale),
                              tp_quat_looking(tp_vec3_subtract(DEFAULT_TARGET, DEFAULT_EYE)),
                              DEFAULT_FOV,
                              .near = 0.1f * scale,
                              .far = 1000 * scale,
                              .size = frame->size};
    }
    camera = tp_camera3d_clamp(camera);
    if (frame->picture.y > 0 && frame->picture.y < frame->size.y) {
        float widening = (float)frame->size.y / frame->picture.y;
        camera.fov = glm_deg(2 * atanf(tanf(glm_rad(camera.fov) / 2) * widening));
        camera.height *= widening;
    }
    return tp_camera3d_clamp(camera);
}

static TpVec4 extend(TpVec3 vector, float last)
{
    return (TpVec4){vector.x, vector.y, vector.z, last};
}

/* The shaders take the square for sRGB's curve. */
static TpVec4 light_of(TpColor color, float strength)
{
    TpVec3 shares = {color.r / 255.0f, color.g / 255.0f, color.b / 255.0f};
    return extend(tp_vec3_scale(tp_vec3_multiply(shares, shares), fmaxf(strength, 0)), 0);
}

/* Of the frame at that depth, from its middle. */
static TpVec2 half_extent(const TpCamera3D *camera, float depth)
{
    float high = camera->height > 0 ? camera->height / 2 : depth * tanf(glm_rad(camera->fov) / 2);
    return (TpVec2){high * camera->size.x / camera->size.y, high};
}

static void take_camera(TpOutlook *outlook)
{
    const TpCamera3D *camera = &outlook->camera;
    TpMeshFrame *frame = &outlook->frame;
    mat4 clip;
    vec4 planes[6];
    tp_camera3d_clip(camera, clip);
    glm_frustum_planes(clip, planes);
    memcpy(frame->clip, clip, sizeof clip);
    memcpy(outlook->planes, planes, sizeof planes);

    /* In a matrix, the far plane drowns in rounding. */
    TpVec3 forward = tp_quat_rotate(camera->rotation, TP_FORWARD);
    float along = tp_vec3_dot(forward, camera->position);
    outlook->planes[GLM_NEAR] = extend(forward, -along - camera->near);
    outlook->planes[GLM_FAR] = extend(tp_vec3_scale(forward, -1), along + camera->far);

    TpVec2 half = half_extent(camera, 1);
    frame->eye = extend(camera->position, camera->height > 0);
    frame->forward = extend(forward, -along);
    frame->right = extend(tp_quat_rotate(camera->rotation, (TpVec3){half.x, 0, 0}), 0);
    frame->down = extend(tp_quat_rotate(camera->rotation, (TpVec3){0, -half.y, 0}), 0);
}

/* Each cascade is a square round a sphere round a slice of the view. The sphere keeps its size as
 * the camera turns, and the square moves by whole texels, so that shadows' edges do not crawl. */
static void fit_cascades(TpOutlook *outlook, float distance, int side)
{
    const TpCamera3D *camera = &outlook->camera;
    TpMeshFrame *frame = &outlook->frame;
    TpVec3 forward = tp_quat_rotate(camera->rotation, TP_FORWARD);
    float from = 0, farthest = -INFINITY;
    for (int i = 0; i < MESH_CASCADES; i++) {
        float to = distance * cascade_shares[i];
        TpVec2 near = half_extent(camera, from), far = half_extent(camera, to);
        float near_square = near.x * near.x + near.y * near.y;
        float far_square = far.x * far.x + far.y * far.y;
        float middle = fminf((from + to) / 2 + (far_square - near_square) / (2 * (to - from)), to);
        float radius = sqrtf(far_square + (to - middle) * (to - middle)) * (1 + 16.0f / side);
        float texel = 2 * radius / side;
        TpVec3 centre = tp_vec3_add(camera->position, tp_vec3_scale(forward, middle));
        frame->cascades[i] =
            (TpVec4){roundf(tp_row_apply(frame->sunward[0], centre) / texel) * texel,
                     roundf(tp_row_apply(frame->sunward[1], centre) / texel) * texel, radius, to};
        outlook->cascade_ends[i] = tp_row_apply(frame->sunward[2], centre) + radius;
        farthest = fmaxf(farthest, outlook->cascade_ends[i]);
        from = to;
    }
    float depth = 2 * frame->cascades[MESH_CASCADES - 1].z + CASTERS_REACH * distance;
    frame->shadow = (TpVec4){farthest - depth, 1 / depth, 1.0f / side, 1};
    outlook->cascade_count = MESH_CASCADES;
}

static void take_sun(TpOutlook *outlook, TpAssets *assets, TpWorld *world, TpMoment moment,
                     int side)
{
    TpEntity entity = find_shown(world, TP_ID(Sun));
    Sun sun = *(const Sun *)tp_store_type(tp_world_store(world), TP_ID(Sun))->defaults;
    TpQuat turn = tp_quat_looking(DEFAULT_SUNLIGHT);
    if (entity) {
        sun = *tp_get(world, entity, Sun);
        turn = place_at(world, moment, entity).rotation;
    } else if (tp_find_type(world, TP_ID(Sun)) || tp_find_type(world, TP_ID(PointLight))) {
        sun.intensity = 0;
    } else {
        sun.shadow_distance *= default_scale(assets, world);
    }
    TpMeshFrame *frame = &outlook->frame;
    frame->sun = light_of(sun.color, sun.intensity);
    frame->sunward[0] = extend(tp_quat_rotate(turn, TP_RIGHT), 0);
    frame->sunward[1] = extend(tp_quat_rotate(turn, (TpVec3){0, -1, 0}), 0);
    frame->sunward[2] = extend(tp_quat_rotate(turn, TP_FORWARD), 0);
    for (int i = 0; i < MESH_CASCADES; i++)
        frame->cascades[i] = (TpVec4){0, 0, 1, 1};
    if (sun.intensity > 0 && sun.shadow_distance > 0)
        fit_cascades(outlook, fminf(sun.shadow_distance, outlook->camera.far), side);
}

static void take_sky(TpMeshFrame *frame, TpWorld *world)
{
    const Sky *sky = tp_get(world, find_shown(world, TP_ID(Sky)), Sky)
                         ?: tp_store_type(tp_world_store(world), TP_ID(Sky))->defaults;
    frame->top = light_of(sky->top, 1);
    frame->horizon = light_of(sky->horizon, 1);
    frame->ground = light_of(sky->ground, 1);
    frame->ambient = fmaxf(sky->ambient, 0);
    frame->fog = sky->fog > 0 ? 1 / sky->fog : 0;
}

/* Once all places are taken, a lamp takes that of the farthest, if it is nearer. */
static void offer_lamp(TpOutlook *outlook, float *distances, TpVec3 at, const PointLight *light)
{
    TpMeshFrame *frame = &outlook->frame;
    float distance = tp_vec3_length(tp_vec3_subtract(at, outlook->camera.position)) - light->range;
    unsigned place = frame->lamp_count;
    if (place == MESH_LAMPS) {
        place = 0;
        for (unsigned i = 1; i < MESH_LAMPS; i++)
            place = distances[i] > distances[place] ? i : place;
        if (distances[place] <= distance)
            return;
    } else {
        frame->lamp_count++;
    }
    distances[place] = distance;
    frame->lamp_places[place] = extend(at, 1 / light->range);
    frame->lamp_powers[place] = light_of(light->color, light->intensity);
}

static void take_lamps(TpOutlook *outlook, TpWorld *world, TpPosing *posing)
{
    G_STATIC_ASSERT(MESH_LAMPS == TP_MAX_POINT_LIGHTS);
    float distances[MESH_LAMPS] = {0};
    TpRows rows = tp_query(world, .with = {TP_ID(PointLight)});
    while (tp_rows_next(&rows)) {
        const PointLight *lights = tp_column(&rows, PointLight);
        for (uint32_t i = 0; i < rows.count; i++) {
            TpMeshPlace place = tp_posing_place(posing, tp_rows_entity(&rows, i));
            TpVec3 at = tp_affine_origin(&place.matrix);
            if (!place.is_hidden && lights[i].range > 0 && lights[i].intensity > 0 &&
                tp_outlook_sees(outlook, at, lights[i].range))
                offer_lamp(outlook, distances, at, &lights[i]);
        }
    }
}

void tp_outlook_make(TpOutlook *outlook, TpAssets *assets, TpWorld *world, TpPosing *posing,
                     const TpCamera3D *camera, int shadow_side)
{
    *outlook = (TpOutlook){*camera};
    take_camera(outlook);
    take_sun(outlook, assets, world, posing->moment, shadow_side);
    take_sky(&outlook->frame, world);
    take_lamps(outlook, world, posing);
}

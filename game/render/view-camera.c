#include "render/view-camera.h"

#include <tephra/profile.h>
#include <tephra/sprite.h>

#define DEFAULT_BACKGROUND 22, 24, 32, 255

/* Under this, a shake has ended. */
#define LEAST_SHAKE 0.05f

TP_COMPONENT(Camera,
             TP_FIELD(zoom, .initial = 1, .min = TP_MIN_ZOOM, .max = TP_MAX_ZOOM,
                      .help = "Pixels on screen to a world unit"),
             TP_FIELD(background, .initial = {DEFAULT_BACKGROUND}),
             TP_FIELD(resolution, .min = 0, .max = 16384, .unit = "px",
                      .help = "If not zero, the view is this large, and is scaled between bars"),
             TP_FIELD(scaling, .choices = "whole|fit", .help = "How the resolution is scaled"),
             TP_FIELD(follow), TP_FIELD(follow_offset, .unit = "px"),
             TP_FIELD(dead_zone, .min = 0, .unit = "px",
                      .help = "A box in which the followed entity moves freely"),
             TP_FIELD(smoothing, .min = 0, .max = 10, .unit = "s"),
             TP_FIELD(bounds, .unit = "px", .help = "What may be seen, from its bottom left"),
             TP_FIELD(shake, .min = 0, .unit = "px", .help = "Set it, and it dies away"),
             TP_FIELD(shake_time, .initial = 0.15, .min = 0, .max = 10, .unit = "s"));

/* Stepping */

static float pursue(float at, float goal, float dead_zone, float kept)
{
    float edge = CLAMP(at, goal - dead_zone / 2, goal + dead_zone / 2);
    return edge + (at - edge) * kept;
}

static void follow(const TpWorld *world, TpEntity entity, const Camera *camera)
{
    Transform *transform = tp_get(world, entity, Transform);
    if (!transform || camera->follow == entity || !tp_alive(world, camera->follow))
        return;
    TpVec2 at = tp_world_transform(world, entity).position;
    TpVec2 goal = tp_world_transform(world, camera->follow).position;
    float kept = camera->smoothing > 0 ? expf(-TP_STEP / camera->smoothing) : 0;
    at.x = pursue(at.x, goal.x + camera->follow_offset.x, camera->dead_zone.x, kept);
    at.y = pursue(at.y, goal.y + camera->follow_offset.y, camera->dead_zone.y, kept);
    Transform parent = tp_world_transform(world, tp_parent(world, entity));
    if (isfinite(at.x + at.y))
        transform->position = tp_transform_point_back(&parent, at);
}

void tp_step_cameras(TpWorld *world)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "cameras");
    TpRows rows = tp_query(world, .with = {TP_ID(Camera)});
    while (tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++) {
            Camera *camera = &tp_column(&rows, Camera)[i];
            follow(world, tp_rows_entity(&rows, i), camera);
            camera->shake *= camera->shake_time > 0 ? expf(-TP_STEP / camera->shake_time) : 0;
            camera->shake = camera->shake > LEAST_SHAKE ? camera->shake : 0;
            camera->shaken_steps = camera->shake ? camera->shaken_steps + 1 : 0;
        }
    }
}

/* Viewing */

/* Of several, the one in the lowest slot: the order of storage changes with every edit. */
static TpEntity find_camera(const TpWorld *world)
{
    TpEntity first = 0;
    /* A query changes nothing but the world's cache of queries. */
    TpRows rows = tp_query((TpWorld *)world, .with = {TP_ID(Camera)}, .without = {TP_ID(Hidden)});
    while (tp_rows_next(&rows)) {
        for (uint32_t i = 0; i < rows.count; i++) {
            if (!first || tp_rows_slots(&rows)[i] < (uint32_t)first)
                first = tp_rows_entity(&rows, i);
        }
    }
    return first;
}

/* Keeps `reach` on both sides of the centre within a span, or the span in the middle. */
static double confine(double centre, double reach, double start, double length)
{
    if (!(length > 0))
        return centre;
    return length > 2 * reach ? CLAMP(centre, start + reach, start + length - reach)
                              : start + length / 2;
}

/* From -1 to 1: two waves that never fall in step, and so have no pattern to see. */
static float tremble(float steps, float phase)
{
    return 0.6f * sinf(1.9f * steps + phase) + 0.4f * sinf(0.83f * steps + 2.4f * phase);
}

static double magnification(const Camera *camera, TpIVec2 size)
{
    double fit = fmin((double)size.x / camera->resolution.x, (double)size.y / camera->resolution.y);
    return camera->scaling == TP_SCALING_WHOLE && fit >= 1 ? floor(fit) : fit;
}

static TpCamera look_through(const Camera *camera, TpVec2 centre, const TpViewing *viewing)
{
    TpCamera view = {centre.x, centre.y, camera->zoom * (viewing->scale ?: 1), viewing->size};
    TpIVec2 picture = view.size;
    if (camera->resolution.x > 0 && camera->resolution.y > 0) {
        double times = magnification(camera, view.size);
        view.zoom = camera->zoom * times;
        view.picture = picture = (TpIVec2){MAX(lround(camera->resolution.x * times), 1),
                                           MAX(lround(camera->resolution.y * times), 1)};
    }
    view = tp_camera_clamp(view);

    TpRect bounds = camera->bounds;
    view.center_x = confine(view.center_x, picture.x / view.zoom / 2, bounds.x, bounds.width);
    view.center_y = confine(view.center_y, picture.y / view.zoom / 2, bounds.y, bounds.height);
    if (camera->shaken_steps > 0) {
        float steps = camera->shaken_steps - viewing->moment.lag;
        view.center_x += camera->shake * tremble(steps, 0);
        view.center_y += camera->shake * tremble(1.13f * steps, 2);
    }

    /* Where the bars differ by a pixel, the picture's middle is not the frame's. */
    view.center_x += (view.size.x - picture.x) % 2 / view.zoom / 2;
    view.center_y -= (view.size.y - picture.y) % 2 / view.zoom / 2;
    return tp_camera_clamp(view);
}

TpCamera tp_view_through(const TpWorld *world, const TpViewing *viewing)
{
    TpEntity entity = find_camera(world);
    if (entity) {
        Transform place = tp_world_transform(world, entity);
        tp_moment_rewind(viewing->moment, entity, &place);
        return look_through(tp_get(world, entity, Camera), place.position, viewing);
    }
    TpIVec2 sand = viewing->sand_size;
    if (sand.x > 0 && sand.y > 0)
        return tp_camera_framing((TpRect){0, 0, sand.x, sand.y}, viewing->size);
    return (TpCamera){.zoom = viewing->scale ?: 1, .size = viewing->size};
}

TpCamera tp_view_camera(const TpWorld *world, TpIVec2 sand_size, TpIVec2 size)
{
    return tp_view_through(world, &(TpViewing){.size = size, .sand_size = sand_size});
}

TpColor tp_view_background(const TpWorld *world)
{
    const Camera *camera = tp_get(world, find_camera(world), Camera);
    return camera ? camera->background : (TpColor){DEFAULT_BACKGROUND};
}

/* Rays, overlaps, and the sweeping of fast bodies. Each goes through all the parts, and turns most
 * away by their boxes. */
#include "physics/3d/solver.h"

/* How much of a swept part's radius stays outside what it hit: the rest makes the contact. */
#define SWEPT_SHARE 0.9f

static bool passes(const TpPart3D *part, const TpFilter *filter)
{
    static const TpFilter all = {0};
    filter = filter ?: &all;
    return part->shape && (!filter->mask || filter->mask & part->collider.layer) &&
           (filter->with_triggers || !part->collider.is_trigger) &&
           part->member.entity != filter->ignore &&
           !(part->body && part->body->member.entity == filter->ignore);
}

static bool is_usable(TpPhysics3D *physics, TpVec3 vector)
{
    bool usable = tp_vec3_within(vector, TP_MOST_VALUE_3D);
    if (!usable)
        tp_complain(&physics->complaints, TP_COMPLAINT_NUMBER, 0);
    return usable;
}

bool tp_physics3d_cast_ray(TpPhysics3D *physics, TpVec3 from, TpVec3 to, const TpFilter *filter,
                           TpRayHit3D *hit)
{
    TpVec3 way = tp_vec3_subtract(to, from);
    float length = tp_vec3_length(way);
    if (!is_usable(physics, from) || !is_usable(physics, to) || !physics->ode || length < 1e-9f)
        return false;
    tp_ode_aim_ray(physics->ode, from, tp_vec3_normalize(way), length);
    TpRayHit3D nearest = {0};
    for (guint i = 0; i < physics->parts.all->len; i++) {
        const TpPart3D *part = physics->parts.all->pdata[i];
        float distance;
        if (passes(part, filter) &&
            tp_ode_ray_hits(physics->ode, part->shape, &nearest, &distance)) {
            nearest.entity = part->member.entity;
            nearest.fraction = distance / length;
        }
    }
    if (hit && nearest.entity)
        *hit = nearest;
    return nearest.entity != 0;
}

uint32_t tp_physics3d_overlap(TpPhysics3D *physics, TpCollider3DShape shape, TpVec3 centre,
                              TpVec3 size, const TpFilter *filter, TpEntity *entities,
                              uint32_t capacity)
{
    if (!is_usable(physics, centre) || !is_usable(physics, size) || !physics->ode)
        return 0;
    size = (TpVec3){fmaxf(size.x, TP_ODE_LEAST_SIZE), fmaxf(size.y, TP_ODE_LEAST_SIZE),
                    fmaxf(size.z, TP_ODE_LEAST_SIZE)};
    TpOdeShape *probe = tp_ode_probe_new(shape, size, (TpOdePose){centre, TP_NO_ROTATION});
    uint32_t count = 0;
    for (guint slot = 0; slot < physics->parts.by_slot->len; slot++) {
        const TpPart3D *part = physics->parts.by_slot->pdata[slot];
        if (!part || !passes(part, filter) || !tp_ode_overlap(probe, part->shape))
            continue;
        if (count < capacity)
            entities[count] = part->member.entity;
        count++;
    }
    tp_ode_shape_free(probe);
    return count;
}

/* Sweeping */

static bool is_solid(const TpPart3D *part)
{
    return part->shape && !part->collider.is_trigger;
}

/* How far the part should go back along `direction`, having come `length` that way. */
static float overshoot(TpPhysics3D *physics, const TpPart3D *part, const GPtrArray *others,
                       TpVec3 direction, float length)
{
    float margin = SWEPT_SHARE * part->radius;
    TpVec3 start =
        tp_vec3_subtract(tp_ode_shape_centre(part->shape), tp_vec3_scale(direction, length));
    tp_ode_aim_ray(physics->ode, start, direction, length + margin);
    float clear = length + margin;
    for (guint i = 0; i < others->len; i++) {
        const TpPart3D *other = others->pdata[i];
        if (other->body != part->body && is_solid(other) && tp_parts3d_meet(part, other))
            tp_ode_ray_hits(physics->ode, other->shape, &(TpRayHit3D){0}, &clear);
    }
    return fminf(length + margin - clear, length);
}

GPtrArray *tp_physics3d_sweep(TpPhysics3D *physics, float dt)
{
    const GPtrArray *parts = physics->parts.all;
    g_autoptr(GPtrArray) obstacles = g_ptr_array_new();
    for (guint i = 0; i < parts->len; i++) {
        if (!tp_body3d_is_dynamic(((const TpPart3D *)parts->pdata[i])->body))
            g_ptr_array_add(obstacles, parts->pdata[i]);
    }
    GPtrArray *stopped = g_ptr_array_new();
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < parts->len; i++) {
        const TpPart3D *part = parts->pdata[i];
        TpBody3D *body = part->body;
        if (!tp_body3d_is_dynamic(body) || !is_solid(part))
            continue;
        float length = tp_vec3_length(body->rigid.velocity) * dt;
        if (length <= part->radius || g_hash_table_contains(done, body))
            continue;
        TpVec3 direction = tp_vec3_normalize(body->rigid.velocity);
        float back =
            overshoot(physics, part, body->rigid.is_bullet ? parts : obstacles, direction, length);
        if (back <= 0)
            continue;
        TpVec3 position = tp_vec3_subtract(body->place.position, tp_vec3_scale(direction, back));
        tp_ode_place_body(body->solid,
                          (TpOdePose){position, tp_quat_normalize(body->place.rotation)});
        g_hash_table_add(done, body);
        g_ptr_array_add(stopped, body);
    }
    return stopped;
}

#include "physics/rigid/rigid.h"

#include "physics/rigid/joints.h"
#include <tephra/profile.h>

/* Box2D moves nothing further than TP_BOX2D_MAX_MOTION at once, so a step with a faster bullet in
 * it is taken in parts. */
#define MAX_SUBSTEPS 16

typedef struct {
    TpVec2 points[4]; /* as in a TpBox2dShape */
    uint32_t handle;
} Edge;

typedef struct {
    TpIVec2 place;
    uint32_t body;
    uint32_t count;
    Edge *edges; /* sorted */
} Chunk;

struct TpRigid {
    TpSpace *space;
    TpBox2d *box2d;
    TpJoints joints;
    GHashTable *chunks; /* by place */
};

G_STATIC_ASSERT(sizeof(TpContact) == sizeof(TpBox2dContact));
G_STATIC_ASSERT((int)TP_BODY_DYNAMIC == TP_BOX2D_DYNAMIC && (int)TP_JOINT_WELD == TP_BOX2D_WELD);

static guint hash_place(const void *key)
{
    const TpIVec2 *place = key;
    return (guint)place->x + (guint)place->y * 4099;
}

static gboolean same_place(const void *first, const void *second)
{
    return memcmp(first, second, sizeof(TpIVec2)) == 0;
}

static void free_chunk(void *data)
{
    Chunk *chunk = data;
    g_free(chunk->edges);
    g_free(chunk);
}

TpRigid *tp_rigid_new(TpSpace *space)
{
    TpRigid *rigid = g_new(TpRigid, 1);
    rigid->space = space;
    rigid->box2d = tp_box2d_new();
    rigid->chunks = g_hash_table_new_full(hash_place, same_place, NULL, free_chunk);
    tp_joints_init(&rigid->joints, &space->bodies, rigid->box2d);
    return rigid;
}

void tp_rigid_free(TpRigid *rigid)
{
    if (!rigid)
        return;
    tp_joints_clear(&rigid->joints);
    g_hash_table_unref(rigid->chunks);
    tp_box2d_free(rigid->box2d);
    g_free(rigid);
}

/* Terrain */

static int compare_edges(const void *first, const void *second)
{
    return memcmp(first, second, offsetof(Edge, handle));
}

static void add_edges(const TpChain *chain, GArray *edges)
{
    const TpVec2 *points = chain->points;
    uint32_t count = chain->count;
    for (uint32_t i = 0; i + !chain->is_loop < count; i++) {
        Edge edge = {{
            points[i],
            points[(i + 1) % count],
            i > 0 || chain->is_loop ? points[(i + count - 1) % count] : chain->before,
            i + 2 < count || chain->is_loop ? points[(i + 2) % count] : chain->after,
        }};
        bool usable = true;
        for (size_t j = 0; j < G_N_ELEMENTS(edge.points); j++)
            usable &= tp_vec2_within(edge.points[j], TP_BOX2D_REACH);
        if (usable)
            g_array_append_val(edges, edge);
    }
}

/* Making an edge anew would wake what rests on it, and lose the contact's impulse. */
static void replace_edges(TpRigid *rigid, Chunk *chunk, Edge *edges, uint32_t count)
{
    for (uint32_t old = 0, new = 0; old < chunk->count || new < count;) {
        int order = old == chunk->count ? 1
                    : new == count      ? -1
                                        : compare_edges(&chunk->edges[old], &edges[new]);
        if (order == 0) {
            edges[new ++].handle = chunk->edges[old++].handle;
        } else if (order > 0) {
            TpBox2dShape shape = {edges[new].points,
                                  2,
                                  .friction = TP_TERRAIN_FRICTION,
                                  .layer = TP_TERRAIN_LAYER,
                                  .mask = UINT32_MAX,
                                  .id = TP_TERRAIN};
            edges[new ++].handle = tp_box2d_add_shape(rigid->box2d, chunk->body, &shape);
        } else if (chunk->edges[old++].handle) {
            tp_box2d_remove_shape(rigid->box2d, chunk->edges[old - 1].handle);
        }
    }
    g_free(chunk->edges);
    chunk->edges = edges;
    chunk->count = count;
}

void tp_rigid_set_chains(TpRigid *rigid, TpIVec2 place, const TpChain *chains, uint32_t count)
{
    g_autoptr(GArray) edges = tp_array_new(Edge);
    for (uint32_t i = 0; i < count; i++)
        add_edges(&chains[i], edges);
    g_array_sort(edges, compare_edges);

    Chunk *chunk = g_hash_table_lookup(rigid->chunks, &place);
    if (edges->len == 0) {
        if (chunk)
            tp_box2d_remove_body(rigid->box2d, chunk->body);
        g_hash_table_remove(rigid->chunks, &place);
        return;
    }
    if (!chunk) {
        chunk = g_new(Chunk, 1);
        *chunk = (Chunk){place, tp_box2d_add_body(rigid->box2d, TP_BOX2D_STATIC, (TpVec2){0}, 0)};
        g_hash_table_add(rigid->chunks, chunk);
    }
    gsize length = 0;
    Edge *sorted = g_array_steal(edges, &length);
    replace_edges(rigid, chunk, sorted, length);
}

void tp_rigid_visit_edges(const TpRigid *rigid, void (*visit)(void *, TpVec2, TpVec2),
                          void *context)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, rigid->chunks);
    for (void *key; g_hash_table_iter_next(&iterator, &key, NULL);) {
        const Chunk *chunk = key;
        for (uint32_t i = 0; i < chunk->count; i++)
            visit(context, chunk->edges[i].points[0], chunk->edges[i].points[1]);
    }
}

/* To Box2D */

/* Triggers stay out: the space notices them for both solvers. */
static void add_shape(TpRigid *rigid, const TpBody *body, uint32_t index)
{
    TpBodies *bodies = &rigid->space->bodies;
    TpPart *part = tp_part_at(bodies, index);
    if (part->handle || part->is_trigger)
        return;
    TpPart sized = *part;
    sized.half = (TpVec2){tp_max(part->half.x, TP_BOX2D_LEAST_HALF),
                          tp_max(part->half.y, TP_BOX2D_LEAST_HALF)};
    TpConvex outline = tp_part_outline(&sized);
    TpBox bounds = tp_convex_bounds(&outline);
    bool too_small =
        !part->outline && tp_min(part->half.x, part->half.y) + part->radius < TP_BOX2D_LEAST_HALF;
    if (too_small || !tp_vec2_within(bounds.min, TP_BOX2D_REACH) ||
        !tp_vec2_within(bounds.max, TP_BOX2D_REACH))
        tp_complain(&bodies->complaints, TP_COMPLAINT_RIGID_SIZE, part->entity);
    TpBox2dShape shape = {outline.points,
                          outline.count,
                          outline.radius,
                          part->grip * part->grip,
                          part->bounciness,
                          part->layer,
                          part->mask,
                          part->is_one_way,
                          index};
    part->handle = tp_box2d_add_shape(rigid->box2d, body->handle, &shape);
}

static void give_changes(TpRigid *rigid, TpBody *body)
{
    TpBox2d *box2d = rigid->box2d;
    const TpTraits *traits = &body->traits;
    if (!body->handle) {
        body->handle = tp_box2d_add_body(box2d, traits->kind, body->position, body->rotation);
        body->changes = TP_CHANGE_PARTS;
    }
    if (body->changes & TP_CHANGE_POSE)
        tp_box2d_set_pose(box2d, body->handle, body->position, body->rotation);
    if (body->changes & TP_CHANGE_PARTS) {
        for (uint32_t i = body->first_part; i; i = tp_next_part(&rigid->space->bodies, i))
            add_shape(rigid, body, i);
    }
    if (body->changes & (TP_CHANGE_PARTS | TP_CHANGE_TRAITS))
        tp_box2d_set_traits(box2d, body->handle,
                            &(TpBox2dTraits){traits->kind, tp_body_mass(body), body->centre,
                                             body->gyration, traits->gravity_scale, traits->drag,
                                             traits->is_bullet, traits->fixed_rotation,
                                             traits->never_sleeps});
    tp_box2d_set_velocity(box2d, body->handle, body->velocity, body->spin);
    tp_box2d_wake(box2d, body->handle);
}

static void give_all_changes(TpRigid *rigid)
{
    TpBodies *bodies = &rigid->space->bodies;
    const uint32_t *dropped = tp_array_items(bodies->dropped_bodies, uint32_t);
    tp_joints_release(&rigid->joints, dropped, bodies->dropped_bodies->len);
    for (guint i = 0; i < bodies->dropped_bodies->len; i++)
        tp_box2d_remove_body(rigid->box2d, dropped[i]);
    for (guint i = 0; i < bodies->dropped_parts->len; i++)
        tp_box2d_remove_shape(rigid->box2d, g_array_index(bodies->dropped_parts, uint32_t, i));
    for (guint i = 0; i < bodies->changed->len; i++) {
        TpBody *body = tp_body_at(bodies, g_array_index(bodies->changed, uint32_t, i));
        if (body->entity && body->changes)
            give_changes(rigid, body);
        body->changes = 0;
    }
    tp_joints_read(&rigid->joints);
}

void tp_rigid_carry(TpRigid *rigid, const TpBody *bearer, const TpBody *rider)
{
    if (bearer->handle && rider->handle)
        tp_box2d_carry(rigid->box2d, bearer->handle, rider->handle);
}

/* Returns the speed of the fastest bullet. */
static float give_forces(TpRigid *rigid, float dt)
{
    TpBodies *bodies = &rigid->space->bodies;
    float fastest = 0;
    for (uint32_t i = 1; i < tp_bodies_length(bodies); i++) {
        const TpBody *body = tp_body_at(bodies, i);
        if (!tp_body_is_dynamic(body))
            continue;
        if (!tp_vec2_is_zero(body->traits.acceleration) || !tp_vec2_is_zero(body->force) ||
            body->torque != 0)
            tp_box2d_accelerate(
                rigid->box2d, body->handle,
                tp_vec2_add_scaled(body->traits.acceleration, body->force, 1 / tp_body_mass(body)),
                body->torque);
        if (!body->traits.is_bullet && tp_vec2_within(body->velocity, TP_BOX2D_MAX_MOTION / 2 / dt))
            continue;
        float speed = tp_vec2_length(body->velocity);
        if (speed * dt > TP_BOX2D_MAX_MOTION * (body->traits.is_bullet ? MAX_SUBSTEPS : 1))
            tp_complain(&bodies->complaints, TP_COMPLAINT_RIGID_SPEED, body->entity);
        if (body->traits.is_bullet)
            fastest = tp_max(fastest, speed);
    }
    return fastest;
}

/* From Box2D */

/* What is not a number spreads through Box2D's contacts and joints, to static bodies too, and stays
 * there. So all is made anew, from the last good state. */
static void start_afresh(TpRigid *rigid)
{
    TpBodies *bodies = &rigid->space->bodies;
    tp_joints_clear(&rigid->joints);
    tp_box2d_free(rigid->box2d);
    rigid->box2d = tp_box2d_new();
    tp_joints_init(&rigid->joints, bodies, rigid->box2d);
    for (guint i = 0; i < bodies->parts->len; i++)
        tp_part_at(bodies, i)->handle = 0;
    for (uint32_t i = 1; i < tp_bodies_length(bodies); i++) {
        tp_body_at(bodies, i)->handle = 0;
        if (tp_body_at(bodies, i)->entity)
            tp_bodies_change(bodies, i, TP_CHANGE_PARTS);
    }

    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, rigid->chunks);
    for (void *key; g_hash_table_iter_next(&iterator, &key, NULL);) {
        Chunk *chunk = key;
        Chunk old = *chunk;
        *chunk =
            (Chunk){old.place, tp_box2d_add_body(rigid->box2d, TP_BOX2D_STATIC, (TpVec2){0}, 0)};
        replace_edges(rigid, chunk, old.edges, old.count);
    }
}

/* Returns false if the body's state is not a number. */
static bool take_state(TpRigid *rigid, uint32_t index)
{
    TpBodies *bodies = &rigid->space->bodies;
    TpBody *body = tp_body_at(bodies, index);
    TpBox2dState state;
    bool is_asleep = !tp_box2d_get_state(rigid->box2d, body->handle, &state);
    body->force = body->moved = (TpVec2){0};
    body->torque = body->turned = 0;
    if (is_asleep && body->is_asleep)
        return true;
    if (is_asleep != body->is_asleep) {
        bodies->sleepers += is_asleep - body->is_asleep;
        bodies->resting_stale = true;
        body->is_asleep = is_asleep;
        body->next_in_island = index;
    }
    if (!tp_vec2_within(state.position, TP_MAX_VALUE) ||
        !tp_vec2_within(state.velocity, TP_MAX_VALUE) ||
        !tp_vec2_within((TpVec2){state.rotation, state.spin}, TP_MAX_VALUE)) {
        tp_complain(&bodies->complaints, TP_COMPLAINT_RIGID_UNSTABLE, body->entity);
        body->velocity = (TpVec2){0};
        body->spin = 0;
        return false;
    }
    body->moved = tp_vec2_subtract(state.position, body->position);
    body->turned = state.rotation - body->rotation;
    /* A sweep takes whole turns out of the angle. */
    if (fabsf(body->turned) > 180)
        body->turned = remainderf(body->turned, 360);
    body->position = state.position;
    body->rotation = state.rotation;
    body->velocity = state.velocity;
    body->spin = state.spin;
    return true;
}

void tp_rigid_step(TpRigid *rigid, TpVec2 gravity, float dt)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "rigid solver");
    TpSpace *space = rigid->space;
    give_all_changes(rigid);
    tp_bodies_forget_changes(&space->bodies);

    float fastest = give_forces(rigid, dt);
    float reach = fastest > 0 ? (fastest + tp_vec2_length(gravity) * dt) * dt : 0;
    int substeps = tp_clamp(ceilf(reach / TP_BOX2D_MAX_MOTION), 1, MAX_SUBSTEPS);
    for (int i = 0; i < substeps; i++) {
        if (i > 0)
            give_forces(rigid, dt);
        tp_box2d_step(rigid->box2d, gravity, dt / substeps);
    }

    bool is_sound = true;
    for (uint32_t i = 1; i < tp_bodies_length(&space->bodies); i++) {
        if (tp_body_is_dynamic(tp_body_at(&space->bodies, i)))
            is_sound &= take_state(rigid, i);
    }
    if (!is_sound)
        start_afresh(rigid);
    void *contacts = tp_array_resize(space->contacts, tp_box2d_max_contacts(rigid->box2d));
    space->contacts->len = tp_box2d_list_contacts(rigid->box2d, contacts);
}

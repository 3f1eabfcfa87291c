/* The arcade solver's step. Contacts are found before anything moves, from where each body is and
 * where it is heading, and impulses are solved twice:
 *
 *   for motion    so that bodies stop exactly where they touch, and overlaps are undone;
 *   for velocity  so that those that touched bounce or rest. Undoing an overlap gives no speed.
 *
 * Contacts for the motion are taken in rounds, and a corner waits for what is met before it. By
 * then a body that slides along a floor no longer heads into it, so the seams of tiles never snag.
 * Nothing is kept from one step to the next but memory. */
#include "physics/bodies.h"
#include "physics/grid.h"
#include "physics/impulses.h"
#include "physics/vector.h"

#define ROUNDS 3

/* How far beyond its own path a collider looks, as a share of its size: it may get pushed. */
#define MARGIN 0.05f

/* Pairs grow with the square of a crowd in one spot; past this many the step would stall. */
#define MAX_PAIRS(parts) (32 * (parts) + 100000)

/* An approach that this many steps of gravity could explain does not bounce. */
#define RESTING_KICKS 3

typedef struct {
    TpPair parts;
    TpHit hit;
} Contact;

struct TpPhysics {
    TpBodies bodies;
    TpGrid *grid;
    GArray *items;       /* a TpGridItem for each part */
    GArray *pairs;       /* TpPair: those that have not become contacts */
    GArray *masses;      /* a TpMass for each body */
    GArray *hits;        /* Contact: those of one round */
    GArray *contacts;    /* Contact */
    GArray *constraints; /* TpConstraint: for the motion, one for each contact */
    GArray *touches;     /* TpTouch */
};

TpPhysics *tp_physics_new(void)
{
    TpPhysics *physics = g_new0(TpPhysics, 1);
    tp_bodies_init(&physics->bodies);
    physics->grid = tp_grid_new();
    physics->items = g_array_new(false, false, sizeof(TpGridItem));
    physics->pairs = g_array_new(false, false, sizeof(TpPair));
    physics->masses = g_array_new(false, false, sizeof(TpMass));
    physics->hits = g_array_new(false, false, sizeof(Contact));
    physics->contacts = g_array_new(false, false, sizeof(Contact));
    physics->constraints = g_array_new(false, false, sizeof(TpConstraint));
    physics->touches = g_array_new(false, false, sizeof(TpTouch));
    return physics;
}

void tp_physics_free(TpPhysics *physics)
{
    if (!physics)
        return;
    tp_bodies_clear(&physics->bodies);
    tp_grid_free(physics->grid);
    g_array_unref(physics->items);
    g_array_unref(physics->pairs);
    g_array_unref(physics->masses);
    g_array_unref(physics->hits);
    g_array_unref(physics->contacts);
    g_array_unref(physics->constraints);
    g_array_unref(physics->touches);
    g_free(physics);
}

static const TpPart *part_at(const TpPhysics *physics, uint32_t index)
{
    return &g_array_index(physics->bodies.parts, TpPart, index);
}

static TpBody *body_at(const TpPhysics *physics, uint32_t index)
{
    return &g_array_index(physics->bodies.bodies, TpBody, index);
}

static TpVec2 solved_velocity(const TpPhysics *physics, uint32_t body)
{
    return g_array_index(physics->masses, TpMass, body).velocity;
}

static void find_pairs(TpPhysics *physics, float dt)
{
    uint32_t count = physics->bodies.parts->len;
    g_array_set_size(physics->items, count);
    TpGridItem *items = (void *)physics->items->data;
    for (uint32_t i = 0; i < count; i++) {
        const TpPart *part = part_at(physics, i);
        const TpSolid *solid = &part->solid;
        TpVec2 path = tp_vec2_scale(body_at(physics, part->body)->velocity, dt);
        float border = solid->radius + MARGIN * (solid->radius + MIN(solid->half.x, solid->half.y));
        TpVec2 reach = {solid->half.x + border, solid->half.y + border};
        TpVec2 low = {MIN(path.x, 0) - reach.x, MIN(path.y, 0) - reach.y};
        TpVec2 high = {MAX(path.x, 0) + reach.x, MAX(path.y, 0) + reach.y};
        items[i] = (TpGridItem){tp_vec2_add(solid->centre, low), tp_vec2_add(solid->centre, high),
                                part->layer, part->mask, part->body};
    }
    if (!tp_grid_find_pairs(physics->grid, items, count, MAX_PAIRS(count), physics->pairs))
        tp_bodies_complain(&physics->bodies, TP_COMPLAINT_CROWD, 0);
}

/* Gives each body the velocity that it would have if it met nothing. */
static void reset_masses(TpPhysics *physics)
{
    g_array_set_size(physics->masses, physics->bodies.bodies->len);
    for (guint i = 0; i < physics->masses->len; i++) {
        const TpBody *body = body_at(physics, i);
        g_array_index(physics->masses, TpMass, i) = (TpMass){body->velocity, body->inverse_mass};
    }
}

static void solve(TpPhysics *physics, TpVec2 up)
{
    tp_solve_impulses((void *)physics->masses->data, physics->masses->len,
                      (void *)physics->constraints->data, physics->constraints->len, up);
}

static bool can_push(const TpPhysics *physics, const TpPart *first, const TpPart *second)
{
    return !first->is_trigger && !second->is_trigger &&
           (body_at(physics, first->body)->rigid || body_at(physics, second->body)->rigid);
}

static bool parts_meet(const TpPhysics *physics, const TpPart *first, const TpPart *second,
                       float dt, TpHit *hit)
{
    TpVec2 relative = tp_vec2_subtract(solved_velocity(physics, second->body),
                                       solved_velocity(physics, first->body));
    return tp_solids_meet(&first->solid, &second->solid, tp_vec2_scale(relative, dt), hit);
}

/* Moves the pairs that meet at the present velocities to `hits`, and notes each body's first. */
static void find_hits(TpPhysics *physics, float dt)
{
    for (guint i = 0; i < physics->bodies.bodies->len; i++)
        body_at(physics, i)->first_hit = INFINITY;
    g_array_set_size(physics->hits, 0);
    TpPair *pairs = (void *)physics->pairs->data;
    guint left = 0;
    for (guint i = 0; i < physics->pairs->len; i++) {
        Contact contact = {pairs[i]};
        const TpPart *parts[] = {part_at(physics, pairs[i].first),
                                 part_at(physics, pairs[i].second)};
        if (!can_push(physics, parts[0], parts[1]) ||
            !parts_meet(physics, parts[0], parts[1], dt, &contact.hit)) {
            pairs[left++] = pairs[i];
            continue;
        }
        g_array_append_val(physics->hits, contact);
        for (int side = 0; side < 2; side++) {
            TpBody *body = body_at(physics, parts[side]->body);
            if (body->rigid)
                body->first_hit = MIN(body->first_hit, contact.hit.time);
        }
    }
    g_array_set_size(physics->pairs, left);
}

/* A corner goes back among the pairs if either body meets something else before it. */
static void add_contacts(TpPhysics *physics, bool last_round, float dt)
{
    for (guint i = 0; i < physics->hits->len; i++) {
        const Contact *contact = &g_array_index(physics->hits, Contact, i);
        const TpHit *hit = &contact->hit;
        uint32_t first = part_at(physics, contact->parts.first)->body;
        uint32_t second = part_at(physics, contact->parts.second)->body;
        if (hit->at_corner && !last_round &&
            hit->time >
                MIN(body_at(physics, first)->first_hit, body_at(physics, second)->first_hit)) {
            g_array_append_vals(physics->pairs, &contact->parts, 1);
            continue;
        }
        TpConstraint constraint = {first, second, hit->normal, -hit->gap / dt};
        g_array_append_vals(physics->contacts, contact, 1);
        g_array_append_val(physics->constraints, constraint);
    }
}

static void solve_motion(TpPhysics *physics, TpVec2 up, float dt)
{
    reset_masses(physics);
    g_array_set_size(physics->contacts, 0);
    g_array_set_size(physics->constraints, 0);
    for (int round = 0; round < ROUNDS; round++) {
        find_hits(physics, dt);
        if (physics->hits->len == 0)
            break;
        add_contacts(physics, round == ROUNDS - 1, dt);
        solve(physics, up);
    }
    for (guint i = 0; i < physics->masses->len; i++)
        body_at(physics, i)->motion = tp_vec2_scale(solved_velocity(physics, i), dt);
}

static void add_touch(TpPhysics *physics, TpPair parts, TpVec2 normal)
{
    const TpPart *first = part_at(physics, parts.first);
    const TpPart *second = part_at(physics, parts.second);
    TpTouch touch = {first->entity, second->entity, normal,
                     first->is_trigger || second->is_trigger};
    g_array_append_val(physics->touches, touch);
}

/* Triggers, and colliders of which neither can be pushed. */
static void notice_overlaps(TpPhysics *physics, float dt)
{
    for (guint i = 0; i < physics->pairs->len; i++) {
        TpPair pair = g_array_index(physics->pairs, TpPair, i);
        const TpPart *first = part_at(physics, pair.first);
        const TpPart *second = part_at(physics, pair.second);
        TpHit hit;
        if (!can_push(physics, first, second) && parts_meet(physics, first, second, dt, &hit))
            add_touch(physics, pair, hit.normal);
    }
}

static float rebound_speed(const TpPhysics *physics, const Contact *contact, float dt)
{
    const TpPart *parts[] = {part_at(physics, contact->parts.first),
                             part_at(physics, contact->parts.second)};
    float bounciness = MAX(parts[0]->bounciness, parts[1]->bounciness);
    if (bounciness == 0)
        return 0;
    const TpBody *first = body_at(physics, parts[0]->body);
    const TpBody *second = body_at(physics, parts[1]->body);
    TpVec2 normal = contact->hit.normal;
    float approach = tp_vec2_dot(tp_vec2_subtract(first->velocity, second->velocity), normal);
    float kicks[] = {tp_vec2_dot(first->kick, normal), tp_vec2_dot(second->kick, normal)};
    if (approach <= RESTING_KICKS * MAX(fabsf(kicks[0]), fabsf(kicks[1])))
        return 0;
    /* Waiting out the step at the surface, and then a whole step of gravity, would cost a little
     * height at every bounce. This gives it back. */
    float share = CLAMP(contact->hit.gap / (approach * dt), 0, 1);
    return bounciness * (approach + share * (kicks[0] - kicks[1]));
}

static void solve_velocity(TpPhysics *physics, TpVec2 up, float dt)
{
    TpConstraint *constraints = (void *)physics->constraints->data;
    guint count = 0;
    for (guint i = 0; i < physics->contacts->len; i++) {
        const Contact *contact = &g_array_index(physics->contacts, Contact, i);
        TpConstraint was = constraints[i];
        TpVec2 moved = tp_vec2_subtract(body_at(physics, was.second)->motion,
                                        body_at(physics, was.first)->motion);
        float gap = contact->hit.gap + tp_vec2_dot(moved, was.normal);
        if (gap > contact->hit.tolerance && was.impulse == 0)
            continue;
        add_touch(physics, contact->parts, was.normal);
        constraints[count++] =
            (TpConstraint){was.first, was.second, was.normal, rebound_speed(physics, contact, dt)};
    }
    g_array_set_size(physics->constraints, count);
    reset_masses(physics);
    solve(physics, up);
    for (guint i = 0; i < physics->masses->len; i++)
        body_at(physics, i)->velocity = solved_velocity(physics, i);
}

void tp_physics_step(TpPhysics *physics, TpWorld *world, TpVec2 gravity, float dt)
{
    g_array_set_size(physics->touches, 0);
    if (!(dt >= 1e-6f && dt <= 1))
        return;
    float pull = tp_vec2_length(gravity);
    TpVec2 up = isnormal(pull) ? (TpVec2){-gravity.x / pull, -gravity.y / pull} : (TpVec2){0};

    tp_bodies_read(&physics->bodies, world, gravity, dt);
    find_pairs(physics, dt);
    solve_motion(physics, up, dt);
    notice_overlaps(physics, dt);
    solve_velocity(physics, up, dt);
    tp_bodies_write(&physics->bodies, world, dt);
}

const TpTouch *tp_physics_touches(const TpPhysics *physics, uint32_t *count)
{
    *count = physics->touches->len;
    return (const void *)physics->touches->data;
}

/* The arcade solver's step. Contacts are found before anything moves, from where each body is and
 * where it is heading. A body that arrives at a surface stops there with its velocity kept, and has
 * its impulse in the next step: so a contact that never happens changes no velocity. */
#include "physics/arcade/step.h"
#include "physics/sort.h"
#include <tephra/profile.h>

#define STILL_SPEED 0.5f

/* For a body on a slope. In a heap of circles the last bit of speed takes minutes to fade. */
#define STILL_SPEED_ON_SLOPE 3.0f

#define STEPS_BETWEEN_ISLANDS 8

TpArcade *tp_arcade_new(TpSpace *space)
{
    TpArcade *arcade = g_new(TpArcade, 1);
    *arcade = (TpArcade){
        .space = space,
        .members = tp_array_new(TpMember),
        .ranks = tp_array_new(uint32_t),
        .masses = tp_array_new(TpMass),
        .velocities = tp_array_new(TpMass),
        .mass_of_body = tp_array_new(uint32_t),
        .is_awake = tp_array_new(uint8_t),
        .pairs = tp_array_new(TpPair),
        .constraints = tp_array_new(TpConstraint),
        .meetings = tp_array_new(TpMeeting),
        .supports = tp_array_new(TpSupport),
        .memories = tp_array_new(TpMemory),
        .first_memory = g_array_new(false, true, sizeof(uint32_t)),
        .unsorted = tp_array_new(char),
        .is_member = tp_array_new(uint8_t),
        .member_of_rank = tp_array_new(uint32_t),
        .spare_pairs = tp_array_new(TpPair),
        .spare_constraints = tp_array_new(TpConstraint),
        .spare_meetings = tp_array_new(TpMeeting),
        .spare_memories = tp_array_new(TpMemory),
        .bytes = tp_array_new(char),
    };
    return arcade;
}

void tp_arcade_free(TpArcade *arcade)
{
    if (!arcade)
        return;
    GArray *arrays[] = {
        arcade->members,        arcade->masses,         arcade->velocities,
        arcade->mass_of_body,   arcade->pairs,          arcade->constraints,
        arcade->meetings,       arcade->supports,       arcade->memories,
        arcade->first_memory,   arcade->unsorted,       arcade->spare_pairs,
        arcade->spare_meetings, arcade->spare_memories, arcade->spare_constraints,
        arcade->bytes,          arcade->is_awake,       arcade->is_member,
        arcade->member_of_rank, arcade->ranks,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(arcade);
}

/* Sorted by the height of what bears, each body's supports come before its loads. */
static void find_supports(TpArcade *arcade, TpVec2 up)
{
    uint32_t length = tp_vec2_is_zero(up) ? 0 : arcade->constraints->len;
    const TpConstraint *constraints = tp_array_items(arcade->constraints, TpConstraint);
    const TpMeeting *meetings = tp_array_items(arcade->meetings, TpMeeting);
    const TpMember *members = tp_array_items(arcade->members, TpMember);
    TpSortKey *keys = tp_arcade_scratch(
        arcade, length * (2 * sizeof(TpSortKey) + sizeof(TpSupport) + sizeof(float)));
    TpSupport *unsorted = (TpSupport *)(keys + 2 * (size_t)length);
    float *heights = (float *)(unsorted + length);
    uint32_t count = 0;
    float lowest = INFINITY;
    float thinnest = INFINITY;
    for (uint32_t i = 0; i < length; i++) {
        float slope = tp_vec2_dot(constraints[i].normal, up);
        TpPair pair = meetings[i].members;
        uint32_t swap = (pair.first ^ pair.second) & -(uint32_t)(slope < 0);
        const TpMember *lower = &members[pair.first ^ swap];
        const TpMember *upper = &members[pair.second ^ swap];
        unsorted[count] = (TpSupport){lower->mass, upper->mass, i, 1 / fabsf(slope)};
        heights[count] = tp_vec2_dot(lower->solid.centre, up);
        lowest = tp_min(lowest, tp_vec2_dot(members[pair.first].solid.centre, up));
        thinnest = tp_min(thinnest, tp_solid_thickness(&members[pair.first].solid));
        count += (fabsf(slope) >= TP_LEAST_SUPPORT) & !(upper->flags & TP_MEMBER_FIRM);
    }

    float per_unit = 1 / thinnest;
    for (uint32_t i = 0; i < count; i++)
        keys[i] =
            (TpSortKey){(int64_t)tp_clamp((heights[i] - lowest) * per_unit + 16, 0, 1e18f), i};
    const TpSortKey *sorted = tp_sort_keys(keys, keys + length, count);
    TpSupport *supports = tp_array_resize(arcade->supports, count);
    for (uint32_t i = 0; i < count; i++)
        supports[i] = unsorted[sorted[i].index];
}

static bool is_slope(const TpArcade *arcade, const TpSupport *support)
{
    TpVec2 normal = g_array_index(arcade->constraints, TpConstraint, support->constraint).normal;
    return normal.x * normal.y != 0;
}

static bool has_slopes(const TpArcade *arcade)
{
    for (guint i = 0; i < arcade->supports->len; i++) {
        if (is_slope(arcade, &g_array_index(arcade->supports, TpSupport, i)))
            return true;
    }
    return false;
}

/* Each one's `scratch` becomes the speed below which it counts as still. */
static void keep_velocities(TpArcade *arcade, const TpProblem *problem)
{
    TpMass *kept = tp_array_resize(arcade->velocities, problem->mass_count);
    for (uint32_t i = 0; i < problem->mass_count; i++)
        kept[i] = (TpMass){problem->masses[i].velocity, .scratch = STILL_SPEED};
    for (uint32_t i = 0; i < problem->support_count && problem->has_slopes; i++) {
        const TpSupport *support = &problem->supports[i];
        if (is_slope(arcade, support))
            kept[support->upper].scratch = kept[support->lower].scratch = STILL_SPEED_ON_SLOPE;
    }
}

static void solve(TpArcade *arcade)
{
    TpVec2 up = tp_vec2_normalize(tp_vec2_scale(arcade->gravity, -1));
    find_supports(arcade, up);
    TpProblem problem = {
        .masses = tp_array_items(arcade->masses, TpMass),
        .mass_count = arcade->masses->len,
        .constraints = tp_array_items(arcade->constraints, TpConstraint),
        .count = arcade->touching_count,
        .supports = tp_array_items(arcade->supports, TpSupport),
        .support_count = arcade->supports->len,
        .up = up,
        .has_slopes = has_slopes(arcade),
    };
    tp_solve_velocities(&problem);
    keep_velocities(arcade, &problem);

    TpConstraint *solved = tp_array_resize(arcade->spare_constraints, problem.count);
    for (uint32_t i = 0; i < problem.count; i++) {
        solved[i] = problem.constraints[i];
        problem.constraints[i].least_speed =
            g_array_index(arcade->meetings, TpMeeting, i).least_speed;
        problem.constraints[i].impulse = 0;
    }
    problem.count = arcade->constraints->len;
    tp_solve_motion(&problem);
    tp_arcade_sweep(arcade);
    tp_arcade_remember(arcade, solved);
}

/* Returns whether some body has been still for long enough to sleep. */
static bool move_bodies(TpArcade *arcade)
{
    TpBodies *bodies = &arcade->space->bodies;
    const uint32_t *mass_of_body = tp_array_items(arcade->mass_of_body, uint32_t);
    const TpMass *velocities = tp_array_items(arcade->velocities, TpMass);
    const TpMass *motions = tp_array_items(arcade->masses, TpMass);
    float dt = arcade->dt;
    float longest_still = 0;
    for (uint32_t i = 1, length = tp_bodies_length(bodies); i < length; i++) {
        TpBody *body = tp_body_at(bodies, i);
        uint32_t coming =
            MIN(mass_of_body[MIN(i + TP_FAR_LOOKAHEAD, length - 1)], arcade->moving_count);
        __builtin_prefetch(&velocities[coming]);
        __builtin_prefetch(&motions[coming]);
        tp_fetch_ahead(body, sizeof *body);
        if (!tp_body_is_dynamic(body) || body->is_asleep) {
            body->force = (TpVec2){0};
            continue;
        }
        /* Picked by index, since which bodies fly free cannot be predicted. */
        uint32_t mass = MIN(mass_of_body[i], arcade->moving_count);
        bool is_free = mass == arcade->moving_count;
        TpMass alone = {tp_arcade_free_velocity(arcade, body), .scratch = STILL_SPEED};
        const TpMass *kept = (const TpMass *[]){&velocities[mass], &alone}[is_free];
        TpVec2 motion = (const TpMass *[]){&motions[mass], &alone}[is_free]->velocity;
        TpVec2 velocity = kept->velocity;
        TpVec2 position = tp_vec2_add_scaled(body->position, motion, dt);
        float speed = tp_max(tp_max(fabsf(velocity.x), fabsf(velocity.y)),
                             tp_max(fabsf(motion.x), fabsf(motion.y)));
        if (G_UNLIKELY(!tp_vec2_within(position, TP_MAX_VALUE) ||
                       !tp_vec2_within(velocity, TP_MAX_VALUE))) {
            tp_complain(&bodies->complaints, TP_COMPLAINT_NUMBER, body->entity);
            position = body->position;
            velocity = (TpVec2){0};
        }
        body->moved = tp_vec2_subtract(position, body->position);
        body->position = position;
        body->velocity = velocity;
        body->force = (TpVec2){0};
        body->still_time =
            (body->still_time + dt) * (float)((speed < kept->scratch) & !body->traits.never_sleeps);
        longest_still = tp_max(longest_still, body->still_time);
    }
    return longest_still >= TP_TIME_TO_SLEEP;
}

void tp_arcade_step(TpArcade *arcade, TpVec2 gravity, float dt)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "arcade solver");
    arcade->gravity = gravity;
    arcade->dt = dt;
    tp_arcade_find_pairs(arcade);
    tp_arcade_make_constraints(arcade);
    solve(arcade);
    tp_bodies_forget_changes(&arcade->space->bodies);
    bool drowsy = move_bodies(arcade);
    if (++arcade->steps % STEPS_BETWEEN_ISLANDS == 0 && drowsy)
        tp_arcade_rest_islands(arcade);
}

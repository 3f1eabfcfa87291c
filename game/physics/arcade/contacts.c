/* The second stage: pairs become constraints, which start from what they came to in the last step.
 *
 * Only pairs that face each other for the whole step are taken here. A corner waits for the solved
 * motion. By then a body that slides along a floor no longer heads into it, so the seams of tiles
 * never snag. */
#include "physics/arcade/step.h"

/* A gap of this many tolerances still counts as touching, so that a contact does not flicker. */
#define NEAR 8
#define NEAR_ROUND 50

/* Undoing an overlap on a slope lifts a whole heap, which then falls. So some tolerances of it are
 * left, and the rest goes little by little. */
#define SLOPE_SLACK 10
#define SLOPE_CORRECTION 0.4f

/* An approach that this many steps of gravity could explain does not bounce. */
#define RESTING_KICKS 3

#define SAME_DIRECTION 0.9f

/* The smaller keeps the memory, so that no list is long. */
static inline bool owns(const TpMember *member, const TpMember *other)
{
    float size = member->solid.half.x + member->solid.half.y + member->solid.radius;
    float other_size = other->solid.half.x + other->solid.half.y + other->solid.radius;
    return (other->part == TP_TERRAIN) | (size < other_size) |
           ((size == other_size) & (member->part > other->part));
}

/* A part may touch several boxes of terrain on one side, and each memory is for one of them. */
static inline TpMemory recall(TpMemory *memories, const TpMember *first, const TpMember *second,
                              TpVec2 normal)
{
    bool is_first = owns(first, second);
    const TpMember *owner = is_first ? first : second;
    uint32_t other = (is_first ? second : first)->part;
    for (uint32_t next = owner->memory; next; next = memories[next - 1].next) {
        TpMemory *memory = &memories[next - 1];
        if (memory->other == other &&
            tp_vec2_dot(memory->normal, normal) * (is_first ? 1 : -1) > SAME_DIRECTION) {
            memory->other = UINT32_MAX;
            return *memory;
        }
    }
    return (TpMemory){.arrival = 1};
}

bool tp_arcade_passes(const TpArcade *arcade, const TpMember *first, const TpMember *second,
                      const TpHit *hit)
{
    const TpSpace *space = arcade->space;
    return (first->flags & TP_MEMBER_ONE_WAY &&
            tp_space_lets_through(space, tp_part_at(&space->bodies, first->part), hit->normal,
                                  -hit->gap)) ||
           (second->flags & TP_MEMBER_ONE_WAY &&
            tp_space_lets_through(space, tp_part_at(&space->bodies, second->part),
                                  tp_vec2_scale(hit->normal, -1), -hit->gap));
}

/* A body that arrived in the last step has waited out that step at the surface, and a velocity is
 * that of the middle of a step. Allowing for both keeps the height of a bounce. */
static float rebound_speed(const TpArcade *arcade, const TpMember *first, const TpMember *second,
                           TpVec2 normal, float approach, float arrival)
{
    float kicks[] = {tp_vec2_dot(tp_arcade_kick(arcade, first), normal),
                     tp_vec2_dot(tp_arcade_kick(arcade, second), normal)};
    float kick = kicks[0] - kicks[1];
    if (approach - kick <= RESTING_KICKS * tp_max(fabsf(kicks[0]), fabsf(kicks[1])))
        return 0;
    float impact = approach + (arrival - 1.5f) * kick;
    return tp_max(first->bounciness, second->bounciness) * impact - kick / 2;
}

static inline void fetch_member(const TpMember *members, uint32_t index)
{
    __builtin_prefetch(&members[index]);
    __builtin_prefetch(&members[index].memory);
}

void tp_arcade_make_constraints(TpArcade *arcade)
{
    const TpMember *members = tp_array_items(arcade->members, TpMember);
    const TpMass *masses = tp_array_items(arcade->masses, TpMass);
    TpMemory *memories = tp_array_items(arcade->memories, TpMemory);
    TpPair *pairs = tp_array_items(arcade->pairs, TpPair);
    uint32_t count = arcade->pairs->len;
    TpConstraint *constraints = tp_array_resize(arcade->constraints, count);
    TpMeeting *meetings = tp_array_resize(arcade->meetings, count);
    TpConstraint *apart = tp_array_resize(arcade->spare_constraints, count);
    TpMeeting *apart_meetings = tp_array_resize(arcade->spare_meetings, count);
    uint32_t touching = 0;
    uint32_t facing = 0;
    uint32_t left = 0;
    float dt = arcade->dt;
    float per_second = 1 / dt;

    for (uint32_t i = 0; i < count; i++) {
        TpPair pair = pairs[i];
        TpPair coming = pairs[MIN(i + TP_LOOKAHEAD, count - 1)];
        fetch_member(members, coming.first);
        fetch_member(members, coming.second);
        __builtin_prefetch(&masses[MIN(coming.first, arcade->moving_count)]);
        __builtin_prefetch(&masses[MIN(coming.second, arcade->moving_count)]);
        const TpMember *first = &members[pair.first];
        const TpMember *second = &members[pair.second];
        TpHit hit = tp_solids_closest(&first->solid, &second->solid);
        if (G_UNLIKELY(first->flags | second->flags)) {
            if (first->flags & second->flags & TP_MEMBER_FIRM || second->flags & TP_MEMBER_TRIGGER)
                continue;
            if (tp_arcade_passes(arcade, first, second, &hit)) {
                pairs[left++] = pair;
                continue;
            }
        }
        TpVec2 relative =
            tp_vec2_subtract(masses[second->mass].velocity, masses[first->mass].velocity);
        TpConstraint constraint = {first->mass, second->mass, hit.normal,
                                   tp_closing_speed(hit.gap, hit.tolerance, per_second)};
        TpMeeting meeting = {pair, constraint.least_speed};

        bool is_round = first->solid.radius + second->solid.radius > 0;
        if (is_round && hit.gap < 0 && hit.normal.x * hit.normal.y != 0)
            meeting.least_speed =
                tp_max(-hit.gap - SLOPE_SLACK * hit.tolerance, 0) * SLOPE_CORRECTION * per_second;
        if ((hit.gap <= (is_round ? NEAR_ROUND : NEAR) * hit.tolerance) &
            (!hit.at_corner | is_round)) {
            TpMemory memory = recall(memories, first, second, hit.normal);
            /* A circle rests on a corner only once it has really run into it. */
            if (!hit.at_corner || memory.normal.x * memory.normal.y != 0) {
                float approach = -tp_vec2_dot(relative, hit.normal);
                constraint.least_speed = tp_min(constraint.least_speed, 0);
                constraint.impulse = memory.impulse;
                constraint.friction = first->grip * second->grip;
                constraint.friction_impulse = memory.friction_impulse;
                if (first->bounciness + second->bounciness > 0 &&
                    approach > -constraint.least_speed) {
                    float rebound =
                        rebound_speed(arcade, first, second, hit.normal, approach, memory.arrival);
                    constraint.least_speed = rebound > 0 ? rebound : constraint.least_speed;
                }
                constraints[touching] = constraint;
                meetings[touching++] = meeting;
                continue;
            }
        }
        bool steady =
            !hit.at_corner & (fabsf(tp_vec2_cross(hit.normal, relative)) * dt < hit.leeway);
        apart[facing] = constraint;
        apart_meetings[facing] = meeting;
        facing += steady;
        pairs[left] = pair;
        left += !steady;
    }

    memcpy(constraints + touching, apart, facing * sizeof *apart);
    memcpy(meetings + touching, apart_meetings, facing * sizeof *apart_meetings);
    arcade->touching_count = touching;
    arcade->constraints->len = arcade->meetings->len = touching + facing;
    arcade->pairs->len = left;
}

/* Remembering */

static TpVec2 contact_point(const TpSolid *first, const TpSolid *second, TpVec2 normal)
{
    if (first->radius > 0)
        return tp_vec2_add_scaled(first->centre, normal, first->radius);
    if (second->radius > 0)
        return tp_vec2_add_scaled(second->centre, normal, -second->radius);
    return tp_box_centre(tp_box_common(tp_solid_bounds(first), tp_solid_bounds(second)));
}

/* Returns how many are listed. */
static uint32_t list_solved(TpArcade *arcade, const TpConstraint *solved, TpContact *contacts,
                            TpMemory *memories)
{
    const TpMember *members = tp_array_items(arcade->members, TpMember);
    const TpMass *motions = tp_array_items(arcade->masses, TpMass);
    const TpMass *velocities = tp_array_items(arcade->velocities, TpMass);
    const TpConstraint *constraints = tp_array_items(arcade->constraints, TpConstraint);
    const TpMeeting *meetings = tp_array_items(arcade->meetings, TpMeeting);
    float dt = arcade->dt;
    uint32_t count = 0;
    for (uint32_t i = 0, length = arcade->constraints->len; i < length; i++) {
        TpPair coming = meetings[MIN(i + TP_LOOKAHEAD, length - 1)].members;
        fetch_member(members, coming.first);
        fetch_member(members, coming.second);
        const TpConstraint *constraint = &constraints[i];
        const TpMember *first = &members[meetings[i].members.first];
        const TpMember *second = &members[meetings[i].members.second];
        TpVec2 normal = constraint->normal;
        TpVec2 first_motion = motions[constraint->first].velocity;
        TpVec2 second_motion = motions[constraint->second].velocity;
        float gap = (tp_vec2_dot(tp_vec2_subtract(second_motion, first_motion), normal) -
                     constraint->least_speed) *
                    dt;
        bool touched = i < arcade->touching_count;
        if (gap > tp_max(first->solid.tolerance, second->solid.tolerance) &&
            !(touched && solved[i].impulse > 0))
            continue;

        bool is_first = owns(first, second);
        TpMemory memory = {(is_first ? second : first)->part, 0,
                           tp_vec2_scale(normal, is_first ? 1 : -1), .arrival = 1};
        if (!touched) {
            float speed = tp_vec2_dot(tp_vec2_subtract(velocities[constraint->second].velocity,
                                                       velocities[constraint->first].velocity),
                                      normal);
            memory.arrival = tp_clamp(constraint->least_speed / speed, 0, 1);
        } else if (solved[i].least_speed <= 0) {
            memory.impulse = solved[i].impulse;
            memory.friction_impulse = solved[i].friction_impulse;
        }
        TpSolid ends[] = {first->solid, second->solid};
        ends[0].centre = tp_vec2_add_scaled(ends[0].centre, first_motion, dt);
        ends[1].centre = tp_vec2_add_scaled(ends[1].centre, second_motion, dt);
        contacts[count] = (TpContact){(is_first ? first : second)->part, memory.other,
                                      memory.normal, contact_point(&ends[0], &ends[1], normal)};
        memories[count++] = memory;
    }
    return count;
}

void tp_arcade_remember(TpArcade *arcade, const TpConstraint *solved)
{
    TpSpace *space = arcade->space;
    GArray *before = arcade->memories;
    uint32_t most = arcade->constraints->len + before->len;
    TpContact *contacts = tp_array_resize(space->contacts, most);
    TpMemory *memories = tp_array_resize(arcade->spare_memories, most);
    uint32_t count = list_solved(arcade, solved, contacts, memories);

    const uint8_t *is_awake = tp_array_items(arcade->is_awake, uint8_t);
    for (uint32_t i = 0; i < before->len && space->bodies.sleepers > 0; i++) {
        const TpContact *contact = &g_array_index(space->last_contacts, TpContact, i);
        if (!is_awake[contact->first] && !is_awake[contact->second] &&
            tp_space_contact_rests(space, contact)) {
            contacts[count] = *contact;
            memories[count++] = g_array_index(before, TpMemory, i);
        }
    }

    uint32_t *first_memory = tp_array_items(arcade->first_memory, uint32_t);
    memset(first_memory, 0, arcade->first_memory->len * sizeof *first_memory);
    for (uint32_t i = 0; i < count; i++) {
        memories[i].next = first_memory[contacts[i].first];
        first_memory[contacts[i].first] = i + 1;
    }
    arcade->memories = arcade->spare_memories;
    arcade->spare_memories = before;
    arcade->memories->len = space->contacts->len = count;
}

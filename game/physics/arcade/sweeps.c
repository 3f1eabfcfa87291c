/* Stops the solved motion at what the constraints left out: corners, what a fast body only passes
 * the side of, and whatever is in the way of a body that was struck in this very step. */
#include "physics/arcade/step.h"

#define ROUNDS 3
#define MAX_SLIDES 4

static TpVec2 motion_of(const TpArcade *arcade, const TpMember *member)
{
    return tp_vec2_scale(g_array_index(arcade->masses, TpMass, member->mass).velocity, arcade->dt);
}

/* Whether they would end the step in or through each other. */
static inline bool collide(const TpArcade *arcade, const TpMember *first, const TpMember *second,
                           TpHit *hit)
{
    TpVec2 motion = tp_vec2_subtract(motion_of(arcade, second), motion_of(arcade, first));
    *hit = tp_solids_closest(&first->solid, &second->solid);
    if (hit->gap + tp_vec2_dot(motion, hit->normal) >= -hit->tolerance)
        return false;
    return tp_solids_meet(&first->solid, &second->solid, motion, hit) &&
           hit->gap + tp_vec2_dot(motion, hit->normal) < -hit->tolerance &&
           !tp_arcade_passes(arcade, first, second, hit);
}

static void add_constraint(TpArcade *arcade, TpPair pair, const TpHit *hit)
{
    TpMember *first = &g_array_index(arcade->members, TpMember, pair.first);
    TpMember *second = &g_array_index(arcade->members, TpMember, pair.second);
    first->flags |= TP_MEMBER_DEFLECTED;
    second->flags |= TP_MEMBER_DEFLECTED;
    float least_speed = tp_closing_speed(hit->gap, hit->tolerance, 1 / arcade->dt);
    tp_array_add(arcade->constraints, TpConstraint, first->mass, second->mass, hit->normal,
                 least_speed);
    tp_array_add(arcade->meetings, TpMeeting, pair, least_speed);
}

typedef struct {
    uint32_t pair;
    TpHit hit;
} Collision;

/* Each body takes only the first thing that it meets, which may turn it away from the rest.
 * Returns whether anything was met. */
static bool take_round(TpArcade *arcade, int round)
{
    const TpMember *members = tp_array_items(arcade->members, TpMember);
    TpMass *masses = tp_array_items(arcade->masses, TpMass);
    TpPair *pairs = tp_array_items(arcade->pairs, TpPair);
    Collision *collisions = tp_arcade_scratch(arcade, arcade->pairs->len * sizeof(Collision));
    uint32_t count = 0;
    for (uint32_t i = 0; i < arcade->pairs->len; i++) {
        const TpMember *first = &members[pairs[i].first];
        const TpMember *second = &members[pairs[i].second];
        if (round > 0 &&
            (!((first->flags | second->flags) & TP_MEMBER_DEFLECTED) || first == second))
            continue;
        collisions[count].pair = i;
        count += collide(arcade, first, second, &collisions[count].hit);
    }

    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            TpPair pair = pairs[collisions[i].pair];
            TpMass *ends[] = {&masses[members[pair.first].mass],
                              &masses[members[pair.second].mass]};
            for (int side = 0; side < 2; side++) {
                bool counts = pass > 0 && ends[side]->inverse_mass > 0;
                ends[side]->scratch =
                    counts ? tp_min(ends[side]->scratch, collisions[i].hit.time) : INFINITY;
            }
        }
    }
    uint32_t start = arcade->constraints->len;
    for (uint32_t i = 0; i < count; i++) {
        TpPair *pair = &pairs[collisions[i].pair];
        float first_time = tp_min(masses[members[pair->first].mass].scratch,
                                  masses[members[pair->second].mass].scratch);
        if (collisions[i].hit.time <= first_time || round == ROUNDS - 1) {
            add_constraint(arcade, *pair, &collisions[i].hit);
            pair->second = pair->first;
        }
    }
    tp_push_apart(masses, tp_array_items(arcade->constraints, TpConstraint) + start,
                  arcade->constraints->len - start);
    return count > 0;
}

/* Walls have the last word: what is pressed into one by a heavier body stays outside it. */
static void hold_walls(TpArcade *arcade)
{
    TpMass *masses = tp_array_items(arcade->masses, TpMass);
    TpConstraint *constraints = tp_array_items(arcade->constraints, TpConstraint);
    for (uint32_t i = 0, count = arcade->constraints->len; i < count; i++) {
        if (constraints[i].second == arcade->moving_count)
            tp_push_apart(masses, &constraints[i], 1);
    }
}

/* Runaways */

/* Appends to the members all that may be in the way of one of them. */
static void gather_obstacles(TpArcade *arcade, uint32_t runaway, TpBox path)
{
    TpSpace *space = arcade->space;
    TpMember member = g_array_index(arcade->members, TpMember, runaway);
    const TpPart *part = tp_part_at(&space->bodies, member.part);
    const TpGrid *grids[] = {space->resting, space->moving};
    for (size_t i = 0; i < G_N_ELEMENTS(grids); i++) {
        tp_grid_find_box(grids[i], path, space->pairs);
        for (guint j = 0; j < space->pairs->len; j++) {
            uint32_t rank = g_array_index(space->pairs, TpPair, j).second;
            const TpPart *other = tp_part_at(&space->bodies, tp_grid_ids(grids[i])[rank]);
            if (other->is_trigger || !tp_parts_agree(part, other))
                continue;
            TpMember obstacle = i == 0
                                    ? tp_arcade_resting_member(arcade, tp_grid_ids(grids[i])[rank])
                                    : tp_arcade_moving_member(arcade, rank);
            /* Those that it was paired with have been solved. */
            if (obstacle.flags & TP_MEMBER_FIRM ||
                !tp_boxes_overlap(tp_grid_box(space->moving, rank),
                                  tp_arcade_path(arcade, runaway)))
                g_array_append_val(arcade->members, obstacle);
        }
    }
    if (member.flags & TP_MEMBER_BURIED ||
        !tp_parts_agree(part, tp_part_at(&space->bodies, TP_TERRAIN)))
        return;
    tp_terrain_boxes(&space->terrain, path, space->cells);
    for (guint i = 0; i < space->cells->len; i++) {
        TpMember cells = tp_arcade_terrain_member(arcade, g_array_index(space->cells, TpBox, i));
        g_array_append_val(arcade->members, cells);
    }
}

/* It slides along what it meets, and pushes nothing: the impulse comes with the next step. */
static void stop_runaway(TpArcade *arcade, uint32_t index)
{
    TpMember member = g_array_index(arcade->members, TpMember, index);
    uint32_t start = arcade->members->len;
    gather_obstacles(arcade, index,
                     tp_box_sweep(tp_solid_bounds(&member.solid), motion_of(arcade, &member)));
    TpVec2 *velocity = &g_array_index(arcade->masses, TpMass, member.mass).velocity;
    TpBox range = tp_box_sweep((TpBox){0}, *velocity);
    for (int slide = 0; slide <= MAX_SLIDES; slide++) {
        TpHit first = {.time = INFINITY};
        uint32_t struck = 0;
        for (uint32_t i = start; i < arcade->members->len; i++) {
            TpHit hit;
            if (collide(arcade, &member, &g_array_index(arcade->members, TpMember, i), &hit) &&
                hit.time < first.time) {
                first = hit;
                struck = i;
            }
        }
        if (!struck)
            return;
        if (slide == MAX_SLIDES) {
            *velocity = tp_vec2_scale(*velocity, tp_max(first.time, 0));
            return;
        }
        TpVec2 relative =
            tp_vec2_subtract(motion_of(arcade, &g_array_index(arcade->members, TpMember, struck)),
                             motion_of(arcade, &member));
        TpVec2 slid =
            tp_vec2_add_scaled(*velocity, first.normal,
                               (first.gap + tp_vec2_dot(relative, first.normal)) / arcade->dt);
        /* It has looked no further than its path. */
        *velocity = (TpVec2){tp_clamp(slid.x, range.min.x, range.max.x),
                             tp_clamp(slid.y, range.min.y, range.max.y)};
        add_constraint(arcade, (TpPair){index, struck}, &first);
    }
}

/* One that overshoots by less than its thickness is pushed back the right way by the next step. */
static void stop_runaways(TpArcade *arcade)
{
    for (uint32_t index = 0; index < arcade->moving_count; index++) {
        const TpMember *member = &g_array_index(arcade->members, TpMember, index);
        TpVec2 motion = motion_of(arcade, member);
        float thickness = tp_solid_thickness(&member->solid);
        if (G_UNLIKELY(member->flags & TP_MEMBER_BURIED)) {
            TpVec2 *velocity = &g_array_index(arcade->masses, TpMass, member->mass).velocity;
            float most = TP_BURIED_MOTION / arcade->dt;
            *velocity =
                (TpVec2){tp_clamp(velocity->x, -most, most), tp_clamp(velocity->y, -most, most)};
        }
        if (tp_vec2_within(motion, thickness) || member->flags & TP_MEMBER_FIRM)
            continue;
        TpBox end = tp_box_move(tp_solid_bounds(&member->solid), motion);
        TpBox searched = tp_box_grow(tp_arcade_path(arcade, index), thickness / 2);
        if (member->flags & TP_MEMBER_DEFLECTED || end.min.x < searched.min.x ||
            end.min.y < searched.min.y || end.max.x > searched.max.x || end.max.y > searched.max.y)
            stop_runaway(arcade, index);
    }
}

void tp_arcade_sweep(TpArcade *arcade)
{
    for (int round = 0; round < ROUNDS && take_round(arcade, round);)
        round++;
    hold_walls(arcade);
    stop_runaways(arcade);
}

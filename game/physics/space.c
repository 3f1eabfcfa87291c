#include "physics/space.h"

/* Box2D lets bodies rest this far apart. */
#define WAKE_BORDER 1.0f

#define TOUCH_GAP 0.01f
#define ONE_WAY_SLOPE 0.5f /* the cosine of the steepest side that holds */
#define ONE_WAY_DEPTH 0.5f

void tp_space_init(TpSpace *space, TpWorld *world, TpSolver solver)
{
    *space = (TpSpace){
        .resting = tp_grid_new(),
        .moving = tp_grid_new(),
        .resting_parts = tp_array_new(uint32_t),
        .contacts = tp_array_new(TpContact),
        .last_contacts = tp_array_new(TpContact),
        .items = tp_array_new(TpGridItem),
        .pairs = tp_array_new(TpPair),
        .found = tp_array_new(uint32_t),
        .cells = tp_array_new(TpBox),
    };
    tp_bodies_init(&space->bodies, world, solver);
}

void tp_space_clear(TpSpace *space)
{
    tp_bodies_clear(&space->bodies);
    tp_grid_free(space->resting);
    tp_grid_free(space->moving);
    g_array_unref(space->resting_parts);
    g_array_unref(space->contacts);
    g_array_unref(space->last_contacts);
    g_array_unref(space->items);
    g_array_unref(space->pairs);
    g_array_unref(space->found);
    g_array_unref(space->cells);
}

static void list_resting(TpSpace *space)
{
    const TpBodies *bodies = &space->bodies;
    uint32_t *parts = tp_array_resize(space->resting_parts, bodies->parts->len);
    uint32_t count = 0;
    for (uint32_t i = 1; i < bodies->parts->len; i++) {
        const TpPart *part = tp_part_at(bodies, i);
        const TpBody *body = tp_body_at(bodies, part->body);
        tp_fetch_ahead(part, sizeof *part);
        tp_fetch_ahead(body, sizeof *body);
        parts[count] = i;
        count += tp_body_is_resting(body);
    }
    space->resting_parts->len = count;
}

/* The more bodies there are, the more often one wakes, so that must not cost a look at them all. */
void tp_space_index_resting(TpSpace *space)
{
    TpBodies *bodies = &space->bodies;
    if (bodies->resting_stale)
        list_resting(space);
    else if (!bodies->some_woke)
        return;
    bodies->resting_stale = bodies->some_woke = false;

    uint32_t *parts = tp_array_items(space->resting_parts, uint32_t);
    TpGridItem *items = tp_array_resize(space->items, space->resting_parts->len);
    uint32_t count = 0;
    space->resting_triggers = 0;
    for (guint i = 0; i < space->resting_parts->len; i++) {
        const TpPart *part = tp_part_at(bodies, parts[i]);
        if (part->is_gone || !tp_body_is_resting(tp_body_at(bodies, part->body)))
            continue;
        items[count] = (TpGridItem){tp_part_bounds(bodies, part), part->layer, part->mask,
                                    part->body, parts[i]};
        parts[count++] = parts[i];
        space->resting_triggers += part->is_trigger;
    }
    space->resting_parts->len = count;
    tp_grid_fill(space->resting, items, count);
}

static void index_moving(TpSpace *space)
{
    const TpBodies *bodies = &space->bodies;
    TpGridItem *items = tp_array_resize(space->items, bodies->parts->len);
    uint32_t count = 0;
    for (uint32_t i = 1; i < bodies->parts->len; i++) {
        const TpPart *part = tp_part_at(bodies, i);
        const TpBody *body = tp_body_at(bodies, part->body);
        if (part->is_gone || tp_body_is_resting(body))
            continue;
        TpBox path = tp_box_sweep(tp_part_bounds(bodies, part), tp_vec2_scale(body->moved, -1));
        items[count++] =
            (TpGridItem){tp_box_grow(path, TOUCH_GAP), part->layer, part->mask, part->body, i};
    }
    tp_grid_fill(space->moving, items, count);
}

void tp_space_index(TpSpace *space)
{
    tp_space_index_resting(space);
    if (space->bodies.moving_stale)
        index_moving(space);
    space->bodies.moving_stale = false;
}

static void find_in(TpSpace *space, const TpGrid *grid, TpBox box)
{
    tp_grid_find_box(grid, box, space->pairs);
    uint32_t start = space->found->len;
    uint32_t *found = tp_array_resize(space->found, start + space->pairs->len);
    for (guint i = 0; i < space->pairs->len; i++)
        found[start + i] = tp_grid_ids(grid)[g_array_index(space->pairs, TpPair, i).second];
}

const GArray *tp_space_find(TpSpace *space, TpBox box)
{
    space->found->len = 0;
    find_in(space, space->resting, box);
    find_in(space, space->moving, box);
    return space->found;
}

void tp_space_wake_disturbed(TpSpace *space)
{
    TpBodies *bodies = &space->bodies;
    if (bodies->disturbed->len > 0 && bodies->sleepers > 0)
        tp_space_index_resting(space);
    for (guint i = 0; i < bodies->disturbed->len && bodies->sleepers > 0; i++) {
        space->found->len = 0;
        find_in(space, space->resting,
                tp_box_grow(g_array_index(bodies->disturbed, TpBox, i), WAKE_BORDER));
        for (guint j = 0; j < space->found->len; j++) {
            uint32_t body = tp_part_at(bodies, g_array_index(space->found, uint32_t, j))->body;
            tp_bodies_wake(bodies, body);
            tp_body_at(bodies, body)->still_time = 0;
        }
    }
    bodies->disturbed->len = 0;
}

bool tp_space_lets_through(const TpSpace *space, const TpPart *part, TpVec2 normal, float depth)
{
    bool is_edge = part->outline && part->outline->count == 2;
    if (!part->is_one_way && !is_edge)
        return false;
    TpVec2 turn = tp_turn(part->is_upright ? 0 : tp_body_at(&space->bodies, part->body)->rotation);
    if (is_edge) {
        TpVec2 along = tp_vec2_subtract(part->outline->points[1], part->outline->points[0]);
        if (tp_vec2_cross(normal, tp_vec2_turn(along, turn)) < 0)
            return true;
    }
    return part->is_one_way && (depth > ONE_WAY_DEPTH ||
                                tp_vec2_dot(normal, (TpVec2){-turn.y, turn.x}) < ONE_WAY_SLOPE);
}

bool tp_space_contact_rests(const TpSpace *space, const TpContact *contact)
{
    const TpBodies *bodies = &space->bodies;
    const TpPart *first = tp_part_at(bodies, contact->first);
    const TpPart *second = tp_part_at(bodies, contact->second);
    const TpBody *a = tp_body_at(bodies, first->body);
    const TpBody *b = tp_body_at(bodies, second->body);
    return (a->is_asleep || b->is_asleep) && !first->is_gone && !second->is_gone &&
           (a->is_asleep || !tp_body_is_dynamic(a)) && (b->is_asleep || !tp_body_is_dynamic(b));
}

/* Overlaps */

/* Along their paths, so that nothing jumps a thin trigger. */
static void notice(TpSpace *space, uint32_t first, uint32_t second)
{
    const TpBodies *bodies = &space->bodies;
    const TpPart *parts[] = {tp_part_at(bodies, first), tp_part_at(bodies, second)};
    const TpBody *a = tp_body_at(bodies, parts[0]->body);
    const TpBody *b = tp_body_at(bodies, parts[1]->body);
    if (!parts[0]->is_trigger && !parts[1]->is_trigger &&
        (tp_body_is_dynamic(a) || tp_body_is_dynamic(b)))
        return;
    TpConvex obstacle = tp_part_convex(bodies, parts[0]);
    TpConvex shape = tp_part_convex(bodies, parts[1]);
    TpApproach approach = tp_convex_approach(&shape, &obstacle);
    if (approach.gap > TOUCH_GAP) {
        TpVec2 motion = tp_vec2_subtract(b->moved, a->moved);
        shape = tp_convex_place(&shape, tp_turn(0), tp_vec2_scale(motion, -1));
        /* What began the step inside was noticed then, and has left. */
        if (!tp_convex_cast(&shape, motion, &obstacle, 0, &approach) || approach.gap < -TOUCH_GAP ||
            approach.fraction == 0)
            return;
    }
    tp_array_add(space->contacts, TpContact, first, second, approach.normal, approach.point);
}

static bool is_watcher(const TpBodies *bodies, const TpPart *part)
{
    return part->is_trigger || tp_body_at(bodies, part->body)->traits.kind == TP_BODY_KINEMATIC;
}

static void notice_moving_watchers(TpSpace *space)
{
    const TpBodies *bodies = &space->bodies;
    for (uint32_t rank = 0; rank < tp_grid_count(space->moving); rank++) {
        uint32_t index = tp_grid_ids(space->moving)[rank];
        const TpPart *part = tp_part_at(bodies, index);
        if (!is_watcher(bodies, part))
            continue;
        if (space->contacts->len > TP_MAX_PAIRS(bodies->parts->len)) {
            tp_complain(&space->bodies.complaints, TP_COMPLAINT_CROWD, part->entity);
            return;
        }
        const GArray *found = tp_space_find(space, tp_grid_box(space->moving, rank));
        for (guint i = 0; i < found->len; i++) {
            uint32_t other_index = g_array_index(found, uint32_t, i);
            const TpPart *other = tp_part_at(bodies, other_index);
            bool will_look = other_index > index && is_watcher(bodies, other) &&
                             !tp_body_is_resting(tp_body_at(bodies, other->body));
            if (!will_look && tp_parts_agree(part, other))
                notice(space, index, other_index);
        }
    }
}

static void notice_resting_triggers(TpSpace *space)
{
    TpBodies *bodies = &space->bodies;
    if (!tp_grid_find_pairs(space->moving, space->resting, TP_MAX_PAIRS(bodies->parts->len),
                            space->pairs))
        tp_complain(&bodies->complaints, TP_COMPLAINT_CROWD, 0);
    for (guint i = 0; i < space->pairs->len; i++) {
        TpPair pair = g_array_index(space->pairs, TpPair, i);
        uint32_t mover = tp_grid_ids(space->moving)[pair.first];
        uint32_t trigger = tp_grid_ids(space->resting)[pair.second];
        if (tp_part_at(bodies, trigger)->is_trigger &&
            !is_watcher(bodies, tp_part_at(bodies, mover)))
            notice(space, trigger, mover);
    }
}

/* Neither search finds two that both rest. */
static void keep_resting_overlaps(TpSpace *space)
{
    const TpBodies *bodies = &space->bodies;
    for (guint i = 0; i < space->last_contacts->len; i++) {
        const TpContact *contact = &g_array_index(space->last_contacts, TpContact, i);
        const TpPart *first = tp_part_at(bodies, contact->first);
        const TpPart *second = tp_part_at(bodies, contact->second);
        if ((first->is_trigger || second->is_trigger) && tp_space_contact_rests(space, contact) &&
            tp_body_is_resting(tp_body_at(bodies, first->body)) &&
            tp_body_is_resting(tp_body_at(bodies, second->body)))
            g_array_append_vals(space->contacts, contact, 1);
    }
}

void tp_space_notice_overlaps(TpSpace *space)
{
    if (space->bodies.triggers == 0 && space->bodies.kinematics == 0)
        return;
    tp_space_index(space);
    notice_moving_watchers(space);
    if (space->resting_triggers > 0) {
        notice_resting_triggers(space);
        keep_resting_overlaps(space);
    }
}

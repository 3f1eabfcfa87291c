#include "physics/bodies.h"

void tp_table_init(TpTable *table, size_t element_size)
{
    *table = (TpTable){g_array_new(false, true, element_size),
                       g_array_new(false, true, sizeof(uint32_t)), tp_array_new(uint32_t)};
    g_array_set_size(table->elements, 1);
}

void tp_table_clear(TpTable *table)
{
    g_array_unref(table->elements);
    g_array_unref(table->by_slot);
    g_array_unref(table->unused);
}

static void *element_at(const TpTable *table, uint32_t index)
{
    return table->elements->data + (size_t)index * g_array_get_element_size(table->elements);
}

uint32_t tp_table_add(TpTable *table, TpEntity entity)
{
    uint32_t index = table->elements->len;
    if (table->unused->len > 0)
        index = g_array_index(table->unused, uint32_t, --table->unused->len);
    else
        g_array_set_size(table->elements, index + 1);
    *(TpEntity *)element_at(table, index) = entity;

    uint32_t slot = (uint32_t)entity;
    if (slot >= table->by_slot->len)
        g_array_set_size(table->by_slot, slot + 1);
    g_array_index(table->by_slot, uint32_t, slot) = index;
    return index;
}

void tp_table_remove(TpTable *table, uint32_t index)
{
    memset(element_at(table, index), 0, g_array_get_element_size(table->elements));
    g_array_append_val(table->unused, index);
}

bool tp_table_all_seen(const TpTable *table)
{
    return table->seen == table->elements->len - 1 - table->unused->len;
}

void tp_bodies_init(TpBodies *bodies, TpWorld *world, TpSolver solver)
{
    *bodies = (TpBodies){
        .world = world,
        .solver = solver,
        .complaints = {world},
        .changed = tp_array_new(uint32_t),
        .dropped_bodies = tp_array_new(uint32_t),
        .dropped_parts = tp_array_new(uint32_t),
        .disturbed = tp_array_new(TpBox),
    };
    tp_table_init(&bodies->table, sizeof(TpBody));
    tp_colliders_init(bodies);
}

void tp_bodies_clear(TpBodies *bodies)
{
    tp_colliders_clear(bodies);
    tp_table_clear(&bodies->table);
    g_array_unref(bodies->changed);
    g_array_unref(bodies->dropped_bodies);
    g_array_unref(bodies->dropped_parts);
    g_array_unref(bodies->disturbed);
}

float tp_clamp_mass(TpBodies *bodies, float mass, TpEntity entity)
{
    if (mass >= TP_MIN_MASS && mass <= TP_MAX_VALUE)
        return mass;
    tp_complain(&bodies->complaints, TP_COMPLAINT_MASS, entity);
    return mass > TP_MAX_VALUE ? TP_MAX_VALUE : TP_MIN_MASS;
}

/* Changes */

void tp_bodies_change(TpBodies *bodies, uint32_t index, TpChange change)
{
    TpBody *body = tp_body_at(bodies, index);
    if (body->changes == 0)
        g_array_append_val(bodies->changed, index);
    body->changes |= change;
    if (change & (TP_CHANGE_POSE | TP_CHANGE_PARTS))
        *(tp_body_is_resting(body) ? &bodies->resting_stale : &bodies->moving_stale) = true;
}

void tp_bodies_wake(TpBodies *bodies, uint32_t index)
{
    for (TpBody *body; (body = tp_body_at(bodies, index))->is_asleep;) {
        body->is_asleep = false;
        bodies->sleepers--;
        bodies->some_woke = bodies->moving_stale = true;
        tp_bodies_change(bodies, index, TP_CHANGE_AWAKE);
        index = body->next_in_island;
    }
}

void tp_bodies_disturb_around(TpBodies *bodies, uint32_t index)
{
    if (bodies->sleepers == 0)
        return;
    TpBox bounds = tp_body_bounds(bodies, index, true);
    if (bounds.min.x <= bounds.max.x)
        g_array_append_val(bodies->disturbed, bounds);
}

void tp_bodies_forget_changes(TpBodies *bodies)
{
    for (guint i = 0; i < bodies->changed->len; i++)
        tp_body_at(bodies, g_array_index(bodies->changed, uint32_t, i))->changes = 0;
    bodies->changed->len = bodies->dropped_bodies->len = bodies->dropped_parts->len = 0;

    for (size_t age = G_N_ELEMENTS(bodies->gone_parts) - 1; age > 0; age--) {
        GArray *younger = bodies->gone_parts[age - 1];
        g_array_append_vals(bodies->gone_parts[age], younger->data, younger->len);
        younger->len = 0;
    }
}

/* Parts */

TpConvex tp_part_outline(const TpPart *part)
{
    if (part->outline)
        return *part->outline;
    if (part->radius > 0)
        return (TpConvex){{part->offset}, 1, part->radius};
    return tp_convex_from_box(tp_box_around(part->offset, part->half));
}

TpConvex tp_part_convex(const TpBodies *bodies, const TpPart *part)
{
    const TpBody *body = tp_body_at(bodies, part->body);
    TpConvex outline = tp_part_outline(part);
    TpVec2 turn = tp_turn(body->rotation);
    if (!part->is_upright)
        return tp_convex_place(&outline, turn, body->position);
    TpVec2 swing = tp_vec2_subtract(tp_vec2_turn(part->offset, turn), part->offset);
    return tp_convex_place(&outline, tp_turn(0), tp_vec2_add(body->position, swing));
}

TpBox tp_part_turned_bounds(const TpBodies *bodies, const TpPart *part)
{
    TpConvex convex = tp_part_convex(bodies, part);
    return tp_convex_bounds(&convex);
}

TpBox tp_body_bounds(const TpBodies *bodies, uint32_t index, bool with_triggers)
{
    TpBox bounds = TP_NO_BOX;
    for (uint32_t i = tp_body_at(bodies, index)->first_part; i; i = tp_next_part(bodies, i)) {
        if (with_triggers || !tp_part_at(bodies, i)->is_trigger)
            bounds = tp_box_join(bounds, tp_part_bounds(bodies, tp_part_at(bodies, i)));
    }
    return bounds;
}

#include "physics/arcade/step.h"

/* A forest in which bodies that touch have the same root. */
static uint32_t root_of(uint32_t *parents, uint32_t body)
{
    while (parents[body] != body) {
        parents[body] = parents[parents[body]];
        body = parents[body];
    }
    return body;
}

/* The lesser root stays, so all that is restless ends up under body 0. */
static void join(uint32_t *parents, uint32_t first, uint32_t second)
{
    first = root_of(parents, first);
    second = root_of(parents, second);
    parents[MAX(first, second)] = MIN(first, second);
}

static bool is_restless(const TpBody *body)
{
    if (tp_body_is_dynamic(body))
        return !body->is_asleep && body->still_time < TP_TIME_TO_SLEEP;
    return !tp_vec2_is_zero(body->velocity);
}

void tp_arcade_rest_islands(TpArcade *arcade)
{
    TpSpace *space = arcade->space;
    TpBodies *bodies = &space->bodies;
    uint32_t length = tp_bodies_length(bodies);
    uint32_t *parents = tp_arcade_scratch(arcade, length * (sizeof(uint32_t) + sizeof(bool)));
    bool *is_fixed = (bool *)(parents + length);
    for (uint32_t i = 0; i < length; i++) {
        const TpBody *body = tp_body_at(bodies, i);
        tp_fetch_ahead(body, sizeof *body);
        parents[i] = is_restless(body) ? 0 : i;
        is_fixed[i] = !is_restless(body) && (!tp_body_is_dynamic(body) || body->is_asleep);
    }
    for (guint i = 0; i < space->contacts->len; i++) {
        const TpContact *contact = &g_array_index(space->contacts, TpContact, i);
        uint32_t first = tp_part_at(bodies, contact->first)->body;
        uint32_t second = tp_part_at(bodies, contact->second)->body;
        if (!is_fixed[first] && !is_fixed[second])
            join(parents, first, second);
    }

    for (uint32_t i = 1; i < length; i++) {
        uint32_t root = root_of(parents, i);
        if (root == 0 || is_fixed[i])
            continue;
        TpBody *body = tp_body_at(bodies, i);
        body->is_asleep = true;
        body->velocity = body->moved = (TpVec2){0};
        body->next_in_island = root == i ? i : tp_body_at(bodies, root)->next_in_island;
        tp_body_at(bodies, root)->next_in_island = i;
        bodies->sleepers++;
        bodies->resting_stale = true;
    }
}

/* Contacts, sleep and events. Only pairs with something awake or edited in them are tested; the
 * others keep the contact that they had. Bodies that push each other are an island, which sleeps
 * and wakes as one. ODE's own sleep is not used: it wakes a body after its support was left out of
 * the step, and lets it sink. */
#include "physics/3d/solver.h"
#include "physics/sort.h"

#define AHEAD 8 /* pairs, for fetching into the cache */

/* Sleep */

void tp_body3d_wake(TpBody3D *body)
{
    body->still_time = 0;
    if (!body->is_dynamic)
        body->is_asleep = false;
    for (TpBody3D *each = body; each->is_asleep; each = each->island) {
        each->is_asleep = false;
        each->still_time = 0;
        tp_ode_set_awake(each->solid, true);
    }
}

static TpBody3D *root_of(TpBody3D *body)
{
    while (body->island != body)
        body = body->island = body->island->island;
    return body;
}

static bool is_awake_dynamic(const TpBody3D *body)
{
    return body->is_dynamic && !body->is_asleep;
}

void tp_physics3d_settle(TpPhysics3D *physics)
{
    TpBody3D **bodies = (TpBody3D **)physics->bodies.all->pdata;
    guint count = physics->bodies.all->len;
    for (guint i = 0; i < count; i++) {
        if (is_awake_dynamic(bodies[i]))
            bodies[i]->island = bodies[i];
    }
    /* The root of an island is the one in it that has been still for the shortest time. */
    const TpOdePair *links = tp_array_items(physics->links, TpOdePair);
    for (guint i = 0; i < physics->links->len; i++) {
        TpBody3D *first = root_of(links[i].first);
        TpBody3D *second = root_of(links[i].second);
        if (first->still_time < second->still_time)
            second->island = first;
        else
            first->island = second;
    }

    g_autoptr(GArray) drowsy = tp_array_new(TpOdePair);
    for (guint i = 0; i < count; i++) {
        if (is_awake_dynamic(bodies[i]) && root_of(bodies[i])->still_time >= TP_TIME_TO_SLEEP_3D)
            tp_array_add(drowsy, TpOdePair, bodies[i], root_of(bodies[i]));
    }
    for (guint i = 0; i < drowsy->len; i++) {
        TpBody3D *body = g_array_index(drowsy, TpOdePair, i).first;
        TpBody3D *root = g_array_index(drowsy, TpOdePair, i).second;
        if (body != root) {
            body->island = root->island;
            root->island = body;
        }
        RigidBody3D *rigid = tp_get(physics->world, body->member.entity, RigidBody3D);
        rigid->velocity = rigid->angular_velocity = (TpVec3){0};
        memcpy(&body->rigid, rigid, sizeof *rigid);
        tp_ode_set_motion(body->solid, (TpOdeMotion){0});
        tp_ode_set_awake(body->solid, false);
        body->is_asleep = true;
    }
}

/* Contacts */

static bool is_active(const TpPart3D *part)
{
    return part->is_edited || (part->body && !part->body->is_asleep);
}

static bool has_left(const TpPart3D *part)
{
    return !part || part->is_edited ||
           (part->body && !part->body->is_dynamic && part->body->is_edited);
}

static void wake_what_lost_its_support(TpPhysics3D *physics)
{
    for (guint i = 0; i < physics->last_contacts->len; i++) {
        const TpTouch3D *contact = &g_array_index(physics->last_contacts, TpTouch3D, i);
        TpPart3D *parts[] = {tp_roster3d_find(&physics->parts, contact->first),
                             tp_roster3d_find(&physics->parts, contact->second)};
        for (int side = 0; side < 2 && !contact->is_trigger; side++) {
            TpBody3D *body = parts[side] ? parts[side]->body : NULL;
            if (tp_body3d_is_dynamic(body) && body->is_asleep && has_left(parts[!side]))
                tp_body3d_wake(body);
        }
    }
}

/* Returns whether it woke. */
static bool feel_push(TpBody3D *body, const TpBody3D *other)
{
    if (!tp_body3d_is_dynamic(body))
        return false;
    body->is_touching = true;
    bool was_asleep = body->is_asleep;
    if (was_asleep || (other && !other->is_dynamic && !other->is_asleep))
        tp_body3d_wake(body);
    return was_asleep;
}

/* Returns whether it woke a body. */
static bool collide_pair(TpPhysics3D *physics, const TpPart3D *first, const TpPart3D *second)
{
    bool is_trigger = first->collider.is_trigger || second->collider.is_trigger;
    int dynamic = tp_body3d_is_dynamic(first->body) + tp_body3d_is_dynamic(second->body);
    bool pushes = dynamic > 0 && !is_trigger;
    TpOdeSurface surface = {sqrtf(first->friction * second->friction),
                            MAX(first->bounciness, second->bounciness)};
    TpVec3 point, normal;
    if (!tp_ode_touch(physics->ode, first->shape, second->shape, pushes ? &surface : NULL, &point,
                      &normal))
        return false;
    tp_array_add(physics->contacts, TpTouch3D, first->member.entity, second->member.entity, normal,
                 point, .is_trigger = is_trigger);
    if (!pushes)
        return false;
    if (dynamic == 2)
        tp_array_add(physics->links, TpOdePair, first->body, second->body);
    bool woke = feel_push(first->body, second->body);
    return feel_push(second->body, first->body) || woke;
}

/* Leaves the pairs that are at rest in the list. Returns whether some of those no longer are. */
static bool collide_active_pairs(TpPhysics3D *physics)
{
    TpOdePair *pairs = tp_array_items(physics->pairs, TpOdePair);
    guint left = 0;
    bool woke = false;
    for (guint i = 0; i < physics->pairs->len; i++) {
        if (i + AHEAD < physics->pairs->len) {
            tp_fetch_record(pairs[i + AHEAD].first, offsetof(TpPart3D, place));
            tp_fetch_record(pairs[i + AHEAD].second, offsetof(TpPart3D, place));
        }
        const TpPart3D *first = pairs[i].first;
        const TpPart3D *second = pairs[i].second;
        if (!tp_parts3d_meet(first, second))
            continue;
        if (is_active(first) || is_active(second))
            woke |= collide_pair(physics, first, second);
        else
            pairs[left++] = pairs[i];
    }
    g_array_set_size(physics->pairs, left);
    return woke;
}

static void keep_resting_contacts(TpPhysics3D *physics)
{
    for (guint i = 0; i < physics->last_contacts->len; i++) {
        const TpTouch3D *contact = &g_array_index(physics->last_contacts, TpTouch3D, i);
        const TpPart3D *first = tp_roster3d_find(&physics->parts, contact->first);
        const TpPart3D *second = tp_roster3d_find(&physics->parts, contact->second);
        if (first && second && !is_active(first) && !is_active(second))
            g_array_append_vals(physics->contacts, contact, 1);
    }
}

void tp_physics3d_collide(TpPhysics3D *physics)
{
    GArray *spare = physics->last_contacts;
    physics->last_contacts = physics->contacts;
    physics->contacts = g_array_set_size(spare, 0);
    g_array_set_size(physics->links, 0);
    physics->touches_stale = true;
    if (physics->is_disturbed)
        wake_what_lost_its_support(physics);

    bool stirs = physics->is_disturbed;
    for (guint i = 0; !stirs && i < physics->bodies.all->len; i++)
        stirs = !((const TpBody3D *)physics->bodies.all->pdata[i])->is_asleep;
    if (stirs) {
        tp_ode_list_pairs(physics->ode, physics->pairs);
        while (collide_active_pairs(physics))
            continue;
    }
    if (!stirs || physics->pairs->len > 0)
        keep_resting_contacts(physics);
    for (guint i = 0; physics->is_disturbed && i < physics->parts.all->len; i++)
        ((TpPart3D *)physics->parts.all->pdata[i])->is_edited = false;
    physics->is_disturbed = false;
}

/* Events. A game pays for sorting and comparing contacts only when it asks for them. */

/* `index` runs through `last_contacts` and on into `contacts`. */
static TpTouch3D touch_at(const TpPhysics3D *physics, uint32_t index)
{
    uint32_t earlier = physics->last_contacts->len;
    TpTouch3D touch = index < earlier
                          ? g_array_index(physics->last_contacts, TpTouch3D, index)
                          : g_array_index(physics->contacts, TpTouch3D, index - earlier);
    if ((uint32_t)touch.first > (uint32_t)touch.second)
        touch = (TpTouch3D){touch.second, touch.first, tp_vec3_subtract((TpVec3){0}, touch.normal),
                            touch.point, .is_trigger = touch.is_trigger};
    touch.phase = index < earlier ? TP_TOUCH_EXIT : TP_TOUCH_ENTER;
    return touch;
}

static void list_touches(TpPhysics3D *physics)
{
    uint32_t count = physics->last_contacts->len + physics->contacts->len;
    g_autofree TpSortKey *memory = g_new(TpSortKey, 2 * (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        TpTouch3D touch = touch_at(physics, i);
        memory[i] = (TpSortKey){touch.first << 32 | (uint32_t)touch.second, i};
    }
    const TpSortKey *keys = tp_sort_keys(memory, memory + count, count);

    /* Of two with the same slots, the earlier comes first. A slot may have another entity now. */
    g_autoptr(GArray) enters = tp_array_new(TpTouch3D);
    g_autoptr(GArray) stays = tp_array_new(TpTouch3D);
    GArray *by_phase[] = {[TP_TOUCH_EXIT] = g_array_set_size(physics->touches, 0),
                          [TP_TOUCH_ENTER] = enters,
                          [TP_TOUCH_STAY] = stays};
    for (uint32_t i = 0; i < count; i++) {
        TpTouch3D touch = touch_at(physics, keys[i].index);
        TpTouch3D next = i + 1 < count ? touch_at(physics, keys[i + 1].index) : (TpTouch3D){0};
        if (next.first == touch.first && next.second == touch.second) {
            touch = next;
            touch.phase = TP_TOUCH_STAY;
            i++;
        }
        g_array_append_val(by_phase[touch.phase], touch);
    }
    g_array_append_vals(physics->touches, enters->data, enters->len);
    g_array_append_vals(physics->touches, stays->data, stays->len);
}

const TpTouch3D *tp_physics3d_touches(TpPhysics3D *physics, uint32_t *count)
{
    if (physics->touches_stale)
        list_touches(physics);
    physics->touches_stale = false;
    *count = physics->touches->len;
    return tp_array_items(physics->touches, TpTouch3D);
}

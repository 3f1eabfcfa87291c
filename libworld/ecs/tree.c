/* Parents and children. Siblings form a doubly linked list through hidden components. A new child
 * goes last, and a change of order only marks its parent: the list is sorted when it is next
 * walked, so loading many siblings in any order costs one sort. */
#include "ecs/storage.h"
#include <tephra/transform.h>

TP_HIDDEN_COMPONENT(TpParent);
TP_HIDDEN_COMPONENT(TpChildren);

#define CHILD_TYPES TP_ID(TpParent), TP_ID(WorldTransform)

TpEntity tp_parent(const TpWorld *world, TpEntity entity)
{
    const TpParent *link = tp_get(world, entity, TpParent);
    return link ? link->parent : 0;
}

TpEntity tp_first_child(const TpWorld *world, TpEntity entity)
{
    tp_tree_settle(world);
    const TpChildren *children = tp_get(world, entity, TpChildren);
    return children ? children->first : 0;
}

TpEntity tp_next_sibling(const TpWorld *world, TpEntity entity)
{
    tp_tree_settle(world);
    const TpParent *link = tp_get(world, entity, TpParent);
    return link ? link->next : 0;
}

TpEntity tp_tree_next(const TpWorld *world, TpEntity root, TpEntity entity)
{
    TpEntity next = tp_first_child(world, entity);
    for (; !next && entity && entity != root; entity = tp_parent(world, entity))
        next = tp_next_sibling(world, entity);
    return next;
}

/* Links */

static void append_child(const TpWorld *world, TpEntity parent, TpEntity child)
{
    TpChildren *children = tp_get(world, parent, TpChildren);
    *tp_get(world, child, TpParent) = (TpParent){.parent = parent, .previous = children->last};
    if (children->last)
        tp_get(world, children->last, TpParent)->next = child;
    else
        children->first = child;
    children->last = child;
}

static void close_gap(TpWorld *world, const TpParent *link)
{
    if (!link->parent)
        return;
    TpChildren *children = tp_get(world, link->parent, TpChildren);
    if (link->previous)
        tp_get(world, link->previous, TpParent)->next = link->next;
    else
        children->first = link->next;
    if (link->next)
        tp_get(world, link->next, TpParent)->previous = link->previous;
    else
        children->last = link->previous;
}

void tp_tree_unlink(TpWorld *world, TpEntity entity)
{
    const TpParent *link = tp_get(world, entity, TpParent);
    if (link)
        close_gap(world, link);
}

/* Order */

double tp_order(const TpWorld *world, TpEntity entity)
{
    const TpIdentity *identity = tp_get(world, entity, TpIdentity);
    return identity ? identity->order : 0;
}

double tp_next_order(const TpWorld *world, TpEntity parent)
{
    const TpChildren *children = tp_get(world, parent, TpChildren);
    double last = !parent ? world->last_root_order : children ? children->last_order : 0;
    return floor(last) + 1;
}

bool tp_set_order(TpWorld *world, TpEntity entity, double order)
{
    TpIdentity *identity = isfinite(order) ? tp_add(world, entity, TpIdentity) : NULL;
    if (!identity)
        return false;
    identity->order = order;
    tp_tree_reordered(world, entity);
    return true;
}

void tp_tree_reordered(TpWorld *world, TpEntity entity)
{
    tp_world_announce(world, entity);
    double order = tp_order(world, entity);
    const TpParent *link = tp_get(world, entity, TpParent);
    if (!link) {
        world->last_root_order = MAX(world->last_root_order, order);
        return;
    }
    TpChildren *children = tp_get(world, link->parent, TpChildren);
    children->last_order = MAX(children->last_order, order);
    bool in_place = (!link->previous || tp_order(world, link->previous) < order) &&
                    (!link->next || order < tp_order(world, link->next));
    if (!in_place && !children->unsorted) {
        children->unsorted = true;
        g_array_append_val(world->unsorted, link->parent);
    }
}

static int compare_siblings(const void *left, const void *right, void *world)
{
    TpEntity a = *(const TpEntity *)left;
    TpEntity b = *(const TpEntity *)right;
    double a_order = tp_order(world, a);
    double b_order = tp_order(world, b);
    if (a_order != b_order)
        return a_order < b_order ? -1 : 1;
    TpIdBuffer a_id, b_id;
    return strcmp(tp_id(world, a, a_id), tp_id(world, b, b_id));
}

static void sort_children(const TpWorld *world, TpEntity parent)
{
    TpChildren *children = tp_get(world, parent, TpChildren);
    if (!children)
        return;
    g_autoptr(GArray) siblings = g_array_new(FALSE, FALSE, sizeof(TpEntity));
    for (TpEntity child = children->first; child; child = tp_get(world, child, TpParent)->next)
        g_array_append_val(siblings, child);
    g_array_sort_with_data(siblings, compare_siblings, (void *)world);
    *children = (TpChildren){.last_order = children->last_order};
    for (guint i = 0; i < siblings->len; i++)
        append_child(world, parent, g_array_index(siblings, TpEntity, i));
}

void tp_tree_settle(const TpWorld *world)
{
    if (world->unsorted->len == 0)
        return;
    for (guint i = 0; i < world->unsorted->len; i++)
        sort_children(world, g_array_index(world->unsorted, TpEntity, i));
    g_array_set_size(world->unsorted, 0);
}

/* Reparenting */

/* Levels in the tree under `entity`, its own included. */
static unsigned tree_height(const TpWorld *world, TpEntity entity)
{
    const TpChildren *children = tp_get(world, entity, TpChildren);
    unsigned height = 0;
    for (TpEntity child = children ? children->first : 0; child;
         child = tp_get(world, child, TpParent)->next) {
        unsigned below = tree_height(world, child);
        height = MAX(height, below);
    }
    return height + 1;
}

static bool check_parent(const TpWorld *world, TpEntity child, TpEntity parent, GError **error)
{
    TpIdBuffer buffer;
    unsigned depth = 0;
    for (TpEntity above = parent; above; above = tp_parent(world, above), depth++) {
        if (above == child)
            return tp_fail(error, TP_ERROR_INVALID, "\"%s\" cannot be its own ancestor",
                           tp_id(world, child, buffer));
    }
    if (parent && depth + tree_height(world, child) > TP_MAX_TREE_DEPTH)
        return tp_fail(error, TP_ERROR_LIMIT, "\"%s\" would make a tree more than %d levels deep",
                       tp_id(world, child, buffer), TP_MAX_TREE_DEPTH);
    return true;
}

bool tp_set_parent(TpWorld *world, TpEntity child, TpEntity parent, GError **error)
{
    if (!tp_alive(world, child) || (parent && !tp_alive(world, parent)))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the entity no longer exists");
    if (tp_parent(world, child) == parent)
        return true;
    if (!check_parent(world, child, parent, error))
        return false;

    const TpParent *link = tp_get(world, child, TpParent);
    TpParent old_link = link ? *link : (TpParent){0};
    bool moved =
        parent ? tp_add(world, parent, TpChildren) &&
                     tp_entity_change(world, child, TP_TYPES(TP_ID(TpIdentity), CHILD_TYPES), true)
               : tp_entity_change(world, child, TP_TYPES(CHILD_TYPES), false);
    if (!moved)
        return tp_fail(error, TP_ERROR_LIMIT, "the arena is full");

    close_gap(world, &old_link);
    if (parent) {
        append_child(world, parent, child);
        *tp_get(world, child, WorldTransform) = tp_world_transform(world, child);
    }
    return tp_set_order(world, child, tp_next_order(world, parent));
}

void tp_world_clear(TpWorld *world, const TpEntity *kept, uint32_t kept_count)
{
    g_autofree bool *stays = g_new0(bool, world->head.record_count);
    for (uint32_t i = 0; i < kept_count; i++) {
        TpEntity root = tp_alive(world, kept[i]) ? kept[i] : 0;
        for (TpEntity each = root; each; each = tp_tree_next(world, root, each))
            stays[(uint32_t)each] = true;
    }
    for (uint32_t i = 0; i < kept_count; i++) {
        TpEntity parent = tp_parent(world, kept[i]);
        if (!parent || stays[(uint32_t)parent] || tp_set_parent(world, kept[i], 0, NULL))
            continue;
        /* With no room to move it, its ancestors stay rather than take it with them. */
        for (; parent; parent = tp_parent(world, parent))
            stays[(uint32_t)parent] = true;
    }
    for (uint32_t slot = world->head.record_count; slot-- > 0;) {
        if (!stays[slot])
            tp_destroy(world, tp_slot_entity(world, slot));
    }
}

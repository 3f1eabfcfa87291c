/* Moving entities in the tree. They get orders between their new neighbours', so that a move
 * changes one line of the scene's file for each; only where no room is left are siblings
 * renumbered. */
#include "references.h"

#include <string.h>
#include <tephra/arranging.h>
#include <tephra/transform.h>
#include <tephra/transform3d.h>

#define SLOT(entity) GUINT_TO_POINTER((uint32_t)(entity))

/* Halving a gap further than this would write orders with more digits than anybody wants. */
#define LEAST_GAP (1.0 / (1 << 20))

static TpEntity entity_at(GArray *entities, unsigned index)
{
    return g_array_index(entities, TpEntity, index);
}

static int compare_siblings(const TpWorld *world, TpEntity a, TpEntity b)
{
    if (tp_order(world, a) != tp_order(world, b))
        return tp_order(world, a) < tp_order(world, b) ? -1 : 1;
    TpIdBuffer a_id, b_id;
    return strcmp(tp_id(world, a, a_id), tp_id(world, b, b_id));
}

static unsigned depth_of(const TpWorld *world, TpEntity entity)
{
    unsigned depth = 0;
    for (; entity; entity = tp_parent(world, entity))
        depth++;
    return depth;
}

/* Neither may lie under the other. */
static int compare_in_tree(const void *first, const void *second, void *world)
{
    TpEntity a = *(const TpEntity *)first;
    TpEntity b = *(const TpEntity *)second;
    unsigned a_depth = depth_of(world, a);
    unsigned b_depth = depth_of(world, b);
    for (; a_depth > b_depth; a_depth--)
        a = tp_parent(world, a);
    for (; b_depth > a_depth; b_depth--)
        b = tp_parent(world, b);
    while (tp_parent(world, a) != tp_parent(world, b)) {
        a = tp_parent(world, a);
        b = tp_parent(world, b);
    }
    return compare_siblings(world, a, b);
}

static GHashTable *slots_of(GArray *entities)
{
    GHashTable *slots = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < entities->len; i++)
        g_hash_table_add(slots, SLOT(entity_at(entities, i)));
    return slots;
}

static bool lies_in(const TpWorld *world, GHashTable *slots, TpEntity entity)
{
    while (entity && !g_hash_table_contains(slots, SLOT(entity)))
        entity = tp_parent(world, entity);
    return entity != 0;
}

GArray *tp_entities_tops(const TpWorld *world, GArray *entities)
{
    g_autoptr(GHashTable) all = slots_of(entities);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    GArray *tops = g_array_new(false, false, sizeof(TpEntity));
    for (unsigned i = 0; i < entities->len; i++) {
        TpEntity entity = entity_at(entities, i);
        if (!lies_in(world, all, tp_parent(world, entity)) && g_hash_table_add(taken, SLOT(entity)))
            g_array_append_val(tops, entity);
    }
    g_array_sort_with_data(tops, compare_in_tree, (TpWorld *)world);
    return tops;
}

/* In no particular order. */
static GArray *children_of(const TpWorld *world, TpEntity parent)
{
    GArray *children = g_array_new(false, false, sizeof(TpEntity));
    g_autoptr(GArray) all = parent ? NULL : tp_world_entities(world);
    for (unsigned i = 0; all && i < all->len; i++) {
        if (!tp_parent(world, entity_at(all, i)))
            g_array_append_vals(children, &g_array_index(all, TpEntity, i), 1);
    }
    for (TpEntity child = parent ? tp_first_child(world, parent) : 0; child;
         child = tp_next_sibling(world, child))
        g_array_append_val(children, child);
    return children;
}

TpEntity tp_entity_following(const TpWorld *world, TpEntity entity)
{
    g_autoptr(GArray) siblings = children_of(world, tp_parent(world, entity));
    TpEntity next = 0;
    for (unsigned i = 0; i < siblings->len; i++) {
        TpEntity each = entity_at(siblings, i);
        if (compare_siblings(world, each, entity) > 0 &&
            (!next || compare_siblings(world, each, next) < 0))
            next = each;
    }
    return next;
}

static bool check_destination(const TpWorld *world, GArray *tops, GHashTable *moving,
                              const TpDestination *to, GError **error)
{
    if (lies_in(world, moving, to->parent))
        return tp_fail(error, TP_ERROR_INVALID, "an entity cannot be put inside itself");
    if (to->next && tp_parent(world, to->next) != to->parent)
        return tp_fail(error, TP_ERROR_INVALID, "before: that entity has another parent");
    unsigned room = TP_MAX_TREE_DEPTH - depth_of(world, to->parent);
    for (unsigned i = 0; i < tops->len; i++) {
        TpEntity top = entity_at(tops, i);
        unsigned above = depth_of(world, top) - 1;
        for (TpEntity each = top; each; each = tp_tree_next(world, top, each)) {
            if (depth_of(world, each) - above > room)
                return tp_fail(error, TP_ERROR_LIMIT, "the tree would be more than %d deep",
                               TP_MAX_TREE_DEPTH);
        }
    }
    return true;
}

typedef struct {
    double first; /* the order of the first that moves */
    double step;
} Gap;

/* Gives the siblings that stay whole orders, with `count` of them left out before the next. */
static Gap renumber(TpWorld *world, GArray *staying, unsigned count, const TpDestination *to,
                    TpEntity next)
{
    g_array_sort_with_data(staying, compare_in_tree, world);
    Gap gap = {.step = 1};
    double order = 1;
    for (unsigned i = 0; i < staying->len; i++, order++) {
        TpEntity each = entity_at(staying, i);
        if (each == next) {
            gap.first = order;
            order += count;
        }
        if (tp_order(world, each) != order) {
            to->changing(each, to->context);
            tp_set_order(world, each, order);
        }
    }
    return gap;
}

static Gap find_gap(TpWorld *world, GHashTable *moving, const TpDestination *to)
{
    g_autoptr(GArray) siblings = children_of(world, to->parent);
    g_autoptr(GArray) staying = g_array_new(false, false, sizeof(TpEntity));
    TpEntity previous = 0;
    TpEntity next = 0; /* `to->next` itself may be moving */
    for (unsigned i = 0; i < siblings->len; i++) {
        TpEntity each = entity_at(siblings, i);
        if (g_hash_table_contains(moving, SLOT(each)))
            continue;
        g_array_append_val(staying, each);
        if (to->next && compare_siblings(world, each, to->next) >= 0)
            next = !next || compare_siblings(world, each, next) < 0 ? each : next;
        else if (!previous || compare_siblings(world, each, previous) > 0)
            previous = each;
    }

    unsigned count = g_hash_table_size(moving);
    double low = previous ? tp_order(world, previous) : 0;
    if (!next)
        return (Gap){floor(low) + 1, 1};
    double high = tp_order(world, next);
    if (!previous)
        return (Gap){ceil(high) - count, 1};
    for (double step = 1; step >= LEAST_GAP; step /= 2) {
        if (low + step > low && low + step * count < high)
            return (Gap){low + step, step};
    }
    return renumber(world, staying, count, to, next);
}

/* The inverse of tp_transform_compose(). An axis on which the parent has no scale is left alone. */
static Transform seen_from(const Transform *parent, const Transform *place, const Transform *old)
{
    bool mirrored = (parent->scale.x < 0) != (parent->scale.y < 0);
    float turn = place->rotation - parent->rotation;
    return (Transform){
        .position = tp_transform_point_back(parent, place->position),
        .scale = {parent->scale.x != 0 ? place->scale.x / parent->scale.x : old->scale.x,
                  parent->scale.y != 0 ? place->scale.y / parent->scale.y : old->scale.y},
        .rotation = mirrored ? 0 - turn : turn,
    };
}

/* Through one ancestor after another, as tp_world_transform3d() goes. */
static Transform3D seen_from3d(const TpWorld *world, TpEntity parent, const Transform3D *place,
                               const Transform3D *old)
{
    if (!parent)
        return *place;
    Transform3D outer = seen_from3d(world, tp_parent(world, parent), place, old);
    const Transform3D *own = tp_get(world, parent, Transform3D);
    if (!own)
        return outer;
    Transform3D inner = tp_transform3d_within(own, &outer);
    inner.scale = (TpVec3){own->scale.x != 0 ? inner.scale.x : old->scale.x,
                           own->scale.y != 0 ? inner.scale.y : old->scale.y,
                           own->scale.z != 0 ? inner.scale.z : old->scale.z};
    return inner;
}

static bool reparent(TpWorld *world, TpEntity entity, TpEntity parent, GError **error)
{
    if (tp_parent(world, entity) == parent)
        return true;
    Transform place = tp_world_transform(world, entity);
    Transform outer = parent ? tp_world_transform(world, parent) : (Transform){.scale = {1, 1}};
    Transform3D place3d = tp_world_transform3d(world, entity);
    if (!tp_set_parent(world, entity, parent, error))
        return false;
    Transform *local = tp_get(world, entity, Transform);
    if (local)
        *local = seen_from(&outer, &place, local);
    Transform3D *local3d = tp_get(world, entity, Transform3D);
    if (local3d)
        *local3d = seen_from3d(world, parent, &place3d, local3d);
    return true;
}

bool tp_entities_move(TpWorld *world, GArray *tops, const TpDestination *to, GError **error)
{
    g_autoptr(GHashTable) moving = slots_of(tops);
    if (!check_destination(world, tops, moving, to, error))
        return false;
    Gap gap = find_gap(world, moving, to);
    for (unsigned i = 0; i < tops->len; i++) {
        TpEntity top = entity_at(tops, i);
        to->changing(top, to->context);
        if (!reparent(world, top, to->parent, error))
            return false;
        if (!tp_set_order(world, top, gap.first + gap.step * i))
            return tp_fail_arena_full(error);
    }
    return true;
}

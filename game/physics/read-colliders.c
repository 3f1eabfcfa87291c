/* Brings the parts up to date with the world. Each collider is remembered as it was when it was cut
 * into parts, which stay, with their contacts, for as long as it does not change. */
#include "physics/pieces.h"
#include "physics/terrain.h"

#include <tephra/character.h>

#define MAX_FRICTION 100

typedef struct {
    TpEntity entity;
    Collider collider;
    Transform place; /* in its body's space */
    float bounciness;
    uint32_t body;
    uint32_t shape_serial; /* 0 unless it was given a shape */
    uint32_t first_part;
    uint32_t stamp;
} Source;

typedef struct {
    TpEntity entity;
    uint32_t serial;
    TpBodyShape shape;
    TpPiece pieces[];
} GivenShape;

static Source *source_at(const TpBodies *bodies, uint32_t index)
{
    return &g_array_index(bodies->colliders.elements, Source, index);
}

static TpPartLinks *links_at(const TpBodies *bodies, uint32_t part)
{
    return &g_array_index(bodies->links, TpPartLinks, part);
}

void tp_colliders_init(TpBodies *bodies)
{
    tp_table_init(&bodies->colliders, sizeof(Source));
    bodies->shapes = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    bodies->reshaped = tp_array_new(uint32_t);
    bodies->parts = tp_array_new(TpPart);
    bodies->links = tp_array_new(TpPartLinks);
    for (size_t i = 0; i < G_N_ELEMENTS(bodies->gone_parts); i++)
        bodies->gone_parts[i] = tp_array_new(uint32_t);
    tp_array_add(bodies->parts, TpPart, .grip = sqrtf(TP_TERRAIN_FRICTION),
                 .layer = TP_TERRAIN_LAYER, .mask = UINT32_MAX);
    tp_array_add(bodies->links, TpPartLinks, 0);
}

void tp_colliders_clear(TpBodies *bodies)
{
    for (guint i = 0; i < bodies->parts->len; i++)
        g_free(tp_part_at(bodies, i)->outline);
    for (size_t i = 0; i < G_N_ELEMENTS(bodies->gone_parts); i++)
        g_array_unref(bodies->gone_parts[i]);
    g_array_unref(bodies->parts);
    g_array_unref(bodies->links);
    g_array_unref(bodies->reshaped);
    g_hash_table_unref(bodies->shapes);
    tp_table_clear(&bodies->colliders);
}

void tp_colliders_set_shape(TpBodies *bodies, TpEntity entity, const TpBodyShape *shape)
{
    if (!shape) {
        g_hash_table_remove(bodies->shapes, &entity);
        return;
    }
    GivenShape *given = g_malloc(sizeof *given + shape->count * sizeof(TpPiece));
    *given = (GivenShape){entity, ++bodies->shape_serial, *shape};
    for (uint32_t i = 0; i < shape->count; i++)
        given->pieces[i] = shape->pieces[i];
    given->shape.pieces = given->pieces;
    g_hash_table_replace(bodies->shapes, &given->entity, given);
}

/* Parts */

static void note_reshaping(TpBodies *bodies, uint32_t body)
{
    tp_bodies_wake(bodies, body);
    tp_body_at(bodies, body)->still_time = 0;
    tp_bodies_change(bodies, body, TP_CHANGE_PARTS);
    g_array_append_val(bodies->reshaped, body);
}

static void disturb_around(TpBodies *bodies, const TpPart *part)
{
    if (bodies->sleepers > 0) {
        TpBox bounds = tp_part_bounds(bodies, part);
        g_array_append_val(bodies->disturbed, bounds);
    }
}

static void remove_parts(TpBodies *bodies, Source *source)
{
    if (source->first_part)
        note_reshaping(bodies, source->body);
    for (uint32_t i = source->first_part; i; i = links_at(bodies, i)->next_in_collider) {
        TpPart *part = tp_part_at(bodies, i);
        const TpPartLinks *links = links_at(bodies, i);
        disturb_around(bodies, part);
        if (links->previous_in_body)
            links_at(bodies, links->previous_in_body)->next_in_body = links->next_in_body;
        else
            tp_body_at(bodies, part->body)->first_part = links->next_in_body;
        links_at(bodies, links->next_in_body)->previous_in_body = links->previous_in_body;
        if (part->handle)
            g_array_append_val(bodies->dropped_parts, part->handle);
        bodies->triggers -= part->is_trigger;
        g_free(part->outline);
        *part = (TpPart){.entity = part->entity, .is_trigger = part->is_trigger, .is_gone = true};
        g_array_append_val(bodies->gone_parts[0], i);
    }
    source->first_part = 0;
}

/* Lists the parts that have been appended from `first` on, each in a free place if there is one. */
static void adopt_parts(TpBodies *bodies, Source *source, uint32_t first)
{
    GArray *unused = bodies->gone_parts[G_N_ELEMENTS(bodies->gone_parts) - 1];
    TpBody *body = tp_body_at(bodies, source->body);
    g_array_set_size(bodies->links, bodies->parts->len);
    for (uint32_t last = bodies->parts->len; last-- > first;) {
        uint32_t index = last;
        if (unused->len > 0) {
            index = g_array_index(unused, uint32_t, --unused->len);
            *tp_part_at(bodies, index) = *tp_part_at(bodies, --bodies->parts->len);
        }
        *links_at(bodies, index) = (TpPartLinks){body->first_part, 0, source->first_part};
        links_at(bodies, body->first_part)->previous_in_body = index;
        body->first_part = source->first_part = index;
        bodies->triggers += tp_part_at(bodies, index)->is_trigger;
        disturb_around(bodies, tp_part_at(bodies, index));
    }
    note_reshaping(bodies, source->body);
}

static void make_parts(TpBodies *bodies, Source *source, const GivenShape *given)
{
    const Collider *collider = &source->collider;
    TpEntity entity = source->entity;
    TpPart model = {
        .grip =
            sqrtf(tp_clamp(tp_number_or(bodies, collider->friction, 0, entity), 0, MAX_FRICTION)),
        .bounciness = tp_clamp(tp_number_or(bodies, source->bounciness, 0, entity), 0, 1),
        .layer = collider->layer,
        .mask = collider->mask,
        .body = source->body,
        .is_trigger = collider->is_trigger,
        .is_one_way = collider->is_one_way,
        .entity = entity,
    };
    uint32_t first = bodies->parts->len;
    if (given)
        tp_cut_pieces(bodies, given->pieces, given->shape.count, &source->place, model,
                      bodies->parts);
    else
        tp_cut_collider(bodies, collider, &source->place, model, bodies->parts);
    adopt_parts(bodies, source, first);
}

/* Its mass is spread evenly over its solid parts, unless it came with a shape. */
static void weigh(TpBodies *bodies, TpBody *body)
{
    const GivenShape *given = g_hash_table_lookup(bodies->shapes, &body->entity);
    if (given && given->shape.count > 0) {
        body->shape_mass = tp_clamp_mass(bodies, given->shape.mass, body->entity);
        body->centre = tp_vector_or_zero(bodies, given->shape.centre, body->entity);
        body->gyration = tp_clamp(given->shape.inertia / body->shape_mass, 0, TP_MAX_VALUE);
        return;
    }
    TpMoments moments = {0};
    for (uint32_t i = body->first_part; i; i = tp_next_part(bodies, i)) {
        TpConvex outline = tp_part_outline(tp_part_at(bodies, i));
        if (!tp_part_at(bodies, i)->is_trigger)
            tp_convex_add_moments(&outline, &moments);
    }
    body->shape_mass = 0;
    body->centre = (TpVec2){0};
    body->gyration = 32 * 32 / 6.0f; /* with no area, it turns like the default box */
    if (moments.area > 0) {
        double x = moments.x / moments.area;
        double y = moments.y / moments.area;
        body->centre = tp_vector_or_zero(bodies, (TpVec2){x, y}, body->entity);
        body->gyration = CLAMP(moments.second / moments.area - x * x - y * y, 0, TP_MAX_VALUE);
    }
}

static void weigh_reshaped(TpBodies *bodies)
{
    for (guint i = 0; i < bodies->reshaped->len; i++)
        tp_body_at(bodies, g_array_index(bodies->reshaped, uint32_t, i))->gyration = -1;
    for (guint i = 0; i < bodies->reshaped->len; i++) {
        TpBody *body = tp_body_at(bodies, g_array_index(bodies->reshaped, uint32_t, i));
        if (body->gyration < 0)
            weigh(bodies, body);
    }
    bodies->reshaped->len = 0;
}

/* Colliders */

/* `collider` is as the entity has it, so bytes are compared: a NaN then equals itself. */
TP_ALWAYS_INLINE void see_collider(TpBodies *bodies, TpEntity entity, const Collider *collider,
                                   const Transform *place, float bounciness, uint32_t body,
                                   const GivenShape *given)
{
    uint32_t index = tp_table_find(&bodies->colliders, entity, sizeof(Source));
    if (G_UNLIKELY(!index))
        index = tp_table_add(&bodies->colliders, entity);
    Source *source = source_at(bodies, index);
    tp_fetch_ahead(source, sizeof *source);
    source->stamp = bodies->stamp;
    bodies->colliders.seen++;
    uint32_t serial = given ? given->serial : 0;
    if (G_LIKELY(source->body == body && source->shape_serial == serial &&
                 tp_same_bytes(&source->collider, collider, sizeof *collider) &&
                 tp_same_bytes(&source->place, place, sizeof *place) &&
                 tp_same_bytes(&source->bounciness, &bounciness, sizeof bounciness)))
        return;
    remove_parts(bodies, source);
    memcpy(&source->collider, collider, sizeof *collider);
    source->place = *place;
    source->bounciness = bounciness;
    source->body = body;
    source->shape_serial = serial;
    make_parts(bodies, source, given);
}

static void read_anywhere(TpBodies *bodies, TpEntity entity, const Collider *collider,
                          const GivenShape *given)
{
    uint32_t body = tp_bodies_read_owner(bodies, entity);
    if (!body)
        return;
    TpEntity owner = tp_body_at(bodies, body)->entity;
    Transform place = tp_bodies_place_in(bodies, entity, owner);
    const RigidBody *rigid = tp_get(bodies->world, entity, RigidBody);
    rigid = rigid ? rigid : tp_get(bodies->world, owner, RigidBody);
    see_collider(bodies, entity, collider, &place, rigid ? rigid->bounciness : 0, body, given);
}

/* Whether a root's body needs no reading: it has had one, or it is static and has not moved. */
static bool keep_root(TpBodies *bodies, TpBody *body, const Transform *transform, bool is_static)
{
    if (body->stamp == bodies->stamp)
        return true;
    if (!is_static || !body->entity || body->traits.kind != TP_BODY_STATIC ||
        !tp_vec2_equal(body->position, transform->position) ||
        body->rotation != transform->rotation)
        return false;
    body->stamp = bodies->stamp;
    bodies->table.seen++;
    return true;
}

static void read_rows(TpBodies *bodies, const TpRows *rows)
{
    const Collider *colliders = tp_column(rows, Collider);
    const Transform *transforms = tp_column(rows, Transform);
    const RigidBody *rigids = tp_column(rows, RigidBody);
    bool roots = transforms && !tp_column(rows, WorldTransform);
    bool still = !tp_column(rows, Velocity) && !tp_column(rows, CharacterController);
    bool any_shapes = g_hash_table_size(bodies->shapes) > 0;
    for (uint32_t i = 0; i < rows->count; i++) {
        TpEntity entity = tp_rows_entity(rows, i);
        if (any_shapes && g_hash_table_contains(bodies->shapes, &entity))
            continue;
        uint32_t body = tp_bodies_find(bodies, entity);
        tp_fetch_ahead(&colliders[i], sizeof *colliders);
        if (roots && keep_root(bodies, tp_body_at(bodies, body), &transforms[i],
                               still && (!rigids || rigids[i].is_static)))
            see_collider(bodies, entity, &colliders[i], &(Transform){.scale = transforms[i].scale},
                         rigids ? rigids[i].bounciness : 0, body, NULL);
        else
            read_anywhere(bodies, entity, &colliders[i], NULL);
    }
}

static void read_given_shapes(TpBodies *bodies)
{
    const Collider *defaults =
        tp_store_type(tp_world_store(bodies->world), TP_ID(Collider))->defaults;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, bodies->shapes);
    for (void *value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        const GivenShape *given = value;
        const Collider *collider = tp_get(bodies->world, given->entity, Collider);
        if (tp_alive(bodies->world, given->entity))
            read_anywhere(bodies, given->entity, collider ? collider : defaults, given);
        else
            g_hash_table_iter_remove(&iterator);
    }
}

static void drop_unseen(TpBodies *bodies)
{
    for (guint i = 1; i < bodies->colliders.elements->len; i++) {
        Source *source = source_at(bodies, i);
        if (source->entity && source->stamp != bodies->stamp) {
            remove_parts(bodies, source);
            tp_table_remove(&bodies->colliders, i);
        }
    }
}

static bool is_read_early(const TpRows *rows)
{
    return tp_column(rows, Collider) && tp_column(rows, RigidBody) && tp_column(rows, Transform) &&
           !tp_column(rows, WorldTransform);
}

void tp_colliders_read_early(TpBodies *bodies, const TpRows *rows)
{
    if (is_read_early(rows))
        read_rows(bodies, rows);
}

void tp_colliders_read(TpBodies *bodies)
{
    TpRows rows = tp_query(bodies->world, .with = {TP_ID(Collider)});
    while (tp_rows_next(&rows)) {
        if (!is_read_early(&rows))
            read_rows(bodies, &rows);
    }
    read_given_shapes(bodies);
    if (!tp_table_all_seen(&bodies->colliders))
        drop_unseen(bodies);
    weigh_reshaped(bodies);
}

/* The world's components as the solvers see them: tables of bodies and of their convex parts, which
 * last from step to step. Reading the world compares it with them, so that only what was edited is
 * touched. Values that would harm a solver stop here. */
#pragma once

#include "physics/array.h"
#include "physics/complaints.h"
#include "physics/convex.h"

/* Within these, no product in the arcade solver leaves the range of a float. */
#define TP_MAX_VALUE 1e12f
#define TP_MIN_MASS 1e-6f

/* Body 0 and part 0 are the terrain, and end the lists. */
#define TP_TERRAIN 0

typedef enum {
    TP_BODY_STATIC,
    TP_BODY_KINEMATIC, /* it moves, but nothing pushes it */
    TP_BODY_DYNAMIC,
} TpBodyKind;

/* What has happened to a body since the solver's last step. */
typedef enum {
    TP_CHANGE_POSE = 1 << 0,
    TP_CHANGE_VELOCITY = 1 << 1,
    TP_CHANGE_TRAITS = 1 << 2,
    TP_CHANGE_PARTS = 1 << 3,
    TP_CHANGE_AWAKE = 1 << 4,
} TpChange;

/* With no padding, so that two can be compared as bytes. */
typedef struct {
    TpVec2 acceleration;
    float gravity_scale;
    float drag;
    float mass;
    uint8_t kind; /* TpBodyKind */
    bool is_bullet;
    bool fixed_rotation;
    bool never_sleeps;
} TpTraits;

/* All in world space. */
typedef struct {
    TpEntity entity; /* 0 while the place is free */
    TpVec2 position;
    TpVec2 velocity;
    float rotation;
    float spin;
    TpTraits traits;
    uint8_t changes; /* TpChange */
    bool is_asleep;
    uint16_t depth; /* how many ancestors its entity has */
    uint32_t stamp; /* of the last reading that saw it */

    TpVec2 moved; /* in the last step */
    float turned;
    float still_time;
    TpVec2 force; /* for the next step */
    float torque;
    uint32_t next_in_island; /* a ring of those that fell asleep together */
    TpVec2 centre;           /* of mass, in its own space */
    float gyration;          /* inertia for each kilogram */
    float shape_mass;        /* that of a shape which it was given, or 0 */
    uint32_t first_part;
    uint32_t handle; /* the solver's */
} TpBody;

/* A convex piece of a collider, in its body's space. */
typedef struct {
    TpVec2 offset;
    TpVec2 half; /* a box has no radius, and a circle nothing else */
    float radius;
    float grip; /* the square root of its friction */
    float bounciness;
    uint32_t layer;
    uint32_t mask;
    uint32_t body;
    bool is_trigger;
    bool is_one_way;
    bool is_gone;
    bool is_upright; /* its body's rotation turns only its offset */
    uint32_t handle; /* the solver's */
    TpEntity entity; /* still there for two steps after the part has gone */
    /* Instead of the box or circle. An edge of a chain has 2 points, and after them the chain's
     * point before and its point after. */
    TpConvex *outline;
} TpPart;

/* How parts are listed: with their body, and with the collider that they came from. */
typedef struct {
    uint32_t next_in_body;
    uint32_t previous_in_body;
    uint32_t next_in_collider;
} TpPartLinks;

/* An array whose indices are stable, found by entity. Each element starts with its TpEntity. */
typedef struct {
    GArray *elements;
    GArray *by_slot; /* an index, which counts only if the entity there agrees */
    GArray *unused;
    uint32_t seen; /* in this reading */
} TpTable;

typedef struct {
    TpWorld *world;
    TpSolver solver;
    TpComplaints complaints;
    TpTable table; /* TpBody */
    GArray *parts; /* TpPart */
    GArray *links; /* TpPartLinks, for each part */

    /* For the solver to take in, and to empty by tp_bodies_forget_changes(). */
    GArray *changed;        /* the bodies that have `changes` */
    GArray *dropped_bodies; /* handles */
    GArray *dropped_parts;  /* handles */
    GArray *disturbed;      /* TpBox: sleepers there are to be woken */

    uint32_t sleepers;
    uint32_t kinematics;
    uint32_t triggers;  /* parts */
    bool resting_stale; /* the static and sleeping parts have changed since they were indexed */
    bool some_woke;     /* which only takes parts from those */
    bool moving_stale;

    /* Private. */
    TpTable colliders;
    GHashTable *shapes;    /* by entity: those given by tp_physics_set_shape() */
    uint32_t shape_serial; /* of the last one given */
    GArray *reshaped;      /* bodies that are to be weighed */
    GArray *gone_parts[3]; /* since the last step, in the one before, and earlier: free for use */
    uint32_t stamp;
    uint32_t max_depth;
} TpBodies;

void tp_bodies_init(TpBodies *bodies, TpWorld *world, TpSolver solver);
void tp_bodies_clear(TpBodies *bodies);

static inline TpBody *tp_body_at(const TpBodies *bodies, uint32_t index)
{
    return &g_array_index(bodies->table.elements, TpBody, index);
}

static inline TpPart *tp_part_at(const TpBodies *bodies, uint32_t index)
{
    return &g_array_index(bodies->parts, TpPart, index);
}

static inline uint32_t tp_bodies_length(const TpBodies *bodies)
{
    return bodies->table.elements->len;
}

static inline uint32_t tp_next_part(const TpBodies *bodies, uint32_t part)
{
    return g_array_index(bodies->links, TpPartLinks, part).next_in_body;
}

static inline bool tp_body_is_dynamic(const TpBody *body)
{
    return body->traits.kind == TP_BODY_DYNAMIC;
}

static inline bool tp_body_is_resting(const TpBody *body)
{
    return body->traits.kind == TP_BODY_STATIC || body->is_asleep;
}

static inline float tp_body_mass(const TpBody *body)
{
    return body->shape_mass > 0 ? body->shape_mass : body->traits.mass;
}

static inline TpVec2 tp_body_centre(const TpBody *body)
{
    return tp_vec2_add(body->position, tp_vec2_turn(body->centre, tp_turn(body->rotation)));
}

static inline bool tp_parts_agree(const TpPart *a, const TpPart *b)
{
    return a->body != b->body && a->layer & b->mask && b->layer & a->mask;
}

/* 0 if the entity has none. */
static inline uint32_t tp_table_find(const TpTable *table, TpEntity entity, size_t element_size)
{
    uint32_t slot = (uint32_t)entity;
    uint32_t index = slot < table->by_slot->len ? g_array_index(table->by_slot, uint32_t, slot) : 0;
    return *(TpEntity *)(void *)(table->elements->data + index * element_size) == entity ? index
                                                                                         : 0;
}

static inline uint32_t tp_bodies_find(const TpBodies *bodies, TpEntity entity)
{
    return tp_table_find(&bodies->table, entity, sizeof(TpBody));
}

/* For noticing edits, where a NaN must equal itself and a false alarm costs only time. */
static inline bool tp_same_bytes(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

/* These complain of what they refuse. */
static inline bool tp_usable(TpBodies *bodies, TpVec2 value, TpEntity entity)
{
    if (G_LIKELY(tp_vec2_within(value, TP_MAX_VALUE)))
        return true;
    tp_complain(&bodies->complaints, TP_COMPLAINT_NUMBER, entity);
    return false;
}

static inline float tp_number_or(TpBodies *bodies, float value, float otherwise, TpEntity entity)
{
    return tp_usable(bodies, (TpVec2){value}, entity) ? value : otherwise;
}

static inline TpVec2 tp_vector_or_zero(TpBodies *bodies, TpVec2 value, TpEntity entity)
{
    return tp_usable(bodies, value, entity) ? value : (TpVec2){0};
}

float tp_clamp_mass(TpBodies *bodies, float mass, TpEntity entity);

/* Tables (bodies.c) */

void tp_table_init(TpTable *table, size_t element_size);
void tp_table_clear(TpTable *table);

/* The element is zero but for its entity. Adding moves the others. */
uint32_t tp_table_add(TpTable *table, TpEntity entity);
void tp_table_remove(TpTable *table, uint32_t index);

/* Whether the reading has seen every element. */
bool tp_table_all_seen(const TpTable *table);

/* Notes a change for the solver. */
void tp_bodies_change(TpBodies *bodies, uint32_t index, TpChange change);

/* With all that fell asleep with it. */
void tp_bodies_wake(TpBodies *bodies, uint32_t index);

/* Has the next step wake what touches the body where it is now. */
void tp_bodies_disturb_around(TpBodies *bodies, uint32_t index);

void tp_bodies_forget_changes(TpBodies *bodies);

/* Parts in world space (bodies.c) */

TpConvex tp_part_outline(const TpPart *part);
TpConvex tp_part_convex(const TpBodies *bodies, const TpPart *part);
TpBox tp_part_turned_bounds(const TpBodies *bodies, const TpPart *part);

static inline TpBox tp_part_bounds(const TpBodies *bodies, const TpPart *part)
{
    const TpBody *body = tp_body_at(bodies, part->body);
    if (body->rotation != 0 || part->outline)
        return tp_part_turned_bounds(bodies, part);
    return tp_box_around(tp_vec2_add(body->position, part->offset),
                         (TpVec2){part->half.x + part->radius, part->half.y + part->radius});
}

/* TP_NO_BOX if it has no such parts. */
TpBox tp_body_bounds(const TpBodies *bodies, uint32_t index, bool with_triggers);

/* Reading (read-bodies.c, read-colliders.c) */

void tp_bodies_read(TpBodies *bodies);

/* The body that an entity's collider is a part of, during a reading; 0 if it can have none. */
uint32_t tp_bodies_read_owner(TpBodies *bodies, TpEntity entity);

/* A collider's place in its body's space, which turns and moves with the body but is not scaled. */
Transform tp_bodies_place_in(const TpBodies *bodies, TpEntity entity, TpEntity body);

void tp_colliders_init(TpBodies *bodies);
void tp_colliders_clear(TpBodies *bodies);

/* Roots depend on no other body, so a chunk of them can be read while its bodies are in the cache.
 * The second reads the rest, once all dynamic bodies have been. */
void tp_colliders_read_early(TpBodies *bodies, const TpRows *rows);
void tp_colliders_read(TpBodies *bodies);

void tp_colliders_set_shape(TpBodies *bodies, TpEntity entity, const TpBodyShape *shape);

/* Writing (write-bodies.c) */

/* Gives the world the solver's results, and moves what is kinematic or has a Velocity. */
void tp_bodies_write(TpBodies *bodies, float dt);

/* Moves a body and its entity at once, as a part of this step's motion. */
void tp_bodies_shift(TpBodies *bodies, uint32_t index, TpVec2 motion);

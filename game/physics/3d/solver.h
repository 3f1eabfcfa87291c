/* What the 3D solver keeps of a world: a body for each RigidBody3D that moves, and a part for each
 * Collider3D. Each holds its components as they were last read or written, so an edit is whatever
 * differs from that, and only edits are checked and passed on to ODE. */
#pragma once

#include "physics/3d/ode.h"
#include "physics/3d/physics3d.h"
#include "physics/array.h"
#include "physics/complaints.h"

#include <tephra/mesh.h>

#define TP_MOST_VALUE_3D 1e12f
#define TP_RADIANS_3D ((float)(G_PI / 180))

/* How bodies and parts both begin. */
typedef struct {
    TpEntity entity;
    uint32_t seen; /* the last reading that found it */
} TpMember3D;

typedef struct {
    GPtrArray *all;     /* in an order that depends only on the world's history */
    GPtrArray *by_slot; /* may have another entity's, or NULL */
    uint32_t seen;      /* how many the present reading has found */
} TpRoster3D;

typedef struct TpBody3D {
    TpMember3D member;
    bool is_dynamic; /* else kinematic */
    bool is_asleep;  /* a kinematic one is while it stands still */
    bool is_edited;  /* since the last step */
    bool is_unweighed;
    bool is_driven; /* something besides gravity and contacts changes its velocities */
    bool is_touching;
    uint16_t depth; /* in the tree of entities */
    TpOdeBody *solid;
    Transform3D place; /* in the world */
    RigidBody3D rigid;

    float bounciness;
    float still_time;
    float least_radius;      /* no part of it is thinner; moving further in a step, it is swept */
    struct TpBody3D *island; /* awake: towards its island's root; asleep: the next in a ring */

    RigidBody3D checked; /* its mass, drag, acceleration and gravity scale are safe to use */
    TpVec3 force, torque;
} TpBody3D;

typedef struct {
    TpMember3D member;
    bool is_edited;
    TpBody3D *body;    /* NULL for a static one */
    TpOdeShape *shape; /* NULL if it meets nothing */
    Collider3D collider;
    float friction;
    float bounciness;  /* its body's, or a static one's own */
    Transform3D place; /* in its body's space but at the world's scale, or in the world */

    float radius; /* of a ball that fits inside */
    Mesh mesh;
    uint32_t models; /* their revision when the mesh was taken */
} TpPart3D;

struct TpPhysics3D {
    TpWorld *world;
    struct TpAssets *assets;
    TpComplaints complaints;
    TpOde *ode; /* NULL until it is needed */
    TpVec3 gravity;

    TpRoster3D bodies, parts;
    uint32_t reading;
    uint16_t most_depth;
    bool is_disturbed; /* a part has gone or was edited, or a kinematic body was */
    bool is_unweighed; /* some body is */
    bool some_are_driven;

    GArray *pairs;                    /* TpOdePair */
    GArray *contacts, *last_contacts; /* TpTouch3D, with no phase */
    GArray *links;                    /* TpOdePair of the dynamic bodies that push each other */
    GArray *touches;                  /* TpTouch3D */
    bool touches_stale;
};

/* For noticing edits, where a NaN must equal itself. */
TP_ALWAYS_INLINE bool tp_same_words(const void *a, const void *b, size_t size)
{
    typedef uint64_t Words __attribute__((vector_size(16)));
    if (size < sizeof(Words))
        return memcmp(a, b, size) == 0;
    Words differences = {0};
    _Pragma("GCC unroll 8")
    for (size_t at = 0; at < size; at += sizeof(Words)) {
        Words one, other;
        memcpy(&one, (const char *)a + MIN(at, size - sizeof one), sizeof one);
        memcpy(&other, (const char *)b + MIN(at, size - sizeof one), sizeof one);
        differences |= one ^ other;
    }
    return (differences[0] | differences[1]) == 0;
}

#define TP_SAME(a, b) tp_same_words(&(a), &(b), sizeof(a))

TP_ALWAYS_INLINE void tp_fetch_record(const void *record, size_t size)
{
    for (size_t offset = 0; offset < size + TP_CACHE_LINE / 2; offset += TP_CACHE_LINE)
        __builtin_prefetch((const void *)((uintptr_t)record + offset));
}

/* Whatever has the entity's slot. */
static inline void *tp_roster3d_at(const TpRoster3D *roster, TpEntity entity)
{
    uint32_t slot = (uint32_t)entity;
    return slot < roster->by_slot->len ? roster->by_slot->pdata[slot] : NULL;
}

static inline void *tp_roster3d_find(const TpRoster3D *roster, TpEntity entity)
{
    TpMember3D *member = tp_roster3d_at(roster, entity);
    return member && member->entity == entity ? member : NULL;
}

static inline bool tp_vec3_within(TpVec3 vector, float limit)
{
    return fabsf(vector.x) <= limit && fabsf(vector.y) <= limit && fabsf(vector.z) <= limit;
}

static inline bool tp_body3d_is_dynamic(const TpBody3D *body)
{
    return body && body->is_dynamic;
}

static inline bool tp_parts3d_meet(const TpPart3D *first, const TpPart3D *second)
{
    return (first->collider.mask & second->collider.layer) &&
           (second->collider.mask & first->collider.layer);
}

/* reading.c */

/* Reads one entity and its descendants. NULL unless it is a dynamic body. */
TpBody3D *tp_physics3d_read_tree(TpPhysics3D *physics, TpEntity entity);

/* Frees all bodies and parts. */
void tp_physics3d_drop_all(TpPhysics3D *physics);

/* Zero, and a complaint, for one that is not usable. */
TpVec3 tp_physics3d_check_vector(TpPhysics3D *physics, TpVec3 vector, TpEntity entity);

/* Brings the velocities in `body->rigid` within the limits, and gives them to ODE. */
void tp_physics3d_send_motion(TpPhysics3D *physics, TpBody3D *body);

/* contacts.c */

/* Wakes its whole island. */
void tp_body3d_wake(TpBody3D *body);

/* Lists the contacts of this step, and has ODE solve those that push. */
void tp_physics3d_collide(TpPhysics3D *physics);

/* Puts to sleep the islands that have been still for long enough. */
void tp_physics3d_settle(TpPhysics3D *physics);

#define TP_TIME_TO_SLEEP_3D 0.5f

/* queries.c */

/* Takes the bodies that have just passed through a surface back to it. Returns those. */
GPtrArray *tp_physics3d_sweep(TpPhysics3D *physics, float dt);

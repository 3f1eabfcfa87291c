/* What the arcade solver's files share: the arrays of one step. They are in the grid's order, so
 * bodies that touch are close in memory however the world stores them. */
#pragma once

#include "physics/arcade/arcade.h"
#include "physics/arcade/impulses.h"
#include "physics/arcade/narrow.h"

typedef enum {
    TP_MEMBER_FIRM = 1 << 0, /* nothing pushes it */
    TP_MEMBER_TRIGGER = 1 << 1,
    TP_MEMBER_ONE_WAY = 1 << 2,
    TP_MEMBER_SHARES_BODY = 1 << 3,
    TP_MEMBER_DEFLECTED = 1 << 4, /* by a contact that was found late */
    TP_MEMBER_BURIED = 1 << 5,
    TP_MEMBER_OWN_KICK = 1 << 6, /* more than plain gravity acts on it */
} TpMemberFlags;

/* How far a part that is in the terrain, and so does not collide with it, can move in a step. */
#define TP_BURIED_MOTION 4.0f

/* A part that has a share in this step. First come the moving ones, by rank, and then a copy of a
 * resting part or of a box of terrain for each pair that it is in. A moving part with nothing near
 * its path is a loner: it is no member, and flies free. */
typedef struct {
    TpSolid solid;
    uint32_t mass;
    uint32_t part;
    uint32_t flags; /* TpMemberFlags */
    float grip;     /* the square root of its friction */
    float bounciness;
    uint32_t memory; /* 1 + the index of the first that it owns */
} TpMember;

/* What a constraint is between. */
typedef struct {
    TpPair members;
    float least_speed; /* for the motion */
} TpMeeting;

/* What a contact carries to the next step. It is listed with its first part, the smaller. */
typedef struct {
    uint32_t other; /* part */
    uint32_t next;  /* 1 + an index */
    TpVec2 normal;
    float impulse;
    float friction_impulse;
    float arrival; /* the share of the step after which they touched */
} TpMemory;

struct TpArcade {
    TpSpace *space;
    TpVec2 gravity;
    float dt;
    uint32_t steps;

    uint32_t moving_count; /* of members; also the index of the mass of all that rests */
    GArray *members;       /* TpMember */
    GArray *ranks;         /* by moving member: its rank in the grid */
    GArray *masses;        /* TpMass: with the velocities, and later with the motion a second */
    GArray *velocities;    /* TpMass: as they were solved */
    GArray *mass_of_body;  /* uint32_t: UINT32_MAX if none of its parts is a member */
    GArray *is_awake;      /* by part: whether its body is dynamic and awake */
    GArray *pairs;         /* TpPair of members: those that are not constraints yet */

    /* Those that touch come first. */
    uint32_t touching_count;
    GArray *constraints; /* TpConstraint */
    GArray *meetings;    /* a TpMeeting for each */
    GArray *supports;    /* TpSupport */

    GArray *memories;     /* TpMemory, for the first of the space's contacts */
    GArray *first_memory; /* by part: 1 + an index */

    /* Working memory. */
    GArray *unsorted;  /* by part */
    GArray *is_member; /* by part, for those that move */
    GArray *member_of_rank;
    GArray *spare_pairs;
    GArray *spare_constraints;
    GArray *spare_meetings;
    GArray *spare_memories;
    GArray *bytes;
};

/* `bytes`, made at least this long. */
static inline void *tp_arcade_scratch(TpArcade *arcade, size_t size)
{
    return tp_array_resize(arcade->bytes, size);
}

/* Members (members.c) */

/* The velocity that a dynamic body would have if it met nothing. */
static inline TpVec2 tp_arcade_free_velocity(const TpArcade *arcade, const TpBody *body)
{
    const TpTraits *traits = &body->traits;
    TpVec2 pull = tp_vec2_add_scaled(traits->acceleration, arcade->gravity, traits->gravity_scale);
    TpVec2 velocity = tp_vec2_add_scaled(body->velocity, pull, arcade->dt);
    if (G_UNLIKELY(!tp_vec2_is_zero(body->force) || traits->drag > 0)) {
        velocity = tp_vec2_add_scaled(velocity, body->force, arcade->dt / tp_body_mass(body));
        velocity = tp_vec2_scale(velocity, 1 / (1 + traits->drag * arcade->dt));
    }
    return (TpVec2){tp_clamp(velocity.x, -TP_MAX_VALUE, TP_MAX_VALUE),
                    tp_clamp(velocity.y, -TP_MAX_VALUE, TP_MAX_VALUE)};
}

/* What gravity and its forces add to a member's velocity in this step. */
TpVec2 tp_arcade_kick(const TpArcade *arcade, const TpMember *member);

/* Makes the members, their masses and their pairs, and wakes what they run into. */
void tp_arcade_find_pairs(TpArcade *arcade);

/* The box in which a moving member has been paired. */
static inline TpBox tp_arcade_path(const TpArcade *arcade, uint32_t member)
{
    return tp_grid_box(arcade->space->moving, g_array_index(arcade->ranks, uint32_t, member));
}

/* For once the velocities are solved. A loner is given a mass, which moves the others. */
TpMember tp_arcade_moving_member(TpArcade *arcade, uint32_t rank);

TpMember tp_arcade_resting_member(const TpArcade *arcade, uint32_t part);
TpMember tp_arcade_terrain_member(const TpArcade *arcade, TpBox cells);

/* Contacts (contacts.c) */

/* Makes constraints of the pairs that face each other throughout the step. */
void tp_arcade_make_constraints(TpArcade *arcade);

/* Whether a one-way member lets the other through. */
bool tp_arcade_passes(const TpArcade *arcade, const TpMember *first, const TpMember *second,
                      const TpHit *hit);

/* The speed at which two may close so as to end the step touching. */
static inline float tp_closing_speed(float gap, float tolerance, float per_second)
{
    return -gap * per_second * (float)(fabsf(gap) > tolerance);
}

/* Lists what touches, in the space and for the next step. `solved` has the impulses of the
 * constraints that touched. */
void tp_arcade_remember(TpArcade *arcade, const TpConstraint *solved);

/* Sweeps (sweeps.c) */

/* Stops the solved motion at whatever else is in its way. */
void tp_arcade_sweep(TpArcade *arcade);

/* Sleep (sleep.c) */

/* Puts to sleep each island of touching bodies that have all been still for a while. */
void tp_arcade_rest_islands(TpArcade *arcade);

#define TP_TIME_TO_SLEEP 0.5f

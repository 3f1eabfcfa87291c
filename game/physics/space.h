/* All that a world's physics knows whichever solver moves it: its bodies, where their parts are,
 * its terrain and what touches. Solvers, queries, characters and overlays work on this. */
#pragma once

#include "physics/bodies.h"
#include "physics/grid.h"
#include "physics/terrain.h"

/* Pairs grow with the square of a crowd in one spot; past this many a step would stall. */
#define TP_MAX_PAIRS(parts) (32 * (parts) + 100000)

/* Two parts that touch. The same two may be listed more than once. */
typedef struct {
    uint32_t first;
    uint32_t second;
    TpVec2 normal; /* from the first towards the second */
    TpVec2 point;
} TpContact;

typedef struct {
    TpBodies bodies;
    TpTerrain terrain;

    /* Their items' ids are parts. The static and sleeping ones are sorted only when they change. */
    TpGrid *resting;
    TpGrid *moving;
    GArray *resting_parts; /* those ids, in rising order */
    uint32_t resting_triggers;

    GArray *contacts;      /* TpContact: of the last step */
    GArray *last_contacts; /* of the one before */

    /* Working memory. */
    GArray *items; /* TpGridItem */
    GArray *pairs; /* TpPair */
    GArray *found; /* part indices */
    GArray *cells; /* TpBox */
} TpSpace;

void tp_space_init(TpSpace *space, TpWorld *world, TpSolver solver);
void tp_space_clear(TpSpace *space);

void tp_space_index_resting(TpSpace *space);

/* Each moving part's box holds its path in the last step. */
void tp_space_index(TpSpace *space);

/* The parts whose boxes in the two grids overlap `box`; valid until the next call. */
const GArray *tp_space_find(TpSpace *space, TpBox box);

/* Wakes the sleepers in `bodies.disturbed`. */
void tp_space_wake_disturbed(TpSpace *space);

/* Whether it lets through something whose contact normal, out of the part, is this. `depth` is how
 * far that was inside it before it moved. */
bool tp_space_lets_through(const TpSpace *space, const TpPart *part, TpVec2 normal, float depth);

/* Whether a contact of the step before still holds because neither part can have moved. */
bool tp_space_contact_rests(const TpSpace *space, const TpContact *contact);

/* Adds the contacts that no solver makes: of triggers, and of parts that cannot push each other. */
void tp_space_notice_overlaps(TpSpace *space);

/* Fills `touches` with TpTouch, from the contacts of the last two steps (events.c). */
void tp_space_list_touches(const TpSpace *space, GArray *touches);

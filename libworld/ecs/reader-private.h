/* One attempt at reading a world that may be changing. Until the attempt is over, anything read may
 * be rubbish: so all of it is copied before use, and every offset is checked against the file. */
#pragma once

#include "ecs/layout.h"
#include <tephra/reader.h>

typedef struct {
    TpReader *reader;
    const TpSharedWorld *live;
    uint32_t sequence;
    TpSharedWorld world; /* a copy */
    bool torn;           /* something made no sense */
} TpAttempt;

/* Runs `attempt` until one has seen a world that stood still, and returns that one's result. Each
 * run must start its output afresh. */
TpReadResult tp_reader_try(TpReader *reader, uint32_t world,
                           TpReadResult (*attempt)(TpAttempt *attempt, void *output), void *output);

/* False once the attempt is bound to be thrown away: long loops give up early. */
bool tp_attempt_holds(const TpAttempt *attempt);

/* A range outside the file gives zeros, and marks the attempt as torn. */
void tp_attempt_copy(TpAttempt *attempt, void *to, TpOffset from, size_t size);

/* The bytes of a text or list, in `buffer`; NULL if the handle is bad. */
const char *tp_attempt_blob(TpAttempt *attempt, uint32_t handle, GString *buffer);

/* Where an entity's values are. */
typedef struct {
    TpOffset block;
    TpOffset columns; /* TpSharedColumn */
    uint32_t column_count;
    uint32_t row;
} TpFoundRow;

/* The entity in a slot, with its row; 0 if none is alive there. */
TpEntity tp_attempt_slot(TpAttempt *attempt, uint32_t slot, TpFoundRow *found);

TpSharedColumn tp_attempt_column(TpAttempt *attempt, const TpFoundRow *found, uint32_t index);

void tp_attempt_value(TpAttempt *attempt, const TpFoundRow *found, const TpSharedColumn *column,
                      void *value);

/* An entity's identity and parent; zeros for what it lacks. */
typedef struct {
    TpIdentity identity;
    TpParent link;
} TpStanding;

TpStanding tp_attempt_standing(TpAttempt *attempt, const TpFoundRow *found);

/* The entity's id, in `buffer`. */
const char *tp_attempt_id(TpAttempt *attempt, TpEntity entity, const TpIdentity *identity,
                          GString *buffer);

/* Names the entities of one game's entries. */
#pragma once

#include "log/ring.h"

typedef struct TpNamer TpNamer;

/* The ring must outlive it. */
TpNamer *tp_namer_new(const TpLogRing *ring);
void tp_namer_free(TpNamer *namer);

/* Call before each batch: names may have changed. It also takes hold of the arena while the game
 * is there to give it, so that the last entries of a dead game get their names too. */
void tp_namer_refresh(TpNamer *namer);

/* The id and the name of the record's entity, which last until the next refresh or record. False if
 * they are not known. */
bool tp_namer_find(TpNamer *namer, TpLogRecord *record, const char **id, const char **name);

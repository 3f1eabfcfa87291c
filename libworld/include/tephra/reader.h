/* How a tool reads the game's arena: directly, without the game's help and without stopping it.
 *
 * Each read copies what it needs, checks every offset against the mapping, and is thrown away and
 * tried again if the game wrote that world meanwhile. After a bounded number of tries it gives
 * TP_READ_BUSY; the command `world.read` then has the game make the same copy between frames. */
#pragma once

#include <json-glib/json-glib.h>
#include <tephra/store.h>

typedef struct TpReader TpReader;

typedef enum {
    TP_READ_OK,
    TP_READ_GONE,    /* no such world or entity */
    TP_READ_BUSY,    /* the game kept writing */
    TP_READ_OVERRUN, /* more changes than the ring holds: list the world again */
} TpReadResult;

/* Maps the arena. The descriptor stays the caller's. */
TpReader *tp_reader_new(int arena_fd, GError **error);
void tp_reader_free(TpReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpReader, tp_reader_free)

/* Returns false if the game was stopped in the middle of publishing it. */
bool tp_reader_status(TpReader *reader, TpStatus *status);

/* The game's component types, hidden ones too, as it describes them in the arena. Ids run from 1
 * to the count. A type that is reloaded keeps its id and gets a new TpType; the old one lasts as
 * long as the reader. */
unsigned tp_reader_type_count(TpReader *reader);
const TpType *tp_reader_type(TpReader *reader, TpTypeId id);
const TpType *tp_reader_find_type(TpReader *reader, const char *name);

/* Changes whenever a type is added, changed or retired. */
uint32_t tp_reader_types_revision(TpReader *reader);

/* Changes whenever the world is written; 0 if there is no such world. */
uint32_t tp_reader_sequence(TpReader *reader, uint32_t world);

/* One entity as JSON, with every field written out, in the form that `entity.set` takes:
 * {"id", "name", "parent"?, "components": {...}}. */
TpReadResult tp_reader_entity(TpReader *reader, uint32_t world, TpEntity entity, JsonNode **json);

/* What a list of entities shows. */
typedef struct {
    TpEntity entity;
    TpEntity parent;
    double order;
    const char *id;
    const char *name;
    bool gone; /* only among changes; the rest is then empty */
} TpListed;

typedef struct {
    GArray *rows;        /* TpListed */
    uint64_t position;   /* in the world's ring of changes, for the next tp_reader_changes() */
    GStringChunk *texts; /* private */
} TpListing;

void tp_listing_free(TpListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpListing, tp_listing_free)

/* Every entity, in no particular order. */
TpReadResult tp_reader_list(TpReader *reader, uint32_t world, TpListing **listing);

/* The present state of the entities that were created, destroyed, renamed, reordered or reparented
 * since `position`. An entity may appear more than once, and one that is gone may be unknown to
 * the caller. */
TpReadResult tp_reader_changes(TpReader *reader, uint32_t world, uint64_t position,
                               TpListing **listing);

/* A listing as `world.read` sends it. */
void tp_listing_write(const TpListing *listing, GString *out);
TpListing *tp_listing_from_json(JsonNode *json);

/* What a file said of an entity that this build does not understand. It stays with the entity, as
 * text in a hidden component, and is saved again as it was. */
#pragma once

#include <tephra/world.h>

/* One record a line: a letter for its sort, a key, a tab, and JSON. */
typedef struct {
    TpText records;
} TpKept;

TP_EXTERN_TYPE(TpKept);

typedef enum {
    TP_KEPT_MEMBER = 'M',    /* `"name": value` of the entity itself */
    TP_KEPT_COMPONENT = 'C', /* `"Name": value`; the key is the name */
    TP_KEPT_FIELDS = 'F',    /* members of the component that the key names */
    TP_KEPT_REMOVED = 'R',   /* a string in the list "removed" */
    TP_KEPT_OVERRIDE =
        'O', /* a whole entry, for a child that the prefab lacks; the key is its id */
} TpKeptSort;

void tp_kept_append(GString *records, TpKeptSort sort, const char *key, const char *json);

/* Takes out the records of that sort and key, in any letter case. Returns whether there was one. */
bool tp_kept_drop(GString *records, TpKeptSort sort, const char *key);

/* "" if the entity has none. */
const char *tp_kept_get(const TpWorld *world, TpEntity entity);

/* Returns false if the arena is full. */
bool tp_kept_set(TpWorld *world, TpEntity entity, const char *records);

/* Walks the records of one sort:
 *     g_auto(TpKeptWalk) walk = {.rest = tp_kept_get(world, entity)};
 *     while (tp_kept_next(&walk, TP_KEPT_MEMBER)) */
typedef struct {
    const char *rest;
    char *key;
    const char *json; /* shares the memory of `key` */
} TpKeptWalk;

bool tp_kept_next(TpKeptWalk *walk, TpKeptSort sort);
void tp_kept_walk_clear(TpKeptWalk *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpKeptWalk, tp_kept_walk_clear)

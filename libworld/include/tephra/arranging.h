/* Rearranging a world as an editor does: moving trees of entities, and copying them through text.
 * As in <tephra/scene.h>, tp_world_begin_write() is left to the caller. */
#pragma once

#include <tephra/scene.h>

/* Of `entities`, an array of TpEntity, those that lie under none of the others: each once, and in
 * the order of the tree. */
GArray *tp_entities_tops(const TpWorld *world, GArray *entities);

typedef struct {
    TpEntity parent; /* 0 for the roots */
    TpEntity next;   /* the child of `parent` that they go before; 0 for the end */

    /* Called once for each entity before it changes, siblings that have to make room included. */
    void (*changing)(TpEntity entity, void *context);
    void *context;
} TpDestination;

/* Moves `tops`, which keep their places in the world. A refusal changes nothing. */
bool tp_entities_move(TpWorld *world, GArray *tops, const TpDestination *to, GError **error);

/* The sibling after `entity`, among the roots too; 0 for the last. */
TpEntity tp_entity_following(const TpWorld *world, TpEntity entity);

/* Appends the trees under `tops` as a JSON array that any scene of the project can take. The tops
 * are written as roots, at their places in the world, unless `in_place`. */
void tp_entities_copy(const TpWorld *world, GArray *tops, bool in_place, GString *out);

/* Creates such trees under new ids, and returns their tops. References within the copy lead to the
 * new entities, and instances stay instances. A failure changes nothing. */
GArray *tp_entities_paste(TpScene *scene, TpWorld *world, JsonNode *copy,
                          char *(*new_id)(const TpWorld *world), GError **error);

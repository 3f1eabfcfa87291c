/* What the editor knows of a world's entities: ids, names and the tree. It is a table by slot, so
 * a change costs no search, and an entity no object. "entity-rows.h" lays it out for a list. */
#pragma once

#include <tephra/reader.h>

typedef struct TpEntityModel TpEntityModel;

typedef struct {
    TpEntity entity; /* 0 while the slot is free */
    TpEntity parent;
    double order;
    char *id;
    char *name; /* NULL if it has none */

    /* Private. */
    bool derived; /* its id spells its handle, and so needs no table */
    bool sorted;
    bool queued;
    bool listed;
} TpKnownEntity;

TpEntityModel *tp_entity_model_new(void);
void tp_entity_model_free(TpEntityModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpEntityModel, tp_entity_model_free)

/* Takes in changes. The listing has all there is in the slots from `first` up to `end`, which may
 * be none: what it lacks of those is gone. */
void tp_entity_model_apply(TpEntityModel *model, const TpListing *listing, uint32_t first,
                           uint32_t end);

void tp_entity_model_clear(TpEntityModel *model);

/* Grows whenever something in the model changes. */
uint64_t tp_entity_model_revision(const TpEntityModel *model);

unsigned tp_entity_model_count(const TpEntityModel *model);

/* The table, good until the next change. */
const TpKnownEntity *tp_entity_model_slots(const TpEntityModel *model, uint32_t *count);

/* NULL if there is no such entity. `id` may be NULL. */
const TpKnownEntity *tp_entity_model_find(const TpEntityModel *model, const char *id);
const TpKnownEntity *tp_entity_model_get(const TpEntityModel *model, TpEntity entity);

/* The slots of all tp_entity_model_count() entities, such that siblings are in their order. */
const uint32_t *tp_entity_model_sorted(TpEntityModel *model);

/* Its name, or else its id. */
static inline const char *tp_known_entity_label(const TpKnownEntity *known)
{
    return known->name ? known->name : known->id;
}

/* Whether the name or id holds `folded`, which is from g_utf8_casefold(). */
bool tp_known_entity_matches(const TpKnownEntity *known, const char *folded);

/* What the editor's panels share: the game, its entities, the selection, and the edits that can be
 * made to it. Panels do not know of each other.
 *
 * Signal:
 *   void inspected-changed(void)    tp_context_inspected() may differ */
#pragma once

#include "entity-model.h"
#include "kit/connection.h"
#include "selection.h"

#define TP_TYPE_CONTEXT (tp_context_get_type())
G_DECLARE_FINAL_TYPE(TpContext, tp_context, TP, CONTEXT, GObject)

TpContext *tp_context_new(TpConnection *connection);

TpConnection *tp_context_connection(TpContext *self);
TpEntityModel *tp_context_entities(TpContext *self);
TpSelection *tp_context_selection(TpContext *self);

/* The selected entity as tp_reader_entity() gives it, or NULL if there is none. */
JsonNode *tp_context_inspected(TpContext *self);

/* Where the selected entity is in the world at this moment. */
typedef struct {
    TpVec2 origin;
    bool has_sprite;
    TpVec2 corners[4]; /* of the sprite, in order round it */
} TpOutline;

/* TP_READ_GONE if nothing is selected, or it has no place. */
TpReadResult tp_context_outline(TpContext *self, TpOutline *outline);

/* Selects what is drawn at a point of the world, or nothing. */
void tp_context_pick(TpContext *self, TpVec2 point);

/* Makes an entity with a place and nothing else, and selects it. */
void tp_context_add_entity(TpContext *self);
void tp_context_delete_selected(TpContext *self);

/* These name their entity: a draft may be committed after the selection has moved on. */
void tp_context_rename(TpContext *self, const char *id, const char *name);
void tp_context_add_component(TpContext *self, const char *id, const char *component);
void tp_context_remove_component(TpContext *self, const char *id, const char *component);
void tp_context_set_field(TpContext *self, const char *id, const char *component, const char *field,
                          JsonNode *value, const char *merge);

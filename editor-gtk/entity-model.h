/* A world's entities as a flat list in tree order: a GListModel of TpEntityItem, and its own
 * GtkSelectionModel. The selection is an id, so it holds while the world is replaced by a copy, and
 * comes back with an entity that is restored.
 *
 * Signal:
 *   void selected(void)    another id was selected */
#pragma once

#include <gtk/gtk.h>
#include <tephra/reader.h>

/* A row. Its properties are "label" (the name, or else the id), "named" and "indent" (pixels). */
#define TP_TYPE_ENTITY_ITEM (tp_entity_item_get_type())
G_DECLARE_FINAL_TYPE(TpEntityItem, tp_entity_item, TP, ENTITY_ITEM, GObject)

#define TP_TYPE_ENTITY_MODEL (tp_entity_model_get_type())
G_DECLARE_FINAL_TYPE(TpEntityModel, tp_entity_model, TP, ENTITY_MODEL, GObject)

/* If the listing is `complete`, what it lacks is gone. Rows that are unchanged stay as they are. */
void tp_entity_model_apply(TpEntityModel *self, const TpListing *listing, bool complete);

void tp_entity_model_clear(TpEntityModel *self);

/* The handle for an id, which may be NULL; 0 if there is no such entity. */
TpEntity tp_entity_model_find(TpEntityModel *self, const char *id);

/* NULL selects nothing. The entity need not be listed yet. */
void tp_entity_model_select(TpEntityModel *self, const char *id);
const char *tp_entity_model_selected(TpEntityModel *self);

/* GTK_INVALID_LIST_POSITION if the selected entity is not listed. */
unsigned tp_entity_model_selected_position(TpEntityModel *self);

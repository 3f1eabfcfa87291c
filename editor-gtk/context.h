/* What the editor's panels share: the game, its entities and the selection. Panels do not
 * know of each other. "entity-edits.h" has the changes that they can make.
 *
 * Signals:
 *   void entities-changed(void)     the world was written; tp_context_entities() has followed it
 *   void inspected-changed(void)    tp_context_inspected() may differ
 *   void entity-added(void)         the user has added one, which is now the selection
 *   void space-changed(void)        tp_context_is_3d() differs
 *   void rename-wanted(void)        the user asks to rename the primary entity
 *   void framing-wanted(void)       the user asks to be shown the selection */
#pragma once

#include "entity-model.h"
#include "kit/connection.h"
#include "selection.h"

/* Of a larger selection, only this many, from all over it, are read for the inspector. */
#define TP_MAX_INSPECTED 64

#define TP_TYPE_CONTEXT (tp_context_get_type())
G_DECLARE_FINAL_TYPE(TpContext, tp_context, TP, CONTEXT, GObject)

TpContext *tp_context_new(TpConnection *connection);

TpConnection *tp_context_connection(TpContext *self);
TpEntityModel *tp_context_entities(TpContext *self);
TpSelection *tp_context_selection(TpContext *self);

/* The world that the entities are of; 0 if there is none. */
uint32_t tp_context_world(TpContext *self);

/* The selected entities that exist, as JsonNode from tp_reader_entity(). The primary one is first.
 * A Tilemap comes without its tiles. */
GPtrArray *tp_context_inspected(TpContext *self);

/* The ids of the selected entities that exist, the primary one last. With `tops`, those that lie
 * under another of them are left out. Free with g_strfreev(). */
char **tp_context_selected(TpContext *self, bool tops);

/* Whether none of the selected entities lacks the component. False while the game is writing. */
bool tp_context_all_have(TpContext *self, const TpType *type);

/* Whether none of the entity's ancestors is selected. */
bool tp_context_is_top(TpContext *self, const TpKnownEntity *known);

/* Where in the world new entities go: the middle of the viewport. */
TpVec2 tp_context_centre(TpContext *self);
void tp_context_set_centre(TpContext *self, TpVec2 centre);
TpVec3 tp_context_centre3d(TpContext *self);
void tp_context_set_centre3d(TpContext *self, TpVec3 centre);

/* Whether the user works in 3D. */
bool tp_context_is_3d(TpContext *self);
void tp_context_set_3d(TpContext *self, bool is_3d);

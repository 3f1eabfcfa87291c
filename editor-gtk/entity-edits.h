/* The changes that several panels make to entities. Each is one undo step, and what it creates
 * becomes the selection. */
#pragma once

#include "context.h"
#include "kit/nodes.h"

/* Commands that make one step. */
typedef JsonArray TpBatch;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpBatch, json_array_unref)

/* Takes `arguments`. */
void tp_batch_add(TpBatch *batch, const char *command, JsonObject *arguments);

/* Adds an `entity.set` of some fields of one component, which it takes. */
void tp_batch_set(TpBatch *batch, const char *id, const char *component, JsonObject *fields);

/* `label` is for the undo history. It and `merge` may be NULL. */
void tp_batch_send(TpBatch *batch, TpContext *context, const char *label, const char *merge);

/* The batches of one drag. They are undone together, and while the game is busy with one, only the
 * newest of the others waits: so a slow game skips positions rather than falling behind. */
#define TP_TYPE_DRAG_EDIT (tp_drag_edit_get_type())
G_DECLARE_FINAL_TYPE(TpDragEdit, tp_drag_edit, TP, DRAG_EDIT, GObject)

/* `label` has to outlast it. Dropping it sends what still waits. */
TpDragEdit *tp_drag_edit_new(TpContext *context, const char *label);
void tp_drag_edit_send(TpDragEdit *self, TpBatch *batch);

/* Creates an entity with these components, which it takes, at a point of the world. One that is
 * given a Transform3D goes that far from the middle of the 3D view instead. The viewport follows.
 */
void tp_add_entity(TpContext *context, const char *name, JsonObject *components, TpVec2 position);

/* The same, under the entity with that id and in its place. */
void tp_add_child(TpContext *context, const char *name, JsonObject *components, const char *parent);

void tp_add_sand_grid(TpConnection *connection);

/* Whether the project's file is a prefab, an image or a model. */
bool tp_asset_can_be_placed(const char *path);

/* Creates an instance of the prefab, or a sprite of the image at its own size. What is 3D goes
 * to the middle of the 3D view instead. */
void tp_place_asset(TpContext *context, const char *path, TpVec2 position);

/* The same from the 3D view, where an image becomes the texture of the entity `met`, or with NULL,
 * of a new plane. */
void tp_place_asset3d(TpContext *context, const char *path, TpVec3 position, const char *met);

/* `parent` and `before` are as `entity.move` has them, and may be NULL. */
void tp_move_entities(TpContext *context, const char *const *ids, const char *parent,
                      const char *before);

void tp_rename_entity(TpContext *context, const char *id, const char *name);
void tp_delete_entities(TpContext *context, const char *const *ids);

/* Sends a command whose result has "id" or "ids", and selects those. */
void tp_send_and_select(TpContext *context, const char *command, JsonObject *arguments);

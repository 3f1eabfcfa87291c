/* The clip or animator that a panel shows: a copy of the game's document, and the way to edit it.
 *
 * Signal:
 *   void loaded(void)    tp_item_file_item() is new. None comes while edits are on their way. */
#pragma once

#include "entity-edits.h"
#include "file-bar.h"

#include <tephra/animation-files.h>

#define TP_TYPE_ITEM_FILE (tp_item_file_get_type())
G_DECLARE_FINAL_TYPE(TpItemFile, tp_item_file, TP, ITEM_FILE, GObject)

/* `schema` is that of clips or of animators. The panel has to place the bar. */
TpItemFile *tp_item_file_new(TpConnection *connection, GtkWidget *panel,
                             const TpItemSchema *schema);
TpFileBar *tp_item_file_bar(TpItemFile *self);
TpConnection *tp_item_file_connection(TpItemFile *self);

/* Each may be NULL. The problem is why there is no item, or the first thing wrong with it. */
const char *tp_item_file_path(TpItemFile *self);
const void *tp_item_file_item(TpItemFile *self);
const char *tp_item_file_problem(TpItemFile *self);

/* The clip or animator in an answer to its `get`, or NULL. */
void *tp_item_from_answer(JsonNode *answer, const TpItemSchema *schema);

/* Sends a command with the file's path among its `arguments`, which it takes. While the game is
 * busy with one of a drag, which have the same `merge`, only the newest of the others waits. */
void tp_item_file_send(TpItemFile *self, const char *command, JsonObject *arguments,
                       const char *merge);

/* The same for a list of edits, which it takes. An empty one is dropped. */
void tp_item_file_edit(TpItemFile *self, JsonArray *edits, const char *label, const char *merge);

/* While it is held, as through a drag, nothing is loaded. */
void tp_item_file_hold(TpItemFile *self, bool held);

/* Asks for a path, makes the file, gives it to the entity unless `id` is NULL, and shows it. */
void tp_item_file_create(TpItemFile *self, const char *stem, const char *id);

/* Appends {verb: place} to `edits`, and returns that object. `member` and the `node` that it takes
 * may be NULL. */
JsonObject *tp_edits_add(JsonArray *edits, const char *verb, const char *member, JsonNode *node,
                         const char *place, ...) G_GNUC_PRINTF(5, 6);

/* {name: value} */
JsonNode *tp_node_member(const char *name, JsonNode *value);

/* Every field of an item, for a form. */
JsonNode *tp_item_values(const void *item);

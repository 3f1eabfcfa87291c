/* The selected entities, by id: so the selection holds while the world is replaced by a copy, and
 * comes back with an entity that is restored. The entities need not exist.
 *
 * Signal:
 *   void changed(void) */
#pragma once

#include <glib-object.h>
#include <stdbool.h>

#define TP_TYPE_SELECTION (tp_selection_get_type())
G_DECLARE_FINAL_TYPE(TpSelection, tp_selection, TP, SELECTION, GObject)

typedef enum {
    TP_SELECT_ONLY,
    TP_SELECT_ADD,
    TP_SELECT_TOGGLE,
} TpSelectMode;

/* `ids` ends in NULL, and may be NULL for none. The last that is added becomes the primary one. */
void tp_selection_change(TpSelection *self, TpSelectMode mode, const char *const *ids);

/* Only this one; NULL selects nothing. */
void tp_selection_set(TpSelection *self, const char *id);

bool tp_selection_has(TpSelection *self, const char *id);
unsigned tp_selection_count(TpSelection *self);

/* In the order of their selection, ending in NULL. Good until the next change. */
const char *const *tp_selection_ids(TpSelection *self);

/* The one that was selected last, or NULL. */
const char *tp_selection_primary(TpSelection *self);

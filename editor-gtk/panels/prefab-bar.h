/* Above the inspector's cards, for an entity that was made from a prefab: which one, and a menu for
 * all its overrides.
 *
 * Signal:
 *   void changed(void)    tp_prefab_bar_overrides() differs */
#pragma once

#include "kit/connection.h"

#define TP_TYPE_PREFAB_BAR (tp_prefab_bar_get_type())
G_DECLARE_FINAL_TYPE(TpPrefabBar, tp_prefab_bar, TP, PREFAB_BAR, GtkBox)

/* Once. */
void tp_prefab_bar_set_connection(TpPrefabBar *self, TpConnection *connection);

/* Asks the game about the entity again. `id` may be NULL. */
void tp_prefab_bar_follow(TpPrefabBar *self, const char *id);

/* The answer of `prefab.overrides`, or NULL. */
JsonNode *tp_prefab_bar_overrides(TpPrefabBar *self);

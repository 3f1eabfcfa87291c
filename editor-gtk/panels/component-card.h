/* One component in the inspector: its name, a form made from its type, and buttons for the
 * inspector's actions. It does not know which entities it shows, so it serves one selection after
 * another.
 *
 * Signal:
 *   void edited(const char *field, JsonNode *change, const char *merge) */
#pragma once

#include <gtk/gtk.h>
#include <tephra/json.h>
#include <tephra/reflect.h>

#define TP_TYPE_COMPONENT_CARD (tp_component_card_get_type())
G_DECLARE_FINAL_TYPE(TpComponentCard, tp_component_card, TP, COMPONENT_CARD, GtkBox)

/* `type` has to outlast the card. */
TpComponentCard *tp_component_card_new(const TpType *type, GHashTable *offers);

const TpType *tp_component_card_type(TpComponentCard *self);

/* The component's fields, for each of the entities. */
void tp_component_card_set_values(TpComponentCard *self, JsonNode *const *fields, unsigned count);

/* Marks what an answer of `prefab.overrides` lists. It may be NULL. */
void tp_component_card_set_overrides(TpComponentCard *self, JsonNode *overrides);

/* Adds "inspector.apply" and "inspector.revert" for a field, a whole component if that is "", or
 * all overrides if that is "" too. */
void tp_add_override_items(GMenu *menu, const char *component, const char *field);

/* One component of one entity in the inspector: its name, a form made from its type, and a button
 * that removes it. */
#pragma once

#include "context.h"

#define TP_TYPE_COMPONENT_CARD (tp_component_card_get_type())
G_DECLARE_FINAL_TYPE(TpComponentCard, tp_component_card, TP, COMPONENT_CARD, GtkBox)

/* `type` has to outlast the card. */
TpComponentCard *tp_component_card_new(TpContext *context, const char *id, const TpType *type);

const TpType *tp_component_card_type(TpComponentCard *self);
void tp_component_card_set_values(TpComponentCard *self, JsonNode *fields);

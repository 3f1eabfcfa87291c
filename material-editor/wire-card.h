/* The card in which a wire of the graph is edited: a rule's conditions and effects, or the few
 * fields that make a material melt, decay or break.
 *
 * Signal:
 *   void closed(void) */
#pragma once

#include "catalogue.h"

#define TP_TYPE_WIRE_CARD (tp_wire_card_get_type())
G_DECLARE_FINAL_TYPE(TpWireCard, tp_wire_card, TP, WIRE_CARD, GtkBox)

TpWireCard *tp_wire_card_new(TpCatalogue *catalogue);

/* With NULL it hides. Call it again when the set has changed. */
void tp_wire_card_show(TpWireCard *self, const char *wire);

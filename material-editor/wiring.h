/* What connecting and cutting wires in the graph does to the materials. */
#pragma once

#include "catalogue.h"
#include "kit/graph/graph.h"

/* A material's left port makes a rule about touching the target. Its right port makes one that
 * turns it into the target, or gives it that category or tag. The ports of a wire's label change
 * those two ends of its rule. Returns the id of the wire that will come of it, or NULL. */
char *tp_wire_connect(TpCatalogue *catalogue, const TpGraphItem *source, TpPorts port,
                      const char *target);

/* Gives the material a rule that does nothing yet, and returns its wire's id. */
char *tp_wire_add_blank(TpCatalogue *catalogue, const char *material);

void tp_wire_cut(TpCatalogue *catalogue, const char *id);

/* One of a material's own rules, as in its file; or NULL. */
JsonNode *tp_own_rule(TpCatalogue *catalogue, const char *material, int place);

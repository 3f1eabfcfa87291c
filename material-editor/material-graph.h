/* The materials as a graph. Materials, categories and tags are nodes. A rule is a wire from its
 * material to what it makes, with a branch from what it has to touch. Melting, decay and the like
 * are wires too. What would only crowd the whole, such as which tags a material has, is quiet. */
#pragma once

#include "kit/graph/graph.h"

#include <tephra/material-editing.h>
#include <tephra/material-rules.h>

typedef enum {
    TP_WIRE_TOUCH,
    TP_WIRE_HEAT,
    TP_WIRE_COLD,
    TP_WIRE_TIME,
    TP_WIRE_BLAST,
    TP_WIRE_KIN, /* a parent, category or tag */
} TpWireKind;

typedef struct {
    const char *name;
    TpColor color;
} TpWireLook;

extern const TpWireLook tp_wire_looks[TP_WIRE_KIN + 1];

/* With a `focus`, it has only that node and those that it is wired to, all open and unplaced.
 * `problems` are TpProblem. */
TpGraph *tp_material_graph_new(const TpMaterials *set, const GArray *problems, const char *focus);

/* What a wire stands for: a written rule, a tag, or else a field. */
typedef struct {
    char *material;
    char *giver; /* of the rule */
    int rule;    /* or TP_NO_RULE */
    char *field;
    char *tag;
} TpWireMeaning;

TpWireMeaning tp_wire_meaning(const char *id);
void tp_wire_meaning_clear(TpWireMeaning *meaning);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TpWireMeaning, tp_wire_meaning_clear)

char *tp_rule_wire_id(const char *material, const char *giver, int place);

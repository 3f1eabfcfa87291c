/* An animator as a graph: a node for each state and one for "any state", and a wire for each
 * transition. Nodes and wires are in the order of the file, the node for any state last. */
#pragma once

#include "kit/graph/graph.h"

#include <tephra/animation-files.h>

/* States that the file gives no place get one. With a `project`, those whose clip has no file there
 * are marked. */
TpGraph *tp_state_graph_new(const TpMachine *machine, const char *project);

/* Gives every state a new place. */
void tp_state_graph_arrange(TpGraph *graph);

/* The name of a node's state, or TP_ANY_STATE. */
const char *tp_node_state(const char *id);

/* Of a state's node, and of a transition's wire. */
char *tp_state_id(const char *name);
char *tp_transition_id(unsigned index);

/* Such as "speed > 1, hit". */
char *tp_transition_text(const TpMachineTransition *transition);

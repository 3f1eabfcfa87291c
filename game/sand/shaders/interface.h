/* What gpu.c and the sand's compute shaders agree on. */
#ifndef TP_SAND_INTERFACE_H
#define TP_SAND_INTERFACE_H

#define BINDING_TABLES 0
#define BINDING_MATTER 1
#define BINDING_HEAT 2
#define BINDING_NEXT_MATTER 3
#define BINDING_NEXT_HEAT 4
#define BINDING_MARKS 5 /* 1 for each chunk that the next tick runs */
#define BINDING_AWAKE 6 /* the three sizes of a dispatch, a count, and that many chunks */

/* In a tick: the claims, then the two ends of each listed column's transfer. In a write: spans. */
#define BINDING_SCRATCH 7

/* In the set for colouring, which has no next planes. */
#define BINDING_PICTURE 3

#define AWAKE_HEADER_BYTES 16

#endif

/* Gives the tree of a JSON value without parsing it, if one of the same shape was seen before. */
#pragma once

#include <tephra/json.h>

typedef struct TpJsonShapes TpJsonShapes;

TpJsonShapes *tp_json_shapes_new(void);
void tp_json_shapes_free(TpJsonShapes *shapes);

/* `text` starts with an object that the scan has passed. The tree is valid until the next call.
 * Returns NULL for what only the scan can read: comments, escapes and unusual numbers. */
JsonNode *tp_json_shapes_read(TpJsonShapes *shapes, const char *text);

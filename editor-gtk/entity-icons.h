/* The icon that stands for an entity in the hierarchy and the viewport. */
#pragma once

#include "context.h"

/* An icon's name, by the most telling of its components. NULL if `known` is, or if the entity
 * cannot be read just now. */
const char *tp_entity_icon(TpContext *context, const TpKnownEntity *known);

/* Whether it was made from a prefab, as of the same read. */
const char *tp_entity_icon_and_origin(TpContext *context, const TpKnownEntity *known,
                                      bool *from_prefab);

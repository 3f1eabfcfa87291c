/* The entity that the selection means to animate. */
#pragma once

#include "context.h"

/* The nearest with an Animation or an Animator, from the primary selected one upwards; else that
 * one; else NULL. It is as from tp_reader_entity(), and the caller's. Returns false, and sets
 * nothing, while the game is writing. */
bool tp_find_animated(TpContext *context, JsonNode **entity);

/* NULL if the entity, which may be NULL, has none. */
JsonNode *tp_component_of(JsonNode *entity, const char *name);

/* Its name, or else its id; NULL for NULL. */
const char *tp_label_of(JsonNode *entity);

/* New frames, events and keys, each as near to what the user wants as can be guessed. */
#pragma once

#include "timeline.h"

/* After the selected frame, or last: the next cell of the sheet. The first is what `sprite`, the
 * entity's component or NULL, shows. */
void tp_add_frame(TpTimeline *timeline, JsonNode *sprite);

void tp_add_event(TpTimeline *timeline, double time);

/* With the value that the entity has at that time. */
void tp_add_key_from_entity(TpTimeline *timeline, const char *id, const char *target,
                            const char *field, double time);

/* In the current row, with the value of the key before. Returns false if the track has no keys. */
bool tp_add_key_like_neighbour(TpTimeline *timeline, double time);

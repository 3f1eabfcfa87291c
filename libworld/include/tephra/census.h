/* How a world's entities are stored, for people who tune it. */
#pragma once

#include <tephra/store.h>

/* Appends the result of `world.stats`. It visits each chunk, and no entity. */
void tp_world_write_census(const TpWorld *world, GString *out);

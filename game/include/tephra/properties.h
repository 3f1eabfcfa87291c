/* Named values that a level's author gave an entity, such as Tiled's custom properties. */
#pragma once

#include <tephra/world.h>

typedef struct {
    TpList names;  /* TpText */
    TpList values; /* TpText, one for each name */
} Properties;

TP_EXTERN_TYPE(Properties);

/* NULL if the entity has none of that name. */
const char *tp_property(const TpWorld *world, TpEntity entity, const char *name);

/* "true" is 1 and "false" 0. `otherwise` if it is missing, or is no number. */
double tp_property_number(const TpWorld *world, TpEntity entity, const char *name,
                          double otherwise);

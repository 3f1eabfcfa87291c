/* How an entity differs from the part of a prefab that it was made from. */
#pragma once

#include <tephra/scene.h>

/* Which of an entity's overrides; with no type, all. The position of an instance's root says
 * nothing about the prefab, and counts only if it is the field that is named. */
typedef struct {
    const TpType *type;   /* may be NULL */
    const TpField *field; /* of that type; NULL for all of it, or for its being there at all */
} TpOverrides;

/* Appends {"prefab", "instance", "fields": {COMPONENT: [FIELD]}, "added", "removed"}, or {} for an
 * entity that is from no prefab. */
void tp_overrides_write(const TpScene *scene, const TpWorld *world, TpEntity entity, GString *out);

/* Gives the entity the prefab's values again. */
bool tp_overrides_revert(const TpScene *scene, TpWorld *world, TpEntity entity, TpOverrides which,
                         GError **error);

/* Writes the entity's values into the prefab's file, and returns that file's path. The scene still
 * has the prefab as it was. */
char *tp_overrides_apply(const TpScene *scene, const TpWorld *world, TpEntity entity,
                         TpOverrides which, GError **error);

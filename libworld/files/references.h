/* Finding and redirecting the entity references in components, by reflection. */
#pragma once

#include <tephra/world.h>

/* What a reference that is not 0 becomes. */
typedef TpEntity (*TpRedirect)(TpEntity entity, void *context);

bool tp_type_has_references(const TpType *type);

/* Passes each reference in `value` through `redirect`. Returns false if the arena has no room for a
 * changed list. */
bool tp_references_redirect(TpStore *store, const TpType *type, void *value, TpRedirect redirect,
                            void *context);

/* Gives `to` the name of `from` and each of its components that is not hidden, with references
 * redirected. The worlds may be the same. Returns false if the arena is full. */
bool tp_entity_copy_contents(const TpWorld *from_world, TpEntity from, TpWorld *to_world,
                             TpEntity to, TpRedirect redirect, void *context);

/* The same with its place in the tree, its link to a prefab and what is kept for it. */
bool tp_entity_copy_whole(const TpWorld *from_world, TpEntity from, TpWorld *to_world, TpEntity to,
                          TpRedirect redirect, void *context, GError **error);

/* Whether `entity` is `root` or lies under it. */
bool tp_tree_contains(const TpWorld *world, TpEntity root, TpEntity entity);

/* Room for any component. */
typedef struct {
    _Alignas(64) char bytes[TP_MAX_COMPONENT_SIZE];
} TpAnyComponent;

/* Copies `value`, which for a tag may be NULL. */
void tp_component_copy(TpAnyComponent *copy, const TpType *type, const void *value);

/* Sets `error` to say so, and returns false. */
bool tp_fail_arena_full(GError **error);

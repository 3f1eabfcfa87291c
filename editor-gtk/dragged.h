/* What is dragged between panels. Both are boxed types, for gdk_content_provider_new_typed() and
 * gtk_drop_target_new(). */
#pragma once

#include <glib-object.h>

/* A `char *`: a file's path, relative to the project. */
#define TP_TYPE_DRAGGED_ASSET (tp_dragged_asset_get_type())
GType tp_dragged_asset_get_type(void);

/* A `char **`: the ids of entities, ending in NULL. */
#define TP_TYPE_DRAGGED_ENTITIES (tp_dragged_entities_get_type())
GType tp_dragged_entities_get_type(void);

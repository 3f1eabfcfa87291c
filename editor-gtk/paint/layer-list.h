/* The scene's tile maps, the front one on top, with buttons to add, order, rename and remove them.
 * Choosing one selects its entity. */
#pragma once

#include "context.h"

GtkWidget *tp_layer_list_new(TpContext *context);

/* Like the painted layer and in front of it, if there is one. */
void tp_add_tile_layer(TpContext *context);

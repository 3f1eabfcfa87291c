/* The actions on the selection that the whole window shares. */
#pragma once

#include "context.h"

/* Adds them to `editor`, the window's "editor.*" group, and offers them on `window`. */
void tp_entity_actions_add(GActionMap *editor, GtkWidget *window, TpContext *context);

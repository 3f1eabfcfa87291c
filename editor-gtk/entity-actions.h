/* The actions on the selection that the whole window shares. */
#pragma once

#include "context.h"

/* Adds them to `editor`, the window's "editor.*" group, and offers them on `window`. */
void tp_entity_actions_add(GActionMap *editor, GtkWidget *window, TpContext *context);

/* Has Delete, Ctrl+C and the like act on the selection while the focus is in `widget`. */
void tp_entity_actions_bind_keys(GtkWidget *widget);

/* New menus: the kinds of entity to add, and all that can be done to the selection. */
GMenuModel *tp_entity_add_menu(void);
GMenuModel *tp_entity_menu(void);

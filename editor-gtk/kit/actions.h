/* What a user can do, declared once: a row gives an action its keys, and its place in the menus,
 * the command palette and the window that lists the shortcuts. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

typedef struct {
    /* Detailed, such as "view.tool::move". NULL for a gesture or key that is only explained. */
    const char *action;
    const char *title;
    const char *keys; /* as for gtk_shortcut_trigger_parse_string(); may be NULL */

    /* NULL, or "File", "Edit", "View", "Game" or "Help". Rows with the same ending, as in
     * "Edit/clipboard", stand together between separators. */
    const char *menu;

    bool eager;   /* its keys are taken before the focused widget sees them */
    bool unbound; /* its keys are handled elsewhere, and only shown */
} TpActionInfo;

/* The actions are looked up from `owner`, and their keys work while the focus is within it. The
 * rows outlive it. May be called several times. */
void tp_actions_offer(GtkWidget *owner, const TpActionInfo *rows, unsigned count);

/* The TpActionInfo that a widget has offered; NULL if it has none. */
GPtrArray *tp_actions_offered(GtkWidget *owner);

/* Gives `widget` the keys of what `owner` has offered so far. */
void tp_actions_share_keys(GtkWidget *owner, GtkWidget *widget);

void tp_action_activate(GtkWidget *owner, const TpActionInfo *row);

/* The first of the row's keys, as an accelerator; NULL if it has none. */
char *tp_action_accelerator(const TpActionInfo *row);

/* When the menu closes, the focus goes to `widget`. GTK 4.8 would leave it on the menu's button, or
 * inside a hidden context menu, where no key at all works. */
void tp_menu_return_focus(GtkPopover *menu, GtkWidget *widget);

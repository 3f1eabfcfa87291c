/* Every action that the widgets of a window offer, and the three places that show them. */
#pragma once

#include "actions.h"

typedef struct {
    GtkWidget *owner;
    const TpActionInfo *row;
    const char *group;  /* the title of its panel, or else its menu */
    const char *reveal; /* a detailed action of the window that shows the owner; or NULL */
} TpOffer;

/* An array of TpOffer. */
GArray *tp_offers_new(void);

/* Adds what `widget` and those within it offer, unless it is there already. A window's own come
 * first. `group` may be NULL. The strings and widgets outlive the array. */
void tp_offers_add(GArray *offers, GtkWidget *widget, const char *group, const char *reveal);

bool tp_offer_enabled(const TpOffer *offer);
void tp_offer_run(const TpOffer *offer, GtkWidget *window);

/* An item for what is not the window's own activates "win.offer" with its index. */
GMenuModel *tp_offers_menus(GArray *offers, GtkWidget *window);

GtkWindow *tp_offers_shortcuts_window(GArray *offers);

/* The command palette (palette.c). */
void tp_palette_open(GArray *offers, GtkWidget *window, GtkOverlay *overlay);

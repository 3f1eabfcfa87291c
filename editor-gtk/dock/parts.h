/* The widgets that a dock is made of. They stand for the layout's nodes, and are made anew after
 * every change to its shape. */
#pragma once

#include "dock.h"

GtkWidget *tp_dock_area_new(TpDock *dock, TpLayoutNode *leaf);
GtkWidget *tp_dock_split_new(TpDock *dock, TpLayoutNode *split, GtkWidget *first,
                             GtkWidget *second);

GtkWidget *tp_dock_widget(TpDock *self, const TpDockable *panel);

/* Call after changing a node's share or front tab. */
void tp_dock_remember(TpDock *self);

typedef struct {
    enum {
        TP_DOCK_STAY,
        TP_DOCK_MOVE,
        TP_DOCK_FLOAT,
        TP_DOCK_HOME,
        TP_DOCK_CLOSE
    } kind;
    const TpDockable *panel;
    const TpDockable *other; /* these three are for a move */
    TpSide side;
    unsigned index;
} TpDockChange;

/* Takes effect once the present event has been handled, since it destroys the widget that asks. */
void tp_dock_request(TpDock *self, TpDockChange change);

/* The hierarchy panel, for its files: hierarchy.c keeps the rows up to date, hierarchy-input.c
 * selects and renames, and hierarchy-drag.c moves entities in the tree. */
#pragma once

#include "context.h"
#include "entity-row.h"
#include "row-list.h"

G_DECLARE_FINAL_TYPE(TpHierarchyPanel, tp_hierarchy_panel, TP, HIERARCHY_PANEL, GtkBox)

struct _TpHierarchyPanel {
    GtkBox parent_instance;
    GtkEditable *search;
    GtkToggleButton *by_tag;
    GtkMenuButton *add;
    TpRowList *list;
    GtkLabel *empty;

    TpContext *context;
    TpEntityRows *rows;
    uint64_t revision;  /* of the model, when the rows were laid out */
    gint64 next_layout; /* the earliest time for one that the user did not ask for */
    guint layout_timer;
    bool revealing; /* the primary entity is yet to be scrolled to */

    /* By what they are, since their positions may change with every frame. */
    TpEntityRow cursor;
    TpEntityRow anchor; /* where a range starts */
    TpEntityRow pressed;
    bool select_on_release;
    bool selecting; /* the selection is being changed from here */

    GtkPopover *menu;
    GtkPopover *renamer;
    char *renamed; /* the id, while that shows */

    unsigned drop_row;
    TpDropPlace drop;
    double drop_y;
    guint drag_scrolling; /* a tick callback */
};

/* NULL for a heading, for no row, and for an entity that has gone since the last layout. */
const TpKnownEntity *tp_hierarchy_entity(TpHierarchyPanel *self, unsigned position);

void tp_hierarchy_lay_out(TpHierarchyPanel *self);
void tp_hierarchy_refill(TpHierarchyPanel *self);

void tp_hierarchy_take_input(TpHierarchyPanel *self);
void tp_hierarchy_take_drags(TpHierarchyPanel *self);

/* Adds a controller to the list, unless it has been, and has a signal of it call `handler` with the
 * panel first. */
void tp_hierarchy_handle(TpHierarchyPanel *self, void *controller, const char *signal,
                         GCallback handler);

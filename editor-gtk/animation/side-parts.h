/* Small widgets for the forms beside the Animator panel's graph. */
#pragma once

#include "kit/fields/field-editor.h"

/* A row that starts with a title, which is also returned in `label` unless that is NULL. */
GtkBox *tp_side_heading(GtkBox *parent, const char *title, GtkLabel **label);

/* Each is appended to `row`. Its callback is swapped, and gets the button last. */
GtkWidget *tp_side_button(GtkBox *row, const char *icon, const char *name, GCallback clicked,
                          void *owner);

/* The callback is as for "edited", and gets the owner last. */
TpFieldEditor *tp_side_editor(GtkBox *row, const TpField *field, const char *name,
                              GHashTable *offers, GCallback edited, void *owner);

/* A row for item `index` of a list, and that index for any widget directly in it. */
GtkBox *tp_side_row(GtkBox *parent, unsigned index);
unsigned tp_side_index(void *widget);

/* Drops any drafts first, so that none is committed to what takes its place. */
void tp_side_clear(GtkBox *box);

/* An entry for a value that the game may change at any moment. It shows the live value until the
 * user types; from then on it holds a draft, which Enter or leaving commits and Escape drops.
 *
 * Signals:
 *   char *commit(const char *text)    takes the draft; returns NULL, or why it is refused
 *   void step(int steps, bool repeat) the arrow keys; `repeat` while a key is held
 *   void scrub(double pixels, bool first)  how far a drag has gone to the right, in all
 * The property "problem" is the last refusal, for as long as the draft stays. */
#pragma once

#include <gtk/gtk.h>
#include <stdbool.h>

#define TP_TYPE_VALUE_ENTRY (tp_value_entry_get_type())
G_DECLARE_FINAL_TYPE(TpValueEntry, tp_value_entry, TP, VALUE_ENTRY, GtkWidget)

/* `name` is the accessible one. `prefix` and `suffix` are drawn beside the text, and may be NULL.
 */
TpValueEntry *tp_value_entry_new(const char *name, const char *prefix, const char *suffix);

void tp_value_entry_show(TpValueEntry *self, const char *live_text);
const char *tp_value_entry_problem(TpValueEntry *self);

/* Returns false if there is a draft and it is refused. */
bool tp_value_entry_commit(TpValueEntry *self);

/* Returns whether there was a draft. */
bool tp_value_entry_drop_draft(TpValueEntry *self);

/* Drops those of all the entries in `widget`. */
void tp_value_entries_drop_drafts(GtkWidget *widget);

/* Until it has the focus, dragging across it emits "scrub"; on its prefix, always. */
void tp_value_entry_allow_scrubbing(TpValueEntry *self);

/* The entry that has the window's focus, or NULL. */
TpValueEntry *tp_value_entry_focused(GtkWindow *window);

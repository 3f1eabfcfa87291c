/* A page of the Settings panel. While it shows, it reads its values with `SUBJECT.get` whenever the
 * game's status changes; it changes them with `SUBJECT.set`.
 *
 * Signal:
 *   void loaded(JsonNode *values) */
#pragma once

#include "kit/connection.h"
#include "kit/fields/form.h"

#define TP_TYPE_SETTINGS_PAGE (tp_settings_page_get_type())
G_DECLARE_FINAL_TYPE(TpSettingsPage, tp_settings_page, TP, SETTINGS_PAGE, GtkBox)

/* `file` is where each change is saved at once; such a page has an undo button of its own. It is
 * NULL for settings that are part of the scene and its history. */
TpSettingsPage *tp_settings_page_new(TpConnection *connection, const char *subject,
                                     const char *file);

/* As last read; NULL before that. */
JsonNode *tp_settings_page_values(TpSettingsPage *self);

/* Takes `changes`. `merge` may be NULL. */
void tp_settings_page_change(TpSettingsPage *self, JsonObject *changes, const char *merge);

/* Appends a card with a title, and returns the box to fill. */
GtkBox *tp_settings_page_add_card(TpSettingsPage *self, const char *title);

/* A form for the values, or for their object `member` unless that is NULL. */
TpForm *tp_settings_page_add_form(TpSettingsPage *self, GtkBox *card, const char *member,
                                  TpFormOptions options);

/* The page of input actions (input-settings.c). */
GtkWidget *tp_input_settings_new(TpConnection *connection);

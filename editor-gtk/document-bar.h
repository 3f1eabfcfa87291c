/* Changes what is being edited, a scene or a prefab, and asks first about what is unsaved. As a
 * widget it shows while a prefab is open, and leads back to the scene. */
#pragma once

#include "kit/tool-window.h"

#define TP_TYPE_DOCUMENT_BAR (tp_document_bar_get_type())
G_DECLARE_FINAL_TYPE(TpDocumentBar, tp_document_bar, TP, DOCUMENT_BAR, GtkBox)

/* Once. */
void tp_document_bar_set_window(TpDocumentBar *self, TpToolWindow *window);

void tp_document_bar_open_scene(TpDocumentBar *self, const char *path);
void tp_document_bar_open_prefab(TpDocumentBar *self, const char *path);
void tp_document_bar_close_prefab(TpDocumentBar *self);

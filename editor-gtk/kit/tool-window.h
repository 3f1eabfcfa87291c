/* What the windows of all tools share: the connection and its failure pages, the header bar,
 * toasts, and these actions:
 *
 *   win.save, win.undo, win.redo                    on the tool's own document
 *   win.play-pause, win.step, win.stop
 *   win.open, win.about
 *
 * A subclass's template adds children of the types "content" and "end" (of the header bar).
 * They show while a game is attached. */
#pragma once

#include "connection.h"
#include "documents.h"

#include <adwaita.h>

#define TP_TYPE_TOOL_WINDOW (tp_tool_window_get_type())
G_DECLARE_DERIVABLE_TYPE(TpToolWindow, tp_tool_window, TP, TOOL_WINDOW, AdwApplicationWindow)

struct _TpToolWindowClass {
    AdwApplicationWindowClass parent_class;
    TpDocumentId document;
};

TpConnection *tp_tool_window_connection(TpToolWindow *self);

/* `text` is not markup. */
void tp_tool_window_toast(TpToolWindow *self, const char *text);

/* Closes without a question, as for Ctrl+C in the terminal. A game with unsaved work runs on. */
void tp_tool_window_interrupt(TpToolWindow *self);

/* What the windows of all tools share: the connection and its failure pages, the header bar,
 * toasts, and these actions:
 *
 *   win.save                                        the tool's own document, and any files it edits
 *   win.save-file(path)                             one clip, animator or image
 *   win.undo, win.redo                              see tp_widget_set_document()
 *   win.play-pause, win.step, win.stop
 *   win.new, win.open, win.leave, win.restart       on the project
 *
 * and those of "window-menus.h".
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
    bool edits_files;  /* TP_DOCUMENT_FILES are its own too */
    bool asks_to_quit; /* a game that it started, even if nothing is unsaved */
    void (*set_subject)(TpToolWindow *self, const char *name); /* see TpProgram */
};

TpConnection *tp_tool_window_connection(TpToolWindow *self);

/* `text` is not markup. */
void tp_tool_window_toast(TpToolWindow *self, const char *text);

/* Lists the actions that `widget` offers under a title, for a widget that may be out of the window.
 * `reveal` is the detailed action that shows it. Call it while the window is being made. */
void tp_tool_window_list_actions(TpToolWindow *self, GtkWidget *widget, const char *title,
                                 const char *reveal);

/* While the focus is within `widget`, undo and redo go to the file at `path`; NULL takes that back.
 * Elsewhere they go to the tool's own document. */
void tp_widget_set_document(GtkWidget *widget, const char *path);

/* Commits what is being typed, in any window of the tool. Returns false if it is refused. */
bool tp_tool_window_commit_draft(TpToolWindow *self);

/* Saves the tool's document; under another name unless `path` is NULL. */
void tp_tool_window_save(TpToolWindow *self, const char *path);

/* Closes without a question, as for Ctrl+C in the terminal. A game with unsaved work runs on. */
void tp_tool_window_interrupt(TpToolWindow *self);

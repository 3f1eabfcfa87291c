/* Saving one document. Failures and warnings become toasts, and if the file was changed by someone
 * else, the user is asked before it is overwritten. */
#pragma once

#include "tool-window.h"

#define TP_TYPE_SAVING (tp_saving_get_type())
G_DECLARE_FINAL_TYPE(TpSaving, tp_saving, TP, SAVING, GObject)

typedef void (*TpSaved)(void *data, bool saved);

/* `path` is NULL, the new file of a scene, or one of TP_DOCUMENT_FILES, which are otherwise saved
 * in turn. `done` may be NULL. It runs once and later, unless
 * the saving is dropped first. */
TpSaving *tp_saving_begin(TpToolWindow *window, TpDocumentId document, const char *path,
                          TpSaved done, void *data);

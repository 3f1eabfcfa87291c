/* The scene editor's window: the panels, around one context. */
#pragma once

#include "kit/tool-window.h"

#define TP_TYPE_EDITOR_WINDOW (tp_editor_window_get_type())
G_DECLARE_FINAL_TYPE(TpEditorWindow, tp_editor_window, TP, EDITOR_WINDOW, TpToolWindow)

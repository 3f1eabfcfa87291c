/* The material editor's window: the list, the chosen material, and the game to try it in. */
#pragma once

#include "kit/tool-window.h"

#define TP_TYPE_MATERIALS_WINDOW (tp_materials_window_get_type())
G_DECLARE_FINAL_TYPE(TpMaterialsWindow, tp_materials_window, TP, MATERIALS_WINDOW, TpToolWindow)

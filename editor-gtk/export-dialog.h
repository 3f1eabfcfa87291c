/* Exporting the game: saves what is unsaved, and runs `tephra export` with its progress shown. */
#pragma once

#include "kit/tool-window.h"

void tp_export_dialog_open(TpToolWindow *window);

/* One entry in the console. The button that names its file and line opens its trace. */
#pragma once

#include "log-feed.h"

#include <gtk/gtk.h>

#define TP_TYPE_CONSOLE_ROW (tp_console_row_get_type())
G_DECLARE_FINAL_TYPE(TpConsoleRow, tp_console_row, TP, CONSOLE_ROW, GtkBox)

void tp_console_row_set_line(TpConsoleRow *self, TpLogLine *line);

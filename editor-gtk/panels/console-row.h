/* One line of the console, with its trace. Its entity and every place in a file can be clicked. */
#pragma once

#include "context.h"
#include "log-line.h"

#define TP_TYPE_CONSOLE_ROW (tp_console_row_get_type())
G_DECLARE_FINAL_TYPE(TpConsoleRow, tp_console_row, TP, CONSOLE_ROW, GtkBox)

GtkWidget *tp_console_row_new(TpContext *context);

/* `line` may be NULL. */
void tp_console_row_set_line(TpConsoleRow *self, TpLogLine *line);

const char *tp_log_level_icon(TpLogLevel level);

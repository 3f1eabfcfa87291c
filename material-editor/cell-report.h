/* One cell's rules: those that can fire there, and why the others cannot. */
#pragma once

#include "catalogue.h"

#define TP_TYPE_CELL_REPORT (tp_cell_report_get_type())
G_DECLARE_FINAL_TYPE(TpCellReport, tp_cell_report, TP, CELL_REPORT, GtkBox)

/* `explanation` is the answer to `sand.explain`. */
void tp_cell_report_show(TpCellReport *self, JsonNode *explanation);

/* "lava, 1200 °C", from that or from the answer to `sand.sample`. */
char *tp_cell_text(JsonNode *cell);

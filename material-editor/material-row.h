/* A material in the list: its colour, name and category. */
#pragma once

#include "catalogue.h"

#define TP_TYPE_MATERIAL_ROW (tp_material_row_get_type())
G_DECLARE_FINAL_TYPE(TpMaterialRow, tp_material_row, TP, MATERIAL_ROW, GtkBox)

void tp_material_row_set_item(TpMaterialRow *self, TpMaterialItem *item);

/* One material's fields, in a form made from the Material type. */
#pragma once

#include "catalogue.h"

#define TP_TYPE_PROPERTIES_PAGE (tp_properties_page_get_type())
G_DECLARE_FINAL_TYPE(TpPropertiesPage, tp_properties_page, TP, PROPERTIES_PAGE, GtkBox)

/* Call it again whenever the item has changed. */
void tp_properties_page_show(TpPropertiesPage *self, TpCatalogue *catalogue, TpMaterialItem *item);

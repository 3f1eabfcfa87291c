/* The game's materials as this tool last read them, and the way to change them. */
#pragma once

#include "kit/connection.h"

/* One material. It emits "changed" when its fields may differ. Its property "name" is fixed. */
#define TP_TYPE_MATERIAL_ITEM (tp_material_item_get_type())
G_DECLARE_FINAL_TYPE(TpMaterialItem, tp_material_item, TP, MATERIAL_ITEM, GObject)

const char *tp_material_item_name(TpMaterialItem *self);

/* What `material.get` gave; NULL until it has answered. */
JsonNode *tp_material_item_fields(TpMaterialItem *self);

/* Transparent, and empty, until then. */
TpColor tp_material_item_color(TpMaterialItem *self);
const char *tp_material_item_text(TpMaterialItem *self, const char *field);

#define TP_TYPE_CATALOGUE (tp_catalogue_get_type())
G_DECLARE_FINAL_TYPE(TpCatalogue, tp_catalogue, TP, CATALOGUE, GObject)

/* Also makes the connection offer the names of categories to field editors. */
TpCatalogue *tp_catalogue_new(TpConnection *connection);

TpConnection *tp_catalogue_connection(TpCatalogue *self);

/* TpMaterialItem, by name. An item lasts for as long as its material does. */
GListModel *tp_catalogue_items(TpCatalogue *self);

void tp_catalogue_set_field(TpCatalogue *self, const char *material, const char *field,
                            JsonNode *value, const char *merge);

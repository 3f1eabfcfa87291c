/* One file in the explorer: its name under a thumbnail, or under the icon of its kind. Images are
 * decoded on another thread; scenes and prefabs are drawn by the game. */
#pragma once

#include "asset-list.h"
#include "kit/connection.h"

#define TP_TYPE_ASSET_CELL (tp_asset_cell_get_type())
G_DECLARE_FINAL_TYPE(TpAssetCell, tp_asset_cell, TP, ASSET_CELL, GtkBox)

TpAssetCell *tp_asset_cell_new(TpConnection *connection);

/* May be NULL. */
void tp_asset_cell_set_file(TpAssetCell *self, TpProjectFile *file);
TpProjectFile *tp_asset_cell_file(TpAssetCell *self);

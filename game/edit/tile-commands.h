/* What the commands on tiles and those on layers share. */
#pragma once

#include "edit/handlers.h"

#define TP_MAX_MAP_SIDE (1 << 20)

/* The entity that "id" names, if it has a Tilemap. */
TpEntity tp_call_tilemap(const TpCall *call, GError **error);

bool tp_check_map_size(TpIVec2 size, GError **error);

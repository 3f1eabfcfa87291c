/* Points the viewport at each scene or prefab that is opened, and back when the prefab closes. */
#pragma once

#include "surface.h"

/* For as long as the surface lives. */
void tp_framing_watch(TpSurface *surface, const TpWorkbench *workbench);

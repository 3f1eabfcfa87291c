/* Draws sand between a picture's sprite layers. One drawer serves every sand and view of a device.
 *
 *     TpDrawHook hook = tp_sand_drawer_hook(drawer, sand);
 *     tp_renderer_draw(renderer, canvas, &(TpPicture){world, &camera, &hook}, &error); */
#pragma once

#include "render/renderer.h"
#include "sand/sand.h"

typedef struct TpSandDrawer TpSandDrawer;

TpSandDrawer *tp_sand_drawer_new(TpDevice *device, GError **error);
void tp_sand_drawer_free(TpSandDrawer *drawer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpSandDrawer, tp_sand_drawer_free)

/* Good until the drawer's next hook. A sand that has been drawn holds buffers of the device, and so
 * has to be freed before that, or drop them. */
TpDrawHook tp_sand_drawer_hook(TpSandDrawer *drawer, TpSand *sand);

/* Leaves a sand on the CPU with nothing of any device's. */
void tp_sand_drop_picture(TpSand *sand);

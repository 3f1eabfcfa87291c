/* Draws a world into a canvas: the background, what has a negative layer, the sand, the rest, the
 * overlay and the screen. One renderer serves all the worlds and views of a store.
 *
 *     TpCamera camera = tp_view_camera(world, sand_size, tp_platform_size(platform));
 *     tp_renderer_draw(renderer, canvas, &(TpPicture){world, &camera}, &error);
 *     tp_canvas_present(canvas, &error); */
#pragma once

#include "assets/database.h"
#include "render/canvas.h"
#include "render/picture.h"
#include "render/view-camera.h"

typedef struct TpRenderer TpRenderer;

/* `assets` outlives it; with NULL, there are only the built-in textures and font. */
TpRenderer *tp_renderer_new(TpDevice *device, TpAssets *assets, GError **error);
void tp_renderer_free(TpRenderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpRenderer, tp_renderer_free)

/* The canvas takes the camera's size. Children are where tp_update_transforms() last put them. */
bool tp_renderer_draw(TpRenderer *renderer, TpCanvas *canvas, const TpPicture *picture,
                      GError **error);

typedef struct {
    uint32_t quads;      /* sprites, tiles, glyphs and the like that were in view */
    uint32_t draws;      /* that they took */
    uint32_t meshes;     /* parts of meshes that were in view */
    uint32_t mesh_draws; /* that they took, in the passes for the shadow and the picture */
} TpRenderCounts;

/* Of the last picture. */
TpRenderCounts tp_renderer_counts(const TpRenderer *renderer);

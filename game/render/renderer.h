/* Draws a world into a canvas, in one pass: the background, the sprites of negative layers, the
 * sand, and the other sprites. One renderer serves all the worlds and views of a store.
 *
 *     TpCamera camera = tp_view_camera(world, sand_size, tp_platform_size(platform));
 *     tp_renderer_draw(renderer, canvas, world, &camera, NULL, &error);
 *     tp_canvas_present(canvas, &error); */
#pragma once

#include "render/canvas.h"

#include <tephra/sprite.h>

typedef struct TpRenderer TpRenderer;

/* Records what lies between the sprite layers. Either function may be NULL. */
typedef struct {
    /* Before the pass: uploads and dispatches. A barrier for everything follows. */
    bool (*prepare)(void *context, TpCommands *commands, const TpCamera *camera, GError **error);
    /* Inside the pass, with pipelines for TP_CANVAS_FORMAT. */
    void (*draw)(void *context, TpCommands *commands, const TpCamera *camera);
    void *context;
    const GArray *shapes; /* TpSpriteInstance with no texture, drawn next; may be NULL */
} TpDrawHook;

/* Textures are looked for in `project_folder`; with NULL, there are only the built-in ones. */
TpRenderer *tp_renderer_new(TpDevice *device, const char *project_folder, GError **error);
void tp_renderer_free(TpRenderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpRenderer, tp_renderer_free)

/* The canvas takes the camera's size. Children are where tp_update_transforms() last put them; the
 * world is not written to. `hook` may be NULL. */
bool tp_renderer_draw(TpRenderer *renderer, TpCanvas *canvas, TpWorld *world,
                      const TpCamera *camera, const TpDrawHook *hook, GError **error);

typedef struct {
    uint32_t sprites; /* that were in view */
    uint32_t draws;   /* that they took */
} TpRenderCounts;

/* Of the last picture. */
TpRenderCounts tp_renderer_counts(const TpRenderer *renderer);

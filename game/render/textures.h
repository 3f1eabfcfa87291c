/* What each texture name stands for. A name is looked up and loaded on first use, and the outcome
 * is kept, a failure too: that is how a missing texture warns only once. */
#pragma once

#include "render/sprite-shapes.h"
#include "rhi/rhi.h"

typedef struct TpTextures TpTextures;

typedef struct {
    TpDescriptorSet *set; /* has the texture at binding 0; NULL for a shape */
    TpIVec2 size;
    uint16_t shape; /* TP_SPRITE_..., if there is no set */
} TpSpriteTexture;

TpTextures *tp_textures_new(TpDevice *device, const char *project_folder, GError **error);
void tp_textures_free(TpTextures *textures);

/* Never fails: what cannot be loaded is the shape TP_SPRITE_MISSING. The warning is about `user`.
 */
const TpSpriteTexture *tp_textures_get(TpTextures *textures, const char *name, TpEntity user);

/* A set for draws of shapes alone. */
TpDescriptorSet *tp_textures_blank(const TpTextures *textures);

/* Whether `name` is a built-in shape, spelt exactly. An empty name is the square. */
bool tp_texture_is_shape(const char *name, uint16_t *shape);

/* The project-relative path of the file that `name` stands for: a path, or the name of an image
 * anywhere under assets/. If the name had to be forgiven, or fits several files, `warning` says
 * so. */
char *tp_texture_find(const char *project_folder, const char *name, char **warning, GError **error);

/* What each texture name stands for. A picture goes into the atlas on first use. */
#pragma once

#include "assets/database.h"
#include "render/atlas.h"

#include <tephra/store.h>

#define TP_RECENT_TEXTURES 1024
#define TP_NO_TEXTURE UINT32_MAX

typedef struct {
    TpRegion region; /* has no sheet for a built-in shape */
    uint32_t origin; /* of a quad that shows all of it */
    uint32_t extent;
} TpSpriteTexture;

typedef struct {
    uint32_t handle; /* of its name, or TP_NO_TEXTURE */
    TpSpriteTexture texture;
} TpRecentTexture;

typedef struct {
    TpAtlas *atlas;
    TpAssets *assets;
    GHashTable *by_name; /* of TpSpriteTexture */

    /* Spares each sprite the hashing of its texture's name. A name is in its place or the first
     * free one after that, and the last stays free. */
    const TpStore *store;
    TpRecentTexture recent[TP_RECENT_TEXTURES + 1];
} TpTextures;

/* The arguments outlive it. With no assets, there are only the built-in shapes. */
void tp_textures_init(TpTextures *textures, TpAtlas *atlas, TpAssets *assets);
void tp_textures_clear(TpTextures *textures);

/* Starts a picture: the handle of a text may mean another since the last. */
void tp_textures_begin(TpTextures *textures, const TpStore *store);

/* Neither fails: what cannot be loaded is QUAD_CHECKS, with a warning about `user`. */

const TpSpriteTexture *tp_textures_load(TpTextures *textures, const char *name, TpEntity user);

/* The same, valid until the next call. */
const TpSpriteTexture *tp_textures_get(TpTextures *textures, TpText name, TpEntity user);

static inline unsigned tp_textures_place(TpText name)
{
    return name.handle * 2654435761u / (UINT32_MAX / TP_RECENT_TEXTURES + 1);
}

/* What tp_textures_get() gave for the name in this picture, or NULL if that is not at hand. */
static inline const TpSpriteTexture *tp_textures_recent(const TpTextures *textures, TpText name)
{
    const TpRecentTexture *recent = &textures->recent[tp_textures_place(name)];
    while (G_UNLIKELY(recent->handle != name.handle)) {
        if (recent++->handle == TP_NO_TEXTURE)
            return NULL;
    }
    return &recent->texture;
}

/* Whether `name` is "Square" or "Circle", spelt exactly. An empty name is the square. */
bool tp_texture_is_shape(const char *name);

/* In pixels; zero for a built-in shape, and for what cannot be loaded. It needs no graphics. */
TpIVec2 tp_texture_name_size(TpAssets *assets, const char *name);

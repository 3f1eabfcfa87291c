#include "render/textures.h"

#include "render/quads.h"

#include <tephra/log.h>

/* How far from its place a recent texture may be kept. */
#define MAX_DISPLACEMENT 8

static const TpSpriteTexture square = {.extent = QUAD_SOLID};
static const TpSpriteTexture circle = {.extent = QUAD_SHAPE | QUAD_ELLIPSE};
static const TpSpriteTexture missing = {.extent = QUAD_SHAPE | QUAD_CHECKS};

static const TpSpriteTexture *find_shape(const char *name)
{
    if (strcmp(name, "Circle") == 0)
        return &circle;
    return strcmp(name, "Square") == 0 || !*name ? &square : NULL;
}

bool tp_texture_is_shape(const char *name)
{
    return find_shape(name) != NULL;
}

void tp_textures_init(TpTextures *textures, TpAtlas *atlas, TpAssets *assets)
{
    textures->atlas = atlas;
    textures->assets = assets;
    textures->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

void tp_textures_clear(TpTextures *textures)
{
    g_hash_table_unref(textures->by_name);
}

void tp_textures_begin(TpTextures *textures, const TpStore *store)
{
    textures->store = store;
    for (unsigned i = 0; i < G_N_ELEMENTS(textures->recent); i++)
        textures->recent[i].handle = TP_NO_TEXTURE;
}

static bool load(TpTextures *textures, GBytes *contents, TpSpriteTexture *entry, GError **error)
{
    const TpImage *original = g_bytes_get_data(contents, NULL);
    TpImage *image = tp_image_new(original->size, error);
    if (!image ||
        !tp_atlas_add(textures->atlas, memcpy(image, original, tp_image_bytes(original->size)),
                      &entry->region, error))
        return false;
    TpQuad whole;
    tp_quad_show(&whole, &entry->region, (TpRect){0});
    entry->origin = whole.origin;
    entry->extent = whole.extent;
    return true;
}

const TpSpriteTexture *tp_textures_load(TpTextures *textures, const char *name, TpEntity user)
{
    const TpSpriteTexture *known = find_shape(name) ?: g_hash_table_lookup(textures->by_name, name);
    if (known)
        return known;
    TpSpriteTexture *entry = g_new0(TpSpriteTexture, 1);
    g_hash_table_insert(textures->by_name, g_strdup(name), entry);
    g_autoptr(GError) error = NULL;
    GBytes *contents = tp_assets_get(textures->assets, TP_ASSET_TEXTURE, name, user)->contents;
    if (!contents || !load(textures, contents, entry, &error))
        *entry = missing;
    if (error)
        tp_log(TP_LOG_WARNING, user, "cannot load the texture '%s': %s", name, error->message);
    return entry;
}

const TpSpriteTexture *tp_textures_get(TpTextures *textures, TpText name, TpEntity user)
{
    const TpSpriteTexture *texture = tp_textures_recent(textures, name);
    if (texture)
        return texture;
    texture = tp_textures_load(textures, tp_text_string(textures->store, name), user);
    unsigned place = tp_textures_place(name);
    unsigned end = MIN(place + MAX_DISPLACEMENT, TP_RECENT_TEXTURES);
    while (place < end && textures->recent[place].handle != TP_NO_TEXTURE)
        place++;
    if (place < end)
        textures->recent[place] = (TpRecentTexture){name.handle, *texture};
    return texture;
}

TpIVec2 tp_texture_name_size(TpAssets *assets, const char *name)
{
    GBytes *image =
        find_shape(name) ? NULL : tp_assets_get(assets, TP_ASSET_TEXTURE, name, 0)->contents;
    return image ? ((const TpImage *)g_bytes_get_data(image, NULL))->size : (TpIVec2){0};
}

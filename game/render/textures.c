#include "render/textures.h"

#include "render/image.h"

#include <tephra/log.h>

struct TpTextures {
    TpDevice *device;
    char *project_folder;
    TpSampler *sampler;
    TpDescriptorSet *blank;
    GHashTable *by_name; /* of TpSpriteTexture */
};

static void free_entry(void *data)
{
    TpSpriteTexture *entry = data;
    tp_descriptor_set_free(entry->set);
    g_free(entry);
}

static TpDescriptorSet *make_set(TpTextures *textures, const TpTextureDesc *desc, GError **error)
{
    g_autoptr(TpTexture) texture = tp_texture_new(textures->device, desc, error);
    if (!texture)
        return NULL;
    TpDescriptorSetDesc set = {.bindings[0] = {.texture = texture, .sampler = textures->sampler}};
    return tp_descriptor_set_new(textures->device, &set, error);
}

TpTextures *tp_textures_new(TpDevice *device, const char *project_folder, GError **error)
{
    TpTextures *textures = g_new0(TpTextures, 1);
    textures->device = device;
    textures->project_folder = g_strdup(project_folder);
    textures->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_entry);
    textures->sampler = tp_sampler_new(device, &(TpSamplerDesc){0}, error);
    if (textures->sampler)
        textures->blank = make_set(textures, &(TpTextureDesc){"blank", .size = {1, 1}}, error);
    if (!textures->blank)
        g_clear_pointer(&textures, tp_textures_free);
    return textures;
}

void tp_textures_free(TpTextures *textures)
{
    if (!textures)
        return;
    g_hash_table_unref(textures->by_name);
    tp_descriptor_set_free(textures->blank);
    tp_sampler_free(textures->sampler);
    g_free(textures->project_folder);
    g_free(textures);
}

TpDescriptorSet *tp_textures_blank(const TpTextures *textures)
{
    return textures->blank;
}

static TpImage *load_image(const char *project_folder, const char *path, GError **error)
{
    g_autofree char *full = g_build_filename(project_folder, path, NULL);
    TpImage *image = tp_image_load(full, error);
    if (!image)
        g_prefix_error(error, "%s: ", path);
    return image;
}

static bool load(TpTextures *textures, const char *name, TpEntity user, TpSpriteTexture *entry,
                 GError **error)
{
    if (!textures->project_folder)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "there is no project to look in");
    g_autofree char *warning = NULL;
    g_autofree char *path = tp_texture_find(textures->project_folder, name, &warning, error);
    if (!path)
        return false;
    if (warning)
        tp_log(TP_LOG_WARNING, user, "%s", warning);

    g_autofree TpImage *image = load_image(textures->project_folder, path, error);
    if (!image)
        return false;
    for (size_t i = 0; i < (size_t)image->size.x * image->size.y; i++)
        image->pixels[i] = tp_color_premultiply(image->pixels[i]);
    TpTextureDesc desc = {.label = path, .size = image->size, .pixels = image->pixels};
    entry->size = image->size;
    entry->set = make_set(textures, &desc, error);
    return entry->set != NULL;
}

const TpSpriteTexture *tp_textures_get(TpTextures *textures, const char *name, TpEntity user)
{
    TpSpriteTexture *entry = g_hash_table_lookup(textures->by_name, name);
    if (entry)
        return entry;
    entry = g_new0(TpSpriteTexture, 1);
    g_hash_table_insert(textures->by_name, g_strdup(name), entry);
    g_autoptr(GError) error = NULL;
    if (!tp_texture_is_shape(name, &entry->shape) && !load(textures, name, user, entry, &error)) {
        entry->shape = TP_SPRITE_MISSING;
        tp_log(TP_LOG_WARNING, user, "cannot load the texture '%s': %s", name, error->message);
    }
    return entry;
}

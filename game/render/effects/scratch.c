#include "render/effects/scratch.h"

#include <string.h>

typedef struct {
    TpTextureDesc desc;
    TpTexture *texture;
} KeptTexture;

/* A set holds on to what it binds, so an equal address here is the same resource. */
typedef struct {
    TpDescriptorSetDesc desc;
    TpDescriptorSet *set;
} KeptSet;

struct TpScratch {
    TpDevice *device;
    GArray *textures; /* KeptTexture */
    GArray *sets;     /* KeptSet */
    guint textures_used;
    guint sets_used;
};

static void clear_texture(void *kept)
{
    tp_texture_free(((KeptTexture *)kept)->texture);
}

static void clear_set(void *kept)
{
    tp_descriptor_set_free(((KeptSet *)kept)->set);
}

TpScratch *tp_scratch_new(TpDevice *device)
{
    TpScratch *scratch = g_new0(TpScratch, 1);
    scratch->device = device;
    scratch->textures = g_array_new(false, true, sizeof(KeptTexture));
    scratch->sets = g_array_new(false, true, sizeof(KeptSet));
    g_array_set_clear_func(scratch->textures, clear_texture);
    g_array_set_clear_func(scratch->sets, clear_set);
    return scratch;
}

void tp_scratch_free(TpScratch *scratch)
{
    if (!scratch)
        return;
    g_array_unref(scratch->sets);
    g_array_unref(scratch->textures);
    g_free(scratch);
}

void tp_scratch_begin(TpScratch *scratch)
{
    g_array_set_size(scratch->sets, scratch->sets_used);
    g_array_set_size(scratch->textures, scratch->textures_used);
    scratch->sets_used = 0;
    scratch->textures_used = 0;
}

static void *next_place(GArray *array, guint *used)
{
    if (*used == array->len)
        g_array_set_size(array, *used + 1);
    return array->data + (size_t)(*used)++ * g_array_get_element_size(array);
}

TpTexture *tp_scratch_texture(TpScratch *scratch, const TpTextureDesc *desc, GError **error)
{
    KeptTexture *kept = next_place(scratch->textures, &scratch->textures_used);
    if (!kept->texture || kept->desc.size.x != desc->size.x || kept->desc.size.y != desc->size.y ||
        kept->desc.format != desc->format || kept->desc.usage != desc->usage) {
        clear_texture(kept);
        *kept = (KeptTexture){*desc, tp_texture_new(scratch->device, desc, error)};
    }
    return kept->texture;
}

TpDescriptorSet *tp_scratch_set(TpScratch *scratch, const TpDescriptorSetDesc *desc, GError **error)
{
    KeptSet *kept = next_place(scratch->sets, &scratch->sets_used);
    if (!kept->set || memcmp(kept->desc.bindings, desc->bindings, sizeof desc->bindings) != 0) {
        clear_set(kept);
        *kept = (KeptSet){*desc, tp_descriptor_set_new(scratch->device, desc, error)};
    }
    return kept->set;
}

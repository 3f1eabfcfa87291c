/* Compiled pipelines on disk, a file each. A file is named after the device and the pipeline's
 * description, so a new driver or a changed shader replaces it and the folder does not grow. It
 * starts with a digest of the driver, the shaders and its own bytes: drivers trust what they are
 * given, and may crash on a file that is stale or cut short. The cache only saves time, so a
 * failure to read or write it is no error. */
#include "rhi/backend.h"

#include <string.h>

#define DIGEST_SIZE 32
#define MAX_SHADERS 2

static void add_text(GChecksum *checksum, const char *text)
{
    g_checksum_update(checksum, (const guchar *)text, strlen(text) + 1);
}

static unsigned list_shaders(const TpPipeline *pipeline, const TpShader *shaders[MAX_SHADERS])
{
    shaders[0] = pipeline->compute ?: pipeline->graphics.vertex;
    shaders[1] = pipeline->graphics.fragment;
    return pipeline->compute ? 1 : 2;
}

static char *path_of(const TpPipeline *pipeline)
{
    const TpDevice *device = pipeline->object.device;
    const TpGraphicsPipelineDesc *desc = &pipeline->graphics;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    add_text(checksum, device->info.name);
    const TpShader *shaders[MAX_SHADERS];
    for (unsigned i = list_shaders(pipeline, shaders); i-- > 0;)
        add_text(checksum, shaders[i]->name);
    uint32_t state[] = {desc->format,       desc->blend, desc->topology, desc->stride,
                        desc->per_instance, desc->depth, desc->culls,    desc->multisampled};
    g_checksum_update(checksum, (const guchar *)state, sizeof state);
    g_checksum_update(checksum, (const guchar *)desc->attributes, sizeof desc->attributes);
    return g_strdup_printf("%s/%s-%.32s", device->surface.cache_folder, device->info.backend,
                           g_checksum_get_string(checksum));
}

static void digest_of(const TpPipeline *pipeline, const char *driver, const void *bytes,
                      size_t size, uint8_t digest[DIGEST_SIZE])
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    add_text(checksum, driver);
    const TpShader *shaders[MAX_SHADERS];
    for (unsigned i = list_shaders(pipeline, shaders); i-- > 0;) {
        add_text(checksum, shaders[i]->glsl);
        g_checksum_update(checksum, (const guchar *)shaders[i]->spirv, shaders[i]->spirv_size);
    }
    g_checksum_update(checksum, bytes, size);
    g_checksum_get_digest(checksum, digest, &(gsize){DIGEST_SIZE});
}

GBytes *tp_pipeline_cache_load(const TpPipeline *pipeline, const char *driver)
{
    if (!pipeline->object.device->surface.cache_folder)
        return NULL;
    g_autofree char *path = path_of(pipeline);
    g_autofree char *file = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &file, &size, NULL) || size <= DIGEST_SIZE)
        return NULL;
    uint8_t digest[DIGEST_SIZE];
    digest_of(pipeline, driver, file + DIGEST_SIZE, size - DIGEST_SIZE, digest);
    if (memcmp(file, digest, DIGEST_SIZE) != 0)
        return NULL;
    return g_bytes_new(file + DIGEST_SIZE, size - DIGEST_SIZE);
}

void tp_pipeline_cache_store(const TpPipeline *pipeline, const char *driver, const void *bytes,
                             size_t size)
{
    const char *folder = pipeline->object.device->surface.cache_folder;
    if (!folder || g_mkdir_with_parents(folder, 0700) != 0)
        return;
    g_autofree uint8_t *file = g_malloc(DIGEST_SIZE + size);
    digest_of(pipeline, driver, bytes, size, file);
    memcpy(file + DIGEST_SIZE, bytes, size);
    g_autofree char *path = path_of(pipeline);
    /* In place and with no flush: the digest turns down whatever a crash or a race leaves. */
    g_file_set_contents_full(path, (const char *)file, DIGEST_SIZE + size, G_FILE_SET_CONTENTS_NONE,
                             0600, NULL);
}

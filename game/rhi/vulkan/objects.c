/* Making and destroying buffers, textures and the small objects. A resource's first contents go to
 * the device in a batch of their own, which nobody waits for. */
#include "rhi/vulkan/vulkan.h"

#include <string.h>

const VkImageSubresourceRange tp_vk_whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
const VkImageSubresourceLayers tp_vk_only_layer = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};

VkFormat tp_vk_format(TpFormat format)
{
    static const VkFormat formats[TP_VK_FORMATS] = {
        [TP_FORMAT_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
        [TP_FORMAT_BGRA8] = VK_FORMAT_B8G8R8A8_UNORM,
        [TP_FORMAT_R8] = VK_FORMAT_R8_UNORM,
        [TP_FORMAT_RGBA16F] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [TP_FORMAT_DEPTH] = VK_FORMAT_D32_SFLOAT,
    };
    return formats[format];
}

VkImageSubresourceRange tp_vk_range(const TpTexture *texture)
{
    bool is_depth = texture->format == TP_FORMAT_DEPTH;
    return (VkImageSubresourceRange){
        is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, texture->levels, 0, 1};
}

TpVkObject *tp_vk_attach(TpObject *object)
{
    object->native = g_new0(TpVkObject, 1);
    return object->native;
}

static VkResult allocate(TpVkDevice *vk, const VkMemoryRequirements *needs, TpVkMemoryUse use,
                         TpVkObject *native)
{
    bool image = native->image != VK_NULL_HANDLE;
    if (tp_vk_allocate(vk, needs, use, image, &native->allocation) == VK_SUCCESS)
        return VK_SUCCESS;
    tp_vk_reclaim(vk);
    return tp_vk_allocate(vk, needs, use, image, &native->allocation);
}

/* Begins a batch, with `bytes` staged for it unless that is NULL. */
static TpVkBatch *begin_with(TpVkDevice *vk, const void *bytes, size_t size, VkBuffer *staged,
                             GError **error)
{
    if (bytes) {
        const TpVkObject *staging = tp_vk_stage(vk, size, error);
        if (!staging)
            return NULL;
        memcpy(staging->allocation.bytes, bytes, size);
        *staged = staging->buffer;
    }
    return tp_vk_begin(vk, error);
}

/* Buffers */

VkResult tp_vk_create_buffer(TpVkDevice *vk, size_t size, VkBufferUsageFlags usage,
                             TpVkMemoryUse use, TpVkObject *native)
{
    VkBufferCreateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = usage,
    };
    VkResult result = vk->CreateBuffer(vk->device, &desc, NULL, &native->buffer);
    if (result != VK_SUCCESS)
        return result;
    VkMemoryRequirements needs;
    vk->GetBufferMemoryRequirements(vk->device, native->buffer, &needs);
    result = allocate(vk, &needs, use, native);
    if (result != VK_SUCCESS)
        return result;
    return vk->BindBufferMemory(vk->device, native->buffer, native->allocation.memory,
                                native->allocation.offset);
}

static VkBufferUsageFlags buffer_usage(unsigned usage)
{
    return VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
           (usage & TP_BUFFER_STORAGE ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT : 0) |
           (usage & TP_BUFFER_UNIFORM ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT : 0) |
           (usage & TP_BUFFER_VERTEX ? VK_BUFFER_USAGE_VERTEX_BUFFER_BIT : 0) |
           (usage & TP_BUFFER_INDEX ? VK_BUFFER_USAGE_INDEX_BUFFER_BIT : 0) |
           (usage & TP_BUFFER_INDIRECT ? VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT : 0);
}

static bool send_first_bytes(const TpBuffer *buffer, const void *data, GError **error)
{
    TpVkDevice *vk = tp_vk_device(buffer);
    VkBuffer staged = VK_NULL_HANDLE;
    const TpVkBatch *batch = begin_with(vk, data, buffer->size, &staged, error);
    if (!batch)
        return false;
    tp_vk_use_buffer(buffer, TP_ACCESS_TRANSFER, true, 0, buffer->size);
    tp_vk_synchronise(vk, batch->commands);
    VkBuffer handle = tp_vk_object(buffer)->buffer;
    if (data)
        vk->CmdCopyBuffer(batch->commands, staged, handle, 1,
                          &(VkBufferCopy){.size = buffer->size});
    else
        vk->CmdFillBuffer(batch->commands, handle, 0, buffer->size, 0);
    return tp_vk_send(vk, vk->owner->started, NULL, NULL, error);
}

bool tp_vk_make_buffer(TpBuffer *buffer, const void *data, GError **error)
{
    TpVkDevice *vk = tp_vk_device(buffer);
    TpVkObject *native = tp_vk_attach(&buffer->object);
    TpVkMemoryUse use = buffer->usage & TP_BUFFER_READBACK ? TP_VK_MEMORY_READBACK
                        : buffer->usage & TP_BUFFER_MAPPED ? TP_VK_MEMORY_MAPPED
                                                           : TP_VK_MEMORY_DEVICE;
    VkResult result =
        tp_vk_create_buffer(vk, buffer->size, buffer_usage(buffer->usage), use, native);
    if (!tp_vk_check(vk, result, buffer->object.label, error))
        return false;
    tp_vk_name(vk, VK_OBJECT_TYPE_BUFFER, (uint64_t)native->buffer, buffer->object.label);
    if (use == TP_VK_MEMORY_DEVICE)
        return send_first_bytes(buffer, data, error);
    buffer->memory = native->allocation.bytes;
    if (data)
        memcpy(buffer->memory, data, buffer->size);
    else
        memset(buffer->memory, 0, buffer->size);
    return true;
}

/* Textures */

static VkResult create_image(const TpTexture *texture)
{
    TpVkDevice *vk = tp_vk_device(texture);
    TpVkObject *native = tp_vk_object(texture);
    VkImageUsageFlags attachment = texture->format == TP_FORMAT_DEPTH
                                       ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                       : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    VkImageCreateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = tp_vk_format(texture->format),
        .extent = {texture->size.x, texture->size.y, 1},
        .mipLevels = texture->levels,
        .arrayLayers = 1,
        .samples = texture->usage & TP_TEXTURE_MULTISAMPLED ? TP_SAMPLES : 1,
        .tiling = VK_IMAGE_TILING_OPTIMAL,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (texture->usage & TP_TEXTURE_TARGET ? attachment : 0) |
                 (texture->usage & TP_TEXTURE_STORAGE ? VK_IMAGE_USAGE_STORAGE_BIT : 0),
    };
    VkResult result = vk->CreateImage(vk->device, &desc, NULL, &native->image);
    if (result != VK_SUCCESS)
        return result;
    tp_vk_name(vk, VK_OBJECT_TYPE_IMAGE, (uint64_t)native->image, texture->object.label);
    VkMemoryRequirements needs;
    vk->GetImageMemoryRequirements(vk->device, native->image, &needs);
    result = allocate(vk, &needs, TP_VK_MEMORY_DEVICE, native);
    if (result != VK_SUCCESS)
        return result;
    return vk->BindImageMemory(vk->device, native->image, native->allocation.memory,
                               native->allocation.offset);
}

static VkResult create_view(const TpTexture *texture)
{
    TpVkDevice *vk = tp_vk_device(texture);
    TpVkObject *native = tp_vk_object(texture);
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = native->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = tp_vk_format(texture->format),
        .subresourceRange = tp_vk_range(texture),
    };
    native->serial = ++vk->last_serial;
    if (texture->usage & TP_TEXTURE_TARGET)
        native->framebuffers = g_array_new(false, false, sizeof(TpVkFramebuffer));
    return vk->CreateImageView(vk->device, &view, NULL, &native->view);
}

static bool send_first_pixels(const TpTexture *texture, const void *pixels, GError **error)
{
    TpVkDevice *vk = tp_vk_device(texture);
    VkBufferImageCopy regions[32];
    size_t size = 0;
    for (unsigned level = 0; level < texture->levels; level++) {
        TpIVec2 sides = tp_level_size(texture->size, level);
        regions[level] = tp_vk_region(size, (TpIVec2){0}, sides);
        regions[level].imageSubresource.mipLevel = level;
        size += tp_format_size(texture->format) * sides.x * sides.y;
    }
    VkBuffer staged = VK_NULL_HANDLE;
    const TpVkBatch *batch = begin_with(vk, pixels, size, &staged, error);
    if (!batch)
        return false;
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    tp_vk_use_texture(texture, TP_ACCESS_TRANSFER, true, layout);
    tp_vk_synchronise(vk, batch->commands);
    VkImage image = tp_vk_object(texture)->image;
    if (pixels)
        vk->CmdCopyBufferToImage(batch->commands, staged, image, layout, texture->levels, regions);
    else
        vk->CmdClearColorImage(batch->commands, image, layout, &(VkClearColorValue){0}, 1,
                               &tp_vk_whole_image);
    return tp_vk_send(vk, vk->owner->started, NULL, NULL, error);
}

VkBufferImageCopy tp_vk_region(size_t offset, TpIVec2 origin, TpIVec2 size)
{
    return (VkBufferImageCopy){
        .bufferOffset = offset,
        .imageSubresource = tp_vk_only_layer,
        .imageOffset = {origin.x, origin.y, 0},
        .imageExtent = {size.x, size.y, 1},
    };
}

bool tp_vk_make_texture(TpTexture *texture, const void *pixels, GError **error)
{
    TpVkDevice *vk = tp_vk_device(texture);
    tp_vk_attach(&texture->object);
    return tp_vk_check(vk, create_image(texture), texture->object.label, error) &&
           tp_vk_check(vk, create_view(texture), texture->object.label, error) &&
           (tp_texture_starts_unknown(texture) || send_first_pixels(texture, pixels, error));
}

/* The rest */

bool tp_vk_make_sampler(TpSampler *sampler, const TpSamplerDesc *desc, GError **error)
{
    TpVkDevice *vk = tp_vk_device(sampler);
    VkFilter filter = desc->smooth ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    VkSamplerAddressMode wrap =
        desc->repeat ? VK_SAMPLER_ADDRESS_MODE_REPEAT : VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSamplerCreateInfo native_desc = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = desc->mipmaps ? VK_FILTER_LINEAR : filter,
        .mipmapMode =
            desc->mipmaps ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .maxLod = desc->mipmaps ? VK_LOD_CLAMP_NONE : 0,
        .compareEnable = desc->compare,
        .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
        .addressModeU = wrap,
        .addressModeV = wrap,
        .addressModeW = wrap,
    };
    VkSampler *handle = &tp_vk_attach(&sampler->object)->sampler;
    return tp_vk_check(vk, vk->CreateSampler(vk->device, &native_desc, NULL, handle),
                       sampler->object.label, error);
}

bool tp_vk_make_semaphore(TpSemaphore *semaphore, GError **error)
{
    TpVkDevice *vk = tp_vk_device(semaphore);
    VkSemaphoreTypeCreateInfo type = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
    };
    VkSemaphoreCreateInfo desc = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    VkSemaphore *handle = &tp_vk_attach(&semaphore->object)->semaphore;
    return tp_vk_check(vk, vk->CreateSemaphore(vk->device, &desc, NULL, handle),
                       semaphore->object.label, error);
}

bool tp_vk_make_timestamps(TpTimestamps *timestamps, GError **error)
{
    TpVkDevice *vk = tp_vk_device(timestamps);
    VkQueryPoolCreateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = TP_MAX_TIMESTAMPS,
    };
    VkQueryPool *handle = &tp_vk_attach(&timestamps->object)->queries;
    return tp_vk_check(vk, vk->CreateQueryPool(vk->device, &desc, NULL, handle),
                       timestamps->object.label, error);
}

void tp_vk_destroy_now(TpVkDevice *vk, TpVkObject *object)
{
    g_autoptr(GArray) framebuffers = object->framebuffers;
    for (guint i = 0; framebuffers && i < framebuffers->len; i++)
        vk->DestroyFramebuffer(vk->device, g_array_index(framebuffers, TpVkFramebuffer, i).handle,
                               NULL);
    /* Each of these takes a null handle. */
    vk->DestroyBuffer(vk->device, object->buffer, NULL);
    vk->DestroyImageView(vk->device, object->view, NULL);
    vk->DestroyImage(vk->device, object->image, NULL);
    vk->DestroySampler(vk->device, object->sampler, NULL);
    vk->DestroyPipeline(vk->device, object->pipeline, NULL);
    vk->DestroySemaphore(vk->device, object->semaphore, NULL);
    vk->DestroyQueryPool(vk->device, object->queries, NULL);
    tp_vk_deallocate(vk, &object->allocation);
    if (object->sets)
        tp_vk_free_descriptor_sets(vk, object->sets);
    g_free(object);
}

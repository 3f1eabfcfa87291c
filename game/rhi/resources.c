/* Buffers, textures, samplers, pipelines, descriptor sets and timestamps: each description is
 * checked against the device's limits and the shaders' reflection, and only then handed to the back
 * end. */
#include "rhi/backend.h"

void *tp_object_new(TpDevice *device, TpObjectKind kind, size_t size, const char *label)
{
    TpObject *object = g_malloc0(size);
    object->kind = kind;
    object->references = 1;
    object->device = device;
    object->label = g_strdup(label);
    device->object_count++;
    return object;
}

void tp_object_ref(void *resource)
{
    TpObject *object = resource;
    if (object)
        object->references++;
}

void tp_object_unref(void *resource)
{
    TpObject *object = resource;
    if (!object || --object->references > 0)
        return;
    if (object->native)
        object->device->backend->destroy(object);
    if (object->kind == TP_OBJECT_SET) {
        TpDescriptorSet *set = resource;
        for (unsigned i = 0; i < TP_MAX_BINDINGS; i++) {
            tp_object_unref(set->bindings[i].buffer);
            tp_object_unref(set->bindings[i].texture);
            tp_object_unref(set->bindings[i].sampler);
        }
    }
    if (object->kind == TP_OBJECT_SEMAPHORE)
        g_array_unref(((TpSemaphore *)object)->pending);
    object->device->object_count--;
    g_free(object->label);
    g_free(object);
}

bool tp_object_check_device(const void *resource, const TpDevice *device, GError **error)
{
    const TpObject *object = resource;
    return !object || object->device == device ||
           tp_rhi_fail(error, TP_RHI_ERROR_USAGE, "'%s' belongs to another device", object->label);
}

/* Buffers */

static bool check_buffer(const TpBufferDesc *desc, const char *label, GError **error)
{
    if (desc->size == 0)
        return tp_rhi_fail(error, TP_RHI_ERROR_EMPTY, "'%s' has no size", label);
    if (desc->size % 4 != 0)
        return tp_rhi_fail(error, TP_RHI_ERROR_MISALIGNED,
                           "'%s' has %zu bytes, which is not a multiple of 4", label, desc->size);
    if (desc->size > UINT32_MAX)
        return tp_rhi_fail(error, TP_RHI_ERROR_TOO_LARGE,
                           "'%s' has %zu bytes; a buffer must be under 4 GiB", label, desc->size);
    if (desc->usage & TP_BUFFER_READBACK && desc->usage & ~(TP_BUFFER_READBACK | TP_BUFFER_STORAGE))
        return tp_rhi_fail(error, TP_RHI_ERROR_USAGE,
                           "'%s' is for reading back, and can have no other use than storage",
                           label);
    return true;
}

TpBuffer *tp_buffer_new(TpDevice *device, const TpBufferDesc *desc, GError **error)
{
    const char *label = desc->label ?: "buffer";
    if (!check_buffer(desc, label, error))
        return NULL;
    g_autoptr(TpBuffer) buffer = tp_object_new(device, TP_OBJECT_BUFFER, sizeof(TpBuffer), label);
    buffer->size = desc->size;
    buffer->usage = desc->usage;
    if (!tp_device_check(device, error) || !device->backend->make_buffer(buffer, desc->data, error))
        return NULL;
    return g_steal_pointer(&buffer);
}

void tp_buffer_free(TpBuffer *buffer)
{
    tp_object_unref(buffer);
}

size_t tp_buffer_size(const TpBuffer *buffer)
{
    return buffer->size;
}

bool tp_buffer_check_range(const TpBuffer *buffer, size_t offset, size_t size, GError **error)
{
    if (offset <= buffer->size && size <= buffer->size - offset)
        return true;
    return tp_rhi_fail(error, TP_RHI_ERROR_OUT_OF_RANGE,
                       "%zu bytes at %zu are outside '%s', which has %zu", size, offset,
                       buffer->object.label, buffer->size);
}

bool tp_buffer_read(TpBuffer *buffer, size_t offset, size_t size, void *bytes, GError **error)
{
    TpDevice *device = buffer->object.device;
    if (!(buffer->usage & TP_BUFFER_READBACK))
        return tp_rhi_fail(error, TP_RHI_ERROR_USAGE, "'%s' is not for reading back",
                           buffer->object.label);
    return tp_buffer_check_range(buffer, offset, size, error) &&
           tp_device_wait(device, buffer->written, error) &&
           device->backend->read(buffer, offset, size, bytes, error);
}

void *tp_buffer_map(TpBuffer *buffer, GError **error)
{
    if (!(buffer->usage & TP_BUFFER_MAPPED)) {
        tp_rhi_fail(error, TP_RHI_ERROR_USAGE, "'%s' is not for mapping", buffer->object.label);
        return NULL;
    }
    return tp_device_wait(buffer->object.device, buffer->object.used, error) ? buffer->memory
                                                                             : NULL;
}

/* Textures and samplers */

size_t tp_format_size(TpFormat format)
{
    static const size_t sizes[] = {
        [TP_FORMAT_RGBA8] = 4,   [TP_FORMAT_BGRA8] = 4, [TP_FORMAT_R8] = 1,
        [TP_FORMAT_RGBA16F] = 8, [TP_FORMAT_DEPTH] = 4,
    };
    g_assert(format < G_N_ELEMENTS(sizes));
    return sizes[format];
}

static bool check_texture(const TpDevice *device, const TpTextureDesc *desc, const char *label,
                          GError **error)
{
    TpIVec2 size = desc->size;
    if (size.x <= 0 || size.y <= 0)
        return tp_rhi_fail(error, TP_RHI_ERROR_EMPTY, "'%s' is %d x %d pixels", label, size.x,
                           size.y);
    if ((uint32_t)MAX(size.x, size.y) > device->info.max_texture_size)
        return tp_rhi_fail(error, TP_RHI_ERROR_TOO_LARGE,
                           "'%s' is %d x %d pixels; the device allows %u a side", label, size.x,
                           size.y, device->info.max_texture_size);
    if (desc->usage & TP_TEXTURE_STORAGE && desc->format == TP_FORMAT_BGRA8)
        return tp_rhi_fail(error, TP_RHI_ERROR_USAGE, "'%s' is BGRA, so it cannot be an image2D",
                           label);
    bool is_drawn = desc->format == TP_FORMAT_DEPTH || desc->usage & TP_TEXTURE_MULTISAMPLED;
    if (is_drawn && ((desc->usage & ~TP_TEXTURE_MULTISAMPLED) != TP_TEXTURE_TARGET || desc->pixels))
        return tp_rhi_fail(error, TP_RHI_ERROR_USAGE,
                           "'%s' can only be a target, and cannot be given pixels", label);
    if (desc->usage & TP_TEXTURE_MIPMAPPED &&
        (desc->usage != TP_TEXTURE_MIPMAPPED || desc->format != TP_FORMAT_RGBA8 || !desc->pixels))
        return tp_rhi_fail(error, TP_RHI_ERROR_USAGE,
                           "'%s' has mipmaps, so it needs RGBA8 pixels, and can have no other use",
                           label);
    return true;
}

/* Each pixel is the mean of four. A clear one has no say in the colour, unless all are clear. */
static void halve(const TpColor *from, TpIVec2 size, TpColor *to)
{
    TpIVec2 half = tp_level_size(size, 1);
    for (int y = 0; y < half.y; y++) {
        for (int x = 0; x < half.x; x++) {
            unsigned red = 0, green = 0, blue = 0, alpha = 0, weights = 0;
            for (int i = 0; i < 4; i++) {
                size_t row = MIN(2 * y + i / 2, size.y - 1);
                TpColor each = from[row * size.x + MIN(2 * x + i % 2, size.x - 1)];
                unsigned weight = each.a + 1;
                red += each.r * weight;
                green += each.g * weight;
                blue += each.b * weight;
                alpha += each.a;
                weights += weight;
            }
            *to++ = (TpColor){(red + weights / 2) / weights, (green + weights / 2) / weights,
                              (blue + weights / 2) / weights, (alpha + 2) / 4};
        }
    }
}

/* All levels, one after another. */
static TpColor *make_levels(const TpTexture *texture, const TpColor *pixels, GError **error)
{
    size_t count = (size_t)texture->size.x * texture->size.y;
    TpColor *levels = g_try_new(TpColor, 2 * count);
    if (!levels) {
        tp_rhi_fail(error, TP_RHI_ERROR_OUT_OF_MEMORY, "no room for '%s'", texture->object.label);
        return NULL;
    }
    TpColor *from = memcpy(levels, pixels, count * sizeof *pixels);
    for (unsigned level = 0; level + 1 < texture->levels; level++) {
        TpIVec2 size = tp_level_size(texture->size, level);
        TpColor *to = from + (size_t)size.x * size.y;
        halve(from, size, to);
        from = to;
    }
    return levels;
}

TpTexture *tp_texture_new(TpDevice *device, const TpTextureDesc *desc, GError **error)
{
    const char *label = desc->label ?: "texture";
    if (!check_texture(device, desc, label, error))
        return NULL;
    g_autoptr(TpTexture) texture =
        tp_object_new(device, TP_OBJECT_TEXTURE, sizeof(TpTexture), label);
    texture->size = desc->size;
    texture->format = desc->format;
    texture->usage = desc->usage;
    texture->levels =
        desc->usage & TP_TEXTURE_MIPMAPPED ? g_bit_storage(MAX(desc->size.x, desc->size.y)) : 1;
    g_autofree TpColor *levels = NULL;
    if (texture->levels > 1 && !(levels = make_levels(texture, desc->pixels, error)))
        return NULL;
    if (!tp_device_check(device, error) ||
        !device->backend->make_texture(texture, levels ?: desc->pixels, error))
        return NULL;
    return g_steal_pointer(&texture);
}

void tp_texture_free(TpTexture *texture)
{
    tp_object_unref(texture);
}

TpIVec2 tp_texture_size(const TpTexture *texture)
{
    return texture->size;
}

TpSampler *tp_sampler_new(TpDevice *device, const TpSamplerDesc *desc, GError **error)
{
    g_autoptr(TpSampler) sampler =
        tp_object_new(device, TP_OBJECT_SAMPLER, sizeof(TpSampler), "sampler");
    sampler->compare = desc->compare;
    if (!tp_device_check(device, error) || !device->backend->make_sampler(sampler, desc, error))
        return NULL;
    return g_steal_pointer(&sampler);
}

void tp_sampler_free(TpSampler *sampler)
{
    tp_object_unref(sampler);
}

/* Pipelines */

/* Adds what the shader binds and pushes to what the pipeline does. */
static bool add_shader(TpPipeline *pipeline, const TpShader *shader, TpShaderStage stage,
                       GError **error)
{
    static const char *const stages[] = {"vertex", "fragment", "compute"};
    if (!shader || shader->stage != stage)
        return tp_rhi_fail(error, TP_RHI_ERROR_SHADER, "'%s' needs a %s shader",
                           pipeline->object.label, stages[stage]);
    for (unsigned i = 0; i < TP_MAX_BINDINGS; i++) {
        const TpSlot *wanted = &shader->slots[i];
        TpSlot *slot = &pipeline->slots[i];
        if (!wanted->kind)
            continue;
        if (slot->kind && slot->kind != wanted->kind)
            return tp_rhi_fail(error, TP_RHI_ERROR_BINDING,
                               "the shaders of '%s' disagree about binding %u",
                               pipeline->object.label, i);
        slot->kind = wanted->kind;
        slot->written |= wanted->written;
        slot->size = MAX(slot->size, wanted->size);
    }
    pipeline->push_size = MAX(pipeline->push_size, shader->push_size);
    return true;
}

static bool check_attributes(const TpPipeline *pipeline, GError **error)
{
    static const uint32_t sizes[] = {
        [TP_ATTRIBUTE_FLOAT] = 4, [TP_ATTRIBUTE_VEC2] = 8,  [TP_ATTRIBUTE_VEC3] = 12,
        [TP_ATTRIBUTE_VEC4] = 16, [TP_ATTRIBUTE_COLOR] = 4, [TP_ATTRIBUTE_UINT] = 4,
    };
    const TpGraphicsPipelineDesc *desc = &pipeline->graphics;
    uint32_t missing = desc->vertex->inputs;
    for (unsigned i = 0; i < TP_MAX_ATTRIBUTES; i++) {
        const TpAttribute *attribute = &desc->attributes[i];
        if (!attribute->format)
            continue;
        if ((uint64_t)attribute->offset + sizes[attribute->format] > desc->stride)
            return tp_rhi_fail(error, TP_RHI_ERROR_OUT_OF_RANGE,
                               "attribute %u of '%s' ends past its stride", i,
                               pipeline->object.label);
        missing &= ~(1u << i);
    }
    if (missing)
        return tp_rhi_fail(error, TP_RHI_ERROR_BINDING, "'%s' lacks attribute %d, which %s reads",
                           pipeline->object.label, __builtin_ctz(missing), desc->vertex->name);
    return true;
}

TpPipeline *tp_graphics_pipeline_new(TpDevice *device, const TpGraphicsPipelineDesc *desc,
                                     GError **error)
{
    g_autoptr(TpPipeline) pipeline =
        tp_object_new(device, TP_OBJECT_PIPELINE, sizeof(TpPipeline), desc->label ?: "pipeline");
    pipeline->graphics = *desc;
    pipeline->graphics.label = NULL;
    if (!add_shader(pipeline, desc->vertex, TP_STAGE_VERTEX, error) ||
        !add_shader(pipeline, desc->fragment, TP_STAGE_FRAGMENT, error) ||
        !check_attributes(pipeline, error) || !tp_device_check(device, error) ||
        !device->backend->make_pipeline(pipeline, error))
        return NULL;
    return g_steal_pointer(&pipeline);
}

static bool check_compute(const TpDevice *device, const TpShader *shader, GError **error)
{
    if (!device->info.compute)
        return tp_rhi_fail(error, TP_RHI_ERROR_UNSUPPORTED,
                           "the device cannot run %s, a compute shader", shader->name);
    const uint32_t *size = shader->group_size;
    uint32_t invocations = size[0] * size[1] * size[2];
    if (invocations <= device->info.max_group_invocations)
        return true;
    return tp_rhi_fail(error, TP_RHI_ERROR_TOO_LARGE,
                       "%s has %u invocations a group; the device allows %u", shader->name,
                       invocations, device->info.max_group_invocations);
}

TpPipeline *tp_compute_pipeline_new(TpDevice *device, const TpShader *shader, GError **error)
{
    TpPipeline *known = shader ? g_hash_table_lookup(device->computes, shader->spirv) : NULL;
    if (known && !device->lost) {
        tp_object_ref(known);
        return known;
    }
    g_autoptr(TpPipeline) pipeline = tp_object_new(device, TP_OBJECT_PIPELINE, sizeof(TpPipeline),
                                                   shader ? shader->name : "pipeline");
    pipeline->compute = shader;
    if (!add_shader(pipeline, shader, TP_STAGE_COMPUTE, error) ||
        !check_compute(device, shader, error) || !tp_device_check(device, error) ||
        !device->backend->make_pipeline(pipeline, error))
        return NULL;
    tp_object_ref(pipeline);
    g_hash_table_insert(device->computes, (void *)shader->spirv, pipeline);
    return g_steal_pointer(&pipeline);
}

void tp_pipeline_free(TpPipeline *pipeline)
{
    tp_object_unref(pipeline);
}

/* Descriptor sets */

/* Fills in the size, if it was left out. */
static bool complete_buffer_binding(TpBinding *binding, const TpDeviceInfo *info, GError **error)
{
    const TpBuffer *buffer = binding->buffer;
    const char *label = buffer->object.label;
    if (!(buffer->usage & (TP_BUFFER_STORAGE | TP_BUFFER_UNIFORM)))
        return tp_rhi_fail(error, TP_RHI_ERROR_USAGE,
                           "'%s' is bound, but is neither for storage nor for uniforms", label);
    if (binding->offset % info->binding_alignment != 0)
        return tp_rhi_fail(error, TP_RHI_ERROR_MISALIGNED,
                           "'%s' is bound at %zu, which is not a multiple of %u", label,
                           binding->offset, info->binding_alignment);
    if (!tp_buffer_check_range(buffer, binding->offset, MAX(binding->size, 1), error))
        return false;
    if (binding->size == 0)
        binding->size = buffer->size - binding->offset;
    uint64_t limit =
        buffer->usage & TP_BUFFER_STORAGE ? info->max_storage_size : info->max_uniform_size;
    if (binding->size > limit)
        return tp_rhi_fail(error, TP_RHI_ERROR_TOO_LARGE,
                           "%zu bytes of '%s' are bound; the device allows %" G_GUINT64_FORMAT,
                           binding->size, label, limit);
    return true;
}

TpDescriptorSet *tp_descriptor_set_new(TpDevice *device, const TpDescriptorSetDesc *desc,
                                       GError **error)
{
    g_autoptr(TpDescriptorSet) set =
        tp_object_new(device, TP_OBJECT_SET, sizeof(TpDescriptorSet), desc->label ?: "set");
    for (unsigned i = 0; i < TP_MAX_BINDINGS; i++) {
        TpBinding *binding = &set->bindings[i];
        *binding = desc->bindings[i];
        tp_object_ref(binding->buffer);
        tp_object_ref(binding->texture);
        tp_object_ref(binding->sampler);
        if (!tp_object_check_device(binding->buffer, device, error) ||
            !tp_object_check_device(binding->texture, device, error) ||
            !tp_object_check_device(binding->sampler, device, error))
            return NULL;
        if (binding->buffer && binding->texture) {
            tp_rhi_fail(error, TP_RHI_ERROR_BINDING,
                        "binding %u of '%s' has both a buffer and a texture", i, set->object.label);
            return NULL;
        }
        if (binding->buffer && !complete_buffer_binding(binding, &device->info, error))
            return NULL;
    }
    return g_steal_pointer(&set);
}

void tp_descriptor_set_free(TpDescriptorSet *set)
{
    tp_object_unref(set);
}

/* Timestamps */

TpTimestamps *tp_timestamps_new(TpDevice *device, const char *label, GError **error)
{
    if (!device->info.timestamps) {
        tp_rhi_fail(error, TP_RHI_ERROR_UNSUPPORTED, "the device has no clock for timestamps");
        return NULL;
    }
    g_autoptr(TpTimestamps) timestamps =
        tp_object_new(device, TP_OBJECT_TIMESTAMPS, sizeof(TpTimestamps), label ?: "timestamps");
    if (!tp_device_check(device, error) || !device->backend->make_timestamps(timestamps, error))
        return NULL;
    return g_steal_pointer(&timestamps);
}

void tp_timestamps_free(TpTimestamps *timestamps)
{
    tp_object_unref(timestamps);
}

bool tp_timestamps_read(TpTimestamps *timestamps, unsigned count, uint64_t *nanoseconds,
                        GError **error)
{
    const TpObject *object = &timestamps->object;
    for (unsigned i = 0; i < count; i++) {
        if (i == TP_MAX_TIMESTAMPS || !(timestamps->written >> i & 1))
            return tp_rhi_fail(error, TP_RHI_ERROR_TIMESTAMP,
                               "timestamp %u of '%s' is read, but was never written", i,
                               object->label);
    }
    return count == 0 ||
           (tp_device_wait(object->device, object->used, error) &&
            object->device->backend->read_timestamps(timestamps, count, nanoseconds, error));
}

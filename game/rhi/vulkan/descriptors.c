/* Layouts and descriptor sets. A set of the RHI suits every pipeline whose bindings it fills, while
 * one of Vulkan's has a single layout: so layouts are made from the shaders' reflection and shared,
 * and a set gets a twin for each layout that it meets. */
#include "rhi/vulkan/vulkan.h"

#include <string.h>

#define SETS_IN_A_POOL 256

typedef struct {
    const TpVkLayout *layout;
    VkDescriptorSet set;
    VkDescriptorPool pool;
} Twin;

static const VkDescriptorType types[] = {
    [TP_SLOT_UNIFORM] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [TP_SLOT_STORAGE] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [TP_SLOT_TEXTURE] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    [TP_SLOT_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
};

void tp_vk_open_descriptors(TpVkDevice *vk)
{
    vk->layouts = g_ptr_array_new();
    vk->descriptor_pools = g_array_new(false, false, sizeof(VkDescriptorPool));
}

static void free_layout(TpVkDevice *vk, TpVkLayout *layout)
{
    vk->DestroyPipelineLayout(vk->device, layout->pipeline, NULL);
    vk->DestroyDescriptorSetLayout(vk->device, layout->set, NULL);
    g_free(layout);
}

void tp_vk_close_descriptors(TpVkDevice *vk)
{
    for (guint i = 0; i < vk->layouts->len; i++)
        free_layout(vk, vk->layouts->pdata[i]);
    for (guint i = 0; i < vk->descriptor_pools->len; i++)
        vk->DestroyDescriptorPool(vk->device,
                                  g_array_index(vk->descriptor_pools, VkDescriptorPool, i), NULL);
    g_ptr_array_unref(vk->layouts);
    g_array_unref(vk->descriptor_pools);
}

/* Layouts */

static VkResult create_layout(TpVkDevice *vk, TpVkLayout *layout)
{
    VkDescriptorSetLayoutBinding bindings[TP_MAX_BINDINGS];
    for (uint32_t i = 0; i < TP_MAX_BINDINGS; i++) {
        if (layout->kinds[i])
            bindings[layout->binding_count++] =
                (VkDescriptorSetLayoutBinding){i, types[layout->kinds[i]], 1, TP_VK_SHADER_STAGES};
    }
    VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = layout->binding_count,
        .pBindings = bindings,
    };
    VkResult result = vk->CreateDescriptorSetLayout(vk->device, &set, NULL, &layout->set);
    if (result != VK_SUCCESS)
        return result;
    /* With one range for all, what was pushed outlasts a change of pipeline. */
    VkPipelineLayoutCreateInfo pipeline = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &layout->set,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){TP_VK_SHADER_STAGES, 0, TP_MAX_PUSH_SIZE},
    };
    return vk->CreatePipelineLayout(vk->device, &pipeline, NULL, &layout->pipeline);
}

const TpVkLayout *tp_vk_layout(const TpPipeline *pipeline, GError **error)
{
    TpVkDevice *vk = tp_vk_device(pipeline);
    TpVkLayout wanted = {0};
    for (unsigned i = 0; i < TP_MAX_BINDINGS; i++)
        wanted.kinds[i] = pipeline->slots[i].kind;
    for (guint i = 0; i < vk->layouts->len; i++) {
        const TpVkLayout *layout = vk->layouts->pdata[i];
        if (memcmp(layout->kinds, wanted.kinds, sizeof wanted.kinds) == 0)
            return layout;
    }
    TpVkLayout *layout = g_memdup2(&wanted, sizeof wanted);
    if (!tp_vk_check(vk, create_layout(vk, layout), pipeline->object.label, error)) {
        free_layout(vk, layout);
        return NULL;
    }
    g_ptr_array_add(vk->layouts, layout);
    return layout;
}

/* Sets */

static VkResult add_pool(TpVkDevice *vk)
{
    VkDescriptorPoolSize sizes[] = {
        {types[TP_SLOT_UNIFORM], SETS_IN_A_POOL},
        {types[TP_SLOT_STORAGE], SETS_IN_A_POOL * 4},
        {types[TP_SLOT_TEXTURE], SETS_IN_A_POOL * 4},
        {types[TP_SLOT_IMAGE], SETS_IN_A_POOL},
    };
    VkDescriptorPoolCreateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
        .maxSets = SETS_IN_A_POOL,
        .poolSizeCount = G_N_ELEMENTS(sizes),
        .pPoolSizes = sizes,
    };
    VkDescriptorPool pool;
    VkResult result = vk->CreateDescriptorPool(vk->device, &desc, NULL, &pool);
    if (result == VK_SUCCESS)
        g_array_append_val(vk->descriptor_pools, pool);
    return result;
}

static VkResult allocate_from(TpVkDevice *vk, guint pool, Twin *twin)
{
    twin->pool = g_array_index(vk->descriptor_pools, VkDescriptorPool, pool);
    VkDescriptorSetAllocateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = twin->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &twin->layout->set,
    };
    return vk->AllocateDescriptorSets(vk->device, &desc, &twin->set);
}

static VkResult allocate(TpVkDevice *vk, Twin *twin)
{
    for (guint i = vk->descriptor_pools->len; i-- > 0;) {
        VkResult result = allocate_from(vk, i, twin);
        if (result != VK_ERROR_OUT_OF_POOL_MEMORY && result != VK_ERROR_FRAGMENTED_POOL)
            return result;
    }
    VkResult result = add_pool(vk);
    return result == VK_SUCCESS ? allocate_from(vk, vk->descriptor_pools->len - 1, twin) : result;
}

static void fill(TpVkDevice *vk, const TpDescriptorSet *set, const Twin *twin)
{
    VkWriteDescriptorSet writes[TP_MAX_BINDINGS];
    VkDescriptorBufferInfo buffers[TP_MAX_BINDINGS];
    VkDescriptorImageInfo images[TP_MAX_BINDINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < TP_MAX_BINDINGS; i++) {
        TpSlotKind kind = twin->layout->kinds[i];
        const TpBinding *binding = &set->bindings[i];
        if (!kind)
            continue;
        if (binding->buffer)
            buffers[i] = (VkDescriptorBufferInfo){tp_vk_object(binding->buffer)->buffer,
                                                  binding->offset, binding->size};
        else
            images[i] = (VkDescriptorImageInfo){
                kind == TP_SLOT_TEXTURE ? tp_vk_object(binding->sampler)->sampler : VK_NULL_HANDLE,
                tp_vk_object(binding->texture)->view, tp_vk_shader_layout(binding->texture)};
        writes[count++] = (VkWriteDescriptorSet){
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = twin->set,
            .dstBinding = i,
            .descriptorCount = 1,
            .descriptorType = types[kind],
            .pBufferInfo = binding->buffer ? &buffers[i] : NULL,
            .pImageInfo = binding->buffer ? NULL : &images[i],
        };
    }
    vk->UpdateDescriptorSets(vk->device, count, writes, 0, NULL);
}

VkResult tp_vk_descriptor_set(TpDescriptorSet *set, const TpVkLayout *layout,
                              VkDescriptorSet *handle)
{
    if (!set->object.native)
        tp_vk_attach(&set->object)->sets = g_array_new(false, false, sizeof(Twin));
    GArray *twins = tp_vk_object(set)->sets;
    for (guint i = 0; i < twins->len; i++) {
        if (g_array_index(twins, Twin, i).layout == layout) {
            *handle = g_array_index(twins, Twin, i).set;
            return VK_SUCCESS;
        }
    }
    TpVkDevice *vk = tp_vk_device(set);
    Twin twin = {.layout = layout};
    VkResult result = allocate(vk, &twin);
    if (result != VK_SUCCESS)
        return result;
    fill(vk, set, &twin);
    g_array_append_val(twins, twin);
    *handle = twin.set;
    return VK_SUCCESS;
}

void tp_vk_free_descriptor_sets(TpVkDevice *vk, GArray *sets)
{
    for (guint i = 0; i < sets->len; i++) {
        const Twin *twin = &g_array_index(sets, Twin, i);
        vk->FreeDescriptorSets(vk->device, twin->pool, 1, &twin->set);
    }
    g_array_unref(sets);
}

/* Pipelines, and their cache on disk. */
#include "rhi/vulkan/vulkan.h"

#define SPIRV_MAGIC 0x07230203u
#define SPIRV_HEADER_SIZE 20

static bool create_stage(TpVkDevice *vk, const TpShader *shader,
                         VkPipelineShaderStageCreateInfo *stage, GError **error)
{
    static const VkShaderStageFlagBits stages[] = {
        [TP_STAGE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
        [TP_STAGE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
        [TP_STAGE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
    };
    if (shader->spirv_size < SPIRV_HEADER_SIZE || shader->spirv[0] != SPIRV_MAGIC)
        return tp_rhi_fail(error, TP_RHI_ERROR_SHADER, "'%s' is not SPIR-V", shader->name);
    *stage = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = stages[shader->stage],
        .pName = "main",
    };
    VkShaderModuleCreateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = shader->spirv_size,
        .pCode = shader->spirv,
    };
    return tp_vk_check(vk, vk->CreateShaderModule(vk->device, &desc, NULL, &stage->module),
                       shader->name, error);
}

static uint32_t list_attributes(const TpGraphicsPipelineDesc *desc,
                                VkVertexInputAttributeDescription *attributes)
{
    static const VkFormat formats[] = {
        [TP_ATTRIBUTE_FLOAT] = VK_FORMAT_R32_SFLOAT,
        [TP_ATTRIBUTE_VEC2] = VK_FORMAT_R32G32_SFLOAT,
        [TP_ATTRIBUTE_VEC3] = VK_FORMAT_R32G32B32_SFLOAT,
        [TP_ATTRIBUTE_VEC4] = VK_FORMAT_R32G32B32A32_SFLOAT,
        [TP_ATTRIBUTE_COLOR] = VK_FORMAT_R8G8B8A8_UNORM,
        [TP_ATTRIBUTE_UINT] = VK_FORMAT_R32_UINT,
    };
    uint32_t count = 0;
    for (uint32_t i = 0; i < TP_MAX_ATTRIBUTES; i++) {
        TpAttribute attribute = desc->attributes[i];
        if (desc->vertex->inputs >> i & 1)
            attributes[count++] = (VkVertexInputAttributeDescription){
                .location = i, .format = formats[attribute.format], .offset = attribute.offset};
    }
    return count;
}

static VkPipelineColorBlendAttachmentState blending(TpBlend blend)
{
    VkBlendFactor target =
        blend == TP_BLEND_ADD ? VK_BLEND_FACTOR_ONE : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = blend != TP_BLEND_NONE,
        .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = target,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = target,
        .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                          VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
}

static VkResult create_graphics(const TpPipeline *pipeline,
                                const VkPipelineShaderStageCreateInfo *stages,
                                VkPipelineCache cache)
{
    static const VkPrimitiveTopology topologies[] = {
        [TP_TOPOLOGY_TRIANGLES] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        [TP_TOPOLOGY_TRIANGLE_STRIP] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
        [TP_TOPOLOGY_LINES] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
    };
    static const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1,
    };
    static const VkDynamicState changing[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    static const VkPipelineDynamicStateCreateInfo dynamic = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = G_N_ELEMENTS(changing),
        .pDynamicStates = changing,
    };

    const TpGraphicsPipelineDesc *desc = &pipeline->graphics;
    VkPipelineRasterizationStateCreateInfo rasterisation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = desc->culls ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE,
        .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1,
    };
    VkPipelineMultisampleStateCreateInfo samples = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = desc->multisampled ? TP_SAMPLES : 1,
    };
    VkPipelineDepthStencilStateCreateInfo depth = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = desc->depth != TP_DEPTH_NONE,
        .depthWriteEnable = desc->depth == TP_DEPTH_WRITE,
        .depthCompareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
    };
    VkVertexInputAttributeDescription attributes[TP_MAX_ATTRIBUTES];
    VkVertexInputBindingDescription binding = {
        .stride = desc->stride,
        .inputRate =
            desc->per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX,
    };
    VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = desc->stride > 0,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = list_attributes(desc, attributes),
        .pVertexAttributeDescriptions = attributes,
    };
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = topologies[desc->topology],
    };
    VkPipelineColorBlendAttachmentState attachment = blending(desc->blend);
    VkPipelineColorBlendStateCreateInfo blend = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = desc->format != TP_FORMAT_DEPTH,
        .pAttachments = &attachment,
    };

    TpVkDevice *vk = tp_vk_device(pipeline);
    TpVkObject *native = tp_vk_object(pipeline);
    VkGraphicsPipelineCreateInfo whole = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterisation,
        .pMultisampleState = &samples,
        .pDepthStencilState = &depth,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = native->layout->pipeline,
    };
    TpVkPassKind kind = {desc->format, false, depth.depthTestEnable, desc->multisampled};
    VkResult result = tp_vk_pass(vk, kind, &whole.renderPass);
    if (result != VK_SUCCESS)
        return result;
    return vk->CreateGraphicsPipelines(vk->device, cache, 1, &whole, NULL, &native->pipeline);
}

static VkResult create_compute(const TpPipeline *pipeline,
                               const VkPipelineShaderStageCreateInfo *stage, VkPipelineCache cache)
{
    TpVkDevice *vk = tp_vk_device(pipeline);
    TpVkObject *native = tp_vk_object(pipeline);
    VkComputePipelineCreateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = *stage,
        .layout = native->layout->pipeline,
    };
    return vk->CreateComputePipelines(vk->device, cache, 1, &desc, NULL, &native->pipeline);
}

static char *describe_driver(const VkPhysicalDeviceProperties *properties)
{
    g_autofree char *uuid = g_base64_encode(properties->pipelineCacheUUID, VK_UUID_SIZE);
    return g_strdup_printf("%x %x %x %s", properties->vendorID, properties->deviceID,
                           properties->driverVersion, uuid);
}

static void store_cache(const TpPipeline *pipeline, const char *driver, VkPipelineCache cache)
{
    TpVkDevice *vk = tp_vk_device(pipeline);
    size_t size = 0;
    if (vk->GetPipelineCacheData(vk->device, cache, &size, NULL) != VK_SUCCESS || size == 0)
        return;
    g_autofree void *bytes = g_malloc(size);
    if (vk->GetPipelineCacheData(vk->device, cache, &size, bytes) == VK_SUCCESS)
        tp_pipeline_cache_store(pipeline, driver, bytes, size);
}

static bool compile(const TpPipeline *pipeline, const VkPipelineShaderStageCreateInfo *stages,
                    GError **error)
{
    TpVkDevice *vk = tp_vk_device(pipeline);
    const char *label = pipeline->object.label;
    g_autofree char *driver = describe_driver(&vk->properties);
    g_autoptr(GBytes) cached = tp_pipeline_cache_load(pipeline, driver);
    VkPipelineCacheCreateInfo desc = {.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
    if (cached)
        desc.pInitialData = g_bytes_get_data(cached, &desc.initialDataSize);
    VkPipelineCache cache = VK_NULL_HANDLE;
    if (vk->owner->surface.cache_folder &&
        !tp_vk_check(vk, vk->CreatePipelineCache(vk->device, &desc, NULL, &cache), label, error))
        return false;

    VkResult result = pipeline->compute ? create_compute(pipeline, stages, cache)
                                        : create_graphics(pipeline, stages, cache);
    if (cached)
        vk->owner->cached_pipelines++;
    else if (cache && result == VK_SUCCESS)
        store_cache(pipeline, driver, cache);
    vk->DestroyPipelineCache(vk->device, cache, NULL);
    return tp_vk_check(vk, result, label, error);
}

bool tp_vk_make_pipeline(TpPipeline *pipeline, GError **error)
{
    TpVkDevice *vk = tp_vk_device(pipeline);
    TpVkObject *native = tp_vk_attach(&pipeline->object);
    native->layout = tp_vk_layout(pipeline, error);
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    bool made =
        native->layout &&
        create_stage(vk, pipeline->compute ?: pipeline->graphics.vertex, &stages[0], error) &&
        (pipeline->compute || create_stage(vk, pipeline->graphics.fragment, &stages[1], error)) &&
        compile(pipeline, stages, error);
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        vk->DestroyShaderModule(vk->device, stages[i].module, NULL);
    if (made)
        tp_vk_name(vk, VK_OBJECT_TYPE_PIPELINE, (uint64_t)native->pipeline, pipeline->object.label);
    return made;
}

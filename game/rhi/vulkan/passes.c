/* Render passes and framebuffers. Passes are the classic sort, which older drivers have, and which
 * the layers of Debian 12 check for hazards; dynamic rendering is neither. Layouts and barriers are
 * left to hazards.c. */
#include "rhi/vulkan/vulkan.h"

static VkAttachmentDescription describe(TpFormat format, bool keep, bool multisampled)
{
    VkImageLayout layout = format == TP_FORMAT_DEPTH
                               ? VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL
                               : VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    return (VkAttachmentDescription){
        .format = tp_vk_format(format),
        .samples = multisampled ? TP_SAMPLES : 1,
        .loadOp = keep ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
        .initialLayout = layout,
        .finalLayout = layout,
    };
}

static VkResult create_pass(TpVkDevice *vk, TpVkPassKind kind, VkRenderPass *pass)
{
    uint32_t colors = kind.format != TP_FORMAT_DEPTH;
    VkAttachmentDescription attachments[2] = {describe(kind.format, kind.keep, kind.multisampled)};
    attachments[colors] = describe(TP_FORMAT_DEPTH, false, kind.multisampled);
    VkAttachmentReference color = {0, attachments[0].initialLayout};
    VkAttachmentReference depth = {colors, attachments[colors].initialLayout};
    VkSubpassDescription subpass = {
        .pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
        .colorAttachmentCount = colors,
        .pColorAttachments = &color,
        .pDepthStencilAttachment = kind.depth ? &depth : NULL,
    };
    VkRenderPassCreateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = colors + kind.depth,
        .pAttachments = attachments,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    return vk->CreateRenderPass(vk->device, &desc, NULL, pass);
}

VkResult tp_vk_pass(TpVkDevice *vk, TpVkPassKind kind, VkRenderPass *pass)
{
    VkRenderPass *kept =
        &vk->passes[kind.format * 8 + kind.keep * 4 + kind.depth * 2 + kind.multisampled];
    VkResult result = *kept ? VK_SUCCESS : create_pass(vk, kind, kept);
    *pass = *kept;
    return result;
}

static VkResult create_framebuffer(const TpPassDesc *desc, VkRenderPass pass,
                                   VkFramebuffer *framebuffer)
{
    const TpTexture *first = desc->target ?: desc->depth;
    TpVkDevice *vk = tp_vk_device(first);
    VkImageView views[] = {tp_vk_object(first)->view, tp_vk_object(desc->depth ?: first)->view};
    VkFramebufferCreateInfo native_desc = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = pass,
        .attachmentCount = desc->target && desc->depth ? 2 : 1,
        .pAttachments = views,
        .width = first->size.x,
        .height = first->size.y,
        .layers = 1,
    };
    return vk->CreateFramebuffer(vk->device, &native_desc, NULL, framebuffer);
}

VkResult tp_vk_framebuffer(const TpPassDesc *desc, VkRenderPass *pass, VkFramebuffer *framebuffer)
{
    const TpTexture *first = desc->target ?: desc->depth;
    TpVkPassKind kind = {first->format, desc->keep, desc->depth != NULL,
                         first->usage & TP_TEXTURE_MULTISAMPLED};
    VkResult result = tp_vk_pass(tp_vk_device(first), kind, pass);
    if (result != VK_SUCCESS)
        return result;

    GArray *kept = tp_vk_object(desc->depth ?: first)->framebuffers;
    uint64_t serial = tp_vk_object(first)->serial;
    for (guint i = 0; i < kept->len; i++) {
        *framebuffer = g_array_index(kept, TpVkFramebuffer, i).handle;
        if (g_array_index(kept, TpVkFramebuffer, i).target == serial)
            return VK_SUCCESS;
    }
    result = create_framebuffer(desc, *pass, framebuffer);
    if (result == VK_SUCCESS)
        g_array_append_vals(kept, &(TpVkFramebuffer){serial, *framebuffer}, 1);
    return result;
}

void tp_vk_close_passes(TpVkDevice *vk)
{
    for (size_t i = 0; i < G_N_ELEMENTS(vk->passes); i++)
        vk->DestroyRenderPass(vk->device, vk->passes[i], NULL);
}

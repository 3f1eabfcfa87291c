/* Presenting: a target is copied to the swapchain's next image. The swapchain is made on demand,
 * and made again whenever the window's size or the driver asks for that. */
#include "rhi/vulkan/vulkan.h"

#include <SDL_vulkan.h>

/* A compositor may keep a hidden window's images for ever, and tools must still be answered. */
#define ACQUIRE_TIMEOUT_NS 250000000

#define MAX_PRESENT_MODES 16

struct TpVkSwapchain {
    VkSwapchainKHR handle;
    VkFormat format;
    VkExtent2D extent;
    TpIVec2 window_size; /* that it was made for */
    bool vsync;
    bool stale;
    uint32_t image_count;
    VkImage *images;
    VkSemaphore *drawn; /* by image: only getting an image back shows that its wait is over */
    VkSemaphore acquired[TP_VK_MAX_BATCHES]; /* by the batch that waits for it */
};

/* The device must be idle. */
static void free_swapchain(TpVkDevice *vk, TpVkSwapchain *swapchain)
{
    if (!swapchain)
        return;
    vk->DestroySwapchainKHR(vk->device, swapchain->handle, NULL);
    for (uint32_t i = 0; swapchain->drawn && i < swapchain->image_count; i++)
        vk->DestroySemaphore(vk->device, swapchain->drawn[i], NULL);
    for (unsigned i = 0; i < TP_VK_MAX_BATCHES; i++)
        vk->DestroySemaphore(vk->device, swapchain->acquired[i], NULL);
    g_free(swapchain->images);
    g_free(swapchain->drawn);
    g_free(swapchain);
}

void tp_vk_close_swapchain(TpVkDevice *vk)
{
    free_swapchain(vk, g_steal_pointer(&vk->swapchain));
}

/* Colours are already sRGB, so the format must not encode them again. */
static VkResult choose_format(TpVkDevice *vk, VkFormat *format)
{
    static const VkFormat wanted[] = {
        VK_FORMAT_B8G8R8A8_UNORM,           VK_FORMAT_R8G8B8A8_UNORM,
        VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_UNORM_PACK32,
        VK_FORMAT_R5G6B5_UNORM_PACK16,
    };
    uint32_t count = 0;
    VkResult result =
        vk->GetPhysicalDeviceSurfaceFormatsKHR(vk->physical, vk->surface, &count, NULL);
    if (result < 0)
        return result;
    g_autofree VkSurfaceFormatKHR *offered = g_new0(VkSurfaceFormatKHR, count);
    vk->GetPhysicalDeviceSurfaceFormatsKHR(vk->physical, vk->surface, &count, offered);
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        for (uint32_t j = 0; j < count; j++) {
            *format = wanted[i];
            if (offered[j].format == *format &&
                offered[j].colorSpace == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
                return VK_SUCCESS;
        }
    }
    return VK_ERROR_FORMAT_NOT_SUPPORTED;
}

static VkPresentModeKHR choose_mode(TpVkDevice *vk, bool vsync)
{
    VkPresentModeKHR offered[MAX_PRESENT_MODES];
    uint32_t count = MAX_PRESENT_MODES;
    VkPresentModeKHR mode = VK_PRESENT_MODE_FIFO_KHR;
    if (vsync ||
        vk->GetPhysicalDeviceSurfacePresentModesKHR(vk->physical, vk->surface, &count, offered) < 0)
        return mode;
    for (uint32_t i = 0; i < count && mode != VK_PRESENT_MODE_IMMEDIATE_KHR; i++) {
        if (offered[i] == VK_PRESENT_MODE_IMMEDIATE_KHR ||
            offered[i] == VK_PRESENT_MODE_MAILBOX_KHR)
            mode = offered[i];
    }
    return mode;
}

static VkResult fetch_images(TpVkDevice *vk, TpVkSwapchain *swapchain)
{
    uint32_t *count = &swapchain->image_count;
    VkResult result = vk->GetSwapchainImagesKHR(vk->device, swapchain->handle, count, NULL);
    if (result != VK_SUCCESS)
        return result;
    swapchain->images = g_new0(VkImage, *count);
    swapchain->drawn = g_new0(VkSemaphore, *count);
    result = vk->GetSwapchainImagesKHR(vk->device, swapchain->handle, count, swapchain->images);
    VkSemaphoreCreateInfo binary = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    for (uint32_t i = 0; result == VK_SUCCESS && i < *count; i++)
        result = vk->CreateSemaphore(vk->device, &binary, NULL, &swapchain->drawn[i]);
    for (unsigned i = 0; result == VK_SUCCESS && i < TP_VK_MAX_BATCHES; i++)
        result = vk->CreateSemaphore(vk->device, &binary, NULL, &swapchain->acquired[i]);
    return result;
}

static VkResult create(TpVkDevice *vk, TpVkSwapchain *swapchain, VkSwapchainKHR old)
{
    VkSurfaceCapabilitiesKHR can;
    VkResult result = vk->GetPhysicalDeviceSurfaceCapabilitiesKHR(vk->physical, vk->surface, &can);
    if (result == VK_SUCCESS)
        result = choose_format(vk, &swapchain->format);
    if (result != VK_SUCCESS)
        return result;
    if (!(can.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_DST_BIT))
        return VK_ERROR_FEATURE_NOT_PRESENT;
    /* X11 allows only the window's own size; Wayland takes any, and makes the window that. */
    swapchain->extent = (VkExtent2D){
        CLAMP((uint32_t)swapchain->window_size.x, can.minImageExtent.width,
              can.maxImageExtent.width),
        CLAMP((uint32_t)swapchain->window_size.y, can.minImageExtent.height,
              can.maxImageExtent.height),
    };
    if (swapchain->extent.width == 0 || swapchain->extent.height == 0)
        return VK_NOT_READY;

    uint32_t image_count = MAX(can.minImageCount, TP_FRAMES_IN_FLIGHT + 1);
    VkSwapchainCreateInfoKHR desc = {
        .sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
        .surface = vk->surface,
        .minImageCount = can.maxImageCount ? MIN(image_count, can.maxImageCount) : image_count,
        .imageFormat = swapchain->format,
        .imageColorSpace = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR,
        .imageExtent = swapchain->extent,
        .imageArrayLayers = 1,
        .imageUsage = VK_IMAGE_USAGE_TRANSFER_DST_BIT,
        .preTransform = can.currentTransform,
        /* The lowest bit on offer, which is "opaque" wherever that is. */
        .compositeAlpha = can.supportedCompositeAlpha & -can.supportedCompositeAlpha,
        .presentMode = choose_mode(vk, swapchain->vsync),
        .clipped = VK_TRUE,
        .oldSwapchain = old,
    };
    result = vk->CreateSwapchainKHR(vk->device, &desc, NULL, &swapchain->handle);
    return result == VK_SUCCESS ? fetch_images(vk, swapchain) : result;
}

static VkResult refresh(TpVkDevice *vk)
{
    const TpSurface *surface = &vk->owner->surface;
    TpIVec2 size;
    SDL_Vulkan_GetDrawableSize(surface->window, &size.x, &size.y);
    TpVkSwapchain *old = vk->swapchain;
    if (old && !old->stale && old->window_size.x == size.x && old->window_size.y == size.y)
        return VK_SUCCESS;
    VkResult result = vk->DeviceWaitIdle(vk->device);
    if (result != VK_SUCCESS)
        return result;
    vk->swapchain = g_memdup2(&(TpVkSwapchain){.window_size = size, .vsync = surface->vsync},
                              sizeof(TpVkSwapchain));
    result = create(vk, vk->swapchain, old ? old->handle : VK_NULL_HANDLE);
    free_swapchain(vk, old);
    if (result != VK_SUCCESS)
        tp_vk_close_swapchain(vk);
    return result;
}

static VkResult acquire(TpVkDevice *vk, const TpVkBatch *batch, uint32_t *index,
                        TpVkHandover *handover)
{
    VkResult result = refresh(vk);
    if (result != VK_SUCCESS)
        return result;
    TpVkSwapchain *swapchain = vk->swapchain;
    handover->acquired = swapchain->acquired[batch - vk->batches];
    result = vk->AcquireNextImageKHR(vk->device, swapchain->handle, ACQUIRE_TIMEOUT_NS,
                                     handover->acquired, VK_NULL_HANDLE, index);
    swapchain->stale = result == VK_SUBOPTIMAL_KHR || result == VK_ERROR_OUT_OF_DATE_KHR;
    if (result != VK_SUCCESS && result != VK_SUBOPTIMAL_KHR)
        return result;
    handover->drawn = swapchain->drawn[*index];
    return VK_SUCCESS;
}

static void copy_to_image(TpVkDevice *vk, VkCommandBuffer commands, const TpTexture *target,
                          VkImage image)
{
    const VkImageLayout from = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageLayout to = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    tp_vk_use_texture(target, TP_ACCESS_TRANSFER, false, from);
    tp_vk_synchronise(vk, commands);
    VkImageMemoryBarrier transition = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
        .newLayout = to,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = image,
        .subresourceRange = tp_vk_whole_image,
    };
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT,
                           0, 0, NULL, 0, NULL, 1, &transition);

    VkImage source = tp_vk_object(target)->image;
    VkOffset3D corner = {target->size.x, target->size.y, 1};
    VkOffset3D window = {(int32_t)vk->swapchain->extent.width,
                         (int32_t)vk->swapchain->extent.height, 1};
    if (corner.x == window.x && corner.y == window.y &&
        tp_vk_format(target->format) == vk->swapchain->format) {
        VkImageCopy copy = {tp_vk_only_layer, {0}, tp_vk_only_layer, {0}, {corner.x, corner.y, 1}};
        vk->CmdCopyImage(commands, source, from, image, to, 1, &copy);
    } else {
        VkImageBlit blit = {tp_vk_only_layer, {{0}, corner}, tp_vk_only_layer, {{0}, window}};
        vk->CmdBlitImage(commands, source, from, image, to, 1, &blit, VK_FILTER_NEAREST);
    }

    transition.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
    transition.dstAccessMask = 0;
    transition.oldLayout = to;
    transition.newLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    vk->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                           VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, NULL, 0, NULL, 1,
                           &transition);
}

bool tp_vk_present(TpDevice *device, TpTexture *target, TpFence fence, GError **error)
{
    TpVkDevice *vk = device->native;
    const TpVkBatch *batch = tp_vk_next_batch(vk, error);
    if (!batch)
        return false;
    uint32_t index = 0;
    TpVkHandover handover;
    VkResult result = acquire(vk, batch, &index, &handover);
    if (result == VK_ERROR_OUT_OF_DATE_KHR)
        result = acquire(vk, batch, &index, &handover);
    /* Minimised, hidden, or still being resized: there is nowhere to show this frame. */
    if (result == VK_NOT_READY || result == VK_TIMEOUT || result == VK_ERROR_OUT_OF_DATE_KHR)
        return true;
    if (!tp_vk_check(vk, result, "the window", error))
        return false;

    TpVkSwapchain *swapchain = vk->swapchain;
    if (!tp_vk_begin(vk, error)) {
        swapchain->stale = true; /* the only way to give the image back */
        return false;
    }
    copy_to_image(vk, batch->commands, target, swapchain->images[index]);
    if (!tp_vk_send(vk, fence, NULL, &handover, error))
        return false;
    VkPresentInfoKHR present = {
        .sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &handover.drawn,
        .swapchainCount = 1,
        .pSwapchains = &swapchain->handle,
        .pImageIndices = &index,
    };
    result = vk->QueuePresentKHR(vk->queue, &present);
    if (result != VK_SUBOPTIMAL_KHR && result != VK_ERROR_OUT_OF_DATE_KHR)
        return tp_vk_check(vk, result, "the window", error);
    swapchain->stale = true;
    return true;
}

/* The Vulkan functions in use. The loader is opened at run time, so each is a pointer, and those of
 * a device come straight from its driver. They are called as `vk->CmdDraw(...)`. */
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

/* clang-format off */
#define TP_VK_INSTANCE_FUNCTIONS(X) \
    X(CreateDebugUtilsMessengerEXT) X(CreateDevice) X(DestroyDebugUtilsMessengerEXT) \
    X(DestroyInstance) X(DestroySurfaceKHR) X(EnumerateDeviceExtensionProperties) \
    X(EnumeratePhysicalDevices) X(GetDeviceProcAddr) X(GetPhysicalDeviceFeatures) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceProperties) \
    X(GetPhysicalDeviceQueueFamilyProperties) X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
    X(GetPhysicalDeviceSurfaceFormatsKHR) X(GetPhysicalDeviceSurfacePresentModesKHR) \
    X(GetPhysicalDeviceSurfaceSupportKHR) X(SetDebugUtilsObjectNameEXT)

#define TP_VK_DEVICE_FUNCTIONS(X) \
    X(AcquireNextImageKHR) X(AllocateCommandBuffers) X(AllocateDescriptorSets) X(AllocateMemory) \
    X(BeginCommandBuffer) X(BindBufferMemory) X(BindImageMemory) X(CmdBeginRenderPass) \
    X(CmdBindDescriptorSets) X(CmdBindPipeline) X(CmdBindVertexBuffers) X(CmdBlitImage) \
    X(CmdClearColorImage) X(CmdCopyBuffer) X(CmdCopyBufferToImage) X(CmdCopyImage) \
    X(CmdCopyImageToBuffer) X(CmdDispatch) X(CmdDispatchIndirect) X(CmdDraw) X(CmdEndRenderPass) \
    X(CmdFillBuffer) X(CmdPipelineBarrier) X(CmdPushConstants) X(CmdResetQueryPool) X(CmdSetEvent) \
    X(CmdSetScissor) X(CmdSetViewport) X(CmdWaitEvents) X(CmdWriteTimestamp) X(CreateBuffer) \
    X(CreateCommandPool) X(CreateComputePipelines) X(CreateDescriptorPool) \
    X(CreateDescriptorSetLayout) X(CreateEvent) X(CreateFence) X(CreateFramebuffer) \
    X(CreateGraphicsPipelines) X(CreateImage) X(CreateImageView) X(CreatePipelineCache) \
    X(CreatePipelineLayout) X(CreateQueryPool) X(CreateRenderPass) X(CreateSampler) \
    X(CreateSemaphore) X(CreateShaderModule) X(CreateSwapchainKHR) X(DestroyBuffer) \
    X(DestroyCommandPool) X(DestroyDescriptorPool) X(DestroyDescriptorSetLayout) X(DestroyDevice) \
    X(DestroyEvent) X(DestroyFence) X(DestroyFramebuffer) X(DestroyImage) X(DestroyImageView) \
    X(DestroyPipeline) X(DestroyPipelineCache) X(DestroyPipelineLayout) X(DestroyQueryPool) \
    X(DestroyRenderPass) X(DestroySampler) X(DestroySemaphore) X(DestroyShaderModule) \
    X(DestroySwapchainKHR) X(DeviceWaitIdle) X(EndCommandBuffer) X(FreeDescriptorSets) \
    X(FreeMemory) X(GetBufferMemoryRequirements) X(GetDeviceQueue) X(GetImageMemoryRequirements) \
    X(GetPipelineCacheData) X(GetQueryPoolResults) X(GetSemaphoreCounterValue) \
    X(GetSwapchainImagesKHR) X(MapMemory) X(QueuePresentKHR) X(QueueSubmit) X(ResetCommandPool) \
    X(ResetEvent) X(ResetFences) X(SignalSemaphore) X(UpdateDescriptorSets) X(WaitForFences) \
    X(WaitSemaphores) X(CmdBindIndexBuffer) X(CmdDrawIndexed) X(CmdResolveImage)
/* clang-format on */

#define TP_VK_DECLARE(name) PFN_vk##name name;

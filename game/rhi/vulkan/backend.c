/* The Vulkan device as the front end sees it: its limits, errors, and all that the CPU waits for.
 */
#include "rhi/vulkan/vulkan.h"

#include <SDL_video.h>
#include <string.h>

const char *tp_vk_result_name(VkResult result)
{
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
        return "out of memory";
    case VK_ERROR_INITIALIZATION_FAILED:
        return "the driver cannot start";
    case VK_ERROR_INCOMPATIBLE_DRIVER:
        return "no driver is installed";
    case VK_ERROR_LAYER_NOT_PRESENT:
        return "graphics debugging needs the validation layer, from vulkan-validationlayers";
    case VK_ERROR_EXTENSION_NOT_PRESENT:
    case VK_ERROR_FEATURE_NOT_PRESENT:
        return "the driver lacks a feature";
    case VK_ERROR_DEVICE_LOST:
        return "the driver reset it, or it was removed";
    case VK_ERROR_SURFACE_LOST_KHR:
        return "its window is gone";
    default:
        return "the driver refuses";
    }
}

bool tp_vk_check(TpVkDevice *vk, VkResult result, const char *subject, GError **error)
{
    switch (result) {
    case VK_SUCCESS:
        return true;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
        return tp_rhi_fail(error, TP_RHI_ERROR_OUT_OF_MEMORY,
                           "the graphics device has no room for '%s'", subject);
    case VK_ERROR_DEVICE_LOST:
    case VK_ERROR_SURFACE_LOST_KHR:
        return tp_device_fail_lost(vk->owner, tp_vk_result_name(result), error);
    default:
        return tp_rhi_fail(error, TP_RHI_ERROR_DEVICE, "Vulkan reports error %d for '%s': %s",
                           result, subject, tp_vk_result_name(result));
    }
}

static uint32_t prepare_window(void)
{
    return SDL_WINDOW_VULKAN;
}

static TpDeviceInfo describe(const TpVkDevice *vk)
{
    const VkPhysicalDeviceLimits *limits = &vk->properties.limits;
    TpDeviceInfo info = {
        .name = vk->properties.deviceName,
        .software = vk->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
        .compute = vk->family_properties.queueFlags & VK_QUEUE_COMPUTE_BIT,
        .timestamps = vk->family_properties.timestampValidBits > 0,
        .max_texture_size = MIN(limits->maxImageDimension2D,
                                MIN(limits->maxFramebufferWidth, limits->maxFramebufferHeight)),
        .max_storage_size = limits->maxStorageBufferRange,
        .max_uniform_size = limits->maxUniformBufferRange,
        .binding_alignment =
            MAX(limits->minStorageBufferOffsetAlignment, limits->minUniformBufferOffsetAlignment),
        .max_group_invocations = limits->maxComputeWorkGroupInvocations,
        .max_shared_memory = limits->maxComputeSharedMemorySize,
    };
    memcpy(info.max_groups, limits->maxComputeWorkGroupCount, sizeof info.max_groups);
    return info;
}

static void close_device(TpDevice *device)
{
    TpVkDevice *vk = device->native;
    vk->DeviceWaitIdle(vk->device);
    tp_vk_close_swapchain(vk);
    tp_vk_close_batches(vk);
    tp_vk_close_passes(vk);
    tp_vk_close_descriptors(vk);
    tp_vk_close_hazards(vk);
    tp_vk_free_blocks(vk);
    tp_vk_disconnect(vk);
    g_free(vk);
}

static bool open_device(TpDevice *device, GError **error)
{
    TpVkDevice *vk = g_new0(TpVkDevice, 1);
    vk->owner = device;
    if (!tp_vk_connect(vk, error)) {
        tp_vk_disconnect(vk);
        g_free(vk);
        return false;
    }
    device->native = vk;
    device->info = describe(vk);
    vk->blocks = g_ptr_array_new();
    tp_vk_open_hazards(vk);
    tp_vk_open_descriptors(vk);
    if (tp_vk_open_batches(vk, error))
        return true;
    close_device(device);
    return false;
}

static void destroy(TpObject *object)
{
    tp_vk_retire(tp_vk_device(object), object->native);
}

static bool wait_for(TpDevice *device, TpFence fence, bool block, GError **error)
{
    TpVkDevice *vk = device->native;
    uint64_t number = vk->done + 1;
    while (number < vk->sent && vk->batches[number % TP_VK_MAX_BATCHES].fence < fence)
        number++;
    return tp_vk_wait(vk, block ? number : 0, error);
}

static bool signal_semaphore(TpSemaphore *semaphore, uint64_t value, GError **error)
{
    TpVkDevice *vk = tp_vk_device(semaphore);
    VkSemaphoreSignalInfo signal = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
        .semaphore = tp_vk_object(semaphore)->semaphore,
        .value = value,
    };
    return tp_vk_check(vk, vk->SignalSemaphore(vk->device, &signal), semaphore->object.label,
                       error);
}

static bool wait_semaphore(TpSemaphore *semaphore, uint64_t value, GError **error)
{
    TpVkDevice *vk = tp_vk_device(semaphore);
    VkSemaphoreWaitInfo wait = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &tp_vk_object(semaphore)->semaphore,
        .pValues = &value,
    };
    uint64_t found = 0;
    VkResult result = value > 0 ? vk->WaitSemaphores(vk->device, &wait, UINT64_MAX) : VK_SUCCESS;
    if (result == VK_SUCCESS)
        result = vk->GetSemaphoreCounterValue(vk->device, *wait.pSemaphores, &found);
    if (result == VK_SUCCESS)
        semaphore->value = found;
    return tp_vk_check(vk, result, semaphore->object.label, error);
}

static bool read_buffer(TpBuffer *buffer, size_t offset, size_t size, void *bytes, GError **error)
{
    if (size > 0)
        memcpy(bytes, (const uint8_t *)buffer->memory + offset, size);
    return true;
}

static bool read_timestamps(TpTimestamps *timestamps, unsigned count, uint64_t *nanoseconds,
                            GError **error)
{
    TpVkDevice *vk = tp_vk_device(timestamps);
    VkResult result = vk->GetQueryPoolResults(
        vk->device, tp_vk_object(timestamps)->queries, 0, count, count * sizeof *nanoseconds,
        nanoseconds, sizeof *nanoseconds, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    if (!tp_vk_check(vk, result, timestamps->object.label, error))
        return false;
    /* A double would round the ticks of a clock that has run for a few months. */
    long double period = vk->properties.limits.timestampPeriod;
    for (unsigned i = 0; i < count; i++)
        nanoseconds[i] = (uint64_t)(nanoseconds[i] * period);
    return true;
}

const TpBackendTable tp_vulkan_backend = {
    .prepare_window = prepare_window,
    .open = open_device,
    .close = close_device,
    .make_buffer = tp_vk_make_buffer,
    .make_texture = tp_vk_make_texture,
    .make_sampler = tp_vk_make_sampler,
    .make_pipeline = tp_vk_make_pipeline,
    .make_timestamps = tp_vk_make_timestamps,
    .make_semaphore = tp_vk_make_semaphore,
    .signal_semaphore = signal_semaphore,
    .wait_semaphore = wait_semaphore,
    .destroy = destroy,
    .submit = tp_vk_submit,
    .wait = wait_for,
    .read = read_buffer,
    .read_timestamps = read_timestamps,
    .present = tp_vk_present,
};

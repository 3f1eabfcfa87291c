/* The ring of batches, and all that is recycled as they finish: their command pools and events,
 * staging buffers, and the objects that were freed while the device might still use them. A steady
 * frame allocates nothing. */
#include "rhi/vulkan/vulkan.h"

#define MIN_STAGING_SIZE (64 << 10)

/* A staging buffer that this many batches have done without is let go. */
#define STAGING_PATIENCE 256

static bool open_batch(TpVkDevice *vk, TpVkBatch *batch, GError **error)
{
    VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
        .queueFamilyIndex = vk->family,
    };
    if (!tp_vk_check(vk, vk->CreateCommandPool(vk->device, &pool, NULL, &batch->pool), "commands",
                     error))
        return false;
    batch->events = g_array_new(false, false, sizeof(TpVkEvent));
    VkCommandBufferAllocateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = batch->pool,
        .commandBufferCount = 1,
    };
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return tp_vk_check(vk, vk->AllocateCommandBuffers(vk->device, &buffer, &batch->commands),
                       "commands", error) &&
           tp_vk_check(vk, vk->CreateFence(vk->device, &fence, NULL, &batch->finished), "commands",
                       error);
}

bool tp_vk_open_batches(TpVkDevice *vk, GError **error)
{
    vk->staging = g_ptr_array_new();
    vk->semaphores = g_array_sized_new(false, false, sizeof(VkSemaphore), 2);
    vk->values = g_array_sized_new(false, false, sizeof(uint64_t), 2);
    vk->stages = g_array_sized_new(false, false, sizeof(VkPipelineStageFlags), 2);
    for (unsigned i = 0; i < TP_VK_MAX_BATCHES; i++) {
        if (!open_batch(vk, &vk->batches[i], error))
            return false;
    }
    return true;
}

/* Destroys what the batches up to `done` were the last to use. */
static void collect(TpVkDevice *vk, uint64_t done, uint64_t patience)
{
    for (TpVkObject *next; (next = g_queue_peek_head(&vk->retired)) && next->last_batch <= done;)
        tp_vk_destroy_now(vk, g_queue_pop_head(&vk->retired));
    for (guint i = vk->staging->len; i-- > 0;) {
        const TpVkObject *staging = vk->staging->pdata[i];
        if (staging->last_batch + patience <= done)
            tp_vk_destroy_now(vk, g_ptr_array_remove_index_fast(vk->staging, i));
    }
}

void tp_vk_close_batches(TpVkDevice *vk)
{
    collect(vk, UINT64_MAX, 0);
    for (TpVkBatch *batch = vk->batches; batch < vk->batches + TP_VK_MAX_BATCHES; batch++) {
        if (!batch->events)
            break;
        vk->DestroyFence(vk->device, batch->finished, NULL);
        vk->DestroyCommandPool(vk->device, batch->pool, NULL);
        for (guint i = 0; i < batch->events->len; i++)
            vk->DestroyEvent(vk->device, g_array_index(batch->events, TpVkEvent, i).event, NULL);
        g_array_unref(batch->events);
    }
    g_ptr_array_unref(vk->staging);
    g_array_unref(vk->semaphores);
    g_array_unref(vk->values);
    g_array_unref(vk->stages);
}

bool tp_vk_wait(TpVkDevice *vk, uint64_t number, GError **error)
{
    while (vk->done < vk->sent) {
        const TpVkBatch *next = &vk->batches[(vk->done + 1) % TP_VK_MAX_BATCHES];
        VkResult result = vk->WaitForFences(vk->device, 1, &next->finished, VK_TRUE,
                                            vk->done < number ? UINT64_MAX : 0);
        if (result == VK_TIMEOUT)
            break;
        if (!tp_vk_check(vk, result, "a wait", error))
            return false;
        vk->owner->reached = next->fence;
        collect(vk, ++vk->done, STAGING_PATIENCE);
    }
    return true;
}

void tp_vk_retire(TpVkDevice *vk, TpVkObject *object)
{
    object->last_batch = vk->sent;
    if (vk->done == vk->sent)
        tp_vk_destroy_now(vk, object);
    else
        g_queue_push_tail(&vk->retired, object);
}

void tp_vk_reclaim(TpVkDevice *vk)
{
    if (tp_vk_wait(vk, vk->sent, NULL))
        collect(vk, vk->done, 0);
}

TpVkObject *tp_vk_stage(TpVkDevice *vk, size_t size, GError **error)
{
    if (!tp_vk_wait(vk, 0, error))
        return NULL;
    /* Sizes are rounded up to an eighth of a power of two, and a buffer that is far too large is
     * passed over, or a trickle of small uploads would keep it for ever. */
    size_t step = MAX((size_t)1 << g_bit_storage(size) >> 3, MIN_STAGING_SIZE);
    size = (size + step - 1) & ~(step - 1);
    TpVkObject *best = NULL;
    for (guint i = 0; i < vk->staging->len; i++) {
        TpVkObject *each = vk->staging->pdata[i];
        VkDeviceSize room = each->capacity;
        if (each->last_batch <= vk->done && room >= size && room <= 4 * size &&
            (!best || room < best->capacity))
            best = each;
    }
    if (!best) {
        best = g_new0(TpVkObject, 1);
        best->capacity = size;
        VkResult result = tp_vk_create_buffer(vk, size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT,
                                              TP_VK_MEMORY_STAGING, best);
        if (!tp_vk_check(vk, result, "an upload", error)) {
            tp_vk_destroy_now(vk, best);
            return NULL;
        }
        g_ptr_array_add(vk->staging, best);
    }
    best->last_batch = vk->sent + 1;
    return best;
}

TpVkBatch *tp_vk_next_batch(TpVkDevice *vk, GError **error)
{
    TpVkBatch *batch = &vk->batches[(vk->sent + 1) % TP_VK_MAX_BATCHES];
    return tp_vk_wait(vk, batch->number, error) ? batch : NULL;
}

TpVkBatch *tp_vk_begin(TpVkDevice *vk, GError **error)
{
    TpVkBatch *batch = tp_vk_next_batch(vk, error);
    if (!batch)
        return NULL;
    VkResult result = vk->ResetCommandPool(vk->device, batch->pool, 0);
    if (result == VK_SUCCESS)
        result = vk->ResetFences(vk->device, 1, &batch->finished);
    while (result == VK_SUCCESS && batch->events_used > 0)
        result = vk->ResetEvent(
            vk->device, g_array_index(batch->events, TpVkEvent, --batch->events_used).event);
    VkCommandBufferBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    if (result == VK_SUCCESS)
        result = vk->BeginCommandBuffer(batch->commands, &begin);
    return tp_vk_check(vk, result, "commands", error) ? batch : NULL;
}

static void list_semaphore(TpVkDevice *vk, VkSemaphore semaphore, uint64_t value,
                           VkPipelineStageFlags stages)
{
    g_array_append_val(vk->semaphores, semaphore);
    g_array_append_val(vk->values, value);
    g_array_append_val(vk->stages, stages);
}

static void list_semaphores(TpVkDevice *vk, const TpSemaphoreValue *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        list_semaphore(vk, tp_vk_object(list[i].semaphore)->semaphore, list[i].value,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

static VkResult queue_batch(TpVkDevice *vk, const TpVkBatch *batch, const TpCommandList *list,
                            const TpVkHandover *handover)
{
    /* The waits and then the signals, side by side in three arrays. */
    g_array_set_size(vk->semaphores, 0);
    g_array_set_size(vk->values, 0);
    g_array_set_size(vk->stages, 0);
    if (list)
        list_semaphores(vk, list->waits, list->wait_count);
    if (handover)
        list_semaphore(vk, handover->acquired, 0, VK_PIPELINE_STAGE_TRANSFER_BIT);
    uint32_t waits = vk->semaphores->len;
    if (list)
        list_semaphores(vk, list->signals, list->signal_count);
    if (handover)
        list_semaphore(vk, handover->drawn, 0, 0);
    uint32_t signals = vk->semaphores->len - waits;

    VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .waitSemaphoreValueCount = waits,
        .pWaitSemaphoreValues = &g_array_index(vk->values, uint64_t, 0),
        .signalSemaphoreValueCount = signals,
        .pSignalSemaphoreValues = &g_array_index(vk->values, uint64_t, waits),
    };
    VkSubmitInfo submission = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .waitSemaphoreCount = waits,
        .pWaitSemaphores = &g_array_index(vk->semaphores, VkSemaphore, 0),
        .pWaitDstStageMask = &g_array_index(vk->stages, VkPipelineStageFlags, 0),
        .commandBufferCount = 1,
        .pCommandBuffers = &batch->commands,
        .signalSemaphoreCount = signals,
        .pSignalSemaphores = &g_array_index(vk->semaphores, VkSemaphore, waits),
    };
    return vk->QueueSubmit(vk->queue, 1, &submission, batch->finished);
}

bool tp_vk_send(TpVkDevice *vk, TpFence fence, const TpCommandList *list,
                const TpVkHandover *handover, GError **error)
{
    TpVkBatch *batch = &vk->batches[(vk->sent + 1) % TP_VK_MAX_BATCHES];
    tp_vk_show_host(vk, batch->commands);
    VkResult result = vk->EndCommandBuffer(batch->commands);
    if (result == VK_SUCCESS)
        result = queue_batch(vk, batch, list, handover);
    /* The images are noted to be in layouts that they will now never get, so there is no way on. */
    if (result != VK_SUCCESS)
        return tp_device_fail_lost(vk->owner, tp_vk_result_name(result), error);
    batch->number = ++vk->sent;
    batch->fence = fence;
    vk->owner->started = fence;
    return true;
}

/* Submissions, and the semaphores that order them against the CPU.
 *
 * A back end only gets a submission once every value that it waits for has been promised, by the
 * CPU or by a submission ahead of it. Until then it is kept here, with all those behind it. So no
 * wait inside a driver can last for ever, and one that would is refused by name. For a back end
 * with no semaphores that is already the whole of waiting, and a signal is the fence of its
 * submission.
 */
#include "rhi/commands.h"

#include <inttypes.h>
#include <tephra/profile.h>

typedef struct {
    TpFence fence;
    uint64_t value;
} PendingSignal;

static const TpSemaphoreValue *values_in(const GArray *list)
{
    return (const void *)list->data;
}

/* Brings `value` up to the fences that are known to have been reached. */
static void settle(TpSemaphore *semaphore)
{
    guint done = 0;
    for (; done < semaphore->pending->len; done++) {
        const PendingSignal *signal = &g_array_index(semaphore->pending, PendingSignal, done);
        if (signal->fence > semaphore->object.device->reached)
            break;
        semaphore->value = MAX(semaphore->value, signal->value);
    }
    if (done > 0)
        g_array_remove_range(semaphore->pending, 0, done);
}

/* The lowest and highest values that the waiting submissions will give it. */
static void find_waiting_signals(const TpSemaphore *semaphore, uint64_t *lowest, uint64_t *highest)
{
    *lowest = UINT64_MAX;
    *highest = 0;
    for (const GList *link = semaphore->object.device->waiting.head; link; link = link->next) {
        const GArray *signals = ((const TpCommands *)link->data)->signals;
        for (guint i = 0; i < signals->len; i++) {
            if (values_in(signals)[i].semaphore == semaphore) {
                *lowest = MIN(*lowest, values_in(signals)[i].value);
                *highest = MAX(*highest, values_in(signals)[i].value);
            }
        }
    }
}

static bool check_rise(const TpSemaphore *semaphore, uint64_t from, uint64_t to, GError **error)
{
    return to > from || tp_rhi_fail(error, TP_RHI_ERROR_SEMAPHORE,
                                    "'%s' would go from %" PRIu64 " to %" PRIu64 ", and must rise",
                                    semaphore->object.label, from, to);
}

/* Submission */

static bool check_submission(TpCommands *commands, GError **error)
{
    if (commands->mistake) {
        g_propagate_error(error, g_steal_pointer(&commands->mistake));
        return false;
    }
    if (commands->target)
        return tp_rhi_fail(error, TP_RHI_ERROR_PASS, "a submission must be outside a pass");
    for (guint i = 0; i < commands->signals->len; i++) {
        const TpSemaphoreValue *signal = &values_in(commands->signals)[i];
        uint64_t lowest;
        uint64_t highest;
        find_waiting_signals(signal->semaphore, &lowest, &highest);
        if (!check_rise(signal->semaphore, MAX(signal->semaphore->promised, highest), signal->value,
                        error))
            return false;
    }
    return tp_device_check(commands->device, error);
}

static bool can_start(const TpCommands *commands)
{
    for (guint i = 0; i < commands->waits->len; i++) {
        const TpSemaphoreValue *wait = &values_in(commands->waits)[i];
        if (wait->value > wait->semaphore->promised)
            return false;
    }
    return true;
}

static bool start(const TpCommands *commands, GError **error)
{
    TpDevice *device = commands->device;
    TpCommandList list = {
        .commands = (const void *)commands->commands->data,
        .count = commands->commands->len,
        .data = (const uint8_t *)commands->data->str,
        .waits = values_in(commands->waits),
        .wait_count = commands->waits->len,
        .signals = values_in(commands->signals),
        .signal_count = commands->signals->len,
    };
    TpFence fence = device->started + 1;
    if (!device->backend->submit(device, &list, fence, error))
        return false;
    for (size_t i = 0; i < list.signal_count; i++) {
        TpSemaphore *semaphore = list.signals[i].semaphore;
        settle(semaphore);
        semaphore->promised = list.signals[i].value;
        g_array_append_vals(semaphore->pending, &(PendingSignal){fence, semaphore->promised}, 1);
    }
    return true;
}

static void mark_used(void *resource, TpFence fence)
{
    TpObject *object = resource;
    if (!object || object->used == fence)
        return;
    object->used = fence;
    if (object->kind != TP_OBJECT_SET)
        return;
    const TpDescriptorSet *set = resource;
    for (unsigned i = 0; i < TP_MAX_BINDINGS; i++) {
        if (set->bindings[i].buffer)
            set->bindings[i].buffer->object.used = fence;
    }
}

/* Tells each resource which fence the CPU must wait for before it reads or writes there. */
static void mark_resources(const TpCommands *commands, TpFence fence)
{
    for (guint i = 0; i < commands->held->len; i++)
        mark_used(commands->held->pdata[i], fence);
    for (guint i = 0; i < commands->writes->len; i++) {
        TpObject *object = g_array_index(commands->writes, TpWrite, i).object;
        if (object->kind == TP_OBJECT_BUFFER)
            ((TpBuffer *)object)->written = fence;
    }
    for (guint i = 0; i < commands->commands->len; i++) {
        const TpCommand *command = &g_array_index(commands->commands, TpCommand, i);
        if (command->kind == TP_COMMAND_TIMESTAMP)
            command->timestamp.set->written |= UINT64_C(1) << command->timestamp.index;
    }
}

/* Moves the recording to the device's queue, and leaves an empty one in its place. */
static void keep_waiting(TpCommands *commands)
{
    TpCommands *kept = tp_commands_new(commands->device);
    TpCommands empty = *kept;
    *kept = *commands;
    *commands = empty;
    g_queue_push_tail(&kept->device->waiting, kept);
}

static TpFence submit(TpCommands *commands, GError **error)
{
    TpDevice *device = commands->device;
    if (!check_submission(commands, error))
        return 0;
    if (device->waiting.length > 0 || !can_start(commands)) {
        mark_resources(commands, ++device->submitted);
        keep_waiting(commands);
        return device->submitted;
    }
    bool started = start(commands, error);
    device->submitted = device->started;
    if (!started)
        return 0;
    mark_resources(commands, device->submitted);
    return device->submitted;
}

TpFence tp_commands_submit(TpCommands *commands, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "submit");
    TpTiming *timing = tp_timing_end(commands);
    TpFence fence = submit(commands, error);
    tp_timing_hand_in(commands->device, timing, fence);
    tp_commands_discard(commands);
    return fence;
}

static bool start_waiting(TpDevice *device, GError **error)
{
    while (device->waiting.length > 0 && can_start(g_queue_peek_head(&device->waiting))) {
        g_autoptr(TpCommands) commands = g_queue_pop_head(&device->waiting);
        g_autoptr(GError) failure = NULL;
        /* Its fence has been handed out, and could now never be reached. */
        if (!start(commands, &failure))
            return tp_device_fail_lost(device, failure->message, error);
    }
    return true;
}

/* Semaphores */

TpSemaphore *tp_semaphore_new(TpDevice *device, const char *label, GError **error)
{
    g_autoptr(TpSemaphore) semaphore =
        tp_object_new(device, TP_OBJECT_SEMAPHORE, sizeof(TpSemaphore), label ?: "semaphore");
    semaphore->pending = g_array_new(false, false, sizeof(PendingSignal));
    if (!tp_device_check(device, error) ||
        (device->backend->make_semaphore && !device->backend->make_semaphore(semaphore, error)))
        return NULL;
    return g_steal_pointer(&semaphore);
}

void tp_semaphore_free(TpSemaphore *semaphore)
{
    tp_object_unref(semaphore);
}

uint64_t tp_semaphore_value(TpSemaphore *semaphore)
{
    TpDevice *device = semaphore->object.device;
    if (semaphore->object.native && !device->lost)
        device->backend->wait_semaphore(semaphore, 0, NULL);
    else
        tp_device_reached(device, device->started);
    settle(semaphore);
    return semaphore->value;
}

bool tp_semaphore_wait(TpSemaphore *semaphore, uint64_t value, GError **error)
{
    TpDevice *device = semaphore->object.device;
    if (!tp_device_check(device, error))
        return false;
    if (value > semaphore->promised)
        return tp_rhi_fail(error, TP_RHI_ERROR_DEADLOCK, "nothing under way takes '%s' to %" PRIu64,
                           semaphore->object.label, value);
    if (value <= semaphore->value)
        return true;
    const PendingSignal *signal = (const void *)semaphore->pending->data;
    while (signal->value < value)
        signal++;
    bool done = semaphore->object.native
                    ? device->backend->wait_semaphore(semaphore, signal->value, error)
                    : tp_device_wait(device, signal->fence, error);
    settle(semaphore);
    return done;
}

bool tp_semaphore_signal(TpSemaphore *semaphore, uint64_t value, GError **error)
{
    TpDevice *device = semaphore->object.device;
    uint64_t lowest;
    uint64_t highest;
    find_waiting_signals(semaphore, &lowest, &highest);
    if (!check_rise(semaphore, semaphore->promised, value, error) ||
        (highest > 0 && !check_rise(semaphore, value, lowest, error)) ||
        !tp_semaphore_wait(semaphore, semaphore->promised, error) ||
        (semaphore->object.native && !device->backend->signal_semaphore(semaphore, value, error)))
        return false;
    semaphore->value = value;
    semaphore->promised = value;
    return start_waiting(device, error);
}

/* A submission that has zones carries a set of timestamps: one at the start of each zone, and one
 * at its end. Sets wait in a queue until their fence has been reached, and are then used again.
 *
 * The device's clock is not the CPU's. A submission is shown as starting when it was submitted, or
 * when the one before it ended if that is later: durations are measured, and places are not. */
#include "rhi/commands.h"

#include <tephra/profiler.h>

/* With this many unfinished, a submission goes untimed. */
#define MAX_TIMINGS 256

/* Longer than any driver lets work run: the clock has started again. */
#define MAX_NANOSECONDS UINT64_C(60000000000)

struct TpTiming {
    TpTimestamps *timestamps;
    TpZoneId zones[TP_MAX_TIMESTAMPS - 1];
    unsigned count;
    TpFence fence;
    int64_t submitted;
};

static void timing_free(void *data)
{
    TpTiming *timing = data;
    tp_timestamps_free(timing->timestamps);
    g_free(timing);
}

static void report_finished(TpDevice *device)
{
    TpDeviceTimings *timings = &device->timings;
    for (TpTiming *timing; (timing = g_queue_peek_head(&timings->running));) {
        if (!tp_device_reached(device, timing->fence))
            return;
        g_queue_push_tail_link(&timings->spare, g_queue_pop_head_link(&timings->running));
        uint64_t clock[TP_MAX_TIMESTAMPS];
        if (!tp_timestamps_read(timing->timestamps, timing->count + 1, clock, NULL))
            continue;
        timings->busy_until = MAX(timings->busy_until, timing->submitted);
        for (unsigned i = 0; i < timing->count; i++) {
            uint64_t duration = clock[i + 1] - clock[i];
            if (duration > MAX_NANOSECONDS)
                continue;
            tp_profile_add_gpu(timing->zones[i], timings->busy_until, (int64_t)duration);
            timings->busy_until += (int64_t)duration;
        }
    }
}

static TpTiming *take_timing(TpDevice *device)
{
    if (tp_profile_fd() < 0 || !device->info.timestamps)
        return NULL;
    if (g_queue_is_empty(&device->timings.spare))
        report_finished(device);
    if (device->timings.running.length >= MAX_TIMINGS)
        return NULL;
    TpTiming *timing = g_queue_pop_head(&device->timings.spare);
    if (!timing) {
        TpTimestamps *timestamps = tp_timestamps_new(device, "profiler's zones", NULL);
        if (!timestamps)
            return NULL;
        timing = g_new(TpTiming, 1);
        timing->timestamps = timestamps;
    }
    timing->count = 0;
    return timing;
}

void tp_commands_zone(TpCommands *commands, TpZoneId id)
{
    if (!commands->timing)
        commands->timing = take_timing(commands->device);
    TpTiming *timing = commands->timing;
    if (!timing || timing->count == G_N_ELEMENTS(timing->zones))
        return;
    tp_commands_timestamp(commands, timing->timestamps, timing->count);
    timing->zones[timing->count++] = id;
}

TpTiming *tp_timing_end(TpCommands *commands)
{
    TpDeviceWork *work = &commands->device->timings.work;
    for (guint i = 0; i < commands->commands->len; i++) {
        const TpCommand *command = &g_array_index(commands->commands, TpCommand, i);
        work->passes += command->kind == TP_COMMAND_BEGIN_PASS;
        work->draws += command->kind == TP_COMMAND_DRAW;
        work->dispatches += command->kind == TP_COMMAND_DISPATCH;
    }
    TpTiming *timing = g_steal_pointer(&commands->timing);
    if (timing) {
        tp_commands_timestamp(commands, timing->timestamps, timing->count);
        timing->submitted = tp_profile_now();
    }
    return timing;
}

void tp_timing_hand_in(TpDevice *device, TpTiming *timing, TpFence fence)
{
    if (!timing)
        return;
    timing->fence = fence;
    g_queue_push_tail(fence ? &device->timings.running : &device->timings.spare, timing);
}

void tp_timings_clear(TpDevice *device)
{
    g_queue_clear_full(&device->timings.running, timing_free);
    g_queue_clear_full(&device->timings.spare, timing_free);
}

TpDeviceWork tp_device_report(TpDevice *device)
{
    report_finished(device);
    TpDeviceWork work = device->timings.work;
    device->timings.work = (TpDeviceWork){0};
    return work;
}

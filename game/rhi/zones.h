/* The device's side of the profiler: how long recorded work takes there, and how much there is. */
#pragma once

#include "rhi/rhi.h"

#include <tephra/profile.h>

/* Outside a pass: what is recorded from here to the next zone, or to the submission, is timed under
 * `name`. It does nothing unless the profiler is open and the device has a clock. */
#define TP_GPU_ZONE(commands, name) tp_commands_zone(commands, TP_ZONE_SITE(TP_ZONE_GPU, name))
void tp_commands_zone(TpCommands *commands, TpZoneId id);

typedef struct {
    uint32_t passes;
    uint32_t draws;
    uint32_t dispatches;
} TpDeviceWork;

/* Gives the profiler the zones that the device has finished, without waiting for any, and returns
 * what has been submitted since the last call. */
TpDeviceWork tp_device_report(TpDevice *device);

/* A command buffer, as recording (commands.c) leaves it for submission (submit.c). */
#pragma once

#include "rhi/backend.h"

typedef struct {
    TpObject *object;
    TpAccess access;
    unsigned visible; /* the sorts of work that may use it now */
    guint position;   /* of the command that wrote it */
} TpWrite;

typedef struct {
    TpDeviceEvent name;
    unsigned before;
    guint position; /* of its command */
} TpSignalledEvent;

struct TpCommands {
    TpDevice *device;
    GArray *commands; /* TpCommand */
    GString *data;    /* unlike a GByteArray, it may pass 4 GiB */
    GPtrArray *held;
    GArray *writes;  /* TpWrite */
    GArray *events;  /* TpSignalledEvent */
    GArray *waits;   /* TpSemaphoreValue */
    GArray *signals; /* TpSemaphoreValue */
    GError *mistake;
    TpTiming *timing; /* NULL unless it has zones */

    TpBound bound;
    size_t push_size;
    TpBufferPlace vertices;
    TpTexture *target; /* NULL outside a pass; the depth texture of one that has no other */
    TpPassDesc pass;
};

/* zones.c: counts the recorded work, and ends its last zone. The timing, if there is one, is then
 * handed in with the submission's fence, or with 0 if the work will never run. */
TpTiming *tp_timing_end(TpCommands *commands);
void tp_timing_hand_in(TpDevice *device, TpTiming *timing, TpFence fence);

/* What the RHI's tests share. */
#pragma once

#include "devices.h"
#include "rhi/backend.h"

TP_EXTERN_SHADER(add_comp);
TP_EXTERN_SHADER(paint_comp);
TP_EXTERN_SHADER(half_vert);
TP_EXTERN_SHADER(copy_frag);

/* One of everything. */
typedef struct {
    TpDevice *device;
    TpCommands *commands;
    TpBuffer *numbers[2];
    TpBuffer *factor;
    TpBuffer *colors;
    TpBuffer *readback;
    TpTexture *picture;
    TpTexture *target;
    TpSampler *sampler;
    TpPipeline *add;
    TpPipeline *copy;
    TpDescriptorSet *sums[2]; /* from numbers[i] to the other */
    TpDescriptorSet *sampled;
} Kit;

extern const TpGraphicsPipelineDesc copy_desc;

/* On a device of its own from the table `backend`, or with NULL on the current one. */
void set_up(Kit *kit, const void *backend);
void tear_down(Kit *kit, const void *backend);

/* On a device that stays the caller's. */
void set_up_on(Kit *kit, TpDevice *device);
void free_kit(Kit *kit);

TpBuffer *make_buffer(Kit *kit, size_t size, unsigned usage, const void *data);
TpFence submit(Kit *kit);

/* These submit what has been recorded. */
void expect_readback(Kit *kit, const void *expected, size_t size);
void expect_numbers(Kit *kit, TpBuffer *buffer, const uint32_t expected[8]);
void expect_pixels(Kit *kit, TpTexture *texture, const TpColor expected[4]);

/* For dispatches that write numbers[from] * 10 + addend to the other, four to a group. */
void bind_sum(Kit *kit, int from, uint32_t addend);

/* For draws that blend the picture over the top half of a target, by default the kit's. */
void begin_copy(Kit *kit, TpPassDesc pass);

/* `call` is given `&error`. */
#define REFUSED(code, call)                                       \
    do {                                                          \
        g_autoptr(GError) error = NULL;                           \
        g_assert_false(call);                                     \
        g_assert_error(error, TP_RHI_ERROR, TP_RHI_ERROR_##code); \
    } while (0)

#define MISTAKE(code) REFUSED(code, tp_commands_submit(kit->commands, &error))

/* What the RHI refuses before any back end sees it. This needs no graphics. */
#include "kit.h"

/* A device that does nothing, with small limits. */

static bool idle_open(TpDevice *device, GError **error)
{
    device->info = (TpDeviceInfo){.compute = true,
                                  .timestamps = true,
                                  .max_texture_size = 64,
                                  .max_storage_size = 1024,
                                  .max_uniform_size = 256,
                                  .binding_alignment = 16,
                                  .max_groups = {8, 8, 8},
                                  .max_group_invocations = 64};
    return true;
}

static void idle_close(TpDevice *device)
{
}

static bool idle_buffer(TpBuffer *buffer, const void *data, GError **error)
{
    return true;
}

static bool idle_texture(TpTexture *texture, const void *pixels, GError **error)
{
    return true;
}

static bool idle_sampler(TpSampler *sampler, const TpSamplerDesc *desc, GError **error)
{
    return true;
}

static bool idle_pipeline(TpPipeline *pipeline, GError **error)
{
    return true;
}

static bool idle_timestamps(TpTimestamps *timestamps, GError **error)
{
    return true;
}

static bool idle_submit(TpDevice *device, const TpCommandList *list, TpFence fence, GError **error)
{
    device->started = fence;
    return true;
}

static bool idle_present(TpDevice *device, TpTexture *target, TpFence fence, GError **error)
{
    device->started = fence;
    return true;
}

/* Nothing finishes until it is waited for. */
static bool idle_wait(TpDevice *device, TpFence fence, bool block, GError **error)
{
    device->reached = block ? fence : device->reached;
    return true;
}

static const TpBackendTable idle_backend = {
    .open = idle_open,
    .close = idle_close,
    .make_buffer = idle_buffer,
    .make_texture = idle_texture,
    .make_sampler = idle_sampler,
    .make_pipeline = idle_pipeline,
    .make_timestamps = idle_timestamps,
    .submit = idle_submit,
    .wait = idle_wait,
    .present = idle_present,
};

static bool accepts_binding(Kit *kit, TpBinding binding, GError **error)
{
    TpDescriptorSetDesc desc = {.bindings[3] = binding};
    g_autoptr(TpDescriptorSet) set = tp_descriptor_set_new(kit->device, &desc, error);
    return set != NULL;
}

static void test_bad_resources(Kit *kit, const void *backend)
{
    TpDevice *device = kit->device;
    REFUSED(EMPTY, tp_buffer_new(device, &(TpBufferDesc){0}, &error));
    REFUSED(MISALIGNED, tp_buffer_new(device, &(TpBufferDesc){.size = 6}, &error));
    REFUSED(USAGE, tp_buffer_new(device, &(TpBufferDesc){.size = 4, .usage = ~0u}, &error));
    REFUSED(USAGE, tp_buffer_read(kit->factor, 0, 4, &(int){0}, &error));
    REFUSED(OUT_OF_RANGE, tp_buffer_read(kit->readback, SIZE_MAX, 4, &(int){0}, &error));
    REFUSED(EMPTY, tp_texture_new(device, &(TpTextureDesc){.size = {4, -1}}, &error));
    REFUSED(TOO_LARGE, tp_texture_new(device, &(TpTextureDesc){.size = {65, 1}}, &error));
    REFUSED(USAGE, tp_device_present(device, kit->target, &error));

    REFUSED(SHADER, tp_compute_pipeline_new(device, TP_SHADER(half_vert), &error));
    REFUSED(SHADER, tp_graphics_pipeline_new(device, &(TpGraphicsPipelineDesc){0}, &error));
    TpGraphicsPipelineDesc desc = copy_desc;
    desc.attributes[0].offset = 4;
    REFUSED(OUT_OF_RANGE, tp_graphics_pipeline_new(device, &desc, &error));
    desc.attributes[0].format = TP_ATTRIBUTE_NONE;
    REFUSED(BINDING, tp_graphics_pipeline_new(device, &desc, &error));

    g_autoptr(TpBuffer) large = make_buffer(kit, 2048, TP_BUFFER_STORAGE, NULL);
    g_assert_true(accepts_binding(kit, (TpBinding){large, 1024}, NULL));
    REFUSED(TOO_LARGE, accepts_binding(kit, (TpBinding){large}, &error));
    REFUSED(MISALIGNED, accepts_binding(kit, (TpBinding){large, 4, 16}, &error));
    REFUSED(OUT_OF_RANGE, accepts_binding(kit, (TpBinding){large, 2048}, &error));
    REFUSED(USAGE, accepts_binding(kit, (TpBinding){kit->colors}, &error));
}

static void test_bad_transfers(Kit *kit, const void *backend)
{
    tp_commands_fill(kit->commands, kit->numbers[0], 16, 20, 0);
    tp_commands_fill(kit->commands, kit->numbers[0], 2, 4, 0);
    MISTAKE(OUT_OF_RANGE);
    tp_commands_fill(kit->commands, kit->numbers[0], 2, 4, 0);
    MISTAKE(MISALIGNED);
    tp_commands_copy(kit->commands, kit->numbers[0], 0, kit->numbers[0], 4, 8);
    MISTAKE(OVERLAP);
    tp_commands_upload_texture(kit->commands, kit->picture, (TpIVec2){1, 1}, (TpIVec2){2, 1}, NULL);
    MISTAKE(OUT_OF_RANGE);
    tp_commands_copy_texture(kit->commands, kit->picture, kit->readback, 20);
    MISTAKE(OUT_OF_RANGE);
}

static void test_bad_dispatches(Kit *kit, const void *backend)
{
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    MISTAKE(PIPELINE);
    bind_sum(kit, 0, 0);
    tp_commands_dispatch(kit->commands, 1, 9, 1);
    MISTAKE(TOO_LARGE);
    bind_sum(kit, 0, 0);
    tp_commands_push(kit->commands, "", 1);
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    MISTAKE(PUSH);
    bind_sum(kit, 0, 0);
    tp_commands_bind_set(kit->commands, kit->sampled);
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    MISTAKE(BINDING);
    bind_sum(kit, 0, 0);
    tp_commands_dispatch_indirect(kit->commands, kit->factor, 0);
    MISTAKE(USAGE);
}

static void test_missing_barriers(Kit *kit, const void *backend)
{
    bind_sum(kit, 0, 0);
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    tp_commands_copy(kit->commands, kit->numbers[0], 0, kit->readback, 0, 4); /* it was only read */
    submit(kit);

    bind_sum(kit, 0, 0);
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    tp_commands_barrier(kit->commands, TP_ACCESS_COMPUTE, TP_ACCESS_TRANSFER);
    bind_sum(kit, 1, 0);
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    MISTAKE(BARRIER);

    tp_commands_fill(kit->commands, kit->colors, 0, 4, 0);
    begin_copy(kit, (TpPassDesc){0});
    MISTAKE(BARRIER);
}

static void test_bad_passes(Kit *kit, const void *backend)
{
    tp_commands_draw(kit->commands, 4, 1);
    MISTAKE(PASS);
    begin_copy(kit, (TpPassDesc){0});
    MISTAKE(PASS);
    tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->picture});
    MISTAKE(USAGE);
    begin_copy(kit, (TpPassDesc){0});
    tp_commands_draw(kit->commands, 4, 2);
    MISTAKE(OUT_OF_RANGE);

    TpDescriptorSetDesc desc = {.bindings[0] = {.texture = kit->target, .sampler = kit->sampler}};
    g_autoptr(TpDescriptorSet) loop = tp_descriptor_set_new(kit->device, &desc, NULL);
    begin_copy(kit, (TpPassDesc){0});
    tp_commands_bind_set(kit->commands, loop);
    tp_commands_draw(kit->commands, 4, 1);
    MISTAKE(OVERLAP);
}

static void test_bad_events(Kit *kit, const void *backend)
{
    tp_commands_barrier(kit->commands, 0, TP_ACCESS_ALL);
    MISTAKE(BARRIER);
    TpDeviceEvent old = tp_commands_signal_event(kit->commands, TP_ACCESS_ALL);
    submit(kit);
    tp_commands_signal_event(kit->commands, TP_ACCESS_ALL);
    tp_commands_wait_event(kit->commands, old, TP_ACCESS_ALL);
    MISTAKE(EVENT);

    TpDeviceEvent early = tp_commands_signal_event(kit->commands, TP_ACCESS_TRANSFER);
    tp_commands_fill(kit->commands, kit->numbers[0], 0, 4, 0);
    tp_commands_wait_event(kit->commands, early, TP_ACCESS_COMPUTE);
    bind_sum(kit, 0, 0);
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    MISTAKE(BARRIER);

    begin_copy(kit, (TpPassDesc){0});
    tp_commands_signal_event(kit->commands, TP_ACCESS_ALL);
    tp_commands_end_pass(kit->commands);
    MISTAKE(PASS);
}

static void test_bad_timestamps(Kit *kit, const void *backend)
{
    g_autoptr(TpTimestamps) times = tp_timestamps_new(kit->device, NULL, NULL);
    tp_commands_timestamp(kit->commands, times, TP_MAX_TIMESTAMPS);
    MISTAKE(OUT_OF_RANGE);
    tp_commands_timestamp(kit->commands, times, 0);
    tp_commands_timestamp(kit->commands, times, 0);
    MISTAKE(TIMESTAMP);
    REFUSED(TIMESTAMP, tp_timestamps_read(times, 1, &(uint64_t){0}, &error));
}

static void test_missing_features(Kit *kit, const void *backend)
{
    kit->device->info.compute = false;
    kit->device->info.timestamps = false;
    REFUSED(UNSUPPORTED, tp_compute_pipeline_new(kit->device, TP_SHADER(paint_comp), &error));
    REFUSED(UNSUPPORTED, tp_timestamps_new(kit->device, NULL, &error));
}

static void test_other_device(Kit *kit, const void *backend)
{
    Kit other;
    set_up(&other, backend);
    tp_commands_fill(kit->commands, other.numbers[0], 0, 4, 0);
    MISTAKE(USAGE);
    REFUSED(USAGE, accepts_binding(kit, (TpBinding){other.numbers[0]}, &error));
    tear_down(&other, backend);
}

static void test_frames_in_flight(Kit *kit, const void *backend)
{
    kit->device->surface.window = (void *)kit; /* only its presence counts */
    TpFence drawn[6];
    for (int frame = 0; frame < 6; frame++) {
        drawn[frame] = submit(kit);
        g_assert_true(tp_device_present(kit->device, kit->target, NULL));
        for (int old = 0; old <= frame; old++)
            g_assert_cmpint(tp_device_reached(kit->device, drawn[old]), ==,
                            frame - old >= TP_FRAMES_IN_FLIGHT);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#define ADD(name, test) \
    g_test_add("/rhi/validation/" name, Kit, &idle_backend, set_up, test, tear_down)
    ADD("resources", test_bad_resources);
    ADD("transfers", test_bad_transfers);
    ADD("dispatches", test_bad_dispatches);
    ADD("barriers", test_missing_barriers);
    ADD("passes", test_bad_passes);
    ADD("events", test_bad_events);
    ADD("timestamps", test_bad_timestamps);
    ADD("features", test_missing_features);
    ADD("other-device", test_other_device);
    ADD("frames-in-flight", test_frames_in_flight);
    return g_test_run();
}

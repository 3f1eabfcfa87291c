/* The conformance suite: what every back end must do, with its driver's checks on. */
#include "kit.h"

static void test_info(Kit *kit, const void *backend)
{
    const TpDeviceInfo *info = tp_device_info(kit->device);
    g_assert_cmpstr(info->backend, ==, tp_backend_name(current_backend()));
    g_assert_true(info->compute && info->timestamps);
    g_assert_cmpuint(info->max_storage_size, >=, 1 << 24);
    g_assert_cmpuint(info->max_groups[2], >=, 65535);
    g_assert_true(info->software || !strstr(info->name, "llvmpipe"));
}

static void test_transfers(Kit *kit, const void *backend)
{
    expect_numbers(kit, kit->numbers[1], (uint32_t[8]){0});
    uint32_t uploaded[] = {70, 80};
    tp_commands_fill(kit->commands, kit->numbers[1], 4, 8, 0x01020304);
    tp_commands_upload(kit->commands, kit->numbers[1], 12, uploaded, sizeof uploaded);
    uploaded[0] = 0;
    tp_commands_copy(kit->commands, kit->numbers[0], 8, kit->numbers[1], 24, 8);
    expect_numbers(kit, kit->numbers[1], (uint32_t[]){0, 0x01020304, 0x01020304, 70, 80, 0, 3, 4});
}

static void test_compute(Kit *kit, const void *backend)
{
    bind_sum(kit, 0, 1);
    tp_commands_dispatch(kit->commands, 2, 1, 1);
    tp_commands_barrier(kit->commands, TP_ACCESS_COMPUTE, TP_ACCESS_COMPUTE);
    bind_sum(kit, 1, 2);
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    expect_numbers(kit, kit->numbers[0], (uint32_t[]){112, 212, 312, 412, 5, 6, 7, 8});
}

static void test_indirect(Kit *kit, const void *backend)
{
    TpBuffer *groups = make_buffer(kit, 16, TP_BUFFER_INDIRECT, (uint32_t[]){2, 1, 1, 1});
    bind_sum(kit, 0, 0);
    tp_commands_dispatch_indirect(kit->commands, groups, 4);
    tp_buffer_free(groups); /* the commands keep it */
    expect_numbers(kit, kit->numbers[1], (uint32_t[]){10, 20, 30, 40, 0, 0, 0, 0});
}

static void test_mapped(Kit *kit, const void *backend)
{
    g_autoptr(TpBuffer) mapped = make_buffer(kit, 32, TP_BUFFER_STORAGE | TP_BUFFER_MAPPED, NULL);
    TpDescriptorSetDesc desc = {.bindings = {{mapped}, {kit->numbers[1]}, {kit->factor}}};
    g_autoptr(TpDescriptorSet) set = tp_descriptor_set_new(kit->device, &desc, NULL);
    uint32_t *numbers = tp_buffer_map(mapped, NULL);
    g_assert_cmpuint((uintptr_t)numbers % 64, ==, 0);
    numbers[2] = 7;
    bind_sum(kit, 0, 1);
    tp_commands_bind_set(kit->commands, set);
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    TpFence fence = submit(kit);

    numbers = tp_buffer_map(mapped, NULL);
    g_assert_cmpuint(kit->device->reached, >=, fence);
    numbers[2] = 9;
    expect_numbers(kit, kit->numbers[1], (uint32_t[8]){1, 1, 71, 1});
    expect_numbers(kit, mapped, (uint32_t[8]){0, 0, 9});
}

static void test_fences(Kit *kit, const void *backend)
{
    TpFence last = 0;
    for (uint32_t i = 1; i <= 600; i++) {
        tp_commands_fill(kit->commands, kit->readback, 0, 4, i);
        TpFence fence = submit(kit);
        g_assert_cmpuint(fence, >, last);
        last = fence;
    }
    g_assert_true(tp_device_wait(kit->device, last, NULL));
    g_assert_true(tp_device_reached(kit->device, last));
    expect_readback(kit, &(uint32_t){600}, 4);
}

static void test_draw(Kit *kit, const void *backend)
{
    TpColor blue = {0, 0, 255, 255};
    TpColor drawn[] = {{255, 0, 0, 255}, {0, 128, 127, 255}, blue, blue};
    begin_copy(kit, (TpPassDesc){.clear = blue});
    tp_commands_draw(kit->commands, 4, 1);
    tp_commands_end_pass(kit->commands);
    expect_pixels(kit, kit->target, drawn);

    drawn[0] = drawn[1] = (TpColor){1, 2, 3, 255};
    tp_commands_upload_texture(kit->commands, kit->picture, (TpIVec2){0}, (TpIVec2){2, 1}, drawn);
    tp_commands_barrier(kit->commands, TP_ACCESS_TRANSFER, TP_ACCESS_GRAPHICS);
    begin_copy(kit, (TpPassDesc){.keep = true});
    tp_commands_draw(kit->commands, 4, 1);
    tp_commands_end_pass(kit->commands);
    expect_pixels(kit, kit->target, drawn);
}

static void test_storage_image(Kit *kit, const void *backend)
{
    g_autoptr(TpPipeline) paint = tp_compute_pipeline_new(kit->device, TP_SHADER(paint_comp), NULL);
    tp_commands_bind_pipeline(kit->commands, paint);
    tp_commands_bind_set(kit->commands, kit->sampled);
    tp_commands_dispatch(kit->commands, 2, 2, 1);
    expect_pixels(
        kit, kit->picture,
        (TpColor[]){{0, 0, 0, 255}, {255, 0, 0, 255}, {0, 255, 0, 255}, {255, 255, 0, 255}});
}

static void test_refused_shader(Kit *kit, const void *backend)
{
    TpShader broken = *TP_SHADER(add_comp);
    broken.glsl = "#version 430\nnonsense";
    broken.spirv++;
    broken.spirv_size -= sizeof *broken.spirv;
    g_autoptr(GError) error = NULL;
    g_assert_null(tp_compute_pipeline_new(kit->device, &broken, &error));
    g_assert_error(error, TP_RHI_ERROR, TP_RHI_ERROR_SHADER);
}

static void test_mistake_runs_nothing(Kit *kit, const void *backend)
{
    tp_commands_fill(kit->commands, kit->numbers[1], 0, 32, 7);
    tp_commands_end_pass(kit->commands);
    g_assert_cmpuint(tp_commands_submit(kit->commands, NULL), ==, 0);
    expect_numbers(kit, kit->numbers[1], (uint32_t[8]){0});
}

/* Orders that the RHI promises with no barrier, and that Vulkan's checks see if they are lacking.
 */
static void test_implied_order(Kit *kit, const void *backend)
{
    tp_commands_fill(kit->commands, kit->numbers[1], 0, 32, 1);
    tp_commands_upload(kit->commands, kit->numbers[1], 4, (uint32_t[]){2, 3}, 8);
    tp_commands_copy(kit->commands, kit->numbers[1], 0, kit->numbers[1], 16, 12);
    tp_commands_fill(kit->commands, kit->numbers[1], 0, 8, 4);
    submit(kit);
    bind_sum(kit, 1, 0);
    tp_commands_dispatch(kit->commands, 2, 1, 1);
    tp_commands_fill(kit->commands, kit->numbers[1], 0, 32, 9);
    tp_commands_upload(kit->commands, kit->factor, 0, &(uint32_t){1000}, 4);
    submit(kit);
    tp_commands_copy(kit->commands, kit->numbers[0], 0, kit->readback, 0, 32);
    expect_readback(kit, (uint32_t[]){40, 40, 30, 10, 10, 20, 30, 10}, 32);

    begin_copy(kit, (TpPassDesc){0});
    tp_commands_draw(kit->commands, 4, 1);
    tp_commands_end_pass(kit->commands);
    tp_commands_fill(kit->commands, kit->colors, 0, 8, 0);
    tp_commands_upload_texture(kit->commands, kit->picture, (TpIVec2){0}, (TpIVec2){1, 1},
                               &(TpColor){0});
    submit(kit);
    begin_copy(kit, (TpPassDesc){.keep = true});
    tp_commands_end_pass(kit->commands);
    expect_pixels(kit, kit->target, (TpColor[4]){{255, 0, 0, 255}, {0, 128, 0, 128}});
}

static void test_shader_writes_readback(Kit *kit, const void *backend)
{
    g_autoptr(TpBuffer) result = make_buffer(kit, 16, TP_BUFFER_READBACK | TP_BUFFER_STORAGE, NULL);
    TpDescriptorSetDesc desc = {.bindings = {{kit->numbers[0]}, {result}, {kit->factor}}};
    g_autoptr(TpDescriptorSet) set = tp_descriptor_set_new(kit->device, &desc, NULL);
    bind_sum(kit, 0, 5);
    tp_commands_bind_set(kit->commands, set);
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    submit(kit);
    uint32_t last = 0;
    g_assert_true(tp_buffer_read(result, 12, 4, &last, NULL));
    g_assert_cmpuint(last, ==, 45);
}

static void test_formats(Kit *kit, const void *backend)
{
    static const uint8_t orange[][8] = {
        [TP_FORMAT_RGBA8] = {255, 51, 0, 255},
        [TP_FORMAT_BGRA8] = {0, 51, 255, 255},
        [TP_FORMAT_R8] = {255},
        [TP_FORMAT_RGBA16F] = {0, 0x3c, 0x66, 0x32, 0, 0, 0, 0x3c},
    };
    for (TpFormat format = 0; format < G_N_ELEMENTS(orange); format++) {
        size_t size = tp_format_size(format);
        TpTextureDesc desc = {.size = {1, 3}, .format = format, .usage = TP_TEXTURE_TARGET};
        g_autoptr(TpTexture) texture = tp_texture_new(kit->device, &desc, NULL);
        uint8_t expected[24] = {0};
        tp_commands_copy_texture(kit->commands, texture, kit->readback, 0);
        expect_readback(kit, expected, 3 * size);

        tp_commands_begin_pass(kit->commands, &(TpPassDesc){texture, .clear = {255, 51, 0, 255}});
        tp_commands_end_pass(kit->commands);
        tp_commands_barrier(kit->commands, TP_ACCESS_GRAPHICS, TP_ACCESS_TRANSFER);
        for (int row = 0; row < 3; row++)
            memcpy(expected + row * size, row == 1 ? (const void *)"12345678" : orange[format],
                   size);
        tp_commands_upload_texture(kit->commands, texture, (TpIVec2){0, 1}, (TpIVec2){1, 1},
                                   "12345678");
        tp_commands_copy_texture(kit->commands, texture, kit->readback, 0);
        expect_readback(kit, expected, 3 * size);
    }
}

static void test_drawn_then_added(Kit *kit, const void *backend)
{
    TpGraphicsPipelineDesc adding = copy_desc;
    adding.blend = TP_BLEND_ADD;
    g_autoptr(TpPipeline) add = tp_graphics_pipeline_new(kit->device, &adding, NULL);
    TpTextureDesc source_desc = {.size = {1, 1}, .usage = TP_TEXTURE_TARGET};
    g_autoptr(TpTexture) source = tp_texture_new(kit->device, &source_desc, NULL);
    TpDescriptorSetDesc desc = {.bindings[0] = {.texture = source, .sampler = kit->sampler}};
    g_autoptr(TpDescriptorSet) set = tp_descriptor_set_new(kit->device, &desc, NULL);
    for (uint8_t frame = 0; frame < 2; frame++) {
        tp_commands_begin_pass(kit->commands, &(TpPassDesc){source, .clear = {10, 20, frame, 40}});
        tp_commands_end_pass(kit->commands);
        tp_commands_barrier(kit->commands, TP_ACCESS_GRAPHICS, TP_ACCESS_GRAPHICS);
        TpColor clear = {1, 1, 1, 1};
        begin_copy(kit, (TpPassDesc){.clear = clear});
        tp_commands_bind_pipeline(kit->commands, add);
        tp_commands_bind_set(kit->commands, set);
        tp_commands_draw(kit->commands, 4, 1);
        tp_commands_draw(kit->commands, 4, 1);
        tp_commands_end_pass(kit->commands);
        TpColor sum = {21, 41, 2 * frame + 1, 81};
        expect_pixels(kit, kit->target, (TpColor[]){sum, sum, clear, clear});
    }
}

/* A target four pixels wide samples two widths of a texture: at 1/4, 3/4, 5/4 and 7/4. */
static void test_samplers(Kit *kit, const void *backend)
{
    static const struct {
        TpSamplerDesc desc;
        int width;
        uint8_t red[4];
    } cases[] = {
        {{0}, 3, {10, 50, 50, 50}},
        {{.repeat = true}, 3, {10, 50, 10, 50}},
        {{.smooth = true}, 4, {20, 70, 90, 90}},
        {{.smooth = true, .repeat = true}, 4, {20, 70, 20, 70}},
    };
    static const TpColor row[] = {{10}, {30}, {50}, {90}};
    g_autoptr(TpTexture) target = tp_texture_new(
        kit->device, &(TpTextureDesc){.size = {4, 2}, .usage = TP_TEXTURE_TARGET}, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        TpTextureDesc texture_desc = {.size = {cases[i].width, 1}, .pixels = row};
        g_autoptr(TpTexture) texture = tp_texture_new(kit->device, &texture_desc, NULL);
        g_autoptr(TpSampler) sampler = tp_sampler_new(kit->device, &cases[i].desc, NULL);
        TpDescriptorSetDesc desc = {.bindings[0] = {.texture = texture, .sampler = sampler}};
        g_autoptr(TpDescriptorSet) set = tp_descriptor_set_new(kit->device, &desc, NULL);
        begin_copy(kit, (TpPassDesc){target});
        tp_commands_bind_set(kit->commands, set);
        tp_commands_draw(kit->commands, 4, 1);
        tp_commands_end_pass(kit->commands);
        const uint8_t *red = cases[i].red;
        expect_pixels(kit, target, (TpColor[]){{red[0]}, {red[1]}, {red[2]}, {red[3]}});
    }
}

/* More sets than a pool holds, each freed with its buffer while the device has yet to use it. */
static void test_freed_in_flight(Kit *kit, const void *backend)
{
    for (uint32_t i = 1; i <= 300; i++) {
        g_autoptr(TpBuffer) source = make_buffer(kit, 16, TP_BUFFER_STORAGE, (uint32_t[4]){i});
        TpDescriptorSetDesc desc = {.bindings = {{source}, {kit->numbers[1]}, {kit->factor}}};
        g_autoptr(TpDescriptorSet) set = tp_descriptor_set_new(kit->device, &desc, NULL);
        bind_sum(kit, 0, 0);
        tp_commands_bind_set(kit->commands, set);
        tp_commands_barrier(kit->commands, TP_ACCESS_COMPUTE, TP_ACCESS_COMPUTE);
        tp_commands_dispatch(kit->commands, 1, 1, 1);
        if (i > 280)
            submit(kit);
    }
    expect_numbers(kit, kit->numbers[1], (uint32_t[8]){3000});
}

static void test_events(Kit *kit, const void *backend)
{
    /* Enough rounds for a back end to use its events again. */
    for (uint32_t round = 0; round < 40; round++) {
        tp_commands_fill(kit->commands, kit->numbers[0], 0, 32, round);
        TpDeviceEvent filled = tp_commands_signal_event(kit->commands, TP_ACCESS_TRANSFER);
        tp_commands_fill(kit->commands, kit->colors, 0, 4, 0);
        tp_commands_wait_event(kit->commands, filled, TP_ACCESS_COMPUTE);
        bind_sum(kit, 0, 1);
        tp_commands_dispatch(kit->commands, 1, 1, 1);
        TpDeviceEvent summed = tp_commands_signal_event(kit->commands, TP_ACCESS_COMPUTE);
        tp_commands_wait_event(kit->commands, summed, TP_ACCESS_TRANSFER);
        tp_commands_copy(kit->commands, kit->numbers[1], 0, kit->readback, 0, 4);
        expect_readback(kit, &(uint32_t){round * 10 + 1}, 4);
    }
}

static void test_semaphores(Kit *kit, const void *backend)
{
    g_autoptr(TpSemaphore) line = tp_semaphore_new(kit->device, NULL, NULL);
    tp_commands_signal_semaphore(kit->commands, line, 2);
    submit(kit);
    g_assert_true(tp_semaphore_wait(line, 1, NULL));
    g_assert_cmpuint(tp_semaphore_value(line), ==, 2);

    /* A wait ahead of its signal holds up this submission and the next. */
    tp_commands_wait_semaphore(kit->commands, line, 5);
    tp_commands_fill(kit->commands, kit->readback, 0, 8, 1);
    tp_commands_signal_semaphore(kit->commands, line, 8);
    TpFence held = submit(kit);
    tp_commands_wait_semaphore(kit->commands, line, 8);
    tp_commands_fill(kit->commands, kit->readback, 4, 4, 2);
    tp_commands_signal_semaphore(kit->commands, line, 9);
    TpFence behind = submit(kit);
    g_assert_true(tp_semaphore_signal(line, 4, NULL));
    g_assert_cmpuint(tp_semaphore_value(line), ==, 4);
    g_assert_false(tp_device_reached(kit->device, held));
    REFUSED(DEADLOCK, tp_device_wait(kit->device, behind, &error));
    REFUSED(DEADLOCK, tp_buffer_read(kit->readback, 0, 4, &(int){0}, &error));
    REFUSED(DEADLOCK, tp_semaphore_wait(line, 8, &error));
    REFUSED(SEMAPHORE, tp_semaphore_signal(line, 4, &error));
    REFUSED(SEMAPHORE, tp_semaphore_signal(line, 8, &error));
    tp_commands_signal_semaphore(kit->commands, line, 9);
    MISTAKE(SEMAPHORE);

    g_assert_true(tp_semaphore_signal(line, 5, NULL));
    g_assert_true(tp_semaphore_wait(line, 9, NULL));
    g_assert_cmpuint(tp_semaphore_value(line), ==, 9);
    expect_readback(kit, (uint32_t[]){1, 2}, 8);
}

static void test_timestamps(Kit *kit, const void *backend)
{
    g_autoptr(TpTimestamps) times = tp_timestamps_new(kit->device, NULL, NULL);
    uint64_t last = 0;
    for (int frame = 0; frame < 2; frame++) {
        int64_t start_us = g_get_monotonic_time();
        tp_commands_timestamp(kit->commands, times, 0);
        begin_copy(kit, (TpPassDesc){0});
        tp_commands_draw(kit->commands, 4, 1);
        tp_commands_timestamp(kit->commands, times, 1);
        tp_commands_end_pass(kit->commands);
        tp_commands_timestamp(kit->commands, times, 2);
        submit(kit);
        uint64_t read[3];
        g_assert_true(tp_timestamps_read(times, 3, read, NULL));
        g_assert_cmpuint(read[0], >, last);
        g_assert_cmpuint(read[0], <=, read[1]);
        g_assert_cmpuint(read[1], <=, read[2]);
        /* The work lies inside what the CPU saw, however slow either was. */
        g_assert_cmpuint((read[2] - read[0]) / 1000, <=, g_get_monotonic_time() - start_us + 1);
        last = read[2];
    }
}

/* A read waits for the submission that wrote, and not for a later one that cannot even start. */
static void test_read_does_not_stall(Kit *kit, const void *backend)
{
    g_autoptr(TpSemaphore) gate = tp_semaphore_new(kit->device, NULL, NULL);
    tp_commands_fill(kit->commands, kit->readback, 0, 4, 7);
    submit(kit);
    tp_commands_wait_semaphore(kit->commands, gate, 1);
    tp_commands_fill(kit->commands, kit->numbers[0], 0, 4, 0);
    expect_readback(kit, &(uint32_t){7}, 4);
    g_assert_true(tp_semaphore_signal(gate, 1, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#define ADD(name, test) ADD_ON_BOTH("/rhi/" name, Kit, set_up, test, tear_down)
    ADD("info", test_info);
    ADD("transfers", test_transfers);
    ADD("compute", test_compute);
    ADD("indirect", test_indirect);
    ADD("mapped", test_mapped);
    ADD("fences", test_fences);
    ADD("draw", test_draw);
    ADD("storage-image", test_storage_image);
    ADD("refused-shader", test_refused_shader);
    ADD("mistake-runs-nothing", test_mistake_runs_nothing);
    ADD("implied-order", test_implied_order);
    ADD("shader-writes-readback", test_shader_writes_readback);
    ADD("formats", test_formats);
    ADD("drawn-then-added", test_drawn_then_added);
    ADD("samplers", test_samplers);
    ADD("freed-in-flight", test_freed_in_flight);
    ADD("events", test_events);
    ADD("semaphores", test_semaphores);
    ADD("timestamps", test_timestamps);
    ADD("read-does-not-stall", test_read_does_not_stall);
    return run_device_tests();
}

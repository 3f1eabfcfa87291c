/* What every back end must do, and what the front end refuses before any back end sees it. */
#include "platform/platform.h"
#include "rhi/backend.h"

TP_EXTERN_SHADER(add_comp);
TP_EXTERN_SHADER(paint_comp);
TP_EXTERN_SHADER(half_vert);
TP_EXTERN_SHADER(copy_frag);

static TpDevice *real_device;

/* A device that does nothing, with small limits. */

static bool idle_open(TpDevice *device, GError **error)
{
    device->info = (TpDeviceInfo){.max_texture_size = 64,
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

static bool idle_submit(TpDevice *device, const TpCommandList *list, TpFence fence, GError **error)
{
    return true;
}

static const TpBackendTable idle_backend = {
    .open = idle_open,
    .close = idle_close,
    .make_buffer = idle_buffer,
    .make_texture = idle_texture,
    .make_sampler = idle_sampler,
    .make_pipeline = idle_pipeline,
    .submit = idle_submit,
};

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

static const TpGraphicsPipelineDesc copy_desc = {
    .vertex = TP_SHADER(half_vert),
    .fragment = TP_SHADER(copy_frag),
    .blend = TP_BLEND_PREMULTIPLIED,
    .topology = TP_TOPOLOGY_TRIANGLE_STRIP,
    .attributes[0] = {TP_ATTRIBUTE_COLOR},
    .stride = sizeof(TpColor),
    .per_instance = true,
};

static TpBuffer *make_buffer(Kit *kit, size_t size, unsigned usage, const void *data)
{
    return tp_buffer_new(kit->device, &(TpBufferDesc){NULL, size, usage, data}, NULL);
}

static void set_up(Kit *kit, const void *backend)
{
    static const uint32_t counting[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    static const TpColor pixels[4] = {{255, 0, 0, 255}, {0, 128, 0, 128}, {9, 9, 9, 9}, {0}};
    TpDevice *device = backend ? tp_device_open(backend, &(TpSurface){0}, NULL) : real_device;
    kit->device = device;
    kit->commands = tp_commands_new(device);
    kit->numbers[0] = make_buffer(kit, 32, TP_BUFFER_STORAGE, counting);
    kit->numbers[1] = make_buffer(kit, 32, TP_BUFFER_STORAGE, NULL);
    kit->factor = make_buffer(kit, 16, TP_BUFFER_UNIFORM, (uint32_t[4]){10});
    kit->colors = make_buffer(kit, 8, TP_BUFFER_VERTEX, (uint32_t[2]){0, UINT32_MAX});
    kit->readback = make_buffer(kit, 32, TP_BUFFER_READBACK, NULL);
    kit->picture = tp_texture_new(
        device, &(TpTextureDesc){.size = {2, 2}, .usage = TP_TEXTURE_STORAGE, .pixels = pixels},
        NULL);
    kit->target =
        tp_texture_new(device, &(TpTextureDesc){.size = {2, 2}, .usage = TP_TEXTURE_TARGET}, NULL);
    kit->sampler = tp_sampler_new(device, &(TpSamplerDesc){0}, NULL);
    kit->add = tp_compute_pipeline_new(device, TP_SHADER(add_comp), NULL);
    kit->copy = tp_graphics_pipeline_new(device, &copy_desc, NULL);
    for (int i = 0; i < 2; i++) {
        TpDescriptorSetDesc desc = {
            .bindings = {{kit->numbers[i]}, {kit->numbers[!i]}, {kit->factor}}};
        kit->sums[i] = tp_descriptor_set_new(device, &desc, NULL);
    }
    TpDescriptorSetDesc desc = {.bindings[0] = {.texture = kit->picture, .sampler = kit->sampler}};
    kit->sampled = tp_descriptor_set_new(device, &desc, NULL);
    g_assert_true(kit->add && kit->copy && kit->sums[0] && kit->sampled);
}

static void tear_down(Kit *kit, const void *backend)
{
    tp_commands_free(kit->commands);
    for (int i = 0; i < 2; i++) {
        tp_buffer_free(kit->numbers[i]);
        tp_descriptor_set_free(kit->sums[i]);
    }
    tp_buffer_free(kit->factor);
    tp_buffer_free(kit->colors);
    tp_buffer_free(kit->readback);
    tp_texture_free(kit->picture);
    tp_texture_free(kit->target);
    tp_sampler_free(kit->sampler);
    tp_pipeline_free(kit->add);
    tp_pipeline_free(kit->copy);
    tp_descriptor_set_free(kit->sampled);
    g_assert_cmpuint(kit->device->object_count, ==, 0);
    if (backend)
        tp_device_free(kit->device);
}

static TpFence submit(Kit *kit)
{
    g_autoptr(GError) error = NULL;
    TpFence fence = tp_commands_submit(kit->commands, &error);
    g_assert_no_error(error);
    return fence;
}

static void expect_readback(Kit *kit, const void *expected, size_t size)
{
    uint8_t bytes[32];
    submit(kit);
    g_assert_true(tp_buffer_read(kit->readback, 0, size, bytes, NULL));
    g_assert_cmpmem(bytes, size, expected, size);
}

static void expect_numbers(Kit *kit, TpBuffer *buffer, const uint32_t expected[8])
{
    tp_commands_barrier(kit->commands, TP_ACCESS_ALL, TP_ACCESS_TRANSFER);
    tp_commands_copy(kit->commands, buffer, 0, kit->readback, 0, 32);
    expect_readback(kit, expected, 32);
}

static void expect_pixels(Kit *kit, TpTexture *texture, const TpColor expected[4])
{
    tp_commands_barrier(kit->commands, TP_ACCESS_ALL, TP_ACCESS_TRANSFER);
    tp_commands_copy_texture(kit->commands, texture, kit->readback, 0);
    expect_readback(kit, expected, 16);
}

static void bind_sum(Kit *kit, int from, uint32_t addend)
{
    tp_commands_bind_pipeline(kit->commands, kit->add);
    tp_commands_bind_set(kit->commands, kit->sums[from]);
    tp_commands_push(kit->commands, &addend, sizeof addend);
}

static void begin_copy(Kit *kit, TpPassDesc pass)
{
    pass.target = kit->target;
    tp_commands_begin_pass(kit->commands, &pass);
    tp_commands_bind_pipeline(kit->commands, kit->copy);
    tp_commands_bind_set(kit->commands, kit->sampled);
    tp_commands_bind_vertices(kit->commands, kit->colors, 4);
}

/* Conformance */

static void test_info(Kit *kit, const void *backend)
{
    const TpDeviceInfo *info = tp_device_info(kit->device);
    g_assert_cmpstr(info->backend, ==, "gl");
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

/* Validation */

/* `call` is given `&error`. */
#define REFUSED(code, call)                                       \
    do {                                                          \
        g_autoptr(GError) error = NULL;                           \
        g_assert_false(call);                                     \
        g_assert_error(error, TP_RHI_ERROR, TP_RHI_ERROR_##code); \
    } while (0)

#define MISTAKE(code) REFUSED(code, tp_commands_submit(kit->commands, &error))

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

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(TpPlatform) platform = tp_platform_new(&(TpPlatformDesc){.headless = true}, NULL);
    real_device = tp_platform_device(platform, &error);
    g_assert_no_error(error);

#define ADD(path, backend, test) g_test_add(path, Kit, backend, set_up, test, tear_down)
    ADD("/rhi/gl/info", NULL, test_info);
    ADD("/rhi/gl/transfers", NULL, test_transfers);
    ADD("/rhi/gl/compute", NULL, test_compute);
    ADD("/rhi/gl/indirect", NULL, test_indirect);
    ADD("/rhi/gl/mapped", NULL, test_mapped);
    ADD("/rhi/gl/fences", NULL, test_fences);
    ADD("/rhi/gl/draw", NULL, test_draw);
    ADD("/rhi/gl/storage-image", NULL, test_storage_image);
    ADD("/rhi/gl/refused-shader", NULL, test_refused_shader);
    ADD("/rhi/gl/mistake-runs-nothing", NULL, test_mistake_runs_nothing);
    ADD("/rhi/validation/resources", &idle_backend, test_bad_resources);
    ADD("/rhi/validation/transfers", &idle_backend, test_bad_transfers);
    ADD("/rhi/validation/dispatches", &idle_backend, test_bad_dispatches);
    ADD("/rhi/validation/barriers", &idle_backend, test_missing_barriers);
    ADD("/rhi/validation/passes", &idle_backend, test_bad_passes);
    return g_test_run();
}

#include "kit.h"

const TpGraphicsPipelineDesc copy_desc = {
    .vertex = TP_SHADER(half_vert),
    .fragment = TP_SHADER(copy_frag),
    .blend = TP_BLEND_PREMULTIPLIED,
    .topology = TP_TOPOLOGY_TRIANGLE_STRIP,
    .attributes[0] = {TP_ATTRIBUTE_COLOR},
    .stride = sizeof(TpColor),
    .per_instance = true,
};

TpBuffer *make_buffer(Kit *kit, size_t size, unsigned usage, const void *data)
{
    return tp_buffer_new(kit->device, &(TpBufferDesc){NULL, size, usage, data}, NULL);
}

void set_up(Kit *kit, const void *backend)
{
    set_up_on(kit, backend ? tp_device_open(backend, &(TpSurface){0}, NULL) : current_device());
}

void set_up_on(Kit *kit, TpDevice *device)
{
    static const uint32_t counting[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    static const TpColor pixels[4] = {{255, 0, 0, 255}, {0, 128, 0, 128}, {9, 9, 9, 9}, {0}};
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

void free_kit(Kit *kit)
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
}

void tear_down(Kit *kit, const void *backend)
{
    free_kit(kit);
    g_assert_cmpuint(kit->device->object_count, ==, g_hash_table_size(kit->device->computes));
    if (backend)
        tp_device_free(kit->device);
}

TpFence submit(Kit *kit)
{
    g_autoptr(GError) error = NULL;
    TpFence fence = tp_commands_submit(kit->commands, &error);
    g_assert_no_error(error);
    return fence;
}

void expect_readback(Kit *kit, const void *expected, size_t size)
{
    uint8_t bytes[32];
    submit(kit);
    g_assert_true(tp_buffer_read(kit->readback, 0, size, bytes, NULL));
    g_assert_cmpmem(bytes, size, expected, size);
}

void expect_numbers(Kit *kit, TpBuffer *buffer, const uint32_t expected[8])
{
    tp_commands_barrier(kit->commands, TP_ACCESS_ALL, TP_ACCESS_TRANSFER);
    tp_commands_copy(kit->commands, buffer, 0, kit->readback, 0, 32);
    expect_readback(kit, expected, 32);
}

void expect_pixels(Kit *kit, TpTexture *texture, const TpColor expected[4])
{
    tp_commands_barrier(kit->commands, TP_ACCESS_ALL, TP_ACCESS_TRANSFER);
    tp_commands_copy_texture(kit->commands, texture, kit->readback, 0);
    expect_readback(kit, expected, 16);
}

void bind_sum(Kit *kit, int from, uint32_t addend)
{
    tp_commands_bind_pipeline(kit->commands, kit->add);
    tp_commands_bind_set(kit->commands, kit->sums[from]);
    tp_commands_push(kit->commands, &addend, sizeof addend);
}

void begin_copy(Kit *kit, TpPassDesc pass)
{
    pass.target = pass.target ?: kit->target;
    tp_commands_begin_pass(kit->commands, &pass);
    tp_commands_bind_pipeline(kit->commands, kit->copy);
    tp_commands_bind_set(kit->commands, kit->sampled);
    tp_commands_bind_vertices(kit->commands, kit->colors, 4);
}

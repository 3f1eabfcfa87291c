/* The conformance suite's part for 3D: depth, indices, culling, samples and mipmaps. Every target
 * is 2 x 2 pixels. */
#include "kit.h"

TP_EXTERN_SHADER(depth_vert);
TP_EXTERN_SHADER(tint_frag);
TP_EXTERN_SHADER(nothing_frag);
TP_EXTERN_SHADER(compare_frag);

#define RED ((TpColor){255, 0, 0, 255})
#define GREEN ((TpColor){0, 255, 0, 255})
#define BLUE ((TpColor){0, 0, 255, 255})
#define WHITE ((TpColor){255, 255, 255, 255})
#define CLEAR ((TpColor){0})

typedef struct {
    TpVec3 position;
    TpColor color;
} Vertex;

/* Where the indices of a rectangle start, as it runs in the picture. */
enum {
    ANTICLOCKWISE = 0,
    CLOCKWISE = 6
};

static TpTexture *make_target(Kit *kit, TpFormat format, unsigned usage)
{
    TpTextureDesc desc = {NULL, {2, 2}, format, TP_TEXTURE_TARGET | usage};
    TpTexture *texture = tp_texture_new(kit->device, &desc, NULL);
    g_assert_nonnull(texture);
    return texture;
}

static void use_pipeline(Kit *kit, TpGraphicsPipelineDesc desc)
{
    desc.vertex = TP_SHADER(depth_vert);
    desc.fragment = desc.fragment ?: TP_SHADER(tint_frag);
    desc.attributes[0] = (TpAttribute){TP_ATTRIBUTE_VEC3};
    desc.attributes[1] = (TpAttribute){TP_ATTRIBUTE_COLOR, offsetof(Vertex, color)};
    desc.stride = sizeof(Vertex);
    g_autoptr(TpPipeline) pipeline = tp_graphics_pipeline_new(kit->device, &desc, NULL);
    g_assert_nonnull(pipeline);
    tp_commands_bind_pipeline(kit->commands, pipeline);
}

/* From top to bottom, and from the left edge to `right`. */
static void draw_rectangle(Kit *kit, float right, float depth, TpColor color, uint32_t winding)
{
    static const uint32_t corners[] = {0, 1, 2, 0, 2, 3, 2, 1, 0, 3, 2, 0};
    const Vertex vertices[] = {{{-1, -1, depth}, color},
                               {{-1, 1, depth}, color},
                               {{right, 1, depth}, color},
                               {{right, -1, depth}, color}};
    g_autoptr(TpBuffer) buffer = make_buffer(kit, sizeof vertices, TP_BUFFER_VERTEX, vertices);
    g_autoptr(TpBuffer) indices = make_buffer(kit, sizeof corners, TP_BUFFER_INDEX, corners);
    tp_commands_bind_vertices(kit->commands, buffer, 0);
    tp_commands_draw_indexed(kit->commands, indices, winding, 6, 1);
}

static void use_texture(Kit *kit, TpTexture *texture, TpSamplerDesc sampling)
{
    g_autoptr(TpSampler) sampler = tp_sampler_new(kit->device, &sampling, NULL);
    TpDescriptorSetDesc desc = {.bindings[0] = {.texture = texture, .sampler = sampler}};
    g_autoptr(TpDescriptorSet) set = tp_descriptor_set_new(kit->device, &desc, NULL);
    tp_commands_bind_set(kit->commands, set);
}

static void expect_columns(Kit *kit, TpColor left, TpColor right)
{
    tp_commands_end_pass(kit->commands);
    expect_pixels(kit, kit->target, (TpColor[]){left, right, left, right});
}

static void test_depth(Kit *kit, const void *backend)
{
    g_autoptr(TpTexture) depth = make_target(kit, TP_FORMAT_DEPTH, 0);
    tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->target, .depth = depth});
    use_pipeline(kit, (TpGraphicsPipelineDesc){.depth = TP_DEPTH_WRITE});
    draw_rectangle(kit, 0, 0.25f, RED, ANTICLOCKWISE);
    draw_rectangle(kit, 1, 0.5f, GREEN, ANTICLOCKWISE);
    draw_rectangle(kit, 1, -0.1f, BLUE, ANTICLOCKWISE); /* nearer than clip space goes */
    expect_columns(kit, RED, GREEN);

    /* Each pass clears the depth, and a test alone leaves it as it is. */
    for (int i = 0; i < 2; i++) {
        tp_commands_barrier(kit->commands, TP_ACCESS_GRAPHICS, TP_ACCESS_GRAPHICS);
        tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->target, true, .depth = depth});
        use_pipeline(kit, (TpGraphicsPipelineDesc){.depth = TP_DEPTH_WRITE});
        draw_rectangle(kit, i ? -1 : 0, 0, RED, ANTICLOCKWISE);
        use_pipeline(kit, (TpGraphicsPipelineDesc){.depth = TP_DEPTH_TEST});
        draw_rectangle(kit, 0, 0.75f, WHITE, ANTICLOCKWISE);
        draw_rectangle(kit, 0, 1, BLUE, ANTICLOCKWISE);
        if (i == 0)
            tp_commands_end_pass(kit->commands);
    }
    expect_columns(kit, BLUE, GREEN);

    tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->target});
    use_pipeline(kit, (TpGraphicsPipelineDesc){0});
    draw_rectangle(kit, 0, 0.1f, RED, ANTICLOCKWISE);
    draw_rectangle(kit, 0, 0.9f, WHITE, ANTICLOCKWISE);
    expect_columns(kit, WHITE, CLEAR);
}

static void test_culling(Kit *kit, const void *backend)
{
    for (int culls = 0; culls < 2; culls++) {
        tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->target});
        use_pipeline(kit, (TpGraphicsPipelineDesc){.culls = culls});
        draw_rectangle(kit, 1, 0, RED, CLOCKWISE);
        draw_rectangle(kit, 0, 0, GREEN, ANTICLOCKWISE);
        expect_columns(kit, GREEN, culls ? CLEAR : RED);
    }
}

static void test_comparing(Kit *kit, const void *backend)
{
    g_autoptr(TpTexture) depth = make_target(kit, TP_FORMAT_DEPTH, 0);
    tp_commands_begin_pass(kit->commands, &(TpPassDesc){.depth = depth});
    use_pipeline(kit, (TpGraphicsPipelineDesc){.fragment = TP_SHADER(nothing_frag),
                                               .format = TP_FORMAT_DEPTH,
                                               .depth = TP_DEPTH_WRITE});
    draw_rectangle(kit, 0, 0.25f, WHITE, ANTICLOCKWISE);
    tp_commands_end_pass(kit->commands);
    tp_commands_barrier(kit->commands, TP_ACCESS_GRAPHICS, TP_ACCESS_GRAPHICS);

    tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->target});
    use_pipeline(kit, (TpGraphicsPipelineDesc){.fragment = TP_SHADER(compare_frag)});
    use_texture(kit, depth, (TpSamplerDesc){.compare = true});
    draw_rectangle(kit, 1, 0, WHITE, ANTICLOCKWISE);
    expect_columns(kit, RED, WHITE);
}

static void test_multisampling(Kit *kit, const void *backend)
{
    g_autoptr(TpTexture) samples = make_target(kit, TP_FORMAT_RGBA8, TP_TEXTURE_MULTISAMPLED);
    g_autoptr(TpTexture) depth = make_target(kit, TP_FORMAT_DEPTH, TP_TEXTURE_MULTISAMPLED);
    tp_commands_begin_pass(kit->commands,
                           &(TpPassDesc){samples, .depth = depth, .resolve = kit->target});
    use_pipeline(kit, (TpGraphicsPipelineDesc){.depth = TP_DEPTH_WRITE, .multisampled = true});
    draw_rectangle(kit, 0.5f, 0.25f, (TpColor){200, 0, 0, 200}, ANTICLOCKWISE);
    draw_rectangle(kit, 1, 0.5f, (TpColor){0, 100, 0, 200}, ANTICLOCKWISE);
    expect_columns(kit, (TpColor){200, 0, 0, 200}, (TpColor){100, 50, 0, 200});
}

/* Of each four texels, one is lit. The nearest of them to the middle of a pixel is not. */
static void test_mipmaps(Kit *kit, const void *backend)
{
    TpColor pixels[8][8];
    for (int i = 0; i < 64; i++)
        pixels[i / 8][i % 8] =
            (TpColor){i / 8 % 4 % 3 == 0 && i % 4 % 3 == 0 ? 200 : 0, i % 8 < 4 ? 0 : 80, 0, 255};
    TpTextureDesc desc = {NULL, {8, 8}, .usage = TP_TEXTURE_MIPMAPPED, .pixels = pixels};
    g_autoptr(TpTexture) texture = tp_texture_new(kit->device, &desc, NULL);
    for (int mipmaps = 0; mipmaps < 2; mipmaps++) {
        tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->target});
        use_pipeline(kit, (TpGraphicsPipelineDesc){.fragment = TP_SHADER(copy_frag)});
        use_texture(kit, texture, (TpSamplerDesc){.mipmaps = mipmaps});
        draw_rectangle(kit, 1, 0, WHITE, ANTICLOCKWISE);
        uint8_t red = mipmaps ? 50 : 0;
        expect_columns(kit, (TpColor){red, 0, 0, 255}, (TpColor){red, 80, 0, 255});
    }
}

static void test_mistakes(Kit *kit, const void *backend)
{
    TpDevice *device = kit->device;
    REFUSED(USAGE, tp_texture_new(device, &(TpTextureDesc){NULL, {2, 2}, TP_FORMAT_DEPTH}, &error));
    REFUSED(USAGE,
            tp_texture_new(device, &(TpTextureDesc){NULL, {2, 2}, .usage = TP_TEXTURE_MIPMAPPED},
                           &error));
    g_autoptr(TpTexture) depth = make_target(kit, TP_FORMAT_DEPTH, 0);
    g_autoptr(TpTexture) samples = make_target(kit, TP_FORMAT_RGBA8, TP_TEXTURE_MULTISAMPLED);
    const TpPassDesc passes[] = {{depth},
                                 {kit->target, .depth = kit->target},
                                 {samples, .depth = depth},
                                 {kit->target, .resolve = kit->target},
                                 {samples, .resolve = samples}};
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        tp_commands_begin_pass(kit->commands, &passes[i]);
        MISTAKE(USAGE);
    }
    tp_commands_copy_texture(kit->commands, depth, kit->readback, 0);
    MISTAKE(USAGE);

    tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->target, .depth = depth});
    use_pipeline(kit, (TpGraphicsPipelineDesc){0});
    draw_rectangle(kit, 1, 0, RED, ANTICLOCKWISE);
    MISTAKE(PIPELINE);
    tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->target});
    use_pipeline(kit, (TpGraphicsPipelineDesc){0});
    draw_rectangle(kit, 1, 0, RED, CLOCKWISE + 1);
    MISTAKE(OUT_OF_RANGE);
    tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->target});
    tp_commands_draw_indexed(kit->commands, kit->colors, 0, 1, 1);
    MISTAKE(USAGE);

    tp_commands_begin_pass(kit->commands, &(TpPassDesc){kit->target, .depth = depth});
    use_pipeline(
        kit, (TpGraphicsPipelineDesc){.fragment = TP_SHADER(compare_frag), .depth = TP_DEPTH_TEST});
    use_texture(kit, depth, (TpSamplerDesc){.compare = true});
    draw_rectangle(kit, 1, 0, RED, ANTICLOCKWISE);
    MISTAKE(OVERLAP);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#define ADD(name, test) ADD_ON_BOTH("/rhi/" name, Kit, set_up, test, tear_down)
    ADD("depth", test_depth);
    ADD("culling", test_culling);
    ADD("comparing", test_comparing);
    ADD("multisampling", test_multisampling);
    ADD("mipmaps", test_mipmaps);
    ADD("mistakes-in-3d", test_mistakes);
    return run_device_tests();
}

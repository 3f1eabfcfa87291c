/* Sprites, and the ways out of a canvas. */
#include "render/textures.h"
#include "scene.h"

#include "render/atlas.h"

#include <tephra/files.h>
#include <unistd.h>

static void test_shapes(Scene *scene, const void *data)
{
    add(scene, "Square", RED, (TpRect){-15, 20, 10, 4});
    add(scene, "Circle", GREEN, (TpRect){10, -10, 20, 20});
    add(scene, "Square", 0xffffff80, (TpRect){-20, -20, 4, 4});
    draw(scene, NULL);
    assert_at(-20, 18, RED);
    assert_at(-11, 21, RED);
    assert_at(-21, 18, BLACK);
    assert_at(-11, 22, BLACK);
    assert_at(10, -10, GREEN);
    assert_at(1, -10, GREEN);
    assert_at(1, -2, BLACK);
    assert_at(-20, -20, 0x808080ffu);
}

static void test_transforms(Scene *scene, const void *data)
{
    TpEntity parent = add(scene, "Square", RED, (TpRect){0, 0, 10, 2});
    *tp_get(scene->world, parent, Transform) = (Transform){{0, 0}, {2, 2}, 45};
    TpEntity child = add(scene, "Square", GREEN, (TpRect){10, 0, 2, 2});
    g_assert_true(tp_set_parent(scene->world, child, parent, NULL));
    draw(scene, NULL);
    assert_at(5, 5, RED);
    assert_at(5, -6, BLACK);
    assert_at(14, 14, GREEN);
    g_assert_cmpuint(pick(scene, 14, 14), ==, child);
    g_assert_cmpuint(pick(scene, 5, -6), ==, 0);

    tp_get(scene->world, scene->camera, Transform)->position = (TpVec2){14, 14};
    tp_get(scene->world, scene->camera, Camera)->zoom = 8;
    draw(scene, NULL);
    assert_at(15, 0, GREEN);
    assert_at(-30, 30, BLACK);
}

static void test_default_cameras(Scene *scene, const void *data)
{
    tp_destroy(scene->world, scene->camera);
    TpCamera camera = tp_view_camera(scene->world, (TpIVec2){100, 50}, (TpIVec2){400, 400});
    g_assert_true(camera.center_x == 50 && camera.center_y == 25 && camera.zoom == 4);
    add(scene, "Square", RED, (TpRect){0, 0, 2, 2});
    draw(scene, NULL);
    assert_at(0, 0, RED);
    assert_at(1, 0, 0x161820ffu);
}

static void test_order(Scene *scene, const void *data)
{
    /* The top one is neither the first nor the last, in slot or in storage. */
    TpEntity top = 0;
    for (int i = 0; i < 1000; i++) {
        TpEntity entity = add(scene, "Square", i == 700 ? GREEN : RED, (TpRect){0, 0, 4, 4});
        tp_get(scene->world, entity, Sprite)->layer = i <= 700 ? i % 2 ? -i : 300 : i % 300;
        top = i == 700 ? entity : top;
        if (i % 3 == 0)
            tp_set_name(scene->world, entity, "in another archetype");
    }
    draw(scene, NULL);
    assert_at(0, 0, GREEN);
    g_assert_cmpuint(pick(scene, 0, 0), ==, top);
    TpEntity ball = add(scene, "Circle", BLUE, (TpRect){0, 0, 4, 4});
    tp_get(scene->world, ball, Sprite)->layer = 300;
    g_assert_cmpuint(pick(scene, 1, 1), ==, ball);
    g_assert_cmpuint(pick(scene, 1.9f, 1.9f), ==, top);
}

static void test_culling(Scene *scene, const void *data)
{
    add(scene, "Square", RED, (TpRect){100, 0, 10, 10});
    add(scene, "Square", RED, (TpRect){NAN, 0, 10, 10});
    add(scene, "Square", RED, (TpRect){0, 0, INFINITY, 10});
    TpEntity pole = add(scene, "Square", GREEN, (TpRect){0, 100, 160, 4});
    tp_get(scene->world, pole, Transform)->rotation = 90;
    draw(scene, NULL);
    g_assert_cmpuint(tp_renderer_counts(scene->renderer).quads, ==, 1);
    assert_at(0, 25, GREEN);
    assert_at(0, 0, BLACK);
}

static void test_textures(Scene *scene, const void *data)
{
    write_quarters(scene, "assets/art/quarters.png");
    add(scene, "quarters", WHITE, (TpRect){0, 0, 8, 8});
    add(scene, "Circle", WHITE, (TpRect){0, -20, 8, 8});
    add(scene, "quarters", WHITE, (TpRect){20, 0, -8, 8});
    TpEntity part = add(scene, "quarters", WHITE, (TpRect){-20, 0, 8, 8});
    tp_get(scene->world, part, Sprite)->texture_rect = (TpRect){1, 0, 1, 1};
    draw(scene, NULL);
    assert_at(-4, 3, RED);
    assert_at(3, 3, GREEN);
    assert_at(-4, -4, BLUE);
    assert_at(3, -4, 0x808080ffu);
    assert_at(16, 3, GREEN);
    assert_at(-24, -4, GREEN);
    assert_at(-17, 3, GREEN);
    g_assert_cmpuint(tp_renderer_counts(scene->renderer).draws, ==, 1);
}

static void expect_found(const Scene *scene, const char *name, const char *expected, bool warns)
{
    g_autofree char *warning = NULL;
    g_autofree char *path = tp_asset_find(scene->project, TP_ASSET_TEXTURE, name, &warning, NULL);
    g_assert_cmpstr(path, ==, expected);
    g_assert_cmpint(warning != NULL, ==, warns);
}

static void test_names(Scene *scene, const void *data)
{
    write_quarters(scene, "assets/art/Ship.png");
    write_quarters(scene, "assets/art/twin.png");
    write_quarters(scene, "assets/twin.png");
    expect_found(scene, "assets/art/Ship.png", "assets/art/Ship.png", false);
    expect_found(scene, "Ship", "assets/art/Ship.png", false);
    expect_found(scene, "art/twin", "assets/art/twin.png", false);
    expect_found(scene, "ship", "assets/art/Ship.png", true);
    expect_found(scene, "Assets\\ART\\ship.PNG", "assets/art/Ship.png", true);
    expect_found(scene, "twin", "assets/twin.png", true);
    expect_found(scene, "hip", NULL, false);
    expect_found(scene, "../Ship.png", NULL, false);

    g_autoptr(GError) error = NULL;
    g_assert_null(tp_asset_find(scene->project, TP_ASSET_TEXTURE, "Shjp", &(char *){NULL}, &error));
    g_assert_nonnull(strstr(error->message, "did you mean 'Ship'?"));
}

static void test_missing(Scene *scene, const void *data)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_passed();
        g_test_trap_assert_stderr("*'absent'*'broken'*not a readable image*'vast'*limit is*");
        g_test_trap_assert_stderr_unmatched("*'absent'*'absent'*");
        return;
    }
    g_autofree char *broken_path = g_build_filename(scene->project, "assets/broken.png", NULL);
    g_assert_true(tp_file_save(broken_path, "not an image", 12, NULL));
    write_picture(scene, "assets/vast.png", (TpIVec2){TP_MAX_IMAGE_SIDE + 1, 1}, RED, NULL);
    add(scene, "absent", RED, (TpRect){0, 0, 8, 8});
    add(scene, "broken", RED, (TpRect){10, 0, 8, 8});
    add(scene, "vast", RED, (TpRect){20, 0, 8, 8});
    draw(scene, NULL);
    draw(scene, NULL);
    for (int x = 0; x <= 20; x += 10)
        assert_at(x - 2, 2, MAGENTA);
}

/* A veil over the upper half, in the sand's place. */
TP_EXTERN_SHADER(half_vert);
TP_EXTERN_SHADER(copy_frag);

typedef struct {
    TpPipeline *pipeline;
    TpDescriptorSet *white;
    TpBuffer *tint;
} Veil;

static bool prepare_veil(void *context, TpCommands *commands, const TpCamera *camera,
                         GError **error)
{
    Veil *veil = context;
    TpColor green = color_of(GREEN);
    tp_commands_upload(commands, veil->tint, 0, &green, sizeof green);
    return true;
}

static void draw_veil(void *context, TpCommands *commands, const TpCamera *camera)
{
    Veil *veil = context;
    tp_commands_bind_pipeline(commands, veil->pipeline);
    tp_commands_bind_set(commands, veil->white);
    tp_commands_bind_vertices(commands, veil->tint, 0);
    tp_commands_draw(commands, 4, 1);
}

static void test_hook(Scene *scene, const void *data)
{
    TpGraphicsPipelineDesc desc = {
        .vertex = TP_SHADER(half_vert),
        .fragment = TP_SHADER(copy_frag),
        .format = TP_CANVAS_FORMAT,
        .topology = TP_TOPOLOGY_TRIANGLE_STRIP,
        .attributes[0] = {TP_ATTRIBUTE_COLOR},
        .stride = sizeof(TpColor),
        .per_instance = true,
    };
    g_autoptr(TpPipeline) pipeline = tp_graphics_pipeline_new(current_device(), &desc, NULL);
    g_autoptr(TpTexture) texture = tp_texture_new(
        current_device(), &(TpTextureDesc){.size = {1, 1}, .pixels = &(uint32_t){WHITE}}, NULL);
    g_autoptr(TpSampler) sampler = tp_sampler_new(current_device(), &(TpSamplerDesc){0}, NULL);
    g_autoptr(TpDescriptorSet) white = tp_descriptor_set_new(
        current_device(),
        &(TpDescriptorSetDesc){.bindings[0] = {.texture = texture, .sampler = sampler}}, NULL);
    g_autoptr(TpBuffer) tint = tp_buffer_new(
        current_device(), &(TpBufferDesc){.size = 4, .usage = TP_BUFFER_VERTEX}, NULL);

    add(scene, "Square", RED, (TpRect){-10, 0, 8, 8});
    TpEntity behind = add(scene, "Square", BLUE, (TpRect){10, 0, 8, 8});
    tp_get(scene->world, behind, Sprite)->layer = -1;
    draw(scene, &(TpDrawHook){prepare_veil, draw_veil, &(Veil){pipeline, white, tint}});
    assert_at(-10, 2, RED);
    assert_at(10, 2, GREEN);
    assert_at(10, -2, BLUE);
}

static void test_screenshot(Scene *scene, const void *data)
{
    tp_get(scene->world, scene->camera, Camera)->background = color_of(0xff000080);
    add(scene, "Square", BLUE, (TpRect){-31, 31, 2, 2});
    draw(scene, NULL);
    assert_at(0, 0, 0x80000080u);
    g_autofree char *path = g_build_filename(scene->project, "shot.png", NULL);
    g_assert_true(tp_canvas_save_png(scene->canvas, path, NULL));
    g_autofree TpImage *image = tp_image_load(path, NULL);
    g_assert_true(image->size.x == SIDE && image->size.y == SIDE);
    g_assert_cmpmem(&image->pixels[0], 4, "\x00\x00\xff\xff", 4);
    g_assert_cmpmem(&image->pixels[2], 4, "\xff\x00\x00\x80", 4);

    g_autoptr(GError) error = NULL;
    g_autofree char *impossible = g_build_filename(path, "inside.png", NULL);
    g_assert_false(tp_canvas_save_png(scene->canvas, impossible, &error));
    g_assert_nonnull(strstr(error->message, "shot.png"));
}

static void test_pivot_and_flip(Scene *scene, const void *data)
{
    write_quarters(scene, "q.png");
    TpEntity entity = add(scene, "q.png", WHITE, (TpRect){0, 0, 8, 8});
    Sprite *sprite = tp_get(scene->world, entity, Sprite);
    sprite->pivot = (TpVec2){-0.5f, -0.5f};
    draw(scene, NULL);
    assert_at(0, 0, BLUE);
    assert_at(7, 7, GREEN);
    assert_at(-1, -1, BLACK);

    sprite->flip_x = true;
    draw(scene, NULL);
    assert_at(-1, 0, BLUE);
    assert_at(-8, 7, GREEN);

    sprite->flip_y = true;
    tp_get(scene->world, entity, Transform)->rotation = 90;
    draw(scene, NULL);
    assert_at(0, -1, BLUE);
    assert_at(7, -1, RED);
    g_assert_cmpuint(pick(scene, 7, -7), ==, entity);
    g_assert_cmpuint(pick(scene, -1, 1), ==, 0);
}

static void test_blending_and_smoothing(Scene *scene, const void *data)
{
    write_picture(scene, "pair.png", (TpIVec2){2, 1}, 0, (uint32_t[]){BLACK, WHITE});
    write_picture(scene, "next.png", (TpIVec2){2, 1}, RED, NULL);
    add(scene, "Square", 0xc00040ff, (TpRect){0, 20, 8, 8});
    TpEntity glow = add(scene, "Square", 0xffff0080, (TpRect){4, 20, 8, 8});
    tp_get(scene->world, glow, Sprite)->blend = TP_BLENDING_ADD;
    TpEntity ramp = add(scene, "pair.png", WHITE, (TpRect){0.5f, 0, 33, 8});
    tp_get(scene->world, ramp, Sprite)->smooth = true;
    add(scene, "next.png", WHITE, (TpRect){0, -20, 8, 8});
    draw(scene, NULL);
    assert_at(2, 20, 0xff8040ffu);
    assert_at(6, 20, 0x808000ffu);
    g_assert_cmpfloat_with_epsilon(at(scene, 0, 0) >> 24, 127.5, 1.6);
    assert_at(-16, 0, BLACK);
    assert_at(16, 0, WHITE);
}

static void test_order_within_a_layer(Scene *scene, const void *data)
{
    TpEntity first = add(scene, "Square", RED, (TpRect){0, 0, 8, 8});
    add(scene, "Square", GREEN, (TpRect){0, 0, 8, 8});
    TpEntity low = add(scene, "Square", BLUE, (TpRect){0, 0, 8, 8});
    tp_get(scene->world, first, Sprite)->order = 1;
    tp_get(scene->world, low, Sprite)->order = INT16_MAX;
    tp_get(scene->world, low, Sprite)->layer = -1;
    draw(scene, NULL);
    assert_at(0, 0, RED);
    g_assert_cmpuint(pick(scene, 0, 0), ==, first);
    tp_get(scene->world, first, Sprite)->order = -1;
    draw(scene, NULL);
    assert_at(0, 0, GREEN);
}

static void test_hidden(Scene *scene, const void *data)
{
    TpEntity parent = add(scene, "Square", RED, (TpRect){0, 0, 8, 8});
    TpEntity child = add(scene, "Square", GREEN, (TpRect){10, 0, 8, 8});
    tp_set_parent(scene->world, child, parent, NULL);
    add(scene, "Square", BLUE, (TpRect){-10, 0, 8, 8});
    tp_add(scene->world, parent, Hidden);
    draw(scene, NULL);
    g_assert_cmpfloat(inked(scene).width, ==, 8);
    g_assert_cmpuint(pick(scene, 10, 0), ==, 0);
    tp_remove(scene->world, parent, Hidden);
    draw(scene, NULL);
    assert_at(10, 0, GREEN);
}

static uint32_t nth_color(int n)
{
    return (uint32_t)(n + 1) * 0x03050700 | 0xff;
}

/* Each hides all but a column of the one before. The atlas grows between the pictures. */
static void test_many_textures(Scene *scene, const void *data)
{
    for (int i = 0; i < SIDE; i++) {
        g_autofree char *name = g_strdup_printf("%d.png", i);
        write_picture(scene, name, (TpIVec2){60 + i * 7 % 130, 200 - i * 2}, nth_color(i), NULL);
        add(scene, name, WHITE, (TpRect){i, 0, SIDE, 8});
        if (i % 20 == 0)
            draw(scene, NULL);
    }
    draw(scene, NULL);
    g_assert_cmpuint(tp_renderer_counts(scene->renderer).draws, ==, 1);
    for (int i = 0; i < SIDE; i++)
        assert_at(i - SIDE / 2, 0, nth_color(i));

    write_picture(scene, "wide.png", (TpIVec2){TP_MAX_PACKED_SIDE + 1, 1}, GREEN, NULL);
    add(scene, "wide.png", WHITE, (TpRect){0, 0, 8, 8});
    add(scene, "Square", RED, (TpRect){0, 0, 6, 6});
    add(scene, "0.png", WHITE, (TpRect){0, 0, 4, 4});
    draw(scene, NULL);
    g_assert_cmpuint(tp_renderer_counts(scene->renderer).draws, ==, 3);
    assert_at(3, 0, GREEN);
    assert_at(2, 0, RED);
    assert_at(1, 0, nth_color(0));
}

/* So some are kept beside their place, and some not at all. A few sprites take the slower loop. */
static void test_more_names_than_places(Scene *scene, const void *data)
{
    enum {
        NAMES = TP_RECENT_TEXTURES + 50,
        COLORS = 7
    };
    for (int i = 0; i < NAMES; i++) {
        g_autofree char *name = g_strdup_printf("%d.png", i);
        g_autofree char *path = g_build_filename(scene->project, name, NULL);
        g_autofree char *twin = g_strdup_printf("%s/%d.png", scene->project, i % COLORS);
        if (i < COLORS)
            write_picture(scene, name, (TpIVec2){1, 1}, nth_color(i), NULL);
        else
            g_assert_no_errno(link(twin, path));
    }
    for (int i = 0; i < 3 * NAMES; i++) {
        g_autofree char *name = g_strdup_printf("%d.png", i / 2 % NAMES);
        TpIVec2 pixel = {i % SIDE - SIDE / 2, i / SIDE - SIDE / 2};
        TpEntity entity = add(scene, name, WHITE, (TpRect){pixel.x + 0.5f, pixel.y + 0.5f, 1, 1});
        tp_get(scene->world, entity, Sprite)->flip_x = i % 300 == 0;
    }
    draw(scene, NULL);
    for (int i = 0; i < 3 * NAMES; i++)
        assert_at(i % SIDE - SIDE / 2, i / SIDE - SIDE / 2, nth_color(i / 2 % NAMES % COLORS));
}

/* More than the first buffer holds, so that they are gathered twice. */
static void test_a_sprite_for_each_pixel(Scene *scene, const void *data)
{
    for (int i = 0; i < SIDE * SIDE; i++) {
        TpIVec2 pixel = {i % SIDE - SIDE / 2, i / SIDE - SIDE / 2};
        TpEntity entity =
            add(scene, "Square", i << 8 | 0xff, (TpRect){pixel.x + 0.5f, pixel.y + 0.5f, 1, 1});
        tp_get(scene->world, entity, Sprite)->order = i * 7919 % 30011;
    }
    draw(scene, NULL);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_at(i % SIDE - SIDE / 2, i / SIDE - SIDE / 2, i << 8 | 0xffu);
}

static void test_parallax(Scene *scene, const void *data)
{
    write_quarters(scene, "q.png");
    TpEntity layer = add_at(scene, TP_ID(Parallax), 0, 0);
    TpEntity cloud = add(scene, "Square", WHITE, (TpRect){0, 20, 2, 2});
    tp_set_parent(scene->world, cloud, layer, NULL);
    TpEntity sky = add(scene, "q.png", WHITE, (TpRect){0, 0, 8, 8});
    *tp_add(scene->world, sky, Parallax) = (Parallax){{0.25f, 1}, .repeat_x = true};
    tp_get(scene->world, scene->camera, Transform)->position.x = 40;
    draw(scene, NULL);
    assert_at(-20, 20, WHITE);
    g_assert_cmpuint(pick(scene, 20, 20), ==, cloud);

    tp_get(scene->world, scene->camera, Transform)->position.x = 4004;
    draw(scene, NULL);
    for (int x = -SIDE / 2; x < SIDE / 2; x++)
        assert_at(x, 0, (x + 1001) & 4 ? RED : GREEN);
    assert_at(0, 5, BLACK);
    g_assert_cmpuint(pick(scene, 4004, 0), ==, sky);

    /* Hundreds of copies to a row, turned. */
    tp_get(scene->world, scene->camera, Transform)->position.x = 0;
    *tp_get(scene->world, sky, Sprite) = (Sprite){.size = {0.125f, 8}, .color = color_of(BLUE)};
    tp_get(scene->world, sky, Transform)->rotation = 45;
    draw(scene, NULL);
    for (int i = -SIDE / 2; i < SIDE / 2; i++)
        assert_at(i, i, BLUE);
    assert_at(20, 0, BLACK);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD("/pictures/shapes", test_shapes);
    ADD("/pictures/transforms", test_transforms);
    ADD("/pictures/default-cameras", test_default_cameras);
    ADD("/pictures/order", test_order);
    ADD("/pictures/culling", test_culling);
    ADD("/pictures/textures", test_textures);
    ADD("/pictures/names", test_names);
    ADD("/pictures/missing", test_missing);
    ADD("/pictures/hook", test_hook);
    ADD("/pictures/screenshot", test_screenshot);
    ADD("/pictures/pivot-and-flip", test_pivot_and_flip);
    ADD("/pictures/blending-and-smoothing", test_blending_and_smoothing);
    ADD("/pictures/order-within-a-layer", test_order_within_a_layer);
    ADD("/pictures/hidden", test_hidden);
    ADD("/pictures/many-textures", test_many_textures);
    ADD("/pictures/more-names-than-places", test_more_names_than_places);
    ADD("/pictures/a-sprite-for-each-pixel", test_a_sprite_for_each_pixel);
    ADD("/pictures/parallax", test_parallax);
    return run_device_tests();
}

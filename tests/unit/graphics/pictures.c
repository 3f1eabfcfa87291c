/* Draws small worlds and looks at particular pixels. */
#include "platform/platform.h"
#include "render/image.h"
#include "render/pick.h"
#include "render/renderer.h"
#include "render/textures.h"

#include <tephra/files.h>

#define SIDE 64

/* As 0xRRGGBBAA. */
#define RED 0xff0000ffu
#define GREEN 0x00ff00ffu
#define BLUE 0x0000ffffu
#define WHITE 0xffffffffu
#define BLACK 0x000000ffu
#define MAGENTA 0xff00ffffu

static TpDevice *device;

typedef struct {
    const char *project;
    TpStore *store;
    TpWorld *world;
    TpEntity camera;
    TpRenderer *renderer;
    TpCanvas *canvas;
    uint8_t pixels[SIDE][SIDE][4];
} Scene;

static TpColor color_of(uint32_t value)
{
    return (TpColor){value >> 24, value >> 16, value >> 8, value};
}

static void set_up(Scene *scene, const void *data)
{
    scene->project = g_get_user_data_dir();
    scene->store = tp_store_new(0, NULL);
    scene->world = tp_world_new(scene->store, NULL);
    scene->camera = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Camera)));
    tp_get(scene->world, scene->camera, Camera)->background = color_of(BLACK);
    scene->renderer = tp_renderer_new(device, scene->project, NULL);
    scene->canvas = tp_canvas_new(device);
}

static void tear_down(Scene *scene, const void *data)
{
    tp_canvas_free(scene->canvas);
    tp_renderer_free(scene->renderer);
    tp_world_free(scene->world);
    tp_store_free(scene->store);
}

static TpEntity add(Scene *scene, const char *texture, uint32_t color, TpRect place)
{
    TpEntity entity = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Sprite)));
    tp_get(scene->world, entity, Transform)->position = (TpVec2){place.x, place.y};
    *tp_get(scene->world, entity, Sprite) = (Sprite){
        tp_text(scene->store, texture), {place.width, place.height}, .color = color_of(color)};
    return entity;
}

static void draw(Scene *scene, const TpDrawHook *hook)
{
    g_autoptr(GError) error = NULL;
    tp_update_transforms(scene->world);
    TpCamera camera = tp_view_camera(scene->world, (TpIVec2){0}, (TpIVec2){SIDE, SIDE});
    tp_renderer_draw(scene->renderer, scene->canvas, &(TpPicture){scene->world, &camera, hook},
                     &error);
    g_assert_no_error(error);
    g_assert_true(tp_canvas_read(scene->canvas, &scene->pixels[0][0][0], NULL));
}

/* The pixel that is `x` to the right of the middle and `y` above it. */
static uint32_t at(const Scene *scene, int x, int y)
{
    const uint8_t *pixel = scene->pixels[SIDE / 2 - 1 - y][SIDE / 2 + x];
    return (uint32_t)pixel[2] << 24 | pixel[1] << 16 | pixel[0] << 8 | pixel[3];
}

#define assert_at(x, y, color) g_assert_cmphex(at(scene, x, y), ==, color)

static TpEntity pick(const Scene *scene, float x, float y)
{
    return tp_pick(scene->world, (TpVec2){x, y}, (TpVec2){0}, scene->project);
}

/* Red and green over blue and half-clear white. */
static void write_quarters(const Scene *scene, const char *name)
{
    g_autofree TpImage *image = tp_image_new((TpIVec2){2, 2}, NULL);
    const uint32_t colors[] = {RED, GREEN, BLUE, 0xffffff80};
    for (int i = 0; i < 4; i++)
        image->pixels[i] = color_of(colors[i]);
    g_autofree char *path = g_build_filename(scene->project, name, NULL);
    g_assert_true(tp_image_save_png(image, path, NULL));
}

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
    g_assert_true(camera.centre_x == 50 && camera.centre_y == 25 && camera.zoom == 4);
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
    static const char vast[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\1\0\0\0\1\0\0";
    g_autofree char *broken_path = g_build_filename(scene->project, "assets/broken.png", NULL);
    g_autofree char *vast_path = g_build_filename(scene->project, "assets/vast.png", NULL);
    g_assert_true(tp_file_save(broken_path, "not an image", 12, NULL));
    g_assert_true(tp_file_save(vast_path, vast, sizeof vast, NULL));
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
    g_autoptr(TpPipeline) pipeline = tp_graphics_pipeline_new(device, &desc, NULL);
    g_autoptr(TpTexture) texture = tp_texture_new(
        device, &(TpTextureDesc){.size = {1, 1}, .pixels = &(uint32_t){WHITE}}, NULL);
    g_autoptr(TpSampler) sampler = tp_sampler_new(device, &(TpSamplerDesc){0}, NULL);
    g_autoptr(TpDescriptorSet) white = tp_descriptor_set_new(
        device, &(TpDescriptorSetDesc){.bindings[0] = {.texture = texture, .sampler = sampler}},
        NULL);
    g_autoptr(TpBuffer) tint =
        tp_buffer_new(device, &(TpBufferDesc){.size = 4, .usage = TP_BUFFER_VERTEX}, NULL);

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

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_setenv("MESA_SHADER_CACHE_DISABLE", "true", true); /* there is no home folder to keep it in */
    g_autoptr(GError) error = NULL;
    g_autoptr(TpPlatform) platform = tp_platform_new(&(TpPlatformDesc){.headless = true}, NULL);
    device = tp_platform_device(platform, &error);
    g_assert_no_error(error);

#define ADD(path, test) g_test_add(path, Scene, NULL, set_up, test, tear_down)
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
    return g_test_run();
}

/* Lights, shading, bloom and the heat view: small scenes, and particular pixels of their pictures.
 * Unless a test moves the camera, a cell is two pixels wide and the grid fills the frame. */
#include "devices.h"
#include "render/effects/heat-legend.h"
#include "render/renderer.h"
#include "sand/draw.h"

#include <tephra/light.h>
#include <tephra/view.h>

#define CELLS 96
#define SIDE (2 * CELLS)

static const TpColor black = {0, 0, 0, 255};
static const TpColor grey = {100, 100, 100, 255};
static const TpColor white = {255, 255, 255, 255};

static TpStore *store;
static TpMaterialTables *tables;

typedef struct {
    TpWorld *world;
    TpEntity settings; /* has the Camera, and any Lighting */
    TpSand *sand;
    TpCamera camera;
    TpDrawList *marks;
    TpRenderer *renderer;
    TpSandDrawer *drawer;
    TpCanvas *canvas;
    uint8_t pixels[SIDE][SIDE][4];
} Scene;

static void make_sand(Scene *scene, TpSandBackend backend)
{
    tp_sand_free(scene->sand);
    scene->sand = tp_sand_new(&(TpSandDesc){.size = {CELLS, CELLS},
                                            .backend = backend,
                                            .device = current_device(),
                                            .tables = tables},
                              NULL);
}

static void set_up(Scene *scene, const void *data)
{
    scene->renderer = tp_renderer_new(current_device(), NULL, NULL);
    scene->drawer = tp_sand_drawer_new(current_device(), NULL);
    scene->world = tp_world_new(store, NULL);
    scene->settings = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Camera)));
    tp_get(scene->world, scene->settings, Camera)->background = grey;
    scene->camera = (TpCamera){CELLS / 2.0, CELLS / 2.0, 2, {SIDE, SIDE}};
    scene->marks = tp_draw_list_new();
    scene->canvas = tp_canvas_new(current_device());
    make_sand(scene, TP_SAND_CPU);
}

static void tear_down(Scene *scene, const void *data)
{
    tp_canvas_free(scene->canvas);
    tp_draw_list_free(scene->marks);
    tp_sand_free(scene->sand);
    tp_world_free(scene->world);
    tp_sand_drawer_free(scene->drawer);
    tp_renderer_free(scene->renderer);
}

/* With no haze or bloom, so that a pixel is its colour times its light. */
static Lighting *set_ambient(Scene *scene, TpColor ambient)
{
    Lighting *lighting = tp_add(scene->world, scene->settings, Lighting);
    *lighting = (Lighting){ambient, .glow = 1, .bloom_threshold = 1};
    return lighting;
}

static TpEntity add_light(Scene *scene, float x, float y, TpColor color, float radius)
{
    TpEntity entity = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Light)));
    tp_get(scene->world, entity, Transform)->position = (TpVec2){x, y};
    *tp_get(scene->world, entity, Light) = (Light){color, radius, 1, 360, true};
    return entity;
}

static Sprite *add_square(Scene *scene, float x, float y, TpColor color)
{
    TpEntity entity = tp_create(scene->world, TP_TYPES(TP_ID(Transform), TP_ID(Sprite)));
    tp_get(scene->world, entity, Transform)->position = (TpVec2){x, y};
    Sprite *sprite = tp_get(scene->world, entity, Sprite);
    sprite->size = (TpVec2){8, 8};
    sprite->color = color;
    return sprite;
}

static void fill(Scene *scene, const char *material, int x, int y, int width, int height)
{
    TpSandRect rect = {x, y, width, height};
    g_assert_true(tp_sand_fill(scene->sand, material, &rect, NULL, NULL));
}

static void fill_at(Scene *scene, const char *material, TpSandRect rect, double celsius)
{
    g_assert_true(tp_sand_fill(scene->sand, material, &rect, &celsius, NULL));
}

static void draw_look(Scene *scene, TpLook look)
{
    g_autoptr(GError) error = NULL;
    TpDrawHook hook = {0};
    if (scene->sand)
        hook = tp_sand_drawer_hook(scene->drawer, scene->sand);
    TpPicture picture = {scene->world, &scene->camera, &hook, .overlays = {scene->marks},
                         .look = look};
    tp_renderer_draw(scene->renderer, scene->canvas, &picture, &error);
    g_assert_no_error(error);
    g_assert_true(tp_canvas_read(scene->canvas, &scene->pixels[0][0][0], NULL));
}

static void draw(Scene *scene, TpEffectsLevel level)
{
    draw_look(scene, (TpLook){level});
}

static TpColor pixel_at(const Scene *scene, int column, int row)
{
    const uint8_t *pixel = scene->pixels[row][column];
    return (TpColor){pixel[2], pixel[1], pixel[0], pixel[3]};
}

/* Of the middle of a cell. */
static TpColor at(const Scene *scene, int x, int y)
{
    TpVec2 pixel = tp_camera_to_frame(&scene->camera, (TpVec2){x + 0.5f, y + 0.5f});
    return pixel_at(scene, pixel.x, pixel.y);
}

#define assert_near(color, red, green, blue, tolerance)                   \
    do {                                                                  \
        TpColor seen = (color);                                           \
        g_assert_cmpfloat_with_epsilon(seen.r, red, (tolerance) + 0.5);   \
        g_assert_cmpfloat_with_epsilon(seen.g, green, (tolerance) + 0.5); \
        g_assert_cmpfloat_with_epsilon(seen.b, blue, (tolerance) + 0.5);  \
    } while (0)

static int greatest_difference(const Scene *scene, const uint8_t *other)
{
    int greatest = 0;
    for (size_t i = 0; i < sizeof scene->pixels; i++)
        greatest = MAX(greatest, abs(((const uint8_t *)scene->pixels)[i] - other[i]));
    return greatest;
}

static uint8_t *copy_pixels(const Scene *scene)
{
    return g_memdup2(scene->pixels, sizeof scene->pixels);
}

static void make_varied(Scene *scene)
{
    fill(scene, "rock", 0, 0, CELLS, 12);
    fill(scene, "water", 0, 12, 40, 25);
    fill(scene, "lava", 60, 12, 30, 10);
    fill(scene, "steam", 10, 60, 12, 12);
    fill(scene, "glass", 50, 50, 4, 20);
    fill(scene, "fire", 70, 60, 6, 6);
    add_square(scene, 45, 30, white);
}

static void test_unlit(Scene *scene, const void *data)
{
    make_varied(scene);
    draw(scene, TP_EFFECTS_OFF);
    g_autofree uint8_t *plain = copy_pixels(scene);
    draw(scene, TP_EFFECTS_LOW);
    g_assert_cmpint(greatest_difference(scene, plain), ==, 0);

    add_light(scene, 40, 40, white, 50);
    set_ambient(scene, black)->glow = 0;
    draw(scene, TP_EFFECTS_OFF);
    g_assert_cmpint(greatest_difference(scene, plain), ==, 0);
    tp_get(scene->world, scene->settings, Lighting)->least_effects = TP_LIT_FROM_MEDIUM;
    draw(scene, TP_EFFECTS_LOW);
    g_assert_cmpint(greatest_difference(scene, plain), ==, 0);
    draw(scene, TP_EFFECTS_MEDIUM);
    assert_near(at(scene, 2, 93), 0, 0, 0, 0);
}

static void test_ambient(Scene *scene, const void *data)
{
    fill(scene, "chalk", 10, 10, 1, 1);
    add_square(scene, 30, 30, (TpColor){200, 200, 200, 255});
    add_square(scene, 50, 30, (TpColor){0, 0, 200, 255})->blend = TP_BLENDING_ADD;
    tp_draw_rect(scene->marks, (TpRect){66, 26, 8, 8}, white, (TpColor){0});
    set_ambient(scene, (TpColor){255, 128, 0, 255});
    for (int behind = 0; behind < 2; behind++) {
        if (behind)
            add_square(scene, 30, 60, white)->layer = -1;
        for (int level = TP_EFFECTS_LOW; level <= TP_EFFECTS_HIGH; level++) {
            draw(scene, level);
            assert_near(at(scene, 80, 80), 100, 50, 0, 1);
            assert_near(at(scene, 30, 30), 200, 100, 0, 1);
            assert_near(at(scene, 10, 10), 200, 100, 0, level == TP_EFFECTS_LOW ? 1 : 10);
            assert_near(at(scene, 50, 30), 100, 50, 200, 1);
            assert_near(at(scene, 70, 30), 255, 255, 255, 0);
            g_assert_cmpfloat_with_epsilon(at(scene, 30, 60).r, behind ? 255 : 100, 1.5);
        }
    }
}

static void test_light(Scene *scene, const void *data)
{
    g_clear_pointer(&scene->sand, tp_sand_free);
    set_ambient(scene, black);
    TpEntity light = add_light(scene, 20.5f, 20.5f, (TpColor){255, 0, 0, 255}, 60);
    add_square(scene, 20, 50, white);
    for (int level = TP_EFFECTS_LOW; level <= TP_EFFECTS_HIGH; level++) {
        /* Halfway out, the light is 0.75 / sqrt(4.5) of that in the middle. */
        draw(scene, level);
        assert_near(at(scene, 50, 20), 35, 0, 0, 1);
        assert_near(at(scene, 20, 50), 90, 0, 0, 3);
        assert_near(at(scene, 70, 70), 0, 0, 0, 0);
    }

    tp_get(scene->world, light, Light)->intensity = 4;
    add_light(scene, 80.5f, 20.5f, (TpColor){0, 0, 255, 255}, 60);
    draw(scene, TP_EFFECTS_HIGH);
    assert_near(at(scene, 50, 20), 71, 0, 35, 1);
    tp_add(scene->world, light, Hidden);
    draw(scene, TP_EFFECTS_HIGH);
    assert_near(at(scene, 50, 20), 0, 0, 35, 1);

    tp_get(scene->world, scene->settings, Camera)->background = black;
    tp_get(scene->world, scene->settings, Lighting)->haze = 1;
    draw(scene, TP_EFFECTS_HIGH);
    assert_near(at(scene, 50, 20), 0, 0, 25, 1);
}

static void test_cone(Scene *scene, const void *data)
{
    set_ambient(scene, black);
    TpEntity light = add_light(scene, 48.5f, 48.5f, white, 60);
    tp_get(scene->world, light, Light)->cone = 60;
    tp_get(scene->world, light, Transform)->rotation = 90;
    for (int level = TP_EFFECTS_LOW; level <= TP_EFFECTS_HIGH; level++) {
        draw(scene, level);
        assert_near(at(scene, 48, 78), 35, 35, 35, 1);
        assert_near(at(scene, 76, 68), 0, 0, 0, 0);
        assert_near(at(scene, 48, 18), 0, 0, 0, 0);
    }
    *tp_get(scene->world, light, Transform) = (Transform){{48.5f, 48.5f}, {-1, 1}};
    draw(scene, TP_EFFECTS_LOW);
    assert_near(at(scene, 18, 48), 35, 35, 35, 1);
    assert_near(at(scene, 78, 48), 0, 0, 0, 0);
}

static void test_shadows(Scene *scene, const void *data)
{
    set_ambient(scene, black);
    TpEntity light = add_light(scene, 48.5f, 48.5f, white, 60);
    fill(scene, "chalk", 60, 38, 1, 20);
    fill(scene, "chalk", 0, 38, 34, 20);
    for (int i = 0; i < 10; i++)
        fill(scene, "chalk", 53 + i, 34 + i / 3, 1, 1);
    add_square(scene, 80, 48, white);
    for (int level = TP_EFFECTS_LOW; level <= TP_EFFECTS_HIGH; level++) {
        draw(scene, level);
        assert_near(at(scene, 48, 78), 35, 35, 35, 1);
        g_assert_cmpint(at(scene, 72, 48).r, <, 12); /* behind a wall one cell thick */
        g_assert_cmpint(at(scene, 80, 48).r, <, 24); /* a sprite there */
        g_assert_cmpint(at(scene, 66, 24).r, <, 12); /* behind a staircase */
        g_assert_cmpint(at(scene, 33, 48).r, >, 70); /* a wall's face */
        g_assert_cmpint(at(scene, 6, 48).r, <, 5);   /* and its inside */
    }

    tp_get(scene->world, light, Light)->shadows = false;
    draw(scene, TP_EFFECTS_LOW);
    assert_near(at(scene, 78, 48), 90, 90, 90, 3);
}

static void test_tinted_shadow(Scene *scene, const void *data)
{
    set_ambient(scene, black);
    add_light(scene, 20.5f, 48.5f, white, 150);
    fill(scene, "water", 30, 30, 30, 36);
    draw(scene, TP_EFFECTS_HIGH);
    TpColor beyond = at(scene, 70, 48);
    g_assert_cmpint(beyond.r, >, 20);
    g_assert_cmpint(beyond.b, >, beyond.r + 10);
}

/* Neither the lamp nor the wall has ever been in view. */
static void test_shadow_from_afar(Scene *scene, const void *data)
{
    tp_sand_free(scene->sand);
    scene->sand = tp_sand_new(&(TpSandDesc){.size = {500, CELLS}, .tables = tables}, NULL);
    set_ambient(scene, black);
    add_light(scene, 480, 48, white, 2000);
    fill(scene, "chalk", 400, 48, 3, 48);
    draw(scene, TP_EFFECTS_LOW);
    g_assert_cmpint(at(scene, 48, 8).r, >, 55);
    g_assert_cmpint(at(scene, 48, 88).r, <, 5);
}

/* More than share a shadow map, and some without shadows among them. */
static void test_many_lights(Scene *scene, const void *data)
{
    set_ambient(scene, black);
    for (int i = 0; i < 36; i++) {
        int x = 8 + i % 6 * 16;
        int y = 8 + i / 6 * 16;
        TpEntity light = add_light(scene, x + 0.5f, y + 0.5f, white, 8);
        tp_get(scene->world, light, Light)->shadows = i % 5 != 0;
        if (i % 2)
            fill(scene, "chalk", x + 2, y - 4, 2, 9);
    }
    draw(scene, TP_EFFECTS_HIGH);
    for (int i = 0; i < 36; i++) {
        bool blocked = i % 2 && i % 5 != 0;
        g_assert_cmpint(at(scene, 8 + i % 6 * 16, 8 + i / 6 * 16).r, >, 75);
        g_assert_cmpint(at(scene, 13 + i % 6 * 16, 8 + i / 6 * 16).r < 10, ==, blocked);
    }
}

static void test_odd_lights(Scene *scene, const void *data)
{
    set_ambient(scene, grey);
    add_light(scene, NAN, 0, white, 50);
    add_light(scene, INFINITY, 0, white, INFINITY);
    add_light(scene, 48, 48, white, NAN);
    add_light(scene, 48, 48, white, -5);
    tp_get(scene->world, add_light(scene, 48, 48, white, 50), Light)->intensity = NAN;
    tp_get(scene->world, add_light(scene, 48, 48, white, 50), Light)->cone = 0;
    const TpCamera cameras[] = {
        scene->camera,
        {48, 48, TP_MIN_ZOOM, {SIDE, SIDE}},
        {48, 48, TP_MAX_ZOOM, {SIDE, SIDE}},
        {3e30, -3e30, 2, {SIDE, SIDE}},
        {48, 48, 2, {1, 1}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cameras); i++) {
        scene->camera = cameras[i];
        tp_get(scene->world, scene->settings, Lighting)->bloom = 1;
        draw(scene, TP_EFFECTS_HIGH);
        assert_near(pixel_at(scene, 0, 0), 39, 39, 39, 1);
    }
}

static void test_glow(Scene *scene, const void *data)
{
    set_ambient(scene, black);
    fill(scene, "lava", 36, 36, 24, 24);
    fill(scene, "chalk", 66, 0, 3, CELLS);
    fill_at(scene, "metal", (TpSandRect){88, 2, 2, 2}, 1100);
    add_square(scene, 48, 70, white);
    for (int level = TP_EFFECTS_LOW; level <= TP_EFFECTS_HIGH; level++) {
        draw(scene, level);
        g_assert_cmpint(at(scene, 48, 48).r, >, 200);
        g_assert_cmpint(at(scene, 88, 2).r, >, 200);
        TpColor beside = at(scene, 16, 48);
        g_assert_cmpint(beside.r, >, 30);
        g_assert_cmpint(beside.r, >, 2 * beside.b);
        g_assert_cmpint(at(scene, 48, 70).r, >, 120);
        g_assert_cmpint(at(scene, 79, 48).r, <, beside.r / 4); /* as near, but behind the wall */
    }
    tp_get(scene->world, scene->settings, Lighting)->glow = 0;
    draw(scene, TP_EFFECTS_HIGH);
    assert_near(at(scene, 16, 48), 0, 0, 0, 0);
    g_assert_cmpint(at(scene, 48, 48).r, >, 200);
}

static void test_bloom(Scene *scene, const void *data)
{
    tp_get(scene->world, scene->settings, Camera)->background = black;
    Lighting *lighting = set_ambient(scene, white);
    lighting->glow = 0;
    lighting->bloom = 1;
    add_square(scene, 80, 80, white);
    tp_draw_rect(scene->marks, (TpRect){22, 10, 4, 4}, black, (TpColor){0});
    draw(scene, TP_EFFECTS_HIGH);
    assert_near(at(scene, 86, 80), 0, 0, 0, 0);
    lighting->bloom_threshold = 0.5f;
    draw(scene, TP_EFFECTS_HIGH);
    g_assert_cmpint(at(scene, 85, 80).b, >, 15);

    lighting->bloom_threshold = 1;
    fill(scene, "lava", 10, 10, 10, 10);
    for (int level = TP_EFFECTS_LOW; level <= TP_EFFECTS_HIGH; level++) {
        draw(scene, level);
        g_assert_cmpint(at(scene, 22, 17).r > 15, ==, level != TP_EFFECTS_LOW);
        g_assert_cmpint(at(scene, 22, 17).r, >=, 2 * at(scene, 40, 17).r);
        assert_near(at(scene, 23, 12), 0, 0, 0, 0); /* the overlay comes after */
    }
}

static void test_shading(Scene *scene, const void *data)
{
    tp_get(scene->world, scene->settings, Camera)->background = black;
    fill(scene, "water", 0, 0, 30, 60);
    fill(scene, "chalk", 40, 20, 50, 50);
    fill(scene, "steam", 10, 80, 8, 8);
    draw(scene, TP_EFFECTS_LOW);
    assert_near(at(scene, 65, 69), 200, 200, 200, 0);
    assert_near(at(scene, 19, 84), 0, 0, 0, 0);

    draw(scene, TP_EFFECTS_MEDIUM);
    g_assert_cmpint(at(scene, 10, 59).g, >, at(scene, 10, 55).g + 15); /* the surface */
    g_assert_cmpint(at(scene, 10, 55).g, >, at(scene, 10, 5).g + 30);  /* the depths */
    g_assert_cmpint(at(scene, 65, 69).r, >, 230);                      /* a top face */
    g_assert_cmpint(at(scene, 65, 20).r, <, 180);                      /* an underside */
    g_assert_cmpint(at(scene, 65, 45).r, <, 160);                      /* the inside */
    g_assert_cmpint(at(scene, 19, 84).b, >, 15);                       /* a cloud's soft edge */
    g_assert_cmpint(at(scene, 19, 84).b, <, at(scene, 14, 84).b);
    assert_near(at(scene, 30, 84), 0, 0, 0, 0);

    /* What is behind shows through water and steam, but not through a solid. */
    TpColor before[] = {at(scene, 10, 55), at(scene, 14, 84), at(scene, 65, 45)};
    tp_get(scene->world, scene->settings, Camera)->background = (TpColor){255, 0, 0, 255};
    draw(scene, TP_EFFECTS_MEDIUM);
    g_assert_cmpint(at(scene, 10, 55).r, >, before[0].r + 50);
    g_assert_cmpint(at(scene, 14, 84).r, >, before[1].r + 50);
    g_assert_cmpint(at(scene, 65, 45).r, ==, before[2].r);
}

static void test_heat(Scene *scene, const void *data)
{
    set_ambient(scene, black);
    const int degrees[] = {-76, 20, 68, 148, 532, 1300, 3500};
    const TpColor colors[] = {{150, 235, 255}, {22, 22, 44},   {96, 30, 140},  {196, 44, 112},
                              {250, 110, 36},  {255, 212, 64}, {255, 255, 255}};
    for (size_t i = 0; i < G_N_ELEMENTS(degrees); i++)
        fill_at(scene, "smoke", (TpSandRect){10 * i, 80, 10, 10}, degrees[i]);
    fill(scene, "chalk", 0, 60, 10, 10);
    draw(scene, TP_EFFECTS_OFF); /* so that the traits start out of date */
    tp_draw_heat_legend(scene->marks, &scene->camera);
    draw_look(scene, (TpLook){TP_EFFECTS_OFF, .heat = true});
    for (size_t i = 0; i < G_N_ELEMENTS(degrees); i++)
        assert_near(at(scene, 10 * i + 5, 85), colors[i].r, colors[i].g, colors[i].b, 2);
    assert_near(at(scene, 5, 65), 43, 43, 63, 1);

    /* The scale is 132 pixels wide from the 30th, for 256 levels; 148 °C is level 112. */
    assert_near(pixel_at(scene, 30 + 132 * 112 / 256, SIDE - 45), 196, 44, 112, 6);
}

/* Neither a move by whole cells nor the zoom's way of drawing changes what a cell looks like. */
static void test_steady(Scene *scene, const void *data)
{
    make_varied(scene);
    set_ambient(scene, grey);
    add_light(scene, 30, 70, white, 80);
    draw(scene, TP_EFFECTS_LOW);
    TpColor before[60];
    for (int i = 0; i < 60; i++)
        before[i] = at(scene, 20 + i, 70 - i);
    scene->camera.center_x += 3;
    scene->camera.center_y -= 5;
    draw(scene, TP_EFFECTS_LOW);
    for (int i = 0; i < 60; i++)
        assert_near(at(scene, 20 + i, 70 - i), before[i].r, before[i].g, before[i].b, 2);
    scene->camera.zoom = 1;
    draw(scene, TP_EFFECTS_LOW);
    assert_near(at(scene, 75, 15), before[55].r, before[55].g, before[55].b, 4);
}

/* Each sand on each graphics back end gives the picture that the first did. */
static void test_same(Scene *scene, const void *data)
{
    static uint8_t first[sizeof scene->pixels];
    static bool has_first;
    Lighting *lighting = set_ambient(scene, grey);
    lighting->haze = 0.3f;
    lighting->bloom = 1;
    add_light(scene, 30, 70, white, 80);
    for (TpSandBackend backend = TP_SAND_CPU; backend <= TP_SAND_GPU; backend++) {
        make_sand(scene, backend);
        make_varied(scene);
        draw(scene, TP_EFFECTS_HIGH);
        if (!has_first)
            memcpy(first, scene->pixels, sizeof first);
        has_first = true;
        g_assert_cmpint(greatest_difference(scene, first), <=, 3);
    }
}

/* The built-in materials, and a solid of one even colour. */
static TpMaterialTables *make_tables(void)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpMaterials) materials = tp_materials_load(NULL, diagnostics);
    g_autoptr(JsonNode) chalk = tp_json_from_text(
        "{\"name\": \"chalk\", \"color\": [200, 200, 200], \"colorVariation\": 0}", -1, NULL);
    g_assert_true(tp_materials_set(materials, chalk, NULL));
    return tp_materials_compile(materials);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    store = tp_store_new(0, NULL);
    tables = make_tables();

#define ADD(name, test) ADD_ON_BOTH("/lighting/" name, Scene, set_up, test, tear_down)
    ADD("unlit", test_unlit);
    ADD("ambient", test_ambient);
    ADD("light", test_light);
    ADD("cone", test_cone);
    ADD("shadows", test_shadows);
    ADD("tinted-shadow", test_tinted_shadow);
    ADD("shadow-from-afar", test_shadow_from_afar);
    ADD("many-lights", test_many_lights);
    ADD("odd-lights", test_odd_lights);
    ADD("glow", test_glow);
    ADD("bloom", test_bloom);
    ADD("shading", test_shading);
    ADD("heat", test_heat);
    ADD("steady", test_steady);
    ADD("same", test_same);
    int status = run_device_tests();
    tp_material_tables_unref(tables);
    tp_store_free(store);
    return status;
}

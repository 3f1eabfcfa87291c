/* Shapes, lines, text, tile maps, particles and debug drawing. */
#include "scene.h"

#include <tephra/files.h>
#include <tephra/shapes.h>
#include <tephra/text.h>
#include <tephra/tilemap.h>

#define MONOSPACED_FONT "/usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf"

#define LIST(Type, ...) tp_list(scene->store, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

static void test_shapes(Scene *scene, const void *data)
{
    TpEntity entity = add_at(scene, TP_ID(Shape), 0, 0);
    Shape *shape = tp_get(scene->world, entity, Shape);
    *shape = (Shape){30, 0, color_of(RED), color_of(GREEN), 4};
    draw(scene, NULL);
    assert_at(0, 24, RED);
    assert_at(0, 27, GREEN);
    assert_at(-20, -20, GREEN);
    assert_at(-23, -23, BLACK);
    g_assert_cmpuint(pick(scene, 20, 20), ==, entity);

    /* Its foot is half the radius down, and the outline is as wide there as it was. */
    shape->sides = 3;
    shape->fill.a = 0;
    draw(scene, NULL);
    assert_at(0, 25, GREEN);
    assert_at(0, -11, BLACK);
    assert_at(0, -12, GREEN);
    assert_at(0, -15, GREEN);
    assert_at(0, -16, BLACK);
    assert_at(20, 10, BLACK);
    g_assert_cmpuint(pick(scene, 0, 28), ==, entity);
    g_assert_cmpuint(pick(scene, 0, -16), ==, 0);

    *shape = (Shape){10 * G_SQRT2, 4, color_of(BLUE)};
    tp_get(scene->world, entity, Transform)->rotation = 45;
    draw(scene, NULL);
    assert_at(9, 9, BLUE);
    assert_at(10, 0, BLACK);
}

static void test_lines(Scene *scene, const void *data)
{
    TpEntity entity = add_at(scene, TP_ID(Line), -10, -10);
    Line *line = tp_get(scene->world, entity, Line);
    *line = (Line){LIST(TpVec2, {0, 0}, {20, 0}, {20, 20}), 4, color_of(RED)};
    draw(scene, NULL);
    assert_at(0, -12, RED);
    assert_at(0, -13, BLACK);
    assert_at(11, 0, RED);
    assert_at(-11, -10, RED);
    assert_at(0, 0, BLACK);
    g_assert_cmpuint(pick(scene, 0, 0), ==, 0);
    line->closed = true;
    draw(scene, NULL);
    assert_at(0, 0, RED);
    g_assert_cmpuint(pick(scene, 0, 0), ==, entity);
}

static TpRect show(Scene *scene, Text *text, const char *string)
{
    text->text = tp_text(scene->store, string);
    draw(scene, NULL);
    return inked(scene);
}

static void test_text(Scene *scene, const void *data)
{
    TpEntity entity = add_at(scene, TP_ID(Text), 0, 0);
    Text *text = tp_get(scene->world, entity, Text);
    text->color = color_of(GREEN);
    TpRect block = show(scene, text, "█");
    assert_at(0, 0, GREEN);
    g_assert_cmpfloat_with_epsilon(block.x + block.width / 2, 0, 1.1);
    g_assert_cmpfloat_with_epsilon(block.y + block.height / 2, 0, 1.1);
    g_assert_cmpuint(pick(scene, 0, 0), ==, entity);
    g_assert_cmpuint(pick(scene, 0, 12), ==, 0);

    /* One character in two bytes, with a mark above. */
    TpRect plain = show(scene, text, "Z");
    g_assert_cmpfloat(show(scene, text, "Z\u00adZ").width, ==, show(scene, text, "ZZ").width);
    TpRect marked = show(scene, text, "Ż");
    g_assert_cmpfloat(marked.width, ==, plain.width);
    g_assert_cmpfloat(marked.y, ==, plain.y);
    g_assert_cmpfloat(marked.height, >, plain.height + 1);
    g_assert_cmpfloat(show(scene, text, "\xff\r\x01").width, >, 0);

    text->align = TP_ALIGN_RIGHT;
    text->anchor = TP_ANCHOR_BOTTOM;
    TpRect corner = show(scene, text, "█");
    g_assert_cmpfloat_with_epsilon(corner.x + corner.width, 0, 1.1);
    g_assert_cmpfloat_with_epsilon(corner.y, 0, 1.1);

    text->anchor = TP_ANCHOR_MIDDLE;
    TpRect broken = show(scene, text, "ab\ncd");
    text->wrap_width = 30;
    TpRect wrapped = show(scene, text, "ab  cd");
    g_assert_cmpmem(&wrapped, sizeof wrapped, &broken, sizeof broken);
    g_assert_cmpfloat(show(scene, text, "abcdef").width, <=, 30);
}

/* Zoomed, it has the glyphs of the larger size, and not the small ones blown up. */
static void test_text_stays_sharp(Scene *scene, const void *data)
{
    Text *text = tp_get(scene->world, add_at(scene, TP_ID(Text), 0, 0), Text);
    text->size = 40;
    show(scene, text, "Hg");
    g_autofree void *large = g_memdup2(scene->pixels, sizeof scene->pixels);
    text->size = 10;
    tp_get(scene->world, scene->camera, Camera)->zoom = 4;
    draw(scene, NULL);
    g_assert_cmpmem(large, sizeof scene->pixels, scene->pixels, sizeof scene->pixels);
}

static void test_fonts(Scene *scene, const void *data)
{
    if (!g_file_test(MONOSPACED_FONT, G_FILE_TEST_EXISTS)) {
        g_test_skip("it needs " MONOSPACED_FONT);
        return;
    }
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_passed();
        g_test_trap_assert_stderr("*font 'junk': assets/junk.ttf: it is not a TrueType*");
        g_test_trap_assert_stderr_unmatched("*'junk'*'junk'*");
        return;
    }
    g_autoptr(GBytes) font = tp_file_read(MONOSPACED_FONT, 1 << 24, NULL);
    g_autofree char *path = g_build_filename(scene->project, "assets/fonts/mono.ttf", NULL);
    g_autofree char *junk = g_build_filename(scene->project, "assets/junk.ttf", NULL);
    tp_file_save(path, g_bytes_get_data(font, NULL), g_bytes_get_size(font), NULL);
    tp_file_save(junk, "junk", 4, NULL);

    Text *text = tp_get(scene->world, add_at(scene, TP_ID(Text), 0, 0), Text);
    float narrow = show(scene, text, "iiii").width;
    text->font = tp_text(scene->store, "mono");
    g_assert_cmpfloat(show(scene, text, "iiii").width, >, 2 * narrow);
    text->font = tp_text(scene->store, "junk");
    g_assert_cmpfloat(show(scene, text, "iiii").width, ==, narrow);
    draw(scene, NULL);
}

static Tilemap *add_map(Scene *scene, TpEntity *entity, const char *texture, uint32_t columns,
                        TpList tiles)
{
    *entity = add_at(scene, TP_ID(Tilemap), 0, 0);
    Tilemap *map = tp_get(scene->world, *entity, Tilemap);
    map->texture_name = tp_text(scene->store, texture);
    map->tile_size = (TpIVec2){2, 2};
    map->columns = columns;
    map->tiles = tiles;
    return map;
}

static void test_tiles(Scene *scene, const void *data)
{
    /* A white tile and a tile of quarters, in a margin and with a gap of magenta. */
    const uint32_t X = MAGENTA;
    const uint32_t sheet[] = {X, X,     X,     X, X,    X,     X, /**/
                              X, WHITE, WHITE, X, RED,  GREEN, X, /**/
                              X, WHITE, WHITE, X, BLUE, WHITE, X};
    write_picture(scene, "sheet.png", (TpIVec2){7, 3}, 0, sheet);
    TpEntity entity;
    Tilemap *map =
        add_map(scene, &entity, "sheet.png", 3,
                LIST(uint32_t, 2, 2 | TP_TILE_FLIP_X, 2 | TP_TILE_FLIP_Y, /**/
                     2 | TP_TILE_TRANSPOSE, 2 | TP_TILE_TRANSPOSE | TP_TILE_FLIP_X, 0, 1, 3));
    map->margin = map->spacing = 1;
    draw(scene, NULL);
    const uint32_t top_lefts[] = {RED, GREEN, BLUE, RED, BLUE, BLACK, WHITE, MAGENTA, BLACK};
    for (int i = 0; i < 9; i++)
        assert_at(i % 3 * 2, 5 - i / 3 * 2, top_lefts[i]);
    assert_at(1, 3, BLUE);
    g_assert_cmpuint(pick(scene, 1, 1), ==, entity);
    g_assert_cmpuint(pick(scene, 5, 3), ==, 0);

    TpIVec2 corner = tp_tilemap_locate(scene->world, entity, (TpVec2){5, 1});
    g_assert_true(tp_tilemap_set(scene->store, map, corner, 2));
    g_assert_false(tp_tilemap_set(scene->store, map, (TpIVec2){3, 0}, 2));
    draw(scene, NULL);
    assert_at(4, 1, RED);
}

/* Half clear, so that an overlap shows as well as a gap. */
static void test_tiles_have_no_seams(Scene *scene, const void *data)
{
    write_picture(scene, "sheet.png", (TpIVec2){4, 2}, 0,
                  (uint32_t[]){WHITE, WHITE, RED, RED, WHITE, WHITE, RED, RED});
    enum {
        COLUMNS = 1000
    };
    g_autofree uint32_t *tiles = g_new(uint32_t, COLUMNS * COLUMNS);
    for (int i = 0; i < COLUMNS * COLUMNS; i++)
        tiles[i] = 1;
    TpEntity entity;
    TpList list = tp_list(scene->store, tiles, COLUMNS * COLUMNS * sizeof *tiles);
    add_map(scene, &entity, "sheet.png", COLUMNS, list)->color = color_of(0xffffff80);
    *tp_get(scene->world, entity, Transform) = (Transform){{-0.3f, 0.7f}, {1.1f, 1.3f}};

    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 40; round++) {
        tp_get(scene->world, scene->camera, Transform)->position =
            (TpVec2){g_rand_double_range(random, 50, 2000), g_rand_double_range(random, 50, 2000)};
        tp_get(scene->world, scene->camera, Camera)->zoom = g_rand_double_range(random, 1, 5);
        draw(scene, NULL);
        g_assert_cmpuint(tp_renderer_counts(scene->renderer).quads, <, 32 * 32);
        for (int i = 0; i < SIDE * SIDE; i++)
            assert_at(i % SIDE - SIDE / 2, i / SIDE - SIDE / 2, 0x808080ffu);
    }
}

static void step(Scene *scene, TpSwarms *swarms, int steps)
{
    while (steps--)
        tp_swarms_step(swarms, scene->world);
}

static void test_particles_change_as_they_fly(Scene *scene, const void *data)
{
    g_autoptr(TpSwarms) swarms = tp_swarms_new(1);
    scene->picture.particles = swarms;
    TpEntity entity = add_at(scene, TP_ID(ParticleEmitter), -20, 0);
    *tp_get(scene->world, entity, ParticleEmitter) = (ParticleEmitter){
        .emitting = true,
        .burst = 1,
        .lifetime = {1, 1},
        .speed = {40, 40},
        .colors = LIST(TpColor, color_of(RED), color_of(GREEN), color_of(BLUE)),
        .sizes = LIST(float, 2, 10),
    };
    step(scene, swarms, 1);
    draw(scene, NULL);
    assert_at(-20, 0, RED);
    g_assert_cmpfloat(inked(scene).width, ==, 2);

    tp_destroy(scene->world, entity);
    tp_store_collect(scene->store, true);
    step(scene, swarms, 30);
    draw(scene, NULL);
    assert_at(0, 0, GREEN);
    g_assert_cmpfloat(inked(scene).width, ==, 6);
    step(scene, swarms, 31);
    g_assert_cmpuint(tp_swarms_count(swarms), ==, 0);
}

static void test_particles_are_counted_out(Scene *scene, const void *data)
{
    g_autoptr(TpSwarms) swarms = tp_swarms_new(1);
    ParticleEmitter *emitter =
        tp_get(scene->world, add_at(scene, TP_ID(ParticleEmitter), 0, 0), ParticleEmitter);
    emitter->lifetime = (TpVec2){100, 100};
    emitter->rate = 45;
    emitter->burst = 100;
    emitter->burst_interval = 0.5f;
    step(scene, swarms, 120);
    g_assert_cmpuint(tp_swarms_count(swarms), ==, 90 + 400);
    emitter->emitting = false;
    emitter->pending = 7;
    step(scene, swarms, 60);
    g_assert_cmpuint(tp_swarms_count(swarms), ==, 497);
    emitter->pending = UINT32_MAX;
    step(scene, swarms, 1);
    g_assert_cmpuint(tp_swarms_count(swarms), ==, TP_MAX_EMITTED);
}

static void test_debug_drawing(Scene *scene, const void *data)
{
    g_autoptr(TpDrawList) list = tp_draw_list_new();
    scene->picture.overlays[0] = list;
    tp_get(scene->world, scene->camera, Camera)->zoom = 4;
    TpEntity cover = add(scene, "Square", BLACK, (TpRect){0, 0, 100, 100});
    tp_get(scene->world, cover, Sprite)->layer = INT16_MAX;
    tp_draw_rect(list, (TpRect){1, 1, 4, 4}, color_of(BLUE), color_of(RED));
    tp_draw_circle(list, (TpVec2){-4, 4}, 2, color_of(GREEN), (TpColor){0});
    tp_draw_text(list, (TpVec2){0, -4}, color_of(WHITE), "%s", "█");
    tp_draw_point(list, (TpVec2){6, -6}, color_of(MAGENTA));
    draw(scene, NULL);
    assert_at(3, 10, BLACK);
    assert_at(4, 10, RED);
    assert_at(5, 10, BLUE);
    assert_at(10, 4, RED);
    assert_at(-10, 16, GREEN);
    assert_at(0, -16, WHITE);
    assert_at(24, -24, MAGENTA);
    tp_draw_list_clear(list);
    draw(scene, NULL);
    assert_at(4, 10, BLACK);
}

static void test_letterbox(Scene *scene, const void *data)
{
    Camera *camera = tp_get(scene->world, scene->camera, Camera);
    camera->background = color_of(BLUE);
    camera->resolution = (TpIVec2){19, 11};
    add(scene, "Square", RED, (TpRect){-9, 5, 1, 1});
    draw(scene, NULL);
    TpRect picture = inked(scene);
    g_assert_true(picture.width == 57 && picture.height == 33);
    int top = picture.y + picture.height - 1;
    assert_at(picture.x, top, RED);
    assert_at(picture.x + 2, top - 2, RED);
    assert_at(picture.x + 3, top, BLUE);
    assert_at(picture.x, top - 3, BLUE);

    camera->scaling = TP_SCALING_FIT;
    draw(scene, NULL);
    g_assert_true(inked(scene).width == SIDE && inked(scene).height == 37);
}

static void test_between_steps(Scene *scene, const void *data)
{
    TpMotion motion = {0};
    TpEntity mover = add(scene, "Square", RED, (TpRect){0, 0, 2, 2});
    TpEntity child = add_at(scene, TP_ID(Shape), 0, 10);
    tp_get(scene->world, child, Shape)->radius = 2;
    tp_set_parent(scene->world, child, mover, NULL);
    TpEntity gone = add(scene, "Square", GREEN, (TpRect){-20, -20, 2, 2});
    tp_update_transforms(scene->world);
    tp_motion_record(&motion, scene->world);
    tp_get(scene->world, mover, Transform)->position.x = 20;
    tp_destroy(scene->world, gone);
    add(scene, "Square", GREEN, (TpRect){20, -20, 2, 2});

    scene->picture.moment = (TpMoment){&motion, 0.25f};
    draw(scene, NULL);
    assert_at(15, 0, RED);
    assert_at(15, 10, WHITE);
    assert_at(20, -20, GREEN);
    tp_motion_clear(&motion);
}

static void draw_some_of_everything(Scene *scene, TpBackend backend)
{
    g_autoptr(TpRenderer) renderer = tp_renderer_new(device_of(backend), scene->assets, NULL);
    g_autoptr(TpCanvas) canvas = tp_canvas_new(device_of(backend));
    TpCamera camera = {0.3, 0.2, 1.7, {SIDE, SIDE}};
    g_assert_true(tp_renderer_draw(renderer, canvas, &(TpPicture){scene->world, &camera}, NULL));
    g_assert_true(tp_canvas_read(canvas, &scene->pixels[0][0][0], NULL));
}

static void test_back_ends_agree(Scene *scene, const void *data)
{
    write_quarters(scene, "q.png");
    TpEntity sprite = add(scene, "q.png", WHITE, (TpRect){-6, 4, 20, 14});
    tp_get(scene->world, sprite, Sprite)->smooth = true;
    tp_get(scene->world, sprite, Transform)->rotation = 23;
    *tp_get(scene->world, add_at(scene, TP_ID(Shape), 8, -6), Shape) =
        (Shape){9, 5, color_of(0x40c0ff90), color_of(RED), 1.5f};
    add_at(scene, TP_ID(Text), 0, 0);
    draw_some_of_everything(scene, TP_BACKEND_GL);
    g_autofree uint8_t *first = g_memdup2(scene->pixels, sizeof scene->pixels);
    draw_some_of_everything(scene, TP_BACKEND_VULKAN);
    g_assert_cmpfloat(inked(scene).width, >, SIDE / 2.0);
    for (size_t i = 0; i < sizeof scene->pixels; i++)
        g_assert_cmpint(abs(first[i] - ((uint8_t *)scene->pixels)[i]), <=, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD("/drawings/shapes", test_shapes);
    ADD("/drawings/lines", test_lines);
    ADD("/drawings/text", test_text);
    ADD("/drawings/text-stays-sharp", test_text_stays_sharp);
    ADD("/drawings/fonts", test_fonts);
    ADD("/drawings/tiles", test_tiles);
    ADD("/drawings/tiles-have-no-seams", test_tiles_have_no_seams);
    ADD("/drawings/particles-change-as-they-fly", test_particles_change_as_they_fly);
    ADD("/drawings/particles-are-counted-out", test_particles_are_counted_out);
    ADD("/drawings/debug-drawing", test_debug_drawing);
    ADD("/drawings/letterbox", test_letterbox);
    ADD("/drawings/between-steps", test_between_steps);
    g_test_add("/drawings/back-ends-agree", Scene, NULL, set_up, test_back_ends_agree, tear_down);
    return run_device_tests();
}

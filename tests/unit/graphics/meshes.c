/* Pictures in 3D, on both back ends. Most are through a parallel camera in which a unit is eight
 * pixels, and of meshes that glow, and so show in exactly their own colours. */
#include "scene.h"

#include "render/meshes/survey.h"
#include <tephra/files.h>
#include <tephra/light.h>

#define UNIT 8

static TpEntity add_in_3d(Scene *scene, TpTypeId type, TpVec3 position)
{
    TpEntity entity = tp_create(scene->world, TP_TYPES(TP_ID(Transform3D), type));
    tp_get(scene->world, entity, Transform3D)->position = position;
    return entity;
}

static Transform3D *place_of(const Scene *scene, TpEntity entity)
{
    return tp_get(scene->world, entity, Transform3D);
}

static Mesh *mesh_of(const Scene *scene, TpEntity entity)
{
    return tp_get(scene->world, entity, Mesh);
}

static TpEntity add_mesh(Scene *scene, TpMeshShape shape, uint32_t color, TpVec3 position,
                         float size)
{
    TpEntity entity = add_in_3d(scene, TP_ID(Mesh), position);
    place_of(scene, entity)->scale = (TpVec3){size, size, size};
    *mesh_of(scene, entity) = (Mesh){shape, color_of(color), .glow = 1};
    return entity;
}

/* The sky is black, and gives no light. */
static TpEntity look_from(Scene *scene, TpVec3 eye)
{
    tp_spawn(scene->world, TP_VALUE(Sky));
    TpEntity camera = add_in_3d(scene, TP_ID(Camera3D), eye);
    tp_get(scene->world, camera, Camera3D)->height = (float)SIDE / UNIT;
    tp_transform3d_look_at(place_of(scene, camera), (TpVec3){0});
    return camera;
}

static TpEntity look_ahead(Scene *scene)
{
    return look_from(scene, (TpVec3){0, 0, 10});
}

static int red_at(const Scene *scene, int x, int y)
{
    return (int)(at(scene, x, y) >> 24);
}

static void assert_inked(const Scene *scene, TpRect expected)
{
    TpRect box = inked(scene);
    g_assert_cmpfloat(box.x, ==, expected.x);
    g_assert_cmpfloat(box.y, ==, expected.y);
    g_assert_cmpfloat(box.width, ==, expected.width);
    g_assert_cmpfloat(box.height, ==, expected.height);
}

static void test_defaults(Scene *scene, const void *data)
{
    draw(scene, NULL);
    assert_at(0, 30, BLACK);
    TpEntity cube = add_in_3d(scene, TP_ID(Mesh), (TpVec3){0});
    mesh_of(scene, cube)->color = color_of(RED);
    draw(scene, NULL);
    g_assert_cmpint(red_at(scene, 0, -5), >, 120);
    g_assert_cmpuint(at(scene, 0, -5) >> 8 & 0xff, <, 60);
    g_assert_cmpuint(at(scene, 0, 30) >> 8 & 0xff, >, 200);

    tp_destroy(scene->world, cube);
    draw(scene, NULL);
    assert_at(0, 30, BLACK);
}

static void test_depth_order(Scene *scene, const void *data)
{
    TpEntity camera = look_ahead(scene);
    tp_spawn(scene->world, TP_VALUE(Sun, .intensity = 0));
    add_mesh(scene, TP_MESH_CUBE, RED, (TpVec3){-1, 0, 0}, 2);
    TpEntity far = add_mesh(scene, TP_MESH_CUBE, GREEN, (TpVec3){0, 0, -4}, 2);
    add_mesh(scene, TP_MESH_SPHERE, BLUE, (TpVec3){-1, 0, 0.8f}, 1); /* half sunk in the first */
    for (scene->picture.look.level = TP_EFFECTS_LOW; scene->picture.look.level <= TP_EFFECTS_HIGH;
         scene->picture.look.level += TP_EFFECTS_HIGH - TP_EFFECTS_LOW) {
        place_of(scene, far)->position.z = -4;
        draw(scene, NULL);
        assert_at(-2, 0, RED);
        assert_at(2, 0, GREEN);
        assert_at(-UNIT, 0, BLUE);
        place_of(scene, far)->position.z = 4;
        draw(scene, NULL);
        assert_at(-2, 0, GREEN);
    }

    /* With 90 degrees, a face that is 2 high and 4 away is a quarter of the frame. */
    scene->picture.look.level = TP_EFFECTS_LOW;
    *tp_get(scene->world, camera, Camera3D) = (Camera3D){90, .far = 6};
    place_of(scene, camera)->position.z = 9;
    draw(scene, NULL);
    assert_inked(scene, (TpRect){-8, -8, 16, 16});
}

static void test_shapes(Scene *scene, const void *data)
{
    static const struct {
        TpRect box;
        bool has_corner_ahead, has_corner_above;
    } shapes[] = {
        [TP_MESH_CUBE] = {{-12, -12, 24, 24}, true, true},
        [TP_MESH_SPHERE] = {{-12, -12, 24, 24}, false, false},
        [TP_MESH_PLANE] = {{0}, false, true},
        [TP_MESH_CYLINDER] = {{-12, -12, 24, 24}, true, false},
        [TP_MESH_CAPSULE] = {{-12, -24, 24, 48}, true, false},
    };
    look_ahead(scene);
    TpEntity entity = add_mesh(scene, 0, RED, (TpVec3){0}, 3);
    for (TpMeshShape shape = 0; shape < G_N_ELEMENTS(shapes); shape++) {
        mesh_of(scene, entity)->shape = shape;
        place_of(scene, entity)->rotation = TP_NO_ROTATION;
        draw(scene, NULL);
        if (shape != TP_MESH_PLANE)
            assert_inked(scene, shapes[shape].box);
        assert_at(11, 11, shapes[shape].has_corner_ahead ? RED : BLACK);
        for (int side = -1; side <= 1; side += 2) {
            place_of(scene, entity)->rotation = tp_quat_around(TP_RIGHT, 90.0f * side);
            draw(scene, NULL);
            assert_at(0, 0, RED);
            assert_at(11, 11, shapes[shape].has_corner_above ? RED : BLACK);
        }
    }
}

/* From above, with the sun at 45 degrees: a cube 2 above the floor shades the point 2 beside it. */
static void test_shadow(Scene *scene, const void *data)
{
    TpEntity camera = look_from(scene, (TpVec3){0, 6, 0});
    TpEntity sun = add_in_3d(scene, TP_ID(Sun), (TpVec3){0});
    place_of(scene, sun)->rotation = tp_quat_looking((TpVec3){1, -1, 0});
    tp_get(scene->world, sun, Sun)->color = color_of(WHITE);
    mesh_of(scene, add_mesh(scene, TP_MESH_PLANE, WHITE, (TpVec3){0}, 20))->glow = 0;
    TpEntity cube = add_mesh(scene, TP_MESH_CUBE, GREEN, (TpVec3){0, 2, 0}, 1);
    const int lit = (int)roundf(255 * sqrtf(0.8f * (float)G_SQRT2 / 2));

    /* In each cascade. */
    static const float heights[] = {6, 15, 40};
    for (size_t i = 0; i < G_N_ELEMENTS(heights); i++) {
        place_of(scene, camera)->position.y = heights[i];
        draw(scene, NULL);
        assert_at(0, 0, GREEN);
        assert_at(2 * UNIT, 0, BLACK);
        for (int x = -SIDE / 2; x < SIDE / 2; x++)
            g_assert_cmpint(abs(red_at(scene, x, UNIT) - lit), <=, 1);
        g_assert_cmpint(abs(red_at(scene, -2 * UNIT, 0) - lit), <=, 1);
    }

    /* What is out of view casts one too. */
    place_of(scene, cube)->position = (TpVec3){-900, 900, 0};
    draw(scene, NULL);
    assert_at(0, 0, BLACK);
    g_assert_cmpuint(tp_renderer_counts(scene->renderer).meshes, ==, 1);
    mesh_of(scene, cube)->shadowless = true;
    draw(scene, NULL);
    g_assert_cmpint(abs(red_at(scene, 0, 0) - lit), <=, 1);
    mesh_of(scene, cube)->shadowless = false;
    tp_get(scene->world, sun, Sun)->shadow_distance = 0;
    draw(scene, NULL);
    g_assert_cmpint(abs(red_at(scene, 0, 0) - lit), <=, 1);
}

static void test_point_lights(Scene *scene, const void *data)
{
    look_from(scene, (TpVec3){0, 10, 0});
    mesh_of(scene, add_mesh(scene, TP_MESH_PLANE, WHITE, (TpVec3){0}, 20))->glow = 0;
    /* More than shine at once, and all farther from the camera. */
    for (int i = 0; i < 2 * TP_MAX_POINT_LIGHTS; i++)
        add_in_3d(scene, TP_ID(PointLight), (TpVec3){0, -20, 0});
    TpEntity lamp = add_in_3d(scene, TP_ID(PointLight), (TpVec3){2, 1, 0});
    *tp_get(scene->world, lamp, PointLight) = (PointLight){color_of(RED), 1, 2};
    draw(scene, NULL);
    g_assert_cmpint(abs(red_at(scene, 2 * UNIT, 0) - 127), <=, 2); /* half way to its range */
    g_assert_cmphex(at(scene, 2 * UNIT, 0) & 0xffffff, ==, 0xff);
    assert_at(0, 0, BLACK);
    tp_add(scene->world, lamp, Hidden);
    draw(scene, NULL);
    g_assert_cmpint(red_at(scene, 2 * UNIT, 0), ==, 0);
}

static void test_textures(Scene *scene, const void *data)
{
    write_picture(scene, "quarters.png", (TpIVec2){2, 2}, 0, (uint32_t[]){RED, GREEN, BLUE, 0});
    look_ahead(scene);
    TpEntity cube = add_mesh(scene, TP_MESH_CUBE, WHITE, (TpVec3){0}, 4);
    mesh_of(scene, cube)->texture = tp_text(scene->store, "quarters.png");
    mesh_of(scene, cube)->pixelated = true;
    draw(scene, NULL);
    assert_at(-8, 8, RED);
    assert_at(8, 8, GREEN);
    assert_at(-8, -8, BLUE);
    assert_at(8, -8, BLACK);

    mesh_of(scene, cube)->tiling = (TpVec2){2, 1};
    place_of(scene, cube)->scale.x = -4;
    draw(scene, NULL);
    assert_at(12, 8, RED);
    assert_at(4, 8, GREEN);
    assert_at(-4, 8, RED);

    write_picture(scene, "quarters.png", (TpIVec2){1, 1}, BLUE, NULL);
    g_ptr_array_unref(tp_assets_refresh(scene->assets, NULL));
    draw(scene, NULL);
    assert_at(12, 8, BLUE);
}

static void test_translucency(Scene *scene, const void *data)
{
    look_ahead(scene);
    TpEntity first = add_mesh(scene, TP_MESH_CUBE, 0xff000080, (TpVec3){0, 0, 2}, 1);
    add_mesh(scene, TP_MESH_CUBE, 0x00ff0080, (TpVec3){0}, 1);
    draw(scene, NULL);
    assert_at(0, 0, 0x804000ff);
    place_of(scene, first)->position.z = -2;
    draw(scene, NULL);
    assert_at(0, 0, 0x408000ff);
}

static void test_2d_on_top(Scene *scene, const void *data)
{
    look_ahead(scene);
    add_mesh(scene, TP_MESH_CUBE, RED, (TpVec3){0}, 4);
    tp_get(scene->world, add(scene, "Square", GREEN, (TpRect){0, 0, 4, 4}), Sprite)->layer = -1;
    for (int lit = 0; lit < 2; lit++) {
        draw(scene, NULL);
        g_assert_cmphex(at(scene, 0, 0) & 0xffc0ffff, ==, 0x00c000ff);
        assert_at(8, 0, RED);
        tp_add(scene->world, scene->camera, Lighting);
    }
    TpCamera3D tool = tp_camera3d_clamp((TpCamera3D){{0, 0, 9}, .size = {SIDE, SIDE}});
    scene->picture.camera3d = &tool;
    draw(scene, NULL);
    assert_at(0, 0, RED);
}

/* The grid's X axis is red, and what stands on it hides it. */
static void test_ground(Scene *scene, const void *data)
{
    tp_spawn(scene->world, TP_VALUE(Sky));
    add_mesh(scene, TP_MESH_CUBE, GREEN, (TpVec3){2, 0.5f, 0}, 1);
    add_mesh(scene, TP_MESH_PLANE, BLUE, (TpVec3){-2, 0, 0}, 2);
    TpCamera3D tool = tp_camera3d_clamp((TpCamera3D){
        {0, 9, 0}, tp_quat_looking((TpVec3){0, -1, 0}), .height = 8, .size = {SIDE, SIDE}});
    scene->picture.camera3d = &tool;
    scene->picture.ground = true;
    draw(scene, NULL);
    assert_at(2 * UNIT, 0, GREEN);
    g_assert_cmpint(red_at(scene, -2 * UNIT + 4, 0), >, 150);
    assert_at(-2 * UNIT + 4, 4, BLUE);
}

/* A scene that lies over another has no sky. */
static void test_over(Scene *scene, const void *data)
{
    look_ahead(scene);
    TpEntity cube = add_mesh(scene, TP_MESH_CUBE, RED, (TpVec3){0}, 4);
    scene->picture.look.level = TP_EFFECTS_MEDIUM;
    draw(scene, NULL);
    tp_destroy(scene->world, cube);
    add_mesh(scene, TP_MESH_CUBE, GREEN, (TpVec3){0, 0, -5}, 1);
    scene->picture.is_over = true;
    draw(scene, NULL);
    assert_at(0, 0, GREEN);
    assert_at(UNIT, 0, RED);
}

static void test_trees_and_motion(Scene *scene, const void *data)
{
    TpEntity camera = look_ahead(scene);
    TpEntity root = add_in_3d(scene, TP_ID(Sun), (TpVec3){0});
    TpEntity child = add_mesh(scene, TP_MESH_SPHERE, RED, (TpVec3){2, 0, 0}, 1);
    TpEntity other = add_mesh(scene, TP_MESH_CUBE, GREEN, (TpVec3){0, -3, 0}, 1);
    tp_set_parent(scene->world, child, root, NULL);
    TpMotion motion = {0};
    tp_motion_record(&motion, scene->world);
    tp_transform3d_turn(place_of(scene, root), (TpVec3){0, 0, 1}, 120);
    place_of(scene, other)->position.x = 4;
    place_of(scene, camera)->position.x = 4 / 3.0f;

    /* Three quarters of the way: the child on its arc, and the camera at x = 1. */
    scene->picture.moment = (TpMoment){&motion, 0.25f};
    draw(scene, NULL);
    assert_at(-UNIT, 2 * UNIT, RED);
    assert_inked(scene, (TpRect){-12, -28, 32, 48});
    tp_add(scene->world, root, Hidden);
    draw(scene, NULL);
    assert_inked(scene, (TpRect){12, -28, 8, 8});
    tp_motion_clear(&motion);
}

static void test_batches(Scene *scene, const void *data)
{
    look_ahead(scene);
    for (int i = 0; i < 2000; i++)
        add_mesh(scene, i % 2 ? TP_MESH_CUBE : TP_MESH_PLANE, i == 1999 ? GREEN : RED,
                 (TpVec3){i % 4 < 2 ? 500 : 0, 0, i / 1000.0f}, 0.5f);
    draw(scene, NULL);
    assert_at(1, 1, GREEN);
    TpRenderCounts counts = tp_renderer_counts(scene->renderer);
    g_assert_cmpuint(counts.meshes, ==, 1000);
    g_assert_cmpuint(counts.mesh_draws, ==, 4); /* two shapes in two passes */
}

static TpEntity add_node(Scene *scene, TpEntity parent, const char *name, float y)
{
    TpEntity entity = tp_create(scene->world, TP_TYPES(TP_ID(Transform3D)));
    place_of(scene, entity)->position.y = y;
    tp_set_name(scene->world, entity, name);
    tp_set_parent(scene->world, entity, parent, NULL);
    return entity;
}

/* The arm is 1 wide: red up to its elbow at y = 2, and green up to y = 4. */
static void test_skinned_pose(Scene *scene, const void *data)
{
    g_autofree char *source =
        g_build_filename(g_getenv("TEPHRA_SOURCE"), "tests/unit/graphics/models/arm.gltf", NULL);
    g_autofree char *file = g_build_filename(scene->project, "arm.gltf", NULL);
    g_autoptr(GBytes) text = tp_file_read(source, 1 << 20, NULL);
    g_assert_true(tp_file_save(file, g_bytes_get_data(text, NULL), g_bytes_get_size(text), NULL));
    look_ahead(scene);
    TpEntity root = add_node(scene, 0, "arm", -2);
    TpEntity elbow = add_node(scene, add_node(scene, root, "shoulder", 0), "elbow", 2);
    TpEntity skin = add_node(scene, root, "skin", 0);
    *tp_add(scene->world, skin, Mesh) = (Mesh){.color = color_of(WHITE),
                                               .model = tp_text(scene->store, "arm.gltf"),
                                               .node = tp_text(scene->store, "skin")};
    draw(scene, NULL);
    assert_inked(scene, (TpRect){-4, -16, 8, 32});
    assert_at(0, -8, RED);
    assert_at(0, 8, GREEN);

    tp_transform3d_turn(place_of(scene, elbow), (TpVec3){0, 0, 1}, 90);
    draw(scene, NULL);
    assert_inked(scene, (TpRect){-16, -16, 20, 20});
    assert_at(0, -8, RED);
    assert_at(-12, 0, GREEN);
    TpMeshHit hit = tp_mesh_pick(scene->assets, scene->world, (TpRay3D){{-1.5f, 0, 3}, TP_FORWARD});
    g_assert_cmpuint(hit.entity, ==, skin);
    g_assert_cmpfloat_with_epsilon(hit.distance, 3, 1e-5);

    /* It is culled by where its joints are, and not by its own entity. */
    place_of(scene, skin)->position.x = 500;
    draw(scene, NULL);
    assert_at(-12, 0, GREEN);

    /* With no node, it is the whole model at rest. One that is not there is a chequered cube. */
    place_of(scene, skin)->position.x = 1;
    mesh_of(scene, skin)->node = (TpText){0};
    draw(scene, NULL);
    assert_inked(scene, (TpRect){4, -16, 8, 32});
    mesh_of(scene, skin)->node = tp_text(scene->store, "tail");
    mesh_of(scene, skin)->glow = 1;
    mesh_of(scene, skin)->pixelated = true;
    place_of(scene, skin)->scale = (TpVec3){4, 4, 4};
    draw(scene, NULL);
    assert_at(-4, -4, MAGENTA);
    assert_at(4, -4, BLACK);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD("/meshes/defaults", test_defaults);
    ADD("/meshes/depth-order", test_depth_order);
    ADD("/meshes/shapes", test_shapes);
    ADD("/meshes/shadow", test_shadow);
    ADD("/meshes/point-lights", test_point_lights);
    ADD("/meshes/textures", test_textures);
    ADD("/meshes/translucency", test_translucency);
    ADD("/meshes/2d-on-top", test_2d_on_top);
    ADD("/meshes/ground", test_ground);
    ADD("/meshes/over", test_over);
    ADD("/meshes/trees-and-motion", test_trees_and_motion);
    ADD("/meshes/batches", test_batches);
    ADD("/meshes/skinned-pose", test_skinned_pose);
    return run_device_tests();
}

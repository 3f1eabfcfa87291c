/* Counts the allocations of steady pictures, from the ECS's columns to the submitted commands.
 * Those that a driver makes for itself are told apart by their stacks, and are not counted. */
#include "app/graphics.h"
#include "render/meshes/pass.h"
#include "ui/layout.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <glib/gstdio.h>
#include <link.h>
#include <tephra/light.h>
#include <tephra/mesh.h>
#include <tephra/shapes.h>
#include <unistd.h>

#define SIDE 64
#define SPRITES 3000
#define MAX_FRAMES 12

/* Every buffer of the renderer's rings has been used by then. */
#define WARM_UP 8

static _Thread_local bool counting;
static bool is_steady;
static unsigned allocations;

static bool is_passed_through(const char *library)
{
    static const char *const names[] = {"libc.so", "libasan", "libglib", "libgobject"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (strstr(library, names[i]))
            return true;
    }
    return false;
}

static void count_allocation(void)
{
    if (!counting)
        return;
    counting = false;
    void *frames[MAX_FRAMES];
    int depth = backtrace(frames, MAX_FRAMES);
    struct dl_find_object found;
    for (int i = 0; i < depth && _dl_find_object(frames[i], &found) == 0; i++) {
        const char *library = found.dlfo_link_map->l_name;
        if (!*library || is_passed_through(library))
            continue;
        if (strstr(library, "libtephra") && allocations++ == 0 && is_steady)
            backtrace_symbols_fd(frames, depth, 2);
        break;
    }
    counting = true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): these are the names that the libraries give */
#ifdef __SANITIZE_ADDRESS__
void __sanitizer_malloc_hook(const volatile void *memory, size_t size);
void __sanitizer_malloc_hook(const volatile void *memory, size_t size)
{
    count_allocation();
}
#else
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

void *malloc(size_t size)
{
    count_allocation();
    return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    count_allocation();
    return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    count_allocation();
    return __libc_realloc(ptr, size);
}
#endif
/* NOLINTEND(bugprone-reserved-identifier) */

/* Sprites of every sort that has a path of its own, out of order, and some of all else. */
static void fill(TpWorld *world)
{
    static const char *const textures[] = {"Square", "Circle", "dot.png"};
    TpEntity parent = tp_create(world, TP_TYPES(TP_ID(Transform), TP_ID(Shape), TP_ID(Text)));
    for (int i = 0; i < SPRITES; i++) {
        TpEntity entity = tp_create(world, TP_TYPES(TP_ID(Transform), TP_ID(Sprite)));
        tp_get(world, entity, Transform)->position =
            (TpVec2){(float)(i % 97) - 48, (float)(i % 61) - 30};
        *tp_get(world, entity, Sprite) = (Sprite){tp_text(tp_world_store(world), textures[i % 3]),
                                                  {2, 2},
                                                  .layer = i % 7 - 3,
                                                  .flip_x = i % 5 == 0};
        if (i % 11 == 0)
            tp_set_parent(world, entity, parent, NULL);
        if (i % 500 == 1)
            tp_add(world, entity, Parallax);
    }
    TpEntity list = tp_create(world, TP_TYPES(TP_ID(UiPanel), TP_ID(UiList)));
    tp_set_parent(world, tp_create(world, TP_TYPES(TP_ID(UiButton), TP_ID(UiLabel))), list, NULL);
    tp_create(world, TP_TYPES(TP_ID(UiSlider)));
}

/* Roots and children, opaque and translucent, plain and textured. */
static void fill_3d(TpWorld *world)
{
    TpEntity parent = tp_create(world, TP_TYPES(TP_ID(Transform3D), TP_ID(PointLight), TP_ID(Sun)));
    for (int i = 0; i < 300; i++) {
        Mesh mesh = {i % 2 ? TP_MESH_CUBE : TP_MESH_PLANE,
                     {255, 255, 255, i % 3 ? 255 : 100},
                     tp_text(tp_world_store(world), i % 5 ? "" : "dot.png")};
        TpEntity entity = tp_create(world, TP_TYPES(TP_ID(Transform3D)));
        tp_get(world, entity, Transform3D)->position.z = (float)-i;
        *tp_add(world, entity, Mesh) = mesh;
        if (i % 7 == 0)
            tp_set_parent(world, entity, parent, NULL);
    }
}

static void assert_steady(TpGraphics *graphics, TpCanvas *canvas, const TpStage *stage)
{
    for (int frame = 0; frame < 2 * WARM_UP; frame++) {
        TpCamera camera = {frame % 2, 0, 1, {SIDE, SIDE}};
        allocations = 0;
        is_steady = frame >= WARM_UP;
        counting = frame == 0 || is_steady;
        tp_update_transforms(stage->world);
        bool drawn = tp_graphics_draw(graphics, canvas, stage, &camera, &(TpShown){0}, NULL);
        counting = false;
        g_assert_true(drawn);
        /* The first shows that the counting works. */
        if (frame == 0)
            g_assert_cmpuint(allocations, >, 0);
        else
            g_assert_cmpuint(allocations, ==, 0);
    }
}

static void test_steady_pictures(const void *backend)
{
    g_autofree char *folder = g_dir_make_tmp("tephra-test-XXXXXX", NULL);
    g_autofree char *file = g_build_filename(folder, "dot.png", NULL);
    g_autofree TpImage *image = tp_image_new((TpIVec2){2, 2}, NULL);
    g_assert_true(tp_image_save_png(image, file, NULL));

    TpIVec2 size = {SIDE, SIDE};
    g_autoptr(TpPlatform) platform = tp_platform_new(
        &(TpPlatformDesc){.backend = GPOINTER_TO_INT(backend), .headless = true}, NULL);
    g_autoptr(TpAssets) assets = tp_assets_new(folder);
    g_autoptr(TpStore) store = tp_store_new(0, NULL);
    g_autoptr(TpWorld) world = tp_world_new(store, NULL);
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpMaterials) materials = tp_materials_load(folder, diagnostics);
    g_autoptr(TpMaterialTables) tables = tp_materials_compile(materials);
    g_autoptr(TpPixels) pixels = tp_pixels_new(&(TpPixelsDesc){world, .tables = &tables});
    TpLayout *layout = tp_layout_new(assets, &size);
    TpGraphics *graphics = tp_graphics_new(platform, assets, layout);
    TpCanvas *canvas = tp_graphics_new_canvas(graphics, NULL);
    g_assert_nonnull(canvas);
    TpStage stage = {.world = world, .pixels = pixels};
    fill(world);

    assert_steady(graphics, canvas, &stage);
    g_autoptr(TpSand) sand =
        tp_sand_new(&(TpSandDesc){.size = size, .tables = tables, .threads = 1}, NULL);
    stage.sand = sand;
    tp_create(world, TP_TYPES(TP_ID(Transform), TP_ID(Light)));
    assert_steady(graphics, canvas, &stage);
    fill_3d(world);
    if (tp_mesh_pass_wanted(&(TpPicture){world}))
        assert_steady(graphics, canvas, &stage);

    tp_canvas_free(canvas);
    tp_graphics_free(graphics);
    tp_layout_free(layout);
    g_unlink(file);
    g_rmdir(folder);
}

int main(int argc, char **argv)
{
    /* GLib would hide small blocks in a cache of its own, and reads this before main(). */
    if (g_strcmp0(g_getenv("G_SLICE"), "always-malloc") != 0) {
        g_setenv("G_SLICE", "always-malloc", true);
        execv(argv[0], argv);
        g_error("cannot start %s again", argv[0]);
    }
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/allocations/gl", GINT_TO_POINTER(TP_BACKEND_GL), test_steady_pictures);
    g_test_add_data_func("/allocations/vulkan", GINT_TO_POINTER(TP_BACKEND_VULKAN),
                         test_steady_pictures);
    return g_test_run();
}

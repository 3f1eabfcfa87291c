/* The shapes' triangles, and models that are damaged. This needs no graphics. */
#include "models/model.h"
#include "render/meshes/survey.h"

#include <glib/gstdio.h>
#include <tephra/files.h>

/* A sum over triangles that face outwards gives the volume. Those of 32 sides are a little less. */
static void test_volumes(void)
{
    const double volumes[] = {1, G_PI / 6, 0, G_PI / 4, G_PI / 4 + G_PI / 6};
    for (TpMeshShape shape = 0; shape < G_N_ELEMENTS(volumes); shape++) {
        g_autoptr(GArray) positions = g_array_new(false, false, sizeof(TpVec3));
        g_autoptr(GArray) indices = g_array_new(false, false, sizeof(uint32_t));
        tp_mesh_triangles(NULL, NULL, &(Mesh){shape}, 0, positions, indices);
        const TpVertex *vertices = tp_model_table(tp_shape_model(shape), TP_MODEL_VERTICES);
        const TpVec3 *at = (void *)positions->data;
        double volume = 0;
        for (guint i = 0; i < indices->len; i += 3) {
            const uint32_t *corners = &g_array_index(indices, uint32_t, i);
            TpVec3 normal = tp_vec3_cross(tp_vec3_subtract(at[corners[1]], at[corners[0]]),
                                          tp_vec3_subtract(at[corners[2]], at[corners[0]]));
            volume += tp_vec3_dot(at[corners[0]], normal) / 6;
            g_assert_cmpfloat(tp_vec3_dot(tp_vec3_normalize(normal), vertices[corners[0]].normal),
                              >, 0.98);
        }
        g_assert_cmpuint(indices->len, >=, 6);
        g_assert_cmpfloat_with_epsilon(volume, volumes[shape] * 0.99, 0.011);
    }
}

static void test_paths(void)
{
    static const char *const cases[][3] = {{"assets/a/b.obj", "c/d.png", "assets/a/c/d.png"},
                                           {"assets/a/b.obj", "../d.png", "assets/d.png"},
                                           {"b.obj", "d.png", "d.png"},
                                           {"a/b.obj", "../../../d.png", "../../d.png"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = tp_model_path_of(cases[i][0], cases[i][1]);
        g_assert_cmpstr(path, ==, cases[i][2]);
    }
}

static GBytes *give_model(void *context, const char *file, GError **error)
{
    return g_bytes_ref(context);
}

static void walk_triangles(const char *folder, TpStore *store, GBytes *model)
{
    g_autoptr(TpAssets) assets = tp_assets_new(folder);
    g_autoptr(GArray) positions = g_array_new(false, false, sizeof(TpVec3));
    g_autoptr(GArray) indices = g_array_new(false, false, sizeof(uint32_t));
    tp_assets_set_decoder(assets, TP_ASSET_MODEL, give_model, model);
    tp_mesh_triangles(assets, store, &(Mesh){.model = tp_text(store, "arm.gltf")}, 0, positions,
                      indices);
    for (guint i = 0; i < indices->len; i++)
        g_assert_cmpuint(g_array_index(indices, uint32_t, i), <, positions->len);
}

/* Whichever word is changed, and wherever it is cut, a model is refused or is safe to use. */
static void test_damage(void)
{
    g_autofree char *folder =
        g_build_filename(g_getenv("TEPHRA_SOURCE"), "tests/unit/graphics/models", NULL);
    g_autofree char *scratch = g_dir_make_tmp("tephra-test-XXXXXX", NULL);
    g_autofree char *absent = g_build_filename(scratch, "arm.gltf", NULL);
    g_autofree char *baked = g_strconcat(absent, ".baked", NULL);
    g_assert_true(tp_model_bake(folder, "arm.gltf", baked, NULL));
    g_autoptr(GBytes) whole = tp_model_load(absent, NULL);
    g_assert_nonnull(whole);
    g_unlink(baked);
    g_rmdir(scratch);

    g_autoptr(TpStore) store = tp_store_new(0, NULL);
    static const uint32_t words[] = {0, 3, 1000, 0x7f800000, UINT32_MAX - 1};
    size_t size = g_bytes_get_size(whole);
    unsigned accepted = 0, refused = 0;
    for (size_t word = 0; word < size / 4; word++) {
        g_autoptr(GBytes) cut = g_bytes_new(g_bytes_get_data(whole, NULL), word * 4);
        g_assert_false(tp_model_verify(cut, NULL));
        for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
            uint32_t *copy = g_memdup2(g_bytes_get_data(whole, NULL), size);
            copy[word] = words[i];
            g_autoptr(GBytes) damaged = g_bytes_new_take(copy, size);
            bool is_good = tp_model_verify(damaged, NULL);
            if (is_good)
                walk_triangles(folder, store, damaged);
            accepted += is_good;
            refused += !is_good;
        }
    }
    g_assert_cmpuint(MIN(accepted, refused), >, 100);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/models/volumes", test_volumes);
    g_test_add_func("/models/paths", test_paths);
    g_test_add_func("/models/damage", test_damage);
    return g_test_run();
}

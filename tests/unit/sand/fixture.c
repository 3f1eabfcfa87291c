#include "fixture.h"

TpMaterialTables *tables_with(const char *first_change, ...)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpMaterials) materials = tp_materials_load(NULL, diagnostics);
    g_assert_nonnull(materials);
    va_list changes;
    va_start(changes, first_change);
    for (const char *text = first_change; text; text = va_arg(changes, const char *)) {
        g_autoptr(GError) error = NULL;
        g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
        g_autoptr(JsonNode) change = tp_json_from_text(quoted, -1, &error);
        g_assert_no_error(error);
        tp_materials_set(materials, change, &error);
        g_assert_no_error(error);
    }
    va_end(changes);
    return tp_materials_compile(materials);
}

TpDevice *test_device(void)
{
    return current_device();
}

TpSand *new_sand(TpSandDesc desc)
{
    g_autoptr(TpMaterialTables) built_in = desc.tables ? NULL : tables_with(NULL);
    if (built_in)
        desc.tables = built_in;
    desc.threads = MAX(desc.threads, 1);
    if (desc.backend == TP_SAND_GPU && !desc.device)
        desc.device = test_device();
    g_autoptr(GError) error = NULL;
    TpSand *sand = tp_sand_new(&desc, &error);
    g_assert_no_error(error);
    return sand;
}

void fill(TpSand *sand, const char *material, int x, int y, int width, int height)
{
    g_autoptr(GError) error = NULL;
    tp_sand_fill(sand, material, &(TpSandRect){x, y, width, height}, NULL, &error);
    g_assert_no_error(error);
}

void fill_at(TpSand *sand, const char *material, TpSandRect rect, double temperature)
{
    g_autoptr(GError) error = NULL;
    tp_sand_fill(sand, material, &rect, &temperature, &error);
    g_assert_no_error(error);
}

void step(TpSand *sand, unsigned ticks)
{
    for (unsigned tick = 0; tick < ticks; tick++) {
        g_autoptr(GError) error = NULL;
        tp_sand_step(sand, &error);
        g_assert_no_error(error);
    }
}

int count(TpSand *sand, const char *material, const TpSandRect *rect)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) counts = tp_sand_count(sand, rect, &error);
    g_assert_no_error(error);
    for (unsigned i = 0; i < counts->len; i++) {
        const TpSandCount *each = &g_array_index(counts, TpSandCount, i);
        if (g_str_equal(each->material, material))
            return each->cells;
    }
    return 0;
}

double temperature_at(TpSand *sand, int x, int y)
{
    g_autoptr(GError) error = NULL;
    TpSandSample sample;
    tp_sand_sample(sand, (TpIVec2){x, y}, &sample, &error);
    g_assert_no_error(error);
    return sample.temperature;
}

uint64_t hash_of(TpSand *sand)
{
    g_autoptr(GError) error = NULL;
    uint64_t hash = 0;
    tp_sand_hash(sand, &hash, &error);
    g_assert_no_error(error);
    return hash;
}

uint32_t awake_chunks(TpSand *sand)
{
    g_autoptr(GError) error = NULL;
    uint32_t chunks = 0;
    tp_sand_awake_chunks(sand, &chunks, &error);
    g_assert_no_error(error);
    return chunks;
}

uint32_t particles(TpSand *sand)
{
    uint32_t flying = 0;
    g_assert_true(tp_sand_count_particles(sand, &flying, NULL));
    return flying;
}

void blast(TpSand *sand, float x, float y, float radius, float force)
{
    g_assert_true(tp_sand_explode(sand, (TpSandBlast){{x, y}, radius, force}, NULL));
}

void make_busy(TpSand *sand)
{
    fill(sand, "water", 0, 0, 30, 40);
    fill(sand, "lava", 35, 10, 20, 20);
    fill(sand, "sand", 10, 50, 40, 15);
    fill(sand, "oil", 58, 0, 12, 30);
    fill(sand, "wood", 72, 0, 10, 40);
    fill(sand, "fire", 70, 40, 14, 6);
    fill(sand, "acid", 86, 30, 10, 10);
    fill(sand, "ice", 86, 0, 14, 12);
    fill(sand, "salt", 2, 44, 10, 4);
    fill_at(sand, "metal", (TpSandRect){20, 20, 14, 2}, 900);
    fill(sand, "gunpowder", 52, 40, 8, 6);
    fill(sand, "lit-fuse", 90, 55, 8, 8);
    fill(sand, "sodium", 2, 41, 6, 2);
    fill(sand, "gravel", 62, 56, 8, 10);
    fill_at(sand, "tnt", (TpSandRect){40, 4, 4, 4}, 400);
}

typedef struct {
    void (*test)(TpSandBackend backend);
    TpSandBackend backend;
} Case;

static Case cases[32];
static size_t case_count;

static void run_case(const void *data)
{
    const Case *each = data;
    each->test(each->backend);
}

void add_for_each_backend(const char *name, void (*test)(TpSandBackend backend))
{
    for (TpSandBackend backend = TP_SAND_CPU; backend <= TP_SAND_GPU; backend++) {
        g_autofree char *path =
            g_strdup_printf("/sand/%s/%s", backend == TP_SAND_CPU ? "cpu" : "gpu", name);
        g_assert(case_count < G_N_ELEMENTS(cases));
        cases[case_count] = (Case){test, backend};
        g_test_add_data_func(path, &cases[case_count++], run_case);
    }
}

int run_tests(void)
{
    return run_device_tests();
}

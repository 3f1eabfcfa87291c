#include "sand/experiment.h"

#include <inttypes.h>
#include <tephra/material-editing.h>

#define LEAST_PARTICLES 4096

static const TpSandRect *area_of(const int32_t given[4], TpSandRect *rect)
{
    *rect = (TpSandRect){given[0], given[1], given[2], given[3]};
    return rect->width > 0 && rect->height > 0 ? rect : NULL;
}

bool tp_experiment_paint(TpSand *sand, const SetupStep *step, GError **error)
{
    TpSandStroke stroke = {step->from, isfinite(step->to.x) ? step->to : step->from, step->radius};
    double degrees = step->temperature;
    const double *temperature = isfinite(degrees) ? &degrees : NULL;
    TpSandRect rect;
    if (step->degrees != 0)
        return tp_sand_heat(sand, &stroke, step->degrees, error);
    if (area_of(step->rect, &rect))
        return tp_sand_fill(sand, step->material, &rect, temperature, error);
    return tp_sand_paint(sand, step->material, &stroke, temperature, error);
}

TpSand *tp_experiment_set_up(const TpExperiment *experiment, TpMaterialTables *tables,
                             GError **error)
{
    TpIVec2 size = experiment->size;
    g_autoptr(TpSand) sand = tp_sand_new(
        &(TpSandDesc){size, .tables = tables, .seed = experiment->seed, .threads = 1,
                      .particles = CLAMP(size.x * size.y, LEAST_PARTICLES, TP_SAND_PARTICLES)},
        error);
    for (guint i = 0; sand && i < experiment->setup->len; i++) {
        if (!tp_experiment_paint(sand, &g_array_index(experiment->setup, SetupStep, i), error))
            return NULL;
    }
    return g_steal_pointer(&sand);
}

static bool count_expected(TpSand *sand, const Expectation *expectation, uint64_t *cells,
                           GError **error)
{
    TpSandRect rect;
    g_autoptr(GArray) counts = tp_sand_find_material(sand, expectation->material, error) >= 0
                                   ? tp_sand_count(sand, area_of(expectation->rect, &rect), error)
                                   : NULL;
    for (guint i = 0; counts && i < counts->len; i++) {
        if (g_str_equal(g_array_index(counts, TpSandCount, i).material, expectation->material))
            *cells = g_array_index(counts, TpSandCount, i).cells;
    }
    return counts != NULL;
}

char **tp_experiment_judge(const TpExperiment *experiment, TpSand *sand, GError **error)
{
    g_autoptr(GStrvBuilder) failures = g_strv_builder_new();
    for (guint i = 0; i < experiment->expect->len; i++) {
        const Expectation *expectation = &g_array_index(experiment->expect, Expectation, i);
        uint64_t cells = 0;
        if (!count_expected(sand, expectation, &cells, error))
            return NULL;
        if (cells >= expectation->at_least && cells <= expectation->at_most)
            continue;
        g_autofree char *expected = tp_expectation_text(expectation);
        g_autofree char *failure = g_strdup_printf(
            "after %u ticks, expected %s, but found %" PRIu64, experiment->ticks, expected, cells);
        g_strv_builder_add(failures, failure);
    }
    return g_strv_builder_end(failures);
}

static char **run(const TpExperiment *experiment, TpMaterialTables *tables, GError **error)
{
    g_autoptr(TpSand) sand = tp_experiment_set_up(experiment, tables, error);
    while (sand && tp_sand_tick(sand) < experiment->ticks) {
        if (!tp_sand_step(sand, error))
            return NULL;
    }
    return sand ? tp_experiment_judge(experiment, sand, error) : NULL;
}

unsigned tp_experiments_check(const TpMaterials *materials, unsigned layer,
                              TpDiagnostics *diagnostics)
{
    g_autoptr(TpMaterialTables) tables = tp_materials_compile(materials);
    g_auto(GStrv) names = tp_materials_list(materials, TP_SORT_EXPERIMENT);
    unsigned count = 0;
    for (char **name = names; *name; name++) {
        if (!(tp_materials_layers(materials, TP_SORT_EXPERIMENT, *name) & layer))
            continue;
        count++;
        const char *file = tp_materials_experiment_file(materials, *name);
        g_autoptr(GError) error = NULL;
        g_auto(GStrv) failures =
            run(tp_materials_experiment(materials, *name, NULL), tables, &error);
        if (!failures)
            tp_diagnostics_fail(diagnostics, file, 1, "it cannot be run: %s", error->message);
        for (char **failure = failures; failure && *failure; failure++)
            tp_diagnostics_fail(diagnostics, file, 1, "%s", *failure);
    }
    return count;
}

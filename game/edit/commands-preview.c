/* Commands on the workbench: the preview, and running experiments. The sand's own commands reach
 * the preview too, with "world": "preview". */
#include "edit/commands-materials.h"

#include "app/workbench.h"
#include "sand/experiment.h"
#include <inttypes.h>

typedef struct {
    uint32_t ticks;
    TpIVec2 size;
    char *experiment;
} PreviewArguments;

TP_SETTINGS(PreviewArguments,
            TP_FIELD(ticks, .initial = 1, .max = TP_MAX_EXPERIMENT_TICKS,
                     .help = "60 make a second"),
            TP_FIELD(size, .initial = {1, 1}, .min = 1, .max = TP_MAX_EXPERIMENT_SIDE,
                     .help = "[width, height] in cells"),
            TP_FIELD(experiment, .help = "an experiment's name"));

static bool command_preview_status(TpCall *call, GError **error)
{
    const TpWorkbench *bench = tp_workbench(call->game, error);
    if (!bench)
        return false;
    g_string_printf(call->result,
                    "{\"paused\": %s, \"tick\": %" PRIu64 ", \"size\": [%d, %d], \"steps\": %u}",
                    bench->paused ? "true" : "false", tp_sand_tick(bench->stage.sand),
                    bench->setup.size.x, bench->setup.size.y, bench->setup.setup->len);
    return true;
}

static bool command_preview_setup(TpCall *call, GError **error)
{
    const TpWorkbench *bench = tp_workbench(call->game, error);
    if (!bench)
        return false;
    g_string_printf(call->result,
                    "{\"size\": [%d, %d], \"seed\": %u, \"setup\": ", bench->setup.size.x,
                    bench->setup.size.y, bench->setup.seed);
    tp_experiment_write_setup(&bench->setup, call->result);
    g_string_append_c(call->result, '}');
    return true;
}

/* Once the setup is full, the brush still paints. */
static bool command_preview_paint(TpCall *call, GError **error)
{
    TpWorkbench *bench = tp_workbench(call->game, error);
    if (!bench)
        return false;
    g_auto(TpExperiment) alone;
    tp_experiment_init(&alone);
    if (!tp_experiment_add_step(&alone, call->json, error) ||
        !tp_experiment_paint(bench->stage.sand, &g_array_index(alone.setup, SetupStep, 0), error))
        return false;
    if (!tp_experiment_add_step(&bench->setup, call->json, NULL))
        g_string_printf(
            call->result,
            "{\"warning\": \"a reset or an experiment keeps only the first %d strokes\"}",
            TP_MAX_EXPERIMENT_STEPS);
    return true;
}

/* `preview.play` and `preview.pause`. */
static bool command_preview_play(TpCall *call, GError **error)
{
    TpWorkbench *bench = tp_workbench(call->game, error);
    if (bench)
        bench->paused = g_str_equal(call->command->name, "preview.pause");
    return bench != NULL;
}

static bool command_preview_step(TpCall *call, GError **error)
{
    TpWorkbench *bench = tp_workbench(call->game, error);
    if (!bench)
        return false;
    bench->paused = true;
    tp_workbench_queue_ticks(bench, g_steal_pointer(&call->request),
                             ((const PreviewArguments *)call->own)->ticks);
    return true;
}

static bool command_preview_reset(TpCall *call, GError **error)
{
    TpWorkbench *bench = tp_workbench(call->game, error);
    const char *name = ((const PreviewArguments *)call->own)->experiment;
    const TpExperiment *setup = !bench ? NULL
                                : name
                                    ? tp_materials_experiment(tp_call_materials(call), name, error)
                                    : &bench->setup;
    return setup && tp_workbench_load(call->game, setup, error);
}

static bool command_preview_clear(TpCall *call, GError **error)
{
    g_auto(TpExperiment) empty;
    tp_experiment_init(&empty);
    empty.size =
        tp_call_has(call, "size") ? ((const PreviewArguments *)call->own)->size : TP_PREVIEW_SIZE;
    return tp_workbench(call->game, error) && tp_workbench_load(call->game, &empty, error);
}

static bool command_preview_try(TpCall *call, GError **error)
{
    TpWorkbench *bench = tp_workbench(call->game, error);
    if (bench)
        tp_workbench_queue_experiments(bench, g_steal_pointer(&call->request), NULL,
                                       ((const PreviewArguments *)call->own)->ticks);
    return bench != NULL;
}

static bool command_experiment_run(TpCall *call, GError **error)
{
    const TpMaterials *materials = tp_call_materials(call);
    char *name = call->arguments.name;
    TpWorkbench *bench = tp_workbench(call->game, error);
    if (!bench || (name && !tp_materials_experiment(materials, name, error)))
        return false;
    char **names =
        name ? g_strdupv((char *[]){name, NULL}) : tp_materials_list(materials, TP_SORT_EXPERIMENT);
    tp_workbench_queue_experiments(bench, g_steal_pointer(&call->request), names, 0);
    return true;
}

/* Material editors learn of it as of any change, from `material.files`. */
static bool command_material_show(TpCall *call, GError **error)
{
    TpWorkbench *bench = tp_workbench(call->game, error);
    if (!bench ||
        !tp_materials_text(tp_call_materials(call), TP_SORT_MATERIAL, call->arguments.name, error))
        return false;
    g_free(bench->shown);
    bench->shown = g_strdup(call->arguments.name);
    bench->showings++;
    call->game->materials->looks++;
    g_string_printf(call->result, "{\"open\": %s}",
                    tp_views_show_stage(call->game->views, &bench->stage) ? "true" : "false");
    return true;
}

static const TpCommand commands[] = {
    {"material.show", command_material_show, TP_CHANGES, "name", NULL,
     "Turns the material editor to a material, and says whether one is open"},
    {"preview.status", command_preview_status, 0, NULL, NULL,
     "The preview's tick and size, and whether it is paused"},
    {"preview.setup", command_preview_setup, 0, NULL, NULL,
     "What has been painted in the preview, as the fields of an experiment"},
    {"preview.paint", command_preview_paint, 0, NULL,
     "material|rect|from|to|radius|temperature|degrees",
     "Paints or heats the preview, as a step of an experiment's setup"},
    {"preview.play", command_preview_play, 0, NULL, NULL,
     "Lets the preview run while a view shows it"},
    {"preview.pause", command_preview_play, 0, NULL, NULL, "Pauses the preview"},
    {"preview.step", command_preview_step, 0, NULL, "ticks",
     "Pauses the preview, runs some ticks, and replies when they are done"},
    {"preview.reset", command_preview_reset, 0, NULL, "experiment",
     "Starts the preview again from what was painted, or from an experiment's setup"},
    {"preview.clear", command_preview_clear, 0, NULL, "size", "Empties the preview"},
    {"preview.try", command_preview_try, 0, "ticks", NULL,
     "Runs what was painted as an experiment would, on a grid of its own"},
    {"experiment.run", command_experiment_run, 0, NULL, "name",
     "Runs an experiment, or all of them, and replies with what each found"},
};

TP_COMMAND_SET(preview, commands, .arguments = TP_TYPE(PreviewArguments));

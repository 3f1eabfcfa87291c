/* The schema of an experiment. Its two lists hold structs of settings, so one set of functions
 * reads, writes and copies both. */
#include "materials/definitions.h"

#define PLACE .min = -4 * TP_MAX_EXPERIMENT_SIDE, .max = 4 * TP_MAX_EXPERIMENT_SIDE

TP_SETTINGS(SetupStep, TP_FIELD(material, .asset = "material"), TP_FIELD(rect, PLACE),
            TP_FIELD(from, PLACE), TP_FIELD(to, .initial = {INFINITY, INFINITY}, PLACE),
            TP_FIELD(radius, .min = 0, .max = TP_MAX_EXPERIMENT_SIDE),
            TP_FIELD(temperature, .initial = INFINITY, TP_DEGREES),
            TP_FIELD(degrees, .min = -TP_MAX_TEMPERATURE, .max = TP_MAX_TEMPERATURE));

TP_SETTINGS(Expectation, TP_FIELD(material, .asset = "material"), TP_FIELD(at_least),
            TP_FIELD(at_most, .initial = UINT32_MAX), TP_FIELD(rect, PLACE));

TP_SETTINGS(TpExperiment, TP_FIELD(description, .initial_text = "", .help = "What it shows"),
            TP_FIELD(size, .initial = {64, 64}, .min = 1, .max = TP_MAX_EXPERIMENT_SIDE,
                     .unit = "cells"),
            TP_FIELD(ticks, .initial = 300, .max = TP_MAX_EXPERIMENT_TICKS,
                     .help = "How long it runs; 60 make a second"),
            TP_FIELD(seed));

/* Lists */

static void clear_step(void *step)
{
    tp_settings_clear(TP_TYPE(SetupStep), step);
}

static void clear_expectation(void *expectation)
{
    tp_settings_clear(TP_TYPE(Expectation), expectation);
}

static void *item_at(const GArray *list, unsigned index)
{
    return list->data + (size_t)index * g_array_get_element_size((GArray *)list);
}

/* Both sorts of item start with their one text. */
static char **material_at(const GArray *list, unsigned index)
{
    return item_at(list, index);
}

static void copy_items(GArray *copy, const GArray *list)
{
    g_array_append_vals(copy, list->data, list->len);
    for (unsigned i = 0; i < list->len; i++)
        *material_at(copy, i) = g_strdup(*material_at(list, i));
}

static void *read_item(GArray *list, const TpType *type, const TpReading *reading, JsonNode *node)
{
    TpReading strict = *reading;
    strict.strict = true;
    g_array_set_size(list, list->len + 1);
    void *item = item_at(list, list->len - 1);
    tp_settings_init(type, item);
    tp_fields_read(&strict, type, node, item, NULL, NULL);
    return item;
}

static void write_items(const GArray *list, const TpType *type, bool file, GString *out)
{
    g_autofree void *defaults = g_malloc0(type->size);
    tp_settings_init(type, defaults);
    g_string_append_c(out, '[');
    for (unsigned i = 0; i < list->len; i++) {
        g_string_append_printf(out, "%s%s{", i ? "," : "", file ? "\n    " : i ? " " : "");
        tp_fields_write(NULL, type, item_at(list, i), defaults, out);
        g_string_append_c(out, '}');
    }
    g_string_append(out, file && list->len ? "\n  ]" : "]");
}

/* Experiments */

void tp_experiment_init(TpExperiment *experiment)
{
    tp_settings_init(TP_TYPE(TpExperiment), experiment);
    experiment->setup = g_array_new(false, true, sizeof(SetupStep));
    experiment->expect = g_array_new(false, true, sizeof(Expectation));
    g_array_set_clear_func(experiment->setup, clear_step);
    g_array_set_clear_func(experiment->expect, clear_expectation);
}

void tp_experiment_clear(TpExperiment *experiment)
{
    g_clear_pointer(&experiment->description, g_free);
    g_clear_pointer(&experiment->setup, g_array_unref);
    g_clear_pointer(&experiment->expect, g_array_unref);
}

void tp_experiment_copy(TpExperiment *copy, const TpExperiment *experiment)
{
    tp_experiment_init(copy);
    g_free(copy->description);
    *copy = (TpExperiment){g_strdup(experiment->description),
                           experiment->size,
                           experiment->ticks,
                           experiment->seed,
                           copy->setup,
                           copy->expect};
    copy_items(copy->setup, experiment->setup);
    copy_items(copy->expect, experiment->expect);
}

static bool has_area(const int32_t rect[4])
{
    return rect[2] > 0 && rect[3] > 0;
}

static void check_rect(const TpReading *reading, JsonNode *node, const int32_t rect[4])
{
    if (tp_json_member(node, "rect") && !has_area(rect))
        tp_reading_fail(reading, node, "rect: its width and height must be more than 0");
}

static void read_step(TpExperiment *experiment, const TpReading *reading, JsonNode *node)
{
    const SetupStep *step = read_item(experiment->setup, TP_TYPE(SetupStep), reading, node);
    check_rect(reading, node, step->rect);
    if (tp_is_named(step->material) == (step->degrees != 0))
        tp_reading_fail(reading, node, "a step has either a \"material\" or \"degrees\"");
    else if (step->degrees != 0 && has_area(step->rect))
        tp_reading_fail(reading, node, "\"degrees\" go with \"from\", not with a \"rect\"");
    if (experiment->setup->len == TP_MAX_EXPERIMENT_STEPS + 1)
        tp_reading_fail(reading, node, "a setup may have %d steps", TP_MAX_EXPERIMENT_STEPS);
}

static void read_expectation(TpExperiment *experiment, const TpReading *reading, JsonNode *node)
{
    const Expectation *read = read_item(experiment->expect, TP_TYPE(Expectation), reading, node);
    check_rect(reading, node, read->rect);
    if (!tp_is_named(read->material))
        tp_reading_fail(reading, node, "an expectation needs a \"material\"");
    else if (read->at_least > read->at_most)
        tp_reading_fail(reading, node, "\"atLeast\" is more than \"atMost\"");
    else if (read->at_least == 0 && read->at_most == UINT32_MAX)
        tp_reading_fail(reading, node, "an expectation needs \"atMost\", or \"atLeast\" above 0");
}

bool tp_experiment_add_step(TpExperiment *experiment, JsonNode *step, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    GArray *setup = experiment->setup;
    read_step(experiment, &(TpReading){diagnostics}, step);
    const SetupStep *added = item_at(setup, setup->len - 1);
    g_autoptr(GString) differences = g_string_new(NULL);
    bool repeats = setup->len > 1 && added->degrees == 0 &&
                   tp_fields_write(NULL, TP_TYPE(SetupStep), added, added - 1, differences) == 0;
    if (repeats || diagnostics->errors > 0)
        g_array_set_size(setup, setup->len - 1);
    return tp_diagnostics_check(diagnostics, error);
}

void tp_experiment_substitute(TpExperiment *experiment, const char *from, const char *to)
{
    GArray *lists[] = {experiment->setup, experiment->expect};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (unsigned i = lists[list]->len; i-- > 0;) {
            char **material = material_at(lists[list], i);
            if (g_strcmp0(*material, from) != 0)
                continue;
            g_free(*material);
            *material = g_strdup(to);
            if (!to)
                g_array_remove_index(lists[list], i);
        }
    }
}

void tp_experiment_write_setup(const TpExperiment *experiment, GString *out)
{
    write_items(experiment->setup, TP_TYPE(SetupStep), false, out);
}

char *tp_expectation_text(const Expectation *expectation)
{
    uint32_t least = expectation->at_least;
    uint32_t most = expectation->at_most;
    GString *text = g_string_new(NULL);
    if (most == 0)
        g_string_append(text, "no");
    else if (least == most)
        g_string_append_printf(text, "exactly %u", least);
    else if (least == 0 || most == UINT32_MAX)
        g_string_append_printf(text, "at %s %u", least ? "least" : "most", least ?: most);
    else
        g_string_append_printf(text, "%u to %u", least, most);
    g_string_append_printf(text, " %s", expectation->material);
    const int32_t *rect = expectation->rect;
    if (has_area(rect))
        g_string_append_printf(text, " in [%d, %d, %d, %d]", rect[0], rect[1], rect[2], rect[3]);
    return g_string_free(text, false);
}

/* In the set */

static void read_list(TpStoredExperiment *stored, const TpReading *reading, JsonNode *root,
                      const char *field, const GArray *list,
                      void (*read)(TpExperiment *, const TpReading *, JsonNode *))
{
    JsonNode *items = tp_json_member(root, field);
    for (unsigned i = 0; i < MIN(tp_item_count(items), TP_MAX_EXPERIMENT_STEPS + 1); i++) {
        JsonNode *node = tp_item_at(items, i);
        read(&stored->experiment, reading, node);
        tp_definition_mention(
            &stored->definition, reading, node,
            (TpMention){*material_at(list, i), TP_SORT_MATERIAL, field, TP_NO_RULE});
    }
}

static TpDefinition *read_experiment(const TpReading *reading, JsonNode *root, const char *fallback)
{
    TpStoredExperiment *stored =
        tp_definition_new(TP_SORT_EXPERIMENT, sizeof *stored, reading, root, fallback);
    if (!stored)
        return NULL;
    TpExperiment *experiment = &stored->experiment;
    tp_experiment_init(experiment);
    tp_fields_read(reading, TP_TYPE(TpExperiment), root, experiment, "version|name|setup|expect",
                   stored->definition.unknown);
    read_list(stored, reading, root, "setup", experiment->setup, read_step);
    read_list(stored, reading, root, "expect", experiment->expect, read_expectation);
    if (experiment->expect->len > TP_MAX_EXPERIMENT_STEPS)
        tp_reading_fail(reading, root, "there may be %d expectations", TP_MAX_EXPERIMENT_STEPS);
    return &stored->definition;
}

static char *write_experiment(const TpDefinition *definition)
{
    const TpExperiment *experiment = &((const TpStoredExperiment *)definition)->experiment;
    GString *out = tp_definition_begin_file(definition);
    tp_write_field_lines(TP_TYPE(TpExperiment), experiment, out);
    write_items(experiment->setup, TP_TYPE(SetupStep), true,
                g_string_append(out, TP_NEXT_LINE "\"setup\": "));
    write_items(experiment->expect, TP_TYPE(Expectation), true,
                g_string_append(out, TP_NEXT_LINE "\"expect\": "));
    return tp_definition_end_file(definition, out);
}

static void clear_experiment(TpDefinition *definition)
{
    tp_experiment_clear(&((TpStoredExperiment *)definition)->experiment);
}

static void substitute(TpDefinition *definition, TpSort sort, const char *from, const char *to)
{
    if (sort == TP_SORT_MATERIAL)
        tp_experiment_substitute(&((TpStoredExperiment *)definition)->experiment, from, to);
}

const TpSortClass tp_experiment_class = {
    "experiment",    "experiments",    TP_MAX_EXPERIMENTS, false,
    read_experiment, write_experiment, clear_experiment,   substitute};

const TpExperiment *tp_materials_experiment(const TpMaterials *materials, const char *name,
                                            GError **error)
{
    const TpStoredExperiment *stored =
        tp_materials_find(materials, TP_SORT_EXPERIMENT, name, error);
    return stored ? &stored->experiment : NULL;
}

const char *tp_materials_experiment_file(const TpMaterials *materials, const char *name)
{
    const TpDefinition *definition = tp_materials_find(materials, TP_SORT_EXPERIMENT, name, NULL);
    return definition ? definition->file : NULL;
}

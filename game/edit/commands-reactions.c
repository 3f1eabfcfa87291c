/* Commands that look into the materials: their problems and usages, and which rules fire where. */
#include "edit/commands-materials.h"

#include "app/workbench.h"
#include "edit/material-uses.h"
#include <tephra/material-rules.h>

typedef struct {
    char *with;
} ReactionArguments;

TP_SETTINGS(ReactionArguments, TP_FIELD(with, .help = "the other material"));

static void begin_object(GString *out)
{
    g_string_append(out, out->str[out->len - 1] == '[' ? "{" : ", {");
}

/* Both leave out what is not there. */

static void write_text(GString *out, const char *key, const char *text)
{
    if (!text)
        return;
    tp_json_write_key(out, key);
    tp_json_write_string(out, text);
}

static void write_index(GString *out, const char *key, int index)
{
    if (index < 0)
        return;
    tp_json_write_key(out, key);
    g_string_append_printf(out, "%d", index);
}

/* Problems and usages */

static void write_problems(const TpMaterials *materials, bool only_files, GString *out)
{
    g_autoptr(GArray) problems =
        only_files ? tp_materials_file_problem_list(materials) : tp_materials_problems(materials);
    g_string_append_c(out, '[');
    for (guint i = 0; i < problems->len; i++) {
        const TpProblem *problem = &g_array_index(problems, TpProblem, i);
        begin_object(out);
        write_text(out, "severity", problem->severity == TP_SEVERITY_ERROR ? "error" : "warning");
        write_text(out, "message", problem->message);
        write_text(out, tp_sort_noun(problem->sort), problem->name);
        write_text(out, "field", problem->field);
        write_index(out, "index", problem->rule);
        write_text(out, "file", problem->file);
        write_index(out, "line", problem->line ? (int)problem->line : -1);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

static bool command_material_problems(TpCall *call, GError **error)
{
    write_problems(tp_call_materials(call), false, call->result);
    return true;
}

static bool command_material_files(TpCall *call, GError **error)
{
    const TpMaterials *materials = tp_call_materials(call);
    g_autoptr(TpPlan) texts = tp_materials_own_texts(materials);
    g_autoptr(GStrvBuilder) unsaved = g_strv_builder_new();
    GString *out = g_string_append(call->result, "{\"texts\": {");
    GHashTableIter each;
    g_hash_table_iter_init(&each, texts);
    for (void *key, *text; g_hash_table_iter_next(&each, &key, &text);) {
        write_text(out, key, text);
        if (tp_materials_key_unsaved(materials, key))
            g_strv_builder_add(unsaved, key);
    }
    g_auto(GStrv) keys = g_strv_builder_end(unsaved);
    tp_write_names(g_string_append(out, "}, \"unsaved\": "), keys);
    write_problems(materials, true, g_string_append(out, ", \"problems\": "));
    const TpWorkbench *bench = call->game->workbench;
    write_text(out, "shown", bench ? bench->shown : NULL);
    write_index(out, "showings", bench ? (int)bench->showings : 0);
    g_string_append_c(out, '}');
    return true;
}

static bool command_usages(TpCall *call, GError **error)
{
    TpSort sort = tp_call_sort(call);
    const char *name = call->arguments.name;
    if (sort != TP_SORT_TAG && !tp_materials_text(tp_call_materials(call), sort, name, error))
        return false;
    g_autoptr(GArray) usages = tp_materials_usages(tp_call_materials(call), sort, name);
    GString *out = g_string_append_c(call->result, '[');
    for (guint i = 0; i < usages->len; i++) {
        const TpUsage *usage = &g_array_index(usages, TpUsage, i);
        begin_object(out);
        write_text(out, tp_sort_noun(usage->sort), usage->name);
        write_text(out, "field", usage->field);
        write_index(out, "index", usage->rule);
        g_string_append_c(out, '}');
    }
    if (sort == TP_SORT_MATERIAL)
        tp_write_material_uses(call->game, name, out);
    g_string_append_c(out, ']');
    return true;
}

/* Rules that fire */

static void write_verdicts(const GArray *verdicts, GString *out)
{
    tp_json_write_key(out, "rules");
    g_string_append_c(out, '[');
    for (guint i = 0; i < verdicts->len; i++) {
        const TpVerdict *verdict = &g_array_index(verdicts, TpVerdict, i);
        g_autofree char *condition = tp_rule_condition_text(&verdict->rule);
        g_autofree char *effect = tp_rule_effect_text(&verdict->rule);
        begin_object(out);
        write_text(out, "material", verdict->material);
        write_text(out, "giver", verdict->rule.giver);
        write_index(out, "index", verdict->rule.place);
        write_text(out, "field", verdict->rule.field);
        write_text(out, "when", condition);
        write_text(out, "then", effect);
        tp_json_write_key(out, "share");
        tp_json_write_float(out, (float)verdict->share);
        write_text(out, "obstacle", verdict->obstacle);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');
}

static void write_meeting(const TpMaterials *materials, const char *one, const char *other,
                          GString *out)
{
    g_autoptr(GArray) verdicts = tp_materials_meet(materials, one, other);
    g_autofree char *movement = tp_materials_movement_text(materials, one, other);
    const TpVerdict *winner = tp_verdicts_winner(verdicts);
    write_text(out, "name", one);
    write_text(out, "with", other);
    write_text(out, "movement", movement);
    write_index(out, "winner", winner ? winner - &g_array_index(verdicts, TpVerdict, 0) : -1);
    write_verdicts(verdicts, out);
    g_string_append_c(out, '}');
}

static bool command_material_meet(TpCall *call, GError **error)
{
    const TpMaterials *materials = tp_call_materials(call);
    const char *other = ((const ReactionArguments *)call->own)->with;
    if (!tp_materials_text(materials, TP_SORT_MATERIAL, call->arguments.name, error) ||
        !tp_materials_text(materials, TP_SORT_MATERIAL, other, error))
        return false;
    write_meeting(materials, call->arguments.name, other, g_string_append_c(call->result, '{'));
    return true;
}

static void write_pair(const char *one, const char *other, void *context)
{
    GString *out = context;
    g_string_append(out, out->len > 1 ? ", " : "");
    tp_write_names(out, (char *[]){(char *)one, (char *)other, NULL});
}

static bool command_material_matrix(TpCall *call, GError **error)
{
    tp_materials_each_meeting(tp_call_materials(call), write_pair,
                              g_string_append_c(call->result, '['));
    g_string_append_c(call->result, ']');
    return true;
}

static bool command_sand_explain(TpCall *call, GError **error)
{
    static const TpIVec2 offsets[] = {{0, 0}, {0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    TpSandSample samples[G_N_ELEMENTS(offsets)];
    TpCellState cells[G_N_ELEMENTS(offsets)];
    unsigned count = 0;
    TpIVec2 cell = call->arguments.cell;
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
        TpSandSample *sample = &samples[count];
        TpIVec2 place = {cell.x + offsets[i].x, cell.y + offsets[i].y};
        if (tp_sand_sample(call->stage->sand, place, sample, i == 0 ? error : NULL))
            cells[count++] = (TpCellState){sample->material, sample->temperature, sample->age};
        else if (i == 0)
            return false;
    }
    g_autoptr(GArray) verdicts =
        tp_materials_explain(tp_call_materials(call), cells[0], cells + 1, count - 1);
    GString *out = g_string_append_c(call->result, '{');
    write_text(out, "material", cells[0].material);
    tp_json_write_key(out, "temperature");
    tp_json_write_float(out, (float)cells[0].temperature);
    char *neighbours[G_N_ELEMENTS(offsets)] = {0};
    for (unsigned i = 1; i < count; i++)
        neighbours[i - 1] = samples[i].material;
    tp_write_names(g_string_append(out, ", \"neighbours\": "), neighbours);
    write_verdicts(verdicts, out);
    g_string_append_c(out, '}');
    return true;
}

static const TpCommand commands[] = {
    {"material.problems", command_material_problems, 0, NULL, NULL,
     "What is wrong with the materials and their files"},
    {"material.files", command_material_files, 0, NULL, NULL,
     "The texts of the project's own materials, categories, experiments and graph"},
    {"material.usages", command_usages, 0, "name", NULL,
     "The rules, experiments, scenes, prefabs and scripts that name a material"},
    {"category.usages", command_usages, 0, "name", NULL, "What names a category"},
    {"tag.usages", command_usages, 0, "name", NULL, "What carries a tag, or has a rule about it"},
    {"material.meet", command_material_meet, 0, "name|with", NULL,
     "What happens when new cells of two materials touch, and which rule wins"},
    {"material.matrix", command_material_matrix, 0, NULL, NULL,
     "Every pair of materials of which one has a rule about the other"},
    {"sand.explain", command_sand_explain, TP_NEEDS_SAND, "cell", "world",
     "The rules that can fire at a cell, and why the others cannot"},
};

TP_COMMAND_SET(reactions, commands, .arguments = TP_TYPE(ReactionArguments));

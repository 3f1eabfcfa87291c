/* Commands that change the materials, categories, tags, experiments and graph, and their files.
 * What differs between those is in libworld, so one handler serves `material.rename`,
 * `category.rename` and the rest: the command's first word is the sort. */
#include "edit/commands-materials.h"

#include "edit/material-uses.h"
#include <tephra/log.h>
#include <tephra/material-rules.h>

typedef struct {
    char *as;
    char *replacement;
    int32_t index;
} MaterialArguments;

TP_SETTINGS(MaterialArguments, TP_FIELD(as, .help = "the new name"),
            TP_FIELD(replacement, .help = "what takes its place wherever it is named"),
            TP_FIELD(index, .initial = TP_NO_RULE, .min = 0,
                     .help = "among the material's own rules, from 0"));

TpSort tp_call_sort(const TpCall *call)
{
    const char *name = call->command->name;
    g_autofree char *noun = g_strndup(name, strcspn(name, "."));
    return tp_names_find(TP_SORT_NOUNS, noun);
}

static const MaterialArguments *own(const TpCall *call)
{
    return call->own;
}

/* Takes the plan, which is NULL after an error. */
static bool make(TpCall *call, TpPlan *plan, GError **error)
{
    g_autoptr(TpPlan) taken = plan;
    return plan && tp_material_document_edit(call->game->materials, plan, NULL, NULL, error);
}

/* The same for one that takes a name away. */
static bool make_with_heir(TpCall *call, TpPlan *plan, const char *heir, GError **error)
{
    TpGame *game = call->game;
    const char *name = call->arguments.name;
    if (!plan || tp_call_sort(call) != TP_SORT_MATERIAL ||
        tp_materials_layers(tp_call_materials(call), TP_SORT_MATERIAL, name) & TP_LAYER_BUILT_IN)
        return make(call, plan, error);
    g_autoptr(TpPlan) taken = plan;
    return tp_material_document_edit(game->materials, plan, name, heir, error) &&
           tp_follow_heirs_in_documents(game, error);
}

/* Reading */

static bool command_list(TpCall *call, GError **error)
{
    g_auto(GStrv) names = tp_materials_list(tp_call_materials(call), tp_call_sort(call));
    tp_write_names(call->result, names);
    return true;
}

static bool command_material_get(TpCall *call, GError **error)
{
    g_autofree char *json = tp_materials_get(tp_call_materials(call), call->arguments.name,
                                             TP_MATERIAL_EVERY_FIELD, error);
    if (json)
        g_string_append(call->result, json);
    return json != NULL;
}

static bool command_get(TpCall *call, GError **error)
{
    const char *text = tp_materials_text(tp_call_materials(call), tp_call_sort(call),
                                         call->arguments.name ?: TP_MATERIAL_GRAPH, error);
    g_autoptr(JsonNode) file = text ? tp_json_from_text(text, -1, error) : NULL;
    if (file)
        tp_json_write(call->result, file);
    return file != NULL;
}

/* Changing */

/* A name in another case is that one's, and one that is nearly another's is taken for a slip unless
 * the rest of the command shows that it is meant. */
static bool settle_name(TpCall *call, GError **error)
{
    TpSort sort = tp_call_sort(call);
    JsonObject *changes = json_node_get_object(call->json);
    json_object_remove_member(changes, "create");
    if (tp_materials_layers(tp_call_materials(call), sort, call->arguments.name))
        return true;
    g_auto(GStrv) known = tp_materials_list(tp_call_materials(call), sort);
    g_autofree char *names = g_strjoinv("|", known);
    int place = tp_names_find(names, call->arguments.name);
    if (place >= 0) {
        g_free(call->arguments.name);
        call->arguments.name = g_strdup(known[place]);
        json_object_set_string_member(changes, "name", known[place]);
        return true;
    }
    g_autofree char *suggestion = tp_did_you_mean(call->arguments.name, names);
    return !*suggestion || call->arguments.create || tp_call_has(call, "category") ||
           tp_call_has(call, "inherits") || tp_call_has(call, "setup") ||
           tp_fail(error, TP_ERROR_NOT_FOUND,
                   "unknown %s '%s'%s To make a new one, give it %s\"create\": true",
                   tp_sort_noun(sort), call->arguments.name, suggestion,
                   sort == TP_SORT_MATERIAL ? "a \"category\" or " : "");
}

static bool command_set(TpCall *call, GError **error)
{
    TpSort sort = tp_call_sort(call);
    if (!settle_name(call, error))
        return false;
    bool is_new = !tp_materials_layers(tp_call_materials(call), sort, call->arguments.name);
    tp_call_label(call, "%s %s", is_new ? "Create" : "Change", call->arguments.name);
    if (!make(call, tp_plan_set(tp_call_materials(call), sort, call->json, error), error))
        return false;
    tp_log_info("changed the %s %s", tp_sort_noun(sort), call->arguments.name);
    return true;
}

/* `rule.add`, `rule.set` and `rule.remove`. */
static bool command_rule(TpCall *call, GError **error)
{
    bool adds = g_str_equal(call->command->name, "rule.add");
    JsonNode *rule = tp_json_member(call->json, "rule");
    const char *material = call->arguments.material;
    tp_call_label(call, "%s a rule of %s", adds ? "Add" : rule ? "Change" : "Remove", material);
    return make(
        call, tp_plan_rule(tp_call_materials(call), material, own(call)->index, !adds, rule, error),
        error);
}

/* With no new name, it is `override`. */
static bool command_duplicate(TpCall *call, GError **error)
{
    const char *name = call->arguments.name;
    const char *copy = tp_call_has(call, "as") ? own(call)->as : name;
    tp_call_label(call, "%s %s", copy == name ? "Override" : "Duplicate", name);
    return make(call, tp_plan_copy(tp_call_materials(call), tp_call_sort(call), name, copy, error),
                error);
}

static bool command_rename(TpCall *call, GError **error)
{
    const char *name = call->arguments.name;
    const char *new_name = own(call)->as;
    tp_call_label(call, "Rename %s to %s", name, new_name);
    return make_with_heir(
        call, tp_plan_rename(tp_call_materials(call), tp_call_sort(call), name, new_name, error),
        new_name, error);
}

static bool command_delete(TpCall *call, GError **error)
{
    const char *name = call->arguments.name;
    const char *heir = tp_is_named(own(call)->replacement) ? own(call)->replacement : NULL;
    tp_call_label(call, "Delete %s", name);
    return make_with_heir(
        call, tp_plan_delete(tp_call_materials(call), tp_call_sort(call), name, heir, error),
        heir ?: TP_EMPTY_MATERIAL, error);
}

static bool command_graph_set(TpCall *call, GError **error)
{
    tp_call_label(call, "Move nodes");
    return make(call,
                tp_plan_places(tp_call_materials(call), tp_json_member(call->json, "nodes"), error),
                error);
}

/* Files */

typedef struct {
    TpGame *game;
    GPtrArray *changed;
} Followers;

static bool follow_in_files(void *context, GError **error)
{
    Followers *followers = context;
    return tp_follow_heirs_in_files(followers->game, followers->changed, error);
}

/* A scene that was opened after a rename has yet to follow it. That is a step of its own, which has
 * to be complete before the scene can count as saved. */
static bool catch_up(TpGame *game, GError **error)
{
    guint begun = tp_documents_begin(game->documents, "Follow the materials", NULL);
    bool followed = !game->materials->files_lag || tp_follow_heirs_in_documents(game, error);
    return tp_documents_end(game->documents, begun, followed, error);
}

static bool command_material_save(TpCall *call, GError **error)
{
    TpGame *game = call->game;
    g_autofree char *commented = tp_materials_commented_files(tp_call_materials(call));
    g_autoptr(GPtrArray) changed = g_ptr_array_new_null_terminated(1, g_free, true);
    TpMaterialSaving options = {call->arguments.overwrite, follow_in_files,
                                &(Followers){game, changed}};
    bool saved =
        catch_up(game, error) && tp_material_document_save(game->materials, &options, error);
    tp_game_changed(game);
    if (!saved)
        return false;
    tp_log_info("saved the materials");
    GString *out = g_string_append_c(call->result, '{');
    if (changed->len > 0) {
        tp_json_write_key(out, "updated");
        tp_write_names(out, (char **)changed->pdata);
    }
    if (*commented) {
        g_autofree char *warning = g_strdup_printf("%s:1: saving dropped the comments", commented);
        tp_log_warning("%s", warning);
        tp_json_write_key(out, "warning");
        tp_json_write_string(out, warning);
    }
    g_string_append_c(out, '}');
    return true;
}

/* A material that was deleted since the last save and is in the files still, or NULL. Unlike a
 * renamed one, its heir is there too. */
static char *find_unsaved_delete(const TpMaterialDocument *document)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, document->heirs);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        g_autofree char *key = tp_materials_key(TP_SORT_MATERIAL, name);
        const char *heir = tp_material_document_heir(document, name);
        g_autofree char *heirs_key = heir ? tp_materials_key(TP_SORT_MATERIAL, heir) : NULL;
        if (heir && tp_materials_key_unsaved(document->materials, key) &&
            !tp_materials_key_unsaved(document->materials, heirs_key))
            return g_strdup(name);
    }
    return NULL;
}

static bool command_material_reload(TpCall *call, GError **error)
{
    TpMaterialDocument *document = call->game->materials;
    if (document->unsaved && !call->arguments.discard)
        return tp_fail(error, TP_ERROR_STATE,
                       "the materials have unsaved edits; save them, or give \"discard\": true");
    TpGame *game = call->game;
    g_autofree char *deleted = find_unsaved_delete(document);
    guint begun = tp_documents_begin(game->documents, "Revert the materials", NULL);
    bool taken = tp_material_document_refresh(document, TP_TAKE_ALL, error) &&
                 tp_follow_heirs_in_documents(game, error);
    taken = tp_documents_end(game->documents, begun, taken, error);
    tp_material_document_note_disk(document);
    tp_game_changed(game);
    if (!taken)
        return false;
    tp_log_info("reloaded the materials");
    if (deleted && tp_document_unsaved((game->outer_scene ?: game->scene)->base)) {
        g_autofree char *warning = g_strdup_printf(
            "'%s' is back, but not where the scene had it; for that, undo its deletion", deleted);
        tp_json_write_key(g_string_append_c(call->result, '{'), "warning");
        tp_json_write_string(call->result, warning);
        g_string_append_c(call->result, '}');
    }
    return true;
}

#define SETS (TP_EDITS | TP_OPEN_ARGUMENTS)

/* Saving and reloading mark a place in the history, so they cannot be inside a step of it. */
static const TpCommand commands[] = {
    {"material.list", command_list, 0, NULL, NULL, "The names of the materials"},
    {"material.get", command_material_get, 0, "name", NULL, "A material, with every field"},
    {"material.set", command_set, SETS, "name", "create|merge",
     "Changes the fields that are given beside the name; a new name creates a material"},
    {"material.duplicate", command_duplicate, TP_EDITS, "name|as", NULL, "Copies a material"},
    {"material.override", command_duplicate, TP_EDITS, "name", NULL,
     "Gives the project its own copy of a built-in material"},
    {"material.rename", command_rename, TP_EDITS, "name|as", NULL,
     "Renames a material; rules, scenes, prefabs and cells follow"},
    {"material.delete", command_delete, TP_EDITS, "name", "replacement",
     "Deletes a material, or the override of a built-in one; its cells become the replacement or "
     "air"},
    {"material.reload", command_material_reload, 0, NULL, "discard",
     "Reads the files of the materials again"},
    {"material.save", command_material_save, 0, NULL, "overwrite",
     "Writes the changed materials, categories, experiments and graph to the project"},

    {"rule.add", command_rule, TP_EDITS, "material|rule", "index|merge",
     "Gives a material a rule, last unless there is an index"},
    {"rule.set", command_rule, TP_EDITS, "material|index|rule", "merge", "Replaces a rule"},
    {"rule.remove", command_rule, TP_EDITS, "material|index", "merge", "Removes a rule"},

    {"category.list", command_list, 0, NULL, NULL, "The names of the categories"},
    {"category.get", command_get, 0, "name", NULL, "A category, as in its file"},
    {"category.set", command_set, SETS, "name", "create|merge",
     "Changes the fields that are given beside the name; a new name creates a category"},
    {"category.duplicate", command_duplicate, TP_EDITS, "name|as", NULL, "Copies a category"},
    {"category.override", command_duplicate, TP_EDITS, "name", NULL,
     "Gives the project its own copy of a built-in category"},
    {"category.rename", command_rename, TP_EDITS, "name|as", NULL, "Renames a category everywhere"},
    {"category.delete", command_delete, TP_EDITS, "name", "replacement",
     "Deletes a category; its materials get the replacement, or become solids"},

    {"tag.list", command_list, 0, NULL, NULL, "The tags that materials carry or rules name"},
    {"tag.rename", command_rename, TP_EDITS, "name|as", NULL, "Renames a tag everywhere"},
    {"tag.delete", command_delete, TP_EDITS, "name", "replacement",
     "Takes a tag from all materials, with the rules about it"},

    {"experiment.list", command_list, 0, NULL, NULL, "The names of the experiments"},
    {"experiment.get", command_get, 0, "name", NULL, "An experiment, as in its file"},
    {"experiment.set", command_set, SETS, "name", "create|merge",
     "Changes the fields that are given beside the name; a new name creates an experiment"},
    {"experiment.rename", command_rename, TP_EDITS, "name|as", NULL, "Renames an experiment"},
    {"experiment.delete", command_delete, TP_EDITS, "name", NULL, "Deletes an experiment"},

    {"graph.get", command_get, 0, NULL, NULL, "Where the material editor shows its nodes"},
    {"graph.set", command_graph_set, TP_EDITS, "nodes", "merge", "Moves some of those nodes"},
};

static const TpJsonArgument json_arguments[] = {
    {"rule", "as in a material's file"},
    {"nodes", "{\"water\": [x, y], \"tag:wet\": [x, y], ...}; null forgets a place"},
    {0},
};

TP_COMMAND_SET(materials, commands, .arguments = TP_TYPE(MaterialArguments),
               .json_arguments = json_arguments);

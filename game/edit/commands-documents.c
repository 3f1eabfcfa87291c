/* Commands on whole documents: the scene and the material set. */
#include "edit/handlers.h"
#include "edit/prefabs.h"

#include <tephra/log.h>

static bool check_not_playing(const TpGame *game, const char *what, GError **error)
{
    return !game->play.stage ||
           tp_fail(error, TP_ERROR_STATE, "cannot %s during play; stop first", what);
}

static bool command_scene_open(TpCall *call, GError **error)
{
    TpGame *game = call->game;
    if (!check_not_playing(game, "open a scene", error))
        return false;
    if (tp_game_scene_unsaved(game) && !call->arguments.discard)
        return tp_fail(error, TP_ERROR_STATE,
                       "%s has unsaved edits; save them, or open with \"discard\": true",
                       game->scene->scene->path);
    return tp_game_open_scene(game, call->arguments.path, error);
}

static void warn_of_comments(TpCall *call, const char *files)
{
    g_autofree char *warning = g_strdup_printf("%s:1: saving dropped the comments", files);
    tp_log_warning("%s", warning);
    g_string_append(call->result, "{\"warning\": ");
    tp_json_write_string(call->result, warning);
    g_string_append_c(call->result, '}');
}

static bool save_document(TpCall *call, TpSceneDocument *document, GError **error)
{
    const TpScene *scene = document->scene;
    bool had_edits = tp_document_unsaved(document->base) || call->arguments.path;
    bool had_comments = scene->has_comments;
    if (!tp_scene_document_save(document, call->arguments.path, call->arguments.overwrite, error))
        return false;
    if (had_edits)
        tp_log_info("saved %s", scene->path);
    else
        tp_log_info("%s has no edits to save%s", scene->path,
                    call->game->play.stage ? "; changes made in play are not kept" : "");
    if (had_comments && !scene->has_comments) {
        g_string_truncate(call->result, 0);
        warn_of_comments(call, scene->path);
    }
    return true;
}

/* With a prefab open: that, and the scene behind it. */
static bool command_scene_save(TpCall *call, GError **error)
{
    TpGame *game = call->game;
    if (!save_document(call, game->scene, error))
        return false;
    return !game->outer_scene || (tp_prefab_file_changed(game, game->scene->scene->path, error) &&
                                  (!tp_document_unsaved(game->outer_scene->base) ||
                                   save_document(call, game->outer_scene, error)));
}

static bool command_material_list(TpCall *call, GError **error)
{
    g_auto(GStrv) names = tp_materials_names(call->game->materials->materials);
    g_string_append_c(call->result, '[');
    for (char **name = names; *name; name++) {
        g_string_append(call->result, name == names ? "" : ", ");
        tp_json_write_string(call->result, *name);
    }
    g_string_append_c(call->result, ']');
    return true;
}

static bool command_material_get(TpCall *call, GError **error)
{
    g_autofree char *json = tp_materials_get(call->game->materials->materials, call->arguments.name,
                                             TP_MATERIAL_EVERY_FIELD, error);
    if (json)
        g_string_append(call->result, json);
    return json != NULL;
}

/* A name in another case is that material's, and one that is nearly another's is taken for a slip
 * unless the rest of the command shows that it is meant. */
static bool settle_material_name(TpCall *call, GError **error)
{
    const TpMaterialTables *tables = call->game->materials->tables;
    JsonObject *changes = json_node_get_object(call->json);
    json_object_remove_member(changes, "create");
    if (tp_material_tables_find(tables, call->arguments.name, NULL) >= 0)
        return true;
    g_autofree char *names = g_strjoinv("|", tables->names);
    int id = tp_names_find(names, call->arguments.name);
    if (id >= 0) {
        g_free(call->arguments.name);
        call->arguments.name = g_strdup(tables->names[id]);
        json_object_set_string_member(changes, "name", tables->names[id]);
        return true;
    }
    g_autofree char *suggestion = tp_did_you_mean(call->arguments.name, names);
    return !*suggestion || call->arguments.create || tp_call_has(call, "category") ||
           tp_call_has(call, "inherits") ||
           tp_fail(error, TP_ERROR_NOT_FOUND,
                   "unknown material '%s'%s To make a new one, give it a \"category\" or "
                   "\"create\": true",
                   call->arguments.name, suggestion);
}

static bool command_material_set(TpCall *call, GError **error)
{
    if (!settle_material_name(call, error))
        return false;
    if (!tp_material_document_set(call->game->materials, call->arguments.name, call->json,
                                  call->arguments.merge, error))
        return false;
    tp_call_label(call, "Change %s", call->arguments.name);
    tp_log_info("changed the material %s", call->arguments.name);
    return true;
}

static bool command_material_save(TpCall *call, GError **error)
{
    g_autofree char *commented = tp_materials_commented_files(call->game->materials->materials);
    if (!tp_material_document_save(call->game->materials, error))
        return false;
    tp_log_info("saved the materials");
    if (*commented)
        warn_of_comments(call, commented);
    return true;
}

static bool command_material_reload(TpCall *call, GError **error)
{
    TpMaterialDocument *document = call->game->materials;
    if (document->unsaved && !call->arguments.discard)
        return tp_fail(error, TP_ERROR_STATE,
                       "the materials have unsaved edits; save them, or give \"discard\": true");
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    if (!tp_material_document_reload(document, call->game->project->folder, diagnostics, error))
        return false;
    for (unsigned i = 0; i < diagnostics->items->len; i++) {
        g_autofree char *text = tp_diagnostic_text(diagnostics->items->pdata[i]);
        tp_log_warning("%s", text);
    }
    tp_log_info("reloaded the materials");
    return true;
}

static const TpCommand commands[] = {
    {"scene.open", command_scene_open, TP_CHANGES, "path", "discard", "Opens another scene"},
    {"scene.save", command_scene_save, TP_CHANGES, NULL, "path|overwrite", "Saves the edit world"},
    {"material.list", command_material_list, 0, NULL, NULL, "The names of the materials"},
    {"material.get", command_material_get, 0, "name", NULL, "A material, with every field"},
    {"material.set", command_material_set, TP_EDITS | TP_OPEN_ARGUMENTS, "name", "create|merge",
     "Changes the fields that are given beside the name; a new name creates a material"},
    {"material.reload", command_material_reload, TP_CHANGES, NULL, "discard",
     "Reads the files of materials and categories again"},
    {"material.save", command_material_save, TP_CHANGES, NULL, NULL,
     "Writes the changed materials to the project"},
};

TP_COMMAND_SET(documents, commands);

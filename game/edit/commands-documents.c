/* Commands on whole documents: the scene and the material set. */
#include "edit/handlers.h"

#include <tephra/log.h>

static bool check_not_playing(const TpGame *game, const char *what, GError **error)
{
    return !game->play.stage ||
           tp_fail(error, TP_ERROR_STATE, "cannot %s during play; stop first", what);
}

static TpHistory *chosen_history(const TpCall *call, const char *what, GError **error)
{
    if (call->arguments.document == TP_DOCUMENT_MATERIALS)
        return call->game->materials->history;
    return check_not_playing(call->game, what, error) ? call->game->scene->history : NULL;
}

bool tp_command_undo(TpCall *call, GError **error)
{
    TpHistory *history = chosen_history(call, "undo in the scene", error);
    return history && tp_history_undo(history, error);
}

bool tp_command_redo(TpCall *call, GError **error)
{
    TpHistory *history = chosen_history(call, "redo in the scene", error);
    return history && tp_history_redo(history, error);
}

bool tp_command_scene_open(TpCall *call, GError **error)
{
    TpGame *game = call->game;
    if (!check_not_playing(game, "open a scene", error))
        return false;
    if (tp_history_unsaved(game->scene->history) && !call->arguments.discard)
        return tp_fail(error, TP_ERROR_STATE,
                       "%s has unsaved edits; save them, or open with \"discard\": true",
                       game->scene->scene->path);
    return tp_game_open_scene(game, call->arguments.path, error);
}

bool tp_command_scene_save(TpCall *call, GError **error)
{
    TpSceneDocument *document = call->game->scene;
    const TpScene *scene = document->scene;
    bool had_edits = tp_history_unsaved(document->history) || call->arguments.path;
    bool had_comments = scene->has_comments;
    if (!tp_scene_document_save(document, call->arguments.path, call->arguments.overwrite, error))
        return false;
    if (had_edits)
        tp_log_info("saved %s", scene->path);
    else
        tp_log_info("%s has no edits to save%s", scene->path,
                    call->game->play.stage ? "; changes made in play are not kept" : "");
    if (had_comments && !scene->has_comments) {
        g_autofree char *warning =
            g_strdup_printf("%s:1: saving dropped the comments", scene->path);
        tp_log_warning("%s", warning);
        g_string_append(call->result, "{\"warning\": ");
        tp_json_write_string(call->result, warning);
        g_string_append_c(call->result, '}');
    }
    return true;
}

bool tp_command_material_list(TpCall *call, GError **error)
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

bool tp_command_material_get(TpCall *call, GError **error)
{
    g_autofree char *json = tp_materials_get(call->game->materials->materials, call->arguments.name,
                                             TP_MATERIAL_EVERY_FIELD, error);
    if (json)
        g_string_append(call->result, json);
    return json != NULL;
}

bool tp_command_material_set(TpCall *call, GError **error)
{
    if (!tp_material_document_set(call->game->materials, call->arguments.name, call->json,
                                  call->arguments.merge, error))
        return false;
    tp_log_info("changed the material %s", call->arguments.name);
    return true;
}

bool tp_command_material_save(TpCall *call, GError **error)
{
    if (!tp_material_document_save(call->game->materials, error))
        return false;
    tp_log_info("saved the materials");
    return true;
}

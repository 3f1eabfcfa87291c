/* Commands that open and save the scene, and that save and close files such as clips. */
#include "app/program.h"
#include "edit/asset-document.h"
#include "edit/handlers.h"
#include "edit/material-uses.h"
#include "edit/prefabs.h"

#include <tephra/files.h>
#include <tephra/log.h>

static bool check_not_playing(const TpGame *game, const char *what, GError **error)
{
    return !game->play.stage ||
           tp_fail(error, TP_ERROR_STATE, "cannot %s during play; %s", what, tp_stop_advice(game));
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

static void warn(TpCall *call, const char *warning)
{
    tp_log_warning("%s", warning);
    g_string_assign(call->result, "{\"warning\": ");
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
    g_autoptr(GString) warning = g_string_new(NULL);
    if (had_comments && !scene->has_comments)
        g_string_printf(warning, "%s:1: saving dropped the comments", scene->path);
    g_autofree char *material = tp_find_new_material(call->game, document);
    if (material)
        g_string_append_printf(warning, "%s%s uses '%s', which has no file yet; save the materials",
                               warning->len ? ". " : "", scene->path, material);
    if (warning->len > 0)
        warn(call, warning->str);
    return true;
}

/* With a prefab open: that, and the scene behind it. */
static bool command_scene_save(TpCall *call, GError **error)
{
    TpGame *game = call->game;
    if (game->program && strcmp(game->scene->scene->path, TP_PROGRAM_SCENE) == 0)
        return tp_fail(error, TP_ERROR_STATE,
                       "this program makes its world in code, and has no scene to save");
    if (!save_document(call, game->scene, error))
        return false;
    return !game->outer_scene || (tp_prefab_file_changed(game, game->scene->scene->path, error) &&
                                  (!tp_document_unsaved(game->outer_scene->base) ||
                                   save_document(call, game->outer_scene, error)));
}

static TpAssetDocument *named_file(const TpCall *call, GError **error)
{
    g_autofree char *path =
        tp_path_resolve(call->game->project->folder, call->arguments.path, NULL, error);
    TpAssetDocument *document = path ? tp_asset_document_find(call->game, path) : NULL;
    if (path && !document)
        tp_fail(error, TP_ERROR_NOT_FOUND, "%s: no clip, animator or image of that name is open",
                path);
    return document;
}

/* One that cannot be saved holds up no other. */
static bool command_document_save(TpCall *call, GError **error)
{
    bool overwrite = call->arguments.overwrite;
    if (tp_call_has(call, "path")) {
        TpAssetDocument *document = named_file(call, error);
        return document && tp_asset_document_save(document, overwrite, error);
    }
    g_autoptr(GPtrArray) all = tp_asset_documents(call->game);
    bool saved = true;
    for (guint i = 0; i < all->len; i++) {
        TpAssetDocument *document = all->pdata[i];
        if (tp_document_unsaved(document->base))
            saved &= tp_asset_document_save(document, overwrite, saved ? error : NULL);
    }
    return saved;
}

static bool command_document_close(TpCall *call, GError **error)
{
    TpAssetDocument *document = named_file(call, error);
    if (!document)
        return false;
    if (tp_document_unsaved(document->base) && !call->arguments.discard)
        return tp_fail(error, TP_ERROR_STATE,
                       "%s has unsaved edits; save them, or close with \"discard\": true",
                       tp_asset_document_path(document));
    tp_asset_document_close(document);
    return true;
}

static const TpCommand commands[] = {
    {"scene.open", command_scene_open, TP_CHANGES, "path", "discard", "Opens another scene"},
    {"scene.save", command_scene_save, TP_CHANGES, NULL, "path|overwrite", "Saves the edit world"},
    {"document.save", command_document_save, TP_CHANGES, NULL, "path|overwrite",
     "Saves an open clip, animator or image; without a path, all that have unsaved edits"},
    {"document.close", command_document_close, TP_CHANGES, "path", "discard",
     "Closes a clip, animator or image, and forgets its undo history"},
};

TP_COMMAND_SET(documents, commands);

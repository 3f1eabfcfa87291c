/* Commands that make prefabs and edit them. */
#include "app/program.h"
#include "edit/handlers.h"
#include "edit/prefabs.h"

bool tp_game_scene_unsaved(const TpGame *game)
{
    return tp_document_unsaved(game->scene->base) ||
           (game->outer_scene && tp_document_unsaved(game->outer_scene->base));
}

void tp_game_prefab_changed(TpGame *game, const char *path, TpDiagnostics *diagnostics)
{
    TpSceneDocument *documents[] = {game->scene, game->outer_scene};
    for (size_t i = 0; i < G_N_ELEMENTS(documents) && documents[i]; i++) {
        TpScene *scene = documents[i]->scene;
        if (!tp_scene_uses_prefab(scene, path))
            continue;
        tp_world_begin_write(scene->world);
        tp_scene_follow_prefab(scene, path, diagnostics);
        tp_update_transforms(scene->world);
        tp_world_end_write(scene->world);
        documents[i]->has_followed = true;
        tp_scene_restate_instances(documents[i]);
    }
    tp_game_changed(game);
}

bool tp_prefab_file_changed(TpGame *game, const char *path, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    tp_game_prefab_changed(game, path, diagnostics);
    if (tp_diagnostics_check(diagnostics, error))
        return true;
    g_prefix_error(error, "%s was saved, but its instances cannot follow it: ", path);
    return false;
}

void tp_game_close_prefab(TpGame *game)
{
    if (!game->outer_scene)
        return;
    tp_document_clear(game->scene->base);
    tp_scene_document_free(game->scene);
    game->scene = g_steal_pointer(&game->outer_scene);
}

static bool check_editing(const TpCall *call, GError **error)
{
    return !call->game->play.stage ||
           tp_fail(error, TP_ERROR_STATE, "%s cannot be used during play; %s", call->command->name,
                   tp_stop_advice(call->game));
}

static bool check_can_leave(const TpCall *call, GError **error)
{
    const TpSceneDocument *open = call->game->scene;
    return check_editing(call, error) &&
           (!open->scene->is_prefab || !tp_document_unsaved(open->base) ||
            call->arguments.discard ||
            tp_fail(error, TP_ERROR_STATE,
                    "%s has unsaved edits; save them, or give \"discard\": true",
                    open->scene->path));
}

static bool command_open(TpCall *call, GError **error)
{
    const char *path = call->arguments.path;
    if (!g_str_has_suffix(path, ".json"))
        return tp_fail(error, TP_ERROR_INVALID,
                       "%s: only a JSON prefab can be edited, since XML is never rewritten", path);
    return check_can_leave(call, error) && tp_game_open_prefab(call->game, path, error);
}

static bool command_close(TpCall *call, GError **error)
{
    if (!call->game->outer_scene)
        return tp_fail(error, TP_ERROR_STATE, "no prefab is open");
    if (!check_can_leave(call, error))
        return false;
    tp_game_close_prefab(call->game);
    return true;
}

static bool command_write(TpCall *call, GError **error)
{
    TpSceneDocument *open = call->game->scene;
    if (!open->scene->is_prefab)
        return tp_fail(error, TP_ERROR_STATE, "no prefab is open");
    return tp_scene_document_save(open, NULL, call->arguments.overwrite, error) &&
           tp_prefab_file_changed(call->game, open->scene->path, error);
}

static bool command_create(TpCall *call, GError **error)
{
    TpEntity root = check_editing(call, error) ? tp_call_entity(call, error) : 0;
    if (!root)
        return false;
    TpSceneDocument *document = call->game->scene;
    TpWorld *world = call->stage->world;
    TpEdit *edit = tp_call_begin_edit(call);
    g_autoptr(GArray) referring = tp_entities_referring(world, root);
    for (guint i = 0; i < referring->len; i++)
        tp_scene_note_entity(document, call->stage, edit, g_array_index(referring, TpEntity, i));
    /* To the history, a child that gets another id goes, and a new one comes. */
    for (TpEntity each = root; each; each = tp_tree_next(world, root, each)) {
        g_autofree char *id = tp_prefab_adopted_id(world, root, each);
        tp_scene_note_entity(document, call->stage, edit, each);
        if (!tp_find_id(world, id))
            tp_edit_add(edit, TP_CHANGE_ENTITY, id, NULL);
    }
    tp_call_label(call, "Make a prefab of %s", tp_name(world, root));
    return tp_call_end_edit(call, edit,
                            tp_prefab_adopt(document->scene, root, call->arguments.path, error));
}

static const TpCommand commands[] = {
    {"prefab.create", command_create, TP_CHANGES, "id|path", NULL,
     "Writes an entity's tree as a new prefab, and makes it an instance of that"},
    {"prefab.open", command_open, TP_CHANGES, "path", "discard",
     "Makes a prefab the edit world, while the scene waits"},
    {"prefab.write", command_write, TP_CHANGES, NULL, "overwrite",
     "Saves the open prefab alone; its instances follow"},
    {"prefab.close", command_close, TP_CHANGES, NULL, "discard", "Returns to the scene"},
};

TP_COMMAND_SET(prefabs, commands);

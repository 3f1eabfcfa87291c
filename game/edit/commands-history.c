/* Commands that serve every kind of document: undo, transactions and recovery. */
#include "app/program.h"
#include "edit/asset-document.h"
#include "edit/handlers.h"
#include "edit/members.h"
#include "edit/prefabs.h"

#include <string.h>
#include <tephra/log.h>

typedef struct {
    uint32_t steps;
    bool force;
} HistoryArguments;

TP_SETTINGS(HistoryArguments, TP_FIELD(steps, .initial = 1, .help = "how many; 1 by default"),
            TP_FIELD(force, .help = "true lays the edits over a file that has changed on disk"));

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static const char *named_document(const TpCall *call)
{
    return tp_call_has(call, "document") ? call->arguments.document : NULL;
}

static TpDocument *chosen_document(const TpCall *call, GError **error)
{
    /* An open prefab stands in for the scene. */
    const char *name = named_document(call) ?: "scene";
    return strcmp(name, "scene") == 0 ? call->game->scene->base
                                      : tp_documents_find(call->game->documents, name, error);
}

static bool command_document_list(TpCall *call, GError **error)
{
    const GPtrArray *open = tp_documents_open(call->game->documents);
    GString *out = g_string_append_c(call->result, '[');
    for (guint i = 0; i < open->len; i++) {
        const TpDocument *document = open->pdata[i];
        g_string_append(out, i ? ", {" : "{");
        tp_write_text_member(out, "name", tp_document_name(document));
        tp_write_text_member(out, "file", tp_document_history(document)->file);
        g_string_append_printf(out, ", \"unsaved\": %s, \"revision\": %u}",
                               truth(tp_document_unsaved(document)),
                               tp_document_revision(document));
    }
    g_string_append_c(out, ']');
    return true;
}

/* Undo and redo */

static bool command_history(TpCall *call, GError **error)
{
    const TpDocument *document = chosen_document(call, error);
    if (!document)
        return false;
    const TpHistory *history = tp_document_history(document);
    GString *out = g_string_append(call->result, "{\"steps\": [");
    for (guint i = 0; i < history->steps->len; i++) {
        g_string_append(out, i ? ", {" : "{");
        tp_write_text_member(out, "label", tp_history_step(history, i)->label);
        g_string_append_c(out, '}');
    }
    g_string_append_printf(out, "], \"position\": %u, \"saved\": ", history->position);
    if (history->detour->changes->len == 0)
        g_string_append_printf(out, "%u}", history->anchor);
    else
        g_string_append(out, "null}");
    return true;
}

static bool move(TpCall *call, TpSide side, GError **error)
{
    bool (*const take_step[])(TpDocument *, GError **) = {tp_document_undo, tp_document_redo};
    TpDocument *document = chosen_document(call, error);
    if (!document)
        return false;
    if (document == call->game->scene->base && call->game->play.stage)
        return tp_fail(error, TP_ERROR_STATE, "cannot %s in the scene during play; %s",
                       call->command->name, tp_stop_advice(call->game));

    const TpHistory *history = tp_document_history(document);
    guint wanted = ((const HistoryArguments *)call->own)->steps;
    guint most = side == TP_BEFORE ? history->position : history->steps->len - history->position;
    if (most > 0 && wanted > most)
        return tp_fail(error, TP_ERROR_STATE, "steps: there %s only %u to %s",
                       most == 1 ? "is" : "are", most, call->command->name);
    guint done = 0;
    while (done < wanted && take_step[side](document, error))
        done++;
    bool moved = done == wanted;
    g_autoptr(GError) ignored = NULL;
    while (!moved && done > 0 && take_step[!side](document, &ignored))
        done--;
    tp_scene_restate_instances(call->game->scene);
    return moved;
}

static bool command_undo(TpCall *call, GError **error)
{
    return move(call, TP_BEFORE, error);
}

static bool command_redo(TpCall *call, GError **error)
{
    return move(call, TP_AFTER, error);
}

/* Transactions */

static void free_call(void *call)
{
    tp_call_clear(call);
    g_free(call);
}

static bool read_part(const TpCall *whole, JsonNode *node, TpCall *part, GError **error)
{
    const char *name = tp_json_string(tp_json_member(node, "command"));
    JsonNode *arguments = tp_json_member(node, "arguments");
    if (!name || json_object_get_size(json_node_get_object(node)) != (arguments ? 2 : 1))
        return tp_json_expected(node, "{\"command\": NAME, \"arguments\": {...}}", error);
    *part = (TpCall){.game = whole->game, .stage = whole->stage, .request = whole->request};
    return tp_call_read(part, name, arguments, error) &&
           ((part->command->traits & TP_EDITS) == TP_EDITS ||
            tp_fail(error, TP_ERROR_INVALID, "%s is no edit, and cannot be part of a transaction",
                    name));
}

/* An update of the transforms visits the whole tree, so a run of commands that never look at them
 * gets one at its end. */
static bool can_wait(const TpCall *part, const TpCall *next)
{
    static const char blind[] = "entity.create|entity.set|entity.remove|entity.destroy";
    return next && next->stage == part->stage && part->stage == &part->game->scene->stage &&
           tp_names_find(blind, next->command->name) >= 0;
}

static bool run_parts(TpCall *call, GPtrArray *parts, GError **error)
{
    g_autoptr(GString) result = g_string_new(NULL);
    bool changed_play = false;
    g_string_append(call->result, "{\"results\": [");
    for (guint i = 0; i < parts->len; i++) {
        TpCall *part = parts->pdata[i];
        part->result = g_string_truncate(result, 0);
        part->leaves_transforms = can_wait(part, i + 1 < parts->len ? parts->pdata[i + 1] : NULL);
        if (!tp_call_run(part, error)) {
            g_prefix_error(
                error, "command %u of %u, %s%s: ", i + 1, parts->len, part->command->name,
                changed_play ? " (what the earlier ones did to the play world stays)" : "");
            return false;
        }
        changed_play |= part->stage == call->game->play.stage &&
                        tp_names_find(part->command->optional, "world") >= 0;
        g_string_append(call->result, i ? ", " : "");
        g_string_append(call->result, result->len ? result->str : "{}");
    }
    g_string_append(call->result, "]}");
    return true;
}

/* Every command's arguments are checked before the first runs. The caller's step takes in all that
 * they record, and takes it back if one fails. */
static bool command_transaction(TpCall *call, GError **error)
{
    JsonNode *list = tp_json_member(call->json, "commands");
    if (!JSON_NODE_HOLDS_ARRAY(list)) {
        tp_json_expected(list, "a list", error);
        g_prefix_error(error, "commands: ");
        return false;
    }
    JsonArray *items = json_node_get_array(list);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(free_call);
    for (guint i = 0; i < json_array_get_length(items); i++) {
        g_ptr_array_add(parts, g_new0(TpCall, 1));
        if (!read_part(call, json_array_get_element(items, i), parts->pdata[i], error)) {
            g_prefix_error(error, "command %u of %u: ", i + 1, json_array_get_length(items));
            return false;
        }
    }
    tp_call_label(call, "%u edit%s", parts->len, parts->len == 1 ? "" : "s");
    return run_parts(call, parts, error);
}

/* Recovery */

static bool command_recovery_list(TpCall *call, GError **error)
{
    g_autoptr(GArray) list = tp_documents_recoverable(call->game->documents);
    GString *out = g_string_append_c(call->result, '[');
    for (guint i = 0; i < list->len; i++) {
        const TpRecoverable *item = &g_array_index(list, TpRecoverable, i);
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(item->time / G_USEC_PER_SEC);
        g_autofree char *when = time ? g_date_time_format_iso8601(time) : NULL;
        g_string_append(out, i ? ", {" : "{");
        tp_write_text_member(out, "document", item->document);
        tp_write_text_member(out, "file", item->file);
        tp_write_text_member(out, "time", when);
        g_string_append_printf(out, ", \"edits\": %u, \"open\": %s, \"changedOnDisk\": %s}",
                               item->edits, truth(item->is_open), truth(item->changed_on_disk));
    }
    g_string_append_c(out, ']');
    return true;
}

/* The edits to a file that has gone wait for it to return, and hold up no others. */
static bool can_open(const TpGame *game, const TpRecoverable *item, const char *document)
{
    g_autofree char *file = g_build_filename(game->project->folder, item->file, NULL);
    return strcmp(item->document, document) == 0 &&
           (item->is_open || g_file_test(file, G_FILE_TEST_EXISTS));
}

/* A game starts with the project's first scene, which need not be the one that was being edited. */
static bool open_edited_scene(TpGame *game, GError **error)
{
    g_autoptr(GArray) list = tp_documents_recoverable(game->documents);
    g_autofree char *newest = NULL;
    for (guint i = 0; i < list->len; i++) {
        const TpRecoverable *item = &g_array_index(list, TpRecoverable, i);
        if (!can_open(game, item, "scene"))
            continue;
        if (item->is_open)
            return true;
        g_free(newest);
        newest = g_strdup(item->file);
    }
    return !newest || game->outer_scene || tp_document_unsaved(game->scene->base) ||
           tp_game_open_scene(game, newest, error);
}

/* After the scene, which then waits behind it. */
static bool recover_prefab(TpGame *game, bool force, unsigned *edits, GError **error)
{
    g_autoptr(GArray) list = tp_documents_recoverable(game->documents);
    g_autofree char *newest = NULL;
    for (guint i = 0; !game->outer_scene && i < list->len; i++) {
        const TpRecoverable *item = &g_array_index(list, TpRecoverable, i);
        if (can_open(game, item, "prefab")) {
            g_free(newest);
            newest = g_strdup(item->file);
        }
    }
    unsigned more = 0;
    bool recovered =
        !newest || (tp_game_open_prefab(game, newest, error) &&
                    tp_documents_recover(game->documents, "prefab", force, &more, error));
    *edits += more;
    return recovered;
}

/* One scene is open at a time, so the edits of others wait, as do those of a file that has gone. */
static void write_what_waits(TpCall *call)
{
    g_autoptr(GArray) list = tp_documents_recoverable(call->game->documents);
    for (guint i = 0; i < list->len; i++) {
        g_string_append(call->result, i ? ", " : ", \"waiting\": [");
        tp_json_write_string(call->result, g_array_index(list, TpRecoverable, i).file);
    }
    g_string_append(call->result, list->len ? "]" : "");
}

static bool command_scene_recover(TpCall *call, GError **error)
{
    TpGame *game = call->game;
    const char *name = named_document(call);
    tp_asset_documents_open_left(game, name);
    const TpDocument *chosen = chosen_document(call, error);
    if (!chosen)
        return false;
    if (chosen == game->scene->base && game->play.stage)
        return tp_fail(error, TP_ERROR_STATE, "cannot recover the scene during play; %s",
                       tp_stop_advice(game));

    unsigned edits = 0;
    bool force = ((const HistoryArguments *)call->own)->force;
    if ((chosen == game->scene->base && !open_edited_scene(game, error)) ||
        !tp_documents_recover(game->documents, name, force, &edits, error) ||
        (!name && !recover_prefab(game, force, &edits, error)))
        return false;
    if (edits > 0)
        tp_log_info("recovered %u unsaved edit%s", edits, edits == 1 ? "" : "s");
    g_string_printf(call->result, "{\"edits\": %u", edits);
    if (!name)
        write_what_waits(call);
    g_string_append_c(call->result, '}');
    return true;
}

static bool command_recovery_discard(TpCall *call, GError **error)
{
    return tp_documents_discard(call->game->documents, named_document(call),
                                tp_call_has(call, "path") ? call->arguments.path : NULL, error);
}

static const TpCommand commands[] = {
    {"undo", command_undo, TP_PLAYS, NULL, "document|steps", "Takes back the last edit"},
    {"redo", command_redo, TP_PLAYS, NULL, "document|steps", "Makes an undone edit again"},
    {"history", command_history, 0, NULL, "document",
     "A document's undo steps, and how many of them are in force"},
    {"transaction", command_transaction, TP_EDITS, "commands", "world|merge",
     "Runs several edits as one undo step: all of them, or none"},
    {"document.list", command_document_list, 0, NULL, NULL, "The open documents"},
    {"scene.recover", command_scene_recover, TP_CHANGES, NULL, "document|force",
     "Brings back the edits that an earlier run left unsaved, in every open document"},
    {"recovery.list", command_recovery_list, 0, NULL, NULL, "What earlier runs left unsaved"},
    {"recovery.discard", command_recovery_discard, TP_CHANGES, NULL, "document|path",
     "Deletes what earlier runs left unsaved"},
};

static const TpJsonArgument json_arguments[] = {
    {"commands", "[{\"command\": \"entity.set\", \"arguments\": {...}}, ...]"},
    {0},
};

TP_COMMAND_SET(history, commands, .arguments = TP_TYPE(HistoryArguments),
               .json_arguments = json_arguments);

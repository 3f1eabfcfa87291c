#include "edit/clip-preview.h"

#include "animation/pose.h"
#include "edit/clip-keys.h"
#include "edit/item-document.h"
#include <string.h>
#include <tephra/log.h>

struct TpClipPreview {
    uint32_t clip; /* the document's id, which a move keeps */
    uint32_t world;
    char *id;
    double time;
    bool records;
    TpToolId tool;

    GArray *beneath; /* TpEntityState: what the pose covers. NULL while it is lifted */
    unsigned lifts;
    TpWorld *held; /* marked as being written, until it is laid again */
};

/* Posing */

static void clear_state(void *data)
{
    TpEntityState *state = data;
    g_free((char *)state->id);
    g_free((char *)state->state);
}

static void keep_state(GArray *states, GHashTable *kept, const TpWorld *world, TpEntity entity)
{
    if (!entity || !g_hash_table_add(kept, g_memdup2(&entity, sizeof entity)))
        return;
    TpIdBuffer buffer;
    TpEntityState state = {g_strdup(tp_id(world, entity, buffer)),
                           tp_entity_capture(world, entity)};
    g_array_append_val(states, state);
}

/* Returns the states to restore. They are text, since the store may collect what the fields named.
 * `also` is kept too, and may be 0. */
static GArray *pose(TpGame *game, const TpClip *clip, TpEntity root, TpEntity also, double time)
{
    TpWorld *world = game->scene->stage.world;
    GArray *states = g_array_new(false, false, sizeof(TpEntityState));
    g_array_set_clear_func(states, clear_state);
    g_autoptr(GHashTable) kept = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    keep_state(states, kept, world, root);
    keep_state(states, kept, world, also);
    for (guint i = 0; i < clip->tracks->len; i++) {
        const TpClipTrack *track = clip->tracks->pdata[i];
        keep_state(states, kept, world, tp_clip_target(world, root, track->target));
    }

    /* The time is a place on the timeline, whichever way the clip plays, and past its end too. */
    TpClip forwards = *clip;
    forwards.mode = TP_CLIP_ONCE;
    forwards.reversed = false;
    forwards.length = TP_MAX_CLIP_SECONDS;
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    TpBoundClip *bound = tp_clip_bind(&forwards, &(TpReading){ignored, .store = game->store});
    tp_world_begin_write(world);
    tp_clip_pose(bound, world, root, time);
    tp_update_transforms(world);
    tp_world_end_write(world);
    tp_bound_clip_free(bound);
    return states;
}

/* Takes the states. */
static void unpose(TpGame *game, GArray *states)
{
    TpWorld *world = game->scene->stage.world;
    g_autoptr(GError) error = NULL;
    tp_world_begin_write(world);
    if (!tp_entities_restore(game->scene->scene, world, (const void *)states->data, states->len,
                             &error))
        tp_log_error("the preview of a clip could not be taken back: %s", error->message);
    tp_update_transforms(world);
    tp_world_end_write(world);
    g_array_unref(states);
}

JsonNode *tp_posed_entity(TpGame *game, const void *clip, TpEntity root, TpEntity entity,
                          double time)
{
    GArray *states = pose(game, clip, root, 0, time);
    JsonNode *json = tp_entity_json(game->scene->scene, game->scene->stage.world, entity);
    unpose(game, states);
    return json;
}

/* Lifting and laying */

/* NULL once there is nothing to show. */
static TpAssetDocument *find_shown(const TpGame *game, TpEntity *root)
{
    const TpClipPreview *preview = game->clip_preview;
    if (!preview || !preview->id || game->play.stage)
        return NULL;
    const TpWorld *world = game->scene->stage.world;
    if (preview->world != tp_world_id(world) || !(*root = tp_find_id(world, preview->id)))
        return NULL;
    g_autoptr(GPtrArray) documents = tp_asset_documents(game);
    for (guint i = 0; i < documents->len; i++) {
        if (((TpAssetDocument *)documents->pdata[i])->id == preview->clip)
            return documents->pdata[i];
    }
    return NULL;
}

void tp_clip_preview_lift(TpGame *game, bool unseen)
{
    TpClipPreview *preview = game->clip_preview ?: (game->clip_preview = g_new0(TpClipPreview, 1));
    if (preview->lifts++ > 0 || !preview->beneath)
        return;
    preview->held = unseen ? game->scene->stage.world : NULL;
    if (preview->held)
        tp_world_begin_write(preview->held);
    unpose(game, g_steal_pointer(&preview->beneath));
}

void tp_clip_preview_lay(TpGame *game)
{
    TpClipPreview *preview = game->clip_preview;
    if (--preview->lifts > 0)
        return;
    TpEntity root = 0;
    const TpAssetDocument *document = find_shown(game, &root);
    if (document)
        preview->beneath = pose(game, tp_item_document_item(document), root, 0, preview->time);
    if (preview->held)
        tp_world_end_write(g_steal_pointer(&preview->held));
    if (!document) {
        g_free(preview->id);
        g_clear_pointer(&game->clip_preview, g_free);
    }
}

void tp_clip_preview_begin(TpGame *game, const TpClipPreviewDesc *desc)
{
    TpClipPreview *preview = game->clip_preview;
    g_free(preview->id);
    preview->id = g_strdup(desc->id);
    preview->clip = tp_asset_document_find(game, desc->path)->id;
    preview->world = tp_world_id(game->scene->stage.world);
    preview->time = desc->time;
    preview->records = desc->records;
    preview->tool = desc->tool;
}

void tp_clip_preview_end(TpGame *game)
{
    if (!game->clip_preview)
        return;
    tp_clip_preview_lift(game, true);
    g_clear_pointer(&game->clip_preview->id, g_free);
    tp_clip_preview_lay(game);
}

void tp_clip_preview_tool_gone(TpGame *game, TpToolId tool)
{
    if (game->clip_preview && game->clip_preview->tool == tool) {
        tp_clip_preview_end(game);
        tp_game_changed(game);
    }
}

void tp_clip_preview_write(const TpGame *game, GString *out)
{
    TpEntity root;
    const TpAssetDocument *document = find_shown(game, &root);
    if (!document)
        return;
    const TpClipPreview *preview = game->clip_preview;
    bool is_newer = tp_document_revision(document->base) > tp_document_revision(game->scene->base);
    tp_json_write_string(g_string_append(out, ", \"preview\": {\"path\": "),
                         tp_asset_document_path(document));
    tp_json_write_string(g_string_append(out, ", \"id\": "), preview->id);
    tp_json_write_double(g_string_append(out, ", \"time\": "), preview->time);
    g_string_append_printf(out, ", \"record\": %s, \"changedLast\": %s}",
                           preview->records ? "true" : "false", is_newer ? "true" : "false");
}

/* Recording */

typedef struct {
    const TpStore *store;
    TpClip *clip;
    const char *target;
    double time;
    bool takes_all;
    JsonNode *before, *after; /* the posed entity, without and with the changes */
    unsigned keyed;
} Recording;

/* A field that stays as it is posed is taken out too: its value is not the scene's. */
static void take_component(Recording *recording, const TpType *type, JsonObject *fields)
{
    g_autoptr(GList) names = json_object_get_members(fields);
    for (GList *each = names; each; each = each->next) {
        g_autofree char *name = g_strjoin(".", type->name, each->data, NULL);
        TpTrackAim aim = {recording->target};
        if (!tp_field_path_parse_any(recording->store, name, &aim.path, NULL))
            continue;
        JsonNode *before = tp_entity_json_value(recording->before, &aim.path);
        JsonNode *after = tp_entity_json_value(recording->after, &aim.path);
        if (!before || !after)
            continue;
        if (!json_node_equal(before, after)) {
            if (!recording->takes_all && !tp_clip_animates(recording->clip, recording->store, &aim))
                continue;
            tp_clip_record(recording->clip, recording->store, &aim, recording->time, before, after);
            recording->keyed++;
        }
        json_object_remove_member(fields, each->data);
    }
}

static void take_components(Recording *recording, JsonNode *components)
{
    g_autoptr(GList) names = json_object_get_members(json_node_get_object(components));
    for (GList *each = names; each; each = each->next) {
        const TpType *type = tp_store_find_type(recording->store, each->data);
        JsonNode *fields = tp_json_member(components, each->data);
        if (type && JSON_NODE_HOLDS_OBJECT(fields) &&
            tp_names_find("Animation|Animator", type->name) < 0)
            take_component(recording, type, json_node_get_object(fields));
    }
}

bool tp_clip_preview_take_fields(TpCall *call, TpEntity entity, JsonNode *changes, GError **error)
{
    TpGame *game = call->game;
    TpEntity root = 0;
    JsonNode *components = tp_json_member(changes, "components");
    TpAssetDocument *document =
        call->request && call->stage == &game->scene->stage ? find_shown(game, &root) : NULL;
    TpWorld *world = call->stage->world;
    g_autofree char *target = document ? tp_target_path(world, root, entity) : NULL;
    if (!target || !components || !JSON_NODE_HOLDS_OBJECT(components))
        return true;

    const TpClipPreview *preview = game->clip_preview;
    TpScene *scene = game->scene->scene;
    g_autoptr(TpItem) clip = tp_item_copy(tp_item_document_item(document));
    GArray *states = pose(game, (TpClip *)clip, root, entity, preview->time);
    g_autoptr(JsonNode) before = tp_entity_json(scene, world, entity);
    g_autoptr(JsonObject) object = json_object_new();
    json_object_set_member(object, "components", json_node_ref(components));
    g_autoptr(JsonNode) fields_alone = json_node_init_object(json_node_alloc(), object);
    tp_world_begin_write(world);
    bool fits = tp_entity_set(scene, world, entity, fields_alone, error);
    g_autoptr(JsonNode) after = tp_entity_json(scene, world, entity);
    unpose(game, states);
    tp_world_end_write(world);
    if (!fits)
        return false;

    Recording recording = {game->store,      (TpClip *)clip, target, preview->time,
                           preview->records, before,         after};
    take_components(&recording, components);
    if (recording.keyed > 0)
        tp_call_label(call, "Record a key");
    return recording.keyed == 0 ||
           tp_item_document_replace(document, clip, call->arguments.merge, error);
}

/* Commands on pixel bodies. */
#include "edit/handlers.h"

/* Notes what the bodies' code changes, so that in the edit world it becomes one edit. */
typedef struct {
    TpCall *call;
    TpEdit *edit;
    GArray *created; /* TpEntity */
    TpPixelsWatch watch;
    GHashTable *noted; /* TpEntity: the edit has one record for each */
} Recording;

static bool is_edited(const TpCall *call)
{
    return call->stage == &call->game->scene->stage;
}

static bool is_first_note(const Recording *recording, TpEntity entity)
{
    return g_hash_table_add(recording->noted, g_memdup2(&entity, sizeof entity));
}

static void note_change(void *context, TpEntity entity)
{
    const Recording *recording = context;
    if (is_first_note(recording, entity))
        tp_scene_note_entity(recording->call->game->scene, recording->call->stage, recording->edit,
                             entity);
}

static void note_creation(void *context, TpEntity entity)
{
    const Recording *recording = context;
    const TpCall *call = recording->call;
    TpWorld *world = call->stage->world;
    if (is_edited(call)) {
        char id[TP_RANDOM_ID_LENGTH + 1];
        tp_draw_id(world, id);
        tp_set_entity_id(world, entity, id, NULL);
        tp_set_order(world, entity, tp_next_order(world, 0));
    }
    if (is_first_note(recording, entity))
        tp_scene_note_new_entity(call->game->scene, call->stage, recording->edit, entity);
    g_array_append_val(recording->created, entity);
}

static void begin_recording(Recording *recording, TpCall *call)
{
    *recording = (Recording){call,
                             tp_call_begin_edit(call),
                             g_array_new(false, false, sizeof(TpEntity)),
                             {note_change, note_creation, recording},
                             g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL)};
    tp_pixels_watch(call->stage->pixels, &recording->watch);
}

static bool end_recording(Recording *recording, bool made)
{
    tp_pixels_watch(recording->call->stage->pixels, NULL);
    g_array_unref(recording->created);
    g_hash_table_unref(recording->noted);
    return tp_call_end_edit(recording->call, recording->edit, made);
}

static void write_id(TpCall *call, TpEntity entity)
{
    TpIdBuffer buffer;
    tp_json_write_string(call->result, tp_id(call->stage->world, entity, buffer));
}

/* Ends the result with the new entities, from the `first` on. */
static void write_pieces(const Recording *recording, guint first)
{
    GString *result = g_string_append(recording->call->result, ", \"pieces\": [");
    for (guint i = first; i < recording->created->len; i++) {
        g_string_append(result, i > first ? ", " : "");
        write_id(recording->call, g_array_index(recording->created, TpEntity, i));
    }
    g_string_append(result, "]}");
}

static bool make_body(Recording *recording, TpSandRect rect, GError **error)
{
    TpCall *call = recording->call;
    TpStage *stage = call->stage;
    g_autoptr(GBytes) before = is_edited(call) ? tp_sand_snapshot(stage->sand, &rect, error) : NULL;
    if (is_edited(call) && !before)
        return false;
    TpEntity entity = tp_pixels_make_body(stage->pixels, rect, call->arguments.material, error);
    if (!entity)
        return false;
    const GArray *created = recording->created;
    for (guint i = 0; call->arguments.name && i < created->len; i++)
        tp_set_name(stage->world, g_array_index(created, TpEntity, i), call->arguments.name);
    if (before) {
        GBytes *after = tp_sand_snapshot(stage->sand, &rect, error);
        if (!after) {
            tp_sand_restore(stage->sand, before, NULL);
            tp_destroy_many(stage->world, (const void *)created->data, created->len);
            return false;
        }
        tp_edit_add(recording->edit, TP_CHANGE_CELLS, NULL, g_steal_pointer(&before))
            ->state[TP_AFTER] = after;
    }
    g_string_append(call->result, "{\"id\": ");
    write_id(call, entity);
    g_string_append_printf(call->result, ", \"pixels\": %u",
                           tp_pixels_count(stage->pixels, entity));
    write_pieces(recording, 1);
    return true;
}

static bool command_body_make(TpCall *call, GError **error)
{
    TpSandRect rect;
    if (!tp_call_rect(call, &rect, error))
        return false;
    Recording recording;
    begin_recording(&recording, call);
    return end_recording(&recording, make_body(&recording, rect, error));
}

static bool command_body_carve(TpCall *call, GError **error)
{
    TpEntity entity = call->arguments.id ? tp_call_entity(call, error) : 0;
    if (call->arguments.id && !entity)
        return false;
    Recording recording;
    begin_recording(&recording, call);
    TpSandStroke stroke = tp_call_stroke(call);
    uint32_t removed = 0;
    bool carved = tp_pixels_carve(call->stage->pixels, entity, &stroke, &removed, error);
    g_string_append_printf(call->result, "{\"removed\": %u", removed);
    write_pieces(&recording, 0);
    return end_recording(&recording, carved);
}

static bool command_body_count(TpCall *call, GError **error)
{
    TpEntity entity = tp_call_entity(call, error);
    if (entity && !tp_has(call->stage->world, entity, PixelBody))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "'%s' has no PixelBody", call->arguments.id);
    g_string_append_printf(call->result, "{\"pixels\": %u}",
                           tp_pixels_count(call->stage->pixels, entity));
    return entity;
}

static const TpCommand commands[] = {
    {"body.make", command_body_make, TP_EDITS | TP_NEEDS_SAND, "rect", "material|name|world|merge",
     "Makes a pixel body of the solid cells in a rectangle, or of those of one material"},
    {"body.carve", command_body_carve, TP_EDITS, "from", "to|radius|id|world|merge",
     "Drags a disc through one pixel body, or all; pieces that come off are new entities"},
    {"body.count", command_body_count, 0, "id", "world", "How many pixels a body has"},
};

TP_COMMAND_SET(pixels, commands);

/* Commands about gameplay: the scripts, their events, and the player's slots. */
#include "edit/handlers.h"

#include "app/saves.h"
#include "app/scripting.h"
#include "script/runner.h"

typedef struct {
    char *event;
    char *text;
    double number;
    char *slot;
} GameplayArguments;

TP_SETTINGS(GameplayArguments, TP_FIELD(event, .help = "the event's name"),
            TP_FIELD(text, .help = "a text that goes with it"),
            TP_FIELD(number, .help = "a number that goes with it"),
            TP_FIELD(slot, .help = "the name of a saved game"));

static bool command_script_status(TpCall *call, GError **error)
{
    tp_game_write_script_status(call->game, call->result);
    return true;
}

static bool command_script_build(TpCall *call, GError **error)
{
    tp_game_await_build(call->game, g_steal_pointer(&call->request));
    return true;
}

static bool check_playing(const TpCall *call, GError **error)
{
    return call->game->play.stage || tp_fail(error, TP_ERROR_STATE, "the game is not playing");
}

static bool command_event_emit(TpCall *call, GError **error)
{
    const GameplayArguments *given = call->own;
    TpEvent event = {given->event, .number = given->number, .point = call->arguments.position,
                     .text = given->text};
    if (!check_playing(call, error) ||
        (tp_call_has(call, "id") && !(event.target = tp_call_entity(call, error))))
        return false;
    tp_runner_emit(call->game->play.stage->runner, &event);
    return true;
}

static bool command_scene_stack(TpCall *call, GError **error)
{
    g_autoptr(GString) item = g_string_new(NULL);
    for (const TpStage *stage = call->game->play.stage; stage; stage = stage->beneath) {
        g_string_assign(item, stage->beneath ? ", {\"path\": " : "{\"path\": ");
        tp_json_write_string(item, stage->scene->path);
        g_string_append_printf(item, ", \"world\": %u, \"timeScale\": ", tp_world_id(stage->world));
        tp_json_write_float(item, stage->time_scale);
        g_string_prepend(call->result, g_string_append_c(item, '}')->str);
    }
    g_string_append_c(g_string_prepend_c(call->result, '['), ']');
    return true;
}

static bool command_slot_save(TpCall *call, GError **error)
{
    return check_playing(call, error) &&
           tp_game_save_slot(call->game, ((const GameplayArguments *)call->own)->slot, error);
}

static bool command_slot_load(TpCall *call, GError **error)
{
    return check_playing(call, error) &&
           tp_game_load_slot(call->game, ((const GameplayArguments *)call->own)->slot, error);
}

static bool command_slot_list(TpCall *call, GError **error)
{
    static const char *const states[] = {"empty", "good", "damaged", "newer"};
    g_autoptr(GPtrArray) names = tp_slot_names(call->game->storage);
    GString *out = g_string_append_c(call->result, '[');
    for (guint i = 0; i < names->len; i++) {
        g_string_append(out, i ? ", {\"slot\": " : "{\"slot\": ");
        tp_json_write_string(out, names->pdata[i]);
        g_string_append_printf(out, ", \"state\": \"%s\"}",
                               states[tp_slot_state(call->game, names->pdata[i])]);
    }
    g_string_append_c(out, ']');
    return true;
}

static const TpCommand commands[] = {
    {"script.status", command_script_status, 0, NULL, NULL,
     "The state of the scripts, and the last build's errors and warnings"},
    {"script.build", command_script_build, 0, NULL, NULL,
     "Builds the scripts, and replies with their status when that is done"},
    {"event.emit", command_event_emit, TP_PLAYS, "event", "id|number|text|position",
     "Sends an event to the scripts of an entity, or to all"},
    {"scene.stack", command_scene_stack, 0, NULL, NULL, "The scenes in play, from the bottom up"},
    {"slot.save", command_slot_save, TP_PLAYS, "slot", NULL, "Saves the game in play"},
    {"slot.load", command_slot_load, TP_PLAYS, "slot", NULL,
     "Replaces the game in play with a saved one"},
    {"slot.list", command_slot_list, 0, NULL, NULL, "The saved games, and whether each is whole"},
};

TP_COMMAND_SET(scripts, commands, .arguments = TP_TYPE(GameplayArguments));

/* The command table, and the checks that every command gets before its handler runs. */
#include "edit/commands.h"

#include "app/recording.h"
#include "app/workbench.h"
#include "edit/clip-preview.h"
#include "edit/command-sets.h"
#include "edit/handlers.h"
#include <string.h>
#include <tephra/profile.h>

TP_SETTINGS(
    TpArguments, TP_FIELD(id, .help = "an entity's id"), TP_FIELD(name, .help = "text"),
    TP_FIELD(component, .help = "a component's name"), TP_FIELD(path, .help = "a file"),
    TP_FIELD(material, .help = "a material's name"),
    TP_FIELD(merge, .help = "any text: consecutive edits with the same are undone as one"),
    TP_FIELD(label, .help = "what the undo history calls the edit"),
    TP_FIELD(document, .help = "\"scene\", \"materials\", or a name or file from document.list"),
    TP_FIELD(frames, .initial = 1, .help = "how many steps; 1 by default"),
    TP_FIELD(view, .help = "from view.open"), TP_FIELD(entity, .help = "an entity's handle"),
    TP_FIELD(rect, .help = "[x, y, width, height] in cells, from the bottom left"),
    TP_FIELD(temperature, .min = TP_MIN_TEMPERATURE, .max = TP_MAX_TEMPERATURE,
             .help = "°C; the material's own by default"),
    TP_FIELD(zoom, .initial = 1, .min = TP_MIN_ZOOM, .max = TP_MAX_ZOOM,
             .help = "pixels to a world unit"),
    TP_FIELD(radius, .min = 0, .max = TP_SAND_MAX_RADIUS, .help = "in cells; 0 is one cell wide"),
    TP_FIELD(strength, .initial = TP_MAX_HARDNESS, .min = 0, .max = TP_MAX_HARDNESS,
             .help = "digs what is softer; 100 by default"),
    TP_FIELD(force, .initial = 50, .min = 0, .max = TP_MAX_HARDNESS,
             .help = "breaks what is softer; 50 by default"),
    TP_FIELD(degrees, .min = -TP_MAX_TEMPERATURE, .max = TP_MAX_TEMPERATURE,
             .help = "°C to warm by; a negative number cools"),
    TP_FIELD(velocity, .min = -TP_SAND_MAX_SPEED, .max = TP_SAND_MAX_SPEED,
             .help = "[x, y] in cells a second"),
    TP_FIELD(size, .initial = {1, 1}, .min = 1, .max = TP_FRAME_MAX_SIDE,
             .help = "[width, height] in pixels"),
    TP_FIELD(cell, .help = "[x, y]"), TP_FIELD(position, .help = "[x, y] in the world"),
    TP_FIELD(center, .help = "[x, y] in the world"), TP_FIELD(from, .help = "[x, y] in the world"),
    TP_FIELD(to, .help = "[x, y] in the world; the same as from by default"),
    TP_FIELD(create, .help = "true makes a new material, however like another's its name is"),
    TP_FIELD(discard, .help = "true drops unsaved edits"),
    TP_FIELD(overwrite, .help = "true replaces a file that something else has changed"),
    TP_FIELD(follow, .help = "true goes back to the game's camera"),
    TP_FIELD(when_alone, .help = "true waits until no tool is attached and nothing is unsaved"));

/* The table is these sets, in this order. */
#define DECLARE_SET(name) extern const TpCommandSet tp_commands_##name;
#define LIST_SET(name) &tp_commands_##name,
TP_EACH_COMMAND_SET(DECLARE_SET)
static const TpCommandSet *const sets[] = {TP_EACH_COMMAND_SET(LIST_SET) NULL};

static const TpField *own_field(const TpCommandSet *set, const char *name)
{
    return set->arguments ? tp_type_find_field(set->arguments, name) : NULL;
}

static const TpJsonArgument *json_argument(const TpCommandSet *set, const char *name)
{
    for (const TpJsonArgument *each = set->json_arguments; each && each->name; each++) {
        if (g_ascii_strcasecmp(each->name, name) == 0)
            return each;
    }
    return NULL;
}

/* Every command that takes "merge" makes an undo step, and so takes a "label" too. */
static bool is_step_label(const TpCommand *command, const char *name)
{
    return g_ascii_strcasecmp(name, "label") == 0 && tp_names_find(command->optional, "merge") >= 0;
}

/* Help */

static const char *argument_help(const TpCommandSet *set, const char *name)
{
    if (strcmp(name, "world") == 0)
        return "\"edit\", \"play\" or a world's number; play while there is one by default";
    if (json_argument(set, name))
        return json_argument(set, name)->help;
    const TpField *field = own_field(set, name) ?: tp_type_find_field(TP_TYPE(TpArguments), name);
    if (!field)
        g_error("a command lists the argument '%s', which nothing declares", name);
    return field->help;
}

static void write_arguments(GString *out, const TpCommandSet *set, const char *names, bool required)
{
    g_auto(GStrv) list = g_strsplit(names ? names : "", "|", -1);
    for (char **name = list; *name; name++) {
        tp_json_write_key(out, *name);
        g_string_append_printf(out, "{\"required\": %s, \"help\": ", required ? "true" : "false");
        tp_json_write_string(out, argument_help(set, *name));
        g_string_append_c(out, '}');
    }
}

char *tp_commands_list(void)
{
    GString *out = g_string_new(NULL);
    for (const TpCommandSet *const *set = sets; *set; set++) {
        for (size_t i = 0; i < (*set)->count; i++)
            g_string_append_printf(out, "%s\t%s\n", (*set)->commands[i].name,
                                   (*set)->commands[i].help);
    }
    return g_string_free(out, false);
}

bool tp_command_help(TpCall *call, GError **error)
{
    GString *out = g_string_append_c(call->result, '{');
    for (const TpCommandSet *const *set = sets; *set; set++) {
        for (size_t i = 0; i < (*set)->count; i++) {
            const TpCommand *command = &(*set)->commands[i];
            tp_json_write_key(out, command->name);
            g_string_append(out, "{\"help\": ");
            tp_json_write_string(out, command->help);
            g_string_append(out, ", \"arguments\": {");
            write_arguments(out, *set, command->required, true);
            write_arguments(out, *set, command->optional, false);
            write_arguments(out, *set, is_step_label(command, "label") ? "label" : NULL, false);
            g_string_append(out, "}}");
        }
    }
    g_string_append_c(out, '}');
    return true;
}

/* Running */

static bool find_command(TpCall *call, const char *name, GError **error)
{
    for (const TpCommandSet *const *set = sets; *set; set++) {
        for (size_t i = 0; i < (*set)->count; i++) {
            if (strcmp((*set)->commands[i].name, name) == 0) {
                call->set = *set;
                call->command = &(*set)->commands[i];
                return true;
            }
        }
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (const TpCommandSet *const *set = sets; *set; set++) {
        for (size_t i = 0; i < (*set)->count; i++)
            g_string_append_printf(names, "%s%s", names->len ? "|" : "", (*set)->commands[i].name);
    }
    g_autofree char *suggestion = tp_did_you_mean(name, names->str);
    tp_fail(error, TP_ERROR_NOT_FOUND, "unknown command '%s'%s", name,
            suggestion[0] ? suggestion : "; `help` lists them");
    return false;
}

static bool choose_stage(TpCall *call, JsonNode *node, GError **error)
{
    TpGame *game = call->game;
    const char *name = tp_json_string(node);
    uint64_t id = 0;
    tp_json_unsigned(node, &id, NULL);
    TpStage *play = game->play.stage;
    while (id && play && id != tp_world_id(play->world))
        play = play->beneath;
    if (g_strcmp0(name, "edit") == 0 || id == tp_world_id(game->scene->stage.world))
        call->stage = &game->scene->stage;
    else if (play && (g_strcmp0(name, "play") == 0 || id == tp_world_id(play->world)))
        call->stage = play;
    else if (g_strcmp0(name, "preview") == 0)
        return tp_workbench(game, error) && (call->stage = &game->workbench->stage);
    else if (g_strcmp0(name, "play") == 0)
        return tp_fail(error, TP_ERROR_STATE, "there is no play world: the game is not playing");
    else
        return tp_fail(error, TP_ERROR_NOT_FOUND,
                       "there is no such world; use \"edit\", \"play\" or a world's number");
    return true;
}

static bool read_argument(TpCall *call, const char *name, JsonNode *node, GError **error)
{
    const TpCommand *command = call->command;
    if (tp_names_find(command->required, name) < 0 && tp_names_find(command->optional, name) < 0 &&
        !is_step_label(command, name)) {
        g_autofree char *known =
            g_strjoin("|", command->required ? command->required : "", command->optional, NULL);
        g_autofree char *suggestion = tp_did_you_mean(name, known);
        return command->traits & TP_OPEN_ARGUMENTS ||
               tp_fail(error, TP_ERROR_INVALID, "%s has no argument '%s'%s", command->name, name,
                       suggestion);
    }
    if (g_ascii_strcasecmp(name, "world") == 0)
        return choose_stage(call, node, error);
    if (json_argument(call->set, name))
        return true;

    bool own = own_field(call->set, name);
    TpType type = *(own ? call->set->arguments : TP_TYPE(TpArguments));
    type.name = command->name;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    tp_field_read(&(TpReading){.diagnostics = diagnostics, .strict = true}, &type,
                  tp_type_find_field(&type, name), node, own ? call->own : &call->arguments);
    return tp_diagnostics_check(diagnostics, error);
}

static bool read_arguments(TpCall *call, GError **error)
{
    const TpCommand *command = call->command;
    if (!JSON_NODE_HOLDS_OBJECT(call->json)) {
        tp_json_expected(call->json, "an object", error);
        g_prefix_error(error, "the arguments of %s: ", command->name);
        return false;
    }

    g_auto(GStrv) required = g_strsplit(command->required ? command->required : "", "|", -1);
    JsonObject *object = json_node_get_object(call->json);
    g_autoptr(GList) names = json_object_get_members(object);
    for (GList *each = names; each; each = each->next) {
        if (!read_argument(call, each->data, json_object_get_member(object, each->data), error))
            return false;
        if (tp_names_find("world|merge", each->data) >= 0 || is_step_label(command, each->data))
            json_object_remove_member(object, each->data);
    }
    for (char **name = required; *name; name++) {
        JsonNode *node = tp_json_member(call->json, *name);
        if (!node || JSON_NODE_HOLDS_NULL(node))
            return tp_fail(error, TP_ERROR_INVALID, "%s needs the argument '%s': %s", command->name,
                           *name, argument_help(call->set, *name));
    }
    return true;
}

bool tp_call_read(TpCall *call, const char *command, JsonNode *arguments, GError **error)
{
    tp_settings_init(TP_TYPE(TpArguments), &call->arguments);
    if (!find_command(call, command, error))
        return false;
    if (call->set->arguments) {
        call->own = g_malloc(call->set->arguments->size);
        tp_settings_init(call->set->arguments, call->own);
    }
    g_autoptr(JsonObject) none = arguments ? NULL : json_object_new();
    call->json = none ? json_node_init_object(json_node_alloc(), none) : json_node_ref(arguments);
    return read_arguments(call, error);
}

void tp_call_clear(TpCall *call)
{
    tp_settings_clear(TP_TYPE(TpArguments), &call->arguments);
    if (call->own)
        tp_settings_clear(call->set->arguments, call->own);
    g_clear_pointer(&call->own, g_free);
    g_clear_pointer(&call->json, json_node_unref);
}

static bool has_label(const TpCall *call)
{
    return call->arguments.label && *call->arguments.label;
}

void tp_call_label(TpCall *call, const char *format, ...)
{
    if (has_label(call))
        return;
    va_list values;
    va_start(values, format);
    g_autofree char *label = g_strdup_vprintf(format, values);
    va_end(values);
    tp_documents_label(call->game->documents, label);
}

static char *plain_label(const char *command)
{
    const char *dot = strrchr(command, '.');
    char *label = dot ? g_strdup_printf("%s %.*s", dot + 1, (int)(dot - command), command)
                      : g_strdup(command);
    label[0] = g_ascii_toupper(label[0]);
    return g_strdelimit(label, ".", ' ');
}

bool tp_call_run(TpCall *call, GError **error)
{
    const TpCommand *command = call->command;
    if (command->traits & TP_NEEDS_SAND && !call->stage->sand)
        return tp_fail(error, TP_ERROR_STATE,
                       "%s has no sand; add some in its settings, or with scene.set {\"sand\": "
                       "{\"size\": [512, 256]}}",
                       call->game->scene->scene->path);
    TP_ZONE_OF(tp_zone_id(TP_ZONE_COMMAND, command->name, NULL, 0));
    if (!(command->traits & TP_CHANGES))
        return command->handler(call, error);

    TpDocuments *documents = call->game->documents;
    g_autofree char *label =
        has_label(call) ? g_strdup(call->arguments.label) : plain_label(command->name);
    const char *merge = call->arguments.merge;
    guint begun = tp_documents_begin(documents, label, merge && *merge ? merge : NULL);
    bool is_play_edit = call->request && call->stage == call->game->play.stage &&
                        !call->stage->owns_scene && (command->traits & TP_EDITS) == TP_EDITS &&
                        strcmp(command->name, "transaction") != 0;
    bool done =
        is_play_edit ? tp_call_run_in_play(call, label, error) : command->handler(call, error);
    return tp_documents_end(documents, begun, done, error);
}

static bool is_recorded(const TpCommand *command)
{
    return command->traits & (TP_EDITS | TP_PLAYS) & ~TP_CHANGES;
}

/* Those that only look see the preview of a clip; all others, the scene beneath it. */
static bool run_beneath_preview(TpCall *call, GError **error)
{
    const TpCommand *command = call->command;
    if (!(command->traits & TP_CHANGES) && !g_str_has_suffix(command->name, ".save") &&
        !g_str_has_suffix(command->name, ".copy"))
        return tp_call_run(call, error);
    bool keeps_scene = (command->traits & TP_EDITS) == TP_EDITS ||
                       tp_names_find("clip.preview|undo|redo", command->name) >= 0;
    tp_clip_preview_lift(call->game, keeps_scene);
    bool done = tp_call_run(call, error);
    tp_clip_preview_lay(call->game);
    return done;
}

static bool run(TpCall *call, const char *name, const char *arguments, GError **error)
{
    g_autoptr(JsonNode) json = NULL;
    if (!find_command(call, name, error))
        return false;
    if (arguments && *arguments && !(json = tp_json_from_text(arguments, -1, error))) {
        g_prefix_error(error, "the arguments of %s: ", name);
        return false;
    }
    if (!tp_call_read(call, name, json, error))
        return false;

    bool done = run_beneath_preview(call, error);
    if (!(call->command->traits & TP_CHANGES))
        return done;
    TpGame *game = call->game;
    if (done && game->recorder && call->stage == game->play.stage && is_recorded(call->command))
        tp_recorder_add_command(game->recorder, call->command->name, call->json);
    if (done && is_recorded(call->command)) {
        tp_game_settle(game);
        done = !game->play.stage || tp_pixels_stamp(game->play.stage->pixels, error);
    }
    tp_game_changed(game);
    return done;
}

bool tp_command_is_recorded(const char *command)
{
    TpCall call = {0};
    return find_command(&call, command, NULL) && is_recorded(call.command);
}

bool tp_commands_run(TpGame *game, const char *command, const char *arguments, GString *result,
                     GError **error)
{
    g_autoptr(GString) own_result = g_string_new(NULL);
    TpCall call = {.game = game, .stage = tp_game_stage(game), .result = own_result};
    g_autoptr(GError) failure = NULL;
    bool done = run(&call, command, arguments, &failure);
    tp_call_clear(&call);
    if (!done)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (result)
        g_string_append(result, own_result->len ? own_result->str : "{}");
    return done;
}

void tp_commands_handle(TpRequest *request, void *game)
{
    g_autoptr(GString) result = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    TpCall call = {
        .game = game, .stage = tp_game_stage(game), .result = result, .request = request};
    if (!run(&call, tp_request_command(request), tp_request_arguments(request), &error))
        tp_request_fail(request, error);
    else if (call.request)
        tp_request_reply(request, result->len ? result->str : NULL);
    tp_call_clear(&call);
}

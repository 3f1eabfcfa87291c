/* The command table, and the checks that every command gets before its handler runs. */
#include "edit/commands.h"

#include "edit/handlers.h"
#include <string.h>
#include <tephra/fields.h>

TP_SETTINGS(
    TpArguments, TP_FIELD(id, .help = "an entity's id"), TP_FIELD(name, .help = "text"),
    TP_FIELD(component, .help = "a component's name"), TP_FIELD(path, .help = "a file"),
    TP_FIELD(material, .help = "a material's name"),
    TP_FIELD(merge, .help = "any text: consecutive edits with the same are undone as one"),
    TP_FIELD(document, .choices = "scene|materials", .help = "\"scene\" or \"materials\""),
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
    TP_FIELD(level, .choices = TP_EFFECTS_LEVELS, .help = "auto, off, low, medium or high"),
    TP_FIELD(heat, .help = "true shows the temperature of the cells"),
    TP_FIELD(colliders, .help = "true outlines colliders and joints"),
    TP_FIELD(contacts, .help = "true marks where bodies touch"),
    TP_FIELD(chunks, .help = "true outlines the chunks of sand that have just changed"),
    TP_FIELD(grid, .help = "true shows cells with one body yellow, and with more red"),
    TP_FIELD(pairs, .help = "true shows cells with a candidate pair yellow, and a contact red"),
    TP_FIELD(follow, .help = "true goes back to the game's camera"),
    TP_FIELD(when_alone, .help = "true waits until no tool is attached and nothing is unsaved"));

/* Arguments that their handlers read from the JSON. */
static const struct {
    const char *name;
    const char *help;
} other_arguments[] = {
    {"world", "\"edit\", \"play\" or a world's number; play while there is one by default"},
    {"with", "names of components that the entities have"},
    {"without", "names of components that they lack"},
    {"palette", "{\"#2f7fe8\": \"water\", ...}; by default the nearest material's colour"},
    {"parent", "an entity's id, or null"},
    {"order", "a number: the place among its siblings"},
    {"prefab", "a prefab's file"},
    {"removed", "names of the prefab's components to leave out"},
    {"components", "{\"Transform\": {\"position\": [1, 2]}, ...}"},
};

typedef enum {
    CHANGES = 1 << 0, /* pictures and the status may be out of date afterwards */
    NEEDS_SAND = 1 << 1,
    OPEN = 1 << 2, /* the handler checks arguments that are not listed */
} Trait;

typedef struct {
    const char *name;
    TpHandler *handler;
    unsigned traits;
    const char *required; /* '|' lists */
    const char *optional;
    const char *help;
} Command;

static TpHandler command_help;

static const Command commands[] = {
    {"help", command_help, 0, NULL, NULL, "Every command with its arguments"},
    {"status", tp_command_status, 0, NULL, "world", "What the game is doing"},
    {"play", tp_command_play, CHANGES, NULL, NULL, "Plays a copy of the scene, or resumes"},
    {"pause", tp_command_pause, CHANGES, NULL, NULL, "Pauses play"},
    {"step", tp_command_step, CHANGES, NULL, "frames",
     "Enters paused play, runs some steps, and replies when they are done"},
    {"stop", tp_command_stop, CHANGES, NULL, NULL, "Drops the play world"},
    {"quit", tp_command_quit, 0, NULL, "whenAlone", "Ends the game, without saving"},
    {"screenshot", tp_command_screenshot, 0, "path", "world", "Saves the game's view as a PNG"},
    {"graphics.lose", tp_command_graphics_lose, 0, NULL, NULL,
     "Gives the graphics device up as if its driver had failed, to try what a game does then"},
    {"effects", tp_command_effects, CHANGES, NULL, "level",
     "Sets how much lights, shading and bloom may cost, and gives the level in use"},

    {"undo", tp_command_undo, CHANGES, NULL, "document", "Takes back the last edit"},
    {"redo", tp_command_redo, CHANGES, NULL, "document", "Makes an undone edit again"},
    {"scene.open", tp_command_scene_open, CHANGES, "path", "discard", "Opens another scene"},
    {"scene.save", tp_command_scene_save, CHANGES, NULL, "path|overwrite", "Saves the edit world"},
    {"prefab.save", tp_command_prefab_save, 0, "id|path", "world",
     "Writes an entity and its descendants as a new prefab"},

    {"entity.list", tp_command_entity_list, 0, NULL, "with|without|world",
     "Ids and names, sorted by id"},
    {"entity.get", tp_command_entity_get, 0, "id", "world", "An entity, with every field"},
    {"entity.create", tp_command_entity_create, CHANGES, NULL,
     "id|name|parent|order|prefab|removed|components|world|merge",
     "Creates an entity, written as in a scene file"},
    {"entity.set", tp_command_entity_set, CHANGES, "id", "name|parent|order|components|world|merge",
     "Adds what is missing, changes what is given, and keeps the rest"},
    {"entity.remove", tp_command_entity_remove, CHANGES, "id|component", "world|merge",
     "Removes a component"},
    {"entity.destroy", tp_command_entity_destroy, CHANGES, "id", "world|merge",
     "Destroys an entity and its descendants"},
    {"entity.pick", tp_command_entity_pick, 0, "position", "world",
     "The id of the topmost sprite or pixel body at a point, if there is one"},

    {"material.list", tp_command_material_list, 0, NULL, NULL, "The names of the materials"},
    {"material.get", tp_command_material_get, 0, "name", NULL, "A material, with every field"},
    {"material.set", tp_command_material_set, CHANGES | OPEN, "name", "create|merge",
     "Changes the fields that are given beside the name; a new name creates a material"},
    {"material.reload", tp_command_material_reload, CHANGES, NULL, "discard",
     "Reads the files of materials and categories again"},
    {"material.save", tp_command_material_save, CHANGES, NULL, NULL,
     "Writes the changed materials to the project"},

    {"sand.fill", tp_command_sand_fill, CHANGES | NEEDS_SAND, "material|rect",
     "temperature|world|merge", "Fills a rectangle"},
    {"sand.paint", tp_command_sand_paint, CHANGES | NEEDS_SAND, "material|from",
     "to|radius|temperature|world|merge", "Drags a disc along a line"},
    {"sand.dig", tp_command_sand_dig, CHANGES | NEEDS_SAND, "from",
     "to|radius|strength|world|merge", "Takes away the softer cells along a line"},
    {"sand.heat", tp_command_sand_heat, CHANGES | NEEDS_SAND, "from|degrees",
     "to|radius|world|merge", "Heats or cools the cells along a line"},
    {"sand.throw", tp_command_sand_throw, CHANGES | NEEDS_SAND, "from|velocity",
     "to|radius|world|merge", "Knocks the liquids and powders along a line loose"},
    {"sand.explode", tp_command_sand_explode, CHANGES | NEEDS_SAND, "position|radius",
     "force|world|merge", "Sets off a blast"},
    {"sand.spawn", tp_command_sand_spawn, CHANGES | NEEDS_SAND, "material|position",
     "velocity|temperature|world|merge", "Adds a particle"},
    {"sand.import", tp_command_sand_import, CHANGES | NEEDS_SAND, "path",
     "cell|palette|world|merge", "Makes cells of a picture's pixels"},
    {"sand.ray", tp_command_sand_ray, NEEDS_SAND, "from|to", "material|world",
     "The first cell along a line that is not air"},
    {"sand.status", tp_command_sand_status, NEEDS_SAND, NULL, "world",
     "The sand's size and tick, and how much of it is moving"},
    {"sand.count", tp_command_sand_count, NEEDS_SAND, NULL, "rect|world", "Cells by material"},
    {"sand.sample", tp_command_sand_sample, NEEDS_SAND, "cell", "world",
     "A cell's material and temperature"},
    {"sand.hash", tp_command_sand_hash, NEEDS_SAND, NULL, "world",
     "A hash of all the cells and particles"},

    {"body.make", tp_command_body_make, CHANGES | NEEDS_SAND, "rect", "material|name|world|merge",
     "Makes a pixel body of the solid cells in a rectangle, or of those of one material"},
    {"body.carve", tp_command_body_carve, CHANGES, "from", "to|radius|id|world|merge",
     "Drags a disc through one pixel body, or all; pieces that come off are new entities"},
    {"body.count", tp_command_body_count, 0, "id", "world", "How many pixels a body has"},

    {"view.open", tp_command_view_open, 0, "size", NULL,
     "Opens a view; the reply carries its frames"},
    {"view.set", tp_command_view_set, 0, "view", "size|center|zoom|follow",
     "Resizes a view, or moves its camera"},
    {"view.show", tp_command_view_show, CHANGES, NULL,
     "view|heat|colliders|contacts|chunks|grid|pairs",
     "Switches what a view shows; with no view, the game's window and screenshots"},
    {"view.close", tp_command_view_close, 0, "view", NULL, "Closes a view"},
    {"world.read", tp_command_world_read, 0, NULL, "entity|world",
     "Copies an entity, or the list of all, for a tool that found the arena too busy"},
};

/* Help */

static const char *argument_help(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(other_arguments); i++) {
        if (strcmp(other_arguments[i].name, name) == 0)
            return other_arguments[i].help;
    }
    return tp_type_find_field(TP_TYPE(TpArguments), name)->help;
}

static void write_arguments(GString *out, const char *names, bool required)
{
    g_auto(GStrv) list = g_strsplit(names ? names : "", "|", -1);
    for (char **name = list; *name; name++) {
        tp_json_write_key(out, *name);
        g_string_append_printf(out, "{\"required\": %s, \"help\": ", required ? "true" : "false");
        tp_json_write_string(out, argument_help(*name));
        g_string_append_c(out, '}');
    }
}

static bool command_help(TpCall *call, GError **error)
{
    GString *out = g_string_append_c(call->result, '{');
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands);
         command++) {
        tp_json_write_key(out, command->name);
        g_string_append(out, "{\"help\": ");
        tp_json_write_string(out, command->help);
        g_string_append(out, ", \"arguments\": {");
        write_arguments(out, command->required, true);
        write_arguments(out, command->optional, false);
        g_string_append(out, "}}");
    }
    g_string_append_c(out, '}');
    return true;
}

/* Running */

static const Command *find_command(const char *name, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    }
    g_autoptr(GString) names = g_string_new(commands[0].name);
    for (size_t i = 1; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(names, "|%s", commands[i].name);
    g_autofree char *suggestion = tp_did_you_mean(name, names->str);
    tp_fail(error, TP_ERROR_NOT_FOUND, "unknown command '%s'%s", name,
            suggestion[0] ? suggestion : "; `help` lists them");
    return NULL;
}

static bool choose_stage(TpCall *call, JsonNode *node, GError **error)
{
    TpGame *game = call->game;
    const char *name = tp_json_string(node);
    uint64_t id = 0;
    tp_json_unsigned(node, &id, NULL);
    TpStage *play = game->play.stage;
    if (g_strcmp0(name, "edit") == 0 || id == tp_world_id(game->scene->stage.world))
        call->stage = &game->scene->stage;
    else if (play && (g_strcmp0(name, "play") == 0 || id == tp_world_id(play->world)))
        call->stage = play;
    else if (g_strcmp0(name, "play") == 0)
        return tp_fail(error, TP_ERROR_STATE, "there is no play world: the game is not playing");
    else
        return tp_fail(error, TP_ERROR_NOT_FOUND,
                       "there is no such world; use \"edit\", \"play\" or a world's number");
    return true;
}

static bool read_argument(const Command *command, TpCall *call, const char *name, JsonNode *node,
                          GError **error)
{
    if (tp_names_find(command->required, name) < 0 && tp_names_find(command->optional, name) < 0) {
        g_autofree char *known =
            g_strjoin("|", command->required ? command->required : "", command->optional, NULL);
        g_autofree char *suggestion = tp_did_you_mean(name, known);
        return command->traits & OPEN ||
               tp_fail(error, TP_ERROR_INVALID, "%s has no argument '%s'%s", command->name, name,
                       suggestion);
    }
    if (g_ascii_strcasecmp(name, "world") == 0)
        return choose_stage(call, node, error);

    const TpField *field = tp_type_find_field(TP_TYPE(TpArguments), name);
    if (!field)
        return true;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpType type = *TP_TYPE(TpArguments);
    type.name = command->name;
    tp_field_read(&(TpReading){.diagnostics = diagnostics, .strict = true}, &type, field, node,
                  &call->arguments);
    return tp_diagnostics_check(diagnostics, error);
}

static bool read_arguments(const Command *command, TpCall *call, GError **error)
{
    const char *text = tp_request_arguments(call->request);
    call->json = tp_json_from_text(text[0] ? text : "{}", -1, error);
    if (!call->json || (!JSON_NODE_HOLDS_OBJECT(call->json) &&
                        !tp_json_expected(call->json, "an object", error))) {
        g_prefix_error(error, "the arguments of %s: ", command->name);
        return false;
    }

    g_auto(GStrv) required = g_strsplit(command->required ? command->required : "", "|", -1);
    JsonObject *object = json_node_get_object(call->json);
    g_autoptr(GList) names = json_object_get_members(object);
    for (GList *each = names; each; each = each->next) {
        if (!read_argument(command, call, each->data, json_object_get_member(object, each->data),
                           error))
            return false;
        if (tp_names_find("world|merge", each->data) >= 0)
            json_object_remove_member(object, each->data);
    }
    for (char **name = required; *name; name++) {
        JsonNode *node = tp_json_member(call->json, *name);
        if (!node || JSON_NODE_HOLDS_NULL(node))
            return tp_fail(error, TP_ERROR_INVALID, "%s needs the argument '%s': %s", command->name,
                           *name, argument_help(*name));
    }
    return true;
}

static bool run(TpCall *call, GError **error)
{
    const Command *command = find_command(tp_request_command(call->request), error);
    if (!command || !read_arguments(command, call, error))
        return false;
    if (command->traits & NEEDS_SAND && !call->stage->sand)
        return tp_fail(error, TP_ERROR_STATE,
                       "%s has no sand; give it some with \"sand\": {\"size\": [512, 256]}",
                       call->game->scene->scene->path);
    bool done = command->handler(call, error);
    const TpStage *play = call->game->play.stage;
    if (done && play && command->traits & CHANGES && call->request)
        done = tp_pixels_stamp(play->pixels, error);
    if (command->traits & CHANGES)
        tp_game_changed(call->game);
    return done;
}

void tp_commands_handle(TpRequest *request, void *game)
{
    g_autoptr(GString) result = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    TpCall call = {
        .game = game, .stage = tp_game_stage(game), .result = result, .request = request};
    tp_settings_init(TP_TYPE(TpArguments), &call.arguments);
    if (!run(&call, &error))
        tp_request_fail(request, error);
    else if (call.request)
        tp_request_reply(request, result->len ? result->str : NULL);
    tp_settings_clear(TP_TYPE(TpArguments), &call.arguments);
    g_clear_pointer(&call.json, json_node_unref);
}

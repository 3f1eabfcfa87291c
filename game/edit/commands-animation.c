/* Commands on clips and animators. */
#include "animation/animations.h"
#include "animation/pose.h"
#include "app/program.h"
#include "edit/clip-keys.h"
#include "edit/clip-preview.h"
#include "edit/commands.h"
#include "edit/item-document.h"

#include <string.h>
#include <tephra/ease.h>

typedef struct {
    char *field;
    char *target;
    double time;
    uint32_t ease;
    bool record;
    bool tied;
    char *parameter;
    char *state;
} AnimationArguments;

TP_SETTINGS(AnimationArguments,
            TP_FIELD(field, .help = "such as \"Transform.position\" or \"Sprite.color.a\""),
            TP_FIELD(target, .help = "a child's names, such as \"arm/hand\""),
            TP_FIELD(time, .min = 0, .max = TP_MAX_CLIP_SECONDS, .help = "seconds into the clip"),
            TP_FIELD(ease, .choices = TP_EASE_NAMES "|step", .help = "the way to the next key"),
            TP_FIELD(record, .help = "true makes keys of all fields that entity.set changes"),
            TP_FIELD(tied, .help = "true ends the preview when this tool leaves"),
            TP_FIELD(parameter, .help = "a parameter's name"),
            TP_FIELD(state, .help = "a state to go to at once"));

static const TpAssetKind *kind_of(const TpCall *call)
{
    return g_str_has_prefix(call->command->name, "clip.") ? &tp_clip_kind : &tp_animator_kind;
}

static TpAssetDocument *named_document(const TpCall *call, GError **error)
{
    return tp_asset_document(call->game, kind_of(call), call->arguments.path, error);
}

/* Documents */

static bool command_get(TpCall *call, GError **error)
{
    const TpAssetDocument *document = named_document(call, error);
    if (!document)
        return false;
    const void *item = tp_item_document_item(document);
    GString *out = g_string_append_c(call->result, '{');
    tp_json_write_key(out, document->kind->name);
    tp_item_write(item, out);
    g_strdelimit(out->str, "\n", ' ');
    if (document->kind == &tp_clip_kind)
        tp_json_write_double(g_string_append(out, ", \"length\": "), tp_clip_length(item));
    g_autoptr(TpDiagnostics) problems = tp_item_document_problems(document);
    g_string_append(out, ", \"problems\": [");
    for (guint i = 0; i < problems->items->len; i++)
        tp_json_write_string(g_string_append(out, i ? ", " : ""),
                             ((const TpDiagnostic *)problems->items->pdata[i])->message);
    g_string_append(out, "]}");
    return true;
}

static bool command_edit(TpCall *call, GError **error)
{
    TpAssetDocument *document = named_document(call, error);
    g_autoptr(TpItem) item = document ? tp_item_copy(tp_item_document_item(document)) : NULL;
    return item && tp_item_edit(&item, tp_json_member(call->json, "edits"), error) &&
           tp_item_document_replace(document, item, call->arguments.merge, error);
}

static bool run_with(TpGame *game, const char *command, GString *arguments, GError **error)
{
    g_autofree char *text = g_string_free(arguments, false);
    return tp_commands_run(game, command, text, NULL, error);
}

static GString *begin_arguments(const char *name, const char *text)
{
    GString *arguments = g_string_new("{");
    tp_json_write_key(arguments, name);
    tp_json_write_string(arguments, text);
    return arguments;
}

static const char *text_of(const TpCall *call, TpText text)
{
    return tp_text_string(call->game->store, text);
}

static char *unused_state_name(const TpMachine *machine, const char *clip)
{
    g_autofree char *stem = g_path_get_basename(clip);
    *strrchr(stem, '.') = '\0';
    char *name = g_strdup(stem);
    for (unsigned count = 2; tp_machine_find(machine->states, name) >= 0; count++) {
        g_free(name);
        name = g_strdup_printf("%s %u", stem, count);
    }
    return name;
}

static bool add_state(TpCall *call, const char *animator, const char *clip, GError **error)
{
    TpAssetDocument *document = tp_asset_document(call->game, &tp_animator_kind, animator, error);
    if (!document)
        return false;
    g_autofree char *name = unused_state_name(tp_item_document_item(document), clip);
    GString *arguments = begin_arguments("path", animator);
    g_string_append(arguments, ", \"edits\": [{\"add\": \"states\", \"item\": {\"name\": ");
    tp_json_write_string(arguments, name);
    tp_json_write_string(g_string_append(arguments, ", \"clip\": "), clip);
    return run_with(call->game, "animator.edit", g_string_append(arguments, "}}]}"), error);
}

/* A clip becomes a state of the entity's animator, if it has one. An animator takes the place of an
 * Animation, which would write over it. */
static bool give_to_entity(TpCall *call, TpEntity entity, const char *path, GError **error)
{
    bool is_clip = kind_of(call) == &tp_clip_kind;
    const Animator *animator = tp_get(call->stage->world, entity, Animator);
    if (is_clip && animator && animator->animator.handle)
        return add_state(call, text_of(call, animator->animator), path, error);
    if (!is_clip && tp_get(call->stage->world, entity, Animation)) {
        GString *arguments = begin_arguments("id", call->arguments.id);
        g_string_append(arguments, ", \"component\": \"Animation\"}");
        if (!run_with(call->game, "entity.remove", arguments, error))
            return false;
    }
    GString *arguments = begin_arguments("id", call->arguments.id);
    g_string_append_printf(arguments, ", \"components\": {\"%s\": {\"%s\": ",
                           is_clip ? "Animation" : "Animator", kind_of(call)->name);
    tp_json_write_string(arguments, path);
    return run_with(call->game, "entity.set", g_string_append(arguments, "}}}"), error);
}

static bool command_new(TpCall *call, GError **error)
{
    TpEntity entity = 0;
    if (tp_call_has(call, "id") && !(entity = tp_call_entity(call, error)))
        return false;
    const Animation *animation = tp_get(call->stage->world, entity, Animation);
    char *text = kind_of(call) == &tp_clip_kind
                     ? tp_new_clip_text()
                     : tp_new_animator_text(animation ? text_of(call, animation->clip) : NULL);
    g_autoptr(GBytes) file = g_bytes_new_take(text, strlen(text));
    const TpAssetDocument *document =
        tp_asset_document_create(call->game, kind_of(call), call->arguments.path, file, error);
    if (!document)
        return false;
    const char *path = tp_asset_document_path(document);
    tp_json_write_string(g_string_append(call->result, "{\"path\": "), path);
    g_string_append_c(call->result, '}');
    if (entity && !give_to_entity(call, entity, path, error)) {
        g_prefix_error(error, "%s was made, but the entity does not have it: ", path);
        return false;
    }
    return true;
}

/* Keys and previews */

static TpEntity scene_entity(TpCall *call, GError **error)
{
    call->stage = &call->game->scene->stage;
    return tp_call_entity(call, error);
}

static JsonNode *value_in_scene(TpCall *call, const TpClip *clip, const TpTrackAim *aim,
                                GError **error)
{
    const AnimationArguments *given = call->own;
    if (!tp_call_has(call, "id")) {
        tp_fail(error, TP_ERROR_INVALID, "clip.key needs a 'value', or the 'id' to take one from");
        return NULL;
    }
    TpEntity root = scene_entity(call, error);
    if (!root)
        return NULL;
    TpEntity entity = tp_clip_target(call->stage->world, root, aim->target);
    g_autoptr(JsonNode) json =
        entity ? tp_posed_entity(call->game, clip, root, entity, given->time) : NULL;
    JsonNode *value = tp_entity_json_value(json, &aim->path);
    if (!value)
        tp_fail(error, TP_ERROR_NOT_FOUND, "the entity '%s' has no %s '%s'", call->arguments.id,
                entity ? "component" : "child", entity ? aim->path.type->name : aim->target);
    return value ? json_node_copy(value) : NULL;
}

static bool command_key(TpCall *call, GError **error)
{
    const AnimationArguments *given = call->own;
    const TpStore *store = call->game->store;
    TpAssetDocument *document = named_document(call, error);
    TpTrackAim aim = {given->target ?: ""};
    if (!document || !tp_field_path_parse_any(store, given->field, &aim.path, error))
        return false;
    g_autoptr(TpItem) clip = tp_item_copy(tp_item_document_item(document));
    g_autoptr(JsonNode) value = tp_call_has(call, "value")
                                    ? json_node_copy(tp_json_member(call->json, "value"))
                                    : value_in_scene(call, (TpClip *)clip, &aim, error);
    if (!value)
        return false;
    TpClipKey *key = tp_clip_set_key((TpClip *)clip, store, &aim, given->time, value);
    if (tp_call_has(call, "ease"))
        key->ease = given->ease;
    tp_call_label(call, "Key %s", given->field);
    return tp_item_document_replace(document, clip, call->arguments.merge, error);
}

static bool command_preview(TpCall *call, GError **error)
{
    const AnimationArguments *given = call->own;
    if (!tp_call_has(call, "path")) {
        tp_clip_preview_end(call->game);
        return true;
    }
    if (call->game->play.stage)
        return tp_fail(error, TP_ERROR_STATE, "cannot preview a clip during play; %s",
                       tp_stop_advice(call->game));
    if (!tp_call_has(call, "id"))
        return tp_fail(error, TP_ERROR_INVALID, "clip.preview needs the 'id' to show the clip on");
    const TpAssetDocument *document = named_document(call, error);
    if (!document || !scene_entity(call, error))
        return false;
    tp_clip_preview_begin(
        call->game,
        &(TpClipPreviewDesc){tp_asset_document_path(document), call->arguments.id, given->time,
                             given->record,
                             given->tied && call->request ? tp_request_tool(call->request) : 0});
    return true;
}

/* A running animator */

static bool set_parameter(TpCall *call, TpEntity entity, const TpMachine *machine, GError **error)
{
    const char *name = ((const AnimationArguments *)call->own)->parameter;
    int index = tp_machine_find(machine->parameters, name);
    if (index < 0)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the animator has no parameter '%s'", name);
    TpParameterType type = ((const TpMachineParameter *)machine->parameters->pdata[index])->type;
    JsonNode *value = tp_json_member(call->json, "value");
    double number = 0;
    bool truth = true;
    if (type == TP_PARAMETER_NUMBER ? !tp_json_number(value, &number, error)
                                    : value && !tp_json_bool(value, &truth, error)) {
        g_prefix_error(error, "value: ");
        return false;
    }
    tp_animations_set(call->game->animations, call->stage->world, entity, name, type,
                      type == TP_PARAMETER_NUMBER ? (float)number : (float)truth);
    return true;
}

static bool command_animator_set(TpCall *call, GError **error)
{
    const AnimationArguments *given = call->own;
    TpGame *game = call->game;
    if (!game->play.stage)
        return tp_fail(error, TP_ERROR_STATE, "an animator runs only in play");
    TpEntity entity = tp_call_entity(call, error);
    if (!entity)
        return false;
    TpWorld *world = call->stage->world;
    const Animator *animator = tp_get(world, entity, Animator);
    const char *file = animator ? text_of(call, animator->animator) : "";
    const TpMachine *machine =
        *file ? tp_assets_get(game->database, TP_ASSET_ANIMATOR, file, entity)->item : NULL;
    if (!machine)
        return tp_fail(error, TP_ERROR_STATE, "the entity '%s' has no animator that can be read",
                       call->arguments.id);
    if (tp_call_has(call, "state") && tp_machine_find(machine->states, given->state) < 0)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "the animator has no state '%s'", given->state);

    tp_world_begin_write(world);
    bool done = !tp_call_has(call, "parameter") || set_parameter(call, entity, machine, error);
    if (done && tp_call_has(call, "state"))
        tp_animations_go(game->animations, world, entity, given->state);
    tp_world_end_write(world);
    return done;
}

static const TpCommand commands[] = {
    {"clip.new", command_new, TP_CHANGES, "path", "id",
     "Makes an empty clip, and gives it to an entity or to its animator"},
    {"clip.get", command_get, 0, "path", NULL, "A clip, with its unsaved edits"},
    {"clip.edit", command_edit, TP_EDITS, "path|edits", "merge",
     "Sets, adds, moves and removes a clip's frames, tracks, keys and events"},
    {"clip.key", command_key, TP_EDITS, "path|field|time", "target|value|id|ease|merge",
     "Sets a key, to a value or to what an entity shows at that time"},
    {"clip.preview", command_preview, TP_CHANGES, NULL, "path|id|time|record|tied",
     "Shows a moment of a clip on an entity of the scene; without a path, ends that"},
    {"animator.new", command_new, TP_CHANGES, "path", "id",
     "Makes an animator of one state, and gives it to an entity"},
    {"animator.get", command_get, 0, "path", NULL, "An animator, with its unsaved edits"},
    {"animator.edit", command_edit, TP_EDITS, "path|edits", "merge",
     "Sets, adds, moves and removes an animator's parameters, states and transitions"},
    {"animator.set", command_animator_set, TP_PLAYS, "id", "parameter|value|state",
     "Sets a parameter or the state of an entity's animator, in play"},
};

static const TpJsonArgument json_arguments[] = {
    {"edits", "[{\"set\": \"tracks/0/keys/1\", \"to\": {...}}, {\"add\": \"events\", \"item\": "
              "{...}}, {\"move\": \"frames/2\", \"index\": 0}, {\"remove\": \"states/1\"}, ...]"},
    {"value", "as a scene would have it"},
    {0},
};

TP_COMMAND_SET(animation, commands, .arguments = TP_TYPE(AnimationArguments),
               .json_arguments = json_arguments);

#include "platform/actions.h"

#include <string.h>
#include <tephra/fields.h>

#define ACTIONS_VERSION 1
#define MAX_DEAD_ZONE 0.9

TP_SETTINGS(TpActions, TP_FIELD(dead_zone, .initial = 0.2, .min = 0, .max = MAX_DEAD_ZONE));
TP_SETTINGS(TpAction, TP_FIELD(dead_zone, .min = 0, .max = MAX_DEAD_ZONE));

static const char built_in[] =
    "{\"actions\": {"
    "\"ui-up\": [\"key:Up\", \"pad:up\", \"pad:left-stick-up\"],"
    "\"ui-down\": [\"key:Down\", \"pad:down\", \"pad:left-stick-down\"],"
    "\"ui-left\": [\"key:Left\", \"pad:left\", \"pad:left-stick-left\"],"
    "\"ui-right\": [\"key:Right\", \"pad:right\", \"pad:left-stick-right\"],"
    "\"ui-accept\": [\"key:Enter\", \"key:Space\", \"key:Keypad Enter\", \"pad:a\"],"
    "\"ui-back\": [\"key:Escape\", \"pad:b\"],"
    "\"ui-next\": [\"key:Tab\", \"pad:back\"],"
    "\"ui-previous-tab\": [\"key:PageUp\", \"pad:left-shoulder\"],"
    "\"ui-next-tab\": [\"key:PageDown\", \"pad:right-shoulder\"]}}";

TpActions *tp_actions_new(void)
{
    TpActions *actions = g_new(TpActions, 1);
    tp_settings_init(TP_TYPE(TpActions), actions);
    actions->all = g_array_new(false, false, sizeof(TpAction));
    return actions;
}

void tp_actions_free(TpActions *actions)
{
    if (!actions)
        return;
    g_array_unref(actions->all);
    g_free(actions);
}

TpAction *tp_actions_find(const TpActions *actions, const char *name)
{
    for (guint i = 0; i < actions->all->len; i++) {
        TpAction *action = &g_array_index(actions->all, TpAction, i);
        if (strcmp(action->name, name) == 0)
            return action;
    }
    return NULL;
}

void tp_actions_put(TpActions *actions, const TpAction *action)
{
    TpAction *old = tp_actions_find(actions, action->name);
    if (old)
        *old = *action;
    else
        g_array_append_vals(actions->all, action, 1);
}

static void read_binding(const TpReading *reading, JsonNode *node, TpAction *action)
{
    g_autoptr(GError) error = NULL;
    if (!tp_json_string(node))
        tp_reading_expected(reading, node, action->name, "a control such as \"key:Space\"");
    else if (tp_control_parse(tp_json_string(node), &action->bindings[action->count], &error))
        action->count++;
    else
        tp_reading_fail(reading, node, "%s: %s", action->name, error->message);
}

static void read_action(const TpReading *reading, JsonNode *node, TpAction *action)
{
    if (JSON_NODE_HOLDS_OBJECT(node)) {
        tp_fields_read(reading, TP_TYPE(TpAction), node, action, "bindings", NULL);
        node = tp_json_member(node, "bindings");
    }
    if (!node || !JSON_NODE_HOLDS_ARRAY(node)) {
        if (node)
            read_binding(reading, node, action);
        return;
    }
    JsonArray *list = json_node_get_array(node);
    if (json_array_get_length(list) > TP_MAX_BINDINGS) {
        tp_reading_fail(reading, node, "%s: an action has at most %d bindings", action->name,
                        TP_MAX_BINDINGS);
        return;
    }
    for (guint i = 0; i < json_array_get_length(list); i++)
        read_binding(reading, json_array_get_element(list, i), action);
}

static void read_actions(const TpReading *reading, JsonNode *node, TpActions *actions)
{
    if (!JSON_NODE_HOLDS_OBJECT(node)) {
        tp_reading_expected(reading, node, "actions", "an object with a member for each");
        return;
    }
    JsonObject *object = json_node_get_object(node);
    if (json_object_get_size(object) > TP_MAX_ACTIONS) {
        tp_reading_fail(reading, node, "there can be at most %d actions", TP_MAX_ACTIONS);
        return;
    }
    g_autoptr(GList) names = json_object_get_members(object);
    for (GList *name = names; name; name = name->next) {
        JsonNode *member = json_object_get_member(object, name->data);
        TpAction action = {g_intern_string(name->data), .dead_zone = -1};
        if (!*action.name)
            tp_reading_fail(reading, member, "an action needs a name");
        read_action(reading, member, &action);
        tp_actions_put(actions, &action);
    }
}

TpActions *tp_actions_read(JsonNode *root, TpJson *json, TpDiagnostics *diagnostics)
{
    TpReading reading = {.diagnostics = diagnostics, .json = json, .strict = !json};
    unsigned errors = diagnostics->errors;
    g_autoptr(TpActions) actions = tp_actions_new();
    if (!tp_reading_version(&reading, root, ACTIONS_VERSION))
        return NULL;
    tp_fields_read(&reading, TP_TYPE(TpActions), root, actions, "version|actions", NULL);
    if (tp_json_member(root, "actions"))
        read_actions(&reading, tp_json_member(root, "actions"), actions);
    return diagnostics->errors == errors ? g_steal_pointer(&actions) : NULL;
}

TpActions *tp_actions_parse(const char *name, const char *text, TpDiagnostics *diagnostics)
{
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    g_autoptr(TpJson) json = tp_json_parse(name, bytes, NULL, diagnostics);
    return json ? tp_actions_read(tp_json_root(json), json, diagnostics) : NULL;
}

TpActions *tp_actions_load(const char *project_folder, TpDiagnostics *diagnostics)
{
    g_autofree char *path = g_build_filename(project_folder, TP_ACTIONS_FILE, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return tp_actions_new();
    g_autoptr(TpJson) json = tp_json_load(path, TP_ACTIONS_FILE, NULL, diagnostics);
    return json ? tp_actions_read(tp_json_root(json), json, diagnostics) : NULL;
}

TpActions *tp_actions_built_in(void)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpActions *actions = tp_actions_parse("built-in actions", built_in, diagnostics);
    g_assert(actions);
    return actions;
}

static void write_action(const TpAction *action, GString *out)
{
    tp_json_write_string(out, action->name);
    g_string_append(out, action->dead_zone < 0 ? ": [" : ": {\"bindings\": [");
    for (unsigned i = 0; i < action->count; i++) {
        g_string_append(out, i ? ", " : "");
        tp_json_write_string(out, tp_control_name(action->bindings[i]));
    }
    g_string_append_c(out, ']');
    if (action->dead_zone >= 0) {
        tp_fields_write(NULL, TP_TYPE(TpAction), action, NULL, out);
        g_string_append_c(out, '}');
    }
}

void tp_actions_write(const TpActions *actions, const char *line, GString *out)
{
    g_string_append_c(out, '{');
    for (guint i = 0; i < actions->all->len; i++) {
        g_string_append_printf(out, "%s%s", i ? "," : "", line);
        write_action(&g_array_index(actions->all, TpAction, i), out);
    }
    g_string_append(out, line[0] == '\n' && actions->all->len ? "\n  }" : "}");
}

char *tp_actions_text(const TpActions *actions)
{
    GString *out = g_string_new(NULL);
    g_string_printf(out, "{\n  \"version\": %d,\n  \"deadZone\": ", ACTIONS_VERSION);
    tp_json_write_float(out, actions->dead_zone);
    g_string_append(out, ",\n  \"actions\": ");
    tp_actions_write(actions, "\n    ", out);
    return g_string_free(g_string_append(out, "\n}\n"), false);
}

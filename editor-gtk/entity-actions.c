/* What menus and keys do to the selection. The clipboard holds entities as JSON text, so they can
 * be pasted into another scene or another editor. */
#include "entity-actions.h"

#include "entity-edits.h"
#include "kit/actions.h"
#include "kit/fields/value-text.h"

#include <string.h>

/* What "Add" offers: nothing, and components that are often wanted together. */
static const struct {
    const char *name;
    const char *components;
} presets[] = {
    {"Entity", "{}"},
    {"Sprite", "{\"Sprite\": {}}"},
    {"Text", "{\"Text\": {}}"},
    {"Platform", "{\"Sprite\": {\"size\": [128, 16], \"color\": \"#8a8f98\"},"
                 " \"Collider\": {\"size\": [128, 16]}}"},
    {"Falling Box", "{\"Sprite\": {\"color\": \"#d9a05b\"}, \"Collider\": {}, \"RigidBody\": {}}"},
    {"Pixel Body", "{\"PixelBody\": {}, \"RigidBody\": {}}"},
    {"Sand Emitter", "{\"Emitter\": {}}"},
    {"Particles", "{\"ParticleEmitter\": {}}"},
    {"Light", "{\"Light\": {}}"},
    {"Camera", "{\"Camera\": {}}"},

    /* 3D. They stand on the ground. */
    {"Cube", "{\"Transform3D\": {\"position\": [0, 0.5, 0]},"
             " \"Mesh\": {}}"},
    {"Sphere", "{\"Transform3D\": {\"position\": [0, 0.5, 0]},"
               " \"Mesh\": {\"shape\": \"sphere\"}}"},
    {"Cylinder", "{\"Transform3D\": {\"position\": [0, 0.5, 0]},"
                 " \"Mesh\": {\"shape\": \"cylinder\"}}"},
    {"Capsule", "{\"Transform3D\": {\"position\": [0, 1, 0]},"
                " \"Mesh\": {\"shape\": \"capsule\"}}"},
    {"Plane", "{\"Transform3D\": {\"scale\": [4, 1, 4]}, \"Mesh\": {\"shape\": \"plane\"}}"},
    {"Floor", "{\"Transform3D\": {\"position\": [0, -0.25, 0], \"scale\": [20, 0.5, 20]},"
              " \"Mesh\": {\"color\": \"#8a8f98\"}, \"Collider3D\": {}}"},
    {"Falling Cube",
     "{\"Transform3D\": {\"position\": [0, 3, 0]},"
     " \"Mesh\": {\"color\": \"#d9a05b\"}, \"Collider3D\": {}, \"RigidBody3D\": {}}"},
    {"Falling Ball",
     "{\"Transform3D\": {\"position\": [0, 3, 0]},"
     " \"Mesh\": {\"shape\": \"sphere\", \"color\": \"#d9604f\"},"
     " \"Collider3D\": {\"shape\": \"sphere\"}, \"RigidBody3D\": {\"bounciness\": 0.5}}"},
    {"Sun", "{\"Transform3D\": {\"position\": [0, 4, 0],"
            " \"rotation\": [-0.408218, 0.234570, 0.109382, 0.875426]}, \"Sun\": {}}"},
    {"Point Light", "{\"Transform3D\": {\"position\": [0, 2, 0]},"
                    " \"PointLight\": {}}"},
    {"Sky", "{\"Transform3D\": {\"position\": [0, 5, 0]}, \"Sky\": {}}"},
    {"3D Camera", "{\"Transform3D\": {\"position\": [0, 3, 8],"
                  " \"rotation\": [-0.130526, 0, 0, 0.991445]}, \"Camera3D\": {}}"},
};

static GMenuModel *new_presets_menu(const char *plain, const char *action)
{
    GMenu *menu = g_menu_new();
    g_autoptr(GMenu) kinds = g_menu_new();
    g_autoptr(GMenu) solids = g_menu_new();
    g_menu_append(menu, "Empty Entity", plain);
    for (unsigned i = 1; i < G_N_ELEMENTS(presets); i++) {
        g_autofree char *detailed = g_strdup_printf("%s(%u)", action, i);
        g_menu_append(strstr(presets[i].components, "Transform3D") ? solids : kinds,
                      presets[i].name, detailed);
    }
    g_menu_append_submenu(menu, "3D", G_MENU_MODEL(solids));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(kinds));
    return G_MENU_MODEL(menu);
}

GMenuModel *tp_entity_add_menu(void)
{
    return new_presets_menu("editor.add-entity", "editor.add-preset");
}

/* For the command palette. */
static void offer_presets(GtkWidget *window)
{
    static TpActionInfo rows[G_N_ELEMENTS(presets)];
    for (unsigned i = 1; i < G_N_ELEMENTS(presets) && !rows[i].action; i++)
        rows[i] = (TpActionInfo){g_strdup_printf("editor.add-preset(%u)", i),
                                 g_strconcat("Add ", presets[i].name, NULL)};
    tp_actions_offer(window, &rows[1], G_N_ELEMENTS(rows) - 1);
}

static void add_preset(GSimpleAction *action, GVariant *parameter, void *context)
{
    unsigned index = parameter ? g_variant_get_int32(parameter) : 0;
    if (index >= G_N_ELEMENTS(presets))
        return;
    g_autoptr(JsonNode) preset = tp_json_from_text(presets[index].components, -1, NULL);
    JsonObject *components = json_node_dup_object(preset);
    if (index == 0 && tp_context_is_3d(context))
        json_object_set_object_member(components, "Transform3D", json_object_new());
    if (g_str_equal(g_action_get_name(G_ACTION(action)), "add-child"))
        tp_add_child(context, presets[index].name, components,
                     tp_selection_primary(tp_context_selection(context)));
    else
        tp_add_entity(context, presets[index].name, components, tp_context_centre(context));
}

static JsonObject *selection_arguments(TpContext *context)
{
    g_auto(GStrv) ids = tp_context_selected(context, true);
    return tp_object("ids", tp_node_texts((const char *const *)ids), NULL);
}

static void delete_selected(GSimpleAction *action, GVariant *parameter, void *context)
{
    g_auto(GStrv) ids = tp_context_selected(context, true);
    tp_delete_entities(context, (const char *const *)ids);
}

static void duplicate(GSimpleAction *action, GVariant *parameter, void *context)
{
    g_autoptr(JsonObject) arguments = selection_arguments(context);
    tp_send_and_select(context, "entity.duplicate", arguments);
}

/* The clipboard */

static GdkClipboard *clipboard(void)
{
    return gdk_display_get_clipboard(gdk_display_get_default());
}

static void on_copied(void *context, JsonNode *result, TpReply *reply)
{
    if (result)
        gdk_clipboard_set_text(clipboard(), reply->json);
}

/* Only what has reached the clipboard is deleted, whatever is selected by then. */
static void on_cut(void *context, JsonNode *result, TpReply *reply)
{
    on_copied(context, result, reply);
    JsonNode *entities = tp_json_member(result, "entities");
    g_autoptr(GStrvBuilder) tops = g_strv_builder_new();
    for (unsigned i = 0; i < tp_array_length(entities); i++) {
        JsonNode *entity = tp_array_item(entities, i);
        if (!tp_json_member(entity, "parent"))
            g_strv_builder_add(tops, tp_json_string(tp_json_member(entity, "id")));
    }
    g_auto(GStrv) ids = g_strv_builder_end(tops);
    tp_delete_entities(context, (const char *const *)ids);
}

static void copy_or_cut(GSimpleAction *action, GVariant *parameter, void *context)
{
    bool cuts = g_str_equal(g_action_get_name(G_ACTION(action)), "cut");
    g_autoptr(JsonObject) arguments = selection_arguments(context);
    tp_connection_send(tp_context_connection(context), "entity.copy", arguments, context,
                       cuts ? on_cut : on_copied);
}

static void on_clipboard_read(GObject *source, GAsyncResult *result, void *data)
{
    g_autoptr(TpContext) context = data;
    g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(source), result, NULL);
    g_autoptr(JsonNode) json = text ? tp_json_from_text(text, -1, NULL) : NULL;
    JsonNode *entities = tp_json_member(json, "entities");
    if (tp_array_length(entities) == 0) {
        tp_connection_report(tp_context_connection(context), "The clipboard holds no entities");
        return;
    }
    g_autoptr(JsonObject) arguments = tp_object("entities", json_node_ref(entities), NULL);
    tp_send_and_select(context, "entity.paste", arguments);
}

static void paste(GSimpleAction *action, GVariant *parameter, void *context)
{
    gdk_clipboard_read_text_async(clipboard(), NULL, on_clipboard_read, g_object_ref(context));
}

/* The selection */

static void select_nothing(GSimpleAction *action, GVariant *parameter, void *context)
{
    tp_selection_set(tp_context_selection(context), NULL);
}

static void select_all(GSimpleAction *action, GVariant *parameter, void *context)
{
    TpEntityModel *model = tp_context_entities(context);
    uint32_t slots;
    const TpKnownEntity *known = tp_entity_model_slots(model, &slots);
    const uint32_t *sorted = tp_entity_model_sorted(model);
    g_autofree const char **ids = g_new0(const char *, tp_entity_model_count(model) + 1);
    /* Backwards, so that the first is the primary one. */
    for (unsigned i = 0, count = tp_entity_model_count(model); i < count; i++)
        ids[i] = known[sorted[count - 1 - i]].id;
    tp_selection_change(tp_context_selection(context), TP_SELECT_ONLY, ids);
}

static void start_renaming(GSimpleAction *action, GVariant *parameter, void *context)
{
    g_signal_emit_by_name(context, "rename-wanted");
}

static void frame_selection(GSimpleAction *action, GVariant *parameter, void *context)
{
    g_signal_emit_by_name(context, "framing-wanted");
}

static void on_inspected_changed(TpContext *context, GActionMap *editor)
{
    static const char *const names[] = {"delete-entity", "duplicate", "cut",
                                        "copy",          "rename",    "add-child"};
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++)
        g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(editor, names[i])),
                                    tp_context_inspected(context)->len > 0);
}

/* Their keys mean something else in an entry, so only the panels that list entities bind them. */
static const TpActionInfo selection_rows[] = {
    {"editor.cut", "Cut", "<Control>x", "Edit/clipboard", .unbound = true},
    {"editor.copy", "Copy", "<Control>c", "Edit/clipboard", .unbound = true},
    {"editor.paste", "Paste", "<Control>v", "Edit/clipboard", .unbound = true},
    {"editor.duplicate", "Duplicate", "<Control>d", "Edit/entities", .unbound = true},
    {"editor.rename", "Rename", "F2", "Edit/entities", .unbound = true},
    {"editor.delete-entity", "Delete", "Delete", "Edit/entities", .unbound = true},
    {"editor.select-all", "Select All", "<Control>a", "Edit/selection", .unbound = true},
    {"editor.select-nothing", "Select Nothing", "Escape", "Edit/selection", .unbound = true},
    {"editor.frame-selection", "Frame the Selection", "f", "Edit/selection", .unbound = true},
};

void tp_entity_actions_bind_keys(GtkWidget *widget)
{
    GtkEventController *keys = gtk_shortcut_controller_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(selection_rows); i++)
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(keys),
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(selection_rows[i].keys),
                             gtk_named_action_new(selection_rows[i].action)));
    gtk_widget_add_controller(widget, keys);
}

GMenuModel *tp_entity_menu(void)
{
    GMenu *menu = g_menu_new();
    g_autoptr(GMenuModel) add = tp_entity_add_menu();
    g_autoptr(GMenuModel) child = new_presets_menu("editor.add-child(0)", "editor.add-child");
    g_menu_append_submenu(menu, "Add", add);
    g_menu_append_submenu(menu, "Add a Child", child);
    g_autoptr(GMenu) section = NULL;
    for (unsigned i = 0; i < G_N_ELEMENTS(selection_rows); i++) {
        if (i == 0 || !g_str_equal(selection_rows[i].menu, selection_rows[i - 1].menu)) {
            g_clear_object(&section);
            section = g_menu_new();
            g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
        }
        g_autoptr(GMenuItem) item =
            g_menu_item_new(selection_rows[i].title, selection_rows[i].action);
        g_menu_item_set_attribute(item, "accel", "s", selection_rows[i].keys);
        g_menu_append_item(section, item);
    }
    return G_MENU_MODEL(menu);
}

void tp_entity_actions_add(GActionMap *editor, GtkWidget *window, TpContext *context)
{
    static const GActionEntry entries[] = {
        {"add-entity", add_preset},
        {"add-child", add_preset, "i"},
        {"add-preset", add_preset, "i"},
        {"delete-entity", delete_selected},
        {"duplicate", duplicate},
        {"cut", copy_or_cut},
        {"copy", copy_or_cut},
        {"paste", paste},
        {"rename", start_renaming},
        {"select-all", select_all},
        {"select-nothing", select_nothing},
        {"frame-selection", frame_selection},
    };
    static const TpActionInfo add = {"editor.add-entity", "Add an Entity", "<Control>n",
                                     "Edit/entities"};
    g_action_map_add_action_entries(editor, entries, G_N_ELEMENTS(entries), context);
    tp_actions_offer(window, selection_rows, G_N_ELEMENTS(selection_rows));
    tp_actions_offer(window, &add, 1);
    offer_presets(window);
    g_signal_connect_object(context, "inspected-changed", G_CALLBACK(on_inspected_changed), editor,
                            0);
    on_inspected_changed(context, editor);
}

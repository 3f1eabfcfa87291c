#include "editor-window.h"

#include "assets/asset-list.h"
#include "assets/import.h"
#include "dock/dock.h"
#include "document-bar.h"
#include "entity-actions.h"
#include "export-dialog.h"
#include "kept-edits.h"
#include "kit/actions.h"
#include "kit/open-file.h"
#include "kit/preferences.h"
#include "kit/questions.h"
#include "panels/panels.h"
#include "pick-sources.h"

#include <string.h>

#define MAX_SIDE 16384

struct _TpEditorWindow {
    TpToolWindow parent_instance;
    TpDocumentBar *documents;
    TpDock *dock;
    TpContext *context;
    GSimpleActionGroup *actions; /* "editor.*" */
    GArray *panel_rows;          /* TpActionInfo, to show each */
};

G_DEFINE_FINAL_TYPE(TpEditorWindow, tp_editor_window, TP_TYPE_TOOL_WINDOW)

static void open_materials(GSimpleAction *action, GVariant *parameter, void *self)
{
    tp_open_in_material_editor(tp_tool_window_connection(self), NULL);
}

static void open_clip(GSimpleAction *action, GVariant *path, void *self)
{
    gtk_widget_activate_action_variant(tp_dock_show(TP_EDITOR_WINDOW(self)->dock, "animation"),
                                       "animation.open", path);
}

static void open_asset(GSimpleAction *action, GVariant *parameter, void *data)
{
    TpEditorWindow *self = data;
    TpConnection *connection = tp_tool_window_connection(data);
    const char *path = g_variant_get_string(parameter, NULL);
    TpFileKind kind = tp_file_kind(path);
    if (kind == TP_FILE_SCENE) {
        tp_document_bar_open_scene(self->documents, path);
    } else if (kind == TP_FILE_PREFAB && g_str_has_suffix(path, ".json")) {
        tp_document_bar_open_prefab(self->documents, path);
    } else if (kind == TP_FILE_MATERIAL) {
        g_autofree char *file = g_path_get_basename(path);
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(".json"));
        tp_open_in_material_editor(connection, name);
    } else if (kind == TP_FILE_CLIP) {
        open_clip(action, parameter, self);
    } else if (kind == TP_FILE_ANIMATOR) {
        gtk_widget_activate_action(tp_dock_show(self->dock, "animator"), "animator.open", "s",
                                   path);
    } else if (kind == TP_FILE_SETTINGS) {
        gtk_widget_activate_action(tp_dock_show(self->dock, "settings"), "settings.page", "s",
                                   g_str_equal(path, "input.json") ? "input" : "project");
    } else if (kind == TP_FILE_IMAGE && g_ascii_strcasecmp(strrchr(path, '.'), ".png") == 0) {
        gtk_widget_activate_action(tp_dock_show(self->dock, "canvas"), "canvas.open", "s", path);
    } else if (kind == TP_FILE_IMAGE || kind == TP_FILE_SOUND || kind == TP_FILE_FONT) {
        tp_open_with_desktop(connection, path);
    } else {
        tp_open_in_text_editor(connection, path, 0);
    }
}

static void new_image(GSimpleAction *action, GVariant *folder, void *self)
{
    gtk_widget_activate_action_variant(tp_dock_show(TP_EDITOR_WINDOW(self)->dock, "canvas"),
                                       "canvas.new", folder);
}

static void paint_body(GSimpleAction *action, GVariant *parameter, void *self)
{
    gtk_widget_activate_action(tp_dock_show(TP_EDITOR_WINDOW(self)->dock, "canvas"), "canvas.open",
                               "s", "");
}

static void paint_tiles(GSimpleAction *action, GVariant *parameter, void *self)
{
    TpDock *dock = TP_EDITOR_WINDOW(self)->dock;
    tp_dock_show(dock, "tiles");
    gtk_widget_activate_action(tp_dock_show(dock, "viewport"), "view.tool", "s", "tiles");
}

static void on_scene_named(void *self, const char *typed, const char *subject)
{
    g_autofree char *path =
        g_strconcat(typed, g_str_has_suffix(typed, ".json") ? "" : ".json", NULL);
    tp_tool_window_save(self, path);
}

static void save_as(GSimpleAction *action, GVariant *parameter, void *self)
{
    JsonNode *about = tp_connection_about(tp_tool_window_connection(self));
    TpQuestion question = {"Save the Scene As", "Its present file stays as it was last saved.",
                           .answers = {{"save", "_Save", ADW_RESPONSE_SUGGESTED}}};
    tp_ask_for_text(self, &question, tp_answer_text(about, "scene"), self, on_scene_named);
}

static void export_game(GSimpleAction *action, GVariant *parameter, void *self)
{
    if (tp_tool_window_commit_draft(self))
        tp_export_dialog_open(self);
}

static void close_prefab(GSimpleAction *action, GVariant *parameter, void *self)
{
    tp_document_bar_close_prefab(TP_EDITOR_WINDOW(self)->documents);
}

static void show_game_window(GSimpleAction *action, GVariant *parameter, void *self)
{
    tp_connection_send(tp_tool_window_connection(self), "window.show", NULL, NULL, NULL);
}

static void review_play_edits(GSimpleAction *action, GVariant *parameter, void *self)
{
    tp_kept_edits_review(self);
}

static void show_panel(GSimpleAction *action, GVariant *id, void *self)
{
    tp_dock_show(TP_EDITOR_WINDOW(self)->dock, g_variant_get_string(id, NULL));
}

static void reset_layout(GSimpleAction *action, GVariant *parameter, void *self)
{
    tp_dock_reset(TP_EDITOR_WINDOW(self)->dock);
}

static const GActionEntry entries[] = {
    {"materials", open_materials},     {"open-asset", open_asset, "s"},
    {"new-image", new_image, "s"},     {"paint-body", paint_body},
    {"paint-tiles", paint_tiles},      {"save-as", save_as},
    {"open-clip", open_clip, "s"},     {"close-prefab", close_prefab},
    {"game-window", show_game_window}, {"play-edits", review_play_edits},
    {"show-panel", show_panel, "s"},   {"reset-layout", reset_layout},
    {"export", export_game},
};

static const TpActionInfo rows[] = {
    {"editor.save-as", "Save the Scene As…", "<Control><Shift>s", "File/save", .eager = true},
    {"editor.close-prefab", "Close the Prefab", NULL, "File/save"},
    {"editor.export", "Export the Game…", "<Control><Shift>e", "File/export"},
    {"editor.reset-layout", "Reset the Layout", NULL, "View/layout"},
    {"editor.play-edits", "Keep Edits Made in Play…", NULL, "Game/play"},
    {"editor.game-window", "Show in Its Own Window", NULL, "Game/windows"},
    {"editor.materials", "Open the Material Editor", "<Control>m", "Game/windows"},
};

static void enable(TpEditorWindow *self, const char *name, bool enabled)
{
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self->actions), name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

static void update_actions(TpEditorWindow *self)
{
    TpConnection *connection = tp_tool_window_connection(TP_TOOL_WINDOW(self));
    JsonNode *about = tp_connection_about(connection);
    bool attached = tp_connection_game(connection) != NULL;
    bool editing = attached && tp_connection_status(connection)->mode == TP_MODE_EDIT;
    bool in_prefab = *tp_answer_text(about, "prefab") != '\0';
    enable(self, "materials", attached);
    enable(self, "game-window", attached);
    enable(self, "export", attached);
    enable(self, "save-as", attached && !in_prefab);
    enable(self, "close-prefab", editing && in_prefab);
    enable(self, "play-edits", editing);
}

static void clear_panel_row(void *row)
{
    g_free((char *)((TpActionInfo *)row)->action);
}

static void add_panels(TpEditorWindow *self)
{
    self->panel_rows = g_array_new(FALSE, FALSE, sizeof(TpActionInfo));
    g_array_set_clear_func(self->panel_rows, clear_panel_row);
    for (const TpPanelInfo *panel = tp_panels; panel->create; panel++) {
        TpActionInfo row = {g_strconcat("editor.show-panel::", panel->dockable.id, NULL),
                            panel->dockable.title, NULL, "View/panels"};
        g_array_append_val(self->panel_rows, row);
        GtkWidget *widget = panel->create(self->context);
        tp_dock_add(self->dock, &panel->dockable, widget);
        tp_tool_window_list_actions(TP_TOOL_WINDOW(self), widget, row.title, row.action);
    }
    tp_actions_offer(GTK_WIDGET(self), (const void *)self->panel_rows->data, self->panel_rows->len);
}

/* With GTK 4.8, a window that starts maximized gets a fatal protocol error from Weston. */
static gboolean maximize_once_drawn(GtkWidget *window, GdkFrameClock *clock, void *data)
{
    if (gdk_frame_clock_get_frame_counter(clock) < 3)
        return G_SOURCE_CONTINUE;
    gtk_window_maximize(GTK_WINDOW(window));
    return G_SOURCE_REMOVE;
}

static void restore_size(GtkWindow *window)
{
    g_autofree char *size = tp_preference("editor-size");
    char *rest = size ?: "";
    int64_t width = g_ascii_strtoll(rest, &rest, 10);
    int64_t height = g_ascii_strtoll(rest, &rest, 10);
    if (width > 0 && height > 0 && MAX(width, height) < MAX_SIDE)
        gtk_window_set_default_size(window, (int)width, (int)height);
    if (g_str_has_suffix(rest, "maximized"))
        gtk_widget_add_tick_callback(GTK_WIDGET(window), maximize_once_drawn, NULL, NULL);
}

static gboolean close_request(GtkWindow *window)
{
    int width, height;
    gtk_window_get_default_size(window, &width, &height);
    g_autofree char *size = g_strdup_printf("%d %d%s", width, height,
                                            gtk_window_is_maximized(window) ? " maximized" : "");
    tp_preference_set("editor-size", size);
    return GTK_WINDOW_CLASS(tp_editor_window_parent_class)->close_request(window);
}

static void on_window_added(TpEditorWindow *self, GtkWidget *window)
{
    gtk_widget_insert_action_group(window, "win", G_ACTION_GROUP(self));
    gtk_widget_insert_action_group(window, "editor", G_ACTION_GROUP(self->actions));
    tp_actions_share_keys(GTK_WIDGET(self), window);
}

static void dispose(GObject *object)
{
    TpEditorWindow *self = TP_EDITOR_WINDOW(object);
    G_OBJECT_CLASS(tp_editor_window_parent_class)->dispose(object);
    g_clear_pointer(&self->panel_rows, g_array_unref);
    g_clear_object(&self->actions);
    g_clear_object(&self->context);
}

static void tp_editor_window_class_init(TpEditorWindowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    TP_TOOL_WINDOW_CLASS(class)->document = TP_DOCUMENT_SCENE;
    TP_TOOL_WINDOW_CLASS(class)->edits_files = true;
    TP_TOOL_WINDOW_CLASS(class)->asks_to_quit = true;
    GTK_WINDOW_CLASS(class)->close_request = close_request;
    g_type_ensure(TP_TYPE_DOCK);
    g_type_ensure(TP_TYPE_DOCUMENT_BAR);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/editor-window.ui");
    gtk_widget_class_bind_template_child(widget_class, TpEditorWindow, dock);
    gtk_widget_class_bind_template_child(widget_class, TpEditorWindow, documents);
    gtk_widget_class_bind_template_callback(widget_class, on_window_added);
}

static void tp_editor_window_init(TpEditorWindow *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    gtk_widget_init_template(widget);
    restore_size(GTK_WINDOW(self));
    TpConnection *connection = tp_tool_window_connection(TP_TOOL_WINDOW(self));
    self->context = tp_context_new(connection);
    tp_document_bar_set_window(self->documents, TP_TOOL_WINDOW(self));
    tp_kept_edits_watch(widget, connection);
    tp_import_drops(widget, connection);

    self->actions = g_simple_action_group_new();
    GActionMap *map = G_ACTION_MAP(self->actions);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), self);
    tp_entity_actions_add(map, widget, self->context);
    tp_offer_pickers(self->context);
    gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(gdk_display_get_default()),
                                     "/tephra/editor/icons");
    gtk_widget_insert_action_group(widget, "editor", G_ACTION_GROUP(self->actions));
    add_panels(self);
    tp_actions_offer(widget, rows, G_N_ELEMENTS(rows));
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(update_actions), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "about-changed", G_CALLBACK(update_actions), self,
                            G_CONNECT_SWAPPED);

    /* Last, since floating windows take the keys that have been offered. */
    tp_dock_restore(self->dock);
}

#include "editor-window.h"

#include "dock/dock.h"
#include "entity-actions.h"
#include "kit/actions.h"
#include "kit/spawn.h"
#include "panels/panels.h"
#include "pick-sources.h"

struct _TpEditorWindow {
    TpToolWindow parent_instance;
    TpDock *dock;
    TpContext *context;
    GSimpleActionGroup *actions; /* "editor.*" */
};

G_DEFINE_FINAL_TYPE(TpEditorWindow, tp_editor_window, TP_TYPE_TOOL_WINDOW)

static void open_materials(GSimpleAction *action, GVariant *parameter, void *self)
{
    const TpGameInfo *game = tp_connection_game(tp_tool_window_connection(self));
    if (!game)
        return;
    g_autoptr(GError) error = NULL;
    const char *arguments[] = {"tephra-materials", "--attach", game->name, NULL};
    g_autoptr(GSubprocess) process = tp_spawn(arguments, &(TpSpawning){0}, &error);
    if (!process)
        tp_tool_window_toast(self, error->message);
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
    {"materials", open_materials},
    {"show-panel", show_panel, "s"},
    {"reset-layout", reset_layout},
};

static const TpActionInfo rows[] = {
    {"editor.materials", "Open the Material Editor", "<Control>m", "View/tools"},
    {"editor.reset-layout", "Reset the Layout", NULL, "View/layout"},
};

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
    g_clear_object(&self->actions);
    g_clear_object(&self->context);
}

static void tp_editor_window_class_init(TpEditorWindowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    TP_TOOL_WINDOW_CLASS(class)->document = TP_DOCUMENT_SCENE;
    TP_TOOL_WINDOW_CLASS(class)->asks_to_quit = true;
    g_type_ensure(TP_TYPE_DOCK);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/editor-window.ui");
    gtk_widget_class_bind_template_child(widget_class, TpEditorWindow, dock);
    gtk_widget_class_bind_template_callback(widget_class, on_window_added);
}

static void tp_editor_window_init(TpEditorWindow *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    gtk_widget_init_template(widget);
    self->context = tp_context_new(tp_tool_window_connection(TP_TOOL_WINDOW(self)));
    self->actions = g_simple_action_group_new();
    GActionMap *map = G_ACTION_MAP(self->actions);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), self);
    tp_actions_offer(widget, rows, G_N_ELEMENTS(rows));
    tp_entity_actions_add(map, widget, self->context);
    tp_offer_pickers(self->context);
    gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(gdk_display_get_default()),
                                     "/tephra/editor/icons");
    gtk_widget_insert_action_group(widget, "editor", G_ACTION_GROUP(self->actions));

    for (const TpPanelInfo *panel = tp_panels; panel->create; panel++)
        tp_dock_add(self->dock, &panel->dockable, panel->create(self->context));
    tp_dock_restore(self->dock);
}

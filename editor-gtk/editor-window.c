#include "editor-window.h"

#include "kit/spawn.h"
#include "panels/panels.h"

struct _TpEditorWindow {
    TpToolWindow parent_instance;
    GtkPaned *outer;  /* the entities, and the rest */
    GtkPaned *inner;  /* the middle, and the inspector */
    GtkPaned *middle; /* the viewport over the console */
    TpContext *context;
};

G_DEFINE_FINAL_TYPE(TpEditorWindow, tp_editor_window, TP_TYPE_TOOL_WINDOW)

static void open_materials(GtkWidget *widget, const char *action, GVariant *parameter)
{
    const TpGameInfo *game = tp_connection_game(tp_tool_window_connection(TP_TOOL_WINDOW(widget)));
    if (!game)
        return;
    g_autoptr(GError) error = NULL;
    const char *arguments[] = {"tephra-materials", "--attach", game->name, NULL};
    g_autoptr(GSubprocess) process = tp_spawn(arguments, &(TpSpawning){0}, &error);
    if (!process)
        tp_tool_window_toast(TP_TOOL_WINDOW(widget), error->message);
}

static void add_entity(GtkWidget *widget, const char *action, GVariant *parameter)
{
    tp_context_add_entity(TP_EDITOR_WINDOW(widget)->context);
}

static void delete_entity(GtkWidget *widget, const char *action, GVariant *parameter)
{
    tp_context_delete_selected(TP_EDITOR_WINDOW(widget)->context);
}

static void select_nothing(GtkWidget *widget, const char *action, GVariant *parameter)
{
    tp_entity_model_select(tp_context_entities(TP_EDITOR_WINDOW(widget)->context), NULL);
}

static void on_inspected_changed(TpEditorWindow *self)
{
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "editor.delete-entity",
                                  tp_context_inspected(self->context) != NULL);
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_EDITOR_WINDOW(object)->context);
    G_OBJECT_CLASS(tp_editor_window_parent_class)->dispose(object);
}

static void tp_editor_window_class_init(TpEditorWindowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    TP_TOOL_WINDOW_CLASS(class)->document = TP_DOCUMENT_SCENE;

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget_class, "editor.materials", NULL, open_materials);
    gtk_widget_class_install_action(widget_class, "editor.add-entity", NULL, add_entity);
    gtk_widget_class_install_action(widget_class, "editor.delete-entity", NULL, delete_entity);
    gtk_widget_class_install_action(widget_class, "editor.select-nothing", NULL, select_nothing);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_m, GDK_CONTROL_MASK,
                                        "editor.materials", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_n, GDK_CONTROL_MASK,
                                        "editor.add-entity", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/editor-window.ui");
    gtk_widget_class_bind_template_child(widget_class, TpEditorWindow, outer);
    gtk_widget_class_bind_template_child(widget_class, TpEditorWindow, inner);
    gtk_widget_class_bind_template_child(widget_class, TpEditorWindow, middle);
}

static void tp_editor_window_init(TpEditorWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->context = tp_context_new(tp_tool_window_connection(TP_TOOL_WINDOW(self)));
    gtk_paned_set_start_child(self->outer, tp_entities_panel_new(self->context));
    gtk_paned_set_start_child(self->middle, tp_viewport_panel_new(self->context));
    gtk_paned_set_end_child(self->middle, tp_console_panel_new(self->context));
    gtk_paned_set_end_child(self->inner, tp_inspector_panel_new(self->context));
    g_signal_connect_object(self->context, "inspected-changed", G_CALLBACK(on_inspected_changed),
                            self, G_CONNECT_SWAPPED);
    on_inspected_changed(self);
}

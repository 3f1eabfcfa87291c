/* A search that matches nothing leaves the last material showing. */
#include "materials-window.h"

#include "kit/game-view.h"
#include "material-row.h"
#include "properties-page.h"
#include "rule-list.h"

struct _TpMaterialsWindow {
    TpToolWindow parent_instance;
    GtkWidget *search;
    GtkFilterListModel *matches;
    GtkSingleSelection *selection;
    TpPropertiesPage *properties;
    TpRuleList *rules;
    TpGameView *view;

    TpCatalogue *catalogue;
    GSignalGroup *watch; /* of the material that shows */
};

G_DEFINE_FINAL_TYPE(TpMaterialsWindow, tp_materials_window, TP_TYPE_TOOL_WINDOW)

static void show_material(TpMaterialItem *item, TpMaterialsWindow *self)
{
    tp_properties_page_show(self->properties, self->catalogue, item);
    tp_rule_list_show(self->rules, tp_json_member(tp_material_item_fields(item), "rules"));
}

static void on_selected(TpMaterialsWindow *self)
{
    TpMaterialItem *item =
        self->watch ? gtk_single_selection_get_selected_item(self->selection) : NULL;
    if (!item)
        return;
    g_signal_group_set_target(self->watch, item);
    show_material(item, self);
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item)
{
    gtk_list_item_set_child(item, g_object_new(TP_TYPE_MATERIAL_ROW, NULL));
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item)
{
    tp_material_row_set_item(TP_MATERIAL_ROW(gtk_list_item_get_child(item)),
                             gtk_list_item_get_item(item));
}

static void find(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gtk_widget_grab_focus(TP_MATERIALS_WINDOW(widget)->search);
}

static void follow_camera(GtkWidget *widget, const char *action, GVariant *parameter)
{
    tp_game_view_follow_camera(TP_MATERIALS_WINDOW(widget)->view);
}

static void on_heat_toggled(TpMaterialsWindow *self, GtkToggleButton *button)
{
    tp_game_view_show(self->view, "heat", gtk_toggle_button_get_active(button));
}

static void dispose(GObject *object)
{
    TpMaterialsWindow *self = TP_MATERIALS_WINDOW(object);
    g_clear_object(&self->watch);
    g_clear_object(&self->catalogue);
    G_OBJECT_CLASS(tp_materials_window_parent_class)->dispose(object);
}

static void tp_materials_window_class_init(TpMaterialsWindowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    TP_TOOL_WINDOW_CLASS(class)->document = TP_DOCUMENT_MATERIALS;
    g_type_ensure(TP_TYPE_GAME_VIEW);
    g_type_ensure(TP_TYPE_MATERIAL_ITEM);
    g_type_ensure(TP_TYPE_PROPERTIES_PAGE);
    g_type_ensure(TP_TYPE_RULE_LIST);

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget_class, "materials.find", NULL, find);
    gtk_widget_class_install_action(widget_class, "view.follow-camera", NULL, follow_camera);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_f, GDK_CONTROL_MASK, "materials.find",
                                        NULL);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/material-editor/materials-window.ui");
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, search);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, matches);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, selection);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, properties);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, rules);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, view);
    gtk_widget_class_bind_template_callback(widget_class, on_selected);
    gtk_widget_class_bind_template_callback(widget_class, on_setup);
    gtk_widget_class_bind_template_callback(widget_class, on_bind);
    gtk_widget_class_bind_template_callback(widget_class, on_heat_toggled);
}

static void tp_materials_window_init(TpMaterialsWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    TpConnection *connection = tp_tool_window_connection(TP_TOOL_WINDOW(self));
    self->catalogue = tp_catalogue_new(connection);
    self->watch = g_signal_group_new(TP_TYPE_MATERIAL_ITEM);
    g_signal_group_connect(self->watch, "changed", G_CALLBACK(show_material), self);
    gtk_filter_list_model_set_model(self->matches, tp_catalogue_items(self->catalogue));
    tp_game_view_set_connection(self->view, connection);
}

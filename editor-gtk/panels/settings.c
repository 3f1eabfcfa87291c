/* The settings of the scene, the project and the input, a page each. The first two are here. */
#include "panels.h"

#include "entity-edits.h"
#include "kit/actions.h"
#include "kit/nodes.h"
#include "settings/settings-page.h"

#include <tephra/scene.h>

/* The scene */

static void remove_sand(TpSettingsPage *page)
{
    tp_settings_page_change(page, tp_object("sand", json_node_new(JSON_NODE_NULL), NULL), NULL);
}

static void clear_sand(TpConnection *connection)
{
    tp_connection_send(connection, "sand.clear", NULL, NULL, NULL);
}

static GtkWidget *add_button(GtkBox *box, const char *label, GCallback clicked, void *object)
{
    GtkWidget *button = gtk_button_new_with_label(label);
    g_signal_connect_object(button, "clicked", clicked, object, G_CONNECT_SWAPPED);
    gtk_box_append(box, button);
    return button;
}

static GtkWidget *new_scene_page(TpConnection *connection)
{
    TpSettingsPage *page = tp_settings_page_new(connection, "scene", NULL);
    tp_settings_page_add_form(page, tp_settings_page_add_card(page, "Physics"), NULL,
                              (TpFormOptions){TP_TYPE(TpScene), "Scene"});
    GtkBox *card = tp_settings_page_add_card(page, "Sand Grid");
    TpForm *grid = tp_settings_page_add_form(
        page, card, "sand",
        (TpFormOptions){TP_TYPE(TpSceneSand), "Sand", .omit = "cells|checksum"});

    GtkBox *buttons = g_object_new(GTK_TYPE_BOX, "spacing", 6, "homogeneous", TRUE, "css-classes",
                                   (const char *[]){"form", NULL}, NULL);
    gtk_box_append(card, GTK_WIDGET(buttons));
    g_object_bind_property(
        grid, "visible",
        add_button(buttons, "Add a Sand Grid", G_CALLBACK(tp_add_sand_grid), connection), "visible",
        G_BINDING_SYNC_CREATE | G_BINDING_INVERT_BOOLEAN);
    g_object_bind_property(
        grid, "visible", add_button(buttons, "Clear the Cells", G_CALLBACK(clear_sand), connection),
        "visible", G_BINDING_SYNC_CREATE);
    g_object_bind_property(grid, "visible",
                           add_button(buttons, "Remove the Grid", G_CALLBACK(remove_sand), page),
                           "visible", G_BINDING_SYNC_CREATE);
    return GTK_WIDGET(page);
}

/* The project */

static GtkWidget *new_project_page(TpConnection *connection)
{
    TpSettingsPage *page = tp_settings_page_new(connection, "project", "project.json");
    tp_settings_page_add_form(page, tp_settings_page_add_card(page, "Game"), NULL,
                              (TpFormOptions){TP_TYPE(TpProject), "Project"});
    tp_settings_page_add_form(page, tp_settings_page_add_card(page, "Window"), "window",
                              (TpFormOptions){TP_TYPE(TpProjectWindow), "Window"});
    return GTK_WIDGET(page);
}

/* The panel */

static const struct {
    const char *id;
    const char *title;
    GtkWidget *(*create)(TpConnection *connection);
} pages[] = {
    {"scene", "Scene", new_scene_page},
    {"project", "Project", new_project_page},
    {"input", "Input", tp_input_settings_new},
};

static void show_page(GSimpleAction *action, GVariant *id, GtkWidget *stack)
{
    for (GtkWidget *page = gtk_widget_get_first_child(stack); page;
         page = gtk_widget_get_next_sibling(page))
        gtk_widget_set_visible(
            page, g_str_equal(gtk_widget_get_name(page), g_variant_get_string(id, NULL)));
    g_simple_action_set_state(action, id);
}

GtkWidget *tp_settings_panel_new(TpContext *context)
{
    static const TpActionInfo rows[] = {
        {"settings.page::scene", "Scene Settings", NULL, "Game/settings"},
        {"settings.page::project", "Project Settings", NULL, "Game/settings"},
        {"settings.page::input", "Input Settings", NULL, "Game/settings"},
    };
    GtkWidget *panel = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *stack = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkBox *switcher = g_object_new(GTK_TYPE_BOX, "homogeneous", TRUE, "css-classes",
                                    (const char *[]){"linked", "settings-switcher", NULL}, NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(pages); i++) {
        GtkWidget *page = pages[i].create(tp_context_connection(context));
        g_object_set(page, "name", pages[i].id, "visible", i == 0, NULL);
        gtk_box_append(GTK_BOX(stack), page);
        GtkWidget *button = gtk_toggle_button_new_with_label(pages[i].title);
        gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), rows[i].action);
        gtk_box_append(switcher, button);
    }
    gtk_box_append(GTK_BOX(panel), GTK_WIDGET(switcher));
    gtk_box_append(GTK_BOX(panel), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", stack, "vexpand",
                                                TRUE, "hscrollbar-policy", GTK_POLICY_NEVER, NULL));

    g_autoptr(GSimpleAction) action =
        g_simple_action_new_stateful("page", G_VARIANT_TYPE_STRING, g_variant_new_string("scene"));
    g_signal_connect_object(action, "change-state", G_CALLBACK(show_page), stack, 0);
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
    gtk_widget_insert_action_group(panel, "settings", G_ACTION_GROUP(group));
    tp_actions_offer(panel, rows, G_N_ELEMENTS(rows));
    return panel;
}

/* The window holds the parts together, and has the actions that lead from one to another. */
#include "materials-window.h"

#include "kit/actions.h"
#include "pages.h"
#include "parts.h"

struct _TpMaterialsWindow {
    TpToolWindow parent_instance;
    GtkSearchEntry *search;
    GtkBox *side;
    GtkBox *middle;
    GtkPaned *split;
    GtkStack *pages;
    GtkMenuButton *more;

    TpCatalogue *catalogue;
};

G_DEFINE_FINAL_TYPE(TpMaterialsWindow, tp_materials_window, TP_TYPE_TOOL_WINDOW)

static GtkWidget *turn_to(TpMaterialsWindow *self, const char *page)
{
    gtk_stack_set_visible_child_name(self->pages, page);
    return gtk_stack_get_visible_child(self->pages);
}

static void show_page(GtkWidget *widget, const char *action, GVariant *parameter)
{
    GtkWidget *page = turn_to(TP_MATERIALS_WINDOW(widget), g_variant_get_string(parameter, NULL));
    gtk_window_set_focus(GTK_WINDOW(widget), NULL);
    if (!gtk_widget_grab_focus(page))
        gtk_widget_child_focus(page, GTK_DIR_TAB_FORWARD);
}

static void reveal(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpMaterialsWindow *self = TP_MATERIALS_WINDOW(widget);
    int sort, rule;
    g_autofree char *name = NULL;
    g_variant_get(parameter, "(isi)", &sort, &name, &rule);
    if (sort == TP_SORT_MATERIAL)
        tp_catalogue_choose(self->catalogue, name);
    if (sort == TP_SORT_EXPERIMENT)
        tp_catalogue_edit(self->catalogue, "preview.reset",
                          tp_text_arguments("experiment", name, NULL), NULL);
    else if (sort == TP_SORT_CATEGORY)
        tp_categories_page_show(turn_to(self, "categories"), name);
    else if (sort == TP_SORT_TAG || rule != TP_NO_RULE)
        tp_graph_page_show(turn_to(self, "graph"), sort, name, rule);
    else
        turn_to(self, "properties");
}

static void act_on(TpMaterialsWindow *self, const char *verb, TpSort sort, const char *name)
{
    GtkWidget *widget = GTK_WIDGET(self);
    g_autofree char *command = g_strconcat(tp_sort_noun(sort), ".", verb, NULL);
    if (g_str_equal(verb, "duplicate"))
        tp_ask_duplicate(widget, self->catalogue, sort, name);
    else if (g_str_equal(verb, "rename"))
        tp_ask_rename(widget, self->catalogue, sort, name);
    else if (g_str_equal(verb, "delete"))
        tp_ask_delete(widget, self->catalogue, sort, name);
    else if (g_str_equal(verb, "usages"))
        tp_show_usages(widget, self->catalogue, sort, name);
    else
        tp_catalogue_edit(self->catalogue, command, tp_text_arguments("name", name, NULL), NULL);
}

static void act_on_named(GtkWidget *widget, const char *action, GVariant *parameter)
{
    const char *verb, *name;
    int sort;
    g_variant_get(parameter, "(&si&s)", &verb, &sort, &name);
    act_on(TP_MATERIALS_WINDOW(widget), verb, sort, name);
}

static void act_on_chosen(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpMaterialsWindow *self = TP_MATERIALS_WINDOW(widget);
    act_on(self, g_variant_get_string(parameter, NULL), TP_SORT_MATERIAL,
           tp_catalogue_chosen(self->catalogue));
}

static void act(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpMaterialsWindow *self = TP_MATERIALS_WINDOW(widget);
    if (g_str_equal(action, "materials.find")) {
        gtk_widget_grab_focus(GTK_WIDGET(self->search));
    } else if (g_str_equal(action, "materials.add-rule")) {
        tp_graph_page_add_rule(turn_to(self, "graph"));
    } else if (g_str_equal(action, "materials.reload")) {
        JsonObject *arguments = json_object_new();
        json_object_set_boolean_member(arguments, "discard", true);
        tp_catalogue_edit(self->catalogue, "material.reload", arguments, NULL);
    } else {
        tp_ask_new(widget, self->catalogue,
                   g_str_equal(action, "materials.new") ? TP_SORT_MATERIAL : TP_SORT_CATEGORY);
    }
}

static const TpActionInfo actions[] = {
    {"materials.new", "New Material…", "<Control>n", "File/new"},
    {"materials.new-category", "New Category…", NULL, "File/new"},
    {"materials.reload", "Revert to the Files", NULL, "File/files"},
    {"materials.add-rule", "Add a Rule", "<Control>Return", "Edit/material"},
    {"materials.chosen::duplicate", "Duplicate the Material…", "<Control>d", "Edit/material"},
    {"materials.chosen::override", "Override the Built-in Material", NULL, "Edit/material"},
    {"materials.chosen::rename", "Rename the Material…", "F2", "Edit/material"},
    {"materials.chosen::delete", "Delete the Material…", "<Control><Shift>Delete", "Edit/material"},
    {"materials.chosen::usages", "Find Usages", "<Control><Shift>f", "Edit/find"},
    {"materials.find", "Search Materials", "<Control>f", "Edit/find"},
    {"materials.page::properties", "Properties", "<Alt>1", "View/pages"},
    {"materials.page::graph", "Graph", "<Alt>2", "View/pages"},
    {"materials.page::categories", "Categories", "<Alt>3", "View/pages"},
    {"materials.page::matrix", "Matrix", "<Alt>4", "View/pages"},
};

static void show_chosen(TpMaterialsWindow *self)
{
    const char *name = tp_catalogue_chosen(self->catalogue);
    g_autofree char *label = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 20));
    gtk_menu_button_set_label(self->more, label);
}

static void fill_menu(GtkMenuButton *button, void *data)
{
    TpMaterialsWindow *self = data;
    g_autoptr(GMenuModel) menu =
        tp_definition_menu(self->catalogue, TP_SORT_MATERIAL, tp_catalogue_chosen(self->catalogue));
    gtk_menu_button_set_menu_model(button, menu);
}

static void set_subject(TpToolWindow *window, const char *material)
{
    tp_catalogue_choose(TP_MATERIALS_WINDOW(window)->catalogue, material);
}

static void dispose(GObject *object)
{
    G_OBJECT_CLASS(tp_materials_window_parent_class)->dispose(object);
    g_clear_object(&TP_MATERIALS_WINDOW(object)->catalogue);
}

static void tp_materials_window_class_init(TpMaterialsWindowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    TP_TOOL_WINDOW_CLASS(class)->document = TP_DOCUMENT_MATERIALS;
    TP_TOOL_WINDOW_CLASS(class)->set_subject = set_subject;

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    const char *plain[] = {"materials.new", "materials.new-category", "materials.reload",
                           "materials.add-rule", "materials.find"};
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        gtk_widget_class_install_action(widget_class, plain[i], NULL, act);
    gtk_widget_class_install_action(widget_class, "materials.page", "s", show_page);
    gtk_widget_class_install_action(widget_class, "materials.reveal", "(isi)", reveal);
    gtk_widget_class_install_action(widget_class, "materials.chosen", "s", act_on_chosen);
    gtk_widget_class_install_action(widget_class, "materials.named", "(sis)", act_on_named);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/material-editor/materials-window.ui");
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, search);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, side);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, middle);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, split);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, pages);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialsWindow, more);

    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(style, "/tephra/material-editor/style.css");
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION + 1);
}

static void tp_materials_window_init(TpMaterialsWindow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    TpConnection *connection = tp_tool_window_connection(TP_TOOL_WINDOW(self));
    tp_connection_hide_own_game(connection);
    TpCatalogue *catalogue = self->catalogue = tp_catalogue_new(connection);
    gtk_box_append(self->side, tp_material_list_new(catalogue, self->search));
    gtk_stack_add_titled(self->pages, tp_properties_page_new(catalogue), "properties",
                         "Properties");
    gtk_stack_add_titled(self->pages, tp_graph_page_new(catalogue), "graph", "Graph");
    gtk_stack_add_titled(self->pages, tp_categories_page_new(catalogue), "categories",
                         "Categories");
    gtk_stack_add_titled(self->pages, tp_matrix_page_new(catalogue), "matrix", "Matrix");
    gtk_box_append(self->middle, tp_problem_list_new(catalogue));
    GtkWidget *preview = tp_preview_panel_new(catalogue);
    gtk_paned_set_end_child(self->split, preview);
    tp_tool_window_list_actions(TP_TOOL_WINDOW(self), preview, "Preview", NULL);
    tp_tool_window_list_actions(TP_TOOL_WINDOW(self),
                                gtk_stack_get_child_by_name(self->pages, "graph"), "Graph",
                                "materials.page::graph");

    tp_actions_offer(GTK_WIDGET(self), actions, G_N_ELEMENTS(actions));
    gtk_menu_button_set_create_popup_func(self->more, fill_menu, self, NULL);
    g_signal_connect_object(catalogue, "chosen", G_CALLBACK(show_chosen), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(catalogue, "summoned", G_CALLBACK(gtk_window_present), self,
                            G_CONNECT_SWAPPED);
    show_chosen(self);
}

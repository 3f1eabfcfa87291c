#include "new-project.h"

#include "folder-entry.h"
#include "preferences.h"
#include "questions.h"
#include "spawn.h"

#include <string.h>

G_DECLARE_FINAL_TYPE(TpNewProject, tp_new_project, TP, NEW_PROJECT, AdwWindow)

struct _TpNewProject {
    AdwWindow parent_instance;
    GtkEditable *name;
    GtkEditable *place;
    GtkListBox *templates;
    GtkLabel *problem;
    GtkWidget *create;

    void (*made)(void *parent, const char *folder);
    GtkCheckButton *first_choice;
    const char *template; /* its button's name */
    char *folder;         /* that is being made */
};

G_DEFINE_FINAL_TYPE(TpNewProject, tp_new_project, ADW_TYPE_WINDOW)

static void show_problem(TpNewProject *self, const char *problem)
{
    gtk_label_set_text(self->problem,
                       g_str_has_prefix(problem, "tephra: ") ? problem + 8 : problem);
    gtk_widget_set_visible(GTK_WIDGET(self->problem), *problem != '\0');
    gtk_widget_set_sensitive(self->create, self->template != NULL);
}

/* Templates */

static void on_template_toggled(GtkCheckButton *choice, TpNewProject *self)
{
    if (gtk_check_button_get_active(choice))
        self->template = gtk_widget_get_name(GTK_WIDGET(choice));
}

static void add_template(TpNewProject *self, const char *name, const char *summary)
{
    GtkCheckButton *choice = g_object_new(GTK_TYPE_CHECK_BUTTON, "name", name, "group",
                                          self->first_choice, "valign", GTK_ALIGN_CENTER, NULL);
    g_autofree char *title = g_markup_escape_text(name, -1);
    g_autofree char *subtitle = g_markup_escape_text(summary, -1);
    title[0] = g_ascii_toupper(title[0]);
    AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                     "activatable-widget", choice, NULL);
    adw_action_row_add_prefix(row, GTK_WIDGET(choice));
    tp_set_accessible_name(choice, title);
    gtk_list_box_append(self->templates, GTK_WIDGET(row));
    g_signal_connect(choice, "toggled", G_CALLBACK(on_template_toggled), self);
    if (!self->first_choice) {
        self->first_choice = choice;
        gtk_check_button_set_active(choice, TRUE);
    }
}

static void on_templates_listed(void *owner, const char *output, const char *failure)
{
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    for (char **line = lines; *line; line++) {
        char *tab = strchr(*line, '\t');
        if (tab) {
            *tab = '\0';
            add_template(owner, *line, tab + 1);
        }
    }
    show_problem(owner, failure ?: "");
}

static void on_browse(TpNewProject *self)
{
    tp_folder_entry_browse(self->place, "Where to Make the Project");
}

/* Making it */

static void on_made(void *owner, const char *output, const char *failure)
{
    TpNewProject *self = owner;
    GtkWindow *parent = gtk_window_get_transient_for(GTK_WINDOW(self));
    if (failure || !parent) {
        show_problem(self, failure ?: "");
        return;
    }
    tp_preference_set("new-projects", gtk_editable_get_text(self->place));
    self->made(parent, self->folder);
    gtk_window_destroy(GTK_WINDOW(self));
}

static void on_create(TpNewProject *self)
{
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(self->name)));
    if (!*name || name[0] == '.' || strchr(name, '/')) {
        show_problem(self, "Give the project a name, with no slash and no dot at its start.");
        return;
    }
    g_autoptr(GError) error = NULL;
    g_autofree char *place = tp_folder_entry_path(self->place, &error);
    if (!place) {
        show_problem(self, error->message);
        return;
    }
    g_free(self->folder);
    self->folder = g_build_filename(place, name, NULL);
    gtk_widget_set_sensitive(self->create, FALSE);
    const char *arguments[] = {"tephra", "new", self->folder, "--template", self->template, NULL};
    tp_spawn_for_output(arguments, self, on_made);
}

static void dispose(GObject *object)
{
    g_clear_pointer(&TP_NEW_PROJECT(object)->folder, g_free);
    G_OBJECT_CLASS(tp_new_project_parent_class)->dispose(object);
}

static void tp_new_project_class_init(TpNewProjectClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/kit/new-project.ui");
    gtk_widget_class_bind_template_child(widget_class, TpNewProject, name);
    gtk_widget_class_bind_template_child(widget_class, TpNewProject, place);
    gtk_widget_class_bind_template_child(widget_class, TpNewProject, templates);
    gtk_widget_class_bind_template_child(widget_class, TpNewProject, problem);
    gtk_widget_class_bind_template_child(widget_class, TpNewProject, create);
    gtk_widget_class_bind_template_callback(widget_class, on_browse);
    gtk_widget_class_bind_template_callback(widget_class, on_create);
}

static void tp_new_project_init(TpNewProject *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void tp_new_project_dialog_open(GtkWindow *parent, void (*made)(void *parent, const char *folder))
{
    TpNewProject *self = g_object_new(tp_new_project_get_type(), "transient-for", parent, NULL);
    self->made = made;
    g_autofree char *place = tp_preference("new-projects");
    gtk_editable_set_text(self->place, place ?: "~");
    tp_spawn_for_output((const char *[]){"tephra", "new", "--list", NULL}, self,
                        on_templates_listed);
    gtk_window_present(GTK_WINDOW(self));
    gtk_widget_grab_focus(GTK_WIDGET(self->name));
}

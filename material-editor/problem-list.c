/* What is wrong, under the pages. It takes no room while nothing is, and each row leads to its
 * place. */
#include "pages.h"

#include "kit/open-file.h"
#include "parts.h"

#define MOST_ROWS 100

#define TP_TYPE_PROBLEM_LIST (tp_problem_list_get_type())
G_DECLARE_FINAL_TYPE(TpProblemList, tp_problem_list, TP, PROBLEM_LIST, AdwBin)

struct _TpProblemList {
    AdwBin parent_instance;
    TpCatalogue *catalogue;
    GtkWidget *list;
};

G_DEFINE_FINAL_TYPE(TpProblemList, tp_problem_list, ADW_TYPE_BIN)

static GtkWidget *new_row(const TpProblem *problem)
{
    bool is_error = problem->severity == TP_SEVERITY_ERROR;
    GtkWidget *icon = gtk_image_new_from_icon_name(is_error ? "dialog-error-symbolic"
                                                            : "dialog-warning-symbolic");
    g_autofree char *place = problem->name ? g_strdup(problem->name)
                             : problem->line
                                 ? g_strdup_printf("%s:%u", problem->file, problem->line)
                                 : g_strdup(problem->file ?: "Files");
    GtkWidget *line = tp_row_of(8, tp_styled(icon, is_error ? "error" : "warning"),
                                tp_styled(gtk_label_new(place), "heading"),
                                tp_wide(tp_line(problem->message, NULL)), NULL);
    if (is_error)
        gtk_box_append(GTK_BOX(line), tp_styled(gtk_label_new("not applied"), "dim-label"));
    GtkWidget *row =
        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", line, "tooltip-text", problem->message, NULL);
    tp_set_accessible_name(row, problem->message);
    if (problem->name)
        tp_lead_to(row, problem->sort, problem->name, problem->rule);
    return row;
}

static void update(TpProblemList *self)
{
    const GArray *problems = tp_catalogue_problems(self->catalogue);
    gtk_widget_set_visible(GTK_WIDGET(self), problems->len > 0);
    tp_remove_children(self->list);
    for (unsigned i = 0; i < MIN(problems->len, MOST_ROWS); i++)
        gtk_list_box_append(GTK_LIST_BOX(self->list),
                            new_row(&g_array_index(problems, TpProblem, i)));
    if (problems->len > MOST_ROWS) {
        g_autofree char *more =
            g_strdup_printf("and %u more, which `tephra check` lists", problems->len - MOST_ROWS);
        gtk_list_box_append(GTK_LIST_BOX(self->list), tp_line(more, "dim-label"));
    }
}

/* A file that does not load can only be mended as text. */
static void on_activated(TpProblemList *self, GtkListBoxRow *row)
{
    const TpProblem *problem = &g_array_index(tp_catalogue_problems(self->catalogue), TpProblem,
                                              gtk_list_box_row_get_index(row));
    if (!problem->name && problem->file)
        tp_open_in_text_editor(tp_catalogue_connection(self->catalogue), problem->file,
                               problem->line);
}

static void finalize(GObject *object)
{
    g_object_unref(TP_PROBLEM_LIST(object)->catalogue);
    G_OBJECT_CLASS(tp_problem_list_parent_class)->finalize(object);
}

static void tp_problem_list_class_init(TpProblemListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_problem_list_init(TpProblemList *self)
{
    self->list = tp_styled(
        g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL), "problems");
    tp_set_accessible_name(self->list, "Problems");
    g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(on_activated), self);
    GtkWidget *scrolled = tp_scrolled(self->list);
    g_object_set(scrolled, "vexpand", FALSE, "propagate-natural-height", TRUE, "max-content-height",
                 112, "vscrollbar-policy", GTK_POLICY_EXTERNAL, NULL);
    adw_bin_set_child(ADW_BIN(self), scrolled);
}

GtkWidget *tp_problem_list_new(TpCatalogue *catalogue)
{
    TpProblemList *self = g_object_new(TP_TYPE_PROBLEM_LIST, "visible", FALSE, NULL);
    self->catalogue = g_object_ref(catalogue);
    g_signal_connect_object(catalogue, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    return tp_styled(self, "problem-list");
}

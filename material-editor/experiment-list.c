/* The experiments, the project's first. A row loads its setup into the preview. They are run one by
 * one so that each result shows as it comes, and a result is forgotten when the materials change.
 */
#include "pages.h"

#include "kit/fields/value-text.h"
#include "parts.h"

#include <tephra/material-experiments.h>

#define TP_TYPE_EXPERIMENT_LIST (tp_experiment_list_get_type())
G_DECLARE_FINAL_TYPE(TpExperimentList, tp_experiment_list, TP, EXPERIMENT_LIST, GtkBox)

struct _TpExperimentList {
    GtkBox parent_instance;
    TpCatalogue *catalogue;
    GtkWidget *list;
    GtkWidget *summary;
    GHashTable *results; /* name -> its first failure, or "" */
    bool running;
    bool outdated;  /* the one that is running began before the last change */
    unsigned shown; /* a hash of what the rows were made from */
};

G_DEFINE_FINAL_TYPE(TpExperimentList, tp_experiment_list, GTK_TYPE_BOX)

static GPtrArray *list_names(TpExperimentList *self)
{
    const TpMaterials *set = tp_catalogue_set(self->catalogue);
    g_auto(GStrv) names = tp_materials_list(set, TP_SORT_EXPERIMENT);
    GPtrArray *sorted = g_ptr_array_new_with_free_func(g_free);
    int own = 0;
    for (char **name = names; *name; name++) {
        bool is_own = tp_materials_layers(set, TP_SORT_EXPERIMENT, *name) & TP_LAYER_PROJECT;
        g_ptr_array_insert(sorted, is_own ? own++ : -1, g_strdup(*name));
    }
    return sorted;
}

static char *describe(const TpExperiment *experiment)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "After %u ticks: ", experiment->ticks);
    for (unsigned i = 0; i < experiment->expect->len; i++) {
        g_autofree char *one =
            tp_expectation_text(&g_array_index(experiment->expect, Expectation, i));
        g_string_append_printf(text, "%s%s", i ? ", " : "", one);
    }
    return g_string_free(text, false);
}

static GtkWidget *new_row(TpExperimentList *self, const char *name)
{
    const TpMaterials *set = tp_catalogue_set(self->catalogue);
    const TpExperiment *experiment = tp_materials_experiment(set, name, NULL);
    bool is_own = tp_materials_layers(set, TP_SORT_EXPERIMENT, name) & TP_LAYER_PROJECT;
    g_autofree char *expected = describe(experiment);
    GtkWidget *icon = gtk_image_new();
    GtkWidget *failure = tp_paragraph("", "caption");
    GtkWidget *words = tp_column_of(0, tp_line(name, is_own ? "heading" : NULL),
                                    tp_line(expected, "caption dim-label"), failure, NULL);
    GtkWidget *line = tp_row_of(8, icon, tp_wide(words), NULL);
    if (is_own) {
        g_autoptr(GMenuModel) menu = tp_definition_menu(self->catalogue, TP_SORT_EXPERIMENT, name);
        GtkWidget *more = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "view-more-symbolic",
                                       "menu-model", menu, "valign", GTK_ALIGN_CENTER, NULL);
        tp_set_accessible_name(more, "Experiment menu");
        gtk_box_append(GTK_BOX(line), tp_styled(more, "flat"));
    }
    GtkWidget *row =
        g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", line, "name", name, "tooltip-text",
                     *experiment->description ? experiment->description : expected, NULL);
    g_object_set_data(G_OBJECT(row), "icon", icon);
    g_object_set_data(G_OBJECT(row), "failure", failure);
    tp_set_accessible_name(row, name);
    tp_lead_to(row, TP_SORT_EXPERIMENT, name, TP_NO_RULE);
    return row;
}

static void show_results(TpExperimentList *self)
{
    unsigned passed = 0;
    unsigned failed = 0;
    for (GtkWidget *row = gtk_widget_get_first_child(self->list); row;
         row = gtk_widget_get_next_sibling(row)) {
        char *result = g_hash_table_lookup(self->results, gtk_widget_get_name(row));
        bool fails = result && *result;
        GtkImage *icon = g_object_get_data(G_OBJECT(row), "icon");
        gtk_image_set_from_icon_name(icon, !result ? "applications-science-symbolic"
                                           : fails ? "dialog-error-symbolic"
                                                   : "emblem-ok-symbolic");
        gtk_widget_set_css_classes(GTK_WIDGET(icon), (const char *[]){!result ? "dim-label"
                                                                      : fails ? "error"
                                                                              : "success",
                                                                      NULL});
        tp_show_problem(g_object_get_data(G_OBJECT(row), "failure"),
                        fails ? &(TpProblem){TP_SEVERITY_ERROR, result} : NULL);
        passed += result && !fails;
        failed += fails;
    }
    g_autofree char *summary =
        g_strdup_printf("%u passed, %u failed%s", passed, failed, self->running ? "…" : "");
    gtk_label_set_text(GTK_LABEL(self->summary), passed + failed ? summary : "");
}

static void update(TpExperimentList *self)
{
    g_autoptr(GPtrArray) names = list_names(self);
    unsigned hash = 0;
    for (unsigned i = 0; i < names->len; i++)
        hash = hash * 31 + g_str_hash(tp_materials_text(tp_catalogue_set(self->catalogue),
                                                        TP_SORT_EXPERIMENT, names->pdata[i], NULL));
    if (hash != self->shown) {
        tp_remove_children(self->list);
        for (unsigned i = 0; i < names->len; i++)
            gtk_list_box_append(GTK_LIST_BOX(self->list), new_row(self, names->pdata[i]));
    }
    self->shown = hash;
    show_results(self);
}

static void forget_results(TpExperimentList *self)
{
    g_hash_table_remove_all(self->results);
    self->outdated = true;
}

/* Running */

static void run_next(TpExperimentList *self);

static void on_run(void *owner, JsonNode *result, TpReply *reply)
{
    TpExperimentList *self = owner;
    JsonNode *run = tp_array_item(result, 0);
    const char *name = tp_json_string(tp_json_member(run, "name"));
    const char *failure = tp_json_string(tp_array_item(tp_json_member(run, "failures"), 0));
    self->running = false;
    if (name && !self->outdated)
        g_hash_table_insert(self->results, g_strdup(name), g_strdup(failure ?: ""));
    if (name)
        run_next(self);
    show_results(self);
}

static void run_next(TpExperimentList *self)
{
    g_autoptr(GPtrArray) names = list_names(self);
    for (unsigned i = 0; !self->running && i < names->len; i++) {
        if (g_hash_table_contains(self->results, names->pdata[i]))
            continue;
        self->running = true;
        self->outdated = false;
        g_autoptr(JsonObject) arguments = tp_text_arguments("name", names->pdata[i], NULL);
        tp_connection_ask(tp_catalogue_connection(self->catalogue), "experiment.run", arguments,
                          self, on_run);
    }
}

static void run_all(TpExperimentList *self)
{
    forget_results(self);
    run_next(self);
    show_results(self);
}

static void on_state_changed(TpExperimentList *self)
{
    self->running = false;
}

static void finalize(GObject *object)
{
    g_object_unref(TP_EXPERIMENT_LIST(object)->catalogue);
    g_hash_table_unref(TP_EXPERIMENT_LIST(object)->results);
    G_OBJECT_CLASS(tp_experiment_list_parent_class)->finalize(object);
}

static void tp_experiment_list_class_init(TpExperimentListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_experiment_list_init(TpExperimentList *self)
{
    self->results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    self->list =
        tp_styled(g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL),
                  "rules findings compact");
    self->summary = tp_line("", "caption dim-label");
    tp_set_accessible_name(self->list, "Experiment list");
    GtkWidget *run = gtk_button_new_with_label("Run All");
    GtkWidget *save = g_object_new(GTK_TYPE_BUTTON, "label", "Save Preview…", "action-name",
                                   "preview.save", NULL);
    g_signal_connect_swapped(run, "clicked", G_CALLBACK(run_all), self);
    gtk_box_append(GTK_BOX(self), tp_scrolled(self->list));
    gtk_box_append(GTK_BOX(self),
                   tp_styled(tp_row_of(0, tp_wide(self->summary), run, save, NULL), "panel-bar"));
}

GtkWidget *tp_experiment_list_new(TpCatalogue *catalogue)
{
    TpExperimentList *self =
        g_object_new(TP_TYPE_EXPERIMENT_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    self->catalogue = g_object_ref(catalogue);
    g_signal_connect_object(catalogue, "changed", G_CALLBACK(forget_results), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(tp_catalogue_connection(catalogue), "state-changed",
                            G_CALLBACK(on_state_changed), self, G_CONNECT_SWAPPED);
    tp_update_while_shown(self, catalogue, "changed", update);
    return GTK_WIDGET(self);
}

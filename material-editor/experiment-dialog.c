/* Saving the preview as an experiment. The game runs what was painted for the ticks that are asked,
 * and each material that it finds, or that was painted, gets a row on which to say what is
 * expected. The proposal is what changed: none of what has gone, and at least half of what has
 * come. */
#include "dialogs.h"

#include "kit/fields/value-text.h"
#include "pages.h"

#include <tephra/material-experiments.h>

#define FIRST_TICKS 300

typedef enum {
    ANY,
    NONE,
    AT_LEAST,
    AT_MOST,
    EXACTLY,
} Bound;

typedef struct {
    char *material;
    GtkDropDown *bound;
    GtkSpinButton *count;
} Row;

typedef struct {
    TpAsking *asking;
    JsonNode *setup; /* the answer to `preview.setup` */
    GtkSpinButton *ticks;
    GtkWidget *grid;
    GArray *rows;
    int tried; /* the ticks of the run that is under way, or -1 */
} Form;

static Form *form_of(void *dialog)
{
    return g_object_get_data(dialog, "form");
}

static void clear_row(void *row)
{
    g_free(((Row *)row)->material);
}

static void free_form(void *data)
{
    Form *form = data;
    g_clear_pointer(&form->setup, json_node_unref);
    g_array_unref(form->rows);
    g_free(form);
}

static void save(TpAsking *asking)
{
    Form *form = form_of(asking->dialog);
    if (!form->setup)
        return;
    JsonArray *expect = json_array_new();
    for (unsigned i = 0; i < form->rows->len; i++) {
        const Row *row = &g_array_index(form->rows, Row, i);
        gtk_spin_button_update(row->count);
        Bound bound = gtk_drop_down_get_selected(row->bound);
        int count = bound == NONE ? 0 : gtk_spin_button_get_value_as_int(row->count);
        if (bound == ANY || (bound == AT_LEAST && count == 0))
            continue;
        JsonObject *expectation = tp_text_arguments("material", row->material, NULL);
        if (bound == AT_LEAST || bound == EXACTLY)
            json_object_set_int_member(expectation, "atLeast", count);
        if (bound != AT_LEAST)
            json_object_set_int_member(expectation, "atMost", count);
        json_array_add_object_element(expect, expectation);
    }
    JsonObject *fields = json_node_dup_object(form->setup);
    json_object_set_string_member(fields, "name", gtk_editable_get_text(asking->entry));
    json_object_set_int_member(fields, "ticks", gtk_spin_button_get_value_as_int(form->ticks));
    json_object_set_array_member(fields, "expect", expect);
    tp_catalogue_edit(asking->catalogue, "experiment.set", fields, NULL);
}

static void on_bound_chosen(GtkDropDown *bound, GParamSpec *property, GtkWidget *count)
{
    gtk_widget_set_sensitive(count, gtk_drop_down_get_selected(bound) >= AT_LEAST);
}

static void add_row(Form *form, const char *material, int64_t cells, bool painted)
{
    static const char *const bounds[] = {"any", "none", "at least", "at most", "exactly", NULL};
    Row row = {g_strdup(material), GTK_DROP_DOWN(gtk_drop_down_new_from_strings(bounds)),
               GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(0, G_MAXINT / 2, 1))};
    g_autofree char *found = g_strdup_printf("%" G_GINT64_FORMAT " found", cells);
    g_autofree char *bound_name = g_strconcat("Expected ", material, NULL);
    g_autofree char *count_name = g_strconcat("Cells of ", material, NULL);
    tp_set_accessible_name(row.bound, bound_name);
    tp_set_accessible_name(row.count, count_name);
    gtk_editable_set_width_chars(GTK_EDITABLE(row.count), 5);
    gtk_widget_set_size_request(GTK_WIDGET(row.bound), 104, -1);
    gtk_spin_button_set_value(row.count, painted ? cells : (cells + 1) / 2);
    gtk_drop_down_set_selected(row.bound, cells == 0 ? NONE : painted ? ANY : AT_LEAST);
    g_signal_connect_object(row.bound, "notify::selected", G_CALLBACK(on_bound_chosen), row.count,
                            0);
    on_bound_chosen(row.bound, NULL, GTK_WIDGET(row.count));
    gtk_box_append(GTK_BOX(form->grid),
                   tp_row_of(8, tp_wide(tp_line(material, NULL)),
                             tp_line(found, "dim-label numeric"), row.bound, row.count, NULL));
    g_array_append_val(form->rows, row);
}

static void show_counts(Form *form, JsonNode *counts)
{
    g_autoptr(GHashTable) painted = g_hash_table_new(g_str_hash, g_str_equal);
    JsonNode *steps = tp_json_member(form->setup, "setup");
    for (unsigned i = 0; i < tp_array_length(steps); i++)
        g_hash_table_add(
            painted,
            (char *)(tp_json_string(tp_json_member(tp_array_item(steps, i), "material")) ?: ""));
    tp_remove_children(form->grid);
    g_array_set_size(form->rows, 0);
    g_auto(GStrv) names = tp_materials_names(tp_catalogue_set(form->asking->catalogue));
    for (char **name = names; *name; name++) {
        int64_t cells = 0;
        tp_json_integer(tp_json_member(counts, *name), 0, INT64_MAX, &cells, NULL);
        if ((cells > 0 || g_hash_table_contains(painted, *name)) &&
            !g_str_equal(*name, TP_EMPTY_MATERIAL))
            add_row(form, *name, cells, g_hash_table_contains(painted, *name));
    }
    if (form->rows->len == 0)
        gtk_box_append(GTK_BOX(form->grid),
                       tp_paragraph("Nothing is painted in the preview yet.", "dim-label"));
}

static void try_out(void *dialog);

static void on_tried(void *dialog, JsonNode *result, TpReply *reply)
{
    Form *form = form_of(dialog);
    if (!gtk_widget_get_visible(dialog))
        return;
    bool outdated = form->tried != gtk_spin_button_get_value_as_int(form->ticks);
    form->tried = -1;
    if (result && outdated)
        try_out(dialog);
    else
        show_counts(form, tp_json_member(tp_array_item(result, 0), "counts"));
}

static void try_out(void *dialog)
{
    Form *form = form_of(dialog);
    if (form->tried >= 0)
        return;
    form->tried = gtk_spin_button_get_value_as_int(form->ticks);
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_int_member(arguments, "ticks", form->tried);
    tp_connection_ask(tp_catalogue_connection(form->asking->catalogue), "preview.try", arguments,
                      dialog, on_tried);
}

static void on_setup(void *dialog, JsonNode *result, TpReply *reply)
{
    form_of(dialog)->setup = result ? json_node_ref(result) : NULL;
}

void tp_ask_experiment(GtkWidget *parent, TpCatalogue *catalogue)
{
    TpAsking *asking = tp_asking_new(parent, &(TpAsking){catalogue, TP_SORT_EXPERIMENT, NULL, save},
                                     "Save as an Experiment", "_Add");
    adw_message_dialog_set_body(asking->dialog,
                                "It starts from all that you have painted, and “tephra check” "
                                "fails if the counts are not as expected.");
    tp_asking_add_name(asking, "");
    Form *form = g_new(Form, 1);
    *form = (Form){asking,
                   NULL,
                   GTK_SPIN_BUTTON(gtk_spin_button_new_with_range(0, TP_MAX_EXPERIMENT_TICKS, 60)),
                   tp_styled(tp_column_of(4, NULL), "compact"),
                   g_array_new(false, false, sizeof(Row)),
                   -1};
    g_array_set_clear_func(form->rows, clear_row);
    g_object_set_data_full(G_OBJECT(asking->dialog), "form", form, free_form);
    gtk_spin_button_set_value(form->ticks, FIRST_TICKS);
    tp_set_accessible_name(form->ticks, "Ticks");
    gtk_box_append(asking->body, tp_row_of(8, gtk_label_new("After"), form->ticks,
                                           gtk_label_new("ticks, expect:"), NULL));
    GtkWidget *scrolled = tp_scrolled(form->grid);
    gtk_widget_set_size_request(scrolled, 440, 200);
    gtk_box_append(asking->body, scrolled);

    g_signal_connect_swapped(form->ticks, "value-changed", G_CALLBACK(try_out), asking->dialog);
    tp_connection_ask(tp_catalogue_connection(catalogue), "preview.setup", NULL, asking->dialog,
                      on_setup);
    try_out(asking->dialog);
}

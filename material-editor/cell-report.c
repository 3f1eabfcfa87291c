#include "cell-report.h"

#include "kit/fields/value-text.h"
#include "parts.h"

struct _TpCellReport {
    GtkBox parent_instance;
    GtkWidget *title;
    GtkWidget *neighbours;
    GtkWidget *list;
    JsonNode *rules; /* that show */
};

G_DEFINE_FINAL_TYPE(TpCellReport, tp_cell_report, GTK_TYPE_BOX)

static const char *text_in(JsonNode *object, const char *member)
{
    return tp_json_string(tp_json_member(object, member));
}

char *tp_cell_text(JsonNode *cell)
{
    double degrees = 0;
    tp_json_number(tp_json_member(cell, "temperature"), &degrees, NULL);
    return g_strdup_printf("%s, %ld\u00a0°C", text_in(cell, "material"), lround(degrees));
}

static GtkWidget *new_row(JsonNode *rule, const char *cell)
{
    const char *material = text_in(rule, "material");
    const char *obstacle = text_in(rule, "obstacle");
    double share = 0;
    int64_t place = TP_NO_RULE;
    tp_json_number(tp_json_member(rule, "share"), &share, NULL);
    tp_json_integer(tp_json_member(rule, "index"), 0, G_MAXINT, &place, NULL);
    g_autofree char *chance = tp_chance_text(share);
    g_autofree char *note =
        obstacle ? g_strconcat("Cannot fire: ", obstacle, NULL) : g_strdup("Can fire here");
    return tp_rule_row_new(&(TpRuleWords){
        g_strcmp0(material, cell) == 0 ? NULL : material, text_in(rule, "when"),
        text_in(rule, "then"), obstacle ? "" : chance, note, obstacle ? "warning" : "success",
        obstacle != NULL, text_in(rule, "giver") ?: material, (int)place});
}

void tp_cell_report_show(TpCellReport *self, JsonNode *explanation)
{
    g_autofree char *title = tp_cell_text(explanation);
    g_autoptr(GString) beside = g_string_new("beside");
    JsonNode *neighbours = tp_json_member(explanation, "neighbours");
    for (unsigned i = 0; i < tp_array_length(neighbours); i++)
        g_string_append_printf(beside, "%s %s", i ? "," : "",
                               tp_json_string(tp_array_item(neighbours, i)));
    gtk_label_set_text(GTK_LABEL(self->title), title);
    gtk_label_set_text(GTK_LABEL(self->neighbours), beside->str);

    JsonNode *rules = tp_json_member(explanation, "rules");
    if (self->rules && json_node_equal(self->rules, rules))
        return;
    g_clear_pointer(&self->rules, json_node_unref);
    self->rules = json_node_ref(rules);
    tp_remove_children(self->list);
    int possible = 0;
    for (unsigned i = 0; i < tp_array_length(rules); i++) {
        JsonNode *rule = tp_array_item(rules, i);
        gtk_list_box_insert(GTK_LIST_BOX(self->list),
                            new_row(rule, text_in(explanation, "material")),
                            text_in(rule, "obstacle") ? -1 : possible++);
    }
    if (tp_array_length(rules) == 0)
        gtk_list_box_append(
            GTK_LIST_BOX(self->list),
            tp_paragraph("It has no rules, and its neighbours have none about it.", "dim-label"));
}

static void finalize(GObject *object)
{
    g_clear_pointer(&TP_CELL_REPORT(object)->rules, json_node_unref);
    G_OBJECT_CLASS(tp_cell_report_parent_class)->finalize(object);
}

static void tp_cell_report_class_init(TpCellReportClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_cell_report_init(TpCellReport *self)
{
    self->title = tp_styled(gtk_label_new("No cell yet"), "heading numeric");
    self->neighbours = tp_line("Shift+click one, or use Ask", "caption dim-label");
    self->list =
        tp_styled(g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL),
                  "rules findings");
    tp_set_accessible_name(self->list, "Rules of the cell");
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_box_append(GTK_BOX(self),
                   tp_styled(tp_row_of(8, self->title, self->neighbours, NULL), "hovered"));
    gtk_box_append(GTK_BOX(self), tp_scrolled(self->list));
}

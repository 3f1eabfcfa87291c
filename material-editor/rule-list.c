#include "rule-list.h"

#include "kit/fields/value-text.h"
#include "rule-text.h"

struct _TpRuleList {
    AdwBin parent_instance;
    GtkListBox *rows;
    JsonNode *shown;
};

G_DEFINE_FINAL_TYPE(TpRuleList, tp_rule_list, ADW_TYPE_BIN)

static void set_words(GtkBuilder *builder, const char *label, char *words)
{
    gtk_label_set_text(GTK_LABEL(gtk_builder_get_object(builder, label)), words);
    g_free(words);
}

void tp_rule_list_show(TpRuleList *self, JsonNode *rules)
{
    if (rules && self->shown && json_node_equal(rules, self->shown))
        return;
    g_clear_pointer(&self->shown, json_node_unref);
    self->shown = rules ? json_node_copy(rules) : NULL;

    GtkListBoxRow *row;
    while ((row = gtk_list_box_get_row_at_index(self->rows, 0)))
        gtk_list_box_remove(self->rows, GTK_WIDGET(row));
    for (unsigned i = 0; i < tp_array_length(rules); i++) {
        JsonNode *rule = tp_array_item(rules, i);
        g_autoptr(GtkBuilder) builder =
            gtk_builder_new_from_resource("/tephra/material-editor/rule-row.ui");
        set_words(builder, "condition", tp_rule_condition_text(rule));
        set_words(builder, "chance", tp_rule_chance_text(rule));
        set_words(builder, "effect", tp_rule_effect_text(rule));
        gtk_list_box_append(self->rows, GTK_WIDGET(gtk_builder_get_object(builder, "row")));
    }
}

static void finalize(GObject *object)
{
    g_clear_pointer(&TP_RULE_LIST(object)->shown, json_node_unref);
    G_OBJECT_CLASS(tp_rule_list_parent_class)->finalize(object);
}

static void tp_rule_list_class_init(TpRuleListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/material-editor/rule-list.ui");
    gtk_widget_class_bind_template_child(widget_class, TpRuleList, rows);
}

static void tp_rule_list_init(TpRuleList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

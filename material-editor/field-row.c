#include "field-row.h"

#include "kit/fields/field-editor.h"
#include "parts.h"

#include <tephra/fields.h>

#define TYPING_PAUSE_MS 150

struct _TpFieldRow {
    GtkBox parent_instance;
    const TpField *field;
    TpFieldEditor *editor;
    GtkWidget *origin;
    GtkWidget *reset;
    GtkWidget *problem;
    GtkEditable *number; /* the text of its editor, if that is for a number */
    guint typing;
};

G_DEFINE_FINAL_TYPE(TpFieldRow, tp_field_row, GTK_TYPE_BOX)

const TpField *tp_field_row_field(TpFieldRow *self)
{
    return self->field;
}

JsonNode *tp_field_json(const TpField *field, const void *settings)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tp_field_write(NULL, field, settings, text);
    return tp_json_from_text(text->str, -1, NULL);
}

void tp_finish_typing(void *widget)
{
    GtkRoot *root = gtk_widget_get_root(widget);
    TpValueEntry *entry = root ? tp_value_entry_focused(GTK_WINDOW(root)) : NULL;
    if (entry && !tp_value_entry_commit(entry))
        tp_value_entry_drop_draft(entry);
}

void tp_field_row_show(TpFieldRow *self, JsonNode *value, const char *origin,
                       const TpProblem *problem)
{
    bool refused = problem && problem->severity == TP_SEVERITY_ERROR;
    if (!refused)
        tp_field_editor_set_value(self->editor, value);
    tp_show_problem(self->problem, problem);
    tp_set_style(self, "refused", refused);
    tp_set_style(self, "own", !origin);
    gtk_widget_set_visible(self->reset, !origin);
    gtk_widget_set_visible(self->origin, origin != NULL);
    gtk_label_set_text(GTK_LABEL(self->origin), origin ?: "");
    tp_set_style(self->origin, "inherited", origin && g_str_has_prefix(origin, "from "));
}

static void on_edited(TpFieldRow *self, JsonNode *value, const char *merge)
{
    g_signal_emit_by_name(self, "edited", self->field->name, value, merge);
}

static void on_reset(TpFieldRow *self)
{
    g_autoptr(JsonNode) none = json_node_new(JSON_NODE_NULL);
    on_edited(self, none, NULL);
}

static void on_typing_paused(void *data)
{
    TpFieldRow *self = data;
    self->typing = 0;
    g_autoptr(JsonNode) value =
        tp_number_parse(self->field, gtk_editable_get_text(self->number), NULL);
    if (value)
        g_signal_emit_by_name(self, "typed", self->field->name, value);
}

static void on_text_changed(TpFieldRow *self)
{
    g_clear_handle_id(&self->typing, g_source_remove);
    if (gtk_widget_is_focus(GTK_WIDGET(self->number)))
        self->typing = g_timeout_add_once(TYPING_PAUSE_MS, on_typing_paused, self);
}

static GtkEditable *find_text(GtkWidget *widget)
{
    GtkEditable *text = GTK_IS_TEXT(widget) ? GTK_EDITABLE(widget) : NULL;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !text;
         child = gtk_widget_get_next_sibling(child))
        text = find_text(child);
    return text;
}

static char *help_with_range(const TpField *field)
{
    if (!isfinite(field->min) || !isfinite(field->max))
        return g_strdup(field->help);
    g_autoptr(JsonNode) min = tp_number_nearest(field, field->min);
    g_autoptr(JsonNode) max = tp_number_nearest(field, field->max);
    g_autofree char *least = tp_number_text(field, min);
    g_autofree char *most = tp_number_text(field, max);
    return g_strdup_printf("%s (%s\u00a0to\u00a0%s)", field->help, least, most);
}

static void dispose(GObject *object)
{
    g_clear_handle_id(&TP_FIELD_ROW(object)->typing, g_source_remove);
    G_OBJECT_CLASS(tp_field_row_parent_class)->dispose(object);
}

static void tp_field_row_class_init(TpFieldRowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_signal_new("typed", TP_TYPE_FIELD_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                 G_TYPE_STRING, JSON_TYPE_NODE);
    g_signal_new("edited", TP_TYPE_FIELD_ROW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 3, G_TYPE_STRING, JSON_TYPE_NODE, G_TYPE_STRING);
}

static void tp_field_row_init(TpFieldRow *self)
{
    self->origin =
        g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 11, NULL);
    self->problem = tp_paragraph("", "field-problem");
    gtk_widget_set_visible(self->problem, false);
    tp_styled(self->origin, "origin");
    tp_styled(self, "form field-row");
}

TpFieldRow *tp_field_row_new(TpCatalogue *catalogue, const TpField *field, const char *subject,
                             TpRowStyle style)
{
    TpFieldRow *self =
        g_object_new(TP_TYPE_FIELD_ROW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    bool explained = style == TP_ROW_EXPLAINED;
    g_autofree char *caption = tp_caption(field->name);
    g_autofree char *lower = g_ascii_strdown(caption, -1);
    g_autofree char *name = g_strjoin(" ", subject, lower, NULL);
    g_autofree char *reset_name = g_strjoin(" ", explained ? "Reset" : "Remove", lower, NULL);
    g_autofree char *help = help_with_range(field);
    self->field = field;
    self->editor =
        tp_field_editor_new(field, name, tp_connection_offers(tp_catalogue_connection(catalogue)));
    self->reset =
        tp_icon_button(explained ? "edit-undo-symbolic" : "window-close-symbolic", reset_name);
    g_signal_connect_swapped(self->editor, "edited", G_CALLBACK(on_edited), self);
    g_signal_connect_swapped(self->reset, "clicked", G_CALLBACK(on_reset), self);
    self->number = tp_kind_parts(field->kind) == 1 ? find_text(GTK_WIDGET(self->editor)) : NULL;
    if (self->number)
        g_signal_connect_object(self->number, "changed", G_CALLBACK(on_text_changed), self,
                                G_CONNECT_SWAPPED);

    GtkWidget *label = tp_line(caption, "field-caption");
    GtkWidget *source = tp_row_of(0, self->origin, self->reset, NULL);
    g_object_set(label, "width-request", explained ? 124 : 112, "max-width-chars", 8,
                 "tooltip-text", help, "valign", GTK_ALIGN_START, NULL);
    g_object_set(self->editor, "hexpand", !explained, "width-request", explained ? 190 : -1,
                 "valign", GTK_ALIGN_START, NULL);
    g_object_set(source, "width-request", explained ? 84 : -1, "height-request", 26, "valign",
                 GTK_ALIGN_START, NULL);
    gtk_widget_set_valign(self->origin, GTK_ALIGN_CENTER);
    GtkWidget *row = tp_row_of(explained ? 8 : 2, label, self->editor, source, NULL);
    if (explained)
        gtk_box_append(GTK_BOX(row), tp_wide(tp_paragraph(help, "field-help")));
    gtk_box_append(GTK_BOX(self), row);
    gtk_box_append(GTK_BOX(self), self->problem);
    return self;
}

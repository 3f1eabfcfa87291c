#include "form.h"

#include <tephra/json.h>

struct _TpForm {
    GtkGrid parent_instance;
    GPtrArray *editors; /* TpFieldEditor, by row */
    TpFieldEditor *editing;
};

G_DEFINE_FINAL_TYPE(TpForm, tp_form, GTK_TYPE_GRID)

static guint edited_signal;

static void on_edited(TpFieldEditor *editor, JsonNode *value, const char *merge, TpForm *self)
{
    self->editing = editor;
    g_signal_emit(self, edited_signal, 0, tp_field_editor_field(editor)->name, value, merge);
}

static void append_bound(GString *text, const char *words, const TpField *field, double bound)
{
    g_autoptr(JsonNode) number = tp_number_nearest(field, bound);
    g_autofree char *digits = tp_number_text(field, number);
    g_string_append_printf(text, "%s %s", words, digits);
}

/* The field's help, then its range. */
static char *describe(const TpField *field, const char *caption)
{
    GString *text = g_string_new(field->help ? field->help : caption);
    bool has_min = isfinite(field->min);
    bool has_max = isfinite(field->max);
    if (tp_kind_parts(field->kind) > 0 && (has_min || has_max)) {
        if (has_min)
            append_bound(text, has_max ? "\nFrom" : "\nAt least", field, field->min);
        if (has_max)
            append_bound(text, has_min ? " to" : "\nAt most", field, field->max);
        if (field->unit)
            g_string_append_printf(text, " %s", field->unit);
    }
    return g_string_free(text, FALSE);
}

static GtkWidget *new_label(const char *text, const char *style)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "valign", GTK_ALIGN_START, NULL);
    gtk_widget_add_css_class(label, style);
    return label;
}

static void add_field(TpForm *self, const TpFormOptions *options, const TpField *field)
{
    int row = (int)self->editors->len;
    g_autofree char *caption = tp_caption(field->name);
    g_autofree char *tooltip = describe(field, caption);
    g_autofree char *lower = g_ascii_strdown(caption, -1);
    g_autofree char *name = g_strjoin(" ", options->subject, lower, NULL);

    GtkWidget *label = new_label(caption, "field-caption");
    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_END, "width-chars", options->explain ? 14 : 1,
                 "max-width-chars", options->explain ? 20 : 1, "tooltip-text", tooltip, NULL);
    /* CSS gives the column its width, so that a mark that comes during a drag moves no control. */
    GtkWidget *cell = g_object_new(GTK_TYPE_OVERLAY, "child", label, NULL);
    gtk_widget_add_css_class(cell, "caption-cell");
    gtk_grid_attach(GTK_GRID(self), cell, 0, row, 1, 1);

    TpFieldEditor *editor = tp_field_editor_new(field, name, options->offers);
    g_signal_connect_object(editor, "edited", G_CALLBACK(on_edited), self, 0);
    g_ptr_array_add(self->editors, editor);
    gtk_grid_attach(GTK_GRID(self), GTK_WIDGET(editor), 1, row, 1, 1);

    if (options->explain) {
        g_object_set(editor, "hexpand", FALSE, "width-request", 200, NULL);
        GtkWidget *help = new_label(field->help ? field->help : "", "field-help");
        g_object_set(help, "wrap", TRUE, "hexpand", TRUE, "max-width-chars", 20, NULL);
        gtk_grid_attach(GTK_GRID(self), help, 2, row, 1, 1);
    }
}

void tp_form_set_several(TpForm *self, JsonNode *const *objects, unsigned count)
{
    g_autofree JsonNode **values = g_new(JsonNode *, count);
    for (unsigned row = 0; row < self->editors->len; row++) {
        TpFieldEditor *editor = self->editors->pdata[row];
        for (unsigned i = 0; i < count; i++)
            values[i] = tp_json_member(objects[i], tp_field_editor_field(editor)->name);
        if (TP_FIELD_EDITOR_GET_CLASS(editor)->relate)
            TP_FIELD_EDITOR_GET_CLASS(editor)->relate(editor, objects[0]);
        tp_field_editor_set_values(editor, values, count);
    }
}

void tp_form_set_values(TpForm *self, JsonNode *object)
{
    tp_form_set_several(self, &object, 1);
}

JsonNode *tp_form_change(TpForm *self)
{
    return tp_field_editor_change(self->editing);
}

static GtkOverlay *caption_of(TpForm *self, const char *field)
{
    int row = 0;
    while (!g_str_equal(tp_field_editor_field(self->editors->pdata[row])->name, field))
        row++;
    return GTK_OVERLAY(gtk_grid_get_child_at(GTK_GRID(self), 0, row));
}

bool tp_form_has_mark(TpForm *self, const char *field)
{
    return gtk_widget_has_css_class(GTK_WIDGET(caption_of(self, field)), "marked");
}

void tp_form_set_mark(TpForm *self, const char *field, GtkWidget *mark)
{
    GtkOverlay *caption = caption_of(self, field);
    if (tp_form_has_mark(self, field))
        gtk_overlay_remove_overlay(caption, gtk_widget_get_last_child(GTK_WIDGET(caption)));
    gtk_widget_remove_css_class(GTK_WIDGET(caption), "marked");
    if (!mark)
        return;
    gtk_widget_add_css_class(GTK_WIDGET(caption), "marked");
    g_object_set(mark, "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, NULL);
    gtk_overlay_add_overlay(caption, mark);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(TP_FORM(object)->editors);
    G_OBJECT_CLASS(tp_form_parent_class)->finalize(object);
}

static void tp_form_class_init(TpFormClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    edited_signal = g_signal_new("edited", TP_TYPE_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 3, G_TYPE_STRING, JSON_TYPE_NODE, G_TYPE_STRING);
}

static void tp_form_init(TpForm *self)
{
    self->editors = g_ptr_array_new();
    gtk_widget_add_css_class(GTK_WIDGET(self), "form");
}

TpForm *tp_form_new(const TpFormOptions *options)
{
    TpForm *self = g_object_new(TP_TYPE_FORM, "row-spacing", options->explain ? 6 : 4,
                                "column-spacing", options->explain ? 12 : 6, NULL);
    for (unsigned i = 0; i < options->type->field_count; i++) {
        const TpField *field = &options->type->fields[i];
        if (tp_names_find(options->omit, field->name) < 0)
            add_field(self, options, field);
    }
    return self;
}

/* An array or a list: an editor for each item, and for a list buttons to add and remove. Rows are
 * made a page at a time, so that a long list costs only what is looked at. */
#include "kinds.h"

#include <tephra/fields.h>

#define PAGE 16

struct _TpListEditor {
    TpFieldEditor parent_instance;
    TpField item_field;
    GPtrArray *items; /* TpFieldEditor, each the first child of its row */
    unsigned limit;   /* of rows */
    GtkBox *rows;
    GtkWidget *more;
};

G_DEFINE_FINAL_TYPE(TpListEditor, tp_list_editor, TP_TYPE_FIELD_EDITOR)

static void edit_item(TpListEditor *self, GtkWidget *item, JsonNode *value, const char *merge)
{
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    unsigned index;
    if (g_ptr_array_find(self->items, item, &index))
        tp_field_editor_edit(editor,
                             tp_array_with(tp_field_editor_value(editor), index,
                                           value ? json_node_copy(value) : NULL),
                             merge);
}

static void on_edited(GtkWidget *item, JsonNode *value, const char *merge, TpListEditor *self)
{
    edit_item(self, item, value, merge);
}

static void on_remove(GtkWidget *button, TpListEditor *self)
{
    edit_item(self, gtk_widget_get_prev_sibling(button), NULL, NULL);
}

static JsonNode *initial_item(const TpField *field)
{
    if (field->kind == TP_KIND_ENTITY)
        return json_node_new(JSON_NODE_NULL);
    if (tp_kind_parts(field->kind) == 0)
        return json_node_init_string(json_node_alloc(), "");

    double min;
    double max;
    tp_field_range(field, &min, &max);
    max_align_t value = {0};
    for (unsigned part = 0; part < tp_kind_parts(field->kind); part++)
        tp_value_set_part(field->kind, &value, part, CLAMP(field->initial[part], min, max));
    g_autoptr(GString) text = g_string_new(NULL);
    tp_field_write(NULL, field, &value, text);
    return tp_json_from_text(text->str, -1, NULL);
}

static void on_add(TpListEditor *self)
{
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    JsonNode *list = tp_field_editor_value(editor);
    unsigned length = tp_array_length(list);
    if (length == self->limit)
        self->limit += PAGE;
    tp_field_editor_edit(editor, tp_array_with(list, length, initial_item(&self->item_field)),
                         NULL);
}

static void on_more(TpListEditor *self)
{
    self->limit += PAGE;
    tp_field_editor_refresh(TP_FIELD_EDITOR(self));
}

static GtkWidget *new_button(TpFieldEditor *named_after, const char *icon, const char *verb)
{
    GtkWidget *button = gtk_button_new_from_icon_name(icon);
    gtk_widget_add_css_class(button, "flat");
    gtk_widget_set_valign(button, GTK_ALIGN_START);
    tp_field_editor_name_control(named_after, button, verb);
    return button;
}

static void add_row(TpListEditor *self)
{
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    g_autofree char *name =
        g_strdup_printf("%s %u", tp_field_editor_name(editor), self->items->len + 1);
    TpFieldEditor *item =
        tp_field_editor_new(&self->item_field, name, tp_field_editor_offers(editor));
    g_signal_connect_object(item, "edited", G_CALLBACK(on_edited), self, 0);
    g_ptr_array_add(self->items, item);

    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
    gtk_box_append(GTK_BOX(row), GTK_WIDGET(item));
    if (tp_field_editor_field(editor)->shape == TP_SHAPE_LIST) {
        GtkWidget *remove = new_button(item, "list-remove-symbolic", "remove");
        g_signal_connect_object(remove, "clicked", G_CALLBACK(on_remove), self, 0);
        gtk_box_append(GTK_BOX(row), remove);
    }
    gtk_box_append(self->rows, row);
}

static GtkWidget *build(TpFieldEditor *editor)
{
    TpListEditor *self = TP_LIST_EDITOR(editor);
    self->item_field = *tp_field_editor_field(editor);
    self->item_field.shape = TP_SHAPE_SINGLE;
    self->item_field.count = 1;
    self->item_field.offset = 0;

    self->rows = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 4));
    self->more = new_button(editor, "view-more-horizontal-symbolic", "show more");
    g_signal_connect_object(self->more, "clicked", G_CALLBACK(on_more), self, G_CONNECT_SWAPPED);
    GtkWidget *add = new_button(editor, "list-add-symbolic", "add");
    gtk_widget_set_visible(add, tp_field_editor_field(editor)->shape == TP_SHAPE_LIST);
    g_signal_connect_object(add, "clicked", G_CALLBACK(on_add), self, G_CONNECT_SWAPPED);

    GtkWidget *column = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(column), GTK_WIDGET(self->rows));
    gtk_box_append(GTK_BOX(column), self->more);
    gtk_box_append(GTK_BOX(column), add);
    return column;
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    TpListEditor *self = TP_LIST_EDITOR(editor);
    unsigned count = MIN(tp_array_length(value), self->limit);
    while (self->items->len > count) {
        GtkWidget *last = g_ptr_array_remove_index(self->items, self->items->len - 1);
        gtk_box_remove(self->rows, gtk_widget_get_parent(last));
    }
    while (self->items->len < count)
        add_row(self);
    for (unsigned i = 0; i < count; i++)
        tp_field_editor_set_value(self->items->pdata[i], tp_array_item(value, i));
    gtk_widget_set_visible(self->more, count < tp_array_length(value));
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(TP_LIST_EDITOR(object)->items);
    G_OBJECT_CLASS(tp_list_editor_parent_class)->finalize(object);
}

static void tp_list_editor_class_init(TpListEditorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_list_editor_init(TpListEditor *self)
{
    self->items = g_ptr_array_new();
    self->limit = PAGE;
}

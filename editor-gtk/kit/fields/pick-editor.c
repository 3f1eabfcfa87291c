/* A reference to an entity or a file: chosen from a list with a search, or dropped on the field. A
 * file's name can be typed as well. */
#include "kinds.h"

#include <glib/gstdio.h>
#include <tephra/json.h>

#define PICTURE_SIZE 24
#define MAX_PICTURE_BYTES (256 << 10) /* larger ones would hold the list up */

struct _TpPickEditor {
    TpFieldEditor parent_instance;
    TpPickSource *source;
    TpValueEntry *entry; /* one of these two */
    GtkLabel *label;
    GtkMenuButton *button;

    /* Made when first opened. */
    GtkEditable *search;
    GtkListBox *list;
    GtkWidget *more;
    GArray *options;
};

G_DEFINE_FINAL_TYPE(TpPickEditor, tp_pick_editor, TP_TYPE_FIELD_EDITOR)

TpPickSource *tp_pick_source_for(const TpField *field, GHashTable *offers)
{
    const char *key = field->kind == TP_KIND_ENTITY ? TP_OFFER_ENTITIES : TP_OFFER_FILES;
    TpPickSource *source =
        field->kind == TP_KIND_ENTITY || field->asset ? g_hash_table_lookup(offers, key) : NULL;
    TpPickSourceClass *class = source ? TP_PICK_SOURCE_GET_CLASS(source) : NULL;
    return class && (!class->serves || class->serves(source, field)) ? source : NULL;
}

static TpPickSourceClass *methods(TpPickEditor *self)
{
    return TP_PICK_SOURCE_GET_CLASS(self->source);
}

static const TpField *field_of(TpPickEditor *self)
{
    return tp_field_editor_field(TP_FIELD_EDITOR(self));
}

static char *choose(TpPickEditor *self, const char *value)
{
    bool nobody = field_of(self)->kind == TP_KIND_ENTITY && !*value;
    tp_field_editor_edit(TP_FIELD_EDITOR(self),
                         nobody ? json_node_new(JSON_NODE_NULL)
                                : json_node_init_string(json_node_alloc(), value),
                         NULL);
    return NULL;
}

/* The list */

static GtkWidget *new_picture(const char *file)
{
    GStatBuf facts;
    g_autoptr(GdkPixbuf) pixels =
        g_stat(file, &facts) == 0 && facts.st_size <= MAX_PICTURE_BYTES
            ? gdk_pixbuf_new_from_file_at_size(file, PICTURE_SIZE, PICTURE_SIZE, NULL)
            : NULL;
    GtkWidget *image = pixels ? gtk_image_new_from_pixbuf(pixels)
                              : gtk_image_new_from_icon_name("image-x-generic-symbolic");
    gtk_image_set_pixel_size(GTK_IMAGE(image), PICTURE_SIZE);
    return image;
}

static GtkWidget *new_row(const TpOption *option)
{
    GtkBox *row = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8));
    if (option->picture)
        gtk_box_append(row, new_picture(option->picture));
    gtk_box_append(row, g_object_new(GTK_TYPE_LABEL, "label", option->label, "xalign", 0.0,
                                     "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    if (option->detail)
        gtk_box_append(row,
                       g_object_new(GTK_TYPE_LABEL, "label", option->detail, "ellipsize",
                                    PANGO_ELLIPSIZE_START, "max-width-chars", 14, "css-classes",
                                    (const char *[]){"dim-label", "caption", NULL}, NULL));
    return GTK_WIDGET(row);
}

static void list_options(TpPickEditor *self, bool afresh)
{
    g_autofree char *folded = g_strstrip(g_utf8_casefold(gtk_editable_get_text(self->search), -1));
    const char *initial = field_of(self)->initial_text;
    g_array_set_size(self->options, 0);
    if (!*folded && !(initial && *initial))
        tp_options_add(self->options, (TpOption){"", "None"});
    methods(self)->search(self->source, field_of(self), folded, afresh, self->options);

    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
        gtk_list_box_remove(self->list, GTK_WIDGET(row));
    for (unsigned i = 0; i < self->options->len; i++)
        gtk_list_box_append(self->list, new_row(&g_array_index(self->options, TpOption, i)));
    gtk_widget_set_visible(self->more, self->options->len >= TP_MAX_OPTIONS);
}

static void on_search_changed(TpPickEditor *self)
{
    list_options(self, false);
}

static void take_option(TpPickEditor *self, unsigned index)
{
    if (index >= self->options->len)
        return;
    choose(self, g_array_index(self->options, TpOption, index).value);
    gtk_menu_button_popdown(self->button);
}

static void on_row_activated(TpPickEditor *self, GtkListBoxRow *row)
{
    take_option(self, gtk_list_box_row_get_index(row));
}

static void on_search_activated(TpPickEditor *self)
{
    if (*gtk_editable_get_text(self->search))
        take_option(self, 0);
}

static void build_popover(TpPickEditor *self)
{
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    self->search = GTK_EDITABLE(gtk_search_entry_new());
    self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE,
                              "css-classes", (const char *[]){"entities", NULL}, NULL);
    self->more = g_object_new(GTK_TYPE_LABEL, "label", "Type to find others", "css-classes",
                              (const char *[]){"dim-label", "caption", NULL}, NULL);
    tp_field_editor_name_control(editor, GTK_WIDGET(self->search), "search");
    tp_field_editor_name_control(editor, GTK_WIDGET(self->list), "options");
    g_signal_connect_swapped(self->search, "changed", G_CALLBACK(on_search_changed), self);
    g_signal_connect_swapped(self->search, "activate", G_CALLBACK(on_search_activated), self);
    g_signal_connect_swapped(self->search, "stop-search", G_CALLBACK(gtk_menu_button_popdown),
                             self->button);
    g_signal_connect_swapped(self->list, "row-activated", G_CALLBACK(on_row_activated), self);

    GtkBox *column = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                                  6, "width-request", 260, NULL);
    gtk_box_append(column, GTK_WIDGET(self->search));
    gtk_box_append(column, g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->list,
                                        "hscrollbar-policy", GTK_POLICY_NEVER, "min-content-height",
                                        210, "vexpand", TRUE, NULL));
    gtk_box_append(column, self->more);
    gtk_menu_button_set_popover(self->button,
                                g_object_new(GTK_TYPE_POPOVER, "child", column, NULL));
}

static void open_list(GtkMenuButton *button, void *data)
{
    TpPickEditor *self = data;
    if (!self->search)
        build_popover(self);
    gtk_editable_set_text(self->search, "");
    list_options(self, true);
}

/* The field */

static GdkDragAction on_drop_motion(TpPickEditor *self, double x, double y, GtkDropTarget *target)
{
    const GValue *dragged = gtk_drop_target_get_value(target);
    bool fits = !dragged || methods(self)->dropped(self->source, field_of(self), dragged);
    return fits ? GDK_ACTION_COPY : 0;
}

static gboolean on_drop(TpPickEditor *self, const GValue *dragged)
{
    const char *value = methods(self)->dropped(self->source, field_of(self), dragged);
    if (value)
        choose(self, value);
    return value != NULL;
}

static GtkWidget *build(TpFieldEditor *editor)
{
    TpPickEditor *self = TP_PICK_EDITOR(editor);
    self->source = tp_pick_source_for(field_of(self), tp_field_editor_offers(editor));
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 4);
    if (methods(self)->label) {
        self->label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                   PANGO_ELLIPSIZE_END, "max-width-chars", 4, NULL);
        self->button = tp_filled_menu_button_new(self->label, true);
        gtk_widget_set_hexpand(GTK_WIDGET(self->button), TRUE);
        g_signal_connect_object(self->source, "changed", G_CALLBACK(tp_field_editor_refresh), self,
                                G_CONNECT_SWAPPED);
    } else {
        self->button = g_object_new(GTK_TYPE_MENU_BUTTON, NULL);
        self->entry = tp_field_editor_new_entry(editor, NULL, NULL, NULL);
        g_signal_connect_object(self->entry, "commit", G_CALLBACK(choose), self, G_CONNECT_SWAPPED);
        gtk_box_append(GTK_BOX(row), GTK_WIDGET(self->entry));
    }
    gtk_menu_button_set_create_popup_func(self->button, open_list, self, NULL);
    tp_field_editor_name_control(editor, GTK_WIDGET(self->button), "picker");
    gtk_box_append(GTK_BOX(row), GTK_WIDGET(self->button));

    GtkDropTarget *target = gtk_drop_target_new(methods(self)->dragged, GDK_ACTION_COPY);
    gtk_drop_target_set_preload(target, TRUE);
    g_signal_connect_swapped(target, "motion", G_CALLBACK(on_drop_motion), self);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(row, GTK_EVENT_CONTROLLER(target));
    return row;
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    TpPickEditor *self = TP_PICK_EDITOR(editor);
    const char *text = tp_json_string(value) ? tp_json_string(value) : "";
    if (self->label)
        text = *text ? methods(self)->label(self->source, text) : "None";
    text = tp_field_editor_is_mixed(editor, 0) ? TP_MIXED_TEXT : text;
    if (self->entry)
        tp_value_entry_show(self->entry, text);
    else if (!g_str_equal(gtk_label_get_text(self->label), text))
        gtk_label_set_text(self->label, text);
}

static void finalize(GObject *object)
{
    g_array_unref(TP_PICK_EDITOR(object)->options);
    G_OBJECT_CLASS(tp_pick_editor_parent_class)->finalize(object);
}

static void tp_pick_editor_class_init(TpPickEditorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_pick_editor_init(TpPickEditor *self)
{
    self->options = tp_options_new();
}

/* A colour: a swatch that opens a chooser, and its hexadecimal code. All that is done while the
 * chooser is open is one gesture. */
#include "kinds.h"

#include "kit/swatch.h"

struct _TpColorEditor {
    TpFieldEditor parent_instance;
    TpSwatch *swatch;
    TpValueEntry *entry;
    GtkColorChooser *chooser; /* made when first opened */
    bool loading;             /* the chooser is being given the value */
};

G_DEFINE_FINAL_TYPE(TpColorEditor, tp_color_editor, TP_TYPE_FIELD_EDITOR)

static char *on_commit(TpFieldEditor *editor, const char *text)
{
    g_autoptr(GError) error = NULL;
    TpColor color;
    if (!tp_color_parse(text, &color, &error))
        return g_strdup(error->message);
    tp_field_editor_edit(editor, tp_color_to_json(color), NULL);
    return NULL;
}

static void on_chosen(TpColorEditor *self)
{
    if (self->loading)
        return;
    GdkRGBA rgba;
    gtk_color_chooser_get_rgba(self->chooser, &rgba);
    TpColor color = {lroundf(rgba.red * 255), lroundf(rgba.green * 255), lroundf(rgba.blue * 255),
                     lroundf(rgba.alpha * 255)};
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    tp_field_editor_edit(editor, tp_color_to_json(color), tp_field_editor_gesture(editor));
}

static void open_chooser(GtkMenuButton *button, void *data)
{
    TpColorEditor *self = data;
    if (!self->chooser) {
        self->chooser = g_object_new(GTK_TYPE_COLOR_CHOOSER_WIDGET, "show-editor", TRUE, NULL);
        g_signal_connect_object(self->chooser, "notify::rgba", G_CALLBACK(on_chosen), self,
                                G_CONNECT_SWAPPED);
        gtk_menu_button_set_popover(button,
                                    g_object_new(GTK_TYPE_POPOVER, "child", self->chooser, NULL));
    }

    /* Only now, not with every value: a round trip through bytes would move the hue of a grey. */
    GdkRGBA rgba = tp_color_rgba(tp_color_from_json(tp_field_editor_value(data)));
    self->loading = true;
    g_object_set(self->chooser, "show-editor", FALSE, "rgba", &rgba, NULL);
    g_object_set(self->chooser, "show-editor", TRUE, NULL);
    self->loading = false;
    tp_field_editor_begin_gesture(data);
}

static GtkWidget *build(TpFieldEditor *editor)
{
    TpColorEditor *self = TP_COLOR_EDITOR(editor);
    self->entry = tp_field_editor_new_entry(editor, NULL, NULL, NULL);
    g_signal_connect_object(self->entry, "commit", G_CALLBACK(on_commit), self, G_CONNECT_SWAPPED);

    self->swatch = g_object_new(TP_TYPE_SWATCH, "hexpand", TRUE, NULL);
    GtkWidget *button = GTK_WIDGET(tp_filled_menu_button_new(self->swatch, false));
    gtk_widget_add_css_class(button, "color-well");
    tp_field_editor_name_control(editor, button, "chooser");
    gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(button), open_chooser, self, NULL);

    GtkWidget *row = g_object_new(GTK_TYPE_BOX, "spacing", 4, "homogeneous", TRUE, NULL);
    gtk_box_append(GTK_BOX(row), GTK_WIDGET(self->entry));
    gtk_box_append(GTK_BOX(row), button);
    return row;
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    TpColorEditor *self = TP_COLOR_EDITOR(editor);
    TpColor color = tp_color_from_json(value);
    g_autofree char *text = tp_color_text(color);
    tp_value_entry_show(self->entry, tp_field_editor_is_mixed(editor, 0) ? TP_MIXED_TEXT : text);
    tp_swatch_set_color(self->swatch, color);
}

static void tp_color_editor_class_init(TpColorEditorClass *class)
{
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_color_editor_init(TpColorEditor *self)
{
}

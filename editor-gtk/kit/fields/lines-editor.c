/* Text of several lines. Enter cannot commit it, so each keystroke is an edit, and one visit is one
 * gesture. From the first keystroke until the focus leaves, live values wait. */
#include "kinds.h"

#include <tephra/json.h>

#define MAX_HEIGHT 120

struct _TpLinesEditor {
    TpFieldEditor parent_instance;
    GtkTextBuffer *buffer;
    bool typing;
};

G_DEFINE_FINAL_TYPE(TpLinesEditor, tp_lines_editor, TP_TYPE_FIELD_EDITOR)

static char *text_of(TpLinesEditor *self)
{
    char *text;
    g_object_get(self->buffer, "text", &text, NULL);
    return text;
}

static void on_typed(TpLinesEditor *self)
{
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    g_autofree char *text = text_of(self);
    self->typing = true;
    tp_field_editor_edit(editor, json_node_init_string(json_node_alloc(), text),
                         tp_field_editor_gesture(editor));
}

static void stop_typing(TpLinesEditor *self)
{
    self->typing = false;
    tp_field_editor_begin_gesture(TP_FIELD_EDITOR(self));
    tp_field_editor_refresh(TP_FIELD_EDITOR(self));
}

/* What follows may be an undo, whose result has to show. */
static gboolean on_key_pressed(TpLinesEditor *self, guint key)
{
    if (key == GDK_KEY_Control_L || key == GDK_KEY_Control_R)
        self->typing = false;
    return FALSE;
}

static GtkWidget *build(TpFieldEditor *editor)
{
    TpLinesEditor *self = TP_LINES_EDITOR(editor);
    GtkWidget *view = g_object_new(GTK_TYPE_TEXT_VIEW, "wrap-mode", GTK_WRAP_WORD_CHAR,
                                   "accepts-tab", FALSE, "left-margin", 6, "right-margin", 6,
                                   "top-margin", 4, "bottom-margin", 4, NULL);
    tp_field_editor_name_control(editor, view, NULL);
    self->buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
    gtk_text_buffer_set_enable_undo(self->buffer, FALSE);
    g_signal_connect_object(self->buffer, "end-user-action", G_CALLBACK(on_typed), self,
                            G_CONNECT_SWAPPED);
    GtkEventController *focus = gtk_event_controller_focus_new();
    g_signal_connect_object(focus, "leave", G_CALLBACK(stop_typing), self, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(view, focus);
    GtkEventController *keys = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect_object(keys, "key-pressed", G_CALLBACK(on_key_pressed), self,
                            G_CONNECT_SWAPPED);
    gtk_widget_add_controller(view, keys);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", view, "hscrollbar-policy",
                        GTK_POLICY_EXTERNAL, "propagate-natural-height", TRUE, "max-content-height",
                        MAX_HEIGHT, "overflow", GTK_OVERFLOW_HIDDEN, "css-classes",
                        (const char *[]){"lines", NULL}, NULL);
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    TpLinesEditor *self = TP_LINES_EDITOR(editor);
    const char *text = tp_json_string(value) ? tp_json_string(value) : "";
    text = tp_field_editor_is_mixed(editor, 0) ? TP_MIXED_TEXT : text;
    g_autofree char *shown = text_of(self);
    if (!self->typing && !g_str_equal(shown, text))
        gtk_text_buffer_set_text(self->buffer, text, -1);
}

static void tp_lines_editor_class_init(TpLinesEditorClass *class)
{
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_lines_editor_init(TpLinesEditor *self)
{
}

#include "console-row.h"

struct _TpConsoleRow {
    GtkBox parent_instance;
    GtkLabel *time;
    GtkLabel *level;
    GtkLabel *message;
    GtkToggleButton *toggle;
    GtkLabel *place;
    GtkImage *arrow;
    GtkLabel *trace;
    TpLogLine *line;
};

G_DEFINE_FINAL_TYPE(TpConsoleRow, tp_console_row, GTK_TYPE_BOX)

static void show_trace(TpConsoleRow *self)
{
    bool expanded = gtk_toggle_button_get_active(self->toggle);
    self->line->expanded = expanded;
    gtk_label_set_text(self->trace, expanded ? self->line->trace : "");
    gtk_widget_set_visible(GTK_WIDGET(self->trace), expanded);
    gtk_image_set_from_icon_name(self->arrow, expanded ? "pan-down-symbolic" : "pan-end-symbolic");
}

void tp_console_row_set_line(TpConsoleRow *self, TpLogLine *line)
{
    g_set_object(&self->line, line);
    const char *level = tp_log_level_name(line->level);
    const char *styles[] = {line->level == TP_LOG_FATAL ? "error" : level, NULL};
    gtk_widget_set_css_classes(GTK_WIDGET(self), styles);
    gtk_label_set_text(self->time, line->time);
    gtk_label_set_text(self->level, level);
    gtk_label_set_text(self->message, line->message);
    gtk_label_set_text(self->place, line->place);
    gtk_widget_set_visible(GTK_WIDGET(self->toggle), *line->trace != '\0');
    gtk_toggle_button_set_active(self->toggle, line->expanded);
    show_trace(self);
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_CONSOLE_ROW(object)->line);
    G_OBJECT_CLASS(tp_console_row_parent_class)->dispose(object);
}

static void tp_console_row_class_init(TpConsoleRowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/editor/panels/console-row.ui");
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, time);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, level);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, message);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, toggle);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, place);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, arrow);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, trace);
    gtk_widget_class_bind_template_callback(widget_class, show_trace);
}

static void tp_console_row_init(TpConsoleRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

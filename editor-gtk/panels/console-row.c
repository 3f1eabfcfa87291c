#include "console-row.h"

#include "figures.h"
#include "kit/open-file.h"

#include <inttypes.h>

/* Of a message, until it is expanded. */
#define SHORT_LINES 2

struct _TpConsoleRow {
    GtkBox parent_instance;
    GtkToggleButton *toggle;
    GtkImage *level;
    GtkLabel *time;
    GtkButton *entity;
    GtkLabel *entity_name;
    GtkLabel *message;
    GtkLabel *count;
    GtkButton *place;
    GtkLabel *place_name;
    GtkBox *trace;
    TpContext *context;
    TpLogLine *line;
};

G_DEFINE_FINAL_TYPE(TpConsoleRow, tp_console_row, GTK_TYPE_BOX)

const char *tp_log_level_icon(TpLogLevel level)
{
    static const char *const icons[] = {"system-run-symbolic", "help-about-symbolic",
                                        "dialog-warning-symbolic", "dialog-error-symbolic",
                                        "computer-fail-symbolic"};
    return icons[level];
}

static TpConnection *connection_of(TpConsoleRow *self)
{
    return tp_context_connection(self->context);
}

static void name_widget(void *widget, const char *verb, const char *object)
{
    g_autofree char *name = g_strconcat(verb, " ", object, NULL);
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

static char *short_place(const char *file, unsigned line)
{
    g_autofree char *name = g_path_get_basename(file);
    return g_strdup_printf("%s:%u", name, line);
}

/* The trace */

static void open_call(GtkButton *button, TpConsoleRow *self)
{
    const TpLogCall *call = g_object_get_data(G_OBJECT(button), "call");
    tp_open_in_text_editor(connection_of(self), call->file, call->line);
}

static void add_label(GtkWidget *box, const char *text, const char *style)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "ellipsize",
                                    PANGO_ELLIPSIZE_START, "valign", GTK_ALIGN_BASELINE, NULL);
    gtk_widget_add_css_class(label, style);
    gtk_box_append(GTK_BOX(box), label);
}

static void add_call(TpConsoleRow *self, TpLogCall *call, unsigned times)
{
    const char *own = tp_path_in_project(call->file, tp_connection_project(connection_of(self)));
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", box, "has-frame", FALSE, "sensitive",
                                     call->line > 0, "halign", GTK_ALIGN_START, NULL);
    gtk_widget_add_css_class(button, own ? "own" : "foreign");
    add_label(box, call->function, "monospace");
    g_autofree char *place =
        own ? g_strdup_printf("%s:%u", own, call->line) : short_place(call->file, call->line);
    if (call->line > 0) {
        add_label(box, place, "where");
        gtk_widget_set_tooltip_text(button, call->file);
    }
    if (times > 1) {
        g_autofree char *text = g_strdup_printf("×%u", times);
        add_label(box, text, "repeats");
    }
    name_widget(button, "Open", call->function);
    g_object_set_data(G_OBJECT(button), "call", call);
    g_signal_connect(button, "clicked", G_CALLBACK(open_call), self);
    gtk_box_append(self->trace, button);
}

static void show_trace(TpConsoleRow *self);

static void on_more_clicked(TpConsoleRow *self)
{
    self->line->whole_trace = true;
    gtk_widget_activate_action(GTK_WIDGET(self), "console.stay", NULL);
    gtk_widget_grab_focus(GTK_WIDGET(self->toggle));
    show_trace(self);
}

/* The calls by which the engine got to a script are much the same each time, so they wait behind a
 * button. */
static void add_calls(TpConsoleRow *self)
{
    const char *project = tp_connection_project(connection_of(self));
    TpLogCall *calls = (void *)self->line->trace->data;
    unsigned count = self->line->trace->len;
    unsigned shown = count;
    while (shown > 0 && !tp_path_in_project(calls[shown - 1].file, project))
        shown--;
    if (shown == 0 || shown + 1 == count || self->line->whole_trace)
        shown = count;
    for (unsigned i = 0, next; i < shown; i = next) {
        next = i + 1;
        while (next < shown && g_str_equal(calls[next].function, calls[i].function) &&
               calls[next].line == calls[i].line)
            next++;
        add_call(self, &calls[i], next - i);
    }
    if (shown == count)
        return;
    g_autofree char *text = g_strdup_printf("%u more calls in the engine…", count - shown);
    GtkWidget *more = g_object_new(GTK_TYPE_BUTTON, "child", gtk_label_new(text), "has-frame",
                                   FALSE, "halign", GTK_ALIGN_START, NULL);
    gtk_widget_add_css_class(more, "foreign");
    name_widget(more, "Show", "the engine’s calls");
    g_signal_connect_swapped(more, "clicked", G_CALLBACK(on_more_clicked), self);
    gtk_box_append(self->trace, more);
}

static void show_trace(TpConsoleRow *self)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self->trace)));)
        gtk_box_remove(self->trace, child);
    bool expanded = self->line && self->line->expanded;
    gtk_widget_set_visible(GTK_WIDGET(self->trace), expanded && self->line->trace->len > 0);
    gtk_button_set_icon_name(GTK_BUTTON(self->toggle),
                             expanded ? "pan-down-symbolic" : "pan-end-symbolic");
    gtk_label_set_lines(self->message, expanded ? -1 : SHORT_LINES);
    gtk_label_set_ellipsize(self->message, expanded ? PANGO_ELLIPSIZE_NONE : PANGO_ELLIPSIZE_END);
    if (!self->line)
        return;

    const char *message = self->line->message;
    const char *end = expanded ? NULL : strchr(message, '\n');
    g_autofree char *first = end ? g_strdup_printf("%.*s …", (int)(end - message), message) : NULL;
    gtk_label_set_text(self->message, first ?: message);
    if (expanded)
        add_calls(self);
}

static void on_toggled(TpConsoleRow *self)
{
    if (!self->line || self->line->expanded == gtk_toggle_button_get_active(self->toggle))
        return;
    self->line->expanded = !self->line->expanded;
    gtk_widget_activate_action(GTK_WIDGET(self), "console.stay", NULL);
    show_trace(self);
}

/* The line */

static void on_place_clicked(TpConsoleRow *self)
{
    tp_open_in_text_editor(connection_of(self), self->line->file, self->line->line);
}

static void on_entity_clicked(TpConsoleRow *self)
{
    tp_selection_set(tp_context_selection(self->context), self->line->entity_id);
}

static void show_changes(TpConsoleRow *self)
{
    const TpLogLine *line = self->line;
    const char *styles[] = {"line", tp_log_level_name(line->level),
                            line->outdated ? "outdated" : NULL, NULL};
    gtk_widget_set_css_classes(GTK_WIDGET(self), styles);
    g_autofree char *time = tp_log_line_time(line);
    g_autofree char *frame = g_strdup_printf("Frame %" PRIu64, line->frame);
    g_autofree char *count = tp_figure_text(TP_FIGURE_COUNT, line->count);
    gtk_label_set_text(self->time, time);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->time), frame);
    gtk_label_set_text(self->count, count);
    gtk_widget_set_visible(GTK_WIDGET(self->count), line->count > 1);
}

void tp_console_row_set_line(TpConsoleRow *self, TpLogLine *line)
{
    if (self->line)
        g_signal_handlers_disconnect_by_data(self->line, self);
    g_set_object(&self->line, line);
    show_trace(self);
    if (!line)
        return;
    g_signal_connect_object(line, "changed", G_CALLBACK(show_changes), self, G_CONNECT_SWAPPED);
    show_changes(self);
    gtk_toggle_button_set_active(self->toggle, line->expanded);
    gtk_image_set_from_icon_name(self->level, tp_log_level_icon(line->level));
    name_widget(self->level, "Level:", tp_log_level_name(line->level));

    const char *entity = *line->entity_name ? line->entity_name : line->entity_id;
    gtk_label_set_text(self->entity_name, entity);
    name_widget(self->entity, "Select", entity);
    gtk_widget_set_visible(GTK_WIDGET(self->entity), *entity != '\0');

    g_autofree char *place = short_place(line->file, line->line);
    gtk_label_set_text(self->place_name, place);
    name_widget(self->place, "Open", place);
    bool is_own = line->is_about_file ||
                  tp_path_in_project(line->file, tp_connection_project(connection_of(self)));
    gtk_widget_set_css_classes(GTK_WIDGET(self->place),
                               (const char *[]){"flat", "place", is_own ? "own" : "foreign", NULL});
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->place), line->file);
    gtk_widget_set_visible(GTK_WIDGET(self->place), line->line > 0);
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
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, toggle);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, level);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, time);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, entity);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, entity_name);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, message);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, count);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, place);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, place_name);
    gtk_widget_class_bind_template_child(widget_class, TpConsoleRow, trace);
    gtk_widget_class_bind_template_callback(widget_class, on_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_entity_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_place_clicked);
}

static void tp_console_row_init(TpConsoleRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tp_console_row_new(TpContext *context)
{
    TpConsoleRow *self = g_object_new(TP_TYPE_CONSOLE_ROW, NULL);
    self->context = context;
    return GTK_WIDGET(self);
}

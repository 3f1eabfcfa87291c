#include "file-bar.h"

#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "kit/questions.h"
#include "kit/tool-window.h"

struct _TpFileBar {
    GtkBox parent_instance;
    GtkLabel *name;
    GtkWidget *save;
    GtkWidget *panel;
    TpConnection *connection;
    char *project; /* that the path is in */
    char *path;
    uint64_t id, revision; /* of the game's document; 0 while it is not open */
    bool unsaved;
};

G_DEFINE_FINAL_TYPE(TpFileBar, tp_file_bar, GTK_TYPE_BOX)

static guint changed_signal;

static uint64_t count_in(JsonNode *file, const char *name)
{
    uint64_t count = 0;
    tp_json_unsigned(tp_json_member(file, name), &count, NULL);
    return count;
}

/* Its row in the game's status, or NULL. */
static JsonNode *find_file(TpFileBar *self)
{
    JsonNode *files = tp_json_member(tp_connection_about(self->connection), "files");
    for (unsigned i = 0; self->path && i < tp_array_length(files); i++) {
        JsonNode *file = tp_array_item(files, i);
        if (count_in(file, "id") == self->id ||
            g_str_equal(tp_answer_text(file, "file"), self->path))
            return file;
    }
    return NULL;
}

/* Returns whether the document has changed. */
static bool update(TpFileBar *self)
{
    JsonNode *file = find_file(self);
    if (file) {
        g_free(self->path);
        self->path = g_strdup(tp_answer_text(file, "file"));
    }
    uint64_t before = self->revision;
    self->id = count_in(file, "id");
    self->revision = count_in(file, "revision");
    self->unsaved = tp_answer_is_true(file, "unsaved");

    g_autofree char *name = g_path_get_basename(self->path ?: "");
    g_autofree char *text = g_strconcat(self->unsaved ? "• " : "", name, NULL);
    gtk_label_set_text(self->name, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->name), self->path);
    gtk_widget_set_sensitive(self->save, self->unsaved);
    gtk_widget_set_visible(GTK_WIDGET(self), self->path != NULL);
    tp_widget_set_document(self->panel, self->path);
    return self->revision != before;
}

const char *tp_file_bar_path(TpFileBar *self)
{
    return self->path;
}

void tp_file_bar_set_path(TpFileBar *self, const char *path)
{
    if (g_strcmp0(path, self->path) == 0)
        return;
    g_free(self->path);
    self->path = g_strdup(path);
    self->id = 0;
    update(self);
    g_signal_emit(self, changed_signal, 0);
}

static void on_about_changed(TpFileBar *self)
{
    if (update(self))
        g_signal_emit(self, changed_signal, 0);
}

/* The file stays through a restart of the game. */
static void on_state_changed(TpFileBar *self)
{
    self->id = self->revision = 0;
    if (!tp_connection_game(self->connection))
        return;
    const char *project = tp_connection_project(self->connection);
    if (g_strcmp0(project, self->project) != 0)
        tp_file_bar_set_path(self, NULL);
    else if (self->path)
        g_signal_emit(self, changed_signal, 0);
    g_free(self->project);
    self->project = g_strdup(project);
}

static void on_save(TpFileBar *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.save-file", "s", self->path);
}

static void on_discard_answered(void *owner, const char *answer, const char *path)
{
    TpFileBar *self = owner;
    if (!g_str_equal(answer, "discard"))
        return;
    g_autoptr(JsonObject) arguments = tp_object("path", tp_node_text(path), NULL);
    json_object_set_boolean_member(arguments, "discard", TRUE);
    tp_file_bar_set_path(self, NULL);
    tp_connection_send(self->connection, "document.close", arguments, NULL, NULL);
}

static void on_close(TpFileBar *self)
{
    if (!self->unsaved) {
        tp_file_bar_set_path(self, NULL);
        return;
    }
    g_autofree char *body = g_strdup_printf("%s stays as it was last saved.", self->path);
    tp_ask(GTK_WIDGET(self),
           &(TpQuestion){"Discard the Unsaved Edits?", body,
                         .answers = {{"discard", "_Discard", ADW_RESPONSE_DESTRUCTIVE}},
                         .subject = self->path},
           self, on_discard_answered);
}

/* Most buttons and all labels leave the focus where it was, which may be in another document. */
static void on_panel_pressed(GtkWidget *panel)
{
    GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(panel));
    if (!focus || (focus != panel && !gtk_widget_is_ancestor(focus, panel)))
        gtk_root_set_focus(gtk_widget_get_root(panel), panel);
}

static void finalize(GObject *object)
{
    TpFileBar *self = TP_FILE_BAR(object);
    g_object_unref(self->connection);
    g_free(self->project);
    g_free(self->path);
    G_OBJECT_CLASS(tp_file_bar_parent_class)->finalize(object);
}

static void tp_file_bar_class_init(TpFileBarClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", TP_TYPE_FILE_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void tp_file_bar_init(TpFileBar *self)
{
    self->name = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "margin-start",
                              6, "margin-end", 4, "max-width-chars", 24, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->name), "heading");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->name));
}

static GtkWidget *add_button(TpFileBar *self, const char *icon, const char *verb, const char *noun,
                             void (*clicked)(TpFileBar *))
{
    g_autofree char *name = g_strdup_printf("%s the %s", verb, noun);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", name,
                                     "has-frame", FALSE, "focus-on-click", FALSE, NULL);
    tp_set_accessible_name(button, name);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), self);
    gtk_box_append(GTK_BOX(self), button);
    return button;
}

TpFileBar *tp_file_bar_new(TpConnection *connection, GtkWidget *panel, const char *noun)
{
    TpFileBar *self = g_object_new(TP_TYPE_FILE_BAR, NULL);
    self->connection = g_object_ref(connection);
    self->project = g_strdup(tp_connection_project(connection));
    self->panel = panel;
    self->save = add_button(self, "document-save-symbolic", "Save", noun, on_save);
    add_button(self, "window-close-symbolic", "Close", noun, on_close);

    GtkEventController *click = GTK_EVENT_CONTROLLER(gtk_gesture_click_new());
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), 0);
    gtk_event_controller_set_propagation_phase(click, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_panel_pressed), panel);
    gtk_widget_add_controller(panel, click);
    gtk_widget_set_focusable(panel, TRUE);

    g_signal_connect_object(connection, "about-changed", G_CALLBACK(on_about_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    update(self);
    return self;
}

#include "start-lists.h"

#include "fields/value-text.h"
#include "open-file.h"
#include "preferences.h"
#include "questions.h"
#include "spawn.h"

#include <string.h>

#define LIST_SECONDS 1

G_DECLARE_FINAL_TYPE(TpStartList, tp_start_list, TP, START_LIST, GtkBox)

struct _TpStartList {
    GtkBox parent_instance;
    GtkLabel *heading;
    GtkListBox *rows;
    TpConnection *connection;
    char *listed; /* what the rows were made from */
    guint timer;
};

G_DEFINE_FINAL_TYPE(TpStartList, tp_start_list, GTK_TYPE_BOX)

static bool has_no_game(TpStartList *self)
{
    TpConnectionState state = tp_connection_state(self->connection);
    return state != TP_CONNECTION_CONNECTING && state != TP_CONNECTION_ATTACHED;
}

static void clear(TpStartList *self)
{
    GtkListBoxRow *row;
    while ((row = gtk_list_box_get_row_at_index(self->rows, 0)))
        gtk_list_box_remove(self->rows, GTK_WIDGET(row));
    g_clear_pointer(&self->listed, g_free);
    gtk_widget_hide(GTK_WIDGET(self));
}

/* `subject` becomes the widget's name, for when it is activated. */
static AdwActionRow *add_row(TpStartList *self, const char *verb, const char *title,
                             const char *subtitle, const char *subject)
{
    g_autofree char *title_markup = g_markup_escape_text(title, -1);
    g_autofree char *subtitle_markup = g_markup_escape_text(subtitle, -1);
    AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title_markup, "subtitle",
                                     subtitle_markup, "title-lines", 1, "subtitle-lines", 1,
                                     "activatable", TRUE, "name", subject, NULL);
    g_autofree char *name = g_strconcat(verb, " ", title, NULL);
    tp_set_accessible_name(row, name);
    gtk_list_box_append(self->rows, GTK_WIDGET(row));
    gtk_widget_show(GTK_WIDGET(self));
    return row;
}

static char *shown_folder(const char *folder)
{
    g_autofree char *home = g_strconcat(g_get_home_dir(), "/", NULL);
    bool at_home = g_str_has_prefix(folder, home);
    g_autofree char *shown = g_filename_display_name(at_home ? folder + strlen(home) : folder);
    return g_strconcat(at_home ? "~/" : "", shown, NULL);
}

static void dispose(GObject *object)
{
    TpStartList *self = TP_START_LIST(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_object(&self->connection);
    g_clear_pointer(&self->listed, g_free);
    G_OBJECT_CLASS(tp_start_list_parent_class)->dispose(object);
}

static void tp_start_list_class_init(TpStartListClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void tp_start_list_init(TpStartList *self)
{
    self->heading = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0f, "wrap", TRUE, NULL);
    self->rows = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(self->heading), "heading");
    gtk_widget_add_css_class(GTK_WIDGET(self->rows), "boxed-list");
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->heading));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->rows));
}

static GtkWidget *new_list(TpConnection *connection, const char *title,
                           void (*on_state_changed)(TpStartList *),
                           void (*on_activated)(TpStartList *, GtkWidget *))
{
    TpStartList *self =
        g_object_new(tp_start_list_get_type(), "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                     10, "hexpand", TRUE, "visible", FALSE, NULL);
    self->connection = g_object_ref(connection);
    gtk_label_set_text(self->heading, title);
    tp_set_accessible_name(self->rows, title);
    g_signal_connect_swapped(self->rows, "row-activated", G_CALLBACK(on_activated), self);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

/* Recent projects */

static void list_recent(TpStartList *self);

static void on_forget(TpStartList *self, GtkWidget *button)
{
    tp_recent_projects_remove(gtk_widget_get_name(button));
    list_recent(self);
}

static void list_recent(TpStartList *self)
{
    clear(self);
    g_auto(GStrv) folders = has_no_game(self) ? tp_recent_projects() : NULL;
    for (char **folder = folders; folder && *folder; folder++) {
        g_autofree char *name = g_filename_display_basename(*folder);
        g_autofree char *shown = shown_folder(*folder);
        g_autofree char *forget = g_strconcat("Forget ", name, NULL);
        GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic",
                                         "has-frame", FALSE, "valign", GTK_ALIGN_CENTER, "name",
                                         *folder, "tooltip-text", "Remove From This List", NULL);
        tp_set_accessible_name(button, forget);
        g_signal_connect_swapped(button, "clicked", G_CALLBACK(on_forget), self);
        adw_action_row_add_suffix(add_row(self, "Open", name, shown, *folder), button);
    }
}

static void on_project_chosen(TpStartList *self, GtkWidget *row)
{
    tp_connection_open(self->connection, gtk_widget_get_name(row), NULL);
}

GtkWidget *tp_recent_list_new(TpConnection *connection)
{
    return new_list(connection, "Recent Projects", list_recent, on_project_chosen);
}

/* Running games */

static gboolean list_games(void *data)
{
    TpStartList *self = data;
    g_autoptr(GPtrArray) games = tp_list_games(NULL);
    g_autoptr(GString) listed = g_string_new(NULL);
    for (unsigned i = 0; games && i < games->len; i++) {
        const TpGameInfo *game = games->pdata[i];
        if (!game->hidden)
            g_string_append_printf(listed, "%s %d\n", game->name, game->pid);
    }
    if (g_strcmp0(self->listed, listed->str) == 0)
        return G_SOURCE_CONTINUE;

    clear(self);
    self->listed = g_strdup(listed->str);
    for (unsigned i = 0; games && i < games->len; i++) {
        const TpGameInfo *game = games->pdata[i];
        g_autofree char *folder = shown_folder(game->project);
        g_autofree char *subtitle = g_strdup_printf("%s · process %d", folder, game->pid);
        if (!game->hidden)
            adw_action_row_add_suffix(add_row(self, "Attach to", game->name, subtitle, game->name),
                                      gtk_image_new_from_icon_name("go-next-symbolic"));
    }
    return G_SOURCE_CONTINUE;
}

static void watch_games(TpStartList *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    clear(self);
    if (has_no_game(self)) {
        list_games(self);
        self->timer = g_timeout_add_seconds(LIST_SECONDS, list_games, self);
    }
}

static void on_game_chosen(TpStartList *self, GtkWidget *row)
{
    tp_connection_open(self->connection, NULL, gtk_widget_get_name(row));
}

GtkWidget *tp_games_list_new(TpConnection *connection)
{
    return new_list(connection, "Running Games", watch_games, on_game_chosen);
}

/* The crash */

static void on_crash_read(void *owner, const char *output, const char *failure)
{
    TpStartList *self = owner;
    if (tp_connection_state(self->connection) != TP_CONNECTION_GAME_ENDED)
        return;
    clear(self);
    g_autoptr(JsonNode) entry = tp_json_from_text(output, -1, NULL);
    JsonNode *trace = tp_json_member(entry, "trace");
    g_autofree char *message = g_strdup(tp_answer_text(entry, "message"));
    message[0] = g_ascii_toupper(message[0]);
    gtk_label_set_text(self->heading, message);
    for (unsigned i = 0; i < tp_array_length(trace); i++) {
        JsonNode *frame = tp_array_item(trace, i);
        const char *file = tp_answer_text(frame, "file");
        uint64_t line = 0;
        tp_json_unsigned(tp_json_member(frame, "line"), &line, NULL);
        g_autofree char *place = *file ? g_strdup_printf("%s:%u", file, (unsigned)line) : NULL;
        AdwActionRow *row = add_row(self, "Open", tp_answer_text(frame, "function"), "", file);
        GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", place, "ellipsize",
                                        PANGO_ELLIPSIZE_START, "max-width-chars", 48, NULL);
        gtk_widget_add_css_class(label, "dim-label");
        adw_action_row_add_suffix(row, label);
        gtk_list_box_row_set_activatable(GTK_LIST_BOX_ROW(row), *file != '\0');
        g_object_set_data(G_OBJECT(row), "line", GUINT_TO_POINTER((unsigned)line));
    }
}

static void read_crash(TpStartList *self)
{
    const char *name = tp_answer_text(tp_connection_about(self->connection), "name");
    clear(self);
    const char *arguments[] = {"tephra-logd", "tail",   "--level", "fatal", "-n",
                               "1",           "--json", "--",      name,    NULL};
    if (*name && tp_connection_state(self->connection) == TP_CONNECTION_GAME_ENDED)
        tp_spawn_for_output(arguments, self, on_crash_read);
}

static void on_frame_chosen(TpStartList *self, GtkWidget *row)
{
    tp_open_in_text_editor(self->connection, gtk_widget_get_name(row),
                           GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(row), "line")));
}

GtkWidget *tp_crash_list_new(TpConnection *connection)
{
    GtkWidget *list = new_list(connection, "Trace", read_crash, on_frame_chosen);
    gtk_widget_add_css_class(list, "crash");
    return list;
}

/* The list of running games is read again every second, and its rows are made again only when it
 * differs. */
#include "connection-page.h"

#define LIST_SECONDS 1

struct _TpConnectionPage {
    AdwBin parent_instance;
    AdwStatusPage *page;
    GtkSpinner *spinner;
    GtkLabel *details;
    GtkWidget *steps;
    GtkButton *retry;
    GtkWidget *open;
    GtkWidget *games_group;
    GtkListBox *games;

    TpConnection *connection;
    char *listed; /* the names and process ids of the games that have rows */
    guint timer;
};

G_DEFINE_FINAL_TYPE(TpConnectionPage, tp_connection_page, ADW_TYPE_BIN)

static const struct {
    const char *icon;
    const char *title;
    const char *description;
    const char *retry; /* NULL if the same again would not help */
} wording[] = {
    [TP_CONNECTION_CONNECTING] = {NULL, "Opening…"},
    [TP_CONNECTION_ATTACHED] = {NULL, "Opening…"},
    [TP_CONNECTION_NO_GAME] = {"applications-games-symbolic", "No Game to Attach To",
                               "Open a project, or start a game with <tt>tephra run</tt> and it "
                               "will be listed here."},
    [TP_CONNECTION_SEVERAL_GAMES] = {"applications-games-symbolic", "Several Games Are Running",
                                     "Choose one to attach to, or open a project."},
    [TP_CONNECTION_CANNOT_START] = {"dialog-warning-symbolic", "Cannot Open the Project",
                                    "Put this right and try again, or open another project.",
                                    "_Try Again"},
    [TP_CONNECTION_CANNOT_ATTACH] = {"dialog-warning-symbolic", "Cannot Attach to the Game",
                                     "Try again, or open another project.", "_Try Again"},
    [TP_CONNECTION_GAME_ENDED] = {"computer-fail-symbolic", "The Game Has Ended",
                                  "It quit, crashed or was killed. Its messages are in "
                                  "<tt>tephra-logd tail --traces</tt>.",
                                  "_Restart"},
};

static GtkWidget *new_game_row(const TpGameInfo *game)
{
    g_autofree char *folder = g_filename_display_name(game->project);
    g_autofree char *subtitle = g_markup_printf_escaped("%s · process %d", folder, game->pid);
    g_autofree char *title = g_markup_escape_text(game->name, -1);
    GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                  "activatable", TRUE, "name", game->name, NULL);
    g_autofree char *name = g_strconcat("Attach to ", game->name, NULL);
    gtk_accessible_reset_relation(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    adw_action_row_add_suffix(ADW_ACTION_ROW(row),
                              gtk_image_new_from_icon_name("go-next-symbolic"));
    return row;
}

static gboolean list_games(void *data)
{
    TpConnectionPage *self = data;
    g_autoptr(GPtrArray) games = tp_list_games(NULL);
    g_autoptr(GString) listed = g_string_new(NULL);
    for (unsigned i = games ? games->len : 0; i-- > 0;) {
        const TpGameInfo *game = games->pdata[i];
        if (game->hidden)
            g_ptr_array_remove_index(games, i);
        else
            g_string_append_printf(listed, "%s %d\n", game->name, game->pid);
    }
    gtk_widget_set_visible(self->games_group, listed->len > 0);
    if (g_strcmp0(self->listed, listed->str) == 0)
        return G_SOURCE_CONTINUE;

    g_free(self->listed);
    self->listed = g_strdup(listed->str);
    GtkListBoxRow *row;
    while ((row = gtk_list_box_get_row_at_index(self->games, 0)))
        gtk_list_box_remove(self->games, GTK_WIDGET(row));
    for (unsigned i = 0; games && i < games->len; i++)
        gtk_list_box_append(self->games, new_game_row(games->pdata[i]));
    return G_SOURCE_CONTINUE;
}

static void update(TpConnectionPage *self)
{
    TpConnectionState state = tp_connection_state(self->connection);
    const char *details = tp_connection_details(self->connection);
    const char *retry = wording[state].retry;
    bool failed = state != TP_CONNECTION_CONNECTING && state != TP_CONNECTION_ATTACHED;

    adw_status_page_set_icon_name(self->page, wording[state].icon);
    adw_status_page_set_title(self->page, wording[state].title);
    adw_status_page_set_description(self->page, wording[state].description);
    gtk_spinner_set_spinning(self->spinner, state == TP_CONNECTION_CONNECTING);
    gtk_widget_set_visible(GTK_WIDGET(self->spinner), !failed);
    gtk_label_set_text(self->details, details);
    gtk_widget_set_visible(GTK_WIDGET(self->details), *details != '\0');
    gtk_widget_set_visible(self->steps, failed);
    gtk_widget_set_visible(GTK_WIDGET(self->retry), retry != NULL);
    if (retry) {
        gtk_button_set_label(self->retry, retry);
        gtk_widget_remove_css_class(self->open, "suggested-action");
    } else {
        gtk_widget_add_css_class(self->open, "suggested-action");
    }

    g_clear_handle_id(&self->timer, g_source_remove);
    gtk_widget_set_visible(self->games_group, FALSE);
    if (failed) {
        list_games(self);
        self->timer = g_timeout_add_seconds(LIST_SECONDS, list_games, self);
    }
}

static void on_retry(TpConnectionPage *self)
{
    tp_connection_retry(self->connection);
}

static void on_game_chosen(TpConnectionPage *self, GtkWidget *row)
{
    tp_connection_open(self->connection, NULL, gtk_widget_get_name(row));
}

static void dispose(GObject *object)
{
    TpConnectionPage *self = TP_CONNECTION_PAGE(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_object(&self->connection);
    g_clear_pointer(&self->listed, g_free);
    G_OBJECT_CLASS(tp_connection_page_parent_class)->dispose(object);
}

static void tp_connection_page_class_init(TpConnectionPageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/kit/connection-page.ui");
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, page);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, spinner);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, details);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, steps);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, retry);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, open);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, games_group);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, games);
    gtk_widget_class_bind_template_callback(widget_class, on_retry);
    gtk_widget_class_bind_template_callback(widget_class, on_game_chosen);
}

static void tp_connection_page_init(TpConnectionPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

TpConnectionPage *tp_connection_page_new(TpConnection *connection)
{
    TpConnectionPage *self = g_object_new(TP_TYPE_CONNECTION_PAGE, NULL);
    self->connection = g_object_ref(connection);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    return self;
}

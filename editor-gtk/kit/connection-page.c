#include "connection-page.h"

#include "start-lists.h"

struct _TpConnectionPage {
    AdwBin parent_instance;
    AdwStatusPage *page;
    GtkSpinner *spinner;
    GtkLabel *details;
    GtkWidget *steps;
    GtkWidget *recover;
    GtkButton *retry;
    GtkWidget *new;
    AdwBin *crash;
    GtkBox *lists;
    TpConnection *connection;
};

G_DEFINE_FINAL_TYPE(TpConnectionPage, tp_connection_page, ADW_TYPE_BIN)

typedef struct {
    const char *icon;
    const char *title;
    const char *description;
    const char *retry; /* NULL if the same again would not help */
} Wording;

static const Wording wordings[] = {
    [TP_CONNECTION_CONNECTING] = {NULL, "Opening…"},
    [TP_CONNECTION_ATTACHED] = {NULL, "Opening…"},
    [TP_CONNECTION_NO_GAME] = {"org.tephra.Tephra", "Welcome to Tephra",
                               "Make a project or open one. A game that is started with "
                               "<tt>tephra run</tt> is listed here too."},
    [TP_CONNECTION_SEVERAL_GAMES] = {"applications-games-symbolic", "Several Games Are Running",
                                     "Choose one to attach to, or open a project."},
    [TP_CONNECTION_CANNOT_START] = {"dialog-warning-symbolic", "Cannot Open the Project",
                                    "Put this right and try again, or open another project.",
                                    "_Try Again"},
    [TP_CONNECTION_CANNOT_ATTACH] = {"dialog-warning-symbolic", "Cannot Attach to the Game",
                                     "Try again, or open another project.", "_Try Again"},
    [TP_CONNECTION_GAME_ENDED] = {"computer-fail-symbolic", "The Game Has Ended",
                                  "It quit, crashed or was killed. Edits that were not saved are "
                                  "kept in its journal.",
                                  "_Restart"},
};

/* Only whoever started a program with its own main knows how to. */
static const Wording program_ended = {
    "computer-fail-symbolic", "The Program Has Ended",
    "It quit, crashed or was killed. Start it again, and this window attaches to it."};

static void suggest(GtkWidget *button, bool suggested)
{
    if (suggested)
        gtk_widget_add_css_class(button, "suggested-action");
    else
        gtk_widget_remove_css_class(button, "suggested-action");
}

static void update(TpConnectionPage *self)
{
    TpConnectionState state = tp_connection_state(self->connection);
    const char *details = tp_connection_details(self->connection);
    bool failed = state != TP_CONNECTION_CONNECTING && state != TP_CONNECTION_ATTACHED;
    JsonNode *about = tp_connection_about(self->connection);
    bool was_program = state == TP_CONNECTION_GAME_ENDED && tp_answer_is_true(about, "ownMain");
    const Wording *wording = was_program ? &program_ended : &wordings[state];
    const char *retry = wording->retry;
    bool left_edits =
        state == TP_CONNECTION_GAME_ENDED && !was_program &&
        (tp_answer_is_true(about, "unsaved") || tp_answer_is_true(about, "materialsUnsaved") ||
         tp_answer_is_true(about, "filesUnsaved"));

    adw_status_page_set_icon_name(self->page, wording->icon);
    adw_status_page_set_title(self->page, wording->title);
    adw_status_page_set_description(self->page, wording->description);
    gtk_spinner_set_spinning(self->spinner, state == TP_CONNECTION_CONNECTING);
    gtk_widget_set_visible(GTK_WIDGET(self->spinner), !failed);
    gtk_label_set_text(self->details, details);
    gtk_widget_set_visible(GTK_WIDGET(self->details), *details != '\0');
    gtk_widget_set_visible(self->steps, failed);
    gtk_widget_set_visible(self->recover, left_edits);
    gtk_widget_set_visible(GTK_WIDGET(self->retry), retry != NULL);
    gtk_button_set_label(self->retry, retry ?: "");
    suggest(GTK_WIDGET(self->retry), !left_edits);
    suggest(self->new, !retry && !was_program);
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_CONNECTION_PAGE(object)->connection);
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
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, recover);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, retry);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, new);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, crash);
    gtk_widget_class_bind_template_child(widget_class, TpConnectionPage, lists);
}

static void tp_connection_page_init(TpConnectionPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

TpConnectionPage *tp_connection_page_new(TpConnection *connection)
{
    TpConnectionPage *self = g_object_new(TP_TYPE_CONNECTION_PAGE, NULL);
    self->connection = g_object_ref(connection);
    adw_bin_set_child(self->crash, tp_crash_list_new(connection));
    g_object_bind_property(adw_bin_get_child(self->crash), "visible", self->crash, "visible",
                           G_BINDING_SYNC_CREATE);
    gtk_box_append(self->lists, tp_recent_list_new(connection));
    gtk_box_append(self->lists, tp_games_list_new(connection));
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    return self;
}

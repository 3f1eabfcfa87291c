#include "recovery-bar.h"

#include "fields/value-text.h"
#include "questions.h"

G_DECLARE_FINAL_TYPE(TpRecoveryBar, tp_recovery_bar, TP, RECOVERY_BAR, GtkBox)

struct _TpRecoveryBar {
    GtkBox parent_instance;
    GtkLabel *text;
    TpConnection *connection;

    /* For the game that is being restarted. */
    char *scene;
    bool with_edits;
};

G_DEFINE_FINAL_TYPE(TpRecoveryBar, tp_recovery_bar, GTK_TYPE_BOX)

static void on_listed(void *owner, JsonNode *result, TpReply *reply)
{
    TpRecoveryBar *self = owner;
    g_autoptr(GString) text = g_string_new("An earlier run left unsaved edits:");
    for (unsigned i = 0; i < tp_array_length(result); i++) {
        JsonNode *left = tp_array_item(result, i);
        double edits = 0;
        tp_json_number(tp_json_member(left, "edits"), &edits, NULL);
        g_string_append_printf(text, "%s %.0f to %s", i ? "," : "", edits,
                               tp_answer_text(left, "file"));
    }
    gtk_label_set_text(self->text, text->str);
    gtk_widget_set_visible(GTK_WIDGET(self), tp_array_length(result) > 0);
}

static void on_about_changed(TpRecoveryBar *self)
{
    if (tp_answer_is_true(tp_connection_about(self->connection), "recoverable"))
        tp_connection_ask(self->connection, "recovery.list", NULL, self, on_listed);
    else
        gtk_widget_hide(GTK_WIDGET(self));
}

static void recover(TpRecoveryBar *self, bool force);

static void on_force_answered(void *self, const char *answer, const char *subject)
{
    if (g_str_equal(answer, "force"))
        recover(self, true);
}

static void on_recovered(void *owner, JsonNode *result, TpReply *reply)
{
    TpRecoveryBar *self = owner;
    if (g_error_matches(reply->error, TP_ERROR, TP_ERROR_EXISTS))
        tp_ask(owner,
               &(TpQuestion){"Recover Onto a Changed File?",
                             "The file has changed since these edits were made. Where both changed "
                             "the same thing, the edits win. You can undo that before you save.",
                             .answers = {{"force", "_Recover", ADW_RESPONSE_SUGGESTED}}},
               self, on_force_answered);
    else if (reply->error)
        tp_connection_report(self->connection, reply->error->message);
    tp_connection_refresh_about(self->connection);
}

static void recover(TpRecoveryBar *self, bool force)
{
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_boolean_member(arguments, "force", force);
    tp_connection_ask(self->connection, "scene.recover", arguments, self, on_recovered);
}

static void on_recover(TpRecoveryBar *self)
{
    recover(self, false);
}

static void on_discard_answered(void *owner, const char *answer, const char *subject)
{
    TpRecoveryBar *self = owner;
    if (g_str_equal(answer, "discard"))
        tp_connection_send(self->connection, "recovery.discard", NULL, NULL, NULL);
    tp_connection_refresh_about(self->connection);
}

static void on_discard(TpRecoveryBar *self)
{
    tp_ask(GTK_WIDGET(self),
           &(TpQuestion){"Discard the Earlier Edits?", "They cannot be brought back.",
                         .answers = {{"discard", "_Discard", ADW_RESPONSE_DESTRUCTIVE}}},
           self, on_discard_answered);
}

static void on_state_changed(TpRecoveryBar *self)
{
    TpConnectionState state = tp_connection_state(self->connection);
    gtk_widget_hide(GTK_WIDGET(self));
    if (state == TP_CONNECTION_CONNECTING || !self->scene)
        return;
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_string_member(arguments, "path", self->scene);
    g_clear_pointer(&self->scene, g_free);
    if (tp_connection_started_game(self->connection))
        tp_connection_ask(self->connection, "scene.open", arguments, NULL, NULL);
    if (self->with_edits)
        recover(self, false);
}

void tp_recovery_bar_restart(GtkWidget *bar, bool with_edits)
{
    TpRecoveryBar *self = TP_RECOVERY_BAR(bar);
    g_free(self->scene);
    self->scene =
        g_strdup(tp_json_string(tp_json_member(tp_connection_about(self->connection), "scene")));
    self->with_edits = with_edits;
    tp_connection_retry(self->connection);
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_RECOVERY_BAR(object)->connection);
    g_clear_pointer(&TP_RECOVERY_BAR(object)->scene, g_free);
    G_OBJECT_CLASS(tp_recovery_bar_parent_class)->dispose(object);
}

static void tp_recovery_bar_class_init(TpRecoveryBarClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
}

static void add_button(TpRecoveryBar *self, const char *label, void (*clicked)(TpRecoveryBar *))
{
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", label, "focus-on-click", FALSE, NULL);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), self);
    gtk_box_append(GTK_BOX(self), button);
}

static void tp_recovery_bar_init(TpRecoveryBar *self)
{
    self->text = g_object_new(GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0f, "ellipsize",
                              PANGO_ELLIPSIZE_END, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->text));
    add_button(self, "Discard Them…", on_discard);
    add_button(self, "Recover Them", on_recover);
    gtk_widget_add_css_class(GTK_WIDGET(self), "notice");
    gtk_widget_hide(GTK_WIDGET(self));
}

GtkWidget *tp_recovery_bar_new(TpConnection *connection)
{
    TpRecoveryBar *self = g_object_new(tp_recovery_bar_get_type(), NULL);
    self->connection = g_object_ref(connection);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "about-changed", G_CALLBACK(on_about_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

#include "kept-edits.h"

#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "kit/questions.h"

/* Those past it share the last row. */
#define MAX_ROWS 200

typedef struct {
    TpConnection *connection;
    bool was_playing;
    GtkWindow *dialog; /* weak */
    GtkWidget *choices;
    unsigned count;
} Watch;

static Watch *watch_of(void *window)
{
    return g_object_get_data(window, "kept-edits");
}

static void on_answered(void *window, const char *answer, const char *subject)
{
    Watch *watch = watch_of(window);
    if (g_str_equal(answer, "cancel"))
        return;
    JsonArray *chosen = json_array_new();
    GtkWidget *choice = gtk_widget_get_first_child(watch->choices);
    for (unsigned i = 0; g_str_equal(answer, "keep") && i < watch->count; i++) {
        if (gtk_check_button_get_active(GTK_CHECK_BUTTON(choice)))
            json_array_add_int_element(chosen, i);
        choice = gtk_widget_get_next_sibling(choice) ?: choice;
    }
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_array_member(arguments, "edits", chosen);
    tp_connection_send(watch->connection, "play.keep", arguments, NULL, NULL);
}

static GtkWidget *new_choice(const char *text)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0f, "ellipsize",
                     PANGO_ELLIPSIZE_END, "max-width-chars", 50, "margin-start", 6, NULL);
    GtkWidget *choice = g_object_new(GTK_TYPE_CHECK_BUTTON, "active", TRUE, "child", label, NULL);
    tp_set_accessible_name(choice, text);
    return choice;
}

static void on_listed(void *window, JsonNode *result, TpReply *reply)
{
    Watch *watch = watch_of(window);
    if (tp_array_length(result) == 0 || watch->dialog)
        return;
    watch->count = tp_array_length(result);
    watch->choices = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    g_autofree char *rest = g_strdup_printf("%u more", watch->count - (MAX_ROWS - 1));
    for (unsigned i = 0; i < MIN(watch->count, MAX_ROWS); i++) {
        const char *label = tp_answer_text(tp_array_item(result, i), "label");
        gtk_box_append(GTK_BOX(watch->choices),
                       new_choice(i == MAX_ROWS - 1 && watch->count > MAX_ROWS ? rest : label));
    }
    TpQuestion question = {
        "Keep the Edits Made in Play?",
        "The scene is as it was before. The edits that you tick are made in it, as one undo step.",
        g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", watch->choices, "hscrollbar-policy",
                     GTK_POLICY_NEVER, "propagate-natural-height", TRUE, "propagate-natural-width",
                     TRUE, "max-content-height", 280, NULL),
        {{"drop", "_Drop All"}, {"keep", "_Keep", ADW_RESPONSE_SUGGESTED}},
        "_Later",
    };
    g_set_weak_pointer(&watch->dialog, GTK_WINDOW(tp_ask(window, &question, window, on_answered)));
}

static void on_listed_on_request(void *window, JsonNode *result, TpReply *reply)
{
    if (tp_array_length(result) == 0)
        tp_connection_report(watch_of(window)->connection, "The last play left no edits to keep");
    on_listed(window, result, reply);
}

void tp_kept_edits_review(GtkWidget *window)
{
    tp_connection_ask(watch_of(window)->connection, "play.edits", NULL, window,
                      on_listed_on_request);
}

static void on_status_changed(GtkWidget *window)
{
    Watch *watch = watch_of(window);
    bool playing = tp_connection_status(watch->connection)->mode != TP_MODE_EDIT;
    if (watch->dialog && (playing || !tp_connection_game(watch->connection)))
        gtk_window_close(watch->dialog);
    if (watch->was_playing && !playing)
        tp_connection_ask(watch->connection, "play.edits", NULL, window, on_listed);
    watch->was_playing = playing;
}

static void watch_free(void *data)
{
    g_clear_weak_pointer(&((Watch *)data)->dialog);
    g_free(data);
}

void tp_kept_edits_watch(GtkWidget *window, TpConnection *connection)
{
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){connection};
    g_object_set_data_full(G_OBJECT(window), "kept-edits", watch, watch_free);
    g_signal_connect_object(connection, "status-changed", G_CALLBACK(on_status_changed), window,
                            G_CONNECT_SWAPPED);
}

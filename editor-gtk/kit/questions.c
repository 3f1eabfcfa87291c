#include "questions.h"

#include <string.h>

typedef struct {
    GObject *owner; /* NULL once it has been answered or has gone */
    TpQuestionAnswered answered;
    char *subject;
    GtkEditable *entry;
} Asking;

static Asking *asking_of(void *dialog)
{
    return g_object_get_data(dialog, "asking");
}

static void asking_free(void *data)
{
    g_free(((Asking *)data)->subject);
    g_free(data);
}

static void on_owner_gone(void *dialog, GObject *owner)
{
    asking_of(dialog)->owner = NULL;
    gtk_window_destroy(dialog);
}

static GObject *release_owner(void *dialog)
{
    GObject *owner = g_steal_pointer(&asking_of(dialog)->owner);
    if (owner)
        g_object_weak_unref(owner, on_owner_gone, dialog);
    return owner;
}

static void on_destroyed(void *dialog)
{
    release_owner(dialog);
}

static void on_response(GtkWindow *dialog, const char *response)
{
    const Asking *asking = asking_of(dialog);
    GObject *owner = release_owner(dialog);
    if (!owner)
        return;
    /* libadwaita 1.2 touches the parent after this returns, and the answer may destroy that. */
    gtk_window_set_transient_for(dialog, NULL);
    if (!asking->entry)
        asking->answered(owner, response, asking->subject);
    else if (!g_str_equal(response, "cancel"))
        asking->answered(owner, gtk_editable_get_text(asking->entry), asking->subject);
}

static GtkWindow *parent_for(GtkWidget *near)
{
    GtkRoot *root = gtk_widget_get_root(near);
    return GTK_IS_WINDOW(root)
               ? GTK_WINDOW(root)
               : gtk_application_get_active_window(GTK_APPLICATION(g_application_get_default()));
}

AdwMessageDialog *tp_ask(GtkWidget *near, const TpQuestion *question, void *owner,
                         TpQuestionAnswered answered)
{
    AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(
        adw_message_dialog_new(parent_for(near), question->heading, question->body));
    adw_message_dialog_set_extra_child(dialog, question->extra);
    adw_message_dialog_add_response(dialog, "cancel", question->cancel ?: "_Cancel");
    adw_message_dialog_set_close_response(dialog, "cancel");
    adw_message_dialog_set_default_response(dialog, "cancel");
    for (unsigned i = 0; i < G_N_ELEMENTS(question->answers) && question->answers[i].id; i++) {
        const TpAnswer *answer = &question->answers[i];
        adw_message_dialog_add_response(dialog, answer->id, answer->label);
        adw_message_dialog_set_response_appearance(dialog, answer->id, answer->appearance);
        if (answer->appearance == ADW_RESPONSE_SUGGESTED)
            adw_message_dialog_set_default_response(dialog, answer->id);
    }

    Asking *asking = g_new(Asking, 1);
    *asking = (Asking){owner, answered, g_strdup(question->subject)};
    g_object_set_data_full(G_OBJECT(dialog), "asking", asking, asking_free);
    g_object_weak_ref(owner, on_owner_gone, dialog);
    g_signal_connect(dialog, "response", G_CALLBACK(on_response), NULL);
    g_signal_connect(dialog, "destroy", G_CALLBACK(on_destroyed), NULL);
    gtk_window_present(GTK_WINDOW(dialog));
    return dialog;
}

void tp_ask_for_text(GtkWidget *near, const TpQuestion *question, const char *text, void *owner,
                     TpQuestionAnswered answered)
{
    TpQuestion with_entry = *question;
    with_entry.extra = g_object_new(GTK_TYPE_ENTRY, "text", text, "activates-default", TRUE,
                                    "width-chars", 32, NULL);
    tp_set_accessible_name(with_entry.extra, question->heading);
    asking_of(tp_ask(near, &with_entry, owner, answered))->entry = GTK_EDITABLE(with_entry.extra);

    const char *slash = strrchr(text, '/');
    const char *start = slash ? slash + 1 : text;
    const char *dot = strrchr(start, '.');
    gtk_widget_grab_focus(with_entry.extra);
    gtk_editable_select_region(GTK_EDITABLE(with_entry.extra),
                               (int)g_utf8_pointer_to_offset(text, start),
                               dot ? (int)g_utf8_pointer_to_offset(text, dot) : -1);
}

void tp_set_accessible_name(void *widget, const char *name)
{
    gtk_accessible_reset_relation(widget, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}

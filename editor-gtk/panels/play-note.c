#include "play-note.h"

G_DECLARE_FINAL_TYPE(TpPlayNote, tp_play_note, TP, PLAY_NOTE, GtkBox)

struct _TpPlayNote {
    GtkBox parent_instance;
    GtkWidget *note;
    GtkLabel *mode;
    GtkLabel *advice;
    TpConnection *connection;
    GtkWidget *input;
};

G_DEFINE_FINAL_TYPE(TpPlayNote, tp_play_note, GTK_TYPE_BOX)

static const char *advice_of(TpPlayNote *self)
{
    if (self->input)
        return "Click here to give the game your input";
    return tp_answer_is_true(tp_connection_about(self->connection), "ownMain")
               ? "Edits last until the program ends"
               : "Edits made now can be kept when you stop";
}

static void update(TpPlayNote *self)
{
    const TpStatus *status = tp_connection_status(self->connection);
    bool paused = status->mode == TP_MODE_PAUSED;
    g_autofree char *mode =
        paused ? g_strdup_printf("Paused at frame %u", status->frame) : g_strdup("Playing");
    if (!g_str_equal(mode, gtk_label_get_text(self->mode)))
        gtk_label_set_text(self->mode, mode);
    if (!g_str_equal(advice_of(self), gtk_label_get_text(self->advice)))
        gtk_label_set_text(self->advice, advice_of(self));
    gtk_widget_set_visible(GTK_WIDGET(self), status->mode != TP_MODE_EDIT);
    gtk_widget_set_visible(GTK_WIDGET(self->advice), !self->input || !paused);
    gtk_widget_set_visible(self->note,
                           paused || !self->input || !gtk_widget_has_focus(self->input));
}

static void finalize(GObject *object)
{
    g_object_unref(TP_PLAY_NOTE(object)->connection);
    G_OBJECT_CLASS(tp_play_note_parent_class)->finalize(object);
}

static void tp_play_note_class_init(TpPlayNoteClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_play_note_init(TpPlayNote *self)
{
    self->mode = g_object_new(GTK_TYPE_LABEL, "css-classes", (const char *[]){"mode", NULL}, NULL);
    self->advice = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    self->note = g_object_new(GTK_TYPE_BOX, "spacing", 10, "hexpand", TRUE, "halign",
                              GTK_ALIGN_CENTER, "valign", GTK_ALIGN_START, "css-classes",
                              (const char *[]){"osd", "play-note", NULL}, NULL);
    gtk_box_append(GTK_BOX(self->note), GTK_WIDGET(self->mode));
    gtk_box_append(GTK_BOX(self->note), GTK_WIDGET(self->advice));
    gtk_box_append(GTK_BOX(self), self->note);
    gtk_widget_add_css_class(GTK_WIDGET(self), "play-frame");
}

GtkWidget *tp_play_note_new(TpConnection *connection, GtkWidget *input)
{
    TpPlayNote *self = g_object_new(tp_play_note_get_type(), "can-target", FALSE, NULL);
    self->connection = g_object_ref(connection);
    self->input = input;
    g_signal_connect_object(connection, "about-changed", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "status-changed", G_CALLBACK(update), self,
                            G_CONNECT_SWAPPED);
    if (input)
        g_signal_connect_object(input, "notify::has-focus", G_CALLBACK(update), self,
                                G_CONNECT_SWAPPED);
    update(self);
    return GTK_WIDGET(self);
}

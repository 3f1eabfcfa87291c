/* The game as its player sees it, through its own camera. It takes input while it has the focus. */
#include "panels.h"

#include "kit/game-input.h"
#include "play-note.h"

#include <adwaita.h>

G_DECLARE_FINAL_TYPE(TpGamePanel, tp_game_panel, TP, GAME_PANEL, AdwBin)

struct _TpGamePanel {
    AdwBin parent_instance;
    GtkWidget *view;
    TpMode mode;
    bool raised; /* it came to the front by itself, and goes back at the end of play */
};

G_DEFINE_FINAL_TYPE(TpGamePanel, tp_game_panel, ADW_TYPE_BIN)

static void raise_panel(TpGamePanel *self, const char *id)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "editor.show-panel", "s", id);
}

/* A panel that the user has closed has no root, and stays closed. */
static void on_status_changed(TpGamePanel *self, TpConnection *connection)
{
    TpMode before = self->mode;
    self->mode = tp_connection_status(connection)->mode;
    bool shows = gtk_widget_get_mapped(self->view);
    if (before == TP_MODE_EDIT && self->mode == TP_MODE_PLAYING &&
        gtk_widget_get_root(self->view)) {
        self->raised = !shows;
        raise_panel(self, "game");
        gtk_widget_grab_focus(self->view);
    } else if (self->mode == TP_MODE_EDIT && self->raised) {
        self->raised = false;
        if (gtk_widget_get_child_visible(GTK_WIDGET(self)))
            raise_panel(self, "viewport");
    }
}

static void tp_game_panel_class_init(TpGamePanelClass *class)
{
}

static void tp_game_panel_init(TpGamePanel *self)
{
}

GtkWidget *tp_game_panel_new(TpContext *context)
{
    TpGamePanel *self = g_object_new(tp_game_panel_get_type(), NULL);
    TpConnection *connection = tp_context_connection(context);
    self->view = g_object_new(TP_TYPE_GAME_VIEW, "width-request", 160, "height-request", 90, NULL);
    tp_game_view_set_connection(TP_GAME_VIEW(self->view), connection);
    tp_game_view_forward_input(TP_GAME_VIEW(self->view), connection);

    GtkOverlay *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", self->view, NULL);
    gtk_overlay_add_overlay(overlay, tp_play_note_new(connection, self->view));
    adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(overlay));
    g_signal_connect_object(connection, "status-changed", G_CALLBACK(on_status_changed), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

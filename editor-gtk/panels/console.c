/* The game's log. It keeps to the newest entry until the user scrolls away from the end. */
#include "panels.h"

#include "console-row.h"

G_DECLARE_FINAL_TYPE(TpConsolePanel, tp_console_panel, TP, CONSOLE_PANEL, GtkBox)

struct _TpConsolePanel {
    GtkBox parent_instance;
    GtkDropDown *least_level; /* its rows are in the order of TpLogLevel */
    GtkAdjustment *scroll;
    GtkListView *list;
    GtkFilterListModel *shown;
    TpLogFeed *feed;
};

G_DEFINE_FINAL_TYPE(TpConsolePanel, tp_console_panel, GTK_TYPE_BOX)

static gboolean is_grave_enough(void *line, void *level)
{
    return TP_LOG_LINE(line)->level >= GPOINTER_TO_UINT(level);
}

static void on_level_chosen(TpConsolePanel *self)
{
    void *level = GUINT_TO_POINTER(gtk_drop_down_get_selected(self->least_level)); /* NOLINT */
    g_autoptr(GtkFilter) filter = GTK_FILTER(gtk_custom_filter_new(is_grave_enough, level, NULL));
    gtk_filter_list_model_set_filter(self->shown, filter);
}

static void on_clear(TpConsolePanel *self)
{
    tp_log_feed_clear(self->feed);
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item)
{
    gtk_list_item_set_activatable(item, FALSE);
    gtk_list_item_set_child(item, g_object_new(TP_TYPE_CONSOLE_ROW, NULL));
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item)
{
    tp_console_row_set_line(TP_CONSOLE_ROW(gtk_list_item_get_child(item)),
                            gtk_list_item_get_item(item));
}

/* The adjustment still describes the list as it was before these lines. */
static void on_lines_changed(TpConsolePanel *self, guint position, guint removed, guint added)
{
    double below = gtk_adjustment_get_upper(self->scroll) - gtk_adjustment_get_value(self->scroll) -
                   gtk_adjustment_get_page_size(self->scroll);
    if (added > 0 && below < 8)
        gtk_widget_activate_action(GTK_WIDGET(self->list), "list.scroll-to-item", "u",
                                   g_list_model_get_n_items(G_LIST_MODEL(self->shown)) - 1);
}

static void on_state_changed(TpConnection *connection, TpConsolePanel *self)
{
    const TpGameInfo *game = tp_connection_game(connection);
    tp_log_feed_follow(self->feed, game ? game->name : NULL);
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_CONSOLE_PANEL(object)->feed);
    G_OBJECT_CLASS(tp_console_panel_parent_class)->dispose(object);
}

static void tp_console_panel_class_init(TpConsolePanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/console.ui");
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, least_level);
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, scroll);
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, list);
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, shown);
    gtk_widget_class_bind_template_callback(widget_class, on_level_chosen);
    gtk_widget_class_bind_template_callback(widget_class, on_clear);
    gtk_widget_class_bind_template_callback(widget_class, on_setup);
    gtk_widget_class_bind_template_callback(widget_class, on_bind);
}

static void tp_console_panel_init(TpConsolePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_accessible_update_property(
        GTK_ACCESSIBLE(gtk_widget_get_first_child(GTK_WIDGET(self->least_level))),
        GTK_ACCESSIBLE_PROPERTY_LABEL, "Log level", -1);
    self->feed = g_object_new(TP_TYPE_LOG_FEED, NULL);
    gtk_filter_list_model_set_model(self->shown, tp_log_feed_lines(self->feed));
    g_signal_connect_object(self->shown, "items-changed", G_CALLBACK(on_lines_changed), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

GtkWidget *tp_console_panel_new(TpContext *context)
{
    GtkWidget *self = g_object_new(tp_console_panel_get_type(), NULL);
    g_signal_connect_object(tp_context_connection(context), "state-changed",
                            G_CALLBACK(on_state_changed), self, 0);
    return self;
}

/* The game's log. It keeps to the newest entry until the user scrolls away from the end. While it
 * is hidden the feed goes on, but the list has no model, and so makes and updates no rows. */
#include "panels.h"

#include "console-row.h"
#include "figures.h"
#include "kit/actions.h"
#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "kit/open-file.h"
#include "log-feed.h"

#define LEVELS (TP_LOG_ERROR + 1)

/* Between two questions whether the compiler's messages still hold. */
#define REVIEW_MS 700

G_DECLARE_FINAL_TYPE(TpConsolePanel, tp_console_panel, TP, CONSOLE_PANEL, GtkBox)

struct _TpConsolePanel {
    GtkBox parent_instance;
    GtkEditable *search;
    GtkBox *levels;
    GtkAdjustment *scroll;
    GtkListView *list;
    GtkMultiSelection *selection;
    GtkLabel *empty;
    GtkWidget *to_end;
    GtkToggleButton *toggles[LEVELS];
    GtkLabel *counts[LEVELS];

    TpContext *context;
    TpLogFeed *feed;
    bool following;
    double scrolled_to;
    bool staying; /* at `stay_at`, through the next change of size */
    double stay_at;
    guint scrolling; /* an idle source */
    guint reviewing; /* a timer */
    bool asking;
    char *told; /* the compiler's error that the user knows of */
    TpMode mode;
};

G_DEFINE_FINAL_TYPE(TpConsolePanel, tp_console_panel, GTK_TYPE_BOX)

static unsigned line_count(TpConsolePanel *self)
{
    return g_list_model_get_n_items(G_LIST_MODEL(self->selection));
}

/* Scrolling */

static double distance_to_end(TpConsolePanel *self)
{
    return gtk_adjustment_get_upper(self->scroll) - gtk_adjustment_get_page_size(self->scroll) -
           gtk_adjustment_get_value(self->scroll);
}

static void set_following(TpConsolePanel *self, bool following)
{
    self->following = following;
    gtk_widget_set_visible(self->to_end, !following);
}

static void scroll_to_end(void *data)
{
    TpConsolePanel *self = data;
    self->scrolling = 0;
    if (self->staying) {
        self->staying = false;
        gtk_adjustment_set_value(self->scroll, self->stay_at);
        self->following = distance_to_end(self) < 1;
    }
    set_following(self, self->following);
    if (self->following && distance_to_end(self) >= 1 && line_count(self) > 0)
        gtk_widget_activate_action(GTK_WIDGET(self->list), "list.scroll-to-item", "u",
                                   line_count(self) - 1);
}

/* The adjustment changes while the list is being laid out, when it cannot be scrolled. */
static void keep_to_end(TpConsolePanel *self)
{
    self->scrolled_to = gtk_adjustment_get_value(self->scroll);
    if (distance_to_end(self) < 1)
        self->following = true;
    if (self->feed && !self->scrolling)
        self->scrolling = g_idle_add_once(scroll_to_end, self);
}

/* A change of the list's size comes first, and has noted the value that it led to. */
static void on_scrolled(TpConsolePanel *self)
{
    double value = gtk_adjustment_get_value(self->scroll);
    if (distance_to_end(self) < 4)
        set_following(self, true);
    else if (value < self->scrolled_to)
        set_following(self, false);
    self->scrolled_to = value;
    self->staying &= self->scrolling != 0;
}

static void follow(TpConsolePanel *self)
{
    self->staying = false;
    set_following(self, true);
    keep_to_end(self);
}

/* The lines */

/* NULL if the scripts compiled. */
static char *describe_failure(JsonNode *status)
{
    JsonNode *errors = tp_json_member(status, "errors");
    if (tp_array_length(errors) == 0)
        return NULL;
    JsonNode *first = tp_array_item(errors, 0);
    double line = 1;
    tp_json_number(tp_json_member(first, "line"), &line, NULL);
    return g_strdup_printf("The scripts do not compile, so their changes do not run. %s:%.0f: %s",
                           tp_answer_text(first, "file"), line, tp_answer_text(first, "message"));
}

static void warn_of_failure(void *data, JsonNode *status, TpReply *reply)
{
    g_autofree char *failure = describe_failure(status);
    if (failure)
        tp_connection_report(tp_context_connection(TP_CONSOLE_PANEL(data)->context), failure);
}

static void on_status_changed(TpConsolePanel *self, TpConnection *connection)
{
    TpMode before = self->mode;
    self->mode = tp_connection_status(connection)->mode;
    if (before == TP_MODE_EDIT && self->mode != TP_MODE_EDIT)
        tp_connection_ask(connection, "script.status", NULL, self, warn_of_failure);
}

static void on_script_status(void *data, JsonNode *status, TpReply *reply)
{
    TpConsolePanel *self = data;
    self->asking = false;
    if (!status)
        return;
    g_autofree char *told = self->told;
    self->told = describe_failure(status);
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)) && g_strcmp0(told, self->told) != 0)
        warn_of_failure(self, status, reply);
    tp_log_feed_review(self->feed, status);
}

static gboolean review(void *data)
{
    TpConsolePanel *self = data;
    TpConnection *connection = tp_context_connection(self->context);
    if (!tp_log_feed_has_compiler_lines(self->feed)) {
        self->reviewing = 0;
        return G_SOURCE_REMOVE;
    }
    if (!self->asking && tp_connection_game(connection)) {
        self->asking = true;
        tp_connection_ask(connection, "script.status", NULL, self, on_script_status);
    }
    return G_SOURCE_CONTINUE;
}

static void show_counts(TpConsolePanel *self)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self))) {
        review(self);
        return;
    }
    uint64_t total = 0;
    for (TpLogLevel level = 0; level < LEVELS; level++) {
        uint64_t count = tp_log_feed_count(self->feed, level);
        g_autofree char *text = tp_figure_text(TP_FIGURE_COUNT, (double)count);
        total += count;
        if (g_str_equal(text, gtk_label_get_text(self->counts[level])))
            continue;
        gtk_label_set_text(self->counts[level], text);
        const char *styles[] = {"flat", count ? tp_log_level_name(level) : NULL, NULL};
        gtk_widget_set_css_classes(GTK_WIDGET(self->toggles[level]), styles);
    }
    gtk_label_set_text(self->empty,
                       total ? "Nothing matches the filters" : "Nothing has been logged");
    gtk_widget_set_visible(GTK_WIDGET(self->empty), line_count(self) == 0);
    if (!self->reviewing && tp_log_feed_has_compiler_lines(self->feed))
        self->reviewing = g_timeout_add(REVIEW_MS, review, self);
}

static void on_filter_changed(TpConsolePanel *self)
{
    unsigned levels = 0;
    for (TpLogLevel level = 0; level < LEVELS; level++)
        levels |= (unsigned)gtk_toggle_button_get_active(self->toggles[level]) << level;
    tp_log_feed_filter(self->feed, levels, gtk_editable_get_text(self->search));
    show_counts(self);
    follow(self);
}

static void on_stop_search(TpConsolePanel *self)
{
    gtk_editable_set_text(self->search, "");
}

static void on_setup(TpConsolePanel *self, GtkListItem *item)
{
    gtk_list_item_set_child(item, tp_console_row_new(self->context));
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item)
{
    tp_console_row_set_line(TP_CONSOLE_ROW(gtk_list_item_get_child(item)),
                            gtk_list_item_get_item(item));
}

static void on_unbind(GtkListItemFactory *factory, GtkListItem *item)
{
    tp_console_row_set_line(TP_CONSOLE_ROW(gtk_list_item_get_child(item)), NULL);
}

static void on_activate(TpConsolePanel *self, guint position)
{
    g_autoptr(TpLogLine) line = g_list_model_get_item(G_LIST_MODEL(self->selection), position);
    if (line && line->line > 0)
        tp_open_in_text_editor(tp_context_connection(self->context), line->file, line->line);
}

static void on_map(TpConsolePanel *self)
{
    gtk_multi_selection_set_model(self->selection, tp_log_feed_lines(self->feed));
    show_counts(self);
    follow(self);
}

static void on_unmap(TpConsolePanel *self)
{
    g_clear_handle_id(&self->reviewing, g_source_remove);
    gtk_multi_selection_set_model(self->selection, NULL);
    /* The list comes back at its top, which is not to be taken for the user's scrolling. */
    gtk_adjustment_configure(self->scroll, 0, 0, 0, 0, 0, 0);
}

static void on_state_changed(TpConnection *connection, TpConsolePanel *self)
{
    const TpGameInfo *game = tp_connection_game(connection);
    if (game)
        tp_log_feed_follow(self->feed, game->name, game->project);
}

/* Actions */

static void copy_lines(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpConsolePanel *self = TP_CONSOLE_PANEL(widget);
    g_autoptr(GtkBitset) selected =
        gtk_selection_model_get_selection(GTK_SELECTION_MODEL(self->selection));
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < line_count(self); i++) {
        g_autoptr(TpLogLine) line = g_list_model_get_item(G_LIST_MODEL(self->selection), i);
        if (gtk_bitset_is_empty(selected) || gtk_bitset_contains(selected, i))
            tp_log_line_write(line, text);
    }
    if (text->len > 0)
        gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text->str);
}

static void clear_lines(GtkWidget *widget, const char *action, GVariant *parameter)
{
    tp_log_feed_clear(TP_CONSOLE_PANEL(widget)->feed);
}

/* A list that is at its end grows upwards, which would scroll an opening trace away. */
static void stay(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpConsolePanel *self = TP_CONSOLE_PANEL(widget);
    self->staying = true;
    self->stay_at = gtk_adjustment_get_value(self->scroll);
}

static void begin_search(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gtk_widget_grab_focus(GTK_WIDGET(TP_CONSOLE_PANEL(widget)->search));
}

static const TpActionInfo actions[] = {
    {"console.search", "Search the Log", "<Control>f"},
    {"console.copy", "Copy the Log", "<Control>c"},
    {"console.clear", "Clear the Console", "<Control>l"},
};

static void dispose(GObject *object)
{
    TpConsolePanel *self = TP_CONSOLE_PANEL(object);
    g_clear_handle_id(&self->scrolling, g_source_remove);
    if (self->feed)
        g_signal_handlers_disconnect_by_data(self->scroll, self);
    g_clear_object(&self->feed);
    g_clear_pointer(&self->told, g_free);
    G_OBJECT_CLASS(tp_console_panel_parent_class)->dispose(object);
}

static void tp_console_panel_class_init(TpConsolePanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget_class, "console.search", NULL, begin_search);
    gtk_widget_class_install_action(widget_class, "console.stay", NULL, stay);
    gtk_widget_class_install_action(widget_class, "console.copy", NULL, copy_lines);
    gtk_widget_class_install_action(widget_class, "console.clear", NULL, clear_lines);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/console.ui");
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, search);
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, levels);
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, scroll);
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, list);
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, selection);
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, empty);
    gtk_widget_class_bind_template_child(widget_class, TpConsolePanel, to_end);
    gtk_widget_class_bind_template_callback(widget_class, on_map);
    gtk_widget_class_bind_template_callback(widget_class, on_unmap);
    gtk_widget_class_bind_template_callback(widget_class, on_filter_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_stop_search);
    gtk_widget_class_bind_template_callback(widget_class, on_scrolled);
    gtk_widget_class_bind_template_callback(widget_class, keep_to_end);
    gtk_widget_class_bind_template_callback(widget_class, follow);
    gtk_widget_class_bind_template_callback(widget_class, on_setup);
    gtk_widget_class_bind_template_callback(widget_class, on_bind);
    gtk_widget_class_bind_template_callback(widget_class, on_unbind);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
}

static void add_toggle(TpConsolePanel *self, TpLogLevel level, const char *name)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 5);
    self->counts[level] = GTK_LABEL(gtk_label_new(NULL));
    gtk_box_append(GTK_BOX(box), gtk_image_new_from_icon_name(tp_log_level_icon(level)));
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(self->counts[level]));
    void *toggle = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "child", box, "active", TRUE,
                                "tooltip-text", name, NULL);
    gtk_accessible_update_property(toggle, GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    g_signal_connect_swapped(toggle, "toggled", G_CALLBACK(on_filter_changed), self);
    gtk_box_append(self->levels, toggle);
    self->toggles[level] = toggle;
}

static void tp_console_panel_init(TpConsolePanel *self)
{
    static const char *const names[LEVELS] = {"Debug Messages", "Information", "Warnings",
                                              "Errors"};
    gtk_widget_init_template(GTK_WIDGET(self));
    for (TpLogLevel level = 0; level < LEVELS; level++)
        add_toggle(self, level, names[level]);
    self->feed = g_object_new(TP_TYPE_LOG_FEED, NULL);
    g_signal_connect_object(self->feed, "changed", G_CALLBACK(show_counts), self,
                            G_CONNECT_SWAPPED);
    tp_actions_offer(GTK_WIDGET(self), actions, G_N_ELEMENTS(actions));
}

GtkWidget *tp_console_panel_new(TpContext *context)
{
    TpConsolePanel *self = g_object_new(tp_console_panel_get_type(), NULL);
    self->context = context;
    g_signal_connect_object(tp_context_connection(context), "state-changed",
                            G_CALLBACK(on_state_changed), self, 0);
    g_signal_connect_object(tp_context_connection(context), "status-changed",
                            G_CALLBACK(on_status_changed), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

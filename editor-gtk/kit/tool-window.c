#include "tool-window.h"

#include "connection-page.h"
#include "departure.h"
#include "fields/value-entry.h"
#include "fields/value-text.h"
#include "new-project.h"
#include "preferences.h"
#include "recovery-bar.h"
#include "saving.h"
#include "window-menus.h"

#define INTERRUPT_PATIENCE_MS 2000

typedef struct {
    GtkPopoverMenuBar *menus;
    GtkOverlay *overlay;
    AdwWindowTitle *title;
    GtkWidget *start_tools;
    GtkWidget *end_tools;
    GtkBox *end;
    GtkButton *play;
    GtkWidget *save;
    GtkWidget *stalled;
    GtkWidget *recovery;
    AdwToastOverlay *toasts;
    AdwBin *content;
    AdwBin *unattached;

    TpConnection *connection;
    TpDeparture *departure; /* while one is under way */
    char *next_project;     /* where it leads; "" for the start page, NULL to close */
    TpSaving *saving;       /* the last */
    TpSaving *saving_files;
    GtkNativeDialog *chooser;
    AdwToast *toast; /* weak */
    GArray *offers;
} TpToolWindowPrivate;

static GtkBuildableIface *parent_buildable;

static void buildable_init(GtkBuildableIface *interface);

G_DEFINE_ABSTRACT_TYPE_WITH_CODE(TpToolWindow, tp_tool_window, ADW_TYPE_APPLICATION_WINDOW,
                                 G_ADD_PRIVATE(TpToolWindow)
                                     G_IMPLEMENT_INTERFACE(GTK_TYPE_BUILDABLE, buildable_init))

static TpToolWindowPrivate *state_of(void *self)
{
    return tp_tool_window_get_instance_private(self);
}

static TpDocumentId own_document(void *self)
{
    return TP_TOOL_WINDOW_GET_CLASS(self)->document;
}

static bool edits_files(void *self)
{
    return TP_TOOL_WINDOW_GET_CLASS(self)->edits_files;
}

TpConnection *tp_tool_window_connection(TpToolWindow *self)
{
    return state_of(self)->connection;
}

void tp_tool_window_toast(TpToolWindow *self, const char *text)
{
    TpToolWindowPrivate *state = state_of(self);
    if (state->toast)
        adw_toast_dismiss(state->toast);
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                     "max-width-chars", 90, "lines", 4, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    AdwToast *toast = g_object_new(ADW_TYPE_TOAST, "custom-title", label, NULL);
    g_set_weak_pointer(&state->toast, toast);
    adw_toast_overlay_add_toast(state->toasts, toast);
}

/* Following the game */

static void update_title(TpToolWindow *self)
{
    TpToolWindowPrivate *state = state_of(self);
    const TpGameInfo *game = tp_connection_game(state->connection);
    bool unsaved = tp_document_unsaved(own_document(self), state->connection) ||
                   (edits_files(self) && tp_document_unsaved(TP_DOCUMENT_FILES, state->connection));
    const char *tool = g_get_application_name();
    g_autofree char *title = g_strconcat(unsaved ? "• " : "", game ? game->name : tool, NULL);
    g_autofree char *full = g_strjoin(" – ", title, game ? tool : NULL, NULL);
    JsonNode *about = game ? tp_connection_about(state->connection) : NULL;
    bool edits_scene = own_document(self) == TP_DOCUMENT_SCENE;
    adw_window_title_set_subtitle(state->title, !game         ? ""
                                                : edits_scene ? tp_answer_text(about, "scene")
                                                              : tool);
    if (g_strcmp0(gtk_window_get_title(GTK_WINDOW(self)), full) == 0)
        return;

    gtk_window_set_title(GTK_WINDOW(self), full);
    adw_window_title_set_title(state->title, title);
    g_autofree char *folder = game ? g_filename_display_name(game->project) : NULL;
    gtk_widget_set_tooltip_text(GTK_WIDGET(state->title), folder);
    if (unsaved)
        gtk_widget_add_css_class(state->save, "suggested-action");
    else
        gtk_widget_remove_css_class(state->save, "suggested-action");
}

static void enable(TpToolWindow *self, const char *name, bool enabled)
{
    GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self), name);
    g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

static void on_status_changed(TpToolWindow *self)
{
    TpToolWindowPrivate *state = state_of(self);
    bool attached = tp_connection_state(state->connection) == TP_CONNECTION_ATTACHED;
    TpMode mode = tp_connection_status(state->connection)->mode;
    JsonNode *about = tp_connection_about(state->connection);
    JsonNode *files = tp_json_member(about, "files");
    bool locked = mode != TP_MODE_EDIT && tp_array_length(files) == 0 &&
                  tp_document_info(own_document(self))->locked_in_play;
    enable(self, "leave", attached);
    enable(self, "offer", attached);
    enable(self, "save", attached);
    enable(self, "undo", attached && !locked);
    enable(self, "redo", attached && !locked);
    enable(self, "play-pause", attached);
    enable(self, "step", attached);
    enable(self, "stop", mode != TP_MODE_EDIT && !tp_answer_is_true(about, "ownMain"));
    gtk_widget_set_visible(state->stalled, !tp_connection_responding(state->connection));
    update_title(self);

    bool playing = mode == TP_MODE_PLAYING;
    const char *icon = playing ? "media-playback-pause-symbolic" : "media-playback-start-symbolic";
    if (g_strcmp0(gtk_button_get_icon_name(state->play), icon) != 0) {
        gtk_button_set_icon_name(state->play, icon);
        gtk_widget_set_tooltip_text(GTK_WIDGET(state->play), playing ? "Pause (F5)" : "Play (F5)");
        gtk_accessible_update_property(GTK_ACCESSIBLE(state->play), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                       playing ? "Pause" : "Play", -1);
    }
}

static void on_state_changed(TpToolWindow *self)
{
    TpToolWindowPrivate *state = state_of(self);
    bool attached = tp_connection_state(state->connection) == TP_CONNECTION_ATTACHED;
    g_clear_object(&state->departure);
    g_clear_object(&state->saving);
    g_clear_object(&state->saving_files);
    /* The folder of a program with its own main need not be one that can be opened. */
    const char *folder = tp_connection_project(state->connection);
    g_autofree char *file = attached ? g_build_filename(folder, "project.json", NULL) : NULL;
    if (file && g_file_test(file, G_FILE_TEST_EXISTS))
        tp_recent_projects_add(folder);
    gtk_widget_set_visible(GTK_WIDGET(state->content), attached);
    gtk_widget_set_visible(GTK_WIDGET(state->unattached), !attached);
    gtk_widget_set_visible(state->start_tools, attached);
    gtk_widget_set_visible(state->end_tools, attached);
}

/* In a floating window too. NULL if the user is not in one. */
static TpValueEntry *focused_entry(void *self)
{
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *each = windows; each; each = each->next) {
        if (gtk_window_is_active(each->data) && tp_value_entry_focused(each->data))
            return tp_value_entry_focused(each->data);
    }
    return tp_value_entry_focused(self);
}

bool tp_tool_window_commit_draft(TpToolWindow *self)
{
    TpValueEntry *entry = focused_entry(self);
    return !entry || tp_value_entry_commit(entry);
}

/* Leaving */

static void on_departed(TpToolWindow *window, bool may_leave)
{
    TpToolWindowPrivate *state = state_of(window);
    g_autofree char *project = g_steal_pointer(&state->next_project);
    g_clear_object(&state->departure);
    if (may_leave && project && !*project)
        tp_connection_leave(state->connection);
    else if (may_leave && project)
        tp_connection_open(state->connection, project, NULL);
    else if (may_leave)
        gtk_window_destroy(GTK_WINDOW(window));
}

static void depart(TpToolWindow *self, const char *next_project)
{
    TpToolWindowPrivate *state = state_of(self);
    g_free(state->next_project);
    state->next_project = g_strdup(next_project);

    /* Asking twice is the way out from a game that does not answer. */
    if (state->departure || !tp_connection_game(state->connection) ||
        !tp_connection_responding(state->connection)) {
        on_departed(self, true);
        return;
    }
    tp_tool_window_commit_draft(self);
    state->departure = tp_departure_begin(self, on_departed);
}

static gboolean close_request(GtkWindow *window)
{
    depart(TP_TOOL_WINDOW(window), NULL);
    return GDK_EVENT_STOP;
}

static void on_interrupt_answered(void *owner, JsonNode *result, TpReply *reply)
{
    gtk_window_destroy(owner);
}

static void on_interrupt_unanswered(void *application)
{
    g_application_quit(application);
}

void tp_tool_window_interrupt(TpToolWindow *self)
{
    TpConnection *connection = state_of(self)->connection;
    if (!tp_connection_started_game(connection)) {
        gtk_window_destroy(GTK_WINDOW(self));
        return;
    }
    bool unsaved = false;
    for (TpDocumentId document = 0; document < TP_DOCUMENT_COUNT; document++)
        unsaved |= tp_document_unsaved(document, connection);
    if (unsaved)
        g_printerr("%s: the game '%s' has unsaved work and runs on; open its project again to "
                   "save it\n",
                   g_get_prgname(), tp_connection_game(connection)->name);
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_boolean_member(arguments, "whenAlone", TRUE);
    tp_connection_ask(connection, "quit", arguments, self, on_interrupt_answered);
    g_timeout_add_once(INTERRUPT_PATIENCE_MS, on_interrupt_unanswered, g_application_get_default());
}

/* Actions */

static void on_project_chosen(TpToolWindow *self, int response)
{
    TpToolWindowPrivate *state = state_of(self);
    g_autoptr(GtkNativeDialog) chooser = g_steal_pointer(&state->chooser);
    if (response != GTK_RESPONSE_ACCEPT)
        return;
    g_autoptr(GFile) folder = gtk_file_chooser_get_file(GTK_FILE_CHOOSER(chooser));
    const char *path = folder ? g_file_peek_path(folder) : NULL;
    const TpGameInfo *game = tp_connection_game(state->connection);
    if (path && !(game && g_str_equal(game->project, path)))
        depart(self, path);
}

static void open_project(GSimpleAction *action, GVariant *parameter, void *self)
{
    TpToolWindowPrivate *state = state_of(self);
    if (state->chooser)
        return;
    state->chooser = GTK_NATIVE_DIALOG(gtk_file_chooser_native_new(
        "Open a Project Folder", self, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, "_Open", "_Cancel"));
    gtk_native_dialog_set_modal(state->chooser, TRUE);
    g_signal_connect_object(state->chooser, "response", G_CALLBACK(on_project_chosen), self,
                            G_CONNECT_SWAPPED);
    gtk_native_dialog_show(state->chooser);
}

static void on_project_made(void *self, const char *folder)
{
    depart(self, folder);
}

static void new_project(GSimpleAction *action, GVariant *parameter, void *self)
{
    tp_new_project_dialog_open(self, on_project_made);
}

static void leave_project(GSimpleAction *action, GVariant *parameter, void *self)
{
    depart(self, "");
}

static void restart(GSimpleAction *action, GVariant *with_edits, void *self)
{
    tp_recovery_bar_restart(state_of(self)->recovery, g_variant_get_boolean(with_edits));
}

void tp_tool_window_save(TpToolWindow *self, const char *path)
{
    g_clear_object(&state_of(self)->saving);
    if (tp_tool_window_commit_draft(self))
        state_of(self)->saving = tp_saving_begin(self, own_document(self), path, NULL, NULL);
    else
        tp_tool_window_toast(self, "Not saved: correct the marked field, or press Escape in it");
}

static void save_file(GSimpleAction *action, GVariant *path, void *self)
{
    g_clear_object(&state_of(self)->saving_files);
    if (tp_tool_window_commit_draft(self))
        state_of(self)->saving_files = tp_saving_begin(
            self, TP_DOCUMENT_FILES, path ? g_variant_get_string(path, NULL) : NULL, NULL, NULL);
}

static void save(GSimpleAction *action, GVariant *parameter, void *self)
{
    /* A program has no scene to save, which needs saying only if there is nothing else either. */
    JsonNode *about = tp_connection_about(state_of(self)->connection);
    if (!edits_files(self) || !tp_answer_is_true(about, "ownMain") ||
        !tp_answer_is_true(about, "filesUnsaved"))
        tp_tool_window_save(self, NULL);
    if (edits_files(self))
        save_file(action, NULL, self);
}

void tp_widget_set_document(GtkWidget *widget, const char *path)
{
    g_object_set_data_full(G_OBJECT(widget), "tp-document", g_strdup(path), g_free);
}

static const char *focused_document(void *self)
{
    GtkWindow *window = self;
    g_autoptr(GList) windows = gtk_window_list_toplevels();
    for (GList *each = windows; each; each = each->next)
        window = gtk_window_is_active(each->data) ? each->data : window;
    for (GtkWidget *at = gtk_window_get_focus(window) ?: GTK_WIDGET(window); at;
         at = gtk_widget_get_parent(at)) {
        const char *path = g_object_get_data(G_OBJECT(at), "tp-document");
        if (path)
            return path;
    }

    /* While a clip is previewed, the inspector and the gizmos edit it too. */
    JsonNode *preview = tp_json_member(tp_connection_about(state_of(self)->connection), "preview");
    return edits_files(self) && tp_answer_is_true(preview, "changedLast")
               ? tp_answer_text(preview, "path")
               : tp_document_info(own_document(self))->name;
}

/* Undo and redo: the action's name is the command's. */
static void move_in_history(GSimpleAction *action, GVariant *parameter, void *self)
{
    TpValueEntry *entry = focused_entry(self);
    if (entry && tp_value_entry_drop_draft(entry))
        return;
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_string_member(arguments, "document", focused_document(self));
    tp_connection_send(state_of(self)->connection, g_action_get_name(G_ACTION(action)), arguments,
                       NULL, NULL);
}

static void control_play(GSimpleAction *action, GVariant *parameter, void *self)
{
    TpConnection *connection = state_of(self)->connection;
    const char *command = g_action_get_name(G_ACTION(action));
    if (g_str_equal(command, "play-pause"))
        command = tp_connection_status(connection)->mode == TP_MODE_PLAYING ? "pause" : "play";
    tp_tool_window_commit_draft(self);
    tp_connection_send(connection, command, NULL, NULL, NULL);
}

static const GActionEntry actions[] = {
    {"new", new_project},
    {"open", open_project},
    {"leave", leave_project},
    {"restart", restart, "b"},
    {"save", save},
    {"save-file", save_file, "s"},
    {"undo", move_in_history},
    {"redo", move_in_history},
    {"play-pause", control_play},
    {"step", control_play},
    {"stop", control_play},
};

static const TpActionInfo rows[] = {
    {"win.new", "New Project…", NULL, "File/project"},
    {"win.open", "Open a Project…", "<Control>o", "File/project", .eager = true},
    {"win.save", "Save", "<Control>s", "File/save", .eager = true},
    {"win.leave", "Close the Project", NULL, "File/last"},
    {"window.close", "Quit", "<Control>q|<Control>w", "File/last", .eager = true},
    {"win.undo", "Undo", "<Control>z", "Edit/history", .eager = true},
    {"win.redo", "Redo", "<Control><Shift>z|<Control>y", "Edit/history", .eager = true},
    {"win.play-pause", "Play or Pause", "F5", "Game/play", .eager = true},
    {"win.step", "Step One Frame", "F6", "Game/play", .eager = true},
    {"win.stop", "Stop", "F8", "Game/play", .eager = true},
};

void tp_tool_window_list_actions(TpToolWindow *self, GtkWidget *widget, const char *title,
                                 const char *reveal)
{
    tp_offers_add(state_of(self)->offers, widget, title, reveal);
}

/* The widget */

static void add_child(GtkBuildable *buildable, GtkBuilder *builder, GObject *child,
                      const char *type)
{
    TpToolWindowPrivate *state = state_of(buildable);
    if (g_strcmp0(type, "content") == 0)
        adw_bin_set_child(state->content, GTK_WIDGET(child));
    else if (g_strcmp0(type, "end") == 0)
        gtk_box_append(state->end, GTK_WIDGET(child));
    else
        parent_buildable->add_child(buildable, builder, child, type);
}

static void buildable_init(GtkBuildableIface *interface)
{
    parent_buildable = g_type_interface_peek_parent(interface);
    interface->add_child = add_child;
}

static void constructed(GObject *object)
{
    G_OBJECT_CLASS(tp_tool_window_parent_class)->constructed(object);
    TpToolWindowPrivate *state = state_of(object);
    tp_offers_add(state->offers, GTK_WIDGET(object), NULL, NULL);
    tp_window_menus_add(GTK_APPLICATION_WINDOW(object), state->offers, state->menus,
                        state->overlay);
}

static void dispose(GObject *object)
{
    TpToolWindowPrivate *state = state_of(object);
    g_clear_object(&state->departure);
    g_clear_object(&state->saving);
    g_clear_object(&state->saving_files);
    g_clear_object(&state->chooser);
    g_clear_weak_pointer(&state->toast);
    g_clear_pointer(&state->next_project, g_free);
    tp_connection_close(state->connection);
    G_OBJECT_CLASS(tp_tool_window_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    g_array_unref(state_of(object)->offers);
    g_object_unref(state_of(object)->connection);
    G_OBJECT_CLASS(tp_tool_window_parent_class)->finalize(object);
}

static void tp_tool_window_class_init(TpToolWindowClass *class)
{
    G_OBJECT_CLASS(class)->constructed = constructed;
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    GTK_WINDOW_CLASS(class)->close_request = close_request;

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/kit/tool-window.ui");
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, title);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, menus);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, overlay);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, start_tools);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, end_tools);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, end);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, play);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, save);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, stalled);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, toasts);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, content);
    gtk_widget_class_bind_template_child_private(widget_class, TpToolWindow, unattached);
}

static void tp_tool_window_init(TpToolWindow *self)
{
    TpToolWindowPrivate *state = state_of(self);
    state->connection = g_object_new(TP_TYPE_CONNECTION, NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    state->offers = tp_offers_new();
    tp_actions_offer(GTK_WIDGET(self), rows, G_N_ELEMENTS(rows));
    tp_window_menus_offer(GTK_APPLICATION_WINDOW(self));
    state->recovery = tp_recovery_bar_new(state->connection);
    gtk_box_insert_child_after(GTK_BOX(gtk_widget_get_parent(state->stalled)), state->recovery,
                               state->stalled);
    adw_bin_set_child(state->unattached, GTK_WIDGET(tp_connection_page_new(state->connection)));

    g_signal_connect_object(state->connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(state->connection, "status-changed", G_CALLBACK(on_status_changed),
                            self, G_CONNECT_SWAPPED);
    g_signal_connect_object(state->connection, "about-changed", G_CALLBACK(on_status_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(state->connection, "failed", G_CALLBACK(tp_tool_window_toast), self,
                            G_CONNECT_SWAPPED);
}

/* The layout is the truth. To change it, the widgets are taken down, the layout is changed, and the
 * widgets are put up again; only the panels and the floating windows are kept. */
#include "parts.h"

#include "kit/preferences.h"

#include <tephra/json.h>

#define REMEMBER_MS 300
#define MAX_FLOATING_WIDTH 900
#define MAX_FLOATING_HEIGHT 640

struct _TpDock {
    AdwBin parent_instance;
    GPtrArray *panels;    /* TpDockable */
    GHashTable *widgets;  /* the holder of each, by TpDockable */
    GHashTable *floating; /* AdwWindow by the serial of its TpLayoutWindow */
    TpLayout *layout;

    TpDockChange requested;
    guint changing;
    guint remembering;
};

G_DEFINE_FINAL_TYPE(TpDock, tp_dock, ADW_TYPE_BIN)

static guint window_signal;

GtkWidget *tp_dock_widget(TpDock *self, const TpDockable *panel)
{
    return g_hash_table_lookup(self->widgets, panel);
}

static GtkWindow *window_for(TpDock *self, const TpLayoutWindow *place)
{
    return g_hash_table_lookup(self->floating, GUINT_TO_POINTER(place->serial));
}

/* Remembering */

static void note_window_sizes(TpDock *self)
{
    for (unsigned i = 1; i < self->layout->windows->len; i++) {
        TpLayoutWindow *place = self->layout->windows->pdata[i];
        if (window_for(self, place))
            gtk_window_get_default_size(window_for(self, place), &place->width, &place->height);
    }
}

static void save_layout(void *data)
{
    TpDock *self = data;
    self->remembering = 0;
    note_window_sizes(self);
    g_autofree char *text = tp_layout_to_json(self->layout);
    tp_preference_set("layout", text);
}

void tp_dock_remember(TpDock *self)
{
    g_clear_handle_id(&self->remembering, g_source_remove);
    self->remembering = g_timeout_add_once(REMEMBER_MS, save_layout, self);
}

/* Taking the widgets down and putting them up */

static AdwBin *holder_in(GtkWindow *window)
{
    return ADW_BIN(gtk_widget_get_last_child(adw_window_get_content(ADW_WINDOW(window))));
}

static void take_down(TpDock *self)
{
    for (unsigned i = 0; i < self->panels->len; i++) {
        GtkWidget *widget = tp_dock_widget(self, self->panels->pdata[i]);
        GtkRoot *root = gtk_widget_get_root(widget);
        if (root)
            gtk_root_set_focus(root, NULL);
        if (gtk_widget_get_parent(widget))
            adw_bin_set_child(ADW_BIN(gtk_widget_get_parent(widget)), NULL);
    }
    adw_bin_set_child(ADW_BIN(self), NULL);
    GHashTableIter windows;
    g_hash_table_iter_init(&windows, self->floating);
    for (void *window; g_hash_table_iter_next(&windows, NULL, &window);)
        adw_bin_set_child(holder_in(window), NULL);
}

static GtkWidget *build(TpDock *self, TpLayoutNode *node)
{
    if (!node)
        return g_object_new(ADW_TYPE_STATUS_PAGE, "icon-name", "view-dual-symbolic", "title",
                            "No Panels", "description", "The View menu opens them again.", NULL);
    if (node->tabs)
        return tp_dock_area_new(self, node);
    return tp_dock_split_new(self, node, build(self, node->halves[0]),
                             build(self, node->halves[1]));
}

static void put_up(TpDock *self);

static gboolean on_window_closed(TpDock *self, GtkWindow *window)
{
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    for (unsigned i = 0; i < self->panels->len; i++) {
        if (gtk_widget_get_root(tp_dock_widget(self, self->panels->pdata[i])) == GTK_ROOT(window))
            g_ptr_array_add(held, self->panels->pdata[i]);
    }
    take_down(self);
    for (unsigned i = 0; i < held->len; i++)
        tp_layout_dock(self->layout, held->pdata[i]);
    put_up(self);
    return GDK_EVENT_STOP;
}

static GtkWindow *new_window(TpDock *self, const TpLayoutWindow *place)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(box), adw_header_bar_new());
    gtk_box_append(GTK_BOX(box), g_object_new(ADW_TYPE_BIN, "vexpand", TRUE, NULL));
    GtkWindow *window = g_object_new(ADW_TYPE_WINDOW, "content", box, "default-width", place->width,
                                     "default-height", place->height, NULL);
    gtk_widget_add_css_class(GTK_WIDGET(window), "floating-panels");
    g_signal_connect_swapped(window, "close-request", G_CALLBACK(on_window_closed), self);
    g_signal_connect_swapped(window, "notify::default-width", G_CALLBACK(tp_dock_remember), self);
    g_signal_connect_swapped(window, "notify::default-height", G_CALLBACK(tp_dock_remember), self);
    g_hash_table_insert(self->floating, GUINT_TO_POINTER(place->serial), window);
    g_signal_emit(self, window_signal, 0, window);
    return window;
}

static void destroy_window(void *window)
{
    g_signal_handlers_disconnect_matched(window, G_SIGNAL_MATCH_FUNC, 0, 0, NULL,
                                         (void *)tp_dock_remember, NULL);
    gtk_window_destroy(window);
}

static gboolean is_empty(void *serial, void *window, void *data)
{
    return adw_bin_get_child(holder_in(window)) == NULL;
}

/* Floating windows show for as long as the dock does. */
static void show_windows(TpDock *self, bool shown)
{
    GHashTableIter windows;
    g_hash_table_iter_init(&windows, self->floating);
    for (void *window; g_hash_table_iter_next(&windows, NULL, &window);) {
        if (shown)
            gtk_window_set_transient_for(window, GTK_WINDOW(gtk_widget_get_root(GTK_WIDGET(self))));
        gtk_widget_set_visible(window, shown);
    }
}

static void put_up(TpDock *self)
{
    for (unsigned i = 0; i < self->layout->windows->len; i++) {
        TpLayoutWindow *place = self->layout->windows->pdata[i];
        AdwBin *holder = ADW_BIN(self);
        if (i > 0) {
            GtkWindow *window = window_for(self, place);
            window = window ? window : new_window(self, place);
            bool alone = place->root->tabs && place->root->tabs->len == 1;
            gtk_window_set_title(window, alone ? place->root->front->title : "Panels");
            holder = holder_in(window);
        }
        adw_bin_set_child(holder, build(self, place->root));
    }
    g_hash_table_foreach_remove(self->floating, is_empty, NULL);
    show_windows(self, gtk_widget_get_mapped(GTK_WIDGET(self)));
    tp_dock_remember(self);
}

/* Changes */

static void apply(TpDock *self, TpDockChange change)
{
    GtkWidget *widget = tp_dock_widget(self, change.panel);
    int width = CLAMP(gtk_widget_get_width(widget), 340, MAX_FLOATING_WIDTH);
    int height = CLAMP(gtk_widget_get_height(widget), 400, MAX_FLOATING_HEIGHT);
    take_down(self);
    if (change.kind == TP_DOCK_MOVE) {
        tp_layout_move(self->layout, change.panel, change.other, change.side, change.index);
    } else if (change.kind == TP_DOCK_FLOAT) {
        tp_layout_float(self->layout, change.panel, width, height);
    } else if (change.kind == TP_DOCK_HOME) {
        tp_layout_dock(self->layout, change.panel);
        tp_layout_leaf(self->layout, change.panel)->front = change.panel;
    } else {
        tp_layout_close(self->layout, change.panel);
    }
    put_up(self);
}

static void apply_requested(void *data)
{
    TpDock *self = data;
    self->changing = 0;
    apply(self, self->requested);
}

void tp_dock_request(TpDock *self, TpDockChange change)
{
    if (change.kind == TP_DOCK_STAY || self->changing)
        return;
    self->requested = change;
    self->changing = g_timeout_add_once(0, apply_requested, self);
}

GtkWidget *tp_dock_show(TpDock *self, const char *id)
{
    const TpDockable *panel = tp_layout_panel(self->layout, id);
    if (!panel)
        return NULL;
    if (!tp_layout_leaf(self->layout, panel))
        apply(self, (TpDockChange){TP_DOCK_HOME, panel});
    GtkWidget *widget = tp_dock_widget(self, panel);
    GtkWidget *page = gtk_widget_get_parent(widget);
    GtkNotebook *notebook = GTK_NOTEBOOK(gtk_widget_get_ancestor(page, GTK_TYPE_NOTEBOOK));
    gtk_notebook_set_current_page(notebook, gtk_notebook_page_num(notebook, page));
    if (tp_layout_floats(self->layout, panel) && gtk_widget_get_mapped(GTK_WIDGET(self)))
        gtk_window_present(GTK_WINDOW(gtk_widget_get_root(widget)));
    return adw_bin_get_child(ADW_BIN(widget));
}

void tp_dock_reset(TpDock *self)
{
    take_down(self);
    tp_layout_reset(self->layout);
    put_up(self);
}

void tp_dock_add(TpDock *self, const TpDockable *panel, GtkWidget *widget)
{
    g_ptr_array_add(self->panels, (void *)panel);
    /* When the nearest ancestor with actions changes, GTK 4.8 disables the buttons that use a
     * widget's own. So a panel stays in a holder that has some, and only the holder moves. */
    GtkWidget *holder = adw_bin_new();
    g_autoptr(GSimpleActionGroup) no_actions = g_simple_action_group_new();
    gtk_widget_insert_action_group(holder, "holder", G_ACTION_GROUP(no_actions));
    adw_bin_set_child(ADW_BIN(holder), widget);
    g_hash_table_insert(self->widgets, (void *)panel, g_object_ref_sink(holder));
}

void tp_dock_restore(TpDock *self)
{
    g_autofree char *text = tp_preference("layout");
    g_autoptr(JsonNode) saved = text ? tp_json_from_text(text, -1, NULL) : NULL;
    self->layout = tp_layout_new(self->panels, saved);
    TpLayoutNode *leaf = tp_layout_leaf(self->layout, self->panels->pdata[0]);
    if (leaf)
        leaf->front = self->panels->pdata[0];
    put_up(self);
    g_clear_handle_id(&self->remembering, g_source_remove);
}

/* The widget */

static void map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(tp_dock_parent_class)->map(widget);
    show_windows(TP_DOCK(widget), true);
}

static void unmap(GtkWidget *widget)
{
    TpDock *self = TP_DOCK(widget);
    if (self->remembering) {
        g_source_remove(self->remembering);
        save_layout(self);
    }
    show_windows(self, false);
    GTK_WIDGET_CLASS(tp_dock_parent_class)->unmap(widget);
}

static void dispose(GObject *object)
{
    TpDock *self = TP_DOCK(object);
    if (self->layout)
        take_down(self);
    g_clear_pointer(&self->floating, g_hash_table_unref);
    g_clear_pointer(&self->widgets, g_hash_table_unref);
    g_clear_pointer(&self->layout, tp_layout_free);
    g_clear_pointer(&self->panels, g_ptr_array_unref);
    g_clear_handle_id(&self->changing, g_source_remove);
    g_clear_handle_id(&self->remembering, g_source_remove);
    G_OBJECT_CLASS(tp_dock_parent_class)->dispose(object);
}

static void tp_dock_class_init(TpDockClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->map = map;
    GTK_WIDGET_CLASS(class)->unmap = unmap;
    window_signal = g_signal_new("window-added", TP_TYPE_DOCK, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, GTK_TYPE_WINDOW);
}

static void tp_dock_init(TpDock *self)
{
    self->panels = g_ptr_array_new();
    self->widgets = g_hash_table_new_full(NULL, NULL, NULL, g_object_unref);
    self->floating = g_hash_table_new_full(NULL, NULL, NULL, destroy_window);
}

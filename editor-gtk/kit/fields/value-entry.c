/* A GtkText between two labels, styled as an entry. */
#include "value-entry.h"

#include <math.h>

#define SCRUB_THRESHOLD 4

struct _TpValueEntry {
    GtkWidget parent_instance;
    GtkLabel *prefix;
    GtkEditable *text;
    GtkLabel *suffix;

    char *live;
    char *problem;
    bool has_draft;
    bool showing;  /* the text is being set by us, not typed */
    bool key_held; /* an arrow key is down */

    bool scrubbing;
    double scrub_x;      /* of the pointer, from where it was pressed */
    double scrub_pixels; /* the same, but faster or slower where a modifier was held */
};

enum {
    PROPERTY_PROBLEM = 1,
    PROPERTY_COUNT
};

static GParamSpec *problem_property;
static guint commit_signal;
static guint step_signal;
static guint scrub_signal;

static GtkEditable *get_delegate(GtkEditable *editable)
{
    return ((TpValueEntry *)editable)->text;
}

static void editable_init(GtkEditableInterface *interface)
{
    interface->get_delegate = get_delegate;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TpValueEntry, tp_value_entry, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_EDITABLE, editable_init))

static void set_problem(TpValueEntry *self, const char *problem)
{
    if (g_strcmp0(self->problem, problem) == 0)
        return;
    g_free(self->problem);
    self->problem = g_strdup(problem);
    if (problem)
        gtk_widget_add_css_class(GTK_WIDGET(self), "error");
    else
        gtk_widget_remove_css_class(GTK_WIDGET(self), "error");
    g_object_notify_by_pspec(G_OBJECT(self), problem_property);
}

static void show_live(TpValueEntry *self)
{
    const char *shown = gtk_editable_get_text(self->text);
    if (g_str_equal(shown, self->live))
        return;

    /* Someone who selected everything is about to type over it, whatever it is by then. */
    int start;
    int end;
    bool selected = gtk_editable_get_selection_bounds(self->text, &start, &end);
    if (selected && start == 0 && end == g_utf8_strlen(shown, -1))
        end = -1;

    self->showing = true;
    if (selected && start == 0) {
        /* Never without a selection: X11 reports the end of one late, and GTK then drops the next.
         */
        int length = 0;
        gtk_editable_insert_text(self->text, self->live, -1, &length);
        gtk_editable_delete_text(self->text, length, -1);
    } else {
        gtk_editable_set_text(self->text, self->live);
    }
    self->showing = false;
    if (gtk_widget_is_focus(GTK_WIDGET(self->text)))
        gtk_editable_select_region(self->text, start, end);
}

void tp_value_entry_show(TpValueEntry *self, const char *live_text)
{
    g_free(self->live);
    self->live = g_strdup(live_text);
    if (!self->has_draft)
        show_live(self);
}

const char *tp_value_entry_problem(TpValueEntry *self)
{
    return self->problem;
}

bool tp_value_entry_drop_draft(TpValueEntry *self)
{
    bool had_draft = self->has_draft;
    self->has_draft = false;
    set_problem(self, NULL);
    show_live(self);
    return had_draft;
}

void tp_value_entries_drop_drafts(GtkWidget *widget)
{
    if (TP_IS_VALUE_ENTRY(widget)) {
        tp_value_entry_drop_draft(TP_VALUE_ENTRY(widget));
        return;
    }
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        tp_value_entries_drop_drafts(child);
}

bool tp_value_entry_commit(TpValueEntry *self)
{
    if (!self->has_draft)
        return true;
    g_autofree char *draft = g_strdup(gtk_editable_get_text(self->text));
    g_autofree char *problem = NULL;
    g_signal_emit(self, commit_signal, 0, draft, &problem);
    if (problem)
        set_problem(self, problem);
    else
        tp_value_entry_drop_draft(self);
    return problem == NULL;
}

TpValueEntry *tp_value_entry_focused(GtkWindow *window)
{
    GtkWidget *focus = gtk_window_get_focus(window);
    return focus ? (TpValueEntry *)gtk_widget_get_ancestor(focus, TP_TYPE_VALUE_ENTRY) : NULL;
}

static void on_changed(TpValueEntry *self)
{
    if (!self->showing)
        self->has_draft = true;
}

static void on_activate(TpValueEntry *self)
{
    if (tp_value_entry_commit(self))
        gtk_editable_select_region(self->text, 0, -1);
}

static void on_leave(TpValueEntry *self)
{
    self->key_held = false;
    /* Turning to another window, to copy the rest of a value say, is not the end of typing. */
    GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
    if (!GTK_IS_WINDOW(root) || !gtk_window_is_active(GTK_WINDOW(root)))
        return;
    tp_value_entry_commit(self);
    gtk_editable_set_position(self->text, 0);
}

static gboolean on_key_pressed(TpValueEntry *self, guint key, guint code, GdkModifierType state)
{
    if (key == GDK_KEY_Escape)
        return tp_value_entry_drop_draft(self);
    if (key != GDK_KEY_Up && key != GDK_KEY_Down)
        return FALSE;
    if (!g_signal_has_handler_pending(self, step_signal, 0, FALSE))
        return FALSE;
    int steps = (key == GDK_KEY_Up ? 1 : -1) * (state & GDK_SHIFT_MASK ? 10 : 1);
    if (tp_value_entry_commit(self))
        g_signal_emit(self, step_signal, 0, steps, (gboolean)self->key_held);
    self->key_held = true;
    return TRUE;
}

static void on_key_released(TpValueEntry *self)
{
    self->key_held = false;
}

static void on_scrub_begin(TpValueEntry *self, double x, double y, GtkGesture *drag)
{
    GtkAllocation text;
    gtk_widget_get_allocation(GTK_WIDGET(self->text), &text);
    bool types = gtk_widget_is_focus(GTK_WIDGET(self->text)) && x >= text.x;
    gtk_gesture_set_state(drag, types ? GTK_EVENT_SEQUENCE_DENIED : GTK_EVENT_SEQUENCE_CLAIMED);
    self->scrubbing = false;
    self->scrub_x = types ? NAN : 0;
    self->scrub_pixels = 0;
}

static void on_scrub_update(TpValueEntry *self, double x, double y, GtkEventController *drag)
{
    bool first = !self->scrubbing;
    if (isnan(self->scrub_x) || (first && fabs(x) < SCRUB_THRESHOLD))
        return;
    if (first)
        tp_value_entry_drop_draft(self);
    GdkModifierType keys = gtk_event_controller_get_current_event_state(drag);
    double speed = keys & GDK_SHIFT_MASK ? 10 : keys & GDK_CONTROL_MASK ? 0.1 : 1;
    self->scrubbing = true;
    self->scrub_pixels += (x - self->scrub_x) * speed;
    self->scrub_x = x;
    g_signal_emit(self, scrub_signal, 0, self->scrub_pixels, (gboolean)first);
}

static void on_scrub_end(TpValueEntry *self)
{
    if (!self->scrubbing && !isnan(self->scrub_x)) {
        gtk_widget_grab_focus(GTK_WIDGET(self->text));
        gtk_editable_select_region(self->text, 0, -1);
    }
    self->scrubbing = false;
}

static void show_scrub_cursor(TpValueEntry *self)
{
    GtkWidget *text = GTK_WIDGET(self->text);
    gtk_widget_set_cursor_from_name(text, gtk_widget_has_focus(text) ? "text" : "ew-resize");
}

void tp_value_entry_allow_scrubbing(TpValueEntry *self)
{
    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(drag), GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(on_scrub_begin), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(on_scrub_update), self);
    g_signal_connect_swapped(drag, "drag-end", G_CALLBACK(on_scrub_end), self);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(drag));
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "ew-resize");
    g_signal_connect_object(self->text, "notify::has-focus", G_CALLBACK(show_scrub_cursor), self,
                            G_CONNECT_SWAPPED);
    show_scrub_cursor(self);
}

static gboolean grab_focus(GtkWidget *widget)
{
    return gtk_widget_grab_focus(GTK_WIDGET(TP_VALUE_ENTRY(widget)->text));
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *property)
{
    if (!gtk_editable_delegate_set_property(object, id, value, property))
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, property);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    if (id == PROPERTY_PROBLEM)
        g_value_set_string(value, TP_VALUE_ENTRY(object)->problem);
    else if (!gtk_editable_delegate_get_property(object, id, value, property))
        G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, property);
}

static void dispose(GObject *object)
{
    TpValueEntry *self = TP_VALUE_ENTRY(object);
    if (self->text)
        gtk_editable_finish_delegate(GTK_EDITABLE(self));
    gtk_widget_dispose_template(GTK_WIDGET(self), TP_TYPE_VALUE_ENTRY);
    g_clear_pointer(&self->live, g_free);
    g_clear_pointer(&self->problem, g_free);
    G_OBJECT_CLASS(tp_value_entry_parent_class)->dispose(object);
}

static void tp_value_entry_class_init(TpValueEntryClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->dispose = dispose;

    problem_property = g_param_spec_string("problem", NULL, NULL, NULL, G_PARAM_READABLE);
    g_object_class_install_property(object_class, PROPERTY_PROBLEM, problem_property);
    gtk_editable_install_properties(object_class, PROPERTY_COUNT);
    commit_signal = g_signal_new("commit", TP_TYPE_VALUE_ENTRY, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_STRING, 1, G_TYPE_STRING);
    step_signal = g_signal_new("step", TP_TYPE_VALUE_ENTRY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 2, G_TYPE_INT, G_TYPE_BOOLEAN);
    scrub_signal = g_signal_new("scrub", TP_TYPE_VALUE_ENTRY, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE, G_TYPE_BOOLEAN);

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->grab_focus = grab_focus;
    gtk_widget_class_set_css_name(widget_class, "entry");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_TEXT_BOX);
    gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BOX_LAYOUT);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/kit/fields/value-entry.ui");
    gtk_widget_class_bind_template_child(widget_class, TpValueEntry, prefix);
    gtk_widget_class_bind_template_child(widget_class, TpValueEntry, text);
    gtk_widget_class_bind_template_child(widget_class, TpValueEntry, suffix);
    gtk_widget_class_bind_template_callback(widget_class, on_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
    gtk_widget_class_bind_template_callback(widget_class, on_leave);
    gtk_widget_class_bind_template_callback(widget_class, on_key_pressed);
    gtk_widget_class_bind_template_callback(widget_class, on_key_released);
}

static void tp_value_entry_init(TpValueEntry *self)
{
    self->live = g_strdup("");
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_editable_init_delegate(GTK_EDITABLE(self));
}

static void set_side_label(GtkLabel *label, const char *text)
{
    gtk_label_set_text(label, text ? text : "");
    gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

TpValueEntry *tp_value_entry_new(const char *name, const char *prefix, const char *suffix)
{
    TpValueEntry *self = g_object_new(TP_TYPE_VALUE_ENTRY, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    set_side_label(self->prefix, prefix);
    set_side_label(self->suffix, suffix);
    return self;
}

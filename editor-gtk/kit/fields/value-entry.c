/* A GtkText between two labels, styled as an entry. */
#include "value-entry.h"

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
};

enum {
    PROPERTY_PROBLEM = 1,
    PROPERTY_COUNT
};

static GParamSpec *problem_property;
static guint commit_signal;
static guint step_signal;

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

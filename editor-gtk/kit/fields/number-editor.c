/* Numbers, vectors and rectangles: an entry for each part, and a slider for a lone number whose
 * range is short enough to aim in. */
#include "kinds.h"

#include <tephra/json.h>

#define MAX_PARTS 4
#define MAX_SLIDER_RANGE 360

struct _TpNumberEditor {
    TpFieldEditor parent_instance;
    unsigned parts;
    TpValueEntry *entries[MAX_PARTS];
    GtkRange *slider; /* may be NULL */
    double scrubbed_from;
};

G_DEFINE_FINAL_TYPE(TpNumberEditor, tp_number_editor, TP_TYPE_FIELD_EDITOR)

typedef struct {
    const char *name;
    const char *prefix;
} Part;

static const Part vector_parts[] = {{"x", "X"}, {"y", "Y"}, {"z", "Z"}, {"w", "W"}};
static const Part rect_parts[] = {{"x", "X"}, {"y", "Y"}, {"width", "W"}, {"height", "H"}};
static const Part size_parts[] = {{"x", "W"}, {"y", "H"}, {"z", "D"}};
static const Part range_parts[] = {{"least", "MIN"}, {"most", "MAX"}};

static const Part *parts_of(const TpField *field)
{
    bool is_pair = tp_kind_parts(field->kind) == 2;
    if (field->kind == TP_KIND_RECT)
        return rect_parts;
    if (is_pair && field->control == TP_CONTROL_RANGE)
        return range_parts;
    bool is_size = g_str_equal(field->name, "size") || g_str_has_suffix(field->name, "Size");
    return is_size && field->kind != TP_KIND_VEC4 ? size_parts : vector_parts;
}

static JsonNode *get_part(TpNumberEditor *self, unsigned part)
{
    JsonNode *value = tp_field_editor_value(TP_FIELD_EDITOR(self));
    return self->parts == 1 ? value : tp_array_item(value, part);
}

static void edit_part(TpNumberEditor *self, unsigned part, JsonNode *number, const char *merge)
{
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    if (self->parts == 1)
        tp_field_editor_edit(editor, number, merge);
    else
        tp_field_editor_edit_part(editor, part, number, merge);
}

static unsigned part_of(TpNumberEditor *self, TpValueEntry *entry)
{
    unsigned part = 0;
    while (self->entries[part] != entry)
        part++;
    return part;
}

static char *on_commit(TpValueEntry *entry, const char *text, TpNumberEditor *self)
{
    g_autoptr(GError) error = NULL;
    JsonNode *number = tp_number_parse(tp_field_editor_field(TP_FIELD_EDITOR(self)), text, &error);
    if (!number)
        return g_strdup(error->message);
    edit_part(self, part_of(self, entry), number, NULL);
    return NULL;
}

/* Dividing last gives the double nearest to 0.07, where 7 * 0.01 does not. */
static double round_to(double number, double precision)
{
    return round(number / precision) / round(1 / precision);
}

static void on_step(TpValueEntry *entry, int steps, gboolean repeat, TpNumberEditor *self)
{
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    const TpField *field = tp_field_editor_field(editor);
    unsigned part = part_of(self, entry);
    double number;
    if (!tp_json_number(get_part(self, part), &number, NULL))
        return;
    if (!repeat)
        tp_field_editor_begin_gesture(editor);
    number = round_to(number + steps * tp_number_step(field), 1e-6);
    edit_part(self, part, tp_number_nearest(field, number), tp_field_editor_gesture(editor));
}

static void on_scrub(TpValueEntry *entry, double pixels, gboolean first, TpNumberEditor *self)
{
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    const TpField *field = tp_field_editor_field(editor);
    unsigned part = part_of(self, entry);
    if (first) {
        tp_field_editor_begin_gesture(editor);
        self->scrubbed_from = 0;
        tp_json_number(get_part(self, part), &self->scrubbed_from, NULL);
    }
    double number = round_to(self->scrubbed_from + tp_number_scrub(field, pixels), 1e-6);
    edit_part(self, part, tp_number_nearest(field, number), tp_field_editor_gesture(editor));
}

static void on_slide(TpNumberEditor *self)
{
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    const TpField *field = tp_field_editor_field(editor);
    double number = round_to(gtk_range_get_value(self->slider), tp_number_step(field));
    edit_part(self, 0, tp_number_nearest(field, number), tp_field_editor_gesture(editor));
}

static gboolean on_slider_event(TpFieldEditor *editor, GdkEvent *event)
{
    GdkEventType type = gdk_event_get_event_type(event);
    if (type == GDK_BUTTON_PRESS || type == GDK_TOUCH_BEGIN || type == GDK_KEY_RELEASE)
        tp_field_editor_begin_gesture(editor);
    return FALSE;
}

/* The wheel scrolls the form, and must not change the values that pass under the pointer. */
static void ignore_wheel(GtkWidget *widget)
{
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
    for (unsigned i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GtkEventController) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_EVENT_CONTROLLER_SCROLL(controller))
            gtk_event_controller_set_propagation_phase(controller, GTK_PHASE_NONE);
    }
}

static GtkWidget *build_slider(TpNumberEditor *self, double min, double max)
{
    TpFieldEditor *editor = TP_FIELD_EDITOR(self);
    GtkWidget *slider = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, min, max,
                                                 tp_number_step(tp_field_editor_field(editor)));
    self->slider = GTK_RANGE(slider);
    tp_field_editor_name_control(editor, slider, "slider");
    ignore_wheel(slider);
    g_signal_connect_object(slider, "value-changed", G_CALLBACK(on_slide), self, G_CONNECT_SWAPPED);

    GtkEventController *events = gtk_event_controller_legacy_new();
    gtk_event_controller_set_propagation_phase(events, GTK_PHASE_CAPTURE);
    g_signal_connect_object(events, "event", G_CALLBACK(on_slider_event), self, G_CONNECT_SWAPPED);
    gtk_widget_add_controller(slider, events);
    return slider;
}

static GtkWidget *build(TpFieldEditor *editor)
{
    TpNumberEditor *self = TP_NUMBER_EDITOR(editor);
    const TpField *field = tp_field_editor_field(editor);
    const Part *parts = parts_of(field);
    self->parts = tp_kind_parts(field->kind);
    unsigned columns = self->parts == 4 ? 2 : self->parts;
    /* Three in a row, with their units, would widen the panel. */
    bool has_room = columns < 3 || g_strcmp0(field->unit, "°") == 0;

    GtkGrid *grid = g_object_new(GTK_TYPE_GRID, "column-homogeneous", TRUE, "column-spacing", 4,
                                 "row-spacing", 4, NULL);
    for (unsigned i = 0; i < self->parts; i++) {
        Part part = self->parts > 1 ? parts[i] : (Part){0};
        TpValueEntry *entry = tp_field_editor_new_entry(editor, part.name, part.prefix,
                                                        has_room ? field->unit : NULL);
        gtk_widget_set_tooltip_text(GTK_WIDGET(entry), has_room ? NULL : field->unit);
        if (part.name)
            gtk_widget_add_css_class(GTK_WIDGET(entry), part.name);
        g_signal_connect_object(entry, "commit", G_CALLBACK(on_commit), self, 0);
        g_signal_connect_object(entry, "step", G_CALLBACK(on_step), self, 0);
        g_signal_connect_object(entry, "scrub", G_CALLBACK(on_scrub), self, 0);
        tp_value_entry_allow_scrubbing(entry);
        gtk_grid_attach(grid, GTK_WIDGET(entry), i % columns, i / columns, 1, 1);
        self->entries[i] = entry;
    }

    double min;
    double max;
    tp_field_range(field, &min, &max);
    if (self->parts == 1 && min < max && max - min <= MAX_SLIDER_RANGE)
        gtk_grid_attach(grid, build_slider(self, min, max), 1, 0, 1, 1);
    return GTK_WIDGET(grid);
}

static void show(TpFieldEditor *editor, JsonNode *value)
{
    TpNumberEditor *self = TP_NUMBER_EDITOR(editor);
    for (unsigned i = 0; i < self->parts; i++) {
        g_autofree char *text = tp_number_text(tp_field_editor_field(editor), get_part(self, i));
        tp_value_entry_show(self->entries[i],
                            tp_field_editor_is_mixed(editor, i) ? TP_MIXED_TEXT : text);
    }
    double number;
    if (self->slider && tp_json_number(value, &number, NULL))
        gtk_range_set_value(self->slider, number);
}

static void tp_number_editor_class_init(TpNumberEditorClass *class)
{
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
}

static void tp_number_editor_init(TpNumberEditor *self)
{
}

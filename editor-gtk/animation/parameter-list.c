#include "parameter-list.h"

#include "animated.h"
#include "kit/questions.h"
#include "side-parts.h"

#define VALUE_WIDTH 76

struct _TpParameterList {
    GtkBox parent_instance;
    TpItemFile *file;
    JsonNode *running;
    GtkLabel *title;
    GtkBox *rows;
    char *shape;       /* the names and types that the rows are for */
    GPtrArray *names;  /* the editors of each row */
    GPtrArray *values; /* for a trigger, its button */
};

G_DEFINE_FINAL_TYPE(TpParameterList, tp_parameter_list, GTK_TYPE_BOX)

static const GPtrArray *parameters_of(TpParameterList *self)
{
    static const GPtrArray none;
    const TpMachine *machine = tp_item_file_item(self->file);
    return machine ? machine->parameters : &none;
}

/* Edits */

static void set_member(TpParameterList *self, unsigned index, const char *name, JsonNode *value,
                       const char *merge)
{
    JsonArray *edits = json_array_new();
    tp_edits_add(edits, "set", "to", tp_node_member(name, json_node_copy(value)), "parameters/%u",
                 index);
    tp_item_file_edit(self->file, edits, "Change a parameter", merge);
}

static void on_name_edited(TpFieldEditor *editor, JsonNode *value, const char *merge,
                           TpParameterList *self)
{
    set_member(self, tp_side_index(editor), "name", value, NULL);
}

/* `value` is NULL to set a trigger. */
static void set_running_value(TpParameterList *self, unsigned index, JsonNode *value)
{
    const TpMachineParameter *parameter = parameters_of(self)->pdata[index];
    g_autoptr(JsonObject) arguments = tp_object(
        "id", tp_node_text(tp_answer_text(self->running, "id")), "parameter",
        tp_node_text(parameter->name), "value", value ? json_node_copy(value) : NULL, NULL);
    tp_connection_send(tp_item_file_connection(self->file), "animator.set", arguments, NULL, NULL);
}

static void on_value_edited(TpFieldEditor *editor, JsonNode *value, const char *merge,
                            TpParameterList *self)
{
    if (self->running)
        set_running_value(self, tp_side_index(editor), value);
    else
        set_member(self, tp_side_index(editor), "value", value, merge);
}

static void on_triggered(TpParameterList *self, GtkWidget *button)
{
    set_running_value(self, tp_side_index(button), NULL);
}

static void on_remove(TpParameterList *self, GtkWidget *button)
{
    JsonArray *edits = json_array_new();
    tp_edits_add(edits, "remove", NULL, NULL, "parameters/%u", tp_side_index(button));
    tp_item_file_edit(self->file, edits, "Remove a parameter", NULL);
}

static void add_parameter(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpParameterList *self = TP_PARAMETER_LIST(widget);
    const char *type = g_variant_get_string(parameter, NULL);
    g_autofree char *name = g_strdup(type);
    for (unsigned count = 2; tp_machine_find(parameters_of(self), name) >= 0; count++) {
        g_free(name);
        name = g_strdup_printf("%s%u", type, count);
    }
    JsonArray *edits = json_array_new();
    JsonObject *item = tp_object("name", tp_node_text(name), "type", tp_node_text(type), NULL);
    tp_edits_add(edits, "add", "item", tp_node_object(item), "parameters");
    tp_item_file_edit(self->file, edits, "Add a parameter", NULL);
}

/* Rows */

static void add_row(TpParameterList *self, const TpMachineParameter *parameter)
{
    static const TpField fields[] = {
        [TP_PARAMETER_NUMBER] = {"value", TP_KIND_FLOAT, .count = 1, .min = -INFINITY,
                                 .max = INFINITY},
        [TP_PARAMETER_BOOL] = {"value", TP_KIND_BOOL, .count = 1},
    };
    GHashTable *offers = tp_connection_offers(tp_item_file_connection(self->file));
    GtkBox *row = tp_side_row(self->rows, self->values->len);
    g_autofree char *name = g_strconcat("Name of ", parameter->name, NULL);
    g_autofree char *value = g_strconcat("Value of ", parameter->name, NULL);
    g_autofree char *removal = g_strconcat("Remove ", parameter->name, NULL);
    g_ptr_array_add(self->names,
                    tp_side_editor(row, tp_type_find_field(parameter->item.schema->type, "name"),
                                   name, offers, G_CALLBACK(on_name_edited), self));
    GtkWidget *control = NULL;
    if (parameter->type == TP_PARAMETER_TRIGGER) {
        g_autofree char *trigger = g_strconcat("Trigger ", parameter->name, NULL);
        control =
            tp_side_button(row, "media-record-symbolic", trigger, G_CALLBACK(on_triggered), self);
        g_object_set(control, "label", "Trigger", "has-frame", TRUE, NULL);
        tp_set_accessible_name(control, trigger);
    } else {
        control = GTK_WIDGET(tp_side_editor(row, &fields[parameter->type], value, offers,
                                            G_CALLBACK(on_value_edited), self));
    }
    g_object_set(control, "hexpand", FALSE, "width-request", VALUE_WIDTH, NULL);
    g_ptr_array_add(self->values, control);
    tp_side_button(row, "list-remove-symbolic", removal, G_CALLBACK(on_remove), self);
}

static void fit_rows(TpParameterList *self)
{
    const GPtrArray *parameters = parameters_of(self);
    g_autoptr(GString) shape = g_string_new(NULL);
    for (guint i = 0; i < parameters->len; i++) {
        const TpMachineParameter *parameter = parameters->pdata[i];
        g_string_append_printf(shape, "%u %s\n", parameter->type, parameter->name);
    }
    if (g_strcmp0(shape->str, self->shape) == 0)
        return;
    g_free(self->shape);
    self->shape = g_strdup(shape->str);
    tp_side_clear(self->rows);
    g_ptr_array_set_size(self->names, 0);
    g_ptr_array_set_size(self->values, 0);
    for (guint i = 0; i < parameters->len; i++)
        add_row(self, parameters->pdata[i]);
}

static double value_of(TpParameterList *self, const TpMachineParameter *parameter)
{
    JsonNode *animator = tp_component_of(self->running, "Animator");
    JsonNode *names = tp_json_member(animator, "parameters");
    double value = tp_parameter_initial(parameter);
    for (unsigned i = 0; i < tp_array_length(names); i++) {
        if (g_strcmp0(tp_json_string(tp_array_item(names, i)), parameter->name) == 0)
            tp_json_number(tp_array_item(tp_json_member(animator, "values"), i), &value, NULL);
    }
    return value;
}

static void show_values(TpParameterList *self)
{
    const GPtrArray *parameters = parameters_of(self);
    gtk_label_set_text(self->title, self->running ? "Parameters, live" : "Parameters");
    for (guint i = 0; i < parameters->len; i++) {
        const TpMachineParameter *parameter = parameters->pdata[i];
        double value = value_of(self, parameter);
        g_autoptr(JsonNode) name = tp_node_text(parameter->name);
        g_autoptr(JsonNode) node = parameter->type == TP_PARAMETER_NUMBER
                                       ? tp_node_number(value)
                                       : json_node_init_boolean(json_node_alloc(), value != 0);
        tp_field_editor_set_value(self->names->pdata[i], name);
        if (parameter->type != TP_PARAMETER_TRIGGER) {
            tp_field_editor_set_value(self->values->pdata[i], node);
            continue;
        }
        gtk_widget_set_sensitive(self->values->pdata[i], self->running != NULL);
        if (value != 0)
            gtk_widget_add_css_class(self->values->pdata[i], "suggested-action");
        else
            gtk_widget_remove_css_class(self->values->pdata[i], "suggested-action");
    }
}

static void update(TpParameterList *self)
{
    fit_rows(self);
    show_values(self);
}

void tp_parameter_list_set_running(TpParameterList *self, JsonNode *entity)
{
    g_autoptr(JsonNode) old = self->running;
    self->running = entity ? json_node_ref(entity) : NULL;
    if (old || entity)
        update(self);
}

/* The widget */

static void finalize(GObject *object)
{
    TpParameterList *self = TP_PARAMETER_LIST(object);
    g_object_unref(self->file);
    g_clear_pointer(&self->running, json_node_unref);
    g_ptr_array_unref(self->names);
    g_ptr_array_unref(self->values);
    g_free(self->shape);
    G_OBJECT_CLASS(tp_parameter_list_parent_class)->finalize(object);
}

static void tp_parameter_list_class_init(TpParameterListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "parameters.add", "s", add_parameter);
}

static void tp_parameter_list_init(TpParameterList *self)
{
    self->names = g_ptr_array_new();
    self->values = g_ptr_array_new();
    g_autoptr(GMenu) types = g_menu_new();
    g_menu_append(types, "_Number", "parameters.add::number");
    g_menu_append(types, "_Bool", "parameters.add::bool");
    g_menu_append(types, "_Trigger", "parameters.add::trigger");
    GtkWidget *add =
        g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "list-add-symbolic", "has-frame", FALSE,
                     "menu-model", types, "tooltip-text", "Add a Parameter", NULL);
    tp_set_accessible_name(add, "Add a parameter");
    gtk_box_append(tp_side_heading(GTK_BOX(self), "Parameters", &self->title), add);
    self->rows = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 4));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->rows));
    gtk_widget_add_css_class(GTK_WIDGET(self), "side-forms");
}

TpParameterList *tp_parameter_list_new(TpItemFile *file)
{
    TpParameterList *self =
        g_object_new(TP_TYPE_PARAMETER_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    self->file = g_object_ref(file);
    g_signal_connect_object(file, "loaded", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    return self;
}

#include "machine-details.h"

#include "kit/fields/form.h"
#include "side-parts.h"
#include "state-graph.h"

/* The sort under which a condition's editor is offered the parameters. */
#define PARAMETER "parameter"
#define CONDITION_FIELDS 3

struct _TpMachineDetails {
    GtkBox parent_instance;
    TpItemFile *file;
    const TpItem *item;
    guint index; /* in its list */

    GHashTable *offers; /* the parameters' names */
    char *shape;        /* says what the widgets are for; they are made again when it changes */
    GtkLabel *title;
    TpForm *form;
    GtkWidget *earlier, *later, *add;
    GPtrArray *editors; /* CONDITION_FIELDS for each condition; NULL for a value that it lacks */
};

G_DEFINE_FINAL_TYPE(TpMachineDetails, tp_machine_details, GTK_TYPE_BOX)

static guint moved_signal;

static const TpMachine *machine_of(TpMachineDetails *self)
{
    return tp_item_file_item(self->file);
}

/* NULL for a state. */
static const TpMachineTransition *transition_of(TpMachineDetails *self)
{
    return self->item && self->item->schema == &tp_machine_transition_schema
               ? (const TpMachineTransition *)self->item
               : NULL;
}

/* Edits */

static void on_form_edited(TpMachineDetails *self, const char *name, JsonNode *value,
                           const char *merge)
{
    JsonArray *edits = json_array_new();
    tp_edits_add(edits, "set", "to", tp_node_member(name, json_node_copy(value)), "%s/%u",
                 transition_of(self) ? "transitions" : "states", self->index);
    tp_item_file_edit(self->file, edits,
                      transition_of(self) ? "Change a transition" : "Change a state", merge);
    g_autofree char *id = g_str_equal(name, "name") ? tp_state_id(tp_json_string(value)) : NULL;
    if (id)
        g_signal_emit(self, moved_signal, 0, id);
}

static bool is_number(const TpMachine *machine, const char *name)
{
    int index = tp_machine_find(machine->parameters, name);
    return index >= 0 &&
           ((TpMachineParameter *)machine->parameters->pdata[index])->type == TP_PARAMETER_NUMBER;
}

/* With the first test that suits it. */
static JsonNode *condition_on(const TpMachine *machine, const char *parameter)
{
    return tp_node_object(tp_object("parameter", tp_node_text(parameter), "test",
                                    tp_node_text(is_number(machine, parameter) ? "above" : "set"),
                                    "value", tp_node_number(0), NULL));
}

static void on_condition_edited(TpFieldEditor *editor, JsonNode *value, const char *merge,
                                TpMachineDetails *self)
{
    const char *name = tp_field_editor_field(editor)->name;
    JsonNode *members = g_str_equal(name, PARAMETER)
                            ? condition_on(machine_of(self), tp_json_string(value))
                            : tp_node_member(name, json_node_copy(value));
    JsonArray *edits = json_array_new();
    tp_edits_add(edits, "set", "to", members, "transitions/%u/conditions/%u", self->index,
                 tp_side_index(editor));
    tp_item_file_edit(self->file, edits, "Change a condition", merge);
}

static void set_exit_time(TpMachineDetails *self, JsonArray *edits, double time)
{
    tp_edits_add(edits, "set", "to", tp_node_member("exitTime", tp_node_number(time)),
                 "transitions/%u", self->index);
}

/* A transition needs a condition or an exit time. The end of the clip stands in for as long as it
 * has neither. */
static void on_add_condition(TpMachineDetails *self)
{
    const TpMachineTransition *transition = transition_of(self);
    const GPtrArray *parameters = machine_of(self)->parameters;
    const TpMachineParameter *parameter = parameters->pdata[parameters->len - 1];
    JsonArray *edits = json_array_new();
    tp_edits_add(edits, "add", "item", condition_on(machine_of(self), parameter->name),
                 "transitions/%u/conditions", self->index);
    if (transition->conditions->len == 0 && transition->exit_time == 1)
        set_exit_time(self, edits, 0);
    tp_item_file_edit(self->file, edits, "Add a condition", NULL);
}

static void on_remove_condition(TpMachineDetails *self, GtkWidget *button)
{
    const TpMachineTransition *transition = transition_of(self);
    JsonArray *edits = json_array_new();
    tp_edits_add(edits, "remove", NULL, NULL, "transitions/%u/conditions/%u", self->index,
                 tp_side_index(button));
    if (transition->conditions->len == 1 && transition->exit_time == 0)
        set_exit_time(self, edits, 1);
    tp_item_file_edit(self->file, edits, "Remove a condition", NULL);
}

/* The next transition that way which leaves the same state, or -1. */
static int rival(TpMachineDetails *self, int way)
{
    const GPtrArray *all = machine_of(self)->transitions;
    for (int i = (int)self->index + way; i >= 0 && i < (int)all->len; i += way) {
        if (g_str_equal(((TpMachineTransition *)all->pdata[i])->from, transition_of(self)->from))
            return i;
    }
    return -1;
}

static void on_reorder(TpMachineDetails *self, GtkWidget *button)
{
    int index = rival(self, button == self->earlier ? -1 : 1);
    JsonArray *edits = json_array_new();
    tp_edits_add(edits, "move", "index", tp_node_number(index), "transitions/%u", self->index);
    tp_item_file_edit(self->file, edits, "Reorder transitions", NULL);
    g_autofree char *id = tp_transition_id((unsigned)index);
    g_signal_emit(self, moved_signal, 0, id);
}

/* Widgets */

static void add_condition_row(TpMachineDetails *self, unsigned index, bool compares)
{
    static const TpField fields[] = {
        {PARAMETER, TP_KIND_STRING, .count = 1, .initial_text = "any", .asset = PARAMETER},
        {"test", TP_KIND_ENUM, .count = 1, .choices = "above|below|atLeast|atMost|equal|unequal"},
        {"value", TP_KIND_FLOAT, .count = 1, .min = -INFINITY, .max = INFINITY},
        {"test", TP_KIND_ENUM, .count = 1, .choices = "set|unset"},
    };
    const TpField *shown[] = {&fields[0], &fields[compares ? 1 : 3], compares ? &fields[2] : NULL};
    GtkBox *row = tp_side_row(GTK_BOX(self), index);
    for (size_t i = 0; i < CONDITION_FIELDS; i++) {
        g_autofree char *name =
            shown[i] ? g_strdup_printf("Condition %u %s", index + 1, shown[i]->name) : NULL;
        g_ptr_array_add(self->editors, name ? tp_side_editor(row, shown[i], name, self->offers,
                                                             G_CALLBACK(on_condition_edited), self)
                                            : NULL);
    }
    g_autofree char *removal = g_strdup_printf("Remove condition %u", index + 1);
    tp_side_button(row, "list-remove-symbolic", removal, G_CALLBACK(on_remove_condition), self);
}

static void add_form(TpMachineDetails *self, const char *subject, const char *omit)
{
    GHashTable *offers = tp_connection_offers(tp_item_file_connection(self->file));
    self->form = tp_form_new(&(TpFormOptions){self->item->schema->type, subject, offers, omit});
    g_signal_connect_object(self->form, "edited", G_CALLBACK(on_form_edited), self,
                            G_CONNECT_SWAPPED);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->form));
}

static void add_hint(TpMachineDetails *self, const char *text)
{
    GtkWidget *hint = g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "xalign", 0.0f,
                                   "max-width-chars", 1, NULL);
    gtk_widget_add_css_class(hint, "hint");
    gtk_box_append(GTK_BOX(self), hint);
}

static void build_transition(TpMachineDetails *self, const TpMachineTransition *transition)
{
    GtkBox *heading = tp_side_heading(GTK_BOX(self), "", &self->title);
    self->earlier =
        tp_side_button(heading, "go-up-symbolic", "Try it earlier", G_CALLBACK(on_reorder), self);
    self->later =
        tp_side_button(heading, "go-down-symbolic", "Try it later", G_CALLBACK(on_reorder), self);
    add_form(self, "Transition",
             g_str_equal(transition->from, TP_ANY_STATE) ? "from|to" : "from|to|restarts");
    self->add =
        tp_side_button(tp_side_heading(GTK_BOX(self), "Conditions", NULL), "list-add-symbolic",
                       "Add a condition", G_CALLBACK(on_add_condition), self);
    for (guint i = 0; i < transition->conditions->len; i++)
        add_condition_row(self, i,
                          ((TpMachineCondition *)transition->conditions->pdata[i])->test >=
                              TP_TEST_ABOVE);
    gtk_widget_set_sensitive(self->add, machine_of(self)->parameters->len > 0);
    if (machine_of(self)->parameters->len == 0)
        add_hint(self, "A condition tests a parameter. Add one first.");
}

static char *describe_shape(TpMachineDetails *self)
{
    const TpMachineTransition *transition = transition_of(self);
    GString *shape = g_string_new(self->item ? self->item->schema->noun : "");
    g_string_append_printf(shape, " %u", self->index);
    if (!transition)
        return g_string_free(shape, FALSE);
    g_string_append_printf(shape, " %d %s ", machine_of(self)->parameters->len > 0,
                           transition->from);
    for (guint i = 0; i < transition->conditions->len; i++) {
        const TpMachineCondition *condition = transition->conditions->pdata[i];
        g_string_append_c(shape, condition->test >= TP_TEST_ABOVE ? 'n' : 'b');
    }
    return g_string_free(shape, FALSE);
}

static void fit_widgets(TpMachineDetails *self)
{
    g_autofree char *shape = describe_shape(self);
    if (g_strcmp0(shape, self->shape) == 0)
        return;
    g_free(self->shape);
    self->shape = g_steal_pointer(&shape);
    tp_side_clear(GTK_BOX(self));
    g_ptr_array_set_size(self->editors, 0);
    if (transition_of(self)) {
        build_transition(self, transition_of(self));
    } else if (self->item) {
        tp_side_heading(GTK_BOX(self), "State", NULL);
        add_form(self, "State", "position");
    } else {
        add_hint(self, "Drag from the dot at a state’s end to another state to make a transition. "
                       "Drop a clip to make a state of it.");
    }
}

static void offer_parameters(TpMachineDetails *self)
{
    const GPtrArray *parameters = machine_of(self)->parameters;
    GtkStringList *offer = g_hash_table_lookup(self->offers, PARAMETER);
    g_autofree const char **names = g_new0(const char *, parameters->len + 1);
    for (guint i = 0; i < parameters->len; i++)
        names[i] = ((TpMachineParameter *)parameters->pdata[i])->name;
    gtk_string_list_splice(offer, 0, g_list_model_get_n_items(G_LIST_MODEL(offer)), names);
}

static void show_transition(TpMachineDetails *self, const TpMachineTransition *transition)
{
    bool is_from_any = g_str_equal(transition->from, TP_ANY_STATE);
    g_autofree char *title =
        g_strjoin(" → ", is_from_any ? "Any state" : transition->from, transition->to, NULL);
    gtk_label_set_text(self->title, title);
    gtk_widget_set_sensitive(self->earlier, rival(self, -1) >= 0);
    gtk_widget_set_sensitive(self->later, rival(self, 1) >= 0);
    offer_parameters(self);
    for (guint i = 0; i < self->editors->len; i++) {
        TpFieldEditor *editor = self->editors->pdata[i];
        g_autoptr(JsonNode) values =
            tp_item_values(transition->conditions->pdata[i / CONDITION_FIELDS]);
        if (editor)
            tp_field_editor_set_value(editor,
                                      tp_json_member(values, tp_field_editor_field(editor)->name));
    }
}

void tp_machine_details_show(TpMachineDetails *self, const void *item)
{
    self->item = item;
    self->index = 0;
    if (item)
        g_ptr_array_find(transition_of(self) ? machine_of(self)->transitions
                                             : machine_of(self)->states,
                         item, &self->index);
    fit_widgets(self);
    g_autoptr(JsonNode) values = item ? tp_item_values(item) : NULL;
    if (values)
        tp_form_set_values(self->form, values);
    if (transition_of(self))
        show_transition(self, transition_of(self));
}

static void finalize(GObject *object)
{
    TpMachineDetails *self = TP_MACHINE_DETAILS(object);
    g_object_unref(self->file);
    g_hash_table_unref(self->offers);
    g_ptr_array_unref(self->editors);
    g_free(self->shape);
    G_OBJECT_CLASS(tp_machine_details_parent_class)->finalize(object);
}

static void tp_machine_details_class_init(TpMachineDetailsClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    moved_signal = g_signal_new("moved", TP_TYPE_MACHINE_DETAILS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void tp_machine_details_init(TpMachineDetails *self)
{
    self->editors = g_ptr_array_new();
    self->offers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_object_unref);
    g_hash_table_insert(self->offers, PARAMETER, gtk_string_list_new(NULL));
    gtk_widget_add_css_class(GTK_WIDGET(self), "side-forms");
}

TpMachineDetails *tp_machine_details_new(TpItemFile *file)
{
    TpMachineDetails *self =
        g_object_new(TP_TYPE_MACHINE_DETAILS, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    self->file = g_object_ref(file);
    return self;
}

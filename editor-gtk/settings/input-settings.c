/* The project's input actions, each with its controls. Every change sends all of the actions, and
 * the rows are made again from the answer. */
#include "settings-page.h"

#include "kit/key-codes.h"
#include "kit/nodes.h"
#include "kit/questions.h"

#include <string.h>

typedef struct {
    float dead_zone;
} InputSettings;

TP_SETTINGS(InputSettings, TP_FIELD(dead_zone, .min = 0, .max = 0.95,
                                    .help = "How far a stick moves before it counts"));

static const char other_controls[] =
    "mouse:left mouse:middle mouse:right mouse:back mouse:forward mouse:wheel-up mouse:wheel-down "
    "pad:a pad:b pad:x pad:y pad:back pad:start pad:up pad:down pad:left pad:right "
    "pad:left-shoulder pad:right-shoulder pad:left-trigger pad:right-trigger pad:left-stick "
    "pad:left-stick-up pad:left-stick-down pad:left-stick-left pad:left-stick-right "
    "pad:right-stick pad:right-stick-up pad:right-stick-down pad:right-stick-left "
    "pad:right-stick-right";

G_DECLARE_FINAL_TYPE(TpActionList, tp_action_list, TP, ACTION_LIST, GtkBox)

struct _TpActionList {
    GtkBox parent_instance;
    TpSettingsPage *page;
    bool built_in;   /* it lists those that the project has not replaced */
    JsonNode *shown; /* what the rows were made from */
};

G_DEFINE_FINAL_TYPE(TpActionList, tp_action_list, GTK_TYPE_BOX)

/* The values */

/* Names of actions are told apart by their letter case too. */
static JsonNode *action_in(JsonNode *values, const char *set, const char *name)
{
    JsonNode *actions = tp_json_member(values, set);
    return actions ? json_object_get_member(json_node_get_object(actions), name) : NULL;
}

static JsonNode *action_named(TpActionList *self, const char *name)
{
    JsonNode *values = tp_settings_page_values(self->page);
    return action_in(values, "actions", name) ?: action_in(values, "builtIn", name);
}

static JsonNode *controls_of(JsonNode *action)
{
    return tp_json_member(action, "bindings") ?: action;
}

static JsonObject *copy_members(JsonNode *object)
{
    JsonObject *copy = json_object_new();
    g_autoptr(GList) names = json_object_get_members(json_node_get_object(object));
    for (GList *name = names; name; name = name->next)
        json_object_set_member(copy, name->data,
                               json_object_dup_member(json_node_get_object(object), name->data));
    return copy;
}

/* Takes `controls`; NULL removes the action. */
static void set_controls(TpActionList *self, const char *name, JsonNode *controls)
{
    JsonNode *old = action_named(self, name);
    if (controls && old && JSON_NODE_HOLDS_OBJECT(old)) {
        JsonObject *action = copy_members(old);
        json_object_set_member(action, "bindings", controls);
        controls = tp_node_object(action);
    }
    JsonObject *actions =
        copy_members(tp_json_member(tp_settings_page_values(self->page), "actions"));
    if (controls)
        json_object_set_member(actions, name, controls);
    else
        json_object_remove_member(actions, name);
    tp_settings_page_change(self->page, tp_object("actions", tp_node_object(actions), NULL), NULL);
}

/* Choosing a control */

static void add_control(void *owner, const char *control, const char *name)
{
    JsonNode *controls = controls_of(action_named(owner, name));
    if (controls && strchr(control, ':'))
        set_controls(owner, name,
                     tp_array_with(controls, tp_array_length(controls), tp_node_text(control)));
}

static gboolean on_key(AdwMessageDialog *dialog, guint key, guint code)
{
    g_autofree char *control = g_strdup_printf("key:0x%x", tp_usb_key_code(code));
    if (tp_usb_key_code(code))
        adw_message_dialog_response(dialog, control);
    gtk_window_destroy(GTK_WINDOW(dialog));
    return GDK_EVENT_STOP;
}

static void on_control_clicked(GtkButton *button)
{
    GtkRoot *dialog = gtk_widget_get_root(GTK_WIDGET(button));
    adw_message_dialog_response(ADW_MESSAGE_DIALOG(dialog),
                                gtk_widget_get_name(GTK_WIDGET(button)));
    gtk_window_destroy(GTK_WINDOW(dialog));
}

static GtkFlowBox *new_chips(void)
{
    return g_object_new(GTK_TYPE_FLOW_BOX, "selection-mode", GTK_SELECTION_NONE,
                        "max-children-per-line", 4, "css-classes", (const char *[]){"chips", NULL},
                        NULL);
}

static GtkWidget *add_chip(GtkFlowBox *chips, const char *control, const char *name)
{
    g_autofree char *text = g_strdelimit(g_strdup(control), ":", ' ');
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", g_str_has_prefix(text, "key ") ? text + 4 : text,
                     "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    GtkWidget *chip = g_object_new(GTK_TYPE_BUTTON, "child", label, "name", control, NULL);
    tp_set_accessible_name(chip, name);
    gtk_flow_box_append(chips, chip);
    gtk_widget_set_focusable(gtk_widget_get_parent(chip), FALSE);
    return chip;
}

static const char *action_of(void *button)
{
    return g_object_get_data(button, "action");
}

static void on_add_control(TpActionList *self, GtkWidget *button)
{
    GtkFlowBox *chips = new_chips();
    gtk_flow_box_set_min_children_per_line(chips, 3);
    tp_set_accessible_name(chips, "Mouse and gamepad controls");
    g_auto(GStrv) controls = g_strsplit(other_controls, " ", -1);
    for (char **control = controls; *control; control++)
        g_signal_connect(add_chip(chips, *control, *control), "clicked",
                         G_CALLBACK(on_control_clicked), NULL);
    g_autofree char *heading = g_strdup_printf("Press a Key for “%s”", action_of(button));
    TpQuestion question = {heading, "Or choose one of these:", GTK_WIDGET(chips),
                           .subject = action_of(button)};
    AdwMessageDialog *dialog = tp_ask(GTK_WIDGET(self), &question, self, add_control);

    GtkEventController *keys = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(keys, "key-pressed", G_CALLBACK(on_key), dialog);
    gtk_widget_add_controller(GTK_WIDGET(dialog), keys);
}

/* Rows */

static void on_remove_control(TpActionList *self, GtkWidget *chip)
{
    int index = gtk_flow_box_child_get_index(GTK_FLOW_BOX_CHILD(gtk_widget_get_parent(chip)));
    JsonNode *controls = controls_of(action_named(self, action_of(chip)));
    set_controls(self, action_of(chip), tp_array_with(controls, (unsigned)index, NULL));
}

static void on_remove_action(TpActionList *self, GtkWidget *button)
{
    set_controls(self, action_of(button), NULL);
}

static GtkWidget *connect_for(TpActionList *self, GtkWidget *button, const char *action,
                              void (*clicked)(TpActionList *, GtkWidget *))
{
    g_object_set_data_full(G_OBJECT(button), "action", g_strdup(action), g_free);
    g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), self);
    return button;
}

static GtkWidget *new_icon_button(const char *icon, const char *verb, const char *action)
{
    g_autofree char *name = g_strjoin(" ", verb, action, NULL);
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "has-frame", FALSE,
                                     "tooltip-text", name, NULL);
    tp_set_accessible_name(button, name);
    return button;
}

static void add_row(TpActionList *self, const char *name, JsonNode *action)
{
    GtkBox *head = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0));
    gtk_box_append(head, g_object_new(GTK_TYPE_LABEL, "label", name, "xalign", 0.0f, "hexpand",
                                      TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    gtk_box_append(head,
                   connect_for(self, new_icon_button("list-add-symbolic", "Add a control to", name),
                               name, on_add_control));
    if (!self->built_in)
        gtk_box_append(
            head,
            connect_for(self, new_icon_button("user-trash-symbolic", "Remove the action", name),
                        name, on_remove_action));
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(head));

    GtkFlowBox *chips = new_chips();
    tp_set_accessible_name(chips, name);
    g_auto(GStrv) controls = tp_texts_from_json(controls_of(action));
    for (char **control = controls; *control; control++) {
        g_autofree char *purpose = g_strdup_printf("Remove %s from %s", *control, name);
        GtkWidget *chip =
            connect_for(self, add_chip(chips, *control, purpose), name, on_remove_control);
        gtk_widget_set_tooltip_text(chip, purpose);
    }
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(chips));
}

static void on_loaded(TpActionList *self, JsonNode *values)
{
    JsonNode *own = tp_json_member(values, "actions");
    if (self->shown && json_node_equal(self->shown, own))
        return;
    g_clear_pointer(&self->shown, json_node_unref);
    self->shown = json_node_ref(own);
    for (GtkWidget *row; (row = gtk_widget_get_first_child(GTK_WIDGET(self)));)
        gtk_box_remove(GTK_BOX(self), row);

    const char *set = self->built_in ? "builtIn" : "actions";
    g_autoptr(GList) names =
        json_object_get_members(json_node_get_object(tp_json_member(values, set)));
    for (GList *name = names; name; name = name->next) {
        if (!self->built_in || !action_in(values, "actions", name->data))
            add_row(self, name->data, action_in(values, set, name->data));
    }
}

static void on_new_action(TpActionList *self, GtkEditable *entry)
{
    g_autofree char *name = g_strstrip(g_strdup(gtk_editable_get_text(entry)));
    gtk_editable_set_text(entry, "");
    if (*name && self->shown && !action_named(self, name))
        set_controls(self, name, tp_node_texts((const char *[]){NULL}));
}

static void finalize(GObject *object)
{
    g_clear_pointer(&TP_ACTION_LIST(object)->shown, json_node_unref);
    G_OBJECT_CLASS(tp_action_list_parent_class)->finalize(object);
}

static void tp_action_list_class_init(TpActionListClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_action_list_init(TpActionList *self)
{
    gtk_widget_add_css_class(GTK_WIDGET(self), "compact");
}

static TpActionList *add_list(TpSettingsPage *page, GtkBox *card, bool built_in)
{
    TpActionList *self =
        g_object_new(tp_action_list_get_type(), "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    self->page = page;
    self->built_in = built_in;
    g_signal_connect_object(page, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
    gtk_box_append(card, GTK_WIDGET(self));
    return self;
}

GtkWidget *tp_input_settings_new(TpConnection *connection)
{
    TpSettingsPage *page = tp_settings_page_new(connection, "input", "input.json");
    GtkBox *card = tp_settings_page_add_card(page, "Actions");
    TpActionList *list = add_list(page, card, false);
    GtkWidget *entry =
        g_object_new(GTK_TYPE_ENTRY, "placeholder-text", "Name a new action, and press Enter",
                     "css-classes", (const char *[]){"value", NULL}, NULL);
    tp_set_accessible_name(entry, "New action");
    g_signal_connect_object(entry, "activate", G_CALLBACK(on_new_action), list, G_CONNECT_SWAPPED);
    gtk_box_append(card, entry);

    tp_settings_page_add_form(page, tp_settings_page_add_card(page, "Gamepads"), NULL,
                              (TpFormOptions){TP_TYPE(InputSettings), "Gamepad"});
    add_list(page, tp_settings_page_add_card(page, "Built-in Actions"), true);
    return GTK_WIDGET(page);
}

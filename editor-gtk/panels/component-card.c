#include "component-card.h"

#include "kit/fields/form.h"
#include "kit/questions.h"

struct _TpComponentCard {
    GtkBox parent_instance;
    GtkExpander *expander;
    GtkLabel *title;
    GtkMenuButton *added;
    GtkWidget *reset;
    GtkWidget *remove;
    TpForm *form;
    const TpType *type;
    const char *omitted; /* a field that the form lacks, or NULL */
};

G_DEFINE_FINAL_TYPE(TpComponentCard, tp_component_card, GTK_TYPE_BOX)

static guint edited_signal;

/* Components that are painted in a panel of their own. */
static const struct {
    const char *component, *omitted, *label, *action;
} painted[] = {
    {"Tilemap", "tiles", "Paint Tiles", "editor.paint-tiles"},
    {"PixelBody", NULL, "Paint Pixels", "editor.paint-body"},
};

static void on_edited(TpComponentCard *self, const char *field, JsonNode *value, const char *merge)
{
    g_signal_emit(self, edited_signal, 0, field, tp_form_change(self->form), merge);
}

const TpType *tp_component_card_type(TpComponentCard *self)
{
    return self->type;
}

void tp_component_card_set_values(TpComponentCard *self, JsonNode *const *fields, unsigned count)
{
    tp_form_set_several(self->form, fields, count);
}

/* Overrides */

void tp_add_override_items(GMenu *menu, const char *component, const char *field)
{
    const char *titles[] = {*component ? "Revert" : "Revert All",
                            *component ? "Apply to the Prefab" : "Apply All to the Prefab"};
    const char *actions[] = {"inspector.revert", "inspector.apply"};
    for (unsigned i = 0; i < G_N_ELEMENTS(actions); i++) {
        g_autoptr(GMenuItem) item = g_menu_item_new(titles[i], NULL);
        g_menu_item_set_action_and_target(item, actions[i], "(ss)", component, field);
        g_menu_append_item(menu, item);
    }
}

static void offer_override_menu(TpComponentCard *self, GtkMenuButton *button, const char *field)
{
    g_autoptr(GMenu) menu = g_menu_new();
    tp_add_override_items(menu, self->type->name, field);
    gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
    g_autofree char *name =
        g_strdup_printf("Override of %s%s%s", self->type->name, *field ? " " : "", field);
    tp_set_accessible_name(GTK_WIDGET(button), name);
}

static GtkWidget *new_mark(TpComponentCard *self, const char *field)
{
    GtkMenuButton *mark =
        g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "media-record-symbolic", "has-frame", FALSE,
                     "tooltip-text", "Differs from the prefab: click to revert or apply", NULL);
    gtk_widget_add_css_class(GTK_WIDGET(mark), "override");
    offer_override_menu(self, mark, field);
    return GTK_WIDGET(mark);
}

static bool lists(JsonNode *names, const char *name)
{
    for (unsigned i = 0; i < tp_array_length(names); i++) {
        if (g_strcmp0(tp_json_string(tp_array_item(names, i)), name) == 0)
            return true;
    }
    return false;
}

void tp_component_card_set_overrides(TpComponentCard *self, JsonNode *overrides)
{
    JsonNode *fields = tp_json_member(tp_json_member(overrides, "fields"), self->type->name);
    for (uint32_t i = 0; i < self->type->field_count; i++) {
        const char *field = self->type->fields[i].name;
        bool differs = lists(fields, field);
        if (g_strcmp0(field, self->omitted) != 0 && differs != tp_form_has_mark(self->form, field))
            tp_form_set_mark(self->form, field, differs ? new_mark(self, field) : NULL);
    }
    bool added = lists(tp_json_member(overrides, "added"), self->type->name);
    if (added && !gtk_menu_button_get_menu_model(self->added))
        offer_override_menu(self, self->added, "");
    gtk_widget_set_visible(GTK_WIDGET(self->added), added);
}

/* The widget */

static void tp_component_card_class_init(TpComponentCardClass *class)
{
    edited_signal =
        g_signal_new("edited", TP_TYPE_COMPONENT_CARD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                     G_TYPE_NONE, 3, G_TYPE_STRING, JSON_TYPE_NODE, G_TYPE_STRING);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/editor/panels/component-card.ui");
    gtk_widget_class_bind_template_child(widget_class, TpComponentCard, expander);
    gtk_widget_class_bind_template_child(widget_class, TpComponentCard, title);
    gtk_widget_class_bind_template_child(widget_class, TpComponentCard, added);
    gtk_widget_class_bind_template_child(widget_class, TpComponentCard, reset);
    gtk_widget_class_bind_template_child(widget_class, TpComponentCard, remove);
}

static void tp_component_card_init(TpComponentCard *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static void aim_button(GtkWidget *button, const char *verb, const char *action, const TpType *type)
{
    g_autofree char *name = g_strjoin(" ", verb, type->name, NULL);
    gtk_widget_set_tooltip_text(button, name);
    tp_set_accessible_name(button, name);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", type->name);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), action);
}

static void offer_painting(TpComponentCard *self)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(painted); i++) {
        if (!g_str_equal(painted[i].component, self->type->name))
            continue;
        GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", painted[i].label, "action-name",
                                         painted[i].action, NULL);
        gtk_widget_add_css_class(button, "paint");
        g_object_bind_property(self->expander, "expanded", button, "visible", G_BINDING_DEFAULT);
        gtk_box_append(GTK_BOX(self), button);
        self->omitted = painted[i].omitted;
    }
}

TpComponentCard *tp_component_card_new(const TpType *type, GHashTable *offers)
{
    TpComponentCard *self = g_object_new(TP_TYPE_COMPONENT_CARD, NULL);
    self->type = type;
    gtk_label_set_text(self->title, type->name);
    tp_set_accessible_name(GTK_WIDGET(self->expander), type->name);
    aim_button(self->reset, "Reset", "inspector.reset", type);
    aim_button(self->remove, "Remove", "inspector.remove", type);

    if (type->flags & TP_TYPE_RETIRED)
        gtk_box_append(GTK_BOX(self),
                       g_object_new(GTK_TYPE_LABEL, "label",
                                    "No script declares this now. Its values are kept.", "wrap",
                                    TRUE, "xalign", 0.0, "margin-bottom", 6, "css-classes",
                                    (const char *[]){"warning", "caption", NULL}, NULL));
    offer_painting(self);
    self->form = tp_form_new(&(TpFormOptions){type, type->name, offers, self->omitted});
    g_signal_connect_object(self->form, "edited", G_CALLBACK(on_edited), self, G_CONNECT_SWAPPED);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->form));
    gtk_widget_set_visible(GTK_WIDGET(self->form), type->field_count > 0);
    gtk_widget_set_visible(self->reset, type->field_count > 0);
    if (type->field_count > 0)
        g_object_bind_property(self->expander, "expanded", self->form, "visible",
                               G_BINDING_DEFAULT);
    return self;
}

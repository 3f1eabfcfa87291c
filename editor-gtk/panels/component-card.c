#include "component-card.h"

#include "kit/fields/form.h"

struct _TpComponentCard {
    GtkBox parent_instance;
    GtkExpander *expander;
    GtkLabel *title;
    GtkWidget *remove;
    TpForm *form;

    TpContext *context;
    char *id;
    const TpType *type;
};

G_DEFINE_FINAL_TYPE(TpComponentCard, tp_component_card, GTK_TYPE_BOX)

static void on_edited(TpComponentCard *self, const char *field, JsonNode *value, const char *merge)
{
    tp_context_set_field(self->context, self->id, self->type->name, field, value, merge);
}

static void on_remove(TpComponentCard *self)
{
    tp_context_remove_component(self->context, self->id, self->type->name);
}

const TpType *tp_component_card_type(TpComponentCard *self)
{
    return self->type;
}

void tp_component_card_set_values(TpComponentCard *self, JsonNode *fields)
{
    tp_form_set_values(self->form, fields);
}

static void finalize(GObject *object)
{
    TpComponentCard *self = TP_COMPONENT_CARD(object);
    g_object_unref(self->context);
    g_free(self->id);
    G_OBJECT_CLASS(tp_component_card_parent_class)->finalize(object);
}

static void tp_component_card_class_init(TpComponentCardClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/editor/panels/component-card.ui");
    gtk_widget_class_bind_template_child(widget_class, TpComponentCard, expander);
    gtk_widget_class_bind_template_child(widget_class, TpComponentCard, title);
    gtk_widget_class_bind_template_child(widget_class, TpComponentCard, remove);
    gtk_widget_class_bind_template_callback(widget_class, on_remove);
}

static void tp_component_card_init(TpComponentCard *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

TpComponentCard *tp_component_card_new(TpContext *context, const char *id, const TpType *type)
{
    TpComponentCard *self = g_object_new(TP_TYPE_COMPONENT_CARD, NULL);
    self->context = g_object_ref(context);
    self->id = g_strdup(id);
    self->type = type;

    g_autofree char *remove = g_strconcat("Remove ", type->name, NULL);
    gtk_label_set_text(self->title, type->name);
    gtk_widget_set_tooltip_text(self->remove, remove);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->remove), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   remove, -1);
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->expander), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   type->name, -1);

    self->form = tp_form_new(&(TpFormOptions){
        .type = type,
        .subject = type->name,
        .offers = tp_connection_offers(tp_context_connection(context)),
    });
    g_signal_connect_object(self->form, "edited", G_CALLBACK(on_edited), self, G_CONNECT_SWAPPED);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->form));
    if (type->field_count > 0)
        g_object_bind_property(self->expander, "expanded", self->form, "visible",
                               G_BINDING_DEFAULT);
    else
        gtk_widget_set_visible(GTK_WIDGET(self->form), FALSE);
    return self;
}

/* Each material gets a new form, so that no draft, drag or open chooser carries over to the next.
 */
#include "properties-page.h"

#include "kit/fields/form.h"
#include "kit/swatch.h"

#include <adwaita.h>
#include <tephra/materials.h>

struct _TpPropertiesPage {
    GtkBox parent_instance;
    TpSwatch *swatch;
    GtkLabel *name;
    TpValueEntry *description;
    AdwBin *card;

    TpCatalogue *catalogue;
    TpMaterialItem *item;
};

G_DEFINE_FINAL_TYPE(TpPropertiesPage, tp_properties_page, GTK_TYPE_BOX)

static void on_edited(TpPropertiesPage *self, const char *field, JsonNode *value, const char *merge)
{
    if (self->item)
        tp_catalogue_set_field(self->catalogue, tp_material_item_name(self->item), field, value,
                               merge);
}

static char *on_description_commit(TpPropertiesPage *self, const char *text)
{
    g_autoptr(JsonNode) value = json_node_init_string(json_node_alloc(), text);
    tp_value_entry_show(self->description, text);
    on_edited(self, "description", value, NULL);
    return NULL;
}

static void turn_to(TpPropertiesPage *self, TpCatalogue *catalogue, TpMaterialItem *item)
{
    GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
    TpValueEntry *entry = root ? tp_value_entry_focused(GTK_WINDOW(root)) : NULL;
    if (entry && !tp_value_entry_commit(entry))
        tp_value_entry_drop_draft(entry);

    TpForm *form = tp_form_new(&(TpFormOptions){
        .type = TP_TYPE(Material),
        .subject = "Material",
        .offers = tp_connection_offers(tp_catalogue_connection(catalogue)),
        .omit = "description",
        .explain = true,
    });
    g_signal_connect_object(form, "edited", G_CALLBACK(on_edited), self, G_CONNECT_SWAPPED);
    adw_bin_set_child(self->card, GTK_WIDGET(form));
    g_set_object(&self->catalogue, catalogue);
    g_set_object(&self->item, item);
    gtk_label_set_text(self->name, tp_material_item_name(item));
}

/* The form has an entry for the tags, and the game takes them back as one text. */
static void join_tags(JsonNode *fields)
{
    JsonNode *tags = tp_json_member(fields, "tags");
    if (!tags || !JSON_NODE_HOLDS_ARRAY(tags))
        return;
    JsonArray *list = json_node_get_array(tags);
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < json_array_get_length(list); i++) {
        const char *tag = tp_json_string(json_array_get_element(list, i));
        g_string_append_printf(text, "%s%s", i ? ", " : "", tag ? tag : "");
    }
    json_object_set_string_member(json_node_get_object(fields), "tags", text->str);
}

void tp_properties_page_show(TpPropertiesPage *self, TpCatalogue *catalogue, TpMaterialItem *item)
{
    if (item != self->item)
        turn_to(self, catalogue, item);
    JsonNode *fields = tp_material_item_fields(item);
    gtk_widget_set_sensitive(GTK_WIDGET(self), fields != NULL);
    tp_swatch_set_color(self->swatch, tp_material_item_color(item));
    tp_value_entry_show(self->description, tp_material_item_text(item, "description"));
    join_tags(fields);
    tp_form_set_values(TP_FORM(adw_bin_get_child(self->card)), fields);
}

static void dispose(GObject *object)
{
    TpPropertiesPage *self = TP_PROPERTIES_PAGE(object);
    g_clear_object(&self->item);
    g_clear_object(&self->catalogue);
    G_OBJECT_CLASS(tp_properties_page_parent_class)->dispose(object);
}

static void tp_properties_page_class_init(TpPropertiesPageClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(TP_TYPE_SWATCH);
    g_type_ensure(TP_TYPE_VALUE_ENTRY);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/material-editor/properties-page.ui");
    gtk_widget_class_bind_template_child(widget_class, TpPropertiesPage, swatch);
    gtk_widget_class_bind_template_child(widget_class, TpPropertiesPage, name);
    gtk_widget_class_bind_template_child(widget_class, TpPropertiesPage, description);
    gtk_widget_class_bind_template_child(widget_class, TpPropertiesPage, card);
    gtk_widget_class_bind_template_callback(widget_class, on_description_commit);
}

static void tp_properties_page_init(TpPropertiesPage *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

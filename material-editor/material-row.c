#include "material-row.h"

#include "kit/swatch.h"

struct _TpMaterialRow {
    GtkBox parent_instance;
    TpSwatch *swatch;
    GtkLabel *name;
    GtkLabel *category;
    GSignalGroup *watch;
};

G_DEFINE_FINAL_TYPE(TpMaterialRow, tp_material_row, GTK_TYPE_BOX)

static void show_item(TpMaterialItem *item, TpMaterialRow *self)
{
    tp_swatch_set_color(self->swatch, tp_material_item_color(item));
    gtk_label_set_label(self->name, tp_material_item_name(item));
    gtk_label_set_label(self->category, tp_material_item_text(item, "category"));
}

void tp_material_row_set_item(TpMaterialRow *self, TpMaterialItem *item)
{
    g_signal_group_set_target(self->watch, item);
    show_item(item, self);
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_MATERIAL_ROW(object)->watch);
    G_OBJECT_CLASS(tp_material_row_parent_class)->dispose(object);
}

static void tp_material_row_class_init(TpMaterialRowClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(TP_TYPE_SWATCH);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/material-editor/material-row.ui");
    gtk_widget_class_bind_template_child(widget_class, TpMaterialRow, swatch);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialRow, name);
    gtk_widget_class_bind_template_child(widget_class, TpMaterialRow, category);
}

static void tp_material_row_init(TpMaterialRow *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->watch = g_signal_group_new(TP_TYPE_MATERIAL_ITEM);
    g_signal_group_connect(self->watch, "changed", G_CALLBACK(show_item), self);
}

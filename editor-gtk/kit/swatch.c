#include "swatch.h"

#include <string.h>

struct _TpSwatch {
    GtkWidget parent_instance;
    TpColor color;
};

G_DEFINE_FINAL_TYPE(TpSwatch, tp_swatch, GTK_TYPE_WIDGET)

GdkRGBA tp_color_rgba(TpColor color)
{
    return (GdkRGBA){color.r / 255.0f, color.g / 255.0f, color.b / 255.0f, color.a / 255.0f};
}

void tp_swatch_set_color(TpSwatch *self, TpColor color)
{
    if (memcmp(&self->color, &color, sizeof color) == 0)
        return;
    self->color = color;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    GdkRGBA color = tp_color_rgba(TP_SWATCH(widget)->color);
    gtk_snapshot_append_color(
        snapshot, &color,
        &GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(widget), gtk_widget_get_height(widget)));
}

static void tp_swatch_class_init(TpSwatchClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->snapshot = snapshot;
    gtk_widget_class_set_css_name(widget_class, "swatch");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void tp_swatch_init(TpSwatch *self)
{
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}

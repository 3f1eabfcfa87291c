#include "entity-row.h"

#define INDENT 14
#define MAX_INDENTS 10
#define ARROW_REACH 26

struct _TpEntityRowWidget {
    GtkBox parent_instance;
    GtkImage *arrow;
    GtkImage *icon;
    GtkLabel *label;
    bool selected;
};

G_DEFINE_FINAL_TYPE(TpEntityRowWidget, tp_entity_row_widget, GTK_TYPE_BOX)

static int indent_of(unsigned depth)
{
    return (int)MIN(depth, MAX_INDENTS) * INDENT;
}

bool tp_entity_row_arrow_at(unsigned depth, double x)
{
    return x >= indent_of(depth) && x < indent_of(depth) + ARROW_REACH;
}

static void set_style(void *widget, const char *style, bool on)
{
    if (on == gtk_widget_has_css_class(widget, style))
        return;
    if (on)
        gtk_widget_add_css_class(widget, style);
    else
        gtk_widget_remove_css_class(widget, style);
}

static void set_icon(GtkImage *image, const char *icon)
{
    if (g_strcmp0(gtk_image_get_icon_name(image), icon) != 0)
        gtk_image_set_from_icon_name(image, icon);
}

void tp_entity_row_widget_show(TpEntityRowWidget *self, const TpRowLook *look)
{
    if (gtk_widget_get_margin_start(GTK_WIDGET(self->arrow)) != indent_of(look->row.depth))
        gtk_widget_set_margin_start(GTK_WIDGET(self->arrow), indent_of(look->row.depth));
    const char *arrow = look->row.expanded ? "pan-down-symbolic" : "pan-end-symbolic";
    set_icon(self->arrow, look->row.expandable ? arrow : NULL);
    if (look->icon) {
        set_icon(self->icon, look->icon);
        set_style(self, "from-prefab", look->from_prefab);
    }
    if (!g_str_equal(gtk_label_get_text(self->label), look->label))
        gtk_label_set_text(self->label, look->label);
    set_style(self, "faint", look->faint);
    set_style(self, "group", !look->row.entity);
    set_style(self, "cursor", look->has_cursor);
    set_style(self, "drop-before", look->drop == TP_DROP_BEFORE);
    set_style(self, "drop-into", look->drop == TP_DROP_INTO);
    set_style(self, "drop-after", look->drop == TP_DROP_AFTER);
    set_style(self, "selected", look->selected);
    if (self->selected != look->selected)
        gtk_accessible_update_state(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_STATE_SELECTED,
                                    look->selected, -1);
    self->selected = look->selected;
}

static void tp_entity_row_widget_class_init(TpEntityRowWidgetClass *class)
{
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "row");
    gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(class), GTK_ACCESSIBLE_ROLE_LIST_ITEM);
}

static GtkImage *add_image(TpEntityRowWidget *self, const char *style)
{
    GtkWidget *image =
        g_object_new(GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_widget_add_css_class(image, style);
    gtk_box_append(GTK_BOX(self), image);
    return GTK_IMAGE(image);
}

static void tp_entity_row_widget_init(TpEntityRowWidget *self)
{
    self->arrow = add_image(self, "arrow");
    self->icon = add_image(self, "kind");
    self->label = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "single-line-mode",
                               TRUE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->label));
    gtk_accessible_update_relation(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_RELATION_LABELLED_BY,
                                   self->label, NULL, -1);
}

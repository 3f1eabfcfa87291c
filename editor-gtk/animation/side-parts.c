#include "side-parts.h"

#include "kit/questions.h"

GtkBox *tp_side_heading(GtkBox *parent, const char *title, GtkLabel **label)
{
    GtkBox *row = tp_side_row(parent, 0);
    GtkWidget *text = g_object_new(GTK_TYPE_LABEL, "label", title, "xalign", 0.0f, "hexpand", TRUE,
                                   "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, NULL);
    gtk_widget_add_css_class(text, "title");
    gtk_box_append(row, text);
    if (label)
        *label = GTK_LABEL(text);
    return row;
}

GtkWidget *tp_side_button(GtkBox *row, const char *icon, const char *name, GCallback clicked,
                          void *owner)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", name,
                                     "has-frame", FALSE, "valign", GTK_ALIGN_START, NULL);
    tp_set_accessible_name(button, name);
    g_signal_connect_object(button, "clicked", clicked, owner, G_CONNECT_SWAPPED);
    gtk_box_append(row, button);
    return button;
}

TpFieldEditor *tp_side_editor(GtkBox *row, const TpField *field, const char *name,
                              GHashTable *offers, GCallback edited, void *owner)
{
    TpFieldEditor *editor = tp_field_editor_new(field, name, offers);
    g_signal_connect_object(editor, "edited", edited, owner, 0);
    gtk_box_append(row, GTK_WIDGET(editor));
    return editor;
}

GtkBox *tp_side_row(GtkBox *parent, unsigned index)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 3);
    gtk_widget_add_css_class(row, "form");
    g_object_set_data(G_OBJECT(row), "index", GUINT_TO_POINTER(index));
    gtk_box_append(parent, row);
    return GTK_BOX(row);
}

unsigned tp_side_index(void *widget)
{
    return GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(gtk_widget_get_parent(widget)), "index"));
}

void tp_side_clear(GtkBox *box)
{
    tp_value_entries_drop_drafts(GTK_WIDGET(box));
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(box)));)
        gtk_box_remove(box, child);
}

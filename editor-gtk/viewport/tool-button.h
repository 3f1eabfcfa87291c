#pragma once

#include <gtk/gtk.h>

/* A flat toggle button that leaves the focus in the view. `name` is the accessible one. */
static inline GtkWidget *tp_tool_button_new(const char *icon, const char *name, const char *tooltip)
{
    GtkWidget *button = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "icon-name", icon, "has-frame", FALSE,
                                     "focus-on-click", FALSE, "tooltip-text", tooltip, NULL);
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
    return button;
}

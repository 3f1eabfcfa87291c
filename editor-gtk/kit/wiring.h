/* Short ways to have an object hear of signals and of input. */
#pragma once

#include <gtk/gtk.h>

/* The handler gets `self`, a variable of the caller's, first. It is disconnected when that goes. */
#define TP_CONNECT(source, signal, handler) \
    g_signal_connect_object(source, signal, G_CALLBACK(handler), self, G_CONNECT_SWAPPED)

/* The widget takes the controller, which is returned to be connected. */
static inline void *tp_add_controller(void *widget, void *controller)
{
    gtk_widget_add_controller(GTK_WIDGET(widget), controller);
    return controller;
}

/* A GtkPaned that keeps its proportion, which can be set before it has a size. */
#include "parts.h"

G_DECLARE_FINAL_TYPE(TpDockSplit, tp_dock_split, TP, DOCK_SPLIT, GtkWidget)

struct _TpDockSplit {
    GtkWidget parent_instance;
    TpDock *dock;
    TpLayoutNode *node;
    GtkWidget *paned;
    int length; /* as last allocated; 0 during that, when the user is not who moves the handle */
};

G_DEFINE_FINAL_TYPE(TpDockSplit, tp_dock_split, GTK_TYPE_WIDGET)

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                    int *natural, int *minimum_baseline, int *natural_baseline)
{
    gtk_widget_measure(TP_DOCK_SPLIT(widget)->paned, orientation, -1, minimum, natural, NULL, NULL);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TpDockSplit *self = TP_DOCK_SPLIT(widget);
    int length = self->node->vertical ? height : width;
    self->length = 0;
    gtk_paned_set_position(GTK_PANED(self->paned), (int)(self->node->share * length));
    gtk_widget_allocate(self->paned, width, height, -1, NULL);
    self->length = length;
}

static void on_moved(TpDockSplit *self)
{
    if (self->length == 0)
        return;
    self->node->share = (gtk_paned_get_position(GTK_PANED(self->paned)) + 0.5) / self->length;
    tp_dock_remember(self->dock);
}

static void dispose(GObject *object)
{
    g_clear_pointer(&TP_DOCK_SPLIT(object)->paned, gtk_widget_unparent);
    G_OBJECT_CLASS(tp_dock_split_parent_class)->dispose(object);
}

static void tp_dock_split_class_init(TpDockSplitClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GTK_WIDGET_CLASS(class)->measure = measure;
    GTK_WIDGET_CLASS(class)->size_allocate = size_allocate;
}

static void tp_dock_split_init(TpDockSplit *self)
{
}

GtkWidget *tp_dock_split_new(TpDock *dock, TpLayoutNode *split, GtkWidget *first, GtkWidget *second)
{
    TpDockSplit *self = g_object_new(tp_dock_split_get_type(), NULL);
    self->dock = dock;
    self->node = split;
    /* A handle that is not wide takes the clicks within 15 pixels, which is half of a tab. */
    self->paned = g_object_new(
        GTK_TYPE_PANED, "orientation",
        split->vertical ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL, "start-child",
        first, "end-child", second, "resize-start-child", FALSE, "shrink-start-child", FALSE,
        "shrink-end-child", FALSE, "wide-handle", TRUE, NULL);
    gtk_widget_set_parent(self->paned, GTK_WIDGET(self));
    g_signal_connect_object(self->paned, "notify::position", G_CALLBACK(on_moved), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

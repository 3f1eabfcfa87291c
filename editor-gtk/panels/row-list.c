#include "row-list.h"

struct _TpRowList {
    GtkWidget parent_instance;
    TpRowSource source;
    GtkAdjustment *adjustment;
    GtkAdjustment *sideways; /* unused, but a GtkScrollable has one */
    GPtrArray *rows;         /* GtkWidget, from the top */
    unsigned count;
    unsigned first; /* the position that the first of them shows */
};

G_DEFINE_FINAL_TYPE_WITH_CODE(TpRowList, tp_row_list, GTK_TYPE_WIDGET,
                              G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

enum {
    PROPERTY_HADJUSTMENT = 1,
    PROPERTY_VADJUSTMENT,
    PROPERTY_HSCROLL_POLICY,
    PROPERTY_VSCROLL_POLICY,
};

static double offset_of(TpRowList *self)
{
    return self->adjustment ? floor(gtk_adjustment_get_value(self->adjustment)) : 0;
}

static void fill_rows(TpRowList *self)
{
    self->first = (unsigned)(offset_of(self) / TP_ROW_HEIGHT);
    for (unsigned i = 0; i < self->rows->len; i++) {
        bool exists = self->first + i < self->count;
        gtk_widget_set_visible(self->rows->pdata[i], exists);
        if (exists)
            self->source.fill(self->source.owner, self->rows->pdata[i], self->first + i);
    }
}

static void configure(TpRowList *self, double value)
{
    double page = gtk_widget_get_height(GTK_WIDGET(self));
    /* A row's worth of room at the end is somewhere to click on nothing, and to drop. */
    double upper = MAX((self->count + 1.0) * TP_ROW_HEIGHT, page);
    if (self->adjustment)
        gtk_adjustment_configure(self->adjustment, CLAMP(value, 0, upper - page), 0, upper,
                                 TP_ROW_HEIGHT, page * 0.9, page);
}

void tp_row_list_update(TpRowList *self, unsigned count, int shift)
{
    self->count = count;
    if (self->adjustment)
        configure(self, gtk_adjustment_get_value(self->adjustment) + (double)shift * TP_ROW_HEIGHT);
    fill_rows(self);
}

static void on_scrolled(TpRowList *self)
{
    if (self->first != (unsigned)(offset_of(self) / TP_ROW_HEIGHT))
        fill_rows(self);
    gtk_widget_queue_allocate(GTK_WIDGET(self));
}

double tp_row_list_position_at(TpRowList *self, double y)
{
    return MAX(y + offset_of(self), 0) / TP_ROW_HEIGHT;
}

GtkWidget *tp_row_list_row(TpRowList *self, unsigned position)
{
    bool shows = position >= self->first && position - self->first < self->rows->len;
    return shows && position < self->count ? self->rows->pdata[position - self->first] : NULL;
}

void tp_row_list_reveal(TpRowList *self, unsigned position)
{
    if (self->adjustment && position < self->count && gtk_widget_get_height(GTK_WIDGET(self)) > 0)
        gtk_adjustment_clamp_page(self->adjustment, (double)position * TP_ROW_HEIGHT,
                                  (position + 1.0) * TP_ROW_HEIGHT);
}

void tp_row_list_scroll_by(TpRowList *self, double pixels)
{
    if (self->adjustment)
        gtk_adjustment_set_value(self->adjustment,
                                 gtk_adjustment_get_value(self->adjustment) + pixels);
}

void tp_row_list_set_source(TpRowList *self, TpRowSource source)
{
    self->source = source;
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TpRowList *self = TP_ROW_LIST(widget);
    unsigned wanted = height / TP_ROW_HEIGHT + 2;
    bool grew = self->rows->len < wanted;
    while (self->rows->len < wanted) {
        GtkWidget *row = self->source.create(self->source.owner);
        gtk_widget_set_parent(row, widget);
        g_ptr_array_add(self->rows, row);
    }
    configure(self, self->adjustment ? gtk_adjustment_get_value(self->adjustment) : 0);
    if (grew)
        fill_rows(self);

    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child)) {
        if (GTK_IS_POPOVER(child) && gtk_widget_get_visible(child))
            gtk_popover_present(GTK_POPOVER(child));
    }
    for (unsigned i = 0; i < self->rows->len; i++) {
        GtkWidget *row = self->rows->pdata[i];
        GtkRequisition least;
        gtk_widget_get_preferred_size(row, &least, NULL);
        int y = (int)((double)(self->first + i) * TP_ROW_HEIGHT - offset_of(self));
        if (gtk_widget_get_visible(row))
            gtk_widget_size_allocate(
                row,
                &(GtkAllocation){0, y, MAX(width, least.width), MAX(TP_ROW_HEIGHT, least.height)},
                -1);
    }
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *property)
{
    TpRowList *self = TP_ROW_LIST(object);
    if (id == PROPERTY_HADJUSTMENT)
        g_set_object(&self->sideways, g_value_get_object(value));
    if (id == PROPERTY_VADJUSTMENT && g_set_object(&self->adjustment, g_value_get_object(value)) &&
        self->adjustment)
        g_signal_connect_object(self->adjustment, "value-changed", G_CALLBACK(on_scrolled), self,
                                G_CONNECT_SWAPPED);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    TpRowList *self = TP_ROW_LIST(object);
    if (id == PROPERTY_HADJUSTMENT || id == PROPERTY_VADJUSTMENT)
        g_value_set_object(value, id == PROPERTY_HADJUSTMENT ? self->sideways : self->adjustment);
    else
        g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void dispose(GObject *object)
{
    TpRowList *self = TP_ROW_LIST(object);
    g_ptr_array_set_size(self->rows, 0);
    for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self)));)
        gtk_widget_unparent(child);
    g_clear_object(&self->adjustment);
    g_clear_object(&self->sideways);
    G_OBJECT_CLASS(tp_row_list_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    g_ptr_array_unref(TP_ROW_LIST(object)->rows);
    G_OBJECT_CLASS(tp_row_list_parent_class)->finalize(object);
}

static void tp_row_list_class_init(TpRowListClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->set_property = set_property;
    object_class->get_property = get_property;
    object_class->dispose = dispose;
    object_class->finalize = finalize;
    g_object_class_override_property(object_class, PROPERTY_HADJUSTMENT, "hadjustment");
    g_object_class_override_property(object_class, PROPERTY_VADJUSTMENT, "vadjustment");
    g_object_class_override_property(object_class, PROPERTY_HSCROLL_POLICY, "hscroll-policy");
    g_object_class_override_property(object_class, PROPERTY_VSCROLL_POLICY, "vscroll-policy");

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->size_allocate = size_allocate;
    gtk_widget_class_set_css_name(widget_class, "rowlist");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LIST);
}

static void tp_row_list_init(TpRowList *self)
{
    self->rows = g_ptr_array_new();
    g_object_set(self, "focusable", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
}

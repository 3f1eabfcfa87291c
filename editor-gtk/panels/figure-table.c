/* The list's items are mere places: the item at position n shows whatever row is nth at the moment.
 * So new figures or a new order change no model, and only labels whose text differs are drawn. */
#include "figure-table.h"

#include <stdbool.h>

G_DECLARE_FINAL_TYPE(TpFigureCell, tp_figure_cell, TP, FIGURE_CELL, GtkBox)

struct _TpFigureCell {
    GtkBox parent_instance;
    GtkLabel *label;
    GtkListItem *item;
    unsigned column;
    GdkRGBA colour;
    double share;
};

struct _TpFigureTable {
    GtkBox parent_instance;
    GtkColumnView *view;
    GListStore *places;
    GtkSingleSelection *selection;
    const TpFigureColumn *columns;
    GArray *rows;
    GObject *compared[2]; /* how two rows are handed to GTK's sorter */
    unsigned selected;
    bool refreshing;
};

G_DEFINE_FINAL_TYPE(TpFigureCell, tp_figure_cell, GTK_TYPE_BOX)
G_DEFINE_FINAL_TYPE(TpFigureTable, tp_figure_table, GTK_TYPE_BOX)

static void row_clear(void *data)
{
    g_free(((TpFigureRow *)data)->name);
    g_free(((TpFigureRow *)data)->tooltip);
}

GArray *tp_figure_rows_new(void)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(TpFigureRow));
    g_array_set_clear_func(rows, row_clear);
    return rows;
}

static const TpFigureRow *row_at(const TpFigureTable *self, unsigned position)
{
    return position < self->rows->len ? &g_array_index(self->rows, TpFigureRow, position) : NULL;
}

/* Cells */

static void snapshot_cell(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TpFigureCell *self = TP_FIGURE_CELL(widget);
    float height = (float)gtk_widget_get_height(widget) - 2;
    float length = (float)(gtk_widget_get_width(widget) * self->share);
    GdkRGBA faint = self->colour;
    faint.alpha *= 0.3f;
    if (self->column == 0) {
        gtk_snapshot_append_color(snapshot, &faint, &GRAPHENE_RECT_INIT(0, 1, length, height));
        gtk_snapshot_append_color(snapshot, &self->colour, &GRAPHENE_RECT_INIT(0, 1, 3, height));
    }
    GTK_WIDGET_CLASS(tp_figure_cell_parent_class)->snapshot(widget, snapshot);
}

static void tp_figure_cell_class_init(TpFigureCellClass *class)
{
    GTK_WIDGET_CLASS(class)->snapshot = snapshot_cell;
}

static void tp_figure_cell_init(TpFigureCell *self)
{
    self->label = g_object_new(GTK_TYPE_LABEL, "hexpand", TRUE, "ellipsize", PANGO_ELLIPSIZE_END,
                               "max-width-chars", 1, NULL);
    gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->label));
}

static void refresh_cell(TpFigureTable *table, TpFigureCell *cell)
{
    const TpFigureRow *row = row_at(table, gtk_list_item_get_position(cell->item));
    if (!row)
        return;
    g_autofree char *text = cell->column ? tp_figure_text(table->columns[cell->column].figure,
                                                          row->figures[cell->column - 1])
                                         : g_strdup(row->name);
    if (!g_str_equal(text, gtk_label_get_text(cell->label)))
        gtk_label_set_text(cell->label, text);
    if (cell->column > 0)
        return;
    if (g_strcmp0(row->tooltip, gtk_widget_get_tooltip_text(GTK_WIDGET(cell))) != 0)
        gtk_widget_set_tooltip_text(GTK_WIDGET(cell), row->tooltip);
    if (cell->share != row->share || !gdk_rgba_equal(&cell->colour, &row->colour))
        gtk_widget_queue_draw(GTK_WIDGET(cell));
    cell->colour = row->colour;
    cell->share = row->share;
}

static void on_setup(GtkListItemFactory *factory, GtkListItem *item, TpFigureTable *self)
{
    TpFigureCell *cell = g_object_new(tp_figure_cell_get_type(), NULL);
    cell->item = item;
    cell->column = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(factory), "column"));
    gtk_label_set_xalign(cell->label, cell->column > 0);
    gtk_widget_add_css_class(GTK_WIDGET(cell->label), cell->column ? "numeric" : "name");
    gtk_list_item_set_child(item, GTK_WIDGET(cell));
}

static void on_bind(GtkListItemFactory *factory, GtkListItem *item, TpFigureTable *self)
{
    TpFigureCell *cell = TP_FIGURE_CELL(gtk_list_item_get_child(item));
    refresh_cell(self, cell);
    g_signal_connect_object(self, "refreshed", G_CALLBACK(refresh_cell), cell, 0);
}

static void on_unbind(GtkListItemFactory *factory, GtkListItem *item, TpFigureTable *self)
{
    g_signal_handlers_disconnect_by_data(self, gtk_list_item_get_child(item));
}

/* Order and selection */

/* Numbers go from the largest down at the first click. */
static int compare_in_column(const void *a, const void *b, void *data)
{
    const TpFigureRow *one = g_object_get_data(G_OBJECT(a), "row");
    const TpFigureRow *other = g_object_get_data(G_OBJECT(b), "row");
    unsigned column = GPOINTER_TO_UINT(data);
    if (column == 0)
        return g_ascii_strcasecmp(one->name, other->name);
    double difference = other->figures[column - 1] - one->figures[column - 1];
    return (difference > 0) - (difference < 0);
}

static int compare_rows(const void *a, const void *b, void *data)
{
    TpFigureTable *self = data;
    g_object_set_data(self->compared[0], "row", (void *)a);
    g_object_set_data(self->compared[1], "row", (void *)b);
    return gtk_sorter_compare(gtk_column_view_get_sorter(self->view), self->compared[0],
                              self->compared[1]);
}

static void refresh(TpFigureTable *self)
{
    self->refreshing = true;
    g_array_sort_with_data(self->rows, compare_rows, self);
    unsigned count = g_list_model_get_n_items(G_LIST_MODEL(self->places));
    if (count > self->rows->len)
        g_list_store_splice(self->places, self->rows->len, count - self->rows->len, NULL, 0);
    g_autoptr(GPtrArray) added = g_ptr_array_new_with_free_func(g_object_unref);
    while (count + added->len < self->rows->len)
        g_ptr_array_add(added, g_object_new(G_TYPE_OBJECT, NULL));
    if (added->len > 0)
        g_list_store_splice(self->places, count, 0, added->pdata, added->len);

    unsigned position = 0;
    while (row_at(self, position) && row_at(self, position)->key != self->selected)
        position++;
    gtk_single_selection_set_selected(
        self->selection, row_at(self, position) ? position : GTK_INVALID_LIST_POSITION);
    g_signal_emit_by_name(self, "refreshed");
    self->refreshing = false;
}

void tp_figure_table_set_rows(TpFigureTable *self, GArray *rows)
{
    g_array_unref(self->rows);
    self->rows = rows;
    refresh(self);
}

void tp_figure_table_select(TpFigureTable *self, unsigned key)
{
    self->selected = key;
    refresh(self);
    unsigned position = gtk_single_selection_get_selected(self->selection);
    if (position != GTK_INVALID_LIST_POSITION)
        gtk_widget_activate_action(gtk_widget_get_last_child(GTK_WIDGET(self->view)),
                                   "list.scroll-to-item", "u", position);
}

static void on_selected(TpFigureTable *self)
{
    if (self->refreshing)
        return;
    const TpFigureRow *row = row_at(self, gtk_single_selection_get_selected(self->selection));
    self->selected = row ? row->key : 0;
    g_signal_emit_by_name(self, "chosen", self->selected);
}

static void on_activate(TpFigureTable *self, guint position)
{
    g_signal_emit_by_name(self, "opened", row_at(self, position)->key);
}

/* The table */

void tp_figure_table_set_columns(TpFigureTable *self, const TpFigureColumn *columns, unsigned count)
{
    g_assert(count <= 1 + TP_MAX_FIGURES);
    self->columns = columns;
    for (unsigned i = 0; i < count; i++) {
        void *index = GUINT_TO_POINTER(i); /* NOLINT */
        GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
        g_object_set_data(G_OBJECT(factory), "column", index);
        g_signal_connect(factory, "setup", G_CALLBACK(on_setup), self);
        g_signal_connect(factory, "bind", G_CALLBACK(on_bind), self);
        g_signal_connect(factory, "unbind", G_CALLBACK(on_unbind), self);
        g_autoptr(GtkColumnViewColumn) column =
            gtk_column_view_column_new(columns[i].title, factory);
        g_autoptr(GtkSorter) sorter =
            GTK_SORTER(gtk_custom_sorter_new(compare_in_column, index, NULL));
        g_object_set(column, "sorter", sorter, "expand", i == 0, "fixed-width", columns[i].width,
                     NULL);
        gtk_column_view_append_column(self->view, column);
        if (i == 1)
            gtk_column_view_sort_by_column(self->view, column, GTK_SORT_ASCENDING);
    }
    g_signal_connect_object(gtk_column_view_get_sorter(self->view), "changed", G_CALLBACK(refresh),
                            self, G_CONNECT_SWAPPED);
    /* GTK has no property for this. The view's first child holds a button for each heading. */
    GtkWidget *heading =
        gtk_widget_get_first_child(gtk_widget_get_first_child(GTK_WIDGET(self->view)));
    while ((heading = gtk_widget_get_next_sibling(heading)))
        gtk_widget_set_halign(gtk_widget_get_first_child(heading), GTK_ALIGN_END);
    void *named[] = {self->view, gtk_widget_get_last_child(GTK_WIDGET(self->view))};
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        gtk_accessible_update_property(named[i], GTK_ACCESSIBLE_PROPERTY_LABEL, columns[0].title,
                                       -1);
}

/* Taking the view apart changes its sorter and its selection. */
static void dispose(GObject *object)
{
    TpFigureTable *self = TP_FIGURE_TABLE(object);
    if (self->view) {
        g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->view), self);
        g_signal_handlers_disconnect_by_data(self->selection, self);
        self->view = NULL;
    }
    G_OBJECT_CLASS(tp_figure_table_parent_class)->dispose(object);
}

static void finalize(GObject *object)
{
    TpFigureTable *self = TP_FIGURE_TABLE(object);
    g_array_unref(self->rows);
    g_object_unref(self->compared[0]);
    g_object_unref(self->compared[1]);
    G_OBJECT_CLASS(tp_figure_table_parent_class)->finalize(object);
}

static void tp_figure_table_class_init(TpFigureTableClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    G_OBJECT_CLASS(class)->finalize = finalize;
    gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(class), "figuretable");
    static const char *const signals[] = {"refreshed", "chosen", "opened"};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        g_signal_new(signals[i], TP_TYPE_FIGURE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                     G_TYPE_NONE, i > 0, G_TYPE_UINT);
}

static void tp_figure_table_init(TpFigureTable *self)
{
    self->rows = tp_figure_rows_new();
    self->compared[0] = g_object_new(G_TYPE_OBJECT, NULL);
    self->compared[1] = g_object_new(G_TYPE_OBJECT, NULL);
    self->places = g_list_store_new(G_TYPE_OBJECT);
    self->selection = gtk_single_selection_new(G_LIST_MODEL(self->places));
    g_object_set(self->selection, "autoselect", FALSE, "can-unselect", TRUE, NULL);
    self->view = GTK_COLUMN_VIEW(gtk_column_view_new(GTK_SELECTION_MODEL(self->selection)));
    gtk_column_view_set_reorderable(self->view, FALSE);
    g_signal_connect_swapped(self->selection, "notify::selected", G_CALLBACK(on_selected), self);
    g_signal_connect_swapped(self->view, "activate", G_CALLBACK(on_activate), self);
    gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                               "hexpand", TRUE, "vexpand", TRUE, NULL));
}

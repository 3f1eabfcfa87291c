/* A list of whole numbers as a map, with a colour for each number and none for zero. The main
 * button paints the chosen number, and the other one clears. */
#include "kinds.h"

#include <tephra/json.h>

#define MAX_CELL 22
#define MAX_HEIGHT 176
#define USUAL_WIDTH 200
#define LEAST_NUMBERED_CELL 14

/* The bits above these are flags, such as a tile's flips. */
#define NUMBER_BITS 0x0fffffff

struct _TpGridEditor {
    TpFieldEditor parent_instance;
    GtkDrawingArea *map;
    GtkLabel *size;
    TpFieldEditor *brush;
    unsigned columns;
};

G_DEFINE_FINAL_TYPE(TpGridEditor, tp_grid_editor, TP_TYPE_FIELD_EDITOR)

static JsonNode *cells_of(TpGridEditor *self)
{
    return tp_field_editor_value(TP_FIELD_EDITOR(self));
}

static unsigned rows_of(TpGridEditor *self)
{
    return (tp_array_length(cells_of(self)) + self->columns - 1) / self->columns;
}

static int64_t number_of(JsonNode *node)
{
    int64_t number;
    return tp_json_integer(node, INT64_MIN, INT64_MAX, &number, NULL) ? number : 0;
}

static double cell_size(TpGridEditor *self, int width)
{
    double size = MIN((double)width / self->columns, (double)MAX_HEIGHT / MAX(rows_of(self), 1));
    return size >= 1 ? MIN(floor(size), MAX_CELL) : size;
}

/* Drawing */

static void draw_cell(GtkWidget *map, cairo_t *cairo, int64_t number, graphene_rect_t cell)
{
    /* Steps of the golden ratio keep neighbouring numbers far apart in hue. */
    float red, green, blue;
    gtk_hsv_to_rgb((float)fmod((double)number * 0.618034, 1), 0.45f, 0.9f, &red, &green, &blue);
    if (number)
        cairo_set_source_rgb(cairo, red, green, blue);
    else
        cairo_set_source_rgba(cairo, 0.5, 0.5, 0.5, 0.15);
    cairo_rectangle(cairo, cell.origin.x, cell.origin.y, cell.size.width, cell.size.height);
    cairo_fill(cairo);
    if (!number || cell.size.width < LEAST_NUMBERED_CELL - 1)
        return;
    g_autofree char *text = g_strdup_printf("<small>%" G_GINT64_FORMAT "</small>", number);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(map, NULL);
    pango_layout_set_markup(layout, text, -1);
    int width, height;
    pango_layout_get_pixel_size(layout, &width, &height);
    cairo_move_to(cairo, cell.origin.x + (cell.size.width - width) / 2,
                  cell.origin.y + (cell.size.height - height) / 2);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.8);
    if (width <= cell.size.width + 1)
        pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
}

static void draw(GtkDrawingArea *map, cairo_t *cairo, int width, int height, void *data)
{
    TpGridEditor *self = data;
    double size = cell_size(self, width);
    unsigned stride = (unsigned)ceil(1 / size); /* so that a huge map costs what its pixels do */
    float side = (float)(size * stride - (size >= 5));
    for (unsigned row = 0; row < rows_of(self); row += stride) {
        for (unsigned column = 0; column < self->columns; column += stride) {
            JsonNode *cell = tp_array_item(cells_of(self), row * self->columns + column);
            draw_cell(GTK_WIDGET(map), cairo, number_of(cell) & NUMBER_BITS,
                      GRAPHENE_RECT_INIT(column * size, row * size, side, side));
        }
    }
}

/* Editing */

/* The cells with `added` zeros before them, or without the first of them, and a whole last row. */
static JsonArray *copy_cells(TpGridEditor *self, int64_t added)
{
    JsonArray *cells = json_array_new();
    for (int64_t i = -added; i < (int64_t)rows_of(self) * self->columns; i++)
        json_array_add_int_element(cells, i < 0 ? 0 : number_of(tp_array_item(cells_of(self), i)));
    return cells;
}

static void edit(TpGridEditor *self, JsonArray *cells, const char *merge)
{
    tp_field_editor_edit(TP_FIELD_EDITOR(self), json_node_init_array(json_node_alloc(), cells),
                         merge);
}

static void add_row(TpGridEditor *self)
{
    g_autoptr(JsonArray) cells = copy_cells(self, self->columns);
    edit(self, cells, NULL);
}

static void remove_row(TpGridEditor *self)
{
    g_autoptr(JsonArray) cells = copy_cells(self, -(int64_t)self->columns);
    edit(self, cells, NULL);
}

static void paint(TpGridEditor *self, double dx, double dy, GtkGestureDrag *drag)
{
    double x, y;
    gtk_gesture_drag_get_start_point(drag, &x, &y);
    double size = cell_size(self, gtk_widget_get_width(GTK_WIDGET(self->map)));
    double column = floor((x + dx) / size);
    double row = floor((y + dy) / size);
    if (column < 0 || row < 0 || column >= self->columns || row >= rows_of(self))
        return;
    bool clears =
        gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(drag)) != GDK_BUTTON_PRIMARY;
    int64_t number = clears ? 0 : number_of(tp_field_editor_value(self->brush));
    unsigned index = (unsigned)row * self->columns + (unsigned)column;
    if (number_of(tp_array_item(cells_of(self), index)) == number)
        return;
    g_autoptr(JsonArray) cells = copy_cells(self, 0);
    json_node_set_int(json_array_get_element(cells, index), number);
    edit(self, cells, tp_field_editor_gesture(TP_FIELD_EDITOR(self)));
}

static void start_painting(TpGridEditor *self, double x, double y, GtkGestureDrag *drag)
{
    tp_field_editor_begin_gesture(TP_FIELD_EDITOR(self));
    paint(self, 0, 0, drag);
}

/* The control */

static void show(TpFieldEditor *editor, JsonNode *value)
{
    TpGridEditor *self = TP_GRID_EDITOR(editor);
    /* A grid that comes packed has no cells to show, and a new row would replace it. */
    bool is_packed = tp_json_string(value) != NULL;
    gtk_widget_set_sensitive(gtk_widget_get_parent(GTK_WIDGET(self->brush)), !is_packed);
    g_autofree char *size = is_packed ? g_strdup("Too large to paint here")
                                      : g_strdup_printf("%u × %u", self->columns, rows_of(self));
    gtk_label_set_text(self->size, size);
    int width = gtk_widget_get_width(GTK_WIDGET(self->map));
    gtk_drawing_area_set_content_height(
        self->map, (int)ceil(cell_size(self, width > 0 ? width : USUAL_WIDTH) * rows_of(self)));
    gtk_widget_queue_draw(GTK_WIDGET(self->map));
}

static void relate(TpFieldEditor *editor, JsonNode *siblings)
{
    unsigned columns = CLAMP(number_of(tp_json_member(siblings, "columns")), 1, 1 << 20);
    if (columns == TP_GRID_EDITOR(editor)->columns)
        return;
    TP_GRID_EDITOR(editor)->columns = columns;
    tp_field_editor_refresh(editor);
}

static gboolean fit_height(GtkWidget *editor, GdkFrameClock *clock, void *data)
{
    tp_field_editor_refresh(TP_FIELD_EDITOR(editor));
    return G_SOURCE_REMOVE;
}

/* A size cannot be asked for in the middle of an allocation. */
static void on_resized(GtkWidget *editor)
{
    gtk_widget_add_tick_callback(editor, fit_height, NULL, NULL);
}

static GtkWidget *new_button(TpFieldEditor *editor, const char *icon, const char *verb,
                             const char *tooltip, GCallback clicked)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "has-frame", FALSE,
                                     "tooltip-text", tooltip, NULL);
    tp_field_editor_name_control(editor, button, verb);
    g_signal_connect_swapped(button, "clicked", clicked, editor);
    return button;
}

static GtkWidget *build(TpFieldEditor *editor)
{
    static const TpField brush = {"brush", TP_KIND_UINT16, .count = 1, .max = INFINITY,
                                  .unit = "to paint"};
    TpGridEditor *self = TP_GRID_EDITOR(editor);
    self->map = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_IMG,
                             "tooltip-text", "Drag to paint; the right button clears", NULL);
    tp_field_editor_name_control(editor, GTK_WIDGET(self->map), NULL);
    gtk_drawing_area_set_draw_func(self->map, draw, self, NULL);
    g_signal_connect_swapped(self->map, "resize", G_CALLBACK(on_resized), self);
    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect_swapped(drag, "drag-begin", G_CALLBACK(start_painting), self);
    g_signal_connect_swapped(drag, "drag-update", G_CALLBACK(paint), self);
    gtk_widget_add_controller(GTK_WIDGET(self->map), GTK_EVENT_CONTROLLER(drag));

    g_autofree char *name = g_strconcat(tp_field_editor_name(editor), " brush", NULL);
    g_autoptr(JsonNode) one = json_node_init_int(json_node_alloc(), 1);
    self->brush = tp_field_editor_new(&brush, name, tp_field_editor_offers(editor));
    tp_field_editor_set_value(self->brush, one);
    self->size = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                              "css-classes", (const char *[]){"dim-label", NULL}, NULL);
    GtkBox *bar = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 2));
    gtk_box_append(bar, GTK_WIDGET(self->brush));
    gtk_box_append(bar, new_button(editor, "list-remove-symbolic", "remove row",
                                   "Remove the Top Row", G_CALLBACK(remove_row)));
    gtk_box_append(bar, new_button(editor, "list-add-symbolic", "add row", "Add a Row on Top",
                                   G_CALLBACK(add_row)));
    GtkBox *column = GTK_BOX(gtk_box_new(GTK_ORIENTATION_VERTICAL, 4));
    gtk_box_append(column, GTK_WIDGET(bar));
    gtk_box_append(column, GTK_WIDGET(self->map));
    gtk_box_append(column, GTK_WIDGET(self->size));
    return GTK_WIDGET(column);
}

static void tp_grid_editor_class_init(TpGridEditorClass *class)
{
    TP_FIELD_EDITOR_CLASS(class)->build = build;
    TP_FIELD_EDITOR_CLASS(class)->show = show;
    TP_FIELD_EDITOR_CLASS(class)->relate = relate;
}

static void tp_grid_editor_init(TpGridEditor *self)
{
    self->columns = 1;
}

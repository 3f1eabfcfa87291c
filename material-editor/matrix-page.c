/* What happens when any two materials meet. A square's lower left half is the colour of what its
 * row's material becomes by the rule that wins, and its upper right the same for its column's. A
 * ring stands for rules that need another temperature or age. Squares are worked out as they come
 * into view. */
#include "pages.h"

#include "kit/swatch.h"
#include "parts.h"

#define SIDE 17     /* of a square */
#define HEADING 104 /* the room for names, at the left and at the top */

#define TP_TYPE_MATRIX_PAGE (tp_matrix_page_get_type())
G_DECLARE_FINAL_TYPE(TpMatrixPage, tp_matrix_page, TP, MATRIX_PAGE, GtkBox)

typedef enum {
    NO_RULE,
    NOT_YET_KNOWN,
    WAITS,
    REACTS,
} Meeting;

typedef struct {
    uint8_t meeting;
    TpColor results[2]; /* of the row and the column */
} Square;

struct _TpMatrixPage {
    GtkBox parent_instance;
    TpCatalogue *catalogue;
    GtkWidget *area;
    GtkAdjustment *scroll[2]; /* across and down */
    GtkWidget *title;
    GtkWidget *movement;
    GtkWidget *verdicts;

    char **names;
    int count;
    Square *squares; /* by row */
    TpIVec2 chosen;  /* column and row */
};

G_DEFINE_FINAL_TYPE(TpMatrixPage, tp_matrix_page, GTK_TYPE_BOX)

static int place_of(TpMatrixPage *self, const char *name)
{
    int low = 0;
    for (int high = self->count - 1; low < high;) {
        int middle = (low + high) / 2;
        if (strcmp(self->names[middle], name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static TpColor color_of(TpMatrixPage *self, const char *name)
{
    Material fields = {0};
    tp_materials_fields(tp_catalogue_set(self->catalogue), name, &fields);
    fields.color.a = fields.color.a ? 255 : 0;
    return fields.color;
}

static const Square *square_at(TpMatrixPage *self, int column, int row)
{
    Square *square = &self->squares[(size_t)row * self->count + column];
    if (square->meeting != NOT_YET_KNOWN)
        return square;
    g_autoptr(GArray) verdicts =
        tp_materials_meet(tp_catalogue_set(self->catalogue), self->names[row], self->names[column]);
    const TpVerdict *winner = tp_verdicts_winner(verdicts);
    square->meeting = winner ? REACTS : WAITS;
    if (winner) {
        bool is_columns = !g_str_equal(winner->material, self->names[row]);
        square->results[is_columns] =
            color_of(self, tp_rule_own_product(&winner->rule) ?: winner->material);
        square->results[!is_columns] = color_of(
            self, tp_rule_other_product(&winner->rule) ?: self->names[is_columns ? row : column]);
    }
    return square;
}

/* The chosen pair */

static void show_chosen(TpMatrixPage *self)
{
    const TpMaterials *set = tp_catalogue_set(self->catalogue);
    const char *one = self->names[self->chosen.y];
    const char *other = self->names[self->chosen.x];
    g_autofree char *title = g_strdup_printf("%s meets %s", one, other);
    g_autofree char *movement = tp_materials_movement_text(set, one, other);
    gtk_label_set_text(GTK_LABEL(self->title), title);
    gtk_label_set_text(GTK_LABEL(self->movement), movement ?: "neither makes way");

    tp_remove_children(self->verdicts);
    g_autoptr(GArray) verdicts = tp_materials_meet(set, one, other);
    for (unsigned i = 0; i < verdicts->len; i++) {
        const TpVerdict *verdict = &g_array_index(verdicts, TpVerdict, i);
        bool wins = verdict == tp_verdicts_winner(verdicts);
        g_autofree char *when = tp_rule_condition_text(&verdict->rule);
        g_autofree char *then = tp_rule_effect_text(&verdict->rule);
        g_autofree char *share = tp_chance_text(verdict->share);
        g_autofree char *note =
            verdict->obstacle ? g_strconcat("Not between new cells: ", verdict->obstacle, NULL)
            : wins            ? g_strdup("Wins most often")
                              : NULL;
        for (char *end = strchr(then, '\n'); end; end = strchr(end, '\n'))
            *end = '\t';
        TpRuleWords words = {verdict->material,
                             when,
                             then,
                             verdict->obstacle ? "" : share,
                             note,
                             wins ? "success" : "warning",
                             verdict->obstacle != NULL,
                             verdict->rule.giver,
                             verdict->rule.place};
        gtk_list_box_append(GTK_LIST_BOX(self->verdicts), tp_rule_row_new(&words));
    }
    gtk_widget_queue_draw(self->area);
}

static void reveal_chosen(TpMatrixPage *self)
{
    const int places[] = {self->chosen.x, self->chosen.y};
    for (int axis = 0; axis < 2; axis++)
        if (gtk_widget_get_width(self->area) > 0)
            gtk_adjustment_clamp_page(self->scroll[axis], places[axis] * SIDE,
                                      (places[axis] + 1) * SIDE);
}

static void choose(TpMatrixPage *self, int column, int row)
{
    self->chosen = (TpIVec2){CLAMP(column, 0, self->count - 1), CLAMP(row, 0, self->count - 1)};
    reveal_chosen(self);
    show_chosen(self);
}

/* The chosen material's row, at the first column that it reacts with. */
static void follow_choice(TpMatrixPage *self)
{
    int row = place_of(self, tp_catalogue_chosen(self->catalogue));
    int column = 0;
    while (column < self->count && square_at(self, column, row)->meeting != REACTS)
        column++;
    choose(self, column % self->count, row);
}

static void note_meeting(const char *one, const char *other, void *context)
{
    TpMatrixPage *self = context;
    size_t first = place_of(self, one);
    size_t second = place_of(self, other);
    self->squares[first * self->count + second].meeting = NOT_YET_KNOWN;
    self->squares[second * self->count + first].meeting = NOT_YET_KNOWN;
}

static void on_resize(TpMatrixPage *self)
{
    const int sizes[] = {gtk_widget_get_width(self->area), gtk_widget_get_height(self->area)};
    for (int axis = 0; axis < 2; axis++) {
        double page = MAX(sizes[axis] - HEADING, SIDE);
        gtk_adjustment_configure(self->scroll[axis], gtk_adjustment_get_value(self->scroll[axis]),
                                 0, self->count * SIDE, 3 * SIDE, page, page);
    }
    reveal_chosen(self);
}

static void update(TpMatrixPage *self)
{
    g_auto(GStrv) old = self->names;
    self->names = tp_materials_names(tp_catalogue_set(self->catalogue));
    self->count = (int)g_strv_length(self->names);
    g_free(self->squares);
    self->squares = g_new0(Square, (size_t)self->count * self->count);
    tp_materials_each_meeting(tp_catalogue_set(self->catalogue), note_meeting, self);
    on_resize(self);
    if (old)
        choose(self, place_of(self, old[self->chosen.x]), place_of(self, old[self->chosen.y]));
}

/* Drawing */

static void use_color(cairo_t *cairo, GdkRGBA color, float alpha)
{
    color.alpha *= alpha;
    gdk_cairo_set_source_rgba(cairo, &color);
}

static void draw_square(const Square *square, cairo_t *cairo, TpVec2 at, GdkRGBA ink)
{
    const float side = SIDE - 3;
    for (int half = 0; square->meeting == REACTS && half < 2; half++) {
        cairo_move_to(cairo, at.x + 1.5, at.y + 1.5);
        cairo_rel_line_to(cairo, side, side);
        cairo_rel_line_to(cairo, half ? 0 : -side, half ? -side : 0);
        use_color(cairo, tp_color_rgba(square->results[half]), 1);
        cairo_fill(cairo);
    }
    if (square->meeting == REACTS)
        cairo_rectangle(cairo, at.x + 1.5, at.y + 1.5, side, side);
    else
        cairo_arc(cairo, at.x + SIDE / 2.0, at.y + SIDE / 2.0, 3.5, 0, 2 * G_PI);
    use_color(cairo, ink, square->meeting == REACTS ? 0.35f : 0.7f);
    cairo_stroke(cairo);
}

/* Rows' names end at the left of the squares, and columns' begin above them. */
static void draw_name(TpMatrixPage *self, cairo_t *cairo, PangoLayout *layout, int index,
                      bool is_row, double at, GdkRGBA ink)
{
    cairo_save(cairo);
    cairo_rectangle(cairo, is_row ? 0 : HEADING, is_row ? HEADING : 0, G_MAXINT16, G_MAXINT16);
    cairo_clip(cairo);
    cairo_translate(cairo, is_row ? HEADING : at, is_row ? at : HEADING);
    cairo_rotate(cairo, is_row ? 0 : -G_PI_2);
    cairo_rectangle(cairo, is_row ? -9 : 3, 2, 6, SIDE - 4);
    use_color(cairo, tp_color_rgba(color_of(self, self->names[index])), 1);
    cairo_fill(cairo);
    int width, height;
    pango_layout_set_text(layout, self->names[index], -1);
    pango_layout_get_pixel_size(layout, &width, &height);
    cairo_move_to(cairo, is_row ? -13 - width : 13, (SIDE - height) / 2.0);
    use_color(cairo, ink, index == (is_row ? self->chosen.y : self->chosen.x) ? 1 : 0.65f);
    pango_cairo_show_layout(cairo, layout);
    cairo_new_path(cairo);
    cairo_restore(cairo);
}

static void draw(GtkDrawingArea *area, cairo_t *cairo, int width, int height, void *data)
{
    TpMatrixPage *self = data;
    GtkStyleContext *style = gtk_widget_get_style_context(self->area);
    GdkRGBA ink, accent;
    gtk_style_context_get_color(style, &ink);
    gtk_style_context_lookup_color(style, "accent_color", &accent);
    TpIVec2 offset = {gtk_adjustment_get_value(self->scroll[0]),
                      gtk_adjustment_get_value(self->scroll[1])};
    TpIVec2 origin = {HEADING - offset.x, HEADING - offset.y};
    TpIVec2 end = {MIN((width - origin.x) / SIDE + 1, self->count),
                   MIN((height - origin.y) / SIDE + 1, self->count)};

    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(self->area, NULL);
    pango_layout_set_width(layout, (HEADING - 16) * PANGO_SCALE);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
    for (int column = offset.x / SIDE; column < end.x; column++)
        draw_name(self, cairo, layout, column, false, origin.x + column * SIDE, ink);
    for (int row = offset.y / SIDE; row < end.y; row++)
        draw_name(self, cairo, layout, row, true, origin.y + row * SIDE, ink);

    cairo_rectangle(cairo, HEADING, HEADING, width, height);
    cairo_clip(cairo);
    cairo_translate(cairo, origin.x, origin.y);
    cairo_set_line_width(cairo, 1);
    for (int line = 0; line < self->count; line += 2) {
        cairo_rectangle(cairo, line * SIDE, 0, SIDE, self->count * SIDE);
        cairo_rectangle(cairo, 0, line * SIDE, self->count * SIDE, SIDE);
    }
    use_color(cairo, ink, 0.035f);
    cairo_fill(cairo);
    cairo_rectangle(cairo, self->chosen.x * SIDE, 0, SIDE, self->count * SIDE);
    cairo_rectangle(cairo, 0, self->chosen.y * SIDE, self->count * SIDE, SIDE);
    use_color(cairo, accent, 0.16f);
    cairo_fill(cairo);
    for (int row = offset.y / SIDE; row < end.y; row++) {
        for (int column = offset.x / SIDE; column < end.x; column++) {
            const Square *square = square_at(self, column, row);
            if (square->meeting != NO_RULE)
                draw_square(square, cairo, (TpVec2){column * SIDE, row * SIDE}, ink);
        }
    }
    cairo_rectangle(cairo, self->chosen.x * SIDE, self->chosen.y * SIDE, SIDE, SIDE);
    cairo_set_line_width(cairo, 2);
    use_color(cairo, accent, 1);
    cairo_stroke(cairo);
}

/* Input */

/* A name stands for its row or column, at the chosen one's crossing. */
static TpIVec2 square_under(TpMatrixPage *self, double x, double y)
{
    return (TpIVec2){
        x < HEADING ? self->chosen.x
                    : (int)(x - HEADING + gtk_adjustment_get_value(self->scroll[0])) / SIDE,
        y < HEADING ? self->chosen.y
                    : (int)(y - HEADING + gtk_adjustment_get_value(self->scroll[1])) / SIDE};
}

static void on_pressed(TpMatrixPage *self, int count, double x, double y)
{
    TpIVec2 square = square_under(self, x, y);
    gtk_widget_grab_focus(self->area);
    choose(self, square.x, square.y);
}

static gboolean on_tooltip(TpMatrixPage *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
    TpIVec2 square = square_under(self, x, y);
    if (keyboard || MIN(x, y) < HEADING || MAX(square.x, square.y) >= self->count)
        return false;
    g_autoptr(GArray) verdicts = tp_materials_meet(tp_catalogue_set(self->catalogue),
                                                   self->names[square.y], self->names[square.x]);
    const TpVerdict *winner = tp_verdicts_winner(verdicts);
    g_autofree char *effect = winner ? tp_rule_effect_text(&winner->rule) : NULL;
    g_autofree char *text = g_strdup_printf(
        "%s meets %s%s%s%s%s", self->names[square.y], self->names[square.x], winner ? "\n" : "",
        winner ? winner->material : "", winner ? ": " : "", effect ?: "");
    gtk_tooltip_set_text(tooltip, text);
    return true;
}

static gboolean on_scroll(TpMatrixPage *self, double dx, double dy,
                          GtkEventControllerScroll *scroll)
{
    bool across =
        gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(scroll)) & GDK_SHIFT_MASK;
    double unit =
        gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL ? 3 * SIDE : 1;
    for (int axis = 0; axis < 2; axis++)
        gtk_adjustment_set_value(self->scroll[axis], gtk_adjustment_get_value(self->scroll[axis]) +
                                                         unit * (axis == across ? dx : dy));
    return GDK_EVENT_STOP;
}

static gboolean on_key(TpMatrixPage *self, guint key)
{
    if (key < GDK_KEY_Left || key > GDK_KEY_Down)
        return GDK_EVENT_PROPAGATE;
    choose(self, self->chosen.x + (key == GDK_KEY_Right) - (key == GDK_KEY_Left),
           self->chosen.y + (key == GDK_KEY_Down) - (key == GDK_KEY_Up));
    return GDK_EVENT_STOP;
}

/* The widget */

static GtkWidget *build_matrix(TpMatrixPage *self)
{
    self->area = tp_styled(g_object_new(GTK_TYPE_DRAWING_AREA, "hexpand", TRUE, "vexpand", TRUE,
                                        "focusable", TRUE, "has-tooltip", TRUE, "accessible-role",
                                        GTK_ACCESSIBLE_ROLE_IMG, "height-request", 160, NULL),
                           "matrix");
    tp_set_accessible_name(self->area, "Meetings");
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->area), draw, self, NULL);
    g_object_connect(self->area, "swapped-signal::resize", on_resize, self,
                     "swapped-signal::query-tooltip", on_tooltip, self, NULL);
    gtk_widget_add_controller(self->area,
                              g_object_connect(gtk_gesture_click_new(), "swapped-signal::pressed",
                                               on_pressed, self, NULL));
    gtk_widget_add_controller(self->area,
                              g_object_connect(gtk_event_controller_key_new(),
                                               "swapped-signal::key-pressed", on_key, self, NULL));
    gtk_widget_add_controller(
        self->area,
        g_object_connect(gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES),
                         "swapped-signal::scroll", on_scroll, self, NULL));
    GtkGrid *grid = GTK_GRID(tp_styled(gtk_grid_new(), "view"));
    gtk_grid_attach(grid, self->area, 0, 0, 1, 1);
    for (int axis = 0; axis < 2; axis++) {
        self->scroll[axis] = gtk_adjustment_new(0, 0, 0, 0, 0, 0);
        g_signal_connect_object(self->scroll[axis], "value-changed",
                                G_CALLBACK(gtk_widget_queue_draw), self->area, G_CONNECT_SWAPPED);
        gtk_grid_attach(
            grid,
            gtk_scrollbar_new(axis ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL,
                              self->scroll[axis]),
            axis, !axis, 1, 1);
    }
    return GTK_WIDGET(grid);
}

static void finalize(GObject *object)
{
    TpMatrixPage *self = TP_MATRIX_PAGE(object);
    g_object_unref(self->catalogue);
    g_strfreev(self->names);
    g_free(self->squares);
    G_OBJECT_CLASS(tp_matrix_page_parent_class)->finalize(object);
}

static void tp_matrix_page_class_init(TpMatrixPageClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_matrix_page_init(TpMatrixPage *self)
{
    self->title = tp_line("", "title");
    self->movement = tp_line("", "dim-label");
    self->verdicts =
        tp_styled(g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL),
                  "rules findings");
    tp_set_accessible_name(self->verdicts, "Rules of the meeting");
    gtk_list_box_set_placeholder(
        GTK_LIST_BOX(self->verdicts),
        tp_paragraph("Neither has a rule about the other.", "dim-label placeholder"));
    GtkWidget *scrolled = tp_scrolled(self->verdicts);
    g_object_set(scrolled, "vexpand", FALSE, "height-request", 128, NULL);
    GtkWidget *key = tp_line("◣ what the row becomes   ◥ the column   ○ needs heat or time",
                             "caption dim-label");
    gtk_box_append(GTK_BOX(self), build_matrix(self));
    gtk_box_append(
        GTK_BOX(self),
        tp_styled(tp_row_of(10, self->title, tp_wide(self->movement), key, NULL), "panel-bar"));
    gtk_box_append(GTK_BOX(self), scrolled);
}

GtkWidget *tp_matrix_page_new(TpCatalogue *catalogue)
{
    TpMatrixPage *self =
        g_object_new(TP_TYPE_MATRIX_PAGE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    self->catalogue = g_object_ref(catalogue);
    tp_update_while_shown(self, catalogue, "changed", update);
    tp_update_while_shown(self, catalogue, "chosen", follow_choice);
    return GTK_WIDGET(self);
}

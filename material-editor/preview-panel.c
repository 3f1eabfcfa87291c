/* The preview: a view of the game's scratch grid, a brush for it, and what is under the pointer.
 * The game's own picture can be shown in its place, to be looked at and asked about. */
#include "pages.h"

#include "cell-report.h"
#include "kit/actions.h"
#include "kit/fields/value-text.h"
#include "kit/game-view.h"
#include "parts.h"

#define LOOK_MS 150 /* between two looks at the cells that are pointed at */
#define POUR_MS 50  /* between two dabs of a brush that is held still */
#define DAB_DEGREES 40

#define TP_TYPE_PREVIEW_PANEL (tp_preview_panel_get_type())
G_DECLARE_FINAL_TYPE(TpPreviewPanel, tp_preview_panel, TP, PREVIEW_PANEL, GtkBox)

struct _TpPreviewPanel {
    GtkBox parent_instance;
    GtkStack *views;
    TpGameView *view;
    TpGameView *game_view;
    GtkWidget *controls;
    GtkWidget *brush;
    GtkButton *play;
    GtkAdjustment *radius;
    GtkLabel *tick;
    GtkLabel *hovered;
    GtkStack *findings;

    TpCatalogue *catalogue;
    TpCellReport *report;
    char *tool;
    bool paused;
    TpVec2 size; /* of the grid */

    TpIVec2 cursor; /* the cell under the pointer, or where the arrow keys have gone */
    bool has_cursor;
    TpIVec2 asked; /* the cell that the report is about */
    bool has_asked;
    TpIVec2 painted; /* where the stroke has come to */
    guint pouring;

    guint looking;
    unsigned unanswered;
    bool outdated;
};

G_DEFINE_FINAL_TYPE(TpPreviewPanel, tp_preview_panel, GTK_TYPE_BOX)

static TpGameView *shown_view(TpPreviewPanel *self)
{
    return TP_GAME_VIEW(gtk_stack_get_visible_child(self->views));
}

/* Looking. It is asked for by each new picture, so a preview that stands still costs nothing. */

static void look_soon(TpPreviewPanel *self);

static void answered(TpPreviewPanel *self)
{
    self->unanswered -= self->unanswered > 0;
    if (self->outdated)
        look_soon(self);
}

static void on_status(void *owner, JsonNode *result, TpReply *reply)
{
    TpPreviewPanel *self = owner;
    uint64_t tick = 0;
    bool was_paused = self->paused;
    tp_json_unsigned(tp_json_member(result, "tick"), &tick, NULL);
    tp_json_bool(tp_json_member(result, "paused"), &self->paused, NULL);
    for (unsigned axis = 0; axis < 2; axis++) {
        double cells = 0;
        tp_json_number(tp_array_item(tp_json_member(result, "size"), axis), &cells, NULL);
        *(axis ? &self->size.y : &self->size.x) = (float)cells;
    }
    gtk_widget_queue_draw(GTK_WIDGET(self->view));
    g_autofree char *text = g_strdup_printf("tick %" G_GUINT64_FORMAT, tick);
    gtk_label_set_text(self->tick, text);
    if (self->paused != was_paused) {
        gtk_button_set_icon_name(self->play, self->paused ? "media-playback-start-symbolic"
                                                          : "media-playback-pause-symbolic");
        const char *name = self->paused ? "Play the preview" : "Pause the preview";
        tp_set_accessible_name(self->play, name);
        gtk_widget_set_tooltip_text(GTK_WIDGET(self->play), name);
    }
    answered(self);
}

static void show_hint(TpPreviewPanel *self)
{
    g_autofree char *hint =
        shown_view(self) != self->view || g_str_equal(self->tool, "ask")
            ? g_strdup("Click a cell for its rules")
        : g_str_equal(self->tool, "paint")
            ? g_strconcat("Drag to paint ", tp_catalogue_chosen(self->catalogue), NULL)
            : g_strconcat("Drag to ", self->tool, NULL);
    gtk_label_set_text(self->hovered, hint);
    tp_set_style(self->hovered, "dim-label", true);
}

static void on_sample(void *owner, JsonNode *result, TpReply *reply)
{
    TpPreviewPanel *self = owner;
    if (result && self->has_cursor) {
        g_autofree char *text = tp_cell_text(result);
        gtk_label_set_text(self->hovered, text);
        tp_set_style(self->hovered, "dim-label", false);
    } else {
        show_hint(self);
    }
    answered(self);
}

static void on_explained(void *owner, JsonNode *result, TpReply *reply)
{
    TpPreviewPanel *self = owner;
    if (result)
        tp_cell_report_show(self->report, result);
    answered(self);
}

static void ask(TpPreviewPanel *self, const char *command, const TpIVec2 *cell,
                TpAnswered on_answer)
{
    g_autoptr(JsonObject) arguments =
        tp_text_arguments("world", cell && shown_view(self) == self->view ? "preview" : NULL, NULL);
    if (cell)
        tp_arguments_set_pair(arguments, "cell", cell->x, cell->y);
    self->unanswered++;
    tp_connection_ask(tp_catalogue_connection(self->catalogue), command, arguments, self,
                      on_answer);
}

static void look(void *data)
{
    TpPreviewPanel *self = data;
    self->looking = 0;
    if (self->unanswered > 0 || !tp_connection_game(tp_catalogue_connection(self->catalogue)))
        return;
    self->outdated = false;
    ask(self, "preview.status", NULL, on_status);
    if (self->has_cursor)
        ask(self, "sand.sample", &self->cursor, on_sample);
    if (self->has_asked && gtk_widget_get_mapped(GTK_WIDGET(self->report)))
        ask(self, "sand.explain", &self->asked, on_explained);
}

static void look_soon(TpPreviewPanel *self)
{
    self->outdated = true;
    if (!self->looking && self->tool)
        self->looking = g_timeout_add_once(LOOK_MS, look, self);
}

static void on_state_changed(TpPreviewPanel *self)
{
    self->unanswered = 0;
    look_soon(self);
}

/* The brush */

static void on_painted(void *owner, JsonNode *result, TpReply *reply)
{
    TpPreviewPanel *self = owner;
    const char *warning = tp_json_string(tp_json_member(result, "warning"));
    if (warning)
        gtk_label_set_text(self->hovered, warning);
}

static gboolean dab(void *data)
{
    TpPreviewPanel *self = data;
    bool heats = g_str_equal(self->tool, "warm") || g_str_equal(self->tool, "cool");
    const char *material =
        g_str_equal(self->tool, "erase") ? TP_EMPTY_MATERIAL : tp_catalogue_chosen(self->catalogue);
    g_autoptr(JsonObject) step = tp_text_arguments("material", heats ? NULL : material, NULL);
    if (heats)
        json_object_set_int_member(step, "degrees",
                                   g_str_equal(self->tool, "warm") ? DAB_DEGREES : -DAB_DEGREES);
    tp_arguments_set_pair(step, "from", self->painted.x + 0.5, self->painted.y + 0.5);
    if (self->cursor.x != self->painted.x || self->cursor.y != self->painted.y)
        tp_arguments_set_pair(step, "to", self->cursor.x + 0.5, self->cursor.y + 0.5);
    json_object_set_int_member(step, "radius", lround(gtk_adjustment_get_value(self->radius)));
    self->painted = self->cursor;
    tp_connection_ask(tp_catalogue_connection(self->catalogue), "preview.paint", step, self,
                      on_painted);
    return G_SOURCE_CONTINUE;
}

static void ask_about_cursor(TpPreviewPanel *self)
{
    self->asked = self->cursor;
    self->has_asked = true;
    gtk_stack_set_visible_child(self->findings, GTK_WIDGET(self->report));
    gtk_widget_queue_draw(GTK_WIDGET(shown_view(self)));
    look_soon(self);
}

static void move_cursor(TpPreviewPanel *self, TpIVec2 cell)
{
    self->cursor = cell;
    self->has_cursor = true;
    gtk_widget_queue_draw(GTK_WIDGET(shown_view(self)));
    look_soon(self);
}

static void on_motion(TpPreviewPanel *self, double x, double y)
{
    TpVec2 point = tp_game_view_to_world(shown_view(self), (TpVec2){x, y});
    move_cursor(self, (TpIVec2){floorf(point.x), floorf(point.y)});
}

static void on_leave(TpPreviewPanel *self)
{
    self->has_cursor = false;
    gtk_widget_queue_draw(GTK_WIDGET(shown_view(self)));
    show_hint(self);
}

static bool only_asks(TpPreviewPanel *self)
{
    return shown_view(self) != self->view || g_str_equal(self->tool, "ask");
}

static void on_drag_begin(TpPreviewPanel *self, double x, double y, GtkEventController *gesture)
{
    gtk_widget_grab_focus(GTK_WIDGET(shown_view(self)));
    on_motion(self, x, y);
    if (only_asks(self) || gtk_event_controller_get_current_event_state(gesture) & GDK_SHIFT_MASK) {
        ask_about_cursor(self);
        return;
    }
    self->painted = self->cursor;
    dab(self);
    g_clear_handle_id(&self->pouring, g_source_remove);
    self->pouring = g_timeout_add(POUR_MS, dab, self);
}

static void on_drag_end(TpPreviewPanel *self)
{
    if (self->pouring)
        dab(self);
    g_clear_handle_id(&self->pouring, g_source_remove);
}

static gboolean on_key(TpPreviewPanel *self, guint key, guint code, GdkModifierType keys)
{
    static const TpIVec2 ways[] = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};
    bool is_arrow = key >= GDK_KEY_Left && key <= GDK_KEY_Down;
    if (!is_arrow && key != GDK_KEY_space && key != GDK_KEY_Return)
        return GDK_EVENT_PROPAGATE;
    GtkWidget *view = GTK_WIDGET(shown_view(self));
    if (!self->has_cursor)
        on_motion(self, gtk_widget_get_width(view) / 2.0, gtk_widget_get_height(view) / 2.0);
    self->painted = self->cursor;
    int stride = keys & GDK_SHIFT_MASK ? 1 : 4;
    if (is_arrow)
        move_cursor(self, (TpIVec2){self->cursor.x + ways[key - GDK_KEY_Left].x * stride,
                                    self->cursor.y + ways[key - GDK_KEY_Left].y * stride});
    else if (key == GDK_KEY_Return || only_asks(self))
        ask_about_cursor(self);
    else
        dab(self);
    return GDK_EVENT_STOP;
}

static void draw_ring(TpGameView *view, GtkSnapshot *snapshot, TpIVec2 cell, float radius,
                      GdkRGBA color)
{
    TpVec2 centre = tp_game_view_to_widget(view, (TpVec2){cell.x + 0.5f, cell.y + 0.5f});
    float reach = fmaxf((radius + 0.5f) * (float)tp_game_view_camera(view).zoom, 4);
    GskRoundedRect ring;
    gsk_rounded_rect_init_from_rect(
        &ring, &GRAPHENE_RECT_INIT(centre.x - reach, centre.y - reach, 2 * reach, 2 * reach),
        reach);
    gtk_snapshot_append_border(snapshot, &ring, (const float[]){1, 1, 1, 1},
                               (const GdkRGBA[]){color, color, color, color});
}

static void draw_walls(TpPreviewPanel *self, GtkSnapshot *snapshot)
{
    TpVec2 low = tp_game_view_to_widget(self->view, (TpVec2){0, self->size.y});
    TpVec2 high = tp_game_view_to_widget(self->view, (TpVec2){self->size.x, 0});
    const GdkRGBA color = {1, 1, 1, 0.14f};
    GskRoundedRect walls;
    gsk_rounded_rect_init_from_rect(&walls,
                                    &GRAPHENE_RECT_INIT(roundf(low.x), roundf(low.y),
                                                        roundf(high.x - low.x),
                                                        roundf(high.y - low.y)),
                                    0);
    gtk_snapshot_append_border(snapshot, &walls, (const float[]){1, 1, 1, 1},
                               (const GdkRGBA[]){color, color, color, color});
}

static void on_overlay(TpPreviewPanel *self, GtkSnapshot *snapshot, TpGameView *view)
{
    if (view == self->view)
        draw_walls(self, snapshot);
    if (self->has_asked)
        draw_ring(view, snapshot, self->asked, 1.5f, (GdkRGBA){1, 1, 1, 1});
    if (self->has_cursor)
        draw_ring(view, snapshot, self->cursor,
                  only_asks(self) ? 0 : roundf(gtk_adjustment_get_value(self->radius)),
                  (GdkRGBA){1, 1, 1, 0.5f});
}

/* Controls */

static void on_heat_toggled(TpPreviewPanel *self, GtkToggleButton *button)
{
    tp_game_view_show(self->view, "heat", gtk_toggle_button_get_active(button));
    tp_game_view_show(self->game_view, "heat", gtk_toggle_button_get_active(button));
}

static void on_view_switched(TpPreviewPanel *self)
{
    if (!self->catalogue || !self->tool)
        return;
    gtk_widget_set_sensitive(self->controls, shown_view(self) == self->view);
    gtk_widget_set_sensitive(self->brush, shown_view(self) == self->view);
    self->has_asked = false;
    show_hint(self);
}

/* The actions have their commands' names. */
static void act(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpPreviewPanel *self = TP_PREVIEW_PANEL(widget);
    if (g_str_equal(action, "preview.save")) {
        tp_ask_experiment(widget, self->catalogue);
        return;
    }
    if (g_str_equal(action, "preview.play-pause"))
        action = self->paused ? "preview.play" : "preview.pause";
    tp_connection_send(tp_catalogue_connection(self->catalogue), action, NULL, NULL, NULL);
    g_clear_handle_id(&self->looking, g_source_remove);
    self->outdated = true;
    look(self);
}

static const TpActionInfo actions[] = {
    {"preview.play-pause", "Play or Pause the Preview", "F9", "Game/preview"},
    {"preview.step", "Step the Preview", "F7", "Game/preview"},
    {"preview.reset", "Reset the Preview", "<Control>r", "Game/preview"},
    {"preview.clear", "Clear the Preview", "<Control><Shift>r", "Game/preview"},
    {"preview.save", "Save the Preview as an Experiment…", "<Control>e", "Game/preview"},
};

/* The widget */

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    g_value_set_string(value, TP_PREVIEW_PANEL(object)->tool);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *property)
{
    TpPreviewPanel *self = TP_PREVIEW_PANEL(object);
    g_free(self->tool);
    self->tool = g_value_dup_string(value);
    if (self->catalogue)
        show_hint(self);
}

static void dispose(GObject *object)
{
    TpPreviewPanel *self = TP_PREVIEW_PANEL(object);
    g_clear_handle_id(&self->looking, g_source_remove);
    g_clear_handle_id(&self->pouring, g_source_remove);
    g_clear_pointer(&self->tool, g_free);
    G_OBJECT_CLASS(tp_preview_panel_parent_class)->dispose(object);
    g_clear_object(&self->catalogue);
}

static void tp_preview_panel_class_init(TpPreviewPanelClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = get_property;
    object_class->set_property = set_property;
    object_class->dispose = dispose;
    g_object_class_install_property(
        object_class, 1,
        g_param_spec_string("tool", NULL, NULL, "paint", G_PARAM_READWRITE | G_PARAM_CONSTRUCT));
    g_type_ensure(TP_TYPE_GAME_VIEW);

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_property_action(widget_class, "preview.tool", "tool");
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(widget_class, actions[i].action, NULL, act);
    gtk_widget_class_set_template_from_resource(widget_class,
                                                "/tephra/material-editor/preview-panel.ui");
    gtk_widget_class_bind_template_child(widget_class, TpPreviewPanel, views);
    gtk_widget_class_bind_template_child(widget_class, TpPreviewPanel, view);
    gtk_widget_class_bind_template_child(widget_class, TpPreviewPanel, game_view);
    gtk_widget_class_bind_template_child(widget_class, TpPreviewPanel, controls);
    gtk_widget_class_bind_template_child(widget_class, TpPreviewPanel, brush);
    gtk_widget_class_bind_template_child(widget_class, TpPreviewPanel, play);
    gtk_widget_class_bind_template_child(widget_class, TpPreviewPanel, radius);
    gtk_widget_class_bind_template_child(widget_class, TpPreviewPanel, tick);
    gtk_widget_class_bind_template_child(widget_class, TpPreviewPanel, hovered);
    gtk_widget_class_bind_template_child(widget_class, TpPreviewPanel, findings);
    gtk_widget_class_bind_template_callback(widget_class, on_heat_toggled);
    gtk_widget_class_bind_template_callback(widget_class, on_view_switched);
}

static void tp_preview_panel_init(TpPreviewPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tp_actions_offer(GTK_WIDGET(self), actions, G_N_ELEMENTS(actions));

    /* It always shows, so its keys work wherever in the window the focus is. */
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(self));
    for (unsigned i = 0; i < g_list_model_get_n_items(controllers); i++) {
        g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
        if (GTK_IS_SHORTCUT_CONTROLLER(controller))
            gtk_shortcut_controller_set_scope(GTK_SHORTCUT_CONTROLLER(controller),
                                              GTK_SHORTCUT_SCOPE_MANAGED);
    }
}

static void adopt_view(TpPreviewPanel *self, TpGameView *view)
{
    void *controllers[] = {
        g_object_connect(gtk_gesture_drag_new(), "swapped-signal::drag-begin", on_drag_begin, self,
                         "swapped-signal::drag-end", on_drag_end, self, NULL),
        g_object_connect(gtk_event_controller_motion_new(), "swapped-signal::enter", on_motion,
                         self, "swapped-signal::motion", on_motion, self, "swapped-signal::leave",
                         on_leave, self, NULL),
        g_object_connect(gtk_event_controller_key_new(), "swapped-signal::key-pressed", on_key,
                         self, NULL),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(controllers); i++)
        gtk_widget_add_controller(GTK_WIDGET(view), controllers[i]);
    g_signal_connect_object(view, "draw-overlay", G_CALLBACK(on_overlay), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(view, "frame-ready", G_CALLBACK(look_soon), self, G_CONNECT_SWAPPED);
    tp_game_view_leave_main_button(view);
    tp_game_view_set_connection(view, tp_catalogue_connection(self->catalogue));
}

GtkWidget *tp_preview_panel_new(TpCatalogue *catalogue)
{
    TpPreviewPanel *self = g_object_new(TP_TYPE_PREVIEW_PANEL, "width-request", 332, NULL);
    self->catalogue = g_object_ref(catalogue);
    self->report = g_object_new(TP_TYPE_CELL_REPORT, NULL);
    gtk_stack_add_titled(self->findings, tp_experiment_list_new(catalogue), NULL, "Experiments");
    gtk_stack_add_titled(self->findings, GTK_WIDGET(self->report), NULL, "Cell");
    tp_set_accessible_name(self->view, "Preview grid");
    tp_game_view_set_world(self->view, "preview");
    adopt_view(self, self->view);
    adopt_view(self, self->game_view);
    g_signal_connect_object(catalogue, "chosen", G_CALLBACK(show_hint), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(catalogue, "changed", G_CALLBACK(look_soon), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(tp_catalogue_connection(catalogue), "state-changed",
                            G_CALLBACK(on_state_changed), self, G_CONNECT_SWAPPED);
    show_hint(self);
    return GTK_WIDGET(self);
}

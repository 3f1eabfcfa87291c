/* The game's picture, with the selection outlined on it and a note on what play means for edits. */
#include "panels.h"

#include "kit/game-view.h"

#include <adwaita.h>

#define ZOOM_STEP 1.5
#define MARKER_RADIUS 7

G_DECLARE_FINAL_TYPE(TpViewportPanel, tp_viewport_panel, TP, VIEWPORT_PANEL, AdwBin)

struct _TpViewportPanel {
    AdwBin parent_instance;
    TpGameView *view;
    GtkLabel *zoom;
    GtkWidget *play_frame;
    GtkLabel *mode;

    TpContext *context;
    bool outlined;
    TpOutline outline;
};

G_DEFINE_FINAL_TYPE(TpViewportPanel, tp_viewport_panel, ADW_TYPE_BIN)

static void read_outline(TpViewportPanel *self)
{
    TpOutline outline = {0};
    TpReadResult result = tp_context_outline(self->context, &outline);
    if (result == TP_READ_BUSY)
        return;
    if (self->outlined || result == TP_READ_OK)
        gtk_widget_queue_draw(GTK_WIDGET(self->view));
    self->outlined = result == TP_READ_OK;
    self->outline = outline;
}

/* During play the world runs ahead of the picture, and the outline is read with each frame. */
static void on_inspected_changed(TpViewportPanel *self)
{
    if (tp_connection_status(tp_context_connection(self->context))->mode != TP_MODE_PLAYING)
        read_outline(self);
}

static void draw_outline(TpViewportPanel *self, GtkSnapshot *snapshot)
{
    if (!self->outlined)
        return;
    TpVec2 points[4];
    graphene_rect_t area;
    for (unsigned i = 0; i < 4; i++) {
        points[i] = tp_game_view_to_widget(self->view, self->outline.corners[i]);
        graphene_point_t point = {points[i].x, points[i].y};
        if (i == 0)
            area = (graphene_rect_t){.origin = point};
        graphene_rect_expand(&area, &point, &area);
    }
    graphene_rect_inset(&area, -2 * MARKER_RADIUS, -2 * MARKER_RADIUS);
    GtkWidget *view = GTK_WIDGET(self->view);
    graphene_rect_t whole = {.size = {gtk_widget_get_width(view), gtk_widget_get_height(view)}};
    if (!graphene_rect_intersection(&area, &whole, &area))
        return;
    graphene_rect_round_extents(&area, &area);

    cairo_t *cairo = gtk_snapshot_append_cairo(snapshot, &area);
    if (self->outline.has_sprite) {
        for (unsigned i = 0; i < 4; i++)
            cairo_line_to(cairo, roundf(points[i].x), roundf(points[i].y));
        cairo_close_path(cairo);
    } else {
        cairo_arc(cairo, points[0].x, points[0].y, MARKER_RADIUS, 0, 2 * G_PI);
    }

    /* Light over dark, to stand out from any scene. */
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_set_source_rgba(cairo, 0, 0, 0, 0.65);
    cairo_set_line_width(cairo, 4.5);
    cairo_stroke_preserve(cairo);
    cairo_set_source_rgb(cairo, 1, 1, 1);
    cairo_set_line_width(cairo, 2);
    cairo_stroke(cairo);
    cairo_destroy(cairo);
}

static void on_clicked(TpViewportPanel *self, double x, double y)
{
    tp_context_pick(self->context, (TpVec2){(float)x, (float)y});
}

static void on_zoom_changed(TpViewportPanel *self)
{
    double zoom;
    g_object_get(self->view, "zoom", &zoom, NULL);
    g_autofree char *text = g_strdup_printf(zoom < 0.1 ? "%.1f%%" : "%.0f%%", zoom * 100);
    gtk_label_set_text(self->zoom, text);
}

static void on_status_changed(TpViewportPanel *self)
{
    const TpStatus *status = tp_connection_status(tp_context_connection(self->context));
    gtk_widget_set_visible(self->play_frame, status->mode != TP_MODE_EDIT);
    g_autofree char *mode = status->mode == TP_MODE_PAUSED
                                ? g_strdup_printf("Paused at frame %u", status->frame)
                                : g_strdup("Playing");
    if (!g_str_equal(mode, gtk_label_get_text(self->mode)))
        gtk_label_set_text(self->mode, mode);
}

static void steer(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpViewportPanel *self = TP_VIEWPORT_PANEL(widget);
    if (g_str_equal(action, "view.zoom-in"))
        tp_game_view_zoom(self->view, ZOOM_STEP);
    else if (g_str_equal(action, "view.zoom-out"))
        tp_game_view_zoom(self->view, 1 / ZOOM_STEP);
    else if (g_str_equal(action, "view.follow-camera"))
        tp_game_view_follow_camera(self->view);
    else if (self->outlined)
        tp_game_view_centre_on(self->view, self->outline.origin);
}

static void switch_overlay(GSimpleAction *action, GVariant *state, void *data)
{
    TpViewportPanel *self = data;
    const char *name = g_action_get_name(G_ACTION(action));
    if (g_str_equal(name, "grid")) {
        const char *mode = g_variant_get_string(state, NULL);
        tp_game_view_show(self->view, "grid", g_str_equal(mode, "bodies"));
        tp_game_view_show(self->view, "pairs", g_str_equal(mode, "pairs"));
    } else {
        tp_game_view_show(self->view, name, g_variant_get_boolean(state));
    }
    g_simple_action_set_state(action, state);
}

static void add_overlay_actions(TpViewportPanel *self)
{
    static const GActionEntry entries[] = {
        {"heat", .state = "false", .change_state = switch_overlay},
        {"colliders", .state = "false", .change_state = switch_overlay},
        {"contacts", .state = "false", .change_state = switch_overlay},
        {"chunks", .state = "false", .change_state = switch_overlay},
        {"grid", .parameter_type = "s", .state = "'off'", .change_state = switch_overlay},
    };
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    g_action_map_add_action_entries(G_ACTION_MAP(group), entries, G_N_ELEMENTS(entries), self);
    gtk_widget_insert_action_group(GTK_WIDGET(self), "overlay", G_ACTION_GROUP(group));
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_VIEWPORT_PANEL(object)->context);
    G_OBJECT_CLASS(tp_viewport_panel_parent_class)->dispose(object);
}

static void tp_viewport_panel_class_init(TpViewportPanelClass *class)
{
    static const char *const actions[] = {"view.zoom-in", "view.zoom-out", "view.follow-camera",
                                          "view.find-selection"};
    static const struct {
        guint key;
        const char *action;
    } keys[] = {
        {GDK_KEY_plus, "view.zoom-in"},
        {GDK_KEY_equal, "view.zoom-in"},
        {GDK_KEY_KP_Add, "view.zoom-in"},
        {GDK_KEY_minus, "view.zoom-out"},
        {GDK_KEY_KP_Subtract, "view.zoom-out"},
        {GDK_KEY_Home, "view.follow-camera"},
        {GDK_KEY_f, "view.find-selection"},
        {GDK_KEY_Delete, "editor.delete-entity"},
        {GDK_KEY_Escape, "editor.select-nothing"},
    };
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(TP_TYPE_GAME_VIEW);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    for (unsigned i = 0; i < G_N_ELEMENTS(actions); i++)
        gtk_widget_class_install_action(widget_class, actions[i], NULL, steer);
    for (unsigned i = 0; i < G_N_ELEMENTS(keys); i++)
        gtk_widget_class_add_binding_action(widget_class, keys[i].key, 0, keys[i].action, NULL);

    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/viewport.ui");
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, view);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, zoom);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, play_frame);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, mode);
    gtk_widget_class_bind_template_callback(widget_class, read_outline);
    gtk_widget_class_bind_template_callback(widget_class, draw_outline);
    gtk_widget_class_bind_template_callback(widget_class, on_clicked);
    gtk_widget_class_bind_template_callback(widget_class, on_zoom_changed);
}

static void tp_viewport_panel_init(TpViewportPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    add_overlay_actions(self);
}

GtkWidget *tp_viewport_panel_new(TpContext *context)
{
    TpViewportPanel *self = g_object_new(tp_viewport_panel_get_type(), NULL);
    self->context = g_object_ref(context);
    tp_game_view_set_connection(self->view, tp_context_connection(context));
    g_signal_connect_object(context, "inspected-changed", G_CALLBACK(on_inspected_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(tp_context_connection(context), "status-changed",
                            G_CALLBACK(on_status_changed), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

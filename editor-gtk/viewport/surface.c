#include "surface.h"

#include "assets/import.h"
#include "dragged.h"
#include "entity-edits.h"
#include "framing.h"
#include "ink.h"
#include "kit/wiring.h"
#include "overlay.h"

#define DRAG_THRESHOLD 3
#define MOST_FRAMING_ZOOM 4
#define SELECTION_SHARE 0.6 /* of the view, when it is framed */
#define SCENE_SHARE 0.94
#define DROP_MARK 10

struct _TpSurface {
    GObject parent_instance;
    TpWorkbench workbench;
    TpSurfaceOptions options;
    TpTool *tool;
    TpRect surveyed_area;
    guint looking; /* an idle source */

    TpPointer pointer; /* as last seen */
    TpVec2 pressed_at;
    bool pressed; /* the tool has the button */
    bool panning;
    bool space_held;
    bool dropping;
    TpVec2 dropped_at; /* for files that are still being copied in */
    bool lacked_sand;
    char *nudge; /* the merge key of the arrow that is held */
};

G_DEFINE_FINAL_TYPE(TpSurface, tp_surface, G_TYPE_OBJECT)

static guint pointed_signal;

static GtkWidget *widget_of(TpSurface *self)
{
    return GTK_WIDGET(self->workbench.view);
}

static TpToolClass *tool_of(TpSurface *self)
{
    return TP_TOOL_GET_CLASS(self->tool);
}

static void redraw(TpSurface *self)
{
    gtk_widget_queue_draw(widget_of(self));
}

static TpVec2 snapped(TpSurface *self, TpVec2 point)
{
    double step = self->options.snap ? self->options.grid_size : 1;
    return (TpVec2){tp_round_to(point.x, step), tp_round_to(point.y, step)};
}

/* Following the world */

static void survey(TpSurface *self)
{
    if (!gtk_widget_get_mapped(widget_of(self)))
        return;
    TpCamera camera = tp_game_view_camera(self->workbench.view);
    self->surveyed_area = tp_camera_visible(&camera);
    tp_survey_refresh(self->workbench.survey, self->surveyed_area);
}

static void on_selection_changed(TpSurface *self)
{
    tp_survey_read_places(self->workbench.survey);
    survey(self);
}

static void on_entities_changed(TpSurface *self)
{
    /* During play the world runs ahead of the picture, and places are read with each frame. */
    TpConnection *connection = tp_context_connection(self->workbench.context);
    if (tp_connection_status(connection)->mode != TP_MODE_PLAYING)
        tp_survey_read_places(self->workbench.survey);
    survey(self);
}

static void on_frame_ready(TpSurface *self)
{
    tp_survey_read_places(self->workbench.survey);
}

static void on_view_moved(void *data)
{
    TpSurface *self = data;
    TpCamera camera = tp_game_view_camera(self->workbench.view);
    TpConnection *connection = tp_context_connection(self->workbench.context);
    self->looking = 0;
    self->surveyed_area = tp_camera_visible(&camera);
    tp_context_set_centre(self->workbench.context,
                          snapped(self, (TpVec2){camera.center_x, camera.center_y}));
    if (tp_connection_status(connection)->mode != TP_MODE_PLAYING)
        survey(self);
}

void tp_surface_frame_selection(TpSurface *self)
{
    if (tp_context_is_3d(self->workbench.context))
        return;
    const TpSurveyed *surveyed = tp_survey_get(self->workbench.survey);
    TpRect area =
        surveyed->sand.x ? (TpRect){0, 0, surveyed->sand.x, surveyed->sand.y} : surveyed->camera;
    graphene_rect_t box = {0};
    g_autoptr(GArray) tops = surveyed->outlines->len == TP_MAX_OUTLINES
                                 ? tp_survey_read_tops(self->workbench.survey)
                                 : NULL;
    GArray *outlines = tops ? tops : surveyed->outlines;
    for (unsigned i = 0; i < 4 * outlines->len; i++) {
        TpVec2 corners[4];
        tp_outline_corners(&g_array_index(outlines, TpOutline, i / 4), corners);
        graphene_point_t corner = {corners[i % 4].x, corners[i % 4].y};
        box.origin = i == 0 ? corner : box.origin;
        graphene_rect_expand(&box, &corner, &box);
        area = (TpRect){box.origin.x, box.origin.y, box.size.width, box.size.height};
    }
    /* A point has no size to fit, and is only brought to the middle. */
    bool has_size = area.width + area.height > 0;
    double zoom = tp_game_view_camera(self->workbench.view).zoom;
    tp_game_view_frame(self->workbench.view, area,
                       surveyed->outlines->len ? SELECTION_SHARE : SCENE_SHARE,
                       has_size ? fmax(MOST_FRAMING_ZOOM, zoom) : zoom);
}

static void on_surveyed(TpSurface *self)
{
    const TpSurveyed *surveyed = tp_survey_get(self->workbench.survey);
    bool lacks_sand = surveyed->answered && surveyed->sand.x == 0;
    /* Sand that was added to be painted may well lie out of sight. */
    if (self->lacked_sand && surveyed->sand.x > 0 &&
        gtk_widget_get_mapped(GTK_WIDGET(self->workbench.palette)))
        tp_game_view_frame(self->workbench.view, (TpRect){0, 0, surveyed->sand.x, surveyed->sand.y},
                           SCENE_SHARE, MOST_FRAMING_ZOOM);
    self->lacked_sand = lacks_sand;
    tp_sand_palette_set_has_sand(self->workbench.palette, !lacks_sand);
    redraw(self);
}

/* Drawing */

static void draw_drop_mark(TpSurface *self, cairo_t *cairo, const TpCamera *camera)
{
    TpVec2 place = snapped(self, self->pointer.world);
    TpVec2 at = tp_camera_to_frame(camera, place);
    cairo_move_to(cairo, roundf(at.x) - DROP_MARK, roundf(at.y));
    cairo_rel_line_to(cairo, 2 * DROP_MARK, 0);
    cairo_rel_move_to(cairo, -DROP_MARK, -DROP_MARK);
    cairo_rel_line_to(cairo, 0, 2 * DROP_MARK);
    tp_ink_stroke(cairo, TP_INK_HOT, 2);
}

static void draw_ink(TpSurface *self, GtkSnapshot *snapshot, const TpCamera *camera)
{
    cairo_t *cairo = tp_ink_begin(camera->size);
    tp_draw_outlines(cairo, camera, tp_survey_get(self->workbench.survey));
    tool_of(self)->draw(self->tool, cairo, camera);
    if (self->dropping)
        draw_drop_mark(self, cairo, camera);
    tp_ink_end(cairo, snapshot);
}

static void draw(TpSurface *self, GtkSnapshot *snapshot)
{
    TpContext *context = self->workbench.context;
    const TpSurveyed *surveyed = tp_survey_get(self->workbench.survey);
    TpCamera camera = tp_game_view_camera(self->workbench.view);
    TpRect seen = tp_camera_visible(&camera);
    TpRect known = self->surveyed_area;
    if (!self->looking && (seen.x != known.x || seen.y != known.y || seen.width != known.width))
        self->looking = g_idle_add_once(on_view_moved, self);

    bool playing = tp_connection_status(tp_context_connection(context))->mode == TP_MODE_PLAYING;
    if (self->options.grid && !playing)
        tp_draw_grid(snapshot, &camera, self->options.grid_size);
    GdkRGBA faint = tp_ink_rgba(TP_INK_WHITE, 0.3f);
    GdkRGBA blue = tp_ink_rgba(TP_INK_BLUE, 0.9f);
    tp_draw_frame(snapshot, widget_of(self), &camera,
                  (TpRect){0, 0, surveyed->sand.x, surveyed->sand.y}, &faint, NULL);
    if (self->options.camera)
        tp_draw_frame(snapshot, widget_of(self), &camera, surveyed->camera, &blue, "Camera");
    if (self->options.markers)
        tp_draw_markers(snapshot, widget_of(self), &camera, surveyed,
                        tp_context_selection(context));
    draw_ink(self, snapshot, &camera);
}

/* The pointer */

static void locate(TpSurface *self, TpVec2 at, GdkModifierType keys)
{
    TpPointer *pointer = &self->pointer;
    pointer->camera = tp_game_view_camera(self->workbench.view);
    pointer->at = at;
    pointer->world = tp_camera_to_world(&pointer->camera, at);
    pointer->shift = keys & GDK_SHIFT_MASK;
    pointer->control = keys & GDK_CONTROL_MASK;
    pointer->grid = self->options.snap != pointer->control ? self->options.grid_size : 0;
}

static GdkModifierType keys_of(void *controller)
{
    return gtk_event_controller_get_current_event_state(controller);
}

static void on_motion(TpSurface *self, double x, double y, GtkEventController *controller)
{
    if (!self->pressed && !self->panning) {
        locate(self, (TpVec2){x, y}, keys_of(controller));
        const char *cursor = tool_of(self)->hover(self->tool, &self->pointer);
        gtk_widget_set_cursor_from_name(widget_of(self), self->space_held ? "grab" : cursor);
    }
    TpVec2 world = tp_game_view_to_world(self->workbench.view, (TpVec2){x, y});
    g_autofree char *place = tp_ink_pair((TpVec2){floorf(world.x), floorf(world.y)}, ", ");
    g_signal_emit(self, pointed_signal, 0, place);
}

static void on_leave(TpSurface *self)
{
    if (self->tool)
        tool_of(self)->hover(self->tool, NULL);
    g_signal_emit(self, pointed_signal, 0, "");
}

static void on_pressed(TpSurface *self, int presses, double x, double y, GtkGesture *click)
{
    locate(self, (TpVec2){x, y}, keys_of(click));
    self->pressed_at = self->pointer.at;
    self->pointer.dragged = false;
    self->pointer.twice = presses == 2;
    self->panning = self->space_held;
    self->pressed = !self->panning && tp_context_world(self->workbench.context) != 0;
    if (self->pressed)
        tool_of(self)->press(self->tool, &self->pointer);
}

static void on_drag_update(TpSurface *self, double x, double y, GtkGesture *drag)
{
    TpVec2 before = self->pointer.at;
    locate(self, (TpVec2){self->pressed_at.x + x, self->pressed_at.y + y}, keys_of(drag));
    self->pointer.dragged |= hypot(x, y) >= DRAG_THRESHOLD;
    if (self->panning)
        tp_game_view_pan(self->workbench.view,
                         (TpVec2){self->pointer.at.x - before.x, self->pointer.at.y - before.y});
    else if (self->pressed && self->pointer.dragged)
        tool_of(self)->drag(self->tool, &self->pointer);
}

static void on_drag_end(TpSurface *self)
{
    bool was_pressed = self->pressed;
    self->pressed = self->panning = false;
    if (was_pressed)
        tool_of(self)->release(self->tool, &self->pointer);
}

static bool cancel(TpSurface *self)
{
    bool was_pressed = self->pressed;
    self->pressed = false;
    if (was_pressed)
        tool_of(self)->cancel(self->tool);
    return was_pressed;
}

/* Keys */

static gboolean on_key_pressed(TpSurface *self, guint key, guint code, GdkModifierType keys)
{
    if (key == GDK_KEY_Escape)
        return cancel(self);
    if (key == GDK_KEY_space) {
        self->space_held = true;
        gtk_widget_set_cursor_from_name(widget_of(self), "grab");
        return TRUE;
    }
    TpVec2 way = {(key == GDK_KEY_Right) - (key == GDK_KEY_Left),
                  (key == GDK_KEY_Up) - (key == GDK_KEY_Down)};
    if ((way.x == 0 && way.y == 0) || keys & (GDK_CONTROL_MASK | GDK_ALT_MASK) || self->pressed)
        return FALSE;
    float step = keys & GDK_SHIFT_MASK ? self->options.grid_size : 1;
    bool repeats = self->nudge != NULL;
    if (!repeats)
        self->nudge = g_uuid_string_random();
    /* A held key would otherwise start several steps from the same place. */
    if (!repeats || tp_connection_settled(tp_context_connection(self->workbench.context)))
        tp_nudge_selection(&self->workbench, (TpVec2){way.x * step, way.y * step}, self->nudge);
    return TRUE;
}

static void on_key_released(TpSurface *self, guint key)
{
    g_clear_pointer(&self->nudge, g_free);
    if (key == GDK_KEY_space && self->space_held) {
        self->space_held = false;
        gtk_widget_set_cursor(widget_of(self), NULL);
    }
}

static void on_focus_left(TpSurface *self)
{
    on_key_released(self, GDK_KEY_space);
}

/* Drops */

static GdkDragAction on_drop_motion(TpSurface *self, double x, double y, GtkDropTarget *target)
{
    const GValue *value = gtk_drop_target_get_value(target);
    locate(self, (TpVec2){x, y}, 0);
    self->dropping = !value || G_VALUE_HOLDS(value, GDK_TYPE_FILE_LIST) ||
                     tp_asset_can_be_placed(g_value_get_boxed(value));
    redraw(self);
    return self->dropping ? GDK_ACTION_COPY : 0;
}

static void on_drop_left(TpSurface *self)
{
    self->dropping = false;
    redraw(self);
}

static void place(void *surface, const char *path)
{
    TpSurface *self = surface;
    TpContext *context = self->workbench.context;
    if (tp_asset_can_be_placed(path))
        tp_place_asset(context, path, self->dropped_at);
    else
        tp_import_show(widget_of(self), tp_context_connection(context), path);
}

static gboolean on_drop(TpSurface *self, const GValue *value, double x, double y)
{
    on_drop_left(self);
    self->dropped_at = snapped(self, tp_game_view_to_world(self->workbench.view, (TpVec2){x, y}));
    if (G_VALUE_HOLDS(value, GDK_TYPE_FILE_LIST)) {
        for (GSList *each = g_value_get_boxed(value); each; each = each->next)
            tp_import(tp_context_connection(self->workbench.context), each->data, "", self, place);
    } else {
        place(self, g_value_get_boxed(value));
    }
    gtk_widget_grab_focus(widget_of(self));
    return TRUE;
}

/* The object */

TpWorkbench *tp_surface_workbench(TpSurface *self)
{
    return &self->workbench;
}

void tp_surface_set_options(TpSurface *self, TpSurfaceOptions options)
{
    self->options = options;
    self->workbench.local_axes = options.local_axes;
    redraw(self);
}

void tp_surface_set_tool(TpSurface *self, TpTool *tool)
{
    cancel(self);
    g_clear_object(&self->tool);
    self->tool = tool;
    gtk_widget_set_cursor(widget_of(self), NULL);
    redraw(self);
}

static void finalize(GObject *object)
{
    TpSurface *self = TP_SURFACE(object);
    g_clear_handle_id(&self->looking, g_source_remove);
    g_clear_object(&self->tool);
    g_object_unref(self->workbench.survey);
    g_object_unref(self->workbench.context);
    g_free(self->nudge);
    G_OBJECT_CLASS(tp_surface_parent_class)->finalize(object);
}

static void tp_surface_class_init(TpSurfaceClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    pointed_signal = g_signal_new("pointed", TP_TYPE_SURFACE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void tp_surface_init(TpSurface *self)
{
}

static void add_controllers(TpSurface *self)
{
    GtkWidget *view = widget_of(self);
    void *motion = tp_add_controller(view, gtk_event_controller_motion_new());
    TP_CONNECT(motion, "motion", on_motion);
    TP_CONNECT(motion, "leave", on_leave);
    TP_CONNECT(tp_add_controller(view, gtk_gesture_click_new()), "pressed", on_pressed);
    void *drag = tp_add_controller(view, gtk_gesture_drag_new());
    TP_CONNECT(drag, "drag-update", on_drag_update);
    TP_CONNECT(drag, "drag-end", on_drag_end);
    void *keys = tp_add_controller(view, gtk_event_controller_key_new());
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE); /* before shortcuts */
    TP_CONNECT(keys, "key-pressed", on_key_pressed);
    TP_CONNECT(keys, "key-released", on_key_released);
    TP_CONNECT(tp_add_controller(view, gtk_event_controller_focus_new()), "leave", on_focus_left);

    void *drop = tp_add_controller(view, gtk_drop_target_new(G_TYPE_INVALID, GDK_ACTION_COPY));
    gtk_drop_target_set_gtypes(drop, (GType[]){TP_TYPE_DRAGGED_ASSET, GDK_TYPE_FILE_LIST}, 2);
    gtk_drop_target_set_preload(drop, TRUE);
    TP_CONNECT(drop, "motion", on_drop_motion);
    TP_CONNECT(drop, "leave", on_drop_left);
    TP_CONNECT(drop, "drop", on_drop);
}

TpSurface *tp_surface_new(TpContext *context, TpGameView *view, TpSandPalette *palette)
{
    TpSurface *self = g_object_new(TP_TYPE_SURFACE, NULL);
    self->workbench = (TpWorkbench){g_object_ref(context), view, tp_survey_new(context), palette};
    tp_game_view_leave_main_button(view);
    add_controllers(self);
    TP_CONNECT(view, "draw-overlay", draw);
    TP_CONNECT(view, "frame-ready", on_frame_ready);
    TP_CONNECT(view, "map", on_selection_changed);
    TP_CONNECT(context, "entities-changed", on_entities_changed);
    TP_CONNECT(context, "framing-wanted", tp_surface_frame_selection);
    TP_CONNECT(tp_context_selection(context), "changed", on_selection_changed);
    TP_CONNECT(tp_context_connection(context), "status-changed", survey);
    TP_CONNECT(self->workbench.survey, "changed", on_surveyed);
    tp_framing_watch(self, &self->workbench);
    return self;
}

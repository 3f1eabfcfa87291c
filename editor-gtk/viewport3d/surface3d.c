#include "surface3d.h"

#include "assets/import.h"
#include "dragged.h"
#include "framing3d.h"
#include "hand.h"
#include "kit/wiring.h"
#include "overlay3d.h"
#include "viewport/ink.h"

#define DRAG_THRESHOLD 3
#define DROP_MARK 10

/* What a drag of the main button does. */
typedef enum {
    DOING_NOTHING,
    DOING_ORBIT,
    DOING_PAN,
    DOING_BOX,
    DOING_GIZMO,
} Doing;

struct _TpSurface3D {
    GObject parent_instance;
    TpContext *context;
    TpGameView *view;
    TpPilot *pilot;
    TpSurvey3D *survey;
    TpFraming3D *framing;
    TpSurface3DOptions options;

    TpVec2 pointer, pressed_at;
    GdkModifierType pressed_with;
    Doing doing;
    bool dragged; /* it has left the place of the press, by more than a tremble */
    bool space_held;
    TpGrip3D hot_grip;
    int hot_knob;
    TpGizmoDrag3D taken; /* at the press */
    TpGrasp *grasp;      /* once that has been dragged */

    bool dropping;
    TpRay3D drop_ray; /* for files that are still being copied in */
    GQueue dropped;   /* paths that await what their ray meets */
};

G_DEFINE_FINAL_TYPE(TpSurface3D, tp_surface3d, G_TYPE_OBJECT)

static GtkWidget *widget_of(TpSurface3D *self)
{
    return GTK_WIDGET(self->view);
}

static TpConnection *connection_of(TpSurface3D *self)
{
    return tp_context_connection(self->context);
}

static void redraw(TpSurface3D *self)
{
    gtk_widget_queue_draw(widget_of(self));
}

static TpVec3 snapped_on_ground(TpSurface3D *self, TpVec3 point)
{
    double step = self->options.snap ? self->options.step : 0.01;
    return (TpVec3){tp_round_to(point.x, step), tp_round_to(point.y, 0.001),
                    tp_round_to(point.z, step)};
}

static bool shown_gizmo(TpSurface3D *self, TpGizmo3D *gizmo)
{
    return self->options.has_gizmo &&
           tp_gizmo3d_of(tp_survey3d_get(self->survey)->selected, self->options.gizmo,
                         self->options.local_axes, gizmo);
}

/* Following the world */

static void survey(TpSurface3D *self)
{
    if (!gtk_widget_get_mapped(widget_of(self)))
        return;
    /* During play the world runs ahead of the picture, and places are read with each frame. */
    if (tp_connection_status(connection_of(self))->mode != TP_MODE_PLAYING)
        tp_survey3d_read_places(self->survey);
    tp_survey3d_refresh(self->survey,
                        (TpSurveyQuestion){tp_pilot_orbit(self->pilot)->target,
                                           self->options.markers, self->options.colliders});
}

static void on_frame_ready(TpSurface3D *self)
{
    tp_survey3d_read_places(self->survey);
}

static void on_moved(TpSurface3D *self)
{
    const TpOrbit *orbit = tp_pilot_orbit(self->pilot);
    TpCamera3D camera = tp_orbit_camera(orbit, (TpIVec2){2, 2});
    TpVec3 middle = tp_orbit_ground_point(orbit, tp_camera3d_ray(&camera, (TpVec2){1, 1}));
    tp_context_set_centre3d(self->context, snapped_on_ground(self, middle));
    survey(self);
}

/* Drawing */

static void draw_gesture(TpSurface3D *self, cairo_t *cairo)
{
    TpVec2 at = self->pointer, from = self->pressed_at;
    if (self->grasp) {
        g_autofree char *note = tp_grasp_describe(self->grasp);
        tp_ink_note(cairo, widget_of(self), at, note);
    } else if (self->doing == DOING_BOX && self->dragged) {
        cairo_rectangle(cairo, from.x, from.y, at.x - from.x, at.y - from.y);
        tp_ink_use(cairo, TP_INK_BLUE, 0.18);
        cairo_fill_preserve(cairo);
        tp_ink_stroke(cairo, TP_INK_BLUE, 1);
    } else if (self->dropping) {
        cairo_save(cairo);
        cairo_translate(cairo, at.x, at.y);
        cairo_scale(cairo, 2, 1);
        cairo_arc(cairo, 0, 0, DROP_MARK, 0, 2 * G_PI);
        cairo_restore(cairo);
        tp_ink_stroke(cairo, TP_INK_HOT, 2);
    }
}

static void draw(TpSurface3D *self, GtkSnapshot *snapshot)
{
    const TpSurveyed3D *surveyed = tp_survey3d_get(self->survey);
    TpCamera3D camera = tp_game_view_camera3d(self->view);
    tp_draw_markers3d(snapshot, widget_of(self), &camera, surveyed);

    cairo_t *cairo = tp_ink_begin(camera.size);
    tp_draw_wires(cairo, &camera, surveyed, tp_context_selection(self->context));
    TpGizmo3D gizmo;
    if (shown_gizmo(self, &gizmo))
        tp_draw_gizmo3d(cairo, &gizmo, &camera, self->hot_grip,
                        self->grasp ? &self->grasp->drag : NULL);
    draw_gesture(self, cairo);
    tp_ink_end(cairo, snapshot);

    cairo = tp_ink_begin(camera.size);
    tp_draw_compass(cairo, widget_of(self), &camera, self->hot_knob);
    tp_ink_end(cairo, snapshot);
}

/* The pointer */

static void hover(TpSurface3D *self, TpVec2 point)
{
    TpCamera3D camera = tp_game_view_camera3d(self->view);
    TpGizmo3D gizmo;
    int knob = tp_compass_knob_at(&camera, point);
    TpGrip3D grip = knob < 0 && shown_gizmo(self, &gizmo) ? tp_gizmo3d_hit(&gizmo, &camera, point)
                                                          : TP_GRIP3D_NONE;
    if (knob != self->hot_knob || grip != self->hot_grip)
        redraw(self);
    self->hot_knob = knob;
    self->hot_grip = grip;
}

static void on_motion(TpSurface3D *self, double x, double y)
{
    if (self->doing == DOING_NOTHING)
        hover(self, (TpVec2){x, y});
}

static void on_leave(TpSurface3D *self)
{
    on_motion(self, -G_MAXINT, -G_MAXINT);
}

static TpSelectMode mode_of(GdkModifierType keys, TpSelectMode with_keys)
{
    return keys & (GDK_SHIFT_MASK | GDK_CONTROL_MASK) ? with_keys : TP_SELECT_ONLY;
}

static void on_drag_begin(TpSurface3D *self, double x, double y, GtkEventController *drag)
{
    self->pointer = self->pressed_at = (TpVec2){x, y};
    self->pressed_with = gtk_event_controller_get_current_event_state(drag);
    self->dragged = false;
    hover(self, self->pointer);
    TpCamera3D camera = tp_game_view_camera3d(self->view);
    TpGizmo3D gizmo;
    if (self->space_held) {
        self->doing = DOING_PAN;
    } else if (self->pressed_with & GDK_ALT_MASK || self->hot_knob >= 0) {
        self->doing = DOING_ORBIT;
    } else if (self->hot_grip != TP_GRIP3D_NONE && shown_gizmo(self, &gizmo)) {
        self->doing = DOING_GIZMO;
        self->taken = tp_gizmo3d_begin(&gizmo, &camera, self->hot_grip, self->pointer);
    } else {
        bool boxes = !self->options.has_gizmo ||
                     mode_of(self->pressed_with, TP_SELECT_ADD) != TP_SELECT_ONLY;
        self->doing = boxes ? DOING_BOX : DOING_ORBIT;
    }
}

static void drag_gizmo(TpSurface3D *self, GdkModifierType keys)
{
    self->grasp = self->grasp ?: tp_grasp_new(self->context, self->survey, self->taken);
    TpCamera3D camera = tp_game_view_camera3d(self->view);
    bool snaps = self->options.snap != ((keys & GDK_CONTROL_MASK) != 0);
    if (self->grasp)
        tp_grasp_drag(self->grasp, &camera, self->pointer, snaps ? self->options.step : 0);
}

static void on_drag_update(TpSurface3D *self, double x, double y, GtkEventController *drag)
{
    self->dragged |= hypot(x, y) >= DRAG_THRESHOLD;
    if (!self->dragged)
        return;
    TpVec2 before = self->pointer;
    self->pointer = (TpVec2){self->pressed_at.x + x, self->pressed_at.y + y};
    TpVec2 offset = {self->pointer.x - before.x, self->pointer.y - before.y};
    if (self->doing == DOING_GIZMO)
        drag_gizmo(self, gtk_event_controller_get_current_event_state(drag));
    else if (self->doing == DOING_ORBIT)
        tp_orbit_turn(tp_pilot_orbit(self->pilot), offset);
    else if (self->doing == DOING_PAN)
        tp_orbit_pan(tp_pilot_orbit(self->pilot), tp_pilot_size(self->pilot), offset);
    if (self->doing == DOING_ORBIT || self->doing == DOING_PAN)
        tp_pilot_steer(self->pilot);
    redraw(self);
}

static void let_go(TpSurface3D *self)
{
    g_clear_pointer(&self->grasp, tp_grasp_free);
    self->doing = DOING_NOTHING;
    redraw(self);
}

static void on_drag_end(TpSurface3D *self)
{
    TpCamera3D camera = tp_game_view_camera3d(self->view);
    bool clicked = !self->dragged && self->doing != DOING_NOTHING && self->doing != DOING_PAN;
    if (clicked && self->hot_knob >= 0) {
        tp_orbit_face(tp_pilot_orbit(self->pilot), tp_compass_direction(self->hot_knob));
        tp_pilot_steer(self->pilot);
    } else if (clicked) {
        tp_select_at3d(self->context, self->survey, &camera, self->pressed_at,
                       mode_of(self->pressed_with, TP_SELECT_TOGGLE));
    } else if (self->doing == DOING_BOX) {
        tp_select_box3d(self->context, self->survey, &camera, self->pressed_at, self->pointer,
                        mode_of(self->pressed_with, TP_SELECT_ADD));
    }
    let_go(self);
}

static bool cancel(TpSurface3D *self)
{
    bool was_busy = self->doing != DOING_NOTHING;
    if (self->grasp)
        tp_grasp_take_back(self->grasp);
    let_go(self);
    return was_busy;
}

/* Keys */

static void hold_space(TpSurface3D *self, bool held)
{
    if (self->space_held != held)
        gtk_widget_set_cursor_from_name(widget_of(self), held ? "grab" : NULL);
    self->space_held = held;
}

static gboolean on_key_pressed(TpSurface3D *self, guint key)
{
    if (key == GDK_KEY_space)
        hold_space(self, true);
    return key == GDK_KEY_space || (key == GDK_KEY_Escape && cancel(self));
}

static void on_key_released(TpSurface3D *self, guint key)
{
    if (key == GDK_KEY_space)
        hold_space(self, false);
}

static void on_focus_left(TpSurface3D *self)
{
    hold_space(self, false);
}

/* Drops */

static GdkDragAction on_drop_motion(TpSurface3D *self, double x, double y, GtkDropTarget *target)
{
    const GValue *value = gtk_drop_target_get_value(target);
    self->pointer = (TpVec2){x, y};
    self->dropping = !value || G_VALUE_HOLDS(value, GDK_TYPE_FILE_LIST) ||
                     tp_asset_can_be_placed(g_value_get_boxed(value));
    redraw(self);
    return self->dropping ? GDK_ACTION_COPY : 0;
}

static void on_drop_left(TpSurface3D *self)
{
    self->dropping = false;
    redraw(self);
}

static void on_drop_picked(void *owner, JsonNode *result, TpReply *reply)
{
    TpSurface3D *self = owner;
    g_autofree char *path = g_queue_pop_head(&self->dropped);
    const char *met = tp_json_string(tp_json_member(result, "id"));
    TpVec3 point = met ? tp_vector3_from_json(tp_json_member(result, "point"))
                       : tp_orbit_ground_point(tp_pilot_orbit(self->pilot), self->drop_ray);
    if (result)
        tp_place_asset3d(self->context, path, snapped_on_ground(self, point), met);
}

static void place(void *surface, const char *path)
{
    TpSurface3D *self = surface;
    if (!tp_asset_can_be_placed(path)) {
        g_autofree char *note = g_strdup_printf("%s is in the project, but cannot be placed", path);
        tp_connection_report(connection_of(self), note);
    } else if (tp_connection_game(connection_of(self))) {
        g_autoptr(JsonObject) arguments = tp_ray_arguments(self->drop_ray);
        g_queue_push_tail(&self->dropped, g_strdup(path));
        tp_connection_ask(connection_of(self), "entity.pick3d", arguments, self, on_drop_picked);
    }
}

static gboolean on_drop(TpSurface3D *self, const GValue *value, double x, double y)
{
    on_drop_left(self);
    TpCamera3D camera = tp_game_view_camera3d(self->view);
    self->drop_ray = tp_camera3d_ray(&camera, (TpVec2){x, y});
    if (G_VALUE_HOLDS(value, GDK_TYPE_FILE_LIST)) {
        for (GSList *each = g_value_get_boxed(value); each; each = each->next)
            tp_import(connection_of(self), each->data, "", self, place);
    } else {
        place(self, g_value_get_boxed(value));
    }
    gtk_widget_grab_focus(widget_of(self));
    return TRUE;
}

/* The object */

TpPilot *tp_surface3d_pilot(TpSurface3D *self)
{
    return self->pilot;
}

void tp_surface3d_go_home(TpSurface3D *self)
{
    tp_framing3d_go_home(self->framing);
}

void tp_surface3d_set_options(TpSurface3D *self, TpSurface3DOptions options)
{
    cancel(self);
    self->options = options;
    self->hot_grip = TP_GRIP3D_NONE;
    tp_pilot_orbit(self->pilot)->is_parallel = options.parallel;
    tp_pilot_show_ground(self->pilot, options.ground);
}

static void finalize(GObject *object)
{
    TpSurface3D *self = TP_SURFACE3D(object);
    g_clear_pointer(&self->grasp, tp_grasp_free);
    g_queue_clear_full(&self->dropped, g_free);
    g_object_unref(self->framing);
    g_object_unref(self->pilot);
    g_object_unref(self->survey);
    g_object_unref(self->context);
    G_OBJECT_CLASS(tp_surface3d_parent_class)->finalize(object);
}

static void tp_surface3d_class_init(TpSurface3DClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_surface3d_init(TpSurface3D *self)
{
    self->hot_grip = TP_GRIP3D_NONE;
    self->hot_knob = -1;
}

static void add_controllers(TpSurface3D *self)
{
    GtkWidget *view = widget_of(self);
    void *motion = tp_add_controller(view, gtk_event_controller_motion_new());
    TP_CONNECT(motion, "motion", on_motion);
    TP_CONNECT(motion, "leave", on_leave);
    void *drag = tp_add_controller(view, gtk_gesture_drag_new());
    TP_CONNECT(drag, "drag-begin", on_drag_begin);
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

TpSurface3D *tp_surface3d_new(TpContext *context, TpGameView *view)
{
    TpSurface3D *self = g_object_new(TP_TYPE_SURFACE3D, NULL);
    self->context = g_object_ref(context);
    self->view = view;
    self->pilot = tp_pilot_new(view);
    self->survey = tp_survey3d_new(context);
    self->framing = tp_framing3d_new(context, self->pilot, self->survey);
    add_controllers(self);
    TP_CONNECT(view, "draw-overlay", draw);
    TP_CONNECT(view, "frame-ready", on_frame_ready);
    TP_CONNECT(view, "map", survey);
    TP_CONNECT(self->pilot, "moved", on_moved);
    TP_CONNECT(self->survey, "changed", redraw);
    TP_CONNECT(context, "entities-changed", survey);
    TP_CONNECT(tp_context_selection(context), "changed", survey);
    TP_CONNECT(connection_of(self), "status-changed", survey);
    return self;
}

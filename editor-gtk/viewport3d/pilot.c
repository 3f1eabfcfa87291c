#include "pilot.h"

#include "kit/key-codes.h"
#include "kit/wiring.h"

#define ZOOM_PER_NOTCH 1.2f
#define TOUCHPAD_UNITS_PER_NOTCH 25
#define LEAST_SPEED 0.5f /* metres a second; else it flies the distance to its target in one */
#define HURRY 3
#define LONGEST_FRAME 0.1f

/* By their places, as USB numbers them, so that they lie together on any keyboard. */
static const struct {
    unsigned code;
    TpVec3 way;
} flying_keys[] = {
    {26, {0, 0, -1}}, /* W */
    {22, {0, 0, 1}},  /* S */
    {4, {-1, 0, 0}},  /* A */
    {7, {1, 0, 0}},   /* D */
    {20, {0, -1, 0}}, /* Q */
    {8, {0, 1, 0}},   /* E */
};

struct _TpPilot {
    GObject parent_instance;
    GtkWidget *view; /* weak */
    TpOrbit orbit;
    bool ground;

    TpVec2 pointer;
    TpVec2 dragged; /* so far */
    unsigned held;  /* a bit for each of `flying_keys` */
    bool hurries;
    bool looking;
    guint flight;     /* a tick callback */
    int64_t flown_at; /* microseconds */
};

G_DEFINE_FINAL_TYPE(TpPilot, tp_pilot, G_TYPE_OBJECT)

static guint moved_signal;

TpOrbit *tp_pilot_orbit(TpPilot *self)
{
    return &self->orbit;
}

TpIVec2 tp_pilot_size(TpPilot *self)
{
    return (TpIVec2){gtk_widget_get_width(self->view), gtk_widget_get_height(self->view)};
}

void tp_pilot_steer(TpPilot *self)
{
    TpCamera3D camera = tp_orbit_camera(&self->orbit, tp_pilot_size(self));
    tp_game_view_look(TP_GAME_VIEW(self->view), &camera, self->ground);
    g_signal_emit(self, moved_signal, 0);
}

void tp_pilot_show_ground(TpPilot *self, bool shown)
{
    self->ground = shown;
    tp_pilot_steer(self);
}

/* Flying */

static gboolean fly(GtkWidget *view, GdkFrameClock *clock, void *data)
{
    TpPilot *self = data;
    if (!self->looking || !self->held) {
        self->flight = 0;
        return G_SOURCE_REMOVE;
    }
    int64_t now = g_get_monotonic_time();
    float seconds = fminf((now - self->flown_at) * 1e-6f, LONGEST_FRAME);
    self->flown_at = now;
    TpVec3 way = {0};
    for (unsigned i = 0; i < G_N_ELEMENTS(flying_keys); i++)
        way = self->held & 1u << i ? tp_vec3_add(way, flying_keys[i].way) : way;
    float speed = fmaxf(self->orbit.distance, LEAST_SPEED) * (self->hurries ? HURRY : 1);
    tp_orbit_fly(&self->orbit, tp_vec3_scale(tp_vec3_normalize(way), speed * seconds));
    tp_pilot_steer(self);
    return G_SOURCE_CONTINUE;
}

static unsigned bit_of(unsigned hardware_code)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(flying_keys); i++) {
        if (flying_keys[i].code == tp_usb_key_code(hardware_code))
            return 1u << i;
    }
    return 0;
}

static bool is_shift(guint key)
{
    return key == GDK_KEY_Shift_L || key == GDK_KEY_Shift_R;
}

/* A key that outlasts the button goes on repeating, and must not choose a tool. */
static gboolean on_key_pressed(TpPilot *self, guint key, guint code, GdkModifierType keys)
{
    self->hurries = is_shift(key) || keys & GDK_SHIFT_MASK;
    unsigned bit = bit_of(code);
    if (!self->looking || !bit)
        return (self->held & bit) != 0;
    self->held |= bit;
    if (!self->flight) {
        self->flown_at = g_get_monotonic_time();
        self->flight = gtk_widget_add_tick_callback(self->view, fly, self, NULL);
    }
    return TRUE;
}

static void on_key_released(TpPilot *self, guint key, guint code)
{
    self->hurries &= !is_shift(key);
    self->held &= ~bit_of(code);
}

static void on_focus_left(TpPilot *self)
{
    self->held = 0;
}

/* The pointer */

static unsigned button_of(GtkGestureDrag *drag)
{
    return gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(drag));
}

static void on_drag_begin(TpPilot *self, double x, double y, GtkGestureDrag *drag)
{
    self->dragged = (TpVec2){0};
    self->looking = button_of(drag) == GDK_BUTTON_SECONDARY;
    gtk_widget_set_cursor_from_name(self->view, self->looking ? "crosshair" : "grabbing");
}

static void on_drag_update(TpPilot *self, double x, double y)
{
    TpVec2 offset = {(float)x - self->dragged.x, (float)y - self->dragged.y};
    self->dragged = (TpVec2){(float)x, (float)y};
    if (self->looking)
        tp_orbit_look(&self->orbit, offset);
    else
        tp_orbit_pan(&self->orbit, tp_pilot_size(self), offset);
    tp_pilot_steer(self);
}

static void on_drag_end(TpPilot *self)
{
    self->looking = false;
    gtk_widget_set_cursor(self->view, NULL);
}

static void on_motion(TpPilot *self, double x, double y)
{
    self->pointer = (TpVec2){(float)x, (float)y};
}

static gboolean on_scroll(TpPilot *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
    bool wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;
    float notches = (float)(wheel ? -dy : -dy / TOUCHPAD_UNITS_PER_NOTCH);
    tp_orbit_zoom(&self->orbit, tp_pilot_size(self), self->pointer, powf(ZOOM_PER_NOTCH, notches));
    tp_pilot_steer(self);
    return GDK_EVENT_STOP;
}

/* The object */

static void finalize(GObject *object)
{
    TpPilot *self = TP_PILOT(object);
    if (self->view && self->flight)
        gtk_widget_remove_tick_callback(self->view, self->flight);
    g_clear_weak_pointer(&self->view);
    G_OBJECT_CLASS(tp_pilot_parent_class)->finalize(object);
}

static void tp_pilot_class_init(TpPilotClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    moved_signal = g_signal_new("moved", TP_TYPE_PILOT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void tp_pilot_init(TpPilot *self)
{
    self->orbit = TP_FIRST_ORBIT;
}

TpPilot *tp_pilot_new(TpGameView *view)
{
    TpPilot *self = g_object_new(TP_TYPE_PILOT, NULL);
    g_set_weak_pointer(&self->view, GTK_WIDGET(view));
    for (unsigned button = GDK_BUTTON_MIDDLE; button <= GDK_BUTTON_SECONDARY; button++) {
        void *drag = tp_add_controller(self->view, gtk_gesture_drag_new());
        gtk_gesture_single_set_button(drag, button);
        TP_CONNECT(drag, "drag-begin", on_drag_begin);
        TP_CONNECT(drag, "drag-update", on_drag_update);
        TP_CONNECT(drag, "drag-end", on_drag_end);
    }
    void *motion = tp_add_controller(self->view, gtk_event_controller_motion_new());
    TP_CONNECT(motion, "enter", on_motion);
    TP_CONNECT(motion, "motion", on_motion);
    void *wheel = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL);
    TP_CONNECT(tp_add_controller(self->view, wheel), "scroll", on_scroll);
    void *keys = tp_add_controller(self->view, gtk_event_controller_key_new());
    gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE); /* before shortcuts */
    TP_CONNECT(keys, "key-pressed", on_key_pressed);
    TP_CONNECT(keys, "key-released", on_key_released);
    TP_CONNECT(tp_add_controller(self->view, gtk_event_controller_focus_new()), "leave",
               on_focus_left);
    tp_pilot_steer(self);
    return self;
}

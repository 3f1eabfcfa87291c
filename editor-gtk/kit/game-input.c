#include "game-input.h"

#include "key-codes.h"
#include "nodes.h"

#define TOUCHPAD_UNITS_PER_NOTCH 25

G_DECLARE_FINAL_TYPE(TpGameInput, tp_game_input, TP, GAME_INPUT, GObject)

struct _TpGameInput {
    GObject parent_instance;
    TpGameView *view; /* which owns this */
    TpConnection *connection;
    bool focused;
    bool held[UINT8_MAX + 1]; /* so that a key's repeats are not sent */
};

G_DEFINE_FINAL_TYPE(TpGameInput, tp_game_input, G_TYPE_OBJECT)

/* Takes `arguments`. */
static void forward(TpGameInput *self, JsonObject *arguments)
{
    tp_connection_ask(self->connection, "input.send", arguments, NULL, NULL);
    json_object_unref(arguments);
}

static bool in_play(TpGameInput *self)
{
    return tp_connection_status(self->connection)->mode != TP_MODE_EDIT;
}

static JsonNode *list_of(JsonNode *item)
{
    g_autoptr(JsonArray) list = json_array_new();
    json_array_add_element(list, item);
    return json_node_init_array(json_node_alloc(), list);
}

/* A key that repeats types its character again, but is pressed only once. */
static void set_key(TpGameInput *self, guint code, bool down, gunichar character)
{
    unsigned key = tp_usb_key_code(code);
    g_autoptr(JsonObject) arguments = json_object_new();
    if (key && self->held[key] != down) {
        self->held[key] = down;
        JsonNode *usb = json_node_init_int(json_node_alloc(), key);
        json_object_set_member(arguments, down ? "down" : "up", list_of(usb));
    }
    if (g_unichar_isprint(character)) {
        char typed[8] = "";
        g_unichar_to_utf8(character, typed);
        json_object_set_string_member(arguments, "typed", typed);
    }
    if (json_object_get_size(arguments) > 0)
        forward(self, g_steal_pointer(&arguments));
}

static gboolean on_key_pressed(TpGameInput *self, guint key, guint code, GdkModifierType state)
{
    if (!in_play(self))
        return FALSE;
    set_key(self, code, true, state & GDK_CONTROL_MASK ? 0 : gdk_keyval_to_unicode(key));
    /* The editor's own keys go on working, and Ctrl+Tab leads out. */
    return !(state & GDK_CONTROL_MASK) && !(key >= GDK_KEY_F1 && key <= GDK_KEY_F12);
}

static void on_key_released(TpGameInput *self, guint key, guint code)
{
    set_key(self, code, false, 0);
}

static JsonObject *pointer_at(TpGameInput *self, double x, double y)
{
    int64_t view;
    TpVec2 pixel;
    if (!tp_game_view_locate(self->view, (TpVec2){(float)x, (float)y}, &view, &pixel))
        return json_object_new();
    return tp_object("view", json_node_init_int(json_node_alloc(), view), "pointer",
                     tp_node_vector(pixel), NULL);
}

static void on_motion(TpGameInput *self, double x, double y)
{
    if (self->focused && in_play(self))
        forward(self, pointer_at(self, x, y));
}

/* Not a gesture, which would follow one button at a time. */
static gboolean on_event(TpGameInput *self, GdkEvent *event)
{
    static const char *const buttons[] = {
        [1] = "mouse:left", "mouse:middle", "mouse:right", [8] = "mouse:back", "mouse:forward"};
    bool down = gdk_event_get_event_type(event) == GDK_BUTTON_PRESS;
    if (!down && gdk_event_get_event_type(event) != GDK_BUTTON_RELEASE)
        return FALSE;
    unsigned button = gdk_button_event_get_button(event);
    if (down)
        gtk_widget_grab_focus(GTK_WIDGET(self->view));
    if (button >= G_N_ELEMENTS(buttons) || !buttons[button] || (down && !in_play(self)))
        return FALSE;

    GtkNative *native = gtk_widget_get_native(GTK_WIDGET(self->view));
    double x, y, left, top;
    gdk_event_get_position(event, &x, &y);
    gtk_native_get_surface_transform(native, &left, &top);
    gtk_widget_translate_coordinates(GTK_WIDGET(native), GTK_WIDGET(self->view), x - left, y - top,
                                     &x, &y);
    JsonObject *arguments = pointer_at(self, x, y);
    json_object_set_member(arguments, down ? "down" : "up", list_of(tp_node_text(buttons[button])));
    forward(self, arguments);
    return FALSE;
}

static gboolean on_scroll(TpGameInput *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
    if (!self->focused || !in_play(self))
        return FALSE;
    bool wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;
    double unit = wheel ? 1 : TOUCHPAD_UNITS_PER_NOTCH;
    forward(self, tp_object("wheel", tp_node_vector((TpVec2){dx / unit, -dy / unit}), NULL));
    return TRUE;
}

static void tell_focus(TpGameInput *self)
{
    JsonObject *arguments = json_object_new();
    json_object_set_boolean_member(arguments, "releaseAll", !self->focused);
    json_object_set_boolean_member(arguments, "gamepads", self->focused);
    forward(self, arguments);
    memset(self->held, 0, sizeof self->held);
}

/* "has-focus" also goes when the window stops being the active one. */
static void on_focus_changed(TpGameInput *self)
{
    GtkWidget *view = GTK_WIDGET(self->view);
    bool focused = gtk_widget_has_focus(view) && gtk_widget_get_mapped(view);
    if (focused == self->focused)
        return;
    self->focused = focused;
    tell_focus(self);
}

static void on_state_changed(TpGameInput *self)
{
    if (self->focused)
        tell_focus(self);
}

static void finalize(GObject *object)
{
    g_object_unref(TP_GAME_INPUT(object)->connection);
    G_OBJECT_CLASS(tp_game_input_parent_class)->finalize(object);
}

static void tp_game_input_class_init(TpGameInputClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_game_input_init(TpGameInput *self)
{
}

static void watch(TpGameInput *self, void *source, const char *signal, GCallback handler)
{
    if (GTK_IS_EVENT_CONTROLLER(source) && !gtk_event_controller_get_widget(source))
        gtk_widget_add_controller(GTK_WIDGET(self->view), source);
    g_signal_connect_object(source, signal, handler, self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

void tp_game_view_forward_input(TpGameView *view, TpConnection *connection)
{
    TpGameInput *self = g_object_new(tp_game_input_get_type(), NULL);
    self->view = view;
    self->connection = g_object_ref(connection);
    g_object_set_data_full(G_OBJECT(view), "tephra-input", self, g_object_unref);
    tp_game_view_stand_for_window(view);

    GtkEventController *keys = gtk_event_controller_key_new();
    watch(self, keys, "key-pressed", G_CALLBACK(on_key_pressed));
    watch(self, keys, "key-released", G_CALLBACK(on_key_released));
    watch(self, gtk_event_controller_motion_new(), "motion", G_CALLBACK(on_motion));
    watch(self, gtk_event_controller_legacy_new(), "event", G_CALLBACK(on_event));
    watch(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES), "scroll",
          G_CALLBACK(on_scroll));
    watch(self, view, "notify::has-focus", G_CALLBACK(on_focus_changed));
    watch(self, view, "map", G_CALLBACK(on_focus_changed));
    watch(self, view, "unmap", G_CALLBACK(on_focus_changed));
    watch(self, connection, "state-changed", G_CALLBACK(on_state_changed));
}

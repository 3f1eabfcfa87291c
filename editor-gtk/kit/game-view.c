/* Two cameras: `shown` came with the picture on the screen, and is what clicks and overlays go by;
 * `wanted` is where the user has steered, and goes to the game with at most one command on its way.
 * A frame is taken only when the widget draws, so the game draws no faster than we show. */
#include "game-view.h"

#include "nodes.h"

#include <adwaita.h>

#define ZOOM_PER_NOTCH 1.25
#define TOUCHPAD_UNITS_PER_NOTCH 25
#define DRAG_THRESHOLD 4

struct _TpGameView {
    GtkWidget parent_instance;
    TpConnection *connection;
    GtkWidget *failure; /* shown in place of a view that could not be opened */

    const char *world;
    int64_t view;
    TpFrameReader *frames; /* NULL until the view is open */
    GdkTexture *picture;
    TpCamera shown;
    TpCamera3D shown3d;
    double announced_zoom;

    TpCamera wanted;
    bool following; /* of `wanted`, only the size counts */
    bool asking;
    bool outdated;        /* the game has not been told of `wanted` */
    JsonObject *overlays; /* NULL until one is switched */

    bool is_3d; /* then of `wanted` only the size counts */
    TpCamera3D wanted3d;
    bool ground;

    TpVec2 pointer;
    TpVec2 dragged; /* so far, in widget units */
    bool panning;
    bool leaves_main_button;
    bool is_window;
};

G_DEFINE_FINAL_TYPE(TpGameView, tp_game_view, GTK_TYPE_WIDGET)

enum {
    PROPERTY_ZOOM = 1
};

static GParamSpec *zoom_property;
static guint frame_signal;
static guint overlay_signal;
static guint clicked_signal;

/* Coordinates */

static float scale_of(TpGameView *self)
{
    return (float)gtk_widget_get_scale_factor(GTK_WIDGET(self));
}

/* Where a camera's frame lies in the widget: centred, which matters while a resize is under way. */
static graphene_rect_t frame_area(TpGameView *self, const TpCamera *camera)
{
    float scale = scale_of(self);
    float spare_x = gtk_widget_get_width(GTK_WIDGET(self)) * scale - camera->size.x;
    float spare_y = gtk_widget_get_height(GTK_WIDGET(self)) * scale - camera->size.y;
    return GRAPHENE_RECT_INIT(floorf(spare_x / 2) / scale, floorf(spare_y / 2) / scale,
                              camera->size.x / scale, camera->size.y / scale);
}

static TpVec2 to_frame(TpGameView *self, const TpCamera *camera, TpVec2 point)
{
    graphene_rect_t area = frame_area(self, camera);
    return tp_camera_widget_to_frame(camera, (TpVec2){area.size.width, area.size.height},
                                     (TpVec2){point.x - area.origin.x, point.y - area.origin.y});
}

TpVec2 tp_game_view_to_widget(TpGameView *self, TpVec2 world_point)
{
    graphene_rect_t area = frame_area(self, &self->shown);
    TpVec2 point =
        tp_camera_frame_to_widget(&self->shown, (TpVec2){area.size.width, area.size.height},
                                  tp_camera_to_frame(&self->shown, world_point));
    return (TpVec2){point.x + area.origin.x, point.y + area.origin.y};
}

TpVec2 tp_game_view_to_world(TpGameView *self, TpVec2 widget_point)
{
    return tp_camera_to_world(&self->shown, to_frame(self, &self->shown, widget_point));
}

TpCamera tp_game_view_camera(TpGameView *self)
{
    TpCamera camera = {
        .zoom = self->shown.zoom / scale_of(self),
        .size = {MAX(gtk_widget_get_width(GTK_WIDGET(self)), 1),
                 MAX(gtk_widget_get_height(GTK_WIDGET(self)), 1)},
    };
    graphene_rect_t area = frame_area(self, &self->shown);
    graphene_point_t middle;
    graphene_rect_get_center(&area, &middle);
    camera.center_x = self->shown.center_x + (camera.size.x / 2.0 - middle.x) / camera.zoom;
    camera.center_y = self->shown.center_y - (camera.size.y / 2.0 - middle.y) / camera.zoom;
    return camera;
}

TpCamera3D tp_game_view_camera3d(TpGameView *self)
{
    TpCamera3D camera = self->shown3d;
    camera.size = tp_game_view_camera(self).size;
    return tp_camera3d_clamp(camera);
}

bool tp_game_view_locate(TpGameView *self, TpVec2 widget_point, int64_t *view, TpVec2 *pixel)
{
    *view = self->view;
    *pixel = to_frame(self, &self->shown, widget_point);
    return self->picture != NULL;
}

/* The game's side */

static void tell_game(TpGameView *self);

static void on_frame(void *data)
{
    g_signal_emit(data, frame_signal, 0);
    gtk_widget_queue_draw(data);
}

static void on_told(void *owner, JsonNode *result, TpReply *reply)
{
    TpGameView *self = owner;
    self->asking = false;
    if (self->outdated)
        tell_game(self);
}

static void tell_overlays(TpGameView *self)
{
    if (!self->frames || !self->overlays)
        return;
    json_object_set_int_member(self->overlays, "view", self->view);
    tp_connection_ask(self->connection, "view.show", self->overlays, NULL, NULL);
}

void tp_game_view_show(TpGameView *self, const char *overlay, bool on)
{
    if (!self->overlays)
        self->overlays = json_object_new();
    json_object_set_boolean_member(self->overlays, overlay, on);
    tell_overlays(self);
}

static void on_opened(void *owner, JsonNode *result, TpReply *reply)
{
    TpGameView *self = owner;
    if (reply->error) {
        g_autofree char *text = g_markup_printf_escaped(
            "%s\n\nEverything else still works. For the picture, check the graphics driver, and "
            "open the project again.",
            reply->error->message);
        adw_status_page_set_description(ADW_STATUS_PAGE(self->failure), text);
        gtk_widget_set_visible(self->failure, true);
    }
    /* After a failure `asking` stays set, since a resize would fail again. */
    if (!reply->frames ||
        !tp_json_integer(tp_json_member(result, "view"), 0, INT64_MAX, &self->view, NULL))
        return;
    self->frames = g_steal_pointer(&reply->frames);
    tp_frame_reader_watch(self->frames, on_frame, self);
    tell_overlays(self);
    on_told(self, result, reply);
}

static void add_camera3d(TpGameView *self, JsonObject *arguments)
{
    const TpCamera3D *camera = &self->wanted3d;
    json_object_set_member(arguments, "eye", tp_node_vector3(camera->position));
    json_object_set_member(arguments, "rotation", tp_node_rotation(camera->rotation));
    json_object_set_double_member(arguments, "fov", camera->fov);
    json_object_set_double_member(arguments, "height", camera->height);
    json_object_set_double_member(arguments, "near", camera->near);
    json_object_set_double_member(arguments, "far", camera->far);
    json_object_set_boolean_member(arguments, "ground", self->ground);
}

static void tell_game(TpGameView *self)
{
    self->outdated = true;
    if (self->asking || self->wanted.size.x == 0 || !tp_connection_game(self->connection))
        return;
    self->asking = true;

    g_autoptr(JsonObject) arguments = json_object_new();
    tp_arguments_set_pair(arguments, "size", self->wanted.size.x, self->wanted.size.y);
    if (!self->frames) {
        self->outdated = !self->following || self->is_window || self->is_3d;
        if (self->world)
            json_object_set_string_member(arguments, "world", self->world);
        tp_connection_ask(self->connection, "view.open", arguments, self, on_opened);
        return;
    }
    self->outdated = false;
    json_object_set_int_member(arguments, "view", self->view);
    if (self->is_3d) {
        add_camera3d(self, arguments);
    } else if (self->following) {
        json_object_set_boolean_member(arguments, "follow", TRUE);
        if (self->is_window)
            json_object_set_double_member(arguments, "fit", scale_of(self));
    } else {
        tp_arguments_set_pair(arguments, "center", self->wanted.center_x, self->wanted.center_y);
        json_object_set_double_member(arguments, "zoom", self->wanted.zoom);
    }
    tp_connection_ask(self->connection, "view.set", arguments, self, on_told);
}

static void on_state_changed(TpGameView *self)
{
    g_clear_pointer(&self->frames, tp_frame_reader_free);
    g_clear_object(&self->picture);
    gtk_widget_set_visible(self->failure, false);
    self->asking = false;
    self->following = true;
    tell_game(self);
}

void tp_game_view_set_world(TpGameView *self, const char *world)
{
    self->world = world;
}

void tp_game_view_set_connection(TpGameView *self, TpConnection *connection)
{
    self->connection = g_object_ref(connection);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
}

/* Steering */

static TpCamera *take_control(TpGameView *self)
{
    if (self->following) {
        TpIVec2 size = self->wanted.size;
        self->wanted = self->shown;
        self->wanted.size = size;
        self->following = false;
    }
    return &self->wanted;
}

static void zoom_at(TpGameView *self, TpVec2 point, double factor)
{
    TpCamera *camera = take_control(self);
    tp_camera_zoom_at(camera, to_frame(self, camera, point), factor);
    tell_game(self);
}

void tp_game_view_zoom(TpGameView *self, double factor)
{
    GtkWidget *widget = GTK_WIDGET(self);
    zoom_at(self,
            (TpVec2){gtk_widget_get_width(widget) / 2.0f, gtk_widget_get_height(widget) / 2.0f},
            factor);
}

void tp_game_view_centre_on(TpGameView *self, TpVec2 world_point)
{
    TpCamera *camera = take_control(self);
    camera->center_x = world_point.x;
    camera->center_y = world_point.y;
    *camera = tp_camera_clamp(*camera);
    tell_game(self);
}

void tp_game_view_frame(TpGameView *self, TpRect area, double share, double most_zoom)
{
    TpCamera *camera = take_control(self);
    double fit = fminf(camera->size.x / area.width, camera->size.y / area.height);
    camera->zoom = fmin(fit * share, most_zoom * scale_of(self));
    tp_game_view_centre_on(self, (TpVec2){area.x + area.width / 2, area.y + area.height / 2});
}

void tp_game_view_pan(TpGameView *self, TpVec2 offset)
{
    tp_camera_pan(take_control(self),
                  (TpVec2){offset.x * scale_of(self), offset.y * scale_of(self)});
    tell_game(self);
}

void tp_game_view_look(TpGameView *self, const TpCamera3D *camera, bool ground)
{
    self->is_3d = true;
    self->wanted3d = *camera;
    self->ground = ground;
    tell_game(self);
}

void tp_game_view_leave_main_button(TpGameView *self)
{
    self->leaves_main_button = true;
}

void tp_game_view_stand_for_window(TpGameView *self)
{
    self->is_window = true;
}

static bool steers(TpGameView *self, GtkGestureDrag *drag)
{
    unsigned button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(drag));
    return !self->is_window && !self->is_3d &&
           !(self->leaves_main_button && button == GDK_BUTTON_PRIMARY);
}

void tp_game_view_follow_camera(TpGameView *self)
{
    self->following = true;
    tell_game(self);
}

static void on_motion(TpGameView *self, double x, double y)
{
    self->pointer = (TpVec2){(float)x, (float)y};
}

static gboolean on_scroll(TpGameView *self, double dx, double dy, GtkEventControllerScroll *scroll)
{
    if (self->is_window || self->is_3d)
        return GDK_EVENT_PROPAGATE;
    bool wheel = gtk_event_controller_scroll_get_unit(scroll) == GDK_SCROLL_UNIT_WHEEL;
    zoom_at(self, self->pointer, pow(ZOOM_PER_NOTCH, wheel ? -dy : -dy / TOUCHPAD_UNITS_PER_NOTCH));
    return GDK_EVENT_STOP;
}

static void on_drag_begin(TpGameView *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self));
    self->dragged = (TpVec2){0};
    self->panning = false;
}

static void on_drag_update(TpGameView *self, double x, double y, GtkGestureDrag *drag)
{
    if (!steers(self, drag) || (!self->panning && hypot(x, y) < DRAG_THRESHOLD))
        return;
    if (!self->panning)
        gtk_widget_set_cursor_from_name(GTK_WIDGET(self), "grabbing");
    self->panning = true;
    tp_game_view_pan(self, (TpVec2){(float)x - self->dragged.x, (float)y - self->dragged.y});
    self->dragged = (TpVec2){(float)x, (float)y};
}

static void on_drag_end(TpGameView *self, double dx, double dy, GtkGestureDrag *drag)
{
    if (!steers(self, drag))
        return;
    gtk_widget_set_cursor(GTK_WIDGET(self), NULL);
    double x;
    double y;
    if (self->panning || !self->picture || !gtk_gesture_drag_get_start_point(drag, &x, &y) ||
        gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(drag)) != GDK_BUTTON_PRIMARY)
        return;
    TpVec2 point = tp_game_view_to_world(self, (TpVec2){(float)x, (float)y});
    g_signal_emit(self, clicked_signal, 0, (double)point.x, (double)point.y);
}

/* The widget */

static void resize(TpGameView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    int scale = gtk_widget_get_scale_factor(widget);
    TpIVec2 size = {CLAMP(gtk_widget_get_width(widget) * scale, 1, TP_FRAME_MAX_SIDE),
                    CLAMP(gtk_widget_get_height(widget) * scale, 1, TP_FRAME_MAX_SIDE)};
    if (size.x == self->wanted.size.x && size.y == self->wanted.size.y)
        return;
    self->wanted.size = size;
    tell_game(self);
}

static void size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    TpGameView *self = TP_GAME_VIEW(widget);
    if (gtk_widget_get_visible(self->failure)) {
        GtkRequisition least;
        gtk_widget_get_preferred_size(self->failure, &least, NULL);
        gtk_widget_allocate(self->failure, MAX(width, least.width), MAX(height, least.height), -1,
                            NULL);
    }
    resize(self);
}

static gboolean announce_zoom(GtkWidget *widget, GdkFrameClock *clock, void *data)
{
    g_object_notify_by_pspec(G_OBJECT(widget), zoom_property);
    return G_SOURCE_REMOVE;
}

static void take_frame(TpGameView *self)
{
    TpFrame frame;
    g_autoptr(GBytes) pixels = self->frames ? tp_frame_reader_take(self->frames, &frame) : NULL;
    if (!pixels)
        return;
    g_clear_object(&self->picture);
    self->picture = gdk_memory_texture_new(
        frame.width, frame.height, GDK_MEMORY_B8G8R8A8_PREMULTIPLIED, pixels, frame.width * 4);
    self->shown = tp_camera_clamp(
        (TpCamera){frame.center_x, frame.center_y, frame.zoom, {frame.width, frame.height}});

    self->shown3d = frame.camera3d;

    /* Not from here: listeners change widgets, which is not allowed in the middle of drawing. */
    if (self->announced_zoom != self->shown.zoom)
        gtk_widget_add_tick_callback(GTK_WIDGET(self), announce_zoom, NULL, NULL);
    self->announced_zoom = self->shown.zoom;
}

static void snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    TpGameView *self = TP_GAME_VIEW(widget);
    take_frame(self);
    gtk_widget_snapshot_child(widget, self->failure, snapshot);
    if (!self->picture)
        return;
    graphene_rect_t area = frame_area(self, &self->shown);
    gtk_snapshot_append_texture(snapshot, self->picture, &area);
    g_signal_emit(self, overlay_signal, 0, snapshot);
}

static void get_property(GObject *object, guint id, GValue *value, GParamSpec *property)
{
    TpGameView *self = TP_GAME_VIEW(object);
    g_value_set_double(value, self->shown.zoom / scale_of(self));
}

static void dispose(GObject *object)
{
    TpGameView *self = TP_GAME_VIEW(object);
    if (self->frames) {
        g_autoptr(JsonObject) arguments = json_object_new();
        json_object_set_int_member(arguments, "view", self->view);
        tp_connection_ask(self->connection, "view.close", arguments, NULL, NULL);
    }
    g_clear_pointer(&self->frames, tp_frame_reader_free);
    g_clear_object(&self->picture);
    g_clear_pointer(&self->overlays, json_object_unref);
    g_clear_object(&self->connection);
    g_clear_pointer(&self->failure, gtk_widget_unparent);
    G_OBJECT_CLASS(tp_game_view_parent_class)->dispose(object);
}

static void tp_game_view_class_init(TpGameViewClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->get_property = get_property;
    object_class->dispose = dispose;
    zoom_property = g_param_spec_double("zoom", NULL, NULL, 0, TP_MAX_ZOOM, 1, G_PARAM_READABLE);
    g_object_class_install_property(object_class, PROPERTY_ZOOM, zoom_property);
    frame_signal = g_signal_new("frame-ready", TP_TYPE_GAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);
    overlay_signal = g_signal_new("draw-overlay", TP_TYPE_GAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 1, GTK_TYPE_SNAPSHOT);
    clicked_signal = g_signal_new("clicked", TP_TYPE_GAME_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE, G_TYPE_DOUBLE);

    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->size_allocate = size_allocate;
    widget_class->snapshot = snapshot;
    gtk_widget_class_set_css_name(widget_class, "gameview");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/kit/game-view.ui");
    gtk_widget_class_bind_template_child(widget_class, TpGameView, failure);
    gtk_widget_class_bind_template_callback(widget_class, resize);
    gtk_widget_class_bind_template_callback(widget_class, on_motion);
    gtk_widget_class_bind_template_callback(widget_class, on_scroll);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_begin);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_update);
    gtk_widget_class_bind_template_callback(widget_class, on_drag_end);
}

static void tp_game_view_init(TpGameView *self)
{
    self->shown = (TpCamera){.zoom = 1, .size = {1, 1}};
    self->following = true;
    gtk_widget_init_template(GTK_WIDGET(self));
}

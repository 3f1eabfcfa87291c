/* The scene: a bar of tools and options over the surface that they work on. */
#include "panels.h"

#include "entity-actions.h"
#include "kit/actions.h"
#include "kit/preferences.h"
#include "paint/tile-brush.h"
#include "play-note.h"
#include "viewport/surface.h"
#include "viewport/tool-button.h"
#include "viewport3d/surface3d.h"

#include <string.h>

#define ZOOM_STEP 1.5
#define TOOLS_IN_3D 4 /* the first ones: selecting, and then the gizmos in their order */

G_DECLARE_FINAL_TYPE(TpViewportPanel, tp_viewport_panel, TP, VIEWPORT_PANEL, GtkBox)

struct _TpViewportPanel {
    GtkBox parent_instance;
    GtkBox *tools;
    GtkMenuButton *add;
    GtkMenuButton *grid_button, *overlays_button;
    GMenuModel *grid, *grid3d, *overlays, *overlays3d;
    GtkOverlay *overlay;
    TpGameView *view, *view3d; /* one of them shows */
    TpSandPalette *palette;
    GtkLabel *place;
    GtkLabel *zoom;

    TpSurface *surface;
    TpSurface3D *surface3d;
    unsigned tool;         /* among `tools` */
    GActionGroup *actions; /* "view" */
};

G_DEFINE_FINAL_TYPE(TpViewportPanel, tp_viewport_panel, GTK_TYPE_BOX)

static bool is_3d(TpViewportPanel *self)
{
    return gtk_widget_get_visible(GTK_WIDGET(self->view3d));
}

static GtkWidget *shown_view(TpViewportPanel *self)
{
    return GTK_WIDGET(is_3d(self) ? self->view3d : self->view);
}

static void apply_options(TpViewportPanel *self);

/* Tools */

static TpTool *new_move_tool(TpWorkbench *workbench)
{
    return tp_gizmo_tool_new(workbench, TP_GIZMO_MOVE);
}

static TpTool *new_rotate_tool(TpWorkbench *workbench)
{
    return tp_gizmo_tool_new(workbench, TP_GIZMO_ROTATE);
}

static TpTool *new_scale_tool(TpWorkbench *workbench)
{
    return tp_gizmo_tool_new(workbench, TP_GIZMO_SCALE);
}

static const struct {
    TpTool *(*create)(TpWorkbench *workbench);
    const char *icon;
    TpActionInfo info;
} tools[] = {
    {tp_select_tool_new, "tp-select-symbolic", {"view.tool::select", "Select Tool", "q"}},
    {new_move_tool, "tp-move-symbolic", {"view.tool::move", "Move Tool", "w"}},
    {new_rotate_tool, "object-rotate-left-symbolic", {"view.tool::rotate", "Rotate Tool", "e"}},
    {new_scale_tool, "tp-scale-symbolic", {"view.tool::scale", "Scale Tool", "r"}},
    {tp_collider_tool_new, "tp-collider-symbolic", {"view.tool::collider", "Collider Tool", "c"}},
    {tp_sand_tool_new, "tp-brush-symbolic", {"view.tool::sand", "Sand Brush", "b"}},
    {tp_tile_tool_new, "tp-tiles-symbolic", {"view.tool::tiles", "Tile Tool", "m"}},
};

static bool paints_tiles(TpViewportPanel *self)
{
    g_autoptr(GVariant) tool = g_action_group_get_action_state(self->actions, "tool");
    return g_str_equal(g_variant_get_string(tool, NULL), "tiles");
}

static TpTileBrush *tile_brush_of(TpViewportPanel *self)
{
    return tp_tile_brush_of(tp_surface_workbench(self->surface)->context);
}

static void take_up_tiles(TpViewportPanel *self)
{
    tp_context_set_3d(tp_surface_workbench(self->surface)->context, false);
    if (!paints_tiles(self))
        g_action_group_change_action_state(self->actions, "tool", g_variant_new_string("tiles"));
}

static void turn_stamp(GSimpleAction *action, GVariant *turn, void *self)
{
    if (paints_tiles(self))
        tp_tile_brush_turn(tile_brush_of(self), g_variant_get_int32(turn));
}

static void choose_tool(GSimpleAction *action, GVariant *state, void *data)
{
    TpViewportPanel *self = data;
    g_autofree char *detailed = g_strconcat("view.tool::", g_variant_get_string(state, NULL), NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(tools); i++) {
        if (!g_str_equal(tools[i].info.action, detailed))
            continue;
        if (is_3d(self) && i >= TOOLS_IN_3D)
            return;
        self->tool = i;
        apply_options(self);
        tp_surface_set_tool(self->surface, tools[i].create(tp_surface_workbench(self->surface)));
        gtk_widget_set_visible(GTK_WIDGET(self->palette), tools[i].create == tp_sand_tool_new);
        if (tools[i].create == tp_tile_tool_new && !paints_tiles(self))
            gtk_widget_activate_action(GTK_WIDGET(self), "editor.show-panel", "s", "tiles");
        g_simple_action_set_state(action, state);
        if (gtk_widget_get_mapped(shown_view(self)))
            gtk_widget_grab_focus(shown_view(self));
    }
}

/* Another game knows nothing of what the tool was waiting for. */
static void renew_tool(TpViewportPanel *self)
{
    g_autoptr(GVariant) tool = g_action_group_get_action_state(self->actions, "tool");
    g_action_group_change_action_state(self->actions, "tool", tool);
}

/* The brush would paint over what the user now means to put in its place. */
static void on_entity_added(TpViewportPanel *self)
{
    if (gtk_widget_get_visible(GTK_WIDGET(self->palette)) || paints_tiles(self))
        g_action_group_change_action_state(self->actions, "tool", g_variant_new_string("move"));
}

/* A tab that comes to the front gives the focus to its first button, where the keys for entities
 * do nothing and Space changes the tool. That happens after the panel is mapped. */
static gboolean pass_focus_to_view(GtkWidget *panel, GdkFrameClock *clock, void *data)
{
    if (gtk_widget_get_focus_child(panel))
        gtk_widget_grab_focus(shown_view(TP_VIEWPORT_PANEL(panel)));
    return G_SOURCE_REMOVE;
}

static void on_map(GtkWidget *panel)
{
    gtk_widget_add_tick_callback(panel, pass_focus_to_view, NULL, NULL);
}

static void choose_shape(GSimpleAction *action, GVariant *shape, void *data)
{
    TpViewportPanel *self = data;
    if (paints_tiles(self)) {
        tp_tile_brush_set_shape(tile_brush_of(self), g_variant_get_int32(shape));
        return;
    }
    g_action_group_change_action_state(self->actions, "tool", g_variant_new_string("sand"));
    tp_sand_palette_set_shape(self->palette, g_variant_get_int32(shape));
}

static void grow_brush(GSimpleAction *action, GVariant *direction, void *data)
{
    TpViewportPanel *self = data;
    tp_sand_palette_grow(self->palette, g_variant_get_int32(direction));
    gtk_widget_queue_draw(GTK_WIDGET(self->view));
}

static void add_tools(TpViewportPanel *self)
{
    /* Their keys work from the other panels too, as after a click in the hierarchy. */
    GtkShortcutController *keys =
        g_object_new(GTK_TYPE_SHORTCUT_CONTROLLER, "scope", GTK_SHORTCUT_SCOPE_MANAGED, NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(tools); i++) {
        const TpActionInfo *info = &tools[i].info;
        g_autofree char *tooltip =
            g_strdup_printf("%s (%c)", info->title, g_ascii_toupper(info->keys[0]));
        GtkWidget *button = tp_tool_button_new(tools[i].icon, info->title, tooltip);
        gtk_actionable_set_detailed_action_name(GTK_ACTIONABLE(button), info->action);
        gtk_box_append(self->tools, button);
        tp_actions_offer(GTK_WIDGET(self), info, 1);
        gtk_shortcut_controller_add_shortcut(
            keys, gtk_shortcut_new_with_arguments(gtk_shortcut_trigger_parse_string(info->keys),
                                                  gtk_named_action_new("view.tool"), "s",
                                                  info->action + strlen("view.tool::")));
    }
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(keys));
}

/* Options, which are remembered */

static bool is_on(TpViewportPanel *self, const char *option)
{
    g_autoptr(GVariant) state = g_action_group_get_action_state(self->actions, option);
    return g_variant_get_boolean(state);
}

static void apply_options(TpViewportPanel *self)
{
    g_autoptr(GVariant) size = g_action_group_get_action_state(self->actions, "grid-size");
    tp_surface_set_options(self->surface, (TpSurfaceOptions){
                                              .grid_size = MAX(g_variant_get_int32(size), 1),
                                              .grid = is_on(self, "grid"),
                                              .snap = is_on(self, "snap"),
                                              .camera = is_on(self, "camera"),
                                              .markers = is_on(self, "markers"),
                                              .local_axes = is_on(self, "local-axes"),
                                          });
    g_autoptr(GVariant) step = g_action_group_get_action_state(self->actions, "step");
    tp_surface3d_set_options(self->surface3d,
                             (TpSurface3DOptions){
                                 .has_gizmo = self->tool > 0 && self->tool < TOOLS_IN_3D,
                                 .gizmo = CLAMP(self->tool, 1, TOOLS_IN_3D - 1) - 1,
                                 .step = (float)fmax(g_variant_get_double(step), 0.01),
                                 .snap = is_on(self, "snap"),
                                 .local_axes = is_on(self, "local-axes"),
                                 .ground = is_on(self, "grid"),
                                 .markers = is_on(self, "markers"),
                                 .colliders = is_on(self, "colliders"),
                                 .parallel = is_on(self, "parallel"),
                             });
}

static void set_option(GSimpleAction *action, GVariant *state, void *self)
{
    g_autofree char *key = g_strconcat("viewport-", g_action_get_name(G_ACTION(action)), NULL);
    g_autofree char *text = g_variant_print(state, FALSE);
    tp_preference_set(key, text);
    g_simple_action_set_state(action, state);
    apply_options(self);
}

static void recall_option(GAction *action)
{
    g_autofree char *key = g_strconcat("viewport-", g_action_get_name(action), NULL);
    g_autofree char *text = tp_preference(key);
    g_autoptr(GVariant) state =
        text ? g_variant_parse(g_action_get_state_type(action), text, NULL, NULL, NULL) : NULL;
    if (state)
        g_simple_action_set_state(G_SIMPLE_ACTION(action), state);
}

static void switch_overlay(GSimpleAction *action, GVariant *state, void *data)
{
    TpViewportPanel *self = data;
    const char *name = g_action_get_name(G_ACTION(action));
    if (g_str_equal(name, "collision-grid")) {
        const char *mode = g_variant_get_string(state, NULL);
        tp_game_view_show(self->view, "grid", g_str_equal(mode, "bodies"));
        tp_game_view_show(self->view, "pairs", g_str_equal(mode, "pairs"));
    } else {
        tp_game_view_show(self->view, name, g_variant_get_boolean(state));
    }
    g_simple_action_set_state(action, state);
    apply_options(self);
}

/* Steering */

static void steer3d(TpViewportPanel *self, const char *name)
{
    TpPilot *pilot = tp_surface3d_pilot(self->surface3d);
    TpOrbit *orbit = tp_pilot_orbit(pilot);
    float factor = g_str_equal(name, "zoom-in")    ? ZOOM_STEP
                   : g_str_equal(name, "zoom-out") ? 1 / ZOOM_STEP
                                                   : orbit->distance / TP_FIRST_ORBIT.distance;
    tp_orbit_zoom(orbit, (TpIVec2){2, 2}, (TpVec2){1, 1}, factor);
    tp_pilot_steer(pilot);
}

static void steer(GSimpleAction *action, GVariant *parameter, void *data)
{
    TpViewportPanel *self = data;
    const char *name = g_action_get_name(G_ACTION(action));
    if (is_3d(self) && g_str_has_prefix(name, "zoom"))
        steer3d(self, name);
    else if (is_3d(self))
        tp_surface3d_go_home(self->surface3d);
    else if (g_str_equal(name, "zoom-in"))
        tp_game_view_zoom(self->view, ZOOM_STEP);
    else if (g_str_equal(name, "zoom-out"))
        tp_game_view_zoom(self->view, 1 / ZOOM_STEP);
    else if (g_str_equal(name, "zoom-reset"))
        tp_game_view_zoom(self->view, 1 / tp_game_view_camera(self->view).zoom);
    else
        tp_game_view_follow_camera(self->view);
}

static void on_zoom_changed(TpViewportPanel *self)
{
    double zoom;
    g_object_get(self->view, "zoom", &zoom, NULL);
    float distance = tp_pilot_orbit(tp_surface3d_pilot(self->surface3d))->distance;
    g_autofree char *text = is_3d(self)
                                ? g_strdup_printf(distance < 10 ? "%.2g m" : "%.0f m", distance)
                                : g_strdup_printf(zoom < 0.1 ? "%.1f%%" : "%.0f%%", zoom * 100);
    gtk_label_set_text(self->zoom, text);
}

/* 2D and 3D */

static void switch_space(GSimpleAction *action, GVariant *state, void *data)
{
    TpViewportPanel *self = data;
    tp_context_set_3d(tp_surface_workbench(self->surface)->context, g_variant_get_boolean(state));
}

static void focus_view(TpViewportPanel *self)
{
    gtk_widget_grab_focus(shown_view(self));
}

static void on_space_changed(TpViewportPanel *self, TpContext *context)
{
    bool in_3d = tp_context_is_3d(context);
    bool had_focus = gtk_widget_get_focus_child(GTK_WIDGET(self)) != NULL;
    if (in_3d && self->tool >= TOOLS_IN_3D)
        g_action_group_change_action_state(self->actions, "tool", g_variant_new_string("move"));
    gtk_widget_set_visible(GTK_WIDGET(self->view3d), in_3d);
    gtk_widget_set_visible(GTK_WIDGET(self->view), !in_3d);
    if (had_focus)
        focus_view(self);

    GtkWidget *button = gtk_widget_get_first_child(GTK_WIDGET(self->tools));
    for (unsigned i = 0; button; i++, button = gtk_widget_get_next_sibling(button))
        gtk_widget_set_visible(button, !in_3d || i < TOOLS_IN_3D);
    gtk_menu_button_set_menu_model(self->grid_button, in_3d ? self->grid3d : self->grid);
    gtk_menu_button_set_menu_model(self->overlays_button,
                                   in_3d ? self->overlays3d : self->overlays);
    gtk_widget_set_visible(GTK_WIDGET(self->place), !in_3d);
    g_simple_action_set_state(
        G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), "in-3d")),
        g_variant_new_boolean(in_3d));
    on_zoom_changed(self);
}

static void on_pointed(TpViewportPanel *self, const char *place)
{
    gtk_label_set_text(self->place, place);
    gtk_widget_set_opacity(GTK_WIDGET(self->place), *place ? 1 : 0);
}

static void add_actions(TpViewportPanel *self)
{
    static const GActionEntry entries[] = {
        {"tool", .parameter_type = "s", .state = "'move'", .change_state = choose_tool},
        {"shape", choose_shape, "i"},
        {"turn-stamp", turn_stamp, "i"},
        {"grow-brush", grow_brush, "i"},
        {"grid", .state = "true", .change_state = set_option},
        {"grid-size", .parameter_type = "i", .state = "8", .change_state = set_option},
        {"step", .parameter_type = "d", .state = "0.25", .change_state = set_option},
        {"parallel", .state = "false", .change_state = set_option},
        {"in-3d", .state = "false", .change_state = switch_space},
        {"snap", .state = "true", .change_state = set_option},
        {"local-axes", .state = "false", .change_state = set_option},
        {"camera", .state = "true", .change_state = set_option},
        {"markers", .state = "true", .change_state = set_option},
        {"heat", .state = "false", .change_state = switch_overlay},
        {"colliders", .state = "false", .change_state = switch_overlay},
        {"contacts", .state = "false", .change_state = switch_overlay},
        {"chunks", .state = "false", .change_state = switch_overlay},
        {"collision-grid", .parameter_type = "s", .state = "'off'", .change_state = switch_overlay},
        {"zoom-in", steer},
        {"zoom-out", steer},
        {"zoom-reset", steer},
        {"follow-camera", steer},
    };
    static const TpActionInfo rows[] = {
        {"view.shape(0)", "Paint Sand Freehand", "p"},
        {"view.shape(1)", "Paint a Line of Sand", "l"},
        {"view.shape(2)", "Paint a Rectangle of Sand", "u"},
        {"view.shape(3)", "Paint an Ellipse of Sand", "o"},
        {"view.shape(4)", "Fill with Sand", "g"},
        {"view.shape(5)", "Erase Sand", "x"},
        {"view.shape(6)", "Pick a Material", "i"},
        {"view.grow-brush(1)", "Larger Brush", "bracketright"},
        {"view.grow-brush(-1)", "Smaller Brush", "bracketleft"},
        {"view.turn-stamp(0)", "Flip the Tiles Across", "h"},
        {"view.turn-stamp(1)", "Flip the Tiles Down", "v"},
        {"view.turn-stamp(2)", "Turn the Tiles", "z"},
        {"view.in-3d", "Work in 3D", "3"},
        {"view.parallel", "Parallel View in 3D", "5"},
        {"view.snap", "Snap", "s"},
        {"view.grid", "Show the Grid", "numbersign"},
        {"view.local-axes", "Move Along the Entity’s Axes", "t"},
        {"view.colliders", "Show Colliders"},
        {"view.heat", "Show Heat"},
        {"view.zoom-in", "Zoom In", "plus|equal|KP_Add"},
        {"view.zoom-out", "Zoom Out", "minus|KP_Subtract"},
        {"view.zoom-reset", "Zoom to 100%", "1"},
        {"view.follow-camera", "Follow the Game’s Camera", "Home"},
        {NULL, "Pan, While Dragging", "space"},
        {NULL, "Nudge the Selection", "Right"},
    };
    self->actions = G_ACTION_GROUP(g_simple_action_group_new());
    GActionMap *map = G_ACTION_MAP(self->actions);
    g_action_map_add_action_entries(map, entries, G_N_ELEMENTS(entries), self);
    for (unsigned i = 0; i < G_N_ELEMENTS(entries); i++) {
        if (entries[i].change_state == set_option)
            recall_option(g_action_map_lookup_action(map, entries[i].name));
    }
    gtk_widget_insert_action_group(GTK_WIDGET(self), "view", self->actions);
    add_tools(self);
    tp_actions_offer(GTK_WIDGET(self), rows, G_N_ELEMENTS(rows));
    tp_entity_actions_bind_keys(GTK_WIDGET(self->view));
    tp_entity_actions_bind_keys(GTK_WIDGET(self->view3d));
}

static void dispose(GObject *object)
{
    g_clear_object(&TP_VIEWPORT_PANEL(object)->surface);
    g_clear_object(&TP_VIEWPORT_PANEL(object)->surface3d);
    g_clear_object(&TP_VIEWPORT_PANEL(object)->actions);
    G_OBJECT_CLASS(tp_viewport_panel_parent_class)->dispose(object);
}

static void tp_viewport_panel_class_init(TpViewportPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    g_type_ensure(TP_TYPE_GAME_VIEW);
    g_type_ensure(TP_TYPE_SAND_PALETTE);
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/viewport.ui");
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, tools);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, add);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, overlay);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, view);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, view3d);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, grid_button);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, overlays_button);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, grid);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, grid3d);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, overlays);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, overlays3d);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, palette);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, place);
    gtk_widget_class_bind_template_child(widget_class, TpViewportPanel, zoom);
    gtk_widget_class_bind_template_callback(widget_class, on_zoom_changed);
}

static void tp_viewport_panel_init(TpViewportPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

GtkWidget *tp_viewport_panel_new(TpContext *context)
{
    TpViewportPanel *self = g_object_new(tp_viewport_panel_get_type(), NULL);
    TpConnection *connection = tp_context_connection(context);
    tp_game_view_set_connection(self->view, connection);
    tp_game_view_set_connection(self->view3d, connection);
    tp_sand_palette_set_connection(self->palette, connection);
    gtk_overlay_add_overlay(self->overlay, tp_play_note_new(connection, NULL));
    g_autoptr(GMenuModel) add = tp_entity_add_menu();
    gtk_menu_button_set_menu_model(self->add, add);
    g_signal_connect_object(gtk_menu_button_get_popover(self->add), "closed",
                            G_CALLBACK(focus_view), self, G_CONNECT_SWAPPED | G_CONNECT_AFTER);

    self->surface = tp_surface_new(context, self->view, self->palette);
    self->surface3d = tp_surface3d_new(context, self->view3d);
    add_actions(self);
    renew_tool(self);
    on_space_changed(self, context);
    g_signal_connect_object(context, "space-changed", G_CALLBACK(on_space_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(tp_surface3d_pilot(self->surface3d), "moved",
                            G_CALLBACK(on_zoom_changed), self, G_CONNECT_SWAPPED);
    g_signal_connect(self, "map", G_CALLBACK(on_map), NULL);
    g_signal_connect_object(context, "entity-added", G_CALLBACK(on_entity_added), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(tile_brush_of(self), "taken-up", G_CALLBACK(take_up_tiles), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->surface, "pointed", G_CALLBACK(on_pointed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(renew_tool), self,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

/* A picture that the game draws for this widget, pixel for pixel at any display scale. The wheel
 * zooms to the pointer and a drag with any button pans; until then, the view follows the game's
 * camera.
 *
 * Signals:
 *   void frame-ready(void)                   a new picture will show with the next redraw: the
 *                                            moment to read what an overlay needs to match it
 *   void draw-overlay(GtkSnapshot *snapshot) on top of the picture, in widget coordinates
 *   void clicked(double x, double y)         the main button, without a drag; in world units
 * The property "zoom" is that of the picture that shows, in widget units to a world unit. */
#pragma once

#include "connection.h"

#include <tephra/camera.h>
#include <tephra/camera3d.h>

#define TP_TYPE_GAME_VIEW (tp_game_view_get_type())
G_DECLARE_FINAL_TYPE(TpGameView, tp_game_view, TP, GAME_VIEW, GtkWidget)

/* Has it show a world other than the game's own, such as "preview". `world` is not copied. */
void tp_game_view_set_world(TpGameView *self, const char *world);

/* Once. */
void tp_game_view_set_connection(TpGameView *self, TpConnection *connection);

/* Where a point of the world is in the picture that shows, and the other way round. */
TpVec2 tp_game_view_to_widget(TpGameView *self, TpVec2 world_point);
TpVec2 tp_game_view_to_world(TpGameView *self, TpVec2 widget_point);

/* The camera of the picture that shows, with the widget's own units as its frame. */
TpCamera tp_game_view_camera(TpGameView *self);

/* The view's number in the game, and a point in pixels of its frame. False until it shows. */
bool tp_game_view_locate(TpGameView *self, TpVec2 widget_point, int64_t *view, TpVec2 *pixel);

/* From now on the main button neither pans nor clicks, and is free for a tool. */
void tp_game_view_leave_main_button(TpGameView *self);

/* From now on the pointer does not steer at all, and the picture shrinks as far as it takes to show
 * all that the game's window would. */
void tp_game_view_stand_for_window(TpGameView *self);

/* Drags the picture by widget units. Even by none, it stops following the game's camera. */
void tp_game_view_pan(TpGameView *self, TpVec2 offset);

/* Shows `area` in that share of the view, at no more than `most_zoom`. */
void tp_game_view_frame(TpGameView *self, TpRect area, double share, double most_zoom);

/* About the middle of the view. */
void tp_game_view_zoom(TpGameView *self, double factor);

void tp_game_view_centre_on(TpGameView *self, TpVec2 world_point);
void tp_game_view_follow_camera(TpGameView *self);

/* From now on it shows only the 3D world, through `camera`, and the pointer does not steer. The
 * camera's size does not count. `ground` draws a grid on the plane Y = 0. */
void tp_game_view_look(TpGameView *self, const TpCamera3D *camera, bool ground);

/* The 3D camera of the picture that shows, with the widget's own units as its frame. */
TpCamera3D tp_game_view_camera3d(TpGameView *self);

/* Switches one of the arguments of the command view.show, also for the games that it shows later.
 */
void tp_game_view_show(TpGameView *self, const char *overlay, bool on);

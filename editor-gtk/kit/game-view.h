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

#define TP_TYPE_GAME_VIEW (tp_game_view_get_type())
G_DECLARE_FINAL_TYPE(TpGameView, tp_game_view, TP, GAME_VIEW, GtkWidget)

/* Once. */
void tp_game_view_set_connection(TpGameView *self, TpConnection *connection);

/* Where a point of the world is in the picture that shows. */
TpVec2 tp_game_view_to_widget(TpGameView *self, TpVec2 world_point);

/* About the middle of the view. */
void tp_game_view_zoom(TpGameView *self, double factor);

void tp_game_view_centre_on(TpGameView *self, TpVec2 world_point);
void tp_game_view_follow_camera(TpGameView *self);

/* Switches one of the arguments of the command view.show, also for the games that it shows later.
 */
void tp_game_view_show(TpGameView *self, const char *overlay, bool on);

/* The scale that the heat view is read by. */
#pragma once

#include <tephra/camera.h>
#include <tephra/draw.h>

/* Adds it to the list, at the bottom of what the camera sees. */
void tp_draw_heat_legend(TpDrawList *list, const TpCamera *camera);

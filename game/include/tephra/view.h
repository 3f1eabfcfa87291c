/* The game's own view of its world. <tephra/camera.h> converts between it and the screen. */
#pragma once

#include <tephra/camera.h>
#include <tephra/game.h>
#include <tephra/transform.h>

typedef enum {
    TP_SCALING_WHOLE, /* by a whole number, unless the frame is smaller than the picture */
    TP_SCALING_FIT,
} TpScaling;

/* Makes its entity's position the centre of the game's view. */
typedef struct {
    float zoom; /* pixels to a world unit: of `resolution`, or else of a display at scale 1 */
    TpColor background;
    TpIVec2 resolution; /* if not zero, the view is this large, and is scaled between bars */
    uint32_t scaling;   /* TpScaling */
    TpEntity follow;
    TpVec2 follow_offset;
    TpVec2 dead_zone; /* the size of a box in which the followed entity moves freely */
    float smoothing;  /* seconds in which it covers two thirds of the way */
    TpRect bounds;    /* what may be seen; an axis with no size is free */
    float shake;      /* how far it is thrown; set it, and it dies away */
    float shake_time; /* seconds in which that falls by two thirds */

    uint32_t shaken_steps;
} Camera;

TP_EXTERN_TYPE(Camera);

/* The camera that the player sees through, at the size of the frame that the pointer is in. */
TpCamera tp_camera(TpGame *game);

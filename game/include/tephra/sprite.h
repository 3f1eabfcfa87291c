/* What is seen of a world in 2D: sprites, and the camera that looks at them. */
#pragma once

#include <tephra/camera.h>
#include <tephra/transform.h>

/* A picture centred on its entity's Transform. Within a layer, sprites are drawn in the order of
 * their entities' slots, so adding a component to one does not change which is on top. */
typedef struct {
    TpText texture_name; /* "Square", "Circle", a path, or a file's name under assets/ */
    TpVec2 size;
    TpRect texture_rect; /* pixels from the texture's top left; empty for all of it */
    TpColor color;
    int16_t layer; /* higher is in front; negative is behind the sand */
} Sprite;

TP_EXTERN_TYPE(Sprite);

/* Makes its entity's position the centre of the game's view. */
typedef struct {
    float zoom; /* pixels to a world unit */
    TpColor background;
} Camera;

TP_EXTERN_TYPE(Camera);

/* How the game sees the world in a frame of `size`: through its camera entity, else framing the
 * sand, else from the origin at zoom 1. `sand_size` is zero if there is no sand. */
TpCamera tp_view_camera(const TpWorld *world, TpIVec2 sand_size, TpIVec2 size);

/* The camera entity's background, or the default one. */
TpColor tp_view_background(const TpWorld *world);

/* The topmost entity whose sprite covers the world point, or 0. A sprite covers its rectangle, a
 * "Circle" its ellipse. Children are where tp_update_transforms() last put them. */
TpEntity tp_pick_sprite(TpWorld *world, TpVec2 point);

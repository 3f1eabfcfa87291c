/* A small world that the picture tests draw, and then look at particular pixels of. */
#pragma once

#include "devices.h"
#include "render/image.h"
#include "render/renderer.h"

#include <tephra/sprite.h>

#define SIDE 64

/* As 0xRRGGBBAA. */
#define RED 0xff0000ffu
#define GREEN 0x00ff00ffu
#define BLUE 0x0000ffffu
#define WHITE 0xffffffffu
#define BLACK 0x000000ffu
#define MAGENTA 0xff00ffffu

typedef struct {
    char *project;
    TpAssets *assets;
    TpStore *store;
    TpWorld *world;
    TpEntity camera;
    TpRenderer *renderer;
    TpCanvas *canvas;
    TpPicture picture; /* draw() fills in its world, camera, eye and hook */
    uint8_t pixels[SIDE][SIDE][4];
} Scene;

void set_up(Scene *scene, const void *data);
void tear_down(Scene *scene, const void *data);

#define ADD(path, test) ADD_ON_BOTH(path, Scene, set_up, test, tear_down)

TpColor color_of(uint32_t value);

/* An entity at a point, with the defaults of one more component. */
TpEntity add_at(Scene *scene, TpTypeId type, float x, float y);

/* A sprite; `place` is its centre and size. */
TpEntity add(Scene *scene, const char *texture, uint32_t color, TpRect place);

void draw(Scene *scene, const TpDrawHook *hook);

/* The pixel that is `x` to the right of the middle and `y` above it. */
uint32_t at(const Scene *scene, int x, int y);
#define assert_at(x, y, color) g_assert_cmphex(at(scene, x, y), ==, color)

/* The box round all that is not black, in the same coordinates. */
TpRect inked(const Scene *scene);

TpEntity pick(const Scene *scene, float x, float y);

/* Saves a picture of one colour, or of `colors` if that is not NULL. */
void write_picture(const Scene *scene, const char *name, TpIVec2 size, uint32_t color,
                   const uint32_t *colors);

/* Red and green over blue and half-clear white. */
void write_quarters(const Scene *scene, const char *name);

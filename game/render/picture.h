/* What to draw. */
#pragma once

#include "render/effects/effects.h"
#include "render/motion.h"
#include "render/particle-swarms.h"
#include "rhi/rhi.h"

#include <tephra/camera.h>
#include <tephra/camera3d.h>
#include <tephra/draw.h>

/* Records what lies between the layers. Either function may be NULL. */
typedef struct {
    /* Before the pass: uploads and dispatches. A barrier for everything follows. */
    bool (*prepare)(void *context, TpCommands *commands, const TpCamera *camera, GError **error);
    /* Inside the pass, with pipelines for TP_CANVAS_FORMAT. */
    void (*draw)(void *context, TpCommands *commands, const TpCamera *camera);
    void *context;
    const GArray *shapes; /* TpQuad with no texture, drawn next; may be NULL */
    TpCellSource *cells;  /* for a picture with effects, in place of the two functions */
} TpDrawHook;

struct TpGatherer;

/* Adds what is on the screen, after tp_quads_clip(). Its coordinates are the pixels of the frame of
 * `camera`, with Y negated. A picture through another camera shows that frame where it is in the
 * world. */
typedef struct {
    void (*gather)(void *context, const struct TpGatherer *gatherer);
    void *context;
    const TpCamera *camera;
} TpScreenHook;

/* All but the first two may be left out. */
typedef struct {
    TpWorld *world; /* it is not written to */
    const TpCamera *camera;
    const TpDrawHook *hook;
    TpMoment moment;
    TpVec2 eye; /* the centre of the game's own view, which parallax follows in every view */
    const TpSwarms *particles;
    const TpDrawList *overlays[3]; /* the step's, the frame's and the view's */
    bool is_over; /* what the canvas shows stays, as the background, in its own light */
    TpLook look;
    const TpScreenHook *screen;
    uint64_t milliseconds;      /* that the world has played, for animated tiles */
    const TpCamera3D *camera3d; /* in place of the game's own; there is then no 2D */
    bool ground;                /* lines on the plane Y = 0, among the meshes */
} TpPicture;

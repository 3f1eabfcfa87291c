/* The views that tools have open: each a camera, a canvas and frames in shared memory. A view is
 * drawn only when it is out of date and its tool has taken the last frame, so an idle or stopped
 * tool costs nothing. */
#pragma once

#include "app/graphics.h"
#include <tephra/server.h>

#define TP_MAX_VIEWS_PER_TOOL 16

typedef struct {
    uint32_t id;
    TpToolId tool;
    const TpStage *stage; /* NULL for the game's own; any other outlives the view */
    TpCamera camera;
    bool follows; /* the game's own camera, at this view's size */
    float scale;  /* of the display that it then stands for; 0 means 1 */
    TpShown shown;
    bool stale;
    TpCanvas *canvas;
    TpFrameWriter *frames;
} TpView;

typedef struct TpViews TpViews;

TpViews *tp_views_new(TpGraphics *graphics);
void tp_views_free(TpViews *views);

TpView *tp_views_open(TpViews *views, TpToolId tool, TpIVec2 size, GError **error);

/* A tool finds only its own views. */
TpView *tp_views_find(TpViews *views, TpToolId tool, uint32_t id, GError **error);

void tp_views_close(TpViews *views, TpView *view);
void tp_views_close_all(TpViews *views, TpToolId tool);

unsigned tp_views_count(const TpViews *views);

/* Those of the game's own stage, and those of another. */
void tp_views_invalidate(TpViews *views);
void tp_views_invalidate_stage(TpViews *views, const TpStage *stage);

bool tp_views_show_stage(const TpViews *views, const TpStage *stage);

/* For a change of device. Each view gets a new canvas when it is next drawn. */
void tp_views_drop_canvases(TpViews *views);

/* A view that cannot be drawn is logged, and costs only its own tool the picture. */
void tp_views_draw(TpViews *views, const TpStage *stage);

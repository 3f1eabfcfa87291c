#include "render/effects/heat-legend.h"

#include "render/effects/heat-scale.h"

#include <math.h>

/* In pixels. */
#define MAX_WIDTH 560
#define BAR_HEIGHT 12
#define PADDING 26
#define LABEL_ROOM 44

#define SWATCHES 128

static float level_of(float celsius)
{
    float rise = celsius - 20;
    return MIN(HEAT_MILD_BASE + rise / (1 << HEAT_MILD_SHIFT),
               MIN(HEAT_HOT_BASE + rise / (1 << HEAT_HOT_SHIFT),
                   HEAT_FIERCE_BASE + rise / (1 << HEAT_FIERCE_SHIFT)));
}

static TpColor color_of(float level)
{
    static const float stops[HEAT_STOP_COUNT][4] = HEAT_STOPS;
    unsigned next = 1;
    while (next + 1 < HEAT_STOP_COUNT && stops[next][0] < level)
        next++;
    const float *low = stops[next - 1];
    const float *high = stops[next];
    float part = MIN((level - low[0]) / (high[0] - low[0]), 1);
    return (TpColor){low[1] + (high[1] - low[1]) * part, low[2] + (high[2] - low[2]) * part,
                     low[3] + (high[3] - low[3]) * part, 255};
}

/* `box` is in pixels from the frame's top left. */
static void fill(TpDrawList *list, const TpCamera *camera, TpRect box, TpColor color)
{
    TpVec2 corner = tp_camera_to_world(camera, (TpVec2){box.x, box.y + box.height});
    TpRect rect = {corner.x, corner.y, box.width / camera->zoom, box.height / camera->zoom};
    tp_draw_rect(list, rect, color, (TpColor){0});
}

void tp_draw_heat_legend(TpDrawList *list, const TpCamera *camera)
{
    static const int labels[] = {-50, 20, 100, 250, 500, 1000, 2000, 3000};
    const TpColor ink = {240, 240, 245, 255};
    TpRect frame = tp_camera_picture(camera);
    float width = MIN(frame.width - 2 * PADDING - 8, MAX_WIDTH);
    float left = floorf(frame.x + (frame.width - width) / 2);
    float top = frame.y + frame.height - 50;
    if (width < LABEL_ROOM || top < PADDING)
        return;

    fill(list, camera, (TpRect){left - PADDING, top - 9, width + 2 * PADDING, 49},
         (TpColor){8, 8, 12, 225});
    for (unsigned i = 0; i < SWATCHES; i++) {
        float from = floorf(width * i / SWATCHES);
        float to = floorf(width * (i + 1) / SWATCHES);
        fill(list, camera, (TpRect){left + from, top, to - from, BAR_HEIGHT},
             color_of((i + 0.5f) * 256 / SWATCHES));
    }

    /* A narrow view has room for only some of the labels. */
    float last = -INFINITY;
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        float x = floorf(left + width * level_of(labels[i]) / 256);
        if (x - last < LABEL_ROOM)
            continue;
        fill(list, camera, (TpRect){x, top + BAR_HEIGHT, 1, 4}, ink);
        tp_draw_text(list, tp_camera_to_world(camera, (TpVec2){x, top + BAR_HEIGHT + 15}), ink,
                     i == 0 ? "%d °C" : "%d", labels[i]);
        last = x;
    }
}

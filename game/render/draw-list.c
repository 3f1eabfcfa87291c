#include "render/gather.h"
#include "render/text.h"

/* In pixels of the frame. */
#define POINT_RADIUS 2.5f
#define TEXT_SIZE 13

typedef enum {
    MARK_LINE,
    MARK_RECT,
    MARK_CIRCLE,
    MARK_POINT,
    MARK_TEXT,
} MarkKind;

typedef struct {
    MarkKind kind;
    TpVec2 at;
    TpVec2 other; /* a line's end, or a size */
    TpColor color;
    TpColor outline;
    size_t text; /* in `texts` */
} Mark;

struct TpDrawList {
    GArray *marks;
    GString *texts;
};

TpDrawList *tp_draw_list_new(void)
{
    TpDrawList *list = g_new(TpDrawList, 1);
    *list = (TpDrawList){g_array_new(false, false, sizeof(Mark)), g_string_new(NULL)};
    return list;
}

void tp_draw_list_free(TpDrawList *list)
{
    if (!list)
        return;
    g_array_unref(list->marks);
    g_string_free(list->texts, true);
    g_free(list);
}

void tp_draw_list_clear(TpDrawList *list)
{
    g_array_set_size(list->marks, 0);
    g_string_truncate(list->texts, 0);
}

static bool add(TpDrawList *list, Mark mark)
{
    if (list->marks->len == TP_MAX_MARKS)
        return false;
    g_array_append_val(list->marks, mark);
    return true;
}

void tp_draw_line(TpDrawList *list, TpVec2 from, TpVec2 to, TpColor color)
{
    add(list, (Mark){MARK_LINE, from, to, color});
}

void tp_draw_polygon(TpDrawList *list, const TpVec2 *points, uint32_t count, TpColor color)
{
    for (uint32_t i = 0; i < count; i++)
        tp_draw_line(list, points[i], points[(i + 1) % count], color);
}

void tp_draw_rect(TpDrawList *list, TpRect rect, TpColor fill, TpColor outline)
{
    TpVec2 low = {rect.x, rect.y};
    TpVec2 high = {rect.x + rect.width, rect.y + rect.height};
    if (fill.a) {
        TpVec2 centre = {rect.x + rect.width / 2, rect.y + rect.height / 2};
        add(list, (Mark){MARK_RECT, centre, {rect.width, rect.height}, fill});
    }
    if (outline.a)
        tp_draw_polygon(list, (TpVec2[]){low, {high.x, low.y}, high, {low.x, high.y}}, 4, outline);
}

void tp_draw_circle(TpDrawList *list, TpVec2 centre, float radius, TpColor fill, TpColor outline)
{
    add(list, (Mark){MARK_CIRCLE, centre, {fabsf(radius)}, fill, outline});
}

void tp_draw_point(TpDrawList *list, TpVec2 point, TpColor color)
{
    add(list, (Mark){MARK_POINT, point, .color = color});
}

void tp_draw_text(TpDrawList *list, TpVec2 point, TpColor color, const char *format, ...)
{
    if (!add(list, (Mark){MARK_TEXT, point, .color = color, .text = list->texts->len}))
        return;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(list->texts, format, arguments);
    va_end(arguments);
    g_string_append_c(list->texts, '\0');
}

/* In the middle of its pixel, so that an upright line is one pixel wide and not a faint two. */
static TpVec2 snapped(const TpCamera *camera, TpVec2 point)
{
    TpVec2 pixel = tp_camera_to_frame(camera, point);
    return tp_camera_to_world(camera, (TpVec2){floorf(pixel.x) + 0.5f, ceilf(pixel.y) - 0.5f});
}

static TpQuad quad_of(const Mark *mark, const TpCamera *camera)
{
    float pixel = 1 / camera->zoom;
    switch (mark->kind) {
    case MARK_LINE:
        return tp_line_quad(snapped(camera, mark->at), snapped(camera, mark->other), pixel,
                            mark->color);
    case MARK_CIRCLE:
        return tp_shape_quad(mark->at, mark->other.x + pixel / 2, QUAD_ELLIPSE, mark->color,
                             mark->outline, mark->outline.a ? pixel : 0);
    case MARK_POINT:
        return tp_shape_quad(mark->at, POINT_RADIUS * pixel, QUAD_ELLIPSE, mark->color, mark->color,
                             0);
    default:
        return (TpQuad){mark->at, mark->other, .color = mark->color, .extent = QUAD_SOLID};
    }
}

void tp_gather_marks(const TpGatherer *gatherer, const TpDrawList *list)
{
    const TpCamera *camera = gatherer->camera;
    for (unsigned i = 0; i < list->marks->len; i++) {
        const Mark *mark = &g_array_index(list->marks, Mark, i);
        if (mark->kind != MARK_TEXT) {
            TpQuad quad = quad_of(mark, camera);
            tp_quads_add(gatherer->quads, &quad, TP_NO_SHEET, 0);
            continue;
        }
        float pixel = 1 / camera->zoom;
        TpVec2 at = snapped(camera, mark->at);
        Transform place = {{at.x - pixel / 2, at.y - pixel / 2}, {pixel, pixel}};
        Text style = {.size = TEXT_SIZE,
                      .color = mark->color,
                      .align = TP_ALIGN_CENTER,
                      .anchor = TP_ANCHOR_MIDDLE};
        tp_gather_string(gatherer, 0, &style, list->texts->str + mark->text, &place);
    }
}

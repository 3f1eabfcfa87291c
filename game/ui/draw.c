/* Edges and baselines are rounded to whole pixels, so the UI is sharp at any scale. */
#include "ui/draw.h"

#include "render/text.h"

#define RING_WIDTH 2
#define TRACK_HEIGHT 6
#define UNDERLINE_HEIGHT 3
#define ENTRY_RADIUS 6
#define CARET_WIDTH 2

static const TpColor white = {255, 255, 255, 255};
static const TpColor faint = {255, 255, 255, 36};
static const TpColor clear = {0};

typedef struct {
    const TpLayout *layout;
    const TpUiState *state;
    const TpGatherer *gatherer;
    const TpNode *node;
} Painter;

static TpRect in_pixels(const TpLayout *layout, TpRect rect)
{
    float left = roundf(layout->corner.x + rect.x * layout->scale);
    float top = roundf(layout->corner.y + rect.y * layout->scale);
    float right = roundf(layout->corner.x + (rect.x + rect.width) * layout->scale);
    float bottom = roundf(layout->corner.y + (rect.y + rect.height) * layout->scale);
    return (TpRect){left, -bottom, right - left, bottom - top};
}

static TpColor faded(TpColor color, float share)
{
    color.a = (uint8_t)((float)color.a * share);
    return color;
}

static TpColor tinted(const Painter *painter, TpColor color)
{
    return painter->node->disabled ? faded(color, 0.4f) : color;
}

static TpColor mixed(TpColor color, uint8_t grey, int percent)
{
    return (TpColor){color.r + (grey - color.r) * percent / 100,
                     color.g + (grey - color.g) * percent / 100,
                     color.b + (grey - color.b) * percent / 100, color.a};
}

static TpQuad quad_over(const Painter *painter, TpRect rect, TpColor color)
{
    rect = in_pixels(painter->layout, rect);
    return (TpQuad){
        tp_rect_centre(rect), {rect.width, rect.height}, .color = tinted(painter, color)};
}

/* The ring lies inside. */
static void paint_box(const Painter *painter, TpRect rect, float radius, TpColor fill, TpColor ring)
{
    TpQuad quad = quad_over(painter, rect, fill);
    if ((!fill.a && !ring.a) || !(quad.size.x > 0 && quad.size.y > 0))
        return;
    float scale = painter->layout->scale;
    uint32_t corner = (uint32_t)fminf(fmaxf(roundf(radius * scale), 0), QUAD_BOX_MASK);
    uint32_t width =
        ring.a ? (uint32_t)fminf(fmaxf(roundf(RING_WIDTH * scale), 1), QUAD_BOX_MASK) : 0;
    memcpy(&quad.origin, &ring, sizeof ring);
    quad.extent = QUAD_SHAPE | QUAD_BOX | (corner << QUAD_BOX_BITS | width) << QUAD_OUTLINE_SHIFT;
    tp_quads_add(painter->gatherer->quads, &quad, TP_NO_SHEET, 0);
}

/* Glyphs are sharp at whole sizes only. The next below fits the room that was measured. */
static float whole_size(const Painter *painter, float size)
{
    return fmaxf(floorf(size * painter->layout->scale + 0.01f), 1);
}

static void paint_text(const Painter *painter, Text style, const char *string, TpRect rect)
{
    float size = whole_size(painter, style.size);
    if (!(style.size > 0))
        return;
    style.wrap_width *= size / style.size;
    style.size = size;
    style.color = tinted(painter, style.color);
    rect = in_pixels(painter->layout, rect);
    Transform place = {{roundf(rect.x + rect.width * (float)MIN(style.align, TP_ALIGN_RIGHT) / 2),
                        roundf(rect.y + rect.height / 2)},
                       {1, 1}};
    tp_gather_string(painter->gatherer, painter->node->entity, &style, string, &place);
}

static void paint_image(const Painter *painter)
{
    const TpNode *node = painter->node;
    const UiImage *image = node->image;
    const TpSpriteTexture *texture =
        tp_textures_get(painter->gatherer->textures, image->texture, node->entity);
    TpRect rect = node->rect;
    if (!image->stretch && texture->extent != QUAD_SOLID) {
        TpVec2 size = tp_node_image_size(painter->layout, node);
        float scale = fminf(rect.width / size.x, rect.height / size.y);
        rect =
            (TpRect){rect.x + (rect.width - size.x * scale) / 2,
                     rect.y + (rect.height - size.y * scale) / 2, size.x * scale, size.y * scale};
    }
    TpQuad quad = quad_over(painter, rect, image->color);
    quad.extent = texture->extent;
    if (texture->region.sheet) {
        tp_quad_show(&quad, &texture->region, image->texture_rect);
        quad.extent |= image->smooth ? QUAD_SMOOTH : 0;
    }
    if (quad.size.x > 0 && quad.size.y > 0)
        tp_quads_add(painter->gatherer->quads, &quad, texture->region.sheet, 0);
}

static bool is_hovered(const Painter *painter)
{
    const TpUiState *state = painter->state;
    TpEntity entity = painter->node->entity;
    /* While something has the focus, that is the one thing that stands out. */
    return !painter->node->disabled &&
           (state->focus ? state->focus == entity : state->hovered == entity);
}

static TpColor ring_of(const Painter *painter)
{
    return painter->state->focus == painter->node->entity ? white : clear;
}

static void paint_button(const Painter *painter)
{
    const TpNode *node = painter->node;
    TpColor color = node->button->color;
    if (painter->state->held == node->entity && painter->state->hovered == node->entity)
        color = mixed(color, 0, 25);
    else if (is_hovered(painter))
        color = mixed(color, UINT8_MAX, 15);
    paint_box(painter, node->rect, node->button->radius, color, ring_of(painter));
}

static void paint_slider(const Painter *painter)
{
    const UiSlider *slider = painter->node->slider;
    TpRect inside = tp_node_inside(painter->node);
    float middle = tp_rect_centre(inside).y;
    float travel = (inside.width - TP_UI_KNOB_SIZE) * tp_slider_share(slider);
    TpRect track = {inside.x, middle - TRACK_HEIGHT / 2.0f, inside.width, TRACK_HEIGHT};
    paint_box(painter, track, TRACK_HEIGHT, faint, clear);
    track.width = travel + TP_UI_KNOB_SIZE / 2.0f;
    paint_box(painter, track, TRACK_HEIGHT, slider->color, clear);
    TpRect knob = {inside.x + travel, middle - TP_UI_KNOB_SIZE / 2.0f, TP_UI_KNOB_SIZE,
                   TP_UI_KNOB_SIZE};
    paint_box(painter, knob, TP_UI_KNOB_SIZE,
              mixed(slider->color, UINT8_MAX, is_hovered(painter) ? 30 : 0), ring_of(painter));
}

static void clip_to(const Painter *painter, TpRect rect)
{
    tp_quads_clip(painter->gatherer->quads, in_pixels(painter->layout, rect));
}

static void paint_tabs(const Painter *painter)
{
    const TpLayout *layout = painter->layout;
    const TpNode *node = painter->node;
    for (unsigned i = 0; i < tp_tabs_count(layout, node); i++) {
        TpRect rect = tp_tabs_rect(layout, node, i);
        bool is_selected = i == tp_tabs_selected(layout, node);
        bool is_under_pointer = painter->state->hovered == node->entity && !node->disabled &&
                                tp_rect_holds(rect, painter->state->pointer);
        paint_box(painter, rect, UNDERLINE_HEIGHT,
                  is_selected || is_under_pointer ? faded(faint, 0.6f) : clear,
                  is_selected ? ring_of(painter) : clear);
        TpRect line = {rect.x, rect.y + rect.height - UNDERLINE_HEIGHT, rect.width,
                       UNDERLINE_HEIGHT};
        paint_box(painter, line, 0, is_selected ? node->tabs->color : faint, clear);
        Text style = tp_node_text(layout, node);
        style.color = faded(style.color, is_selected ? 1 : 0.65f);
        paint_text(painter, style, tp_tabs_title(layout, node, i), rect);
    }
}

/* The text moves left as far as it takes to keep the caret in sight. */
static void paint_entry(const Painter *painter)
{
    const TpNode *node = painter->node;
    TpStore *store = tp_world_store(painter->layout->world);
    paint_box(painter, node->rect, ENTRY_RADIUS, node->entry->color, ring_of(painter));
    Text style = tp_node_text(painter->layout, node);
    style.align = TP_ALIGN_LEFT;
    const char *text = tp_text_string(store, node->entry->text);
    TpRect line = tp_node_inside(node);
    clip_to(painter, tp_rect_overlap(node->clip, line));
    if (painter->state->focus == node->entity) {
        g_autofree char *before = g_strndup(text, tp_entry_caret(painter->state, text));
        Text set = style;
        set.text = tp_text(store, before);
        set.size = whole_size(painter, style.size) / painter->layout->scale;
        float width = tp_text_bounds(painter->gatherer->fonts, store, node->entity, &set).width;
        line.x -= fmaxf(width + CARET_WIDTH - line.width, 0);
        paint_box(painter, (TpRect){line.x + width, line.y, CARET_WIDTH, line.height}, 0,
                  style.color, clear);
    }
    style.color = faded(style.color, *text ? 1 : 0.4f);
    paint_text(painter, style, *text ? text : tp_text_string(store, node->entry->hint), line);
}

static void paint_scrollbar(const Painter *painter)
{
    TpRect thumb = tp_list_thumb(painter->node);
    thumb.x += thumb.width * 0.4f;
    thumb.width *= 0.6f;
    bool stands_out = painter->state->held == painter->node->entity || ring_of(painter).a;
    paint_box(painter, thumb, thumb.width, faded(white, stands_out ? 0.9f : 0.35f), clear);
}

/* A text that is too wide for its widget is cut off. Any other is left whole, which spares a draw.
 */
static void paint_label(const Painter *painter)
{
    const TpNode *node = painter->node;
    Text style = tp_node_text(painter->layout, node);
    if (node->text_size.x > node->rect.width || node->text_size.y > node->rect.height)
        clip_to(painter, tp_rect_overlap(node->clip, node->rect));
    if (node->text_size.x > node->rect.width)
        style.align = TP_ALIGN_LEFT;
    paint_text(painter, style, tp_text_string(painter->gatherer->store, style.text),
               tp_node_inside(node));
}

void tp_ui_draw(const TpLayout *layout, const TpUiState *state, const TpGatherer *gatherer)
{
    for (const TpNode *node = layout->nodes; node < layout->end; node++) {
        if (tp_rect_overlap(node->rect, node->clip).height <= 0)
            continue;
        Painter painter = {layout, state, gatherer, node};
        clip_to(&painter, node->clip);
        if (node->panel && !node->button)
            paint_box(&painter, node->rect, node->panel->radius, node->panel->color, clear);
        if (node->button)
            paint_button(&painter);
        if (node->image)
            paint_image(&painter);
        if (node->slider)
            paint_slider(&painter);
        if (node->list)
            paint_scrollbar(&painter);
        if (node->tabs)
            paint_tabs(&painter);
        else if (node->entry)
            paint_entry(&painter);
        else if (node->label)
            paint_label(&painter);
    }
}

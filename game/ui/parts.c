/* The parts of widgets, on which layout, drawing and input have to agree. */
#include "ui/layout.h"

#include "render/textures.h"

#define DEFAULT_IMAGE_SIDE 32
#define ENTRY_PADDING ((TpVec2){10, 8})
#define LEAST_THUMB_HEIGHT 24

TpRect tp_rect_overlap(TpRect first, TpRect second)
{
    TpVec2 low = {fmaxf(first.x, second.x), fmaxf(first.y, second.y)};
    TpVec2 high = {fminf(first.x + first.width, second.x + second.width),
                   fminf(first.y + first.height, second.y + second.height)};
    return high.x > low.x && high.y > low.y ? (TpRect){low.x, low.y, high.x - low.x, high.y - low.y}
                                            : (TpRect){low.x, low.y};
}

TpVec2 tp_node_padding(const TpNode *node)
{
    if (node->entry)
        return ENTRY_PADDING;
    return node->button ? node->button->padding : node->panel ? node->panel->padding : (TpVec2){0};
}

TpRect tp_node_inside(const TpNode *node)
{
    TpVec2 padding = tp_node_padding(node);
    TpRect rect = node->rect;
    return (TpRect){rect.x + padding.x, rect.y + padding.y, rect.width - 2 * padding.x,
                    rect.height - 2 * padding.y};
}

Text tp_node_text(const TpLayout *layout, const TpNode *node)
{
    const UiLabel *label =
        node->label ?: tp_store_type(tp_world_store(layout->world), TP_ID(UiLabel))->defaults;
    bool wraps = !node->button && !node->tabs && !node->entry;
    return (Text){
        label->text,
        label->font,
        label->size,
        label->color,
        node->tabs ? TP_ALIGN_CENTER : label->align,
        TP_ANCHOR_MIDDLE,
        wraps ? fmaxf(node->width - 2 * tp_node_padding(node).x, 0) : 0,
    };
}

TpVec2 tp_node_image_size(const TpLayout *layout, const TpNode *node)
{
    TpRect part = node->image->texture_rect;
    if (part.width > 0 && part.height > 0)
        return (TpVec2){part.width, part.height};
    const char *name = tp_text_string(tp_world_store(layout->world), node->image->texture);
    TpIVec2 size = tp_texture_name_size(layout->assets, name);
    if (size.x > 0)
        return (TpVec2){(float)size.x, (float)size.y};
    /* A shape has no proportions of its own. */
    TpVec2 given = node->widget->size;
    return given.x > 0 && given.y > 0 ? given : (TpVec2){DEFAULT_IMAGE_SIDE, DEFAULT_IMAGE_SIDE};
}

float tp_list_reach(const TpNode *node)
{
    return fmaxf(node->extra - tp_node_inside(node).height, 0);
}

float tp_list_scroll(const TpNode *node)
{
    return fminf(fmaxf(node->list->scroll, 0), tp_list_reach(node));
}

TpRect tp_list_track(const TpNode *node)
{
    TpRect inside = tp_node_inside(node);
    if (tp_list_reach(node) <= 0)
        return (TpRect){0};
    return (TpRect){inside.x + inside.width - TP_UI_SCROLLBAR_WIDTH, inside.y,
                    TP_UI_SCROLLBAR_WIDTH, inside.height};
}

TpRect tp_list_thumb(const TpNode *node)
{
    TpRect track = tp_list_track(node);
    if (track.height <= 0)
        return (TpRect){0};
    float height = fmaxf(track.height * track.height / node->extra,
                         fminf(LEAST_THUMB_HEIGHT, track.height / 2));
    return (TpRect){track.x,
                    track.y + (track.height - height) * tp_list_scroll(node) / tp_list_reach(node),
                    track.width, height};
}

float tp_slider_share(const UiSlider *slider)
{
    return fminf(fmaxf((slider->value - slider->min) / (slider->max - slider->min), 0), 1);
}

size_t tp_entry_caret(const TpUiState *state, const char *text)
{
    glong before = MAX(g_utf8_strlen(text, -1) - (glong)state->after_caret, 0);
    return g_utf8_offset_to_pointer(text, before) - text;
}

static const TpText *titles_of(const TpLayout *layout, const TpNode *node, unsigned *count)
{
    size_t bytes;
    const TpText *titles = tp_list_items(tp_world_store(layout->world), node->tabs->titles, &bytes);
    *count = bytes / sizeof *titles;
    return titles;
}

/* 0 past the last, and `index` is then less by their number. */
static TpEntity page_at(const TpWorld *world, TpEntity tabs, unsigned *index)
{
    for (TpEntity child = tp_first_child(world, tabs); child;
         child = tp_next_sibling(world, child)) {
        if (tp_is_widget(world, child) && (*index)-- == 0)
            return child;
    }
    return 0;
}

unsigned tp_tabs_count(const TpLayout *layout, const TpNode *node)
{
    unsigned count;
    titles_of(layout, node, &count);
    unsigned left = G_MAXUINT;
    if (count == 0)
        page_at(layout->world, node->entity, &left);
    return count ?: G_MAXUINT - left;
}

unsigned tp_tabs_selected(const TpLayout *layout, const TpNode *node)
{
    return MIN(node->tabs->selected, MAX(tp_tabs_count(layout, node), 1) - 1);
}

const char *tp_tabs_title(const TpLayout *layout, const TpNode *node, unsigned index)
{
    unsigned count;
    const TpText *titles = titles_of(layout, node, &count);
    return count ? tp_text_string(tp_world_store(layout->world), titles[index])
                 : tp_name(layout->world, page_at(layout->world, node->entity, &index));
}

TpRect tp_tabs_rect(const TpLayout *layout, const TpNode *node, unsigned index)
{
    TpRect inside = tp_node_inside(node);
    float width = inside.width / (float)MAX(tp_tabs_count(layout, node), 1);
    return (TpRect){inside.x + width * (float)index, inside.y, width, node->extra};
}

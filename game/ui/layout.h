/* Where the widgets of a world are. A layout is made afresh for each use, from the components and
 * the size of the picture alone, so nothing has to be told that they changed. Its rectangles are in
 * UI units from the top left of the picture, Y down. */
#pragma once

#include "render/fonts.h"
#include "ui/state.h"
#include <tephra/camera.h>
#include <tephra/ui.h>

/* Further ones are left out, with a warning. */
#define TP_MAX_WIDGETS 100000

#define TP_UI_SCROLLBAR_WIDTH 10
#define TP_UI_KNOB_SIZE 20

/* A widget that is shown. The pointers are good until the world's next structural change. */
typedef struct TpNode {
    TpEntity entity;
    const UiWidget *widget; /* never NULL */
    const UiPanel *panel;
    const UiLabel *label;
    const UiImage *image;
    const UiButton *button;
    UiSlider *slider;
    UiEntry *entry;
    UiTabs *tabs;
    UiList *list;

    struct TpNode *parent;
    uint32_t count; /* of the nodes of its tree, which start with itself */
    bool disabled;
    float width; /* if that is known before its contents are; else 0 */
    TpVec2 size; /* that it asks for */
    float extra; /* the height of a list's rows, or of a bar of tabs */
    TpVec2 text_size;
    TpRect rect;
    TpRect clip; /* outside of which it is not seen */
} TpNode;

/* It keeps its memory from one use to the next. */
typedef struct TpLayout {
    TpWorld *world;
    TpNode *nodes; /* from back to front, parents first */
    TpNode *end;
    TpRect area;
    TpVec2 corner; /* of the picture, in frame pixels */
    float scale;   /* frame pixels to a unit */

    /* Private. */
    TpAssets *assets;
    const TpIVec2 *design;
    TpFonts *fonts;
    uint32_t fonts_revision;
    struct TpMeasuredText *measured;
    uint32_t collections;
    GArray *memory;
    GArray *roots;
    bool warned;
} TpLayout;

/* At a picture of `design` pixels, a unit is a pixel. Both outlive it; `assets` may be NULL. All
 * the worlds that it lays out are of one store. */
TpLayout *tp_layout_new(TpAssets *assets, const TpIVec2 *design);
void tp_layout_free(TpLayout *layout);

/* For the picture of `camera`. It does not write to the world. */
void tp_layout_build(TpLayout *layout, TpWorld *world, const TpCamera *camera);

/* Moves the nodes after a list was scrolled. */
void tp_layout_arrange(TpLayout *layout);

/* NULL if the entity is no widget that is shown. */
TpNode *tp_layout_find(const TpLayout *layout, TpEntity entity);

TpVec2 tp_layout_point(const TpLayout *layout, TpVec2 frame_point);

/* The topmost widget that shows something at a point of the frame, or 0: for the editor. */
TpEntity tp_layout_pick(const TpLayout *layout, TpVec2 frame_point);

/* Whether it has one of the UI's components. */
bool tp_is_widget(const TpWorld *world, TpEntity entity);

/* Whether neither it nor an ancestor is Hidden. */
bool tp_is_shown(const TpWorld *world, TpEntity entity);

static inline bool tp_node_holds(const TpNode *outer, const TpNode *node)
{
    return node >= outer && node < outer + outer->count;
}

static inline bool tp_rect_holds(TpRect rect, TpVec2 point)
{
    return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
           point.y < rect.y + rect.height;
}

static inline TpVec2 tp_rect_centre(TpRect rect)
{
    return (TpVec2){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

/* It has no size if they do not meet. */
TpRect tp_rect_overlap(TpRect first, TpRect second);

/* The parts of widgets */

TpVec2 tp_node_padding(const TpNode *node);

/* Within the padding. */
TpRect tp_node_inside(const TpNode *node);

/* How the node's label, or a title of its tabs, is set. */
Text tp_node_text(const TpLayout *layout, const TpNode *node);

/* The size of the part of the texture that is shown. */
TpVec2 tp_node_image_size(const TpLayout *layout, const TpNode *node);

/* How far a list can be scrolled, and how far it is. */
float tp_list_reach(const TpNode *node);
float tp_list_scroll(const TpNode *node);

/* Neither has a size if all the rows fit. */
TpRect tp_list_track(const TpNode *node);
TpRect tp_list_thumb(const TpNode *node);

/* From 0 to 1. */
float tp_slider_share(const UiSlider *slider);

/* Where the caret is in the text of the entry that has the focus, in bytes. */
size_t tp_entry_caret(const TpUiState *state, const char *text);

unsigned tp_tabs_count(const TpLayout *layout, const TpNode *node);
unsigned tp_tabs_selected(const TpLayout *layout, const TpNode *node);
const char *tp_tabs_title(const TpLayout *layout, const TpNode *node, unsigned index);
TpRect tp_tabs_rect(const TpLayout *layout, const TpNode *node, unsigned index);

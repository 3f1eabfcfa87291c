/* Three passes: the shown widgets are listed, each asks for a size that fits its children, and each
 * is given a place within its parent's. */
#include "ui/layout.h"

#include "render/text.h"
#include <string.h>
#include <tephra/log.h>

#define MEASURED_TEXTS 1024
#define DEFAULT_LIST_HEIGHT 240
#define DEFAULT_SLIDER_WIDTH 200
#define DEFAULT_ENTRY_WIDTH 180
#define TAB_PADDING ((TpVec2){14, 8})
#define TAB_GAP 8 /* between the bar and the page */

/* Setting text is most of a layout's cost, and most texts stay as they are. */
typedef struct TpMeasuredText {
    TpText text;
    TpText font;
    float size;
    float wrap_width;
    TpVec2 bounds;
} TpMeasuredText;

#define WIDGET_TYPES                                                                           \
    TP_TYPES(TP_ID(UiWidget), TP_ID(UiPanel), TP_ID(UiLabel), TP_ID(UiImage), TP_ID(UiButton), \
             TP_ID(UiSlider), TP_ID(UiEntry), TP_ID(UiTabs), TP_ID(UiList))

TpLayout *tp_layout_new(TpAssets *assets, const TpIVec2 *design)
{
    TpLayout *layout = g_new(TpLayout, 1);
    *layout = (TpLayout){
        .assets = assets,
        .design = design,
        .fonts = tp_fonts_new(NULL, assets),
        .fonts_revision = tp_assets_revision(assets, TP_ASSET_FONT),
        .measured = g_new0(TpMeasuredText, MEASURED_TEXTS),
        .memory = g_array_new(false, false, sizeof(TpNode)),
        .roots = g_array_new(false, false, sizeof(TpEntity)),
    };
    return layout;
}

void tp_layout_free(TpLayout *layout)
{
    if (!layout)
        return;
    tp_fonts_free(layout->fonts);
    g_free(layout->measured);
    g_array_unref(layout->memory);
    g_array_unref(layout->roots);
    g_free(layout);
}

/* Listing */

bool tp_is_widget(const TpWorld *world, TpEntity entity)
{
    for (const TpTypeId *type = WIDGET_TYPES; *type; type++) {
        if (tp_get_id(world, entity, *type, tp_store_type(tp_world_store(world), *type)->size))
            return true;
    }
    return false;
}

static const UiWidget *widget_of(const TpWorld *world, TpEntity entity)
{
    return tp_get(world, entity, UiWidget)
               ?: tp_store_type(tp_world_store(world), TP_ID(UiWidget))->defaults;
}

bool tp_is_shown(const TpWorld *world, TpEntity entity)
{
    while (entity && !tp_has(world, entity, Hidden))
        entity = tp_parent(world, entity);
    return !entity;
}

static bool is_shown_root(const TpWorld *world, TpEntity entity)
{
    return !tp_is_widget(world, tp_parent(world, entity)) && tp_is_shown(world, entity);
}

static bool is_behind(const TpWorld *world, TpEntity first, TpEntity second)
{
    int layers = widget_of(world, first)->layer - widget_of(world, second)->layer;
    double orders = tp_order(world, first) - tp_order(world, second);
    return layers ? layers < 0 : orders != 0 ? orders < 0 : (uint32_t)first < (uint32_t)second;
}

static int compare_roots(const void *first, const void *second, void *world)
{
    return is_behind(world, *(const TpEntity *)first, *(const TpEntity *)second) ? -1 : 1;
}

static void find_roots(TpLayout *layout)
{
    TpWorld *world = layout->world;
    g_array_set_size(layout->roots, 0);
    const TpTypeId *types = WIDGET_TYPES;
    TpTerms terms = {0};
    for (int i = 0; types[i]; i++) {
        terms.with[0] = types[i];
        TpRows rows = tp_query_terms(world, &terms);
        while (tp_rows_next(&rows)) {
            for (uint32_t row = 0; row < rows.count; row++) {
                TpEntity entity = tp_rows_entity(&rows, row);
                if (is_shown_root(world, entity))
                    g_array_append_val(layout->roots, entity);
            }
        }
        if (types[i + 1]) /* there is one more type than a query can exclude */
            terms.without[i] = types[i];
    }
    g_array_sort_with_data(layout->roots, compare_roots, world);
}

static TpUiLayout layout_of(const TpNode *node)
{
    return node->list                   ? TP_UI_COLUMN
           : node->panel && !node->tabs ? node->panel->layout
                                        : TP_UI_FREE;
}

/* That a child of a column, or a page, may take. */
static float width_within(const TpNode *node)
{
    if (layout_of(node) != TP_UI_COLUMN && !node->tabs)
        return 0;
    return fmaxf(
        node->width - 2 * tp_node_padding(node).x - (node->list ? TP_UI_SCROLLBAR_WIDTH : 0), 0);
}

static void list_tree(TpLayout *layout, TpEntity entity, const TpNode *parent)
{
    TpWorld *world = layout->world;
    TpNode node = {
        entity,
        widget_of(world, entity),
        tp_get(world, entity, UiPanel),
        tp_get(world, entity, UiLabel),
        tp_get(world, entity, UiImage),
        tp_get(world, entity, UiButton),
        tp_get(world, entity, UiSlider),
        tp_get(world, entity, UiEntry),
        tp_get(world, entity, UiTabs),
        tp_get(world, entity, UiList),
    };
    guint index = layout->memory->len;
    if (index == TP_MAX_WIDGETS) {
        if (!layout->warned)
            tp_log(TP_LOG_WARNING, entity, "only %d widgets are shown", TP_MAX_WIDGETS);
        layout->warned = true;
        return;
    }
    node.disabled = node.widget->disabled || (parent && parent->disabled);
    node.width = node.widget->size.x > 0 ? node.widget->size.x : parent ? width_within(parent) : 0;
    g_array_append_val(layout->memory, node);

    TpEntity page = 0;
    unsigned pages = 0;
    for (TpEntity child = tp_first_child(world, entity); child;
         child = tp_next_sibling(world, child)) {
        if (!tp_is_widget(world, child))
            continue;
        if (node.tabs)
            page = pages++ <= tp_tabs_selected(layout, &node) ? child : page;
        else if (!tp_has(world, child, Hidden))
            list_tree(layout, child, &node);
    }
    if (page && !tp_has(world, page, Hidden))
        list_tree(layout, page, &node);
    g_array_index(layout->memory, TpNode, index).count = layout->memory->len - index;
}

/* Sizes */

static TpVec2 larger(TpVec2 first, TpVec2 second)
{
    return (TpVec2){fmaxf(first.x, second.x), fmaxf(first.y, second.y)};
}

static void forget_stale_texts(TpLayout *layout)
{
    uint32_t revision = tp_assets_revision(layout->assets, TP_ASSET_FONT);
    uint32_t collections = tp_store_collections(tp_world_store(layout->world));
    if (revision != layout->fonts_revision) {
        tp_fonts_free(layout->fonts);
        layout->fonts = tp_fonts_new(NULL, layout->assets);
    }
    if (revision != layout->fonts_revision || collections != layout->collections)
        memset(layout->measured, 0, MEASURED_TEXTS * sizeof *layout->measured);
    layout->fonts_revision = revision;
    layout->collections = collections;
}

static TpVec2 measure_text(TpLayout *layout, const TpNode *node, const Text *text)
{
    TpMeasuredText *known =
        &layout->measured[text->text.handle * 2654435761u / (UINT32_MAX / MEASURED_TEXTS + 1)];
    if (known->text.handle != text->text.handle || known->font.handle != text->font.handle ||
        known->size != text->size || known->wrap_width != text->wrap_width) {
        TpRect box =
            tp_text_bounds(layout->fonts, tp_world_store(layout->world), node->entity, text);
        *known = (TpMeasuredText){text->text,
                                  text->font,
                                  text->size,
                                  text->wrap_width,
                                  {ceilf(box.width), ceilf(box.height)}};
    }
    return known->bounds;
}

/* All tabs are as wide as the widest. */
static TpVec2 measure_bar(TpLayout *layout, const TpNode *node)
{
    Text text = tp_node_text(layout, node);
    unsigned count = tp_tabs_count(layout, node);
    TpVec2 tab = {0};
    for (unsigned i = 0; i < count; i++) {
        text.text = tp_text(tp_world_store(layout->world), tp_tabs_title(layout, node, i));
        tab = larger(tab, measure_text(layout, node, &text));
    }
    return (TpVec2){(tab.x + 2 * TAB_PADDING.x) * (float)count, tab.y + 2 * TAB_PADDING.y};
}

static float spacing_of(const TpNode *node)
{
    return node->list ? node->list->spacing : node->panel ? node->panel->spacing : 0;
}

/* With the margins of the axes that it fills. */
static TpVec2 outer_size(const TpNode *node)
{
    const UiWidget *widget = node->widget;
    return (TpVec2){node->size.x + (widget->fill_x ? 2 * widget->offset.x : 0),
                    node->size.y + (widget->fill_y ? 2 * widget->offset.y : 0)};
}

static TpVec2 measure_children(const TpNode *node)
{
    TpVec2 most = {0};
    TpVec2 sum = {-spacing_of(node), -spacing_of(node)};
    for (const TpNode *child = node + 1; tp_node_holds(node, child); child += child->count) {
        TpVec2 size = outer_size(child);
        most = larger(most, size);
        sum = (TpVec2){sum.x + size.x + spacing_of(node), sum.y + size.y + spacing_of(node)};
    }
    TpUiLayout kind = layout_of(node);
    return larger(most, (TpVec2){kind == TP_UI_ROW ? sum.x : 0, kind == TP_UI_COLUMN ? sum.y : 0});
}

static TpVec2 measure_image(const TpLayout *layout, const TpNode *node)
{
    TpVec2 own = tp_node_image_size(layout, node);
    TpVec2 given = node->widget->size;
    float scale = node->image->stretch ? 1
                  : given.x > 0        ? given.x / own.x
                  : given.y > 0        ? given.y / own.y
                                       : 1;
    return (TpVec2){own.x * scale, own.y * scale};
}

/* After its children. */
static void measure(TpLayout *layout, TpNode *node)
{
    TpVec2 size = measure_children(node);
    if (node->list) {
        node->extra = size.y;
        size = (TpVec2){size.x + TP_UI_SCROLLBAR_WIDTH,
                        node->widget->fill_y ? 0 : DEFAULT_LIST_HEIGHT};
    } else if (node->tabs) {
        TpVec2 bar = measure_bar(layout, node);
        node->extra = bar.y;
        size = (TpVec2){fmaxf(size.x, bar.x), bar.y + (node->count > 1 ? TAB_GAP + size.y : 0)};
    }
    if (node->entry) {
        Text text = tp_node_text(layout, node);
        text.text = tp_text(tp_world_store(layout->world), " ");
        size = larger(size, (TpVec2){DEFAULT_ENTRY_WIDTH, measure_text(layout, node, &text).y});
    } else if (node->label && !node->tabs) {
        Text text = tp_node_text(layout, node);
        node->text_size = measure_text(layout, node, &text);
        size = larger(size, node->text_size);
    }
    if (node->slider)
        size = larger(size, (TpVec2){DEFAULT_SLIDER_WIDTH, TP_UI_KNOB_SIZE + 8});

    TpVec2 padding = tp_node_padding(node);
    size = (TpVec2){size.x + 2 * padding.x, size.y + 2 * padding.y};
    if (node->image)
        size = larger(size, measure_image(layout, node));
    TpVec2 given = node->widget->size;
    node->size = (TpVec2){given.x > 0 ? given.x : size.x, given.y > 0 ? given.y : size.y};
}

/* Places */

static void place(TpNode *node, TpRect room)
{
    const UiWidget *widget = node->widget;
    unsigned anchor = MIN(widget->anchor, TP_UI_BOTTOM_RIGHT);
    unsigned line = anchor / 3;
    TpVec2 size = node->size;
    TpRect rect = {room.x + (room.width - size.x) * (float)(anchor % 3) / 2 + widget->offset.x,
                   room.y + (room.height - size.y) * (float)line / 2 - widget->offset.y, size.x,
                   size.y};
    if (widget->fill_x) {
        rect.x = room.x + widget->offset.x;
        rect.width = fmaxf(room.width - 2 * widget->offset.x, 0);
    }
    if (widget->fill_y) {
        rect.y = room.y + widget->offset.y;
        rect.height = fmaxf(room.height - 2 * widget->offset.y, 0);
    }
    node->rect = rect;
}

/* What each child that fills gets beyond its own size; negative if the others leave too little. */
static float share_of_spare(const TpNode *node, TpRect room, bool is_row)
{
    float spare = (is_row ? room.width : room.height) + spacing_of(node);
    unsigned fillers = 0;
    for (const TpNode *child = node + 1; tp_node_holds(node, child); child += child->count) {
        spare -= (is_row ? outer_size(child).x : outer_size(child).y) + spacing_of(node);
        fillers += is_row ? child->widget->fill_x : child->widget->fill_y;
    }
    return fillers && !node->list ? spare / (float)fillers : 0;
}

/* Across a column, a child with no width of its own is as wide as the column. */
static void place_in_line(TpNode *node, TpRect room, bool is_row)
{
    float share = share_of_spare(node, room, is_row);
    float *start = is_row ? &room.x : &room.y;
    float *length = is_row ? &room.width : &room.height;
    for (TpNode *child = node + 1; tp_node_holds(node, child); child += child->count) {
        const UiWidget *widget = child->widget;
        *length = is_row ? outer_size(child).x : outer_size(child).y;
        *length = fmaxf(*length + ((is_row ? widget->fill_x : widget->fill_y) ? share : 0), 0);
        bool stretches = !is_row && widget->size.x <= 0 && widget->anchor % 3 == TP_UI_CENTER % 3;
        if (stretches)
            child->size.x = room.width;
        place(child, room);
        *start += *length + spacing_of(node);
    }
}

static void place_children(TpNode *node)
{
    TpRect room = tp_node_inside(node);
    TpRect clip = node->clip;
    if (node->list) {
        room.width -= tp_list_reach(node) > 0 ? TP_UI_SCROLLBAR_WIDTH : 0;
        clip = tp_rect_overlap(clip, room);
        room.y -= tp_list_scroll(node);
    } else if (node->tabs) {
        room.y += node->extra + TAB_GAP;
        room.height = fmaxf(room.height - node->extra - TAB_GAP, 0);
    }
    if (layout_of(node) == TP_UI_ROW || layout_of(node) == TP_UI_COLUMN)
        place_in_line(node, room, layout_of(node) == TP_UI_ROW);
    for (TpNode *child = node + 1; tp_node_holds(node, child); child += child->count) {
        if (node->tabs) {
            child->size.x = child->widget->size.x > 0 ? child->size.x : room.width;
            child->size.y = child->widget->size.y > 0 ? child->size.y : room.height;
        }
        if (layout_of(node) != TP_UI_ROW && layout_of(node) != TP_UI_COLUMN)
            place(child, room);
        child->parent = node;
        child->clip = clip;
    }
}

void tp_layout_arrange(TpLayout *layout)
{
    for (TpNode *node = layout->nodes; node < layout->end; node++) {
        if (!node->parent) {
            place(node, layout->area);
            node->clip = layout->area;
        }
        place_children(node);
    }
}

void tp_layout_build(TpLayout *layout, TpWorld *world, const TpCamera *camera)
{
    TpRect picture = tp_camera_picture(camera);
    layout->world = world;
    layout->corner = (TpVec2){picture.x, picture.y};
    layout->scale =
        fminf(picture.width / (float)layout->design->x, picture.height / (float)layout->design->y);
    layout->area = (TpRect){0, 0, picture.width / layout->scale, picture.height / layout->scale};

    find_roots(layout);
    g_array_set_size(layout->memory, 0);
    for (guint i = 0; i < layout->roots->len; i++)
        list_tree(layout, g_array_index(layout->roots, TpEntity, i), NULL);
    layout->nodes = layout->end = (TpNode *)layout->memory->data;
    if (layout->memory->len == 0)
        return;
    layout->end += layout->memory->len;

    forget_stale_texts(layout);
    for (TpNode *node = layout->end; node > layout->nodes;)
        measure(layout, --node);
    tp_layout_arrange(layout);
}

TpNode *tp_layout_find(const TpLayout *layout, TpEntity entity)
{
    for (TpNode *node = layout->nodes; entity && node < layout->end; node++) {
        if (node->entity == entity)
            return node;
    }
    return NULL;
}

TpVec2 tp_layout_point(const TpLayout *layout, TpVec2 frame_point)
{
    return (TpVec2){(frame_point.x - layout->corner.x) / layout->scale,
                    (frame_point.y - layout->corner.y) / layout->scale};
}

TpEntity tp_layout_pick(const TpLayout *layout, TpVec2 frame_point)
{
    TpVec2 point = tp_layout_point(layout, frame_point);
    TpEntity top = 0;
    for (const TpNode *node = layout->nodes; node < layout->end; node++) {
        bool shows = node->label || node->image || node->button || node->slider || node->entry ||
                     node->tabs || node->list || (node->panel && node->panel->color.a);
        if (shows && tp_rect_holds(tp_rect_overlap(node->rect, node->clip), point))
            top = node->entity;
    }
    return top;
}

#include "graph-painter.h"

#include <math.h>

#define TILE 256        /* device pixels */
#define MOST_TILES 400  /* kept, which is 100 MB, unless more are in view */
#define TILE_MARGIN 12  /* how far arrows, badges and glows reach out, in the graph's units */
#define DOT_PITCH 26.0f /* of the background */
#define LEAST_TEXT_ZOOM 0.3f
#define MOST_TITLE_WIDTH 92
#define MOST_LABEL_WIDTH 190
#define CROWD 2000 /* wires */
#define MARK_SIDE 14.0f
#define PADDING 8.0f

struct TpGraphPainter {
    PangoContext *context;
    PangoFontDescription *fonts[2]; /* of nodes and of labels */
    GHashTable *layouts[2];         /* text -> PangoLayout */

    GHashTable *tiles; /* column and row -> GskRenderNode, at (0, 0) and in device pixels */
    float tile_zoom;   /* in device pixels */
    TpGraphColors tile_colors;
};

/* One tile's drawing. */
typedef struct {
    TpGraphPainter *painter;
    const TpGraph *graph;
    const TpGraphColors *colors;
    cairo_t *cairo;
    float zoom;
    bool software;
    TpVec2 low, high;
} Drawing;

TpGraphPainter *tp_graph_painter_new(const PangoFontDescription *font)
{
    TpGraphPainter *painter = g_new0(TpGraphPainter, 1);
    painter->context = pango_font_map_create_context(pango_cairo_font_map_get_default());

    /* Unhinted, a text has the same width at every zoom. */
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(painter->context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(painter->context, false);

    for (int is_wire = 0; is_wire < 2; is_wire++) {
        painter->fonts[is_wire] = pango_font_description_copy(font);
        pango_font_description_set_absolute_size(painter->fonts[is_wire],
                                                 (is_wire ? 12.5 : 14) * PANGO_SCALE);
        pango_font_description_set_weight(painter->fonts[is_wire], PANGO_WEIGHT_MEDIUM);
        painter->layouts[is_wire] =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    }
    painter->tiles = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
                                           (GDestroyNotify)gsk_render_node_unref);
    return painter;
}

void tp_graph_painter_free(TpGraphPainter *painter)
{
    if (!painter)
        return;
    for (int is_wire = 0; is_wire < 2; is_wire++) {
        pango_font_description_free(painter->fonts[is_wire]);
        g_hash_table_unref(painter->layouts[is_wire]);
    }
    g_hash_table_unref(painter->tiles);
    g_object_unref(painter->context);
    g_free(painter);
}

/* Measuring */

static PangoLayout *layout_for(TpGraphPainter *painter, const TpGraphItem *item)
{
    PangoLayout *layout = g_hash_table_lookup(painter->layouts[item->is_wire], item->text);
    if (layout)
        return layout;
    layout = pango_layout_new(painter->context);
    pango_layout_set_font_description(layout, painter->fonts[item->is_wire]);
    pango_layout_set_text(layout, item->text, -1);
    pango_layout_set_width(layout,
                           (item->is_wire ? MOST_LABEL_WIDTH : MOST_TITLE_WIDTH) * PANGO_SCALE);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
    g_hash_table_insert(painter->layouts[item->is_wire], g_strdup(item->text), layout);
    return layout;
}

static TpNodeMark mark_of(const TpGraphItem *item)
{
    return item->is_wire ? TP_MARK_NONE : ((const TpGraphNode *)item)->mark;
}

static float text_indent(const TpGraphItem *item)
{
    return mark_of(item) == TP_MARK_NONE ? PADDING + 2 : PADDING + MARK_SIDE + 4;
}

static float measure(const TpGraphItem *item, void *painter)
{
    int width;
    pango_layout_get_pixel_size(layout_for(painter, item), &width, NULL);
    return text_indent(item) + width + PADDING + (mark_of(item) == TP_MARK_NONE ? 2 : 0);
}

void tp_graph_painter_prepare(TpGraphPainter *painter, TpGraph *graph)
{
    if (g_hash_table_size(painter->layouts[true]) > graph->wires->len + 256)
        g_hash_table_remove_all(painter->layouts[true]);
    tp_graph_route(graph, measure, painter);
    g_hash_table_remove_all(painter->tiles);
}

/* Shapes */

static GdkRGBA opaque(TpColor color)
{
    return (GdkRGBA){color.r / 255.0f, color.g / 255.0f, color.b / 255.0f, 1};
}

/* Everything is drawn opaque, mixed with the background beforehand, so that wires which run
 * together look like one. */
static GdkRGBA over(const GdkRGBA *ground, GdkRGBA color, float share)
{
    return (GdkRGBA){ground->red + (color.red - ground->red) * share,
                     ground->green + (color.green - ground->green) * share,
                     ground->blue + (color.blue - ground->blue) * share, 1};
}

/* Colours that show well on a dark ground are too pale for a thin line on a light one. */
static GdkRGBA line_color(const Drawing *drawing, TpColor color)
{
    bool on_light = drawing->colors->background.green > 0.5f;
    return over(&(GdkRGBA){0}, opaque(color), on_light ? 0.75f : 1);
}

static void use(const Drawing *drawing, GdkRGBA color, float share)
{
    GdkRGBA mixed = over(&drawing->colors->background, color, share);
    gdk_cairo_set_source_rgba(drawing->cairo, &mixed);
}

static void rounded_box(cairo_t *cairo, TpRect box, float radius)
{
    cairo_new_sub_path(cairo);
    for (int corner = 0; corner < 4; corner++) {
        float x = corner == 0 || corner == 3 ? box.x + box.width - radius : box.x + radius;
        float y = corner < 2 ? box.y + box.height - radius : box.y + radius;
        cairo_arc(cairo, x, y, radius, corner * G_PI_2, (corner + 1) * G_PI_2);
    }
    cairo_close_path(cairo);
}

static void outline(cairo_t *cairo, const TpGraphItem *item, float growth)
{
    TpRect box = tp_item_box(item);
    float radius = mark_of(item) == TP_MARK_NONE ? box.height / 2 : 7;
    rounded_box(
        cairo,
        (TpRect){box.x - growth, box.y - growth, box.width + 2 * growth, box.height + 2 * growth},
        radius + growth);
}

static void disc(cairo_t *cairo, TpVec2 centre, float radius)
{
    cairo_new_sub_path(cairo);
    cairo_arc(cairo, centre.x, centre.y, radius, 0, 2 * G_PI);
}

static void mark_shape(cairo_t *cairo, TpNodeMark mark, TpVec2 at)
{
    const float half = MARK_SIDE / 2;
    if (mark == TP_MARK_SQUARE) {
        rounded_box(cairo,
                    (TpRect){at.x - half + 0.5f, at.y - half + 0.5f, MARK_SIDE - 1, MARK_SIDE - 1},
                    2);
    } else if (mark == TP_MARK_HEAP) {
        cairo_move_to(cairo, at.x - half - 1, at.y + half - 1);
        cairo_curve_to(cairo, at.x, at.y - 1.6f * half, at.x, at.y - 1.6f * half, at.x + half + 1,
                       at.y + half - 1);
        cairo_close_path(cairo);
    } else if (mark == TP_MARK_DROP) {
        cairo_move_to(cairo, at.x, at.y - half - 1);
        cairo_arc(cairo, at.x, at.y + 2, half - 1.5f, -G_PI / 6, G_PI * 7 / 6);
        cairo_close_path(cairo);
    } else {
        disc(cairo, at, half);
    }
}

TpVec2 tp_port_place(const TpGraphItem *item, TpPorts port)
{
    float offset = item->width / 2 + 1;
    return (TpVec2){item->place.x + (port == TP_PORT_LEFT ? -offset : offset), item->place.y};
}

void tp_graph_draw_ports(cairo_t *cairo, const TpGraphItem *item, const TpGraphColors *colors)
{
    for (unsigned side = 0; side < 2; side++) {
        if (!(item->ports & 1u << side))
            continue;
        disc(cairo, tp_port_place(item, 1u << side), 6.5f);
        gdk_cairo_set_source_rgba(cairo, &colors->background);
        cairo_fill(cairo);
        disc(cairo, tp_port_place(item, 1u << side), 4.8f);
        gdk_cairo_set_source_rgba(cairo, &colors->ports[side]);
        cairo_fill(cairo);
    }
}

void tp_graph_draw_ring(cairo_t *cairo, const TpGraphItem *item, const GdkRGBA *color)
{
    outline(cairo, item, 0.5f);
    gdk_cairo_set_source_rgba(cairo, color);
    cairo_set_line_width(cairo, 2);
    cairo_stroke(cairo);
}

/* Nodes and labels */

static bool in_tile(const Drawing *drawing, TpVec2 low, TpVec2 high)
{
    return low.x < drawing->high.x && high.x > drawing->low.x && low.y < drawing->high.y &&
           high.y > drawing->low.y;
}

static void draw_alert(const Drawing *drawing, const TpGraphItem *item)
{
    cairo_t *cairo = drawing->cairo;
    TpRect box = tp_item_box(item);
    TpVec2 at = {box.x + box.width - 7, box.y - 1};
    disc(cairo, at, 6.5f);
    use(drawing, item->alert == TP_ALERT_ERROR ? drawing->colors->error : drawing->colors->warning,
        1);
    cairo_fill(cairo);
    cairo_rectangle(cairo, at.x - 1, at.y - 4, 2, 5);
    cairo_rectangle(cairo, at.x - 1, at.y + 2.2f, 2, 2);
    use(drawing, drawing->colors->background, 1);
    cairo_fill(cairo);
}

static void draw_mark(const Drawing *drawing, const TpGraphItem *item, float strength)
{
    cairo_t *cairo = drawing->cairo;
    TpVec2 at = {tp_item_box(item).x + PADDING - 1 + MARK_SIDE / 2, item->place.y};
    mark_shape(cairo, mark_of(item), at);
    use(drawing, opaque(item->color), item->color.a ? strength : 0);
    cairo_fill_preserve(cairo);
    use(drawing, over(&drawing->colors->text, opaque(item->color), 0.65f), strength);
    cairo_stroke(cairo);
}

static void draw_item(const Drawing *drawing, const TpGraphItem *item)
{
    TpRect box = tp_item_box(item);
    if (!in_tile(drawing, (TpVec2){box.x, box.y}, (TpVec2){box.x + box.width, box.y + box.height}))
        return;
    cairo_t *cairo = drawing->cairo;
    const TpGraphColors *colors = drawing->colors;
    bool is_pill = mark_of(item) == TP_MARK_NONE;
    float strength = drawing->graph->dimmed && !item->open ? 0.42f : 1;
    if (item->active) {
        for (int ring = 3; ring > 0; ring--) {
            outline(cairo, item, 2.5f * (float)ring);
            use(drawing, colors->warning, 1.0f / (float)(ring * ring));
            cairo_fill(cairo);
        }
    }
    GdkRGBA tint = over(&colors->text, opaque(item->color), is_pill ? 1 : 0.45f);
    outline(cairo, item, 0);
    use(drawing, tint, (is_pill ? 0.14f : 0.17f) * strength);
    cairo_fill_preserve(cairo);
    use(drawing, tint, (is_pill ? 0.8f : 0.38f) * strength);
    cairo_set_line_width(cairo, 1);
    cairo_stroke(cairo);
    if (!is_pill)
        draw_mark(drawing, item, strength);

    if (drawing->zoom >= LEAST_TEXT_ZOOM) {
        PangoLayout *layout = layout_for(drawing->painter, item);
        int height;
        pango_layout_get_pixel_size(layout, NULL, &height);
        cairo_move_to(cairo, box.x + text_indent(item), item->place.y - height / 2.0);
        use(drawing, over(&colors->text, tint, is_pill ? 0.35f : 0), 0.95f * strength);
        pango_cairo_show_layout(cairo, layout);
        cairo_new_path(cairo);
    }
    if (item->selected)
        tp_graph_draw_ring(cairo, item, &colors->accent);
    if (item->alert)
        draw_alert(drawing, item);
}

/* Wires */

static void draw_arrow(const Drawing *drawing, const TpGraphPath *path, float size)
{
    TpVec2 tip = path->points[TP_WIRE_POINTS - 1];
    if (!in_tile(drawing, tip, tip))
        return;
    TpVec2 back = path->points[TP_WIRE_POINTS - 3];
    float angle = atan2f(tip.y - back.y, tip.x - back.x);
    TpVec2 way = {cosf(angle) * size, sinf(angle) * size};
    cairo_t *cairo = drawing->cairo;
    cairo_move_to(cairo, tip.x + way.x * 0.25f, tip.y + way.y * 0.25f);
    cairo_rel_line_to(cairo, -way.x - way.y * 0.42f, -way.y + way.x * 0.42f);
    cairo_rel_line_to(cairo, way.y * 0.84f, -way.x * 0.84f);
    cairo_fill(cairo);
}

/* Only the pieces in the tile are stroked, but dashes have to be counted from the start. */
static void draw_path(const Drawing *drawing, const TpGraphPath *path, float width, bool dashed)
{
    if (!in_tile(drawing, path->low, path->high))
        return;
    cairo_t *cairo = drawing->cairo;
    bool joined = false;
    for (int i = 1; i < TP_WIRE_POINTS; i++) {
        TpVec2 a = path->points[i - 1];
        TpVec2 b = path->points[i];
        bool shows = dashed || in_tile(drawing, (TpVec2){MIN(a.x, b.x), MIN(a.y, b.y)},
                                       (TpVec2){MAX(a.x, b.x), MAX(a.y, b.y)});
        if (shows && !joined)
            cairo_move_to(cairo, a.x, a.y);
        if (shows)
            cairo_line_to(cairo, b.x, b.y);
        joined = shows;
    }
    if (!cairo_has_current_point(cairo))
        return;
    cairo_set_dash(cairo, (const double[]){4, 4}, dashed ? 2 : 0, 0);
    cairo_set_line_width(cairo, fmaxf(width, 0.7f / drawing->zoom));
    cairo_stroke(cairo);
    cairo_set_dash(cairo, NULL, 0, 0);
}

/* A crowd of wires recedes, or it would hide the nodes. */
static float closed_strength(const TpGraph *graph)
{
    float crowding = fminf((float)graph->wires->len / CROWD, 1);
    return (graph->dimmed ? 0.2f : 0.8f) * (1 - 0.65f * crowding * crowding);
}

static void draw_wire(const Drawing *drawing, const TpGraphWire *wire)
{
    const TpGraphItem *item = &wire->item;
    for (unsigned i = 0; item->open && i < wire->branch_count; i++) {
        const TpGraphBranch *branch = &wire->branches[i];
        use(drawing, line_color(drawing, branch->color), item->selected ? 1 : 0.7f);
        draw_path(drawing, &branch->path, 1.3f, branch->inward);
        if (!branch->inward)
            draw_arrow(drawing, &branch->path, 8);
    }
    if (!in_tile(drawing, wire->path.low, wire->path.high))
        return;
    float strength = item->open ? 1 : closed_strength(drawing->graph);
    use(drawing, item->active ? drawing->colors->accent : line_color(drawing, item->color),
        strength * item->color.a / 255);
    float width = item->selected || item->active ? 3 : item->open && !wire->dashed ? 2 : 1.4f;
    draw_path(drawing, &wire->path, width, wire->dashed);
    if (!wire->dashed)
        draw_arrow(drawing, &wire->path, 5 + 2.4f * width);
}

/* Tiles */

static void draw_dots(const Drawing *drawing)
{
    float pitch = DOT_PITCH * exp2f(ceilf(log2f(0.75f / drawing->zoom)));
    float side = 1.5f / drawing->zoom;
    for (int row = ceilf(drawing->low.y / pitch); row * pitch < drawing->high.y; row++) {
        for (int column = ceilf(drawing->low.x / pitch); column * pitch < drawing->high.x; column++)
            cairo_rectangle(drawing->cairo, column * pitch, row * pitch, side, side);
    }
    use(drawing, drawing->colors->text, 0.1f);
    cairo_fill(drawing->cairo);
}

/* What is open lies over all that is not. */
static void draw_graph(const Drawing *drawing)
{
    const TpGraph *graph = drawing->graph;
    for (int open = false; open <= true; open++) {
        for (unsigned i = 0; i < graph->wires->len; i++) {
            const TpGraphWire *wire = graph->wires->pdata[i];
            if (wire->item.open == open && tp_wire_shows(wire) && !wire->doubled)
                draw_wire(drawing, wire);
        }
        for (unsigned i = 0; i < graph->nodes->len; i++) {
            const TpGraphItem *node = graph->nodes->pdata[i];
            if (node->open == open)
                draw_item(drawing, node);
        }
    }
    for (unsigned i = 0; i < graph->wires->len; i++) {
        if (tp_label_shows(graph->wires->pdata[i]))
            draw_item(drawing, graph->wires->pdata[i]);
    }
}

/* GSK's cairo renderer converts a texture's pixels each time that it draws them, which takes ten
 * times as long as painting a surface. */
static GskRenderNode *node_for(cairo_surface_t *surface, bool software)
{
    const graphene_rect_t area = GRAPHENE_RECT_INIT(0, 0, TILE, TILE);
    if (software) {
        GskRenderNode *node = gsk_cairo_node_new(&area);
        cairo_t *cairo = gsk_cairo_node_get_draw_context(node);
        cairo_set_source_surface(cairo, surface, 0, 0);
        cairo_paint(cairo);
        cairo_destroy(cairo);
        return node;
    }
    cairo_surface_flush(surface);
    size_t stride = cairo_image_surface_get_stride(surface);
    g_autoptr(GBytes) bytes = g_bytes_new_with_free_func(
        cairo_image_surface_get_data(surface), stride * TILE, (GDestroyNotify)cairo_surface_destroy,
        cairo_surface_reference(surface));
    g_autoptr(GdkTexture) texture =
        gdk_memory_texture_new(TILE, TILE, GDK_MEMORY_DEFAULT, bytes, stride);
    return gsk_texture_node_new(texture, &area);
}

static GskRenderNode *draw_tile(Drawing drawing, int column, int row)
{
    float zoom = drawing.painter->tile_zoom;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, TILE, TILE);
    drawing.cairo = cairo_create(surface);
    drawing.low = (TpVec2){column * TILE / zoom - TILE_MARGIN, row * TILE / zoom - TILE_MARGIN};
    drawing.high =
        (TpVec2){(column + 1) * TILE / zoom + TILE_MARGIN, (row + 1) * TILE / zoom + TILE_MARGIN};
    use(&drawing, drawing.colors->background, 1);
    cairo_paint(drawing.cairo);
    cairo_translate(drawing.cairo, -column * TILE, -row * TILE);
    cairo_scale(drawing.cairo, zoom, zoom);
    cairo_set_line_join(drawing.cairo, CAIRO_LINE_JOIN_BEVEL);
    draw_dots(&drawing);
    draw_graph(&drawing);
    cairo_destroy(drawing.cairo);
    GskRenderNode *node = node_for(surface, drawing.software);
    cairo_surface_destroy(surface);
    return node;
}

static GskRenderNode *tile_at(const Drawing *drawing, int column, int row)
{
    int64_t key = (int64_t)column * (1 << 30) + row;
    GskRenderNode *tile = g_hash_table_lookup(drawing->painter->tiles, &key);
    if (!tile) {
        tile = draw_tile(*drawing, column, row);
        g_hash_table_insert(drawing->painter->tiles, g_memdup2(&key, sizeof key), tile);
    }
    return tile;
}

static bool same_colors(const TpGraphColors *a, const TpGraphColors *b)
{
    return gdk_rgba_equal(&a->background, &b->background) && gdk_rgba_equal(&a->text, &b->text) &&
           gdk_rgba_equal(&a->accent, &b->accent);
}

void tp_graph_painter_snapshot(TpGraphPainter *painter, const TpGraph *graph,
                               const TpGraphView *view, const TpGraphColors *colors,
                               GtkSnapshot *snapshot)
{
    float side = (float)TILE / view->scale;
    TpVec2 origin = {roundf(view->origin.x), roundf(view->origin.y)};
    unsigned in_view = (view->size.x / side + 2) * (view->size.y / side + 2);
    if (painter->tile_zoom != view->zoom * view->scale ||
        !same_colors(&painter->tile_colors, colors) ||
        g_hash_table_size(painter->tiles) > MAX(MOST_TILES, 2 * in_view))
        g_hash_table_remove_all(painter->tiles);
    painter->tile_zoom = view->zoom * view->scale;
    painter->tile_colors = *colors;

    Drawing drawing = {painter, graph, colors, .zoom = view->zoom, .software = view->software};
    for (int row = floorf(-origin.y / side); origin.y + row * side < view->size.y; row++) {
        for (int column = floorf(-origin.x / side); origin.x + column * side < view->size.x;
             column++) {
            gtk_snapshot_save(snapshot);
            gtk_snapshot_translate(
                snapshot, &GRAPHENE_POINT_INIT(origin.x + column * side, origin.y + row * side));
            gtk_snapshot_scale(snapshot, side / TILE, side / TILE);
            gtk_snapshot_append_node(snapshot, tile_at(&drawing, column, row));
            gtk_snapshot_restore(snapshot);
        }
    }
}

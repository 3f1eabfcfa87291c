/* What a large set of materials costs: compiling its tables, an edit from end to end, and panning
 * its graph beside that of a small set.
 *
 * A frame of the graph is all that the canvas does for one, through GSK's cairo renderer into
 * memory. The pan starts with only the first view's tiles and circles once, so it pays for every
 * other tile that it shows. Rules name materials at random, which gives the longest wires that
 * there can be. */
#include "kit/graph/graph-painter.h"
#include "material-graph.h"

#include <stdio.h>

#define VIEW ((TpIVec2){1280, 720})
#define FRAMES 240
#define PAN_STEP 16.0f /* pixels a frame, which is about 1,000 a second */
#define ROUNDS 5
#define FRAME_MS (1000 / 60.0)

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void set(TpMaterials *materials, const char *changes)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(JsonNode) node = tp_json_from_text(changes, -1, &error);
    if (!node || !tp_materials_set(materials, node, &error))
        g_error("%s", error->message);
}

/* The built-in ones, and `count` more with four rules each. */
static TpMaterials *make_set(int count)
{
    static const char *const categories[] = {"solid", "powder", "liquid", "gas"};
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    TpMaterials *materials = tp_materials_load(NULL, diagnostics);
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < count; i++) {
            g_autoptr(GString) text = g_string_new(NULL);
            g_string_printf(
                text, "{\"name\": \"made-%d\", \"category\": \"%s\", \"density\": %d, \"rules\": [",
                i, categories[i % 4], 100 + i);
            for (int rule = 0; pass == 1 && rule < 4; rule++) {
                int touched = g_rand_int_range(random, 0, count);
                g_string_append_printf(text,
                                       "%s{\"when\": {\"touching\": \"made-%d\"}, \"chance\": 0.1, "
                                       "\"become\": \"made-%d\"}",
                                       rule ? ", " : "", touched,
                                       g_rand_int_range(random, 0, count));
            }
            set(materials, g_string_append(text, "]}")->str);
        }
    }
    return materials;
}

static void time_tables(TpMaterials *materials)
{
    double compiling = INFINITY, editing = INFINITY, checking = INFINITY;
    for (int round = 0; round < 4 * ROUNDS; round++) {
        g_autofree char *change = g_strdup_printf("{\"name\": \"made-7\", \"density\": %d}", round);
        double start = cpu_ms();
        set(materials, change);
        double edited = cpu_ms();
        tp_material_tables_unref(tp_materials_compile(materials));
        double compiled = cpu_ms();
        g_array_unref(tp_materials_problems(materials));
        editing = MIN(editing, edited - start);
        compiling = MIN(compiling, compiled - edited);
        checking = MIN(checking, cpu_ms() - compiled);
    }
    printf("the built-in materials and 500 more, with 2,000 rules\n");
    printf("  compiling the tables  %6.2f ms  %.2f of a frame (target: under 1)\n", compiling,
           compiling / FRAME_MS);
    printf("  checking an edit      %6.2f ms\n  finding the problems  %6.2f ms\n", editing,
           checking);
}

/* Of the made materials alone, so that the small graph is as small as it says. */
static TpGraph *make_graph(const TpMaterials *materials)
{
    g_autoptr(GArray) problems = tp_problems_new();
    g_autoptr(TpGraph) whole = tp_material_graph_new(materials, problems, NULL);
    TpGraph *graph = tp_graph_new();
    for (unsigned i = 0; i < whole->nodes->len; i++) {
        const TpGraphNode *node = whole->nodes->pdata[i];
        if (g_str_has_prefix(node->item.id, "made-"))
            tp_graph_add_node(graph, node);
    }
    for (unsigned i = 0; i < whole->wires->len; i++) {
        TpGraphWire wire = *(const TpGraphWire *)whole->wires->pdata[i];
        wire.from = tp_graph_node(graph, wire.from->item.id);
        wire.to = tp_graph_node(graph, wire.to->item.id);
        for (unsigned branch = 0; branch < wire.branch_count; branch++)
            wire.branches[branch].node = tp_graph_node(graph, wire.branches[branch].node->item.id);
        if (wire.from && wire.to)
            tp_graph_add_wire(graph, &wire);
    }
    tp_graph_lay_out(graph, &(TpGraphLayout){0});
    return graph;
}

static void draw_frame(TpGraphPainter *painter, const TpGraph *graph, const TpGraphView *view,
                       cairo_t *cairo)
{
    static const TpGraphColors colors = {{0.12f, 0.12f, 0.12f, 1}, {1, 1, 1, 1}};
    GtkSnapshot *snapshot = gtk_snapshot_new();
    tp_graph_painter_snapshot(painter, graph, view, &colors, snapshot);
    GskRenderNode *node = gtk_snapshot_free_to_node(snapshot);
    gsk_render_node_draw(node, cairo);
    gsk_render_node_unref(node);
}

/* Milliseconds a frame. A zoom of 0 fits the whole graph. */
static double pan(TpGraphPainter *painter, TpGraph *graph, float zoom, cairo_t *cairo,
                  double *worst)
{
    tp_graph_painter_prepare(painter, graph);
    TpRect bounds = tp_graph_bounds(graph);
    TpGraphView view = {.zoom = zoom ?: MIN(VIEW.x / bounds.width, VIEW.y / bounds.height),
                        .scale = 1,
                        .size = VIEW,
                        .software = true};
    float radius = FRAMES * PAN_STEP / (2 * G_PI);
    double total = 0;
    *worst = 0;
    for (int frame = 0; frame <= FRAMES; frame++) {
        float angle = 2 * G_PI * frame / FRAMES;
        view.origin = (TpVec2){
            VIEW.x / 2.0f - (bounds.x + bounds.width / 2) * view.zoom + radius * cosf(angle),
            VIEW.y / 2.0f - (bounds.y + bounds.height / 2) * view.zoom + radius * sinf(angle)};
        double start = cpu_ms();
        draw_frame(painter, graph, &view, cairo);
        double spent = frame > 0 ? cpu_ms() - start : 0;
        total += spent;
        *worst = MAX(*worst, spent);
    }
    return total / FRAMES;
}

static void time_panning(TpGraph *graphs[2])
{
    PangoFontDescription *font = pango_font_description_from_string("Cantarell");
    g_autoptr(TpGraphPainter) painter = tp_graph_painter_new(font);
    pango_font_description_free(font);
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, VIEW.x, VIEW.y);
    cairo_t *cairo = cairo_create(surface);
    printf("panning %d x %d, ms a frame (slowest)   20 materials   500 materials   ratio (target: "
           "3)\n",
           VIEW.x, VIEW.y);
    for (int zoom = 1; zoom >= 0; zoom--) {
        double best[2] = {INFINITY, INFINITY}, worst[2] = {INFINITY, INFINITY};
        for (int turn = 0; turn < 2 * ROUNDS; turn++) {
            double slowest;
            double mean = pan(painter, graphs[turn % 2], zoom, cairo, &slowest);
            best[turn % 2] = MIN(best[turn % 2], mean);
            worst[turn % 2] = MIN(worst[turn % 2], slowest);
        }
        printf("  %-38s %5.2f (%4.1f)    %5.2f (%4.1f)   %5.2f\n",
               zoom ? "at full size" : "zoomed to fit", best[0], worst[0], best[1], worst[1],
               best[1] / best[0]);
    }
    cairo_destroy(cairo);
    cairo_surface_destroy(surface);
}

int main(void)
{
    /* This registers GSK's nodes even where there is no display. */
    gtk_disable_setlocale();
    gtk_init_check();
    g_autoptr(TpMaterials) small = make_set(20);
    g_autoptr(TpMaterials) large = make_set(500);
    time_tables(large);
    g_autoptr(TpGraph) few = make_graph(small);
    double start = cpu_ms();
    g_autoptr(TpGraph) many = make_graph(large);
    printf("  laying the graph out  %6.0f ms\n", cpu_ms() - start);
    time_panning((TpGraph *[]){few, many});
    return 0;
}

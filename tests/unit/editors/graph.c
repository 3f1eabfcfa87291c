/* The graph of the materials: what its wires stand for, and that it can be read. */
#include "material-graph.h"

static TpGraph *built_in_graph(const char *focus)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpMaterials) materials = tp_materials_load(NULL, diagnostics);
    g_autoptr(GArray) problems = tp_materials_problems(materials);
    return tp_material_graph_new(materials, problems, focus);
}

static float measure(const TpGraphItem *item, void *unused)
{
    return 30 + 7.0f * g_utf8_strlen(item->text, -1);
}

static float turn(TpVec2 a, TpVec2 b, TpVec2 c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool is_drawn(const TpGraphWire *wire)
{
    return tp_wire_shows(wire) && !wire->doubled;
}

static unsigned count_crossings(const TpGraph *graph)
{
    unsigned count = 0;
    for (unsigned i = 0; i < graph->wires->len; i++) {
        const TpGraphWire *one = graph->wires->pdata[i];
        for (unsigned j = 0; is_drawn(one) && j < i; j++) {
            const TpGraphWire *other = graph->wires->pdata[j];
            TpVec2 a = one->from->item.place, b = one->to->item.place;
            TpVec2 c = other->from->item.place, d = other->to->item.place;
            count += is_drawn(other) && turn(a, b, c) * turn(a, b, d) < 0 &&
                     turn(c, d, a) * turn(c, d, b) < 0;
        }
    }
    return count;
}

static void assert_nothing_overlaps(const TpGraph *graph)
{
    g_autoptr(GPtrArray) boxes = g_ptr_array_new();
    g_ptr_array_extend(boxes, graph->nodes, NULL, NULL);
    for (unsigned i = 0; i < graph->wires->len; i++) {
        if (tp_label_shows(graph->wires->pdata[i]))
            g_ptr_array_add(boxes, graph->wires->pdata[i]);
    }
    for (unsigned i = 0; i < boxes->len; i++) {
        for (unsigned j = 0; j < i; j++) {
            TpRect a = tp_item_box(boxes->pdata[i]), b = tp_item_box(boxes->pdata[j]);
            if (a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
                b.y < a.y + a.height)
                g_error("%s lies on %s", ((TpGraphItem *)boxes->pdata[i])->id,
                        ((TpGraphItem *)boxes->pdata[j])->id);
        }
    }
}

static void test_built_in_places(void)
{
    g_autoptr(TpGraph) graph = built_in_graph(NULL);
    for (unsigned i = 0; i < graph->nodes->len; i++)
        g_assert_false(((TpGraphNode *)graph->nodes->pdata[i])->unplaced);
    tp_graph_route(graph, measure, NULL);
    assert_nothing_overlaps(graph);
    g_assert_cmpuint(count_crossings(graph), <=, 1);
    TpRect bounds = tp_graph_bounds(graph);
    g_assert_true(bounds.width < 1100 && bounds.height < 800);
}

static void test_layout(void)
{
    g_autoptr(TpGraph) graph = built_in_graph(NULL);
    tp_graph_lay_out(graph, &(TpGraphLayout){0});
    tp_graph_add_node(graph, &(TpGraphNode){{"new", "new"}, .unplaced = true});
    tp_graph_place_new(graph);
    tp_graph_route(graph, measure, NULL);
    assert_nothing_overlaps(graph);
    g_assert_cmpuint(count_crossings(graph), <=, 6);
}

static void test_neighbourhoods(void)
{
    const char *busiest[] = {"fire", "water", "lava", "tag:burning", "category:solid", "wall"};
    for (size_t i = 0; i < G_N_ELEMENTS(busiest); i++) {
        g_autoptr(TpGraph) graph = built_in_graph(busiest[i]);
        g_assert_null(tp_graph_find(graph, "stardust"));
        tp_graph_lay_out_around(graph, tp_graph_node(graph, busiest[i]), 1.3f);
        tp_graph_route(graph, measure, NULL);
        assert_nothing_overlaps(graph);
    }
}

static void test_wires(void)
{
    g_autoptr(TpGraph) graph = built_in_graph(NULL);
    TpGraphWire *wire = (TpGraphWire *)tp_graph_find(graph, "rule:lava:lava:0");
    g_assert_cmpstr(wire->item.text, ==, "+ #wet");
    g_assert_cmpstr(wire->to->item.id, ==, "rock");
    g_assert_true(tp_wire_reaches(wire, tp_graph_node(graph, "tag:wet")));
    g_assert_true(tp_wire_reaches(wire, tp_graph_node(graph, "steam")));
    g_assert_cmpstr(tp_graph_find(graph, "field:water:boilsTo")->text, ==, "> 100°");
    g_assert_true(((TpGraphWire *)tp_graph_find(graph, "rule:scrap:metal:0"))->quiet);

    tp_graph_route(graph, measure, NULL);
    g_assert_false(tp_label_shows(wire));
    wire->from->item.selected = true;
    tp_graph_route(graph, measure, NULL);
    g_assert_true(graph->dimmed && tp_graph_pick(graph, wire->item.place, 2) == &wire->item);
    g_assert_true(tp_graph_pick(graph, wire->from->item.place, 2) == &wire->from->item);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/graph/built-in-places", test_built_in_places);
    g_test_add_func("/graph/layout", test_layout);
    g_test_add_func("/graph/neighbourhoods", test_neighbourhoods);
    g_test_add_func("/graph/wires", test_wires);
    return g_test_run();
}

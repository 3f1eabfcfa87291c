#include "graph.h"

#include <math.h>

TpGraph *tp_graph_new(void)
{
    TpGraph *graph = g_new0(TpGraph, 1);
    graph->nodes = g_ptr_array_new_with_free_func(g_free);
    graph->wires = g_ptr_array_new_with_free_func(g_free);
    graph->by_id = g_hash_table_new(g_str_hash, g_str_equal);
    graph->texts = g_string_chunk_new(4096);
    return graph;
}

void tp_graph_free(TpGraph *graph)
{
    if (!graph)
        return;
    g_ptr_array_unref(graph->nodes);
    g_ptr_array_unref(graph->wires);
    g_hash_table_unref(graph->by_id);
    g_string_chunk_free(graph->texts);
    g_free(graph);
}

static void *add(TpGraph *graph, GPtrArray *list, const TpGraphItem *given, size_t size)
{
    TpGraphItem *item = g_memdup2(given, size);
    const char **texts[] = {&item->id, &item->text, &item->tooltip};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = *texts[i] ? g_string_chunk_insert(graph->texts, *texts[i]) : NULL;
    item->is_wire = list == graph->wires;
    g_ptr_array_add(list, item);
    bool is_new = g_hash_table_insert(graph->by_id, (char *)item->id, item);
    g_assert(is_new);
    return item;
}

TpGraphNode *tp_graph_add_node(TpGraph *graph, const TpGraphNode *node)
{
    return add(graph, graph->nodes, &node->item, sizeof *node);
}

TpGraphWire *tp_graph_add_wire(TpGraph *graph, const TpGraphWire *wire)
{
    g_assert(wire->from && wire->to);
    return add(graph, graph->wires, &wire->item, sizeof *wire);
}

TpGraphItem *tp_graph_find(const TpGraph *graph, const char *id)
{
    return id ? g_hash_table_lookup(graph->by_id, id) : NULL;
}

TpGraphNode *tp_graph_node(const TpGraph *graph, const char *id)
{
    TpGraphItem *item = tp_graph_find(graph, id);
    return item && !item->is_wire ? (TpGraphNode *)item : NULL;
}

bool tp_wire_reaches(const TpGraphWire *wire, const TpGraphNode *node)
{
    bool reaches = wire->from == node || wire->to == node;
    for (unsigned i = 0; i < wire->branch_count; i++)
        reaches |= wire->branches[i].node == node;
    return reaches;
}

TpRect tp_item_box(const TpGraphItem *item)
{
    float height = item->is_wire ? TP_LABEL_HEIGHT : TP_NODE_HEIGHT;
    return (TpRect){item->place.x - item->width / 2, item->place.y - height / 2, item->width,
                    height};
}

static void enclose(const TpGraphItem *item, TpVec2 *low, TpVec2 *high)
{
    TpRect box = tp_item_box(item);
    *low = (TpVec2){fminf(low->x, box.x), fminf(low->y, box.y)};
    *high = (TpVec2){fmaxf(high->x, box.x + box.width), fmaxf(high->y, box.y + box.height)};
}

TpRect tp_graph_bounds(const TpGraph *graph)
{
    if (graph->nodes->len == 0)
        return (TpRect){0};
    TpVec2 low = {INFINITY, INFINITY};
    TpVec2 high = {-INFINITY, -INFINITY};
    for (unsigned i = 0; i < graph->nodes->len; i++)
        enclose(graph->nodes->pdata[i], &low, &high);
    for (unsigned i = 0; graph->all_open && i < graph->wires->len; i++) {
        if (tp_label_shows(graph->wires->pdata[i]))
            enclose(graph->wires->pdata[i], &low, &high);
    }
    return (TpRect){low.x, low.y, high.x - low.x, high.y - low.y};
}

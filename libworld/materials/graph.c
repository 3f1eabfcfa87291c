/* The places of the nodes in the material editor's graph. A place may outlast its node, which does
 * no harm, so they mention nothing. */
#include "materials/definitions.h"

#define MAX_GRAPHS 16
#define MAX_PLACES 8192

typedef struct {
    TpIVec2 place;
} NodePlace;

TP_SETTINGS(NodePlace, TP_FIELD(place, .min = -1000000, .max = 1000000));

char *tp_node_id(TpSort sort, const char *name)
{
    return sort == TP_SORT_MATERIAL ? g_strdup(name)
                                    : g_strconcat(tp_sort_noun(sort), ":", name, NULL);
}

const char *tp_node_name(const char *id, TpSort *sort)
{
    *sort = g_str_has_prefix(id, "category:") ? TP_SORT_CATEGORY
            : g_str_has_prefix(id, "tag:")    ? TP_SORT_TAG
                                              : TP_SORT_MATERIAL;
    return *sort == TP_SORT_MATERIAL ? id : strchr(id, ':') + 1;
}

void tp_graph_read_places(TpStoredGraph *graph, const TpReading *reading, JsonNode *places)
{
    if (!JSON_NODE_HOLDS_OBJECT(places)) {
        tp_reading_expected(reading, places, "nodes", "an object of places");
        return;
    }
    JsonObjectIter each;
    json_object_iter_init_ordered(&each, json_node_get_object(places));
    const char *id;
    for (JsonNode *node; json_object_iter_next_ordered(&each, &id, &node);) {
        NodePlace read = {0};
        TpSort sort;
        if (!tp_material_name_is_valid(tp_node_name(id, &sort)))
            tp_reading_fail(reading, node, "nodes: '%s' names no material, category or tag", id);
        else if (JSON_NODE_HOLDS_NULL(node))
            g_hash_table_remove(graph->places, id);
        else if (tp_field_read(reading, TP_TYPE(NodePlace), TP_TYPE(NodePlace)->fields, node,
                               &read))
            g_hash_table_insert(graph->places, g_strdup(id), g_memdup2(&read, sizeof read));
    }
    if (g_hash_table_size(graph->places) > MAX_PLACES)
        tp_reading_fail(reading, places, "nodes: there may be at most %d", MAX_PLACES);
}

static TpDefinition *read_graph(const TpReading *reading, JsonNode *root, const char *fallback)
{
    TpStoredGraph *graph = tp_definition_new(TP_SORT_GRAPH, sizeof *graph, reading, root, fallback);
    if (!graph)
        return NULL;
    graph->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    tp_fields_read(reading, &(TpType){.name = "Graph"}, root, NULL, "version|name|nodes",
                   graph->definition.unknown);
    if (tp_json_member(root, "nodes"))
        tp_graph_read_places(graph, reading, tp_json_member(root, "nodes"));
    return &graph->definition;
}

static char *write_graph(const TpDefinition *definition)
{
    GHashTable *places = ((const TpStoredGraph *)definition)->places;
    GString *out = tp_definition_begin_file(definition);
    g_string_append(out, TP_NEXT_LINE "\"nodes\": {");
    g_auto(GStrv) ids = tp_sorted_names(places);
    for (char **id = ids; *id; id++) {
        const TpIVec2 *place = g_hash_table_lookup(places, *id);
        tp_json_write_string(g_string_append(out, id == ids ? "\n    " : ",\n    "), *id);
        g_string_append_printf(out, ": [%d, %d]", place->x, place->y);
    }
    return tp_definition_end_file(definition, g_string_append(out, *ids ? "\n  }" : "}"));
}

static void clear_graph(TpDefinition *definition)
{
    g_hash_table_unref(((TpStoredGraph *)definition)->places);
}

static void substitute(TpDefinition *definition, TpSort sort, const char *from, const char *to)
{
    GHashTable *places = ((TpStoredGraph *)definition)->places;
    g_autofree char *old = tp_node_id(sort, from);
    const TpIVec2 *place = g_hash_table_lookup(places, old);
    if (place && to)
        g_hash_table_insert(places, tp_node_id(sort, to), g_memdup2(place, sizeof *place));
    g_hash_table_remove(places, old);
}

const TpSortClass tp_graph_class = {"graph",    "graphs",    MAX_GRAPHS,  false,
                                    read_graph, write_graph, clear_graph, substitute};

bool tp_materials_place(const TpMaterials *materials, const char *node, TpIVec2 *place)
{
    const TpStoredGraph *graph =
        tp_materials_find(materials, TP_SORT_GRAPH, TP_MATERIAL_GRAPH, NULL);
    const TpIVec2 *found = g_hash_table_lookup(graph->places, node);
    if (found)
        *place = *found;
    return found != NULL;
}

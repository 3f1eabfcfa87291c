#include "state-graph.h"

#include <string.h>

#define STATE_PREFIX "state "

/* Past this many transitions, only those of the selected state have labels. */
#define MOST_LABELLED 30

static const TpColor start_color = {70, 200, 120, 255}, state_color = {110, 160, 230, 255},
                     any_color = {190, 140, 230, 255}, wire_color = {150, 165, 185, 255};

char *tp_state_id(const char *name)
{
    return g_strconcat(STATE_PREFIX, name, NULL);
}

const char *tp_node_state(const char *id)
{
    return id + strlen(STATE_PREFIX);
}

char *tp_transition_id(unsigned index)
{
    return g_strdup_printf("transition %u", index);
}

char *tp_transition_text(const TpMachineTransition *transition)
{
    static const char *const signs[] = {
        [TP_TEST_ABOVE] = ">",   [TP_TEST_BELOW] = "<", [TP_TEST_AT_LEAST] = "≥",
        [TP_TEST_AT_MOST] = "≤", [TP_TEST_EQUAL] = "=", [TP_TEST_UNEQUAL] = "≠",
    };
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < transition->conditions->len; i++) {
        const TpMachineCondition *condition = transition->conditions->pdata[i];
        g_string_append_printf(text, "%s%s%s", i ? ", " : "",
                               condition->test == TP_TEST_UNSET ? "not " : "",
                               condition->parameter);
        if (condition->test < TP_TEST_ABOVE)
            continue;
        g_string_append_printf(text, " %s ", signs[condition->test]);
        tp_json_write_float(text, condition->value);
    }
    if (transition->exit_time > 0)
        g_string_append(text, text->len ? ", at " : "at ");
    if (transition->exit_time == 1)
        g_string_append(text, "the end");
    else if (transition->exit_time > 0)
        tp_json_write_double(text, transition->exit_time);
    return g_string_free(text, FALSE);
}

static void add_node(TpGraph *graph, const char *name, TpGraphNode node)
{
    g_autofree char *id = tp_state_id(name);
    node.item.id = id;
    node.item.ports = TP_PORT_LEFT | TP_PORT_RIGHT;
    node.unplaced = node.item.place.x == 0 && node.item.place.y == 0;
    tp_graph_add_node(graph, &node);
}

static void add_state(TpGraph *graph, const TpMachineState *state, bool is_start,
                      const char *project)
{
    bool has_clip = state->clip && *state->clip;
    g_autofree char *file =
        has_clip && project ? g_build_filename(project, state->clip, NULL) : NULL;
    bool is_missing = file && !g_file_test(file, G_FILE_TEST_EXISTS);
    g_autofree char *tooltip = g_strdup_printf(
        "%s%s\n%s%s", state->name, is_start ? ", where it starts" : "",
        has_clip ? state->clip : "No clip", is_missing ? ": there is no such file" : "");
    add_node(graph, state->name,
             (TpGraphNode){{.text = state->name,
                            .tooltip = tooltip,
                            .color = is_start ? start_color : state_color,
                            .alert = is_missing ? TP_ALERT_WARNING : TP_ALERT_NONE,
                            .place = state->position},
                           is_start ? TP_MARK_CIRCLE : TP_MARK_SQUARE});
}

static TpGraphNode *node_of(const TpGraph *graph, const char *state)
{
    g_autofree char *id = tp_state_id(state);
    return tp_graph_node(graph, id);
}

static void add_transition(TpGraph *graph, const TpMachineTransition *transition)
{
    g_autofree char *id = tp_transition_id(graph->wires->len);
    g_autofree char *text = tp_transition_text(transition);
    TpGraphWire wire = {
        {id, text, .color = g_str_equal(transition->from, TP_ANY_STATE) ? any_color : wire_color},
        node_of(graph, transition->from),
        node_of(graph, transition->to),
    };
    g_autofree char *tooltip =
        g_strdup_printf("%s → %s: %s", wire.from->item.text, transition->to, text);
    wire.item.tooltip = tooltip;
    tp_graph_add_wire(graph, &wire);
}

void tp_state_graph_arrange(TpGraph *graph)
{
    tp_graph_lay_out(graph, &(TpGraphLayout){.pitch = {220, 110}, .aspect = 1, .flow = 0.3f});
}

TpGraph *tp_state_graph_new(const TpMachine *machine, const char *project)
{
    TpGraph *graph = tp_graph_new();
    int start = MAX(tp_machine_find(machine->states, machine->start), 0);
    for (guint i = 0; i < machine->states->len; i++)
        add_state(graph, machine->states->pdata[i], (int)i == start, project);
    add_node(graph, TP_ANY_STATE,
             (TpGraphNode){{.text = "Any state",
                            .tooltip = "Its transitions lead out of every state",
                            .color = any_color,
                            .place = machine->any_position}});
    for (guint i = 0; i < machine->transitions->len; i++)
        add_transition(graph, machine->transitions->pdata[i]);
    graph->all_open = graph->wires->len <= MOST_LABELLED;

    bool any_placed = false;
    for (guint i = 0; i < graph->nodes->len; i++)
        any_placed |= !((TpGraphNode *)graph->nodes->pdata[i])->unplaced;
    if (any_placed)
        tp_graph_place_new(graph);
    else
        tp_state_graph_arrange(graph);
    return graph;
}

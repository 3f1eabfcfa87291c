/* An animator as a graph of its states. It follows the selection to the nearest entity that has
 * one, and in play shows where that entity is. */
#include "panels.h"

#include "animation/animated.h"
#include "animation/machine-details.h"
#include "animation/parameter-list.h"
#include "animation/state-graph.h"
#include "assets/asset-list.h"
#include "dragged.h"
#include "kit/actions.h"
#include "kit/graph/graph-canvas.h"
#include "kit/questions.h"

#include <string.h>

G_DECLARE_FINAL_TYPE(TpAnimatorPanel, tp_animator_panel, TP, ANIMATOR_PANEL, GtkBox)

struct _TpAnimatorPanel {
    GtkBox parent_instance;
    GtkBox *head, *tools, *side;
    GtkStack *pages;
    GtkPaned *split;
    GtkLabel *note, *problem, *running;
    GtkPopover *menu;

    TpContext *context;
    TpItemFile *file;
    TpGraphCanvas *canvas;
    TpParameterList *parameters;
    TpMachineDetails *details;

    JsonNode *entity; /* may be NULL */
    char *followed;   /* stands for it and its file, as they were last followed */
    char *shown;      /* the file that the graph is of */
    char *wanted;     /* the id to select after the next load */
    TpVec2 menu_place;
    bool has_menu_place;
};

G_DEFINE_FINAL_TYPE(TpAnimatorPanel, tp_animator_panel, GTK_TYPE_BOX)

static TpConnection *connection_of(TpAnimatorPanel *self)
{
    return tp_context_connection(self->context);
}

static const TpMachine *machine_of(TpAnimatorPanel *self)
{
    return tp_item_file_item(self->file);
}

static TpGraph *graph_of(TpAnimatorPanel *self)
{
    return tp_graph_canvas_graph(self->canvas);
}

/* The one selected state or transition, or NULL. */
static const TpItem *chosen(TpAnimatorPanel *self)
{
    const TpGraphItem *item = tp_graph_canvas_chosen(self->canvas);
    guint index = 0;
    if (!item)
        return NULL;
    g_ptr_array_find(item->is_wire ? graph_of(self)->wires : graph_of(self)->nodes, item, &index);
    const GPtrArray *list =
        item->is_wire ? machine_of(self)->transitions : machine_of(self)->states;
    return index < list->len ? list->pdata[index] : NULL;
}

static const TpMachineState *chosen_state(TpAnimatorPanel *self)
{
    const TpItem *item = chosen(self);
    return item && item->schema == &tp_machine_state_schema ? (const TpMachineState *)item : NULL;
}

/* Whether the entity is playing this very animator. */
static bool is_running(TpAnimatorPanel *self)
{
    const char *own = tp_answer_text(tp_component_of(self->entity, "Animator"), "animator");
    return machine_of(self) && tp_connection_status(connection_of(self))->mode != TP_MODE_EDIT &&
           g_strcmp0(own, tp_item_file_path(self->file)) == 0;
}

/* What is shown */

static void update_actions(TpAnimatorPanel *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    const TpMachineState *state = chosen_state(self);
    gtk_widget_action_set_enabled(widget, "animator.make-start", state != NULL);
    gtk_widget_action_set_enabled(widget, "animator.open-clip",
                                  state && state->clip && *state->clip);
    gtk_widget_action_set_enabled(widget, "animator.go", state && is_running(self));
}

static void on_selection_changed(TpAnimatorPanel *self)
{
    tp_machine_details_show(self->details, chosen(self));
    update_actions(self);
}

static void show_running(TpAnimatorPanel *self)
{
    const char *state = tp_answer_text(tp_component_of(self->entity, "Animator"), "state");
    state = is_running(self) ? state : "";
    const GPtrArray *nodes = graph_of(self)->nodes;
    bool differs = false;
    for (guint i = 0; i < nodes->len; i++) {
        TpGraphItem *node = nodes->pdata[i];
        bool is_active = g_str_equal(tp_node_state(node->id), state);
        differs |= node->active != is_active;
        node->active = is_active;
    }
    if (differs)
        tp_graph_canvas_refresh(self->canvas);
    g_autofree char *text =
        *state ? g_strdup_printf("%s is in %s", tp_label_of(self->entity), state) : NULL;
    if (!g_str_equal(gtk_label_get_text(self->running), text ?: ""))
        gtk_label_set_text(self->running, text ?: "");
    tp_parameter_list_set_running(self->parameters, is_running(self) ? self->entity : NULL);
    update_actions(self);
}

static void show_note(TpAnimatorPanel *self)
{
    const char *name = tp_label_of(self->entity);
    const char *problem = tp_item_file_problem(self->file);
    g_autofree char *note = name ? g_strdup_printf("%s has no animator open.", name)
                                 : g_strdup("Select an entity, or open an animator in Assets.");
    gtk_label_set_text(self->note, problem ?: note);
    gtk_label_set_text(self->problem, problem ?: "");
    gtk_widget_set_visible(GTK_WIDGET(self->problem), machine_of(self) && problem);
    gtk_widget_set_visible(GTK_WIDGET(self->tools), machine_of(self) != NULL);
    gtk_stack_set_visible_child_name(self->pages, machine_of(self) ? "animator" : "none");
}

static void on_loaded(TpAnimatorPanel *self)
{
    if (!machine_of(self) || g_strcmp0(self->shown, tp_item_file_path(self->file)) != 0)
        tp_graph_canvas_set_graph(self->canvas, tp_graph_new());
    g_free(self->shown);
    self->shown = g_strdup(tp_item_file_path(self->file));
    const char *project = tp_connection_project(connection_of(self));
    if (machine_of(self))
        tp_graph_canvas_set_graph(self->canvas, tp_state_graph_new(machine_of(self), project));
    g_autofree char *wanted = g_steal_pointer(&self->wanted);
    if (tp_graph_find(graph_of(self), wanted))
        tp_graph_canvas_select(self->canvas, wanted, NULL);
    on_selection_changed(self);
    show_running(self);
    show_note(self);
}

static void follow_selection(TpAnimatorPanel *self)
{
    g_autoptr(JsonNode) entity = NULL;
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)) || !tp_find_animated(self->context, &entity))
        return;
    g_clear_pointer(&self->entity, json_node_unref);
    self->entity = g_steal_pointer(&entity);
    const char *path = tp_answer_text(tp_component_of(self->entity, "Animator"), "animator");
    g_autofree char *followed = g_strjoin("\n", path, tp_answer_text(self->entity, "id"), NULL);
    if (g_strcmp0(followed, self->followed) != 0) {
        g_free(self->followed);
        self->followed = g_steal_pointer(&followed);
        if (*path)
            tp_file_bar_set_path(tp_item_file_bar(self->file), path);
        show_note(self);
    }
    show_running(self);
}

/* Edits */

/* In a file, [0, 0] is no place at all. */
static JsonNode *place_to_json(TpVec2 place)
{
    place = (TpVec2){roundf(place.x) + 0.0f, roundf(place.y) + 0.0f};
    return tp_node_vector(place.x == 0 && place.y == 0 ? (TpVec2){1, 0} : place);
}

/* Each edit of the graph starts by keeping the places that the user sees, or it would be laid out
 * anew. */
static JsonArray *begin_edits(TpAnimatorPanel *self)
{
    const TpMachine *machine = machine_of(self);
    JsonArray *edits = json_array_new();
    for (guint i = 0; i < graph_of(self)->nodes->len; i++) {
        TpVec2 place = ((TpGraphItem *)graph_of(self)->nodes->pdata[i])->place;
        bool is_state = i < machine->states->len;
        TpVec2 kept = is_state ? ((TpMachineState *)machine->states->pdata[i])->position
                               : machine->any_position;
        if (kept.x == place.x && kept.y == place.y && (kept.x != 0 || kept.y != 0))
            continue;
        if (is_state)
            tp_edits_add(edits, "set", "to", tp_node_member("position", place_to_json(place)),
                         "states/%u", i);
        else
            tp_edits_add(edits, "set", "to", tp_node_member("anyPosition", place_to_json(place)),
                         "%s", "");
    }
    return edits;
}

static void want(TpAnimatorPanel *self, const char *id)
{
    g_free(self->wanted);
    self->wanted = g_strdup(id);
}

static void on_moved(TpAnimatorPanel *self)
{
    tp_item_file_edit(self->file, begin_edits(self), "Move states", NULL);
}

static void on_connected(TpAnimatorPanel *self, const char *from, unsigned port, const char *to)
{
    if (g_str_equal(tp_node_state(to), TP_ANY_STATE)) {
        tp_connection_report(connection_of(self), "Transitions lead from “Any state”, never to it");
        return;
    }
    JsonArray *edits = begin_edits(self);
    JsonObject *item =
        tp_object("from", tp_node_text(tp_node_state(from)), "to", tp_node_text(tp_node_state(to)),
                  "exitTime", tp_node_number(1), NULL);
    tp_edits_add(edits, "add", "item", tp_node_object(item), "transitions");
    tp_item_file_edit(self->file, edits, "Add a transition", NULL);
    g_autofree char *id = tp_transition_id(machine_of(self)->transitions->len);
    want(self, id);
}

/* `clip` may be NULL. Without a `place` it goes below the others. */
static void add_state(TpAnimatorPanel *self, const char *clip, const TpVec2 *place)
{
    g_autofree char *stem = g_path_get_basename(clip ?: "state.json");
    *strrchr(stem, '.') = '\0';
    g_autofree char *name = g_strdup(stem);
    for (unsigned count = 2; tp_machine_find(machine_of(self)->states, name) >= 0; count++) {
        g_free(name);
        name = g_strdup_printf("%s %u", stem, count);
    }
    TpRect bounds = tp_graph_bounds(graph_of(self));
    TpVec2 below = {bounds.x + bounds.width / 2, bounds.y + bounds.height + 3 * TP_NODE_HEIGHT};
    JsonArray *edits = begin_edits(self);
    JsonObject *item = tp_object("name", tp_node_text(name), "clip", tp_node_text(clip), "position",
                                 place_to_json(place ? *place : below), NULL);
    tp_edits_add(edits, "add", "item", tp_node_object(item), "states");
    tp_item_file_edit(self->file, edits, "Add a state", NULL);
    g_autofree char *id = tp_state_id(name);
    want(self, id);
}

static unsigned remove_selected(JsonArray *edits, const GPtrArray *items, guint count,
                                const char *list)
{
    unsigned removed = 0;
    for (guint i = count; i-- > 0;) {
        if (!((TpGraphItem *)items->pdata[i])->selected)
            continue;
        tp_edits_add(edits, "remove", NULL, NULL, "%s/%u", list, i);
        removed++;
    }
    return removed;
}

/* A click on a wire leaves its state selected too, and only the wire is meant. */
static void delete_selected(TpAnimatorPanel *self)
{
    const TpGraph *graph = graph_of(self);
    JsonArray *edits = begin_edits(self);
    if (remove_selected(edits, graph->wires, graph->wires->len, "transitions") ||
        remove_selected(edits, graph->nodes, machine_of(self)->states->len, "states"))
        tp_item_file_edit(self->file, edits, "Delete", NULL);
    else
        json_array_unref(edits);
    tp_graph_canvas_select(self->canvas, NULL, NULL);
    on_selection_changed(self);
}

static void open_clip(TpAnimatorPanel *self)
{
    const TpMachineState *state = chosen_state(self);
    if (state && state->clip && *state->clip)
        gtk_widget_activate_action(GTK_WIDGET(self), "editor.open-clip", "s", state->clip);
}

static void act_on_state(TpAnimatorPanel *self, const char *verb, const TpMachineState *state)
{
    if (g_str_equal(verb, "make-start")) {
        JsonArray *edits = begin_edits(self);
        tp_edits_add(edits, "set", "to", tp_node_member("start", tp_node_text(state->name)), "%s",
                     "");
        tp_item_file_edit(self->file, edits, "Choose the start", NULL);
    } else if (g_str_equal(verb, "go")) {
        g_autoptr(JsonObject) arguments =
            tp_object("id", tp_node_text(tp_answer_text(self->entity, "id")), "state",
                      tp_node_text(state->name), NULL);
        tp_connection_send(connection_of(self), "animator.set", arguments, NULL, NULL);
    } else {
        open_clip(self);
    }
}

static void arrange(TpAnimatorPanel *self)
{
    tp_state_graph_arrange(graph_of(self));
    tp_graph_canvas_refresh(self->canvas);
    tp_graph_canvas_fit(self->canvas);
    on_moved(self);
}

static void act(GtkWidget *widget, const char *action, GVariant *parameter)
{
    TpAnimatorPanel *self = TP_ANIMATOR_PANEL(widget);
    const char *verb = strchr(action, '.') + 1;
    bool is_from_menu = self->has_menu_place;
    self->has_menu_place = false;
    if (g_str_equal(verb, "new"))
        tp_item_file_create(self->file, tp_label_of(self->entity),
                            tp_json_string(tp_json_member(self->entity, "id")));
    else if (!machine_of(self))
        return;
    else if (g_str_equal(verb, "add-state"))
        add_state(self, NULL, is_from_menu ? &self->menu_place : NULL);
    else if (g_str_equal(verb, "delete"))
        delete_selected(self);
    else if (g_str_equal(verb, "arrange"))
        arrange(self);
    else if (g_str_equal(verb, "fit"))
        tp_graph_canvas_fit(self->canvas);
    else if (chosen_state(self))
        act_on_state(self, verb, chosen_state(self));
}

static void open_animator(GtkWidget *widget, const char *action, GVariant *path)
{
    tp_file_bar_set_path(tp_item_file_bar(TP_ANIMATOR_PANEL(widget)->file),
                         g_variant_get_string(path, NULL));
}

static void on_menu(TpAnimatorPanel *self, double x, double y)
{
    self->menu_place = tp_graph_canvas_to_graph(self->canvas, (TpVec2){x, y});
    self->has_menu_place = !tp_graph_canvas_chosen(self->canvas);
    gtk_widget_translate_coordinates(GTK_WIDGET(self->canvas), GTK_WIDGET(self), x, y, &x, &y);
    gtk_popover_set_pointing_to(self->menu, &(GdkRectangle){(int)x, (int)y, 1, 1});
    gtk_popover_popup(self->menu);
}

static gboolean on_drop(TpAnimatorPanel *self, const GValue *value, double x, double y)
{
    const char *path = g_value_get_boxed(value);
    TpVec2 place = tp_graph_canvas_to_graph(self->canvas, (TpVec2){x, y});
    if (tp_file_kind(path) != TP_FILE_CLIP || !machine_of(self))
        return FALSE;
    add_state(self, path, &place);
    return TRUE;
}

static const TpActionInfo rows[] = {
    {"animator.new", "New Animator for the Selection…"},
    {"animator.add-state", "Add a State", "Insert"},
    {"animator.make-start", "Start in the Selected State"},
    {"animator.open-clip", "Open the State’s Clip", "Return", .unbound = true},
    {"animator.go", "Go to the Selected State Now"},
    {"animator.delete", "Delete States or Transitions", "Delete", .unbound = true},
    {"animator.arrange", "Arrange the States"},
    {"animator.fit", "Show All States", "Home", .unbound = true},
    {NULL, "Begin a Transition", "<Control>Right"},
};

/* The widget */

static void dispose(GObject *object)
{
    TpAnimatorPanel *self = TP_ANIMATOR_PANEL(object);
    G_OBJECT_CLASS(tp_animator_panel_parent_class)->dispose(object);
    g_clear_object(&self->file);
    g_clear_object(&self->context);
    g_clear_pointer(&self->entity, json_node_unref);
    g_clear_pointer(&self->followed, g_free);
    g_clear_pointer(&self->shown, g_free);
    g_clear_pointer(&self->wanted, g_free);
}

static void tp_animator_panel_class_init(TpAnimatorPanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = dispose;
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    for (unsigned i = 0; i < G_N_ELEMENTS(rows) && rows[i].action; i++)
        gtk_widget_class_install_action(widget_class, rows[i].action, NULL, act);
    gtk_widget_class_install_action(widget_class, "animator.open", "s", open_animator);
    gtk_widget_class_set_template_from_resource(widget_class, "/tephra/editor/panels/animator.ui");
    gtk_widget_class_bind_template_child(widget_class, TpAnimatorPanel, head);
    gtk_widget_class_bind_template_child(widget_class, TpAnimatorPanel, tools);
    gtk_widget_class_bind_template_child(widget_class, TpAnimatorPanel, side);
    gtk_widget_class_bind_template_child(widget_class, TpAnimatorPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, TpAnimatorPanel, split);
    gtk_widget_class_bind_template_child(widget_class, TpAnimatorPanel, note);
    gtk_widget_class_bind_template_child(widget_class, TpAnimatorPanel, problem);
    gtk_widget_class_bind_template_child(widget_class, TpAnimatorPanel, running);
    gtk_widget_class_bind_template_child(widget_class, TpAnimatorPanel, menu);
    gtk_widget_class_bind_template_callback(widget_class, follow_selection);
}

static void hear(TpAnimatorPanel *self, void *source, const char *signal, GCallback callback)
{
    g_signal_connect_object(source, signal, callback, self, G_CONNECT_SWAPPED);
}

static void tp_animator_panel_init(TpAnimatorPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    tp_actions_offer(GTK_WIDGET(self), rows, G_N_ELEMENTS(rows));
    self->canvas = g_object_new(TP_TYPE_GRAPH_CANVAS, "width-request", 120, NULL);
    tp_set_accessible_name(self->canvas, "States");
    gtk_paned_set_start_child(self->split, GTK_WIDGET(self->canvas));
    tp_menu_return_focus(self->menu, GTK_WIDGET(self->canvas));
    GtkDropTarget *target = gtk_drop_target_new(TP_TYPE_DRAGGED_ASSET, GDK_ACTION_COPY);
    gtk_widget_add_controller(GTK_WIDGET(self->canvas), GTK_EVENT_CONTROLLER(target));
    hear(self, target, "drop", G_CALLBACK(on_drop));
    hear(self, self->canvas, "selection-changed", G_CALLBACK(on_selection_changed));
    hear(self, self->canvas, "activated", G_CALLBACK(open_clip));
    hear(self, self->canvas, "moved", G_CALLBACK(on_moved));
    hear(self, self->canvas, "connected", G_CALLBACK(on_connected));
    hear(self, self->canvas, "delete", G_CALLBACK(delete_selected));
    hear(self, self->canvas, "menu", G_CALLBACK(on_menu));
}

GtkWidget *tp_animator_panel_new(TpContext *context)
{
    TpAnimatorPanel *self = g_object_new(tp_animator_panel_get_type(), NULL);
    self->context = g_object_ref(context);
    self->file = tp_item_file_new(connection_of(self), GTK_WIDGET(self), &tp_machine_schema);
    self->parameters = tp_parameter_list_new(self->file);
    self->details = tp_machine_details_new(self->file);
    gtk_box_append(self->head, GTK_WIDGET(tp_item_file_bar(self->file)));
    gtk_box_append(self->side, GTK_WIDGET(self->parameters));
    gtk_box_append(self->side, gtk_separator_new(GTK_ORIENTATION_HORIZONTAL));
    gtk_box_append(self->side, GTK_WIDGET(self->details));
    hear(self, context, "inspected-changed", G_CALLBACK(follow_selection));
    hear(self, self->file, "loaded", G_CALLBACK(on_loaded));
    hear(self, self->details, "moved", G_CALLBACK(want));
    show_note(self);
    return GTK_WIDGET(self);
}

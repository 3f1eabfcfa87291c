#include "layout.h"

#include <tephra/json.h>

#define MIN_WINDOW 200
#define MAX_WINDOW 8192

/* The tree */

static void node_free(TpLayoutNode *node)
{
    if (!node)
        return;
    node_free(node->halves[0]);
    node_free(node->halves[1]);
    g_clear_pointer(&node->tabs, g_ptr_array_unref);
    g_free(node);
}

static void window_free(void *data)
{
    TpLayoutWindow *window = data;
    node_free(window->root);
    g_free(window);
}

static TpLayoutWindow *add_window(TpLayout *layout, TpLayoutNode *root, int width, int height)
{
    TpLayoutWindow *window = g_new(TpLayoutWindow, 1);
    *window = (TpLayoutWindow){root, CLAMP(width, MIN_WINDOW, MAX_WINDOW),
                               CLAMP(height, MIN_WINDOW, MAX_WINDOW), ++layout->serials};
    g_ptr_array_add(layout->windows, window);
    return window;
}

static TpLayoutWindow *main_window(const TpLayout *layout)
{
    return layout->windows->pdata[0];
}

static TpLayoutNode *new_leaf(const TpDockable *panel)
{
    TpLayoutNode *leaf = g_new(TpLayoutNode, 1);
    *leaf = (TpLayoutNode){.tabs = g_ptr_array_new(), .front = panel};
    g_ptr_array_add(leaf->tabs, (void *)panel);
    return leaf;
}

/* Either half may be NULL, and then nothing is split. */
static TpLayoutNode *join(TpLayoutNode *first, TpLayoutNode *second, bool vertical, double share)
{
    if (!first || !second)
        return first ? first : second;
    TpLayoutNode *split = g_new(TpLayoutNode, 1);
    *split = (TpLayoutNode){.halves = {first, second}, .vertical = vertical, .share = share};
    first->parent = second->parent = split;
    return split;
}

static TpLayoutNode *leaf_under(TpLayoutNode *node, const TpDockable *panel)
{
    if (!node)
        return NULL;
    if (node->tabs)
        return g_ptr_array_find(node->tabs, panel, NULL) ? node : NULL;
    TpLayoutNode *leaf = leaf_under(node->halves[0], panel);
    return leaf ? leaf : leaf_under(node->halves[1], panel);
}

static TpLayoutWindow *window_of(const TpLayout *layout, const TpDockable *panel)
{
    for (unsigned i = 0; i < layout->windows->len; i++) {
        TpLayoutWindow *window = layout->windows->pdata[i];
        if (leaf_under(window->root, panel))
            return window;
    }
    return NULL;
}

/* The pointer by which a node hangs in its window's tree. */
static TpLayoutNode **hook_of(TpLayoutWindow *window, TpLayoutNode *node)
{
    return node->parent ? &node->parent->halves[node->parent->halves[1] == node] : &window->root;
}

/* `share` is the new leaf's. */
static void split_off(TpLayoutWindow *window, TpLayoutNode *node, const TpDockable *panel,
                      TpSide side, double share)
{
    TpLayoutNode **hook = hook_of(window, node);
    TpLayoutNode *parent = node->parent;
    bool vertical = side == TP_SIDE_TOP || side == TP_SIDE_BOTTOM;
    if (side == TP_SIDE_LEFT || side == TP_SIDE_TOP)
        *hook = join(new_leaf(panel), node, vertical, share);
    else
        *hook = join(node, new_leaf(panel), vertical, 1 - share);
    (*hook)->parent = parent;
}

const TpDockable *tp_layout_panel(const TpLayout *layout, const char *id)
{
    for (unsigned i = 0; i < layout->panels->len; i++) {
        const TpDockable *panel = layout->panels->pdata[i];
        if (g_strcmp0(panel->id, id) == 0)
            return panel;
    }
    return NULL;
}

TpLayoutNode *tp_layout_leaf(const TpLayout *layout, const TpDockable *panel)
{
    TpLayoutWindow *window = window_of(layout, panel);
    return window ? leaf_under(window->root, panel) : NULL;
}

bool tp_layout_floats(const TpLayout *layout, const TpDockable *panel)
{
    TpLayoutWindow *window = window_of(layout, panel);
    return window && window != main_window(layout);
}

/* Changes */

void tp_layout_close(TpLayout *layout, const TpDockable *panel)
{
    TpLayoutWindow *window = window_of(layout, panel);
    if (!window)
        return;
    TpLayoutNode *leaf = leaf_under(window->root, panel);
    g_ptr_array_remove(leaf->tabs, (void *)panel);
    if (leaf->tabs->len > 0) {
        leaf->front = leaf->front == panel ? leaf->tabs->pdata[0] : leaf->front;
    } else if (leaf->parent) {
        TpLayoutNode *split = leaf->parent;
        TpLayoutNode *rest = g_steal_pointer(&split->halves[split->halves[0] == leaf]);
        *hook_of(window, split) = rest;
        rest->parent = split->parent;
        node_free(split);
    } else if (window == main_window(layout)) {
        g_clear_pointer(&window->root, node_free);
    } else {
        g_ptr_array_remove(layout->windows, window);
    }
}

void tp_layout_move(TpLayout *layout, const TpDockable *panel, const TpDockable *other, TpSide side,
                    unsigned index)
{
    TpLayoutWindow *window = window_of(layout, other);
    TpLayoutNode *leaf = tp_layout_leaf(layout, other);
    unsigned old_index;
    if (!leaf)
        return;
    if (g_ptr_array_find(leaf->tabs, panel, &old_index)) {
        if (leaf->tabs->len == 1)
            return;
        index -= old_index < index;
    }
    tp_layout_close(layout, panel);
    if (side == TP_SIDE_TABS) {
        g_ptr_array_insert(leaf->tabs, (int)MIN(index, leaf->tabs->len), (void *)panel);
        leaf->front = panel;
    } else {
        split_off(window, leaf, panel, side, 0.5);
    }
}

void tp_layout_float(TpLayout *layout, const TpDockable *panel, int width, int height)
{
    tp_layout_close(layout, panel);
    add_window(layout, new_leaf(panel), width, height);
}

/* The leaf of the main window with the first of the panels that have this home. */
static TpLayoutNode *home_leaf(TpLayout *layout, TpHome home)
{
    TpLayoutNode *leaf = NULL;
    for (unsigned i = 0; !leaf && i < layout->panels->len; i++) {
        const TpDockable *panel = layout->panels->pdata[i];
        if (panel->home == home)
            leaf = leaf_under(main_window(layout)->root, panel);
    }
    return leaf;
}

void tp_layout_dock(TpLayout *layout, const TpDockable *panel)
{
    /* A home is made beside its neighbour; failing that, at an edge of the window. */
    static const struct {
        TpHome neighbour;
        TpSide side, edge;
        double share, edge_share;
    } homes[TP_HOME_COUNT] = {
        [TP_HOME_CENTRE] = {TP_HOME_BOTTOM, TP_SIDE_TOP, TP_SIDE_RIGHT, 0.72, 0.6},
        [TP_HOME_BOTTOM] = {TP_HOME_CENTRE, TP_SIDE_BOTTOM, TP_SIDE_BOTTOM, 0.28, 0.28},
        [TP_HOME_RIGHT] = {TP_HOME_COUNT, .edge = TP_SIDE_RIGHT, .edge_share = 0.292},
        [TP_HOME_LEFT] = {TP_HOME_LOWER_LEFT, TP_SIDE_TOP, TP_SIDE_LEFT, 0.56, 0.19},
        [TP_HOME_LOWER_LEFT] = {TP_HOME_LEFT, TP_SIDE_BOTTOM, TP_SIDE_LEFT, 0.44, 0.19},
    };
    tp_layout_close(layout, panel);
    TpLayoutWindow *window = main_window(layout);
    TpHome home = panel->home;
    TpLayoutNode *leaf = home_leaf(layout, home);
    TpLayoutNode *neighbour = home_leaf(layout, homes[home].neighbour);
    if (leaf)
        g_ptr_array_add(leaf->tabs, (void *)panel);
    else if (neighbour)
        split_off(window, neighbour, panel, homes[home].side, homes[home].share);
    else if (window->root)
        split_off(window, window->root, panel, homes[home].edge, homes[home].edge_share);
    else
        window->root = new_leaf(panel);
}

/* Opens the panels that are open at first, but for those in `closed`. */
static void dock_the_rest(TpLayout *layout, GPtrArray *closed)
{
    for (TpHome home = 0; home < TP_HOME_COUNT; home++) {
        for (unsigned i = 0; i < layout->panels->len; i++) {
            const TpDockable *panel = layout->panels->pdata[i];
            if (panel->home == home && !panel->closed && !window_of(layout, panel) &&
                !(closed && g_ptr_array_find(closed, panel, NULL)))
                tp_layout_dock(layout, panel);
        }
    }
}

void tp_layout_reset(TpLayout *layout)
{
    g_ptr_array_set_size(layout->windows, 1);
    g_clear_pointer(&main_window(layout)->root, node_free);
    dock_the_rest(layout, NULL);
}

/* The file */

static JsonArray *array_in(JsonNode *object, const char *name)
{
    JsonNode *node = tp_json_member(object, name);
    return node && JSON_NODE_HOLDS_ARRAY(node) ? json_array_ref(json_node_get_array(node))
                                               : json_array_new();
}

static double number_in(JsonNode *object, const char *name, double low, double high)
{
    double number = (low + high) / 2;
    tp_json_number(tp_json_member(object, name), &number, NULL);
    return CLAMP(number, low, high);
}

/* The known panels of a list that are not yet `taken`, and now are. */
static GPtrArray *take_panels(TpLayout *layout, JsonNode *object, const char *name,
                              GPtrArray *taken)
{
    g_autoptr(JsonArray) ids = array_in(object, name);
    GPtrArray *panels = g_ptr_array_new();
    for (unsigned i = 0; i < json_array_get_length(ids); i++) {
        void *panel =
            (void *)tp_layout_panel(layout, tp_json_string(json_array_get_element(ids, i)));
        if (panel && !g_ptr_array_find(taken, panel, NULL)) {
            g_ptr_array_add(taken, panel);
            g_ptr_array_add(panels, panel);
        }
    }
    return panels;
}

static TpLayoutNode *read_node(TpLayout *layout, JsonNode *json, GPtrArray *taken)
{
    if (tp_json_member(json, "share")) {
        bool vertical = false;
        tp_json_bool(tp_json_member(json, "vertical"), &vertical, NULL);
        TpLayoutNode *first = read_node(layout, tp_json_member(json, "first"), taken);
        TpLayoutNode *second = read_node(layout, tp_json_member(json, "second"), taken);
        return join(first, second, vertical, number_in(json, "share", 0.02, 0.98));
    }
    g_autoptr(GPtrArray) tabs = take_panels(layout, json, "tabs", taken);
    if (tabs->len == 0)
        return NULL;
    const TpDockable *front =
        tp_layout_panel(layout, tp_json_string(tp_json_member(json, "front")));
    TpLayoutNode *leaf = g_new0(TpLayoutNode, 1);
    leaf->front = g_ptr_array_find(tabs, front, NULL) ? front : tabs->pdata[0];
    leaf->tabs = g_steal_pointer(&tabs);
    return leaf;
}

TpLayout *tp_layout_new(GPtrArray *panels, JsonNode *saved)
{
    TpLayout *layout = g_new(TpLayout, 1);
    *layout = (TpLayout){g_ptr_array_ref(panels), g_ptr_array_new_with_free_func(window_free)};
    g_autoptr(GPtrArray) taken = g_ptr_array_new();
    add_window(layout, read_node(layout, tp_json_member(saved, "main"), taken), 0, 0);

    g_autoptr(JsonArray) floating = array_in(saved, "floating");
    for (unsigned i = 0; i < json_array_get_length(floating); i++) {
        JsonNode *window = json_array_get_element(floating, i);
        TpLayoutNode *root = read_node(layout, tp_json_member(window, "root"), taken);
        if (root)
            add_window(layout, root, (int)number_in(window, "width", 0, MAX_WINDOW),
                       (int)number_in(window, "height", 0, MAX_WINDOW));
    }
    g_autoptr(GPtrArray) closed = take_panels(layout, saved, "closed", taken);
    dock_the_rest(layout, closed);
    return layout;
}

void tp_layout_free(TpLayout *layout)
{
    g_ptr_array_unref(layout->windows);
    g_ptr_array_unref(layout->panels);
    g_free(layout);
}

static void write_ids(GString *out, const char *name, GPtrArray *panels)
{
    tp_json_write_key(out, name);
    g_string_append_c(out, '[');
    for (unsigned i = 0; i < panels->len; i++) {
        g_string_append(out, i ? ", " : "");
        tp_json_write_string(out, ((const TpDockable *)panels->pdata[i])->id);
    }
    g_string_append_c(out, ']');
}

static void write_node(GString *out, const char *name, const TpLayoutNode *node)
{
    if (!node)
        return;
    tp_json_write_key(out, name);
    g_string_append_c(out, '{');
    if (node->tabs) {
        write_ids(out, "tabs", node->tabs);
        tp_json_write_key(out, "front");
        tp_json_write_string(out, node->front->id);
    } else {
        g_string_append_printf(out, "\"vertical\": %s", node->vertical ? "true" : "false");
        tp_json_write_key(out, "share");
        tp_json_write_float(out, (float)node->share);
        write_node(out, "first", node->halves[0]);
        write_node(out, "second", node->halves[1]);
    }
    g_string_append_c(out, '}');
}

char *tp_layout_to_json(const TpLayout *layout)
{
    GString *out = g_string_new("{");
    write_node(out, "main", main_window(layout)->root);
    tp_json_write_key(out, "floating");
    g_string_append_c(out, '[');
    for (unsigned i = 1; i < layout->windows->len; i++) {
        const TpLayoutWindow *window = layout->windows->pdata[i];
        g_string_append_printf(out, "%s{\"width\": %d, \"height\": %d", i > 1 ? ", " : "",
                               window->width, window->height);
        write_node(out, "root", window->root);
        g_string_append_c(out, '}');
    }
    g_string_append_c(out, ']');

    g_autoptr(GPtrArray) closed = g_ptr_array_new();
    for (unsigned i = 0; i < layout->panels->len; i++) {
        if (!window_of(layout, layout->panels->pdata[i]))
            g_ptr_array_add(closed, layout->panels->pdata[i]);
    }
    write_ids(out, "closed", closed);
    g_string_append_c(out, '}');
    return g_string_free(out, FALSE);
}

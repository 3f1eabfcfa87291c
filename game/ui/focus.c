/* The focus, and how the keyboard and gamepads move and use it. */
#include "ui/interact.h"

#define SCROLL_STEP 48 /* UI units */
#define SLIDER_STEPS 20

/* What a step sideways costs, against one ahead, in the search for a neighbour. */
#define SIDEWAYS_COST 4

static const char *const way_actions[TP_UI_WAYS] = {"ui-up", "ui-down", "ui-left", "ui-right"};

static bool is_operated(const TpNode *node)
{
    return node->button || node->slider || node->entry || node->tabs;
}

/* A list takes the focus only to be scrolled, when nothing in it can. */
bool tp_ui_can_focus(const TpInteraction *ui, const TpNode *node)
{
    if (!node || node < ui->first || node >= ui->end || node->disabled)
        return false;
    if (!node->list)
        return is_operated(node);
    for (const TpNode *inner = node + 1; tp_node_holds(node, inner); inner++) {
        if (is_operated(inner) && !inner->disabled)
            return false;
    }
    return tp_list_reach(node) > 0;
}

static TpNode *list_around(const TpNode *node)
{
    TpNode *list = node->parent;
    while (list && !list->list)
        list = list->parent;
    return list;
}

/* Tabs are operated by their bar. */
static TpRect target_of(const TpNode *node)
{
    TpRect rect = node->tabs ? tp_node_inside(node) : node->rect;
    rect.height = node->tabs ? node->extra : rect.height;
    return rect;
}

static void move_focus(TpInteraction *ui, const TpNode *node)
{
    ui->state->focus = node ? node->entity : 0;
    for (const TpNode *list = node ? list_around(node) : NULL; list; list = list_around(list)) {
        /* All of its row, if that fits. */
        const TpNode *row = node;
        while (row->parent != list)
            row = row->parent;
        TpRect inside = tp_node_inside(list);
        TpRect shown = row->rect.height <= inside.height ? row->rect : target_of(node);
        float above = shown.y - inside.y;
        float below = shown.y + shown.height - (inside.y + inside.height);
        tp_ui_scroll(ui, list, tp_list_scroll(list) + fminf(above, fmaxf(below, 0)));
    }
}

/* Finding the focus */

static TpNode *first_to_focus(const TpInteraction *ui, bool must_ask)
{
    for (TpNode *node = ui->first; node < ui->end; node++) {
        if ((node->widget->focus || !must_ask) && tp_ui_can_focus(ui, node))
            return node;
    }
    return NULL;
}

/* For a focus that has gone, such as the button of a row that it deleted. */
static TpNode *nearest_to_lost(const TpInteraction *ui)
{
    TpNode *root = tp_layout_find(ui->layout, ui->state->focus_root);
    TpNode *nearest = NULL;
    float least = INFINITY;
    for (TpNode *node = root; root && tp_node_holds(root, node); node++) {
        TpVec2 centre = tp_rect_centre(target_of(node));
        float distance = fabsf(centre.x - ui->state->focus_centre.x) +
                         fabsf(centre.y - ui->state->focus_centre.y);
        if (distance < least && tp_ui_can_focus(ui, node)) {
            least = distance;
            nearest = node;
        }
    }
    return nearest;
}

static void settle_focus(TpInteraction *ui)
{
    TpUiState *state = ui->state;
    TpEntity modal = ui->modal ? ui->modal->entity : 0;
    TpNode *focus = tp_layout_find(ui->layout, state->focus);
    bool modal_changed = modal != state->modal;
    if (modal_changed && !tp_ui_can_focus(ui, focus)) {
        TpNode *earlier = tp_layout_find(ui->layout, state->before_modal);
        state->before_modal = state->focus;
        focus = earlier;
    }
    state->modal = modal;
    if (!tp_ui_can_focus(ui, focus)) {
        focus = modal_changed || !state->focus ? NULL : nearest_to_lost(ui);
        focus = focus ?: first_to_focus(ui, true) ?: ui->modal ? first_to_focus(ui, false) : NULL;
    }
    if (!focus || focus->entity != state->announced)
        move_focus(ui, focus);
    state->focus = focus ? focus->entity : 0;
}

/* Moving it */

/* From one span to another on the same axis; 0 if they overlap. */
static float gap(float start, float length, float other_start, float other_length)
{
    return fmaxf(fmaxf(other_start - (start + length), start - (other_start + other_length)), 0);
}

/* Negative for what does not lie that way. */
static float cost_of_step(TpRect from, TpRect to, TpUiWay way)
{
    if (way >= TP_UI_WAY_LEFT) {
        from = (TpRect){from.y, from.x, from.height, from.width};
        to = (TpRect){to.y, to.x, to.height, to.width};
    }
    TpVec2 centre = tp_rect_centre(to);
    bool backwards = way == TP_UI_WAY_UP || way == TP_UI_WAY_LEFT;
    if (backwards ? centre.y >= from.y : centre.y <= from.y + from.height)
        return -1;
    float aside = gap(from.x, from.width, to.x, to.width);
    return gap(from.y, from.height, to.y, to.height) + SIDEWAYS_COST * aside +
           fabsf(centre.x - tp_rect_centre(from).x) / 1024;
}

/* In `list`, or anywhere if that is NULL. Rows that are scrolled out of sight count only from
 * within their list. */
static TpNode *neighbour(const TpInteraction *ui, TpRect from, TpUiWay way, const TpNode *list)
{
    TpNode *best = NULL;
    float least = INFINITY;
    for (TpNode *node = ui->first; node < ui->end; node++) {
        if (!tp_ui_can_focus(ui, node))
            continue;
        float cost = cost_of_step(from, target_of(node), way);
        bool counts = list ? tp_node_holds(list, node)
                           : tp_rect_overlap(target_of(node), node->clip).height > 0;
        if (counts && cost >= 0 && cost < least) {
            least = cost;
            best = node;
        }
    }
    return best;
}

static void step_focus(TpInteraction *ui, const TpNode *focus, TpUiWay way)
{
    TpRect from = target_of(focus);
    const TpNode *list = list_around(focus);
    TpNode *next = list ? neighbour(ui, from, way, list) : NULL;
    next = next ?: neighbour(ui, from, way, NULL);
    /* Past the last item of a menu comes the first. */
    if (!next && !list && way <= TP_UI_WAY_DOWN) {
        from.y = way == TP_UI_WAY_DOWN ? -from.height : ui->layout->area.height;
        next = neighbour(ui, from, way, NULL);
    }
    if (next)
        move_focus(ui, next);
}

static void turn_tabs(TpInteraction *ui, const TpNode *node, int by)
{
    unsigned count = MAX(tp_tabs_count(ui->layout, node), 1);
    tp_ui_select_tab(ui, node, (tp_tabs_selected(ui->layout, node) + count + by) % count);
}

static void go(TpInteraction *ui, const TpNode *focus, TpUiWay way)
{
    int by = way == TP_UI_WAY_UP || way == TP_UI_WAY_LEFT ? -1 : 1;
    bool sideways = way >= TP_UI_WAY_LEFT;
    const TpSwitch *keys = tp_controls_whole_input(ui->controls)->keys;
    TpSwitch arrow = keys[by < 0 ? TP_KEY_LEFT : TP_KEY_RIGHT];
    if (sideways && focus->entry && (arrow.down || arrow.pressed))
        return; /* it has moved the caret */
    if (sideways && focus->slider) {
        const UiSlider *slider = focus->slider;
        float range = slider->max - slider->min;
        float step = slider->step > 0 ? copysignf(slider->step, range) : range / SLIDER_STEPS;
        tp_ui_set_slider(ui, focus, slider->value + (float)by * step);
    } else if (sideways && focus->tabs) {
        turn_tabs(ui, focus, by);
    } else if (sideways || !focus->list ||
               !tp_ui_scroll(ui, focus, tp_list_scroll(focus) + (float)by * SCROLL_STEP)) {
        step_focus(ui, focus, way);
    }
}

/* In the order of the tree, and round again. */
static TpNode *next_in_order(const TpInteraction *ui, const TpNode *focus, bool backwards)
{
    ptrdiff_t count = ui->end - ui->first;
    ptrdiff_t index = focus ? focus - ui->first : backwards ? 0 : count - 1;
    for (ptrdiff_t i = 0; i < count; i++) {
        index = (index + (backwards ? count - 1 : 1)) % count;
        if (tp_ui_can_focus(ui, ui->first + index))
            return ui->first + index;
    }
    return NULL;
}

/* Actions */

static TpSwitch state_of(const TpInteraction *ui, const char *action)
{
    return tp_controls_state(tp_controls_action(ui->controls, action),
                             tp_controls_whole_input(ui->controls));
}

/* Whether it was pressed. If so, the game does not see that. */
static bool take(TpInteraction *ui, const char *name)
{
    bool pressed = state_of(ui, name).pressed;
    const TpAction *action = tp_controls_action(ui->controls, name);
    for (unsigned i = 0; pressed && i < action->count; i++)
        tp_controls_take(ui->controls, action->bindings[i]);
    return pressed;
}

static void follow_ways(TpInteraction *ui, const TpNode *focus)
{
    TpUiState *state = ui->state;
    for (TpUiWay way = 0; way < TP_UI_WAYS; way++) {
        if (!take(ui, way_actions[way]))
            continue;
        state->repeated_way = way;
        state->until_repeat = TP_UI_REPEAT_DELAY;
        go(ui, tp_layout_find(ui->layout, state->focus), way);
        focus = NULL;
    }
    if (!state_of(ui, way_actions[state->repeated_way]).down)
        state->until_repeat = 0;
    if (!focus || state->until_repeat == 0 || (state->until_repeat -= ui->seconds) > 0)
        return;
    state->until_repeat = TP_UI_REPEAT_INTERVAL;
    go(ui, focus, state->repeated_way);
}

/* The nearest above the focus, or else the first. */
static const TpNode *tabs_for(const TpInteraction *ui, const TpNode *focus)
{
    for (const TpNode *node = focus; node; node = node->parent) {
        if (node->tabs && tp_ui_can_focus(ui, node))
            return node;
    }
    for (const TpNode *node = ui->first; node < ui->end; node++) {
        if (node->tabs && tp_ui_can_focus(ui, node))
            return node;
    }
    return NULL;
}

void tp_ui_follow_keys(TpInteraction *ui)
{
    settle_focus(ui);
    TpUiState *state = ui->state;
    const TpNode *focus = tp_layout_find(ui->layout, state->focus);
    if (focus && focus->entry) {
        tp_ui_edit(ui, focus);
        if (tp_controls_whole_input(ui->controls)->typed[0])
            return; /* a key that types is no action */
    }
    if ((focus || ui->modal) && take(ui, "ui-back")) {
        ui->emit(ui->context, "back", focus ? focus->entity : ui->modal->entity, 0);
        if (!ui->modal && !first_to_focus(ui, true))
            state->focus = 0;
        return;
    }
    if (state_of(ui, "ui-next").pressed && first_to_focus(ui, false) && take(ui, "ui-next")) {
        const TpSwitch *keys = tp_controls_whole_input(ui->controls)->keys;
        move_focus(ui,
                   next_in_order(ui, focus,
                                 keys[TP_KEY_LEFT_SHIFT].down || keys[TP_KEY_RIGHT_SHIFT].down));
        return;
    }
    if (!focus) {
        state->until_repeat = 0;
        return;
    }
    const TpNode *tabs = focus->entry ? NULL : tabs_for(ui, focus);
    if (tabs && take(ui, "ui-previous-tab"))
        turn_tabs(ui, tabs, -1);
    if (tabs && take(ui, "ui-next-tab"))
        turn_tabs(ui, tabs, 1);
    follow_ways(ui, focus);
    focus = tp_layout_find(ui->layout, state->focus);
    if (take(ui, "ui-accept") && (focus->button || focus->entry))
        ui->emit(ui->context, focus->entry ? "submitted" : "clicked", focus->entity, 0);
}

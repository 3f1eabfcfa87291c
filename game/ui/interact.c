/* The pointer. The keyboard and gamepads are in focus.c. */
#include "ui/interact.h"

#define WHEEL_NOTCH 48 /* UI units */

void tp_ui_set_slider(TpInteraction *ui, const TpNode *node, float value)
{
    UiSlider *slider = node->slider;
    if (slider->step > 0)
        value = slider->min + roundf((value - slider->min) / slider->step) * slider->step;
    value = fminf(fmaxf(value, fminf(slider->min, slider->max)), fmaxf(slider->min, slider->max));
    if (value == slider->value)
        return;
    slider->value = value;
    ui->emit(ui->context, "changed", node->entity, value);
}

void tp_ui_select_tab(TpInteraction *ui, const TpNode *node, unsigned index)
{
    if (index >= tp_tabs_count(ui->layout, node) || index == tp_tabs_selected(ui->layout, node))
        return;
    node->tabs->selected = index;
    ui->emit(ui->context, "changed", node->entity, index);
}

bool tp_ui_scroll(TpInteraction *ui, const TpNode *node, float scroll)
{
    float before = tp_list_scroll(node);
    node->list->scroll = fminf(fmaxf(scroll, 0), tp_list_reach(node));
    if (node->list->scroll == before)
        return false;
    tp_layout_arrange(ui->layout);
    return true;
}

static int tab_at(const TpInteraction *ui, const TpNode *node, TpVec2 point)
{
    for (unsigned i = 0; i < tp_tabs_count(ui->layout, node); i++) {
        if (tp_rect_holds(tp_tabs_rect(ui->layout, node, i), point))
            return (int)i;
    }
    return -1;
}

static bool takes_clicks(const TpInteraction *ui, const TpNode *node, TpVec2 point)
{
    return node->button || node->slider || node->entry || node->list ||
           (node->panel && node->panel->color.a) || (node->tabs && tab_at(ui, node, point) >= 0);
}

static TpNode *node_at(const TpInteraction *ui, TpVec2 point)
{
    for (TpNode *node = ui->end; node > ui->first;) {
        node--;
        if (!tp_rect_holds(node->rect, point) || !tp_rect_holds(node->clip, point) ||
            !takes_clicks(ui, node, point))
            continue;
        /* What decorates a button is part of it. */
        TpNode *owner = node;
        while (owner && !owner->button && !owner->slider && !owner->list && !owner->tabs)
            owner = owner->parent;
        return owner && owner->button && owner >= ui->first ? owner : node;
    }
    return NULL;
}

static void drag(TpInteraction *ui, const TpNode *node)
{
    TpVec2 pointer = ui->state->pointer;
    if (node->slider) {
        TpRect inside = tp_node_inside(node);
        float share = (pointer.x - inside.x - TP_UI_KNOB_SIZE / 2.0f) /
                      fmaxf(inside.width - TP_UI_KNOB_SIZE, 1);
        tp_ui_set_slider(ui, node,
                         node->slider->min + share * (node->slider->max - node->slider->min));
    } else if (node->list && tp_list_reach(node) > 0) {
        TpRect track = tp_list_track(node);
        float share =
            (pointer.y - ui->state->grip - track.y) / (track.height - tp_list_thumb(node).height);
        tp_ui_scroll(ui, node, share * tp_list_reach(node));
    }
}

static void press(TpInteraction *ui, const TpNode *node)
{
    TpUiState *state = ui->state;
    if (node->tabs)
        tp_ui_select_tab(ui, node, tab_at(ui, node, state->pointer));
    bool on_track = node->list && tp_rect_holds(tp_list_track(node), state->pointer);
    if (on_track) {
        TpRect thumb = tp_list_thumb(node);
        state->grip =
            tp_rect_holds(thumb, state->pointer) ? state->pointer.y - thumb.y : thumb.height / 2;
    }
    if (node->button || node->slider || on_track)
        state->held = node->entity;
}

static void follow_button(TpInteraction *ui, const TpNode *hovered, TpSwitch button)
{
    TpUiState *state = ui->state;
    /* A release and a new press may share a frame, in that order. */
    for (int turn = button.pressed && button.released && button.down ? 0 : 1; turn < 2; turn++) {
        if (turn == 1 && button.pressed && hovered && !hovered->disabled)
            press(ui, hovered);
        const TpNode *held = tp_layout_find(ui->layout, state->held);
        held = held && held >= ui->first && held < ui->end && !held->disabled ? held : NULL;
        bool lets_go = turn == 0 || !button.down;
        if (held)
            drag(ui, held);
        if (held && lets_go && button.released && held == hovered && held->button)
            ui->emit(ui->context, "clicked", held->entity, 0);
        if (!held || lets_go)
            state->held = 0;
    }
}

static void follow_wheel(TpInteraction *ui, const TpNode *hovered, float notches)
{
    for (const TpNode *node = hovered; node && notches != 0; node = node->parent) {
        if (node->list && tp_ui_scroll(ui, node, tp_list_scroll(node) - notches * WHEEL_NOTCH))
            return;
    }
}

/* A menu's focus follows the pointer; but a click on a HUD leaves the keys to the game. An entry
 * gets and loses the focus by a click, wherever it is. */
static void move_focus_by_pointer(TpInteraction *ui, const TpNode *hovered, bool moved,
                                  bool clicked)
{
    TpUiState *state = ui->state;
    const TpNode *focus = tp_layout_find(ui->layout, state->focus);
    bool is_editing = focus && focus->entry;
    if (state->held || !(clicked || (moved && !is_editing)))
        return;
    if (tp_ui_can_focus(ui, hovered) &&
        (hovered->entry ? clicked : focus && (ui->modal || !is_editing)))
        state->focus = hovered->entity;
    else if (is_editing && !ui->modal)
        state->focus = 0;
}

static void follow_pointer(TpInteraction *ui)
{
    TpUiState *state = ui->state;
    const TpInput *input = tp_controls_whole_input(ui->controls);
    TpSwitch button = input->buttons[TP_BUTTON_LEFT];
    state->pointer = tp_layout_point(ui->layout, input->pointer);
    /* Before it has first moved, it is at zero. */
    TpNode *hovered =
        input->pointer.x != 0 || input->pointer.y != 0 ? node_at(ui, state->pointer) : NULL;
    state->hovered = hovered ? hovered->entity : 0;

    move_focus_by_pointer(ui, hovered, input->moved, button.pressed);
    follow_button(ui, hovered, button);
    follow_wheel(ui, hovered, input->wheel.y);

    /* A modal panel with nothing to use is a prompt, whose answer may be a click. */
    if (ui->modal ? !state->focus : !hovered)
        return;
    tp_controls_take(ui->controls, (TpInputControl){TP_INPUT_WHEEL});
    for (int i = 0; i < TP_BUTTON_COUNT; i++) {
        if (input->buttons[i].pressed)
            tp_controls_take(ui->controls, (TpInputControl){TP_INPUT_MOUSE, i});
    }
}

void tp_ui_interact(TpInteraction *ui)
{
    TpLayout *layout = ui->layout;
    for (TpNode *node = layout->nodes; node < layout->end; node++)
        ui->modal = node->panel && node->panel->modal ? node : ui->modal;
    ui->first = ui->modal ?: layout->nodes;
    ui->end = ui->modal ? ui->modal + ui->modal->count : layout->end;

    tp_ui_follow_keys(ui);
    follow_pointer(ui);

    TpUiState *state = ui->state;
    const TpNode *focus = tp_layout_find(layout, state->focus);
    if (focus && state->focus != state->announced) {
        state->after_caret = 0;
        ui->emit(ui->context, "focused", state->focus, 0);
    }
    state->announced = state->focus;
    if (focus) {
        state->focus_centre = tp_rect_centre(focus->rect);
        while (focus->parent)
            focus = focus->parent;
    }
    state->focus_root = focus ? focus->entity : 0;
}

#include <glib.h>
#include <tephra/input.h>

void tp_input_next_frame(TpInput *input)
{
    for (size_t i = 0; i < G_N_ELEMENTS(input->buttons); i++)
        input->buttons[i] = (TpSwitch){.down = input->buttons[i].down};
    for (size_t i = 0; i < G_N_ELEMENTS(input->keys); i++)
        input->keys[i] = (TpSwitch){.down = input->keys[i].down};
    input->wheel = (TpVec2){0};
    input->quit = false;
    input->exposed = false;
    input->resized = false;
}

void tp_switch_set(TpSwitch *state, bool down)
{
    state->pressed |= down && !state->down;
    state->released |= !down && state->down;
    state->down = down;
}

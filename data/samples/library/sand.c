/* Falling sand: the left button pours, the right one digs, and the keys 1 to 6 choose. */
#include <tephra/tephra.h>

static const char *const materials[] = {"sand", "water", "oil", "lava", "wood", "fire"};

static void fill(TpGame *game, const char *material, int x, int y, int width, int height)
{
    tp_fill_cells(game, (TpSandRect){x, y, width, height}, material, TP_OWN_TEMPERATURE);
}

int main(int argc, char **argv)
{
    TpGame *game = tp_open(.title = "Sand", .sand = {320, 180}, .argv = argv);

    fill(game, "rock", 0, 0, 320, 8);
    fill(game, "rock", 150, 8, 6, 40);
    fill(game, "water", 156, 8, 164, 30);
    fill(game, "wood", 40, 70, 90, 4);
    fill(game, "sand", 65, 100, 40, 40);
    fill(game, "lava", 230, 120, 20, 20);

    unsigned chosen = 0;
    TpVec2 before = {0};
    while (tp_running(game)) {
        tp_poll_input(game);
        const TpInput *input = tp_input(game);
        for (unsigned i = 0; i < G_N_ELEMENTS(materials); i++) {
            if (input->keys[TP_KEY_1 + i].pressed)
                chosen = i;
        }

        TpVec2 pointer = tp_input_pointer(game);
        TpSandStroke stroke = {before, pointer, .radius = 4};
        if (input->buttons[TP_BUTTON_LEFT].down)
            tp_paint_cells(game, stroke, materials[chosen], TP_OWN_TEMPERATURE);
        else if (input->buttons[TP_BUTTON_RIGHT].down)
            tp_paint_cells(game, stroke, "air", TP_OWN_TEMPERATURE);
        before = pointer;

        TpColor white = {255, 255, 255, 255};
        tp_draw_circle(tp_marks(game), pointer, stroke.radius, (TpColor){0}, white);
        tp_draw_text(tp_marks(game), (TpVec2){160, 172}, white, "Pouring %s. Keys 1 to 6 choose.",
                     materials[chosen]);

        tp_update(game);
        tp_render(game);
    }
    return tp_close(game);
}

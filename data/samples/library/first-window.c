#include <tephra/tephra.h>

int main(int argc, char **argv)
{
    TpGame *game = tp_open(.title = "First window", .argv = argv);

    TpEntity box = tp_create(game, TP_TYPES(TP_ID(Sprite), TP_ID(Collider), TP_ID(RigidBody)));
    tp_add(game, box, Transform)->position = (TpVec2){0, 300};
    tp_get(game, box, Sprite)->color = (TpColor){255, 140, 40, 255};

    TpEntity ground = tp_create(game, TP_TYPES(TP_ID(Sprite), TP_ID(Collider)));
    *tp_add(game, ground, Transform) = (Transform){.position = {0, -200}, .scale = {20, 1}};

    while (tp_running(game)) {
        tp_poll_input(game);
        tp_update(game);
        tp_render(game);
    }
    return tp_close(game);
}

/* The player. How fast it runs and how high it jumps are fields of its CharacterController, and the
 * keys are in input.json. Save this file while the game runs, and the change is live. */
#include <tephra/tephra.h>

typedef struct {
    float dig_strength;
} Player;

TP_COMPONENT(Player, TP_FIELD(dig_strength, .initial = 10, .min = 0, .max = 100,
                              .help = "It digs what is softer than this"));

static void move(TpGame *game, TpEntity self)
{
    CharacterController *legs = tp_get(game, self, CharacterController);
    legs->move =
        (TpVec2){tp_action_axis(game, "left", "right"), tp_action_axis(game, "down", "up")};
    legs->jump = tp_action_pressed(game, "jump");
    if (legs->jump && legs->on_ground)
        tp_play_sound(game, "jump", 0.4f);

    if (legs->move.x != 0)
        tp_get(game, self, Sprite)->flip_x = legs->move.x < 0;
    tp_animator_set_number(game, self, "speed", fabsf(legs->velocity.x));
    tp_animator_set_bool(game, self, "grounded", legs->on_ground);
}

static void dig(TpGame *game, TpEntity self, const Player *player)
{
    TpVec2 chest = tp_vec2_add(tp_get(game, self, Transform)->position, (TpVec2){0, 2});
    TpVec2 way = tp_get(game, self, CharacterController)->move;
    TpSandStroke hole = {chest, tp_vec2_add_scaled(chest, way, 4), 10};
    tp_dig_cells(game, hole, player->dig_strength, TP_CELL_LIQUID);
}

static void step(TpGame *game, TpEntity self, Player *player, float dt)
{
    move(game, self);
    if (tp_action_down(game, "dig"))
        dig(game, self, player);

    TpVec2 place = tp_get(game, self, Transform)->position;
    bool burns = tp_cell_temperature(game, (int)place.x, (int)place.y - 4) > 600;
    if (burns || tp_action_pressed(game, "restart"))
        tp_change_scene(game, tp_scene_path(game));
}

TP_SCRIPT(Player, .fixed_update = step);

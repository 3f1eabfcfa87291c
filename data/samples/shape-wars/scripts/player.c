/* The player moves, shoots, and dies at a touch. */
#include "shape-wars.h"

TP_COMPONENT(Player, TP_FIELD(speed, .unit = "px/s"), TP_FIELD(until_loaded, .unit = "s"));
TP_COMPONENT(Bullet);

static void start(TpGame *game, TpEntity self, Player *player)
{
    Kind kind = read_kind(game, "player");
    dress(game, self, &kind);
    player->speed = kind.speed;
}

static void move(TpGame *game, TpEntity self, const Player *player, float dt)
{
    TpVec2 way = tp_action_vector(game, "left", "right", "down", "up");
    TpVec2 *place = &tp_get(game, self, Transform)->position;
    float radius = tp_get(game, self, Shape)->radius;
    *place = tp_vec2_add_scaled(*place, way, player->speed * dt);
    place->x = CLAMP(place->x, radius - HALF_WIDTH, HALF_WIDTH - radius);
    place->y = CLAMP(place->y, radius - HALF_HEIGHT, HALF_HEIGHT - radius);
    tp_get(game, self, ParticleEmitter)->emitting = !tp_vec2_is_zero(way);
}

static void shoot(TpGame *game, TpVec2 from, float angle)
{
    Kind bullet = read_kind(game, "bullet");
    launch(game, "prefabs/bullet.json", &bullet, from, angle);
    tp_play_sound_at(game, from, "shot", 0.2f, .pitch = tp_random(game, 0.9f, 1.1f));
}

static void steer(TpGame *game, TpEntity self, Player *player, float dt)
{
    move(game, self, player, dt);

    /* The stick and the arrows aim and shoot in one; the mouse aims, and its button shoots. */
    Transform *transform = tp_get(game, self, Transform);
    TpVec2 aim = tp_action_vector(game, "shoot-left", "shoot-right", "shoot-down", "shoot-up");
    bool by_stick = !tp_vec2_is_zero(aim);
    bool shoots = by_stick || tp_action_down(game, "shoot");
    if (!by_stick)
        aim = tp_vec2_subtract(tp_input_pointer(game), transform->position);
    if (shoots || tp_input(game)->moved)
        transform->rotation = tp_vec2_angle(aim) - 90; /* a Shape's first corner points up */

    player->until_loaded = fmaxf(player->until_loaded - dt, 0);
    if (shoots && player->until_loaded == 0) {
        player->until_loaded = (float)tp_data_number(game, RULES, "gun.reload", 0);
        shoot(game, transform->position, tp_vec2_angle(aim));
    }
}

static void touch(TpGame *game, TpEntity self, Player *player, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_ENTER)
        return;
    tp_play_sound(game, "death", 0.9f);
    shatter(game, self, 220);
}

/* By an enemy, or by the entity panel. */
static void removed(TpGame *game, TpEntity self, Player *player)
{
    tp_emit(game, "player-gone");
}

TP_SCRIPT(Player, .start = start, .fixed_update = steer, .trigger = touch, .removed = removed);

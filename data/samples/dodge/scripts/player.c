/* The player runs along the ground until a rock finds them. */
#include "dodge.h"

/* In assets/hero.png: one frame of standing, then these of running. */
#define RUNNING_FRAMES 3

TP_COMPONENT(Player, TP_FIELD(speed, .unit = "px/s"),
             TP_FIELD(grip, .min = 0, .max = 60, .help = "How quickly it starts and stops"));

static void animate(TpGame *game, Sprite *sprite, float speed)
{
    bool runs = fabsf(speed) > 10;
    int frame = runs ? 1 + (int)(tp_time(game) * 14) % RUNNING_FRAMES : 0;
    sprite->texture_rect.x = (float)frame * sprite->texture_rect.width;
    if (runs)
        sprite->flip_x = speed < 0;
}

static void run(TpGame *game, TpEntity self, Player *player, float dt)
{
    float *speed = &tp_get(game, self, Velocity)->linear.x;
    float wanted = tp_action_axis(game, "left", "right") * player->speed;
    *speed += (wanted - *speed) * player->grip * dt;

    Sprite *sprite = tp_get(game, self, Sprite);
    float x = tp_get(game, self, Transform)->position.x;
    float edge = HALF_WIDTH - sprite->size.x / 2;
    *speed = CLAMP(*speed, (-edge - x) / dt, (edge - x) / dt);
    animate(game, sprite, *speed);
}

static void touch(TpGame *game, TpEntity self, Player *player, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_ENTER)
        return;
    tp_spawn_prefab(game, "prefabs/ghost.xml", tp_get(game, self, Transform)->position);
    tp_play_sound(game, "death", 0.8f);
    shake(game, 6);
    tp_emit(game, "died");
    tp_destroy(game, self);
}

TP_SCRIPT(Player, .fixed_update = run, .trigger = touch);

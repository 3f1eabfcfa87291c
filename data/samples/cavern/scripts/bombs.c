/* Bombs. All that a blast does to cells, crates and creatures follows from tp_explode(). */
#include "cavern.h"

typedef struct {
    float fuse;
    float radius;
    float force;
} Bomb;

TP_COMPONENT(Bomb, TP_FIELD(fuse, .initial = 1.7, .min = 0, .unit = "s"),
             TP_FIELD(radius, .initial = 38, .min = 1, .max = TP_SAND_MAX_BLAST_RADIUS),
             TP_FIELD(force, .initial = 96, .min = 0, .max = 100, .help = "As a hardness"));

/* Aiming up lobs it, and aiming down lays it at the feet. */
void throw_bomb(TpGame *game, TpEntity hero, float aim)
{
    TpVec2 velocity = aim > 0 ? (TpVec2){70, 260} : aim < 0 ? (TpVec2){0, -30} : (TpVec2){150, 130};
    velocity.x *= facing_of(game, hero);
    RigidBody *bomb =
        tp_get(game, tp_spawn_prefab(game, "prefabs/bomb.json", place_of(game, hero)), RigidBody);
    if (bomb)
        bomb->velocity = velocity;
    tp_play_sound(game, "swing", 0.6f);
}

static void burn(TpGame *game, TpEntity self, Bomb *bomb, float dt)
{
    bomb->fuse = fmaxf(bomb->fuse - dt, 0);
    if (bomb->fuse > 0)
        return;
    TpVec2 place = place_of(game, self);
    tp_explode(game, (TpSandBlast){place, bomb->radius, bomb->force});
    tp_spawn_prefab(game, "prefabs/blast.json", place);
    tp_play_sound_at(game, place, "boom", 1);
    shake_camera(game, 7);
    tp_destroy(game, self);
}

/* It stays near where it lands. */
static void land(TpGame *game, TpEntity self, Bomb *bomb, const TpContact *contact)
{
    tp_get(game, self, RigidBody)->velocity.x *= 0.85f;
    if (contact->phase == TP_TOUCH_ENTER)
        tp_play_sound_at(game, contact->point, "step", 0.4f);
}

TP_SCRIPT(Bomb, .fixed_update = burn, .contact = land);

/* The player's ship. Save this file while the game plays, and the change is live. */
#include <tephra/tephra.h>

typedef struct {
    float speed;
    TpVec2 reach;
    TpText bullet;
    float reload;
    float until_loaded;
} Ship;

TP_COMPONENT(Ship, TP_FIELD(speed, .initial = 420, .unit = "px/s"),
             TP_FIELD(reach, .initial = {610, 330}, .help = "How far it may go from the middle"),
             TP_FIELD(bullet, .asset = "prefab"),
             TP_FIELD(reload, .initial = 0.15, .unit = "s", .help = "Between shots"),
             TP_FIELD(until_loaded, .unit = "s"));

static void fly(TpGame *game, TpEntity self, Ship *ship, float dt)
{
    TpVec2 way = tp_action_vector(game, "left", "right", "down", "up");
    TpVec2 *place = &tp_get(game, self, Transform)->position;
    *place = tp_vec2_add_scaled(*place, way, ship->speed * dt);
    place->x = CLAMP(place->x, -ship->reach.x, ship->reach.x);
    place->y = CLAMP(place->y, -ship->reach.y, ship->reach.y);

    ship->until_loaded = fmaxf(ship->until_loaded - dt, 0);
    if (tp_action_down(game, "shoot") && ship->until_loaded == 0) {
        ship->until_loaded = ship->reload;
        TpVec2 nose = {place->x, place->y + 30};
        tp_spawn_prefab(game, tp_text_string(game, ship->bullet), nose);
    }
}

static void removed(TpGame *game, TpEntity self, Ship *ship)
{
    tp_spawn_prefab(game, "prefabs/explosion.json", tp_world_transform(game, self).position);
    tp_emit(game, "ship-lost");
}

TP_SCRIPT(Ship, .fixed_update = fly, .removed = removed);

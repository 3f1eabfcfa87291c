/* Beetles walk to and fro, bats swoop, and salamanders spit burning cells. */
#include "cavern.h"

#define BOUNCE_SPEED 200 /* of a hero who has landed on one */

/* Whether the hero is within `range`, with no rock between. If so, `offset` leads there. */
static bool sees_hero(TpGame *game, TpEntity self, float range, TpVec2 *offset)
{
    TpEntity hero = tp_find_type(game, TP_ID(Hero));
    TpVec2 eye = place_of(game, self);
    *offset = tp_vec2_subtract(place_of(game, hero), eye);
    return hero && tp_vec2_length(*offset) < range &&
           !tp_cast_ray(game, eye, place_of(game, hero), &(TpFilter){.mask = LAYER_SOLID}, NULL);
}

/* Any enemy hurts at a touch, unless the hero comes down on top of it. */

TP_TAG(Enemy);

static void touch_hero(TpGame *game, TpEntity self, Enemy *enemy, float dt)
{
    TpEntity hero;
    if (!tp_overlap_box(game, box_of(game, self), &(TpFilter){.mask = LAYER_HERO}, &hero, 1) ||
        !tp_alive(game, hero))
        return;
    CharacterController *legs = tp_get(game, hero, CharacterController);
    if (legs->velocity.y < 0 && box_of(game, hero).y > box_of(game, self).y) {
        legs->velocity.y = BOUNCE_SPEED;
        tp_emit(game, "hurt", .target = self, .number = 2, .point = place_of(game, hero));
    } else if (tp_get(game, self, Health)->recovering == 0) {
        tp_emit(game, "hurt", .target = hero, .number = 1, .point = place_of(game, self));
    }
}

TP_SCRIPT(Enemy, .fixed_update = touch_hero);

typedef struct {
    float range;
    float home;
} Beetle;

TP_COMPONENT(Beetle, TP_FIELD(range, .initial = 30, .min = 0, .unit = "px"), TP_FIELD(home));

static void settle(TpGame *game, TpEntity self, Beetle *beetle)
{
    beetle->home = place_of(game, self).x;
}

static void patrol(TpGame *game, TpEntity self, Beetle *beetle, float dt)
{
    CharacterController *legs = tp_get(game, self, CharacterController);
    TpVec2 place = place_of(game, self);
    float way = facing_of(game, self);
    TpVec2 nose = {place.x + 8 * way, place.y + 2};
    TpFilter solid = {.mask = LAYER_SOLID};
    bool is_blocked = tp_cast_ray(game, place, nose, &solid, NULL);
    bool is_at_edge = !tp_cast_ray(game, nose, (TpVec2){nose.x, nose.y - 14}, &solid, NULL);
    if (legs->on_ground &&
        (is_blocked || is_at_edge || (place.x - beetle->home) * way > beetle->range))
        face(game, self, -way);
    legs->move.x = facing_of(game, self);
}

TP_SCRIPT(Beetle, .start = settle, .fixed_update = patrol);

typedef struct {
    float speed;
    float sight;
    TpVec2 roost;
} Bat;

TP_COMPONENT(Bat, TP_FIELD(speed, .initial = 48, .min = 0, .unit = "px/s"),
             TP_FIELD(sight, .initial = 100, .min = 0, .unit = "px"), TP_FIELD(roost));

static void hang(TpGame *game, TpEntity self, Bat *bat)
{
    bat->roost = place_of(game, self);
}

static void fly(TpGame *game, TpEntity self, Bat *bat, float dt)
{
    TpVec2 place = place_of(game, self);
    TpVec2 goal;
    TpSandFilter water = {.with = TP_CELL_LIQUID};
    if (!sees_hero(game, self, bat->sight, &goal) ||
        tp_cast_cell_ray(game, place, tp_vec2_add(place, goal), &water, NULL)) {
        TpVec2 circling = tp_vec2_from_angle((float)tp_time(game) * 90 + bat->roost.x);
        goal = tp_vec2_subtract(tp_vec2_add_scaled(bat->roost, circling, 14), place);
    }
    RigidBody *wings = tp_get(game, self, RigidBody);
    TpVec2 wanted = tp_vec2_scale(tp_vec2_normalize(goal), bat->speed);
    wings->velocity = tp_vec2_mix(wings->velocity, wanted, 2.5f * dt);
}

TP_SCRIPT(Bat, .start = hang, .fixed_update = fly);

typedef struct {
    float sight;
} Salamander;

TP_COMPONENT(Salamander, TP_FIELD(sight, .initial = 130, .min = 0, .unit = "px"));

static void lurk(TpGame *game, TpEntity self, Salamander *salamander, float dt)
{
    TpVec2 offset;
    if (sees_hero(game, self, salamander->sight, &offset))
        face(game, self, offset.x);
    if (tp_get(game, self, CharacterController)->is_swimming)
        tp_emit(game, "hurt", .target = self, .number = 1, .point = place_of(game, self));
}

/* Its clip says when. The lob would come down where the hero stands now. */
static void spit(TpGame *game, TpEntity self, Salamander *salamander, const TpEvent *event)
{
    TpVec2 offset;
    if (!tp_event_is(event, "spit") || !sees_hero(game, self, salamander->sight, &offset))
        return;
    const float seconds = 0.8f;
    TpVec2 lob =
        tp_vec2_add_scaled(tp_vec2_scale(offset, 1 / seconds), tp_gravity(game), -seconds / 2);
    TpVec2 mouth = tp_vec2_add(place_of(game, self), (TpVec2){6 * facing_of(game, self), 3});
    TpSandFlight drops[20];
    for (size_t i = 0; i < G_N_ELEMENTS(drops); i++) {
        TpVec2 scatter = tp_vec2_from_angle(tp_random(game, 0, 360));
        drops[i] = (TpSandFlight){mouth, tp_vec2_add_scaled(lob, scatter, tp_random(game, 0, 7))};
    }
    tp_spawn_cells(game, drops, G_N_ELEMENTS(drops), "spit", TP_OWN_TEMPERATURE);
    tp_play_sound_at(game, mouth, "spit", 0.6f);
}

TP_SCRIPT(Salamander, .fixed_update = lurk, .event = spit);

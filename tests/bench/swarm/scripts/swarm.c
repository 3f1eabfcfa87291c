/* Fills the world with named, moving entities. In each step some of them die, all over the list,
 * and as many are born. One in a hundred is drawn, so that a software renderer does not slow the
 * steps, and with them the deaths, down. */
#include <tephra/tephra.h>

#include <stdio.h>

#define MOST 1000000

typedef struct {
    uint32_t count;
    uint32_t turnover;
} Swarm;

TP_COMPONENT(Swarm, TP_FIELD(count, .initial = 100, .min = 10, .max = MOST),
             TP_FIELD(turnover, .initial = 1, .help = "Deaths and births in a step"));

static TpEntity members[MOST];

static TpEntity bear(TpGame *game, uint32_t index, const char *kind)
{
    TpWorld *world = tp_world(game);
    TpVec2 place = {tp_random(game, -400, 400), tp_random(game, -200, 200)};
    TpEntity entity = tp_spawn(world, TP_VALUE(Transform, place, {1, 1}),
                               TP_VALUE(Velocity, {tp_random(game, -2, 2), 1}));
    if (index % 100 == 0)
        tp_add(world, entity, Sprite)->size = (TpVec2){4, 4};
    char name[32];
    snprintf(name, sizeof name, "%s %u", kind, index);
    tp_set_name(world, entity, name);
    return entity;
}

/* Every tenth lives for ever. */
static void start(TpGame *game, TpEntity self, Swarm *own)
{
    uint32_t count = own->count;
    for (uint32_t i = 0; i < count; i++)
        members[i] = bear(game, i, i % 10 ? "Mayfly" : "Elder");
}

static void turn_over(TpGame *game, TpEntity self, Swarm *own, float dt)
{
    Swarm swarm = *own;
    for (uint32_t i = 0; i < swarm.turnover; i++) {
        uint32_t index =
            tp_random_int(game, 0, swarm.count / 10 - 1) * 10 + tp_random_int(game, 1, 9);
        tp_destroy(tp_world(game), members[index]);
        members[index] = bear(game, index, "Mayfly");
    }
}

TP_SCRIPT(Swarm, .start = start, .fixed_update = turn_over);

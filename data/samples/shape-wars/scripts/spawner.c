/* Sends in enemies, ever more often. */
#include "shape-wars.h"

#define MARGIN 60 /* from the walls */

typedef struct {
    unsigned opening;
    unsigned most;
    float interval;
    float quickening;
    float least_interval;
    float clearance;
    float until_next;
} Spawner;

TP_COMPONENT(Spawner, TP_FIELD(opening, .initial = 3, .help = "Enemies at the start"),
             TP_FIELD(most, .initial = 200, .help = "Enemies at once"),
             TP_FIELD(interval, .min = 0, .unit = "s"),
             TP_FIELD(quickening, .min = 0, .help = "Multiplies the interval at each enemy"),
             TP_FIELD(least_interval, .min = 0, .unit = "s"),
             TP_FIELD(clearance, .max = 500, .unit = "px", .help = "Around the player"),
             TP_FIELD(until_next, .unit = "s"));

static TpVec2 find_place(TpGame *game, const Spawner *spawner)
{
    const Transform *player = tp_get(game, tp_find_type(game, TP_ID(Player)), Transform);
    TpVec2 place;
    do {
        place.x = tp_random(game, MARGIN - HALF_WIDTH, HALF_WIDTH - MARGIN);
        place.y = tp_random(game, MARGIN - HALF_HEIGHT, HALF_HEIGHT - MARGIN);
    } while (player && tp_vec2_distance(place, player->position) < spawner->clearance);
    return place;
}

static void spawn(TpGame *game, const Spawner *spawner)
{
    char key[32];
    int kinds = (int)tp_data_count(game, RULES, "enemies");
    snprintf(key, sizeof key, "enemies.%d", tp_random_int(game, 0, kinds - 1));
    Kind kind = read_kind(game, key);
    TpVec2 place = find_place(game, spawner);
    TpEntity enemy = launch(game, "prefabs/enemy.json", &kind, place, tp_random(game, 0, 360));
    if (!enemy)
        return;

    tp_get(game, enemy, Transform)->scale = (TpVec2){0.1f, 0.1f};
    tp_tween(game, enemy, "Transform.scale", .to = {1, 1}, .seconds = 0.5f, .ease = TP_EASE_BACK);
}

static unsigned count_enemies(TpGame *game)
{
    unsigned count = 0;
    for (TpRows rows = tp_query(game, .with = {TP_ID(Enemy)}); tp_rows_next(&rows);)
        count += rows.count;
    return count;
}

static void start(TpGame *game, TpEntity self, Spawner *spawner)
{
    tp_data_read(game, RULES, "spawner", Spawner, spawner);
    spawner->until_next = spawner->interval;
    for (unsigned i = 0; i < spawner->opening; i++)
        spawn(game, spawner);
}

static void count_down(TpGame *game, TpEntity self, Spawner *spawner, float dt)
{
    spawner->until_next -= dt;
    if (spawner->until_next > 0 || count_enemies(game) >= spawner->most)
        return;
    spawn(game, spawner);
    spawner->interval = fmaxf(spawner->interval * spawner->quickening, spawner->least_interval);
    spawner->until_next = spawner->interval;
}

TP_SCRIPT(Spawner, .start = start, .fixed_update = count_down);

/* The manager drops the rocks and keeps the score. After a death the scene starts afresh, and only
 * the manager, being Persistent, is still the same. */
#include "dodge.h"

#define POINTS_A_SECOND 10
#define MILESTONE 100     /* points */
#define AIMED_SHARE 0.25f /* of the rocks, so that no place is safe for long */

TP_COMPONENT(Manager,
             TP_FIELD(first_interval, .initial = 1, .min = 0.01, .unit = "s",
                      .help = "Between rocks"),
             TP_FIELD(first_speed, .unit = "px/s", .help = "At which rocks come in"),
             TP_FIELD(doubling, .initial = 30, .min = 1, .unit = "s",
                      .help = "Until the pace is twice the first"),
             TP_FIELD(survived, .unit = "s"), TP_FIELD(until_spawn, .unit = "s"), TP_FIELD(score),
             TP_FIELD(attempt, .initial = 1), TP_FIELD(is_record));

static void drop_rock(TpGame *game, const Manager *manager, float pace, float player_x)
{
    bool is_aimed = tp_random(game, 0, 1) < AIMED_SHARE;
    float x = is_aimed ? player_x : tp_random(game, -HALF_WIDTH, HALF_WIDTH);
    TpEntity rock = tp_spawn_prefab(game, "prefabs/rock.xml", (TpVec2){x, SKY});
    if (!rock)
        return;

    float size = tp_random(game, 0.7f, 1.5f);
    tp_get(game, rock, Transform)->scale = (TpVec2){size, size};
    Velocity *velocity = tp_get(game, rock, Velocity);
    velocity->linear.x = is_aimed ? 0 : tp_random(game, -12, 12);
    velocity->linear.y = -manager->first_speed * pace * pace;
    velocity->angular = tp_random(game, -200, 200);
}

static void step(TpGame *game, TpEntity self, Manager *manager, float dt)
{
    const Transform *player = tp_get(game, tp_find_type(game, TP_ID(Player)), Transform);
    if (!player)
        return;
    manager->survived += dt;
    float pace = 1 + manager->survived / manager->doubling;

    int score = (int)(manager->survived * POINTS_A_SECOND);
    if (score / MILESTONE > manager->score / MILESTONE)
        tp_play_sound(game, "milestone", 0.5f, .pitch = sqrtf(pace));
    manager->score = score;

    manager->until_spawn -= dt;
    if (manager->until_spawn <= 0) {
        manager->until_spawn += manager->first_interval / pace;
        drop_rock(game, manager, pace, player->position.x);
    }
}

static void update(TpGame *game, TpEntity self, Manager *manager, float dt)
{
    double best = fmax(tp_saved_number(game, "best", 0), manager->score);
    tp_ui_set_text(game, tp_ui_find(game, 0, "score"), "%d", manager->score);
    tp_ui_set_text(game, tp_ui_find(game, 0, "best"), "Best %.0f", best);
    tp_ui_set_text(game, tp_ui_find(game, 0, "attempt"), "Attempt %d", manager->attempt);
    if (tp_action_pressed(game, "pause") && tp_find_type(game, TP_ID(Player)))
        tp_push_scene(game, "scenes/pause.json", TP_SHOW_BENEATH);
}

static void keep_record(TpGame *game, Manager *manager)
{
    manager->is_record = manager->score > tp_saved_number(game, "best", 0);
    if (manager->is_record) {
        tp_save_number(game, "best", manager->score);
        tp_save_text(game, "champion", NULL);
    }
}

static void start_again(TpGame *game, Manager *manager)
{
    manager->attempt++;
    manager->survived = manager->until_spawn = 0;
    manager->score = 0;
    manager->is_record = false;
    tp_change_scene(game, "scenes/play.json");
}

static void hear(TpGame *game, TpEntity self, Manager *manager, const TpEvent *event)
{
    /* A menu that closes says which of its buttons was chosen. */
    const char *choice = tp_event_is(event, "resumed") ? event->text : "";
    if (tp_event_is(event, "died")) {
        keep_record(game, manager);
        tp_after(game, 1, "game-over");
    } else if (tp_event_is(event, "game-over")) {
        tp_push_scene(game, "scenes/over.json", TP_SHOW_BENEATH);
    } else if (strcmp(choice, "again") == 0) {
        keep_record(game, manager);
        start_again(game, manager);
    } else if (strcmp(choice, "title") == 0) {
        keep_record(game, manager);
        tp_destroy(game, self);
        tp_change_scene(game, "scenes/title.json");
    }
}

TP_SCRIPT(Manager, .fixed_update = step, .update = update, .event = hear);

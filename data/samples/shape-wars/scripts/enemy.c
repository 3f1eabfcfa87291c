/* An enemy that is shot gives its score, and bursts into one fragment for each of its sides. */
#include "shape-wars.h"

TP_COMPONENT(Enemy, TP_FIELD(score, .help = "For shooting it"));
TP_TAG(Fragment);

static void burst(TpGame *game, const Transform *place, const Shape *shape)
{
    Kind fragment = read_kind(game, "fragment");
    fragment.sides = shape->sides;
    fragment.color = shape->outline;
    for (int i = 0; i < shape->sides; i++) {
        float corner = place->rotation + 90 + 360.0f * (float)i / (float)shape->sides;
        launch(game, "prefabs/fragment.json", &fragment, place->position, corner);
    }
}

static void show_points(TpGame *game, TpVec2 place, int points)
{
    char number[16];
    snprintf(number, sizeof number, "+%d", points);
    TpEntity label = tp_spawn_prefab(game, "prefabs/points.json", place);
    if (label)
        tp_get(game, label, Text)->text = tp_text(game, number);
}

static void touch(TpGame *game, TpEntity self, Enemy *enemy, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_ENTER || !tp_has(game, contact->other, Bullet))
        return;
    const Transform *place = tp_get(game, self, Transform);
    const Shape *shape = tp_get(game, self, Shape);
    float pitch = 1.6f - (float)shape->sides / 10;
    if (tp_has(game, self, Fragment)) {
        tp_play_sound_at(game, place->position, "spark", 0.3f, .pitch = pitch);
        shatter(game, self, 10);
    } else {
        tp_play_sound_at(game, place->position, "burst", 0.6f, .pitch = pitch);
        shatter(game, self, 45);
        burst(game, place, shape);
    }
    show_points(game, place->position, enemy->score);
    tp_emit(game, "scored", .number = enemy->score);
    tp_destroy(game, contact->other);
}

TP_SCRIPT(Enemy, .trigger = touch);

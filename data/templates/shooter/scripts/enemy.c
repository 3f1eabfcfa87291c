/* Enemies, and the waves in which they come. */
#include <tephra/tephra.h>

typedef struct {
    int points;
    float sway;
} Enemy;

TP_COMPONENT(Enemy, TP_FIELD(points, .initial = 10),
             TP_FIELD(sway, .initial = 140, .unit = "px/s"));

static void sway(TpGame *game, TpEntity self, Enemy *enemy, float dt)
{
    float height = tp_get(game, self, Transform)->position.y;
    tp_get(game, self, Velocity)->linear.x = enemy->sway * sinf(height / 60);
}

/* Its collider's mask lets it meet bullets and the ship. It takes either with it. */
static void touch(TpGame *game, TpEntity self, Enemy *enemy, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_ENTER)
        return;
    tp_spawn_prefab(game, "prefabs/explosion.json", tp_get(game, self, Transform)->position);
    tp_emit(game, "scored", .number = enemy->points);
    tp_destroy(game, contact->other);
    tp_destroy(game, self);
}

TP_SCRIPT(Enemy, .fixed_update = sway, .trigger = touch);

typedef struct {
    TpText enemy;
    float pause;
    int sent;
} Waves;

TP_COMPONENT(Waves, TP_FIELD(enemy, .asset = "prefab"),
             TP_FIELD(pause, .initial = 1.5, .unit = "s"),
             TP_FIELD(sent, .help = "Each wave is faster than the last"));

/* A coroutine waits in the middle of its code. It gets its components anew after each wait. */
TP_COROUTINE(send_waves)
{
    for (float x = 0;; x = tp_random(game, -500, 500)) {
        float haste = 1 + 0.08f * (float)tp_get(game, self, Waves)->sent++;
        for (int i = 0; i < 5; i++) {
            const char *prefab = tp_text_string(game, tp_get(game, self, Waves)->enemy);
            Velocity *velocity =
                tp_get(game, tp_spawn_prefab(game, prefab, (TpVec2){x, 390}), Velocity);
            if (velocity)
                velocity->linear.y *= haste;
            tp_wait_seconds(game, 0.4f / haste);
        }
        tp_wait_seconds(game, tp_get(game, self, Waves)->pause / haste);
    }
}

static void start(TpGame *game, TpEntity self, Waves *waves)
{
    tp_start_coroutine(game, self, send_waves);
}

TP_SCRIPT(Waves, .start = start);

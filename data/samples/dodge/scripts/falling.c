/* Gravity pulls on what is tagged Enemy, and on nothing else. This is a system: it goes through all
 * enemies at once, column by column. */
#include "dodge.h"

TP_TAG(Enemy);

static void land(TpGame *game, TpEntity enemy, const Transform *transform)
{
    TpVec2 place = {transform->position.x, GROUND};
    float size = transform->scale.x;
    tp_spawn_prefab(game, "prefabs/splash.xml", place);
    tp_play_sound_at(game, place, "thud", 0.3f * size, .pitch = 1 / size);
    shake(game, size * size / 2);
    tp_destroy(game, enemy);
}

static void pull(TpGame *game, float dt)
{
    TpRows rows = tp_query(game, .with = {TP_ID(Enemy), TP_ID(Transform), TP_ID(Velocity)});
    while (tp_rows_next(&rows)) {
        const Transform *transforms = tp_column(&rows, Transform);
        Velocity *velocities = tp_column(&rows, Velocity);
        for (uint32_t i = 0; i < rows.count; i++) {
            velocities[i].linear.y += tp_gravity(game).y * dt;
            if (transforms[i].position.y < GROUND)
                land(game, tp_rows_entity(&rows, i), &transforms[i]);
        }
    }
}

TP_SYSTEM(Falling, .fixed_update = pull);

/* Making shapes from the rules, and breaking them. */
#include "shape-wars.h"

TP_SETTINGS(Kind, TP_FIELD(sides, .max = 32), TP_FIELD(color), TP_FIELD(radius, .min = 1),
            TP_FIELD(collision_radius, .min = 1), TP_FIELD(speed), TP_FIELD(spin),
            TP_FIELD(life, .min = 0), TP_FIELD(score));

Kind read_kind(TpGame *game, const char *key)
{
    Kind kind = {0};
    tp_data_read(game, RULES, key, Kind, &kind);
    return kind;
}

static TpColor with_alpha(TpColor color, uint8_t alpha)
{
    return (TpColor){color.r, color.g, color.b, alpha};
}

void dress(TpGame *game, TpEntity shape, const Kind *kind)
{
    Shape *polygon = tp_get(game, shape, Shape);
    polygon->sides = kind->sides;
    polygon->radius = kind->radius;
    polygon->outline = kind->color;
    polygon->fill = with_alpha(kind->color, 50);

    Sprite *glow = tp_get(game, shape, Sprite);
    glow->size = (TpVec2){4 * kind->radius + 24, 4 * kind->radius + 24};
    glow->color = with_alpha(kind->color, 110);

    float diameter = 2 * kind->collision_radius;
    tp_get(game, shape, Collider)->size = (TpVec2){diameter, diameter};
}

TpEntity launch(TpGame *game, const char *prefab, const Kind *kind, TpVec2 from, float angle)
{
    TpEntity shape = tp_spawn_prefab(game, prefab, from);
    if (!shape)
        return 0;
    dress(game, shape, kind);
    tp_get(game, shape, Velocity)->angular = kind->spin;

    /* What has a body bounces off the walls; anything else flies straight on. */
    TpVec2 velocity = tp_vec2_scale(tp_vec2_from_angle(angle), kind->speed);
    if (tp_has(game, shape, RigidBody))
        tp_get(game, shape, RigidBody)->velocity = velocity;
    else
        tp_get(game, shape, Velocity)->linear = velocity;

    if (tp_has(game, shape, Lifespan))
        tp_get(game, shape, Lifespan)->seconds = kind->life;
    if (tp_has(game, shape, Enemy))
        tp_get(game, shape, Enemy)->score = kind->score;
    return shape;
}

void shatter(TpGame *game, TpEntity shape, unsigned sparks)
{
    TpColor color = tp_get(game, shape, Shape)->outline;
    TpColor colors[] = {{255, 255, 255, 255}, color, color, with_alpha(color, 0)};
    TpVec2 place = tp_get(game, shape, Transform)->position;
    ParticleEmitter *emitter =
        tp_get(game, tp_spawn_prefab(game, "prefabs/sparks.json", place), ParticleEmitter);
    if (emitter) {
        emitter->colors = tp_list(game, colors, sizeof colors);
        emitter->burst = sparks;
    }

    Camera *camera = tp_get(game, tp_find_type(game, TP_ID(Camera)), Camera);
    camera->shake = fmaxf(camera->shake, (float)sparks / 10);
    tp_destroy(game, shape);
}

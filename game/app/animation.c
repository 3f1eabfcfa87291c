/* The API of <tephra/animation.h>. */
#include "animation/animations.h"
#include "app/game.h"

void tp_play_clip(TpGame *game, TpEntity entity, const char *clip)
{
    TpText name = tp_text(game->store, clip ?: "");
    Animation *animation = tp_add(tp_world(game), entity, Animation);
    if (!animation)
        return;
    if (animation->clip.handle != name.handle || tp_animation_ended(game, entity))
        animation->time = 0;
    animation->clip = name;
    animation->paused = false;
}

bool tp_animation_ended(TpGame *game, TpEntity entity)
{
    return tp_animations_has_ended(game->animations, tp_world(game), entity);
}

bool tp_animator_set_number(TpGame *game, TpEntity entity, const char *parameter, float number)
{
    return tp_animations_set(game->animations, tp_world(game), entity, parameter,
                             TP_PARAMETER_NUMBER, number);
}

bool tp_animator_set_bool(TpGame *game, TpEntity entity, const char *parameter, bool value)
{
    return tp_animations_set(game->animations, tp_world(game), entity, parameter, TP_PARAMETER_BOOL,
                             value);
}

bool tp_animator_trigger(TpGame *game, TpEntity entity, const char *parameter)
{
    return tp_animations_set(game->animations, tp_world(game), entity, parameter,
                             TP_PARAMETER_TRIGGER, 1);
}

bool tp_animator_go(TpGame *game, TpEntity entity, const char *state)
{
    return tp_animations_go(game->animations, tp_world(game), entity, state);
}

float tp_animator_number(TpGame *game, TpEntity entity, const char *parameter)
{
    return tp_animations_get(game->animations, tp_world(game), entity, parameter);
}

const char *tp_animator_state(TpGame *game, TpEntity entity)
{
    return tp_animations_state(game->animations, tp_world(game), entity);
}

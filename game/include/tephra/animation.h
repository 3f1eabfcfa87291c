/* Clips, and animators: state machines over clips. Both are files, which docs/animation.md
 * describes. They advance in each fixed step, after `fixed_update`, and send events to their
 * entity: the clips' own, "animation-ended", and "animator-entered". A name that the file does not
 * have is logged, once. */
#pragma once

#include <tephra/game.h>

/* Plays one clip. */
typedef struct {
    TpText clip;
    float speed;
    bool paused; /* and sets no field */
    double time; /* seconds of the clip since it began, over all its passes */
} Animation;

TP_EXTERN_TYPE(Animation);

typedef struct {
    TpText animator; /* its file */
    TpText state;
    float speed;
    bool paused;
    double time;       /* as an Animation's, for the state's clip */
    TpList parameters; /* TpText: the names of the values */
    TpList values;     /* float; 0 or 1 for a bool or a trigger */

    /* Private, and not saved: with these, no transition's conditions held. */
    struct {
        uint32_t machine, state, parameters, values, state_index;
    } settled;
} Animator;

TP_EXTERN_TYPE(Animator);

/* Starts a clip, unless the entity is in the middle of it. Adds an Animation if it has none. */
void tp_play_clip(TpGame *game, TpEntity entity, const char *clip);

/* Whether its clip, or else its state's, plays once and is at its end. */
bool tp_animation_ended(TpGame *game, TpEntity entity);

/* These four return false if there is no such parameter or state. */
bool tp_animator_set_number(TpGame *game, TpEntity entity, const char *parameter, float number);
bool tp_animator_set_bool(TpGame *game, TpEntity entity, const char *parameter, bool value);

/* It stays set until a transition uses it, or it is set to false. */
bool tp_animator_trigger(TpGame *game, TpEntity entity, const char *parameter);

/* Starts a state without a transition, and so without "animator-entered". */
bool tp_animator_go(TpGame *game, TpEntity entity, const char *state);

float tp_animator_number(TpGame *game, TpEntity entity, const char *parameter);

/* Lasts until the end of the frame; "" if there is no animator. */
const char *tp_animator_state(TpGame *game, TpEntity entity);

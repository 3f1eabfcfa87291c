/* Runs the Animation and Animator components. All of their state is in them; this only keeps
 * the files that they name in a form that is quick to play, and may drop that at any time. */
#pragma once

#include "assets/database.h"
#include <tephra/animation-files.h>
#include <tephra/animation.h>
#include <tephra/events.h>

typedef struct TpAnimations TpAnimations;

TpAnimations *tp_animations_new(TpStore *store, TpAssets *assets);
void tp_animations_free(TpAnimations *animations);

/* After the store has adopted types. */
void tp_animations_forget(TpAnimations *animations);

/* `send` gets the events, and may not change the world. */
void tp_animations_step(TpAnimations *animations, TpWorld *world,
                        void (*send)(void *context, const TpEvent *event), void *context);

/* Whether the entity's clip, or its state's, plays once and is at its end. */
bool tp_animations_has_ended(TpAnimations *animations, TpWorld *world, TpEntity entity);

/* Each of these logs what is wrong, once, and then returns false or 0. */
bool tp_animations_set(TpAnimations *animations, TpWorld *world, TpEntity entity,
                       const char *parameter, TpParameterType type, float value);
float tp_animations_get(TpAnimations *animations, TpWorld *world, TpEntity entity,
                        const char *parameter);
bool tp_animations_go(TpAnimations *animations, TpWorld *world, TpEntity entity, const char *state);

/* "" if it has no animator that can be read. */
const char *tp_animations_state(TpAnimations *animations, TpWorld *world, TpEntity entity);

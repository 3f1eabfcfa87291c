/* Runs a module's code in one scene. Whatever a callback sets going (a birth, an event, a removal)
 * waits in a queue until it has returned, and is then settled, so no callback runs inside another
 * and none has its rows moved by the engine. The caller brackets the world's writing. */
#pragma once

#include "physics/physics.h"
#include "script/module.h"

typedef struct TpRunner TpRunner;

/* `game` is what callbacks are given; the caller makes it stand for this scene while they run. */
TpRunner *tp_runner_new(TpGame *game, TpWorld *world, const char *scene_path);
void tp_runner_free(TpRunner *runner);

/* The module outlives its use. A scene that `resumes` comes from a save, and has started before. */
void tp_runner_start(TpRunner *runner, const TpModule *module, bool resumes);
void tp_runner_shut_down(TpRunner *runner);

/* Before the start: the entity has started in the scene that this one replaces. */
void tp_runner_note_carried(TpRunner *runner, TpEntity entity);

/* Before and after the adoption of the next module's types. */
void tp_runner_leave_module(TpRunner *runner, const TpModule *next);
void tp_runner_enter_module(TpRunner *runner, const TpModule *module);

void tp_runner_begin_frame(TpRunner *runner);
void tp_runner_begin_step(TpRunner *runner);

/* Scripts and systems, and then the coroutines that are due. */
void tp_runner_run(TpRunner *runner, TpPhase phase, float dt);

struct TpPhysics3D;
void tp_runner_report_touches(TpRunner *runner, TpPhysics *physics, struct TpPhysics3D *physics3d);

/* For what was queued from outside a callback. */
void tp_runner_settle(TpRunner *runner);

/* The queues */

void tp_runner_emit(TpRunner *runner, const TpEvent *event);

/* In one block with all that it points to. */
TpEvent *tp_event_copy(const TpEvent *event);

/* Removes a component, or with a `type` of 0 destroys the entity. */
void tp_runner_doom(TpRunner *runner, TpEntity entity, TpTypeId type);

/* For the store's hooks. */
void tp_runner_note_added(TpRunner *runner, TpEntity entity, TpTypeId type);
void tp_runner_note_removed(TpRunner *runner, TpEntity entity, TpTypeId type, const void *value);

const TpModule *tp_runner_module(const TpRunner *runner);
struct TpCoroutines *tp_runner_coroutines(const TpRunner *runner);

/* Removes a component that has done its work, and the entity with it if that has nothing else. */
void tp_runner_finish(TpRunner *runner, TpEntity entity, TpTypeId type);

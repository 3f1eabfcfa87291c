/* The game, as gameplay code sees it. Everything here concerns the scene that is running: the top
 * of the scene stack. */
#pragma once

#include <tephra/world.h>

typedef struct TpGame TpGame;

/* It lasts until the scene ends, so ask again in each callback. */
static inline TpWorld *tp_world(const TpGame *game)
{
    return *(TpWorld *const *)game;
}

/* Pixels a second squared; at first as in the scene's file. */
TpVec2 tp_gravity(const TpGame *game);
void tp_set_gravity(TpGame *game, TpVec2 gravity);

/* For <tephra/draw.h>. What a fixed step draws stays until the next step, and what an update or a
 * render callback draws stays for that frame. */
struct TpDrawList *tp_marks(TpGame *game);

/* Entities */

/* An instance of a prefab, such as "prefabs/bullet.json", with its root at `position` if that has
 * a Transform, or a Transform3D. Returns 0, and logs why, if the prefab cannot be loaded. */
TpEntity tp_spawn_prefab(TpGame *game, const char *path, TpVec2 position);
TpEntity tp_spawn_prefab3d(TpGame *game, const char *path, TpVec3 position);

/* These two take effect when the present callback returns or its coroutine waits, after the
 * scripts' `removed` callbacks. So they move no component meanwhile, and are safe in a query. */
void tp_destroy_later(TpGame *game, TpEntity entity);
void tp_remove_later(TpGame *game, TpEntity entity, TpTypeId type);

/* The scene's one component of a type, on a new entity if there is none yet: the place for a
 * system's state, since it survives reloads and is saved. */
void *tp_single_id(TpGame *game, TpTypeId type);
#define tp_single(game, Type) ((Type *)tp_single_id(game, TP_ID(Type)))

/* Time */

/* Seconds of fixed steps that the scene has run. */
double tp_time(const TpGame *game);

#define TP_MAX_TIME_SCALE 16

/* How many fixed steps the scene takes in a 60th of a second: 1 at first, and 0 to stop time.
 * Updates go on, with their `dt` scaled. */
void tp_set_time_scale(TpGame *game, float scale);
float tp_time_scale(const TpGame *game);

/* The seconds that the present frame lasts, whatever the scale. */
float tp_real_dt(const TpGame *game);

/* Random numbers, from the game's seed. They are saved and replayed. */

uint32_t tp_random_bits(TpGame *game);

/* From `least` to just under `most`. */
float tp_random(TpGame *game, float least, float most);

/* Both ends are included. */
int tp_random_int(TpGame *game, int least, int most);

void tp_seed_random(TpGame *game, uint64_t seed);

/* The scene stack. Only the top scene runs. A change takes effect at the end of the frame, but the
 * file is loaded at once: if it cannot be, these log why, return false and change nothing. */

#define TP_MAX_SCENES 16

typedef enum {
    TP_HIDE_BENEATH,
    TP_SHOW_BENEATH, /* the frozen scene is drawn in place of the new one's background */
} TpBeneath;

bool tp_push_scene(TpGame *game, const char *path, TpBeneath beneath);

/* Replaces the top scene, also with a fresh copy of itself. */
bool tp_change_scene(TpGame *game, const char *path);

/* tp_change_scene() takes the entity into the new scene, with its descendants and the timers,
 * tweens and coroutines that serve them. There it replaces any entity of the same id, and its
 * scripts get `reloaded` in place of `start`. */
typedef struct {
} Persistent;

TP_EXTERN_TYPE(Persistent);

/* The scene beneath gets the event "resumed", with `result`, which may be NULL, as its text.
 * Returns false if there is none. */
bool tp_pop_scene(TpGame *game, const char *result);

const char *tp_scene_path(const TpGame *game);
unsigned tp_scene_depth(const TpGame *game);

/* The world of the scene beneath this one, or NULL. A menu may read and change its values. */
TpWorld *tp_world_beneath(const TpGame *game);

/* Ends the game after this frame. A game that was started for editing goes back to edit mode. */
void tp_quit(TpGame *game);

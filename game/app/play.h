/* Everything that lasts from `play` to `stop`, and what the game does with it. */
#pragma once

#include "app/loop.h"
#include "app/stage.h"
#include "render/motion.h"
#include <tephra/game.h>
#include <tephra/input.h>
#include <tephra/server.h>

typedef struct {
    TpStage *stage; /* the top of the stack; NULL in edit mode */
    bool paused;
    uint64_t frame; /* 60ths of a second played */
    float dt;       /* of the frame in hand */
    uint64_t random;
    uint64_t seed; /* of the sand and particles: the game's, or that of the slot last loaded */
    bool is_drawing_frame; /* and not a step: which list tp_marks() gives */

    /* What waits for the end of the frame. */
    GQueue scene_changes;
    int depth_change;
    GPtrArray *slots_to_save; /* after those changes */
    bool is_over;

    GQueue steppers; /* the `step` commands that await their reply, oldest first */
    int64_t next_step_us;
    int64_t last_frame_us;
    TpMotion motion; /* before the last step, if a window showed that */
    float lag;       /* of the window's picture; see TpMoment */
} TpPlay;

/* Starting and stopping (play.c) */

/* Enters play if need be, with a copy of the edit stage. */
bool tp_game_play(TpGame *game, bool paused, GError **error);
void tp_game_stop(TpGame *game);

/* Has the loop run `frames` steps as fast as it can, and then answer `request`. */
void tp_game_queue_steps(TpGame *game, TpRequest *request, uint32_t frames);

/* Answers the requests whose steps are done. Then, if `has_time`, it counts one more step as taken,
 * and returns whether there was one. */
bool tp_game_take_queued_step(TpGame *game, bool has_time);

/* Frames (frame.c) */

/* All that a frame depends on, beside the game's state. */
typedef struct {
    TpInput input;
    uint32_t ticks; /* 60ths of a second that are due; a fixed step each, at a time scale of 1 */
    float dt;
} TpFrameInput;

/* One frame of play, with the input since the last one; or in a replay, the next recorded frame.
 * Play may have ended afterwards. */
bool tp_game_run_frame(TpGame *game, const TpDueFrame *due, GError **error);

/* The same in its three parts, between which a program's own code runs. */
typedef struct {
    TpFrameInput given;
    bool keeps_motion;
    bool transforms_are_stale;
} TpFrameRun;

bool tp_game_begin_frame(TpGame *game, const TpDueFrame *due, TpFrameRun *run, GError **error);
bool tp_game_update_frame(TpGame *game, TpFrameRun *run, GError **error);
bool tp_game_end_frame(TpGame *game, const TpFrameRun *run, GError **error);

/* A frame of one tick. */
bool tp_game_step(TpGame *game, GError **error);

/* Does what scripts or a command have left to do: their queues, saves and changes of scene. */
void tp_game_settle(TpGame *game);

/* The scene stack (stack.c) */

/* Between these, scripts may run in `stage`: the API stands for it, and tools know that it is being
 * written. */
void tp_game_enter(TpGame *game, TpStage *stage);
void tp_game_leave(TpGame *game, TpStage *stage);

/* A stage for a scene's file. The scene that is open is taken as it stands, saved or not. */
TpStage *tp_game_load_stage(TpGame *game, const char *path, GError **error);

/* The same for a scene that has been read, which it takes, and its cells, which may be NULL. */
TpStage *tp_game_make_stage(TpGame *game, TpScene *scene, GBytes *cells, GError **error);

/* At the end of the frame, ends the top `pops` scenes and then puts `stage`, which it takes, on
 * top. That may be NULL, or have others beneath it. With `event`, the new top is then told. */
typedef struct {
    unsigned pops;
    TpStage *stage;
    bool resumes;    /* the stages come from a save */
    uint64_t random; /* of that */
    const char *event;
    char *text;             /* taken */
    GPtrArray *slots_first; /* private: the saves that were asked for before it */
} TpSceneChange;

void tp_game_change_scenes(TpGame *game, TpSceneChange change);

/* Returns whether there were any. */
bool tp_game_apply_scene_changes(TpGame *game);

/* As it will be at the end of the frame. */
unsigned tp_game_depth(const TpGame *game);

/* Ends all scenes, and drops the changes that wait. */
void tp_game_clear_scenes(TpGame *game);

/* Copies the Persistent entities to a stage that has not started yet (persistent.c). */
void tp_stage_hand_on(const TpStage *from, TpStage *to);

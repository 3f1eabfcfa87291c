/* Recordings of play: a line of JSON for how it began, and one for each frame and each command that
 * changed it. A frame's line has hashes of the state after it, by which a replay knows that it
 * still agrees. docs/saves.md has the format. */
#pragma once

#include "app/play.h"
#include "app/storage.h"

#define TP_RECORDING_VERSION 1

typedef struct TpRecorder TpRecorder;
typedef struct TpReplay TpReplay;

/* Recording (recorder.c). A write that fails is logged, and ends the recording, not the game. */

TpRecorder *tp_recorder_new(const char *file, const char *scene, uint64_t seed, TpStorage *storage,
                            GError **error);
void tp_recorder_free(TpRecorder *recorder);

/* Each after it has been run. */
void tp_recorder_add_frame(TpRecorder *recorder, TpGame *game, const TpFrameInput *frame);
void tp_recorder_add_command(TpRecorder *recorder, const char *command, JsonNode *arguments);

/* Replaying (replay.c). Errors start with the file and line. */

TpReplay *tp_replay_new(const char *file, GError **error);
void tp_replay_free(TpReplay *replay);

const char *tp_replay_scene(const TpReplay *replay);
uint64_t tp_replay_seed(const TpReplay *replay);

/* The player's files as the recorded game found them. The caller owns the result; once. */
TpStorage *tp_replay_take_storage(TpReplay *replay);

/* Runs the commands before the next frame, and gives that. If there is none, it ends the game. */
bool tp_replay_next(TpReplay *replay, TpGame *game, TpFrameInput *frame, GError **error);

/* After that frame: fails if the game is not as it was. */
bool tp_replay_check(TpReplay *replay, TpGame *game, GError **error);

/* What both share (recorded-state.c) */

/* Appends `"keys": [44, 3]`, and the like: the places and new values of what differs. */
void tp_input_write_changes(const TpInput *before, const TpInput *now, GString *out);
bool tp_input_read_changes(JsonNode *changes, TpInput *input, GError **error);

typedef char TpHashText[17];

/* Of the top scene's entities, with the depth of the stack and the random numbers. */
void tp_game_hash_state(TpGame *game, TpHashText text);

/* "" if there is no sand. */
bool tp_game_hash_sand(TpGame *game, TpHashText text, GError **error);

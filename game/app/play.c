/* Play, pause, step and stop. Play copies the edit stage and stop drops the copy, so nothing that
 * happens in play can reach the scene. */
#include "app/game.h"

#include "app/input.h"
#include "app/recording.h"
#include "app/saves.h"
#include "audio/audio.h"
#include "script/scripts.h"
#include <inttypes.h>
#include <tephra/log.h>

typedef struct {
    TpRequest *request;
    uint32_t frames_left;
} Stepper;

static void interrupt_steps(TpPlay *play)
{
    for (Stepper *stepper; (stepper = g_queue_pop_head(&play->steppers)); g_free(stepper)) {
        g_autoptr(GError) error = NULL;
        tp_fail(&error, TP_ERROR_STATE, "play was stopped with %u steps to go",
                stepper->frames_left);
        tp_request_fail(stepper->request, error);
    }
}

static bool start(TpGame *game, GError **error)
{
    if (!tp_scripts_check_playable(game->scripts, error)) {
        g_prefix_error(error, "the scripts do not compile: ");
        return false;
    }
    g_ptr_array_unref(tp_assets_refresh(game->database, NULL));
    game->play.seed = game->sand.seed;
    TpStage *stage = tp_game_load_stage(game, game->scene->scene->path, error);
    if (!stage)
        return false;
    g_clear_pointer(&game->scene->play_edits, tp_play_edits_free);
    tp_log_info("playing %s with seed %" PRIu64, game->scene->scene->path, game->sand.seed);
    game->play.random = game->sand.seed;
    game->play.is_drawing_frame = true;
    tp_module_reset(tp_scripts_module(game->scripts));
    tp_game_start_input(game);
    tp_game_change_scenes(game, (TpSceneChange){.stage = stage});
    tp_game_apply_scene_changes(game);
    return true;
}

bool tp_game_play(TpGame *game, bool paused, GError **error)
{
    TpPlay *play = &game->play;
    if (!play->stage && !start(game, error))
        return false;
    play->paused = paused;
    play->next_step_us = play->last_frame_us = g_get_monotonic_time();
    return true;
}

void tp_game_stop(TpGame *game)
{
    TpPlay *play = &game->play;
    if (!play->stage)
        return;
    tp_log_info("stopped after %" PRIu64 " frames", play->frame);
    interrupt_steps(play);
    tp_game_write_slots(game, &play->slots_to_save);
    tp_game_clear_scenes(game);
    tp_audio_reset(game->audio);
    tp_values_flush(game->values, true);
    if (play->slots_to_save)
        tp_log_error("a game cannot be saved from `shutdown`: its scenes are ending");
    g_clear_pointer(&play->slots_to_save, g_ptr_array_unref);
    g_clear_pointer(&game->recorder, tp_recorder_free);
    g_clear_pointer(&game->replay, tp_replay_free);
    tp_motion_clear(&play->motion);
    *play = (TpPlay){0};
    tp_log_set_frame(0);
}

void tp_game_queue_steps(TpGame *game, TpRequest *request, uint32_t frames)
{
    g_queue_push_tail(&game->play.steppers,
                      g_memdup2(&(Stepper){request, frames}, sizeof(Stepper)));
}

bool tp_game_take_queued_step(TpGame *game, bool has_time)
{
    GQueue *steppers = &game->play.steppers;
    for (Stepper *stepper; (stepper = g_queue_peek_head(steppers));) {
        if (stepper->frames_left > 0 && !game->has_ended) {
            stepper->frames_left -= has_time;
            return has_time;
        }
        tp_request_reply(stepper->request, NULL);
        g_free(g_queue_pop_head(steppers));
    }
    return false;
}

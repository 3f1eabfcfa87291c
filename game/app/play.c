/* Play, pause, step and stop. Play copies the edit stage and stop drops the copy, so nothing that
 * happens in play can reach the scene. */
#include "app/game.h"

#include "app/meter.h"
#include <inttypes.h>
#include <tephra/log.h>
#include <tephra/profile.h>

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

bool tp_game_play(TpGame *game, bool paused, GError **error)
{
    TpPlay *play = &game->play;
    if (!play->stage) {
        g_ptr_array_unref(tp_assets_refresh(game->database, NULL));
        play->stage = tp_stage_copy(&game->scene->stage, &game->sand, error);
        if (!play->stage)
            return false;
        g_clear_pointer(&game->scene->play_edits, tp_play_edits_free);
        tp_log_info("playing %s with seed %" PRIu64, game->scene->scene->path, game->sand.seed);
    }
    play->paused = paused;
    play->next_step_us = g_get_monotonic_time();
    return true;
}

void tp_game_stop(TpGame *game)
{
    if (!game->play.stage)
        return;
    tp_log_info("stopped after %" PRIu64 " frames", game->play.frame);
    interrupt_steps(&game->play);
    tp_stage_free(game->play.stage);
    tp_motion_clear(&game->play.motion);
    game->play = (TpPlay){0};
    tp_log_set_frame(0);
}

bool tp_game_step(TpGame *game, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "step");
    tp_log_set_frame(++game->play.frame);
    bool stepped = tp_stage_step(game->play.stage, error);
    tp_store_collect(game->store, false);
    tp_game_changed(game);
    return stepped;
}

void tp_game_queue_steps(TpGame *game, TpRequest *request, uint32_t frames)
{
    g_queue_push_tail(&game->play.steppers,
                      g_memdup2(&(Stepper){request, frames}, sizeof(Stepper)));
}

bool tp_game_run_queued_steps(TpGame *game, int64_t budget_us, GError **error)
{
    GQueue *steppers = &game->play.steppers;
    int64_t deadline = g_get_monotonic_time() + budget_us;
    for (Stepper *stepper; (stepper = g_queue_peek_head(steppers));) {
        if (stepper->frames_left == 0) {
            tp_request_reply(stepper->request, NULL);
            g_free(g_queue_pop_head(steppers));
        } else if (g_get_monotonic_time() > deadline) {
            break;
        } else if (tp_game_step(game, error)) {
            stepper->frames_left--;
            tp_meter_frame(game);
        } else {
            return false;
        }
    }
    return true;
}

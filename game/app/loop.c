/* The frame loop: commands, input, fixed steps, pictures, and then sleep until there is more to do.
 * A window that plays gets a picture for each refresh of its display, between the last two steps.
 * A game that is neither playing nor showing a window sleeps until a tool wakes it. */
#include "app/brush.h"
#include "app/game.h"
#include "app/input.h"
#include "app/meter.h"
#include "app/pacer.h"
#include "app/reload.h"
#include "app/scripting.h"
#include "app/workbench.h"
#include "audio/audio.h"
#include "script/scripts.h"
#include <tephra/character.h>
#include <tephra/profile.h>

#define STEP_US (G_USEC_PER_SEC / 60)

/* Of one frame, for the tools' commands. */
#define COMMAND_BUDGET_US 4000

/* Between two looks at the tools and the window, while steps run as fast as they can. */
#define HURRY_US 50000

/* A game that cannot keep up slows down, rather than fall ever further behind. */
#define MAX_STEPS_A_FRAME 4

static void update_title(TpGame *game)
{
    static const char *const modes[] = {" (editing)", "", " (paused)"};
    g_autofree char *hint = game->play.stage ? tp_brush_hint(game->play.stage) : NULL;
    bool has_player =
        game->play.stage && tp_find_type(game->play.stage->world, TP_ID(KeyboardPlayer));
    g_autofree char *title = g_strconcat(game->project->name, modes[tp_game_mode(game)],
                                         has_player ? " — arrows walk, Space jumps" : "",
                                         hint ? " — " : NULL, hint, NULL);
    if (g_strcmp0(title, game->title) != 0) {
        tp_platform_set_title(game->platform, title);
        g_free(game->title);
        game->title = g_steal_pointer(&title);
    }
}

static TpMoment shown_moment(const TpGame *game)
{
    return (TpMoment){&game->play.motion, game->play.lag};
}

static void take_input(TpGame *game)
{
    const TpInput *input = tp_game_poll_input(game);
    if (input->quit && game->window_on_loan)
        tp_platform_show_window(game->platform, false);
    else if (input->quit)
        tp_game_quit(game);
    game->window_stale |= input->exposed;
    TpShown *shown = tp_graphics_window_shown(game->graphics);
    for (int i = 0; i < TP_SHOWN_COUNT; i++) {
        if (!input->keys[TP_KEY_F2 + i].pressed || tp_game_uses_key(game, TP_KEY_F2 + i))
            continue;
        tp_shown_set(shown, i, !tp_shown_get(shown, i));
        game->window_stale = true;
    }
}

static void take_changed_files(TpGame *game)
{
    g_autoptr(GPtrArray) paths = tp_watcher_take(game->watcher);
    if (paths)
        tp_scripts_notice(game->scripts, paths);
    tp_game_poll_scripts(game);
    tp_game_reload_files(game, paths);
}

/* A headless game is heard only by someone who also sees it, or who names a driver. */
static void steer_audio(TpGame *game)
{
    bool audible = tp_platform_has_window(game->platform) || tp_views_count(game->views) > 0 ||
                   g_getenv("SDL_AUDIODRIVER");
    tp_audio_follow(game->audio, audible, tp_game_mode(game) == TP_MODE_PAUSED);
}

static bool is_paced(const TpGame *game)
{
    return tp_game_mode(game) == TP_MODE_PLAYING && game->play.steppers.length == 0 &&
           tp_platform_visible(game->platform);
}

/* A replay's frames have their own lengths. */
static bool replay_until(TpGame *game, int64_t time_us, GError **error)
{
    TpPlay *play = &game->play;
    while (game->replay && play->next_step_us <= time_us && !game->has_ended) {
        if (!tp_game_step(game, error))
            return false;
        play->next_step_us += (int64_t)(play->dt * G_USEC_PER_SEC);
    }
    return true;
}

/* A window that is paced gets a frame even if no step is due. */
static bool run_frame_at(TpGame *game, int64_t time_us, bool paced, GError **error)
{
    TpPlay *play = &game->play;
    play->next_step_us = MAX(play->next_step_us, time_us - (MAX_STEPS_A_FRAME - 1) * STEP_US);
    if (game->replay)
        return replay_until(game, time_us, error);
    uint32_t ticks = 0;
    for (; play->next_step_us <= time_us; play->next_step_us += STEP_US)
        ticks++;
    int64_t passed_us = CLAMP(time_us - play->last_frame_us, 0, MAX_STEPS_A_FRAME * STEP_US);
    play->last_frame_us = time_us;
    float dt = paced ? (float)passed_us / G_USEC_PER_SEC : (float)ticks * TP_STEP;
    return (!paced && ticks == 0) || tp_game_run_frame(game, ticks, dt, paced, error);
}

/* How far the moment to show lies before the last step, in steps. */
static float lag_at(const TpGame *game, int64_t time_us)
{
    const TpPlay *play = &game->play;
    if (!play->stage || game->replay)
        return 0;
    double into_tick = 1 - (double)(play->next_step_us - time_us) * 60 / G_USEC_PER_SEC;
    double lag = 1 - play->stage->owed_steps - into_tick * MIN(play->stage->time_scale, 1);
    return play->stage->time_scale > 0 ? (float)CLAMP(lag, 0, 1) : 0;
}

static bool run_due_steps(TpGame *game, GError **error)
{
    if (!g_queue_is_empty(&game->play.steppers))
        return tp_game_run_queued_steps(game, HURRY_US, error);
    return tp_game_mode(game) != TP_MODE_PLAYING ||
           run_frame_at(game, g_get_monotonic_time(), false, error);
}

static bool draw(TpGame *game, GError **error)
{
    const TpStage *stage = tp_game_stage(game);
    tp_views_draw(game->views, stage);
    const GError *loss = tp_platform_lost(game->platform);
    if (loss) {
        g_propagate_error(error, g_error_copy(loss));
        return false;
    }
    if (!game->window_stale || !tp_platform_visible(game->platform))
        return true;
    game->window_stale = false;
    update_title(game);
    return tp_graphics_present(game->graphics, stage, shown_moment(game), error);
}

static int64_t time_to_sleep(TpGame *game)
{
    if (!g_queue_is_empty(&game->play.steppers))
        return 0;
    if (tp_game_mode(game) == TP_MODE_PLAYING)
        return MAX(game->play.next_step_us - g_get_monotonic_time(), 0);
    return tp_platform_has_window(game->platform) ? STEP_US : TP_FOREVER;
}

static bool should_end(TpGame *game)
{
    return game->quitting || (game->quit_when_alone && tp_server_tool_count(game->server) == 0 &&
                              !tp_documents_unsaved(game->documents));
}

/* These two do what is due, and wait for the next time or for a tool. */

static bool run_paced_frame(TpGame *game, TpPacer *pacer, GError **error)
{
    TpPlay *play = &game->play;
    double refresh_us = tp_platform_refresh_us(game->platform);
    if (g_get_monotonic_time() >= tp_pacer_next(pacer, refresh_us)) {
        int64_t shown_us = tp_pacer_frame(pacer, g_get_monotonic_time(), refresh_us);
        if (!run_frame_at(game, shown_us, true, error))
            return false;
        play->lag = lag_at(game, shown_us);
        game->window_stale = true;
        if (!draw(game, error))
            return false;
    }
    tp_meter_frame(game);
    int64_t sleep_us = tp_pacer_next(pacer, refresh_us) - g_get_monotonic_time();
    tp_server_wait(game->server, MAX(sleep_us, 0));
    return true;
}

static bool run_free_frame(TpGame *game, int64_t *next_picture_us, GError **error)
{
    tp_motion_clear(&game->play.motion);
    uint64_t frame = game->play.frame;
    if (!run_due_steps(game, error))
        return false;

    /* A tool that sends commands back to back must not pay for a picture after each. */
    int64_t sleep_us = *next_picture_us - g_get_monotonic_time();
    bool stepped_on_time = game->play.frame != frame && !game->play.paused;
    if (sleep_us <= 0 || stepped_on_time) {
        *next_picture_us = g_get_monotonic_time() + STEP_US;
        game->play.lag = 0;
        if (!draw(game, error))
            return false;
        sleep_us = TP_FOREVER;
    }
    tp_meter_frame(game);
    sleep_us = tp_workbench_limit_sleep(game, sleep_us);
    /* As unsigned, "for ever" is the longest time. */
    tp_server_wait(game->server, (int64_t)MIN((uint64_t)sleep_us, (uint64_t)time_to_sleep(game)));
    return true;
}

bool tp_game_run(TpGame *game, GError **error)
{
    TpPacer pacer = {0};
    int64_t next_picture_us = 0;
    for (;;) {
        tp_server_drain(game->server, COMMAND_BUDGET_US);
        tp_store_collect(game->store, false);
        tp_game_recover(game);
        take_changed_files(game);
        take_input(game);
        steer_audio(game);
        tp_workbench_update(game);
        if (should_end(game))
            return true;
        bool ran = is_paced(game) ? run_paced_frame(game, &pacer, error)
                                  : run_free_frame(game, &next_picture_us, error);
        if (!ran && !tp_game_recover(game))
            return false;
        g_clear_error(error);
    }
}

bool tp_game_run_frames(TpGame *game, uint64_t frames, GError **error)
{
    int64_t next_look_us = g_get_monotonic_time() + HURRY_US;
    while (game->play.stage && game->play.frame < frames && !game->has_ended) {
        if (game->quitting)
            return tp_fail(error, TP_ERROR_STATE,
                           "told to quit after %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT
                           " frames",
                           game->play.frame, frames);
        if (!tp_game_step(game, error))
            return false;
        tp_meter_frame(game);
        if (g_get_monotonic_time() < next_look_us)
            continue;
        tp_server_drain(game->server, COMMAND_BUDGET_US);
        take_changed_files(game);
        if (tp_game_poll_input(game)->quit)
            tp_game_quit(game);
        next_look_us = g_get_monotonic_time() + HURRY_US;
    }
    return true;
}

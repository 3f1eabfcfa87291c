#include "app/loop.h"

#include "app/brush.h"
#include "app/game.h"
#include "app/input.h"
#include "app/meter.h"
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
    /* The overlays' keys are for developers. */
    for (int i = 0; i < TP_SHOWN_COUNT && tp_server_name(game->server); i++) {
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

static void look(TpLoop *loop)
{
    TpGame *game = loop->game;
    tp_server_drain(game->server, COMMAND_BUDGET_US);
    tp_store_collect(game->store, false);
    tp_game_recover(game);
    take_changed_files(game);
    take_input(game);
    if (!loop->hurries)
        steer_audio(game);
    tp_workbench_update(game);
}

static void begin_turn(TpLoop *loop)
{
    TpGame *game = loop->game;
    loop->turn = loop->hurries                ? TP_TURN_HURRIED
                 : is_paced(game)             ? TP_TURN_PACED
                 : game->play.steppers.length ? TP_TURN_QUEUED
                                              : TP_TURN_FREE;
    loop->frames = 0;
    loop->first_frame = game->play.frame;
    loop->has_drawn = false;
    loop->time_us = g_get_monotonic_time();
    if (loop->turn != TP_TURN_PACED) {
        tp_motion_clear(&game->play.motion);
        return;
    }
    double refresh_us = tp_platform_refresh_us(game->platform);
    bool is_due = loop->time_us >= tp_pacer_next(&loop->pacer, refresh_us);
    loop->time_us = is_due ? tp_pacer_frame(&loop->pacer, loop->time_us, refresh_us) : 0;
}

/* Handing out frames */

/* A window that is paced gets a frame even if no step is due. */
static bool take_timed_frame(TpLoop *loop, TpDueFrame *due)
{
    TpGame *game = loop->game;
    TpPlay *play = &game->play;
    int64_t time_us = loop->time_us;
    if (!time_us || tp_game_mode(game) != TP_MODE_PLAYING)
        return false;
    if (loop->frames == 0)
        play->next_step_us = MAX(play->next_step_us, time_us - (MAX_STEPS_A_FRAME - 1) * STEP_US);
    if (game->replay) {
        /* Its frames have their own lengths. */
        play->next_step_us += loop->frames ? (int64_t)(play->dt * G_USEC_PER_SEC) : 0;
        return play->next_step_us <= time_us && !game->has_ended;
    }
    if (loop->frames > 0)
        return false;

    uint32_t ticks = 0;
    for (; play->next_step_us <= time_us; play->next_step_us += STEP_US)
        ticks++;
    int64_t passed_us = CLAMP(time_us - play->last_frame_us, 0, MAX_STEPS_A_FRAME * STEP_US);
    play->last_frame_us = time_us;
    bool paced = loop->turn == TP_TURN_PACED;
    *due = (TpDueFrame){ticks, paced ? (float)passed_us / G_USEC_PER_SEC : (float)ticks * TP_STEP,
                        paced};
    return paced || ticks > 0;
}

static bool has_reached_limit(const TpLoop *loop)
{
    const TpGame *game = loop->game;
    return !game->play.stage || game->play.frame >= loop->frame_limit || game->has_ended;
}

static bool take_frame(TpLoop *loop, TpDueFrame *due)
{
    *due = (TpDueFrame){1, TP_STEP};
    if (loop->turn == TP_TURN_NONE)
        return false;
    if (loop->turn == TP_TURN_PACED || loop->turn == TP_TURN_FREE)
        return take_timed_frame(loop, due);
    if (loop->frames > 0)
        tp_meter_frame(loop->game);
    bool has_time = g_get_monotonic_time() <= loop->time_us + HURRY_US;
    if (loop->turn == TP_TURN_QUEUED)
        return tp_game_take_queued_step(loop->game, has_time);
    return has_time && !has_reached_limit(loop) && !loop->game->quitting;
}

/* Drawing */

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

static bool wants_picture(const TpLoop *loop)
{
    const TpPlay *play = &loop->game->play;
    if (loop->has_drawn || loop->error || loop->hurries)
        return false;
    if (loop->turn == TP_TURN_PACED)
        return loop->time_us != 0;
    /* A tool that sends commands back to back must not pay for a picture after each. */
    bool stepped_on_time = play->frame != loop->first_frame && !play->paused;
    return stepped_on_time || g_get_monotonic_time() >= loop->next_picture_us;
}

static void draw_picture(TpLoop *loop)
{
    TpGame *game = loop->game;
    if (!wants_picture(loop))
        return;
    bool paced = loop->turn == TP_TURN_PACED;
    loop->has_drawn = true;
    loop->next_picture_us = paced ? 0 : g_get_monotonic_time() + STEP_US;
    game->play.lag = paced ? lag_at(game, loop->time_us) : 0;
    game->window_stale |= paced;
    GError *error = NULL;
    if (!draw(game, &error))
        tp_loop_fail(loop, error);
}

void tp_loop_draw(TpLoop *loop)
{
    if (loop->turn != TP_TURN_QUEUED && !loop->game->replay)
        draw_picture(loop);
}

/* Sleeping */

static int64_t time_to_sleep(TpGame *game)
{
    if (!g_queue_is_empty(&game->play.steppers))
        return 0;
    if (tp_game_mode(game) == TP_MODE_PLAYING)
        return MAX(game->play.next_step_us - g_get_monotonic_time(), 0);
    return tp_platform_has_window(game->platform) ? STEP_US : TP_FOREVER;
}

/* It waits for the next time, or for a tool. */
static void end_turn(TpLoop *loop)
{
    TpGame *game = loop->game;
    if (loop->turn == TP_TURN_NONE || loop->turn == TP_TURN_HURRIED)
        return;
    draw_picture(loop);
    tp_meter_frame(game);
    int64_t now_us = g_get_monotonic_time();
    if (loop->error || game->quitting)
        return;
    if (loop->turn == TP_TURN_PACED) {
        int64_t next_us = tp_pacer_next(&loop->pacer, tp_platform_refresh_us(game->platform));
        tp_server_wait(game->server, MAX(next_us - now_us, 0));
        return;
    }
    int64_t sleep_us = loop->has_drawn ? TP_FOREVER : MAX(loop->next_picture_us - now_us, 0);
    sleep_us = tp_workbench_limit_sleep(game, sleep_us);
    /* As unsigned, "for ever" is the longest time. */
    tp_server_wait(game->server, (int64_t)MIN((uint64_t)sleep_us, (uint64_t)time_to_sleep(game)));
}

static bool should_end(TpLoop *loop)
{
    TpGame *game = loop->game;
    if (loop->error || (loop->hurries && has_reached_limit(loop)))
        return true;
    if (loop->hurries && game->quitting)
        tp_fail(&loop->error, TP_ERROR_STATE,
                "told to quit after %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT " frames",
                game->play.frame, loop->frame_limit);
    return game->quitting ||
           (!loop->hurries && game->quit_when_alone && tp_server_tool_count(game->server) == 0 &&
            !tp_documents_unsaved(game->documents));
}

bool tp_loop_next(TpLoop *loop, TpDueFrame *due)
{
    while (!loop->error && !take_frame(loop, due)) {
        end_turn(loop);
        loop->turn = TP_TURN_NONE;
        look(loop);
        if (should_end(loop))
            return false;
        begin_turn(loop);
    }
    loop->frames++;
    return !loop->error;
}

void tp_loop_force(TpLoop *loop, TpDueFrame *due)
{
    look(loop);
    tp_motion_clear(&loop->game->play.motion);
    loop->turn = TP_TURN_NONE;
    loop->first_frame = loop->game->play.frame;
    loop->has_drawn = false;
    *due = (TpDueFrame){1, TP_STEP};
}

void tp_loop_fail(TpLoop *loop, GError *error)
{
    loop->turn = TP_TURN_NONE;
    if (loop->error || (!loop->hurries && tp_game_recover(loop->game)))
        g_error_free(error);
    else
        loop->error = error;
}

bool tp_loop_run(TpLoop *loop, GError **error)
{
    for (TpDueFrame due; tp_loop_next(loop, &due);) {
        GError *failure = NULL;
        if (!tp_game_run_frame(loop->game, &due, &failure))
            tp_loop_fail(loop, failure);
    }
    if (!loop->error)
        return true;
    g_propagate_error(error, g_steal_pointer(&loop->error));
    return false;
}

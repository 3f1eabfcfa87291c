/* One frame of play. It reads no clock and no device, only its TpFrameInput, so a recording of
 * those gives the same game. docs/scripting.md states this order to users. */
#include "animation/animations.h"
#include "app/brush.h"
#include "app/game.h"
#include "app/input.h"
#include "app/recording.h"
#include "app/saves.h"
#include "app/ui.h"
#include "audio/audio.h"
#include "script/scripts.h"
#include "script/timing.h"
#include <tephra/character.h>
#include <tephra/log.h>

static void begin_frame(TpGame *game, TpStage *stage, const TpFrameInput *frame)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "input");
    game->play.dt = frame->dt;
    tp_draw_list_clear(stage->frame_marks);
    tp_controls_begin_frame(game->controls, &frame->input);
    tp_game_enter(game, stage);
    tp_runner_begin_frame(stage->runner);
    tp_game_use_ui(game, frame->dt);
    tp_runner_settle(stage->runner);
    TpCamera camera = tp_camera(game);
    tp_brush_update(stage, tp_input(game), &camera);
    tp_game_leave(game, stage);
}

static void send_event(void *runner, const TpEvent *event)
{
    tp_runner_emit(runner, event);
}

static void animate(TpGame *game, TpStage *stage)
{
    TP_ZONE_NAMED("animation");
    tp_animations_step(game->animations, stage->world, send_event, stage->runner);
    tp_runner_settle(stage->runner);
}

static bool step(TpGame *game, TpStage *stage, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "step");
    stage->steps++;
    game->play.is_drawing_frame = false;
    tp_draw_list_clear(stage->marks);
    tp_controls_begin_step(game->controls);

    tp_game_enter(game, stage);
    tp_runner_begin_step(stage->runner);
    tp_steer_players(stage->world, tp_input(game));
    tp_step_timing(stage->runner, stage->world, false);
    tp_runner_run(stage->runner, TP_PHASE_FIXED_UPDATE, TP_STEP);
    animate(game, stage);
    tp_game_leave(game, stage);

    bool stepped = tp_stage_step(stage, error);
    if (stepped) {
        tp_game_enter(game, stage);
        tp_runner_report_touches(stage->runner, stage->physics, stage->physics3d);
        tp_game_leave(game, stage);
    }
    tp_controls_end_step(game->controls);
    game->play.is_drawing_frame = true;
    return stepped;
}

/* A scene that has asked to end takes no further step. */
static bool is_ending(const TpGame *game)
{
    return game->play.is_over || game->play.scene_changes.length > 0;
}

static bool tick(TpGame *game, TpStage *stage, bool keeps_motion, GError **error)
{
    tp_log_set_frame(++game->play.frame);
    tp_game_enter(game, stage);
    tp_step_timing(stage->runner, stage->world, true);
    tp_game_leave(game, stage);
    if (stage->time_scale == 0)
        tp_controls_skip_steps(game->controls);

    /* A scale of 0.1 is a little under or over a tenth, and is to step at each tenth tick. */
    stage->owed_steps += stage->time_scale;
    for (; stage->owed_steps > 1 - 1e-4 && !is_ending(game); stage->owed_steps--) {
        if (keeps_motion)
            tp_motion_record(&game->play.motion, stage->world);
        if (!step(game, stage, error))
            return false;
    }
    stage->owed_steps = stage->owed_steps < 1e-4 ? 0 : fmod(stage->owed_steps, 1);
    return true;
}

void tp_game_settle(TpGame *game)
{
    TpStage *stage = game->play.stage;
    if (!stage)
        return;
    tp_game_enter(game, stage);
    tp_runner_settle(stage->runner);
    tp_game_leave(game, stage);
    tp_game_apply_scene_changes(game);
    if (game->play.scene_changes.length == 0)
        tp_game_write_slots(game, &game->play.slots_to_save);
    tp_values_flush(game->values, false);
    if (game->play.is_over && game->is_for_editing) {
        tp_game_stop(game);
    } else if (game->play.is_over) {
        game->has_ended = true;
        tp_game_quit(game);
    }
}

bool tp_game_begin_frame(TpGame *game, const TpDueFrame *due, TpFrameRun *run, GError **error)
{
    *run = (TpFrameRun){{.ticks = due->ticks, .dt = due->dt}, due->keeps_motion, true};
    tp_input_sources_take(game->input_sources, &run->given.input);
    if (game->replay && !tp_replay_next(game->replay, game, &run->given, error))
        return false;
    if (!game->has_ended)
        begin_frame(game, game->play.stage, &run->given);
    return true;
}

bool tp_game_update_frame(TpGame *game, TpFrameRun *run, GError **error)
{
    if (game->has_ended)
        return true;
    TpStage *stage = game->play.stage;
    uint64_t steps = stage->steps;
    for (uint32_t i = 1; i <= run->given.ticks; i++) {
        bool is_shown = i == run->given.ticks || stage->time_scale < 1;
        if (!tick(game, stage, run->keeps_motion && is_shown, error))
            return false;
    }
    run->transforms_are_stale = stage->steps == steps || game->program ||
                                tp_scripts_module(game->scripts)->behaviours->len > 0;

    TP_ZONE_AS(TP_ZONE_STAGE, "update");
    tp_game_enter(game, stage);
    tp_game_fill_lists(game);
    tp_runner_settle(stage->runner);
    tp_runner_run(stage->runner, TP_PHASE_UPDATE, run->given.dt * stage->time_scale);
    tp_game_leave(game, stage);
    return true;
}

static void prepare_picture(TpGame *game, TpStage *stage, const TpFrameRun *run)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "late update");
    tp_game_enter(game, stage);
    if (run->transforms_are_stale)
        tp_update_transforms(stage->world);
    tp_runner_run(stage->runner, TP_PHASE_RENDER, 0);
    tp_game_leave(game, stage);
}

bool tp_game_end_frame(TpGame *game, const TpFrameRun *run, GError **error)
{
    if (!game->has_ended) {
        prepare_picture(game, game->play.stage, run);
        tp_game_settle(game);
        if (game->play.stage) {
            TpCamera camera = tp_camera(game);
            tp_audio_update(game->audio, game->play.stage->world, &camera, run->given.dt);
        }
    }
    if (game->recorder)
        tp_recorder_add_frame(game->recorder, game, &run->given);
    bool agrees = !game->replay || tp_replay_check(game->replay, game, error);
    tp_store_collect(game->store, false);
    tp_game_changed(game);
    return agrees;
}

bool tp_game_run_frame(TpGame *game, const TpDueFrame *due, GError **error)
{
    TpFrameRun run;
    return tp_game_begin_frame(game, due, &run, error) && tp_game_update_frame(game, &run, error) &&
           tp_game_end_frame(game, &run, error);
}

bool tp_game_step(TpGame *game, GError **error)
{
    return tp_game_run_frame(game, &(TpDueFrame){1, TP_STEP}, error);
}

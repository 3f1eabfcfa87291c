/* Life after the graphics device is lost. No document lives on the device: even the cells of the
 * scene stay on the CPU, and only play copies them over. So all that was made with the device is
 * dropped, and is made again on a new one as it is needed. */
#include "app/game.h"

#include "app/program.h"
#include "sand/draw.h"
#include <tephra/log.h>

/* A device that is lost again and again would keep the whole desktop stuttering. */
#define MAX_LOSSES 3

static void drop_pictures(TpGame *game)
{
    for (const TpStage *stage = NULL; (stage = tp_game_next_stage(game, stage));) {
        if (stage->sand)
            tp_sand_drop_picture(stage->sand);
    }
    tp_views_drop_canvases(game->views);
    tp_graphics_drop_device(game->graphics);
}

static void restart_graphics(TpGame *game, const GError *loss)
{
    drop_pictures(game);
    bool give_up = ++game->device_losses == MAX_LOSSES;
    tp_platform_drop_device(game->platform, give_up ? loss : NULL);

    g_autoptr(GError) failure = NULL;
    TpDevice *device = tp_platform_device(game->platform, &failure);
    game->device_name = device ? tp_device_info(device)->name : NULL;
    if (device)
        tp_log_info("the graphics have started again, on %s", game->device_name);
    else
        tp_log_error("nothing more will be drawn, so save and start the game again: %s",
                     give_up ? "the graphics device keeps failing" : failure->message);
}

bool tp_game_recover(TpGame *game)
{
    if (!tp_platform_lost(game->platform))
        return false;
    bool replay = false;
    for (const TpStage *stage = game->play.stage; stage; stage = stage->beneath)
        replay |= stage->sand && tp_sand_backend(stage->sand) == TP_SAND_GPU;
    if (replay && game->program)
        return false; /* only its main could make the world again */

    g_autoptr(GError) loss = g_error_copy(tp_platform_lost(game->platform));
    tp_log_error("%s; all edits are safe, and can be saved", loss->message);
    bool paused = game->play.paused;
    if (replay) {
        tp_log_warning("the sand in play was on that device: play starts again, with CPU sand");
        tp_game_stop(game);
    }
    game->sand.backend = TP_SAND_CPU;
    game->sand.device = NULL;
    restart_graphics(game, loss);

    g_autoptr(GError) error = NULL;
    if (replay && !tp_game_play(game, paused, &error))
        tp_log_error("cannot play again: %s", error->message);
    tp_game_changed(game);
    return true;
}

/* A device is made for a window or for none. */
static bool open_window(TpGame *game, GError **error)
{
    if (game->play.stage && game->sand.backend == TP_SAND_GPU)
        return tp_fail(error, TP_ERROR_STATE,
                       "the sand in play is on a device that has no window; %s",
                       tp_stop_advice(game));
    drop_pictures(game);
    tp_platform_drop_device(game->platform, NULL);
    game->window_on_loan = tp_platform_open_window(game->platform, error);
    TpDevice *device = tp_platform_device(game->platform, NULL);
    game->device_name = device ? tp_device_info(device)->name : NULL;
    if (game->sand.backend == TP_SAND_GPU) {
        game->sand.device = device;
        game->sand.backend = device ? TP_SAND_GPU : TP_SAND_CPU;
    }
    return game->window_on_loan;
}

bool tp_game_show_window(TpGame *game, bool shown, GError **error)
{
    if (!tp_platform_has_window(game->platform))
        return !shown || open_window(game, error);
    tp_platform_show_window(game->platform, shown);
    return true;
}

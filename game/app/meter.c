#include "app/meter.h"

#include "app/game.h"
#include "rhi/zones.h"
#include <tephra/profiler.h>

void tp_meter_frame(TpGame *game)
{
    TpDevice *device = tp_platform_started_device(game->platform);
    TpDeviceWork work = device ? tp_device_report(device) : (TpDeviceWork){0};
    bool stepped = game->play.frame > 0 && game->play.frame != game->metered_frame;
    game->metered_frame = game->play.frame;
    if (!stepped && work.passes == 0) {
        /* While playing, the commands between two frames are part of the second. */
        if (tp_game_mode(game) != TP_MODE_PLAYING)
            tp_profile_drop_frame();
        return;
    }

    TpStage *stage = tp_game_stage(game);
    TP_COUNTER("entities", tp_world_count(stage->world));
    TP_COUNTER("draw calls", work.draws);
    TP_COUNTER("dispatches", work.dispatches);
    TP_COUNTER("awake chunks",
               stage->sand && game->play.stage ? tp_sand_chunks_run(stage->sand) : 0);
    TP_COUNTER("arena bytes", tp_store_usage(game->store).committed);
    tp_profile_end_frame(game->play.frame);
}

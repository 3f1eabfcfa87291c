/* One life: its score, its pause and its end. */
#include "shape-wars.h"

TP_COMPONENT(Round, TP_FIELD(score), TP_FIELD(is_over));

static void update(TpGame *game, TpEntity self, Round *round, float dt)
{
    double best = tp_saved_number(game, "best", 0);
    tp_ui_set_text(game, tp_ui_find(game, 0, "score"), "%d", round->score);
    tp_ui_set_text(game, tp_ui_find(game, 0, "best"), "Best %.0f", best);
    if (tp_action_pressed(game, "pause") && !round->is_over)
        tp_push_scene(game, "scenes/pause.json", TP_SHOW_BENEATH);
}

static void hear(TpGame *game, TpEntity self, Round *round, const TpEvent *event)
{
    if (tp_event_is(event, "scored")) {
        round->score += (int)event->number;
        if (round->score > tp_saved_number(game, "best", 0))
            tp_save_number(game, "best", round->score);
    } else if (tp_event_is(event, "player-gone")) {
        round->is_over = true;
        tp_set_time_scale(game, 0.4f);
        tp_after(game, 1.2f, "game-over", .real_time = true);
    } else if (tp_event_is(event, "game-over")) {
        tp_push_scene(game, "scenes/over.json", TP_SHOW_BENEATH);
    }
}

TP_SCRIPT(Round, .update = update, .event = hear);

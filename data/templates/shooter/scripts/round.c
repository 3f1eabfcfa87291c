/* The score, and starting again. */
#include <tephra/tephra.h>

typedef struct {
    int score;
} Round;

TP_COMPONENT(Round, TP_FIELD(score));

static void hear(TpGame *game, TpEntity self, Round *round, const TpEvent *event)
{
    TpEntity message = tp_ui_find(game, 0, "message");
    if (tp_event_is(event, "scored")) {
        round->score += (int)event->number;
        tp_ui_set_text(game, tp_ui_find(game, 0, "score"), "%d", round->score);
        tp_ui_show(game, message, false);
    } else if (tp_event_is(event, "ship-lost")) {
        double best = fmax(round->score, tp_saved_number(game, "best", 0));
        tp_save_number(game, "best", best);
        tp_ui_set_text(game, message, "Game over. Your best is %.0f.", best);
        tp_ui_show(game, message, true);
        tp_after(game, 2.5f, "restart");
    } else if (tp_event_is(event, "restart")) {
        tp_change_scene(game, tp_scene_path(game));
    }
}

TP_SCRIPT(Round, .event = hear);

/* The course of a game: pausing, saving and loading, losing and winning. */
#include "cavern.h"

TP_COMPONENT(Journey, TP_FIELD(gems), TP_FIELD(all_gems), TP_FIELD(seconds, .unit = "s"));

static void take_orders(TpGame *game, float dt)
{
    /* A game that is over is not worth a slot. */
    if (!tp_find_type(game, TP_ID(Hero)) || tp_single(game, Journey)->seconds > 0)
        return;
    if (tp_action_pressed(game, "pause"))
        tp_push_scene(game, "scenes/pause.json", TP_SHOW_BENEATH);
    else if (tp_action_pressed(game, "save"))
        tp_save(game, SLOT);
    else if (tp_action_pressed(game, "load") && tp_slot_state(game, SLOT) == TP_SLOT_GOOD)
        tp_load(game, SLOT);
}

static void win(TpGame *game, TpEntity hero)
{
    double seconds = tp_time(game);
    tp_single(game, Journey)->seconds = seconds;
    tp_save_number(game, "best-time", fmin(seconds, tp_saved_number(game, "best-time", seconds)));
    tp_remove(game, hero, Health);
    tp_play_sound(game, "win", 0.8f);
    tp_after(game, 2, "won");
}

static void hear(TpGame *game, const TpEvent *event)
{
    if (tp_event_is(event, "goal-reached")) {
        win(game, event->source);
    } else if (tp_event_is(event, "died") && tp_has(game, event->target, Hero)) {
        tp_play_sound(game, "lose", 0.8f);
        tp_after(game, 1.2f, "lost");
    } else if (tp_event_is(event, "won")) {
        tp_push_scene(game, "scenes/won.json", TP_SHOW_BENEATH);
    } else if (tp_event_is(event, "lost")) {
        tp_push_scene(game, "scenes/game-over.json", TP_SHOW_BENEATH);
    } else if (tp_event_is(event, "resumed") && strcmp(event->text, "save") == 0) {
        tp_save(game, SLOT);
    } else if (tp_event_is(event, "resumed") && *event->text) {
        tp_change_scene(game, event->text);
    }
}

TP_SYSTEM(Course, .scenes = CAVE_SCENE, .update = take_orders, .event = hear);

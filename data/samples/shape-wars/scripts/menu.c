/* The title screen, the pause and the game's end. A button's name says what it does. */
#include "shape-wars.h"

typedef struct {
    bool dismissable;
} Menu;

TP_COMPONENT(Menu, TP_FIELD(dismissable, .help = "Back and Pause close it"));

static void start(TpGame *game, TpEntity self, Menu *menu)
{
    double best = tp_saved_number(game, "best", 0);
    if (best > 0)
        tp_ui_set_text(game, tp_ui_find(game, self, "best"), "Best %.0f", best);

    TpWorld *arena = tp_world_beneath(game);
    const Round *round = arena ? tp_get(arena, tp_find_type(arena, TP_ID(Round)), Round) : NULL;
    if (round)
        tp_ui_set_text(game, tp_ui_find(game, self, "score"), "%d", round->score);
}

static void choose(TpGame *game, const char *button)
{
    if (tp_scene_depth(game) > 1)
        tp_pop_scene(game, NULL);
    if (strcmp(button, "play") == 0 || strcmp(button, "again") == 0)
        tp_change_scene(game, "scenes/play.json");
    else if (strcmp(button, "title") == 0)
        tp_change_scene(game, "scenes/title.json");
    else if (strcmp(button, "quit") == 0)
        tp_quit(game);
}

static void use(TpGame *game, TpEntity self, Menu *menu, const TpEvent *event)
{
    if (tp_event_is(event, "focused")) {
        tp_play_sound(game, "menu", 0.3f);
    } else if (tp_event_is(event, "clicked")) {
        tp_play_sound(game, "menu", 0.5f, .pitch = 1.5f);
        choose(game, event->text);
    } else if (tp_event_is(event, "back") && menu->dismissable) {
        choose(game, "resume");
    }
}

static void update(TpGame *game, TpEntity self, Menu *menu, float dt)
{
    if (menu->dismissable && tp_action_pressed(game, "pause"))
        choose(game, "resume");
}

TP_SCRIPT(Menu, .start = start, .update = update, .event = use);

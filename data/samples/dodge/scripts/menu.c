/* The title screen, the pause and the game's end. A button's name says what it does. */
#include "dodge.h"

typedef struct {
    bool dismissable;
} Menu;

TP_COMPONENT(Menu, TP_FIELD(dismissable, .help = "Back and Pause close it"));

static void start(TpGame *game, TpEntity self, Menu *menu)
{
    TpEntity label = tp_ui_find(game, self, "best");
    double best = tp_saved_number(game, "best", 0);
    const char *champion = tp_saved_text(game, "champion", "");
    if (best > 0)
        tp_ui_set_text(game, label, "Best %.0f%s%s", best, *champion ? ", by " : "", champion);

    TpWorld *valley = tp_world_beneath(game);
    if (!valley)
        return;
    const Manager *manager = tp_get(valley, tp_find_type(valley, TP_ID(Manager)), Manager);
    tp_ui_set_text(game, tp_ui_find(game, self, "score"), "%d", manager->score);
    if (manager->is_record) {
        tp_ui_set_text(game, label, "A new record!");
        tp_ui_show(game, tp_ui_find(game, self, "signature"), true);
    }
}

static void choose(TpGame *game, const char *button)
{
    tp_play_sound(game, "menu", 0.5f, .pitch = 1.5f);
    if (strcmp(button, "play") == 0)
        tp_change_scene(game, "scenes/play.json");
    else if (strcmp(button, "quit") == 0)
        tp_quit(game);
    else
        tp_pop_scene(game, button);
}

static void use(TpGame *game, TpEntity self, Menu *menu, const TpEvent *event)
{
    const UiEntry *name = tp_get(game, event->target, UiEntry);
    if (tp_event_is(event, "focused"))
        tp_play_sound(game, "menu", 0.3f);
    else if (tp_event_is(event, "clicked"))
        choose(game, event->text);
    else if (tp_event_is(event, "back") && menu->dismissable)
        choose(game, "resume");
    else if (tp_event_is(event, "changed") && name)
        tp_save_text(game, "champion", tp_text_string(game, name->text));
    else if (tp_event_is(event, "submitted"))
        tp_ui_focus(game, tp_ui_find(game, self, "again"));
}

static void update(TpGame *game, TpEntity self, Menu *menu, float dt)
{
    if (menu->dismissable && tp_action_pressed(game, "pause"))
        choose(game, "resume");
}

TP_SCRIPT(Menu, .start = start, .update = update, .event = use);

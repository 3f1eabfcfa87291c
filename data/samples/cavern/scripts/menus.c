/* One script for the title, the pause and both endings. A button's name says what it does. */
#include "cavern.h"

TP_TAG(Menu);

static void show_result(TpGame *game, TpEntity label)
{
    const TpWorld *cave = tp_world_beneath(game);
    const Journey *journey =
        cave ? tp_get(cave, tp_find_type(cave, TP_ID(Journey)), Journey) : NULL;
    if (journey)
        tp_ui_set_text(game, label, "%d of %d gems in %.1f seconds\nYour best time is %.1f",
                       journey->gems, journey->all_gems, journey->seconds,
                       tp_saved_number(game, "best-time", journey->seconds));
}

static void open_menu(TpGame *game, TpEntity self, Menu *menu)
{
    show_result(game, tp_ui_find(game, self, "result"));
    tp_ui_show(game, tp_ui_find(game, self, "load"), tp_slot_state(game, SLOT) == TP_SLOT_GOOD);
}

/* A menu over the cave leaves it to the cave to make way. */
static void go_to(TpGame *game, const char *scene)
{
    if (tp_scene_depth(game) > 1)
        tp_pop_scene(game, scene);
    else
        tp_change_scene(game, scene);
}

static void press(TpGame *game, const char *button)
{
    tp_play_sound(game, "gem", 0.3f);
    if (strcmp(button, "start") == 0)
        go_to(game, CAVE_SCENE);
    else if (strcmp(button, "title") == 0)
        go_to(game, TITLE_SCENE);
    else if (strcmp(button, "load") == 0)
        tp_load(game, SLOT);
    else if (strcmp(button, "save") == 0)
        tp_pop_scene(game, "save");
    else if (strcmp(button, "resume") == 0)
        tp_pop_scene(game, NULL);
    else if (strcmp(button, "quit") == 0)
        tp_quit(game);
}

static void use_menu(TpGame *game, TpEntity self, Menu *menu, const TpEvent *event)
{
    if (tp_event_is(event, "clicked"))
        press(game, event->text);
    else if (tp_event_is(event, "focused"))
        tp_play_sound(game, "step", 0.4f);
    else if (tp_event_is(event, "back") && tp_ui_find(game, self, "resume"))
        press(game, "resume");
}

static void press_at(TpGame *game, TpEntity menu, const char *action, const char *name)
{
    TpEntity button = tp_ui_find(game, menu, name);
    if (tp_action_pressed(game, action) && button && !tp_has(game, button, Hidden))
        press(game, name);
}

/* The button that paused the game also resumes it, and the keys that save and load still do. */
static void watch_keys(TpGame *game, TpEntity self, Menu *menu, float dt)
{
    press_at(game, self, "pause", "resume");
    press_at(game, self, "save", "save");
    press_at(game, self, "load", "load");
}

TP_SCRIPT(Menu, .start = open_menu, .update = watch_keys, .event = use_menu);

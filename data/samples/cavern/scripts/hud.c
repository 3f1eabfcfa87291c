/* Hearts, gems, breath and hints, over the cave. */
#include "cavern.h"

#define HEART_WIDTH 10 /* in hearts.png, which has five full ones and then five empty */
#define BREATH_WIDTH 192

void show_hint(TpGame *game, const char *text)
{
    TpEntity hint = tp_ui_find(game, 0, "Hint");
    tp_ui_set_text(game, tp_first_child(game, hint), "%s", text);
    tp_ui_show(game, hint, *text);
}

static void show_state(TpGame *game, float dt)
{
    TpEntity self = tp_find_type(game, TP_ID(Hero));
    const Hero *hero = tp_get(game, self, Hero);
    const Health *health = tp_get(game, self, Health);
    const Journey *journey = tp_single(game, Journey);
    UiImage *hearts = tp_get(game, tp_ui_find(game, 0, "Hearts"), UiImage);
    /* A hero who has won has no Health any more, and keeps the hearts as they were. */
    if (health || !hero)
        hearts->texture_rect.x =
            hearts->texture_rect.width - (health ? health->hearts * HEART_WIDTH : 0);
    tp_ui_set_text(game, tp_ui_find(game, 0, "Gem count"), "%d / %d", journey->gems,
                   journey->all_gems);

    TpEntity bar = tp_ui_find(game, 0, "Breath");
    float breath = hero ? hero->breath : 1;
    tp_get(game, bar, UiWidget)->size.x = 8 + BREATH_WIDTH * breath;
    tp_ui_show(game, bar, breath < 1);
}

/* It replaces the one before, and stays for as long as it takes to read. */
static void notify(TpGame *game, const char *text)
{
    TpEntity before = tp_find_name(game, "Notice");
    if (before)
        tp_destroy(game, before);
    TpEntity notice = tp_spawn_prefab(game, "prefabs/notice.json", (TpVec2){0});
    if (!notice)
        return;
    tp_ui_set_text(game, notice, "%s", text);
    tp_get(game, notice, Lifespan)->seconds += (float)strlen(text) / 25;
}

static void hear(TpGame *game, const TpEvent *event)
{
    if (tp_event_is(event, "saved"))
        notify(game, "Saved");
    else if (tp_event_is(event, "loaded"))
        notify(game, "Loaded");
    else if (tp_event_is(event, "save-failed"))
        notify(game, event->text);
}

TP_SYSTEM(Hud, .scenes = CAVE_SCENE, .update = show_state, .event = hear);

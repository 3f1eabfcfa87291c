/* The panel of entities. Its UiList keeps a row for each; these scripts only fill them in. */
#include "shape-wars.h"

TP_TAG(EntityPanel);
TP_TAG(EntityRow);

static void toggle(TpGame *game, TpEntity self, EntityPanel *panel, float dt)
{
    if (tp_action_pressed(game, "panel"))
        tp_ui_show(game, self, tp_has(game, self, Hidden));
}

/* Each tab but the first is named after a tag. */
static void choose_tab(TpGame *game, TpEntity panel)
{
    const UiTabs *tabs = tp_get(game, panel, UiTabs);
    size_t size;
    const TpText *titles = tp_list_items(game, tabs->titles, &size);
    UiList *list = tp_get(game, tp_ui_find(game, panel, "list"), UiList);
    list->with = tabs->selected == 0 ? tp_text(game, "Shape") : titles[tabs->selected];
}

static void use(TpGame *game, TpEntity self, EntityPanel *panel, const TpEvent *event)
{
    if (tp_event_is(event, "changed"))
        choose_tab(game, self);
    else if (tp_event_is(event, "clicked"))
        tp_destroy(game, event->source);
}

static void fill(TpGame *game, TpEntity self, EntityRow *row, float dt)
{
    TpEntity subject = tp_ui_subject(game, self);
    if (!subject)
        return;
    TpIdBuffer id;
    TpVec2 place = tp_world_transform(game, subject).position;
    tp_ui_set_text(game, tp_ui_find(game, self, "id"), "%s", tp_id(game, subject, id));
    tp_ui_set_text(game, tp_ui_find(game, self, "name"), "%s", tp_name(game, subject));
    tp_ui_set_text(game, tp_ui_find(game, self, "position"), "%ld, %ld", lrintf(place.x),
                   lrintf(place.y));

    TpColor color = tp_get(game, subject, Shape)->outline;
    color.a = 255; /* the shape may be fading */
    tp_get(game, tp_ui_find(game, self, "delete"), UiButton)->color = color;
}

TP_SCRIPT(EntityPanel, .update = toggle, .event = use);
TP_SCRIPT(EntityRow, .update = fill);

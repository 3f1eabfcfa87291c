/* What the hero comes upon: gems, signs, lanterns that save the game, views and the goal. Each is a
 * trigger that meets only the hero's layer. */
#include "cavern.h"

TP_TAG(Gem);

static void count_gem(TpGame *game, TpEntity self, Gem *gem)
{
    tp_single(game, Journey)->all_gems++;
}

static void take_gem(TpGame *game, TpEntity self, Gem *gem, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_ENTER)
        return;
    tp_single(game, Journey)->gems++;
    tp_spawn_prefab(game, "prefabs/glitter.json", place_of(game, self));
    tp_play_sound(game, "gem", 0.5f);
    tp_destroy(game, self);
}

TP_SCRIPT(Gem, .start = count_gem, .trigger = take_gem);

typedef struct {
    TpText text;
} Sign;

TP_COMPONENT(Sign, TP_FIELD(text, .control = TP_CONTROL_LINES));

static void read_sign(TpGame *game, TpEntity self, Sign *sign, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_STAY)
        show_hint(game, contact->phase == TP_TOUCH_ENTER ? tp_text_string(game, sign->text) : "");
}

TP_SCRIPT(Sign, .trigger = read_sign);

typedef struct {
    bool is_lit;
} Lantern;

TP_COMPONENT(Lantern, TP_FIELD(is_lit));

static void light_lantern(TpGame *game, TpEntity self, Lantern *lantern, const TpContact *contact)
{
    Health *health = tp_get(game, contact->other, Health);
    if (lantern->is_lit || !health || health->hearts == 0)
        return;
    lantern->is_lit = true;
    health->hearts = health->most;
    tp_get(game, self, Animation)->paused = false;
    tp_play_sound(game, "lantern", 0.6f);
    tp_save(game, SLOT);
}

TP_SCRIPT(Lantern, .trigger = light_lantern);

/* The camera draws back to show a great hall. */
typedef struct {
    float zoom;
    TpVec2 offset; /* from the hero */
} Vista;

TP_COMPONENT(Vista, TP_FIELD(zoom, .initial = 3, .min = 1), TP_FIELD(offset, .initial = {0, 26}));

static void show_vista(TpGame *game, TpEntity self, Vista *vista, const TpContact *contact)
{
    if (contact->phase == TP_TOUCH_STAY || !tp_alive(game, contact->other))
        return;
    static const Vista usual = {4, {0, 26}};
    const Vista *next = contact->phase == TP_TOUCH_ENTER ? vista : &usual;
    TpEntity camera = tp_find_type(game, TP_ID(Camera));
    tp_tween(game, camera, "Camera.zoom", .to = {next->zoom}, .seconds = 1.2f,
             .ease = TP_EASE_IN_OUT);
    tp_tween(game, camera, "Camera.followOffset", .to = {next->offset.x, next->offset.y},
             .seconds = 1.2f, .ease = TP_EASE_IN_OUT);
}

TP_SCRIPT(Vista, .trigger = show_vista);

TP_TAG(Goal);

static void reach_goal(TpGame *game, TpEntity self, Goal *goal, const TpContact *contact)
{
    if (contact->phase != TP_TOUCH_ENTER)
        return;
    tp_get(game, self, ParticleEmitter)->pending += 160;
    tp_tween(game, self, "Transform.position.y", .to = {place_of(game, self).y + 34}, .seconds = 1,
             .ease = TP_EASE_BACK);
    tp_emit(game, "goal-reached", .source = contact->other);
    tp_remove(game, self, Collider);
}

TP_SCRIPT(Goal, .trigger = reach_goal);

/* The hero. The player's actions go to a CharacterController and an Animator, and the clips' events
 * say when the pick lands and when a bomb leaves the hand. */
#include "cavern.h"

#define BREATH_SECONDS 9.0f
#define BOMB_SECONDS 1.0f
#define SHORT_JUMP 0.5f /* the share of its speed that a jump keeps when the key is let go */

TP_COMPONENT(Hero, TP_FIELD(breath, .initial = 1, .min = 0, .max = 1),
             TP_FIELD(bomb_wait, .unit = "s"), TP_FIELD(aim, .min = -1, .max = 1),
             TP_FIELD(is_jumping), TP_FIELD(was_swimming));

static bool is_busy(TpGame *game, TpEntity self)
{
    const char *state = tp_animator_state(game, self);
    return strcmp(state, "dig") == 0 || strcmp(state, "throw") == 0 || strcmp(state, "hurt") == 0;
}

static void steer(TpGame *game, TpEntity self, Hero *hero, CharacterController *legs)
{
    legs->move =
        (TpVec2){tp_action_axis(game, "left", "right"), tp_action_axis(game, "down", "up")};
    legs->plough = tp_action_down(game, "plough");
    legs->jump = tp_action_pressed(game, "jump");
    face(game, self, legs->move.x);

    if (legs->jump && legs->on_ground)
        tp_play_sound(game, "jump", 0.4f);
    if (hero->is_jumping && !tp_action_down(game, "jump") && legs->velocity.y > 0)
        legs->velocity.y *= SHORT_JUMP;
    hero->is_jumping = tp_action_down(game, "jump");
}

static void use_tools(TpGame *game, TpEntity self, Hero *hero, float dt)
{
    hero->bomb_wait = fmaxf(hero->bomb_wait - dt, 0);
    if (is_busy(game, self))
        return;
    hero->aim = roundf(tp_action_axis(game, "down", "up"));
    if (tp_action_down(game, "bomb") && hero->bomb_wait == 0) {
        tp_animator_trigger(game, self, "throw");
        hero->bomb_wait = BOMB_SECONDS;
    } else if (tp_action_down(game, "dig")) {
        tp_animator_trigger(game, self, "dig");
    }
}

/* The drops are the pool's own cells. */
static void splash(TpGame *game, TpVec2 place)
{
    for (int side = -1; side <= 1; side += 2) {
        TpVec2 beside = {place.x + 5.0f * side, place.y - 1};
        tp_throw_cells(game, (TpSandStroke){beside, beside, 2.5f}, (TpVec2){35.0f * side, 150});
    }
    tp_play_sound(game, "splash", 0.6f);
}

static void breathe(TpGame *game, TpEntity self, Hero *hero, float dt)
{
    TpVec2 place = place_of(game, self);
    bool is_under = tp_cell(game, (int)place.x, (int)place.y + 7).flags & TP_CELL_LIQUID;
    hero->breath = CLAMP(hero->breath + (is_under ? -dt / BREATH_SECONDS : dt), 0, 1);
    if (hero->breath == 0)
        tp_emit(game, "hurt", .target = self, .number = 1, .point = place);
    tp_get(game, tp_find_name(game, "Bubbles"), ParticleEmitter)->emitting = is_under;
}

static void animate(TpGame *game, TpEntity self, const CharacterController *legs)
{
    tp_animator_set_bool(game, self, "running", fabsf(legs->velocity.x) > 10);
    tp_animator_set_bool(game, self, "rising", legs->velocity.y > 0);
    tp_animator_set_bool(game, self, "grounded", legs->on_ground || legs->is_buried);
    tp_animator_set_bool(game, self, "swimming", legs->is_swimming);
    tp_animator_set_bool(game, self, "ploughing", legs->is_ploughing);
}

static void live(TpGame *game, TpEntity self, Hero *hero, float dt)
{
    CharacterController *legs = tp_get(game, self, CharacterController);
    if (tp_single(game, Journey)->seconds > 0) {
        legs->move = (TpVec2){0};
        tp_animator_set_bool(game, self, "won", true);
        return;
    }
    steer(game, self, hero, legs);
    use_tools(game, self, hero, dt);
    breathe(game, self, hero, dt);
    if (legs->is_swimming && !hero->was_swimming && legs->velocity.y < -60)
        splash(game, place_of(game, self));
    hero->was_swimming = legs->is_swimming;
    animate(game, self, legs);
}

static void hear(TpGame *game, TpEntity self, Hero *hero, const TpEvent *event)
{
    if (event->target != self)
        return;
    if (tp_event_is(event, "strike")) {
        swing_pick(game, self, hero->aim);
    } else if (tp_event_is(event, "release")) {
        throw_bomb(game, self, hero->aim);
    } else if (tp_event_is(event, "footstep")) {
        tp_play_sound(game, "step", 0.2f, .pitch = tp_random(game, 0.8f, 1.2f));
        tp_get(game, tp_find_name(game, "Dust"), ParticleEmitter)->pending += 2;
    } else if (tp_event_is(event, "shove")) {
        tp_play_sound(game, "sand", 0.4f);
    } else if (tp_event_is(event, "wounded")) {
        tp_animator_trigger(game, self, "hurt");
        tp_play_sound(game, "hurt", 0.7f);
        shake_camera(game, 3);
    }
}

TP_SCRIPT(Hero, .fixed_update = live, .event = hear);

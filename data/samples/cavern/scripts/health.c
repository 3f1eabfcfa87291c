/* Wounds. Fire, lava and blasts hurt the hero and the enemies alike, and nothing marks them as
 * harmful: a cell hurts because it is hot. */
#include "cavern.h"

#define SCALDING 600     /* °C */
#define HOT_CELLS 4      /* within a creature, that burn it */
#define DEADLY_LAVA 20   /* cells */
#define BLAST_REACH 0.8f /* of its radius */
#define RECOIL ((TpVec2){110, 130})

TP_COMPONENT(Health, TP_FIELD(hearts, .initial = 1, .min = 0),
             TP_FIELD(most, .initial = 1, .min = 1),
             TP_FIELD(recovery, .initial = 0.25, .min = 0, .unit = "s"),
             TP_FIELD(recovering, .min = 0, .unit = "s"), TP_FIELD(is_fireproof),
             TP_FIELD(remains, .asset = "prefab", .initial_text = "prefabs/puff.json"));

static void die(TpGame *game, TpEntity self, const Health *health)
{
    TpVec2 place = place_of(game, self);
    tp_spawn_prefab(game, tp_text_string(game, health->remains), place);
    tp_play_sound_at(game, place, "squash", 0.7f);
    tp_emit(game, "died", .target = self);
    tp_destroy(game, self);
}

static void wound(TpGame *game, TpEntity self, Health *health, int hearts, TpVec2 from)
{
    if (health->recovering > 0 || health->hearts == 0)
        return;
    health->hearts = MAX(health->hearts - hearts, 0);
    health->recovering = health->recovery;
    if (health->hearts == 0) {
        die(game, self, health);
        return;
    }
    CharacterController *legs = tp_get(game, self, CharacterController);
    if (legs)
        legs->velocity = (TpVec2){copysignf(RECOIL.x, place_of(game, self).x - from.x), RECOIL.y};
    tp_emit(game, "wounded", .target = self);
}

static void feel_heat(TpGame *game, TpEntity self, Health *health)
{
    TpRect box = box_of(game, self);
    int hot = 0;
    int molten = 0;
    for (int y = (int)ceilf(box.y); y < box.y + box.height; y++) {
        for (int x = (int)box.x; x < box.x + box.width; x++) {
            if (tp_cell_temperature(game, x, y) < SCALDING)
                continue;
            hot++;
            molten += (tp_cell(game, x, y).flags & TP_CELL_LIQUID) != 0;
        }
    }
    if (molten >= DEADLY_LAVA)
        health->recovering = 0;
    if (hot >= HOT_CELLS)
        wound(game, self, health, molten >= DEADLY_LAVA ? health->hearts : 1, place_of(game, self));
}

static void feel_blasts(TpGame *game, TpEntity self, Health *health)
{
    size_t count;
    const TpSandBlast *blasts = tp_blasts(game, &count);
    for (size_t i = 0; i < count; i++) {
        if (tp_vec2_distance(blasts[i].center, place_of(game, self)) <
            BLAST_REACH * blasts[i].radius)
            wound(game, self, health, 2, blasts[i].center);
    }
}

static void endure(TpGame *game, TpEntity self, Health *health, float dt)
{
    health->recovering = fmaxf(health->recovering - dt, 0);
    bool blinks = fmodf(health->recovering, 0.14f) > 0.07f;
    tp_get(game, self, Sprite)->color.a = blinks ? 80 : 255;
    feel_blasts(game, self, health);
    if (!health->is_fireproof)
        feel_heat(game, self, health);
}

static void hear(TpGame *game, TpEntity self, Health *health, const TpEvent *event)
{
    if (tp_event_is(event, "hurt") && event->target == self)
        wound(game, self, health, (int)event->number, event->point);
}

TP_SCRIPT(Health, .fixed_update = endure, .event = hear);

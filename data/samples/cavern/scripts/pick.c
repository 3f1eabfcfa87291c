/* One swing of the pick hurts an enemy, or else cuts a crate in two, or else digs. */
#include "cavern.h"

#define REACH 15.0f
#define STRENGTH 8.0f /* more than the hardness of loam, and less than that of shale or wood */
#define LONGEST_CUT 24
#define PARTING_SPEED 70.0f

static bool hit_enemies(TpGame *game, TpVec2 hand, TpVec2 way)
{
    TpEntity found[8];
    TpFilter enemies = {.mask = LAYER_ENEMY, .with_triggers = true};
    uint32_t count = tp_overlap_circle(game, tp_vec2_add_scaled(hand, way, 9), 11, &enemies, found,
                                       G_N_ELEMENTS(found));
    for (uint32_t i = 0; i < MIN(count, G_N_ELEMENTS(found)); i++)
        tp_emit(game, "hurt", .target = found[i], .number = 1, .point = hand);
    return count > 0;
}

/* Halfway between where a line enters a body and where it leaves. */
static TpVec2 middle_of(TpGame *game, TpEntity body, TpVec2 entry, TpVec2 way)
{
    int depth = 1;
    while (depth < LONGEST_CUT &&
           tp_pixel_body_at(game, tp_vec2_add_scaled(entry, way, depth + 1.0f)) == body)
        depth++;
    return tp_vec2_add_scaled(entry, way, depth / 2.0f);
}

static void knock(TpGame *game, TpEntity piece, TpVec2 way)
{
    RigidBody *rigid = tp_get(game, piece, RigidBody);
    if (rigid) {
        rigid->velocity = (TpVec2){way.x * PARTING_SPEED, PARTING_SPEED};
        rigid->angular_velocity = -way.x * 200;
    }
}

static bool cut_crate(TpGame *game, TpVec2 hand, TpVec2 way)
{
    TpRayHit hit;
    TpFilter crates = {.mask = LAYER_SOLID, .without_terrain = true};
    if (!tp_cast_circle(game, hand, tp_vec2_add_scaled(hand, way, REACH - 3), 3, &crates, &hit) ||
        !tp_has(game, hit.entity, PixelBody))
        return false;
    TpVec2 middle = middle_of(game, hit.entity, hit.point, way);
    TpVec2 blade = tp_vec2_scale(tp_vec2_rotate(way, tp_random(game, 70, 110)), LONGEST_CUT);
    tp_carve(game, hit.entity,
             (TpSandStroke){tp_vec2_subtract(middle, blade), tp_vec2_add(middle, blade), 1});
    knock(game, tp_pixel_body_at(game, tp_vec2_add_scaled(middle, way, 3)), way);
    tp_spawn_prefab(game, "prefabs/chips.json", middle);
    tp_play_sound(game, "chop", 0.8f);
    shake_camera(game, 1.5f);
    return true;
}

/* The hole is a little larger than the hero, and level with the feet unless it is aimed. */
static void dig(TpGame *game, TpVec2 hand, TpVec2 way)
{
    TpVec2 start = {hand.x, hand.y + 1.5f};
    TpSandStroke hole = {start, tp_vec2_add_scaled(start, way, 7), 9.5f};
    TpSandHit hit;
    TpSandFilter ground = {.with = TP_CELL_SOLID | TP_CELL_POWDER};
    tp_dig_cells(game, hole, STRENGTH, TP_CELL_LIQUID | TP_CELL_GAS);
    if (!tp_cast_cell_ray(game, hand, tp_vec2_add_scaled(hand, way, REACH), &ground, &hit)) {
        tp_play_sound(game, "swing", 0.4f);
        return;
    }
    bool gives_way = tp_material(game, hit.cell.material).hardness < STRENGTH;
    tp_spawn_prefab(game, gives_way ? "prefabs/chips.json" : "prefabs/sparks.json", hit.point);
    tp_play_sound(game, gives_way ? "dig" : "clink", 0.6f, .pitch = tp_random(game, 0.9f, 1.1f));
    shake_camera(game, 1);
}

void swing_pick(TpGame *game, TpEntity hero, float aim)
{
    /* Walking slants a swing that is aimed, which digs a ramp. */
    bool walks = tp_get(game, hero, CharacterController)->move.x != 0;
    TpVec2 way = tp_vec2_normalize((TpVec2){aim == 0 || walks ? facing_of(game, hero) : 0, aim});
    TpVec2 hand = place_of(game, hero);
    if (!hit_enemies(game, hand, way) && !cut_crate(game, hand, way))
        dig(game, hand, way);
}

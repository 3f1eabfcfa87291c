/* What the scripts of Cavern share. */
#pragma once

#include <tephra/tephra.h>

#define TITLE_SCENE "scenes/title.json"
#define CAVE_SCENE "scenes/cave.json"
#define SLOT "journey"

/* Collider layers, as the prefabs use them. */
enum {
    LAYER_SOLID = 1 << 0, /* the cells and the crates */
    LAYER_HERO = 1 << 1,
    LAYER_ENEMY = 1 << 2,
};

/* What can be hurt: by the event "hurt", whose number is the hearts that it costs and whose point
 * is where it came from. With no heart left, it sends "died" and is destroyed. */
typedef struct {
    int hearts;
    int most;
    float recovery; /* seconds after a wound in which nothing hurts */
    float recovering;
    bool is_fireproof;
    TpText remains; /* a prefab */
} Health;

typedef struct {
    float breath;    /* 1 to 0 */
    float bomb_wait; /* seconds until there is another bomb */
    float aim;       /* -1 is down and 1 is up, as the present swing or throw began */
    bool is_jumping; /* and letting go would cut the jump short */
    bool was_swimming;
} Hero;

/* How the player is getting on. There is one, on the cave. */
typedef struct {
    int gems;
    int all_gems;
    double seconds; /* that it took; 0 until it is won */
} Journey;

TP_EXTERN_TYPE(Health);
TP_EXTERN_TYPE(Hero);
TP_EXTERN_TYPE(Journey);

static inline TpVec2 place_of(TpGame *game, TpEntity entity)
{
    return tp_world_transform(game, entity).position;
}

/* 1 for right and -1 for left. A creature turns round with all that it carries. */
static inline float facing_of(TpGame *game, TpEntity entity)
{
    return tp_get(game, entity, Transform)->scale.x;
}

static inline void face(TpGame *game, TpEntity entity, float way)
{
    if (way != 0)
        tp_get(game, entity, Transform)->scale.x = copysignf(1, way);
}

/* The upright box of the entity's Collider. */
static inline TpRect box_of(TpGame *game, TpEntity entity)
{
    TpVec2 place = place_of(game, entity);
    TpVec2 size = tp_get(game, entity, Collider)->size;
    return (TpRect){place.x - size.x / 2, place.y - size.y / 2, size.x, size.y};
}

static inline void shake_camera(TpGame *game, float distance)
{
    Camera *camera = tp_get(game, tp_find_type(game, TP_ID(Camera)), Camera);
    camera->shake = fmaxf(camera->shake, distance);
}

/* pick.c and bombs.c */
void swing_pick(TpGame *game, TpEntity hero, float aim);
void throw_bomb(TpGame *game, TpEntity hero, float aim);

/* hud.c: an empty text shows none. */
void show_hint(TpGame *game, const char *text);

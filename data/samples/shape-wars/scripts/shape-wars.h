/* What the scripts share. */
#pragma once

#include <tephra/tephra.h>

#define RULES "data/rules.json"

/* From the middle of the arena to its walls. */
#define HALF_WIDTH 640
#define HALF_HEIGHT 360

/* A kind of shape, as the rules describe it. */
typedef struct {
    uint8_t sides;
    TpColor color;
    float radius;
    float collision_radius;
    float speed;
    float spin;
    float life; /* seconds, for those that fade */
    int score;
} Kind;

typedef struct {
    int score;
} Enemy;

typedef struct {
} Bullet;

typedef struct {
    float speed;
    float until_loaded; /* seconds */
} Player;

typedef struct {
    int score;
    bool is_over;
} Round;

TP_EXTERN_TYPE(Enemy);
TP_EXTERN_TYPE(Bullet);
TP_EXTERN_TYPE(Player);
TP_EXTERN_TYPE(Round);

Kind read_kind(TpGame *game, const char *key);

/* Gives an instance of prefabs/shape.json the looks and the size of a kind. */
void dress(TpGame *game, TpEntity shape, const Kind *kind);

/* A new shape that flies off at an angle, in degrees; 0 if the prefab has a mistake. */
TpEntity launch(TpGame *game, const char *prefab, const Kind *kind, TpVec2 from, float angle);

/* Throws sparks in a shape's colour, and shakes the camera. */
void shatter(TpGame *game, TpEntity shape, unsigned sparks);

/* What the scripts share. */
#pragma once

#include <tephra/tephra.h>

#define HALF_WIDTH 160
#define SKY 104 /* just out of sight */
#define GROUND (-70)

typedef struct {
    float speed;
    float grip;
} Player;

typedef struct {
    float first_interval;
    float first_speed;
    float doubling;

    float survived;
    float until_spawn;
    int score;
    int attempt;
    bool is_record;
} Manager;

TP_EXTERN_TYPE(Player);
TP_EXTERN_TYPE(Manager);

static inline void shake(TpGame *game, float distance)
{
    Camera *camera = tp_get(game, tp_find_type(game, TP_ID(Camera)), Camera);
    camera->shake = fmaxf(camera->shake, distance);
}

/* A cloud that drifts out at the left comes back at the right. */
#include "dodge.h"

TP_TAG(Cloud);

static void wrap(TpGame *game, TpEntity self, Cloud *cloud, float dt)
{
    float *x = &tp_get(game, self, Transform)->position.x;
    float edge = HALF_WIDTH + tp_get(game, self, Sprite)->size.x / 2;
    if (*x < -edge)
        *x = edge;
}

TP_SCRIPT(Cloud, .fixed_update = wrap);

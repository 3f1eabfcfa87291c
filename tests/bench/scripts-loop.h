/* The loop that bench-scripts times. It is compiled into the benchmark, and into a script. */
#pragma once

#include <tephra/tephra.h>

static inline void drift(TpGame *game, float dt)
{
    for (TpRows rows = tp_query(game, .with = {TP_ID(Transform)}); tp_rows_next(&rows);) {
        Transform *transforms = tp_column(&rows, Transform);
        for (uint32_t i = 0; i < rows.count; i++) {
            transforms[i].position.x += transforms[i].scale.x * dt;
            transforms[i].position.y += transforms[i].scale.y * dt;
        }
    }
}

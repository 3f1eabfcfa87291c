/* The physics benchmark's scenes as plain data, so that Tephra and bare Box2D get the same. */
#pragma once

#include <tephra/values.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BENCH_FRICTION 0.4f

typedef struct {
    TpVec2 position;
    TpVec2 size;
    TpVec2 velocity;
    bool is_static;
} BenchBox;

typedef struct {
    const BenchBox *boxes;
    uint32_t count;
    TpVec2 gravity;
    float bounciness;
    bool fixed_rotation;
    float drag;
} BenchScene;

/* Box2D called directly, with its defaults and its manual's 8 and 3 iterations. */
typedef struct BareWorld BareWorld;

BareWorld *bare_new(const BenchScene *scene, bool continuous);
void bare_free(BareWorld *world);
void bare_step(BareWorld *world);
TpVec2 bare_position(const BareWorld *world, uint32_t box);
bool bare_is_asleep(const BareWorld *world, uint32_t box);

#ifdef __cplusplus
}
#endif

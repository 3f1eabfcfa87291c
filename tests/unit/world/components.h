/* Components and a fixture for the tests of the world. */
#pragma once

#include <tephra/transform.h>

typedef struct {
    int32_t points;
} Health;

typedef struct {
    TpVec2 linear;
} Motion;

typedef struct {
    uint8_t bytes[3];
} Odd;

typedef struct {
    uint32_t words[1500];
} Large;

typedef struct {
    TpText caption;
    TpList lines;
    TpEntity target;
} Label;

typedef struct {
} Enemy;

TP_EXTERN_TYPE(Health);
TP_EXTERN_TYPE(Motion);
TP_EXTERN_TYPE(Odd);
TP_EXTERN_TYPE(Large);
TP_EXTERN_TYPE(Label);
TP_EXTERN_TYPE(Enemy);

/* An empty world in a store of its own, which is checked and freed with it. */
typedef TpWorld TestWorld;

TestWorld *test_world_new(size_t capacity);
void test_world_check(const TpWorld *world);
void test_world_free(TestWorld *world);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestWorld, test_world_free)

/* Runs the present test again in a child, which must abort with a message that fits `pattern`.
 * Returns true in that child. */
bool test_must_abort(const char *pattern);

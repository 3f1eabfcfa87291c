/* Runs a test once on each graphics back end, as /gl/PATH and /vulkan/PATH. The drivers' checks are
 * on, Vulkan's for synchronisation too, and any finding fails the test. In a meson.build, depend on
 * `devices`. */
#pragma once

#include "rhi/rhi.h"

/* As g_test_add(), with NULL for its data. */
/* NOLINTBEGIN(bugprone-macro-parentheses): Fixture is a type */
#define ADD_ON_BOTH(path, Fixture, set_up, test, tear_down)                          \
    do {                                                                             \
        void (*const steps[])(Fixture *, const void *) = {set_up, test, tear_down};  \
        add_fixture_on_both(path, sizeof(Fixture), (GTestFixtureFunc)steps[0],       \
                            (GTestFixtureFunc)steps[1], (GTestFixtureFunc)steps[2]); \
    } while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

void add_fixture_on_both(const char *path, size_t size, GTestFixtureFunc set_up,
                         GTestFixtureFunc test, GTestFixtureFunc tear_down);

/* As g_test_add_func(). */
void add_on_both(const char *path, void (*test)(void));

/* Those of the test that is running; OpenGL's in a test that was added in another way. */
TpBackend current_backend(void);
TpDevice *current_device(void);

/* For a test that compares the two. Each is headless, and is made on first use. */
TpDevice *device_of(TpBackend backend);

/* g_test_run(), and then frees the devices. */
int run_device_tests(void);

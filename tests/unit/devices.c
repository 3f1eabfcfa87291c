#include "devices.h"

#include "rhi/surface.h"

#define BACKENDS 2

typedef struct {
    TpBackend backend;
    GTestFixtureFunc set_up, test, tear_down;
    void (*plain)(void);
} Case;

static TpDevice *devices[BACKENDS];
static TpBackend current;
static GSList *cases;

TpBackend current_backend(void)
{
    return current;
}

TpDevice *current_device(void)
{
    return device_of(current);
}

TpDevice *device_of(TpBackend backend)
{
    if (devices[backend])
        return devices[backend];
    /* G_TEST_OPTION_ISOLATE_DIRS hides the system's folders, where Vulkan's drivers are listed, and
     * leaves Mesa no place for its cache. */
    if (g_strcmp0(g_getenv("XDG_DATA_DIRS"), "/dev/null") == 0) {
        g_unsetenv("XDG_DATA_DIRS");
        g_unsetenv("XDG_CONFIG_DIRS");
        g_setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    }
    g_autoptr(GError) error = NULL;
    devices[backend] = tp_device_new(backend, &(TpSurface){.debug = true}, &error);
    g_assert_no_error(error);
    return devices[backend];
}

static void set_up_case(void *fixture, const void *data)
{
    const Case *each = data;
    current = each->backend;
    if (each->set_up)
        each->set_up(fixture, NULL);
}

static void run_case(void *fixture, const void *data)
{
    const Case *each = data;
    if (each->plain)
        each->plain();
    else
        each->test(fixture, NULL);
}

static void tear_down_case(void *fixture, const void *data)
{
    const Case *each = data;
    if (each->tear_down)
        each->tear_down(fixture, NULL);
    current = TP_BACKEND_GL;
}

static void add_cases(const char *path, size_t size, Case each)
{
    for (each.backend = 0; each.backend < BACKENDS; each.backend++) {
        g_autofree char *full = g_strconcat("/", tp_backend_name(each.backend), path, NULL);
        cases = g_slist_prepend(cases, g_memdup2(&each, sizeof each));
        g_test_add_vtable(full, size, cases->data, set_up_case, run_case, tear_down_case);
    }
}

void add_fixture_on_both(const char *path, size_t size, GTestFixtureFunc set_up,
                         GTestFixtureFunc test, GTestFixtureFunc tear_down)
{
    add_cases(path, size, (Case){.set_up = set_up, .test = test, .tear_down = tear_down});
}

void add_on_both(const char *path, void (*test)(void))
{
    add_cases(path, 0, (Case){.plain = test});
}

int run_device_tests(void)
{
    int result = g_test_run();
    for (int i = 0; i < BACKENDS; i++)
        g_clear_pointer(&devices[i], tp_device_free);
    g_slist_free_full(g_steal_pointer(&cases), g_free);
    return result;
}

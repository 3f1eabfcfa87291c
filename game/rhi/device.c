/* Choosing a back end, and what concerns a device as a whole: errors, loss, fences and presenting.
 */
#include "rhi/backend.h"

static const struct {
    const char *name;
    const char *title;
    const TpBackendTable *table;
} backends[] = {
    [TP_BACKEND_GL] = {"gl", "OpenGL", &tp_gl_backend},
    [TP_BACKEND_VULKAN] = {"vulkan", "Vulkan", &tp_vulkan_backend},
};

static const char *const error_names[] = {
    [TP_RHI_ERROR_EMPTY] = "empty",
    [TP_RHI_ERROR_TOO_LARGE] = "too-large",
    [TP_RHI_ERROR_OUT_OF_RANGE] = "out-of-range",
    [TP_RHI_ERROR_MISALIGNED] = "misaligned",
    [TP_RHI_ERROR_OVERLAP] = "overlap",
    [TP_RHI_ERROR_USAGE] = "usage",
    [TP_RHI_ERROR_SHADER] = "shader",
    [TP_RHI_ERROR_PASS] = "pass",
    [TP_RHI_ERROR_PIPELINE] = "pipeline",
    [TP_RHI_ERROR_BINDING] = "binding",
    [TP_RHI_ERROR_PUSH] = "push",
    [TP_RHI_ERROR_BARRIER] = "barrier",
    [TP_RHI_ERROR_EVENT] = "event",
    [TP_RHI_ERROR_SEMAPHORE] = "semaphore",
    [TP_RHI_ERROR_DEADLOCK] = "deadlock",
    [TP_RHI_ERROR_TIMESTAMP] = "timestamp",
    [TP_RHI_ERROR_UNSUPPORTED] = "unsupported",
    [TP_RHI_ERROR_OUT_OF_MEMORY] = "out-of-memory",
    [TP_RHI_ERROR_DEVICE] = "device",
    [TP_RHI_ERROR_LOST] = "lost",
};

GQuark tp_rhi_error_quark(void)
{
    return g_quark_from_static_string("tp-rhi-error");
}

bool tp_rhi_fail(GError **error, TpRhiErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(error, TP_RHI_ERROR, code, "%s [rhi-%s]", message, error_names[code]);
    return false;
}

bool tp_backend_parse(const char *name, TpBackend *backend, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(backends); i++) {
        if (g_ascii_strcasecmp(name, backends[i].name) == 0) {
            *backend = i;
            return true;
        }
    }
    return tp_fail(error, TP_ERROR_INVALID, "there is no back end '%s'; choose gl or vulkan", name);
}

const char *tp_backend_name(TpBackend backend)
{
    return backends[backend].name;
}

const char *tp_backend_title(TpBackend backend)
{
    return backends[backend].title;
}

uint32_t tp_backend_prepare_window(TpBackend backend)
{
    return backends[backend].table->prepare_window();
}

TpDevice *tp_device_open(const TpBackendTable *backend, const TpSurface *surface, GError **error)
{
    g_autofree TpDevice *device = g_new0(TpDevice, 1);
    device->backend = backend;
    device->surface = *surface;
    if (!backend->open(device, error)) {
        g_clear_error(&device->lost);
        return NULL;
    }
    device->computes = g_hash_table_new_full(NULL, NULL, NULL, tp_object_unref);
    return g_steal_pointer(&device);
}

TpDevice *tp_device_new(TpBackend backend, const TpSurface *surface, GError **error)
{
    g_assert(backend < G_N_ELEMENTS(backends));
    TpDevice *device = tp_device_open(backends[backend].table, surface, error);
    if (device)
        device->info.backend = backends[backend].name;
    return device;
}

void tp_device_free(TpDevice *device)
{
    if (!device)
        return;
    while (device->waiting.length > 0)
        tp_commands_free(g_queue_pop_head(&device->waiting));
    tp_timings_clear(device);
    g_hash_table_unref(device->computes);
    if (device->object_count > 0)
        g_error("%u graphics resources outlive their device", device->object_count);
    device->backend->close(device);
    g_clear_error(&device->lost);
    g_free(device);
}

const TpDeviceInfo *tp_device_info(const TpDevice *device)
{
    return &device->info;
}

/* Loss */

const GError *tp_device_lost(const TpDevice *device)
{
    return device->lost;
}

void tp_device_lose(TpDevice *device, const char *reason)
{
    if (!device->lost)
        tp_rhi_fail(&device->lost, TP_RHI_ERROR_LOST, "the graphics device was lost: %s", reason);
}

bool tp_device_check(const TpDevice *device, GError **error)
{
    if (device->lost)
        g_propagate_error(error, g_error_copy(device->lost));
    return !device->lost;
}

bool tp_device_fail_lost(TpDevice *device, const char *reason, GError **error)
{
    tp_device_lose(device, reason);
    return tp_device_check(device, error);
}

/* Fences */

static bool check_started(const TpDevice *device, TpFence fence, GError **error)
{
    return tp_device_check(device, error) &&
           (fence <= device->started ||
            tp_rhi_fail(error, TP_RHI_ERROR_DEADLOCK,
                        "submission %" G_GUINT64_FORMAT " waits for a semaphore, which must be "
                        "signalled first",
                        device->started + 1));
}

bool tp_device_reached(TpDevice *device, TpFence fence)
{
    g_assert(fence <= device->submitted);
    /* A lost device reaches nothing more, and the next wait says why. */
    if (fence > device->reached && !device->lost)
        device->backend->wait(device, MIN(fence, device->started), false, NULL);
    return fence <= device->reached;
}

bool tp_device_wait(TpDevice *device, TpFence fence, GError **error)
{
    g_assert(fence <= device->submitted);
    return check_started(device, fence, error) &&
           (fence <= device->reached || device->backend->wait(device, fence, true, error));
}

/* The window */

bool tp_device_present(TpDevice *device, TpTexture *target, GError **error)
{
    if (!device->surface.window)
        return tp_rhi_fail(error, TP_RHI_ERROR_USAGE, "the device has no window to present in");
    if (!(target->usage & TP_TEXTURE_TARGET) || tp_texture_starts_unknown(target))
        return tp_rhi_fail(error, TP_RHI_ERROR_USAGE, "'%s' is presented, but is not a target",
                           target->object.label);
    if (!check_started(device, device->submitted, error))
        return false;
    bool shown = device->backend->present(device, target, device->started + 1, error);
    device->submitted = device->started;

    TpFence oldest = device->frames[0];
    for (unsigned i = 1; i < TP_FRAMES_IN_FLIGHT; i++)
        device->frames[i - 1] = device->frames[i];
    device->frames[TP_FRAMES_IN_FLIGHT - 1] = device->started;
    return shown && tp_device_wait(device, oldest, error);
}

/* Choosing a back end, and what concerns a device as a whole: errors, fences and presenting. */
#include "rhi/backend.h"

static const struct {
    const char *name;
    const char *title;
    const TpBackendTable *table; /* NULL if this build lacks it */
} backends[] = {
    [TP_BACKEND_GL] = {"gl", "OpenGL", &tp_gl_backend},
    [TP_BACKEND_VULKAN] = {"vulkan", "Vulkan", NULL},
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
    [TP_RHI_ERROR_OUT_OF_MEMORY] = "out-of-memory",
    [TP_RHI_ERROR_DEVICE] = "device",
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

bool tp_backend_check(TpBackend backend, GError **error)
{
    g_assert(backend < G_N_ELEMENTS(backends));
    if (backends[backend].table)
        return true;
    return tp_fail(error, TP_ERROR_UNAVAILABLE, "this build has no %s back end; use --backend gl",
                   backends[backend].title);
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
    return backend->open(device, error) ? g_steal_pointer(&device) : NULL;
}

TpDevice *tp_device_new(TpBackend backend, const TpSurface *surface, GError **error)
{
    if (!tp_backend_check(backend, error))
        return NULL;
    TpDevice *device = tp_device_open(backends[backend].table, surface, error);
    if (device)
        device->info.backend = backends[backend].name;
    return device;
}

void tp_device_free(TpDevice *device)
{
    if (!device)
        return;
    if (device->object_count > 0)
        g_error("%u graphics resources outlive their device", device->object_count);
    device->backend->close(device);
    g_free(device);
}

const TpDeviceInfo *tp_device_info(const TpDevice *device)
{
    return &device->info;
}

bool tp_device_present(TpDevice *device, TpTexture *target, GError **error)
{
    if (!device->surface.window)
        return tp_rhi_fail(error, TP_RHI_ERROR_USAGE, "the device has no window to present in");
    if (!(target->usage & TP_TEXTURE_TARGET))
        return tp_rhi_fail(error, TP_RHI_ERROR_USAGE, "'%s' is presented, but is not a target",
                           target->object.label);
    return device->backend->present(device, target, error);
}

bool tp_device_reached(TpDevice *device, TpFence fence)
{
    g_assert(fence <= device->submitted);
    /* A failed device reaches nothing, and the next wait says why. */
    if (fence > device->reached)
        device->backend->wait(device, fence, false, NULL);
    return fence <= device->reached;
}

bool tp_device_wait(TpDevice *device, TpFence fence, GError **error)
{
    g_assert(fence <= device->submitted);
    return fence <= device->reached || device->backend->wait(device, fence, true, error);
}

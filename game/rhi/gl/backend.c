/* The OpenGL device: its limits, fences and window. OpenGL's first row is the one at clip y = -1,
 * as in Vulkan, so nothing is flipped until a picture reaches the window, whose rows run upwards.
 */
#include "rhi/gl/gl.h"

#include <string.h>

/* After a reset, fences count as signalled and reads give rubbish, so each is followed by this. */
static bool check_reset(TpDevice *device, GError **error)
{
    const TpGlDevice *gl = device->native;
    GLenum status = gl->reports_resets ? glGetGraphicsResetStatusARB() : GL_NO_ERROR;
    if (status == GL_NO_ERROR)
        return true;
    return tp_device_fail_lost(device,
                               status == GL_GUILTY_CONTEXT_RESET
                                   ? "the driver reset it, because of this program's work"
                                   : "the driver reset it",
                               error);
}

bool tp_gl_check(TpDevice *device, const char *subject, GError **error)
{
    GLenum code = glGetError();
    if (!check_reset(device, error))
        return false;
    if (code == GL_CONTEXT_LOST)
        return tp_device_fail_lost(device, "the driver reset it", error);
    if (code == GL_NO_ERROR)
        return true;
    if (code == GL_OUT_OF_MEMORY)
        return tp_rhi_fail(error, TP_RHI_ERROR_OUT_OF_MEMORY,
                           "the graphics device has no room for '%s'", subject);
    return tp_rhi_fail(error, TP_RHI_ERROR_DEVICE, "OpenGL reports error 0x%04x for '%s'", code,
                       subject);
}

static uint64_t limit(GLenum name)
{
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return value;
}

static bool is_software(const char *renderer)
{
    return strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe") ||
           strstr(renderer, "SwiftShader") || strstr(renderer, "Microsoft Basic Render");
}

static TpDeviceInfo describe(void)
{
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    GLint clock_bits = 0;
    glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, &clock_bits);
    TpDeviceInfo info = {
        .name = renderer,
        .software = is_software(renderer),
        .compute = limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS) > 0,
        .timestamps = clock_bits > 0,
        .max_texture_size = limit(GL_MAX_TEXTURE_SIZE),
        .max_storage_size = limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE),
        .max_uniform_size = limit(GL_MAX_UNIFORM_BLOCK_SIZE),
        .binding_alignment = MAX(limit(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT),
                                 limit(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT)),
        .max_group_invocations = limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS),
        .max_shared_memory = limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE),
    };
    for (GLuint axis = 0; axis < 3; axis++)
        glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, (GLint *)&info.max_groups[axis]);
    return info;
}

static void GLAPIENTRY report_finding(GLenum source, GLenum type, GLuint id, GLenum severity,
                                      GLsizei length, const GLchar *message, const void *unused)
{
    /* What the shader compiler says comes back as an error of its own. */
    if (source != GL_DEBUG_SOURCE_SHADER_COMPILER &&
        (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR))
        g_critical("OpenGL: %s", message);
}

static bool open_device(TpDevice *device, GError **error)
{
    TpGlContext *context = tp_gl_context_new(&device->surface, error);
    if (!context)
        return false;
    TpGlDevice *gl = g_new0(TpGlDevice, 1);
    gl->context = context;
    gl->driver = g_strdup_printf("%s %s", glGetString(GL_VENDOR), glGetString(GL_VERSION));
    gl->reports_resets = epoxy_has_gl_extension("GL_ARB_robustness");
    if (device->surface.debug) {
        glDebugMessageCallback(report_finding, NULL);
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    }
    glGenBuffers(1, &gl->push_buffer);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glDisable(GL_DITHER);
    glDepthFunc(GL_LEQUAL);
    glFrontFace(GL_CW); /* anticlockwise in a picture, whose rows run down */
    device->native = gl;
    device->info = describe();
    return true;
}

static bool wait_for(TpDevice *device, TpFence fence, bool block, GError **error)
{
    TpGlDevice *gl = device->native;
    while (device->reached < fence) {
        GLsync *next = &gl->fences[(device->reached + 1) % TP_GL_MAX_FENCES];
        GLenum result = glClientWaitSync(*next, 0, block ? UINT64_C(1000000000) : 0);
        if (result == GL_WAIT_FAILED)
            return tp_device_fail_lost(device, "it stopped answering", error);
        if (!check_reset(device, error))
            return false;
        if (result != GL_TIMEOUT_EXPIRED) {
            glDeleteSync(g_steal_pointer(next));
            device->reached++;
        } else if (!block) {
            break;
        }
    }
    return true;
}

static void close_device(TpDevice *device)
{
    TpGlDevice *gl = device->native;
    wait_for(device, device->started, true, NULL);
    glDeleteBuffers(1, &gl->push_buffer);
    tp_gl_context_free(gl->context);
    g_free(gl->driver);
    g_free(gl);
}

static bool make_room(TpDevice *device, TpFence fence, GError **error)
{
    /* Polling lets go of old fences, which may hold on to a driver's memory. */
    return wait_for(device, fence - 1, false, error) &&
           (fence <= TP_GL_MAX_FENCES || wait_for(device, fence - TP_GL_MAX_FENCES, true, error));
}

static void place_fence(TpDevice *device, TpFence fence)
{
    TpGlDevice *gl = device->native;
    gl->fences[fence % TP_GL_MAX_FENCES] = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    device->started = fence;
}

static bool submit(TpDevice *device, const TpCommandList *list, TpFence fence, GError **error)
{
    if (!make_room(device, fence, error))
        return false;
    tp_gl_execute(device->native, list);
    place_fence(device, fence);
    return tp_gl_check(device, "a submission", error);
}

static bool read_buffer(TpBuffer *buffer, size_t offset, size_t size, void *bytes, GError **error)
{
    glBindBuffer(GL_COPY_READ_BUFFER, tp_gl_object(buffer)->name);
    glGetBufferSubData(GL_COPY_READ_BUFFER, offset, size, bytes);
    return tp_gl_check(buffer->object.device, buffer->object.label, error);
}

static bool read_timestamps(TpTimestamps *timestamps, unsigned count, uint64_t *nanoseconds,
                            GError **error)
{
    for (unsigned i = 0; i < count; i++)
        glGetQueryObjectui64v(tp_gl_object(timestamps)->queries[i], GL_QUERY_RESULT,
                              &nanoseconds[i]);
    return tp_gl_check(timestamps->object.device, timestamps->object.label, error);
}

static bool present(TpDevice *device, TpTexture *target, TpFence fence, GError **error)
{
    TpGlDevice *gl = device->native;
    if (!make_room(device, fence, error))
        return false;
    TpIVec2 window = tp_gl_context_size(gl->context);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, tp_gl_object(target)->container);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, target->size.x, target->size.y, 0, window.y, window.x, 0,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    tp_gl_context_swap(gl->context);
    place_fence(device, fence);
    return tp_gl_check(device, "the window", error);
}

const TpBackendTable tp_gl_backend = {
    .prepare_window = tp_gl_prepare_window,
    .open = open_device,
    .close = close_device,
    .make_buffer = tp_gl_make_buffer,
    .make_texture = tp_gl_make_texture,
    .make_sampler = tp_gl_make_sampler,
    .make_pipeline = tp_gl_make_pipeline,
    .make_timestamps = tp_gl_make_timestamps,
    .destroy = tp_gl_destroy,
    .submit = submit,
    .wait = wait_for,
    .read = read_buffer,
    .read_timestamps = read_timestamps,
    .present = present,
};

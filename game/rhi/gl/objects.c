/* Making and destroying OpenGL objects. This never happens in the middle of a submission, and each
 * submission binds all that it uses, so nothing here restores a binding. */
#include "rhi/gl/gl.h"

#include <string.h>

static TpGlObject *attach(TpObject *object)
{
    object->native = g_new0(TpGlObject, 1);
    return object->native;
}

TpGlFormat tp_gl_format(TpFormat format)
{
    static const TpGlFormat formats[] = {
        [TP_FORMAT_RGBA8] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
        /* Only if it is unsized does Mesa store it as BGRA, like a window. That makes presenting a
         * plain copy, and several times cheaper on a software device. */
        [TP_FORMAT_BGRA8] = {GL_RGBA, GL_BGRA, GL_UNSIGNED_BYTE},
        [TP_FORMAT_R8] = {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
        [TP_FORMAT_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT},
        [TP_FORMAT_DEPTH] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
    };
    return formats[format];
}

bool tp_gl_make_buffer(TpBuffer *buffer, const void *data, GError **error)
{
    TpGlObject *gl = attach(&buffer->object);
    glGenBuffers(1, &gl->name);
    glBindBuffer(GL_COPY_WRITE_BUFFER, gl->name);
    GLbitfield mapping = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    if (buffer->usage & TP_BUFFER_MAPPED) {
        glBufferStorage(GL_COPY_WRITE_BUFFER, buffer->size, data, mapping | GL_DYNAMIC_STORAGE_BIT);
        buffer->memory = glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, buffer->size, mapping);
    } else {
        glBufferData(GL_COPY_WRITE_BUFFER, buffer->size, data,
                     buffer->usage & TP_BUFFER_READBACK ? GL_STREAM_READ : GL_DYNAMIC_COPY);
    }
    if (!tp_gl_check(buffer->object.device, buffer->object.label, error))
        return false;
    /* A clear by the device might land on top of what the caller writes next. */
    if (!data && buffer->memory)
        memset(buffer->memory, 0, buffer->size);
    else if (!data)
        glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    return true;
}

static void store_levels(const TpTexture *texture, const uint8_t *pixels)
{
    TpGlFormat format = tp_gl_format(texture->format);
    glBindTexture(GL_TEXTURE_2D, tp_gl_object(texture)->name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, texture->levels - 1);
    for (unsigned level = 0; level < texture->levels; level++) {
        TpIVec2 size = tp_level_size(texture->size, level);
        glTexImage2D(GL_TEXTURE_2D, level, format.internal, size.x, size.y, 0, format.layout,
                     format.type, pixels);
        if (pixels)
            pixels += tp_format_size(texture->format) * size.x * size.y;
    }
}

bool tp_gl_make_texture(TpTexture *texture, const void *pixels, GError **error)
{
    const char *label = texture->object.label;
    g_autofree void *zeros = NULL;
    if (!pixels && !tp_texture_starts_unknown(texture)) {
        zeros = g_try_malloc0_n(texture->size.y, tp_format_size(texture->format) * texture->size.x);
        if (!zeros)
            return tp_rhi_fail(error, TP_RHI_ERROR_OUT_OF_MEMORY, "no room for '%s'", label);
    }

    TpGlObject *gl = attach(&texture->object);
    glGenTextures(1, &gl->name);
    if (texture->usage & TP_TEXTURE_MULTISAMPLED) {
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, gl->name);
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, TP_SAMPLES,
                                tp_gl_format(texture->format).internal, texture->size.x,
                                texture->size.y, GL_TRUE);
    } else {
        store_levels(texture, pixels ?: zeros);
    }
    if (texture->usage & TP_TEXTURE_TARGET) {
        bool is_depth = texture->format == TP_FORMAT_DEPTH;
        glGenFramebuffers(1, &gl->container);
        glBindFramebuffer(GL_FRAMEBUFFER, gl->container);
        glFramebufferTexture(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                             gl->name, 0);
        if (is_depth)
            glDrawBuffer(GL_NONE);
    }
    return tp_gl_check(texture->object.device, label, error);
}

bool tp_gl_make_sampler(TpSampler *sampler, const TpSamplerDesc *desc, GError **error)
{
    TpGlObject *gl = attach(&sampler->object);
    GLint filter = desc->smooth ? GL_LINEAR : GL_NEAREST;
    GLint wrap = desc->repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    glGenSamplers(1, &gl->name);
    glSamplerParameteri(gl->name, GL_TEXTURE_MIN_FILTER,
                        desc->mipmaps ? GL_LINEAR_MIPMAP_LINEAR : filter);
    glSamplerParameteri(gl->name, GL_TEXTURE_MAG_FILTER, filter);
    glSamplerParameteri(gl->name, GL_TEXTURE_WRAP_S, wrap);
    glSamplerParameteri(gl->name, GL_TEXTURE_WRAP_T, wrap);
    if (desc->compare)
        glSamplerParameteri(gl->name, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return tp_gl_check(sampler->object.device, sampler->object.label, error);
}

static bool refuse(GError **error, const char *name, char *log)
{
    return tp_rhi_fail(error, TP_RHI_ERROR_SHADER, "the graphics driver refuses '%s': %s", name,
                       g_strstrip(log));
}

static bool compile(GLuint program, const TpShader *shader, GError **error)
{
    static const GLenum stages[] = {
        [TP_STAGE_VERTEX] = GL_VERTEX_SHADER,
        [TP_STAGE_FRAGMENT] = GL_FRAGMENT_SHADER,
        [TP_STAGE_COMPUTE] = GL_COMPUTE_SHADER,
    };
    GLuint name = glCreateShader(stages[shader->stage]);
    glShaderSource(name, 1, &shader->glsl, NULL);
    glCompileShader(name);
    GLint compiled = 0;
    glGetShaderiv(name, GL_COMPILE_STATUS, &compiled);
    char log[1024] = "";
    glGetShaderInfoLog(name, sizeof log, NULL, log);
    glAttachShader(program, name);
    glDeleteShader(name); /* it goes when its program does */
    return compiled || refuse(error, shader->name, log);
}

static GLuint make_vertex_array(const TpGraphicsPipelineDesc *desc)
{
    GLuint array = 0;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    for (GLuint i = 0; i < TP_MAX_ATTRIBUTES; i++) {
        TpAttribute attribute = desc->attributes[i];
        if (attribute.format == TP_ATTRIBUTE_NONE)
            continue;
        if (attribute.format == TP_ATTRIBUTE_COLOR)
            glVertexAttribFormat(i, 4, GL_UNSIGNED_BYTE, GL_TRUE, attribute.offset);
        else if (attribute.format == TP_ATTRIBUTE_UINT)
            glVertexAttribIFormat(i, 1, GL_UNSIGNED_INT, attribute.offset);
        else
            glVertexAttribFormat(i, attribute.format - TP_ATTRIBUTE_FLOAT + 1, GL_FLOAT, GL_FALSE,
                                 attribute.offset);
        glVertexAttribBinding(i, 0);
        glEnableVertexAttribArray(i);
    }
    glVertexBindingDivisor(0, desc->per_instance);
    return array;
}

static bool is_linked(GLuint program)
{
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    return linked;
}

/* A cached program is its format's number and then the driver's bytes. */
static bool load_program(GLuint program, const TpPipeline *pipeline, const char *driver)
{
    g_autoptr(GBytes) cached = tp_pipeline_cache_load(pipeline, driver);
    size_t size = 0;
    const uint8_t *bytes = cached ? g_bytes_get_data(cached, &size) : NULL;
    GLenum format;
    GLint format_count = 0;
    glGetIntegerv(GL_NUM_PROGRAM_BINARY_FORMATS, &format_count);
    if (size <= sizeof format || format_count == 0)
        return false;
    memcpy(&format, bytes, sizeof format);
    glProgramBinary(program, format, bytes + sizeof format, size - sizeof format);
    glGetError(); /* a driver may turn down its own binary at any time */
    return is_linked(program);
}

static void store_program(GLuint program, const TpPipeline *pipeline, const char *driver)
{
    GLint size = 0;
    if (pipeline->object.device->surface.cache_folder)
        glGetProgramiv(program, GL_PROGRAM_BINARY_LENGTH, &size);
    if (size == 0)
        return;
    g_autofree GLenum *format = g_malloc(sizeof *format + size);
    glGetProgramBinary(program, size, &size, format, format + 1);
    tp_pipeline_cache_store(pipeline, driver, format, sizeof *format + size);
}

static bool build_program(GLuint program, const TpPipeline *pipeline, GError **error)
{
    if (pipeline->compute ? !compile(program, pipeline->compute, error)
                          : !compile(program, pipeline->graphics.vertex, error) ||
                                !compile(program, pipeline->graphics.fragment, error))
        return false;
    glProgramParameteri(program, GL_PROGRAM_BINARY_RETRIEVABLE_HINT, GL_TRUE);
    glLinkProgram(program);
    if (is_linked(program))
        return true;
    char log[1024] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return refuse(error, pipeline->object.label, log);
}

bool tp_gl_make_pipeline(TpPipeline *pipeline, GError **error)
{
    TpDevice *device = pipeline->object.device;
    const char *driver = ((const TpGlDevice *)device->native)->driver;
    TpGlObject *gl = attach(&pipeline->object);
    gl->name = glCreateProgram();
    if (load_program(gl->name, pipeline, driver))
        device->cached_pipelines++;
    else if (build_program(gl->name, pipeline, error))
        store_program(gl->name, pipeline, driver);
    else
        return false;

    if (!pipeline->compute) {
        gl->container = make_vertex_array(&pipeline->graphics);
        gl->clips = strstr(pipeline->graphics.vertex->glsl, "gl_ClipDistance[0]") != NULL;
    }
    GLuint push_block = glGetUniformBlockIndex(gl->name, "TpPush");
    if (push_block != GL_INVALID_INDEX)
        glUniformBlockBinding(gl->name, push_block, TP_GL_PUSH_BINDING);
    return tp_gl_check(device, pipeline->object.label, error);
}

bool tp_gl_make_timestamps(TpTimestamps *timestamps, GError **error)
{
    TpGlObject *gl = g_malloc0(sizeof *gl + TP_MAX_TIMESTAMPS * sizeof *gl->queries);
    timestamps->object.native = gl;
    glGenQueries(TP_MAX_TIMESTAMPS, gl->queries);
    return tp_gl_check(timestamps->object.device, timestamps->object.label, error);
}

void tp_gl_destroy(TpObject *object)
{
    g_autofree TpGlObject *gl = object->native;
    switch (object->kind) {
    case TP_OBJECT_BUFFER:
        glDeleteBuffers(1, &gl->name);
        break;
    case TP_OBJECT_TEXTURE:
        glDeleteFramebuffers(1, &gl->container);
        glDeleteTextures(1, &gl->name);
        break;
    case TP_OBJECT_SAMPLER:
        glDeleteSamplers(1, &gl->name);
        break;
    case TP_OBJECT_PIPELINE:
        glDeleteVertexArrays(1, &gl->container);
        glDeleteProgram(gl->name);
        break;
    case TP_OBJECT_TIMESTAMPS:
        glDeleteQueries(TP_MAX_TIMESTAMPS, gl->queries);
        break;
    case TP_OBJECT_SET:
    case TP_OBJECT_SEMAPHORE:
        g_assert_not_reached();
    }
}

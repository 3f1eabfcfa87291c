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
    if (!tp_gl_check(buffer->object.label, error))
        return false;
    /* A clear by the device might land on top of what the caller writes next. */
    if (!data && buffer->memory)
        memset(buffer->memory, 0, buffer->size);
    else if (!data)
        glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    return true;
}

bool tp_gl_make_texture(TpTexture *texture, const void *pixels, GError **error)
{
    const char *label = texture->object.label;
    g_autofree void *zeros = NULL;
    if (!pixels) {
        zeros = g_try_malloc0_n(texture->size.y, tp_format_size(texture->format) * texture->size.x);
        if (!zeros)
            return tp_rhi_fail(error, TP_RHI_ERROR_OUT_OF_MEMORY, "no room for '%s'", label);
    }

    TpGlObject *gl = attach(&texture->object);
    TpGlFormat format = tp_gl_format(texture->format);
    glGenTextures(1, &gl->name);
    glBindTexture(GL_TEXTURE_2D, gl->name);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, format.internal, texture->size.x, texture->size.y, 0,
                 format.layout, format.type, pixels ?: zeros);
    if (texture->usage & TP_TEXTURE_TARGET) {
        glGenFramebuffers(1, &gl->container);
        glBindFramebuffer(GL_FRAMEBUFFER, gl->container);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, gl->name, 0);
    }
    return tp_gl_check(label, error);
}

bool tp_gl_make_sampler(TpSampler *sampler, const TpSamplerDesc *desc, GError **error)
{
    TpGlObject *gl = attach(&sampler->object);
    GLint filter = desc->smooth ? GL_LINEAR : GL_NEAREST;
    GLint wrap = desc->repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE;
    glGenSamplers(1, &gl->name);
    glSamplerParameteri(gl->name, GL_TEXTURE_MIN_FILTER, filter);
    glSamplerParameteri(gl->name, GL_TEXTURE_MAG_FILTER, filter);
    glSamplerParameteri(gl->name, GL_TEXTURE_WRAP_S, wrap);
    glSamplerParameteri(gl->name, GL_TEXTURE_WRAP_T, wrap);
    return tp_gl_check(sampler->object.label, error);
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

bool tp_gl_make_pipeline(TpPipeline *pipeline, GError **error)
{
    TpGlObject *gl = attach(&pipeline->object);
    gl->name = glCreateProgram();
    if (pipeline->compute) {
        if (!compile(gl->name, pipeline->compute, error))
            return false;
    } else {
        if (!compile(gl->name, pipeline->graphics.vertex, error) ||
            !compile(gl->name, pipeline->graphics.fragment, error))
            return false;
        gl->container = make_vertex_array(&pipeline->graphics);
    }

    glLinkProgram(gl->name);
    GLint linked = 0;
    glGetProgramiv(gl->name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1024] = "";
        glGetProgramInfoLog(gl->name, sizeof log, NULL, log);
        return refuse(error, pipeline->object.label, log);
    }
    GLuint push_block = glGetUniformBlockIndex(gl->name, "TpPush");
    if (push_block != GL_INVALID_INDEX)
        glUniformBlockBinding(gl->name, push_block, TP_GL_PUSH_BINDING);
    return tp_gl_check(pipeline->object.label, error);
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
    case TP_OBJECT_SET:
        g_assert_not_reached();
    }
}

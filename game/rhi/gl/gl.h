/* The OpenGL 4.3 back end's own halves of the RHI's objects. */
#pragma once

#include "rhi/backend.h"

#include <epoxy/gl.h>

/* Push constants are a uniform block, bound after all that a set can bind. */
#define TP_GL_PUSH_BINDING TP_MAX_BINDINGS

/* Submissions that may be under way. One more waits for the oldest. */
#define TP_GL_MAX_FENCES 256

/* A vertex shader that writes any gl_ClipDistance writes this many. */
#define TP_GL_CLIP_DISTANCES 2

typedef struct TpGlContext TpGlContext;

typedef struct {
    TpGlContext *context;
    char *driver; /* its names and version */
    GLuint push_buffer;
    bool reports_resets;
    GLsync fences[TP_GL_MAX_FENCES]; /* of the submissions not yet reached, by their number */
} TpGlDevice;

typedef struct {
    GLuint name;      /* of the buffer, texture, sampler or program */
    GLuint container; /* a target's framebuffer, or a graphics pipeline's vertex array */
    bool clips;       /* a graphics pipeline's vertex shader writes gl_ClipDistance */
    GLuint queries[]; /* of a set of timestamps */
} TpGlObject;

typedef struct {
    GLenum internal;
    GLenum layout;
    GLenum type;
} TpGlFormat;

static inline TpGlObject *tp_gl_object(const void *resource)
{
    return ((const TpObject *)resource)->native;
}

/* context.c */
uint32_t tp_gl_prepare_window(void);
TpGlContext *tp_gl_context_new(const TpSurface *surface, GError **error);
void tp_gl_context_free(TpGlContext *context);
TpIVec2 tp_gl_context_size(const TpGlContext *context);
void tp_gl_context_swap(TpGlContext *context);

/* objects.c */
TpGlFormat tp_gl_format(TpFormat format);
bool tp_gl_make_buffer(TpBuffer *buffer, const void *data, GError **error);
bool tp_gl_make_texture(TpTexture *texture, const void *pixels, GError **error);
bool tp_gl_make_sampler(TpSampler *sampler, const TpSamplerDesc *desc, GError **error);
bool tp_gl_make_pipeline(TpPipeline *pipeline, GError **error);
bool tp_gl_make_timestamps(TpTimestamps *timestamps, GError **error);
void tp_gl_destroy(TpObject *object);

/* execute.c */
void tp_gl_execute(TpGlDevice *device, const TpCommandList *list);

/* backend.c: reports whatever the driver has flagged since the last check. */
bool tp_gl_check(TpDevice *device, const char *subject, GError **error);

/* The inside of the RHI: the objects, the recorded form of commands, and the table that a back end
 * fills. The front end validates everything, so a back end only translates. It keeps its own half
 * of each object in `native`. */
#pragma once

#include "rhi/surface.h"

typedef enum {
    TP_OBJECT_BUFFER,
    TP_OBJECT_TEXTURE,
    TP_OBJECT_SAMPLER,
    TP_OBJECT_PIPELINE,
    TP_OBJECT_SET,
} TpObjectKind;

/* How every resource begins. Its maker, sets and recorded commands each hold a reference. */
typedef struct {
    TpObjectKind kind;
    unsigned references;
    TpDevice *device;
    char *label;
    void *native;
    TpFence used; /* the last submission that named it, or a set that holds it */
} TpObject;

struct TpBuffer {
    TpObject object;
    size_t size;
    unsigned usage;
    TpFence written; /* the last submission that wrote to it */
    void *memory;    /* where the back end has mapped it, for life */
};

struct TpTexture {
    TpObject object;
    TpIVec2 size;
    TpFormat format;
    unsigned usage;
};

struct TpSampler {
    TpObject object;
};

struct TpPipeline {
    TpObject object;
    const TpShader *compute;         /* NULL in a graphics pipeline */
    TpGraphicsPipelineDesc graphics; /* without its label */
    TpSlot slots[TP_MAX_BINDINGS];   /* of all its shaders */
    uint32_t push_size;
};

struct TpDescriptorSet {
    TpObject object;
    TpBinding bindings[TP_MAX_BINDINGS]; /* every size is filled in */
};

typedef enum {
    TP_COMMAND_DRAW,
    TP_COMMAND_DISPATCH,
    TP_COMMAND_UPLOAD,
    TP_COMMAND_FILL,
    TP_COMMAND_COPY,
    TP_COMMAND_UPLOAD_TEXTURE,
    TP_COMMAND_COPY_TEXTURE,
    TP_COMMAND_BARRIER,
    TP_COMMAND_BEGIN_PASS,
    TP_COMMAND_END_PASS,
} TpCommandKind;

/* What was bound for a draw or dispatch. Each carries all of it, and a back end skips what has not
 * changed. */
typedef struct {
    TpPipeline *pipeline;
    TpDescriptorSet *set;
    size_t push; /* in the list's data, which has TP_MAX_PUSH_SIZE bytes there */
} TpBound;

typedef struct {
    TpBuffer *buffer;
    size_t offset;
} TpBufferPlace;

typedef struct {
    TpCommandKind kind;
    union {
        struct {
            TpBound bound;
            TpBufferPlace vertices;
            uint32_t vertex_count;
            uint32_t instance_count;
        } draw;
        struct {
            TpBound bound;
            TpBufferPlace indirect; /* if it has a buffer, that holds the groups */
            uint32_t groups[3];
        } dispatch;
        struct {
            TpBufferPlace to;
            size_t size;
            size_t data;        /* of an upload */
            uint32_t value;     /* of a fill */
            TpBufferPlace from; /* of a copy */
        } transfer;
        struct {
            TpTexture *texture;
            TpIVec2 origin;
            TpIVec2 size;
            size_t data;
        } upload_texture;
        struct {
            TpTexture *from;
            TpBufferPlace to;
        } copy_texture;
        struct {
            unsigned before;
            unsigned after;
        } barrier;
        TpPassDesc pass;
    };
} TpCommand;

typedef struct {
    const TpCommand *commands;
    size_t count;
    const uint8_t *data; /* uploads and push constants, which commands name by offset */
} TpCommandList;

typedef struct {
    uint32_t (*prepare_window)(void);

    /* Sets the device's `native` and `info`. After a failure, close is not called. */
    bool (*open)(TpDevice *device, GError **error);
    void (*close)(TpDevice *device);

    /* Each gets an object that is complete but for `native`. */
    bool (*make_buffer)(TpBuffer *buffer, const void *data, GError **error);
    bool (*make_texture)(TpTexture *texture, const void *pixels, GError **error);
    bool (*make_sampler)(TpSampler *sampler, const TpSamplerDesc *desc, GError **error);
    bool (*make_pipeline)(TpPipeline *pipeline, GError **error);

    /* For each object that has a `native`. Submitted work may still be using it. */
    void (*destroy)(TpObject *object);

    /* Starts the commands as the submission `fence`. */
    bool (*submit)(TpDevice *device, const TpCommandList *list, TpFence fence, GError **error);

    /* Raises the device's `reached`: as far as it has got, and with `block`, up to `fence`. */
    bool (*wait)(TpDevice *device, TpFence fence, bool block, GError **error);

    bool (*read)(TpBuffer *buffer, size_t offset, size_t size, void *bytes, GError **error);
    bool (*present)(TpDevice *device, TpTexture *target, GError **error);
} TpBackendTable;

struct TpDevice {
    const TpBackendTable *backend;
    TpSurface surface;
    TpDeviceInfo info;
    TpFence submitted;
    TpFence reached;
    unsigned object_count;
    void *native;
};

extern const TpBackendTable tp_gl_backend;

/* A device on any table: how the front end is tested with no graphics. */
TpDevice *tp_device_open(const TpBackendTable *backend, const TpSurface *surface, GError **error);

/* Sets `error` to a message that ends in the code's name, and returns false. */
bool tp_rhi_fail(GError **error, TpRhiErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Both take any resource, or NULL. */
void tp_object_ref(void *resource);
void tp_object_unref(void *resource);

/* Whether `size` bytes at `offset` are inside the buffer. */
bool tp_buffer_check_range(const TpBuffer *buffer, size_t offset, size_t size, GError **error);

/* The inside of the RHI: the objects, the recorded form of commands, and the table that a back end
 * fills. The front end validates everything, so a back end only translates. It keeps its own half
 * of each object in `native`. */
#pragma once

#include "rhi/surface.h"
#include "rhi/zones.h"

typedef enum {
    TP_OBJECT_BUFFER,
    TP_OBJECT_TEXTURE,
    TP_OBJECT_SAMPLER,
    TP_OBJECT_PIPELINE,
    TP_OBJECT_SET,
    TP_OBJECT_SEMAPHORE,
    TP_OBJECT_TIMESTAMPS,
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
    unsigned levels; /* 1, and its smaller copies; their first pixels follow each other */
};

#define TP_SAMPLES 4 /* in a pixel that is multisampled */

static inline TpIVec2 tp_level_size(TpIVec2 size, unsigned level)
{
    return (TpIVec2){MAX(size.x >> level, 1), MAX(size.y >> level, 1)};
}

/* Only passes give these their pixels. */
static inline bool tp_texture_starts_unknown(const TpTexture *texture)
{
    return texture->format == TP_FORMAT_DEPTH || texture->usage & TP_TEXTURE_MULTISAMPLED;
}

struct TpSampler {
    TpObject object;
    bool compare;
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

struct TpSemaphore {
    TpObject object;
    uint64_t value;    /* that it is known to have reached */
    uint64_t promised; /* that it will have once the started submissions are done */
    GArray *pending;   /* the signals between those two, oldest first */
};

struct TpTimestamps {
    TpObject object;
    uint64_t written; /* a bit for each index that a submission has written */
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
    TP_COMMAND_SIGNAL_EVENT,
    TP_COMMAND_WAIT_EVENT,
    TP_COMMAND_TIMESTAMP,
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
            TpBufferPlace indices; /* if it has a buffer, `vertex_count` counts those */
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
            unsigned event; /* of either half of one; they count from 0 in each list */
        } barrier;
        struct {
            TpTimestamps *set;
            unsigned index;
        } timestamp;
        TpPassDesc pass;
    };
} TpCommand;

typedef struct {
    TpSemaphore *semaphore;
    uint64_t value;
} TpSemaphoreValue;

typedef struct {
    const TpCommand *commands;
    size_t count;
    const uint8_t *data; /* uploads and push constants, which commands name by offset */

    /* A semaphore is in each at most once, and all that is waited for has been promised. */
    const TpSemaphoreValue *waits;
    size_t wait_count;
    const TpSemaphoreValue *signals;
    size_t signal_count;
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
    bool (*make_timestamps)(TpTimestamps *timestamps, GError **error);

    /* A back end with no semaphores leaves these out, and gets them emulated with fences. The wait
     * also raises `value` to what it finds. */
    bool (*make_semaphore)(TpSemaphore *semaphore, GError **error);
    bool (*signal_semaphore)(TpSemaphore *semaphore, uint64_t value, GError **error);
    bool (*wait_semaphore)(TpSemaphore *semaphore, uint64_t value, GError **error);

    /* For each object that has a `native`. Submitted work may still be using it. */
    void (*destroy)(TpObject *object);

    /* Starts the commands as the submission `fence`, and raises the device's `started` to that
     * unless nothing will run. */
    bool (*submit)(TpDevice *device, const TpCommandList *list, TpFence fence, GError **error);

    /* Raises the device's `reached`: as far as it has got, and with `block`, up to `fence`. */
    bool (*wait)(TpDevice *device, TpFence fence, bool block, GError **error);

    bool (*read)(TpBuffer *buffer, size_t offset, size_t size, void *bytes, GError **error);
    bool (*read_timestamps)(TpTimestamps *timestamps, unsigned count, uint64_t *nanoseconds,
                            GError **error);

    /* It counts as a submission, if it draws anything. */
    bool (*present)(TpDevice *device, TpTexture *target, TpFence fence, GError **error);
} TpBackendTable;

/* What zones.c keeps of a device. */
typedef struct TpTiming TpTiming;
typedef struct {
    GQueue running; /* TpTiming, oldest first */
    GQueue spare;
    int64_t busy_until; /* on the CPU's clock */
    TpDeviceWork work;
} TpDeviceTimings;

void tp_timings_clear(TpDevice *device);

struct TpDevice {
    const TpBackendTable *backend;
    TpSurface surface;
    TpDeviceInfo info;
    TpFence submitted;
    TpFence started; /* behind `submitted` only while there are `waiting` ones */
    TpFence reached;
    GQueue waiting; /* TpCommands: held back until a semaphore is promised their value */
    TpFence frames[TP_FRAMES_IN_FLIGHT]; /* the last ones presented, oldest first */
    TpDeviceEvent last_event;
    GError *lost;
    GHashTable *computes;      /* every compute pipeline so far, by the address of its SPIR-V */
    unsigned cached_pipelines; /* how many were found on disk */
    unsigned object_count;
    TpDeviceTimings timings;
    void *native;
};

extern const TpBackendTable tp_gl_backend;
extern const TpBackendTable tp_vulkan_backend;

/* A device on any table: how the front end is tested with no graphics. */
TpDevice *tp_device_open(const TpBackendTable *backend, const TpSurface *surface, GError **error);

/* Sets `error` to a message that ends in the code's name, and returns false. */
bool tp_rhi_fail(GError **error, TpRhiErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Fails if the device is lost. */
bool tp_device_check(const TpDevice *device, GError **error);

/* For a back end: loses the device, and fails with that error. */
bool tp_device_fail_lost(TpDevice *device, const char *reason, GError **error);

/* `size` bytes of zeros that begin with a TpObject. */
void *tp_object_new(TpDevice *device, TpObjectKind kind, size_t size, const char *label);

/* These take any resource, or NULL. */
void tp_object_ref(void *resource);
void tp_object_unref(void *resource);
bool tp_object_check_device(const void *resource, const TpDevice *device, GError **error);

/* Whether `size` bytes at `offset` are inside the buffer. */
bool tp_buffer_check_range(const TpBuffer *buffer, size_t offset, size_t size, GError **error);

/* cache.c: what a driver compiled a pipeline to. `driver` is any text that changes with the
 * driver's version. Loading gives NULL for what is missing, damaged or out of date. */
GBytes *tp_pipeline_cache_load(const TpPipeline *pipeline, const char *driver);
void tp_pipeline_cache_store(const TpPipeline *pipeline, const char *driver, const void *bytes,
                             size_t size);

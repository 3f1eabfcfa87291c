/* The render hardware interface: all that the engine knows of a graphics device.
 *
 * It is explicit, in the manner of Vulkan. Resources and pipelines are made up front from
 * descriptions in which zero is the default; work is recorded into a command buffer, and runs once
 * that is submitted. Misuse is found before a back end sees it, and is reported in the TP_RHI_ERROR
 * domain under a name of its own.
 *
 * Row 0 of a texture is its top, and is where clip space has y = -1; depth runs from 0 to 1.
 * Everything belongs to the thread that made the device. A resource may be freed while sets or
 * commands still use it, but all must be freed before their device. The free functions take NULL.
 */
#pragma once

#include "rhi/shader.h"

#include <tephra/error.h>
#include <tephra/values.h>

typedef struct TpDevice TpDevice;
typedef struct TpBuffer TpBuffer;
typedef struct TpTexture TpTexture;
typedef struct TpSampler TpSampler;
typedef struct TpPipeline TpPipeline;
typedef struct TpDescriptorSet TpDescriptorSet;
typedef struct TpCommands TpCommands;
typedef struct TpSemaphore TpSemaphore;
typedef struct TpTimestamps TpTimestamps;
typedef struct TpSurface TpSurface;

#define TP_RHI_ERROR (tp_rhi_error_quark())

typedef enum {
    TP_RHI_ERROR_EMPTY,         /* a size of zero */
    TP_RHI_ERROR_TOO_LARGE,     /* past a limit of the device */
    TP_RHI_ERROR_OUT_OF_RANGE,  /* past the end of a resource */
    TP_RHI_ERROR_MISALIGNED,    /* an offset or size that is not a multiple of what it must be */
    TP_RHI_ERROR_OVERLAP,       /* one thing is both source and destination */
    TP_RHI_ERROR_USAGE,         /* a resource that was not made for this use */
    TP_RHI_ERROR_SHADER,        /* a shader that is missing, of the wrong stage, or refused */
    TP_RHI_ERROR_PASS,          /* a command on the wrong side of a pass's beginning or end */
    TP_RHI_ERROR_PIPELINE,      /* no pipeline, or one of the wrong sort or format */
    TP_RHI_ERROR_BINDING,       /* the shader wants something that is not bound */
    TP_RHI_ERROR_PUSH,          /* push constants that are missing or too large */
    TP_RHI_ERROR_BARRIER,       /* a use of something written, with no barrier between */
    TP_RHI_ERROR_EVENT,         /* an event that this recording did not signal */
    TP_RHI_ERROR_SEMAPHORE,     /* a value that would not raise the semaphore */
    TP_RHI_ERROR_DEADLOCK,      /* a wait that nothing under way could end */
    TP_RHI_ERROR_TIMESTAMP,     /* one that is written twice at once, or read and never written */
    TP_RHI_ERROR_UNSUPPORTED,   /* something that this device cannot do */
    TP_RHI_ERROR_OUT_OF_MEMORY, /* the device has no room */
    TP_RHI_ERROR_DEVICE,        /* the driver refused */
    TP_RHI_ERROR_LOST,          /* the device is gone for good, with all that it held */
} TpRhiErrorCode;

GQuark tp_rhi_error_quark(void);

/* Devices. A program gets its device from tp_platform_device(). */

typedef enum {
    TP_BACKEND_GL,
    TP_BACKEND_VULKAN,
} TpBackend;

typedef struct {
    const char *backend; /* as `--backend` spells it */
    const char *name;    /* as the driver gives it */
    bool software;       /* it runs on the CPU */
    bool compute;        /* it runs compute shaders */
    bool timestamps;     /* it has a clock for TpTimestamps */
    uint32_t max_texture_size;
    uint64_t max_storage_size; /* bytes in one storage binding */
    uint64_t max_uniform_size;
    uint32_t binding_alignment; /* of a buffer binding's offset */
    uint32_t max_groups[3];     /* in one dispatch */
    uint32_t max_group_invocations;
    uint32_t max_shared_memory; /* bytes for one group */
} TpDeviceInfo;

/* Reads "gl" or "vulkan". */
bool tp_backend_parse(const char *name, TpBackend *backend, GError **error);

/* As tp_backend_parse() reads it, and as a sentence would: "gl" and "OpenGL". */
const char *tp_backend_name(TpBackend backend);
const char *tp_backend_title(TpBackend backend);

/* `surface` is described in rhi/surface.h; its window outlives the device. */
TpDevice *tp_device_new(TpBackend backend, const TpSurface *surface, GError **error);
void tp_device_free(TpDevice *device);
const TpDeviceInfo *tp_device_info(const TpDevice *device);

/* Presented frames that the device may still be drawing while the next one is recorded. */
#define TP_FRAMES_IN_FLIGHT 2

/* Shows a render target in the device's window, stretched to fill it, after all that was submitted.
 * It waits while more than TP_FRAMES_IN_FLIGHT are unfinished. A minimised window shows nothing. */
bool tp_device_present(TpDevice *device, TpTexture *target, GError **error);

/* Why the device was lost, or NULL. Once it is, all that can fail does, with this error, and the
 * rest does no harm: free everything as usual, and make a new device. */
const GError *tp_device_lost(const TpDevice *device);

/* Gives the device up as lost, as a back end does when its driver says so. */
void tp_device_lose(TpDevice *device, const char *reason);

/* Buffers. Any buffer may be filled, uploaded to and copied. */

typedef enum {
    TP_BUFFER_STORAGE = 1 << 0,
    TP_BUFFER_UNIFORM = 1 << 1,
    TP_BUFFER_VERTEX = 1 << 2,
    TP_BUFFER_INDIRECT = 1 << 3,
    TP_BUFFER_READBACK = 1 << 4, /* lives where the CPU reads it well; may be storage too */
    TP_BUFFER_MAPPED = 1 << 5,   /* the CPU writes it in place, with tp_buffer_map() */
    TP_BUFFER_INDEX = 1 << 6,
} TpBufferUsage;

typedef struct {
    const char *label; /* for error messages, as in every description */
    size_t size;       /* a multiple of 4 */
    unsigned usage;    /* TpBufferUsage */
    const void *data;  /* `size` bytes; NULL gives zeros */
} TpBufferDesc;

TpBuffer *tp_buffer_new(TpDevice *device, const TpBufferDesc *desc, GError **error);
void tp_buffer_free(TpBuffer *buffer);
size_t tp_buffer_size(const TpBuffer *buffer);

/* Copies out of a TP_BUFFER_READBACK buffer, once the last submission that wrote to it is done.
 * It waits for that one only, and so does not stall if that one's fence has been reached. */
bool tp_buffer_read(TpBuffer *buffer, size_t offset, size_t size, void *bytes, GError **error);

/* The memory of a TP_BUFFER_MAPPED buffer, once the last submission that used it is done: keep a
 * ring of three, and this does not stall. It is 64-byte aligned, and must not be read, because it
 * may lie across the bus. What is written before the next submission that uses the buffer is seen
 * by that with no barrier; call this again before writing more. */
void *tp_buffer_map(TpBuffer *buffer, GError **error);

/* Textures and samplers. Any texture may be sampled, uploaded to and copied from, except that
 * passes alone write one of depth, and passes alone use one that is multisampled. */

typedef enum {
    TP_FORMAT_RGBA8,
    TP_FORMAT_BGRA8,
    TP_FORMAT_R8,
    TP_FORMAT_RGBA16F,
    TP_FORMAT_DEPTH, /* for a TP_TEXTURE_TARGET; its pixels are unknown until a pass clears them */
} TpFormat;

typedef enum {
    TP_TEXTURE_TARGET = 1 << 0,       /* a pass may draw into it */
    TP_TEXTURE_STORAGE = 1 << 1,      /* an image2D of a shader; not for TP_FORMAT_BGRA8 */
    TP_TEXTURE_MULTISAMPLED = 1 << 2, /* a target with four samples in a pixel */
    TP_TEXTURE_MIPMAPPED = 1 << 3,    /* an RGBA8 picture that never changes, with smaller copies */
} TpTextureUsage;

typedef struct {
    const char *label;
    TpIVec2 size;
    TpFormat format;
    unsigned usage;     /* TpTextureUsage */
    const void *pixels; /* rows with no padding; NULL gives zeros */
} TpTextureDesc;

/* Bytes in a pixel. */
size_t tp_format_size(TpFormat format);

TpTexture *tp_texture_new(TpDevice *device, const TpTextureDesc *desc, GError **error);
void tp_texture_free(TpTexture *texture);
TpIVec2 tp_texture_size(const TpTexture *texture);

typedef struct {
    bool smooth;  /* else the nearest pixel */
    bool repeat;  /* else clamped to the edge */
    bool mipmaps; /* it blends the smaller copies of a texture that is seen from afar */
    bool compare; /* a sampler2DShadow: 1 where the given depth is at most the texture's */
} TpSamplerDesc;

TpSampler *tp_sampler_new(TpDevice *device, const TpSamplerDesc *desc, GError **error);
void tp_sampler_free(TpSampler *sampler);

/* Pipelines. What they bind and push is read from their shaders. */

#define TP_MAX_ATTRIBUTES 8

typedef enum {
    TP_ATTRIBUTE_NONE,
    TP_ATTRIBUTE_FLOAT,
    TP_ATTRIBUTE_VEC2,
    TP_ATTRIBUTE_VEC3,
    TP_ATTRIBUTE_VEC4,
    TP_ATTRIBUTE_COLOR, /* four bytes, seen as a vec4 from 0 to 1 */
    TP_ATTRIBUTE_UINT,
} TpAttributeFormat;

typedef struct {
    TpAttributeFormat format;
    uint32_t offset;
} TpAttribute;

typedef enum {
    TP_BLEND_NONE,
    TP_BLEND_PREMULTIPLIED, /* source over target, for a source already multiplied by its alpha */
    TP_BLEND_ADD,
} TpBlend;

typedef enum {
    TP_TOPOLOGY_TRIANGLES,
    TP_TOPOLOGY_TRIANGLE_STRIP,
    TP_TOPOLOGY_LINES,
} TpTopology;

/* What is farther than the pass's depth texture holds is not drawn. */
typedef enum {
    TP_DEPTH_NONE, /* for a pass with no depth texture */
    TP_DEPTH_TEST,
    TP_DEPTH_WRITE, /* as well as the test */
} TpDepthUse;

typedef struct {
    const char *label;
    const TpShader *vertex;
    const TpShader *fragment;
    TpFormat format; /* of the targets that it draws into; TP_FORMAT_DEPTH for none */
    TpBlend blend;
    TpTopology topology;
    TpAttribute attributes[TP_MAX_ATTRIBUTES]; /* by location */
    uint32_t stride;                           /* 0: it reads no vertex buffer */
    bool per_instance;                         /* the vertex buffer advances once an instance */
    TpDepthUse depth;
    bool culls;        /* it leaves out triangles that run clockwise in the picture */
    bool multisampled; /* as its targets are */
} TpGraphicsPipelineDesc;

TpPipeline *tp_graphics_pipeline_new(TpDevice *device, const TpGraphicsPipelineDesc *desc,
                                     GError **error);

/* A device compiles a compute shader once, and keeps it: asking again costs nothing. So the
 * shader's code must stay where it is, unchanged, for as long as the device. */
TpPipeline *tp_compute_pipeline_new(TpDevice *device, const TpShader *shader, GError **error);
void tp_pipeline_free(TpPipeline *pipeline);

/* Descriptor sets are immutable. A set suits every pipeline whose bindings it fills; what it holds
 * beyond those is ignored. */

typedef struct {
    TpBuffer *buffer;
    size_t offset;
    size_t size; /* 0: to the end */
    TpTexture *texture;
    TpSampler *sampler; /* none for an image2D */
} TpBinding;

typedef struct {
    const char *label;
    TpBinding bindings[TP_MAX_BINDINGS]; /* by binding number */
} TpDescriptorSetDesc;

TpDescriptorSet *tp_descriptor_set_new(TpDevice *device, const TpDescriptorSetDesc *desc,
                                       GError **error);
void tp_descriptor_set_free(TpDescriptorSet *set);

/* Command buffers. Recording cannot fail on the spot: the first mistake is kept, and the submission
 * reports it and runs nothing. Keep a command buffer and use it again: it stops allocating once it
 * has seen its largest frame. */

TpCommands *tp_commands_new(TpDevice *device);
void tp_commands_free(TpCommands *commands);

/* Submissions are numbered from 1. Fence 0 has always been reached. */
typedef uint64_t TpFence;

/* Starts the commands and empties the buffer; returns 0 on failure. Each submission sees all that
 * earlier ones wrote, with no barrier. */
TpFence tp_commands_submit(TpCommands *commands, GError **error);

/* Empties the buffer and runs nothing. */
void tp_commands_discard(TpCommands *commands);

bool tp_device_reached(TpDevice *device, TpFence fence);
bool tp_device_wait(TpDevice *device, TpFence fence, GError **error);

/* Anywhere. The pipeline, set and push constants hold, independently, until the submission. */

void tp_commands_bind_pipeline(TpCommands *commands, TpPipeline *pipeline);
void tp_commands_bind_set(TpCommands *commands, TpDescriptorSet *set);
void tp_commands_push(TpCommands *commands, const void *constants, size_t size);

/* Outside a pass. Offsets and sizes in buffers are multiples of 4; a size of 0 does nothing. */

void tp_commands_dispatch(TpCommands *commands, uint32_t x, uint32_t y, uint32_t z);

/* The numbers of groups are three uint32_t in a TP_BUFFER_INDIRECT buffer. */
void tp_commands_dispatch_indirect(TpCommands *commands, TpBuffer *buffer, size_t offset);

/* The bytes are copied at once. */
void tp_commands_upload(TpCommands *commands, TpBuffer *buffer, size_t offset, const void *bytes,
                        size_t size);
void tp_commands_fill(TpCommands *commands, TpBuffer *buffer, size_t offset, size_t size,
                      uint32_t value);
void tp_commands_copy(TpCommands *commands, TpBuffer *from, size_t from_offset, TpBuffer *to,
                      size_t to_offset, size_t size);

/* Rows have no padding. An offset in a buffer is also a multiple of the size of a pixel. */
void tp_commands_upload_texture(TpCommands *commands, TpTexture *texture, TpIVec2 origin,
                                TpIVec2 size, const void *pixels);
void tp_commands_copy_texture(TpCommands *commands, TpTexture *from, TpBuffer *to,
                              size_t to_offset);

typedef enum {
    TP_ACCESS_TRANSFER = 1 << 0, /* uploads, fills and copies */
    TP_ACCESS_COMPUTE = 1 << 1,
    TP_ACCESS_INDIRECT = 1 << 2, /* the arguments of an indirect dispatch */
    TP_ACCESS_GRAPHICS = 1 << 3, /* all that a pass does */
    TP_ACCESS_ALL = (1 << 4) - 1,
} TpAccess;

/* Makes earlier work of the sorts `before` finish, and its writes visible, ahead of later work of
 * the sorts `after`. Using what this command buffer wrote without one is an error; a shader counts
 * as writing all that it does not declare `readonly`. Transfers need none between each other, and
 * a write needs none after a read. */
void tp_commands_barrier(TpCommands *commands, unsigned before, unsigned after);

/* A barrier in two halves, so that the work between them need not wait. An event lasts until its
 * command buffer is submitted. */
typedef uint64_t TpDeviceEvent;

TpDeviceEvent tp_commands_signal_event(TpCommands *commands, unsigned before);
void tp_commands_wait_event(TpCommands *commands, TpDeviceEvent event, unsigned after);

typedef struct {
    TpTexture *target;  /* NULL for a pass that draws only depth */
    bool keep;          /* draws over what is there instead of clearing */
    TpColor clear;      /* stored as it is */
    TpTexture *depth;   /* always cleared, to 1 */
    TpTexture *resolve; /* gets the mean of a multisampled target's samples, when the pass ends */
} TpPassDesc;

void tp_commands_begin_pass(TpCommands *commands, const TpPassDesc *desc);

/* Inside a pass. */

void tp_commands_bind_vertices(TpCommands *commands, TpBuffer *buffer, size_t offset);
void tp_commands_draw(TpCommands *commands, uint32_t vertices, uint32_t instances);

/* `count` uint32_t from number `first` of a TP_BUFFER_INDEX buffer name the vertices. That they are
 * within the vertex buffer is for the caller to see to. */
void tp_commands_draw_indexed(TpCommands *commands, TpBuffer *indices, uint32_t first,
                              uint32_t count, uint32_t instances);
void tp_commands_end_pass(TpCommands *commands);

/* Timeline semaphores: a number that starts at 0 and only rises, by a submission or by the CPU. */

TpSemaphore *tp_semaphore_new(TpDevice *device, const char *label, GError **error);
void tp_semaphore_free(TpSemaphore *semaphore);

/* Both concern the whole submission, wherever they are recorded: it starts once the semaphore has
 * the one value, and gives it the other when it ends. Submissions run in order, so one that waits
 * holds up all later ones, and to wait for those on the CPU is refused as a deadlock. */
void tp_commands_wait_semaphore(TpCommands *commands, TpSemaphore *semaphore, uint64_t value);
void tp_commands_signal_semaphore(TpCommands *commands, TpSemaphore *semaphore, uint64_t value);

/* First waits for the running submissions that signal it, since their values are lower. */
bool tp_semaphore_signal(TpSemaphore *semaphore, uint64_t value, GError **error);
bool tp_semaphore_wait(TpSemaphore *semaphore, uint64_t value, GError **error);
uint64_t tp_semaphore_value(TpSemaphore *semaphore);

/* Timestamps: a numbered set of readings of the device's clock. */

#define TP_MAX_TIMESTAMPS 64

TpTimestamps *tp_timestamps_new(TpDevice *device, const char *label, GError **error);
void tp_timestamps_free(TpTimestamps *timestamps);

/* Anywhere: notes when all earlier work has finished. A submission writes an index at most once. */
void tp_commands_timestamp(TpCommands *commands, TpTimestamps *timestamps, unsigned index);

/* The first `count`, in nanoseconds from no particular moment; some clocks start again every
 * hour or so. It waits for the last submission
 * that wrote to the set, and for no other. */
bool tp_timestamps_read(TpTimestamps *timestamps, unsigned count, uint64_t *nanoseconds,
                        GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpDevice, tp_device_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpBuffer, tp_buffer_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpTexture, tp_texture_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpSampler, tp_sampler_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpPipeline, tp_pipeline_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpDescriptorSet, tp_descriptor_set_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpCommands, tp_commands_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpSemaphore, tp_semaphore_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpTimestamps, tp_timestamps_free)

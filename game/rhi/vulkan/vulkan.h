/* The Vulkan 1.2 back end: one queue, and a ring of the batches that have been sent to it.
 * A batch is one VkCommandBuffer, which holds a submission, a present, or the first contents of a
 * new resource. It is recorded when it is sent, so batches are recorded in the order in which they
 * run, and the state of every resource is known exactly. */
#pragma once

#include "rhi/backend.h"
#include "rhi/vulkan/functions.h"

#define TP_VK_SORTS 4 /* the bits of TpAccess */
#define TP_VK_FORMATS (TP_FORMAT_DEPTH + 1)

/* Every layout shows its bindings and push constants to all of these. */
#define TP_VK_SHADER_STAGES \
    (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT | VK_SHADER_STAGE_COMPUTE_BIT)

typedef struct TpVkBlock TpVkBlock;
typedef struct TpVkSwapchain TpVkSwapchain;

typedef enum {
    TP_VK_MEMORY_DEVICE,   /* only the device touches it */
    TP_VK_MEMORY_MAPPED,   /* the CPU writes it, and shaders read it */
    TP_VK_MEMORY_STAGING,  /* the CPU writes it, and it is copied once */
    TP_VK_MEMORY_READBACK, /* the CPU reads it */
} TpVkMemoryUse;

typedef struct {
    TpVkBlock *block;
    VkDeviceMemory memory;
    VkDeviceSize offset;
    VkDeviceSize size;
    uint8_t *bytes; /* NULL if the CPU cannot see it */
} TpVkAllocation;

/* When a resource was last touched, by the device's `clock`; 0 is never. */
typedef struct {
    uint64_t read[TP_VK_SORTS];
    uint64_t written;
    unsigned writer;         /* the index of that one's sort */
    VkDeviceSize begin, end; /* the bytes or rows written since the last barrier */
} TpVkHistory;

/* What pipelines that bind the same sorts of things in the same places share. */
typedef struct {
    TpSlotKind kinds[TP_MAX_BINDINGS];
    uint32_t binding_count;
    VkDescriptorSetLayout set;
    VkPipelineLayout pipeline;
} TpVkLayout;

/* What tells render passes apart. */
typedef struct {
    TpFormat format; /* TP_FORMAT_DEPTH if there is nothing but depth */
    bool keep, depth, multisampled;
} TpVkPassKind;

/* Of the texture that keeps it, as a target or as the depth for one. */
typedef struct {
    uint64_t target; /* the serial of that one */
    VkFramebuffer handle;
} TpVkFramebuffer;

/* The back end's half of any object. What its kind does not use is null. */
typedef struct {
    VkBuffer buffer;
    VkImage image;
    VkImageView view;
    uint64_t serial;      /* of a texture; unlike an address, never used again */
    GArray *framebuffers; /* TpVkFramebuffer */
    VkImageLayout image_layout;
    TpVkAllocation allocation;
    TpVkHistory history;

    VkSampler sampler;
    VkPipeline pipeline;
    const TpVkLayout *layout;
    GArray *sets; /* one for each layout that the set has been bound with */
    VkSemaphore semaphore;
    VkQueryPool queries;

    size_t capacity;     /* of a staging buffer */
    uint64_t last_batch; /* once it is retired or staged: the last that may use it */
} TpVkObject;

typedef struct {
    VkEvent event;
    uint64_t clock; /* when it was signalled */
} TpVkEvent;

typedef struct {
    uint64_t number; /* batches count from 1 */
    TpFence fence;   /* the last submission that is done by then */
    VkFence finished;
    VkCommandPool pool;
    VkCommandBuffer commands;
    GArray *events; /* TpVkEvent */
    unsigned events_used;
} TpVkBatch;

/* Batches that may be under way. One more waits for the oldest. */
#define TP_VK_MAX_BATCHES 32

typedef struct {
    TP_VK_INSTANCE_FUNCTIONS(TP_VK_DECLARE)
    TP_VK_DEVICE_FUNCTIONS(TP_VK_DECLARE)

    TpDevice *owner;
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkSurfaceKHR surface;
    VkPhysicalDevice physical;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t family;
    VkQueueFamilyProperties family_properties;
    VkDevice device;
    VkQueue queue;

    uint64_t sent;                        /* the number of the last batch */
    uint64_t done;                        /* that of the last one known to be done */
    TpVkBatch batches[TP_VK_MAX_BATCHES]; /* by their number */
    GPtrArray *staging;                   /* TpVkObject: buffers, in use or idle */
    GQueue retired;                       /* TpVkObject, oldest first */
    GArray *semaphores, *values, *stages; /* scratch for sending a batch */

    /* hazards.c */
    uint64_t clock; /* the number of the next command; a whole pass is one */
    uint64_t ordered[TP_VK_SORTS][TP_VK_SORTS]; /* [a][b]: work a before this precedes later b */
    unsigned before, after;                     /* the barrier that is due */
    GArray *uses;                               /* by the next command */
    GArray *transitions;                        /* VkImageMemoryBarrier, due with the barrier */
    bool host_must_see;

    GPtrArray *blocks;                      /* TpVkBlock */
    GPtrArray *layouts;                     /* TpVkLayout */
    GArray *descriptor_pools;               /* VkDescriptorPool */
    VkRenderPass passes[TP_VK_FORMATS * 8]; /* by their TpVkPassKind; null until needed */
    uint64_t last_serial;
    TpVkSwapchain *swapchain;
} TpVkDevice;

static inline TpVkObject *tp_vk_object(const void *resource)
{
    return ((const TpObject *)resource)->native;
}

static inline TpVkDevice *tp_vk_device(const void *resource)
{
    return ((const TpObject *)resource)->device->native;
}

/* backend.c: turns a failure into the RHI's error, and loses the device if it says so. */
bool tp_vk_check(TpVkDevice *vk, VkResult result, const char *subject, GError **error);
const char *tp_vk_result_name(VkResult result);

/* instance.c: from the loader to the queue. Disconnecting takes whatever a failure left. */
bool tp_vk_connect(TpVkDevice *vk, GError **error);
void tp_vk_disconnect(TpVkDevice *vk);

/* Gives the validation layer, and debuggers, the label of a handle. */
void tp_vk_name(TpVkDevice *vk, VkObjectType type, uint64_t handle, const char *label);

/* memory.c */

/* The best of the `allowed` memory types, which has a bit for each, or -1. */
int tp_vk_memory_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed,
                      TpVkMemoryUse use);
VkResult tp_vk_allocate(TpVkDevice *vk, const VkMemoryRequirements *needs, TpVkMemoryUse use,
                        bool image, TpVkAllocation *allocation);
void tp_vk_deallocate(TpVkDevice *vk, const TpVkAllocation *allocation);
void tp_vk_free_blocks(TpVkDevice *vk);

/* batches.c */

/* The binary semaphores of a present. */
typedef struct {
    VkSemaphore acquired;
    VkSemaphore drawn;
} TpVkHandover;

bool tp_vk_open_batches(TpVkDevice *vk, GError **error);
void tp_vk_close_batches(TpVkDevice *vk);

/* Polls, and then waits until the batch `number` is done. What that leaves unused is destroyed. */
bool tp_vk_wait(TpVkDevice *vk, uint64_t number, GError **error);

/* A mapped buffer of at least `size` bytes for the next batch to copy from. */
TpVkObject *tp_vk_stage(TpVkDevice *vk, size_t size, GError **error);

/* Waits until the next place in the ring is free. */
TpVkBatch *tp_vk_next_batch(TpVkDevice *vk, GError **error);

/* A batch that was begun must be sent. `list`, for its semaphores, and `handover` may be NULL. */
TpVkBatch *tp_vk_begin(TpVkDevice *vk, GError **error);
bool tp_vk_send(TpVkDevice *vk, TpFence fence, const TpCommandList *list,
                const TpVkHandover *handover, GError **error);

/* Destroys it once all that has been sent is done. */
void tp_vk_retire(TpVkDevice *vk, TpVkObject *object);

/* Waits for the device and lets go of all that is idle, after an allocation has failed. */
void tp_vk_reclaim(TpVkDevice *vk);

/* hazards.c: a command declares all that it uses, and then synchronises. */
void tp_vk_open_hazards(TpVkDevice *vk);
void tp_vk_close_hazards(TpVkDevice *vk);
void tp_vk_use_buffer(const TpBuffer *buffer, TpAccess sort, bool write, size_t offset,
                      size_t size);
void tp_vk_use_texture(const TpTexture *texture, TpAccess sort, bool write, VkImageLayout layout);
void tp_vk_use_rows(const TpTexture *texture, int first, int count); /* for an upload */
void tp_vk_synchronise(TpVkDevice *vk, VkCommandBuffer commands);
void tp_vk_barrier(TpVkDevice *vk, unsigned before, unsigned after);
void tp_vk_signal_event(TpVkDevice *vk, VkCommandBuffer commands, TpVkEvent *event,
                        unsigned before);
void tp_vk_wait_event(TpVkDevice *vk, VkCommandBuffer commands, const TpVkEvent *event,
                      unsigned before, unsigned after);

/* At the end of a batch: lets the CPU see what it wrote to mapped memory. */
void tp_vk_show_host(TpVkDevice *vk, VkCommandBuffer commands);

/* The one in which shaders see it. */
VkImageLayout tp_vk_shader_layout(const TpTexture *texture);

/* objects.c */
extern const VkImageSubresourceRange tp_vk_whole_image;
extern const VkImageSubresourceLayers tp_vk_only_layer;

VkFormat tp_vk_format(TpFormat format);
VkImageSubresourceRange tp_vk_range(const TpTexture *texture);
VkBufferImageCopy tp_vk_region(size_t offset, TpIVec2 origin, TpIVec2 size);
TpVkObject *tp_vk_attach(TpObject *object);
VkResult tp_vk_create_buffer(TpVkDevice *vk, size_t size, VkBufferUsageFlags usage,
                             TpVkMemoryUse use, TpVkObject *native);
bool tp_vk_make_buffer(TpBuffer *buffer, const void *data, GError **error);
bool tp_vk_make_texture(TpTexture *texture, const void *pixels, GError **error);
bool tp_vk_make_sampler(TpSampler *sampler, const TpSamplerDesc *desc, GError **error);
bool tp_vk_make_semaphore(TpSemaphore *semaphore, GError **error);
bool tp_vk_make_timestamps(TpTimestamps *timestamps, GError **error);
void tp_vk_destroy_now(TpVkDevice *vk, TpVkObject *object);

/* passes.c: both are made on first use. */
VkResult tp_vk_pass(TpVkDevice *vk, TpVkPassKind kind, VkRenderPass *pass);
VkResult tp_vk_framebuffer(const TpPassDesc *desc, VkRenderPass *pass, VkFramebuffer *framebuffer);
void tp_vk_close_passes(TpVkDevice *vk);

/* pipelines.c */
bool tp_vk_make_pipeline(TpPipeline *pipeline, GError **error);

/* descriptors.c */
void tp_vk_open_descriptors(TpVkDevice *vk);
void tp_vk_close_descriptors(TpVkDevice *vk);
const TpVkLayout *tp_vk_layout(const TpPipeline *pipeline, GError **error);

/* The set as that layout sees it, made on first use. */
VkResult tp_vk_descriptor_set(TpDescriptorSet *set, const TpVkLayout *layout,
                              VkDescriptorSet *handle);
void tp_vk_free_descriptor_sets(TpVkDevice *vk, GArray *sets);

/* execute.c */
bool tp_vk_submit(TpDevice *device, const TpCommandList *list, TpFence fence, GError **error);

/* swapchain.c */
bool tp_vk_present(TpDevice *device, TpTexture *target, TpFence fence, GError **error);
void tp_vk_close_swapchain(TpVkDevice *vk);

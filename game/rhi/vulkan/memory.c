/* Device memory. Drivers allocate slowly, and may allow only 4,096 allocations, so resources share
 * blocks; each block keeps a sorted list of its free ranges, and gives out the first that fits.
 * Buffers and images never share one, which settles bufferImageGranularity. A large resource has a
 * block to itself. What the CPU can see is coherent, and is mapped for life. */
#include "rhi/vulkan/vulkan.h"

#define BLOCK_SIZE (UINT64_C(32) << 20)

/* tp_buffer_map() promises this much. */
#define MIN_ALIGNMENT 64

typedef struct {
    VkDeviceSize begin, end;
} Range;

struct TpVkBlock {
    VkDeviceMemory memory;
    VkDeviceSize size;
    uint8_t *bytes;
    int type;
    bool images;
    bool shared;
    unsigned allocations;
    GArray *free; /* Range; no two touch */
};

int tp_vk_memory_type(const VkPhysicalDeviceMemoryProperties *memory, uint32_t allowed,
                      TpVkMemoryUse use)
{
    enum {
        LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
        VISIBLE = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    };
    /* A card's memory that the CPU can see may be only 256 MiB, so it is left to mapped buffers. */
    static const struct {
        VkMemoryPropertyFlags needed, wanted, unwanted;
    } tastes[] = {
        [TP_VK_MEMORY_DEVICE] = {0, LOCAL, VISIBLE},
        [TP_VK_MEMORY_MAPPED] = {VISIBLE, LOCAL, CACHED},
        [TP_VK_MEMORY_STAGING] = {VISIBLE, 0, LOCAL | CACHED},
        [TP_VK_MEMORY_READBACK] = {VISIBLE, CACHED, LOCAL},
    };
    int best = -1;
    int best_score = INT_MIN;
    for (uint32_t i = 0; i < memory->memoryTypeCount; i++) {
        VkMemoryPropertyFlags flags = memory->memoryTypes[i].propertyFlags;
        bool special = flags & ~(LOCAL | VISIBLE | CACHED); /* protected, lazy, uncached */
        if (!(allowed >> i & 1) || special || (flags & tastes[use].needed) != tastes[use].needed)
            continue;
        int score = 4 * __builtin_popcount(flags & tastes[use].wanted) -
                    __builtin_popcount(flags & tastes[use].unwanted);
        if (score > best_score) {
            best = (int)i;
            best_score = score;
        }
    }
    return best;
}

static bool take_range(TpVkBlock *block, const VkMemoryRequirements *needs,
                       TpVkAllocation *allocation)
{
    VkDeviceSize mask = MAX(needs->alignment, MIN_ALIGNMENT) - 1;
    for (guint i = 0; i < block->free->len; i++) {
        Range range = g_array_index(block->free, Range, i);
        VkDeviceSize begin = (range.begin + mask) & ~mask;
        VkDeviceSize end = begin + needs->size;
        if (end > range.end)
            continue;
        g_array_remove_index(block->free, i);
        if (end < range.end)
            g_array_insert_vals(block->free, i, &(Range){end, range.end}, 1);
        if (range.begin < begin)
            g_array_insert_vals(block->free, i, &(Range){range.begin, begin}, 1);
        block->allocations++;
        *allocation = (TpVkAllocation){block, block->memory, begin, needs->size,
                                       block->bytes ? block->bytes + begin : NULL};
        return true;
    }
    return false;
}

static void return_range(TpVkBlock *block, Range range)
{
    GArray *free = block->free;
    guint next = 0;
    while (next < free->len && g_array_index(free, Range, next).begin < range.begin)
        next++;
    if (next < free->len && g_array_index(free, Range, next).begin == range.end) {
        range.end = g_array_index(free, Range, next).end;
        g_array_remove_index(free, next);
    }
    if (next > 0 && g_array_index(free, Range, next - 1).end == range.begin)
        g_array_index(free, Range, next - 1).end = range.end;
    else
        g_array_insert_val(free, next, range);
    block->allocations--;
}

static void free_block(TpVkDevice *vk, TpVkBlock *block)
{
    g_ptr_array_remove(vk->blocks, block);
    vk->FreeMemory(vk->device, block->memory, NULL);
    g_array_unref(block->free);
    g_free(block);
}

static VkResult add_block(TpVkDevice *vk, TpVkBlock block)
{
    const VkMemoryType *type = &vk->memory.memoryTypes[block.type];
    VkMemoryAllocateInfo desc = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = block.size,
        .memoryTypeIndex = block.type,
    };
    if (block.size > vk->memory.memoryHeaps[type->heapIndex].size)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkResult result = vk->AllocateMemory(vk->device, &desc, NULL, &block.memory);
    if (result != VK_SUCCESS)
        return result;
    if (!block.images && type->propertyFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        result =
            vk->MapMemory(vk->device, block.memory, 0, VK_WHOLE_SIZE, 0, (void **)&block.bytes);
    if (result != VK_SUCCESS) {
        vk->FreeMemory(vk->device, block.memory, NULL);
        return result;
    }
    block.free = g_array_new(false, false, sizeof(Range));
    g_array_append_vals(block.free, &(Range){0, block.size}, 1);
    g_ptr_array_add(vk->blocks, g_memdup2(&block, sizeof block));
    return VK_SUCCESS;
}

static bool is_shared_by(const TpVkBlock *block, int type, bool images)
{
    return block->shared && block->type == type && block->images == images;
}

static VkResult allocate_from(TpVkDevice *vk, int type, const VkMemoryRequirements *needs,
                              bool image, TpVkAllocation *allocation)
{
    bool shared = needs->size <= BLOCK_SIZE / 4;
    for (guint i = 0; shared && i < vk->blocks->len; i++) {
        TpVkBlock *block = vk->blocks->pdata[i];
        if (is_shared_by(block, type, image) && take_range(block, needs, allocation))
            return VK_SUCCESS;
    }
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    if (shared)
        result = add_block(
            vk, (TpVkBlock){.size = BLOCK_SIZE, .type = type, .images = image, .shared = true});
    if (result != VK_SUCCESS)
        result = add_block(vk, (TpVkBlock){.size = needs->size, .type = type, .images = image});
    if (result == VK_SUCCESS)
        take_range(vk->blocks->pdata[vk->blocks->len - 1], needs, allocation);
    return result;
}

VkResult tp_vk_allocate(TpVkDevice *vk, const VkMemoryRequirements *needs, TpVkMemoryUse use,
                        bool image, TpVkAllocation *allocation)
{
    /* When a heap is full, a slower one is better than none. */
    VkResult result = VK_ERROR_OUT_OF_DEVICE_MEMORY;
    uint32_t allowed = needs->memoryTypeBits;
    for (int type;
         result != VK_SUCCESS && (type = tp_vk_memory_type(&vk->memory, allowed, use)) >= 0;) {
        result = allocate_from(vk, type, needs, image, allocation);
        allowed &= ~(1u << type);
    }
    return result;
}

void tp_vk_deallocate(TpVkDevice *vk, const TpVkAllocation *allocation)
{
    TpVkBlock *block = allocation->block;
    if (!block)
        return;
    return_range(block, (Range){allocation->offset, allocation->offset + allocation->size});
    if (block->allocations > 0)
        return;
    /* One empty block of each sort is kept, for what is made and freed again and again. */
    bool spare = block->shared;
    for (guint i = 0; i < vk->blocks->len; i++) {
        const TpVkBlock *other = vk->blocks->pdata[i];
        if (other != block && other->allocations == 0 &&
            is_shared_by(other, block->type, block->images))
            spare = false;
    }
    if (!spare)
        free_block(vk, block);
}

void tp_vk_free_blocks(TpVkDevice *vk)
{
    while (vk->blocks->len > 0)
        free_block(vk, vk->blocks->pdata[0]);
    g_ptr_array_unref(vk->blocks);
}

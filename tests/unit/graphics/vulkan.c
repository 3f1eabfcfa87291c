/* What lavapipe cannot show by itself: the memory of real cards, drivers that fail, and how many
 * barriers and allocations a frame costs. Calls are watched by replacing the device's pointers. */
#include "kit.h"

#include "rhi/vulkan/vulkan.h"

#define MIB (1 << 20)

static TpVkDevice *vk;
static TpVkDevice driver; /* the pointers as they were */
static unsigned allocations;
static unsigned barriers;
static VkDeviceSize largest_allocation;

static VkResult count_allocation(VkDevice device, const VkMemoryAllocateInfo *desc,
                                 const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory)
{
    if (desc->allocationSize > largest_allocation)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    allocations++;
    return driver.AllocateMemory(device, desc, callbacks, memory);
}

static void count_barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                          VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t count,
                          const VkMemoryBarrier *memory, uint32_t buffer_count,
                          const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                          const VkImageMemoryBarrier *images)
{
    barriers++;
    driver.CmdPipelineBarrier(commands, before, after, flags, count, memory, buffer_count, buffers,
                              image_count, images);
}

static void open_watched(Kit *kit, const void *unused)
{
    g_autoptr(GError) error = NULL;
    TpDevice *device = tp_device_new(TP_BACKEND_VULKAN, &(TpSurface){.debug = true}, &error);
    g_assert_no_error(error);
    vk = device->native;
    driver = *vk;
    vk->AllocateMemory = count_allocation;
    vk->CmdPipelineBarrier = count_barrier;
    largest_allocation = VK_WHOLE_SIZE;
    set_up_on(kit, device);
    allocations = 0;
    barriers = 0;
}

static void close_watched(Kit *kit, const void *unused)
{
    free_kit(kit);
    tp_device_free(kit->device);
}

static void test_memory_types(void)
{
    enum {
        LOCAL = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
        HOST = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
        CACHED = VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
        SLOW = VK_MEMORY_PROPERTY_DEVICE_COHERENT_BIT_AMD,
    };
    const VkPhysicalDeviceMemoryProperties card = {
        6, {{0}, {LOCAL | SLOW}, {LOCAL | HOST}, {LOCAL}, {HOST | CACHED}, {HOST}}};
    g_assert_cmpint(tp_vk_memory_type(&card, ~0u, TP_VK_MEMORY_DEVICE), ==, 3);
    g_assert_cmpint(tp_vk_memory_type(&card, ~0u, TP_VK_MEMORY_MAPPED), ==, 2);
    g_assert_cmpint(tp_vk_memory_type(&card, ~0u, TP_VK_MEMORY_STAGING), ==, 5);
    g_assert_cmpint(tp_vk_memory_type(&card, ~0u, TP_VK_MEMORY_READBACK), ==, 4);
    g_assert_cmpint(tp_vk_memory_type(&card, ~(1u << 2), TP_VK_MEMORY_MAPPED), ==, 5);
    g_assert_cmpint(tp_vk_memory_type(&card, 1u << 3, TP_VK_MEMORY_READBACK), ==, -1);

    const VkPhysicalDeviceMemoryProperties shared = {1, {{LOCAL | HOST | CACHED}}};
    for (TpVkMemoryUse use = 0; use <= TP_VK_MEMORY_READBACK; use++)
        g_assert_cmpint(tp_vk_memory_type(&shared, ~0u, use), ==, 0);
}

static void test_ranges(Kit *kit, const void *unused)
{
    TpVkAllocation held[200] = {0};
    guint blocks = vk->blocks->len;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        TpVkAllocation *next = &held[g_rand_int_range(random, 0, G_N_ELEMENTS(held))];
        tp_vk_deallocate(vk, next);
        VkMemoryRequirements needs = {g_rand_int_range(random, 1, MIB),
                                      1u << g_rand_int_range(random, 0, 17), ~0u};
        g_assert_cmpint(tp_vk_allocate(vk, &needs, TP_VK_MEMORY_DEVICE, false, next), ==, 0);
        g_assert_cmpuint(next->offset % MAX(needs.alignment, 64), ==, 0);
        for (const TpVkAllocation *other = held; other < held + G_N_ELEMENTS(held); other++)
            g_assert_true(other == next || other->memory != next->memory ||
                          other->offset + other->size <= next->offset ||
                          next->offset + next->size <= other->offset);
    }
    /* About 100 MiB are in use at a time, in blocks of 32. */
    g_assert_cmpuint(allocations, <=, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(held); i++)
        tp_vk_deallocate(vk, &held[i]);
    g_assert_cmpuint(vk->blocks->len, ==, blocks + 1);

    /* Only if the free ranges have been joined again is there room for these. */
    allocations = 0;
    for (int i = 0; i < 7; i++)
        tp_vk_allocate(vk, &(VkMemoryRequirements){8 * MIB, 1, ~0u}, TP_VK_MEMORY_DEVICE, false,
                       &held[i]);
    g_assert_cmpuint(allocations, ==, 0);
}

static void test_steady_frames(Kit *kit, const void *unused)
{
    size_t size = 9 * MIB; /* too large to share a block */
    g_autoptr(TpBuffer) large = make_buffer(kit, size, TP_BUFFER_STORAGE, NULL);
    g_autofree void *bytes = g_malloc0(size);
    allocations = 0;
    for (int frame = 0; frame < 10; frame++) {
        tp_commands_upload(kit->commands, large, 0, bytes, size - 4 * frame);
        g_assert_true(tp_device_wait(kit->device, submit(kit), NULL));
    }
    g_assert_cmpuint(allocations, ==, 1);

    guint blocks = vk->blocks->len;
    for (int frame = 0; frame < 300; frame++) {
        tp_commands_upload(kit->commands, large, 0, bytes, 4);
        submit(kit);
    }
    g_assert_cmpuint(vk->blocks->len, ==, blocks - 1);
}

static void test_few_barriers(Kit *kit, const void *unused)
{
    tp_commands_barrier(kit->commands, TP_ACCESS_ALL, TP_ACCESS_ALL);
    for (uint32_t i = 0; i < 8; i++)
        tp_commands_upload(kit->commands, kit->numbers[0], 4 * i, &i, 4);
    submit(kit);
    g_assert_cmpuint(barriers, ==, 1);

    /* This has nothing to do with the last submission, and may overlap it. */
    tp_commands_fill(kit->commands, kit->numbers[1], 0, 32, 0);
    TpDeviceEvent filled = tp_commands_signal_event(kit->commands, TP_ACCESS_TRANSFER);
    tp_commands_fill(kit->commands, kit->colors, 0, 4, 0);
    tp_commands_wait_event(kit->commands, filled, TP_ACCESS_COMPUTE);
    bind_sum(kit, 1, 0);
    tp_commands_dispatch(kit->commands, 1, 1, 1);
    for (int row = 0; row < 2; row++)
        tp_commands_upload_texture(kit->commands, kit->picture, (TpIVec2){0, row}, (TpIVec2){2, 1},
                                   "12345678");
    submit(kit);
    g_assert_cmpuint(barriers, ==, 1);
}

static void test_out_of_memory(Kit *kit, const void *unused)
{
    size_t size = 12 * MIB;
    g_autoptr(TpBuffer) large = make_buffer(kit, size, TP_BUFFER_STORAGE, NULL);
    g_autofree void *bytes = g_malloc0(size);
    largest_allocation = MIB;
    REFUSED(OUT_OF_MEMORY, tp_buffer_new(kit->device, &(TpBufferDesc){.size = size}, &error));
    REFUSED(OUT_OF_MEMORY,
            tp_texture_new(kit->device, &(TpTextureDesc){.size = {2048, 2048}}, &error));
    tp_commands_fill(kit->commands, kit->numbers[1], 0, 32, 7);
    tp_commands_upload(kit->commands, large, 0, bytes, size);
    MISTAKE(OUT_OF_MEMORY);
    expect_numbers(kit, kit->numbers[1], (uint32_t[8]){0});
}

static VkResult lose_in_wait(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                             uint64_t timeout)
{
    return VK_ERROR_DEVICE_LOST;
}

static void test_lost_in_wait(Kit *kit, const void *unused)
{
    TpFence fence = submit(kit);
    vk->WaitForFences = lose_in_wait;
    g_assert_false(tp_device_reached(kit->device, fence));
    g_assert_nonnull(tp_device_lost(kit->device));
    REFUSED(LOST, tp_device_wait(kit->device, fence, &error));
}

static VkResult lose_in_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *submissions,
                               VkFence fence)
{
    return VK_ERROR_DEVICE_LOST;
}

static void test_lost_in_submit(Kit *kit, const void *unused)
{
    vk->QueueSubmit = lose_in_submit;
    tp_commands_upload(kit->commands, kit->numbers[0], 0, "1234", 4);
    MISTAKE(LOST);
    g_assert_nonnull(tp_device_lost(kit->device));
}

static void skip_barrier(VkCommandBuffer commands, VkPipelineStageFlags before,
                         VkPipelineStageFlags after, VkDependencyFlags flags, uint32_t count,
                         const VkMemoryBarrier *memory, uint32_t buffer_count,
                         const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                         const VkImageMemoryBarrier *images)
{
}

/* Silence in the other tests means something only if a hazard would be heard. */
static void test_checks_are_on(Kit *kit, const void *unused)
{
    g_assert_true(tp_device_wait(kit->device, submit(kit), NULL));
    vk->CmdPipelineBarrier = skip_barrier;
    tp_commands_fill(kit->commands, kit->numbers[0], 0, 4, 1);
    tp_commands_fill(kit->commands, kit->numbers[0], 0, 4, 2);
    g_test_expect_message(NULL, G_LOG_LEVEL_CRITICAL,
                          "*vkCmdFillBuffer: Hazard WRITE_AFTER_WRITE*");
    submit(kit);
    g_test_assert_expected_messages();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/vulkan/memory-types", test_memory_types);
#define ADD(name, test) g_test_add("/vulkan/" name, Kit, NULL, open_watched, test, close_watched)
    ADD("ranges", test_ranges);
    ADD("steady-frames", test_steady_frames);
    ADD("few-barriers", test_few_barriers);
    ADD("out-of-memory", test_out_of_memory);
    ADD("lost-in-wait", test_lost_in_wait);
    ADD("lost-in-submit", test_lost_in_submit);
    ADD("checks-are-on", test_checks_are_on);
    return g_test_run();
}

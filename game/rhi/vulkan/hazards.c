/* Barriers and image layouts. The RHI asks for a barrier only between a write and a later use in
 * one submission; Vulkan also needs them between transfers, between submissions, ahead of a write
 * that follows a read, and for each change of layout. This file adds those, and only where they are
 * due, so that one frame's drawing can overlap the next one's uploads.
 *
 * Commands are numbered by a clock. Each resource notes when each sort of work last touched it, and
 * a table notes, for each pair of sorts, when a barrier last came between them. A use is a hazard
 * if the touch is newer than the barrier. All that a command needs goes into one barrier. */
#include "rhi/vulkan/vulkan.h"

#define SHADERS (TP_ACCESS_COMPUTE | TP_ACCESS_GRAPHICS)

typedef struct {
    TpVkHistory *history;
    unsigned sort; /* its index */
    bool write;
    VkDeviceSize begin, end;
} Use;

typedef struct {
    VkPipelineStageFlags stages;
    VkAccessFlags reads, writes;
} Scope;

static Scope scope_of(unsigned sorts)
{
    static const Scope scopes[TP_VK_SORTS] = {
        {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT, VK_ACCESS_TRANSFER_WRITE_BIT},
        {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
         VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_UNIFORM_READ_BIT, VK_ACCESS_SHADER_WRITE_BIT},
        {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, VK_ACCESS_INDIRECT_COMMAND_READ_BIT, 0},
        {VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |
             VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT |
             VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT,
         VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT | VK_ACCESS_SHADER_READ_BIT |
             VK_ACCESS_UNIFORM_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT |
             VK_ACCESS_INDEX_READ_BIT | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT,
         VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT |
             VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT},
    };
    Scope sum = {0};
    for (unsigned i = 0; i < TP_VK_SORTS; i++) {
        if (sorts >> i & 1) {
            sum.stages |= scopes[i].stages;
            sum.reads |= scopes[i].reads;
            sum.writes |= scopes[i].writes;
        }
    }
    return sum;
}

static VkMemoryBarrier memory_barrier(unsigned before, unsigned after)
{
    return (VkMemoryBarrier){
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = scope_of(before).writes,
        .dstAccessMask = scope_of(after).reads | scope_of(after).writes,
    };
}

void tp_vk_open_hazards(TpVkDevice *vk)
{
    vk->clock = 1;
    vk->uses = g_array_new(false, false, sizeof(Use));
    vk->transitions = g_array_new(false, false, sizeof(VkImageMemoryBarrier));
}

void tp_vk_close_hazards(TpVkDevice *vk)
{
    g_array_unref(vk->uses);
    g_array_unref(vk->transitions);
}

static bool is_unordered(const TpVkDevice *vk, uint64_t touched, unsigned earlier, unsigned later)
{
    return touched > 0 && touched >= vk->ordered[earlier][later];
}

static void note_order(TpVkDevice *vk, unsigned before, unsigned after, uint64_t clock)
{
    for (unsigned a = 0; a < TP_VK_SORTS; a++) {
        for (unsigned b = 0; b < TP_VK_SORTS; b++) {
            if (before >> a & after >> b & 1)
                vk->ordered[a][b] = MAX(vk->ordered[a][b], clock);
        }
    }
}

void tp_vk_barrier(TpVkDevice *vk, unsigned before, unsigned after)
{
    vk->before |= before;
    vk->after |= after;
}

static void declare(TpVkDevice *vk, Use use)
{
    const TpVkHistory *history = use.history;
    /* Only work of one sort is told apart by range, so that is all that the range need cover. */
    bool apart =
        history->writer == use.sort && (use.end <= history->begin || history->end <= use.begin);
    if (!apart && is_unordered(vk, history->written, history->writer, use.sort))
        tp_vk_barrier(vk, 1u << history->writer, 1u << use.sort);
    for (unsigned reader = 0; use.write && reader < TP_VK_SORTS; reader++) {
        if (is_unordered(vk, history->read[reader], reader, use.sort))
            tp_vk_barrier(vk, 1u << reader, 1u << use.sort);
    }
    g_array_append_val(vk->uses, use);
}

static void remember(const TpVkDevice *vk, const Use *use)
{
    TpVkHistory *history = use->history;
    if (!use->write) {
        history->read[use->sort] = vk->clock;
        return;
    }
    bool joins =
        history->writer == use->sort && is_unordered(vk, history->written, use->sort, use->sort);
    history->begin = joins ? MIN(history->begin, use->begin) : use->begin;
    history->end = joins ? MAX(history->end, use->end) : use->end;
    history->written = vk->clock;
    history->writer = use->sort;
}

void tp_vk_use_buffer(const TpBuffer *buffer, TpAccess sort, bool write, size_t offset, size_t size)
{
    TpVkDevice *vk = tp_vk_device(buffer);
    vk->host_must_see |= write && buffer->memory;
    declare(vk, (Use){&tp_vk_object(buffer)->history, __builtin_ctz(sort), write, offset,
                      offset + size});
}

VkImageLayout tp_vk_shader_layout(const TpTexture *texture)
{
    return texture->usage & TP_TEXTURE_STORAGE ? VK_IMAGE_LAYOUT_GENERAL
                                               : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
}

/* The sorts of work that can use an image in a layout, and how. */
static unsigned users_of(VkImageLayout layout, VkAccessFlags *access)
{
    switch (layout) {
    case VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL:
        *access = VK_ACCESS_TRANSFER_WRITE_BIT;
        return TP_ACCESS_TRANSFER;
    case VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL:
        *access = VK_ACCESS_TRANSFER_READ_BIT;
        return TP_ACCESS_TRANSFER;
    case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL:
        *access = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
        return TP_ACCESS_GRAPHICS;
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL:
        *access = VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT |
                  VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
        return TP_ACCESS_GRAPHICS;
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL:
        *access = VK_ACCESS_SHADER_READ_BIT;
        return SHADERS;
    case VK_IMAGE_LAYOUT_GENERAL:
        *access = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
        return SHADERS;
    default: /* a new image, which has nothing to wait for */
        *access = 0;
        return TP_ACCESS_TRANSFER;
    }
}

static void change_layout(const TpTexture *texture, VkImageLayout layout)
{
    TpVkDevice *vk = tp_vk_device(texture);
    TpVkObject *native = tp_vk_object(texture);
    if (native->image_layout == layout)
        return;
    VkImageMemoryBarrier transition = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .oldLayout = native->image_layout,
        .newLayout = layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = native->image,
        .subresourceRange = tp_vk_range(texture),
    };
    /* It comes between all who could use the old layout and all who can use the new. */
    tp_vk_barrier(vk, users_of(native->image_layout, &transition.srcAccessMask),
                  users_of(layout, &transition.dstAccessMask));
    g_array_append_val(vk->transitions, transition);
    native->image_layout = layout;
    native->history = (TpVkHistory){0};
}

void tp_vk_use_texture(const TpTexture *texture, TpAccess sort, bool write, VkImageLayout layout)
{
    change_layout(texture, layout);
    declare(tp_vk_device(texture),
            (Use){&tp_vk_object(texture)->history, __builtin_ctz(sort), write, 0, VK_WHOLE_SIZE});
}

void tp_vk_use_rows(const TpTexture *texture, int first, int count)
{
    change_layout(texture, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    declare(tp_vk_device(texture),
            (Use){&tp_vk_object(texture)->history, __builtin_ctz(TP_ACCESS_TRANSFER), true, first,
                  first + count});
}

void tp_vk_synchronise(TpVkDevice *vk, VkCommandBuffer commands)
{
    if (vk->before) {
        VkMemoryBarrier memory = memory_barrier(vk->before, vk->after);
        vk->CmdPipelineBarrier(commands, scope_of(vk->before).stages, scope_of(vk->after).stages, 0,
                               1, &memory, 0, NULL, vk->transitions->len,
                               (const void *)vk->transitions->data);
        note_order(vk, vk->before, vk->after, vk->clock);
        vk->before = 0;
        vk->after = 0;
        g_array_set_size(vk->transitions, 0);
    }
    for (guint i = 0; i < vk->uses->len; i++)
        remember(vk, &g_array_index(vk->uses, Use, i));
    g_array_set_size(vk->uses, 0);
    vk->clock++;
}

void tp_vk_signal_event(TpVkDevice *vk, VkCommandBuffer commands, TpVkEvent *event, unsigned before)
{
    vk->CmdSetEvent(commands, event->event, scope_of(before).stages);
    event->clock = vk->clock;
}

void tp_vk_wait_event(TpVkDevice *vk, VkCommandBuffer commands, const TpVkEvent *event,
                      unsigned before, unsigned after)
{
    VkMemoryBarrier memory = memory_barrier(before, after);
    vk->CmdWaitEvents(commands, 1, &event->event, scope_of(before).stages, scope_of(after).stages,
                      1, &memory, 0, NULL, 0, NULL);
    note_order(vk, before, after, event->clock);
}

void tp_vk_show_host(TpVkDevice *vk, VkCommandBuffer commands)
{
    if (!vk->host_must_see)
        return;
    vk->host_must_see = false;
    VkMemoryBarrier memory = memory_barrier(TP_ACCESS_ALL, 0);
    memory.dstAccessMask = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT;
    vk->CmdPipelineBarrier(commands, scope_of(TP_ACCESS_ALL).stages, VK_PIPELINE_STAGE_HOST_BIT, 0,
                           1, &memory, 0, NULL, 0, NULL);
}

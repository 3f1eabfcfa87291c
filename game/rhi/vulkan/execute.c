/* Plays a validated list of commands into a batch, skipping the binds that change nothing. All that
 * can fail is done in a first walk over the list, since recording moves the resources' states on.
 */
#include "rhi/vulkan/vulkan.h"

#include <string.h>

#define NOTHING_PUSHED SIZE_MAX

typedef struct {
    const TpPipeline *pipeline;
    const TpVkLayout *layout;
    const TpDescriptorSet *set;
} BindPoint;

typedef struct {
    TpVkDevice *vk;
    TpVkBatch *batch;
    VkCommandBuffer commands;
    const TpCommandList *list;
    const TpVkObject *staging;
    size_t staged; /* bytes */
    BindPoint graphics, compute;
    size_t push;
    TpBufferPlace vertices;
} Player;

/* Preparing */

static const TpBound *bound_for(const TpCommand *command)
{
    return command->kind == TP_COMMAND_DRAW       ? &command->draw.bound
           : command->kind == TP_COMMAND_DISPATCH ? &command->dispatch.bound
                                                  : NULL;
}

static size_t upload_size(const TpCommand *command)
{
    if (command->kind == TP_COMMAND_UPLOAD)
        return command->transfer.size;
    if (command->kind != TP_COMMAND_UPLOAD_TEXTURE)
        return 0;
    TpIVec2 size = command->upload_texture.size;
    return tp_format_size(command->upload_texture.texture->format) * size.x * size.y;
}

/* Each upload starts at a multiple of every pixel's size. */
static size_t padded(size_t size)
{
    return (size + 15) & ~(size_t)15;
}

static VkResult prepare_command(Player *player, const TpCommand *command)
{
    TpVkDevice *vk = player->vk;
    const TpBound *bound = bound_for(command);
    const TpVkLayout *layout = bound ? tp_vk_object(bound->pipeline)->layout : NULL;
    if (layout && layout->binding_count > 0)
        return tp_vk_descriptor_set(bound->set, layout, &(VkDescriptorSet){0});

    if (command->kind == TP_COMMAND_BEGIN_PASS)
        return tp_vk_framebuffer(&command->pass, &(VkRenderPass){0}, &(VkFramebuffer){0});

    GArray *events = player->batch->events;
    if (command->kind != TP_COMMAND_SIGNAL_EVENT || command->barrier.event < events->len)
        return VK_SUCCESS;
    TpVkEvent event = {0};
    VkEventCreateInfo desc = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    VkResult result = vk->CreateEvent(vk->device, &desc, NULL, &event.event);
    if (result == VK_SUCCESS)
        g_array_append_val(events, event);
    return result;
}

static bool prepare(Player *player, GError **error)
{
    size_t uploaded = 0;
    for (size_t i = 0; i < player->list->count; i++) {
        const TpCommand *command = &player->list->commands[i];
        uploaded += padded(upload_size(command));
        if (!tp_vk_check(player->vk, prepare_command(player, command), "a submission", error))
            return false;
    }
    if (uploaded > 0)
        player->staging = tp_vk_stage(player->vk, uploaded, error);
    return uploaded == 0 || player->staging;
}

/* Draws and dispatches */

static void use_bound(const TpBound *bound, TpAccess sort)
{
    for (unsigned i = 0; i < TP_MAX_BINDINGS; i++) {
        const TpSlot *slot = &bound->pipeline->slots[i];
        if (!slot->kind)
            continue;
        const TpBinding *binding = &bound->set->bindings[i];
        if (binding->buffer)
            tp_vk_use_buffer(binding->buffer, sort, slot->written, binding->offset, binding->size);
        else
            tp_vk_use_texture(binding->texture, sort, slot->written,
                              tp_vk_shader_layout(binding->texture));
    }
}

static void bind(Player *player, const TpBound *wanted)
{
    TpVkDevice *vk = player->vk;
    const TpPipeline *pipeline = wanted->pipeline;
    const TpVkLayout *layout = tp_vk_object(pipeline)->layout;
    BindPoint *bound = pipeline->compute ? &player->compute : &player->graphics;
    VkPipelineBindPoint point =
        pipeline->compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    if (pipeline != bound->pipeline)
        vk->CmdBindPipeline(player->commands, point, tp_vk_object(pipeline)->pipeline);
    if (layout->binding_count > 0 && (layout != bound->layout || wanted->set != bound->set)) {
        VkDescriptorSet set = VK_NULL_HANDLE;
        tp_vk_descriptor_set(wanted->set, layout, &set);
        vk->CmdBindDescriptorSets(player->commands, point, layout->pipeline, 0, 1, &set, 0, NULL);
    }
    *bound = (BindPoint){pipeline, layout, wanted->set};

    if (pipeline->push_size > 0 && wanted->push != player->push) {
        vk->CmdPushConstants(player->commands, layout->pipeline, TP_VK_SHADER_STAGES, 0,
                             TP_MAX_PUSH_SIZE, player->list->data + wanted->push);
        player->push = wanted->push;
    }
}

static void draw(Player *player, const TpCommand *command)
{
    TpBufferPlace vertices = command->draw.vertices;
    if (command->draw.vertex_count == 0 || command->draw.instance_count == 0)
        return;
    bind(player, &command->draw.bound);
    if (command->draw.bound.pipeline->graphics.stride > 0 &&
        (vertices.buffer != player->vertices.buffer ||
         vertices.offset != player->vertices.offset)) {
        player->vk->CmdBindVertexBuffers(player->commands, 0, 1,
                                         &tp_vk_object(vertices.buffer)->buffer,
                                         &(VkDeviceSize){vertices.offset});
        player->vertices = vertices;
    }
    TpBufferPlace indices = command->draw.indices;
    if (indices.buffer) {
        player->vk->CmdBindIndexBuffer(player->commands, tp_vk_object(indices.buffer)->buffer,
                                       indices.offset, VK_INDEX_TYPE_UINT32);
        player->vk->CmdDrawIndexed(player->commands, command->draw.vertex_count,
                                   command->draw.instance_count, 0, 0, 0);
    } else {
        player->vk->CmdDraw(player->commands, command->draw.vertex_count,
                            command->draw.instance_count, 0, 0);
    }
}

static void dispatch(Player *player, const TpCommand *command)
{
    TpVkDevice *vk = player->vk;
    const TpBufferPlace *indirect = &command->dispatch.indirect;
    const uint32_t *groups = command->dispatch.groups;
    use_bound(&command->dispatch.bound, TP_ACCESS_COMPUTE);
    if (indirect->buffer)
        tp_vk_use_buffer(indirect->buffer, TP_ACCESS_INDIRECT, false, indirect->offset,
                         sizeof(VkDispatchIndirectCommand));
    tp_vk_synchronise(vk, player->commands);
    bind(player, &command->dispatch.bound);
    if (indirect->buffer)
        vk->CmdDispatchIndirect(player->commands, tp_vk_object(indirect->buffer)->buffer,
                                indirect->offset);
    else
        vk->CmdDispatch(player->commands, groups[0], groups[1], groups[2]);
}

/* A pass cannot hold a barrier, so all that its draws use is declared ahead of it. */
static void use_pass(const TpCommand *command)
{
    if (command->pass.depth)
        tp_vk_use_texture(command->pass.depth, TP_ACCESS_GRAPHICS, true,
                          VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
    if (command->pass.target)
        tp_vk_use_texture(command->pass.target, TP_ACCESS_GRAPHICS, true,
                          VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL);
    TpBound last = {0};
    const TpBuffer *last_vertices = NULL;
    for (; command->kind != TP_COMMAND_END_PASS; command++) {
        if (command->kind != TP_COMMAND_DRAW)
            continue;
        const TpBound *bound = &command->draw.bound;
        const TpBuffer *vertices = command->draw.vertices.buffer;
        if (bound->pipeline != last.pipeline || bound->set != last.set)
            use_bound(bound, TP_ACCESS_GRAPHICS);
        if (vertices && vertices != last_vertices)
            tp_vk_use_buffer(vertices, TP_ACCESS_GRAPHICS, false, 0, vertices->size);
        const TpBuffer *indices = command->draw.indices.buffer;
        if (indices)
            tp_vk_use_buffer(indices, TP_ACCESS_GRAPHICS, false, 0, indices->size);
        last = *bound;
        last_vertices = vertices;
    }
}

static void begin_pass(Player *player, const TpCommand *command)
{
    TpVkDevice *vk = player->vk;
    use_pass(command);
    tp_vk_synchronise(vk, player->commands);

    const TpPassDesc *pass = &command->pass;
    const TpTexture *target = pass->target ?: pass->depth;
    TpColor color = pass->clear;
    VkClearValue clears[] = {
        {.color.float32 = {color.r / 255.0f, color.g / 255.0f, color.b / 255.0f, color.a / 255.0f}},
        {.depthStencil.depth = 1}};
    VkRenderPassBeginInfo begin = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderArea.extent = {target->size.x, target->size.y},
        .clearValueCount = pass->depth ? 1 + (pass->target != NULL) : !pass->keep,
        .pClearValues = &clears[!pass->target],
    };
    tp_vk_framebuffer(pass, &begin.renderPass, &begin.framebuffer);
    vk->CmdBeginRenderPass(player->commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    VkViewport viewport = {.width = target->size.x, .height = target->size.y, .maxDepth = 1};
    vk->CmdSetViewport(player->commands, 0, 1, &viewport);
    vk->CmdSetScissor(player->commands, 0, 1, &begin.renderArea);
}

static void end_pass(Player *player, const TpPassDesc *pass)
{
    TpVkDevice *vk = player->vk;
    vk->CmdEndRenderPass(player->commands);
    if (!pass->resolve)
        return;
    const VkImageLayout from = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    const VkImageLayout to = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    tp_vk_use_texture(pass->target, TP_ACCESS_TRANSFER, false, from);
    tp_vk_use_texture(pass->resolve, TP_ACCESS_TRANSFER, true, to);
    tp_vk_synchronise(vk, player->commands);
    TpIVec2 size = pass->target->size;
    VkImageResolve whole = {tp_vk_only_layer, {0}, tp_vk_only_layer, {0}, {size.x, size.y, 1}};
    vk->CmdResolveImage(player->commands, tp_vk_object(pass->target)->image, from,
                        tp_vk_object(pass->resolve)->image, to, 1, &whole);
}

/* Transfers */

/* Returns the offset in the staging buffer. */
static size_t stage(Player *player, size_t data, size_t size)
{
    size_t offset = player->staged;
    memcpy(player->staging->allocation.bytes + offset, player->list->data + data, size);
    player->staged += padded(size);
    return offset;
}

static void transfer(Player *player, const TpCommand *command)
{
    TpVkDevice *vk = player->vk;
    TpBufferPlace from = command->transfer.from;
    TpBufferPlace to = command->transfer.to;
    size_t size = command->transfer.size;
    if (from.buffer)
        tp_vk_use_buffer(from.buffer, TP_ACCESS_TRANSFER, false, from.offset, size);
    tp_vk_use_buffer(to.buffer, TP_ACCESS_TRANSFER, true, to.offset, size);
    tp_vk_synchronise(vk, player->commands);

    VkBuffer destination = tp_vk_object(to.buffer)->buffer;
    if (command->kind == TP_COMMAND_FILL) {
        vk->CmdFillBuffer(player->commands, destination, to.offset, size, command->transfer.value);
        return;
    }
    const TpVkObject *source = from.buffer ? tp_vk_object(from.buffer) : player->staging;
    size_t offset = from.buffer ? from.offset : stage(player, command->transfer.data, size);
    vk->CmdCopyBuffer(player->commands, source->buffer, destination, 1,
                      &(VkBufferCopy){offset, to.offset, size});
}

static void upload_texture(Player *player, const TpCommand *command)
{
    const TpTexture *texture = command->upload_texture.texture;
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    tp_vk_use_rows(texture, command->upload_texture.origin.y, command->upload_texture.size.y);
    tp_vk_synchronise(player->vk, player->commands);
    VkBufferImageCopy region =
        tp_vk_region(stage(player, command->upload_texture.data, upload_size(command)),
                     command->upload_texture.origin, command->upload_texture.size);
    player->vk->CmdCopyBufferToImage(player->commands, player->staging->buffer,
                                     tp_vk_object(texture)->image, layout, 1, &region);
}

static void copy_texture(Player *player, const TpCommand *command)
{
    const TpTexture *from = command->copy_texture.from;
    TpBufferPlace to = command->copy_texture.to;
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    tp_vk_use_texture(from, TP_ACCESS_TRANSFER, false, layout);
    tp_vk_use_buffer(to.buffer, TP_ACCESS_TRANSFER, true, to.offset,
                     tp_format_size(from->format) * from->size.x * from->size.y);
    tp_vk_synchronise(player->vk, player->commands);
    VkBufferImageCopy region = tp_vk_region(to.offset, (TpIVec2){0}, from->size);
    player->vk->CmdCopyImageToBuffer(player->commands, tp_vk_object(from)->image, layout,
                                     tp_vk_object(to.buffer)->buffer, 1, &region);
}

/* The whole list */

static void play_event(Player *player, const TpCommand *command)
{
    TpVkEvent *event = &g_array_index(player->batch->events, TpVkEvent, command->barrier.event);
    if (command->kind == TP_COMMAND_SIGNAL_EVENT) {
        tp_vk_signal_event(player->vk, player->commands, event, command->barrier.before);
        player->batch->events_used++;
    } else {
        tp_vk_wait_event(player->vk, player->commands, event, command->barrier.before,
                         command->barrier.after);
    }
}

static void play(Player *player, const TpCommand *command)
{
    TpVkDevice *vk = player->vk;
    switch (command->kind) {
    case TP_COMMAND_DRAW:
        draw(player, command);
        break;
    case TP_COMMAND_DISPATCH:
        dispatch(player, command);
        break;
    case TP_COMMAND_UPLOAD:
    case TP_COMMAND_FILL:
    case TP_COMMAND_COPY:
        transfer(player, command);
        break;
    case TP_COMMAND_UPLOAD_TEXTURE:
        upload_texture(player, command);
        break;
    case TP_COMMAND_COPY_TEXTURE:
        copy_texture(player, command);
        break;
    case TP_COMMAND_BARRIER:
        tp_vk_barrier(vk, command->barrier.before, command->barrier.after);
        break;
    case TP_COMMAND_SIGNAL_EVENT:
    case TP_COMMAND_WAIT_EVENT:
        play_event(player, command);
        break;
    case TP_COMMAND_TIMESTAMP:
        vk->CmdWriteTimestamp(player->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                              tp_vk_object(command->timestamp.set)->queries,
                              command->timestamp.index);
        break;
    case TP_COMMAND_BEGIN_PASS:
        begin_pass(player, command);
        break;
    case TP_COMMAND_END_PASS:
        end_pass(player, &command->pass);
        break;
    }
}

bool tp_vk_submit(TpDevice *device, const TpCommandList *list, TpFence fence, GError **error)
{
    TpVkDevice *vk = device->native;
    Player player = {.vk = vk, .list = list, .push = NOTHING_PUSHED};
    player.batch = tp_vk_next_batch(vk, error);
    if (!player.batch || !prepare(&player, error) || !tp_vk_begin(vk, error))
        return false;
    player.commands = player.batch->commands;

    /* A timestamp may be written inside a pass, but cannot be reset there. */
    for (size_t i = 0; i < list->count; i++) {
        const TpCommand *command = &list->commands[i];
        if (command->kind == TP_COMMAND_TIMESTAMP)
            vk->CmdResetQueryPool(player.commands, tp_vk_object(command->timestamp.set)->queries,
                                  command->timestamp.index, 1);
    }
    for (size_t i = 0; i < list->count; i++)
        play(&player, &list->commands[i]);
    return tp_vk_send(vk, fence, list, NULL, error);
}

/* Plays a validated list of commands as OpenGL calls, skipping the binds that change nothing. */
#include "rhi/gl/gl.h"

#define NOTHING_PUSHED SIZE_MAX

typedef struct {
    TpGlDevice *device;
    const uint8_t *data;
    TpBound bound;
    bool shaders_wrote; /* OpenGL orders all other writes by itself */
} Player;

static void enable(GLenum capability, bool on)
{
    if (on)
        glEnable(capability);
    else
        glDisable(capability);
}

static void bind_pipeline(Player *player, const TpPipeline *pipeline)
{
    for (unsigned i = 0; i < TP_MAX_BINDINGS; i++)
        player->shaders_wrote |= pipeline->slots[i].written;
    glUseProgram(tp_gl_object(pipeline)->name);
    if (pipeline->compute)
        return;
    glBindVertexArray(tp_gl_object(pipeline)->container);
    enable(GL_CULL_FACE, pipeline->graphics.culls);
    enable(GL_DEPTH_TEST, pipeline->graphics.depth != TP_DEPTH_NONE);
    glDepthMask(pipeline->graphics.depth == TP_DEPTH_WRITE);
    for (unsigned i = 0; i < TP_GL_CLIP_DISTANCES; i++)
        enable(GL_CLIP_DISTANCE0 + i, tp_gl_object(pipeline)->clips);
    TpBlend blend = pipeline->graphics.blend;
    if (blend == TP_BLEND_NONE) {
        glDisable(GL_BLEND);
    } else {
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE, blend == TP_BLEND_ADD ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    }
}

static void bind_slot(GLuint index, TpSlotKind kind, const TpBinding *binding)
{
    if (kind == TP_SLOT_TEXTURE) {
        glActiveTexture(GL_TEXTURE0 + index);
        glBindTexture(GL_TEXTURE_2D, tp_gl_object(binding->texture)->name);
        glBindSampler(index, tp_gl_object(binding->sampler)->name);
    } else if (kind == TP_SLOT_IMAGE) {
        glBindImageTexture(index, tp_gl_object(binding->texture)->name, 0, GL_FALSE, 0,
                           GL_READ_WRITE, tp_gl_format(binding->texture->format).internal);
    } else {
        glBindBufferRange(kind == TP_SLOT_UNIFORM ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER,
                          index, tp_gl_object(binding->buffer)->name, binding->offset,
                          binding->size);
    }
}

static void bind(Player *player, const TpBound *wanted)
{
    TpBound *bound = &player->bound;
    const TpPipeline *pipeline = wanted->pipeline;
    if (pipeline != bound->pipeline)
        bind_pipeline(player, pipeline);
    if (pipeline != bound->pipeline || wanted->set != bound->set) {
        for (GLuint i = 0; i < TP_MAX_BINDINGS; i++) {
            if (pipeline->slots[i].kind)
                bind_slot(i, pipeline->slots[i].kind, &wanted->set->bindings[i]);
        }
    }
    bound->pipeline = wanted->pipeline;
    bound->set = wanted->set;

    if (pipeline->push_size > 0 && wanted->push != bound->push) {
        glBindBufferBase(GL_UNIFORM_BUFFER, TP_GL_PUSH_BINDING, player->device->push_buffer);
        glBufferData(GL_UNIFORM_BUFFER, TP_MAX_PUSH_SIZE, player->data + wanted->push,
                     GL_STREAM_DRAW);
        bound->push = wanted->push;
    }
}

static void draw(Player *player, const TpCommand *command)
{
    static const GLenum modes[] = {
        [TP_TOPOLOGY_TRIANGLES] = GL_TRIANGLES,
        [TP_TOPOLOGY_TRIANGLE_STRIP] = GL_TRIANGLE_STRIP,
        [TP_TOPOLOGY_LINES] = GL_LINES,
    };
    const TpGraphicsPipelineDesc *desc = &command->draw.bound.pipeline->graphics;
    bind(player, &command->draw.bound);
    if (desc->stride > 0)
        glBindVertexBuffer(0, tp_gl_object(command->draw.vertices.buffer)->name,
                           command->draw.vertices.offset, desc->stride);
    TpBufferPlace indices = command->draw.indices;
    if (indices.buffer) {
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, tp_gl_object(indices.buffer)->name);
        glDrawElementsInstanced(modes[desc->topology], command->draw.vertex_count, GL_UNSIGNED_INT,
                                (void *)indices.offset, command->draw.instance_count);
    } else {
        glDrawArraysInstanced(modes[desc->topology], 0, command->draw.vertex_count,
                              command->draw.instance_count);
    }
}

static void dispatch(Player *player, const TpCommand *command)
{
    const TpBufferPlace *indirect = &command->dispatch.indirect;
    const uint32_t *groups = command->dispatch.groups;
    bind(player, &command->dispatch.bound);
    if (indirect->buffer) {
        glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, tp_gl_object(indirect->buffer)->name);
        glDispatchComputeIndirect(indirect->offset);
    } else {
        glDispatchCompute(groups[0], groups[1], groups[2]);
    }
}

static void transfer(Player *player, const TpCommand *command)
{
    size_t offset = command->transfer.to.offset;
    size_t size = command->transfer.size;
    glBindBuffer(GL_COPY_WRITE_BUFFER, tp_gl_object(command->transfer.to.buffer)->name);
    if (command->kind == TP_COMMAND_UPLOAD) {
        glBufferSubData(GL_COPY_WRITE_BUFFER, offset, size, player->data + command->transfer.data);
    } else if (command->kind == TP_COMMAND_FILL) {
        glClearBufferSubData(GL_COPY_WRITE_BUFFER, GL_R32UI, offset, size, GL_RED_INTEGER,
                             GL_UNSIGNED_INT, &command->transfer.value);
    } else {
        glBindBuffer(GL_COPY_READ_BUFFER, tp_gl_object(command->transfer.from.buffer)->name);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER,
                            command->transfer.from.offset, offset, size);
    }
}

/* This takes the place of whatever a set had bound to the active unit. */
static TpGlFormat bind_for_transfer(Player *player, const TpTexture *texture)
{
    glBindTexture(GL_TEXTURE_2D, tp_gl_object(texture)->name);
    player->bound.set = NULL;
    return tp_gl_format(texture->format);
}

static void upload_texture(Player *player, const TpCommand *command)
{
    TpGlFormat format = bind_for_transfer(player, command->upload_texture.texture);
    TpIVec2 origin = command->upload_texture.origin;
    TpIVec2 size = command->upload_texture.size;
    glTexSubImage2D(GL_TEXTURE_2D, 0, origin.x, origin.y, size.x, size.y, format.layout,
                    format.type, player->data + command->upload_texture.data);
}

static void copy_texture(Player *player, const TpCommand *command)
{
    TpGlFormat format = bind_for_transfer(player, command->copy_texture.from);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, tp_gl_object(command->copy_texture.to.buffer)->name);
    glGetTexImage(GL_TEXTURE_2D, 0, format.layout, format.type,
                  (void *)command->copy_texture.to.offset);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void barrier(const Player *player, unsigned after)
{
    const GLbitfield shaders = GL_SHADER_STORAGE_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT |
                               GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT;
    GLbitfield bits = 0;
    if (after & TP_ACCESS_TRANSFER)
        bits |= GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                GL_PIXEL_BUFFER_BARRIER_BIT;
    if (after & TP_ACCESS_COMPUTE)
        bits |= shaders;
    if (after & TP_ACCESS_INDIRECT)
        bits |= GL_COMMAND_BARRIER_BIT;
    if (after & TP_ACCESS_GRAPHICS)
        bits |= shaders | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_ELEMENT_ARRAY_BARRIER_BIT |
                GL_FRAMEBUFFER_BARRIER_BIT;
    if (player->shaders_wrote)
        glMemoryBarrier(bits);
}

static void begin_pass(Player *player, const TpPassDesc *pass)
{
    const TpTexture *owner = pass->target ?: pass->depth;
    glBindFramebuffer(GL_FRAMEBUFFER, tp_gl_object(owner)->container);
    glViewport(0, 0, owner->size.x, owner->size.y);
    if (pass->target && pass->depth)
        glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, tp_gl_object(pass->depth)->name,
                             0);
    if (pass->depth) {
        glDepthMask(GL_TRUE);
        player->bound.pipeline = NULL; /* which may have another mask */
    }
    TpColor color = pass->clear;
    glClearColor(color.r / 255.0f, color.g / 255.0f, color.b / 255.0f, color.a / 255.0f);
    GLbitfield cleared = (pass->target && !pass->keep ? GL_COLOR_BUFFER_BIT : 0) |
                         (pass->depth ? GL_DEPTH_BUFFER_BIT : 0);
    if (cleared)
        glClear(cleared);
}

static void end_pass(const TpPassDesc *pass)
{
    if (pass->target && pass->depth)
        glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, 0, 0);
    if (!pass->resolve)
        return;
    TpIVec2 size = pass->resolve->size;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, tp_gl_object(pass->resolve)->container);
    glBlitFramebuffer(0, 0, size.x, size.y, 0, 0, size.x, size.y, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void tp_gl_execute(TpGlDevice *device, const TpCommandList *list)
{
    Player player = {.device = device, .data = list->data, .bound.push = NOTHING_PUSHED};
    for (size_t i = 0; i < list->count; i++) {
        const TpCommand *command = &list->commands[i];
        switch (command->kind) {
        case TP_COMMAND_DRAW:
            draw(&player, command);
            break;
        case TP_COMMAND_DISPATCH:
            dispatch(&player, command);
            break;
        case TP_COMMAND_UPLOAD:
        case TP_COMMAND_FILL:
        case TP_COMMAND_COPY:
            transfer(&player, command);
            break;
        case TP_COMMAND_UPLOAD_TEXTURE:
            upload_texture(&player, command);
            break;
        case TP_COMMAND_COPY_TEXTURE:
            copy_texture(&player, command);
            break;
        case TP_COMMAND_TIMESTAMP:
            glQueryCounter(tp_gl_object(command->timestamp.set)->queries[command->timestamp.index],
                           GL_TIMESTAMP);
            break;
        case TP_COMMAND_BARRIER:
        case TP_COMMAND_WAIT_EVENT: /* with no events, the second half is a whole barrier */
            barrier(&player, command->barrier.after);
            break;
        case TP_COMMAND_BEGIN_PASS:
            begin_pass(&player, &command->pass);
            break;
        case TP_COMMAND_END_PASS:
            end_pass(&command->pass);
            break;
        case TP_COMMAND_SIGNAL_EVENT:
            break;
        }
    }
    barrier(&player, TP_ACCESS_ALL);
}

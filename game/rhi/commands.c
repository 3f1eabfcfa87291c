/* Command buffers: an array of fixed-size commands, one block of bytes for their uploads and push
 * constants, and a reference to each resource that they name. All three keep their memory from one
 * submission to the next.
 *
 * Recording is where use is validated. A list of the resources written so far, each with the sorts
 * of work that a barrier has shown it to, finds missing barriers even on a driver that forgives
 * them. */
#include "rhi/commands.h"

#include <string.h>

TpCommands *tp_commands_new(TpDevice *device)
{
    TpCommands *commands = g_new0(TpCommands, 1);
    commands->device = device;
    commands->commands = g_array_new(false, false, sizeof(TpCommand));
    commands->data = g_string_new(NULL);
    commands->held = g_ptr_array_new_with_free_func(tp_object_unref);
    commands->writes = g_array_new(false, false, sizeof(TpWrite));
    commands->events = g_array_new(false, false, sizeof(TpSignalledEvent));
    commands->waits = g_array_new(false, false, sizeof(TpSemaphoreValue));
    commands->signals = g_array_new(false, false, sizeof(TpSemaphoreValue));
    return commands;
}

void tp_commands_free(TpCommands *commands)
{
    if (!commands)
        return;
    tp_timing_hand_in(commands->device, commands->timing, 0);
    g_array_unref(commands->commands);
    g_string_free(commands->data, true);
    g_ptr_array_unref(commands->held);
    g_array_unref(commands->writes);
    g_array_unref(commands->events);
    g_array_unref(commands->waits);
    g_array_unref(commands->signals);
    g_clear_error(&commands->mistake);
    g_free(commands);
}

void tp_commands_discard(TpCommands *commands)
{
    tp_timing_hand_in(commands->device, g_steal_pointer(&commands->timing), 0);
    g_array_set_size(commands->commands, 0);
    g_string_truncate(commands->data, 0);
    g_ptr_array_set_size(commands->held, 0);
    g_array_set_size(commands->writes, 0);
    g_array_set_size(commands->events, 0);
    g_array_set_size(commands->waits, 0);
    g_array_set_size(commands->signals, 0);
    g_clear_error(&commands->mistake);
    commands->bound = (TpBound){0};
    commands->push_size = 0;
    commands->vertices = (TpBufferPlace){0};
    commands->target = NULL;
    commands->pass = (TpPassDesc){0};
}

/* Where a check reports to: only the first mistake is kept. */
static GError **report(TpCommands *commands)
{
    return commands->mistake ? NULL : &commands->mistake;
}

static void record(TpCommands *commands, TpCommand command)
{
    g_array_append_val(commands->commands, command);
}

static void hold(TpCommands *commands, void *resource)
{
    tp_object_check_device(resource, commands->device, report(commands));
    tp_object_ref(resource);
    g_ptr_array_add(commands->held, resource);
}

static size_t store_data(TpCommands *commands, const void *bytes, size_t size)
{
    size_t offset = (commands->data->len + 15) & ~(size_t)15;
    g_string_set_size(commands->data, offset + size);
    memcpy(commands->data->str + offset, bytes, size);
    return offset;
}

/* Hazards */

static TpWrite *find_write(TpCommands *commands, const TpObject *object)
{
    for (guint i = 0; i < commands->writes->len; i++) {
        TpWrite *write = &g_array_index(commands->writes, TpWrite, i);
        if (write->object == object)
            return write;
    }
    return NULL;
}

static bool check_visible(TpCommands *commands, const TpObject *object, TpAccess access)
{
    const TpWrite *write = find_write(commands, object);
    if (!write || write->visible & access)
        return true;
    static const char *const sorts[] = {"transfer", "compute", "indirect", "graphics"};
    return tp_rhi_fail(report(commands), TP_RHI_ERROR_BARRIER,
                       "'%s' needs a barrier from %s to %s before it is used again", object->label,
                       sorts[__builtin_ctz(write->access)], sorts[__builtin_ctz(access)]);
}

static void note_write(TpCommands *commands, TpObject *object, TpAccess access, unsigned visible)
{
    TpWrite write = {object, access, visible, commands->commands->len};
    TpWrite *earlier = find_write(commands, object);
    if (earlier)
        *earlier = write;
    else
        g_array_append_val(commands->writes, write);
}

static bool check_in_pass(TpCommands *commands, bool wanted, const char *what)
{
    if ((commands->target != NULL) == wanted)
        return true;
    return tp_rhi_fail(report(commands), TP_RHI_ERROR_PASS, "%s must be %s a pass", what,
                       wanted ? "inside" : "outside");
}

/* Shows what the commands ahead of `position` wrote. */
static void make_visible(TpCommands *commands, guint position, unsigned before, unsigned after)
{
    for (guint i = 0; i < commands->writes->len; i++) {
        TpWrite *write = &g_array_index(commands->writes, TpWrite, i);
        if (write->access & before && write->position < position)
            write->visible |= after;
    }
}

/* Synchronisation */

static bool check_sorts(TpCommands *commands, unsigned sorts, const char *what)
{
    if (sorts == 0 || sorts > TP_ACCESS_ALL)
        return tp_rhi_fail(report(commands), TP_RHI_ERROR_BARRIER,
                           "%s names no sort of work: 0x%x is not made of TpAccess", what, sorts);
    return check_in_pass(commands, false, what);
}

void tp_commands_barrier(TpCommands *commands, unsigned before, unsigned after)
{
    if (!check_sorts(commands, before, "a barrier") || !check_sorts(commands, after, "a barrier"))
        return;
    make_visible(commands, commands->commands->len, before, after);
    record(commands, (TpCommand){TP_COMMAND_BARRIER, .barrier = {before, after}});
}

TpDeviceEvent tp_commands_signal_event(TpCommands *commands, unsigned before)
{
    if (!check_sorts(commands, before, "an event"))
        return 0;
    TpSignalledEvent event = {++commands->device->last_event, before, commands->commands->len};
    record(commands,
           (TpCommand){TP_COMMAND_SIGNAL_EVENT, .barrier = {before, 0, commands->events->len}});
    g_array_append_val(commands->events, event);
    return event.name;
}

void tp_commands_wait_event(TpCommands *commands, TpDeviceEvent event, unsigned after)
{
    if (!check_sorts(commands, after, "a wait for an event"))
        return;
    for (guint i = commands->events->len; i-- > 0;) {
        const TpSignalledEvent *each = &g_array_index(commands->events, TpSignalledEvent, i);
        if (each->name == event) {
            make_visible(commands, each->position, each->before, after);
            record(commands,
                   (TpCommand){TP_COMMAND_WAIT_EVENT, .barrier = {each->before, after, i}});
            return;
        }
    }
    tp_rhi_fail(report(commands), TP_RHI_ERROR_EVENT,
                "an event is waited for that these commands did not signal");
}

/* Of two values for one semaphore, the higher says all. */
static void add_semaphore(TpCommands *commands, GArray *list, TpSemaphoreValue added)
{
    hold(commands, added.semaphore);
    for (guint i = 0; i < list->len; i++) {
        TpSemaphoreValue *each = &g_array_index(list, TpSemaphoreValue, i);
        if (each->semaphore == added.semaphore) {
            each->value = MAX(each->value, added.value);
            return;
        }
    }
    g_array_append_val(list, added);
}

void tp_commands_wait_semaphore(TpCommands *commands, TpSemaphore *semaphore, uint64_t value)
{
    add_semaphore(commands, commands->waits, (TpSemaphoreValue){semaphore, value});
}

void tp_commands_signal_semaphore(TpCommands *commands, TpSemaphore *semaphore, uint64_t value)
{
    add_semaphore(commands, commands->signals, (TpSemaphoreValue){semaphore, value});
}

void tp_commands_timestamp(TpCommands *commands, TpTimestamps *timestamps, unsigned index)
{
    const char *label = timestamps->object.label;
    if (index >= TP_MAX_TIMESTAMPS) {
        tp_rhi_fail(report(commands), TP_RHI_ERROR_OUT_OF_RANGE,
                    "'%s' has no timestamp %u; there are %d", label, index, TP_MAX_TIMESTAMPS);
        return;
    }
    for (guint i = 0; i < commands->commands->len; i++) {
        const TpCommand *each = &g_array_index(commands->commands, TpCommand, i);
        if (each->kind == TP_COMMAND_TIMESTAMP && each->timestamp.set == timestamps &&
            each->timestamp.index == index)
            tp_rhi_fail(report(commands), TP_RHI_ERROR_TIMESTAMP,
                        "timestamp %u of '%s' is written twice", index, label);
    }
    hold(commands, timestamps);
    record(commands, (TpCommand){TP_COMMAND_TIMESTAMP, .timestamp = {timestamps, index}});
}

/* Binding */

void tp_commands_bind_pipeline(TpCommands *commands, TpPipeline *pipeline)
{
    hold(commands, pipeline);
    commands->bound.pipeline = pipeline;
}

void tp_commands_bind_set(TpCommands *commands, TpDescriptorSet *set)
{
    hold(commands, set);
    commands->bound.set = set;
}

void tp_commands_push(TpCommands *commands, const void *constants, size_t size)
{
    if (size > TP_MAX_PUSH_SIZE) {
        tp_rhi_fail(report(commands), TP_RHI_ERROR_PUSH, "%zu bytes are pushed; the limit is %d",
                    size, TP_MAX_PUSH_SIZE);
        return;
    }
    uint8_t padded[TP_MAX_PUSH_SIZE] = {0};
    memcpy(padded, constants, size);
    commands->bound.push = store_data(commands, padded, sizeof padded);
    commands->push_size = size;
}

/* What the slot needs and the binding is not, or NULL if they fit. */
static const char *misfit(const TpSlot *slot, const TpBinding *binding, const TpDeviceInfo *info)
{
    unsigned buffer_usage = binding->buffer ? binding->buffer->usage : 0;
    switch (slot->kind) {
    case TP_SLOT_TEXTURE:
        if (!binding->texture || !binding->sampler)
            return "a texture with a sampler";
        if (binding->texture->usage & TP_TEXTURE_MULTISAMPLED)
            return "a texture that is not multisampled";
        return binding->sampler->compare && binding->texture->format != TP_FORMAT_DEPTH
                   ? "a depth texture, for a sampler that compares"
                   : NULL;
    case TP_SLOT_IMAGE:
        return binding->texture && binding->texture->usage & TP_TEXTURE_STORAGE
                   ? NULL
                   : "a storage texture";
    case TP_SLOT_UNIFORM:
        if (!(buffer_usage & TP_BUFFER_UNIFORM) || binding->size > info->max_uniform_size)
            return "a uniform buffer";
        break;
    default:
        if (!(buffer_usage & TP_BUFFER_STORAGE))
            return "a storage buffer";
    }
    return binding->size >= slot->size ? NULL : "a larger buffer";
}

static TpObject *object_of(const TpBinding *binding)
{
    return binding->buffer ? &binding->buffer->object : &binding->texture->object;
}

static bool check_slot(TpCommands *commands, unsigned index, TpAccess access)
{
    static const TpBinding unbound;
    const TpPipeline *pipeline = commands->bound.pipeline;
    const TpDescriptorSet *set = commands->bound.set;
    const TpBinding *binding = set ? &set->bindings[index] : &unbound;
    const char *needed = misfit(&pipeline->slots[index], binding, &commands->device->info);
    if (needed)
        return tp_rhi_fail(report(commands), TP_RHI_ERROR_BINDING, "'%s' needs %s at binding %u",
                           pipeline->object.label, needed, index);
    if (binding->texture &&
        (binding->texture == commands->target || binding->texture == commands->pass.depth))
        return tp_rhi_fail(report(commands), TP_RHI_ERROR_OVERLAP,
                           "'%s' is bound in the pass that draws into it",
                           binding->texture->object.label);
    return check_visible(commands, object_of(binding), access);
}

/* Checks what is bound for a draw or dispatch, and notes what that will write. */
static bool use_bound(TpCommands *commands, TpAccess access)
{
    const TpPipeline *pipeline = commands->bound.pipeline;
    bool compute = access == TP_ACCESS_COMPUTE;
    if (!pipeline || (pipeline->compute != NULL) != compute)
        return tp_rhi_fail(report(commands), TP_RHI_ERROR_PIPELINE, "no %s pipeline is bound",
                           compute ? "compute" : "graphics");
    if (commands->push_size < pipeline->push_size)
        return tp_rhi_fail(report(commands), TP_RHI_ERROR_PUSH,
                           "'%s' needs %u bytes of push constants, and has %zu",
                           pipeline->object.label, pipeline->push_size, commands->push_size);
    for (unsigned i = 0; i < TP_MAX_BINDINGS; i++) {
        if (pipeline->slots[i].kind && !check_slot(commands, i, access))
            return false;
    }
    /* A pass cannot hold a barrier, so its draws may write to the same place. */
    for (unsigned i = 0; i < TP_MAX_BINDINGS; i++) {
        if (pipeline->slots[i].written)
            note_write(commands, object_of(&commands->bound.set->bindings[i]), access,
                       access & TP_ACCESS_GRAPHICS);
    }
    return true;
}

/* Checks a range of a buffer for one use, and holds the buffer. */
static bool use_buffer(TpCommands *commands, TpBufferPlace place, size_t size, TpAccess access)
{
    if ((place.offset | size) % 4 != 0)
        return tp_rhi_fail(report(commands), TP_RHI_ERROR_MISALIGNED,
                           "%zu bytes at %zu of '%s': both must be multiples of 4", size,
                           place.offset, place.buffer->object.label);
    hold(commands, place.buffer);
    return tp_buffer_check_range(place.buffer, place.offset, size, report(commands)) &&
           check_visible(commands, &place.buffer->object, access);
}

static bool check_usage(TpCommands *commands, const TpBuffer *buffer, TpBufferUsage usage,
                        const char *use)
{
    return buffer->usage & usage || tp_rhi_fail(report(commands), TP_RHI_ERROR_USAGE,
                                                "'%s' is not for %s", buffer->object.label, use);
}

/* Compute */

void tp_commands_dispatch(TpCommands *commands, uint32_t x, uint32_t y, uint32_t z)
{
    const uint32_t *limit = commands->device->info.max_groups;
    if (x > limit[0] || y > limit[1] || z > limit[2])
        tp_rhi_fail(report(commands), TP_RHI_ERROR_TOO_LARGE,
                    "a dispatch of %u x %u x %u groups; the device allows %u x %u x %u", x, y, z,
                    limit[0], limit[1], limit[2]);
    else if (check_in_pass(commands, false, "a dispatch") && use_bound(commands, TP_ACCESS_COMPUTE))
        record(commands,
               (TpCommand){TP_COMMAND_DISPATCH, .dispatch = {commands->bound, {0}, {x, y, z}}});
}

void tp_commands_dispatch_indirect(TpCommands *commands, TpBuffer *buffer, size_t offset)
{
    TpBufferPlace place = {buffer, offset};
    if (check_in_pass(commands, false, "a dispatch") &&
        check_usage(commands, buffer, TP_BUFFER_INDIRECT, "indirect arguments") &&
        use_buffer(commands, place, 3 * sizeof(uint32_t), TP_ACCESS_INDIRECT) &&
        use_bound(commands, TP_ACCESS_COMPUTE))
        record(commands, (TpCommand){TP_COMMAND_DISPATCH, .dispatch = {commands->bound, place}});
}

/* Transfers */

/* False also if there is nothing to write. */
static bool write_buffer(TpCommands *commands, TpBufferPlace place, size_t size)
{
    if (!check_in_pass(commands, false, "a transfer") || size == 0 ||
        !use_buffer(commands, place, size, TP_ACCESS_TRANSFER))
        return false;
    note_write(commands, &place.buffer->object, TP_ACCESS_TRANSFER, TP_ACCESS_TRANSFER);
    return true;
}

void tp_commands_upload(TpCommands *commands, TpBuffer *buffer, size_t offset, const void *bytes,
                        size_t size)
{
    TpBufferPlace to = {buffer, offset};
    if (write_buffer(commands, to, size))
        record(commands, (TpCommand){TP_COMMAND_UPLOAD,
                                     .transfer = {to, size, store_data(commands, bytes, size)}});
}

void tp_commands_fill(TpCommands *commands, TpBuffer *buffer, size_t offset, size_t size,
                      uint32_t value)
{
    TpBufferPlace to = {buffer, offset};
    if (write_buffer(commands, to, size))
        record(commands, (TpCommand){TP_COMMAND_FILL, .transfer = {to, size, .value = value}});
}

void tp_commands_copy(TpCommands *commands, TpBuffer *from, size_t from_offset, TpBuffer *to,
                      size_t to_offset, size_t size)
{
    TpBufferPlace source = {from, from_offset};
    TpBufferPlace destination = {to, to_offset};
    if (!write_buffer(commands, destination, size) ||
        !use_buffer(commands, source, size, TP_ACCESS_TRANSFER))
        return;
    if (from == to && from_offset < to_offset + size && to_offset < from_offset + size)
        tp_rhi_fail(report(commands), TP_RHI_ERROR_OVERLAP, "a copy within '%s' overlaps itself",
                    to->object.label);
    else
        record(commands,
               (TpCommand){TP_COMMAND_COPY, .transfer = {destination, size, .from = source}});
}

static bool check_transferable(TpCommands *commands, const TpTexture *texture, unsigned refused)
{
    return (!tp_texture_starts_unknown(texture) && !(texture->usage & refused)) ||
           tp_rhi_fail(report(commands), TP_RHI_ERROR_USAGE, "'%s' is not for such a transfer",
                       texture->object.label);
}

void tp_commands_upload_texture(TpCommands *commands, TpTexture *texture, TpIVec2 origin,
                                TpIVec2 size, const void *pixels)
{
    if (!check_in_pass(commands, false, "a transfer") || size.x == 0 || size.y == 0 ||
        !check_transferable(commands, texture, TP_TEXTURE_MIPMAPPED) ||
        !check_visible(commands, &texture->object, TP_ACCESS_TRANSFER))
        return;
    if (MIN(origin.x, origin.y) < 0 || MIN(size.x, size.y) < 0 ||
        size.x > texture->size.x - origin.x || size.y > texture->size.y - origin.y) {
        tp_rhi_fail(report(commands), TP_RHI_ERROR_OUT_OF_RANGE,
                    "%d x %d pixels at %d, %d are outside '%s'", size.x, size.y, origin.x, origin.y,
                    texture->object.label);
        return;
    }
    hold(commands, texture);
    note_write(commands, &texture->object, TP_ACCESS_TRANSFER, TP_ACCESS_TRANSFER);
    size_t data = store_data(commands, pixels, tp_format_size(texture->format) * size.x * size.y);
    record(commands,
           (TpCommand){TP_COMMAND_UPLOAD_TEXTURE, .upload_texture = {texture, origin, size, data}});
}

void tp_commands_copy_texture(TpCommands *commands, TpTexture *from, TpBuffer *to, size_t to_offset)
{
    TpBufferPlace destination = {to, to_offset};
    size_t size = tp_format_size(from->format) * from->size.x * from->size.y;
    if (!write_buffer(commands, destination, (size + 3) & ~(size_t)3) ||
        !check_transferable(commands, from, 0) ||
        !check_visible(commands, &from->object, TP_ACCESS_TRANSFER))
        return;
    if (to_offset % tp_format_size(from->format) != 0)
        tp_rhi_fail(report(commands), TP_RHI_ERROR_MISALIGNED,
                    "'%s' is copied to %zu, which is not a multiple of its pixels' size",
                    from->object.label, to_offset);
    hold(commands, from);
    record(commands, (TpCommand){TP_COMMAND_COPY_TEXTURE, .copy_texture = {from, destination}});
}

/* Passes */

static bool is_multisampled(const TpTexture *texture)
{
    return texture->usage & TP_TEXTURE_MULTISAMPLED;
}

static bool have_one_size(const TpTexture *first, const TpTexture *second)
{
    return first->size.x == second->size.x && first->size.y == second->size.y;
}

/* What the pass needs and does not have, or NULL. */
static const char *pass_lacks(const TpPassDesc *desc)
{
    const TpTexture *target = desc->target, *depth = desc->depth, *resolve = desc->resolve;
    if (target ? !(target->usage & TP_TEXTURE_TARGET) || target->format == TP_FORMAT_DEPTH : !depth)
        return "a texture that is a target";
    if (depth && depth->format != TP_FORMAT_DEPTH)
        return "a texture of depth for its depth";
    if (depth && target &&
        (!have_one_size(target, depth) || is_multisampled(target) != is_multisampled(depth)))
        return "a depth texture with the size and samples of its target";
    if (resolve && (!target || !is_multisampled(target)))
        return "a multisampled target to resolve";
    if (resolve && (!(resolve->usage & TP_TEXTURE_TARGET) || is_multisampled(resolve) ||
                    resolve->format != target->format || !have_one_size(target, resolve)))
        return "a plain target of the same size and format to resolve into";
    return NULL;
}

void tp_commands_begin_pass(TpCommands *commands, const TpPassDesc *desc)
{
    const char *lacking = pass_lacks(desc);
    if (lacking) {
        tp_rhi_fail(report(commands), TP_RHI_ERROR_USAGE, "a pass needs %s", lacking);
        return;
    }
    if (!check_in_pass(commands, false, "the beginning of a pass"))
        return;
    TpTexture *textures[] = {desc->target, desc->depth, desc->resolve};
    for (size_t i = 0; i < G_N_ELEMENTS(textures); i++) {
        if (!textures[i])
            continue;
        if (!check_visible(commands, &textures[i]->object, TP_ACCESS_GRAPHICS))
            return;
        hold(commands, textures[i]);
    }
    commands->target = desc->target ?: desc->depth;
    commands->pass = *desc;
    record(commands, (TpCommand){TP_COMMAND_BEGIN_PASS, .pass = *desc});
}

void tp_commands_bind_vertices(TpCommands *commands, TpBuffer *buffer, size_t offset)
{
    TpBufferPlace place = {buffer, offset};
    if (check_in_pass(commands, true, "binding vertices") &&
        check_usage(commands, buffer, TP_BUFFER_VERTEX, "vertices") &&
        use_buffer(commands, place, 0, TP_ACCESS_GRAPHICS))
        commands->vertices = place;
}

static bool check_draw(TpCommands *commands, uint32_t vertices, uint32_t instances)
{
    const TpPipeline *pipeline = commands->bound.pipeline;
    const TpGraphicsPipelineDesc *desc = &pipeline->graphics;
    if (desc->format != commands->target->format)
        return tp_rhi_fail(report(commands), TP_RHI_ERROR_PIPELINE,
                           "'%s' is for another format than that of '%s'", pipeline->object.label,
                           commands->target->object.label);
    if ((desc->depth != TP_DEPTH_NONE) != (commands->pass.depth != NULL) ||
        desc->multisampled != is_multisampled(commands->target))
        return tp_rhi_fail(report(commands), TP_RHI_ERROR_PIPELINE,
                           "'%s' and its pass disagree about depth or samples",
                           pipeline->object.label);
    if (desc->stride == 0)
        return true;
    if (!commands->vertices.buffer)
        return tp_rhi_fail(report(commands), TP_RHI_ERROR_BINDING, "'%s' needs a vertex buffer",
                           pipeline->object.label);
    size_t size = (size_t)desc->stride * (desc->per_instance ? instances : vertices);
    return tp_buffer_check_range(commands->vertices.buffer, commands->vertices.offset, size,
                                 report(commands));
}

void tp_commands_draw(TpCommands *commands, uint32_t vertices, uint32_t instances)
{
    if (check_in_pass(commands, true, "a draw") && use_bound(commands, TP_ACCESS_GRAPHICS) &&
        check_draw(commands, vertices, instances))
        record(commands, (TpCommand){TP_COMMAND_DRAW, .draw = {commands->bound, commands->vertices,
                                                               vertices, instances}});
}

void tp_commands_draw_indexed(TpCommands *commands, TpBuffer *indices, uint32_t first,
                              uint32_t count, uint32_t instances)
{
    TpBufferPlace place = {indices, first * sizeof(uint32_t)};
    if (check_in_pass(commands, true, "a draw") &&
        check_usage(commands, indices, TP_BUFFER_INDEX, "indices") &&
        use_buffer(commands, place, count * sizeof(uint32_t), TP_ACCESS_GRAPHICS) &&
        use_bound(commands, TP_ACCESS_GRAPHICS) && check_draw(commands, 1, instances))
        record(commands, (TpCommand){TP_COMMAND_DRAW, .draw = {commands->bound, commands->vertices,
                                                               count, instances, place}});
}

void tp_commands_end_pass(TpCommands *commands)
{
    if (!check_in_pass(commands, true, "the end of a pass"))
        return;
    TpPassDesc pass = commands->pass;
    TpTexture *textures[] = {pass.target, pass.depth, pass.resolve};
    for (size_t i = 0; i < G_N_ELEMENTS(textures); i++) {
        if (textures[i])
            note_write(commands, &textures[i]->object, TP_ACCESS_GRAPHICS, 0);
    }
    commands->target = NULL;
    commands->pass = (TpPassDesc){0};
    commands->vertices = (TpBufferPlace){0};
    record(commands, (TpCommand){TP_COMMAND_END_PASS, .pass = pass});
}

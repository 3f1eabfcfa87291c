/* The GPU back end. An operation is a dispatch, sized by a list of the ledger where it runs over
 * one, so the host never needs to know what is awake.
 *
 * There are two copies of the planes. sand-move goes from one to the other, and all else works in
 * place on the newer. A chunk that changes, by any means, is marked, and so is copied across once
 * more in the next tick. Both copies therefore agree wherever the sand sleeps. */
#include "rhi/zones.h"
#include "sand/grid.h"

TP_EXTERN_SHADER(sand_move_comp);
TP_EXTERN_SHADER(sand_conduct_comp);
TP_EXTERN_SHADER(sand_react_comp);
TP_EXTERN_SHADER(sand_probe_comp);
TP_EXTERN_SHADER(sand_color_comp);
TP_EXTERN_SHADER(sand_sprinkle_comp);

static const TpSandOperation moving = {TP_SHADER(sand_move_comp), .over_list = true, LIST_AWAKE};
static const TpSandOperation conducting = {TP_SHADER(sand_conduct_comp), .over_list = true,
                                           LIST_STIRRED};
static const TpSandOperation probing = {TP_SHADER(sand_probe_comp), .over_list = true, LIST_AWAKE};

#define WORD 4 /* bytes */

/* As in shaders/grid.glsl, where the picture may take the place of an operation's third buffer. */
#define FIRST_OWN_BINDING 5
#define PICTURE_BINDING 7

typedef struct {
    Shape shape;
    uint32_t arguments[OPERATION_ARGUMENTS];
} Constants;

typedef struct {
    TpCommands *commands;
    bool recorded;
    GError *failure;       /* of what was recorded */
    GHashTable *pipelines; /* TpShader -> TpPipeline */

    TpSandBuffer *next_matter, *next_heat;
    TpSandBuffer *jobs; /* see sand-conduct.comp */
    TpBuffer *unused;   /* for the bindings that an operation has no buffer for */
    TpDescriptorSetDesc bound;
    TpDescriptorSet *set; /* of `bound` */
    TpBuffer *readback;

    TpSandArea colored; /* the chunks that were right in the picture at this revision: */
    uint64_t colored_revision;
} Gpu;

static bool gpu_start(TpSand *sand, GError **error)
{
    Gpu *gpu = sand->state = g_new0(Gpu, 1);
    gpu->commands = tp_commands_new(sand->desc.device);
    gpu->pipelines = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tp_pipeline_free);
    gpu->unused = tp_buffer_new(sand->desc.device,
                                &(TpBufferDesc){"nothing", WORD, TP_BUFFER_STORAGE}, error);
    size_t words = tp_sand_plane_words(sand);
    return gpu->unused &&
           (gpu->next_matter =
                tp_sand_make_buffer(sand, "a plane of cells", words, false, error)) &&
           (gpu->next_heat = tp_sand_make_buffer(sand, "a plane of cells", words, false, error)) &&
           (gpu->jobs = tp_sand_make_buffer(sand, "the queue of jobs", words / 2, false, error));
}

static void gpu_stop(TpSand *sand)
{
    Gpu *gpu = sand->state;
    tp_commands_free(gpu->commands);
    g_clear_error(&gpu->failure);
    g_hash_table_unref(gpu->pipelines);
    tp_sand_buffer_free(gpu->next_matter);
    tp_sand_buffer_free(gpu->next_heat);
    tp_sand_buffer_free(gpu->jobs);
    tp_buffer_free(gpu->unused);
    tp_descriptor_set_free(gpu->set);
    tp_buffer_free(gpu->readback);
    g_free(gpu);
}

/* Everything is ordered after all that was recorded before it. */
static TpCommands *next_command(Gpu *gpu, unsigned access)
{
    if (gpu->recorded)
        tp_commands_barrier(gpu->commands,
                            TP_ACCESS_TRANSFER | TP_ACCESS_COMPUTE | TP_ACCESS_INDIRECT, access);
    else
        TP_GPU_ZONE(gpu->commands, "sand");
    gpu->recorded = true;
    return gpu->commands;
}

static bool gpu_submit(TpSand *sand, GError **error)
{
    Gpu *gpu = sand->state;
    bool recorded = gpu->recorded;
    gpu->recorded = false;
    if (gpu->failure) {
        tp_commands_discard(gpu->commands);
        g_propagate_error(error, g_steal_pointer(&gpu->failure));
        return false;
    }
    return !recorded || tp_commands_submit(gpu->commands, error) != 0;
}

/* Buffers */

static bool gpu_make_buffer(TpSandBuffer *buffer, const char *label, GError **error)
{
    TpDevice *device = buffer->sand->desc.device;
    const TpDeviceInfo *info = tp_device_info(device);
    size_t size = buffer->count * WORD;
    if (size > info->max_storage_size) {
        return tp_fail(
            error, TP_ERROR_LIMIT,
            "%s needs a storage buffer of %zu MiB, and the limit of %s is %" G_GUINT64_FORMAT
            " MiB",
            label, (size >> 20) + 1, info->name, info->max_storage_size >> 20);
    }
    unsigned usage =
        TP_BUFFER_STORAGE | (buffer->for_host ? TP_BUFFER_READBACK : TP_BUFFER_INDIRECT);
    buffer->own = tp_buffer_new(device, &(TpBufferDesc){label, size, usage}, error);
    return buffer->own;
}

static void gpu_free_buffer(TpSandBuffer *buffer)
{
    tp_buffer_free(buffer->own);
    g_free(buffer->words);
}

static void gpu_write(TpSandBuffer *buffer, size_t first, size_t count, const uint32_t *words)
{
    tp_commands_upload(next_command(buffer->sand->state, TP_ACCESS_TRANSFER), buffer->own,
                       first * WORD, words, count * WORD);
}

static void gpu_copy(TpSandBuffer *from, size_t from_first, TpSandBuffer *to, size_t first,
                     size_t count)
{
    tp_commands_copy(next_command(to->sand->state, TP_ACCESS_TRANSFER), from->own,
                     from_first * WORD, to->own, first * WORD, count * WORD);
}

/* A buffer for the host waits only for the submission that wrote it. Any other waits for all. */
static uint32_t *gpu_open(TpSandBuffer *buffer, size_t first, size_t count, GError **error)
{
    TpSand *sand = buffer->sand;
    Gpu *gpu = sand->state;
    if (buffer->words_room < MAX(count, 1)) {
        buffer->words_room = MAX(count, 1);
        g_free(buffer->words);
        buffer->words = g_new(uint32_t, buffer->words_room);
    }
    if (count == 0)
        return buffer->words;

    size_t size = count * WORD;
    if (!buffer->for_host) {
        if (!gpu->readback || tp_buffer_size(gpu->readback) < size) {
            tp_buffer_free(gpu->readback);
            gpu->readback =
                tp_buffer_new(sand->desc.device,
                              &(TpBufferDesc){"sand read-back", size, TP_BUFFER_READBACK}, error);
            if (!gpu->readback)
                return NULL;
        }
        tp_commands_copy(next_command(gpu, TP_ACCESS_TRANSFER), buffer->own, first * WORD,
                         gpu->readback, 0, size);
    }
    bool read = gpu_submit(sand, error) &&
                tp_buffer_read(buffer->for_host ? buffer->own : gpu->readback,
                               buffer->for_host ? first * WORD : 0, size, buffer->words, error);
    return read ? buffer->words : NULL;
}

/* Operations */

static bool bind(TpSand *sand, TpCommands *commands, const TpShader *shader, const TpSandWork *work,
                 TpTexture *picture, GError **error)
{
    Gpu *gpu = sand->state;
    TpPipeline *pipeline = g_hash_table_lookup(gpu->pipelines, shader);
    if (!pipeline) {
        pipeline = tp_compute_pipeline_new(sand->desc.device, shader, error);
        if (!pipeline)
            return false;
        g_hash_table_insert(gpu->pipelines, (void *)shader, pipeline);
    }

    TpDescriptorSetDesc desc = {
        .label = "sand",
        .bindings = {{sand->tables->own},
                     {sand->matter->own},
                     {sand->heat->own},
                     {sand->ledger->own},
                     {sand->pool->own}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(work->buffers); i++)
        desc.bindings[FIRST_OWN_BINDING + i].buffer =
            work->buffers[i] ? work->buffers[i]->own : gpu->unused;
    if (picture) {
        desc.bindings[PICTURE_BINDING] = (TpBinding){.texture = picture};
        desc.bindings[PICTURE_BINDING + 1] = (TpBinding){.texture = sand->picture_traits};
    }
    if (!gpu->set || memcmp(&desc, &gpu->bound, sizeof desc) != 0) {
        tp_descriptor_set_free(gpu->set);
        gpu->bound = desc;
        gpu->set = tp_descriptor_set_new(sand->desc.device, &desc, error);
        if (!gpu->set)
            return false;
    }

    Constants constants = {sand->shape};
    constants.shape.items = work->items;
    memcpy(constants.arguments, work->arguments, sizeof work->arguments);
    tp_commands_bind_pipeline(commands, pipeline);
    tp_commands_bind_set(commands, gpu->set);
    tp_commands_push(commands, &constants, sizeof constants);
    return true;
}

static uint32_t groups_for(uint32_t count, uint32_t group_size)
{
    return (count + group_size - 1) / group_size;
}

static void dispatch_over_list(const TpSand *sand, TpCommands *commands, size_t list)
{
    tp_commands_dispatch_indirect(commands, sand->ledger->own, list * 4 * WORD);
}

static void gpu_run(TpSand *sand, const TpSandOperation *operation, const TpSandWork *work)
{
    Gpu *gpu = sand->state;
    if (gpu->failure || (!operation->over_list && work->items == 0))
        return;
    TpCommands *commands = next_command(gpu, TP_ACCESS_COMPUTE | TP_ACCESS_INDIRECT);
    if (!bind(sand, commands, operation->shader, work, NULL, &gpu->failure))
        return;
    uint32_t groups = groups_for(work->items, operation->shader->group_size[0]);
    if (operation->over_list)
        dispatch_over_list(sand, commands, operation->list);
    else
        tp_commands_dispatch(commands, MIN(groups, GROUPS_IN_A_ROW),
                             groups_for(groups, GROUPS_IN_A_ROW), 1);
}

static void change(TpSand *sand, uint32_t phase, uint32_t key)
{
    Gpu *gpu = sand->state;
    TpSandWork work = {.arguments = {key, phase}, .buffers = {gpu->jobs}};
    gpu_write(gpu->jobs, 0, 4, (const uint32_t[]){0, 1, 1, 0});
    gpu_run(sand, &conducting, &work);
    TpCommands *commands = next_command(gpu, TP_ACCESS_COMPUTE | TP_ACCESS_INDIRECT);
    if (!gpu->failure &&
        bind(sand, commands, TP_SHADER(sand_react_comp), &work, NULL, &gpu->failure))
        tp_commands_dispatch_indirect(commands, gpu->jobs->own, 0);
}

static void gpu_advance(TpSand *sand, const TpTickKeys *keys)
{
    Gpu *gpu = sand->state;
    tp_sand_list_chunks(sand, tp_sand_all_chunks(sand), tp_sand_all_chunks(sand), FLAG_WAKE,
                        LIST_AWAKE);
    TpSandWork work = {.buffers = {gpu->next_matter, gpu->next_heat}};
    memcpy(work.arguments, keys->moves, sizeof keys->moves);
    work.arguments[MOVE_PHASES] = keys->flip;
    gpu_run(sand, &moving, &work);
    gpu->next_matter = sand->matter;
    gpu->next_heat = sand->heat;
    sand->matter = work.buffers[0];
    sand->heat = work.buffers[1];
    for (uint32_t phase = 0; phase < CHANGE_PHASES; phase++)
        change(sand, phase, keys->changes[phase]);
}

static void gpu_probe(TpSand *sand, uint32_t key)
{
    gpu_run(sand, &probing, &(TpSandWork){.arguments = {key}});
}

static bool gpu_was_idle(const TpSand *sand)
{
    return false;
}

static bool gpu_color(TpSand *sand, TpCommands *commands, TpSandArea chunks, GError **error)
{
    Gpu *gpu = sand->state;
    if (gpu->colored_revision == sand->revision &&
        memcmp(&gpu->colored, &chunks, sizeof chunks) == 0)
        return true;
    const TpShader *shader = TP_SHADER(sand_color_comp);
    TpSandWork work = {.arguments = {chunks.x * CHUNK_SIDE, chunks.y * CHUNK_SIDE}};
    tp_commands_barrier(commands, TP_ACCESS_ALL, TP_ACCESS_COMPUTE);
    if (!bind(sand, commands, shader, &work, sand->picture, error))
        return false;
    tp_commands_dispatch(commands, groups_for(chunks.width * CHUNK_SIDE, shader->group_size[0]),
                         groups_for(chunks.height * CHUNK_SIDE, shader->group_size[1]), 1);
    tp_commands_barrier(commands, TP_ACCESS_COMPUTE, TP_ACCESS_COMPUTE | TP_ACCESS_INDIRECT);
    if (!bind(sand, commands, TP_SHADER(sand_sprinkle_comp), &work, sand->picture, error))
        return false;
    dispatch_over_list(sand, commands, LIST_FLYING);
    gpu->colored = chunks;
    gpu->colored_revision = sand->revision;
    return true;
}

const TpSandMethods tp_sand_gpu = {
    .start = gpu_start,
    .stop = gpu_stop,
    .make_buffer = gpu_make_buffer,
    .free_buffer = gpu_free_buffer,
    .write = gpu_write,
    .copy = gpu_copy,
    .open = gpu_open,
    .run = gpu_run,
    .advance = gpu_advance,
    .probe = gpu_probe,
    .submit = gpu_submit,
    .was_idle = gpu_was_idle,
    .color = gpu_color,
};

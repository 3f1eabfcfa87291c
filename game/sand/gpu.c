/* The GPU back end. It has two copies of the planes, and each tick goes from one to the other:
 *
 *   sand-list    turns the marks of the last tick into a list of awake chunks, and the size of the
 *                dispatches that follow, so the CPU never needs to know what is awake
 *   sand-step    runs all four phases on each listed chunk in shared memory, and marks chunks
 *   sand-probe   finds where liquids want to go, and sand-carry takes them there
 *
 * A chunk that changes, by any means, is marked, and so is copied across once more in the next
 * tick. Both copies therefore agree wherever the sand sleeps. */
#include "sand/grid.h"
#include "sand/shaders/interface.h"

TP_EXTERN_SHADER(sand_list_comp);
TP_EXTERN_SHADER(sand_step_comp);
TP_EXTERN_SHADER(sand_probe_comp);
TP_EXTERN_SHADER(sand_carry_comp);
TP_EXTERN_SHADER(sand_write_comp);
TP_EXTERN_SHADER(sand_color_comp);

enum {
    LIST,
    STEP,
    PROBE,
    CARRY,
    WRITE,
    COLOR,
    PIPELINE_COUNT
};

static const TpShader *const shaders[PIPELINE_COUNT] = {
    [LIST] = TP_SHADER(sand_list_comp),   [STEP] = TP_SHADER(sand_step_comp),
    [PROBE] = TP_SHADER(sand_probe_comp), [CARRY] = TP_SHADER(sand_carry_comp),
    [WRITE] = TP_SHADER(sand_write_comp), [COLOR] = TP_SHADER(sand_color_comp),
};

/* One copy of the planes, and the sets in which it is the present one. */
typedef struct {
    TpBuffer *matter, *heat;
    TpDescriptorSet *set, *color_set;
} Side;

typedef struct {
    TpCommands *commands;
    TpPipeline *pipelines[PIPELINE_COUNT];
    Side sides[2];
    unsigned present;
    TpBuffer *tables, *marks, *awake, *scratch;

    TpBuffer *readback;
    uint32_t *loaded; /* as large as `readback` */

    TpSandArea colored; /* the chunks that were right in the picture at this revision: */
    uint64_t colored_revision;
} Gpu;

static bool make_buffer(TpSand *sand, TpBuffer **buffer, const char *label, size_t size,
                        unsigned usage, GError **error)
{
    tp_buffer_free(*buffer);
    *buffer = tp_buffer_new(sand->desc.device, &(TpBufferDesc){label, size, usage}, error);
    return *buffer;
}

static bool submit(Gpu *gpu, GError **error)
{
    return tp_commands_submit(gpu->commands, error) != 0;
}

static size_t claim_bytes(const TpSand *sand)
{
    return (size_t)tp_sand_chunk_count(sand) * CHUNK_SIDE * 4;
}

static bool gpu_start(TpSand *sand, GError **error)
{
    Gpu *gpu = sand->state = g_new0(Gpu, 1);
    TpDevice *device = sand->desc.device;
    const TpDeviceInfo *info = tp_device_info(device);
    size_t plane = tp_sand_plane_bytes(sand);
    if (plane > info->max_storage_size) {
        return tp_fail(
            error, TP_ERROR_LIMIT,
            "sand of %d x %d cells needs storage buffers of %zu MiB, and the limit of %s "
            "is %" G_GUINT64_FORMAT " MiB",
            sand->desc.size.x, sand->desc.size.y, (plane >> 20) + 1, info->name,
            info->max_storage_size >> 20);
    }

    gpu->commands = tp_commands_new(device);
    for (unsigned i = 0; i < PIPELINE_COUNT; i++) {
        gpu->pipelines[i] = tp_compute_pipeline_new(device, shaders[i], error);
        if (!gpu->pipelines[i])
            return false;
    }
    for (Side *side = gpu->sides; side < gpu->sides + 2; side++) {
        if (!make_buffer(sand, &side->matter, "sand matter", plane, TP_BUFFER_STORAGE, error) ||
            !make_buffer(sand, &side->heat, "sand heat", plane, TP_BUFFER_STORAGE, error))
            return false;
    }
    size_t flags = tp_sand_chunk_count(sand) * 4;
    return make_buffer(sand, &gpu->marks, "sand marks", flags, TP_BUFFER_STORAGE, error) &&
           make_buffer(sand, &gpu->awake, "awake chunks", AWAKE_HEADER_BYTES + flags,
                       TP_BUFFER_STORAGE | TP_BUFFER_INDIRECT, error) &&
           make_buffer(sand, &gpu->scratch, "sand scratch", 3 * claim_bytes(sand),
                       TP_BUFFER_STORAGE, error);
}

static void gpu_stop(TpSand *sand)
{
    Gpu *gpu = sand->state;
    for (Side *side = gpu->sides; side < gpu->sides + 2; side++) {
        tp_descriptor_set_free(side->set);
        tp_descriptor_set_free(side->color_set);
        tp_buffer_free(side->matter);
        tp_buffer_free(side->heat);
    }
    for (unsigned i = 0; i < PIPELINE_COUNT; i++)
        tp_pipeline_free(gpu->pipelines[i]);
    tp_buffer_free(gpu->tables);
    tp_buffer_free(gpu->marks);
    tp_buffer_free(gpu->awake);
    tp_buffer_free(gpu->scratch);
    tp_buffer_free(gpu->readback);
    tp_commands_free(gpu->commands);
    g_free(gpu->loaded);
    g_free(gpu);
}

static bool gpu_take_palette(TpSand *sand, GError **error)
{
    Gpu *gpu = sand->state;
    size_t size = sand->palette->word_count * 4;
    if (!make_buffer(sand, &gpu->tables, "material tables", size, TP_BUFFER_STORAGE, error))
        return false;
    for (unsigned i = 0; i < 2; i++) {
        Side *side = &gpu->sides[i];
        TpDescriptorSetDesc desc = {
            .label = "sand",
            .bindings = {[BINDING_TABLES] = {gpu->tables},
                         [BINDING_MATTER] = {side->matter},
                         [BINDING_HEAT] = {side->heat},
                         [BINDING_NEXT_MATTER] = {gpu->sides[!i].matter},
                         [BINDING_NEXT_HEAT] = {gpu->sides[!i].heat},
                         [BINDING_MARKS] = {gpu->marks},
                         [BINDING_AWAKE] = {gpu->awake},
                         [BINDING_SCRATCH] = {gpu->scratch}},
        };
        g_clear_pointer(&side->color_set, tp_descriptor_set_free);
        tp_descriptor_set_free(side->set);
        side->set = tp_descriptor_set_new(sand->desc.device, &desc, error);
        if (!side->set)
            return false;
    }
    tp_commands_upload(gpu->commands, gpu->tables, 0, sand->palette->words, size);
    return submit(gpu, error);
}

static uint32_t groups_for(uint32_t count, const TpShader *shader, unsigned axis)
{
    return (count + shader->group_size[axis] - 1) / shader->group_size[axis];
}

static void run_on_awake_chunks(Gpu *gpu, unsigned pipeline)
{
    tp_commands_barrier(gpu->commands, TP_ACCESS_COMPUTE, TP_ACCESS_COMPUTE | TP_ACCESS_INDIRECT);
    tp_commands_bind_pipeline(gpu->commands, gpu->pipelines[pipeline]);
    tp_commands_dispatch_indirect(gpu->commands, gpu->awake, 0);
}

static bool gpu_step(TpSand *sand, const TpTickKeys *keys, GError **error)
{
    Gpu *gpu = sand->state;
    TpCommands *commands = gpu->commands;
    struct {
        TpTickKeys keys;
        uint32_t chunk_columns, chunk_rows;
    } constants = {*keys, sand->chunk_columns, sand->chunk_rows};

    tp_commands_upload(commands, gpu->awake, 0, (const uint32_t[]){0, 1, 1, 0}, AWAKE_HEADER_BYTES);
    tp_commands_fill(commands, gpu->scratch, 0, claim_bytes(sand), 0);
    tp_commands_barrier(commands, TP_ACCESS_TRANSFER, TP_ACCESS_COMPUTE | TP_ACCESS_INDIRECT);
    tp_commands_push(commands, &constants, sizeof constants);
    tp_commands_bind_set(commands, gpu->sides[gpu->present].set);
    tp_commands_bind_pipeline(commands, gpu->pipelines[LIST]);
    tp_commands_dispatch(commands, groups_for(tp_sand_chunk_count(sand), shaders[LIST], 0), 1, 1);
    run_on_awake_chunks(gpu, STEP);

    tp_commands_bind_set(commands, gpu->sides[!gpu->present].set);
    run_on_awake_chunks(gpu, PROBE);
    run_on_awake_chunks(gpu, CARRY);
    if (!submit(gpu, error))
        return false;
    gpu->present = !gpu->present;
    sand->revision++;
    return true;
}

static bool gpu_write(TpSand *sand, const Write *write, const uint32_t *spans, GError **error)
{
    Gpu *gpu = sand->state;
    TpCommands *commands = gpu->commands;
    if (spans) {
        tp_commands_upload(commands, gpu->scratch, 0, spans, write->height * sizeof *spans);
        tp_commands_barrier(commands, TP_ACCESS_TRANSFER, TP_ACCESS_COMPUTE);
    }
    struct {
        uint32_t pitch, has_spans, padding[2];
        Write write;
    } constants = {.pitch = sand->pitch, .has_spans = spans != NULL, .write = *write};
    tp_commands_push(commands, &constants, sizeof constants);
    tp_commands_bind_set(commands, gpu->sides[gpu->present].set);
    tp_commands_bind_pipeline(commands, gpu->pipelines[WRITE]);
    tp_commands_dispatch(commands, groups_for(write->width, shaders[WRITE], 0),
                         groups_for(write->height, shaders[WRITE], 1), 1);
    return submit(gpu, error);
}

/* Brings the same range of each buffer into `loaded`, one after the other. */
static bool download(TpSand *sand, TpBuffer *const *buffers, unsigned count, size_t offset,
                     size_t size, GError **error)
{
    Gpu *gpu = sand->state;
    if (!gpu->readback || tp_buffer_size(gpu->readback) < count * size) {
        if (!make_buffer(sand, &gpu->readback, "sand read-back", count * size, TP_BUFFER_READBACK,
                         error))
            return false;
        gpu->loaded = g_realloc(gpu->loaded, count * size);
    }
    for (unsigned i = 0; i < count; i++)
        tp_commands_copy(gpu->commands, buffers[i], offset, gpu->readback, i * size, size);
    return submit(gpu, error) && tp_buffer_read(gpu->readback, 0, count * size, gpu->loaded, error);
}

static bool gpu_load(TpSand *sand, TpSandRows *rows, GError **error)
{
    Gpu *gpu = sand->state;
    const Side *side = &gpu->sides[gpu->present];
    size_t row_bytes = sand->pitch * 4;
    if (!download(sand, (TpBuffer *[]){side->matter, side->heat}, 2, rows->first * row_bytes,
                  rows->count * row_bytes, error))
        return false;
    rows->matter = gpu->loaded;
    rows->heat = gpu->loaded + rows->count * sand->pitch;
    return true;
}

static bool gpu_store(TpSand *sand, const TpSandRows *rows, GError **error)
{
    Gpu *gpu = sand->state;
    const Side *side = &gpu->sides[gpu->present];
    size_t offset = (size_t)rows->first * sand->pitch * 4;
    size_t size = (size_t)rows->count * sand->pitch * 4;
    tp_commands_upload(gpu->commands, side->matter, offset, rows->matter, size);
    tp_commands_upload(gpu->commands, side->heat, offset, rows->heat, size);
    return submit(gpu, error);
}

static bool gpu_wake(TpSand *sand, TpSandArea chunks, GError **error)
{
    Gpu *gpu = sand->state;
    /* Whole rows lie end to end. */
    uint32_t together = chunks.width == sand->chunk_columns ? chunks.height : 1;
    for (uint32_t row = chunks.y; row < chunks.y + chunks.height; row += together) {
        tp_commands_fill(gpu->commands, gpu->marks, (row * sand->chunk_columns + chunks.x) * 4,
                         together * chunks.width * 4, 1);
    }
    return submit(gpu, error);
}

static bool gpu_count_awake(TpSand *sand, uint32_t *count, GError **error)
{
    Gpu *gpu = sand->state;
    if (!download(sand, &gpu->marks, 1, 0, tp_sand_chunk_count(sand) * 4, error))
        return false;
    *count = 0;
    for (uint32_t chunk = 0; chunk < tp_sand_chunk_count(sand); chunk++)
        *count += gpu->loaded[chunk];
    return true;
}

static bool gpu_color(TpSand *sand, TpCommands *commands, TpSandArea chunks, GError **error)
{
    Gpu *gpu = sand->state;
    if (gpu->colored_revision == sand->revision &&
        memcmp(&gpu->colored, &chunks, sizeof chunks) == 0)
        return true;
    Side *side = &gpu->sides[gpu->present];
    if (!side->color_set) {
        TpDescriptorSetDesc desc = {
            .label = "sand colours",
            .bindings = {[BINDING_TABLES] = {gpu->tables},
                         [BINDING_MATTER] = {side->matter},
                         [BINDING_HEAT] = {side->heat},
                         [BINDING_PICTURE] = {.texture = sand->picture}},
        };
        side->color_set = tp_descriptor_set_new(sand->desc.device, &desc, error);
        if (!side->color_set)
            return false;
    }
    const uint32_t constants[] = {chunks.x * CHUNK_SIDE, chunks.y * CHUNK_SIDE, sand->pitch};
    tp_commands_push(commands, constants, sizeof constants);
    tp_commands_bind_set(commands, side->color_set);
    tp_commands_bind_pipeline(commands, gpu->pipelines[COLOR]);
    tp_commands_dispatch(commands, groups_for(chunks.width * CHUNK_SIDE, shaders[COLOR], 0),
                         groups_for(chunks.height * CHUNK_SIDE, shaders[COLOR], 1), 1);
    gpu->colored = chunks;
    gpu->colored_revision = sand->revision;
    return true;
}

const TpSandMethods tp_sand_gpu = {
    .start = gpu_start,
    .stop = gpu_stop,
    .take_palette = gpu_take_palette,
    .step = gpu_step,
    .write = gpu_write,
    .load = gpu_load,
    .store = gpu_store,
    .wake = gpu_wake,
    .count_awake = gpu_count_awake,
    .color = gpu_color,
};

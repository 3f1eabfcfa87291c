/* The CPU back end. The blocks of a phase do not overlap, so it works in place, with one copy of
 * the planes, and the threads share out each phase's awake chunks. Work runs as it is recorded. */
#include "sand/crew.h"
#include "sand/grid.h"
#include "sand/kernel.h"
#include "sand/rule/level.h"
#include "sand/rule/look.h"
#include "sand/rule/react.h"

#include <sys/mman.h>

#define STAGES (MOVE_PHASES + CHANGE_PHASES)
#define USUAL_MOST_THREADS 16

/* Chunks for each thread that go through all the stages together: 2 MiB of cells. */
#define SLAB_CHUNKS 256

/* What a thread takes at once. */
#define CHUNK_GRAIN 4
#define ITEM_GRAIN 4096

#define CACHE_LINE 64
#define HUGE_PAGE ((size_t)2 << 20)

typedef struct {
    const TpSandKernel *kernel;
    TpCrew *crew;
    unsigned threads;

    uint64_t motions[TP_MATERIAL_IDS];
    uint32_t motions_revision;

    uint32_t *row_starts; /* where each row of chunks begins in the awake list, and where it ends */
    bool *stirring;       /* for each chunk; false between ticks */

    uint32_t *colors;    /* for one row of chunks, and then its traits */
    bool has_traits;     /* so far, it has coloured the second picture too */
    uint32_t *sprinkled; /* for each chunk, the first particle in it plus 1, while colouring */
    uint32_t *links;     /* for each particle, the next in its chunk plus 1 */
    uint32_t link_room;
} Cpu;

static const TpSandKernel *choose_kernel(bool portable)
{
#ifdef __x86_64__
    if (!portable && __builtin_cpu_supports("avx2"))
        return &tp_sand_kernel_avx2;
#endif
    return &tp_sand_kernel_portable;
}

static bool cpu_start(TpSand *sand, GError **error)
{
    Cpu *cpu = sand->state = g_new0(Cpu, 1);
    cpu->kernel = choose_kernel(sand->desc.portable);
    cpu->threads =
        sand->desc.threads ? sand->desc.threads : MIN(g_get_num_processors(), USUAL_MOST_THREADS);
    cpu->crew = tp_crew_new(cpu->threads);
    cpu->row_starts = g_new(uint32_t, sand->shape.chunk_rows + 1);
    cpu->stirring = g_new0(bool, tp_sand_chunk_count(sand) + sand->shape.chunk_columns + 1);
    cpu->colors = g_new(uint32_t, 2 * sand->shape.pitch * CHUNK_SIDE);
    cpu->sprinkled = g_new0(uint32_t, tp_sand_chunk_count(sand));
    return true;
}

static void cpu_stop(TpSand *sand)
{
    Cpu *cpu = sand->state;
    tp_crew_free(cpu->crew);
    g_free(cpu->row_starts);
    g_free(cpu->stirring);
    g_free(cpu->colors);
    g_free(cpu->sprinkled);
    g_free(cpu->links);
    g_free(cpu);
}

/* Buffers */

static bool cpu_make_buffer(TpSandBuffer *buffer, const char *label, GError **error)
{
    size_t size = buffer->count * sizeof *buffer->words;
    char *memory = buffer->own = g_try_malloc0(size + CACHE_LINE);
    if (!memory)
        return tp_fail(error, TP_ERROR_LIMIT, "%s needs %zu MiB, which is not free", label,
                       size >> 20);
    buffer->words = (void *)(memory + -(uintptr_t)memory % CACHE_LINE);

    /* In a wide plane each row of a chunk is on a page of its own. */
    size_t lead = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= 8 * HUGE_PAGE)
        madvise(memory + lead, size - lead, MADV_HUGEPAGE);
    return true;
}

static void cpu_free_buffer(TpSandBuffer *buffer)
{
    g_free(buffer->own);
}

static void cpu_write(TpSandBuffer *buffer, size_t first, size_t count, const uint32_t *words)
{
    if (words != buffer->words + first)
        memcpy(buffer->words + first, words, count * sizeof *words);
}

static void cpu_copy(TpSandBuffer *from, size_t from_first, TpSandBuffer *to, size_t first,
                     size_t count)
{
    cpu_write(to, first, count, from->words + from_first);
}

static uint32_t *cpu_open(TpSandBuffer *buffer, size_t first, size_t count, GError **error)
{
    return buffer->words + first;
}

static bool cpu_submit(TpSand *sand, GError **error)
{
    return true;
}

/* Operations */

static TpGridView view_of(const TpSand *sand)
{
    return (TpGridView){
        .shape = sand->shape,
        .tables = sand->tables->words,
        .matter = sand->matter->words,
        .heat = sand->heat->words,
        .ledger = sand->ledger->words,
        .pool = sand->pool->words,
    };
}

typedef struct {
    TpGridView view;
    const TpSandOperation *operation;
} Running;

static void run_range(void *context, uint32_t first, uint32_t end)
{
    const Running *running = context;
    running->operation->run(&running->view, first, end);
}

static void cpu_run(TpSand *sand, const TpSandOperation *operation, const TpSandWork *work)
{
    const Cpu *cpu = sand->state;
    Running running = {view_of(sand), operation};
    running.view.shape.items = work->items;
    memcpy(running.view.arguments, work->arguments, sizeof work->arguments);
    for (size_t i = 0; i < G_N_ELEMENTS(work->buffers); i++)
        running.view.buffers[i] = work->buffers[i] ? work->buffers[i]->words : NULL;
    if (operation->over_list)
        tp_crew_run(cpu->crew, list_count(&running.view, operation->list), 4 * CHUNK_GRAIN,
                    run_range, &running);
    else
        tp_crew_run(cpu->crew, work->items, ITEM_GRAIN, run_range, &running);
}

/* The tick */

typedef struct {
    TpGridView view;
    TpPlanes planes;
    Cpu *cpu;
    const uint32_t *chunks;
    uint32_t phase, key;
} Sweep;

static Sweep sweep_of(const TpSand *sand)
{
    Cpu *cpu = sand->state;
    Sweep sweep = {view_of(sand), .cpu = cpu};
    Grid grid = &sweep.view;
    if (cpu->motions_revision != sand->tables_revision) {
        for (size_t id = 0; id < TP_MATERIAL_IDS; id++)
            memcpy(&cpu->motions[id], grid->tables + id * TP_RECORD_WORDS, sizeof *cpu->motions);
        cpu->motions_revision = sand->tables_revision;
    }
    sweep.planes = (TpPlanes){grid->tables,      cpu->motions,   grid->matter,  grid->heat,
                              grid->shape.pitch, period_x(grid), period_y(grid)};
    sweep.chunks = &list_entry(grid, LIST_AWAKE, 0);
    return sweep;
}

/* In order, row by row. */
static void list_awake(Cpu *cpu, Grid grid)
{
    Shape shape = shape_of(grid);
    uint32_t *flags = &array_at(grid, LEDGER_FLAGS, 0);
    uint32_t *awake = &list_entry(grid, LIST_AWAKE, 0);
    uint32_t count = 0;
    for (uint32_t row = 0, chunk = 0; row < shape.chunk_rows; row++) {
        cpu->row_starts[row] = count;
        for (uint32_t end = chunk + shape.chunk_columns; chunk < end; chunk++) {
            if (flags[chunk] & FLAG_WAKE) {
                flags[chunk] &= ~FLAG_WAKE;
                awake[count++] = chunk;
            }
        }
    }
    cpu->row_starts[shape.chunk_rows] = count;
    set_list_count(grid, LIST_AWAKE, count);
}

static void move_chunks(void *context, uint32_t first, uint32_t end)
{
    const Sweep *sweep = context;
    Grid grid = &sweep->view;
    for (const uint32_t *chunk = sweep->chunks + first; chunk < sweep->chunks + end; chunk++) {
        uint32_t x = chunk_left(grid, *chunk);
        uint32_t y = chunk_bottom(grid, *chunk);
        uint32_t found = sweep->cpu->kernel->move(&sweep->planes, x, y, sweep->phase, sweep->key);
        mark_around(grid, x, y, found & ~TP_FOUND_STIRRING);

        /* In a flipped tick the last phase has seen the next chunk's first column. */
        for (uint32_t next = 0; found & TP_FOUND_STIRRING && next <= sweep->planes.flip; next++)
            __atomic_store_n(&sweep->cpu->stirring[*chunk + next], true, __ATOMIC_RELAXED);
    }
}

static void change_chunks(void *context, uint32_t first, uint32_t end)
{
    const Sweep *sweep = context;
    Grid grid = &sweep->view;
    size_t above = shape_of(grid).chunk_columns;
    for (const uint32_t *chunk = sweep->chunks + first; chunk < sweep->chunks + end; chunk++) {
        /* The second phase's blocks reach into three more chunks. */
        const bool *stirring = sweep->cpu->stirring + *chunk;
        if (!stirring[0] &&
            !(sweep->phase == 1 && (stirring[1] || stirring[above] || stirring[above + 1])))
            continue;
        uint32_t x = chunk_left(grid, *chunk);
        uint32_t y = chunk_bottom(grid, *chunk);
        TpBlockJobs blocks[TP_CHUNK_BLOCKS];
        uint32_t count;
        uint32_t woken = sweep->cpu->kernel->conduct(&sweep->planes, x, y, sweep->phase, sweep->key,
                                                     blocks, &count);
        for (const TpBlockJobs *block = blocks; block < blocks + count; block++) {
            if (react(grid, block->x, block->y, block->jobs, block->draw, sweep->phase))
                woken |= chunks_woken(block->x, block->y);
        }
        mark_around(grid, x, y, woken);
    }
}

/* Runs the rows of chunks from `first` to `end`. Each stage keeps one row behind the last, on which
 * it depends, so a slab goes through all of them while its cells are in the cache. */
static void advance_slab(Sweep sweep, const TpTickKeys *keys, int first, int end)
{
    const Cpu *cpu = sweep.cpu;
    const uint32_t *awake = sweep.chunks;
    int rows = sweep.view.shape.chunk_rows;
    for (int stage = 0; stage < (int)STAGES; stage++) {
        bool moves = stage < (int)MOVE_PHASES;
        uint32_t start = cpu->row_starts[CLAMP(first - stage, 0, rows)];
        sweep.chunks = awake + start;
        sweep.phase = moves ? (uint32_t)stage : stage - MOVE_PHASES;
        sweep.key = moves ? keys->moves[sweep.phase] : keys->changes[sweep.phase];
        tp_crew_run(cpu->crew, cpu->row_starts[CLAMP(end - stage, 0, rows)] - start, CHUNK_GRAIN,
                    moves ? move_chunks : change_chunks, &sweep);
    }
}

static void cpu_advance(TpSand *sand, const TpTickKeys *keys)
{
    Cpu *cpu = sand->state;
    Sweep sweep = sweep_of(sand);
    sweep.planes.flip = keys->flip;
    list_awake(cpu, &sweep.view);
    int rows = sand->shape.chunk_rows;
    for (int first = 0, end = 0; first < rows; first = end) {
        while (end < rows &&
               cpu->row_starts[end] - cpu->row_starts[first] < SLAB_CHUNKS * cpu->threads)
            end++;
        advance_slab(sweep, keys, first, end < rows ? end : end + (int)STAGES);
    }
    for (uint32_t place = 0; place < cpu->row_starts[rows]; place++)
        memset(&cpu->stirring[sweep.chunks[place]], false, 2);
}

static void probe_chunks(void *context, uint32_t first, uint32_t end)
{
    const Sweep *sweep = context;
    Grid grid = &sweep->view;
    for (uint32_t place = first; place < end; place++) {
        uint32_t left = chunk_left(grid, sweep->chunks[place]);
        uint32_t bottom = chunk_bottom(grid, sweep->chunks[place]);
        uint32_t probers[CHUNK_SIDE];
        sweep->cpu->kernel->find_probers(&sweep->planes, left, MAX(bottom, BORDER),
                                         MIN(bottom + CHUNK_SIDE, BORDER + shape_of(grid).height),
                                         argument(grid, 0), probers);
        memset(&transfer_end(grid, place, 0, 0), NOWHERE, sizeof probers);
        for (uint32_t lane = 0; lane < CHUNK_SIDE; lane++) {
            if (is_inside(grid, left + lane, probers[lane]))
                bid(grid, place, left + lane, probers[lane]);
        }
    }
}

static void cpu_probe(TpSand *sand, uint32_t key)
{
    Sweep sweep = sweep_of(sand);
    sweep.view.arguments[0] = key;
    tp_crew_run(sweep.cpu->crew, list_count(&sweep.view, LIST_AWAKE), CHUNK_GRAIN, probe_chunks,
                &sweep);
}

static bool cpu_was_idle(const TpSand *sand)
{
    TpGridView view = view_of(sand);
    return list_count(&view, LIST_AWAKE) == 0 && list_count(&view, LIST_FLYING) == 0;
}

/* Colour */

/* Chains the particles of each chunk, and returns the links. */
static uint32_t *chain_particles(Cpu *cpu, Grid grid)
{
    uint32_t high = ledger_at(grid, POOL_HIGH);
    if (high > cpu->link_room) {
        cpu->link_room = MAX(high, 2 * cpu->link_room);
        cpu->links = g_renew(uint32_t, cpu->links, cpu->link_room);
    }
    uint32_t *next = cpu->links;
    for (uint32_t slot = 0; slot < high; slot++) {
        uint32_t x = particle_word(grid, slot, PARTICLE_X) >> 8;
        if (x == 0)
            continue;
        uint32_t chunk = chunk_at(grid, x, particle_word(grid, slot, PARTICLE_Y) >> 8);
        next[slot] = cpu->sprinkled[chunk];
        cpu->sprinkled[chunk] = slot + 1;
        array_at(grid, LEDGER_FLAGS, chunk) |= FLAG_PICTURE;
    }
    return next;
}

/* One with particles in it stays out of date, so that they are wiped when they have left. */
static void color_chunk(const Sweep *sweep, uint32_t chunk, const uint32_t *next, uint32_t *colors,
                        uint32_t pitch)
{
    Grid grid = &sweep->view;
    const Cpu *cpu = sweep->cpu;
    uint32_t *traits = cpu->has_traits ? colors + (size_t)pitch * CHUNK_SIDE : NULL;
    cpu->kernel->color(&sweep->planes, chunk_left(grid, chunk), chunk_bottom(grid, chunk), colors,
                       traits, pitch);
    if (!cpu->sprinkled[chunk])
        array_at(grid, LEDGER_FLAGS, chunk) &= ~FLAG_PICTURE;
    for (uint32_t link = cpu->sprinkled[chunk]; link; link = next[link - 1]) {
        const uint32_t *words = &particle_word(grid, link - 1, 0);
        uint32_t place =
            (words[PARTICLE_Y] >> 8) % CHUNK_SIDE * pitch + (words[PARTICLE_X] >> 8) % CHUNK_SIDE;
        Look look = look_of(grid->tables, words[PARTICLE_MATTER], words[PARTICLE_HEAT]);
        colors[place] = look.color;
        if (traits)
            traits[place] = look.traits;
    }
}

/* One upload for each run of changed chunks in a row. */
static bool cpu_color(TpSand *sand, TpCommands *commands, TpSandArea chunks, GError **error)
{
    Cpu *cpu = sand->state;
    Sweep sweep = sweep_of(sand);
    const uint32_t *next = chain_particles(cpu, &sweep.view);
    cpu->has_traits = sand->picture_traits != NULL;
    if (sand->picture_is_new) {
        sand->picture_is_new = false;
        for (uint32_t chunk = 0; chunk < tp_sand_chunk_count(sand); chunk++)
            array_at(&sweep.view, LEDGER_FLAGS, chunk) |= FLAG_PICTURE;
    }
    for (uint32_t row = chunks.y; row < chunks.y + chunks.height; row++) {
        uint32_t row_start = row * sand->shape.chunk_columns;
        const uint32_t *flags = &array_at(&sweep.view, LEDGER_FLAGS, row_start);
        for (uint32_t first = chunks.x, end; first < chunks.x + chunks.width; first = end + 1) {
            end = first;
            while (end < chunks.x + chunks.width && flags[end] & FLAG_PICTURE)
                end++;
            uint32_t width = (end - first) * CHUNK_SIDE;
            if (width == 0)
                continue;
            for (uint32_t x = 0; x < width; x += CHUNK_SIDE)
                color_chunk(&sweep, row_start + first + x / CHUNK_SIDE, next, cpu->colors + x,
                            width);
            TpIVec2 origin = {first * CHUNK_SIDE, row * CHUNK_SIDE};
            TpIVec2 size = {width, CHUNK_SIDE};
            tp_commands_upload_texture(commands, sand->picture, origin, size, cpu->colors);
            if (cpu->has_traits)
                tp_commands_upload_texture(commands, sand->picture_traits, origin, size,
                                           cpu->colors + (size_t)width * CHUNK_SIDE);
        }
    }
    if (ledger_at(&sweep.view, POOL_HIGH) > 0)
        memset(cpu->sprinkled, 0, tp_sand_chunk_count(sand) * sizeof *cpu->sprinkled);
    return true;
}

const TpSandMethods tp_sand_cpu = {
    .start = cpu_start,
    .stop = cpu_stop,
    .make_buffer = cpu_make_buffer,
    .free_buffer = cpu_free_buffer,
    .write = cpu_write,
    .copy = cpu_copy,
    .open = cpu_open,
    .run = cpu_run,
    .advance = cpu_advance,
    .probe = cpu_probe,
    .submit = cpu_submit,
    .was_idle = cpu_was_idle,
    .color = cpu_color,
};

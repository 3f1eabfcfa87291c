/* The CPU back end. The blocks of a phase do not overlap, so it works in place, with one copy of
 * the planes, and runs only the chunks that the tick before has marked. */
#include "sand/grid.h"
#include "sand/kernel.h"
#include "sand/rule/block.h"
#include "sand/rule/level.h"

typedef struct {
    Transfer transfer;
    uint32_t ticket;
    uint32_t from_claim, to_claim;
} Bid;

typedef struct {
    const TpSandKernel *kernel;
    TpPlanes planes;

    /* A flag for each chunk. */
    uint8_t *awake;   /* runs in this tick */
    uint8_t *marked;  /* runs in the next */
    uint8_t *colored; /* is right in the picture */

    uint32_t *claims; /* zeros between ticks */
    GArray *bids;
    uint32_t *colors; /* for one row of chunks */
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
    cpu->awake = g_malloc0(tp_sand_chunk_count(sand));
    cpu->marked = g_malloc0(tp_sand_chunk_count(sand));
    cpu->colored = g_malloc0(tp_sand_chunk_count(sand));
    cpu->claims = g_new0(uint32_t, tp_sand_chunk_count(sand) * CHUNK_SIDE);
    cpu->bids = g_array_new(false, false, sizeof(Bid));
    cpu->colors = g_new(uint32_t, sand->pitch * CHUNK_SIDE);
    cpu->planes.pitch = sand->pitch;
    cpu->planes.matter = g_try_malloc0(tp_sand_plane_bytes(sand));
    cpu->planes.heat = g_try_malloc0(tp_sand_plane_bytes(sand));
    if (!cpu->planes.matter || !cpu->planes.heat) {
        return tp_fail(error, TP_ERROR_LIMIT,
                       "sand of %d x %d cells needs %zu MiB, which is not free", sand->desc.size.x,
                       sand->desc.size.y, tp_sand_plane_bytes(sand) * 2 >> 20);
    }
    return true;
}

static void cpu_stop(TpSand *sand)
{
    Cpu *cpu = sand->state;
    g_free(cpu->planes.matter);
    g_free(cpu->planes.heat);
    g_free(cpu->awake);
    g_free(cpu->marked);
    g_free(cpu->colored);
    g_free(cpu->claims);
    g_array_unref(cpu->bids);
    g_free(cpu->colors);
    g_free(cpu);
}

static bool cpu_take_palette(TpSand *sand, GError **error)
{
    Cpu *cpu = sand->state;
    cpu->planes.tables = sand->palette->words;
    return true;
}

/* `woken` is as chunks_woken() gives it, for the chunk at `column` and `row`. */
static void mark(TpSand *sand, uint32_t column, uint32_t row, uint32_t woken)
{
    Cpu *cpu = sand->state;
    for (; woken; woken &= woken - 1) {
        uint32_t bit = __builtin_ctz(woken);
        uint32_t x = column + bit % 3 - 1;
        uint32_t y = row + bit / 3 - 1;
        if (x < sand->chunk_columns && y < sand->chunk_rows) {
            cpu->marked[y * sand->chunk_columns + x] = true;
            cpu->colored[y * sand->chunk_columns + x] = false;
        }
    }
}

static void run_chunk_row(TpSand *sand, uint32_t row, uint32_t phase, uint32_t key)
{
    Cpu *cpu = sand->state;
    for (uint32_t column = 0; column < sand->chunk_columns; column++) {
        if (cpu->awake[row * sand->chunk_columns + column]) {
            mark(sand, column, row,
                 cpu->kernel->run(&cpu->planes, column * CHUNK_SIDE, row * CHUNK_SIDE, phase, key));
        }
    }
}

static void probe_chunk_row(TpSand *sand, uint32_t row, uint32_t key)
{
    Cpu *cpu = sand->state;
    uint32_t bottom = row * CHUNK_SIDE;
    for (uint32_t column = 0; column < sand->chunk_columns; column++) {
        if (!cpu->awake[row * sand->chunk_columns + column])
            continue;
        uint32_t restless =
            cpu->kernel->restless_columns(&cpu->planes, column * CHUNK_SIDE, bottom);
        for (; restless; restless &= restless - 1) {
            uint32_t x = column * CHUNK_SIDE + __builtin_ctz(restless);
            Transfer transfer =
                probe(cpu->planes.tables, cpu->planes.matter, sand->pitch, x, bottom, key);
            if (transfer.from == NOWHERE)
                continue;
            Bid bid = {transfer, ticket_of(x, bottom, key), claim_of(transfer.from, sand->pitch),
                       claim_of(transfer.to, sand->pitch)};
            cpu->claims[bid.from_claim] = MAX(cpu->claims[bid.from_claim], bid.ticket);
            cpu->claims[bid.to_claim] = MAX(cpu->claims[bid.to_claim], bid.ticket);
            g_array_append_val(cpu->bids, bid);
        }
    }
}

static void put_cell(TpSand *sand, uint32_t index, uint32_t matter, uint32_t heat)
{
    Cpu *cpu = sand->state;
    cpu->planes.matter[index] = matter;
    cpu->planes.heat[index] = heat;
    uint32_t x = index % sand->pitch;
    uint32_t y = index / sand->pitch;
    mark(sand, x / CHUNK_SIDE, y / CHUNK_SIDE, chunks_woken(x, y));
}

static void settle_bids(TpSand *sand)
{
    Cpu *cpu = sand->state;
    const Bid *bids = (const void *)cpu->bids->data;
    for (unsigned i = 0; i < cpu->bids->len; i++) {
        Bid bid = bids[i];
        if (cpu->claims[bid.from_claim] != bid.ticket || cpu->claims[bid.to_claim] != bid.ticket)
            continue;
        uint32_t from = bid.transfer.from;
        uint32_t to = bid.transfer.to;
        Cell liquid = {cpu->planes.matter[from], cpu->planes.heat[from]};
        put_cell(sand, from, cpu->planes.matter[to], cpu->planes.heat[to]);
        put_cell(sand, to, liquid.matter | CELL_UNREST, liquid.heat);
    }
    for (unsigned i = 0; i < cpu->bids->len; i++) {
        cpu->claims[bids[i].from_claim] = 0;
        cpu->claims[bids[i].to_claim] = 0;
    }
    g_array_set_size(cpu->bids, 0);
}

static bool cpu_step(TpSand *sand, const TpTickKeys *keys, GError **error)
{
    Cpu *cpu = sand->state;
    size_t chunks = tp_sand_chunk_count(sand);
    if (!memchr(cpu->marked, true, chunks))
        return true;
    memcpy(cpu->awake, cpu->marked, chunks);
    memset(cpu->marked, false, chunks);

    /* Each phase follows one row of chunks behind the last, so all four find the cells in cache. */
    for (uint32_t front = 0; front < sand->chunk_rows + PHASES - 1; front++) {
        for (uint32_t phase = 0; phase < PHASES; phase++) {
            if (front - phase < sand->chunk_rows)
                run_chunk_row(sand, front - phase, phase, keys->phases[phase]);
        }
    }
    for (uint32_t row = 0; row < sand->chunk_rows; row++)
        probe_chunk_row(sand, row, keys->levelling);
    settle_bids(sand);
    sand->revision++;
    return true;
}

static bool cpu_write(TpSand *sand, const Write *write, const uint32_t *spans, GError **error)
{
    const TpPlanes *planes = &((Cpu *)sand->state)->planes;
    for (uint32_t row = 0; row < write->height; row++) {
        uint32_t y = write->y + row;
        uint32_t end = spans ? spans[row] >> 16 : write->x + write->width;
        for (uint32_t x = spans ? spans[row] & 0xffff : write->x; x < end; x++) {
            size_t index = (size_t)y * sand->pitch + x;
            Cell cell = {planes->matter[index], planes->heat[index]};
            cell = written(planes->tables, *write, cell, x, y);
            planes->matter[index] = cell.matter;
            planes->heat[index] = cell.heat;
        }
    }
    return true;
}

static bool cpu_load(TpSand *sand, TpSandRows *rows, GError **error)
{
    const Cpu *cpu = sand->state;
    rows->matter = cpu->planes.matter + (size_t)rows->first * sand->pitch;
    rows->heat = cpu->planes.heat + (size_t)rows->first * sand->pitch;
    return true;
}

/* The rows were the planes themselves. */
static bool cpu_store(TpSand *sand, const TpSandRows *rows, GError **error)
{
    return true;
}

static bool cpu_wake(TpSand *sand, TpSandArea chunks, GError **error)
{
    Cpu *cpu = sand->state;
    for (uint32_t row = chunks.y; row < chunks.y + chunks.height; row++) {
        memset(cpu->marked + row * sand->chunk_columns + chunks.x, true, chunks.width);
        memset(cpu->colored + row * sand->chunk_columns + chunks.x, false, chunks.width);
    }
    return true;
}

static bool cpu_count_awake(TpSand *sand, uint32_t *count, GError **error)
{
    const Cpu *cpu = sand->state;
    *count = 0;
    for (uint32_t chunk = 0; chunk < tp_sand_chunk_count(sand); chunk++)
        *count += cpu->marked[chunk];
    return true;
}

/* One upload for each run of changed chunks in a row. */
static bool cpu_color(TpSand *sand, TpCommands *commands, TpSandArea chunks, GError **error)
{
    Cpu *cpu = sand->state;
    for (uint32_t row = chunks.y; row < chunks.y + chunks.height; row++) {
        uint8_t *colored = cpu->colored + row * sand->chunk_columns;
        for (uint32_t first = chunks.x, end; first < chunks.x + chunks.width; first = end + 1) {
            end = first;
            while (end < chunks.x + chunks.width && !colored[end])
                colored[end++] = true;
            uint32_t width = (end - first) * CHUNK_SIDE;
            if (width == 0)
                continue;
            TpIVec2 origin = {first * CHUNK_SIDE, row * CHUNK_SIDE};
            for (uint32_t x = 0; x < width; x += CHUNK_SIDE)
                cpu->kernel->color(&cpu->planes, origin.x + x, origin.y, cpu->colors + x, width);
            tp_commands_upload_texture(commands, sand->picture, origin,
                                       (TpIVec2){width, CHUNK_SIDE}, cpu->colors);
        }
    }
    return true;
}

const TpSandMethods tp_sand_cpu = {
    .start = cpu_start,
    .stop = cpu_stop,
    .take_palette = cpu_take_palette,
    .step = cpu_step,
    .write = cpu_write,
    .load = cpu_load,
    .store = cpu_store,
    .wake = cpu_wake,
    .count_awake = cpu_count_awake,
    .color = cpu_color,
};

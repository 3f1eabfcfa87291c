/* Each tick ends by packing the watched chunks that it marked, and its blasts, into a report that
 * the host can read. Nobody looks at that until TP_SAND_MIRROR_DELAY ticks later, when a GPU has
 * long finished it. The CPU back end does exactly the same, and so shows the same past. */
#include "sand/mirror.h"

#include <tephra/profile.h>

TP_EXTERN_SHADER(sand_pack_comp);

/* As the shader does, but by rows. */
static void pack_chunks(Grid grid, uint32_t first, uint32_t end)
{
    for (size_t place = first; place < end; place++) {
        uint32_t chunk = third_buffer(grid, argument(grid, 0) + place) =
            list_entry(grid, LIST_CHANGED, place);
        size_t from = index_of(grid, chunk_left(grid, chunk), chunk_bottom(grid, chunk));
        for (size_t to = place * CHUNK_CELLS; to < (place + 1) * CHUNK_CELLS; to += CHUNK_SIDE) {
            memcpy(&first_buffer(grid, to), &matter_at(grid, from), CHUNK_SIDE * sizeof(uint32_t));
            memcpy(&second_buffer(grid, to), &heat_at(grid, from), CHUNK_SIDE * sizeof(uint32_t));
            from += shape_of(grid).pitch;
        }
    }
}

static const TpSandOperation packing = {TP_SHADER(sand_pack_comp), pack_chunks, true, LIST_CHANGED};

/* A report's notes are the headers of the ledger's lists, then the number of each packed chunk,
 * and after room for all of those the blasts. */
#define NOTES_CHUNKS LEDGER_POOL
#define PATCHES_IN_CHUNK 16

typedef struct {
    TpSandBuffer *matter, *heat, *notes;
    GArray *asked; /* TpSandBlast: those of tp_sand_explode() */
} Report;

struct TpMirror {
    TpSand *sand;
    TpMirrorChunk **chunks;
    uint64_t *revisions;
    TpSandArea known; /* chunks that have been watched ever since the last report */
    GArray *blasts;
    GArray *asked;                        /* since the last report */
    Report reports[TP_SAND_MIRROR_DELAY]; /* by tick, round and round */
};

static GArray *new_blasts(void)
{
    return g_array_new(false, false, sizeof(TpSandBlast));
}

static bool contains(TpSandArea area, uint32_t x, uint32_t y)
{
    return x - area.x < area.width && y - area.y < area.height;
}

static bool is_watched(const TpSand *sand, uint32_t chunk)
{
    return contains(sand->watched, chunk % sand->shape.chunk_columns,
                    chunk / sand->shape.chunk_columns);
}

static TpSandArea cells_of(TpSandArea chunks)
{
    return (TpSandArea){chunks.x * CHUNK_SIDE, chunks.y * CHUNK_SIDE, chunks.width * CHUNK_SIDE,
                        chunks.height * CHUNK_SIDE};
}

static uint32_t chunk_number(const TpSand *sand, uint32_t x, uint32_t y)
{
    return y / CHUNK_SIDE * sand->shape.chunk_columns + x / CHUNK_SIDE;
}

static uint32_t cell_in_chunk(uint32_t x, uint32_t y)
{
    return y % CHUNK_SIDE * CHUNK_SIDE + x % CHUNK_SIDE;
}

/* The sand's revision only grows, and so serves as the clock, even from one mirror to the next. */
static void revise(TpMirror *mirror, uint32_t chunk)
{
    mirror->revisions[chunk] = mirror->sand->revision;
}

/* Starting */

typedef struct {
    TpMirrorChunk **chunks; /* of the row in hand, from the left */
    size_t stride;
    uint32_t y;
} Loading;

static void load_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    Loading *loading = context;
    for (uint32_t x = 0; x < width; x += CHUNK_SIDE) {
        TpMirrorChunk *chunk = loading->chunks[x / CHUNK_SIDE];
        memcpy(chunk->matter + cell_in_chunk(0, loading->y), matter + x,
               CHUNK_SIDE * sizeof *matter);
        memcpy(chunk->heat + cell_in_chunk(0, loading->y), heat + x, CHUNK_SIDE * sizeof *heat);
    }
    if (++loading->y % CHUNK_SIDE == 0)
        loading->chunks += loading->stride;
}

bool tp_mirror_chunk_load(TpSand *sand, uint32_t chunk, TpMirrorChunk *cells, GError **error)
{
    uint32_t columns = sand->shape.chunk_columns;
    return tp_sand_read_rows(sand, cells_of((TpSandArea){chunk % columns, chunk / columns, 1, 1}),
                             load_row, &(Loading){&cells}, error);
}

/* Its buffers hold every watched chunk, so that nothing ever has to wait for a later report. */
static bool make_room(TpSand *sand, Report *report, GError **error)
{
    size_t words = (size_t)sand->watched.width * sand->watched.height * CHUNK_CELLS;
    TpSandBuffer **planes[] = {&report->matter, &report->heat};
    for (size_t i = 0; i < G_N_ELEMENTS(planes); i++) {
        if (*planes[i] && (*planes[i])->count >= words)
            continue;
        tp_sand_buffer_free(*planes[i]);
        *planes[i] = tp_sand_make_buffer(sand, "the mirror", words, true, error);
        if (!*planes[i])
            return false;
    }
    if (!report->notes) {
        words = NOTES_CHUNKS + (size_t)tp_sand_chunk_count(sand) * (1 + 2 * PATCHES_IN_CHUNK);
        report->notes = tp_sand_make_buffer(sand, "the mirror's notes", words, true, error);
    }
    return report->notes;
}

TpMirror *tp_mirror_new(TpSand *sand, GError **error)
{
    TpMirror *mirror = g_new0(TpMirror, 1);
    mirror->sand = sand;
    mirror->chunks = g_new0(TpMirrorChunk *, tp_sand_chunk_count(sand));
    mirror->revisions = g_new0(uint64_t, tp_sand_chunk_count(sand));
    mirror->known = sand->watched;
    mirror->blasts = new_blasts();
    mirror->asked = new_blasts();
    for (size_t i = 0; i < TP_SAND_MIRROR_DELAY; i++)
        mirror->reports[i].asked = new_blasts();
    tp_mirror_rewatch(mirror);
    tp_mirror_outdate(mirror);

    TpSandArea area = cells_of(sand->watched);
    Loading loading = {mirror->chunks + chunk_number(sand, area.x, area.y),
                       sand->shape.chunk_columns};
    if (!tp_sand_read_rows(sand, area, load_row, &loading, error))
        g_clear_pointer(&mirror, tp_mirror_free);
    return mirror;
}

void tp_mirror_free(TpMirror *mirror)
{
    if (!mirror)
        return;
    for (uint32_t chunk = 0; chunk < tp_sand_chunk_count(mirror->sand); chunk++)
        g_free(mirror->chunks[chunk]);
    for (Report *report = mirror->reports; report < mirror->reports + TP_SAND_MIRROR_DELAY;
         report++) {
        tp_sand_buffer_free(report->matter);
        tp_sand_buffer_free(report->heat);
        tp_sand_buffer_free(report->notes);
        g_array_unref(report->asked);
    }
    g_array_unref(mirror->blasts);
    g_array_unref(mirror->asked);
    g_free(mirror->chunks);
    g_free(mirror->revisions);
    g_free(mirror);
}

void tp_mirror_rewatch(TpMirror *mirror)
{
    TpSand *sand = mirror->sand;
    sand->revision++;
    for (uint32_t chunk = 0; chunk < tp_sand_chunk_count(sand); chunk++) {
        TpMirrorChunk **cells = &mirror->chunks[chunk];
        if (is_watched(sand, chunk) && !*cells) {
            *cells = g_new0(TpMirrorChunk, 1);
            for (size_t i = 0; i < CHUNK_CELLS; i++)
                (*cells)->matter[i] = EDGE;
        } else if (!is_watched(sand, chunk) && *cells) {
            g_clear_pointer(cells, g_free);
            revise(mirror, chunk);
        }
    }

    TpSandArea known = mirror->known;
    TpSandArea watched = sand->watched;
    uint32_t x = MAX(known.x, watched.x);
    uint32_t y = MAX(known.y, watched.y);
    mirror->known =
        (TpSandArea){x, y, MAX(x, MIN(known.x + known.width, watched.x + watched.width)) - x,
                     MAX(y, MIN(known.y + known.height, watched.y + watched.height)) - y};
}

void tp_mirror_outdate(TpMirror *mirror)
{
    mirror->sand->revision++;
    for (uint32_t chunk = 0; chunk < tp_sand_chunk_count(mirror->sand); chunk++)
        revise(mirror, chunk);
}

const TpMirrorChunk *tp_mirror_chunk(const TpMirror *mirror, uint32_t chunk)
{
    return mirror->chunks[chunk];
}

uint64_t tp_mirror_chunk_revision(const TpMirror *mirror, uint32_t chunk)
{
    return mirror->revisions[chunk];
}

const GArray *tp_mirror_blasts(const TpMirror *mirror)
{
    return mirror->blasts;
}

void tp_mirror_note_blast(TpMirror *mirror, TpSandBlast blast)
{
    g_array_append_val(mirror->asked, blast);
}

/* Reports */

/* The one that the step `steps` from now takes in. */
static Report *report_due(TpMirror *mirror, uint32_t steps)
{
    return &mirror->reports[(mirror->sand->tick + steps) % TP_SAND_MIRROR_DELAY];
}

static size_t notes_blasts(const TpSand *sand)
{
    return NOTES_CHUNKS + tp_sand_chunk_count(sand);
}

typedef struct {
    uint32_t count;
    const uint32_t *chunks, *matter, *heat;
} Packed;

static int compare_blasts(const void *a, const void *b)
{
    uint32_t one = *(const uint32_t *)a;
    uint32_t other = *(const uint32_t *)b;
    return (one > other) - (one < other);
}

/* Appends its blasts, and gives its chunks until it is next used. */
static bool open_report(TpSand *sand, const Report *report, GArray *blasts, Packed *packed,
                        GError **error)
{
    *packed = (Packed){0};
    g_array_append_vals(blasts, report->asked->data, report->asked->len);
    if (!report->notes)
        return true;
    const uint32_t *headers = sand->methods->open(report->notes, 0, NOTES_CHUNKS, error);
    if (!headers)
        return false;
    uint32_t count = headers[LIST_CHANGED * 4 + 3];
    size_t blast_count = headers[LIST_FUSES * 4 + 3];

    uint32_t *words =
        sand->methods->open(report->notes, notes_blasts(sand), 2 * blast_count, error);
    if (!words)
        return false;
    qsort(words, blast_count, 2 * sizeof *words, compare_blasts);
    for (const uint32_t *word = words; word < words + 2 * blast_count; word += 2) {
        TpSandBlast blast = {{(word[0] & 0xffff) - BORDER + 0.5f, (word[0] >> 16) - BORDER + 0.5f},
                             word[1] & 0xffff,
                             (float)(word[1] >> 16) / TP_HARDNESS_STEPS};
        g_array_append_val(blasts, blast);
    }

    size_t cells = (size_t)count * CHUNK_CELLS;
    packed->count = count;
    return count == 0 ||
           ((packed->chunks = sand->methods->open(report->notes, NOTES_CHUNKS, count, error)) &&
            (packed->matter = sand->methods->open(report->matter, 0, cells, error)) &&
            (packed->heat = sand->methods->open(report->heat, 0, cells, error)));
}

bool tp_mirror_begin_tick(TpMirror *mirror, TpSandWork *blasts, GError **error)
{
    TP_ZONE_AS(TP_ZONE_STAGE, "sand mirror");
    TpSand *sand = mirror->sand;
    Report *report = report_due(mirror, 0);
    Packed packed;
    g_array_set_size(mirror->blasts, 0);
    if (!open_report(sand, report, mirror->blasts, &packed, error))
        return false;
    sand->revision += packed.count > 0;
    for (size_t place = 0; place < packed.count; place++) {
        TpMirrorChunk *cells = mirror->chunks[packed.chunks[place]];
        if (!cells)
            continue;
        if (memcmp(cells->matter, packed.matter + place * CHUNK_CELLS, sizeof cells->matter) != 0) {
            memcpy(cells->matter, packed.matter + place * CHUNK_CELLS, sizeof cells->matter);
            revise(mirror, packed.chunks[place]);
        }
        memcpy(cells->heat, packed.heat + place * CHUNK_CELLS, sizeof cells->heat);
    }

    if (!make_room(sand, report, error)) {
        g_clear_pointer(&report->notes, tp_sand_buffer_free);
        return false;
    }
    *blasts = (TpSandWork){.arguments = {notes_blasts(sand)}, .buffers[2] = report->notes};
    return true;
}

void tp_mirror_end_tick(TpMirror *mirror)
{
    TpSand *sand = mirror->sand;
    Report *report = report_due(mirror, 0);
    g_array_unref(report->asked);
    report->asked = mirror->asked;
    mirror->asked = new_blasts();
    tp_sand_list_chunks(sand, sand->watched, mirror->known, FLAG_MIRROR, LIST_CHANGED);
    mirror->known = sand->watched;
    sand->methods->run(
        sand, &packing,
        &(TpSandWork){.arguments = {NOTES_CHUNKS}, {report->matter, report->heat, report->notes}});
    sand->methods->copy(sand->ledger, 0, report->notes, 0, NOTES_CHUNKS);
}

/* Saving */

typedef struct {
    TpMirror *mirror;
    TpSandArea area; /* what is left of it */
    Packed packed[TP_SAND_MIRROR_DELAY];
    uint32_t *places[TP_SAND_MIRROR_DELAY]; /* for each chunk, its place in that report plus 1 */
    GArray *cells;
} Exporting;

/* `width` cells from `x` on, which lie in one chunk. */
static void export_run(Exporting *exporting, uint32_t x, const uint32_t *matter,
                       const uint32_t *heat, uint32_t width)
{
    uint32_t chunk = chunk_number(exporting->mirror->sand, x, exporting->area.y);
    const TpMirrorChunk *cells = exporting->mirror->chunks[chunk];
    size_t first = cell_in_chunk(x, exporting->area.y);

    /* Most of a grid has been at rest for all the mirror's ages. */
    uint32_t unrest = 0;
    for (size_t steps = 0; steps < TP_SAND_MIRROR_DELAY; steps++)
        unrest |= exporting->places[steps][chunk];
    for (uint32_t i = 0; i < width; i++)
        unrest |= matter[i] & CELL_BODY;
    if (!unrest && memcmp(cells->matter + first, matter, width * sizeof *matter) == 0 &&
        memcmp(cells->heat + first, heat, width * sizeof *heat) == 0)
        return;

    for (uint32_t i = 0; i < width; i++) {
        TpPastCell past = {x + i, exporting->area.y};
        size_t index = first + i;
        Cell cell = {cells->matter[index], cells->heat[index]};
        bool differs = matter[i] & CELL_BODY;
        for (size_t age = 0; age < TP_MIRROR_AGES; age++) {
            size_t place = age > 0 ? exporting->places[age - 1][chunk] : 0;
            if (place > 0) {
                size_t at = (place - 1) * CHUNK_CELLS + index;
                cell = (Cell){exporting->packed[age - 1].matter[at],
                              exporting->packed[age - 1].heat[at]};
            }
            past.ages[age] = cell;
            differs |= cell.matter != matter[i] || cell.heat != heat[i];
        }
        if (differs)
            g_array_append_val(exporting->cells, past);
    }
}

static void export_row(void *context, uint32_t *matter, uint32_t *heat, uint32_t width)
{
    Exporting *exporting = context;
    for (uint32_t done = 0, run; done < width; done += run) {
        uint32_t x = exporting->area.x + done;
        run = MIN(CHUNK_SIDE - x % CHUNK_SIDE, width - done);
        export_run(exporting, x, matter + done, heat + done, run);
    }
    exporting->area.y++;
}

static void export_blasts(const GArray *from, uint32_t age, GArray *blasts)
{
    for (unsigned i = 0; i < from->len; i++) {
        TpPastBlast past = {age, g_array_index(from, TpSandBlast, i)};
        g_array_append_val(blasts, past);
    }
}

bool tp_mirror_export(TpMirror *mirror, GArray *cells, GArray *blasts, GError **error)
{
    TpSand *sand = mirror->sand;
    TpSandArea watched = cells_of(sand->watched);
    TpSandRect rect = {(int32_t)(watched.x - BORDER), (int32_t)(watched.y - BORDER), watched.width,
                       watched.height};
    Exporting exporting = {mirror, tp_sand_clip(sand, &rect), .cells = cells};
    size_t chunk_count = tp_sand_chunk_count(sand);
    g_autofree uint32_t *places = g_new0(uint32_t, TP_SAND_MIRROR_DELAY * chunk_count);

    export_blasts(mirror->blasts, 0, blasts);
    for (uint32_t steps = 0; steps < TP_SAND_MIRROR_DELAY; steps++) {
        g_autoptr(GArray) reported = new_blasts();
        Packed *packed = &exporting.packed[steps];
        if (!open_report(sand, report_due(mirror, steps), reported, packed, error))
            return false;
        export_blasts(reported, steps + 1, blasts);
        exporting.places[steps] = places + steps * chunk_count;
        for (uint32_t place = 0; place < packed->count; place++)
            exporting.places[steps][packed->chunks[place]] = place + 1;
    }
    export_blasts(mirror->asked, TP_MIRROR_AGES, blasts);
    return tp_sand_read_rows(sand, exporting.area, export_row, &exporting, error);
}

static void show_age(TpMirror *mirror, const GArray *cells, uint32_t age)
{
    for (unsigned i = 0; i < cells->len; i++) {
        const TpPastCell *past = &g_array_index(cells, TpPastCell, i);
        TpMirrorChunk *chunk = mirror->chunks[chunk_number(mirror->sand, past->x, past->y)];
        if (chunk) {
            chunk->matter[cell_in_chunk(past->x, past->y)] = past->ages[age].matter;
            chunk->heat[cell_in_chunk(past->x, past->y)] = past->ages[age].heat;
        }
    }
}

/* Makes the report say that every watched chunk is as the mirror now has it. */
static bool report_all(TpMirror *mirror, Report *report, GError **error)
{
    TpSand *sand = mirror->sand;
    if (!make_room(sand, report, error))
        return false;
    g_autofree uint32_t *notes = g_new0(uint32_t, notes_blasts(sand));
    size_t count = 0;
    for (uint32_t chunk = 0; chunk < tp_sand_chunk_count(sand); chunk++) {
        const TpMirrorChunk *cells = mirror->chunks[chunk];
        if (!cells)
            continue;
        sand->methods->write(report->matter, count * CHUNK_CELLS, CHUNK_CELLS, cells->matter);
        sand->methods->write(report->heat, count * CHUNK_CELLS, CHUNK_CELLS, cells->heat);
        notes[NOTES_CHUNKS + count++] = chunk;
    }
    notes[LIST_CHANGED * 4 + 3] = count;
    return tp_sand_buffer_write(report->notes, 0, notes_blasts(sand), notes, error);
}

bool tp_mirror_import(TpMirror *mirror, const GArray *cells, const GArray *blasts, GError **error)
{
    for (uint32_t age = TP_MIRROR_AGES; age-- > 0;) {
        show_age(mirror, cells, age);
        if (age > 0 && !report_all(mirror, report_due(mirror, age - 1), error))
            return false;
    }
    mirror->known = (TpSandArea){0};
    for (unsigned i = 0; i < blasts->len; i++) {
        const TpPastBlast *past = &g_array_index(blasts, TpPastBlast, i);
        GArray *list = past->age == 0                ? mirror->blasts
                       : past->age == TP_MIRROR_AGES ? mirror->asked
                                                     : report_due(mirror, past->age - 1)->asked;
        g_array_append_vals(list, &past->blast, 1);
    }
    return true;
}

#include "sand/bits.h"

#include "sand/mirror.h"

G_STATIC_ASSERT(CHUNK_SIDE == 32);

/* Gathers one flag from each of 32 bytes. The product moves eight of them into its top byte. */
static uint32_t gather(const uint8_t *flags, unsigned flag)
{
    uint32_t bits = 0;
    for (int x = 0; x < 32; x += 8) {
        uint64_t eight;
        memcpy(&eight, flags + x, sizeof eight);
        eight = GUINT64_FROM_LE(eight) / flag & 0x0101010101010101;
        bits |= (uint32_t)(eight * 0x0102040810204080 >> 56) << x;
    }
    return bits;
}

static void read_row(Tables tables, const uint32_t *matter, uint32_t inside, TpChunkBits *bits,
                     int y)
{
    uint32_t any = 0;
    for (int x = 0; x < 32; x++)
        any |= matter[x];
    if (!any)
        return;
    uint8_t flags[32];
    for (int x = 0; x < 32; x++) {
        flags[x] = (matter[x] & CELL_BODY ? TP_CELL_BODY : 0) |
                   ((matter[x] & CELL_UNREST) <= SETTLED_UNREST ? TP_CELL_SETTLED : 0) |
                   (matter[x] == EDGE ? TP_CELL_OUTSIDE : 0);
    }
    uint8_t kinds[32];
    for (int x = 0; x < 32; x++)
        kinds[x] = kind_of(tables, matter[x]);
    bits->body[y] = gather(flags, TP_CELL_BODY) & inside;
    uint32_t plain = inside & ~bits->body[y] & ~gather(flags, TP_CELL_OUTSIDE);
    bits->solid[y] = gather(kinds, KIND_SOLID) & plain;
    bits->powder[y] = gather(kinds, KIND_POWDER) & plain;
    bits->liquid[y] = gather(kinds, KIND_LIQUID) & plain;
    bits->settled[y] = gather(flags, TP_CELL_SETTLED) & bits->powder[y];
}

bool tp_sand_has_walls(const TpSand *sand)
{
    return sand->shape.edges == EDGES_WALL;
}

void tp_sand_read_bits(const TpSand *sand, TpIVec2 chunk, TpChunkBits *bits)
{
    *bits = (TpChunkBits){0};
    TpIVec2 corner = {chunk.x * 32 - (int)BORDER, chunk.y * 32 - (int)BORDER};
    TpIVec2 end = {MIN(sand->desc.size.x - corner.x, 32), MIN(sand->desc.size.y - corner.y, 32)};
    if (!sand->mirror || end.x <= 0 || end.y <= 0)
        return;
    const TpMirrorChunk *cells =
        tp_mirror_chunk(sand->mirror, chunk.y * sand->shape.chunk_columns + chunk.x);
    uint32_t inside = (1ull << end.x) - (1ull << MAX(-corner.x, 0));
    for (int y = MAX(-corner.y, 0); cells && y < end.y; y++)
        read_row(sand->palette->words, cells->matter + y * 32, inside, bits, y);
}

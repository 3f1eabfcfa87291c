#include "edit/patches.h"

#include <string.h>

#define SIDE 32
#define BYTES (sizeof(uint32_t) * SIDE * SIDE)

static TpArea square_at(int column, int row)
{
    return (TpArea){column * SIDE, row * SIDE, SIDE, SIDE};
}

static GBytes *state_of(const TpRaster *raster, TpArea square)
{
    return g_bytes_new_take(tp_raster_cut(raster, square).values, BYTES);
}

static TpChange *add(TpEdit *edit, const char *owner, int column, int row)
{
    g_autofree char *key = g_strdup_printf("%d %d %s", column, row, owner);
    return tp_edit_find(edit, TP_CHANGE_PATCH, key)
               ?: tp_edit_add(edit, TP_CHANGE_PATCH, key, NULL);
}

static bool surely_same(const TpRaster *before, const TpRaster *after, TpArea square)
{
    TpRaster old = tp_raster_part(before, square);
    TpRaster new = tp_raster_part(after, square);
    bool same = old.size.x == new.size.x &&old.size.y == new.size.y;
    for (int y = 0; same && y < old.size.y; y++)
        same = memcmp(tp_raster_at(&old, 0, y), tp_raster_at(&new, 0, y),
                      old.size.x * sizeof(uint32_t)) == 0;
    return same;
}

void tp_patches_add(TpEdit *edit, const char *owner, const TpRaster *before, const TpRaster *after)
{
    for (int row = 0; row * SIDE < MAX(before->size.y, after->size.y); row++) {
        for (int column = 0; column * SIDE < MAX(before->size.x, after->size.x); column++) {
            TpArea square = square_at(column, row);
            if (surely_same(before, after, square))
                continue;
            TpChange *change = add(edit, owner, column, row);
            tp_change_set(change, TP_BEFORE, state_of(before, square));
            tp_change_set(change, TP_AFTER, state_of(after, square));
        }
    }
}

void tp_patches_void(TpEdit *edit, const char *owner, TpIVec2 size)
{
    for (int row = 0; row * SIDE < size.y; row++) {
        for (int column = 0; column * SIDE < size.x; column++)
            add(edit, owner, column, row);
    }
}

/* A journal may hold anything, so a bad key gives a square that is nowhere. */
static TpArea read_key(const TpChange *change, const char **owner)
{
    char *rest = change->key ?: "";
    uint64_t column = g_ascii_strtoull(rest, &rest, 10);
    uint64_t row = g_ascii_strtoull(rest, &rest, 10);
    if (owner)
        *owner = rest + (*rest == ' ');
    return MAX(column, row) <= TP_RASTER_REACH / SIDE ? square_at((int)column, (int)row)
                                                      : square_at(-1, -1);
}

const char *tp_patch_owner(const TpChange *change)
{
    const char *owner;
    read_key(change, &owner);
    return owner;
}

static const uint32_t *values_of(GBytes *state)
{
    return state && g_bytes_get_size(state) == BYTES ? g_bytes_get_data(state, NULL) : NULL;
}

GBytes *tp_patch_capture(const TpChange *change, const TpRaster *raster)
{
    return state_of(raster, read_key(change, NULL));
}

void tp_patch_apply(const TpChange *change, TpSide side, TpRaster *raster)
{
    TpArea square = read_key(change, NULL);
    TpRaster patch = {{SIDE, SIDE}, SIDE, (uint32_t *)values_of(change->state[side])};
    if (patch.values)
        tp_raster_put(raster, &patch, (TpIVec2){square.x, square.y});
}

void tp_patch_adapt(TpChange *change, const TpRaster *present)
{
    const uint32_t *before = values_of(change->state[TP_BEFORE]);
    const uint32_t *after = values_of(change->state[TP_AFTER]);
    if (!before || !after)
        return;
    uint32_t *merged = tp_raster_cut(present, read_key(change, NULL)).values;
    for (size_t i = 0; i < BYTES / sizeof *merged; i++)
        merged[i] = before[i] == after[i] ? merged[i] : after[i];
    tp_change_set(change, TP_BEFORE, tp_patch_capture(change, present));
    tp_change_set(change, TP_AFTER, g_bytes_new_take(merged, BYTES));
}

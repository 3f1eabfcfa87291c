#include "edit/scene-tiles.h"

#include <string.h>

TpRaster tp_tiles_view(const TpStore *store, const Tilemap *map, TpRaster *spare)
{
    TpIVec2 size = tp_tilemap_size(store, map);
    size_t bytes;
    const void *items = tp_list_items(store, map->tiles, &bytes);
    if (bytes == sizeof(uint32_t) * size.x * size.y)
        return (TpRaster){size, size.x, (uint32_t *)items};
    *spare = tp_raster_new(size);
    if (size.y > 0)
        memcpy(spare->values, items, bytes);
    return *spare;
}

TpRaster tp_tiles_read(const TpStore *store, const Tilemap *map)
{
    TpRaster spare = {0};
    TpRaster tiles = tp_tiles_view(store, map, &spare);
    if (!spare.values)
        tiles.values = g_memdup2(tiles.values, sizeof(uint32_t) * tiles.size.x * tiles.size.y);
    return tiles;
}

bool tp_tiles_write(TpStore *store, Tilemap *map, const TpRaster *tiles, GError **error)
{
    size_t bytes = sizeof(uint32_t) * tiles->size.x * tiles->size.y;
    TpList list = tp_list(store, tiles->values, bytes);
    if (bytes > 0 && !list.handle)
        return tp_fail(error, TP_ERROR_LIMIT, "the arena has no room for the tiles");
    map->tiles = list;
    map->columns = tiles->size.x;
    return true;
}

static Tilemap *find_map(const TpWorld *world, const char *id)
{
    return tp_get(world, tp_find_id(world, id), Tilemap);
}

/* The text of a field of a state's Tilemap, up to one of `ends`. States are canonical, and a quote
 * within a string is escaped, so no text of the user's can pass for a key. */
static GBytes *field_text(GBytes *state, const char *key, const char *ends)
{
    const char *map = state ? strstr(tp_state_text(state), "\"Tilemap\": {") : NULL;
    const char *field = map ? strstr(map, key) : NULL;
    return field ? g_bytes_new_static(field, strcspn(field, ends)) : NULL;
}

static bool changes_field(const TpChange *change, const char *key, const char *ends)
{
    g_autoptr(GBytes) before = field_text(change->state[TP_BEFORE], key, ends);
    g_autoptr(GBytes) after = field_text(change->state[TP_AFTER], key, ends);
    return !tp_state_equal(before, after);
}

void tp_tiles_void_replaced(const TpWorld *world, TpEdit *edit)
{
    for (guint i = 0, count = edit->changes->len; i < count; i++) {
        const TpChange *change = tp_edit_change(edit, i);
        const Tilemap *map = change->kind == TP_CHANGE_ENTITY ? find_map(world, change->key) : NULL;
        if (map && (changes_field(change, "\"columns\": ", ",}") ||
                    changes_field(change, "\"tiles\": ", "}")))
            tp_patches_void(edit, change->key, tp_tilemap_size(tp_world_store(world), map));
    }
}

bool tp_tiles_are_replaced(const TpEdit *edit, const char *id)
{
    for (guint i = 0; i < edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(edit, i);
        if (change->kind == TP_CHANGE_PATCH && !change->state[TP_AFTER] &&
            g_str_equal(tp_patch_owner(change), id))
            return true;
    }
    return false;
}

static void free_tiles(void *tiles)
{
    tp_raster_clear(tiles);
    g_free(tiles);
}

bool tp_tiles_apply(TpWorld *world, const TpEdit *edit, TpSide side, GError **error)
{
    TpStore *store = tp_world_store(world);
    g_autoptr(GHashTable) copies = g_hash_table_new_full(NULL, NULL, NULL, free_tiles);
    for (guint i = 0; i < edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(edit, i);
        bool speaks = change->kind == TP_CHANGE_PATCH && change->state[side];
        Tilemap *map = speaks ? find_map(world, tp_patch_owner(change)) : NULL;
        if (map && !g_hash_table_contains(copies, map)) {
            TpRaster tiles = tp_tiles_read(store, map);
            g_hash_table_insert(copies, map, g_memdup2(&tiles, sizeof tiles));
        }
        if (map)
            tp_patch_apply(change, side, g_hash_table_lookup(copies, map));
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, copies);
    for (void *map, *tiles; g_hash_table_iter_next(&each, &map, &tiles);) {
        if (!tp_tiles_write(store, map, tiles, error))
            return false;
    }
    return true;
}

static TpRaster look_at(const TpWorld *world, const TpChange *change, TpRaster *spare)
{
    const Tilemap *map = find_map(world, tp_patch_owner(change));
    return map ? tp_tiles_view(tp_world_store(world), map, spare) : *spare;
}

GBytes *tp_tiles_capture(const TpWorld *world, const TpChange *change)
{
    g_auto(TpRaster) spare = {0};
    TpRaster tiles = look_at(world, change, &spare);
    return tp_patch_capture(change, &tiles);
}

void tp_tiles_adapt(const TpWorld *world, TpChange *change)
{
    g_auto(TpRaster) spare = {0};
    TpRaster tiles = look_at(world, change, &spare);
    tp_patch_adapt(change, &tiles);
}

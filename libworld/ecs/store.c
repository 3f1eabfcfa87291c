#include "ecs/storage.h"

TpStore *tp_store_new(size_t capacity, GError **error)
{
    g_autoptr(TpStore) store = g_new0(TpStore, 1);
    TpArena *arena = &store->arena;
    if (!tp_arena_init(arena, capacity ? capacity : TP_ARENA_MAX_CAPACITY, error))
        return NULL;
    store->blocks = (TpBlocks){.arena = arena};
    store->archetypes = TP_SLAB(arena, TpSharedArchetype);
    store->chunks = (TpPool){.arena = arena, .slot_size = sizeof(TpSharedChunk)};
    tp_texts_init(store);

    TpOffset root = tp_arena_take(arena, sizeof(TpSharedStore), _Alignof(TpSharedStore));
    if (!root) {
        tp_fail(error, TP_ERROR_LIMIT, "an arena of %zu bytes is too small for a store", capacity);
        return NULL;
    }
    ((TpArenaHeader *)arena->base)->root = root;
    store->shared = tp_arena_at(arena, root);

    if (!tp_store_adopt(store, tp_registered_types(), NULL, error))
        return NULL;
    store->fixed_type_count = tp_store_type_count(store);
    store->shared->identity_type = TP_ID(TpIdentity);
    store->shared->parent_type = TP_ID(TpParent);
    return g_steal_pointer(&store);
}

void tp_store_free(TpStore *store)
{
    if (!store)
        return;
    if (store->workers)
        g_thread_pool_free(store->workers, FALSE, TRUE);
    for (unsigned i = 0; i < TP_MAX_WORLDS; i++)
        tp_world_free(store->worlds[i]);
    tp_registry_clear(store);
    tp_texts_clear(store);
    tp_arena_clear(&store->arena);
    g_free(store);
}

int tp_store_fd(const TpStore *store)
{
    return store->arena.read_only_fd;
}

TpStoreUsage tp_store_usage(const TpStore *store)
{
    return (TpStoreUsage){store->arena.used, tp_arena_committed(&store->arena)};
}

TpWorld *tp_store_world(const TpStore *store, uint32_t id)
{
    for (unsigned i = 0; i < TP_MAX_WORLDS; i++) {
        if (store->worlds[i] && tp_world_id(store->worlds[i]) == id)
            return store->worlds[i];
    }
    return NULL;
}

void tp_store_publish(TpStore *store, const TpStatus *status)
{
    tp_sequence_open(&store->shared->status_sequence);
    store->shared->status = *status;
    tp_sequence_close(&store->shared->status_sequence);
}

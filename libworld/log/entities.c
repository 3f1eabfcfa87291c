/* Which world a logged entity is in, and what it is called.
 *
 * The daemon can look any entity up in the arena, but only some milliseconds later, and an entity
 * is often logged about just before it is destroyed. So the thread that owns the store also copies
 * the id and the name into the entry. No other thread may follow the store's pointers. */
#include "ecs/storage.h"
#include "sink.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

static struct {
    const TpStore *_Atomic store;
    pthread_t owner;
} watched;

void tp_log_watch_store(TpLogRing *ring, const TpStore *store)
{
    watched.owner = pthread_self();
    watched.store = store;
    struct stat arena;
    if (!ring || !store || fstat(tp_store_fd(store), &arena) != 0)
        return;
    ring->pid = getpid();
    ring->arena_fd = tp_store_fd(store);
    ring->arena_inode = arena.st_ino;
}

static uint32_t shown_world(const TpStore *store)
{
    return __atomic_load_n(&store->shared->status.world, __ATOMIC_RELAXED);
}

/* A handle means something in each world. Code that writes a world means that one; other code
 * means the only one that the entity is alive in, or its copies. */
static const TpWorld *world_meant(const TpStore *store, TpEntity entity)
{
    const TpWorld *found = NULL;
    bool ambiguous = false;
    for (unsigned i = 0; i < TP_MAX_WORLDS; i++) {
        const TpWorld *world = store->worlds[i];
        if (!world || !tp_alive(world, entity))
            continue;
        if (world->write_depth > 0)
            return world;
        TpIdBuffer one, other;
        ambiguous |= found && strcmp(tp_id(found, entity, one), tp_id(world, entity, other)) != 0;
        if (!found || tp_world_id(world) == shown_world(store))
            found = world;
    }
    return ambiguous ? NULL : found;
}

static void append_label(TpLogRecord *record, const char *text)
{
    size_t length = strnlen(text, TP_LOG_MAX_LABEL);
    while (length > 0 && (text[length] & 0xc0) == 0x80)
        length--;
    char *end = tp_log_record_text(record) + record->text_size;
    *end = '\0';
    memcpy(end + 1, text, length);
    end[1 + length] = '\0';
    record->text_size += 1 + length;
}

void tp_log_name_entity(TpLogRecord *record)
{
    const TpStore *store = watched.store;
    if (!store)
        return;
    if (!pthread_equal(pthread_self(), watched.owner)) {
        record->world = shown_world(store);
        return;
    }
    const TpWorld *world = world_meant(store, record->entity);
    if (!world)
        return;
    TpIdBuffer buffer;
    append_label(record, tp_id(world, record->entity, buffer));
    append_label(record, tp_name(world, record->entity));
}

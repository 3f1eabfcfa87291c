/* The reader's mapping, the types, and the rules of an attempt. */
#include "ecs/reader-private.h"
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_ATTEMPTS 4

/* How long an attempt waits for a write to end. Tools have their own frames to keep. */
#define PATIENCE_US 100

struct TpReader {
    int fd;
    const char *base;
    size_t capacity;
    size_t size; /* of the file when last asked; past it, a read would fault */
    const TpSharedStore *store;
    GPtrArray *types;       /* TpType, from id 1 */
    GPtrArray *every_type;  /* owns those, and the ones that they replaced */
    uint32_t type_sequence; /* that `types` are of */
    GStringChunk *strings;
};

static bool in_file(TpReader *reader, TpOffset offset, size_t size)
{
    if (offset <= reader->size && size <= reader->size - offset)
        return true;
    struct stat file;
    if (fstat(reader->fd, &file) == 0)
        reader->size = MIN((size_t)file.st_size, reader->capacity);
    return offset <= reader->size && size <= reader->size - offset;
}

static void free_type(void *type)
{
    g_free((void *)((TpType *)type)->fields);
    g_free((void *)((TpType *)type)->defaults);
    g_free(type);
}

static bool map_arena(TpReader *reader, GError **error)
{
    TpArenaHeader header;
    if (pread(reader->fd, &header, sizeof header, 0) != sizeof header ||
        header.magic != TP_ARENA_MAGIC)
        return tp_fail(error, TP_ERROR_INVALID, "the game's shared memory is not a world arena");
    if (header.version != TP_ARENA_VERSION)
        return tp_fail(error, TP_ERROR_VERSION,
                       "the game's world arena has version %u, and this tool reads version %d",
                       header.version, TP_ARENA_VERSION);

    reader->capacity = MIN(header.capacity, TP_ARENA_MAX_CAPACITY);
    if (header.root % _Alignof(TpSharedStore) ||
        !in_file(reader, header.root, sizeof(TpSharedStore)))
        return tp_fail(error, TP_ERROR_INVALID, "the game's world arena is damaged");
    void *base = mmap(NULL, reader->capacity, PROT_READ, MAP_SHARED | MAP_NORESERVE, reader->fd, 0);
    if (base == MAP_FAILED)
        return tp_fail_errno(error, "cannot map the game's world arena");
    reader->base = base;
    reader->store = (const void *)(reader->base + header.root);
    return true;
}

TpReader *tp_reader_new(int arena_fd, GError **error)
{
    g_autoptr(TpReader) reader = g_new0(TpReader, 1);
    reader->types = g_ptr_array_new();
    reader->every_type = g_ptr_array_new_with_free_func(free_type);
    reader->strings = g_string_chunk_new(4096);
    reader->fd = fcntl(arena_fd, F_DUPFD_CLOEXEC, 0);
    if (reader->fd < 0) {
        tp_fail_errno(error, "cannot open the game's world arena");
        return NULL;
    }
    return map_arena(reader, error) ? g_steal_pointer(&reader) : NULL;
}

void tp_reader_free(TpReader *reader)
{
    if (!reader)
        return;
    if (reader->base)
        munmap((void *)reader->base, reader->capacity);
    if (reader->fd >= 0)
        close(reader->fd);
    g_ptr_array_unref(reader->types);
    g_ptr_array_unref(reader->every_type);
    g_string_chunk_free(reader->strings);
    g_free(reader);
}

/* Sequences */

/* Returns an even value, unless the writer takes too long. */
static uint32_t await_even(const _Atomic uint32_t *sequence)
{
    gint64 deadline = g_get_monotonic_time() + PATIENCE_US;
    uint32_t value;
    do
        value = atomic_load_explicit(sequence, memory_order_acquire);
    while (value % 2 && g_get_monotonic_time() < deadline);
    return value;
}

static bool unchanged(const _Atomic uint32_t *sequence, uint32_t value)
{
    atomic_thread_fence(memory_order_acquire);
    return value % 2 == 0 && atomic_load_explicit(sequence, memory_order_relaxed) == value;
}

bool tp_reader_status(TpReader *reader, TpStatus *status)
{
    for (unsigned i = 0; i < MAX_ATTEMPTS; i++) {
        uint32_t sequence = await_even(&reader->store->status_sequence);
        TpStatus copy = reader->store->status;
        if (unchanged(&reader->store->status_sequence, sequence)) {
            *status = copy;
            return true;
        }
    }
    return false;
}

static const TpSharedWorld *find_world(const TpReader *reader, uint32_t id)
{
    for (unsigned i = 0; id && i < TP_MAX_WORLDS; i++) {
        if (reader->store->worlds[i].id == id)
            return &reader->store->worlds[i];
    }
    return NULL;
}

uint32_t tp_reader_sequence(TpReader *reader, uint32_t world)
{
    const TpSharedWorld *live = find_world(reader, world);
    return live ? atomic_load_explicit(&live->sequence, memory_order_acquire) : 0;
}

/* Attempts */

TpReadResult tp_reader_try(TpReader *reader, uint32_t world,
                           TpReadResult (*attempt)(TpAttempt *attempt, void *output), void *output)
{
    for (unsigned i = 0; i < MAX_ATTEMPTS; i++) {
        TpAttempt state = {.reader = reader, .live = find_world(reader, world)};
        if (!state.live)
            return TP_READ_GONE;
        state.sequence = await_even(&state.live->sequence);
        memcpy(&state.world, state.live, sizeof state.world);
        if (state.world.id != world || !tp_attempt_holds(&state))
            continue;
        TpReadResult result = attempt(&state, output);
        if (tp_attempt_holds(&state))
            return result;
    }
    return TP_READ_BUSY;
}

bool tp_attempt_holds(const TpAttempt *attempt)
{
    return !attempt->torn &&
           (!attempt->live || unchanged(&attempt->live->sequence, attempt->sequence));
}

void tp_attempt_copy(TpAttempt *attempt, void *to, TpOffset from, size_t size)
{
    if (in_file(attempt->reader, from, size)) {
        memcpy(to, attempt->reader->base + from, size);
    } else {
        memset(to, 0, size);
        attempt->torn = true;
    }
}

const char *tp_attempt_blob(TpAttempt *attempt, uint32_t handle, GString *buffer)
{
    TpOffset offset = (TpOffset)handle * TP_BLOB_UNIT;
    uint32_t size = 0;
    if (handle && in_file(attempt->reader, offset, sizeof(TpBlob)))
        tp_attempt_copy(attempt, &size, offset + offsetof(TpBlob, size), sizeof size);
    g_string_truncate(buffer, 0);
    if (!handle)
        return buffer->str;
    /* The size may be rubbish, and is not worth a long copy if so. */
    if (size == 0 || !tp_attempt_holds(attempt) ||
        !in_file(attempt->reader, offset + sizeof(TpBlob), size))
        return NULL;
    return g_string_append_len(buffer, attempt->reader->base + offset + sizeof(TpBlob), size)->str;
}

TpEntity tp_attempt_slot(TpAttempt *attempt, uint32_t slot, TpFoundRow *found)
{
    const TpSharedWorld *world = &attempt->world;
    TpRecord record = {0};
    if (slot < world->record_count)
        tp_attempt_copy(attempt, &record, world->records + slot * sizeof record, sizeof record);
    if (!record.place)
        return 0;

    uint32_t number = record.place >> TP_ROW_BITS;
    TpOffset offset;
    TpSharedChunk chunk;
    TpSharedArchetype archetype;
    tp_attempt_copy(attempt, &offset, world->chunks + number * sizeof offset, sizeof offset);
    tp_attempt_copy(attempt, &chunk, offset, sizeof chunk);
    tp_attempt_copy(attempt, &archetype, chunk.archetype, sizeof archetype);
    *found = (TpFoundRow){chunk.block, archetype.columns, archetype.column_count,
                          record.place & TP_ROW_MASK};
    attempt->torn |=
        chunk.number != number || found->row >= chunk.count || found->column_count > TP_MAX_TYPES;
    return attempt->torn ? 0 : (TpEntity)record.generation << 32 | slot;
}

TpSharedColumn tp_attempt_column(TpAttempt *attempt, const TpFoundRow *found, uint32_t index)
{
    TpSharedColumn column;
    tp_attempt_copy(attempt, &column, found->columns + index * sizeof column, sizeof column);
    return column;
}

void tp_attempt_value(TpAttempt *attempt, const TpFoundRow *found, const TpSharedColumn *column,
                      void *value)
{
    TpOffset start = found->block + column->offset;
    tp_attempt_copy(attempt, value, start + (TpOffset)found->row * column->size, column->size);
}

TpStanding tp_attempt_standing(TpAttempt *attempt, const TpFoundRow *found)
{
    const TpSharedStore *store = attempt->reader->store;
    TpStanding standing = {0};
    for (uint32_t i = 0; i < found->column_count; i++) {
        TpSharedColumn column = tp_attempt_column(attempt, found, i);
        if (column.type == store->identity_type && column.size == sizeof standing.identity)
            tp_attempt_value(attempt, found, &column, &standing.identity);
        else if (column.type == store->parent_type && column.size == sizeof standing.link)
            tp_attempt_value(attempt, found, &column, &standing.link);
    }
    return standing;
}

const char *tp_attempt_id(TpAttempt *attempt, TpEntity entity, const TpIdentity *identity,
                          GString *buffer)
{
    TpIdBuffer derived;
    if (!identity->id.handle || !tp_attempt_blob(attempt, identity->id.handle, buffer))
        g_string_assign(buffer, tp_derived_id(entity, derived));
    return buffer->str;
}

/* Types */

static const char *keep_string(const void *context, TpText text)
{
    TpAttempt *attempt = (TpAttempt *)context;
    g_autoptr(GString) buffer = g_string_new(NULL);
    attempt->torn |= !tp_attempt_blob(attempt, text.handle, buffer);
    return g_string_chunk_insert_const(attempt->reader->strings, buffer->str);
}

static bool field_fits(const TpField *field, uint32_t size)
{
    return field->kind > TP_KIND_NONE && field->kind < TP_KIND_COUNT &&
           field->kind != TP_KIND_STRING && field->shape <= TP_SHAPE_LIST && field->count > 0 &&
           field->offset + tp_field_size(field) <= size;
}

static TpType *read_type(TpReader *reader, TpTypeId id)
{
    TpAttempt attempt = {.reader = reader};
    TpSharedType shared = reader->store->types[id];
    g_autoptr(GString) fields = g_string_new(NULL);
    g_autoptr(GString) defaults = g_string_new(NULL);
    if (shared.size > TP_MAX_COMPONENT_SIZE ||
        !tp_attempt_blob(&attempt, shared.fields.handle, fields) ||
        !tp_attempt_blob(&attempt, shared.defaults.handle, defaults) ||
        defaults->len != shared.size)
        return NULL;

    TpType *type = g_new(TpType, 1);
    *type = tp_type_unshare(&shared, (const void *)fields->str, fields->len / sizeof(TpSharedField),
                            keep_string, &attempt);
    type->defaults = g_memdup2(defaults->str, defaults->len);
    type->id = id;
    for (uint32_t i = 0; i < type->field_count; i++)
        attempt.torn |= !field_fits(&type->fields[i], type->size);
    if (attempt.torn)
        g_clear_pointer(&type, free_type);
    return type;
}

static void update_types(TpReader *reader)
{
    const TpSharedStore *store = reader->store;
    uint32_t sequence = atomic_load_explicit(&store->type_sequence, memory_order_acquire);
    if (sequence == reader->type_sequence || sequence % 2)
        return;
    uint32_t count = store->type_count;
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    g_autoptr(GPtrArray) fresh = g_ptr_array_new_with_free_func(free_type);
    for (uint32_t id = 1; id <= MIN(count, TP_MAX_TYPES - 1); id++) {
        bool stands = id <= reader->types->len && store->types[id].revision < reader->type_sequence;
        TpType *type = stands ? reader->types->pdata[id - 1] : read_type(reader, id);
        if (!type)
            break;
        g_ptr_array_add(types, type);
        if (!stands)
            g_ptr_array_add(fresh, type);
    }
    if (!unchanged(&store->type_sequence, sequence))
        return;
    g_ptr_array_extend_and_steal(reader->every_type, g_steal_pointer(&fresh));
    g_ptr_array_unref(reader->types);
    reader->types = g_steal_pointer(&types);
    reader->type_sequence = sequence;
}

uint32_t tp_reader_types_revision(TpReader *reader)
{
    update_types(reader);
    return reader->type_sequence;
}

unsigned tp_reader_type_count(TpReader *reader)
{
    update_types(reader);
    return reader->types->len;
}

const TpType *tp_reader_type(TpReader *reader, TpTypeId id)
{
    return id > 0 && id <= tp_reader_type_count(reader) ? reader->types->pdata[id - 1] : NULL;
}

const TpType *tp_reader_find_type(TpReader *reader, const char *name)
{
    unsigned count = tp_reader_type_count(reader);
    for (unsigned i = 0; i < count; i++) {
        const TpType *type = reader->types->pdata[i];
        if (g_ascii_strcasecmp(type->name, name) == 0)
            return type;
    }
    return NULL;
}

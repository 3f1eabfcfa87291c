/* The daemon opens the arena through /proc and not over the link. So it does not count as a tool,
 * which would keep a game from quitting when it is alone, and a stopped game cannot hold it up. */
#include "namer.h"

#include "link/runtime.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <tephra/json.h>
#include <tephra/reader.h>

/* For each batch. A game that died or was stopped in the middle of a step stays busy for ever. */
#define PATIENCE_NAPS 20
#define NAP_US 1000

struct TpNamer {
    const TpLogRing *ring;
    bool opened;       /* or tried to */
    TpReader *reader;  /* NULL if the game was gone by then */
    GHashTable *known; /* JsonNode, or NULL for one that is gone, by "WORLD HANDLE" */
    unsigned naps;
};

static void entity_free(void *entity)
{
    if (entity)
        json_node_unref(entity);
}

TpNamer *tp_namer_new(const TpLogRing *ring)
{
    TpNamer *namer = g_new0(TpNamer, 1);
    namer->ring = ring;
    namer->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entity_free);
    return namer;
}

void tp_namer_free(TpNamer *namer)
{
    tp_reader_free(namer->reader);
    g_hash_table_unref(namer->known);
    g_free(namer);
}

/* By now the process id, and the descriptor, may be something else's. */
static TpReader *open_arena(const TpLogRing *ring)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", ring->pid, ring->arena_fd);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_ino != ring->arena_inode)
        return NULL;
    TP_AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    return fd >= 0 ? tp_reader_new(fd, NULL) : NULL;
}

void tp_namer_refresh(TpNamer *namer)
{
    g_hash_table_remove_all(namer->known);
    namer->naps = 0;
    if (!namer->opened && namer->ring->arena_inode) {
        namer->opened = true;
        namer->reader = open_arena(namer->ring);
    }
}

static JsonNode *look_up(TpNamer *namer, const TpLogRecord *record)
{
    g_autofree char *key = g_strdup_printf("%u %" PRIu64, record->world, record->entity);
    JsonNode *entity = NULL;
    if (g_hash_table_lookup_extended(namer->known, key, NULL, (void **)&entity))
        return entity;
    for (; namer->naps < PATIENCE_NAPS; namer->naps++) {
        if (tp_reader_entity(namer->reader, record->world, record->entity, &entity) != TP_READ_BUSY)
            break;
        g_usleep(NAP_US);
    }
    g_hash_table_insert(namer->known, g_steal_pointer(&key), entity);
    return entity;
}

bool tp_namer_find(TpNamer *namer, TpLogRecord *record, const char **id, const char **name)
{
    const char *text = tp_log_record_text(record);
    const char *end = text + record->text_size;
    if (text + strlen(text) < end) {
        *id = text + strlen(text) + 1;
        *name = MIN(*id + strlen(*id) + 1, end);
        return true;
    }
    JsonNode *entity = namer->reader && record->world ? look_up(namer, record) : NULL;
    *id = tp_json_string(tp_json_member(entity, "id"));
    *name = tp_json_string(tp_json_member(entity, "name"));
    return *id && *name;
}

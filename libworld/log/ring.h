/* The log ring: a file in the runtime folder that any thread of one game writes, and that the
 * daemon reads, also after the game has died.
 *
 * A writer reserves words by adding to `head`, fills them, and last of all stores the record's
 * first word, its stamp, which is made from its position. Nobody waits: the oldest records are
 * overwritten. The reader knows a record by its stamp and its checksum, which also lets it find the
 * next one after an overrun or after a record that a dying thread left half written. */
#pragma once

#include "link/shared.h"

#include <stdatomic.h>
#include <tephra/log.h>

#define TP_LOG_RING_WORDS (1u << 17)
#define TP_LOG_MAX_TRACE 48
#define TP_LOG_MAX_MODULES 2048
#define TP_LOG_PATH_BYTES (1u << 18)

/* Bytes of an entity's id, and of its name. */
#define TP_LOG_MAX_LABEL 127
#define TP_LOG_MAX_TEXT (TP_LOG_MAX_MESSAGE + 2 * (1 + TP_LOG_MAX_LABEL))

/* A ring is RUN.ring, where RUN is the start time and the process id, and sorts by age. */
#define TP_LOG_RING_SUFFIX ".ring"

/* RUN.BUILD-ID.module is a copy of a module, which lasts as long as that ring. */
#define TP_LOG_MODULE_SUFFIX ".module"

/* The game holds this lock on the file for as long as it may write. */
#define TP_LOG_LOCK_WRITER 0

/* Rings of ended games that are kept for a daemon that has not read them yet. */
#define TP_LOG_KEPT_RINGS 32

/* In the ring it is cut short after the text, and padded with zeros to a whole word. */
typedef struct {
    uint64_t stamp;
    uint64_t checksum; /* of the words after it */
    uint64_t number;   /* counts the game's entries from 0 */
    int64_t time;      /* microseconds since 1970 */
    uint64_t frame;
    uint64_t entity;
    uint32_t world; /* in which the daemon should look for the entity; or 0 */
    uint8_t level;  /* TpLogLevel */
    uint8_t depth;  /* return addresses */
    uint16_t text_size;
    /* The return addresses, innermost first, and then the text: the message and, each after a zero
     * byte, the entity's id and name if the game knew them. */
    uint64_t body[TP_LOG_MAX_TRACE + TP_LOG_MAX_TEXT / 8 + 1];
} TpLogRecord;

static inline char *tp_log_record_text(TpLogRecord *record)
{
    return (char *)&record->body[record->depth];
}

/* A program or shared library in the game's memory. */
typedef struct {
    uint64_t start;
    uint64_t end;
    uint64_t bias; /* an address in memory less the same one in the file */
    uint32_t path; /* offset in `paths` */
    uint32_t build_id_size;
    uint8_t build_id[32];
} TpLogModule;

/* How far a reader has come. */
typedef struct {
    uint64_t position;  /* in words */
    uint64_t accounted; /* entries read, or reported as lost */
} TpLogCursor;

/* What the daemon has safely written, so that its successor repeats nothing. */
typedef struct {
    TpLogCursor cursor;
    uint64_t part; /* which of the run's files it is writing, from 1; 0 before it has attached */
    uint64_t size; /* bytes of that file */
} TpLogProgress;

typedef struct {
    TpSharedHeader header;

    /* The game's. */
    _Alignas(64) _Atomic uint64_t head; /* words ever reserved */
    _Atomic uint64_t count;             /* entries ever begun */
    _Atomic uint32_t module_count;      /* stored after the module and its path */
    uint32_t path_bytes;

    /* Where the game's arena is, for the names of entities. The inode is stored last. */
    int32_t pid;
    int32_t arena_fd;
    _Atomic uint64_t arena_inode;

    /* Set by the daemon before its last look at the ring. The writer that finds it set clears it
     * and touches the file, which the daemon sees through inotify. */
    _Alignas(64) _Atomic uint32_t reader_asleep;

    /* The daemon's. It fills the unused one of the two, and then adds to `commits`. */
    _Atomic uint32_t commits;
    TpLogProgress progress[2];

    /* The game's, only ever added to. */
    TpLogModule modules[TP_LOG_MAX_MODULES];
    char paths[TP_LOG_PATH_BYTES];

    _Atomic uint64_t words[TP_LOG_RING_WORDS];
    char name[]; /* the game's, up to the end of the file */
} TpLogRing;

extern const TpSharedKind tp_log_ring_kind;

/* Sets the record's stamp, checksum and number. Safe in a signal handler. */
void tp_log_ring_write(TpLogRing *ring, TpLogRecord *record);

/* Copies out the next record, with a zero byte after its text, or returns false if there is none.
 * `lost` is the number of entries that were overwritten or never finished before that point. A
 * half-written record is waited for, unless the game has `ended`. */
bool tp_log_ring_read(TpLogRing *ring, TpLogCursor *cursor, bool ended, TpLogRecord *record,
                      uint64_t *lost);

/* Adds the modules of this process that the ring lacks. Allocates nothing. */
void tp_log_ring_add_modules(TpLogRing *ring);

/* The newest module that holds `address`, or NULL. */
const TpLogModule *tp_log_ring_find_module(TpLogRing *ring, uint64_t address);
char *tp_log_ring_module_path(const TpLogRing *ring, const TpLogModule *module);

/* Where a copy of the module is, if the game kept one. */
char *tp_log_module_copy_path(const char *ring_path, const TpLogModule *module);

/* Copies the loaded module at `path` there. */
bool tp_log_keep_copy(const char *ring_path, const char *path, GError **error);

/* Removes a ring's file, and its copies of modules. */
void tp_log_ring_remove(const char *ring_path);

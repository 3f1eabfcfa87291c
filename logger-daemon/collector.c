/* A batch is appended to the file first, and only then is the progress in the ring's header moved
 * past it. A daemon that was killed between the two left bytes beyond the recorded size; its
 * successor cuts them off and writes the batch again, so each entry is in the archive once. */
#include "collector.h"

#include "archive.h"
#include "entry.h"
#include "link/runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define BATCH_BYTES (256 << 10)

struct TpCollector {
    TpRingFile file;
    TpResolver *resolver;
    TpNamer *namer;
    char *id;
    const char *archive;
    uint64_t frame; /* of the last entry */
};

bool tp_ring_file_open(TpRingFile *file, const char *path, GError **error)
{
    TP_AUTO_CLOSE int fd = open(path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return tp_fail_errno(error, "cannot open the log ring");
    file->ring = tp_shared_map(&tp_log_ring_kind, fd, &file->size, error);
    if (file->ring)
        file->fd = g_steal_fd(&fd);
    return file->ring != NULL;
}

void tp_ring_file_close(TpRingFile *file)
{
    munmap(file->ring, file->size);
    tp_close_fd(&file->fd);
}

TpLogProgress tp_ring_file_progress(const TpRingFile *file)
{
    return file->ring->progress[atomic_load(&file->ring->commits) % 2];
}

static char *game_name(const TpRingFile *file)
{
    return g_strndup(file->ring->name, file->size - offsetof(TpLogRing, name));
}

static void commit(TpLogRing *ring, const TpLogProgress *progress)
{
    ring->progress[(atomic_load(&ring->commits) + 1) % 2] = *progress;
    atomic_fetch_add(&ring->commits, 1);
}

TpCollector *tp_collector_new(const char *ring_path, const char *id, const char *archive,
                              GError **error)
{
    TpRingFile file;
    if (!tp_ring_file_open(&file, ring_path, error))
        return NULL;
    TpCollector *collector = g_new(TpCollector, 1);
    *collector = (TpCollector){file, tp_resolver_new(file.ring, ring_path), tp_namer_new(file.ring),
                               g_strdup(id), archive};
    return collector;
}

void tp_collector_free(TpCollector *collector)
{
    tp_resolver_free(collector->resolver);
    tp_namer_free(collector->namer);
    tp_ring_file_close(&collector->file);
    g_free(collector->id);
    g_free(collector);
}

char *tp_collector_running_game(const TpCollector *collector)
{
    const TpRingFile *file = &collector->file;
    return tp_lock_is_held(file->fd, TP_LOG_LOCK_WRITER) ? game_name(file) : NULL;
}

/* Also puts back the folder and the name, if the user has cleared away the logs meanwhile. */
static int begin_part(TpCollector *collector, const char *path, GError **error)
{
    g_autofree char *name = game_name(&collector->file);
    g_mkdir_with_parents(collector->archive, 0700);
    if (!tp_archive_add_run(collector->archive, collector->id, name, error))
        return -1;
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    if (fd < 0)
        tp_fail_errno(error, "cannot write %s", path);
    return fd;
}

static bool append(TpCollector *collector, TpLogProgress *progress, const GString *lines,
                   GError **error)
{
    if (progress->part == 0 || progress->size >= TP_ARCHIVE_PART_BYTES) {
        progress->part++;
        progress->size = 0;
        if (progress->part > TP_ARCHIVE_KEPT_PARTS) {
            g_autofree char *oldest = tp_archive_part_path(collector->archive, collector->id,
                                                           progress->part - TP_ARCHIVE_KEPT_PARTS);
            unlink(oldest);
        }
    }
    g_autofree char *path = tp_archive_part_path(collector->archive, collector->id, progress->part);
    TP_AUTO_CLOSE int fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd < 0)
        fd = begin_part(collector, path, error);
    if (fd < 0)
        return false;

    struct stat status;
    if (fstat(fd, &status) != 0 ||
        ((uint64_t)status.st_size > progress->size && ftruncate(fd, (off_t)progress->size) != 0))
        return tp_fail_errno(error, "cannot write %s", path);
    errno = ENOSPC; /* a short write sets none */
    if (write(fd, lines->str, lines->len) != (ssize_t)lines->len)
        return tp_fail_errno(error, "cannot write %s", path);
    progress->size = MIN(progress->size, (uint64_t)status.st_size) + lines->len;
    return true;
}

static void report_loss(TpCollector *collector, GString *lines, uint64_t lost, int64_t time)
{
    TpLogRecord notice = {.time = time, .frame = collector->frame, .level = TP_LOG_WARNING};
    g_snprintf(tp_log_record_text(&notice), TP_LOG_MAX_MESSAGE,
               "%" PRIu64 " log %s lost before the daemon could read %s", lost,
               lost == 1 ? "entry was" : "entries were", lost == 1 ? "it" : "them");
    tp_entry_write(lines, &notice, collector->resolver, collector->namer);
}

TpCollectResult tp_collector_collect(TpCollector *collector, GError **error)
{
    TpLogRing *ring = collector->file.ring;
    /* Both come before reading, so that no entry slips in unnoticed after it. */
    bool ended = !tp_lock_is_held(collector->file.fd, TP_LOG_LOCK_WRITER);
    atomic_store(&ring->reader_asleep, 1);

    TpLogProgress progress = tp_ring_file_progress(&collector->file);
    g_autoptr(GString) lines = g_string_new(NULL);
    tp_namer_refresh(collector->namer);
    bool found = true;
    while (found && lines->len < BATCH_BYTES) {
        TpLogRecord record;
        uint64_t lost;
        found = tp_log_ring_read(ring, &progress.cursor, ended, &record, &lost);
        if (found)
            collector->frame = record.frame;
        if (lost)
            report_loss(collector, lines, lost, found ? record.time : g_get_real_time());
        if (found)
            tp_entry_write(lines, &record, collector->resolver, collector->namer);
    }
    if (lines->len > 0 || progress.part == 0) {
        if (!append(collector, &progress, lines, error))
            return TP_COLLECT_FAILED;
        commit(ring, &progress);
    }
    if (found)
        return TP_COLLECT_MORE;
    return ended ? TP_COLLECT_FINISHED : TP_COLLECT_WAITING;
}

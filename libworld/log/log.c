/* The process's one log sink: its ring file, and the calls that write to it. A record is put
 * together on the caller's stack, so that a bad format argument crashes before the ring is
 * touched. */
#define UNW_LOCAL_ONLY
#include "link/runtime.h"
#include "sink.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libunwind.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A ring has this ending until it is whole. */
#define DRAFT_SUFFIX ".draft"

static struct {
    TpLogRing *_Atomic ring;
    size_t size;
    int fd;
    char *path;
    _Atomic uint64_t frame;
    _Atomic TpLogLevel level;
} sink;

void tp_log_submit(TpLogRecord *record)
{
    TpLogRing *ring = sink.ring;
    if (ring) {
        record->time = g_get_real_time();
        record->frame = sink.frame;
        tp_log_ring_write(ring, record);
        if (atomic_load(&ring->reader_asleep) && atomic_exchange(&ring->reader_asleep, 0))
            futimens(sink.fd, NULL);
    }
    if (record->level >= TP_LOG_WARNING)
        tp_log_print(record->level, tp_log_record_text(record));
}

/* Returns the new length. */
static size_t cut_short(char *text)
{
    size_t length = TP_LOG_MAX_MESSAGE - strlen("...");
    for (int i = 0; i < 3 && (text[length] & 0xc0) == 0x80; i++)
        length--;
    return stpcpy(text + length, "...") - text;
}

/* Not inlined, so that exactly one frame of the trace is its own. */
G_GNUC_NO_INLINE void tp_log_write(TpLogLevel level, uint64_t entity, const char *format, ...)
{
    if (level < sink.level || (level < TP_LOG_WARNING && !sink.ring))
        return;
    int saved_errno = errno;
    void *addresses[TP_LOG_MAX_TRACE + 1];
    int count = sink.ring ? unw_backtrace(addresses, G_N_ELEMENTS(addresses)) : 0;

    TpLogRecord record;
    record.level = level;
    record.entity = entity;
    record.world = 0;
    record.depth = MAX(count - 1, 0);
    for (int i = 1; i < count; i++)
        record.body[i - 1] = (uintptr_t)addresses[i];

    char *text = tp_log_record_text(&record);
    va_list arguments;
    va_start(arguments, format);
    errno = saved_errno;
    int length = vsnprintf(text, TP_LOG_MAX_MESSAGE + 1, format, arguments);
    va_end(arguments);
    if (length < 0)
        length = (int)g_strlcpy(text, format, TP_LOG_MAX_MESSAGE + 1);
    record.text_size = length > TP_LOG_MAX_MESSAGE ? cut_short(text) : (size_t)length;
    record.text_size = strnlen(text, record.text_size);
    /* As printf has taught everyone to end a line. */
    if (record.text_size > 0 && text[record.text_size - 1] == '\n')
        text[--record.text_size] = '\0';
    if (entity && sink.ring)
        tp_log_name_entity(&record);
    tp_log_submit(&record);
    errno = saved_errno;
}

void tp_log_set_frame(uint64_t frame)
{
    atomic_store_explicit(&sink.frame, frame, memory_order_relaxed);
}

void tp_log_set_level(TpLogLevel level)
{
    sink.level = level;
}

TpLogLevel tp_log_level(void)
{
    return sink.level;
}

void tp_log_scan_modules(void)
{
    if (sink.ring)
        tp_log_ring_add_modules(sink.ring);
}

void tp_log_keep_module(const char *path)
{
    g_autoptr(GError) error = NULL;
    if (sink.ring && !tp_log_keep_copy(sink.path, path, &error))
        tp_log_warning("traces may lack the lines of %s: %s", path, error->message);
    tp_log_scan_modules();
}

void tp_log_set_store(const TpStore *store)
{
    tp_log_watch_store(sink.ring, store);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* With no daemon, nobody else would. */
static void remove_old_rings(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) ended = g_ptr_array_new_with_free_func(g_free);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        if ((g_str_has_suffix(path, TP_LOG_RING_SUFFIX) || g_str_has_suffix(path, DRAFT_SUFFIX)) &&
            !tp_lock_is_held_at(path, TP_LOG_LOCK_WRITER))
            g_ptr_array_add(ended, g_steal_pointer(&path));
    }
    g_ptr_array_sort(ended, compare_paths);
    for (unsigned i = 0; i + TP_LOG_KEPT_RINGS <= ended->len; i++)
        tp_log_ring_remove(ended->pdata[i]);
}

static bool make_ring(const char *draft, const char *path, const char *name, GError **error)
{
    TP_AUTO_CLOSE int fd = open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0 || !tp_lock_take(fd, TP_LOG_LOCK_WRITER))
        return tp_fail_errno(error, "cannot make the log ring %s", path);
    size_t name_size = strlen(name) + 1;
    size_t size = sizeof(TpLogRing) + name_size;
    TpLogRing *ring = tp_shared_new_in_file(&tp_log_ring_kind, fd, size, error);
    if (!ring)
        return false;
    memcpy(ring->name, name, name_size);
    tp_log_ring_add_modules(ring);
    if (rename(draft, path) != 0) {
        tp_fail_errno(error, "cannot make the log ring %s", path);
        munmap(ring, size);
        return false;
    }
    sink.fd = g_steal_fd(&fd);
    sink.size = size;
    sink.ring = ring;
    return true;
}

bool tp_log_open(const char *name, GError **error)
{
    g_assert(!sink.ring);
    g_autofree char *folder = tp_runtime_folder(error);
    if (!folder)
        return false;
    remove_old_rings(folder);
    g_autofree char *stem =
        g_strdup_printf("%s/%016" PRId64 "-%d", folder, g_get_real_time(), getpid());
    g_autofree char *draft = g_strconcat(stem, DRAFT_SUFFIX, NULL);
    g_autofree char *path = g_strconcat(stem, TP_LOG_RING_SUFFIX, NULL);
    if (!make_ring(draft, path, name, error)) {
        unlink(draft);
        return false;
    }
    sink.path = g_steal_pointer(&path);
    tp_log_print_without_waiting(true);
    tp_crash_handler_install();
    return true;
}

/* The runtime folder is usually memory: gives back the end of an array that was never written. */
static void give_back(const TpLogRing *ring, const void *array, size_t size, size_t used)
{
    if (used < size)
        fallocate(sink.fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  (const char *)array + used - (const char *)ring, (off_t)(size - used));
}

void tp_log_close(void)
{
    tp_log_set_store(NULL);
    if (!sink.ring)
        return;
    tp_crash_handler_remove();
    tp_log_scan_modules();
    TpLogRing *ring = atomic_exchange(&sink.ring, NULL);
    give_back(ring, ring->modules, sizeof ring->modules, ring->module_count * sizeof(TpLogModule));
    give_back(ring, ring->paths, sizeof ring->paths, ring->path_bytes);
    give_back(ring, (const void *)ring->words, sizeof ring->words, ring->head * 8);
    munmap(ring, sink.size);
    tp_close_fd(&sink.fd);
    g_clear_pointer(&sink.path, g_free);
    tp_log_print_without_waiting(false);
}

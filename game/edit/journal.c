#include "edit/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <tephra/files.h>
#include <tephra/log.h>
#include <unistd.h>

#define MAGIC "TephraJn"
#define VERSION 1
#define SUFFIX ".journal"
#define ASIDE_SUFFIX ".new"
#define SUCCESSOR_SUFFIX ".next"

/* A file that was being written aside this long ago, and is not locked, has lost its game. */
#define ASIDE_PATIENCE_S 60

/* The length that stands for NULL. */
#define ABSENT UINT64_MAX

/* Comes before each record. A record that a kill or a power cut tore fails its checksum. */
typedef struct {
    uint64_t size;
    uint64_t checksum;
} Frame;

struct TpJournal {
    char *path;
    char *document;
    int fd;
    size_t size;
};

static uint64_t checksum(const char *data, size_t size)
{
    uint64_t sum = size + 1;
    for (size_t at = 0; at < size; at += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, data + at, MIN(sizeof word, size - at));
        sum = (sum ^ word) * 0x9e3779b97f4a7c15u;
        sum ^= sum >> 32;
    }
    return sum;
}

char *tp_journal_folder(const char *project_folder)
{
    g_autofree char *real = realpath(project_folder, NULL);
    g_autofree char *key =
        g_compute_checksum_for_string(G_CHECKSUM_MD5, real ? real : project_folder, -1);
    return g_build_filename(g_get_user_state_dir(), "tephra", "journals", key, NULL);
}

/* Writing */

static void put_number(GString *out, uint64_t number)
{
    g_string_append_len(out, (const char *)&number, sizeof number);
}

static void put_text(GString *out, const char *text)
{
    put_number(out, text ? strlen(text) : ABSENT);
    g_string_append(out, text ? text : "");
}

static void put_state(GString *out, GBytes *state)
{
    put_number(out, state ? g_bytes_get_size(state) : ABSENT);
    if (state && g_bytes_get_size(state))
        g_string_append_len(out, g_bytes_get_data(state, NULL), (gssize)g_bytes_get_size(state));
}

static void put_event(GString *out, const TpHistoryEvent *event, uint64_t batch)
{
    g_string_set_size(out, sizeof(Frame));
    put_number(out, event->kind);
    put_number(out, batch);
    put_number(out, event->number);
    put_text(out, event->text);
    put_text(out, event->file);
    for (guint i = 0; event->edit && i < event->edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(event->edit, i);
        put_number(out, change->kind);
        put_text(out, change->key);
        put_state(out, change->state[TP_BEFORE]);
        put_state(out, change->state[TP_AFTER]);
    }
    size_t size = out->len - sizeof(Frame);
    memcpy(out->str, &(Frame){size, checksum(out->str + sizeof(Frame), size)}, sizeof(Frame));
}

static bool write_all(TpJournal *journal, const GString *data)
{
    for (size_t done = 0; done < data->len;) {
        ssize_t count = TEMP_FAILURE_RETRY(
            pwrite(journal->fd, data->str + done, data->len - done, (off_t)(journal->size + done)));
        if (count < 0)
            return false;
        done += count;
    }
    journal->size += data->len;
    return true;
}

static bool fail_to_write(const char *path, GError **error)
{
    return tp_fail_errno(error, "the journal of unsaved edits, %s, cannot be written", path);
}

bool tp_journal_append(TpJournal *journal, const TpHistoryEvent *event, uint64_t batch,
                       GError **error)
{
    g_autoptr(GString) record = g_string_new(NULL);
    put_event(record, event, batch);
    if (write_all(journal, record))
        return true;
    fail_to_write(journal->path, error);
    tp_journal_truncate(journal, journal->size);
    return false;
}

bool tp_journal_is_lost(const TpJournal *journal)
{
    struct stat status;
    return fstat(journal->fd, &status) == 0 && status.st_nlink == 0;
}

size_t tp_journal_size(const TpJournal *journal)
{
    return journal->size;
}

void tp_journal_truncate(TpJournal *journal, size_t size)
{
    journal->size = size;
    if (ftruncate(journal->fd, (off_t)size) < 0)
        tp_log_warning("%s: cannot be shortened: %s", journal->path, g_strerror(errno));
}

static bool write_event(const TpHistoryEvent *event, void *journal)
{
    g_autoptr(GString) record = g_string_new(NULL);
    put_event(record, event, 0);
    return write_all(journal, record);
}

bool tp_journal_rewrite(TpJournal *journal, const TpHistory *history, GError **error)
{
    g_autoptr(GString) head = g_string_new(MAGIC);
    put_number(head, VERSION);
    put_text(head, journal->document);

    /* It is locked before it has the name under which other games look for it. */
    g_autofree char *path = g_strconcat(journal->path, ASIDE_SUFFIX, NULL);
    TpJournal aside = {.fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)};
    bool replaces = journal->fd >= 0;
    if (aside.fd < 0 || flock(aside.fd, LOCK_EX) < 0 || !write_all(&aside, head) ||
        !tp_history_tell(history, write_event, &aside) || (replaces && fdatasync(aside.fd) < 0) ||
        rename(path, journal->path) < 0) {
        fail_to_write(journal->path, error);
        unlink(path);
        if (aside.fd >= 0)
            close(aside.fd);
        return false;
    }
    if (replaces)
        close(journal->fd);
    journal->fd = aside.fd;
    journal->size = aside.size;
    return true;
}

static TpJournal *new_journal(char *path, const char *document, int fd)
{
    TpJournal *journal = g_new(TpJournal, 1);
    *journal = (TpJournal){path, g_strdup(document), fd};
    return journal;
}

TpJournal *tp_journal_create(const char *folder, const char *document, const TpHistory *history,
                             GError **error)
{
    if (g_mkdir_with_parents(folder, 0700) < 0) {
        fail_to_write(folder, error);
        return NULL;
    }
    g_autofree char *name = g_uuid_string_random();
    TpJournal *journal = new_journal(g_strconcat(folder, "/", name, SUFFIX, NULL), document, -1);
    if (!tp_journal_rewrite(journal, history, error))
        g_clear_pointer(&journal, tp_journal_close);
    return journal;
}

TpJournal *tp_journal_successor(const TpJournal *journal, const TpHistory *history, GError **error)
{
    TpJournal *successor =
        new_journal(g_strconcat(journal->path, SUCCESSOR_SUFFIX, NULL), journal->document, -1);
    struct stat status;
    if (!tp_journal_rewrite(successor, history, error))
        g_clear_pointer(&successor, tp_journal_close);
    else if (fdatasync(successor->fd) == 0 && fstat(journal->fd, &status) == 0)
        futimens(successor->fd, (struct timespec[]){status.st_atim, status.st_mtim});
    return successor;
}

void tp_journal_succeed(TpJournal *journal, TpJournal *successor)
{
    int old = journal->fd;
    journal->fd = successor->fd;
    journal->size = successor->size;
    successor->fd = old;
    tp_journal_close(successor);
}

const char *tp_journal_path(const TpJournal *journal)
{
    return journal->path;
}

void tp_journal_close(TpJournal *journal)
{
    if (!journal)
        return;
    if (journal->fd >= 0)
        close(journal->fd);
    g_free(journal->path);
    g_free(journal->document);
    g_free(journal);
}

void tp_journal_delete(TpJournal *journal)
{
    if (!journal)
        return;
    /* A game that was killed before it had saved its plan may have left one. */
    g_autofree char *successor = g_strconcat(journal->path, SUCCESSOR_SUFFIX, NULL);
    unlink(successor);
    unlink(journal->path);
    tp_journal_close(journal);
}

/* Reading */

/* Once it has run out, it stays `broken` and gives zeros. */
typedef struct {
    const char *at;
    const char *end;
    bool broken;
} Cursor;

static const char *get_bytes(Cursor *cursor, uint64_t size)
{
    cursor->broken |= size > (uint64_t)(cursor->end - cursor->at);
    if (cursor->broken)
        return NULL;
    cursor->at += size;
    return cursor->at - size;
}

static uint64_t get_number(Cursor *cursor)
{
    uint64_t number = 0;
    const char *bytes = get_bytes(cursor, sizeof number);
    if (bytes)
        memcpy(&number, bytes, sizeof number);
    return number;
}

static char *get_text(Cursor *cursor)
{
    uint64_t size = get_number(cursor);
    return size == ABSENT ? NULL : g_strndup(get_bytes(cursor, size), size);
}

static GBytes *get_state(Cursor *cursor)
{
    uint64_t size = get_number(cursor);
    const char *bytes = size == ABSENT ? NULL : get_bytes(cursor, size);
    return bytes ? g_bytes_new(bytes, size) : NULL;
}

/* The record is broken if it fails its checksum, and the file too if it ends in the middle. */
static Cursor get_record(Cursor *file)
{
    uint64_t size = get_number(file);
    uint64_t sum = get_number(file);
    const char *data = get_bytes(file, size);
    return data && checksum(data, size) == sum ? (Cursor){data, data + size}
                                               : (Cursor){.broken = true};
}

/* Gives the next record's event to the history. One that belongs to a batch and ends the file is
 * taken only if `committed` has that batch. */
static bool read_record(Cursor *file, TpLeftJournal *left, GHashTable *committed, bool *in_doubt)
{
    Cursor record = get_record(file);
    if (record.broken) {
        if (!file->broken)
            tp_log_warning(
                "%s: the journal is damaged; only the edits before the damage can be recovered",
                left->path);
        return false;
    }
    TpHistoryEventKind kind = (TpHistoryEventKind)get_number(&record);
    uint64_t batch = get_number(&record);
    uint64_t number = get_number(&record);
    g_autofree char *text = get_text(&record);
    g_autofree char *path = get_text(&record);
    g_autoptr(TpEdit) edit = tp_edit_new();
    while (!record.broken && record.at < record.end) {
        TpChangeKind change_kind = (TpChangeKind)get_number(&record);
        g_autofree char *key = get_text(&record);
        TpChange *change = tp_edit_add(edit, change_kind, key, get_state(&record));
        change->state[TP_AFTER] = get_state(&record);
    }
    if (kind == TP_EVENT_COMMIT)
        left->committed = number;
    Cursor rest = *file;
    *in_doubt = batch && get_record(&rest).broken && !g_hash_table_contains(committed, &batch);
    return !record.broken && !*in_doubt &&
           tp_history_take(left->history, &(TpHistoryEvent){kind, number, text, path, edit});
}

/* Returns whether it ends in a batch that is not among the `committed`. */
static bool read_journal(TpLeftJournal *left, GHashTable *committed)
{
    g_clear_pointer(&left->document, g_free);
    tp_history_free(left->history);
    left->history = tp_history_new();

    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = tp_file_read(left->path, SSIZE_MAX, &error);
    if (!bytes) {
        tp_log_warning("%s: %s", left->path, error->message);
        return false;
    }
    const char *data = g_bytes_get_data(bytes, NULL) ?: "";
    Cursor file = {data, data + g_bytes_get_size(bytes)};
    const char *magic = get_bytes(&file, strlen(MAGIC));
    if (!magic || memcmp(magic, MAGIC, strlen(MAGIC)) != 0 || get_number(&file) != VERSION) {
        tp_log_warning("%s: not a journal that this version of Tephra can read", left->path);
        return false;
    }
    left->document = get_text(&file);
    bool in_doubt = false;
    while (read_record(&file, left, committed, &in_doubt))
        continue;
    if (!left->history->file)
        g_clear_pointer(&left->document, g_free);
    return in_doubt;
}

static void free_left(void *data)
{
    TpLeftJournal *left = data;
    g_free(left->path);
    g_free(left->document);
    tp_history_free(left->history);
    g_free(left);
}

/* -1 if a game has the file, or it has gone meanwhile. */
static int open_locked(const char *path, int lock, struct stat *status)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || (flock(fd, lock | LOCK_NB) == 0 && fstat(fd, status) == 0 && status->st_nlink))
        return fd;
    close(fd);
    return -1;
}

static int64_t time_of(const struct stat *status)
{
    return status->st_mtim.tv_sec * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000;
}

static bool is_unchanged(const TpLeftJournal *left, const struct stat *status)
{
    return left->file_size == (size_t)status->st_size && left->time == time_of(status);
}

/* One that is not `known` has no history yet. */
static TpLeftJournal *look_at(const char *path, GPtrArray *known)
{
    struct stat status;
    int fd = open_locked(path, LOCK_SH, &status);
    if (fd < 0)
        return NULL;
    close(fd);
    if (g_str_has_suffix(path, ASIDE_SUFFIX) && time(NULL) - status.st_mtime > ASIDE_PATIENCE_S)
        unlink(path);
    if (!g_str_has_suffix(path, SUFFIX))
        return NULL;

    for (guint i = 0; known && i < known->len; i++) {
        const TpLeftJournal *left = known->pdata[i];
        if (strcmp(left->path, path) == 0 && is_unchanged(left, &status))
            return g_ptr_array_steal_index(known, i);
    }
    TpLeftJournal *left = g_new(TpLeftJournal, 1);
    *left = (TpLeftJournal){g_strdup(path), .time = time_of(&status), .file_size = status.st_size};
    return left;
}

static int compare_times(const void *first, const void *second)
{
    int64_t first_time = (*(TpLeftJournal *const *)first)->time;
    int64_t second_time = (*(TpLeftJournal *const *)second)->time;
    return (first_time > second_time) - (first_time < second_time);
}

static void read_new_journals(GPtrArray *journals)
{
    g_autoptr(GHashTable) committed = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GPtrArray) in_doubt = g_ptr_array_new();
    for (guint i = 0; i < journals->len; i++) {
        TpLeftJournal *left = journals->pdata[i];
        if (!left->history && read_journal(left, committed))
            g_ptr_array_add(in_doubt, left);
    }
    for (guint i = 0; i < journals->len; i++) {
        TpLeftJournal *left = journals->pdata[i];
        if (!g_ptr_array_find(in_doubt, left, NULL))
            g_hash_table_add(committed, &left->committed);
    }
    for (guint i = 0; i < in_doubt->len; i++)
        read_journal(in_doubt->pdata[i], committed);
}

GPtrArray *tp_journals_left(const char *folder, GPtrArray *known)
{
    GPtrArray *journals = g_ptr_array_new_with_free_func(free_left);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        TpLeftJournal *left = look_at(path, known);
        if (left)
            g_ptr_array_add(journals, left);
    }
    if (known)
        g_ptr_array_unref(known);
    read_new_journals(journals);
    g_ptr_array_sort(journals, compare_times);
    return journals;
}

TpJournal *tp_journal_claim(const TpLeftJournal *left, GError **error)
{
    struct stat status;
    int fd = open_locked(left->path, LOCK_EX, &status);
    if (fd >= 0 && is_unchanged(left, &status))
        return new_journal(g_strdup(left->path), left->document, fd);
    if (fd >= 0)
        close(fd);
    tp_fail(error, TP_ERROR_STATE, "%s: another game is using the journal of its unsaved edits",
            left->history->file);
    return NULL;
}

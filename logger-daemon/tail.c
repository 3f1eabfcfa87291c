/* `tail` reads only the archive. It starts with the newest run of each name, and when it follows,
 * takes in every run that appears after that. Each round gathers the new entries of all its runs,
 * and prints them in order of time. Entries that repeat are held back, and printed as one line when
 * something else comes or a second has passed. */
#include "tail.h"

#include "archive.h"
#include "daemon.h"
#include "link/runtime.h"
#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* How often a follower makes sure that there still is a daemon. */
#define DAEMON_CHECK_MS 2000

/* The least time between two lines of a follower for one repeating entry. */
#define FOLD_MS 1000

/* How far a run has been shown. */
typedef struct {
    bool hidden;
    uint64_t part;
    off_t offset;
} Place;

typedef struct {
    double time;
    const char *line; /* in one of the round's texts */
    size_t length;
    const char *game;
    bool is_folded; /* into the next of its run */
} Shown;

typedef struct {
    const TpTailOptions *options;
    const char *archive;
    GHashTable *places; /* Place by run id */
    TpEntry last;       /* its `repeats` have not been printed yet */
    int64_t printed_at;
} Tail;

/* Appends the whole lines from `offset` on, and returns the offset after them. */
static off_t read_lines(const char *path, off_t offset, GString *lines)
{
    TP_AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || status.st_size <= offset)
        return offset;
    size_t start = lines->len;
    g_string_set_size(lines, start + (status.st_size - offset));
    ssize_t count = pread(fd, lines->str + start, lines->len - start, offset);
    const char *last = memrchr(lines->str + start, '\n', MAX(count, 0));
    g_string_truncate(lines, last ? (size_t)(last + 1 - lines->str) : start);
    return offset + (off_t)(lines->len - start);
}

static GString *read_new_lines(const Tail *tail, const TpRun *run, Place *place)
{
    GString *lines = g_string_new(NULL);
    uint64_t oldest = run->last_part - MIN(run->last_part, TP_ARCHIVE_KEPT_PARTS);
    if (place->part > 0 && place->part <= oldest)
        tp_log_warning(
            "entries are missing here: they were rotated away faster than they were read");
    for (uint64_t part = MAX(place->part, oldest + 1); part <= run->last_part; part++) {
        g_autofree char *path = tp_archive_part_path(tail->archive, run->id, part);
        place->offset = read_lines(path, part == place->part ? place->offset : 0, lines);
        place->part = part;
    }
    return lines;
}

static bool is_wanted(const TpTailOptions *options, const TpEntry *entry)
{
    return entry->level >= options->level &&
           (!options->pattern || g_regex_match(options->pattern, entry->message, 0, NULL));
}

/* Adds the wanted entries of the run's last `limit` printed lines, newest first, so that a short
 * tail of a long log parses little of it. */
static void gather(const Tail *tail, const TpRun *run, const GString *lines, size_t limit,
                   GArray *batch)
{
    const TpTailOptions *options = tail->options;
    const char *game = options->name ? NULL : g_intern_string(run->name);
    double time = G_MAXDOUBLE;
    g_auto(TpEntry) next = {0};
    for (size_t end = lines->len; end > 0;) {
        const char *before = memrchr(lines->str, '\n', end - 1);
        size_t start = before ? (size_t)(before + 1 - lines->str) : 0;
        g_auto(TpEntry) entry = {0};
        if (tp_entry_parse(&entry, lines->str + start, end - start) && is_wanted(options, &entry)) {
            bool is_folded = !options->style.json && next.root && tp_entry_repeats(&entry, &next);
            if (!is_folded && limit-- == 0)
                return;
            /* A run keeps its own order, even if the clock was set back. */
            time = MIN(time, entry.time);
            Shown shown = {time, lines->str + start, end - start, game, is_folded};
            g_array_append_val(batch, shown);
            tp_entry_clear(&next);
            next = entry;
            entry = (TpEntry){0};
        }
        end = start;
    }
}

static int compare_newest_first(const void *a, const void *b)
{
    double first = ((const Shown *)a)->time;
    double second = ((const Shown *)b)->time;
    return (first < second) - (first > second);
}

static void text_free(void *text)
{
    g_string_free(text, true);
}

static Place *place_of(Tail *tail, const TpRun *run)
{
    Place *place = g_hash_table_lookup(tail->places, run->id);
    if (!place) {
        place = g_new0(Place, 1);
        place->hidden = tail->options->name && !g_str_equal(tail->options->name, run->name);
        g_hash_table_insert(tail->places, g_strdup(run->id), place);
    }
    return place;
}

/* These return false, with errno set, if standard output takes no more. */

static bool print_held(Tail *tail)
{
    if (tail->last.repeats == 0)
        return true;
    g_autoptr(GString) text = g_string_new(NULL);
    tp_entry_format(text, &tail->last, tail->options->style);
    tail->last.repeats = 0;
    tail->printed_at = g_get_monotonic_time();
    return fputs(text->str, stdout) != EOF;
}

/* A parsed entry is many times the size of its line, so a long log is parsed a second time. */
static bool show(Tail *tail, const Shown *shown)
{
    TpEntry entry;
    tp_entry_parse(&entry, shown->line, shown->length);
    entry.game = shown->game;
    bool printed = true;
    if (tail->options->style.json || !tail->last.root || !tp_entry_repeats(&entry, &tail->last)) {
        printed = print_held(tail);
        tail->printed_at = 0;
    }
    entry.repeats = tail->last.repeats + 1;
    tp_entry_clear(&tail->last);
    tail->last = entry;
    return printed;
}

static bool show_new(Tail *tail, const GPtrArray *runs, size_t limit)
{
    g_autoptr(GArray) batch = g_array_new(false, false, sizeof(Shown));
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(text_free);
    for (unsigned i = 0; i < runs->len; i++) {
        Place *place = place_of(tail, runs->pdata[i]);
        if (place->hidden)
            continue;
        GString *lines = read_new_lines(tail, runs->pdata[i], place);
        g_ptr_array_add(texts, lines);
        gather(tail, runs->pdata[i], lines, limit, batch);
    }
    g_array_sort(batch, compare_newest_first);
    size_t count = 0;
    while (count < batch->len && (g_array_index(batch, Shown, count).is_folded || limit-- > 0))
        count++;
    for (size_t i = count; i-- > 0;) {
        if (!show(tail, &g_array_index(batch, Shown, i)))
            return false;
    }
    bool due =
        !tail->printed_at || g_get_monotonic_time() - tail->printed_at >= (int64_t)FOLD_MS * 1000;
    return (!due || print_held(tail)) && fflush(stdout) == 0;
}

/* Returns whether any run is left to show. */
static bool hide_earlier_runs(Tail *tail, const GPtrArray *runs)
{
    bool any = false;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = runs->len; i-- > 0;) {
        TpRun *run = runs->pdata[i];
        Place *place = place_of(tail, run);
        place->hidden |= !g_hash_table_add(names, run->name);
        any |= !place->hidden;
    }
    return any;
}

static bool fail_no_game(const char *name, GError **error)
{
    if (name)
        return tp_fail(error, TP_ERROR_NOT_FOUND, "no game named '%s' is running or has left a log",
                       name);
    return tp_fail(error, TP_ERROR_NOT_FOUND,
                   "no game is running or has left a log; with -f, tail waits for one");
}

/* A reader that has seen enough is no failure. */
static bool output_ended(GError **error)
{
    return errno == EPIPE || tp_fail_errno(error, "cannot write to standard output");
}

static bool follow(Tail *tail, GError **error)
{
    TP_AUTO_CLOSE int watch = tp_watch_folder(tail->archive);
    int64_t checked_at = g_get_monotonic_time();
    /* Asking for no events still reports a closed pipe or terminal. */
    struct pollfd output = {.fd = STDOUT_FILENO};
    do {
        g_autoptr(GPtrArray) runs = tp_archive_runs(tail->archive);
        if (!show_new(tail, runs, SIZE_MAX))
            return output_ended(error);
        if (g_get_monotonic_time() - checked_at >= (int64_t)DAEMON_CHECK_MS * 1000) {
            checked_at = g_get_monotonic_time();
            if (!tp_daemon_ensure(error))
                return false;
        }
    } while (!tp_watch_wait(watch, output, tail->last.repeats ? FOLD_MS : DAEMON_CHECK_MS));
    return true;
}

bool tp_tail(const TpTailOptions *options, GError **error)
{
    g_autofree char *archive = tp_archive_folder(error);
    if (!archive || !tp_daemon_ensure(error))
        return false;
    g_autoptr(GError) behind = NULL;
    if (!tp_daemon_catch_up(&behind))
        tp_log_warning("%s", behind->message);

    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Tail tail = {options, archive, places};
    g_autoptr(GPtrArray) runs = tp_archive_runs(archive);
    if (!hide_earlier_runs(&tail, runs) && !options->follow)
        return fail_no_game(options->name, error);
    bool done = show_new(&tail, runs, options->count) ? !options->follow || follow(&tail, error)
                                                      : output_ended(error);
    tp_entry_clear(&tail.last);
    return done;
}

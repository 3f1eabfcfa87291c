/* Lines are read at low priority and handed to the list a few times a second, so that a game that
 * floods its log cannot crowd out input and drawing. */
#include "log-feed.h"

#include "kit/fields/value-text.h"
#include "kit/spawn.h"

#include <signal.h>
#include <tephra/json.h>
#include <tephra/log-text.h>

#define BATCH_MS 100

/* After a batch of this many lines, which makes the list fill all its rows anew, the next waits
 * longer. */
#define FLOOD_LINES 50
#define FLOOD_BATCH_MS 700

/* An entry that comes again this soon in play is folded even if others lie between: several
 * messages that each come once a frame would otherwise drown the rest. */
#define FOLD_SECONDS 1

/* Of a compiler's message, which the log may have cut short. */
#define COMPARED_BYTES 200

struct _TpLogFeed {
    GObject parent_instance;
    GPtrArray *lines;     /* TpLogLine */
    GHashTable *latest;   /* the last of those for each likeness */
    GHashTable *repeated; /* those that have changed since the last flush */
    unsigned flushed;     /* how many of them the filter has seen */
    uint64_t counts[TP_LOG_ERROR + 1];

    GListStore *shown;
    unsigned levels;
    GStrv search;

    guint timer;
    bool flooded;
    char *game, *project;
    GSubprocess *tail;
    GCancellable *reading;
};

G_DEFINE_FINAL_TYPE(TpLogFeed, tp_log_feed, G_TYPE_OBJECT)

static TpLogLevel level_of(const TpLogLine *line)
{
    return MIN(line->level, TP_LOG_ERROR);
}

/* Filtering */

/* Puts the lines from `first` on that pass in the place of the shown ones from `position` on. */
static void show_from(TpLogFeed *self, unsigned first, unsigned position)
{
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    for (unsigned i = first; i < self->lines->len; i++) {
        TpLogLine *line = self->lines->pdata[i];
        if (self->levels & 1u << level_of(line) && tp_log_line_matches(line, self->search))
            g_ptr_array_add(passed, line);
    }
    self->flushed = self->lines->len;
    unsigned removed = g_list_model_get_n_items(G_LIST_MODEL(self->shown)) - position;
    if (removed > 0 || passed->len > 0)
        g_list_store_splice(self->shown, position, removed, passed->pdata, passed->len);
}

void tp_log_feed_filter(TpLogFeed *self, unsigned levels, const char *search)
{
    g_autofree char *folded = g_utf8_casefold(search, -1);
    g_strfreev(self->search);
    self->search = g_strsplit(folded, " ", -1);
    self->levels = levels;
    show_from(self, 0, 0);
}

/* Keeping */

/* Each run of neighbours in one change, so that the list keeps its place and its rows. */
static void remove_shown(TpLogFeed *self, GHashTable *dropped)
{
    GListModel *shown = G_LIST_MODEL(self->shown);
    for (unsigned end = g_list_model_get_n_items(shown); end > 0;) {
        unsigned start = end;
        for (; start > 0; start--) {
            g_autoptr(TpLogLine) line = g_list_model_get_item(shown, start - 1);
            if (!g_hash_table_contains(dropped, line))
                break;
        }
        if (start < end)
            g_list_store_splice(self->shown, start, end - start, NULL, 0);
        end = MAX(start, 1) - 1;
    }
}

/* A tenth at a time. The newer half is safe, so that old errors cannot shut out all else. */
static void drop_old_lines(TpLogFeed *self)
{
    GPtrArray *lines = self->lines;
    unsigned excess = lines->len - TP_LOG_FEED_LINES * 9 / 10;
    g_autoptr(GHashTable) dropped = g_hash_table_new_full(NULL, NULL, g_object_unref, NULL);
    for (TpLogLevel level = 0; level <= TP_LOG_ERROR; level++) {
        for (unsigned i = 0; i < lines->len - TP_LOG_FEED_LINES / 2; i++) {
            if (g_hash_table_size(dropped) < excess && level_of(lines->pdata[i]) == level)
                g_hash_table_add(dropped, g_object_ref(lines->pdata[i]));
        }
    }
    self->lines = g_ptr_array_new_with_free_func(g_object_unref);
    for (unsigned i = 0; i < lines->len; i++) {
        TpLogLine *line = lines->pdata[i];
        if (!g_hash_table_contains(dropped, line))
            g_ptr_array_add(self->lines, g_object_ref(line));
        else if (g_hash_table_lookup(self->latest, line->likeness) == line)
            g_hash_table_remove(self->latest, line->likeness);
    }
    g_ptr_array_unref(lines);
    self->flushed = self->lines->len;
    remove_shown(self, dropped);
}

void tp_log_feed_flush(TpLogFeed *self)
{
    g_clear_handle_id(&self->timer, g_source_remove);
    GHashTableIter repeated;
    g_hash_table_iter_init(&repeated, self->repeated);
    for (void *line; g_hash_table_iter_next(&repeated, &line, NULL);)
        g_signal_emit_by_name(line, "changed");
    g_hash_table_remove_all(self->repeated);

    self->flooded = self->lines->len - self->flushed >= FLOOD_LINES;
    show_from(self, self->flushed, g_list_model_get_n_items(G_LIST_MODEL(self->shown)));
    if (self->lines->len > TP_LOG_FEED_LINES)
        drop_old_lines(self);
    memset(self->counts, 0, sizeof self->counts);
    for (unsigned i = 0; i < self->lines->len; i++) {
        const TpLogLine *line = self->lines->pdata[i];
        self->counts[level_of(line)] += line->outdated ? 0 : line->count;
    }
    g_signal_emit_by_name(self, "changed");
}

static void on_batch_due(void *self)
{
    TP_LOG_FEED(self)->timer = 0;
    tp_log_feed_flush(self);
}

static bool repeats(const TpLogFeed *self, const TpLogLine *line, const TpLogLine *earlier)
{
    return earlier && !earlier->outdated &&
           (earlier == self->lines->pdata[self->lines->len - 1] ||
            (earlier->frame > 0 && line->frame >= earlier->frame &&
             line->time - earlier->time <= FOLD_SECONDS));
}

void tp_log_feed_add(TpLogFeed *self, const char *text)
{
    g_autoptr(TpLogLine) line = tp_log_line_parse(text, self->project);
    TpLogLine *earlier = g_hash_table_lookup(self->latest, line->likeness);
    if (repeats(self, line, earlier)) {
        earlier->count++;
        earlier->time = line->time;
        earlier->frame = line->frame;
        g_hash_table_add(self->repeated, earlier);
    } else {
        g_hash_table_replace(self->latest, line->likeness, line);
        g_ptr_array_add(self->lines, g_steal_pointer(&line));
    }
    if (!self->timer)
        self->timer =
            g_timeout_add_once(self->flooded ? FLOOD_BATCH_MS : BATCH_MS, on_batch_due, self);
}

void tp_log_feed_clear(TpLogFeed *self)
{
    g_hash_table_remove_all(self->latest);
    g_hash_table_remove_all(self->repeated);
    g_ptr_array_set_size(self->lines, 0);
    show_from(self, 0, 0);
    tp_log_feed_flush(self);
}

/* The compiler's lines. The log is a history, but an error that has been mended should not look
 * like one that has not. */

static bool is_current_compiler_line(const TpLogLine *line)
{
    return line->is_compilers && !line->outdated;
}

bool tp_log_feed_has_compiler_lines(TpLogFeed *self)
{
    for (unsigned i = 0; i < self->lines->len; i++) {
        if (is_current_compiler_line(self->lines->pdata[i]))
            return true;
    }
    return false;
}

static void add_problems(GHashTable *places, JsonNode *problems)
{
    for (unsigned i = 0; i < tp_array_length(problems); i++) {
        JsonNode *problem = tp_array_item(problems, i);
        int64_t line = 1;
        tp_json_integer(tp_json_member(problem, "line"), 1, INT_MAX, &line, NULL);
        g_autofree char *message =
            tp_log_spell_out(tp_json_string(tp_json_member(problem, "message")) ?: "");
        g_hash_table_add(places,
                         g_strdup_printf("%s:%d:%.*s",
                                         tp_json_string(tp_json_member(problem, "file")) ?: "",
                                         (int)line, COMPARED_BYTES, message));
    }
}

void tp_log_feed_review(TpLogFeed *self, JsonNode *status)
{
    g_autoptr(GHashTable) problems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_problems(problems, tp_json_member(status, "errors"));
    add_problems(problems, tp_json_member(status, "warnings"));
    bool changed = false;
    for (unsigned i = self->lines->len; i-- > 0;) {
        TpLogLine *line = self->lines->pdata[i];
        if (!is_current_compiler_line(line))
            continue;
        g_autofree char *key =
            g_strdup_printf("%s:%u:%.*s", line->file, line->line, COMPARED_BYTES, line->message);
        if (g_hash_table_remove(problems, key))
            continue;
        line->outdated = true;
        g_hash_table_add(self->repeated, line);
        changed = true;
    }
    if (changed)
        tp_log_feed_flush(self);
}

/* Following */

static void stop(TpLogFeed *self)
{
    g_cancellable_cancel(self->reading);
    g_clear_object(&self->reading);
    if (self->tail)
        g_subprocess_send_signal(self->tail, SIGTERM);
    g_clear_object(&self->tail);
}

static void on_line(GObject *stream, GAsyncResult *result, void *data)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text =
        g_data_input_stream_read_line_finish(G_DATA_INPUT_STREAM(stream), result, NULL, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    TpLogFeed *self = data;
    tp_log_feed_add(self, text ?: "tephra-logd has stopped: the console gets no more messages");
    if (text)
        g_data_input_stream_read_line_async(G_DATA_INPUT_STREAM(stream), G_PRIORITY_DEFAULT_IDLE,
                                            self->reading, on_line, self);
    else
        stop(self);
}

void tp_log_feed_follow(TpLogFeed *self, const char *game, const char *project)
{
    if (self->tail && g_str_equal(game, self->game) && g_str_equal(project, self->project))
        return;
    stop(self);
    tp_log_feed_clear(self);
    g_free(self->game);
    g_free(self->project);
    self->game = g_strdup(game);
    self->project = g_strdup(project);

    const char *arguments[] = {"tephra-logd", "tail", "-f", "--json", "-n",
                               "2000",        "--",   game, NULL};
    TpSpawning spawning = {
        .flags = G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE,
        .tied = true,
    };
    g_autoptr(GError) error = NULL;
    self->tail = tp_spawn(arguments, &spawning, &error);
    if (!self->tail) {
        tp_log_feed_add(self, error->message);
        return;
    }
    self->reading = g_cancellable_new();
    g_autoptr(GDataInputStream) stream =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(self->tail));
    g_buffered_input_stream_set_buffer_size(G_BUFFERED_INPUT_STREAM(stream), 64 << 10);
    g_data_input_stream_read_line_async(stream, G_PRIORITY_DEFAULT_IDLE, self->reading, on_line,
                                        self);
}

GListModel *tp_log_feed_lines(TpLogFeed *self)
{
    return G_LIST_MODEL(self->shown);
}

uint64_t tp_log_feed_count(TpLogFeed *self, TpLogLevel level)
{
    return self->counts[level];
}

static void finalize(GObject *object)
{
    TpLogFeed *self = TP_LOG_FEED(object);
    stop(self);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_hash_table_unref(self->latest);
    g_hash_table_unref(self->repeated);
    g_ptr_array_unref(self->lines);
    g_object_unref(self->shown);
    g_strfreev(self->search);
    g_free(self->game);
    g_free(self->project);
    G_OBJECT_CLASS(tp_log_feed_parent_class)->finalize(object);
}

static void tp_log_feed_class_init(TpLogFeedClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("changed", TP_TYPE_LOG_FEED, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void tp_log_feed_init(TpLogFeed *self)
{
    self->lines = g_ptr_array_new_with_free_func(g_object_unref);
    self->latest = g_hash_table_new(g_str_hash, g_str_equal);
    self->repeated = g_hash_table_new(NULL, NULL);
    self->shown = g_list_store_new(TP_TYPE_LOG_LINE);
    self->levels = ~0u;
}

/* Lines are read at low priority and handed to the list a few times a second, so that a game that
 * floods its log cannot crowd out input and drawing. */
#include "log-feed.h"

#include "kit/fields/value-text.h"
#include "kit/spawn.h"

#include <signal.h>
#include <tephra/json.h>

#define MAX_LINES 5000
#define BATCH_MS 100

struct _TpLogFeed {
    GObject parent_instance;
    GListStore *lines;
    GPtrArray *batch; /* TpLogLine, not yet in `lines` */
    guint timer;
    GSubprocess *tail;
    GCancellable *reading;
};

G_DEFINE_FINAL_TYPE(TpLogLine, tp_log_line, G_TYPE_OBJECT)
G_DEFINE_FINAL_TYPE(TpLogFeed, tp_log_feed, G_TYPE_OBJECT)

/* Lines */

static void line_finalize(GObject *object)
{
    TpLogLine *line = TP_LOG_LINE(object);
    g_free(line->time);
    g_free(line->message);
    g_free(line->place);
    g_free(line->trace);
    G_OBJECT_CLASS(tp_log_line_parent_class)->finalize(object);
}

static void tp_log_line_class_init(TpLogLineClass *class)
{
    G_OBJECT_CLASS(class)->finalize = line_finalize;
}

static void tp_log_line_init(TpLogLine *self)
{
}

static const char *text_of(JsonNode *object, const char *name)
{
    const char *text = tp_json_string(tp_json_member(object, name));
    return text ? text : "";
}

static char *time_of_day(JsonNode *stamp)
{
    double seconds;
    if (!tp_json_number(stamp, &seconds, NULL) || seconds < 0 || seconds > 1e11)
        return g_strdup("");
    g_autoptr(GDateTime) local = g_date_time_new_from_unix_local((gint64)seconds);
    return local ? g_date_time_format(local, "%H:%M:%S") : g_strdup("");
}

static void read_trace(TpLogLine *line, JsonNode *calls)
{
    GString *trace = g_string_new(NULL);
    for (unsigned i = 0; i < tp_array_length(calls); i++) {
        JsonNode *call = tp_array_item(calls, i);
        const char *function = text_of(call, "function");
        const char *file = text_of(call, "file");
        int64_t number = 0;
        tp_json_integer(tp_json_member(call, "line"), 0, INT_MAX, &number, NULL);
        g_string_append_printf(trace, "%s%s", i > 0 ? "\n" : "", *function ? function : "?");
        if (*file)
            g_string_append_printf(trace, "  %s", file);
        if (!*file || number == 0)
            continue;
        g_string_append_printf(trace, ":%d", (int)number);
        if (!line->place) {
            g_autofree char *name = g_path_get_basename(file);
            line->place = g_strdup_printf("%s:%d", name, (int)number);
        }
    }
    line->trace = g_string_free(trace, FALSE);
    if (!line->place)
        line->place = g_strdup("");
}

TpLogLine *tp_log_line_parse(const char *text)
{
    g_autoptr(JsonNode) entry = tp_json_from_text(text, -1, NULL);
    TpLogLine *line = g_object_new(TP_TYPE_LOG_LINE, NULL);
    bool is_entry = tp_log_level_parse(text_of(entry, "level"), &line->level);
    if (!is_entry)
        line->level = TP_LOG_ERROR;
    line->message = g_utf8_make_valid(is_entry ? text_of(entry, "message") : text, -1);
    line->time = time_of_day(tp_json_member(entry, "time"));
    read_trace(line, tp_json_member(entry, "trace"));
    return line;
}

/* The feed */

static void hand_over(void *data)
{
    TpLogFeed *self = data;
    self->timer = 0;
    unsigned count = g_list_model_get_n_items(G_LIST_MODEL(self->lines));
    g_list_store_splice(self->lines, count, 0, self->batch->pdata, self->batch->len);
    count += self->batch->len;
    g_ptr_array_set_size(self->batch, 0);
    if (count > MAX_LINES)
        g_list_store_splice(self->lines, 0, count - MAX_LINES, NULL, 0);
}

static void add_line(TpLogFeed *self, const char *text)
{
    g_ptr_array_add(self->batch, tp_log_line_parse(text));
    if (!self->timer)
        self->timer = g_timeout_add_once(BATCH_MS, hand_over, self);
}

static void on_line(GObject *stream, GAsyncResult *result, void *data)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text =
        g_data_input_stream_read_line_finish(G_DATA_INPUT_STREAM(stream), result, NULL, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;
    TpLogFeed *self = data;
    add_line(self, text ? text : "tephra-logd has stopped: the console gets no more messages");
    if (text)
        g_data_input_stream_read_line_async(G_DATA_INPUT_STREAM(stream), G_PRIORITY_DEFAULT_IDLE,
                                            self->reading, on_line, self);
}

static void stop(TpLogFeed *self)
{
    g_cancellable_cancel(self->reading);
    g_clear_object(&self->reading);
    if (self->tail)
        g_subprocess_send_signal(self->tail, SIGTERM);
    g_clear_object(&self->tail);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_ptr_array_set_size(self->batch, 0);
}

void tp_log_feed_follow(TpLogFeed *self, const char *game)
{
    stop(self);
    tp_log_feed_clear(self);
    if (!game)
        return;

    const char *arguments[] = {"tephra-logd", "tail", "-f", "--json", "-n",
                               "500",         "--",   game, NULL};
    TpSpawning spawning = {
        .flags = G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE,
        .tied = true,
    };
    g_autoptr(GError) error = NULL;
    self->tail = tp_spawn(arguments, &spawning, &error);
    if (!self->tail) {
        add_line(self, error->message);
        return;
    }
    self->reading = g_cancellable_new();
    g_autoptr(GDataInputStream) stream =
        g_data_input_stream_new(g_subprocess_get_stdout_pipe(self->tail));
    g_data_input_stream_read_line_async(stream, G_PRIORITY_DEFAULT_IDLE, self->reading, on_line,
                                        self);
}

GListModel *tp_log_feed_lines(TpLogFeed *self)
{
    return G_LIST_MODEL(self->lines);
}

void tp_log_feed_clear(TpLogFeed *self)
{
    g_list_store_remove_all(self->lines);
}

static void finalize(GObject *object)
{
    TpLogFeed *self = TP_LOG_FEED(object);
    stop(self);
    g_ptr_array_unref(self->batch);
    g_object_unref(self->lines);
    G_OBJECT_CLASS(tp_log_feed_parent_class)->finalize(object);
}

static void tp_log_feed_class_init(TpLogFeedClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_log_feed_init(TpLogFeed *self)
{
    self->lines = g_list_store_new(TP_TYPE_LOG_LINE);
    self->batch = g_ptr_array_new_with_free_func(g_object_unref);
}

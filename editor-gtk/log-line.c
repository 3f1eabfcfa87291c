#include "log-line.h"

#include "kit/fields/value-text.h"

#include <tephra/json.h>
#include <tephra/log-text.h>

#define KEPT_TRACES 512

G_DEFINE_FINAL_TYPE(TpLogLine, tp_log_line, G_TYPE_OBJECT)

static void call_clear(void *data)
{
    g_free(((TpLogCall *)data)->function);
    g_free(((TpLogCall *)data)->file);
}

static void finalize(GObject *object)
{
    TpLogLine *line = TP_LOG_LINE(object);
    char *texts[] = {line->message, line->entity_id, line->entity_name, line->file, line->likeness};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_array_unref(line->trace);
    G_OBJECT_CLASS(tp_log_line_parent_class)->finalize(object);
}

static void tp_log_line_class_init(TpLogLineClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    g_signal_new("changed", TP_TYPE_LOG_LINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                 0);
}

static void tp_log_line_init(TpLogLine *self)
{
    self->count = 1;
}

const char *tp_path_in_project(const char *file, const char *project)
{
    bool inside = project && g_str_has_prefix(file, project) && file[strlen(project)] == '/';
    return inside ? file + strlen(project) + 1 : NULL;
}

static const char *text_of(JsonNode *object, const char *name)
{
    return tp_json_string(tp_json_member(object, name)) ?: "";
}

static GArray *parse_trace(const char *text)
{
    g_autoptr(JsonNode) calls = tp_json_from_text(text, -1, NULL);
    GArray *trace = g_array_new(false, false, sizeof(TpLogCall));
    g_array_set_clear_func(trace, call_clear);
    for (unsigned i = 0; i < tp_array_length(calls); i++) {
        JsonNode *node = tp_array_item(calls, i);
        const char *function = text_of(node, "function");
        const char *file = text_of(node, "file");
        int64_t number = 0;
        /* A relative path is from the machine that built a system library. */
        if (g_path_is_absolute(file))
            tp_json_integer(tp_json_member(node, "line"), 0, INT_MAX, &number, NULL);
        TpLogCall call = {g_strdup(*function ? function : "?"), g_strdup(file), number};
        g_array_append_val(trace, call);
    }
    return trace;
}

/* A game logs from few places, so lines share their traces. */
static GArray *find_trace(const char *text)
{
    static GHashTable *traces;
    traces = traces
                 ?: g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                          (GDestroyNotify)g_array_unref);
    GArray *trace = g_hash_table_lookup(traces, text);
    if (!trace) {
        if (g_hash_table_size(traces) == KEPT_TRACES)
            g_hash_table_remove_all(traces);
        trace = parse_trace(text);
        g_hash_table_insert(traces, g_strdup(text), trace);
    }
    return g_array_ref(trace);
}

static void choose_place(TpLogLine *line, const char *project)
{
    const TpLogCall *place = NULL;
    for (unsigned i = 0; i < line->trace->len; i++) {
        const TpLogCall *call = &g_array_index(line->trace, TpLogCall, i);
        if (call->line > 0 && (!place || (tp_path_in_project(call->file, project) &&
                                          !tp_path_in_project(place->file, project))))
            place = call;
    }
    line->file = g_strdup(place ? place->file : "");
    line->line = place ? place->line : 0;
}

/* Returns the rest of the message. */
static const char *read_place(TpLogLine *line, const char *message)
{
    static GRegex *pattern;
    pattern =
        pattern
            ?: g_regex_new("^([^:\\n]*\\.\\w+):(\\d{1,9})(?::\\d+)?: (?:(?:warning|error): )?", 0,
                           0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, message, 0, &match))
        return message;
    g_autofree char *number = g_match_info_fetch(match, 2);
    g_free(line->file);
    line->file = g_match_info_fetch(match, 1);
    line->line = g_ascii_strtoull(number, NULL, 10);
    line->is_about_file = true;
    int end;
    g_match_info_fetch_pos(match, 0, NULL, &end);
    return message + end;
}

/* Line breaks stay, since a window has room for them. */
static char *spelt_out(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **each = lines; *each; each++) {
        g_autofree char *raw = *each;
        *each = tp_log_spell_out(raw);
    }
    return g_strchomp(g_strjoinv("\n", lines));
}

TpLogLine *tp_log_line_parse(const char *text, const char *project)
{
    g_autofree char *trace = NULL;
    g_autoptr(JsonNode) entry = tp_log_parse_entry(text, strlen(text), &trace);
    TpLogLine *line = g_object_new(TP_TYPE_LOG_LINE, NULL);
    bool is_entry = tp_log_level_parse(text_of(entry, "level"), &line->level);
    if (!is_entry)
        line->level = g_str_has_prefix(text, "warning: ") ? TP_LOG_WARNING : TP_LOG_ERROR;
    tp_json_number(tp_json_member(entry, "time"), &line->time, NULL);
    tp_json_unsigned(tp_json_member(entry, "frame"), &line->frame, NULL);
    line->entity_id = g_strdup(text_of(entry, "entityId"));
    line->entity_name = tp_log_spell_out(text_of(entry, "entityName"));
    line->trace = find_trace(trace ?: "[]");
    choose_place(line, project);
    bool is_from_script = tp_path_in_project(line->file, project) != NULL;
    g_autofree char *message = spelt_out(is_entry ? text_of(entry, "message") : text);
    line->message = g_strdup(read_place(line, message));
    line->is_compilers = line->is_about_file && !is_from_script &&
                         (g_str_has_suffix(line->file, ".c") || g_str_has_suffix(line->file, ".h"));
    line->expanded = line->level == TP_LOG_FATAL;
    line->likeness = g_strdup_printf("%d %s %s:%u %s", line->level, text_of(entry, "entity"),
                                     line->file, line->line, line->message);
    return line;
}

bool tp_log_line_matches(const TpLogLine *line, char *const *search)
{
    if (!search || !*search)
        return true;
    const char *name = strrchr(line->file, '/');
    g_autofree char *text = g_strjoin(" ", line->message, line->entity_name,
                                      name && !line->is_about_file ? name : line->file, NULL);
    g_autofree char *folded = g_utf8_casefold(text, -1);
    for (; *search; search++) {
        if (!strstr(folded, *search))
            return false;
    }
    return true;
}

char *tp_log_line_time(const TpLogLine *line)
{
    g_autoptr(GDateTime) local = line->time > 0 && line->time < 1e11
                                     ? g_date_time_new_from_unix_local((gint64)line->time)
                                     : NULL;
    return local ? g_date_time_format(local, "%H:%M:%S") : g_strdup("");
}

void tp_log_line_write(const TpLogLine *line, GString *out)
{
    g_autofree char *time = tp_log_line_time(line);
    g_string_append_printf(out, "%s %s: ", time, tp_log_level_name(line->level));
    if (line->is_about_file)
        g_string_append_printf(out, "%s:%u: ", line->file, line->line);
    if (*line->entity_id)
        g_string_append_printf(out, "[%s] ",
                               *line->entity_name ? line->entity_name : line->entity_id);
    g_string_append(out, line->message);
    if (line->count > 1)
        g_string_append_printf(out, " (%u times)", line->count);
    for (guint i = 0; line->expanded && i < line->trace->len; i++) {
        const TpLogCall *call = &g_array_index(line->trace, TpLogCall, i);
        g_string_append_printf(out, "\n    at %s", call->function);
        if (call->line)
            g_string_append_printf(out, " (%s:%u)", call->file, call->line);
    }
    g_string_append_c(out, '\n');
}

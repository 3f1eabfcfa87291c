#include "entry.h"

#include <inttypes.h>
#include <tephra/json.h>
#include <tephra/log-text.h>

/* The end of the year 9999, beyond which there are no dates to show. */
#define LAST_TIME 253402300799.0

void tp_entry_write(GString *out, TpLogRecord *record, TpResolver *resolver, TpNamer *namer)
{
    int64_t time = MAX(record->time, 0);
    g_string_append_printf(out,
                           "{\"time\": %" PRId64 ".%06" PRId64 ", \"frame\": %" PRIu64
                           ", \"level\": \"%s\", \"message\": ",
                           time / G_USEC_PER_SEC, time % G_USEC_PER_SEC, record->frame,
                           tp_log_level_name(record->level));
    tp_json_write_string(out, tp_log_record_text(record));
    /* As a string, because many readers of JSON keep only 53 bits of a number. */
    if (record->entity)
        g_string_append_printf(out, ", \"entity\": \"%" PRIu64 "\"", record->entity);
    const char *id, *name;
    if (record->entity && tp_namer_find(namer, record, &id, &name)) {
        tp_json_write_key(out, "entityId");
        tp_json_write_string(out, id);
        tp_json_write_key(out, "entityName");
        tp_json_write_string(out, name);
    }
    g_string_append(out, ", \"trace\": [");
    for (unsigned i = 0; i < record->depth; i++) {
        g_string_append(out, i ? ", " : "");
        g_string_append(out, tp_resolver_frames(resolver, record->body[i]));
    }
    g_string_append(out, "]}\n");
}

static const char *text_of(JsonNode *object, const char *name)
{
    const char *text = tp_json_string(tp_json_member(object, name));
    return text ? text : "";
}

static int64_t count_of(JsonNode *object, const char *name)
{
    int64_t number;
    return tp_json_integer(tp_json_member(object, name), 0, INT64_MAX, &number, NULL) ? number : 0;
}

bool tp_entry_parse(TpEntry *entry, const char *line, size_t length)
{
    char *trace = NULL;
    JsonNode *root = tp_log_parse_entry(line, length, &trace);
    *entry = (TpEntry){root, .frame = count_of(root, "frame"), .message = text_of(root, "message"),
                       .trace = trace};
    return tp_json_number(tp_json_member(root, "time"), &entry->time, NULL) && entry->time >= 0 &&
           entry->time < LAST_TIME && tp_log_level_parse(text_of(root, "level"), &entry->level);
}

void tp_entry_clear(TpEntry *entry)
{
    g_clear_pointer(&entry->root, json_node_unref);
    g_clear_pointer(&entry->trace, g_free);
}

bool tp_entry_repeats(const TpEntry *entry, const TpEntry *earlier)
{
    return entry->level == earlier->level && g_strcmp0(entry->game, earlier->game) == 0 &&
           g_str_equal(entry->message, earlier->message) &&
           g_str_equal(text_of(entry->root, "entity"), text_of(earlier->root, "entity")) &&
           g_str_equal(entry->trace, earlier->trace);
}

void tp_append_escaped(GString *out, const char *text)
{
    g_autofree char *safe = tp_log_spell_out(text);
    g_string_append(out, safe);
}

/* JSON lets DEL and the controls U+0080 to U+009F stand as they are, but terminals obey some. */
static void format_json(GString *out, const TpEntry *entry)
{
    if (entry->game)
        json_object_set_string_member(json_node_get_object(entry->root), "game", entry->game);
    g_autoptr(GString) line = g_string_new(NULL);
    tp_json_write(line, entry->root);
    g_string_truncate(line, line->len - 1);
    g_string_append_printf(line, ", \"trace\": %s}", entry->trace);
    const char *plain = line->str;
    for (const char *next = plain; *next; next = g_utf8_next_char(next)) {
        gunichar character = (guchar)*next < 0x80 ? (gunichar)*next : g_utf8_get_char(next);
        if (character < 0x7f || character > 0x9f)
            continue;
        g_string_append_len(out, plain, next - plain);
        g_string_append_printf(out, "\\u%04x", character);
        plain = g_utf8_next_char(next);
    }
    g_string_append(out, plain);
    g_string_append_c(out, '\n');
}

static void format_time(GString *out, double seconds)
{
    int64_t milliseconds = (int64_t)(seconds * 1000);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(milliseconds / 1000);
    g_autofree char *text = time ? g_date_time_format(time, "%T") : NULL;
    g_string_append_printf(out, "%s.%03d", text ? text : "", (int)(milliseconds % 1000));
}

static void format_entity(GString *out, JsonNode *entry)
{
    const char *handle = text_of(entry, "entity");
    const char *id = text_of(entry, "entityId");
    const char *name = text_of(entry, "entityName");
    if (!*handle)
        return;
    g_autofree char *label = *name ? g_strdup_printf(", %s (%s)", name, id)
                                   : g_strdup_printf(", entity %s", *id ? id : handle);
    tp_append_escaped(out, label);
}

static void format_repeats(GString *out, size_t count)
{
    if (count > 1)
        g_string_append_printf(out, " (%zu times)", count);
}

static void format_frame(GString *out, JsonNode *frame)
{
    const char *file = text_of(frame, "file");
    g_string_append(out, "    at ");
    tp_append_escaped(out, text_of(frame, "function"));
    if (*file) {
        g_string_append(out, " (");
        tp_append_escaped(out, file);
        g_string_append_printf(out, ":%" PRId64 ")", count_of(frame, "line"));
    }
}

static void format_trace(GString *out, const char *text)
{
    g_autoptr(JsonNode) node = tp_json_from_text(text, -1, NULL);
    if (!node || !JSON_NODE_HOLDS_ARRAY(node))
        return;
    JsonArray *trace = json_node_get_array(node);
    for (unsigned i = 0, length = json_array_get_length(trace), next; i < length; i = next) {
        JsonNode *frame = json_array_get_element(trace, i);
        next = i + 1;
        while (next < length && json_node_equal(frame, json_array_get_element(trace, next)))
            next++;
        format_frame(out, frame);
        format_repeats(out, next - i);
        g_string_append_c(out, '\n');
    }
}

void tp_entry_format(GString *out, const TpEntry *entry, TpEntryStyle style)
{
    static const char *const colours[] = {
        [TP_LOG_DEBUG] = "\033[2m",  [TP_LOG_INFO] = "\033[90m",    [TP_LOG_WARNING] = "\033[33m",
        [TP_LOG_ERROR] = "\033[31m", [TP_LOG_FATAL] = "\033[1;31m",
    };
    if (style.json) {
        format_json(out, entry);
        return;
    }
    g_string_append(out, style.colour ? colours[entry->level] : "");
    format_time(out, entry->time);
    g_string_append_printf(out, " %-7s [", tp_log_level_name(entry->level));
    if (entry->game) {
        tp_append_escaped(out, entry->game);
        g_string_append(out, ", ");
    }
    g_string_append_printf(out, "frame %" PRId64, entry->frame);
    format_entity(out, entry->root);
    g_string_append(out, "] ");
    tp_append_escaped(out, entry->message);
    format_repeats(out, entry->repeats);
    g_string_append(out, style.colour ? "\033[0m\n" : "\n");
    if (style.traces || entry->level == TP_LOG_FATAL)
        format_trace(out, entry->trace);
}

/* What is made of a profile's frames: the table, and the Chrome trace. */
#include <inttypes.h>
#include <math.h>
#include <tephra/json.h>
#include <tephra/profiler.h>

#define MILLISECOND 1e6

static void name_clear(void *data)
{
    g_free(((TpZoneName *)data)->name);
    g_free(((TpZoneName *)data)->file);
}

static void frame_free(void *data)
{
    g_array_unref(((TpProfileFrame *)data)->records);
    g_free(data);
}

TpProfile *tp_profile_new(void)
{
    TpProfile *profile = g_new(TpProfile, 1);
    profile->names = g_array_new(false, false, sizeof(TpZoneName));
    g_array_set_clear_func(profile->names, name_clear);
    profile->frames = g_ptr_array_new_with_free_func(frame_free);
    return profile;
}

TpProfile *tp_profile_copy(const TpProfile *profile)
{
    TpProfile *copy = tp_profile_new();
    for (guint id = 0; id < profile->names->len; id++) {
        TpZoneName name = *tp_profile_name(profile, id);
        name.name = g_strdup(name.name);
        name.file = g_strdup(name.file);
        g_array_append_val(copy->names, name);
    }
    for (guint i = 0; i < profile->frames->len; i++) {
        TpProfileFrame *frame = g_memdup2(profile->frames->pdata[i], sizeof *frame);
        frame->records = g_array_copy(frame->records);
        g_ptr_array_add(copy->frames, frame);
    }
    return copy;
}

void tp_profile_free(TpProfile *profile)
{
    g_array_unref(profile->names);
    g_ptr_array_unref(profile->frames);
    g_free(profile);
}

const char *tp_zone_kind_name(TpZoneKind kind)
{
    static const char *const names[] = {"stage",   "system", "script", "function",
                                        "command", "gpu",    "counter"};
    G_STATIC_ASSERT(G_N_ELEMENTS(names) == TP_ZONE_COUNTER + 1);
    return names[kind];
}

double tp_profile_counter(const TpProfileFrame *frame, TpZoneId id)
{
    for (guint i = frame->records->len; i-- > 0;) {
        const TpZoneRecord *record = &g_array_index(frame->records, TpZoneRecord, i);
        if (record->id == id && record->thread == TP_PROFILE_COUNTERS)
            return record->value;
    }
    return NAN;
}

/* The table */

TpProfileTimes tp_profile_times(const TpProfile *profile, unsigned first, unsigned count)
{
    TpProfileTimes times = {0};
    for (unsigned i = first; i < first + count; i++) {
        const TpProfileFrame *frame = tp_profile_frame(profile, i);
        times.cpu += (double)frame->cpu / MILLISECOND / count;
        times.gpu += (double)frame->gpu / MILLISECOND / count;
        times.worst = MAX(times.worst, (double)frame->cpu / MILLISECOND);
    }
    return times;
}

static int compare_rows(const void *a, const void *b)
{
    const TpProfileRow *one = a;
    const TpProfileRow *other = b;
    return (one->self < other->self) - (one->self > other->self) ?: one->id - other->id;
}

GArray *tp_profile_table(const TpProfile *profile, unsigned first, unsigned count)
{
    unsigned name_count = profile->names->len;
    g_autofree TpProfileRow *sums = g_new0(TpProfileRow, name_count);
    g_autofree int64_t *in_frame = g_new0(int64_t, name_count);
    for (unsigned i = first; i < first + count; i++) {
        const GArray *records = tp_profile_frame(profile, i)->records;
        for (guint j = 0; j < records->len; j++) {
            const TpZoneRecord *record = &g_array_index(records, TpZoneRecord, j);
            if (record->thread == TP_PROFILE_COUNTERS)
                continue;
            TpProfileRow *sum = &sums[record->id];
            int64_t duration = record->recursive ? 0 : record->duration;
            in_frame[record->id] += duration;
            sum->calls += record->calls;
            sum->total += (double)duration;
            sum->self += (double)record->self;
            sum->worst = MAX(sum->worst, (double)in_frame[record->id]);
        }
        for (guint j = 0; j < records->len; j++)
            in_frame[g_array_index(records, TpZoneRecord, j).id] = 0;
    }

    GArray *rows = g_array_new(false, false, sizeof(TpProfileRow));
    for (unsigned id = 0; id < name_count; id++) {
        const TpProfileRow *sum = &sums[id];
        if (sum->calls == 0)
            continue;
        TpProfileRow row = {id, sum->calls / count, sum->total / count / MILLISECOND,
                            sum->self / count / MILLISECOND, sum->worst / MILLISECOND};
        g_array_append_val(rows, row);
    }
    g_array_sort(rows, compare_rows);
    return rows;
}

/* To the nanosecond, for milliseconds. */
static void write_number(GString *out, const char *key, double number)
{
    tp_json_write_key(out, key);
    tp_json_write_double(out, round(number * 1e6) / 1e6);
}

static void write_row(GString *out, const TpProfile *profile, const TpProfileRow *row)
{
    const TpZoneName *name = tp_profile_name(profile, row->id);
    g_string_append(out, "{\"name\": ");
    tp_json_write_string(out, name->name);
    g_string_append_printf(out, ", \"kind\": \"%s\"", tp_zone_kind_name(name->kind));
    write_number(out, "calls", row->calls);
    write_number(out, "total", row->total);
    write_number(out, "self", row->self);
    write_number(out, "worst", row->worst);
    g_string_append(out, ", \"file\": ");
    tp_json_write_string(out, name->file);
    g_string_append_printf(out, ", \"line\": %u}", name->line);
}

static void write_counters(GString *out, const TpProfile *profile, const TpProfileFrame *frame)
{
    for (guint i = 0; i < frame->records->len; i++) {
        const TpZoneRecord *record = &g_array_index(frame->records, TpZoneRecord, i);
        if (record->thread != TP_PROFILE_COUNTERS)
            continue;
        tp_json_write_key(out, tp_profile_name(profile, record->id)->name);
        tp_json_write_double(out, record->value);
    }
}

void tp_profile_write_table(const TpProfile *profile, unsigned first, unsigned count, GString *out)
{
    TpProfileTimes times = tp_profile_times(profile, first, count);
    g_string_append_printf(out, "{\"frames\": %u", count);
    write_number(out, "cpu", times.cpu);
    write_number(out, "gpu", times.gpu);
    write_number(out, "worst", times.worst);
    g_string_append(out, ", \"counters\": {");
    if (count > 0)
        write_counters(out, profile, tp_profile_frame(profile, first + count - 1));
    g_string_append(out, "}, \"zones\": [");
    g_autoptr(GArray) rows = tp_profile_table(profile, first, count);
    for (guint i = 0; i < rows->len; i++) {
        g_string_append(out, i ? ", " : "");
        write_row(out, profile, &g_array_index(rows, TpProfileRow, i));
    }
    g_string_append(out, "]}");
}

/* The trace. Its times are microseconds from the first frame's start. */

static void write_time(GString *out, const char *key, int64_t nanoseconds)
{
    nanoseconds = MAX(nanoseconds, 0);
    g_string_append_printf(out, ",\"%s\":%" PRId64 ".%03d", key, nanoseconds / 1000,
                           (int)(nanoseconds % 1000));
}

/* Leaves the object open. Thread 0 means the idle task to a viewer, hence the 1. */
static void begin_event(GString *out, char phase, const char *name, unsigned thread, int64_t time)
{
    g_string_append_printf(out, ",\n{\"ph\":\"%c\",\"pid\":1,\"tid\":%u,\"name\":", phase,
                           thread + 1);
    tp_json_write_string(out, name);
    write_time(out, "ts", time);
}

/* Its calls are scattered, so it need not nest with its neighbours, and only an asynchronous event
 * may overlap others. */
static void write_sum(GString *out, const TpZoneName *name, const TpZoneRecord *record,
                      int64_t start)
{
    unsigned id = record->thread * TP_PROFILE_MAX_NAMES + record->id;
    for (int i = 0; i < 2; i++) {
        begin_event(out, "be"[i], name -> name, record -> thread, start + i * record -> duration);
        g_string_append_printf(out, ",\"cat\":\"%s\",\"id\":%u,\"args\":{\"calls\":%u}}",
                               tp_zone_kind_name(name->kind), id, record->calls);
    }
}

static void write_record(GString *out, const TpZoneName *name, const TpZoneRecord *record,
                         int64_t start)
{
    if (record->thread == TP_PROFILE_COUNTERS) {
        begin_event(out, 'C', name->name, 0, start);
        g_string_append(out, ",\"args\":{\"value\":");
        tp_json_write_double(out, record->value);
        g_string_append(out, "}}");
    } else if (record->calls > 1) {
        write_sum(out, name, record, start);
    } else {
        begin_event(out, 'X', name->name, record->thread, start);
        write_time(out, "dur", record->duration);
        g_string_append_printf(out, ",\"cat\":\"%s\"}", tp_zone_kind_name(name->kind));
    }
}

static char *thread_name(unsigned thread)
{
    if (thread == 0 || thread == TP_PROFILE_GPU)
        return g_strdup(thread == 0 ? "Main thread" : "GPU");
    return g_strdup_printf("Worker %u", thread);
}

static void write_thread_name(GString *out, unsigned thread, const char *name)
{
    begin_event(out, 'M', "thread_name", thread, 0);
    g_string_append_printf(out, ",\"args\":{\"name\":\"%s\"}}", name);
}

void tp_profile_write_trace(const TpProfile *profile, unsigned first, unsigned count,
                            const char *game, GString *out)
{
    g_string_append(out, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
                         "{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":");
    tp_json_write_string(out, game);
    g_string_append(out, "}}");
    const unsigned frames_track = TP_PROFILE_COUNTERS;
    write_thread_name(out, frames_track, "Frames");
    bool named[TP_PROFILE_COUNTERS + 1] = {[TP_PROFILE_COUNTERS] = true};
    for (unsigned i = first; i < first + count; i++) {
        int64_t origin = tp_profile_frame(profile, first)->start;
        const TpProfileFrame *frame = tp_profile_frame(profile, i);
        begin_event(out, 'X', "frame", frames_track, frame->start - origin);
        write_time(out, "dur", frame->end - frame->start);
        g_string_append_printf(out, ",\"cat\":\"frame\",\"args\":{\"step\":%" PRIu64 "}}",
                               frame->step);
        for (guint j = 0; j < frame->records->len; j++) {
            const TpZoneRecord *record = &g_array_index(frame->records, TpZoneRecord, j);
            if (!named[record->thread]) {
                g_autofree char *name = thread_name(record->thread);
                write_thread_name(out, record->thread, name);
                named[record->thread] = true;
            }
            /* A worker's zone may have begun before the first frame. */
            if (record->start >= origin)
                write_record(out, tp_profile_name(profile, record->id), record,
                             record->start - origin);
        }
    }
    g_string_append(out, "\n]}\n");
}

/* A tool's copy of the profile ring. It checks all that it copies, and keeps the frames when the
 * game has gone. */
#include "ring.h"

#include <math.h>
#include <sys/mman.h>

/* About 18 minutes, so that no sum of durations overflows. */
#define MAX_DURATION (INT64_C(1) << 40)

struct TpProfileReader {
    const TpProfileRing *ring;
    uint64_t next; /* the ring's first frame that has not been looked at */
    TpProfile *profile;
};

TpProfileReader *tp_profile_reader_new(int fd, GError **error)
{
    const TpProfileRing *ring = tp_shared_map_read_only(&tp_profile_ring_kind, fd, error);
    if (!ring)
        return NULL;
    TpProfileReader *reader = g_new0(TpProfileReader, 1);
    reader->ring = ring;
    reader->profile = tp_profile_new();
    return reader;
}

void tp_profile_reader_free(TpProfileReader *reader)
{
    munmap((void *)reader->ring, sizeof *reader->ring);
    tp_profile_free(reader->profile);
    g_free(reader);
}

static char *copy_text(const char *text, size_t room)
{
    return g_utf8_make_valid(text, (gssize)strnlen(text, room));
}

static void read_names(TpProfileReader *reader)
{
    GArray *names = reader->profile->names;
    uint32_t count = reader->ring->name_count;
    for (unsigned id = 0; id < MIN(count, TP_PROFILE_MAX_NAMES); id++) {
        const TpSharedZoneName *shared = &reader->ring->names[id];
        if (id == names->len) {
            TpZoneName name = {.kind = shared->kind,
                               .name = copy_text(shared->name, sizeof shared->name),
                               .file = copy_text(shared->file, sizeof shared->file)};
            name.kind = MIN(name.kind, TP_ZONE_COUNTER);
            g_array_append_val(names, name);
        }
        g_array_index(names, TpZoneName, id).line = shared->line;
    }
}

static bool is_time(int64_t time)
{
    return time >= 0 && time < INT64_MAX / 2;
}

static bool makes_sense(const TpProfile *profile, const TpZoneRecord *record)
{
    if (record->id >= profile->names->len || !is_time(record->start))
        return false;
    if (record->thread == TP_PROFILE_COUNTERS)
        return isfinite(record->value);
    return record->duration >= 0 && record->duration < MAX_DURATION && record->self >= 0 &&
           record->self < MAX_DURATION && record->depth < TP_PROFILE_MAX_DEPTH;
}

/* The device finishes a frame's work some frames later. */
static TpProfileFrame *frame_holding(const TpProfile *profile, int64_t time)
{
    for (guint i = profile->frames->len; i-- > 0;) {
        TpProfileFrame *frame = profile->frames->pdata[i];
        if (frame->start <= time)
            return frame;
    }
    return NULL;
}

static void add_record(TpProfile *profile, TpProfileFrame *frame, const TpZoneRecord *record)
{
    if (record->thread == TP_PROFILE_GPU)
        frame = frame_holding(profile, record->start);
    if (!frame)
        return;
    g_array_append_vals(frame->records, record, 1);
    if (record->thread == TP_PROFILE_GPU)
        frame->gpu += record->duration;
    if (record->thread != 0)
        return;
    TpZoneKind kind = tp_profile_name(profile, record->id)->kind;
    frame->cpu += record->self;
    frame->cpu_by_kind[kind < TP_ZONE_GPU ? kind : TP_ZONE_FUNCTION] += record->self;
}

static void read_frame(TpProfileReader *reader, uint64_t number, GArray *records)
{
    const TpProfileRing *ring = reader->ring;
    TpSharedProfileFrame shared = ring->frames[number % TP_PROFILE_FRAMES];
    if (shared.record_count > TP_PROFILE_RECORDS)
        return;
    g_array_set_size(records, shared.record_count);
    for (guint i = 0; i < records->len; i++)
        g_array_index(records, TpZoneRecord, i) =
            ring->records[(shared.first_record + i) % TP_PROFILE_RECORDS];
    atomic_thread_fence(memory_order_acquire);
    if (ring->frames_begun - number > TP_PROFILE_FRAMES ||
        ring->records_begun - shared.first_record > TP_PROFILE_RECORDS || !is_time(shared.start) ||
        !is_time(shared.end))
        return;

    TpProfile *profile = reader->profile;
    TpProfileFrame *frame = g_new(TpProfileFrame, 1);
    *frame = (TpProfileFrame){number, shared.step, shared.start, MAX(shared.start, shared.end)};
    frame->records = g_array_sized_new(false, false, sizeof(TpZoneRecord), records->len);
    g_ptr_array_add(profile->frames, frame);
    for (guint i = 0; i < records->len; i++) {
        if (makes_sense(profile, &g_array_index(records, TpZoneRecord, i)))
            add_record(profile, frame, &g_array_index(records, TpZoneRecord, i));
    }
}

/* A tool keeps no more than the game does. */
static void forget_old_frames(GPtrArray *frames)
{
    guint kept = 0;
    for (size_t records = 0; kept < MIN(frames->len, TP_PROFILE_FRAMES); kept++) {
        records += ((TpProfileFrame *)frames->pdata[frames->len - 1 - kept])->records->len;
        if (records > TP_PROFILE_RECORDS)
            break;
    }
    g_ptr_array_remove_range(frames, 0, frames->len - kept);
}

bool tp_profile_reader_update(TpProfileReader *reader)
{
    uint64_t done = reader->ring->frames_done;
    if (done == reader->next)
        return false;
    read_names(reader);
    g_autoptr(GArray) records = g_array_new(false, false, sizeof(TpZoneRecord));
    for (uint64_t left = MIN(done - reader->next, TP_PROFILE_FRAMES); left > 0; left--)
        read_frame(reader, done - left, records);
    reader->next = done;
    forget_old_frames(reader->profile->frames);
    return true;
}

const TpProfile *tp_profile_reader_profile(const TpProfileReader *reader)
{
    return reader->profile;
}

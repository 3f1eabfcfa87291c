#include <tephra/animation-files.h>

#include <tephra/ease.h>

G_STATIC_ASSERT(TP_KEY_STEP == TP_EASE_ELASTIC + 1);

#define TIME_FIELD(member, ...) \
    TP_FIELD(member, .min = 0, .max = TP_MAX_CLIP_SECONDS, .unit = "s", __VA_ARGS__)

TP_SETTINGS(TpClipFrame, TP_FIELD(rect, .min = 0, .unit = "px"),
            TP_FIELD(seconds, .initial = 0.1, .min = TP_MIN_CLIP_SECONDS,
                     .max = TP_MAX_CLIP_SECONDS, .unit = "s"),
            TP_FIELD(size, .unit = "px"), TP_FIELD(pivot));
TP_SETTINGS(TpClipKey, TIME_FIELD(time),
            TP_FIELD(ease, .choices = TP_EASE_NAMES "|step", .help = "The way to the next key"));
TP_SETTINGS(TpClipTrack, TP_FIELD(field), TP_FIELD(target));
TP_SETTINGS(TpClipEvent, TIME_FIELD(time), TP_FIELD(name), TP_FIELD(number), TP_FIELD(text));
TP_SETTINGS(TpClip, TP_FIELD(mode, .choices = "once|loop|pingPong"),
            TP_FIELD(reversed, .help = "It starts from the end"),
            TIME_FIELD(length, .help = "With 0, it ends with its last frame, key or event"),
            TP_FIELD(texture, .asset = "texture", .help = "With none, the Sprite keeps its own"));

const TpItemSchema tp_clip_frame_schema = {TP_TYPE(TpClipFrame), "a frame", "rect"};
const TpItemSchema tp_clip_key_schema = {TP_TYPE(TpClipKey), "a key", "value",
                                         offsetof(TpClipKey, value)};
const TpItemSchema tp_clip_event_schema = {TP_TYPE(TpClipEvent), "an event", "name"};
const TpItemSchema tp_clip_track_schema = {
    TP_TYPE(TpClipTrack),
    "a track",
    "field",
    .lists = {{"keys", offsetof(TpClipTrack, keys), &tp_clip_key_schema, TP_MAX_CLIP_ITEMS}},
};
const TpItemSchema tp_clip_schema = {
    TP_TYPE(TpClip),
    "a clip",
    .is_file = true,
    .lists = {{"frames", offsetof(TpClip, frames), &tp_clip_frame_schema, TP_MAX_CLIP_ITEMS},
              {"tracks", offsetof(TpClip, tracks), &tp_clip_track_schema, TP_MAX_TRACKS},
              {"events", offsetof(TpClip, events), &tp_clip_event_schema, TP_MAX_CLIP_ITEMS}},
};

G_STATIC_ASSERT(offsetof(TpClipKey, time) == offsetof(TpClipEvent, time));

/* Of a key or an event. */
static double time_of(const void *item)
{
    return *(const double *)((const char *)item + offsetof(TpClipKey, time));
}

static int compare_times(const void *first, const void *second)
{
    double times[] = {time_of(*(void *const *)first), time_of(*(void *const *)second)};
    return (times[0] > times[1]) - (times[0] < times[1]);
}

static double last_time(const GPtrArray *items)
{
    return items->len ? time_of(items->pdata[items->len - 1]) : 0;
}

void tp_clip_sort(TpClip *clip)
{
    for (guint i = 0; i < clip->tracks->len; i++)
        g_ptr_array_sort(((TpClipTrack *)clip->tracks->pdata[i])->keys, compare_times);
    g_ptr_array_sort(clip->events, compare_times);
}

double tp_clip_length(const TpClip *clip)
{
    double length = 0;
    for (guint i = 0; i < clip->frames->len; i++)
        length += ((const TpClipFrame *)clip->frames->pdata[i])->seconds;
    for (guint i = 0; i < clip->tracks->len; i++)
        length = fmax(length, last_time(((const TpClipTrack *)clip->tracks->pdata[i])->keys));
    length = clip->length > 0 ? clip->length : fmax(length, last_time(clip->events));
    return fmax(length, TP_MIN_CLIP_SECONDS);
}

TpClip *tp_clip_read(TpJson *json, TpDiagnostics *diagnostics)
{
    const TpReading reading = {diagnostics, json};
    JsonNode *root = tp_json_root(json);
    if (tp_json_member(root, "states") || tp_json_member(root, "meta")) {
        tp_reading_fail(&reading, root, "expected a clip, not %s",
                        tp_json_member(root, "states")
                            ? "an animator"
                            : "a sprite sheet; `tephra import` makes clips of one");
        return NULL;
    }
    TpClip *clip = tp_item_read(&reading, &tp_clip_schema, root);
    if (!clip)
        return NULL;

    tp_clip_sort(clip);
    for (guint i = 0; clip->length > 0 && i < clip->events->len; i++) {
        const TpClipEvent *event = clip->events->pdata[i];
        if (event->time > clip->length)
            tp_diagnostics_warn(diagnostics, tp_json_name(json), event->item.line,
                                "the event '%s' is past the clip's length, and is never sent",
                                event->name);
    }
    return clip;
}

#include "animation/pose.h"

#include <tephra/field-path.h>
#include <tephra/sprite.h>
#include <tephra/timing.h>

/* Of a clip so short and fast that more go by in a step, the earlier ones send no events. */
#define MAX_PASSES 64

typedef struct TpBoundFrame {
    TpRect rect;
    TpVec2 size, pivot;
    bool is_placed;
} Frame;

typedef struct {
    double parts[4];
    uint32_t ease;
} Key;

typedef struct TpBoundTrack {
    const TpClipTrack *source;
    TpFieldPath path;
    char **target; /* NULL for the entity itself */
    unsigned count;
    double *times;

    /* Numbers are blended, and have `keys`. Anything else is copied from `bytes`. */
    Key *keys;
    char *bytes;
    bool is_plain; /* floats that may take any value */
} Track;

/* Binding */

static bool blends(const TpFieldPath *path)
{
    TpKind kind = path->field->kind;
    return path->part_count > 0 && kind != TP_KIND_BOOL && kind != TP_KIND_ENUM &&
           kind != TP_KIND_FLAGS;
}

/* The context is a world, or NULL while there is none to look in. */
static bool find_entity(const TpReading *reading, JsonNode *node, const char *id, TpEntity *entity)
{
    *entity = reading->context ? tp_find_id(reading->context, id) : 0;
    return true;
}

static bool read_part(const TpReading *reading, const Track *track, JsonNode *node, double *number)
{
    g_autoptr(GError) error = NULL;
    double min, max;
    tp_field_range(track->path.field, &min, &max);
    if (!tp_json_number(node, number, &error))
        return tp_reading_fail(reading, node, "%s: %s", track->source->field, error->message);
    return (*number >= min && *number <= max) ||
           tp_reading_fail(reading, node, "%s: it is out of the field's range",
                           track->source->field);
}

static bool bind_key(const TpReading *reading, Track *track, unsigned index, char *component)
{
    const TpClipKey *key = track->source->keys->pdata[index];
    const TpFieldPath *path = &track->path;
    track->times[index] = key->time;
    if (track->keys) {
        track->keys[index].ease = key->ease;
        if (path->part_count < tp_kind_parts(path->field->kind))
            return read_part(reading, track, key->value, track->keys[index].parts);
    }
    TpReading without_world = *reading;
    without_world.find_entity = find_entity;
    without_world.context = NULL;
    if (!tp_field_read(path->field->kind == TP_KIND_ENTITY ? &without_world : reading, path->type,
                       path->field, key->value, component))
        return false;
    size_t size = tp_field_size(path->field);
    if (track->bytes)
        memcpy(track->bytes + index * size, component + path->field->offset, size);
    for (unsigned part = 0; track->keys && part < path->part_count; part++)
        track->keys[index].parts[part] = tp_field_path_get(path, component, part);
    return true;
}

static void clear_track(Track *track)
{
    g_strfreev(track->target);
    g_free(track->times);
    g_free(track->keys);
    g_free(track->bytes);
}

static bool bind_track(const TpReading *reading, const TpClipTrack *source, Track *track)
{
    g_autoptr(GError) error = NULL;
    *track = (Track){source, .count = source->keys->len};
    if (!tp_field_path_parse_any(reading->store, source->field, &track->path, &error))
        return tp_diagnostics_fail(
            reading->diagnostics, reading->json ? tp_json_name(reading->json) : NULL,
            source->item.line, "field '%s': %s", source->field, error->message);
    if (track->count == 0)
        return false;

    const TpField *field = track->path.field;
    track->target = source->target && *source->target ? g_strsplit(source->target, "/", -1) : NULL;
    track->times = g_new(double, track->count);
    if (blends(&track->path))
        track->keys = g_new0(Key, track->count);
    else
        track->bytes = g_malloc_n(track->count, tp_field_size(field));
    track->is_plain = isinf(field->min) && isinf(field->max) &&
                      (field->kind == TP_KIND_FLOAT || field->kind == TP_KIND_VEC2 ||
                       field->kind == TP_KIND_VEC3);

    g_autofree char *component = g_memdup2(track->path.type->defaults, track->path.type->size);
    bool fine = true;
    for (unsigned i = 0; i < track->count; i++)
        fine &= bind_key(reading, track, i, component);
    if (!fine)
        clear_track(track);
    return fine;
}

TpBoundClip *tp_clip_bind(const TpClip *clip, const TpReading *reading)
{
    TpBoundClip *bound = g_new(TpBoundClip, 1);
    *bound = (TpBoundClip){
        .clip = clip,
        .length = tp_clip_length(clip),
        .repeats = clip->mode != TP_CLIP_ONCE,
        .has_events = clip->events->len > 0,
        .texture = tp_text(reading->store, clip->texture ?: ""),
        .frame_count = clip->frames->len,
        .frame_starts = g_new(double, clip->frames->len),
        .frames = g_new(Frame, clip->frames->len),
        .tracks = g_new(Track, clip->tracks->len),
    };
    bound->rate = 1 / bound->length;
    double start = 0;
    for (unsigned i = 0; i < bound->frame_count; i++) {
        const TpClipFrame *frame = clip->frames->pdata[i];
        bool has_size = frame->size.x != 0 || frame->size.y != 0;
        bound->frames[i] = (Frame){
            .rect = frame->rect,
            .size = has_size ? frame->size : (TpVec2){frame->rect.width, frame->rect.height},
            .pivot = frame->pivot,
            .is_placed = has_size || frame->pivot.x != 0 || frame->pivot.y != 0,
        };
        bound->frame_starts[i] = start;
        start += frame->seconds;
    }
    for (guint i = 0; i < clip->tracks->len; i++)
        bound->track_count +=
            bind_track(reading, clip->tracks->pdata[i], &bound->tracks[bound->track_count]);
    return bound;
}

void tp_bound_clip_free(TpBoundClip *bound)
{
    if (!bound)
        return;
    for (unsigned i = 0; i < bound->track_count; i++)
        clear_track(&bound->tracks[i]);
    g_free(bound->tracks);
    g_free(bound->frames);
    g_free(bound->frame_starts);
    g_free(bound);
}

/* Posing */

/* A time within the clip. */
typedef struct {
    double exact;
    double ahead; /* by the slack, in the direction of play: what searches go by */
} Place;

static int64_t pass_at(const TpBoundClip *bound, double time)
{
    return bound->repeats ? (int64_t)((time + TP_CLIP_SLACK) * bound->rate) : 0;
}

static bool runs_back(const TpBoundClip *bound, int64_t pass)
{
    return bound->clip->reversed != (bound->clip->mode == TP_CLIP_PING_PONG && pass % 2);
}

static Place place_at(const TpBoundClip *bound, double time)
{
    int64_t pass = pass_at(bound, time);
    double into = time - (double)pass * bound->length;
    into = MIN(into, bound->length);
    return runs_back(bound, pass)
               ? (Place){bound->length - into, bound->length - into - TP_CLIP_SLACK}
               : (Place){into, into + TP_CLIP_SLACK};
}

/* The last that is not after `time`, or else the first. Entities are at unrelated times, so a
 * branch on them would be mispredicted. The last few are counted: those comparisons do not wait for
 * each other, as a halving's do. */
static inline unsigned search(const double *times, unsigned count, double time)
{
    unsigned first = 0, passed = 0;
    for (; count > 8; count -= count / 2)
        first += count / 2 & -(unsigned)(times[first + count / 2] <= time);
    for (size_t i = 1; i < count; i++)
        passed += times[first + i] <= time;
    return first + passed;
}

static TpEntity find_target(const TpWorld *world, TpEntity entity, char **names)
{
    for (; *names && entity; names++) {
        entity = tp_first_child(world, entity);
        while (entity && strcmp(tp_name(world, entity), *names) != 0)
            entity = tp_next_sibling(world, entity);
    }
    return entity;
}

TpEntity tp_clip_target(const TpWorld *world, TpEntity entity, const char *target)
{
    g_auto(GStrv) names = g_strsplit(target ?: "", "/", -1);
    return find_target(world, entity, names);
}

/* The short way round, at an even speed, and of unit length. */
static void blend_rotations(const double *from, const double *to, double share, double *parts)
{
    double dot = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    double rest = 1 - share, squares = 0;
    /* Within a few degrees, the chord is as good as the arc. */
    if (fabs(dot) < 0.999) {
        double angle = acos(fabs(dot));
        rest = sin(rest * angle);
        share = sin(share * angle);
    }
    for (int i = 0; i < 4; i++) {
        parts[i] = from[i] * rest + (dot < 0 ? -to[i] : to[i]) * share;
        squares += parts[i] * parts[i];
    }
    for (int i = 0; i < 4 && squares > 0; i++)
        parts[i] /= sqrt(squares);
}

static void pose_numbers(const Track *track, unsigned index, double time, char *component)
{
    const Key *from = &track->keys[index], *to = from;
    double share = 0, since = time - track->times[index];
    if (index + 1 < track->count && from->ease != TP_KEY_STEP && since > TP_CLIP_SLACK) {
        to++;
        share = since / MAX(track->times[index + 1] - track->times[index], since);
        share = from->ease == TP_EASE_LINEAR ? share : tp_ease(from->ease, (float)share);
    }
    const TpFieldPath *path = &track->path;
    if (track->is_plain) {
        float *parts = (float *)(component + path->field->offset) + path->first_part;
        for (unsigned i = 0; i < path->part_count; i++)
            parts[i] = (float)(from->parts[i] + (to->parts[i] - from->parts[i]) * share);
        return;
    }
    double parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = from->parts[i] * (1 - share) + to->parts[i] * share;
    if (path->field->kind == TP_KIND_QUAT && path->part_count == 4)
        blend_rotations(from->parts, to->parts, share, parts);
    for (unsigned i = 0; i < path->part_count && i < G_N_ELEMENTS(parts); i++)
        tp_field_path_set(path, component, i, parts[i]);
}

static void pose_other(const Track *track, unsigned index, TpWorld *world, char *component)
{
    const TpField *field = track->path.field;
    size_t size = tp_field_size(field);
    if (field->kind != TP_KIND_ENTITY) {
        memcpy(component + field->offset, track->bytes + index * size, size);
        return;
    }
    /* An id means another handle in each world. */
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    TpReading reading = {ignored, .store = tp_world_store(world), find_entity, .context = world};
    const TpClipKey *key = track->source->keys->pdata[index];
    tp_field_read(&reading, track->path.type, field, key->value, component);
}

static bool pose_sprite(const TpBoundClip *bound, Sprite *sprite, Place place)
{
    if (!sprite)
        return false;
    if (bound->texture.handle)
        sprite->texture_name = bound->texture;
    if (bound->frame_count == 0)
        return true;
    const Frame *frame =
        &bound->frames[search(bound->frame_starts, bound->frame_count, place.ahead)];
    sprite->texture_rect = frame->rect;
    if (frame->is_placed) {
        sprite->size = frame->size;
        sprite->pivot = frame->pivot;
    }
    return true;
}

const char *tp_clip_pose(const TpBoundClip *bound, TpWorld *world, TpEntity entity, double time)
{
    Place place = place_at(bound, time);
    const char *missing = NULL;
    if ((bound->frame_count || bound->texture.handle) &&
        !pose_sprite(bound, tp_get(world, entity, Sprite), place))
        missing = "Sprite.textureRect";
    for (unsigned i = 0; i < bound->track_count; i++) {
        const Track *track = &bound->tracks[i];
        TpEntity target = track->target ? find_target(world, entity, track->target) : entity;
        char *component = tp_get_id(world, target, track->path.type->id, track->path.type->size);
        unsigned index = search(track->times, track->count, place.ahead);
        if (!component)
            missing = track->source->field;
        else if (track->keys)
            pose_numbers(track, index, place.exact, component);
        else
            pose_other(track, index, world, component);
    }
    return missing;
}

void tp_clip_send_events(const TpBoundClip *bound, TpEntity entity, double from, double to,
                         void (*send)(void *context, const TpEvent *event), void *context)
{
    const GPtrArray *events = bound->clip->events;
    int64_t first = pass_at(bound, from), last = pass_at(bound, to);
    double after = from > 0 ? from + TP_CLIP_SLACK : -1;
    for (int64_t pass = MAX(first, last - MAX_PASSES); pass <= last; pass++) {
        bool back = runs_back(bound, pass);
        for (guint i = 0; i < events->len; i++) {
            const TpClipEvent *event = events->pdata[back ? events->len - 1 - i : i];
            double into = back ? bound->length - event->time : event->time;
            double time = (double)pass * bound->length + into;
            if (time > to + TP_CLIP_SLACK)
                return;
            /* Where a clip turns, the pass before has sent it. */
            bool is_turn =
                into < TP_CLIP_SLACK && pass > 0 && bound->clip->mode == TP_CLIP_PING_PONG;
            if (time > after && !is_turn && event->time <= bound->length)
                send(context,
                     &(TpEvent){event->name, entity, entity, event->number, .text = event->text});
        }
    }
}

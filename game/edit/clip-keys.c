#include "edit/clip-keys.h"

#include "animation/pose.h"
#include <string.h>

char *tp_target_path(const TpWorld *world, TpEntity root, TpEntity entity)
{
    g_autoptr(GString) path = g_string_new(NULL);
    TpEntity at = entity;
    for (; at && at != root; at = tp_parent(world, at))
        g_string_prepend(g_string_prepend(path, path->len ? "/" : ""), tp_name(world, at));
    return at && tp_clip_target(world, root, path->str) == entity ? g_strdup(path->str) : NULL;
}

static unsigned count_parts(const TpField *field)
{
    return field->shape == TP_SHAPE_SINGLE ? tp_kind_parts(field->kind) : 0;
}

static bool is_whole(const TpFieldPath *path)
{
    return path->part_count == count_parts(path->field);
}

/* `path` is set to the track's own. */
static bool is_of_field(const TpClipTrack *track, const TpStore *store, const TpTrackAim *aim,
                        TpFieldPath *path)
{
    return strcmp(track->target ?: "", aim->target) == 0 &&
           tp_field_path_parse_any(store, track->field, path, NULL) &&
           path->field == aim->path.field;
}

TpClipTrack *tp_clip_find_track(const TpClip *clip, const TpStore *store, const TpTrackAim *aim)
{
    /* Of two, the last has the say. */
    for (guint i = clip->tracks->len; i-- > 0;) {
        TpFieldPath path;
        if (is_of_field(clip->tracks->pdata[i], store, aim, &path) &&
            path.first_part == aim->path.first_part && path.part_count == aim->path.part_count)
            return clip->tracks->pdata[i];
    }
    return NULL;
}

bool tp_clip_animates(const TpClip *clip, const TpStore *store, const TpTrackAim *aim)
{
    for (guint i = 0; i < clip->tracks->len; i++) {
        if (is_of_field(clip->tracks->pdata[i], store, aim, &(TpFieldPath){0}))
            return true;
    }
    return false;
}

static TpClipTrack *add_track(TpClip *clip, const TpTrackAim *aim)
{
    const TpFieldPath *path = &aim->path;
    g_auto(GStrv) parts = g_strsplit(tp_kind_part_names(path->field->kind), "|", -1);
    TpClipTrack *track = tp_item_new(&tp_clip_track_schema);
    g_free(track->field);
    g_free(track->target);
    track->field = g_strjoin(".", path->type->name, path->field->name,
                             is_whole(path) ? NULL : parts[path->first_part], NULL);
    track->target = *aim->target ? g_strdup(aim->target) : NULL;
    g_ptr_array_add(clip->tracks, track);
    return track;
}

TpClipKey *tp_clip_set_key(TpClip *clip, const TpStore *store, const TpTrackAim *aim, double time,
                           JsonNode *value)
{
    GPtrArray *keys = (tp_clip_find_track(clip, store, aim) ?: add_track(clip, aim))->keys;
    guint next = 0;
    while (next < keys->len && ((TpClipKey *)keys->pdata[next])->time <= time + TP_CLIP_SLACK)
        next++;
    TpClipKey *earlier = next > 0 ? keys->pdata[next - 1] : NULL;
    TpClipKey *key = earlier;
    if (!earlier || earlier->time < time - TP_CLIP_SLACK) {
        key = tp_item_new(&tp_clip_key_schema);
        key->time = time;
        key->ease = earlier ? earlier->ease : key->ease;
        g_ptr_array_insert(keys, (int)next, key);
    }
    g_clear_pointer(&key->value, json_node_unref);
    key->value = json_node_copy(value);
    return key;
}

static void record_track(TpClip *clip, const TpStore *store, const TpTrackAim *aim, double time,
                         JsonNode *before, JsonNode *after)
{
    const TpClipTrack *track = tp_clip_find_track(clip, store, aim);
    if (!track || track->keys->len == 0)
        tp_clip_set_key(clip, store, aim, 0, before);
    tp_clip_set_key(clip, store, aim, time, after);
}

static JsonNode *part_of(JsonNode *value, unsigned part)
{
    JsonArray *parts = value && JSON_NODE_HOLDS_ARRAY(value) ? json_node_get_array(value) : NULL;
    return parts && part < json_array_get_length(parts) ? json_array_get_element(parts, part)
                                                        : NULL;
}

void tp_clip_record(TpClip *clip, const TpStore *store, const TpTrackAim *aim, double time,
                    JsonNode *before, JsonNode *after)
{
    bool keys_whole = tp_clip_find_track(clip, store, aim) || !tp_clip_animates(clip, store, aim);
    if (keys_whole)
        record_track(clip, store, aim, time, before, after);
    for (unsigned i = 0; aim->path.part_count > 1 && i < aim->path.part_count; i++) {
        TpTrackAim part = {aim->target, {aim->path.type, aim->path.field, i, 1}};
        JsonNode *old = part_of(before, i), *now = part_of(after, i);
        if (old && now && !json_node_equal(old, now) &&
            (!keys_whole || tp_clip_find_track(clip, store, &part)))
            record_track(clip, store, &part, time, old, now);
    }
}

JsonNode *tp_entity_json(const TpScene *scene, const TpWorld *world, TpEntity entity)
{
    g_autoptr(GString) text = g_string_new(NULL);
    tp_entity_write(scene, world, entity, text);
    return tp_json_from_text(text->str, (gssize)text->len, NULL);
}

JsonNode *tp_entity_json_value(JsonNode *entity, const TpFieldPath *path)
{
    JsonNode *component = tp_json_member(tp_json_member(entity, "components"), path->type->name);
    JsonNode *value = tp_json_member(component, path->field->name);
    return is_whole(path) ? value : part_of(value, path->first_part);
}

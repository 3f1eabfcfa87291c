/* Setting keys in a clip from what entities hold. */
#pragma once

#include <tephra/animation-files.h>
#include <tephra/field-path.h>
#include <tephra/scene.h>

/* Where a track points: at the entity `target` under the clip's own, "" for that one itself. */
typedef struct {
    const char *target;
    TpFieldPath path;
} TpTrackAim;

/* NULL unless `entity` is `root` or is found under it by names; else as a track's `target`. */
char *tp_target_path(const TpWorld *world, TpEntity root, TpEntity entity);

/* NULL if the clip has no track for exactly that field or part. */
TpClipTrack *tp_clip_find_track(const TpClip *clip, const TpStore *store, const TpTrackAim *aim);

/* Whether a track sets the field, or a part of it. */
bool tp_clip_animates(const TpClip *clip, const TpStore *store, const TpTrackAim *aim);

/* Adds a key, and its track if need be, or gives the one at that time the value. */
TpClipKey *tp_clip_set_key(TpClip *clip, const TpStore *store, const TpTrackAim *aim, double time,
                           JsonNode *value);

/* Keys a field that the user has changed, on the tracks that the clip has for it or for its parts.
 * A new track starts with the value from `before`, so that there is a way to the new one. */
void tp_clip_record(TpClip *clip, const TpStore *store, const TpTrackAim *aim, double time,
                    JsonNode *before, JsonNode *after);

/* The entity as tp_entity_write() has it, and in that, the value of a field or part, or NULL. */
JsonNode *tp_entity_json(const TpScene *scene, const TpWorld *world, TpEntity entity);
JsonNode *tp_entity_json_value(JsonNode *entity, const TpFieldPath *path);

/* A clip that is bound to a store's types: its values are in the form that components hold, so
 * posing an entity is a search and a few writes. It lasts as long as the clip, and until the store
 * collects or adopts types. Times here are seconds since the clip began, over all its passes. */
#pragma once

#include <tephra/animation-files.h>
#include <tephra/events.h>

/* A sum of 60ths of a second may fall this short of a time that it is meant to have reached. */
#define TP_CLIP_SLACK 1e-9

typedef struct {
    const TpClip *clip;
    double length, rate; /* seconds a pass, and passes a second */
    bool repeats;
    bool has_events;

    /* Private. */
    TpText texture;
    unsigned frame_count, track_count;
    double *frame_starts;
    struct TpBoundFrame *frames;
    struct TpBoundTrack *tracks;
} TpBoundClip;

/* `reading` needs a store, and the `json` that the clip was read from, if any. A track that does
 * not fit the types is reported to it, and left out. */
TpBoundClip *tp_clip_bind(const TpClip *clip, const TpReading *reading);
void tp_bound_clip_free(TpBoundClip *bound);

/* Returns NULL, or the field of a track whose child or component the entity lacks. */
const char *tp_clip_pose(const TpBoundClip *bound, TpWorld *world, TpEntity entity, double time);

/* What a track's `target`, which may be NULL, names under `entity`; or 0. */
TpEntity tp_clip_target(const TpWorld *world, TpEntity entity, const char *target);

/* Sends the events after `from` and up to `to`, in order; those at 0 if `from` is. */
void tp_clip_send_events(const TpBoundClip *bound, TpEntity entity, double from, double to,
                         void (*send)(void *context, const TpEvent *event), void *context);

static inline bool tp_clip_has_ended(const TpBoundClip *bound, double time)
{
    return !bound->repeats && time + TP_CLIP_SLACK >= bound->length;
}

/* The moment of a clip that the Animation panel is at, and the game's preview of it on an entity.
 *
 * Signal:
 *   void changed(void)    any of the members */
#pragma once

#include "item-file.h"

#define TP_TYPE_PLAYHEAD (tp_playhead_get_type())
G_DECLARE_FINAL_TYPE(TpPlayhead, tp_playhead, TP, PLAYHEAD, GObject)

typedef struct {
    double time;
    bool shows;   /* the scene is posed */
    bool records; /* only while it shows */
    bool plays;
} TpPlayheadState;

TpPlayhead *tp_playhead_new(TpItemFile *file);
TpPlayheadState tp_playhead_state(TpPlayhead *self);

/* Nothing shows without an entity and a clip, or during play. */
void tp_playhead_set(TpPlayhead *self, TpPlayheadState state);
bool tp_playhead_can_show(TpPlayhead *self);

/* NULL for none. Another entity ends the preview. */
void tp_playhead_set_entity(TpPlayhead *self, const char *id);

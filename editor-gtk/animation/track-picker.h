/* A popover that offers, with a search, the fields of an entity and of those under it. It activates
 * "animation.add-track" with a track's target and field. */
#pragma once

#include "context.h"

#define TP_TYPE_TRACK_PICKER (tp_track_picker_get_type())
G_DECLARE_FINAL_TYPE(TpTrackPicker, tp_track_picker, TP, TRACK_PICKER, GtkPopover)

TpTrackPicker *tp_track_picker_new(TpContext *context);

/* `id` may be NULL. */
void tp_track_picker_set_entity(TpTrackPicker *self, const char *id);

/* A clip's frames, events and tracks along a ruler, or the curves of one track.
 *
 *   click, Shift+click, drag a box    select            drag the ruler              scrub
 *   drag a key, an event or a frame   move; Alt: free   Ctrl+wheel, Home            zoom, fit
 *   drag a frame's end                its length        Shift+wheel, middle drag    pan
 *
 * Signals, none with a result:
 *   changed()          the sheet, its selection or its current row
 *   scrubbed(time)     the user has put the playhead there
 *   add-wanted(time)   a double click on nothing, in the current row
 *   menu(x, y)         a right click, which has selected what it hit */
#pragma once

#include "item-file.h"
#include "sheet.h"

#define TP_TYPE_TIMELINE (tp_timeline_get_type())
G_DECLARE_FINAL_TYPE(TpTimeline, tp_timeline, TP, TIMELINE, GtkWidget)

/* It follows the file. */
TpTimeline *tp_timeline_new(TpItemFile *file);

TpSheet *tp_timeline_sheet(TpTimeline *self);
TpItemFile *tp_timeline_file(TpTimeline *self);

/* After a change to the sheet: shows it, and sends any edits. Both texts may be NULL. */
void tp_timeline_commit(TpTimeline *self, const char *label, const char *merge);

void tp_timeline_set_playhead(TpTimeline *self, double time, bool recording);
void tp_timeline_show_curves(TpTimeline *self, bool shown);

/* For the frames' pictures, if the clip names no texture. May be NULL. */
void tp_timeline_set_texture(TpTimeline *self, const char *name);

/* Of the image that the frames are cut from; zero if it cannot be read. */
TpIVec2 tp_timeline_texture_size(TpTimeline *self);

/* Shows the whole clip, and goes on doing so until the user pans or zooms. */
void tp_timeline_fit(TpTimeline *self);

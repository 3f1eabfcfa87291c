/* The fields of what is selected in a timeline, or of its clip while nothing is. */
#pragma once

#include "timeline.h"

GtkWidget *tp_clip_details_new(TpTimeline *timeline);

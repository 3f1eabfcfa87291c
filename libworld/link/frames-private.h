/* How view frames get from a writer to a reader. */
#pragma once

#include <tephra/frames.h>

/* Gives up the tool's descriptors, the memory and its end of the bell, to the caller. Returns the
 * game's end of the bell, which stays the writer's. */
int tp_frame_writer_hand_over(TpFrameWriter *writer, int fds[2]);

/* Takes those descriptors, also if it fails. */
TpFrameReader *tp_frame_reader_new(const int fds[2], GError **error);

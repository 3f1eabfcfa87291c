/* A small picture of each of an artwork's frames; a click chooses the one to paint. */
#pragma once

#include "artwork.h"

GtkWidget *tp_frame_strip_new(TpArtwork *artwork);

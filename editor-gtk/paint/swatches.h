/* What to paint with. For an image: any colour, a standard palette, and the image's own colours.
 * For a pixel body: the solid materials. */
#pragma once

#include "pixel-tools.h"

GtkWidget *tp_swatches_new(TpPixelTools *tools, GHashTable *offers);

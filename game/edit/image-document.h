/* A PNG as a document. Its frames lie side by side, and the file says how many there are, so to any
 * other program it is a plain strip. An edit is the patches that differ, and a record of the size
 * and frames if those do. */
#pragma once

#include "edit/asset-document.h"
#include <tephra/raster.h>

#define TP_MAX_PAINTED_PIXELS (1 << 22)
#define TP_MAX_FRAMES 256

typedef struct {
    TpRaster pixels; /* from tp_color_value() */
    int frames;      /* it divides the width */
} TpPainted;

extern const TpAssetKind tp_image_kind;

/* `size` is that of one frame. */
bool tp_check_painted_size(TpIVec2 size, int frames, GError **error);

GBytes *tp_painted_write(const TpPainted *painted, GError **error);

/* Records the change, and leaves the old contents in `next`. */
void tp_image_document_change(TpAssetDocument *document, TpPainted *next, const char *merge);

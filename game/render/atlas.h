/* Where pictures are on the device. Nearly all share one sheet, which grows as it fills, so that
 * mixing them breaks no batch. One that is large, or finds that sheet full, gets its own. */
#pragma once

#include "render/image.h"
#include "rhi/rhi.h"

#define TP_MAX_ATLAS_SIDE 8192
#define TP_MAX_PACKED_SIDE 2048

typedef struct TpAtlas TpAtlas;

typedef uint16_t TpSheet;

#define TP_NO_SHEET 0
#define TP_ATLAS_SHEET 1

/* It never moves. */
typedef struct {
    TpSheet sheet;
    TpIVec2 origin;
    TpIVec2 size;
} TpRegion;

TpAtlas *tp_atlas_new(TpDevice *device);
void tp_atlas_free(TpAtlas *atlas);

/* Takes the image, also when it fails. */
bool tp_atlas_add(TpAtlas *atlas, TpImage *image, TpRegion *region, GError **error);

/* Records the uploads of what was added. Sheets have premultiplied colours. */
bool tp_atlas_upload(TpAtlas *atlas, TpCommands *commands, GError **error);

/* Call when the commands that tp_atlas_upload() recorded into were not run. */
void tp_atlas_upload_again(TpAtlas *atlas);

/* The shared sheet is a new texture each time that it grows. */
TpTexture *tp_atlas_texture(const TpAtlas *atlas, TpSheet sheet);

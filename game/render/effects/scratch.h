/* The textures and descriptor sets that one canvas's pictures are made with. A picture asks for
 * them in much the same order as the last one did, so each is simply kept at its place in that
 * order, and made again if it does not fit. A steady view allocates nothing. */
#pragma once

#include "rhi/rhi.h"

typedef struct TpScratch TpScratch;

TpScratch *tp_scratch_new(TpDevice *device);
void tp_scratch_free(TpScratch *scratch);

/* Starts a picture, and frees what the last one did not ask for. */
void tp_scratch_begin(TpScratch *scratch);

/* Both are good until the next picture starts. A texture holds whatever was left in it. */
TpTexture *tp_scratch_texture(TpScratch *scratch, const TpTextureDesc *desc, GError **error);
TpDescriptorSet *tp_scratch_set(TpScratch *scratch, const TpDescriptorSetDesc *desc,
                                GError **error);

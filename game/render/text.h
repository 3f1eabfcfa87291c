#pragma once

#include "render/gather.h"

#include <tephra/text.h>

/* `string` in the manner of `style`, whose own text is ignored. */
void tp_gather_string(const TpGatherer *gatherer, TpEntity entity, const Text *style,
                      const char *string, const Transform *place);

/* What its lines cover, in the entity's space. */
TpRect tp_text_bounds(TpFonts *fonts, const TpStore *store, TpEntity entity, const Text *text);

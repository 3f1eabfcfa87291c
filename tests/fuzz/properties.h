/* What must hold for any scene that loads. The project is that of the format fixtures, so that an
 * input can name their prefabs. */
#pragma once

#include <tephra/scene.h>

TpStore *fuzz_store(void);
const TpProject *fuzz_project(void);

/* Loads `text`; if that succeeds, checks that the world is sound, that its saved form loads and
 * saves to the same bytes, and that capturing every entity and restoring it elsewhere does too. */
void check_scene(GBytes *text);

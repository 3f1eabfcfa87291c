/* A scene's settings as they are edited: its solver, its gravity, and the size and edges of its
 * sand. */
#pragma once

#include "edit/scene-document.h"

/* As JSON. "sand" is null if there is none. */
char *tp_scene_settings_capture(const TpScene *scene);

/* Takes any of those members. A grid of another size keeps the cells that it has room for, from its
 * bottom left. A failure changes nothing. */
bool tp_scene_settings_apply(TpSceneDocument *document, JsonNode *settings, GError **error);

/* The same as an edit. */
bool tp_scene_settings_edit(TpSceneDocument *document, JsonNode *settings, GError **error);

/* Where scenes, prefabs and cells name a material, and making them follow one that was renamed or
 * deleted to its heir. What is open follows at once; files follow when the materials are saved. */
#pragma once

#include "app/game.h"

/* Turns the cells and components of a stage that is no document's to the heirs. */
bool tp_follow_heirs(TpGame *game, TpStage *stage, GError **error);

/* The same for the open scene and prefab, as an edit of each. */
bool tp_follow_heirs_in_documents(TpGame *game, GError **error);

/* The same for the project's files, whose paths are added to `changed`. One that is open is saved
 * if its file has to change. */
bool tp_follow_heirs_in_files(TpGame *game, GPtrArray *changed, GError **error);

/* A material that the document names and that has no file yet, or NULL. */
char *tp_find_new_material(TpGame *game, TpSceneDocument *document);

/* Appends a JSON object for each use of the material in the open scene and in the files of other
 * scenes, prefabs and scripts, each after a comma unless `out` ends in a bracket. */
void tp_write_material_uses(TpGame *game, const char *name, GString *out);

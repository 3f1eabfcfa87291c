/* The open scene: its edit world and sand, their history, and the file that they came from.
 *
 * A change is made in three steps, of which the first and last do nothing for a stage in play:
 *
 *     g_autoptr(TpEdit) edit = tp_edit_new();
 *     tp_scene_note_entity(document, stage, edit, entity);      // what is about to change
 *     ...                                                       // change it, or fail and return
 *     tp_scene_record(document, stage, g_steal_pointer(&edit), NULL);
 */
#pragma once

#include "app/stage.h"
#include "edit/document.h"
#include "edit/play-edits.h"
#include <tephra/scene.h>

typedef struct {
    TpScene *scene;
    TpStage stage;
    TpDocument *base;
    char *folder;
    char *cells_checksum; /* of their file as last read or written; the scene's is in `base` */

    /* The cells likewise, or NULL for none; and the sand's revision then. While that stands they
     * are saved again as they are, so no other compressor or format can make an unedited file
     * change. */
    GBytes *cells;
    uint64_t cells_revision;

    TpSandDesc sand;         /* for a grid that is added or resized */
    TpPlayEdits *play_edits; /* of the last play; or NULL */
    bool has_followed;       /* a prefab has changed since the scene was loaded */
} TpSceneDocument;

/* Loads the scene's entities. It has no sand until the next call. */
TpSceneDocument *tp_scene_document_load(TpStore *store, const TpProject *project, const char *path,
                                        TpDiagnostics *diagnostics);

/* The same for a scene that has no file. It takes the scene, which may be NULL. */
TpSceneDocument *tp_scene_document_new(TpScene *scene, const TpProject *project);

/* The same for a prefab, which is then saved as one. */
TpSceneDocument *tp_prefab_document_load(TpStore *store, const TpProject *project, const char *path,
                                         TpDiagnostics *diagnostics);

/* Makes the scene's sand, if it has any, from `desc` and the scene's size and cells. */
bool tp_scene_document_load_sand(TpSceneDocument *document, TpSandDesc desc,
                                 TpDiagnostics *diagnostics);

void tp_scene_document_free(TpSceneDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpSceneDocument, tp_scene_document_free)

/* `path` may be NULL for the scene's own. An unedited scene's file is left as it is, and one that
 * something else has changed or made is refused, unless `overwrite`. */
bool tp_scene_document_save(TpSceneDocument *document, const char *path, bool overwrite,
                            GError **error);

/* Whether its file, or that of its cells, differs from what was last read or written. One that is
 * gone does not count. */
bool tp_scene_document_changed_on_disk(const TpSceneDocument *document);

/* Writes any stage of this scene to a path of the file system. */
bool tp_scene_document_dump(const TpSceneDocument *document, const TpStage *stage, const char *file,
                            GError **error);

/* For recovery: fits an edit to the present world, which is not the one that it was made on
 * (scene-merge.c). `owner` is the TpSceneDocument. */
bool tp_scene_adapt_edit(void *owner, TpEdit *edit, GError **error);

/* The history holds instances as they were before a prefab changed. This gives the journal the
 * unsaved ones as they are: call it after such a change, and after an undo or redo. */
void tp_scene_restate_instances(TpSceneDocument *document);

/* Notes an entity that is about to change or go, or one that has just been created. */
void tp_scene_note_entity(const TpSceneDocument *document, const TpStage *stage, TpEdit *edit,
                          TpEntity entity);
void tp_scene_note_new_entity(const TpSceneDocument *document, const TpStage *stage, TpEdit *edit,
                              TpEntity entity);

/* Takes the edit, and completes it with the present state of its entities. */
void tp_scene_record(TpSceneDocument *document, const TpStage *stage, TpEdit *edit,
                     const char *merge);

/* Runs `write`, which changes the cells of `rect` only, as one edit. */
bool tp_scene_edit_cells(TpSceneDocument *document, TpStage *stage, const TpSandRect *rect,
                         const char *merge, bool (*write)(TpSand *, const void *, GError **),
                         const void *context, GError **error);

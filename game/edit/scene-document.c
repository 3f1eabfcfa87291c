#include "edit/scene-document.h"

#include <string.h>
#include <tephra/files.h>

/* Undo and redo */

static bool apply_edit(void *context, const TpEdit *edit, TpSide side, GError **error)
{
    TpSceneDocument *document = context;
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(TpEntityState));
    guint count = edit->changes->len;
    for (guint i = 0; i < count; i++) {
        /* Rectangles may overlap, so they are undone last first. */
        guint index = side == TP_AFTER ? i : count - 1 - i;
        const TpChange *change = &g_array_index(edit->changes, TpChange, index);
        if (change->kind == TP_CHANGE_ENTITY) {
            TpEntityState state = {change->key, tp_state_text(change->state[side])};
            g_array_append_val(states, state);
        } else if (!tp_sand_restore(document->stage.sand, change->state[side], error)) {
            return false;
        }
    }

    TpWorld *world = document->stage.world;
    tp_world_begin_write(world);
    bool restored =
        tp_entities_restore(document->scene, world, (const void *)states->data, states->len, error);
    tp_update_transforms(world);
    tp_world_end_write(world);
    return restored;
}

/* Loading */

/* A slip in a path must not cost the project its settings, or a material. */
static bool check_place(const char *path, GError **error)
{
    g_autofree char *top = g_strndup(path, strcspn(path, "/"));
    return tp_names_find("project.json|materials|categories|prefabs", top) < 0 ||
           tp_fail(error, TP_ERROR_INVALID,
                   "%s: that place is not for scenes, which go under scenes/", path);
}

/* NULL if the file cannot be read. */
static char *checksum_on_disk(const TpSceneDocument *document)
{
    g_autofree char *file = g_build_filename(document->folder, document->scene->path, NULL);
    g_autoptr(GBytes) bytes = tp_file_read(file, TP_JSON_MAX_BYTES, NULL);
    return bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes) : NULL;
}

TpSceneDocument *tp_scene_document_load(TpStore *store, const TpProject *project, const char *path,
                                        TpDiagnostics *diagnostics)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *clean = tp_path_resolve(project->folder, path, NULL, NULL);
    if (clean && !check_place(clean, &error)) {
        tp_diagnostics_add_error(diagnostics, NULL, 0, error);
        return NULL;
    }
    TpScene *scene = tp_scene_load(store, project, path, diagnostics);
    if (!scene)
        return NULL;
    tp_update_transforms(scene->world);

    TpSceneDocument *document = g_new(TpSceneDocument, 1);
    *document = (TpSceneDocument){
        .scene = scene,
        .stage.world = scene->world,
        .stage.solver =
            scene->physics == TP_SCENE_PHYSICS_RIGID ? TP_SOLVER_RIGID : TP_SOLVER_ARCADE,
        .stage.gravity = scene->gravity,
        .history = tp_history_new(apply_edit, document),
        .folder = g_strdup(project->folder),
    };
    document->checksum = checksum_on_disk(document);
    return document;
}

bool tp_scene_document_load_sand(TpSceneDocument *document, TpSandDesc desc,
                                 TpDiagnostics *diagnostics)
{
    TpScene *scene = document->scene;
    if (!scene->has_sand)
        return true;
    g_autoptr(GError) error = NULL;
    desc.size = scene->sand.size;
    desc.edges = scene->sand.edges;
    document->stage.sand = tp_sand_new(&desc, &error);
    if (!document->stage.sand)
        return tp_diagnostics_add_error(diagnostics, scene->path, 0, error);
    document->cells = g_steal_pointer(&scene->cells);
    if (document->cells && !tp_sand_restore(document->stage.sand, document->cells, &error))
        return tp_diagnostics_add_error(diagnostics, scene->sand.cells, 0, error);
    document->cells_revision = tp_sand_revision(document->stage.sand);
    g_auto(GStrv) missing = tp_sand_missing_materials(document->stage.sand);
    for (char **name = missing; *name; name++) {
        tp_diagnostics_warn(diagnostics, scene->sand.cells, 0,
                            "there is no material '%s'; its cells are kept, inert", *name);
    }
    return true;
}

void tp_scene_document_free(TpSceneDocument *document)
{
    if (!document)
        return;
    tp_history_free(document->history);
    tp_pixels_free(document->stage.pixels);
    g_clear_pointer(&document->stage.sand, tp_sand_free);
    tp_scene_free(document->scene);
    g_clear_pointer(&document->cells, g_bytes_unref);
    g_free(document->folder);
    g_free(document->checksum);
    g_free(document);
}

/* Saving */

static bool take_cells(const TpStage *stage, GBytes **cells, GError **error)
{
    *cells = stage->sand ? tp_sand_snapshot(stage->sand, NULL, error) : NULL;
    return *cells || !stage->sand;
}

static bool update_cells(TpSceneDocument *document, GError **error)
{
    TpSand *sand = document->stage.sand;
    if (!sand || tp_sand_revision(sand) == document->cells_revision)
        return true;
    GBytes *cells;
    if (!take_cells(&document->stage, &cells, error))
        return false;
    g_clear_pointer(&document->cells, g_bytes_unref);
    document->cells = cells;
    document->cells_revision = tp_sand_revision(sand);
    return true;
}

static bool check_new_path(const TpSceneDocument *document, const char *path, bool overwrite,
                           GError **error)
{
    if (!g_str_has_suffix(path, ".json"))
        return tp_fail(error, TP_ERROR_INVALID, "%s: the name of a scene ends in .json", path);
    g_autofree char *file = g_build_filename(document->folder, path, NULL);
    return check_place(path, error) &&
           (overwrite || !g_file_test(file, G_FILE_TEST_EXISTS) ||
            tp_fail(error, TP_ERROR_EXISTS,
                    "%s: the file exists; to replace it, save with \"overwrite\": true", path));
}

bool tp_scene_document_save(TpSceneDocument *document, const char *path, bool overwrite,
                            GError **error)
{
    TpScene *scene = document->scene;
    g_autofree char *target =
        tp_path_resolve(document->folder, path ? path : scene->path, NULL, error);
    if (!target)
        return false;
    if (strcmp(target, scene->path) == 0) {
        g_autofree char *on_disk = checksum_on_disk(document);
        bool untouched = g_strcmp0(on_disk, document->checksum) == 0;
        if (untouched && on_disk && !tp_history_unsaved(document->history))
            return true;
        if (!untouched && on_disk && !overwrite)
            return tp_fail(error, TP_ERROR_EXISTS,
                           "%s: the file has changed on disk since it was read; save to another "
                           "path, or with \"overwrite\": true",
                           target);
    } else if (!check_new_path(document, target, overwrite, error)) {
        return false;
    }

    if (!update_cells(document, error) || !tp_scene_save(scene, target, document->cells, error))
        return false;
    scene->has_comments = false;
    g_free(document->checksum);
    document->checksum = checksum_on_disk(document);
    tp_history_mark_saved(document->history);
    return true;
}

bool tp_scene_document_dump(const TpSceneDocument *document, const TpStage *stage, const char *file,
                            GError **error)
{
    g_autoptr(GBytes) cells = NULL;
    return take_cells(stage, &cells, error) &&
           tp_scene_dump(document->scene, stage->world, file, cells, error);
}

/* Edits */

static void note(const TpSceneDocument *document, const TpStage *stage, TpEdit *edit,
                 TpEntity entity, bool existed)
{
    if (stage != &document->stage)
        return;
    TpIdBuffer buffer;
    char *before = existed ? tp_entity_capture(stage->world, entity) : NULL;
    tp_edit_add(edit, TP_CHANGE_ENTITY, tp_id(stage->world, entity, buffer),
                tp_state_from_text(before));
}

void tp_scene_note_entity(const TpSceneDocument *document, const TpStage *stage, TpEdit *edit,
                          TpEntity entity)
{
    note(document, stage, edit, entity, true);
}

void tp_scene_note_new_entity(const TpSceneDocument *document, const TpStage *stage, TpEdit *edit,
                              TpEntity entity)
{
    note(document, stage, edit, entity, false);
}

void tp_scene_record(TpSceneDocument *document, const TpStage *stage, TpEdit *edit,
                     const char *merge)
{
    for (guint i = 0; i < edit->changes->len; i++) {
        TpChange *change = &g_array_index(edit->changes, TpChange, i);
        if (change->kind != TP_CHANGE_ENTITY)
            continue;
        TpEntity entity = tp_find_id(stage->world, change->key);
        change->state[TP_AFTER] = tp_state_from_text(tp_entity_capture(stage->world, entity));
    }
    tp_history_record(document->history, edit, merge);
}

bool tp_scene_edit_cells(TpSceneDocument *document, TpStage *stage, const TpSandRect *rect,
                         const char *merge, bool (*write)(TpSand *, const void *, GError **),
                         const void *context, GError **error)
{
    if (stage != &document->stage)
        return write(stage->sand, context, error);

    GBytes *before = tp_sand_snapshot(stage->sand, rect, error);
    if (!before)
        return false;
    g_autoptr(TpEdit) edit = tp_edit_new();
    TpChange *change = tp_edit_add(edit, TP_CHANGE_CELLS, NULL, before);
    if (!write(stage->sand, context, error))
        return false;
    change->state[TP_AFTER] = tp_sand_snapshot(stage->sand, rect, error);
    if (!change->state[TP_AFTER]) {
        tp_sand_restore(stage->sand, before, NULL);
        return false;
    }
    tp_history_record(document->history, g_steal_pointer(&edit), merge);
    return true;
}

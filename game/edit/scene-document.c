#include "edit/scene-document.h"

#include "edit/scene-settings.h"
#include "edit/scene-tiles.h"

#include <string.h>
#include <tephra/files.h>
#include <tephra/log.h>

/* Undo and redo */

static bool apply_edit(void *context, const TpEdit *edit, TpSide side, GError **error)
{
    TpSceneDocument *document = context;
    g_autoptr(GArray) states = g_array_new(FALSE, FALSE, sizeof(TpEntityState));
    bool has_kept = false;
    guint count = edit->changes->len;
    for (guint i = 0; i < count; i++) {
        /* Rectangles may overlap, so they are undone last first. */
        guint index = side == TP_AFTER ? i : count - 1 - i;
        const TpChange *change = &g_array_index(edit->changes, TpChange, index);
        if (change->kind == TP_CHANGE_ENTITY) {
            TpEntityState state = {change->key, tp_state_text(change->state[side])};
            g_array_append_val(states, state);
            has_kept |= state.state && strstr(state.state, "\"kept\": ");
        } else if (change->kind == TP_CHANGE_SETTINGS) {
            g_autoptr(JsonNode) settings =
                tp_json_from_text(tp_state_text(change->state[side]) ?: "", -1, error);
            if (!settings || !tp_scene_settings_apply(document, settings, error))
                return false;
        } else if (change->kind == TP_CHANGE_PATCH || !change->state[side] ||
                   (change->kind == TP_CHANGE_STROKE && side == TP_BEFORE)) {
            continue; /* tiles, which come last, or cells that only the other direction needs */
        } else if (!document->stage.sand) {
            return tp_fail(error, TP_ERROR_STATE,
                           "the edit changes cells, but the scene has no sand");
        } else if (!tp_sand_restore_changes(
                       document->stage.sand,
                       change->kind == TP_CHANGE_STROKE ? change->state[TP_BEFORE] : NULL,
                       change->state[side], error)) {
            return false;
        }
    }

    TpWorld *world = document->stage.world;
    tp_world_begin_write(world);
    bool restored = tp_entities_restore(document->scene, world, (const void *)states->data,
                                        states->len, error) &&
                    tp_tiles_apply(world, edit, side, error);
    /* A state from before a reload may keep as text what is a component by now. */
    g_autoptr(TpDiagnostics) unread = has_kept ? tp_diagnostics_new() : NULL;
    if (restored && has_kept)
        tp_scene_revive(document->scene, NULL, unread);
    tp_update_transforms(world);
    tp_world_end_write(world);
    return restored;
}

static GBytes *capture(void *context, const TpChange *change)
{
    const TpWorld *world = ((TpSceneDocument *)context)->stage.world;
    if (change->kind == TP_CHANGE_ENTITY)
        return tp_state_from_text(tp_entity_capture(world, tp_find_id(world, change->key)));
    if (change->kind == TP_CHANGE_PATCH)
        return tp_tiles_capture(world, change);
    return change->state[TP_BEFORE] ? g_bytes_ref(change->state[TP_BEFORE]) : NULL;
}

static void follow_move(void *context, const TpRenaming *renaming)
{
    TpScene *scene = ((TpSceneDocument *)context)->scene;
    tp_world_begin_write(scene->world);
    if (!tp_mentions_rename_in_scene(scene, renaming))
        tp_log_error("%s: the arena is full, and some entities still have the old names",
                     scene->path);
    tp_world_end_write(scene->world);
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

/* NULL if there is no `path`, or the file cannot be read. */
static char *checksum_on_disk(const char *folder, const char *path)
{
    g_autofree char *file = path ? g_build_filename(folder, path, NULL) : NULL;
    g_autoptr(GBytes) bytes = file ? tp_file_read(file, TP_MAX_CELLS_BYTES, NULL) : NULL;
    return bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes) : NULL;
}

/* Takes the scene, which may be NULL. */
static TpSceneDocument *new_document(TpScene *scene, const TpProject *project, const char *checksum)
{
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
        .stage.gravity3d = scene->gravity3d,
        .base =
            tp_document_new(&(TpDocumentDesc){document, apply_edit, scene->path, checksum, capture,
                                              tp_scene_adapt_edit, .follow_move = follow_move}),
        .cells_checksum = checksum_on_disk(project->folder, scene->sand.cells),
        .folder = g_strdup(project->folder),
    };
    return document;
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
    /* Taken first, so that a change during the load counts as one. */
    g_autofree char *checksum = checksum_on_disk(project->folder, clean);
    return new_document(tp_scene_load(store, project, path, diagnostics), project, checksum);
}

TpSceneDocument *tp_scene_document_new(TpScene *scene, const TpProject *project)
{
    return new_document(scene, project, NULL);
}

TpSceneDocument *tp_prefab_document_load(TpStore *store, const TpProject *project, const char *path,
                                         TpDiagnostics *diagnostics)
{
    g_autofree char *clean = tp_path_resolve(project->folder, path, NULL, NULL);
    g_autofree char *checksum = checksum_on_disk(project->folder, clean);
    return new_document(tp_prefab_open(store, project, path, diagnostics), project, checksum);
}

bool tp_scene_document_load_sand(TpSceneDocument *document, TpSandDesc desc,
                                 TpDiagnostics *diagnostics)
{
    TpScene *scene = document->scene;
    document->sand = desc;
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
    tp_document_free(document->base);
    tp_play_edits_free(document->play_edits);
    tp_pixels_free(document->stage.pixels);
    g_clear_pointer(&document->stage.sand, tp_sand_free);
    tp_scene_free(document->scene);
    g_clear_pointer(&document->cells, g_bytes_unref);
    g_free(document->folder);
    g_free(document->cells_checksum);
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

/* A file that has gone is no obstacle. */
static bool check_untouched(const TpSceneDocument *document, const char *path, const char *checksum,
                            GError **error)
{
    g_autofree char *on_disk = checksum_on_disk(document->folder, path);
    return !on_disk || g_strcmp0(on_disk, checksum) == 0 ||
           tp_fail(error, TP_ERROR_EXISTS,
                   "%s: the file has changed on disk since it was read; save to another path, or "
                   "with \"overwrite\": true",
                   path);
}

bool tp_scene_document_changed_on_disk(const TpSceneDocument *document)
{
    const TpScene *scene = document->scene;
    return !check_untouched(document, scene->path, tp_document_history(document->base)->fingerprint,
                            NULL) ||
           !check_untouched(document, scene->sand.cells, document->cells_checksum, NULL);
}

typedef struct {
    TpSceneDocument *document;
    bool guards_own_files;
    char *checksum; /* of the new text */
} Saving;

/* A large scene takes a while to turn into text, so the files are looked at only now. */
static bool before_save(void *context, const GString *text, GError **error)
{
    Saving *saving = context;
    TpSceneDocument *document = saving->document;
    const TpScene *scene = document->scene;
    const char *checksum = tp_document_history(document->base)->fingerprint;
    if (saving->guards_own_files &&
        !(check_untouched(document, scene->path, checksum, error) &&
          check_untouched(document, scene->sand.cells, document->cells_checksum, error)))
        return false;
    saving->checksum = g_compute_checksum_for_string(G_CHECKSUM_MD5, text->str, (gssize)text->len);
    tp_document_will_save(document->base, saving->checksum);
    return true;
}

bool tp_scene_document_save(TpSceneDocument *document, const char *path, bool overwrite,
                            GError **error)
{
    TpScene *scene = document->scene;
    g_autofree char *target =
        tp_path_resolve(document->folder, path ? path : scene->path, NULL, error);
    if (!target)
        return false;
    bool is_own = strcmp(target, scene->path) == 0;
    if (!is_own && scene->is_prefab)
        return tp_fail(error, TP_ERROR_STATE,
                       "a prefab is open, and is saved only under its own name");
    if (!is_own && !check_new_path(document, target, overwrite, error))
        return false;
    if (is_own && !tp_document_unsaved(document->base)) {
        g_autofree char *on_disk = checksum_on_disk(document->folder, target);
        if (on_disk && g_strcmp0(on_disk, tp_document_history(document->base)->fingerprint) == 0)
            return true;
    }

    Saving saving = {document, is_own && !overwrite};
    scene->before_save = before_save;
    scene->before_save_context = &saving;
    bool saved = scene->is_prefab ? tp_prefab_save_opened(scene, error)
                                  : update_cells(document, error) &&
                                        tp_scene_save(scene, target, document->cells, error);
    scene->before_save = NULL;
    scene->before_save_context = NULL;
    g_autofree char *checksum = saving.checksum;
    if (!saved) {
        tp_document_will_save(document->base, NULL);
        return false;
    }
    g_free(document->cells_checksum);
    document->cells_checksum = checksum_on_disk(document->folder, scene->sand.cells);
    tp_document_mark_saved_as(document->base, scene->path, checksum);
    return true;
}

bool tp_scene_document_dump(const TpSceneDocument *document, const TpStage *stage, const char *file,
                            GError **error)
{
    g_autoptr(GBytes) cells = NULL;
    return take_cells(stage, &cells, error) &&
           tp_scene_dump(stage->scene ?: document->scene, stage->world, file, cells, error);
}

/* Edits */

static void note(const TpSceneDocument *document, const TpStage *stage, TpEdit *edit,
                 TpEntity entity, bool existed)
{
    if (stage != &document->stage) {
        tp_play_edits_note(document->play_edits, entity, existed);
        return;
    }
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

/* A prefab is one tree, so what an edit leaves without a parent goes under its root. */
static void gather_under_root(TpSceneDocument *document, const TpEdit *edit)
{
    TpWorld *world = document->stage.world;
    TpEntity root = tp_prefab_root(document->scene, world);
    tp_world_begin_write(world);
    for (guint i = 0; i < edit->changes->len; i++) {
        const TpChange *change = tp_edit_change(edit, i);
        TpEntity entity = change->kind == TP_CHANGE_ENTITY ? tp_find_id(world, change->key) : 0;
        if (entity && entity != root && !tp_parent(world, entity))
            tp_set_parent(world, entity, root, NULL);
    }
    tp_update_transforms(world);
    tp_world_end_write(world);
}

void tp_scene_record(TpSceneDocument *document, const TpStage *stage, TpEdit *edit,
                     const char *merge)
{
    if (document->scene->is_prefab)
        gather_under_root(document, edit);
    for (guint i = 0; i < edit->changes->len; i++) {
        TpChange *change = &g_array_index(edit->changes, TpChange, i);
        if (change->kind != TP_CHANGE_ENTITY)
            continue;
        TpEntity entity = tp_find_id(stage->world, change->key);
        change->state[TP_AFTER] = tp_state_from_text(tp_entity_capture(stage->world, entity));
    }
    tp_tiles_void_replaced(stage->world, edit);
    tp_document_record(document->base, edit, merge);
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
    tp_document_record(document->base, g_steal_pointer(&edit), merge);
    return true;
}

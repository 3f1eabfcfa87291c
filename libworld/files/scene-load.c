/* Loading a scene. Its entries are parsed one at a time into a draft world. The draft is then
 * copied in the order of its tree, so that handles, and with them the order of drawing and of
 * systems, follow what the user arranged and not the random ids that the file is sorted by. */
#include "cells.h"
#include "kept.h"
#include "loader.h"
#include "references.h"
#include "scene-settings.h"
#include <tephra/source.h>

#include <string.h>
#include <tephra/files.h>

#define ID_LENGTH 8

TP_SETTINGS(TpScene,
            TP_FIELD(physics, .choices = "arcade|rigid",
                     .help = "Arcade bodies never rotate; rigid ones do"),
            TP_FIELD(gravity, .initial = {0, -600}, .help = "Pixels a second squared"),
            TP_FIELD(gravity3d, .initial = {0, -TP_GRAVITY_3D, 0},
                     .help = "For 3D bodies: metres a second squared"));

TP_SETTINGS(TpSceneSand,
            TP_FIELD(size, .initial = {512, 256}, .min = 1, .max = 16384, .unit = "cells",
                     .help = "Cells are kept from the bottom left"),
            TP_FIELD(edges, .choices = "wall|void|wrap", .help = "What lies beyond the grid"),
            TP_FIELD(cells), TP_FIELD(checksum));

TpScene *tp_scene_new(TpStore *store, const TpProject *project, const char *path, GError **error)
{
    g_autoptr(TpScene) scene = g_new0(TpScene, 1);
    tp_settings_init(TP_TYPE(TpScene), scene);
    tp_settings_init(TP_TYPE(TpSceneSand), &scene->sand);
    scene->project = project;
    scene->prefabs = tp_prefabs_new(store, project);
    scene->unknown = g_string_new(NULL);
    scene->unknown_in_sand = g_string_new(NULL);
    scene->path = tp_path_resolve(project->folder, path, NULL, error);
    scene->world = scene->path ? tp_world_new(store, error) : NULL;
    return scene->world ? g_steal_pointer(&scene) : NULL;
}

void tp_scene_free(TpScene *scene)
{
    if (!scene)
        return;
    g_clear_pointer(&scene->world, tp_world_free);
    g_clear_pointer(&scene->cells, g_bytes_unref);
    tp_prefabs_free(scene->prefabs);
    tp_settings_clear(TP_TYPE(TpSceneSand), &scene->sand);
    g_string_free(scene->unknown, true);
    g_string_free(scene->unknown_in_sand, true);
    g_free(scene->path);
    g_free(scene);
}

/* Settings */

/* A dump names its cells without a folder when it lies outside the project. */
static char *cells_as_written(const TpScene *scene)
{
    g_autofree char *folder = g_path_get_dirname(scene->path);
    g_autofree char *beside = strcmp(folder, ".") == 0
                                  ? g_strdup(scene->sand.cells)
                                  : g_build_filename(folder, scene->sand.cells, NULL);
    g_autofree char *file = g_build_filename(scene->project->folder, beside, NULL);
    bool is_beside = !strpbrk(scene->sand.cells, "/\\") && g_file_test(file, G_FILE_TEST_EXISTS);
    return g_strdup(is_beside ? beside : scene->sand.cells);
}

static void read_cells(TpScene *scene, const TpReading *reading, JsonNode *node)
{
    g_autofree char *written = cells_as_written(scene);
    g_autofree char *warning = NULL;
    g_autoptr(GError) error = NULL;
    g_free(scene->sand.cells);
    scene->sand.cells = tp_path_resolve(scene->project->folder, written, &warning, &error);
    if (warning)
        tp_reading_warn(reading, node, "%s", warning);
    if (scene->sand.cells) {
        g_autofree char *file = g_build_filename(scene->project->folder, scene->sand.cells, NULL);
        scene->cells = tp_cells_load(file, scene->sand.checksum, &error);
    }
    if (!scene->cells && scene->sand.checksum) {
        g_autofree char *file = g_build_filename(scene->project->folder, scene->path, NULL);
        g_autofree char *handed_down = tp_cells_path(file);
        scene->cells = tp_cells_load(handed_down, scene->sand.checksum, NULL);
    }
    if (scene->cells)
        return;

    /* With no checksum, they have never been saved. */
    if (!scene->sand.checksum && error->code == TP_ERROR_NOT_FOUND) {
        tp_reading_warn(reading, node, "cells '%s': no such file; the grid starts empty", written);
    } else {
        g_prefix_error(&error, "cells '%s': ", written);
        tp_reading_add_error(reading, node, error);
    }
}

static void read_settings(TpScene *scene, const TpReading *reading, JsonNode *root)
{
    tp_fields_read(reading, TP_TYPE(TpScene), root, scene, "version|sand|entities", scene->unknown);

    JsonNode *entities = tp_json_member(root, "entities");
    if (entities && !JSON_NODE_HOLDS_ARRAY(entities) && !JSON_NODE_HOLDS_NULL(entities))
        tp_reading_expected(reading, entities, "entities", "a list");

    JsonNode *sand = tp_json_member(root, "sand");
    scene->has_sand = sand && !JSON_NODE_HOLDS_NULL(sand);
    if (!scene->has_sand)
        return;
    if (!JSON_NODE_HOLDS_OBJECT(sand)) {
        tp_reading_expected(reading, sand, "sand", "an object");
        return;
    }
    if (tp_fields_read(reading, TP_TYPE(TpSceneSand), sand, &scene->sand, NULL,
                       scene->unknown_in_sand) &&
        scene->sand.cells)
        read_cells(scene, reading, tp_json_member(sand, "cells"));
}

/* From the file to the draft */

/* FNV-1a: the same on every machine and in every release, as ids that were made up must be. */
static uint64_t hash_text(const char *text)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
    return hash;
}

/* Adds item `index`; or, if it has to wait and `early` is not NULL, notes it there. */
static bool add_item(TpLoader *loader, unsigned index, GString *kept, GArray *early)
{
    const TpReading *reading = tp_loader_reading(loader);
    JsonNode *node = tp_json_item(reading->json, index, reading->diagnostics);
    if (!node)
        return false;
    const char *given = tp_json_string(tp_json_member(node, "id"));
    if (early && given && tp_loader_is_early(loader, given)) {
        g_array_append_val(early, index);
        return true;
    }

    TpEntry entry;
    if (!tp_entry_read(reading, node, TP_ENTRY_SCENE, &entry, g_string_truncate(kept, 0)))
        return true;
    char provisional[48];
    if (!entry.id) {
        g_snprintf(provisional, sizeof provisional, TP_PROVISIONAL "%u-%" G_GINT64_MODIFIER "x",
                   index, hash_text(entry.name ? entry.name : ""));
    }
    TpLoaderItem item = {
        .entry = &entry,
        .id = entry.id ? entry.id : provisional,
        .line = tp_json_item_line(reading->json, index),
        .kept = kept,
    };
    return tp_loader_add(loader, &item);
}

static void read_entities(TpScene *scene, TpWorld *draft, TpJson *json, TpDiagnostics *diagnostics)
{
    unsigned count = tp_json_item_count(json);
    if (count > TP_MAX_SCENE_ENTITIES) {
        tp_diagnostics_fail(
            diagnostics, scene->path, tp_json_item_line(json, TP_MAX_SCENE_ENTITIES),
            "too many entities: the limit for a scene is %d", TP_MAX_SCENE_ENTITIES);
        return;
    }

    g_autoptr(TpLoader) loader = tp_loader_new(scene->prefabs, draft, NULL, json, diagnostics);
    if (scene->is_saved_game)
        tp_loader_expect_saved_game(loader);
    g_autoptr(GArray) early = g_array_new(false, false, sizeof(unsigned));
    g_autoptr(GString) kept = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        if (!add_item(loader, i, kept, early))
            return;
    }
    for (unsigned i = 0; i < early->len; i++) {
        if (!add_item(loader, g_array_index(early, unsigned, i), kept, NULL))
            return;
    }
    tp_loader_finish(loader);
}

/* From the draft to the scene's world */

typedef struct {
    const TpWorld *draft;
    TpWorld *world;
    TpEntity *copies;        /* by slot of the draft */
    GHashTable *lasting_ids; /* provisional id, up to any slash -> the id that replaces it */
} Copying;

typedef struct {
    double order;
    const char *id;
    TpEntity entity;
} Root;

static int compare_roots(const void *first, const void *second)
{
    const Root *a = first;
    const Root *b = second;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return strcmp(a->id, b->id);
}

static GArray *in_tree_order(const TpWorld *draft)
{
    GArray *entities = tp_world_entities(draft);
    g_autoptr(GArray) roots = g_array_new(false, false, sizeof(Root));
    for (unsigned i = 0; i < entities->len; i++) {
        TpEntity entity = g_array_index(entities, TpEntity, i);
        TpIdBuffer unused; /* every entity of a draft has an id of its own */
        Root root = {tp_order(draft, entity), tp_id(draft, entity, unused), entity};
        if (!tp_parent(draft, entity))
            g_array_append_val(roots, root);
    }
    g_array_sort(roots, compare_roots);

    g_array_set_size(entities, 0);
    for (unsigned i = 0; i < roots->len; i++) {
        TpEntity root = g_array_index(roots, Root, i).entity;
        for (TpEntity each = root; each; each = tp_tree_next(draft, root, each))
            g_array_append_val(entities, each);
    }
    return entities;
}

/* "@5.1" becomes "_5.1". Other ids, and those if they are taken, come from a hash, and look like
 * the ones that the editor draws. */
static char *make_lasting_id(const Copying *copying, const char *provisional)
{
    bool is_derived = provisional[0] == '@';
    char *id = is_derived ? g_strconcat("_", provisional + 1, NULL) : g_strdup(provisional);
    for (bool is_usable = is_derived;
         !is_usable || tp_find_id(copying->draft, id) || tp_find_id(copying->world, id);
         is_usable = true) {
        uint64_t hash = hash_text(id);
        g_free(id);
        id = g_malloc0(ID_LENGTH + 1);
        for (int i = 0; i < ID_LENGTH; i++, hash /= 36)
            id[i] = "abcdefghijklmnopqrstuvwxyz0123456789"[hash % 36];
    }
    return id;
}

static bool copy_id(Copying *copying, TpEntity from, TpEntity to, GError **error)
{
    TpIdBuffer buffer;
    const char *id = tp_id(copying->draft, from, buffer);
    if (id[0] != TP_PROVISIONAL[0])
        return tp_set_entity_id(copying->world, to, id, error);

    const char *part = strchrnul(id, '/');
    g_autofree char *head = g_strndup(id + 1, part - id - 1);
    char *lasting = g_hash_table_lookup(copying->lasting_ids, head);
    if (!lasting) {
        lasting = make_lasting_id(copying, head);
        g_hash_table_insert(copying->lasting_ids, g_steal_pointer(&head), lasting);
    }
    g_autofree char *whole = g_strconcat(lasting, part, NULL);
    return tp_set_entity_id(copying->world, to, whole, error);
}

static TpEntity copy_of(TpEntity entity, void *context)
{
    const Copying *copying = context;
    return tp_alive(copying->draft, entity) ? copying->copies[(uint32_t)entity] : 0;
}

static bool copy_draft(const TpWorld *draft, TpWorld *world, GError **error)
{
    g_autoptr(GArray) array = in_tree_order(draft);
    const TpEntity *entities = (const TpEntity *)array->data;
    uint32_t slots = 0;
    for (unsigned i = 0; i < array->len; i++)
        slots = MAX(slots, (uint32_t)entities[i] + 1);

    g_autofree TpEntity *copies = g_new(TpEntity, slots);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Copying copying = {draft, world, copies, ids};
    for (unsigned i = 0; i < array->len; i++) {
        TpEntity copy = tp_create(world, NULL);
        if (!copy)
            return tp_fail_arena_full(error);
        copies[(uint32_t)entities[i]] = copy;
    }
    for (unsigned i = 0; i < array->len; i++) {
        TpEntity copy = copies[(uint32_t)entities[i]];
        if (!copy_id(&copying, entities[i], copy, error) ||
            !tp_entity_copy_whole(draft, entities[i], world, copy, copy_of, &copying, error))
            return false;
    }
    return true;
}

/* It takes `bytes` so that a large file is gone before the draft is copied. */
bool tp_scene_read(TpScene *scene, GBytes *bytes, TpDiagnostics *diagnostics)
{
    unsigned errors = diagnostics->errors;
    g_autoptr(TpJson) json = tp_json_parse(scene->path, bytes, "entities", diagnostics);
    g_bytes_unref(bytes);
    TpReading reading = {.diagnostics = diagnostics, .json = json};
    if (!json || !tp_reading_version(&reading, tp_json_root(json), TP_SCENE_VERSION))
        return false;
    scene->has_comments = tp_json_has_comments(json);
    read_settings(scene, &reading, tp_json_root(json));

    g_autoptr(GError) error = NULL;
    g_autoptr(TpWorld) draft = tp_world_new(scene->prefabs->store, &error);
    if (!draft)
        return tp_diagnostics_add_error(diagnostics, scene->path, 0, error);
    read_entities(scene, draft, json, diagnostics);
    g_clear_pointer(&json, tp_json_free);
    return diagnostics->errors == errors &&
           (copy_draft(draft, scene->world, &error) ||
            tp_diagnostics_add_error(diagnostics, scene->path, 0, error));
}

static TpScene *begin(TpStore *store, const TpProject *project, const char *path,
                      TpDiagnostics *diagnostics)
{
    g_autofree char *warning = NULL;
    g_autoptr(GError) error = NULL;
    g_autofree char *clean = tp_path_resolve(project->folder, path, &warning, &error);
    if (warning)
        tp_diagnostics_warn(diagnostics, clean, 0, "%s", warning);
    TpScene *scene = clean ? tp_scene_new(store, project, clean, &error) : NULL;
    if (!scene)
        tp_diagnostics_add_error(diagnostics, NULL, 0, error);
    return scene;
}

TpScene *tp_scene_parse(TpStore *store, const TpProject *project, const char *path, GBytes *bytes,
                        TpDiagnostics *diagnostics)
{
    g_autoptr(TpScene) scene = begin(store, project, path, diagnostics);
    return scene && tp_scene_read(scene, g_bytes_ref(bytes), diagnostics) ? g_steal_pointer(&scene)
                                                                          : NULL;
}

TpScene *tp_scene_parse_saved_game(TpStore *store, const TpProject *project, const char *path,
                                   GBytes *bytes, TpDiagnostics *diagnostics)
{
    g_autoptr(TpScene) scene = begin(store, project, path, diagnostics);
    if (!scene)
        return NULL;
    scene->is_saved_game = true;
    return tp_scene_read(scene, g_bytes_ref(bytes), diagnostics) ? g_steal_pointer(&scene) : NULL;
}

TpScene *tp_scene_load(TpStore *store, const TpProject *project, const char *path,
                       TpDiagnostics *diagnostics)
{
    g_autoptr(TpScene) scene = begin(store, project, path, diagnostics);
    if (!scene)
        return NULL;
    g_autofree char *file = g_build_filename(scene->project->folder, scene->path, NULL);
    GBytes *bytes = tp_source_read(file, scene->path, diagnostics);
    return bytes && tp_scene_read(scene, bytes, diagnostics) ? g_steal_pointer(&scene) : NULL;
}

/* Where a set comes from and goes to: the built-in resources, then a project's files.
 *
 * Each file has an origin, which remembers its canonical text and its bytes as last read or
 * written. A definition is unsaved while its text differs, so undoing an edit makes it saved again;
 * and a file that no longer holds the remembered bytes is somebody else's work, which is never
 * overwritten. */
#include "materials/definitions.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <tephra/files.h>

#define RESOURCES "/tephra"
#define MAX_FILE_BYTES ((size_t)1 << 20)

/* Loading */

static void remember(TpMaterials *materials, const char *key, TpOrigin origin)
{
    origin.path = g_strdup(origin.path);
    origin.text = g_strdup(origin.text);
    g_bytes_ref(origin.bytes);
    g_hash_table_insert(materials->origins, g_strdup(key), g_memdup2(&origin, sizeof origin));
}

static void load_built_in(TpMaterials *materials, TpSort sort, TpDiagnostics *diagnostics)
{
    g_autofree char *base = g_build_filename(RESOURCES, tp_sort_class(sort)->folder, NULL);
    g_auto(GStrv) names = g_resources_enumerate_children(base, 0, NULL);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(base, *name, NULL);
        g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
        g_autoptr(TpJson) json = tp_json_parse(path, bytes, NULL, diagnostics);
        TpReading reading = {diagnostics, json};
        TpDefinition *definition =
            json ? tp_definition_read(sort, &reading, tp_json_root(json), NULL) : NULL;
        if (!definition)
            continue;
        g_hash_table_insert(materials->built_in[sort], definition->name, definition);
        g_hash_table_insert(materials->present[sort], definition->name, definition);
    }
}

static bool has_room(const TpMaterials *materials, const TpReading *reading, const char *key,
                     const TpDefinition *definition)
{
    const TpSortClass *class = tp_sort_class(definition->sort);
    GHashTable *present = materials->present[definition->sort];
    JsonNode *root = tp_json_root(reading->json);
    const TpOrigin *other = g_hash_table_lookup(materials->origins, key);
    if (other)
        return tp_reading_fail(reading, root, "'%s' is also defined in %s", definition->name,
                               other->path);
    return g_hash_table_size(present) < class->limit ||
           g_hash_table_contains(present, definition->name) ||
           tp_reading_fail(reading, root, "there may be at most %u %s", class->limit,
                           class->folder);
}

static void load_file(TpMaterials *materials, TpSort sort, const char *file,
                      TpDiagnostics *diagnostics)
{
    g_autofree char *path = g_build_filename(tp_sort_class(sort)->folder, file, NULL);
    g_autofree char *full_path = g_build_filename(materials->folder, path, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = tp_file_read(full_path, MAX_FILE_BYTES, &error);
    if (!bytes) {
        tp_diagnostics_add_error(diagnostics, path, 0, error);
        return;
    }
    unsigned errors = diagnostics->errors;
    g_autoptr(TpJson) json = tp_json_parse(path, bytes, NULL, diagnostics);
    g_autofree char *stem = g_strndup(file, strrchr(file, '.') - file);
    TpReading reading = {diagnostics, json};
    g_autoptr(TpDefinition) definition =
        json ? tp_definition_read(sort, &reading, tp_json_root(json), stem) : NULL;
    if (!definition || (diagnostics->errors > errors && !tp_sort_class(sort)->vital))
        return;
    const char *name = definition->name;
    g_autofree char *key = tp_materials_key(sort, name);
    if (!has_room(materials, &reading, key, definition))
        return;
    remember(materials, key, (TpOrigin){path, bytes, definition->text, tp_json_has_comments(json)});
    tp_materials_exchange(materials, sort, name, g_steal_pointer(&definition));
}

/* The folder need not exist. */
static void load_own(TpMaterials *materials, TpSort sort, TpDiagnostics *diagnostics)
{
    const char *folder = tp_sort_class(sort)->folder;
    g_autofree char *path = g_build_filename(materials->folder, folder, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) directory = g_dir_open(path, 0, &error);
    if (!directory && !g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        tp_diagnostics_fail(diagnostics, folder, 0, "%s", error->message);

    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        const char *extension = strrchr(name, '.');
        if (name[0] != '.' && extension && g_ascii_strcasecmp(extension, ".json") == 0)
            g_hash_table_add(files, g_strdup(name));
    }
    g_auto(GStrv) sorted = tp_sorted_names(files);
    for (char **file = sorted; *file; file++)
        load_file(materials, sort, *file, diagnostics);
}

/* Errors of the files that the simulation needs go to `vital`, and the rest to the set's own. */
static TpMaterials *read_all(const char *project_folder, TpDiagnostics *vital)
{
    TpMaterials *materials = tp_materials_new(project_folder);
    for (TpSort sort = 0; sort < TP_FILE_SORTS; sort++) {
        load_built_in(materials, sort, vital);
        if (project_folder)
            load_own(materials, sort,
                     tp_sort_class(sort)->vital ? vital : materials->file_problems);
    }
    const TpSort mentioning[] = {TP_SORT_CATEGORY, TP_SORT_MATERIAL};
    for (size_t i = 0; i < G_N_ELEMENTS(mentioning); i++) {
        g_auto(GStrv) names = tp_materials_list(materials, mentioning[i]);
        for (char **name = names; *name; name++)
            tp_definition_check(tp_materials_find(materials, mentioning[i], *name, NULL), materials,
                                vital);
    }
    tp_materials_check_whole(materials, vital);
    return materials;
}

TpMaterials *tp_materials_load(const char *project_folder, TpDiagnostics *diagnostics)
{
    unsigned errors = diagnostics->errors;
    g_autoptr(TpMaterials) materials = read_all(project_folder, diagnostics);
    if (diagnostics->errors > errors)
        return NULL;
    tp_materials_warn(materials, diagnostics);
    return g_steal_pointer(&materials);
}

const TpDiagnostics *tp_materials_file_problems(const TpMaterials *materials)
{
    return materials->file_problems;
}

/* Comparing */

/* In the order in which they are saved, so that a save cut short leaves no file that mentions a
 * material whose own file is missing. */
typedef enum {
    CREATED,
    EDITED,
    REMOVED,
    UNCHANGED,
} Difference;

static const char *saved_text(const TpMaterials *materials, const char *key)
{
    const TpOrigin *origin = g_hash_table_lookup(materials->origins, key);
    return origin ? origin->text : NULL;
}

static Difference difference(const TpMaterials *materials, const char *key)
{
    const char *text = tp_materials_own_text(materials, key);
    const char *saved = saved_text(materials, key);
    if (g_strcmp0(text, saved) == 0)
        return UNCHANGED;
    TpSort sort;
    const char *name = tp_split_key(key, &sort);
    bool overrides = g_hash_table_contains(materials->built_in[sort], name);
    return !text ? REMOVED : saved || overrides ? EDITED : CREATED;
}

static void add_keys(GHashTable *keys, GHashTable *origins)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, origins);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);)
        g_hash_table_add(keys, g_strdup(key));
}

/* Of all that the project's layer has, or had on disk, or `other` has there. */
static char **list_keys(const TpMaterials *materials, const TpMaterials *other)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    add_keys(keys, materials->origins);
    if (other)
        add_keys(keys, other->origins);
    for (TpSort sort = 0; sort < TP_FILE_SORTS; sort++) {
        GHashTableIter each;
        g_hash_table_iter_init(&each, materials->own[sort]);
        for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
            g_hash_table_add(keys, tp_materials_key(sort, name));
    }
    return tp_sorted_names(keys);
}

bool tp_materials_key_unsaved(const TpMaterials *materials, const char *key)
{
    return difference(materials, key) != UNCHANGED;
}

bool tp_materials_key_is_new(const TpMaterials *materials, const char *key)
{
    return difference(materials, key) == CREATED;
}

bool tp_materials_unsaved(const TpMaterials *materials)
{
    g_auto(GStrv) keys = list_keys(materials, NULL);
    for (char **key = keys; *key; key++) {
        if (tp_materials_key_unsaved(materials, *key))
            return true;
    }
    return false;
}

char *tp_materials_commented_files(const TpMaterials *materials)
{
    GString *files = g_string_new(NULL);
    g_auto(GStrv) keys = tp_sorted_names(materials->origins);
    for (char **key = keys; *key; key++) {
        const TpOrigin *origin = g_hash_table_lookup(materials->origins, *key);
        if (origin->has_comments && difference(materials, *key) == EDITED)
            g_string_append_printf(files, "%s%s", files->len ? ", " : "", origin->path);
    }
    return g_string_free(files, false);
}

/* Taking what has changed on disk */

/* A file that is broken may well be one that is half written, and its last good form stays. */
static bool is_broken(const TpMaterials *fresh, const TpOrigin *origin)
{
    const GPtrArray *problems = fresh->file_problems->items;
    for (unsigned i = 0; origin && i < problems->len; i++) {
        const TpDiagnostic *problem = problems->pdata[i];
        if (problem->severity == TP_SEVERITY_ERROR && g_strcmp0(problem->file, origin->path) == 0)
            return true;
    }
    return false;
}

/* Fills `plan`, and returns the keys whose origins are to become the fresh ones. */
static GPtrArray *plan_taking(const TpMaterials *materials, TpMaterials *fresh, TpTaking taking,
                              TpPlan *plan)
{
    GPtrArray *taken = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) keys = list_keys(materials, fresh);
    for (char **key = keys; *key; key++) {
        const TpOrigin *old = g_hash_table_lookup(materials->origins, *key);
        const TpOrigin *new = g_hash_table_lookup(fresh->origins, *key);
        const char *theirs = saved_text(fresh, *key);
        bool differs = g_strcmp0(theirs, tp_materials_own_text(materials, *key)) != 0;
        bool changed_there = old && new ? !g_bytes_equal(old->bytes, new->bytes) : old != new;
        bool keeps_edits = taking == TP_TAKE_CHANGED && tp_materials_key_unsaved(materials, *key);
        if (!new &&is_broken(fresh, old))
            continue;
        if (differs && keeps_edits && changed_there) {
            tp_diagnostics_fail(fresh->file_problems, (new ?: old)->path, 0,
                                "it has changed on disk and has unsaved edits too; reload it to "
                                "drop the edits, or save over it");
            continue;
        }
        if (differs && !keeps_edits)
            g_hash_table_insert(plan, g_strdup(*key), g_strdup(theirs));
        g_ptr_array_add(taken, g_strdup(*key));
    }
    return taken;
}

static void add_errors(TpDiagnostics *problems, const TpDiagnostics *found)
{
    for (unsigned i = 0; i < found->items->len; i++) {
        const TpDiagnostic *one = found->items->pdata[i];
        if (one->severity == TP_SEVERITY_ERROR)
            tp_diagnostics_fail(problems, one->file, one->line, "%s", one->message);
    }
}

bool tp_materials_refresh(TpMaterials *materials, TpTaking taking,
                          bool (*apply)(void *context, TpPlan *plan, GError **error), void *context,
                          GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(TpMaterials) fresh = read_all(materials->folder, diagnostics);
    g_autoptr(TpPlan) plan = tp_plan_new();
    g_autoptr(GPtrArray) taken =
        diagnostics->errors == 0 ? plan_taking(materials, fresh, taking, plan) : NULL;
    g_autoptr(GError) refusal = NULL;
    if (g_hash_table_size(plan) > 0 && !apply(context, plan, &refusal)) {
        tp_diagnostics_fail(diagnostics, NULL, 0,
                            "the files have changed, but do not go with the unsaved edits: %s",
                            refusal->message);
    }
    for (unsigned i = 0; diagnostics->errors == 0 && i < taken->len; i++) {
        const TpOrigin *origin = g_hash_table_lookup(fresh->origins, taken->pdata[i]);
        if (origin)
            remember(materials, taken->pdata[i], *origin);
        else
            g_hash_table_remove(materials->origins, taken->pdata[i]);
    }
    add_errors(fresh->file_problems, diagnostics);
    TpDiagnostics *old = materials->file_problems;
    materials->file_problems = fresh->file_problems;
    fresh->file_problems = old;
    return tp_diagnostics_check(diagnostics, error);
}

/* Saving */

static gboolean has_path(void *key, void *origin, void *path)
{
    return g_ascii_strcasecmp(((const TpOrigin *)origin)->path, path) == 0;
}

/* Another definition may live in the file that has this one's name. */
static char *path_for(const TpMaterials *materials, const char *key)
{
    const TpOrigin *origin = g_hash_table_lookup(materials->origins, key);
    if (origin)
        return g_strdup(origin->path);
    char *path = g_strdup_printf("%s.json", key);
    for (unsigned number = 2; g_hash_table_find(materials->origins, has_path, path); number++) {
        g_free(path);
        path = g_strdup_printf("%s-%u.json", key, number);
    }
    return path;
}

typedef struct {
    TpMaterials *materials;
    const TpMaterialSaving *options;
    const char *key;
    const char *text; /* NULL to remove it */
    char *path;
    const char *full_path;
} FileToSave;

/* A file that has gone is no obstacle. */
static bool check_untouched(const FileToSave *file, GError **error)
{
    if (!g_file_test(file->full_path, G_FILE_TEST_EXISTS))
        return true;
    const TpOrigin *origin = g_hash_table_lookup(file->materials->origins, file->key);
    g_autoptr(GBytes) bytes = tp_file_read(file->full_path, MAX_FILE_BYTES, error);
    return bytes && ((origin && g_bytes_equal(bytes, origin->bytes)) ||
                     tp_fail(error, TP_ERROR_EXISTS,
                             "it has changed on disk since it was read; reload it, or save with "
                             "\"overwrite\": true"));
}

static bool check_savable(const FileToSave *file, GError **error)
{
    if (file->text && strlen(file->text) > MAX_FILE_BYTES)
        return tp_fail(error, TP_ERROR_LIMIT, "it may take %zu bytes", MAX_FILE_BYTES);
    return (file->options->overwrite || check_untouched(file, error)) &&
           tp_file_check_writable(file->full_path, error);
}

static bool save_file(const FileToSave *file, GError **error)
{
    if (!file->text) {
        if (g_unlink(file->full_path) != 0 && errno != ENOENT)
            return tp_fail_errno(error, "cannot delete it");
        g_hash_table_remove(file->materials->origins, file->key);
        return true;
    }
    size_t size = strlen(file->text);
    if (!tp_file_save(file->full_path, file->text, size, error))
        return false;
    g_autoptr(GBytes) bytes = g_bytes_new(file->text, size);
    remember(file->materials, file->key, (TpOrigin){file->path, bytes, (char *)file->text});
    return true;
}

static bool for_each_file(TpMaterials *materials, const TpMaterialSaving *options, Difference kind,
                          bool (*step)(const FileToSave *, GError **), GError **error)
{
    g_auto(GStrv) keys = list_keys(materials, NULL);
    for (char **key = keys; *key; key++) {
        if (difference(materials, *key) != kind)
            continue;
        g_autofree char *path = path_for(materials, *key);
        g_autofree char *full_path = g_build_filename(materials->folder, path, NULL);
        const char *text = tp_materials_own_text(materials, *key);
        g_autoptr(GError) failure = NULL;
        if (step(&(FileToSave){materials, options, *key, text, path, full_path}, &failure))
            continue;
        if (!strstr(failure->message, path))
            g_prefix_error(&failure, "%s: ", path);
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    return true;
}

bool tp_materials_save(TpMaterials *materials, const TpMaterialSaving *options, GError **error)
{
    static const TpMaterialSaving plain = {0};
    options = options ?: &plain;
    if (!materials->folder)
        return tp_fail(error, TP_ERROR_STATE, "there is no project to save the materials in");
    for (Difference kind = CREATED; kind < UNCHANGED; kind++) {
        if (!for_each_file(materials, options, kind, check_savable, error))
            return false;
    }
    return for_each_file(materials, options, CREATED, save_file, error) &&
           for_each_file(materials, options, EDITED, save_file, error) &&
           (!options->midway || options->midway(options->context, error)) &&
           for_each_file(materials, options, REMOVED, save_file, error);
}

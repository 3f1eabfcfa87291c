/* Where materials come from and go to: the built-in resources, then a project's files.
 *
 * Each name has an origin, which remembers its canonical text and its file as last read or written.
 * A material is unsaved while its text differs, so undoing an edit makes it saved again; and a file
 * that no longer holds the remembered bytes is somebody else's work, which is never overwritten. */
#include "materials/definitions.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <tephra/files.h>

#define RESOURCES "/tephra"
#define MAX_FILE_BYTES ((size_t)1 << 20)

/* One file to load. */
typedef struct {
    const char *path; /* relative to the project or the resources */
    bool built_in;
    GBytes *bytes;
    GHashTable *claimed; /* name -> path, for the files beside it that were loaded before */
} Source;

typedef void (*Loader)(TpMaterials *materials, const TpReading *reading, const char *stem,
                       const Source *source);

static bool claim_name(const TpReading *reading, const Source *source, const char *name,
                       GHashTable *known, unsigned limit, const char *what)
{
    JsonNode *root = tp_json_root(reading->json);
    const char *other = g_hash_table_lookup(source->claimed, name);
    if (other)
        return tp_reading_fail(reading, root, "'%s' is also defined in %s", name, other);
    if (g_hash_table_size(known) >= limit && !g_hash_table_contains(known, name))
        return tp_reading_fail(reading, root, "there may be at most %u %s", limit, what);
    g_hash_table_insert(source->claimed, g_strdup(name), g_strdup(source->path));
    return true;
}

static void load_category(TpMaterials *materials, const TpReading *reading, const char *stem,
                          const Source *source)
{
    g_autoptr(TpCategory) category = tp_category_read(reading, tp_json_root(reading->json), stem);
    char *name = category ? category->definition.name : NULL;
    if (name &&
        claim_name(reading, source, name, materials->categories, TP_MAX_CATEGORIES, "categories"))
        g_hash_table_replace(materials->categories, name, g_steal_pointer(&category));
}

static void load_material(TpMaterials *materials, const TpReading *reading, const char *stem,
                          const Source *source)
{
    g_autoptr(TpMaterial) material = tp_material_read(reading, tp_json_root(reading->json), stem);
    char *name = material ? material->definition.name : NULL;
    if (!name ||
        !claim_name(reading, source, name, materials->materials, TP_MAX_MATERIALS, "materials"))
        return;
    TpMaterialOrigin *origin = tp_materials_origin(materials, name);
    g_free(origin->text);
    origin->text = g_strdup(material->text);
    origin->built_in |= source->built_in;
    if (!source->built_in) {
        origin->path = g_strdup(source->path);
        origin->bytes = g_bytes_ref(source->bytes);
        origin->has_comments = tp_json_has_comments(reading->json);
    }
    g_hash_table_replace(materials->materials, name, g_steal_pointer(&material));
}

/* The names of the JSON files in a project's `subfolder`, which need not exist. */
static char **list_files(const char *folder, const char *subfolder, TpDiagnostics *diagnostics)
{
    g_autofree char *path = g_build_filename(folder, subfolder, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) directory = g_dir_open(path, 0, &error);
    if (!directory && !g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOENT))
        tp_diagnostics_fail(diagnostics, subfolder, 0, "%s", error->message);

    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        const char *extension = strrchr(name, '.');
        if (name[0] != '.' && extension && g_ascii_strcasecmp(extension, ".json") == 0)
            g_hash_table_add(names, g_strdup(name));
    }
    return tp_sorted_names(names);
}

/* With no `folder`, it loads the built-in ones. */
static void load_folder(TpMaterials *materials, const char *folder, const char *subfolder,
                        Loader load, TpDiagnostics *diagnostics)
{
    g_autofree char *base = g_build_filename(folder ? folder : RESOURCES, subfolder, NULL);
    g_auto(GStrv) names = folder ? list_files(folder, subfolder, diagnostics)
                                 : g_resources_enumerate_children(base, 0, NULL);
    g_autoptr(GHashTable) claimed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(subfolder, *name, NULL);
        g_autofree char *full_path = g_build_filename(base, *name, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(GBytes) bytes = folder ? tp_file_read(full_path, MAX_FILE_BYTES, &error)
                                         : g_resources_lookup_data(full_path, 0, &error);
        if (!bytes) {
            tp_diagnostics_add_error(diagnostics, path, 0, error);
            continue;
        }
        g_autoptr(TpJson) json = tp_json_parse(folder ? path : full_path, bytes, NULL, diagnostics);
        if (!json)
            continue;
        g_autofree char *stem = g_strndup(*name, strrchr(*name, '.') - *name);
        load(materials, &(TpReading){.diagnostics = diagnostics, .json = json}, stem,
             &(Source){path, !folder, bytes, claimed});
    }
}

static void check_mentions(const TpMaterials *materials, GHashTable *definitions,
                           TpDiagnostics *diagnostics)
{
    g_auto(GStrv) names = tp_sorted_names(definitions);
    for (char **name = names; *name; name++)
        tp_definition_check(g_hash_table_lookup(definitions, *name), materials, diagnostics);
}

TpMaterials *tp_materials_load(const char *project_folder, TpDiagnostics *diagnostics)
{
    unsigned errors = diagnostics->errors;
    g_autoptr(TpMaterials) materials = tp_materials_new(project_folder);
    load_folder(materials, NULL, "categories", load_category, diagnostics);
    load_folder(materials, NULL, "materials", load_material, diagnostics);
    if (project_folder) {
        load_folder(materials, project_folder, "categories", load_category, diagnostics);
        load_folder(materials, project_folder, "materials", load_material, diagnostics);
    }
    check_mentions(materials, materials->categories, diagnostics);
    check_mentions(materials, materials->materials, diagnostics);
    tp_materials_check_whole(materials, diagnostics);
    return diagnostics->errors == errors ? g_steal_pointer(&materials) : NULL;
}

/* Saving */

/* In the order in which they are saved, so that a save cut short leaves no file that mentions a
 * material whose own file is missing. */
typedef enum {
    CREATED,
    EDITED,
    REMOVED,
    UNCHANGED,
} Difference;

static Difference difference(const TpMaterials *materials, const char *name)
{
    const TpMaterial *material = g_hash_table_lookup(materials->materials, name);
    const TpMaterialOrigin *origin = g_hash_table_lookup(materials->origins, name);
    if (!material)
        return origin ? REMOVED : UNCHANGED;
    if (!origin)
        return CREATED;
    return g_str_equal(material->text, origin->text) ? UNCHANGED : EDITED;
}

static bool any_differs(const TpMaterials *materials, GHashTable *names)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);) {
        if (difference(materials, name) != UNCHANGED)
            return true;
    }
    return false;
}

bool tp_materials_unsaved(const TpMaterials *materials)
{
    return any_differs(materials, materials->materials) ||
           any_differs(materials, materials->origins);
}

static gboolean has_path(void *name, void *data, void *path)
{
    const TpMaterialOrigin *origin = data;
    return origin->path && g_ascii_strcasecmp(origin->path, path) == 0;
}

/* Another material may live in the file that has this one's name. */
static char *unused_path(const TpMaterials *materials, const char *name)
{
    char *path = g_strdup_printf("materials/%s.json", name);
    for (unsigned number = 2; g_hash_table_find(materials->origins, has_path, path); number++) {
        g_free(path);
        path = g_strdup_printf("materials/%s-%u.json", name, number);
    }
    return path;
}

/* `expected` is NULL for a file that should not be there. One that has gone is no obstacle. */
static bool check_untouched(const char *full_path, GBytes *expected, GError **error)
{
    if (!g_file_test(full_path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(GBytes) bytes = tp_file_read(full_path, MAX_FILE_BYTES, error);
    if (!bytes)
        return false;
    if (!expected || !g_bytes_equal(bytes, expected)) {
        return tp_fail(error, TP_ERROR_STATE,
                       "it has changed on disk since it was read; move it away to save this one");
    }
    return true;
}

static bool check_savable(TpMaterials *materials, const char *name, const char *full_path,
                          const char *path, GError **error)
{
    const TpMaterial *material = g_hash_table_lookup(materials->materials, name);
    const TpMaterialOrigin *origin = g_hash_table_lookup(materials->origins, name);
    if (material && strlen(material->text) > MAX_FILE_BYTES)
        return tp_fail(error, TP_ERROR_LIMIT, "a material may take %zu bytes", MAX_FILE_BYTES);
    return check_untouched(full_path, origin ? origin->bytes : NULL, error) &&
           tp_file_check_writable(full_path, error);
}

static bool save_at(TpMaterials *materials, const char *name, const char *full_path,
                    const char *path, GError **error)
{
    const TpMaterial *material = g_hash_table_lookup(materials->materials, name);
    if (!material) {
        if (g_unlink(full_path) != 0 && errno != ENOENT)
            return tp_fail_errno(error, "cannot delete it");
        g_hash_table_remove(materials->origins, name);
        return true;
    }

    size_t size = strlen(material->text);
    if (!tp_file_save(full_path, material->text, size, error))
        return false;
    TpMaterialOrigin *origin = tp_materials_origin(materials, name);
    g_free(origin->text);
    g_free(origin->path);
    g_bytes_unref(origin->bytes);
    origin->text = g_strdup(material->text);
    origin->path = g_strdup(path);
    origin->has_comments = false;
    origin->bytes = g_bytes_new(material->text, size);
    return true;
}

typedef bool FileStep(TpMaterials *materials, const char *name, const char *full_path,
                      const char *path, GError **error);

static bool for_each_unsaved(TpMaterials *materials, FileStep *step, GError **error)
{
    for (Difference kind = CREATED; kind < UNCHANGED; kind++) {
        g_auto(GStrv) names =
            tp_sorted_names(kind == REMOVED ? materials->origins : materials->materials);
        for (char **name = names; *name; name++) {
            if (difference(materials, *name) != kind)
                continue;
            const TpMaterialOrigin *origin = g_hash_table_lookup(materials->origins, *name);
            g_autofree char *path =
                origin && origin->path ? g_strdup(origin->path) : unused_path(materials, *name);
            g_autofree char *full_path = g_build_filename(materials->folder, path, NULL);
            g_autoptr(GError) failure = NULL;
            if (step(materials, *name, full_path, path, &failure))
                continue;
            if (!strstr(failure->message, path))
                g_prefix_error(&failure, "%s: ", path);
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
    }
    return true;
}

bool tp_materials_save(TpMaterials *materials, GError **error)
{
    if (!materials->folder)
        return tp_fail(error, TP_ERROR_STATE, "there is no project to save the materials in");
    return for_each_unsaved(materials, check_savable, error) &&
           for_each_unsaved(materials, save_at, error);
}

char *tp_materials_commented_files(const TpMaterials *materials)
{
    GString *files = g_string_new(NULL);
    g_auto(GStrv) names = tp_sorted_names(materials->origins);
    for (char **name = names; *name; name++) {
        const TpMaterialOrigin *origin = g_hash_table_lookup(materials->origins, *name);
        if (origin->has_comments && difference(materials, *name) == EDITED)
            g_string_append_printf(files, "%s%s", files->len ? ", " : "", origin->path);
    }
    return g_string_free(files, false);
}

/* project.json, read and written from the declarations below. */
#include "prefabs.h"
#include <stdlib.h>
#include <string.h>
#include <tephra/fields.h>
#include <tephra/files.h>
#include <tephra/project.h>

#define PROJECT_FILE "project.json"
#define PROJECT_VERSION 1

TP_SETTINGS(TpProject, TP_FIELD(name),
            TP_FIELD(scene, .initial_text = "scenes/main.json", .asset = "scene",
                     .help = "The one that the game starts in"),
            TP_FIELD(backend, .choices = "gl|vulkan", .help = "From the next start of the game"),
            TP_FIELD(effects, .choices = TP_EFFECTS_LEVELS,
                     .help = "How much lights, shading and bloom may cost"));

TP_SETTINGS(TpProjectWindow,
            TP_FIELD(size, .initial = {1280, 720}, .min = 1, .max = 16384, .unit = "px"),
            TP_FIELD(fullscreen), TP_FIELD(vsync, .initial = 1));

static bool resolve_scene(TpProject *project, const TpReading *reading, JsonNode *node)
{
    g_autofree char *written = g_steal_pointer(&project->scene);
    g_autofree char *warning = NULL;
    g_autoptr(GError) error = NULL;
    project->scene = tp_path_resolve(project->folder, written ? written : "", &warning, &error);
    if (warning)
        tp_reading_warn(reading, node, "scene: %s", warning);
    return project->scene || tp_reading_fail(reading, node, "scene: %s", error->message);
}

static bool read_project(TpProject *project, const TpReading *reading, JsonNode *root)
{
    if (!tp_reading_version(reading, root, PROJECT_VERSION))
        return false;
    bool fine = tp_fields_read(reading, TP_TYPE(TpProject), root, project, "version|window",
                               project->unknown);

    JsonNode *window = tp_json_member(root, "window");
    if (window && !JSON_NODE_HOLDS_OBJECT(window)) {
        fine = tp_reading_expected(reading, window, "window", "an object");
    } else if (window) {
        fine &= tp_fields_read(reading, TP_TYPE(TpProjectWindow), window, &project->window, NULL,
                               project->unknown_in_window);
    }

    if (!project->name || !*project->name) {
        g_free(project->name);
        project->name = g_filename_display_basename(project->folder);
    }
    return resolve_scene(project, reading, tp_json_member(root, "scene")) && fine;
}

/* The absolute path of the folder that `given` means, if it holds a project. */
static char *find_folder(const char *given, GError **error)
{
    g_autofree char *name = g_path_get_basename(given);
    bool is_file = strcmp(name, PROJECT_FILE) == 0 && !g_file_test(given, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_file ? g_path_get_dirname(given) : g_strdup(given);
    g_autofree char *absolute = realpath(folder, NULL);
    if (!absolute) {
        tp_fail_errno(error, "no project here");
        return NULL;
    }
    g_autofree char *file = g_build_filename(absolute, PROJECT_FILE, NULL);
    if (!g_file_test(file, G_FILE_TEST_EXISTS)) {
        tp_fail(error, TP_ERROR_NOT_FOUND, "not a project, which is a folder with a " PROJECT_FILE);
        return NULL;
    }
    return g_steal_pointer(&absolute);
}

static TpProject *new_project(void)
{
    TpProject *project = g_new0(TpProject, 1);
    tp_settings_init(TP_TYPE(TpProject), project);
    tp_settings_init(TP_TYPE(TpProjectWindow), &project->window);
    project->good_prefabs = tp_prefab_sources_new();
    project->unknown = g_string_new(NULL);
    project->unknown_in_window = g_string_new(NULL);
    return project;
}

TpProject *tp_project_load(const char *folder, TpDiagnostics *diagnostics)
{
    g_autoptr(TpProject) project = new_project();
    g_autoptr(GError) error = NULL;
    project->folder = find_folder(folder, &error);
    if (!project->folder) {
        tp_diagnostics_add_error(diagnostics, folder, 0, error);
        return NULL;
    }

    g_autofree char *file = g_build_filename(project->folder, PROJECT_FILE, NULL);
    g_autoptr(TpJson) json = tp_json_load(file, PROJECT_FILE, NULL, diagnostics);
    TpReading reading = {.diagnostics = diagnostics, .json = json};
    if (!json || !read_project(project, &reading, tp_json_root(json)))
        return NULL;
    return g_steal_pointer(&project);
}

TpProject *tp_project_load_or_assume(const char *folder, const char *name,
                                     TpDiagnostics *diagnostics)
{
    g_autofree char *file = g_build_filename(folder, PROJECT_FILE, NULL);
    if (g_file_test(file, G_FILE_TEST_EXISTS) || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return tp_project_load(folder, diagnostics);
    TpProject *project = new_project();
    project->folder = realpath(folder, NULL) ?: g_canonicalize_filename(folder, NULL);
    g_free(project->name);
    project->name = g_utf8_make_valid(name, -1);
    project->is_assumed = true;
    return project;
}

bool tp_project_set(TpProject *project, JsonNode *changes, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    TpReading reading = {.diagnostics = diagnostics, .strict = true};
    read_project(project, &reading, changes);
    if (!tp_diagnostics_check(diagnostics, error))
        return false;
    g_autofree char *scene = g_build_filename(project->folder, project->scene, NULL);
    return !tp_json_member(changes, "scene") || g_file_test(scene, G_FILE_TEST_IS_REGULAR) ||
           tp_fail(error, TP_ERROR_NOT_FOUND, "scene: there is no file %s", project->scene);
}

void tp_project_write(const TpProject *project, GString *out)
{
    g_string_append_c(out, '{');
    tp_fields_write(NULL, TP_TYPE(TpProject), project, NULL, out);
    g_string_append(out, ", \"window\": {");
    tp_fields_write(NULL, TP_TYPE(TpProjectWindow), &project->window, NULL, out);
    g_string_append(out, "}}");
}

bool tp_project_save(const TpProject *project, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_append_printf(out, "{\n  \"version\": %d", PROJECT_VERSION);
    const TpType *type = TP_TYPE(TpProject);
    for (uint32_t i = 0; i < type->field_count; i++) {
        g_string_append_printf(out, ",\n  \"%s\": ", type->fields[i].name);
        tp_field_write(NULL, &type->fields[i], project, out);
    }

    g_string_append(out, ",\n  \"window\": {");
    tp_fields_write(NULL, TP_TYPE(TpProjectWindow), &project->window, NULL, out);
    if (project->unknown_in_window->len)
        g_string_append_printf(out, ", %s", project->unknown_in_window->str);
    g_string_append_c(out, '}');
    if (project->unknown->len)
        g_string_append_printf(out, ",\n  %s", project->unknown->str);
    g_string_append(out, "\n}\n");

    g_autofree char *file = g_build_filename(project->folder, PROJECT_FILE, NULL);
    return tp_file_save(file, out->str, out->len, error);
}

void tp_project_free(TpProject *project)
{
    if (!project)
        return;
    tp_settings_clear(TP_TYPE(TpProject), project);
    g_hash_table_unref(project->good_prefabs);
    g_string_free(project->unknown, true);
    g_string_free(project->unknown_in_window, true);
    g_free(project->folder);
    g_free(project);
}

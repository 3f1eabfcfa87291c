/* Commands that make a project's files, and put them in the trash. */
#include "edit/asset-document.h"
#include "edit/handlers.h"
#include "edit/item-document.h"

#include <gio/gio.h>
#include <string.h>
#include <tephra/files.h>

static const char example_script[] =
    "#include <tephra/tephra.h>\n"
    "\n"
    "/* A component. Once this file is saved, the inspector can add it to any entity. */\n"
    "typedef struct {\n"
    "    float speed;\n"
    "} @Name@;\n"
    "\n"
    "TP_COMPONENT(@Name@,\n"
    "             TP_FIELD(speed, .initial = 90, .unit = \"°/s\", .help = \"How fast it "
    "turns\"));\n"
    "\n"
    "/* Runs 60 times a second during play, for each entity that has the component. */\n"
    "static void turn(TpGame *game, TpEntity self, @Name@ *own, float dt)\n"
    "{\n"
    "    Transform *transform = tp_get(game, self, Transform);\n"
    "    if (transform)\n"
    "        transform->rotation += own->speed * dt;\n"
    "}\n"
    "\n"
    "TP_SCRIPT(@Name@, .fixed_update = turn);\n";

/* "scripts/moving-platform.c" gives "MovingPlatform". It is a C name that no component has. */
static char *component_name_for(const TpStore *store, const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    GString *name = g_string_new(NULL);
    for (const char *at = file, *end = strrchr(file, '.'); at < end; at++) {
        if (g_ascii_isalnum(*at))
            g_string_append_c(name,
                              at == file || !g_ascii_isalnum(at[-1]) ? g_ascii_toupper(*at) : *at);
    }
    g_string_truncate(name, 32);
    if (!g_ascii_isalpha(name->str[0]) || g_str_has_prefix(name->str, "Tp"))
        g_string_prepend(name, "My");
    size_t length = name->len;
    for (unsigned count = 2; tp_store_find_type(store, name->str); count++)
        g_string_append_printf(g_string_truncate(name, length), "%u", count);
    return g_string_free(name, false);
}

/* NULL for a path that says nothing of what the file should hold. */
static char *first_contents(const TpGame *game, const char *path)
{
    if (g_str_has_prefix(path, "scripts/") && g_str_has_suffix(path, ".c")) {
        g_autofree char *name = component_name_for(game->store, path);
        GString *text = g_string_new(example_script);
        g_string_replace(text, "@Name@", name, 0);
        return g_string_free(text, false);
    }
    if (g_str_has_prefix(path, "clips/") && g_str_has_suffix(path, ".json"))
        return tp_new_clip_text();
    if (g_str_has_prefix(path, "animators/") && g_str_has_suffix(path, ".json"))
        return tp_new_animator_text(NULL);
    if (g_str_has_prefix(path, "scenes/") && g_str_has_suffix(path, ".json"))
        return g_strdup("{\n  \"version\": 1,\n  \"entities\": [\n  ]\n}\n");
    return NULL;
}

static bool command_new(TpCall *call, GError **error)
{
    const char *folder = call->game->project->folder;
    g_autofree char *path = tp_path_resolve(folder, call->arguments.path, NULL, error);
    if (!path)
        return false;
    g_autofree char *file = g_build_filename(folder, path, NULL);
    if (g_file_test(file, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return tp_fail(error, TP_ERROR_EXISTS, "%s: it exists already", path);

    if (g_str_has_suffix(call->arguments.path, "/")) {
        if (g_mkdir_with_parents(file, 0777) != 0)
            return tp_fail_errno(error, "%s: cannot make the folder", path);
    } else {
        g_autofree char *text = first_contents(call->game, path);
        if (!text)
            return tp_fail(error, TP_ERROR_INVALID,
                           "%s: a scene is scenes/NAME.json, a script is scripts/NAME.c, a clip is "
                           "clips/NAME.json, an animator is animators/NAME.json, and a "
                           "folder ends in a slash",
                           path);
        if (!tp_file_save(file, text, strlen(text), error))
            return false;
    }
    g_string_append(call->result, "{\"path\": ");
    tp_json_write_string(call->result, path);
    g_string_append_c(call->result, '}');
    return true;
}

static bool holds(const char *path, const char *file)
{
    size_t length = strlen(path);
    return file && strncmp(file, path, length) == 0 && (!file[length] || file[length] == '/');
}

static bool check_dispensable(const TpGame *game, const char *path, GError **error)
{
    const TpSceneDocument *open[] = {game->scene, game->outer_scene};
    for (size_t i = 0; i < G_N_ELEMENTS(open) && open[i]; i++) {
        const TpScene *scene = open[i]->scene;
        if (holds(path, scene->path) || holds(path, scene->sand.cells))
            return tp_fail(error, TP_ERROR_STATE, "%s is open; open something else first",
                           scene->path);
    }
    g_autoptr(GPtrArray) files = tp_asset_documents(game);
    for (guint i = 0; i < files->len; i++) {
        const TpAssetDocument *file = files->pdata[i];
        if (holds(path, tp_asset_document_path(file)) && tp_document_unsaved(file->base))
            return tp_fail(error, TP_ERROR_STATE,
                           "%s has unsaved edits; save or discard them first",
                           tp_asset_document_path(file));
    }
    if (holds(path, game->project->scene))
        return tp_fail(error, TP_ERROR_STATE,
                       "%s is the project's first scene; choose another in its settings first",
                       game->project->scene);
    return strcmp(path, "project.json") != 0 ||
           tp_fail(error, TP_ERROR_INVALID, "project.json is what makes the folder a project");
}

static bool trash(const char *folder, const char *path, GError **error)
{
    g_autoptr(GFile) file = g_file_new_build_filename(folder, path, NULL);
    g_autoptr(GError) failure = NULL;
    return g_file_trash(file, NULL, &failure) ||
           tp_fail(error, TP_ERROR_SYSTEM, "%s: not moved to the trash: %s", path,
                   failure->message);
}

static bool command_trash(TpCall *call, GError **error)
{
    const char *folder = call->game->project->folder;
    g_autofree char *path = tp_path_resolve(folder, call->arguments.path, NULL, error);
    if (!path || !check_dispensable(call->game, path, error))
        return false;
    g_autofree char *cells = NULL;
    return (!g_str_has_prefix(path, "scenes/") ||
            tp_scene_release_cells(folder, path, &cells, error)) &&
           trash(folder, path, error) && (!cells || trash(folder, cells, error));
}

static const TpCommand commands[] = {
    {"asset.new", command_new, 0, "path", NULL,
     "Makes a scene, script, clip or animator; for a path that ends in a slash, a folder"},
    {"asset.trash", command_trash, TP_CHANGES, "path", NULL,
     "Moves a file or folder to the desktop's trash"},
};

TP_COMMAND_SET(files, commands);

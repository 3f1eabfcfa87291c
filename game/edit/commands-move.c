/* Moving a project's files with all that names them, and asking what does. Asking is the first half
 * of a move: the same search, whose new names are thrown away. */
#include "app/program.h"
#include "assets/asset-path.h"
#include "edit/handlers.h"
#include "render/textures.h"

#include <string.h>
#include <sys/stat.h>
#include <tephra/files.h>
#include <tephra/log.h>

typedef struct {
    char *from;
    char *to;
} MoveArguments;

TP_SETTINGS(MoveArguments, TP_FIELD(from, .help = "a file or folder of the project"),
            TP_FIELD(to, .help = "its new path, which must be free"));

typedef struct {
    TpGame *game;
    char *from, *to;             /* `to` is NULL if this is only a question */
    char *cells_from, *cells_to; /* of a scene that has such a file; else NULL */

    /* Short names are settled while the files are where they were: "SORT:NAME" -> name or NULL. */
    GHashTable *settled;
    const char *file; /* that is being searched, or NULL */
    unsigned found;
} Move;

static void clear_move(Move *move)
{
    g_free(move->from);
    g_free(move->to);
    g_free(move->cells_from);
    g_free(move->cells_to);
    g_clear_pointer(&move->settled, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Move, clear_move)

static char *full_path(const Move *move, const char *path)
{
    return g_build_filename(move->game->project->folder, path, NULL);
}

static bool exists(const Move *move, const char *path)
{
    g_autofree char *file = full_path(move, path);
    struct stat status;
    return lstat(file, &status) == 0;
}

static bool lies_in(const char *path, const char *place)
{
    return g_str_has_prefix(path, place) && strchr("/", path[strlen(place)]);
}

static bool has_extension(const char *path, const char *extensions)
{
    const char *dot = strrchr(path, '.');
    return dot && tp_names_find(extensions, dot + 1) >= 0;
}

/* Names */

/* NULL for a clean path that stays. */
static char *new_place(const Move *move, const char *path)
{
    if (move->cells_from && strcmp(path, move->cells_from) == 0)
        return g_strdup(move->cells_to);
    return lies_in(path, move->from)
               ? g_strconcat(move->to ? move->to : move->from, path + strlen(move->from), NULL)
               : NULL;
}

static char *stem_of(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return g_strndup(name, strrchr(name, '.') ? (size_t)(strrchr(name, '.') - name) : strlen(name));
}

/* A short name, such as "crate", stays for as long as it is sure to mean the same file. */
static char *settle_asset(const Move *move, TpAssetSort sort, const char *name)
{
    g_autofree char *warning = NULL;
    bool is_built_in = sort == TP_ASSET_TEXTURE && tp_texture_is_shape(name);
    g_autofree char *path =
        is_built_in ? NULL : tp_asset_find(move->game->project->folder, sort, name, &warning, NULL);
    if (!path)
        return NULL;
    g_autofree char *moved = new_place(move, path);
    if (!move->to || strcmp(name, path) == 0)
        return g_steal_pointer(&moved);
    if (moved) {
        bool still_fits = !warning && !strpbrk(name, "/\\") && lies_in(moved, "assets") &&
                          tp_asset_may_name(sort, name, moved);
        return still_fits ? NULL : g_steal_pointer(&moved);
    }
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    g_autoptr(GPtrArray) arrivals =
        tp_files_under(move->game->project->folder, move->from, tp_asset_extensions(sort), ignored);
    g_ptr_array_add(arrivals, g_strdup(move->to));
    for (guint i = 0; i < arrivals->len; i++) {
        if (tp_asset_may_name(sort, name, arrivals->pdata[i]))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static char *settle(const Move *move, const char *sort, const char *name)
{
    for (TpAssetSort each = 0; each < TP_ASSET_SORTS; each++) {
        if (strcmp(sort, tp_asset_noun(each)) == 0)
            return settle_asset(move, each, name);
    }
    g_autofree char *path = tp_path_resolve(move->game->project->folder, name, NULL, NULL);
    return path ? new_place(move, path) : NULL;
}

static char *find_new_name(Move *move, const char *sort, const char *name)
{
    /* A word such as "assets" is no mention of that folder. */
    if (!sort)
        return strpbrk(name, "/.") ? new_place(move, name) : NULL;
    if (!*name || tp_names_find("material|category|tag|pixels", sort) >= 0)
        return NULL;

    /* Cells may be named by themselves, if they lie beside their scene. */
    if (move->file && strcmp(sort, "cells") == 0 && !strchr(name, '/')) {
        g_autofree char *folder = g_path_get_dirname(move->file);
        g_autofree char *beside = g_build_filename(folder, name, NULL);
        if (exists(move, beside))
            return settle(move, sort, beside);
    }
    char *key = g_strconcat(sort, ":", name, NULL);
    void *new_name;
    if (g_hash_table_lookup_extended(move->settled, key, NULL, &new_name))
        g_free(key);
    else
        g_hash_table_insert(move->settled, key, new_name = settle(move, sort, name));
    return g_strdup(new_name);
}

static char *rename_mention(void *context, const char *sort, const char *name)
{
    Move *move = context;
    char *new_name = find_new_name(move, sort, name);
    move->found += new_name != NULL;
    return new_name;
}

/* Searching */

/* Counts its mentions in `found`. NULL if it has none. */
static char *rename_in_text(Move *move, const char *file, const char *text)
{
    move->file = file;
    move->found = 0;
    char *renamed =
        tp_mentions_rename(move->game->store, file, text, &(TpRenaming){rename_mention, move});
    move->file = NULL;
    return renamed;
}

static GPtrArray *list_files(const Move *move, const char *extensions, GError **error)
{
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    g_autoptr(GPtrArray) files =
        tp_files_under(move->game->project->folder, "", extensions, diagnostics);
    return tp_diagnostics_check(diagnostics, error) ? g_steal_pointer(&files) : NULL;
}

/* NULL for a file that is no text, or cannot be read. `contents` may be NULL. */
static char *read_text(const Move *move, const char *path, GBytes **contents)
{
    g_autofree char *file = full_path(move, path);
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) bytes = tp_file_read(file, TP_JSON_MAX_BYTES, &error);
    if (!bytes)
        tp_log_warning("%s: not searched for the names of files: %s", path, error->message);
    if (bytes && contents)
        *contents = g_bytes_ref(bytes);
    return bytes ? tp_mentions_decode(bytes) : NULL;
}

/* Code is searched for strings that hold the path, or a short name that the move would break. */
static unsigned count_in_code(const Move *move, const char *text)
{
    g_autofree char *stem = stem_of(move->from);
    g_autofree char *new_stem = move->to ? stem_of(move->to) : NULL;
    bool stem_goes = lies_in(move->from, "assets") &&
                     (g_strcmp0(stem, new_stem) != 0 || !lies_in(move->to, "assets"));
    unsigned count = 0;
    for (const char *at = text; at && (at = strchr(at, '"')); at++) {
        g_autofree char *string = g_strndup(at + 1, strcspn(at + 1, "\"\n"));
        count += lies_in(string, move->from) || (stem_goes && strcmp(string, stem) == 0);
    }
    return count;
}

static bool begin(Move *move, TpGame *game, const char *path, GError **error)
{
    move->game = game;
    move->settled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    move->from = tp_path_resolve(game->project->folder, path, NULL, error);
    return move->from != NULL;
}

/* NULL unless it is the file of an open scene or prefab that has been edited. */
static char *unsaved_text(const TpGame *game, const char *file)
{
    const TpSceneDocument *open[] = {game->scene, game->outer_scene};
    for (size_t i = 0; i < G_N_ELEMENTS(open) && open[i]; i++) {
        if (strcmp(file, open[i]->scene->path) != 0 || !tp_document_unsaved(open[i]->base))
            continue;
        GString *text = g_string_new(NULL);
        tp_scene_write(open[i]->scene, text);
        return g_string_free(text, false);
    }
    return NULL;
}

static bool command_asset_uses(TpCall *call, GError **error)
{
    g_auto(Move) move = {0};
    if (!begin(&move, call->game, call->arguments.path, error))
        return false;
    g_autoptr(GPtrArray) files = list_files(&move, "json|xml|c|h", error);
    if (!files)
        return false;

    GString *out = g_string_append_c(call->result, '[');
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        g_autofree char *text = unsaved_text(call->game, file) ?: read_text(&move, file, NULL);
        if (has_extension(file, "c|h"))
            move.found = count_in_code(&move, text);
        else
            g_free(rename_in_text(&move, file, text ? text : ""));
        if (move.found == 0)
            continue;
        g_string_append(out, out->len > 1 ? ", {\"file\": " : "{\"file\": ");
        tp_json_write_string(out, file);
        g_string_append_printf(out, ", \"count\": %u}", move.found);
    }
    g_string_append_c(out, ']');
    return true;
}

/* Moving */

/* The last part keeps its letter case, which may be all that changes. */
static char *resolve_target(const Move *move, const char *written, GError **error)
{
    g_autofree char *clean = tp_path_resolve(move->game->project->folder, written, NULL, error);
    if (!clean || strcmp(clean, move->from) != 0)
        return g_steal_pointer(&clean);
    g_autofree char *name = g_path_get_basename(written);
    int folder = strrchr(clean, '/') ? (int)(strrchr(clean, '/') - clean) + 1 : 0;
    return g_strdup_printf("%.*s%s", folder, clean, name);
}

static bool check_movable(const char *path, GError **error)
{
    if (path[0] == '.' || strstr(path, "/."))
        return tp_fail(error, TP_ERROR_INVALID, "%s: names that start with a dot are hidden", path);
    if (lies_in(path, "materials") || lies_in(path, "categories"))
        return tp_fail(error, TP_ERROR_INVALID,
                       "%s: materials and categories go by their names, not their files; rename "
                       "them in the material editor",
                       path);
    if (has_extension(path, "sand"))
        return tp_fail(error, TP_ERROR_INVALID, "%s: cells move with their scene", path);
    return strcmp(path, "project.json") != 0 ||
           tp_fail(error, TP_ERROR_INVALID, "%s: the project's file stays where it is", path);
}

static bool check_move(Move *move, GError **error)
{
    const char *from = move->from, *to = move->to;
    if (move->game->play.stage)
        return tp_fail(error, TP_ERROR_STATE, "cannot move files during play; %s",
                       tp_stop_advice(move->game));
    if (!check_movable(from, error) || !check_movable(to, error))
        return false;
    if (!exists(move, from))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "%s: there is no such file or folder", from);
    if (exists(move, to))
        return tp_fail(error, TP_ERROR_EXISTS, "%s: it exists already", to);
    if (lies_in(to, from))
        return tp_fail(error, TP_ERROR_INVALID, "%s: cannot be moved into itself", from);
    if (has_extension(from, "json|xml") && !has_extension(to, strrchr(from, '.') + 1))
        return tp_fail(error, TP_ERROR_INVALID, "%s: the name has to end in %s, as it did", to,
                       strrchr(from, '.'));

    g_autofree char *cells = has_extension(from, "json") ? tp_cells_path(from) : NULL;
    bool has_cells = cells && exists(move, cells);
    if (lies_in(to, "prefabs") &&
        (has_cells || lies_in(from, "scenes") ||
         lies_in((move->game->outer_scene ?: move->game->scene)->scene->path, from)))
        return tp_fail(error, TP_ERROR_INVALID, "%s: that place is not for scenes", to);
    if (!has_cells)
        return true;
    move->cells_from = g_steal_pointer(&cells);
    move->cells_to = tp_cells_path(to);
    return !exists(move, move->cells_to) ||
           tp_fail(error, TP_ERROR_EXISTS, "%s: it exists already", move->cells_to);
}

static void append_item(GString *list, const char *text)
{
    tp_json_write_string(g_string_append(list, list->len ? ", " : ""), text);
}

static bool plan_rewrite(Move *move, const char *file, const TpFileMove *steps, GString *updated,
                         GError **error)
{
    g_autoptr(GBytes) old = NULL;
    g_autofree char *text = read_text(move, file, &old);
    char *renamed = text ? rename_in_text(move, file, text) : NULL;
    if (!renamed)
        return true;
    g_autoptr(GBytes) contents = g_bytes_new_take(renamed, strlen(renamed));
    g_autofree char *full = full_path(move, file);
    if (!tp_file_check_writable(full, error))
        return false;
    g_autofree char *place = new_place(move, file) ?: g_strdup(file);
    tp_file_plan_write(steps->plan, place, old, contents);
    g_hash_table_insert(steps->checksums, g_compute_checksum_for_bytes(G_CHECKSUM_MD5, old),
                        g_compute_checksum_for_bytes(G_CHECKSUM_MD5, contents));
    append_item(updated, place);
    return true;
}

static bool command_asset_move(TpCall *call, GError **error)
{
    const MoveArguments *given = call->own;
    TpGame *game = call->game;
    g_auto(Move) move = {0};
    if (!begin(&move, game, given->from, error) ||
        !(move.to = resolve_target(&move, given->to, error)) || !check_move(&move, error))
        return false;
    g_autoptr(GPtrArray) files = list_files(&move, "json|xml|c|h", error);
    if (!files)
        return false;

    g_autoptr(TpFilePlan) plan = tp_file_plan_new(game->project->folder);
    g_autoptr(GHashTable) checksums =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    TpFileMove steps = {plan, game->store, {rename_mention, &move}, checksums};
    tp_file_plan_move(plan, move.from, move.to);
    if (move.cells_from)
        tp_file_plan_move(plan, move.cells_from, move.cells_to);
    g_autoptr(GString) updated = g_string_new(NULL);
    g_autoptr(GString) scripts = g_string_new(NULL);
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (!has_extension(file, "c|h")) {
            if (!plan_rewrite(&move, file, &steps, updated, error))
                return false;
            continue;
        }
        g_autofree char *code = read_text(&move, file, NULL);
        if (count_in_code(&move, code) > 0) {
            tp_log_warning("%s seems to name %s, and is not updated", file, move.from);
            append_item(scripts, file);
        }
    }
    g_autofree char *first_scene = settle(&move, "scene", game->project->scene);
    if (!tp_documents_move_files(game->documents, &steps, error))
        return false;

    if (first_scene) {
        g_free(game->project->scene);
        game->project->scene = g_steal_pointer(&first_scene);
    }
    tp_log_info("moved %s to %s", move.from, move.to);
    g_string_printf(call->result, "{\"updated\": [%s], \"scripts\": [%s]}", updated->str,
                    scripts->str);
    return true;
}

static const TpCommand commands[] = {
    {"asset.move", command_asset_move, TP_CHANGES, "from|to", NULL,
     "Renames or moves a file or folder, and updates all that names it"},
    {"asset.uses", command_asset_uses, 0, "path", NULL,
     "The files that name a file, or anything in a folder"},
};

TP_COMMAND_SET(move, commands, .arguments = TP_TYPE(MoveArguments));

/* There is an entry for each name, so two names of one file each have its contents. */
#include "assets/database.h"

#include "assets/substitutes.h"
#include "models/model.h"
#include "render/fonts.h"
#include "render/image.h"
#include <string.h>
#include <sys/stat.h>
#include <tephra/animation-files.h>
#include <tephra/files.h>
#include <tephra/log.h>

typedef struct {
    uint64_t inode;
    int64_t size;
    struct timespec changed;
} Stamp;

typedef struct {
    TpAsset asset;
    char *name;
    TpAssetSort sort;
    Stamp stamp;   /* of the file when it was last read, good or not */
    char *problem; /* why that failed */
    bool is_due;   /* to be read when it is next asked for */
} Entry;

typedef struct {
    GHashTable *entries;     /* by name */
    GHashTable *substitutes; /* path -> GBytes */
    uint32_t revision;
    TpDecoder *decoder;
    void *context;
} Shelf;

struct TpAssets {
    char *folder;
    Shelf shelves[TP_ASSET_SORTS];
    GHashTable *reported; /* path -> problem */
};

static GBytes *decode_texture(void *context, const char *file, GError **error)
{
    TpImage *image = tp_image_load(file, error);
    return image ? g_bytes_new_take(image, tp_image_bytes(image->size)) : NULL;
}

static GBytes *decode_font(void *context, const char *file, GError **error)
{
    g_autoptr(GBytes) bytes = tp_file_read(file, TP_MAX_FONT_BYTES, error);
    return bytes && tp_font_check(bytes, error) ? g_steal_pointer(&bytes) : NULL;
}

static GBytes *decode_data(void *context, const char *file, GError **error)
{
    return tp_file_read(file, TP_MAX_DATA_BYTES, error);
}

static GBytes *decode_model(void *context, const char *file, GError **error)
{
    return tp_model_load(file, error);
}

static void clear_asset(TpAsset *asset)
{
    g_free(asset->path);
    g_clear_pointer(&asset->contents, g_bytes_unref);
    tp_item_free(asset->item);
    tp_json_free(asset->json);
}

static void free_entry(void *data)
{
    Entry *entry = data;
    clear_asset(&entry->asset);
    g_free(entry->name);
    g_free(entry->problem);
    g_free(entry);
}

TpAssets *tp_assets_new(const char *project_folder)
{
    TpAssets *assets = g_new0(TpAssets, 1);
    assets->folder = g_strdup(project_folder);
    assets->reported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (int i = 0; i < TP_ASSET_SORTS; i++) {
        assets->shelves[i].entries =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_entry);
        assets->shelves[i].substitutes =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    }
    assets->shelves[TP_ASSET_TEXTURE].decoder = decode_texture;
    assets->shelves[TP_ASSET_FONT].decoder = decode_font;
    assets->shelves[TP_ASSET_DATA].decoder = decode_data;
    assets->shelves[TP_ASSET_CLIP].decoder = decode_data;
    assets->shelves[TP_ASSET_ANIMATOR].decoder = decode_data;
    assets->shelves[TP_ASSET_MODEL].decoder = decode_model;
    return assets;
}

void tp_assets_free(TpAssets *assets)
{
    if (!assets)
        return;
    for (int i = 0; i < TP_ASSET_SORTS; i++) {
        g_hash_table_unref(assets->shelves[i].entries);
        g_hash_table_unref(assets->shelves[i].substitutes);
    }
    g_hash_table_unref(assets->reported);
    g_free(assets->folder);
    g_free(assets);
}

void tp_assets_set_decoder(TpAssets *assets, TpAssetSort sort, TpDecoder *decoder, void *context)
{
    assets->shelves[sort].decoder = decoder;
    assets->shelves[sort].context = context;
}

uint32_t tp_assets_revision(const TpAssets *assets, TpAssetSort sort)
{
    return assets ? assets->shelves[sort].revision : 0;
}

/* Reading */

/* All zero for a file that is not there. */
static Stamp stamp_of(const TpAssets *assets, const char *path)
{
    g_autofree char *file = g_build_filename(assets->folder, path, NULL);
    struct stat status;
    if (!path || stat(file, &status) != 0)
        return (Stamp){0};
    return (Stamp){status.st_ino, status.st_size, status.st_ctim};
}

/* Fills in the asset from its path. The error starts with that. */
static bool read_asset(TpAssets *assets, TpAssetSort sort, TpAsset *asset, GError **error)
{
    const Shelf *shelf = &assets->shelves[sort];
    g_autofree char *file = g_build_filename(assets->folder, asset->path, NULL);
    GBytes *substitute = g_hash_table_lookup(shelf->substitutes, asset->path);
    asset->contents =
        substitute ? g_bytes_ref(substitute) : shelf->decoder(shelf->context, file, error);
    if (!asset->contents) {
        g_prefix_error(error, "%s: ", asset->path);
        return false;
    }
    bool is_animation = sort == TP_ASSET_CLIP || sort == TP_ASSET_ANIMATOR;
    if (!is_animation && (sort != TP_ASSET_DATA || !tp_asset_has_extension(sort, asset->path)))
        return true;
    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    asset->json = tp_json_parse(asset->path, asset->contents, NULL, diagnostics);
    if (asset->json && sort == TP_ASSET_CLIP)
        asset->item = tp_clip_read(asset->json, diagnostics);
    else if (asset->json && sort == TP_ASSET_ANIMATOR)
        asset->item = tp_machine_read(asset->json, diagnostics);
    for (guint i = 0; asset->item && !substitute && i < diagnostics->items->len; i++) {
        const TpDiagnostic *warning = diagnostics->items->pdata[i];
        tp_log_warning("%s:%u: %s", asset->path, warning->line, warning->message);
    }
    return tp_diagnostics_check(diagnostics, error);
}

bool tp_assets_check(TpAssets *assets, TpAssetSort sort, const char *path, GError **error)
{
    TpAsset asset = {g_strdup(path)};
    bool read = read_asset(assets, sort, &asset, error);
    clear_asset(&asset);
    return read;
}

static void fail_entry(Entry *entry, const GError *error, TpEntity user)
{
    if (g_strcmp0(entry->problem, error->message) == 0)
        return;
    g_free(entry->problem);
    entry->problem = g_strdup(error->message);
    if (entry->asset.contents)
        tp_log(TP_LOG_WARNING, user, "%s; the %s '%s' keeps its last good version", entry->problem,
               tp_asset_noun(entry->sort), entry->name);
    else
        tp_log(TP_LOG_WARNING, user, "cannot load the %s '%s': %s", tp_asset_noun(entry->sort),
               entry->name, entry->problem);
}

/* Returns whether the contents are new. */
static bool load_entry(TpAssets *assets, Entry *entry, TpEntity user)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *warning = NULL;
    TpAsset fresh = {tp_asset_find(assets->folder, entry->sort, entry->name, &warning, &error)};
    if (warning)
        tp_log(TP_LOG_WARNING, user, "%s", warning);
    if (fresh.path) {
        g_free(entry->asset.path);
        entry->asset.path = g_strdup(fresh.path);
    } else if (entry->asset.path) {
        g_clear_error(&error);
        tp_fail(&error, TP_ERROR_NOT_FOUND, "%s: the file is gone", entry->asset.path);
    }
    entry->stamp = stamp_of(assets, fresh.path);
    entry->is_due = false;

    bool is_new = false;
    if (fresh.path && read_asset(assets, entry->sort, &fresh, &error)) {
        g_clear_pointer(&entry->problem, g_free);
        is_new = !entry->asset.contents || !g_bytes_equal(entry->asset.contents, fresh.contents);
    } else {
        fail_entry(entry, error, user);
    }
    clear_asset(is_new ? &entry->asset : &fresh);
    if (is_new)
        entry->asset = fresh;
    return is_new;
}

const TpAsset *tp_assets_get(TpAssets *assets, TpAssetSort sort, const char *name, TpEntity user)
{
    static const TpAsset nothing;
    if (!assets)
        return &nothing;
    Entry *entry = g_hash_table_lookup(assets->shelves[sort].entries, name);
    if (!entry) {
        entry = g_memdup2(&(Entry){.name = g_strdup(name), .sort = sort}, sizeof *entry);
        g_hash_table_insert(assets->shelves[sort].entries, entry->name, entry);
        entry->is_due = true;
    }
    if (entry->is_due)
        load_entry(assets, entry, user);
    return &entry->asset;
}

/* Reloading */

static bool looks_changed(const TpAssets *assets, const Entry *entry)
{
    Stamp stamp = stamp_of(assets, entry->asset.path);
    return !stamp.inode || memcmp(&stamp, &entry->stamp, sizeof stamp) != 0;
}

/* A model that could not be read, or not all of it, has not said which files it needs. */
static bool is_part_of_model(const Entry *entry, const char *path)
{
    if (entry->sort != TP_ASSET_MODEL || !entry->asset.path)
        return false;
    const TpModel *model = entry->problem || !entry->asset.contents
                               ? NULL
                               : g_bytes_get_data(entry->asset.contents, NULL);
    for (uint32_t i = 0; model && i < tp_model_count(model, TP_MODEL_FILES); i++) {
        g_autofree char *part =
            tp_model_path_of(entry->asset.path, tp_model_listed(model, TP_MODEL_FILES, i));
        if (strcmp(part, path) == 0)
            return true;
    }
    const char *dot = strrchr(path, '.');
    return (!model || tp_model_count(model, TP_MODEL_WARNINGS) > 0) && dot &&
           tp_names_find("bin|mtl", dot + 1) >= 0;
}

/* By its own file, by a folder above that, or by a file that may take its name over. */
static bool is_concerned(const Entry *entry, const char *path)
{
    const char *own = entry->asset.path;
    size_t length = strlen(path);
    if (own && strncmp(own, path, length) == 0 && (!own[length] || own[length] == '/'))
        return true;
    if (is_part_of_model(entry, path))
        return true;
    return g_strcmp0(own, entry->name) != 0 && tp_asset_may_name(entry->sort, entry->name, path);
}

/* A file that has gone is a problem only if its name is still in use, which the next use shows. */
static bool refresh_entry(TpAssets *assets, Entry *entry)
{
    bool is_gone = entry->asset.path && !stamp_of(assets, entry->asset.path).inode;
    if (is_gone && (entry->stamp.inode || entry->is_due)) {
        g_clear_pointer(&entry->problem, g_free);
        entry->is_due = true;
    } else if (!load_entry(assets, entry, 0)) {
        return false;
    }
    assets->shelves[entry->sort].revision++;
    return !entry->is_due;
}

GPtrArray *tp_assets_refresh(TpAssets *assets, const GPtrArray *paths)
{
    GPtrArray *reloaded = g_ptr_array_new_with_free_func(g_free);
    for (Shelf *shelf = assets->shelves; shelf < assets->shelves + TP_ASSET_SORTS; shelf++) {
        GHashTableIter entries;
        g_hash_table_iter_init(&entries, shelf->entries);
        for (Entry *entry; g_hash_table_iter_next(&entries, NULL, (void **)&entry);) {
            bool stale = !paths && looks_changed(assets, entry);
            for (guint i = 0; paths && !stale && i < paths->len; i++)
                stale = is_concerned(entry, paths->pdata[i]);
            if (!stale || !refresh_entry(assets, entry))
                continue;
            if (!g_ptr_array_find_with_equal_func(reloaded, entry->asset.path, g_str_equal, NULL))
                g_ptr_array_add(reloaded, g_strdup(entry->asset.path));
        }
    }
    tp_sort_texts(reloaded);
    return reloaded;
}

void tp_assets_substitute(TpAssets *assets, TpAssetSort sort, const char *path, GBytes *contents)
{
    Shelf *shelf = &assets->shelves[sort];
    if (contents)
        g_hash_table_insert(shelf->substitutes, g_strdup(path), g_bytes_ref(contents));
    else
        g_hash_table_remove(shelf->substitutes, path);
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, shelf->entries);
    for (Entry *entry; g_hash_table_iter_next(&entries, NULL, (void **)&entry);) {
        if (g_strcmp0(entry->asset.path, path) == 0)
            refresh_entry(assets, entry);
    }
}

static gboolean can_be_forgotten(void *name, void *data, void *assets)
{
    const Entry *entry = data;
    return !entry->asset.contents || entry->is_due ||
           (!entry->problem && !looks_changed(assets, entry));
}

void tp_assets_forget(TpAssets *assets)
{
    for (int i = 0; i < TP_ASSET_SORTS; i++) {
        g_hash_table_foreach_remove(assets->shelves[i].entries, can_be_forgotten, assets);
        assets->shelves[i].revision++;
    }
}

/* Problems */

void tp_assets_report(TpAssets *assets, const char *path, const char *problem)
{
    if (problem && g_strcmp0(problem, g_hash_table_lookup(assets->reported, path)) != 0)
        tp_log_warning("%s; the last good version stays", problem);
    if (problem)
        g_hash_table_insert(assets->reported, g_strdup(path), g_strdup(problem));
    else
        g_hash_table_remove(assets->reported, path);
}

static void add_reported(void *path, void *problem, void *tree)
{
    g_tree_insert(tree, path, problem);
}

static void add_entry(void *name, void *data, void *tree)
{
    Entry *entry = data;
    if (entry->problem)
        g_tree_insert(tree, entry->asset.path ?: entry->name, entry->problem);
}

static gboolean write_problem(void *path, void *problem, void *context)
{
    GString *out = context;
    g_string_append(out, out->str[out->len - 1] == '[' ? "{\"path\": " : ", {\"path\": ");
    tp_json_write_string(out, path);
    tp_json_write_string(g_string_append(out, ", \"error\": "), problem);
    g_string_append_c(out, '}');
    return false;
}

void tp_assets_write_problems(const TpAssets *assets, GString *out)
{
    g_autoptr(GTree) problems = g_tree_new((GCompareFunc)strcmp);
    g_hash_table_foreach(assets->reported, add_reported, problems);
    for (int i = 0; i < TP_ASSET_SORTS; i++)
        g_hash_table_foreach(assets->shelves[i].entries, add_entry, problems);
    g_tree_foreach(problems, write_problem, g_string_append_c(out, '['));
    g_string_append_c(out, ']');
}

/* The game's set of documents is the only list of these: one is told from a scene by its `apply`.
 */
#include "edit/asset-document.h"

#include "assets/substitutes.h"
#include "edit/document-private.h"
#include "edit/image-document.h"
#include "edit/item-document.h"
#include <string.h>
#include <tephra/files.h>
#include <tephra/log.h>

/* For recovery, which knows a kind by its name. */
static const TpAssetKind *const kinds[] = {
    &tp_clip_kind,
    &tp_animator_kind,
    &tp_image_kind,
    NULL,
};

static bool apply(void *owner, const TpEdit *edit, TpSide side, GError **error)
{
    TpAssetDocument *document = owner;
    return document->kind->apply(document, edit, side, error);
}

static GBytes *capture(void *owner, const TpChange *change)
{
    TpAssetDocument *document = owner;
    return document->kind->capture(document, change);
}

static bool adapt(void *owner, TpEdit *edit, GError **error)
{
    TpAssetDocument *document = owner;
    return document->kind->adapt(document, edit, error);
}

static void follow_move(void *owner, const TpRenaming *renaming)
{
    TpAssetDocument *document = owner;
    if (document->kind->follow_move)
        document->kind->follow_move(document, renaming);
}

TpAssetDocument *tp_as_asset_document(const TpDocument *document)
{
    return document->desc.apply == apply ? document->desc.owner : NULL;
}

const char *tp_asset_document_path(const TpAssetDocument *document)
{
    return tp_document_history(document->base)->file;
}

GPtrArray *tp_asset_documents(const TpGame *game)
{
    GPtrArray *found = g_ptr_array_new();
    const GPtrArray *open = game->documents ? tp_documents_open(game->documents) : NULL;
    for (guint i = 0; open && i < open->len; i++) {
        if (tp_as_asset_document(open->pdata[i]))
            g_ptr_array_add(found, tp_as_asset_document(open->pdata[i]));
    }
    return found;
}

TpAssetDocument *tp_asset_document_find(const TpGame *game, const char *path)
{
    g_autoptr(GPtrArray) all = tp_asset_documents(game);
    for (guint i = 0; i < all->len; i++) {
        if (strcmp(tp_asset_document_path(all->pdata[i]), path) == 0)
            return all->pdata[i];
    }
    return NULL;
}

/* Opening and closing */

static char *full_path(const TpGame *game, const char *path)
{
    return g_build_filename(game->project->folder, path, NULL);
}

static bool exists(const TpGame *game, const char *path)
{
    g_autofree char *file = full_path(game, path);
    return g_file_test(file, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

static GBytes *read_file(const TpGame *game, const TpAssetKind *kind, const char *path,
                         GError **error)
{
    g_autofree char *file = full_path(game, path);
    GBytes *bytes = tp_file_read(file, kind->max_bytes, error);
    if (!bytes)
        g_prefix_error(error, "%s: ", path);
    return bytes;
}

static char *resolve(const TpGame *game, const TpAssetKind *kind, const char *written,
                     GError **error)
{
    g_autofree char *path = tp_path_resolve(game->project->folder, written, NULL, error);
    if (!path || tp_asset_has_extension(kind->sort, path))
        return g_steal_pointer(&path);
    g_autofree char *endings = g_strdelimit(g_strdup(tp_asset_extensions(kind->sort)), "|", '/');
    tp_fail(error, TP_ERROR_INVALID, "%s: %ss have names that end in .%s", path, kind->name,
            endings);
    return NULL;
}

/* Takes `contents`. */
static TpAssetDocument *add(TpGame *game, const TpAssetKind *kind, const char *path, GBytes *file,
                            void *contents)
{
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, file);
    TpAssetDocument *document = g_new(TpAssetDocument, 1);
    TpDocumentDesc desc = {document, apply, path, checksum, .follow_move = follow_move};
    desc.capture = kind->capture ? capture : NULL;
    desc.adapt = kind->adapt ? adapt : NULL;
    *document = (TpAssetDocument){tp_document_new(&desc), game, kind, contents};
    tp_documents_add(game->documents, document->base, kind->name);
    document->id = tp_document_revision(document->base);
    return document;
}

TpAssetDocument *tp_asset_document(TpGame *game, const TpAssetKind *kind, const char *path,
                                   GError **error)
{
    g_autofree char *clean = resolve(game, kind, path, error);
    if (!clean)
        return NULL;
    TpAssetDocument *document = tp_asset_document_find(game, clean);
    if (document && document->kind != kind) {
        tp_fail(error, TP_ERROR_INVALID, "%s: it is open among the %ss, not the %ss", clean,
                document->kind->name, kind->name);
        return NULL;
    }
    if (document)
        return document;
    g_autoptr(GBytes) file = read_file(game, kind, clean, error);
    void *contents = file ? kind->read(game, clean, file, error) : NULL;
    if (!contents)
        return NULL;
    document = add(game, kind, clean, file, contents);
    tp_game_changed(game);
    return document;
}

static bool write_file(const TpGame *game, const char *path, GBytes *bytes, GError **error)
{
    g_autofree char *file = full_path(game, path);
    return tp_file_save(file, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

TpAssetDocument *tp_asset_document_create(TpGame *game, const TpAssetKind *kind, const char *path,
                                          GBytes *file, GError **error)
{
    g_autofree char *clean = resolve(game, kind, path, error);
    if (clean && (exists(game, clean) || tp_asset_document_find(game, clean))) {
        tp_fail(error, TP_ERROR_EXISTS, "%s: it exists already", clean);
        return NULL;
    }
    void *contents = clean ? kind->read(game, clean, file, error) : NULL;
    if (contents && write_file(game, clean, file, error))
        return add(game, kind, clean, file, contents);
    if (contents)
        kind->free(contents);
    return NULL;
}

static void stop_showing(TpAssetDocument *document)
{
    g_autofree char *path = g_steal_pointer(&document->shown_path);
    if (path)
        tp_assets_substitute(document->game->database, document->kind->sort, path, NULL);
}

static void free_document(TpAssetDocument *document)
{
    tp_document_free(document->base);
    document->kind->free(document->contents);
    g_free(document->shown_path);
    g_free(document);
}

void tp_asset_document_close(TpAssetDocument *document)
{
    TpGame *game = document->game;
    stop_showing(document);
    tp_assets_report(game->database, tp_asset_document_path(document), NULL);
    tp_document_clear(document->base);
    free_document(document);
}

void tp_asset_documents_free(TpGame *game)
{
    g_autoptr(GPtrArray) all = tp_asset_documents(game);
    for (guint i = 0; i < all->len; i++)
        free_document(all->pdata[i]);
}

void tp_asset_documents_open_left(TpGame *game, const char *name)
{
    /* Copied, since opening a document may look for journals again. */
    g_autoptr(GArray) left = tp_documents_recoverable(game->documents);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < left->len; i++) {
        const TpRecoverable *item = &g_array_index(left, TpRecoverable, i);
        if (name && strcmp(name, item->document) != 0 && strcmp(name, item->file) != 0)
            continue;
        g_ptr_array_add(names, g_strdup(item->document));
        g_ptr_array_add(names, g_strdup(item->file));
    }
    for (guint i = 0; i < names->len; i += 2) {
        for (const TpAssetKind *const *kind = kinds; *kind; kind++) {
            g_autoptr(GError) error = NULL;
            if (strcmp((*kind)->name, names->pdata[i]) == 0 &&
                !tp_asset_document(game, *kind, names->pdata[i + 1], &error))
                tp_log_warning("%s; its unsaved edits wait", error->message);
        }
    }
}

/* The game's view */

uint32_t tp_asset_documents_show(TpGame *game)
{
    uint32_t sum = 0;
    g_autoptr(GPtrArray) all = tp_asset_documents(game);
    for (guint i = 0; i < all->len; i++) {
        TpAssetDocument *document = all->pdata[i];
        uint32_t revision = tp_document_revision(document->base);
        sum = sum * 31 + revision;
        if (!document->kind->show || revision == document->shown_revision)
            continue;
        document->shown_revision = revision;
        const char *path = tp_asset_document_path(document);
        bool unsaved = tp_document_unsaved(document->base);
        if (!unsaved || g_strcmp0(path, document->shown_path) != 0)
            stop_showing(document);
        if (!unsaved)
            continue;
        g_autoptr(GBytes) contents = document->kind->show(document);
        tp_assets_substitute(game->database, document->kind->sort, path, contents);
        document->shown_path = document->shown_path ?: g_strdup(path);
    }
    return sum;
}

/* Saving, and other writers */

static bool is_as_read(const TpAssetDocument *document, GBytes *file)
{
    g_autofree char *checksum = file ? g_compute_checksum_for_bytes(G_CHECKSUM_MD5, file) : NULL;
    return g_strcmp0(checksum, tp_document_history(document->base)->fingerprint) == 0;
}

bool tp_asset_document_save(TpAssetDocument *document, bool overwrite, GError **error)
{
    TpGame *game = document->game;
    g_autofree char *path = g_strdup(tp_asset_document_path(document));
    g_autoptr(GBytes) bytes = document->kind->write(document, error);
    if (!bytes)
        return false;
    g_autoptr(GBytes) on_disk = read_file(game, document->kind, path, NULL);
    bool is_untouched = is_as_read(document, on_disk);
    if (is_untouched && !tp_document_unsaved(document->base))
        return true;
    if (!is_untouched && !overwrite && exists(game, path))
        return tp_fail(error, TP_ERROR_EXISTS,
                       "%s has changed on disk since it was read; to replace it, save with "
                       "\"overwrite\": true",
                       path);

    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes);
    tp_document_will_save(document->base, checksum);
    if (!write_file(game, path, bytes, error)) {
        tp_document_will_save(document->base, NULL);
        return false;
    }
    tp_document_mark_saved_as(document->base, path, checksum);
    tp_assets_report(game->database, path, NULL);
    tp_log_info("saved %s", path);
    return true;
}

/* One that can no longer be read is closed, so that the next command to name it says why. */
static void follow_file(TpAssetDocument *document)
{
    TpGame *game = document->game;
    g_autofree char *path = g_strdup(tp_asset_document_path(document));
    g_autoptr(GBytes) file = read_file(game, document->kind, path, NULL);
    if (is_as_read(document, file)) {
        tp_assets_report(game->database, path, NULL);
        return;
    }
    if (tp_document_unsaved(document->base)) {
        g_autofree char *problem =
            g_strdup_printf("%s: it has changed on disk, but has unsaved edits here", path);
        tp_assets_report(game->database, path, problem);
        return;
    }
    g_autoptr(GError) ignored = NULL;
    void *contents = file ? document->kind->read(game, path, file, &ignored) : NULL;
    if (!contents) {
        tp_asset_document_close(document);
        return;
    }
    document->kind->free(document->contents);
    document->contents = contents;
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, file);
    tp_document_clear(document->base);
    tp_document_mark_saved_as(document->base, path, checksum);
}

void tp_asset_documents_file_changed(TpGame *game, const char *path)
{
    g_autoptr(GPtrArray) all = tp_asset_documents(game);
    for (guint i = 0; i < all->len; i++) {
        const char *own = tp_asset_document_path(all->pdata[i]);
        if (g_str_has_prefix(own, path) && strchr("/", own[strlen(path)]))
            follow_file(all->pdata[i]);
    }
}

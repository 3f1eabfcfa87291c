/* A file of the project as a document: a clip, an animator, an image. It is opened when a command
 * first names it, and commands call it by its path. A kind says how to read, change and write one;
 * saving, outside changes, moves and recovery are the same for all. */
#pragma once

#include "app/game.h"

typedef struct TpAssetDocument TpAssetDocument;

typedef struct {
    const char *name; /* in journals and messages: "clip" */
    TpAssetSort sort;
    size_t max_bytes; /* of a file */

    /* A document's `contents` from its file, and back. Errors start with the path. */
    void *(*read)(TpGame *game, const char *path, GBytes *file, GError **error);
    GBytes *(*write)(const TpAssetDocument *document, GError **error);
    GDestroyNotify free;

    /* As in TpDocumentDesc; the last three are optional. */
    bool (*apply)(TpAssetDocument *document, const TpEdit *edit, TpSide side, GError **error);
    GBytes *(*capture)(TpAssetDocument *document, const TpChange *change);
    bool (*adapt)(TpAssetDocument *document, TpEdit *edit, GError **error);
    void (*follow_move)(TpAssetDocument *document, const TpRenaming *renaming);

    /* Optional: what the game uses in place of the file while there are unsaved edits, in the form
     * of TpAsset's contents. It is asked after each change. */
    GBytes *(*show)(const TpAssetDocument *document);
} TpAssetKind;

struct TpAssetDocument {
    TpDocument *base;
    TpGame *game;
    const TpAssetKind *kind;
    void *contents;
    uint32_t id; /* stays through a move; no two documents of a game have the same */

    /* Private: the path under which the asset database has its contents, and as of when. */
    char *shown_path;
    uint32_t shown_revision;
};

/* Opens it unless it is open. */
TpAssetDocument *tp_asset_document(TpGame *game, const TpAssetKind *kind, const char *path,
                                   GError **error);

/* Writes a file that does not exist yet, and opens it. */
TpAssetDocument *tp_asset_document_create(TpGame *game, const TpAssetKind *kind, const char *path,
                                          GBytes *file, GError **error);

/* NULL if the document is of another sort, or none is open with that clean path. */
TpAssetDocument *tp_as_asset_document(const TpDocument *document);
TpAssetDocument *tp_asset_document_find(const TpGame *game, const char *path);

const char *tp_asset_document_path(const TpAssetDocument *document);

/* Refuses, with TP_ERROR_EXISTS, a file that something else has changed, unless `overwrite`. */
bool tp_asset_document_save(TpAssetDocument *document, bool overwrite, GError **error);

/* Drops its unsaved edits too. */
void tp_asset_document_close(TpAssetDocument *document);

/* All of a game's */

/* TpAssetDocument pointers, in an array that is the caller's. */
GPtrArray *tp_asset_documents(const TpGame *game);

/* Opens those that an earlier run left edits to. `name` is a kind or a path, or NULL for all. One
 * that cannot be read stays closed, and the log says why. */
void tp_asset_documents_open_left(TpGame *game, const char *name);

/* Gives the game their present contents. Returns a number that changes whenever one of them does,
 * or is opened or closed. */
uint32_t tp_asset_documents_show(TpGame *game);

/* Something has happened to a file or folder. Those without edits follow their files. */
void tp_asset_documents_file_changed(TpGame *game, const char *path);

/* Unsaved edits stay in the journals. */
void tp_asset_documents_free(TpGame *game);

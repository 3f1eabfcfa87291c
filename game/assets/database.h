/* The asset database: what each name of a texture, font, sound or data file stands for. A file is
 * read on first use, whether a component or code named it, and again when it changes. One that has
 * become unreadable keeps its last good contents. A failure is kept too, so it is logged once. */
#pragma once

#include "assets/asset-path.h"
#include <tephra/json.h>
#include <tephra/values.h>

#define TP_MAX_DATA_BYTES (64u << 20)

typedef struct TpAssets TpAssets;

/* Good until the database next changes; take a reference to keep the contents for longer. */
typedef struct {
    char *path; /* relative to the project; NULL if the name fits no file */

    /* NULL if the file has never been good. A texture's is a TpImage, a sound's is its samples, a
     * model's is a TpModel, and any other's is the file. */
    GBytes *contents;
    TpJson *json; /* of a clip, an animator, or a data file whose name ends in .json */
    void *item;   /* a TpClip or a TpMachine */
} TpAsset;

TpAssets *tp_assets_new(const char *project_folder);
void tp_assets_free(TpAssets *assets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpAssets, tp_assets_free)

/* From a full path to an asset's contents. The error is the cause alone. */
typedef GBytes *TpDecoder(void *context, const char *file, GError **error);

/* Sounds and music have none at first, since they need the mixer. */
void tp_assets_set_decoder(TpAssets *assets, TpAssetSort sort, TpDecoder *decoder, void *context);

/* Never NULL. What is wrong is logged once, about `user`. `assets` may be NULL, and has nothing. */
const TpAsset *tp_assets_get(TpAssets *assets, TpAssetSort sort, const char *name, TpEntity user);

/* Reads a file only to see that it is what it should be. The error starts with the path. */
bool tp_assets_check(TpAssets *assets, TpAssetSort sort, const char *path, GError **error);

/* Changes whenever what a name of that sort stands for does. */
uint32_t tp_assets_revision(const TpAssets *assets, TpAssetSort sort);

/* Reads again what the watcher's `paths` concern; with NULL, each file that looks changed. Returns
 * the paths of those that have new contents. */
GPtrArray *tp_assets_refresh(TpAssets *assets, const GPtrArray *paths);

/* Frees what can be read again: for when another scene is opened. */
void tp_assets_forget(TpAssets *assets);

/* Notes and logs why a file that something else reads was not taken; NULL says that it is fine. */
void tp_assets_report(TpAssets *assets, const char *path, const char *problem);

/* Appends [{"path", "error"}], by path. */
void tp_assets_write_problems(const TpAssets *assets, GString *out);

/* What the user can do to a project's files, with the questions that go with it. Paths are relative
 * to the project, and `folder` is the one that the explorer shows.
 *
 * Signal:
 *   void changed(const char *path)   a file was made or moved there; NULL if one has gone */
#pragma once

#include "asset-list.h"
#include "kit/connection.h"

#define TP_TYPE_ASSET_EDITS (tp_asset_edits_get_type())
G_DECLARE_FINAL_TYPE(TpAssetEdits, tp_asset_edits, TP, ASSET_EDITS, GObject)

/* `panel` outlives it, and has the window's "editor.*" actions. */
TpAssetEdits *tp_asset_edits_new(TpConnection *connection, GtkWidget *panel);

/* A folder; or a scene, script, clip or animator, which is then opened. */
void tp_asset_edits_create(TpAssetEdits *self, TpFileKind kind, const char *folder);

void tp_asset_edits_rename(TpAssetEdits *self, const char *path);
void tp_asset_edits_move(TpAssetEdits *self, const char *path, const char *folder);
void tp_asset_edits_trash(TpAssetEdits *self, const char *path);

/* Named after the entity. */
void tp_asset_edits_make_prefab(TpAssetEdits *self, const char *id, const char *folder);

/* Copies a file from elsewhere. It replaces none. */
void tp_asset_edits_copy_in(TpAssetEdits *self, GFile *file, const char *folder);

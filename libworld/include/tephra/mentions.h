/* The places where scenes, prefabs and other files of a project name a file, for moving that file
 * or asking what uses it.
 *
 * A mention is the value of a field with an `.asset` hint, a prefab, a scene's cells, or any other
 * one-line text, since a script's component may hold a path without saying so. */
#pragma once

#include <tephra/scene.h>

typedef struct {
    /* What `name` becomes, to be freed; NULL leaves it. `sort` is the field's hint, "prefab",
     * "cells", or NULL for text that may be no path at all. */
    char *(*rename)(void *context, const char *sort, const char *name);
    void *context;
} TpRenaming;

/* The text of a file, or of an entity's state, with its mentions renamed and every other byte as it
 * was; NULL if none was. It takes broken text too. */
char *tp_mentions_rename_in_json(const TpStore *store, const char *text,
                                 const TpRenaming *renaming);

/* The same for JSON or XML, by the extension of `path`. */
char *tp_mentions_rename(const TpStore *store, const char *path, const char *text,
                         const TpRenaming *renaming);

/* A file as the UTF-8 text that those two take; NULL if it is no text. */
char *tp_mentions_decode(GBytes *contents);

/* The same in a loaded scene: its world, the prefabs that it has read, its own path and its cells'.
 * It leaves tp_world_begin_write() to the caller. Returns false if the arena is full. */
bool tp_mentions_rename_in_scene(TpScene *scene, const TpRenaming *renaming);

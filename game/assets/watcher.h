/* Notices which of a project's files change. It listens on a thread of its own, so that an idle
 * game can sleep, and reports a file only once its writer has closed it or renamed it into place.
 * Folders whose names start with a dot are left out. */
#pragma once

#include <tephra/error.h>

#define TP_MAX_WATCHED_FOLDERS 4096

typedef struct TpWatcher TpWatcher;

/* Watches `folder`, which is absolute, at any depth; of the folders right under it, `only` those
 * between '|', unless that is NULL. `wake` is called on the watcher's thread when there is
 * something to take. */
TpWatcher *tp_watcher_new(const char *folder, const char *only, void (*wake)(void *context),
                          void *context);
void tp_watcher_free(TpWatcher *watcher);

/* Also watches the files directly in a folder elsewhere. Their paths are reported in full. */
void tp_watcher_add(TpWatcher *watcher, const char *folder);

/* The sorted paths, relative to the folder, of what was written, moved or deleted since the last
 * call; NULL if nothing was, which costs one load. A folder that arrives is reported by its files,
 * and one that leaves by its own path. */
GPtrArray *tp_watcher_take(TpWatcher *watcher);

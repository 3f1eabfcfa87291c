/* The player's files: saves, small values and key bindings, in $XDG_DATA_HOME/tephra/PROJECT/.
 * All access goes through here, so that a recording can hold what a game found there, and a replay
 * can run on that copy and leave the player's own alone. Names are of plain files. */
#pragma once

#include <tephra/error.h>

#define TP_MAX_STORED_BYTES ((size_t)2 << 30)

typedef struct TpStorage TpStorage;

TpStorage *tp_storage_new(const char *project_name);

/* One that is empty, and touches no disk. */
TpStorage *tp_storage_new_in_memory(void);

void tp_storage_free(TpStorage *storage);

/* Fails with TP_ERROR_NOT_FOUND if there is no such file. The error is the cause alone. */
GBytes *tp_storage_read(TpStorage *storage, const char *name, GError **error);

/* Atomic, and on disk when it returns. */
bool tp_storage_write(TpStorage *storage, const char *name, GBytes *bytes, GError **error);

bool tp_storage_rename(TpStorage *storage, const char *from, const char *to, GError **error);
bool tp_storage_delete(TpStorage *storage, const char *name, GError **error);

/* Sorted. */
GPtrArray *tp_storage_names(TpStorage *storage);

/* For messages. */
char *tp_storage_path(const TpStorage *storage, const char *name);

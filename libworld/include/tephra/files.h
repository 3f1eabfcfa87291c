/* Files on disk: reading within a limit, saving without ever losing the old contents, and the
 * paths by which a project's files name each other. */
#pragma once

#include <tephra/diagnostics.h>

/* Reads a regular file of at most `limit` bytes. A zero byte follows the data. The error is the
 * cause alone, without the path. */
GBytes *tp_file_read(const char *path, size_t limit, GError **error);

/* Replaces or creates a file, and any folder it needs. When this returns true the data is on disk;
 * when it fails, or the process dies, the old file is whole. The file keeps its mode, a symbolic
 * link is written through, and a read-only file is refused. */
bool tp_file_save(const char *path, const void *data, size_t size, GError **error);

/* Fails as tp_file_save() would for a file that is read-only, or is no regular file. */
bool tp_file_check_writable(const char *path, GError **error);

/* Where `path` leads if it is a symbolic link; else a copy of it. */
char *tp_file_target(const char *path);

/* Puts `from` in the place of the target of `to`, with its mode, in one durable step. */
bool tp_file_replace(const char *from, const char *to, GError **error);

/* Sorts an array of strings by their bytes. */
void tp_sort_texts(GPtrArray *texts);

/* The sorted paths, relative to `root`, of the files at any depth in its `folder` that have one of
 * the '|' list of `extensions`. A folder that is missing has none. */
GPtrArray *tp_files_under(const char *root, const char *folder, const char *extensions,
                          TpDiagnostics *diagnostics);

/* Turns `written` into a clean path relative to `folder`, with forward slashes and with the letter
 * case of the files that exist; the file itself need not. Refuses a path that leads out of the
 * folder. If the slashes or the case were wrong, `warning`, which may be NULL, is set to a message
 * that says so. */
char *tp_path_resolve(const char *folder, const char *written, char **warning, GError **error);

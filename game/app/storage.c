#include "app/storage.h"

#include <glib/gstdio.h>
#include <string.h>
#include <tephra/files.h>

struct TpStorage {
    char *folder;      /* NULL for one in memory */
    GHashTable *files; /* of that: name -> GBytes */
};

TpStorage *tp_storage_new(const char *project_name)
{
    /* Any name gives one folder of its own, right under ours. */
    g_autofree char *escaped = g_uri_escape_string(project_name, " :", TRUE);
    g_autofree char *name = g_strconcat(escaped[0] == '.' || !*escaped ? "_" : "", escaped, NULL);
    TpStorage *storage = g_new0(TpStorage, 1);
    storage->folder = g_build_filename(g_get_user_data_dir(), "tephra", name, NULL);
    return storage;
}

TpStorage *tp_storage_new_in_memory(void)
{
    TpStorage *storage = g_new0(TpStorage, 1);
    storage->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return storage;
}

void tp_storage_free(TpStorage *storage)
{
    if (!storage)
        return;
    g_clear_pointer(&storage->files, g_hash_table_unref);
    g_free(storage->folder);
    g_free(storage);
}

char *tp_storage_path(const TpStorage *storage, const char *name)
{
    return g_build_filename(storage->folder ? storage->folder : "", name, NULL);
}

GBytes *tp_storage_read(TpStorage *storage, const char *name, GError **error)
{
    if (storage->folder) {
        g_autofree char *path = tp_storage_path(storage, name);
        return tp_file_read(path, TP_MAX_STORED_BYTES, error);
    }
    GBytes *bytes = g_hash_table_lookup(storage->files, name);
    if (!bytes)
        tp_fail(error, TP_ERROR_NOT_FOUND, "there is no such file");
    return bytes ? g_bytes_ref(bytes) : NULL;
}

bool tp_storage_write(TpStorage *storage, const char *name, GBytes *bytes, GError **error)
{
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    if (storage->folder) {
        g_autofree char *path = tp_storage_path(storage, name);
        return tp_file_save(path, data, size, error);
    }
    /* As after a file that was read, a zero byte follows. */
    GString *copy = g_string_new_len(data, (gssize)size);
    g_hash_table_insert(storage->files, g_strdup(name), g_string_free_to_bytes(copy));
    return true;
}

bool tp_storage_delete(TpStorage *storage, const char *name, GError **error)
{
    g_autofree char *path = tp_storage_path(storage, name);
    if (storage->folder)
        return g_unlink(path) == 0 || tp_fail_errno(error, "cannot delete %s", path);
    return g_hash_table_remove(storage->files, name) ||
           tp_fail(error, TP_ERROR_NOT_FOUND, "cannot delete %s: there is no such file", path);
}

bool tp_storage_rename(TpStorage *storage, const char *from, const char *to, GError **error)
{
    if (storage->folder) {
        g_autofree char *from_path = tp_storage_path(storage, from);
        g_autofree char *to_path = tp_storage_path(storage, to);
        return tp_file_replace(from_path, to_path, error);
    }
    g_autoptr(GBytes) bytes = tp_storage_read(storage, from, error);
    return bytes && tp_storage_write(storage, to, bytes, error) &&
           tp_storage_delete(storage, from, error);
}

GPtrArray *tp_storage_names(TpStorage *storage)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    if (storage->folder) {
        g_autoptr(GDir) folder = g_dir_open(storage->folder, 0, NULL);
        for (const char *name; folder && (name = g_dir_read_name(folder));)
            g_ptr_array_add(names, g_strdup(name));
    } else {
        g_autofree const char **keys =
            (const char **)g_hash_table_get_keys_as_array(storage->files, NULL);
        for (const char **key = keys; *key; key++)
            g_ptr_array_add(names, g_strdup(*key));
    }
    tp_sort_texts(names);
    return names;
}

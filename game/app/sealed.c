#include "app/saves.h"

#include <stdlib.h>
#include <string.h>
#include <tephra/log.h>

GBytes *tp_seal(const char *sort, int version, const GString *contents)
{
    g_autofree char *sum =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)contents->str, contents->len);
    GString *file = g_string_sized_new(contents->len + 128);
    g_string_printf(file, "tephra-%s %d %s\n", sort, version, sum);
    return g_string_free_to_bytes(g_string_append_len(file, contents->str, (gssize)contents->len));
}

GBytes *tp_unseal(const char *sort, int newest, GBytes *file, GError **error)
{
    size_t size;
    const char *data = g_bytes_get_data(file, &size);
    const char *end = size ? memchr(data, '\n', MIN(size, 128)) : NULL;
    g_autofree char *line = end ? g_strndup(data, end - data) : g_strdup("");
    g_auto(GStrv) words = g_strsplit(line, " ", 3);
    g_autofree char *expected = g_strconcat("tephra-", sort, NULL);
    guint64 version;
    if (!end || g_strv_length(words) < 3 || strcmp(words[0], expected) != 0 ||
        !g_ascii_string_to_unsigned(words[1], 10, 1, G_MAXINT, &version, NULL)) {
        tp_fail(error, TP_ERROR_INVALID, "it is damaged: it does not start as a %s file does",
                sort);
        return NULL;
    }
    if (version > (guint64)newest) {
        tp_fail(error, TP_ERROR_VERSION,
                "it has version %d, and this engine reads up to version %d", (int)version, newest);
        return NULL;
    }
    size_t head = end + 1 - data;
    g_autoptr(GBytes) contents = g_bytes_new_from_bytes(file, head, size - head);
    g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, contents);
    if (strcmp(sum, words[2]) == 0)
        return g_steal_pointer(&contents);
    tp_fail(error, TP_ERROR_INVALID, "it is damaged: its checksum does not match");
    return NULL;
}

bool tp_set_aside(TpStorage *storage, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = tp_storage_names(storage);
    g_autofree char *free_name = g_strconcat(name, ".unreadable", NULL);
    for (int i = 2; g_ptr_array_find_with_equal_func(names, free_name, g_str_equal, NULL); i++) {
        g_free(free_name);
        free_name = g_strdup_printf("%s.unreadable-%d", name, i);
    }
    if (!tp_storage_rename(storage, name, free_name, error))
        return false;
    g_autofree char *path = tp_storage_path(storage, free_name);
    tp_log_warning("%s could not be read, and is kept as %s", name, path);
    return true;
}

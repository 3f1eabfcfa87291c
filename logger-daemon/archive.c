#include "archive.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

char *tp_archive_folder(GError **error)
{
    g_autofree char *path = g_build_filename(g_get_user_state_dir(), "tephra", "logs", NULL);
    if (g_mkdir_with_parents(path, 0700) != 0 || access(path, R_OK | W_OK | X_OK) != 0) {
        tp_fail_errno(error, "cannot keep logs in %s", path);
        return NULL;
    }
    return g_canonicalize_filename(path, NULL);
}

char *tp_archive_part_path(const char *folder, const char *id, uint64_t part)
{
    return g_strdup_printf("%s/%s.%" PRIu64 ".jsonl", folder, id, part);
}

static char *name_path(const char *folder, const char *id)
{
    return g_strdup_printf("%s/%s.name", folder, id);
}

bool tp_archive_add_run(const char *folder, const char *id, const char *name, GError **error)
{
    g_autofree char *path = name_path(folder, id);
    return g_file_set_contents_full(path, name, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

void tp_archive_remove_run(const char *folder, const TpRun *run)
{
    for (uint64_t i = 0; i < MIN(run->last_part, TP_ARCHIVE_KEPT_PARTS); i++) {
        g_autofree char *part = tp_archive_part_path(folder, run->id, run->last_part - i);
        unlink(part);
    }
    g_autofree char *path = name_path(folder, run->id);
    unlink(path);
}

static void run_free(void *data)
{
    TpRun *run = data;
    g_free(run->id);
    g_free(run->name);
    g_free(run);
}

static int compare_ids(const void *a, const void *b)
{
    return strcmp((*(TpRun *const *)a)->id, (*(TpRun *const *)b)->id);
}

GPtrArray *tp_archive_runs(const char *folder)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func(run_free);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_auto(GStrv) pieces = g_strsplit(entry, ".", 3);
        TpRun *run = g_hash_table_lookup(by_id, pieces[0]);
        if (!run) {
            g_autofree char *path = name_path(folder, pieces[0]);
            char *name;
            if (!g_file_get_contents(path, &name, NULL, NULL))
                continue;
            run = g_new(TpRun, 1);
            *run = (TpRun){.id = g_strdup(pieces[0]), .name = name};
            g_ptr_array_add(runs, run);
            g_hash_table_insert(by_id, run->id, run);
        }
        guint64 part;
        if (g_strv_length(pieces) == 3 && g_str_equal(pieces[2], "jsonl") &&
            g_ascii_string_to_unsigned(pieces[1], 10, 1, G_MAXINT64, &part, NULL))
            run->last_part = MAX(run->last_part, part);
    }
    g_ptr_array_sort(runs, compare_ids);
    return runs;
}

#include "preferences.h"

#include <tephra/files.h>

#define GROUP "tools"
#define RECENT_KEY "recent-projects"
#define MAX_RECENT 12

static char *file_path(void)
{
    return g_build_filename(g_get_user_config_dir(), "tephra", "tools.ini", NULL);
}

static GKeyFile *load(void)
{
    g_autofree char *path = file_path();
    GKeyFile *file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_KEEP_COMMENTS, NULL);
    return file;
}

/* Not flushed to the disk, which would stall the window for the sake of a convenience. */
static void store(GKeyFile *file)
{
    g_autofree char *path = file_path();
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *target = tp_file_target(path);
    g_autofree char *text = g_key_file_to_data(file, NULL, NULL);
    g_autoptr(GError) error = NULL;
    g_mkdir_with_parents(folder, 0700);
    if (!g_file_set_contents_full(target, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
        g_printerr("%s: cannot remember the preferences: %s\n", g_get_prgname(), error->message);
}

char *tp_preference(const char *key)
{
    g_autoptr(GKeyFile) file = load();
    return g_key_file_get_string(file, GROUP, key, NULL);
}

void tp_preference_set(const char *key, const char *value)
{
    g_autoptr(GKeyFile) file = load();
    g_autofree char *old = g_key_file_get_string(file, GROUP, key, NULL);
    if (g_strcmp0(old, value) == 0)
        return;
    g_key_file_set_string(file, GROUP, key, value);
    store(file);
}

GStrv tp_recent_projects(void)
{
    g_autoptr(GKeyFile) file = load();
    GStrv folders = g_key_file_get_string_list(file, GROUP, RECENT_KEY, NULL, NULL);
    return folders ? folders : g_new0(char *, 1);
}

static void relist(const char *folder, bool first)
{
    g_auto(GStrv) old = tp_recent_projects();
    const char *folders[MAX_RECENT] = {folder};
    size_t count = first;
    for (char **other = old; *other && count < MAX_RECENT; other++) {
        if (!g_str_equal(*other, folder))
            folders[count++] = *other;
    }
    g_autoptr(GKeyFile) file = load();
    g_key_file_set_string_list(file, GROUP, RECENT_KEY, folders, count);
    store(file);
}

void tp_recent_projects_add(const char *folder)
{
    /* A key file holds only UTF-8, and one such name would make the whole list unreadable. */
    if (g_utf8_validate(folder, -1, NULL))
        relist(folder, true);
}

void tp_recent_projects_remove(const char *folder)
{
    relist(folder, false);
}

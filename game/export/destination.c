#include "export/destination.h"

#include "export/layout.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <tephra/files.h>
#include <tephra/json.h>

#define DRAFT_PREFIX ".tephra-export-"
#define MAX_RECORD_BYTES 65536

char *tp_program_name(const char *project_name)
{
    g_autofree char *valid = g_utf8_make_valid(project_name, -1);
    bool is_unfit = !*valid || valid[0] == '.' || g_ascii_strcasecmp(valid, TP_EXPORT_DATA) == 0;
    GString *name = g_string_new(is_unfit ? "_" : "");
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character == '/' || g_unichar_iscntrl(character))
            character = '_';
        if (name->len + g_unichar_to_utf8(character, NULL) > NAME_MAX)
            break;
        g_string_append_unichar(name, character);
    }
    return g_string_free(name, false);
}

/* The record */

/* NULL if the folder is no export. The name is made safe again, since its file may be deleted. */
static char *recorded_program(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, TP_EXPORT_RECORD, NULL);
    g_autoptr(GBytes) bytes = tp_file_read(path, MAX_RECORD_BYTES, NULL);
    g_autoptr(JsonNode) record =
        bytes ? tp_json_from_text(g_bytes_get_data(bytes, NULL), -1, NULL) : NULL;
    const char *name = tp_json_string(tp_json_member(record, "program"));
    return name ? tp_program_name(name) : NULL;
}

bool tp_is_export(const char *folder)
{
    g_autofree char *program = recorded_program(folder);
    return program != NULL;
}

static bool write_record(const TpDestination *destination, GError **error)
{
    g_autoptr(GString) out =
        g_string_new("{\"version\": 1, \"engine\": \"" TP_VERSION "\", \"program\": ");
    tp_json_write_string(out, destination->program);
    g_string_append(out, "}\n");
    g_autofree char *path = g_build_filename(destination->draft, TP_EXPORT_RECORD, NULL);
    return tp_file_save(path, out->str, out->len, error);
}

/* Drafts */

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static int open_folder(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* An export holds a lock on its draft, so one without a lock is that of a process that died. */
static void sweep(const char *folder)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        int fd = g_str_has_prefix(name, DRAFT_PREFIX) ? open_folder(path) : -1;
        if (fd < 0)
            continue;
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            remove_tree(path);
        close(fd);
    }
}

/* In the folder, or in the nearest above it that exists. Another process may sweep the draft away
 * between its making and its lock. */
static bool make_draft(TpDestination *destination, GError **error)
{
    g_autofree char *place = g_strdup(destination->folder);
    while (!g_file_test(place, G_FILE_TEST_EXISTS)) {
        g_autofree char *missing = place;
        place = g_path_get_dirname(missing);
    }
    sweep(place);
    for (;;) {
        g_autofree char *draft = g_build_filename(place, DRAFT_PREFIX "XXXXXX", NULL);
        int fd = g_mkdtemp_full(draft, 0777) ? open_folder(draft) : -1;
        if (fd < 0)
            return tp_fail_errno(error, "cannot write in %s", place);
        struct stat status;
        if (flock(fd, LOCK_EX) != 0 || fstat(fd, &status) != 0 || status.st_nlink > 0) {
            destination->draft = g_steal_pointer(&draft);
            destination->lock = fd;
            return true;
        }
        close(fd);
    }
}

/* What may be replaced */

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool check_empty(const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    if (!entries)
        return tp_fail(error, TP_ERROR_EXISTS, "%s exists, and is no folder that can be read",
                       folder);
    for (const char *name; (name = g_dir_read_name(entries));) {
        if (!g_str_has_prefix(name, DRAFT_PREFIX))
            return tp_fail(error, TP_ERROR_EXISTS,
                           "%s is not empty, and holds no earlier export; choose another folder",
                           folder);
    }
    return true;
}

static bool check_free(TpDestination *destination, GError **error)
{
    g_free(destination->old_program);
    destination->old_program = recorded_program(destination->folder);
    if (!destination->old_program)
        return !exists(destination->folder) || check_empty(destination->folder, error);
    g_autofree char *program = g_build_filename(destination->folder, destination->program, NULL);
    bool is_ours = strcmp(destination->old_program, destination->program) == 0 &&
                   !g_file_test(program, G_FILE_TEST_IS_DIR);
    return is_ours || !exists(program) ||
           tp_fail(error, TP_ERROR_EXISTS, "%s is in the way, and is no part of the earlier export",
                   program);
}

static bool check_apart(const char *folder, const char *project_folder, GError **error)
{
    g_autofree char *data = g_build_filename(folder, TP_EXPORT_DATA "/", NULL);
    g_autofree char *project = g_strconcat(project_folder, "/", NULL);
    return !g_str_has_prefix(project, data) ||
           tp_fail(error, TP_ERROR_INVALID, "the project is inside %s, which would be replaced",
                   data);
}

TpDestination *tp_destination_new(const char *folder, const char *project_folder,
                                  const char *project_name, GError **error)
{
    g_autoptr(TpDestination) destination = g_new0(TpDestination, 1);
    destination->folder = realpath(folder, NULL) ?: g_canonicalize_filename(folder, NULL);
    destination->program = tp_program_name(project_name);
    if (!check_free(destination, error) ||
        !check_apart(destination->folder, project_folder, error) || !make_draft(destination, error))
        return NULL;
    return g_steal_pointer(&destination);
}

/* Into place */

/* Either may be missing. Doing it twice undoes it. */
static bool swap(const char *first, const char *second)
{
    if (!exists(first) || !exists(second))
        return (exists(first) ? rename(first, second) : rename(second, first)) == 0;
    if (renameat2(AT_FDCWD, first, AT_FDCWD, second, RENAME_EXCHANGE) == 0)
        return true;
    /* Not every file system can do that in one step. */
    g_autofree char *aside = g_strconcat(first, ".old", NULL);
    if (rename(second, aside) != 0)
        return false;
    bool moved = rename(first, second) == 0;
    int cause = errno;
    rename(aside, moved ? first : second);
    errno = cause;
    return moved;
}

static bool replace_parts(const TpDestination *destination, GError **error)
{
    g_autofree char *new_data = g_build_filename(destination->draft, TP_EXPORT_DATA, NULL);
    g_autofree char *data = g_build_filename(destination->folder, TP_EXPORT_DATA, NULL);
    g_autofree char *new_program = g_build_filename(destination->draft, destination->program, NULL);
    g_autofree char *program = g_build_filename(destination->folder, destination->program, NULL);
    if (!swap(new_data, data))
        return tp_fail_errno(error, "cannot replace %s", data);
    if (rename(new_program, program) != 0) {
        tp_fail_errno(error, "cannot replace %s", program);
        swap(new_data, data);
        return false;
    }
    if (destination->old_program && strcmp(destination->old_program, destination->program) != 0) {
        g_autofree char *old =
            g_build_filename(destination->folder, destination->old_program, NULL);
        g_unlink(old);
    }
    return true;
}

bool tp_destination_commit(TpDestination *destination, GError **error)
{
    /* Much may have happened to the folder meanwhile. */
    if (!write_record(destination, error) || !check_free(destination, error))
        return false;
    if (exists(destination->folder))
        return replace_parts(destination, error);
    g_autofree char *parent = g_path_get_dirname(destination->folder);
    return (g_mkdir_with_parents(parent, 0777) == 0 &&
            rename(destination->draft, destination->folder) == 0) ||
           tp_fail_errno(error, "cannot make %s", destination->folder);
}

void tp_destination_free(TpDestination *destination)
{
    if (destination->draft) {
        remove_tree(destination->draft);
        close(destination->lock);
    }
    g_free(destination->draft);
    g_free(destination->old_program);
    g_free(destination->program);
    g_free(destination->folder);
    g_free(destination);
}

/* Each step can be taken a second time to no effect, so a plan needs no note of how far it got. */
#include "edit/file-plan.h"

#include "edit/journal.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <tephra/files.h>
#include <tephra/json.h>
#include <tephra/log.h>
#include <unistd.h>

/* Its kind, two paths, and the old and new contents. The saved plan is an array of them. */
#define STEP_TYPE "(yayayayay)"
#define STEP_FORMAT "(y^ay^ay@ay@ay)"

typedef enum {
    MOVE = 'm',
    WRITE = 'w',
    REPLACE = 'r',
} StepKind;

struct TpFilePlan {
    char *project_folder;
    GPtrArray *steps; /* GVariant */
};

TpFilePlan *tp_file_plan_new(const char *project_folder)
{
    TpFilePlan *plan = g_new(TpFilePlan, 1);
    *plan = (TpFilePlan){g_strdup(project_folder),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref)};
    return plan;
}

void tp_file_plan_free(TpFilePlan *plan)
{
    g_ptr_array_unref(plan->steps);
    g_free(plan->project_folder);
    g_free(plan);
}

static GVariant *wrap(GBytes *contents)
{
    return contents ? g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, contents, true)
                    : g_variant_new_bytestring("");
}

static void add_step(TpFilePlan *plan, StepKind kind, const char *from, const char *to, GBytes *old,
                     GBytes *contents)
{
    g_autofree char *full_from = g_canonicalize_filename(from, plan->project_folder);
    g_autofree char *full_to = g_canonicalize_filename(to, plan->project_folder);
    GVariant *step =
        g_variant_new(STEP_FORMAT, kind, full_from, full_to, wrap(old), wrap(contents));
    g_ptr_array_add(plan->steps, g_variant_ref_sink(step));
}

void tp_file_plan_move(TpFilePlan *plan, const char *from, const char *to)
{
    add_step(plan, MOVE, from, to, NULL, NULL);
}

void tp_file_plan_write(TpFilePlan *plan, const char *path, GBytes *old, GBytes *contents)
{
    add_step(plan, WRITE, path, path, old, contents);
}

void tp_file_plan_replace(TpFilePlan *plan, const char *from, const char *to)
{
    add_step(plan, REPLACE, from, to, NULL, NULL);
}

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0;
}

static bool move_file(const char *from, const char *to, GError **error)
{
    if (exists(to))
        return !exists(from) || tp_fail(error, TP_ERROR_EXISTS, "%s: it exists already", to);
    g_autofree char *folder = g_path_get_dirname(to);
    return (g_mkdir_with_parents(folder, 0777) == 0 && rename(from, to) == 0) ||
           tp_fail_errno(error, "%s: cannot be moved to %s", from, to);
}

static bool write_file(const char *path, GVariant *old, GVariant *contents, GError **error)
{
    g_autoptr(GBytes) expected = g_variant_get_data_as_bytes(old);
    g_autoptr(GBytes) wanted = g_variant_get_data_as_bytes(contents);
    g_autoptr(GBytes) present = tp_file_read(path, TP_JSON_MAX_BYTES, NULL);
    if (present && g_bytes_equal(present, wanted))
        return true;
    if (!present || !g_bytes_equal(present, expected))
        return tp_fail(error, TP_ERROR_EXISTS, "%s: the file has changed on disk meanwhile", path);
    return tp_file_save(path, g_bytes_get_data(wanted, NULL), g_bytes_get_size(wanted), error);
}

static bool take_step(GVariant *step, bool back, GError **error)
{
    guchar kind;
    g_autofree char *from = NULL;
    g_autofree char *to = NULL;
    g_autoptr(GVariant) old = NULL;
    g_autoptr(GVariant) contents = NULL;
    g_variant_get(step, STEP_FORMAT, &kind, &from, &to, &old, &contents);
    if (kind == MOVE)
        return move_file(back ? to : from, back ? from : to, error);
    if (kind == WRITE)
        return write_file(to, back ? contents : old, back ? old : contents, error);
    return back || rename(from, to) == 0 || errno == ENOENT ||
           tp_fail_errno(error, "%s: cannot be replaced", to);
}

static void take_or_complain(GVariant *step, bool back)
{
    g_autoptr(GError) error = NULL;
    if (!take_step(step, back, &error))
        tp_log_error("a move of files could not be %s: %s", back ? "taken back" : "finished",
                     error->message);
}

/* Keeps a game that starts from finishing the plan of one that is still at it. */
static int lock_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0)
        TEMP_FAILURE_RETRY(flock(fd, LOCK_EX));
    return fd;
}

static bool run_saved(const TpFilePlan *plan, const char *path, GError **error)
{
    GVariant **steps = (GVariant **)plan->steps->pdata;
    g_autoptr(GVariant) all =
        g_variant_ref_sink(g_variant_new_array(G_VARIANT_TYPE(STEP_TYPE), steps, plan->steps->len));
    if (!tp_file_save(path, g_variant_get_data(all), g_variant_get_size(all), error))
        return false;
    guint taken = 0;
    while (taken < plan->steps->len && take_step(steps[taken], false, error))
        taken++;
    bool done = taken == plan->steps->len;
    while (!done && taken-- > 0)
        take_or_complain(steps[taken], true);
    unlink(path);
    return done;
}

bool tp_file_plan_run(TpFilePlan *plan, GError **error)
{
    g_autofree char *folder = tp_journal_folder(plan->project_folder);
    g_autofree char *path = g_build_filename(folder, "plan", NULL);
    int lock = g_mkdir_with_parents(folder, 0700) == 0 ? lock_folder(folder) : -1;
    if (lock < 0)
        return tp_fail_errno(error, "%s: cannot be used", folder);
    bool done = exists(path) ? tp_fail(error, TP_ERROR_STATE,
                                       "another game was killed while it moved files; start this "
                                       "one again to finish that")
                             : run_saved(plan, path, error);
    close(lock);
    return done;
}

bool tp_file_plan_finish(const char *project_folder)
{
    g_autofree char *folder = tp_journal_folder(project_folder);
    g_autofree char *path = g_build_filename(folder, "plan", NULL);
    int lock = exists(path) ? lock_folder(folder) : -1;
    if (lock < 0)
        return false;
    g_autoptr(GBytes) saved = tp_file_read(path, SSIZE_MAX, NULL);
    if (saved) {
        tp_log_warning("finishing a move of files that was cut short");
        g_autoptr(GVariant) all = g_variant_ref_sink(
            g_variant_new_from_bytes(G_VARIANT_TYPE("a" STEP_TYPE), saved, false));
        for (size_t i = 0; i < g_variant_n_children(all); i++) {
            g_autoptr(GVariant) step = g_variant_get_child_value(all, i);
            take_or_complain(step, false);
        }
        unlink(path);
    }
    close(lock);
    return true;
}

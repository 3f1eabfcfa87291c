#include "export/job.h"

#include "script/compiler.h"
#include <errno.h>
#include <fcntl.h>
#include <tephra/files.h>
#include <unistd.h>

#define COPY_BYTES (1 << 20)

static bool goes_on(TpExportJob *job)
{
    return !g_cancellable_is_cancelled(job->desc->cancellable) ||
           tp_diagnostics_fail(job->diagnostics, NULL, 0, "the export was cancelled");
}

bool tp_export_progress(TpExportJob *job, double part, const char *doing)
{
    if (job->desc->progress)
        job->desc->progress(job->desc->context, job->start + part * (job->end - job->start), doing);
    return goes_on(job);
}

static bool fail_errno(TpExportJob *job, const char *verb, const char *path)
{
    return tp_diagnostics_fail(job->diagnostics, NULL, 0, "cannot %s %s: %s", verb, path,
                               g_strerror(errno));
}

static bool write_all(int fd, const char *data, size_t size)
{
    while (size > 0) {
        ssize_t count = TEMP_FAILURE_RETRY(write(fd, data, size));
        if (count < 0)
            return false;
        data += count;
        size -= count;
    }
    return true;
}

static int create(TpExportJob *job, const char *to, int mode)
{
    g_autofree char *path = g_build_filename(job->draft, to, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    int fd = g_mkdir_with_parents(folder, 0777) == 0
                 ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode)
                 : -1;
    if (fd < 0)
        fail_errno(job, "write", to);
    return fd;
}

static bool pour(TpExportJob *job, int source, int target, const char *from, const char *to)
{
    g_autofree char *buffer = g_malloc(COPY_BYTES);
    while (goes_on(job)) {
        ssize_t count = TEMP_FAILURE_RETRY(read(source, buffer, COPY_BYTES));
        if (count <= 0)
            return count == 0 || fail_errno(job, "read", from);
        if (!write_all(target, buffer, count))
            return fail_errno(job, "write", to);
    }
    return false;
}

bool tp_export_copy(TpExportJob *job, const char *from, const char *to, int mode)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return fail_errno(job, "read", from);
    int target = create(job, to, mode);
    bool copied = target >= 0 && pour(job, source, target, from, to);
    if (target >= 0 && close(target) != 0 && copied)
        copied = fail_errno(job, "write", to);
    close(source);
    return copied;
}

bool tp_export_write(TpExportJob *job, const char *to, const char *text)
{
    int fd = create(job, to, 0666);
    if (fd < 0)
        return false;
    bool written = write_all(fd, text, strlen(text));
    return (close(fd) == 0 && written) || fail_errno(job, "write", to);
}

char *tp_export_run(TpExportJob *job, const char *const *arguments, bool *succeeded, GError **error)
{
    g_autoptr(GPtrArray) command = g_ptr_array_new_null_terminated(0, NULL, true);
    for (; *arguments; arguments++)
        g_ptr_array_add(command, (char *)*arguments);
    bool ignored;
    return tp_compiler_run(command, job->draft, job->desc->cancellable, succeeded ?: &ignored,
                           error);
}

bool tp_export_copy_stripped(TpExportJob *job, const char *from, const char *to)
{
    if (!tp_export_copy(job, from, to, 0666))
        return false;
    g_autofree char *output =
        tp_export_run(job, (const char *[]){"strip", "--strip-debug", to, NULL}, NULL, NULL);
    return goes_on(job);
}

/* Beside the library in the build tree, and in a folder of its own once installed. */
char *tp_export_find_part(TpExportJob *job, const char *name)
{
    g_autofree char *library = tp_engine_library();
    g_autofree char *folder = g_path_get_dirname(library);
    static const char *const places[] = {"export", "tephra"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_build_filename(folder, places[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    tp_diagnostics_fail(job->diagnostics, NULL, 0,
                        "this installation is incomplete: there is no %s/tephra/%s", folder, name);
    return NULL;
}

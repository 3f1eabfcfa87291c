/* The project's own files. Code can name any file, so all are taken but those that only a developer
 * has a use for. Links become copies of what they lead to. */
#include "export/destination.h"
#include "export/job.h"

#include "assets/asset-path.h"
#include "models/model.h"
#include <errno.h>
#include <sys/stat.h>
#include <tephra/files.h>

typedef struct {
    TpExportJob *job;
    GPtrArray *files; /* relative to the project */
} Listing;

/* The folders that lead to the present one. */
typedef struct Trail {
    struct stat status;
    const struct Trail *above;
} Trail;

static bool is_left_out(const char *name)
{
    const char *dot = strrchr(name, '.');
    return name[0] == '.' || g_str_has_suffix(name, "~") ||
           strcmp(name, "compile_commands.json") == 0 ||
           (dot && tp_names_find("c|h|rec", dot + 1) >= 0);
}

static bool is_on_trail(const Trail *trail, const struct stat *status)
{
    while (trail &&
           (trail->status.st_dev != status->st_dev || trail->status.st_ino != status->st_ino))
        trail = trail->above;
    return trail != NULL;
}

static void list(Listing *listing, const char *path, const Trail *above);

static void list_folder(Listing *listing, const char *path, const char *full, const Trail *trail)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GDir) entries = g_dir_open(full, 0, &error);
    if (!entries)
        tp_diagnostics_fail(listing->job->diagnostics, path, 0, "%s", error->message);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (!is_left_out(name))
            list(listing, child, trail);
    }
}

static void list(Listing *listing, const char *path, const Trail *above)
{
    TpDiagnostics *diagnostics = listing->job->diagnostics;
    g_autofree char *full = g_build_filename(listing->job->project->folder, path, NULL);
    Trail trail = {.above = above};
    if (stat(full, &trail.status) != 0)
        tp_diagnostics_warn(diagnostics, path, 0, "left out: %s", g_strerror(errno));
    else if (S_ISREG(trail.status.st_mode))
        g_ptr_array_add(listing->files, g_strdup(path));
    else if (!S_ISDIR(trail.status.st_mode))
        tp_diagnostics_warn(diagnostics, path, 0, "left out: it is neither a file nor a folder");
    else if (is_on_trail(above, &trail.status))
        tp_diagnostics_warn(diagnostics, path, 0, "left out: the link leads in a circle");
    else if (!above || !tp_is_export(full))
        list_folder(listing, path, full, &trail);
}

/* A project that does not state its name has its folder's, and the players' saves go by it. */
static bool write_settings(TpExportJob *job)
{
    g_autofree char *folder = g_build_filename(job->draft, TP_EXPORT_PROJECT, NULL);
    TpProject copy = *job->project;
    copy.folder = folder;
    g_autoptr(GError) error = NULL;
    return tp_project_save(&copy, &error) ||
           tp_diagnostics_add_error(job->diagnostics, NULL, 0, error);
}

/* So that the game needs neither Assimp nor the program that reads models with it. */
static bool bake_model(TpExportJob *job, const char *path, const char *copy)
{
    g_autofree char *baked = g_strconcat(job->draft, "/", copy, ".baked", NULL);
    g_autoptr(GError) error = NULL;
    return tp_model_bake(job->project->folder, path, baked, &error) ||
           tp_diagnostics_add_error(job->diagnostics, path, 0, error);
}

bool tp_export_contents(TpExportJob *job)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    list(&(Listing){job, files}, "", NULL);
    if (job->diagnostics->errors)
        return false;
    tp_sort_texts(files);
    for (guint i = 0; i < files->len; i++) {
        const char *path = files->pdata[i];
        g_autofree char *from = g_build_filename(job->project->folder, path, NULL);
        g_autofree char *to = g_build_filename(TP_EXPORT_PROJECT, path, NULL);
        g_autofree char *doing = g_strconcat("Copying ", path, NULL);
        if (!tp_export_progress(job, (double)i / files->len, doing) ||
            !tp_export_copy(job, from, to, 0666) ||
            (tp_asset_has_extension(TP_ASSET_MODEL, path) && !bake_model(job, path, to)))
            return false;
    }
    return write_settings(job);
}

/* The steps of an export. What is checked is the copy, so that a file that was left out is missed
 * here, and not by a player. */
#include "export/destination.h"
#include "export/job.h"
#include "export/literals.h"

#include "app/assets.h"
#include "app/check.h"
#include "app/reports.h"
#include "script/build.h"
#include "script/compiler.h"
#include <tephra/files.h>
#include <tephra/materials.h>

static bool compile_scripts(TpExportJob *job)
{
    g_autoptr(TpBuild) build =
        tp_build_scripts(job->project->folder, false, job->desc->cancellable);
    if (!tp_export_progress(job, 1, "Compiling the scripts"))
        return false;
    tp_pass_on(build->diagnostics, job->diagnostics);
    if (!build->module)
        return job->diagnostics->errors == 0;
    return tp_export_copy_stripped(job, build->module, TP_EXPORT_PROJECT "/" TP_COMPILED_SCRIPTS);
}

/* Checking */

typedef struct {
    TpProject *copy;
    TpDiagnostics *diagnostics;
} Literals;

static void check_literal(void *context, const char *sort, const char *name, const char *file,
                          unsigned line)
{
    const Literals *literals = context;
    g_autoptr(GError) error = NULL;
    TpSeverity severity = TP_SEVERITY_ERROR;
    if (literals->copy->check_asset(literals->copy->check_asset_context, sort, name, &severity,
                                    &error))
        return;
    if (severity == TP_SEVERITY_ERROR)
        tp_diagnostics_add_error(literals->diagnostics, file, line, error);
    else
        tp_diagnostics_warn(literals->diagnostics, file, line, "%s", error->message);
}

static bool check_literals(TpExportJob *job, const char *source, TpProject *copy)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text =
        tp_compiler_preprocess(job->project->folder, source, job->desc->cancellable, &error);
    if (text)
        tp_find_asset_literals(text, check_literal, &(Literals){copy, job->diagnostics});
    return text || tp_diagnostics_add_error(job->diagnostics, source, 0, error);
}

static bool check(TpExportJob *job)
{
    g_autofree char *folder = g_build_filename(job->draft, TP_EXPORT_PROJECT, NULL);
    tp_check_project(folder, job->diagnostics);
    TpProject copy = {.folder = folder};
    /* What is wrong with the materials has just been reported. */
    g_autoptr(TpDiagnostics) repeated = tp_diagnostics_new();
    g_autoptr(TpMaterials) materials = tp_materials_load(folder, repeated);
    g_autoptr(TpMaterialTables) tables = materials ? tp_materials_compile(materials) : NULL;
    TpAssetCheck assets = {tables ? &tables : NULL, TP_SEVERITY_ERROR, folder};
    tp_project_check_assets(&copy, &assets);
    g_autoptr(GPtrArray) sources =
        tp_files_under(job->project->folder, "scripts", "c", job->diagnostics);
    for (guint i = 0; i < sources->len; i++) {
        g_autofree char *doing = g_strconcat("Checking ", sources->pdata[i], NULL);
        if (!tp_export_progress(job, (i + 1.0) / (sources->len + 1), doing) ||
            !check_literals(job, sources->pdata[i], &copy))
            return false;
    }
    return job->diagnostics->errors == 0;
}

/* Asking for its version makes it load every library. */
static bool add_program(TpExportJob *job)
{
    g_autofree char *launcher = tp_export_find_part(job, "launcher");
    if (!launcher || !tp_export_copy(job, launcher, job->program, 0777))
        return false;
    g_autofree char *program = g_build_filename(job->draft, job->program, NULL);
    g_autoptr(GError) error = NULL;
    bool started = false;
    g_autofree char *output =
        tp_export_run(job, (const char *[]){program, "--version", NULL}, &started, &error);
    if (!tp_export_progress(job, 1, "Finishing"))
        return false;
    /* The disk may be one that allows no programs. */
    if (!output)
        tp_diagnostics_warn(job->diagnostics, NULL, 0, "the program was not tried: %s",
                            error->message);
    return !output || started ||
           tp_diagnostics_fail(job->diagnostics, NULL, 0, "the exported program does not start: %s",
                               g_strstrip(output));
}

static bool run_steps(TpExportJob *job)
{
    static const struct {
        bool (*run)(TpExportJob *job);
        const char *doing;
        double end;
    } steps[] = {
        {compile_scripts, "Compiling the scripts", 0.25},
        {tp_export_contents, "Copying the project", 0.4},
        {check, "Checking scenes and assets", 0.65},
        {tp_export_libraries, "Copying the libraries", 0.85},
        {tp_export_notices, "Finding the licence notices", 0.95},
        {add_program, "Trying the program", 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        job->start = job->end;
        job->end = steps[i].end;
        if (!tp_export_progress(job, 0, steps[i].doing) || !steps[i].run(job))
            return false;
    }
    return true;
}

char *tp_export(const TpExportDesc *desc, TpDiagnostics *diagnostics)
{
    g_autoptr(TpProject) project = tp_project_load(desc->project, diagnostics);
    if (!project)
        return NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(TpDestination) destination =
        tp_destination_new(desc->folder, project->folder, project->name, &error);
    if (destination) {
        g_autoptr(GPtrArray) libraries = g_ptr_array_new_with_free_func(g_free);
        TpExportJob job = {desc,     diagnostics, project, destination->draft, destination->program,
                           libraries};
        if (run_steps(&job) && tp_destination_commit(destination, &error))
            return g_build_filename(destination->folder, destination->program, NULL);
    }
    if (error)
        tp_diagnostics_add_error(diagnostics, NULL, 0, error);
    return NULL;
}

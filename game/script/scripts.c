#include "script/scripts.h"

#include "script/build.h"
#include <stdatomic.h>

struct TpScripts {
    TpScriptsDesc desc;
    TpWatcher *watcher;
    TpModule *module;
    TpBuild *build; /* the last that ended */
    unsigned generation;

    GThread *thread;
    GCancellable *cancellable; /* is cancelled once the thread's build is out of date */
    atomic_bool thread_is_done;
    bool afresh;
};

static bool install(TpScripts *scripts, const char *path, TpDiagnostics *diagnostics)
{
    if (scripts->module && g_strcmp0(path, scripts->module->path) == 0)
        return true;
    TpModule *module = tp_module_load(path, diagnostics);
    if (!module || !scripts->desc.install(scripts->desc.context, module, diagnostics)) {
        tp_module_free(module);
        return false;
    }
    tp_module_free(scripts->module);
    scripts->module = module;
    return true;
}

static void watch_inputs(TpScripts *scripts)
{
    GHashTableIter inputs;
    g_hash_table_iter_init(&inputs, scripts->build->inputs);
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (void *path; scripts->watcher && g_hash_table_iter_next(&inputs, &path, NULL);) {
        g_autofree char *folder = g_path_is_absolute(path) ? g_path_get_dirname(path) : NULL;
        if (folder && g_hash_table_add(folders, g_strdup(folder)))
            tp_watcher_add(scripts->watcher, folder);
    }
}

/* Takes the build. Returns false if its module was refused, and may be mended by a fresh one. */
static bool conclude(TpScripts *scripts, TpBuild *build)
{
    bool was_built = build->diagnostics->errors == 0;
    bool is_installed = was_built && install(scripts, build->module, build->diagnostics);
    if (was_built && !is_installed && !build->is_fresh) {
        tp_build_free(build);
        return false;
    }
    scripts->generation += is_installed && build->module;

    /* A compiler that gave up early has not named all that the scripts include. */
    if (!was_built && scripts->build) {
        GHashTableIter inputs;
        g_hash_table_iter_init(&inputs, scripts->build->inputs);
        for (void *path; g_hash_table_iter_next(&inputs, &path, NULL);)
            g_hash_table_add(build->inputs, g_strdup(path));
    }
    tp_build_free(scripts->build);
    scripts->build = build;
    watch_inputs(scripts);
    return true;
}

TpScripts *tp_scripts_new(const TpScriptsDesc *desc)
{
    TpScripts *scripts = g_new0(TpScripts, 1);
    scripts->desc = *desc;
    if (!conclude(scripts, tp_build_scripts(desc->folder, false, NULL)))
        conclude(scripts, tp_build_scripts(desc->folder, true, NULL));
    tp_build_tidy(scripts->build);
    if (!scripts->module && !install(scripts, NULL, scripts->build->diagnostics))
        g_error("the program's own scripts are at fault: %s",
                tp_diagnostics_text(scripts->build->diagnostics));
    return scripts;
}

static TpBuild *join(TpScripts *scripts)
{
    TpBuild *build = g_thread_join(g_steal_pointer(&scripts->thread));
    g_clear_object(&scripts->cancellable);
    scripts->thread_is_done = false;
    return build;
}

void tp_scripts_free(TpScripts *scripts)
{
    if (!scripts)
        return;
    if (scripts->thread) {
        g_cancellable_cancel(scripts->cancellable);
        tp_build_free(join(scripts));
    }
    tp_module_free(scripts->module);
    tp_build_free(scripts->build);
    g_free(scripts);
}

void tp_scripts_watch(TpScripts *scripts, TpWatcher *watcher)
{
    scripts->watcher = watcher;
    watch_inputs(scripts);
}

static void *build_in_background(void *context)
{
    TpScripts *scripts = context;
    TpBuild *build = tp_build_scripts(scripts->desc.folder, scripts->afresh, scripts->cancellable);
    scripts->thread_is_done = true;
    scripts->desc.wake(scripts->desc.context);
    return build;
}

static void start_build(TpScripts *scripts, bool afresh)
{
    scripts->afresh = afresh;
    scripts->cancellable = g_cancellable_new();
    scripts->thread = g_thread_new("scripts", build_in_background, scripts);
}

void tp_scripts_build(TpScripts *scripts)
{
    if (scripts->thread)
        g_cancellable_cancel(scripts->cancellable);
    else
        start_build(scripts, false);
}

static gboolean is_at_or_under(void *input, void *unused, void *path)
{
    size_t length = strlen(path);
    const char *name = input;
    return strncmp(name, path, length) == 0 && (!name[length] || name[length] == '/');
}

/* Any header counts, since it may be the one that was missing. */
static bool concerns(const TpScripts *scripts, const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    bool is_source = g_str_has_prefix(path, "scripts/") && g_str_has_suffix(name, ".c");
    return (name[0] != '.' && (is_source || g_str_has_suffix(name, ".h"))) ||
           g_hash_table_find(scripts->build->inputs, is_at_or_under, (void *)path);
}

void tp_scripts_notice(TpScripts *scripts, const GPtrArray *paths)
{
    for (guint i = 0; i < paths->len; i++) {
        if (concerns(scripts, paths->pdata[i])) {
            tp_scripts_build(scripts);
            return;
        }
    }
}

bool tp_scripts_poll(TpScripts *scripts)
{
    if (!scripts->thread_is_done)
        return false;
    bool is_outdated = g_cancellable_is_cancelled(scripts->cancellable);
    TpBuild *build = join(scripts);
    if (is_outdated)
        tp_build_free(build);
    else if (conclude(scripts, build))
        return true;
    start_build(scripts, !is_outdated);
    return false;
}

TpScriptsState tp_scripts_state(const TpScripts *scripts)
{
    return scripts->thread                       ? TP_SCRIPTS_BUILDING
           : scripts->build->diagnostics->errors ? TP_SCRIPTS_FAILED
           : scripts->module->path               ? TP_SCRIPTS_LOADED
                                                 : TP_SCRIPTS_NONE;
}

unsigned tp_scripts_generation(const TpScripts *scripts)
{
    return scripts->generation;
}

const TpDiagnostics *tp_scripts_diagnostics(const TpScripts *scripts)
{
    return scripts->build->diagnostics;
}

TpModule *tp_scripts_module(const TpScripts *scripts)
{
    return scripts->module;
}

bool tp_scripts_check_playable(const TpScripts *scripts, GError **error)
{
    return scripts->module->path || tp_diagnostics_check(scripts->build->diagnostics, error);
}

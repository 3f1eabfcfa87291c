/* Every product is named by a hash of what went into it, so a stale one is never found, whatever
 * the files' times, and each module has a path of its own. Beside a source's objects lies the list
 * of the files that it included last time, which is what the hash is taken over. */
#include "script/build.h"

#include "script/compiler.h"
#include <glib/gstdio.h>
#include <string.h>
#include <tephra/files.h>
#include <tephra/json.h>
#include <unistd.h>
#include <utime.h>

#define MAX_INPUT_BYTES ((size_t)256 << 20)
#define NAME_LENGTH 24

typedef struct {
    const char *folder;
    char *products;
    GPtrArray *command;
    bool afresh;
    GCancellable *cancellable;
} Job;

/* One source file. */
typedef struct {
    const char *path;
    GPtrArray *inputs;
    char *object; /* NULL if it failed */
    char *output; /* the compiler's */
    bool is_fresh;
    GError *error;
} Unit;

static void add_text(GChecksum *hash, const char *text)
{
    g_checksum_update(hash, (const guchar *)text, (gssize)strlen(text) + 1);
}

static char *product(const Job *job, GChecksum *hash, const char *extension)
{
    return g_strdup_printf("%s/%.*s.%s", job->products, NAME_LENGTH, g_checksum_get_string(hash),
                           extension);
}

static char *scratch_file(const Job *job, const char *extension)
{
    return g_strdup_printf("%s/new-%08x%08x.%s", job->products, g_random_int(), g_random_int(),
                           extension);
}

static GChecksum *hash_command(const Job *job, const char *source)
{
    GChecksum *hash = g_checksum_new(G_CHECKSUM_MD5);
    add_text(hash, job->folder); /* debugging information holds it */
    add_text(hash, source);
    for (guint i = 0; i < job->command->len; i++)
        add_text(hash, job->command->pdata[i]);
    return hash;
}

/* NULL if an input is gone. */
static char *object_for(const Job *job, const Unit *unit)
{
    g_autoptr(GChecksum) hash = hash_command(job, unit->path);
    for (guint i = 0; i < unit->inputs->len; i++) {
        g_autofree char *path = g_canonicalize_filename(unit->inputs->pdata[i], job->folder);
        g_autoptr(GBytes) bytes = tp_file_read(path, MAX_INPUT_BYTES, NULL);
        if (!bytes)
            return NULL;
        g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, bytes);
        add_text(hash, sum);
    }
    return product(job, hash, "o");
}

static bool read_inputs(Unit *unit, const char *list)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(list, &text, NULL, NULL))
        return false;
    g_clear_pointer(&unit->inputs, g_ptr_array_unref);
    unit->inputs = tp_compiler_dependencies(text);
    return unit->inputs->len > 0;
}

static bool find_object(const Job *job, Unit *unit, const char *list)
{
    g_autofree char *object = read_inputs(unit, list) ? object_for(job, unit) : NULL;
    g_autofree char *messages = object ? g_strconcat(object, ".txt", NULL) : NULL;
    if (!object || job->afresh || g_utime(object, NULL) != 0)
        return false;
    if (g_file_get_contents(messages, &unit->output, NULL, NULL))
        g_utime(messages, NULL);
    g_utime(list, NULL);
    unit->object = g_steal_pointer(&object);
    return true;
}

static bool changed_since(const Job *job, const Unit *unit, const struct timespec *start)
{
    for (guint i = 0; i < unit->inputs->len; i++) {
        g_autofree char *path = g_canonicalize_filename(unit->inputs->pdata[i], job->folder);
        struct stat file;
        if (stat(path, &file) != 0 || file.st_ctim.tv_sec > start->tv_sec ||
            (file.st_ctim.tv_sec == start->tv_sec && file.st_ctim.tv_nsec >= start->tv_nsec))
            return true;
    }
    return false;
}

/* If an input changed under the compiler, the object keeps a name that no later build finds. */
static void keep_object(const Job *job, Unit *unit, const char *made, const struct timespec *start)
{
    g_autofree char *object = unit->inputs ? object_for(job, unit) : NULL;
    if (object && !changed_since(job, unit, start)) {
        g_autofree char *messages = g_strconcat(object, ".txt", NULL);
        if (*unit->output)
            g_file_set_contents_full(messages, unit->output, -1, 0, 0666, NULL);
        if (g_rename(made, object) == 0)
            made = object;
    }
    unit->object = g_strdup(made);
}

static void compile_unit(void *data, void *context)
{
    Unit *unit = data;
    const Job *job = context;
    g_autoptr(GChecksum) hash = hash_command(job, unit->path);
    g_autofree char *list = product(job, hash, "d");
    if (find_object(job, unit, list))
        return;

    g_autofree char *object = scratch_file(job, "o");
    g_autofree char *new_list = scratch_file(job, "d");
    g_autoptr(GPtrArray) command =
        g_ptr_array_copy(job->command, (GCopyFunc)(void *)g_strdup, NULL);
    const char *files[] = {"-MMD", "-MT", "o", "-MF", new_list, "-o", object, "-c", unit->path};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        g_ptr_array_add(command, g_strdup(files[i]));

    struct timespec start;
    clock_gettime(CLOCK_REALTIME_COARSE, &start); /* the clock that files are stamped by */
    bool succeeded = false;
    unit->is_fresh = true;
    unit->output =
        tp_compiler_run(command, job->folder, job->cancellable, &succeeded, &unit->error);
    if (read_inputs(unit, new_list))
        g_rename(new_list, list);
    if (succeeded)
        keep_object(job, unit, object, &start);
}

static void clear_unit(void *data)
{
    Unit *unit = data;
    g_clear_pointer(&unit->inputs, g_ptr_array_unref);
    g_clear_error(&unit->error);
    g_free(unit->object);
    g_free(unit->output);
}

static void link_module(const Job *job, const GPtrArray *objects, TpBuild *build)
{
    g_autoptr(GChecksum) hash = hash_command(job, "");
    for (guint i = 0; i < objects->len; i++)
        add_text(hash, objects->pdata[i]);
    g_autofree char *module = product(job, hash, "so");
    if (!job->afresh && g_utime(module, NULL) == 0) {
        build->module = g_steal_pointer(&module);
        build->is_fresh = false;
        return;
    }

    g_autoptr(GError) error = NULL;
    g_autofree char *made = scratch_file(job, "so");
    g_autoptr(GPtrArray) command = tp_link_command(objects, made, &error);
    bool succeeded = false;
    g_autofree char *output =
        command ? tp_compiler_run(command, job->folder, job->cancellable, &succeeded, &error)
                : NULL;
    if (output)
        tp_compiler_report(output, succeeded, job->folder, "scripts", build->diagnostics);
    if (succeeded && g_rename(made, module) != 0)
        tp_fail_errno(&error, "cannot write %s", module);
    if (error)
        tp_diagnostics_add_error(build->diagnostics, "scripts", 0, error);
    else if (succeeded)
        build->module = g_steal_pointer(&module);
}

static void note_inputs(const Job *job, const Unit *unit, TpBuild *build)
{
    size_t length = strlen(job->folder);
    g_hash_table_add(build->inputs, g_strdup(unit->path));
    for (guint i = 0; unit->inputs && i < unit->inputs->len; i++) {
        g_autofree char *path = g_canonicalize_filename(unit->inputs->pdata[i], job->folder);
        bool is_inside = strncmp(path, job->folder, length) == 0 && path[length] == '/';
        g_hash_table_add(build->inputs, g_strdup(is_inside ? path + length + 1 : path));
    }
}

static void build_sources(const Job *job, const GPtrArray *sources, TpBuild *build)
{
    g_autoptr(GArray) units = g_array_sized_new(false, true, sizeof(Unit), sources->len);
    g_array_set_clear_func(units, clear_unit);
    g_array_set_size(units, sources->len);
    GThreadPool *pool =
        g_thread_pool_new(compile_unit, (void *)job, (int)g_get_num_processors(), FALSE, NULL);
    for (guint i = 0; i < sources->len; i++) {
        g_array_index(units, Unit, i).path = sources->pdata[i];
        g_thread_pool_push(pool, &g_array_index(units, Unit, i), NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);

    g_autoptr(GPtrArray) objects = g_ptr_array_new();
    build->is_fresh = true;
    for (guint i = 0; i < units->len; i++) {
        const Unit *unit = &g_array_index(units, Unit, i);
        note_inputs(job, unit, build);
        build->is_fresh &= unit->is_fresh;
        if (unit->error)
            tp_diagnostics_add_error(build->diagnostics, unit->path, 0, unit->error);
        else if (unit->output)
            tp_compiler_report(unit->output, unit->object, job->folder, unit->path,
                               build->diagnostics);
        g_ptr_array_add(objects, unit->object);
    }
    if (build->diagnostics->errors == 0)
        link_module(job, objects, build);
}

/* Editors look for the file in the project's folder, so a link is put there. */
static void write_compile_commands(const Job *job, const GPtrArray *sources)
{
    g_autoptr(GString) out = g_string_new("[");
    for (guint i = 0; i < sources->len; i++) {
        g_string_append(out, i ? ",\n  {" : "\n  {");
        tp_json_write_key(out, "directory");
        tp_json_write_string(out, job->folder);
        tp_json_write_key(out, "file");
        tp_json_write_string(out, sources->pdata[i]);
        g_string_append(out, ", \"arguments\": [");
        for (guint k = 0; k < job->command->len; k++) {
            tp_json_write_string(out, job->command->pdata[k]);
            g_string_append(out, ", ");
        }
        g_string_append(out, "\"-c\", ");
        tp_json_write_string(out, sources->pdata[i]);
        g_string_append(out, "]}");
    }
    g_string_append(out, "\n]\n");

    g_autofree char *file = g_build_filename(job->folder, ".tephra/compile_commands.json", NULL);
    g_autofree char *link = g_build_filename(job->folder, "compile_commands.json", NULL);
    g_autofree char *old = NULL;
    if (g_file_get_contents(file, &old, NULL, NULL) && strcmp(old, out->str) == 0)
        return;
    if (g_file_set_contents_full(file, out->str, (gssize)out->len, 0, 0666, NULL) &&
        symlink(".tephra/compile_commands.json", link) != 0)
        g_debug("%s is left as it is", link);
}

/* A project that cannot be written to is built in the user's cache. */
static char *make_products_folder(const char *folder, GError **error)
{
    g_autofree char *own = g_build_filename(folder, ".tephra", "scripts", NULL);
    if (g_mkdir_with_parents(own, 0777) == 0 && access(own, W_OK) == 0) {
        g_autofree char *ignore = g_build_filename(folder, ".tephra", ".gitignore", NULL);
        if (!g_file_test(ignore, G_FILE_TEST_EXISTS))
            g_file_set_contents(ignore, "*\n", -1, NULL);
        return g_steal_pointer(&own);
    }
    g_autofree char *cached = g_build_filename(g_get_user_cache_dir(), "tephra", "scripts", NULL);
    if (g_mkdir_with_parents(cached, 0700) == 0)
        return g_steal_pointer(&cached);
    tp_fail_errno(error, "cannot build in %s, nor in %s", own, cached);
    return NULL;
}

TpBuild *tp_build_scripts(const char *folder, bool afresh, GCancellable *cancellable)
{
    TpBuild *build = g_new0(TpBuild, 1);
    build->diagnostics = tp_diagnostics_new();
    build->inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!folder)
        return build;
    g_autoptr(GPtrArray) sources = tp_files_under(folder, "scripts", "c", build->diagnostics);
    if (sources->len == 0) {
        g_autofree char *given = g_build_filename(folder, TP_COMPILED_SCRIPTS, NULL);
        build->is_given = build->is_fresh = g_file_test(given, G_FILE_TEST_EXISTS);
        build->module = build->is_given ? g_steal_pointer(&given) : NULL;
        return build;
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) command = NULL;
    if (sources->len > TP_MAX_SCRIPT_FILES)
        tp_fail(&error, TP_ERROR_LIMIT, "there are %u source files; the limit is %d", sources->len,
                TP_MAX_SCRIPT_FILES);
    else
        command = tp_compile_command(&error);
    g_autofree char *products = command ? make_products_folder(folder, &error) : NULL;
    if (!products) {
        tp_diagnostics_add_error(build->diagnostics, sources->pdata[0], 0, error);
        return build;
    }
    Job job = {folder, products, command, afresh, cancellable};
    write_compile_commands(&job, sources);
    build_sources(&job, sources, build);
    return build;
}

void tp_build_free(TpBuild *build)
{
    if (!build)
        return;
    tp_diagnostics_free(build->diagnostics);
    g_hash_table_unref(build->inputs);
    g_free(build->module);
    g_free(build);
}

void tp_build_tidy(const TpBuild *build)
{
    g_autofree char *products =
        build->module && !build->is_given ? g_path_get_dirname(build->module) : NULL;
    g_autoptr(GDir) folder = products ? g_dir_open(products, 0, NULL) : NULL;
    time_t limit = time(NULL) - G_TIME_SPAN_DAY / G_USEC_PER_SEC;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(products, name, NULL);
        struct stat file;
        if (lstat(path, &file) == 0 && file.st_mtime < limit)
            g_unlink(path);
    }
}

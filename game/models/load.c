/* The game's side of the model reader: starts it, and checks what it sends. */
#include "models/model.h"

#include <dlfcn.h>
#include <gio/gio.h>
#include <signal.h>
#include <tephra/files.h>

#define READER "tephra-model-reader"
#define MAX_MESSAGE_CHARACTERS 400
#define LIBRARY_MISSING 127 /* the dynamic linker's exit status */

/* It is beside this library in the build tree, and in a folder there once installed. */
static char *find_reader(GError **error)
{
    Dl_info library;
    g_autofree char *folder =
        g_path_get_dirname(dladdr((void *)find_reader, &library) ? library.dli_fname : "/");
    static const char *const places[] = {READER, "tephra/" READER};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *program = g_build_filename(folder, places[i], NULL);
        if (g_file_test(program, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&program);
    }
    tp_fail(error, TP_ERROR_UNAVAILABLE,
            "this copy of Tephra has no " READER ", which reads models");
    return NULL;
}

/* The reader's last line is its own. */
static char *last_line(GBytes *messages)
{
    size_t size;
    const char *bytes = g_bytes_get_data(messages, &size);
    g_autofree char *text = g_strchomp(g_utf8_make_valid(size ? bytes : "", (gssize)size));
    const char *line = strrchr(text, '\n') ? strrchr(text, '\n') + 1 : text;
    return g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), MAX_MESSAGE_CHARACTERS));
}

static bool check_ending(GSubprocess *reader, GBytes *messages, GError **error)
{
    if (g_subprocess_get_successful(reader))
        return true;
    int status = g_subprocess_get_if_exited(reader) ? g_subprocess_get_exit_status(reader) : 0;
    int cause = g_subprocess_get_if_signaled(reader) ? g_subprocess_get_term_sig(reader) : 0;
    g_autofree char *line = last_line(messages);
    if (status == TP_MODEL_REFUSED)
        return tp_fail(error, TP_ERROR_INVALID, "%s", line);
    if (status == LIBRARY_MISSING)
        return tp_fail(error, TP_ERROR_UNAVAILABLE, "no model can be read: %s", line);
    if (cause == SIGXCPU || cause == SIGALRM)
        return tp_fail(error, TP_ERROR_LIMIT, "reading it takes more than the limit of %d s",
                       TP_MODEL_MAX_SECONDS);
    return tp_fail(error, TP_ERROR_INVALID,
                   "the model is damaged or too large: the program that reads it crashed (%s)",
                   cause ? g_strsignal(cause) : "no signal");
}

static GBytes *run_reader(const char *file, GError **error)
{
    g_autofree char *program = find_reader(error);
    if (!program)
        return NULL;
    g_autoptr(GSubprocess) reader =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, error,
                         program, file, NULL);
    g_autoptr(GBytes) model = NULL;
    g_autoptr(GBytes) messages = NULL;
    if (!reader || !g_subprocess_communicate(reader, NULL, NULL, &model, &messages, error) ||
        !check_ending(reader, messages, error))
        return NULL;
    return g_steal_pointer(&model);
}

GBytes *tp_model_load(const char *file, GError **error)
{
    g_autofree char *whole = g_canonicalize_filename(file, NULL);
    g_autofree char *baked = g_strconcat(whole, ".baked", NULL);
    g_autoptr(GBytes) model = g_file_test(baked, G_FILE_TEST_EXISTS)
                                  ? tp_file_read(baked, TP_MODEL_MAX_BYTES, error)
                                  : run_reader(whole, error);
    return model && tp_model_verify(model, error) ? g_steal_pointer(&model) : NULL;
}

bool tp_model_bake(const char *project_folder, const char *path, const char *destination,
                   GError **error)
{
    g_autofree char *file = g_build_filename(project_folder, path, NULL);
    g_autoptr(GBytes) model = tp_model_load(file, error);
    return model &&
           tp_file_save(destination, g_bytes_get_data(model, NULL), g_bytes_get_size(model), error);
}

char *tp_model_path_of(const char *path, const char *relative)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(GStrv) steps = g_strsplit(relative, "/", -1);
    GString *result = g_string_new(strcmp(folder, ".") == 0 ? "" : folder);
    for (char **step = steps; *step; step++) {
        const char *slash = strrchr(result->str, '/');
        const char *last = slash ? slash + 1 : result->str;
        if (strcmp(*step, "..") == 0 && *last && strcmp(last, "..") != 0)
            g_string_truncate(result, slash ? slash - result->str : 0);
        else
            g_string_append_printf(result, "%s%s", result->len ? "/" : "", *step);
    }
    return g_string_free(result, false);
}

TpImage *tp_model_image(const TpModel *model, const TpModelImage *image, GError **error)
{
    const char *bytes = tp_model_table(model, TP_MODEL_BYTES);
    g_autoptr(GBytes) file = g_bytes_new_static(bytes + image->bytes.first, image->bytes.count);
    return tp_image_decode(file, error);
}

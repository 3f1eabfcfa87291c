#include "script/compiler.h"

#include "script/places.h"
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void add_words(GPtrArray *command, const char *const *words)
{
    for (; *words; words++)
        g_ptr_array_add(command, g_strdup(*words));
}

#define ADD(command, ...) add_words(command, (const char *const[]){__VA_ARGS__, NULL})

static GPtrArray *begin_command(GError **error)
{
    const char *chosen = g_getenv("CC");
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(chosen && *chosen ? chosen : "cc", NULL, &words, error)) {
        g_prefix_error(error, "$CC is no command: ");
        return NULL;
    }
    g_autofree char *program = g_find_program_in_path(words[0]);
    if (!program) {
        tp_fail(error, TP_ERROR_UNAVAILABLE,
                "scripts need a C compiler, and there is no '%s'; install gcc, or set $CC",
                words[0]);
        return NULL;
    }
    GPtrArray *command = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_ptr_array_add(command, g_canonicalize_filename(program, NULL));
    add_words(command, (const char *const *)words + 1);
    return command;
}

char *tp_engine_library(void)
{
    Dl_info found;
    if (!dladdr((void *)tp_compile_command, &found))
        g_error("the engine cannot find its own library");
    return realpath(found.dli_fname, NULL) ?: g_strdup(found.dli_fname);
}

/* An installation may have been moved, so its headers are found from its library. */
static void add_engine_headers(GPtrArray *command)
{
    g_autofree char *library = tp_engine_library();
    g_autofree char *folder = g_path_get_dirname(library);
    g_autofree char *installed = g_canonicalize_filename(TP_HEADERS_FROM_LIBRARY, folder);
    g_autofree char *header = g_build_filename(installed, "tephra", "tephra.h", NULL);
    if (strcmp(folder, TP_BUILT_LIBRARY_FOLDER) != 0 && g_file_test(header, G_FILE_TEST_EXISTS))
        ADD(command, "-I", installed);
    else
        ADD(command, "-I", TP_SOURCE_FOLDER "/game/include", "-I",
            TP_SOURCE_FOLDER "/libworld/include");
}

GPtrArray *tp_compile_command(GError **error)
{
    GPtrArray *command = begin_command(error);
    if (!command)
        return NULL;
    ADD(command, "-std=gnu11", "-D_GNU_SOURCE", "-DTP_SCRIPT_MODULE", "-O2", "-pipe", "-fPIC",
        "-fvisibility=hidden", "-ffp-contract=off");
    /* A short loop that straddles two cache lines takes a fifth longer. */
    ADD(command, "-falign-loops=32");
    /* For traces, and so that a coroutine cannot step over the guard page of its stack. */
    ADD(command, "-g", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls",
        "-fstack-clash-protection");
    g_autofree char *program = realpath(command->pdata[0], NULL);
    if (program && strstr(strrchr(program, '/'), "clang"))
        ADD(command, "-gdwarf-aranges");
    ADD(command, "-Wall", "-Werror=implicit-function-declaration", "-Werror=return-type",
        "-Werror=incompatible-pointer-types", "-Werror=int-conversion",
        "-fdiagnostics-color=never");
    add_engine_headers(command);
    ADD(command, "-iquote", "scripts", TP_GLIB_HEADERS);
    return command;
}

GPtrArray *tp_link_command(const GPtrArray *objects, const char *module, GError **error)
{
    GPtrArray *command = begin_command(error);
    if (!command)
        return NULL;
    ADD(command, "-shared", "-o", module, "-Wl,--no-undefined,--build-id,-z,now,-z,relro");
    for (guint i = 0; i < objects->len; i++)
        ADD(command, objects->pdata[i]);
    g_ptr_array_add(command, tp_engine_library());
    ADD(command, "-lglib-2.0", "-lm");
    return command;
}

char *tp_compiler_run(GPtrArray *command, const char *folder, GCancellable *cancellable,
                      bool *succeeded, GError **error)
{
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_subprocess_launcher_set_cwd(launcher, folder);
    g_subprocess_launcher_setenv(launcher, "PWD", folder, TRUE);
    g_subprocess_launcher_setenv(launcher, "LC_ALL", "C.UTF-8", TRUE);
    g_subprocess_launcher_unsetenv(launcher, "LANGUAGE");
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)command->pdata, error);
    g_autoptr(GBytes) output = NULL;
    if (!process)
        return NULL;
    if (!g_subprocess_communicate(process, NULL, cancellable, &output, NULL, error)) {
        g_subprocess_send_signal(process, SIGTERM);
        return NULL;
    }
    *succeeded = g_subprocess_get_successful(process);
    size_t size;
    const char *text = g_bytes_get_data(output, &size);
    return g_utf8_make_valid(size ? text : "", (gssize)size);
}

char *tp_compiler_preprocess(const char *folder, const char *source, GCancellable *cancellable,
                             GError **error)
{
    g_autoptr(GPtrArray) command = tp_compile_command(error);
    if (!command)
        return NULL;
    ADD(command, "-w", "-E", source);
    bool succeeded = false;
    g_autofree char *text = tp_compiler_run(command, folder, cancellable, &succeeded, error);
    if (text && !succeeded)
        tp_fail(error, TP_ERROR_INVALID, "the preprocessor failed");
    return succeeded ? g_steal_pointer(&text) : NULL;
}

/* Messages */

typedef struct {
    char *file;
    unsigned line;
    char *sort; /* "error", "warning" or "note" */
    char *text;
} Message;

static void clear_message(void *data)
{
    Message *message = data;
    g_free(message->file);
    g_free(message->sort);
    g_free(message->text);
}

static char *relative_path(const char *path, const char *folder)
{
    /* The linker puts its own name, and an object's, in front. */
    const char *inside = g_strrstr(path, folder);
    if (inside && inside[strlen(folder)] == '/')
        return g_strdup(inside + strlen(folder) + 1);
    return g_strdup(path);
}

/* The linker speaks of a symbol that the user never wrote. */
static const char *hint_for(const char *text)
{
    return strstr(text, "`tp_type_")
               ? "; a component has its TP_COMPONENT in exactly one .c file, and "
                 "TP_EXTERN_TYPE in a header"
               : "";
}

static GArray *parse_messages(const char *output, const char *folder)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("^(\\S.*?):(\\d+):(?:\\d+:)? (?:(?:fatal )?(error|warning|note): (.*)|"
                    "((?:undefined reference|multiple definition) [^;\\n]*).*)$",
                    G_REGEX_MULTILINE, 0, NULL);
    GArray *messages = g_array_new(false, false, sizeof(Message));
    g_array_set_clear_func(messages, clear_message);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, output, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        bool is_linker = !*parts[3];
        Message message = {relative_path(parts[1], folder), strtoul(parts[2], NULL, 10),
                           g_strdup(is_linker ? "error" : parts[3]),
                           is_linker ? g_strconcat(parts[5], hint_for(parts[5]), NULL)
                                     : g_strdup(parts[4])};
        g_array_append_val(messages, message);
    }
    return messages;
}

/* A mistake in the use of an engine's macro is reported in the macro, with notes that lead to the
 * user's line. */
static const Message *users_place(const GArray *messages, guint index)
{
    const Message *message = &g_array_index(messages, Message, index);
    for (guint i = index + 1; g_path_is_absolute(message->file) && i < messages->len; i++) {
        const Message *note = &g_array_index(messages, Message, i);
        if (strcmp(note->sort, "note") != 0)
            break;
        if (!g_path_is_absolute(note->file))
            return note;
    }
    return message;
}

void tp_compiler_report(const char *output, bool succeeded, const char *folder, const char *file,
                        TpDiagnostics *diagnostics)
{
    unsigned errors = diagnostics->errors;
    g_autoptr(GArray) messages = parse_messages(output, folder);
    for (guint i = 0; i < messages->len; i++) {
        const Message *message = &g_array_index(messages, Message, i);
        const Message *place = users_place(messages, i);
        if (strcmp(message->sort, "error") == 0)
            tp_diagnostics_fail(diagnostics, place->file, place->line, "%s", message->text);
        else if (strcmp(message->sort, "warning") == 0)
            tp_diagnostics_warn(diagnostics, place->file, place->line, "%s", message->text);
    }
    if (!succeeded && diagnostics->errors == errors) {
        g_autofree char *start = g_utf8_substring(output, 0, MIN(g_utf8_strlen(output, -1), 1000));
        tp_diagnostics_fail(diagnostics, file, 0, "the compiler failed: %s",
                            *start ? g_strstrip(g_strdelimit(start, "\n", ' '))
                                   : "it gave no reason");
    }
}

GPtrArray *tp_compiler_dependencies(const char *text)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) file = g_string_new(NULL);
    for (const char *at = strchr(text, ':'); at && *at++;) {
        bool is_escape =
            (at[0] == '\\' && at[1] && strchr(" #:\t", at[1])) || (at[0] == '$' && at[1] == '$');
        if (is_escape) {
            g_string_append_c(file, *++at);
        } else if (*at && !g_ascii_isspace(*at) && !(at[0] == '\\' && at[1] == '\n')) {
            g_string_append_c(file, *at);
        } else if (file->len > 0) {
            g_ptr_array_add(files, g_strdup(file->str));
            g_string_truncate(file, 0);
        }
    }
    return files;
}

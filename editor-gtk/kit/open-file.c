#include "open-file.h"

#include "spawn.h"

#include "preferences.h"

#include <string.h>

/* How programs are told of a line. */
static const struct {
    const char *programs;
    const char *words;
} known[] = {
    {" code codium code-oss code-insiders cursor ", "--goto %f:%l"},
    {" subl sublime_text zed zeditor hx lapce qtcreator gnome-builder ", "%f:%l"},
    {" kate kwrite geany mousepad clion idea rider ", "--line %l %f"},
    {" gedit gnome-text-editor pluma xed gvim emacs emacsclient vi vim nvim nano micro kak ",
     "+%l %f"},
};

static const char needing_terminal[] = " vi vim nvim nano micro hx kak ed joe mcedit pico editor ";

static bool is_listed(const char *list, const char *program)
{
    g_autofree char *name = g_path_get_basename(program);
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    return strstr(list, word) != NULL;
}

/* NULL if the program is not known. */
static const char *words_for(const char *program)
{
    for (unsigned i = 0; i < G_N_ELEMENTS(known); i++) {
        if (is_listed(known[i].programs, program))
            return known[i].words;
    }
    return NULL;
}

static void add_words(GStrvBuilder *arguments, char **words, const char *file, unsigned line)
{
    g_autofree char *number = g_strdup_printf("%u", MAX(line, 1));
    for (; *words; words++) {
        g_autoptr(GString) word = g_string_new(*words);
        /* The file last: its name may hold a %l. */
        g_string_replace(word, "%l", number, 0);
        g_string_replace(word, "%f", file, 0);
        g_strv_builder_add(arguments, word->str);
    }
}

GStrv tp_text_editor_arguments(const char *command, const char *file, unsigned line, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, error))
        return NULL;
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    add_words(arguments, words, file, line);
    if (!strstr(command, "%f")) {
        const char *ending = line ? words_for(words[0]) : NULL;
        g_auto(GStrv) more = g_strsplit(ending ? ending : "%f", " ", -1);
        add_words(arguments, more, file, line);
    }
    return g_strv_builder_end(arguments);
}

static char *chosen_command(void)
{
    g_autofree char *preferred = tp_preference("text-editor");
    if (preferred && *g_strstrip(preferred))
        return g_steal_pointer(&preferred);
    const char *visual = g_getenv("VISUAL");
    g_auto(GStrv) words = NULL;
    bool usable = visual && g_shell_parse_argv(visual, NULL, &words, NULL) &&
                  !is_listed(needing_terminal, words[0]);
    return usable ? g_strdup(visual) : NULL;
}

static bool run_command(const char *command, const char *file, unsigned line, GError **error)
{
    g_auto(GStrv) arguments = tp_text_editor_arguments(command, file, line, error);
    return arguments &&
           g_spawn_async(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, error);
}

static bool open_file(const char *file, unsigned line, GError **error)
{
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR))
        return tp_fail(error, TP_ERROR_NOT_FOUND, "there is no such file");
    g_autofree char *command = chosen_command();
    if (command)
        return run_command(command, file, line, error);

    bool is_code = g_str_has_suffix(file, ".c") || g_str_has_suffix(file, ".h");
    g_autoptr(GAppInfo) program =
        g_app_info_get_default_for_type(is_code ? "text/x-csrc" : "text/plain", FALSE);
    if (!program)
        return tp_fail(error, TP_ERROR_UNAVAILABLE,
                       "no text editor is known; choose one in the Edit menu");
    const char *executable = g_app_info_get_executable(program);
    if (executable && words_for(executable) && !is_listed(needing_terminal, executable)) {
        g_autofree char *quoted = g_shell_quote(executable);
        return run_command(quoted, file, line, error);
    }
    g_autoptr(GFile) location = g_file_new_for_path(file);
    return g_app_info_launch(program, &(GList){.data = location}, NULL, error);
}

static void report(TpConnection *connection, const char *path, const GError *error)
{
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *message = g_strdup_printf("Cannot open %s: %s", name, error->message);
    tp_connection_report(connection, message);
}

void tp_open_with_desktop(TpConnection *connection, const char *path)
{
    g_autofree char *file = g_canonicalize_filename(path, tp_connection_project(connection));
    g_autofree char *uri = g_filename_to_uri(file, NULL, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_app_info_launch_default_for_uri(uri, NULL, &error))
        report(connection, file, error);
}

void tp_open_in_text_editor(TpConnection *connection, const char *path, unsigned line)
{
    g_autofree char *file = g_canonicalize_filename(path, tp_connection_project(connection));
    g_autoptr(GError) error = NULL;
    if (!open_file(file, line, &error))
        report(connection, path, error);
}

static void start_material_editor(void *connection, JsonNode *result, TpReply *reply)
{
    const TpGameInfo *game = tp_connection_game(connection);
    bool is_open = false;
    tp_json_bool(tp_json_member(result, "open"), &is_open, NULL);
    if (!game || is_open)
        return;
    const char *material = result ? g_object_get_data(connection, "material to open") : NULL;
    const char *arguments[] = {
        "tephra-materials", "--attach", game->name, material ? "--material" : NULL, material, NULL};
    g_autoptr(GError) error = NULL;
    g_autoptr(GSubprocess) process = tp_spawn(arguments, &(TpSpawning){0}, &error);
    if (!process)
        tp_connection_report(connection, error->message);
}

void tp_open_in_material_editor(TpConnection *connection, const char *material)
{
    if (!material) {
        start_material_editor(connection, NULL, NULL);
        return;
    }
    g_object_set_data_full(G_OBJECT(connection), "material to open", g_strdup(material), g_free);
    g_autoptr(JsonObject) arguments = json_object_new();
    json_object_set_string_member(arguments, "name", material);
    tp_connection_ask(connection, "material.show", arguments, connection, start_material_editor);
}

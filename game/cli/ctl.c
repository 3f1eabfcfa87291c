/* `tephra ctl`: a tool like any other, that passes commands on and prints the replies. */
#include "cli/cli.h"
#include "edit/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tephra/client.h>
#include <tephra/json.h>

#define START_WAIT_MS 5000
#define QUIT_WAIT_US (5 * G_USEC_PER_SEC)

/* The game has another working folder. What cannot be parsed is left for it to refuse. */
static char *with_absolute_path(const char *arguments)
{
    g_autoptr(JsonNode) json = tp_json_from_text(arguments, -1, NULL);
    JsonNode *path = tp_json_member(json, "path");
    if (!tp_json_string(path))
        return g_strdup(arguments);
    g_autofree char *absolute = g_canonicalize_filename(tp_json_string(path), NULL);
    json_node_set_string(path, absolute);
    GString *text = g_string_new(NULL);
    tp_json_write(text, json);
    return g_string_free(text, FALSE);
}

static bool still_listed(int pid)
{
    g_autoptr(GPtrArray) games = tp_list_games(NULL);
    for (guint i = 0; games && i < games->len; i++) {
        if (((const TpGameInfo *)games->pdata[i])->pid == pid)
            return true;
    }
    return false;
}

/* A game has to answer `quit` before it gives up its name, and scripts start the next at once. */
static void await_exit(const TpClient *client, const char *arguments)
{
    g_autoptr(JsonNode) json = tp_json_from_text(arguments, -1, NULL);
    bool when_alone = false;
    tp_json_bool(tp_json_member(json, "whenAlone"), &when_alone, NULL);
    gint64 deadline = g_get_monotonic_time() + QUIT_WAIT_US;
    while (!when_alone && still_listed(tp_client_game(client)->pid) &&
           g_get_monotonic_time() < deadline)
        g_usleep(1000);
}

static char *call(TpClient *client, const char *command, const char *arguments, GError **error)
{
    g_autofree char *adjusted =
        g_str_equal(command, "screenshot") || g_str_equal(command, "profile.export")
            ? with_absolute_path(arguments)
            : NULL;
    char *result = tp_client_call(client, command, adjusted ? adjusted : arguments, error);
    if (result && strcmp(command, "quit") == 0)
        await_exit(client, arguments);
    return result;
}

/* A `ctl -` outlasts its game. */
typedef struct {
    char *name;
    TpClient *client; /* NULL while no game has the name */
} Session;

/* It waits for the name to return once, and not for each of the lines that follow. */
static bool stay_attached(Session *session, GError **error)
{
    if (session->client && !tp_client_gone(session->client))
        return true;
    TpTarget target = {session->name, .wait_ms = session->client ? START_WAIT_MS : 0};
    if (session->client)
        g_printerr("tephra: lost the game '%s'\n", session->name);
    g_clear_pointer(&session->client, tp_client_free);
    session->client = tp_client_connect(&target, error);
    if (session->client)
        g_printerr("tephra: attached to '%s' again, process %d\n", session->name,
                   tp_client_game(session->client)->pid);
    else
        g_prefix_error(error, "the game has ended: ");
    return session->client;
}

/* `line` is trimmed and not empty. */
static bool run_line(Session *session, char *line)
{
    char *arguments = line + strcspn(line, " \t{");
    g_autofree char *command = g_strndup(line, arguments - line);
    g_autoptr(GError) error = NULL;
    g_autofree char *result = stay_attached(session, &error)
                                  ? call(session->client, command, g_strchug(arguments), &error)
                                  : NULL;
    if (result) {
        puts(result);
    } else {
        g_autoptr(GString) message = g_string_new(NULL);
        tp_json_write_string(message, error->message);
        printf("{\"error\": %s}\n", message->str);
    }
    fflush(stdout);
    return result != NULL;
}

/* Takes the client. */
static int run_lines(TpClient *client)
{
    Session session = {g_strdup(tp_client_game(client)->name), client};
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    int status = EXIT_SUCCESS;
    char *buffer = NULL;
    for (size_t capacity = 0; getline(&buffer, &capacity, stdin) >= 0;) {
        size_t skip = g_str_has_prefix(buffer, byte_order_mark) ? strlen(byte_order_mark) : 0;
        char *line = g_strstrip(buffer + skip);
        if (line[0] && !run_line(&session, line))
            status = EXIT_FAILURE;
    }
    free(buffer);
    g_clear_pointer(&session.client, tp_client_free);
    g_free(session.name);
    return status;
}

int tp_cli_ctl(int argc, char **argv)
{
    g_autofree char *name = NULL;
    gboolean list = FALSE;
    const GOptionEntry entries[] = {
        {"attach", 0, 0, G_OPTION_ARG_FILENAME, &name, "The game, if several run", "NAME"},
        {"list", 0, 0, G_OPTION_ARG_NONE, &list, "List the commands instead; needs no game", NULL},
        {0},
    };
    if (!tp_cli_parse(
            "COMMAND [JSON]",
            "Sends a command to a running game, and prints its result as a line of JSON.\n"
            "With - for COMMAND, reads one `COMMAND [JSON]` a line from standard input.\n"
            "`tephra ctl help` describes the commands' arguments.",
            entries, &argc, &argv))
        return TP_EXIT_USAGE;
    if (list && argc > 1)
        return tp_cli_usage_error("--list takes no command");
    if (list) {
        g_autofree char *commands = tp_commands_list();
        fputs(commands, stdout);
        return EXIT_SUCCESS;
    }
    bool from_input = argc > 1 && strcmp(argv[1], "-") == 0;
    if (argc < 2 || argc > (from_input ? 2 : 3))
        return tp_cli_usage_error("ctl takes a command, and its JSON as one quoted argument");

    g_autoptr(GError) error = NULL;
    g_autoptr(TpClient) client =
        tp_client_connect(&(TpTarget){.name = name, .wait_ms = START_WAIT_MS}, &error);
    if (!client)
        return tp_cli_fail(error);
    if (from_input)
        return run_lines(g_steal_pointer(&client));
    g_autofree char *result = call(client, argv[1], argc == 3 ? argv[2] : "", &error);
    if (!result)
        return tp_cli_fail(error);
    puts(result);
    return EXIT_SUCCESS;
}

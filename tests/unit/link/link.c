/* A server and its clients in separate processes. The game is this program, started again. */
#include "link/client-private.h"
#include "link/runtime.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <tephra/server.h>
#include <unistd.h>

#define WAIT_MS 60000

/* The game */

typedef struct {
    bool running;
    TpRequest *held;
    unsigned counter;
    unsigned gone;
    TpFrameWriter *view;
    unsigned drawn;
    unsigned to_draw;
} Game;

static void reply_number(TpRequest *request, unsigned number)
{
    g_autofree char *text = g_strdup_printf("%u", number);
    tp_request_reply(request, text);
}

static void handle(TpRequest *request, void *context)
{
    Game *game = context;
    const char *command = tp_request_command(request);
    if (g_str_equal(command, "echo") || g_str_equal(command, "quit")) {
        game->running = g_str_equal(command, "echo");
        tp_request_reply(request, tp_request_arguments(request));
    } else if (g_str_equal(command, "count")) {
        reply_number(request, ++game->counter);
    } else if (g_str_equal(command, "gone")) {
        reply_number(request, game->gone);
    } else if (g_str_equal(command, "hold")) {
        game->held = request;
    } else if (g_str_equal(command, "held")) {
        reply_number(request, game->held != NULL);
    } else if (g_str_equal(command, "release")) {
        tp_request_reply(g_steal_pointer(&game->held), NULL);
        reply_number(request, game->counter);
    } else if (g_str_equal(command, "view")) {
        game->view = tp_frame_writer_new(NULL);
        game->to_draw = 3;
        tp_request_reply_frames(request, NULL, game->view);
    } else if (g_str_equal(command, "drawn")) {
        reply_number(request, game->drawn);
    } else {
        g_autoptr(GError) error = g_error_new(TP_ERROR, TP_ERROR_STATE, "no %s", command);
        tp_request_fail(request, error);
    }
}

static void count_gone(TpToolId tool, void *context)
{
    ((Game *)context)->gone++;
}

/* Frame N is 100 N by 2 pixels, and all its bytes are N. Only a frame that is found waiting wakes
 * the game when it is taken, so it draws until it finds one. */
static void draw(Game *game)
{
    while (game->drawn < game->to_draw && tp_frame_writer_taken(game->view)) {
        unsigned number = ++game->drawn;
        memset(tp_frame_writer_pixels(game->view), (int)number, number * 800);
        tp_frame_writer_publish(game->view, &(TpFrame){number * 100, 2, 1.5, -2.5, number});
    }
}

static int run_game(const char *name)
{
    TP_AUTO_CLOSE int arena = memfd_create("arena", MFD_CLOEXEC);
    g_assert_cmpint(write(arena, "arena", 5), ==, 5);
    Game game = {.running = true};
    TpServerOptions options = {.name = name,
                               .project = "/usr/.",
                               .arena_fd = arena,
                               .handle = handle,
                               .tool_gone = count_gone,
                               .context = &game};
    g_autoptr(TpServer) server = tp_server_new(&options, NULL);
    while (game.running) {
        tp_server_wait(server, TP_FOREVER);
        tp_server_drain(server, 1000);
        draw(&game);
    }
    g_clear_pointer(&game.view, tp_frame_writer_free);
    return 0;
}

/* The tools */

typedef struct {
    char *folder;
    GPid game;
    TpClient *client;
    GString *heard; /* a word for each callback */
    TpFrameReader *frames;
} Fixture;

static TpClient *attach(unsigned patience_ms)
{
    g_autoptr(GError) error = NULL;
    TpTarget target = {.name = "game", .wait_ms = WAIT_MS, .patience_ms = patience_ms};
    TpClient *client = tp_client_connect(&target, &error);
    g_assert_no_error(error);
    return client;
}

static void start_game(Fixture *f)
{
    char *arguments[] = {"/proc/self/exe", "--game", "game", NULL};
    g_assert_true(g_spawn_async(NULL, arguments, NULL, G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL,
                                &f->game, NULL));
    g_clear_pointer(&f->client, tp_client_free);
    f->client = attach(WAIT_MS);
}

static void signal_game(Fixture *f, int number)
{
    kill(f->game, number);
    g_assert_cmpint(waitpid(f->game, NULL, WUNTRACED), ==, f->game);
    if (number == SIGKILL)
        f->game = 0;
}

/* The folder's name is too long for a socket's address. */
static void set_up(Fixture *f, const void *with_game)
{
    g_autofree char *padding = g_strnfill(120, 'x');
    g_autofree char *pattern = g_strconcat("tephra-link-XXXXXX-", padding, NULL);
    f->folder = g_dir_make_tmp(pattern, NULL);
    f->heard = g_string_new(NULL);
    g_setenv("XDG_RUNTIME_DIR", f->folder, true);
    if (with_game)
        start_game(f);
}

static void tear_down(Fixture *f, const void *unused)
{
    if (f->game) {
        g_autoptr(TpClient) client = attach(WAIT_MS);
        g_free(tp_client_call(client, "quit", NULL, NULL));
        int status;
        waitpid(f->game, &status, 0);
        g_assert_cmpint(status, ==, 0);
    }
    g_clear_pointer(&f->client, tp_client_free);
    g_clear_pointer(&f->frames, tp_frame_reader_free);
    g_autoptr(GPtrArray) games = tp_list_games(NULL);
    g_assert_cmpuint(games->len, ==, 0);
    g_autofree char *runtime = tp_runtime_folder(NULL);
    g_assert_no_errno(rmdir(runtime));
    g_assert_no_errno(rmdir(f->folder));
    g_free(f->folder);
    g_string_free(f->heard, true);
}

static bool answers(TpClient *client, const char *command, const char *arguments,
                    const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *result = tp_client_call(client, command, arguments, &error);
    g_assert_no_error(error);
    return g_str_equal(result, expected);
}

static void ask_until(TpClient *client, const char *command, const char *expected)
{
    int64_t deadline = g_get_monotonic_time() + (int64_t)WAIT_MS * 1000;
    while (!answers(client, command, NULL, expected))
        g_assert_cmpint(g_get_monotonic_time(), <, deadline);
}

static void assert_refused(TpClient *client, const char *command, const char *arguments, int code)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(tp_client_call(client, command, arguments, &error));
    g_assert_error(error, TP_ERROR, code);
}

static void assert_no_game(TpTarget target, int code, const char *words)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(tp_client_connect(&target, &error));
    g_assert_error(error, TP_ERROR, code);
    g_assert_nonnull(strstr(error->message, words));
}

static void on_reply(TpReply *reply, void *data)
{
    Fixture *f = data;
    g_string_append_printf(f->heard, "%s ", reply->error ? "error" : reply->json);
    if (reply->frames)
        f->frames = g_steal_pointer(&reply->frames);
}

static void on_news(void *data)
{
    g_string_append(((Fixture *)data)->heard, "news ");
}

static void call_async(Fixture *f, const char *command, const char *arguments)
{
    tp_client_call_async(f->client, command, arguments, NULL, on_reply, f);
}

static void hear(Fixture *f, const char *expected)
{
    while (f->heard->len < strlen(expected))
        g_main_context_iteration(NULL, true);
    g_assert_cmpstr(f->heard->str, ==, expected);
    g_string_truncate(f->heard, 0);
}

static TpServer *serve(const char *name, bool explicit_name, bool hidden, GError **error)
{
    TpServerOptions options = {name, explicit_name, hidden, .project = "/", .handle = handle};
    return tp_server_new(&options, error);
}

static void test_calls(Fixture *f, const void *unused)
{
    g_assert_cmpint(tp_client_game(f->client)->pid, ==, f->game);
    g_assert_cmpstr(tp_client_game(f->client)->project, ==, "/usr");
    char arena[6] = "";
    g_assert_cmpint(pread(tp_client_arena_fd(f->client), arena, 5, 0), ==, 5);
    g_assert_cmpstr(arena, ==, "arena");
    assert_refused(f->client, "nonsense", NULL, TP_ERROR_STATE);
    assert_refused(f->client, "echo", "\xff", TP_ERROR_INVALID);
    g_assert_true(answers(f->client, "echo", "[\"砂\"]", "[\"砂\"]"));
    g_autoptr(TpClient) by_project = tp_client_connect(&(TpTarget){.project = "/usr/"}, NULL);
    g_assert_true(answers(by_project, "count", NULL, "1"));
}

static void test_large_messages(Fixture *f, const void *unused)
{
    g_autofree char *large = g_strnfill(7 * TP_RING_BYTES + 1, 'x');
    g_assert_true(answers(f->client, "echo", large, large));
    g_autofree char *too_large = g_strnfill(TP_MAX_MESSAGE, 'x');
    assert_refused(f->client, "echo", too_large, TP_ERROR_LIMIT);
    g_assert_true(answers(f->client, "count", NULL, "1"));
}

static void test_reply_outlives_the_game(Fixture *f, const void *unused)
{
    call_async(f, "quit", "7");
    tp_client_on_gone(f->client, on_news, f);
    waitpid(f->game, NULL, 0);
    f->game = 0;
    hear(f, "7 news ");
}

static void test_late_reply_keeps_order(Fixture *f, const void *unused)
{
    g_autoptr(TpClient) other = attach(WAIT_MS);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    call_async(f, "hold", NULL);
    tp_client_call_async(f->client, "count", NULL, cancellable, on_reply, f);
    call_async(f, "count", NULL);
    g_cancellable_cancel(cancellable);
    ask_until(other, "held", "1");
    g_assert_true(answers(other, "release", NULL, "0"));
    g_assert_true(answers(f->client, "count", NULL, "3"));
    hear(f, "{} 2 ");
}

static void test_tool_goes(Fixture *f, const void *unused)
{
    TpClient *other = attach(WAIT_MS);
    tp_client_call_async(other, "count", NULL, NULL, NULL, NULL);
    tp_client_call_async(other, "hold", NULL, NULL, on_reply, f);
    tp_client_free(other);
    ask_until(f->client, "gone", "1");
    g_assert_true(answers(f->client, "release", NULL, "1"));
}

static void test_full_ring_holds_up_only_its_tool(Fixture *f, const void *unused)
{
    g_autoptr(TpClient) other = attach(WAIT_MS);
    g_autofree char *large = g_strnfill(TP_RING_BYTES / 3, 'x');
    for (int i = 0; i < 12; i++)
        tp_client_call_async(f->client, "echo", large, NULL, NULL, NULL);
    call_async(f, "count", NULL);
    g_assert_true(answers(other, "count", NULL, "1"));
    hear(f, "2 ");
}

static void test_corrupt_ring_drops_only_its_tool(Fixture *f, const void *unused)
{
    g_autoptr(TpClient) other = attach(WAIT_MS);
    tp_client_on_gone(f->client, on_news, f);
    f->client->channel.sender.ring->written = UINT64_MAX / 2;
    tp_channel_ring(&f->client->channel);
    hear(f, "news ");
    g_assert_true(answers(other, "gone", NULL, "1"));
}

static void test_tool_limit(Fixture *f, const void *unused)
{
    g_autoptr(GPtrArray) tools = g_ptr_array_new_with_free_func((GDestroyNotify)tp_client_free);
    for (int i = 1; i < TP_MAX_TOOLS; i++) {
        g_ptr_array_add(tools, attach(WAIT_MS));
        tp_client_call_async(tools->pdata[i - 1], "count", NULL, NULL, NULL, NULL);
    }
    assert_no_game((TpTarget){.patience_ms = WAIT_MS}, TP_ERROR_LIMIT, "128 tools");
    g_ptr_array_set_size(tools, 0);
    ask_until(f->client, "gone", "127");
    g_assert_true(answers(f->client, "count", NULL, "128"));
}

static void test_stopped_game(Fixture *f, const void *unused)
{
    signal_game(f, SIGSTOP);
    assert_no_game((TpTarget){.patience_ms = 50}, TP_ERROR_TIMEOUT, "not responding");
    f->client->patience_us = 50000;
    assert_refused(f->client, "count", NULL, TP_ERROR_TIMEOUT);
    g_assert_false(tp_client_responding(f->client));
    kill(f->game, SIGCONT);
    f->client->patience_us = (int64_t)WAIT_MS * 1000;
    g_assert_true(answers(f->client, "count", NULL, "2"));
}

static void test_sleeping_game_has_a_heartbeat(Fixture *f, const void *unused)
{
    call_async(f, "hold", NULL);
    for (int beats = 0; beats < 20;) {
        uint32_t before = f->client->heartbeat;
        g_assert_true(tp_client_responding(f->client));
        beats += f->client->heartbeat != before;
        g_thread_yield();
    }
}

static void test_killed_game(Fixture *f, const void *unused)
{
    tp_client_on_gone(f->client, on_news, f);
    call_async(f, "hold", NULL);
    signal_game(f, SIGKILL);
    hear(f, "error news ");
    call_async(f, "count", NULL);
    hear(f, "error ");
    assert_refused(f->client, "count", NULL, TP_ERROR_UNAVAILABLE);
    start_game(f);
    g_assert_cmpint(tp_client_game(f->client)->pid, ==, f->game);
    signal_game(f, SIGKILL);
}

static void free_client(TpReply *reply, void *data)
{
    Fixture *f = data;
    g_clear_pointer(&f->client, tp_client_free);
    on_news(f);
}

static void on_connected(GObject *unused, GAsyncResult *result, void *data)
{
    Fixture *f = data;
    f->client = tp_client_connect_finish(result, NULL);
    on_news(f);
}

static void test_main_context(Fixture *f, const void *unused)
{
    tp_client_call_async(f->client, "count", NULL, NULL, free_client, f);
    call_async(f, "count", NULL);
    g_assert_true(answers(f->client, "count", NULL, "3"));
    hear(f, "news ");

    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    tp_client_connect_async(&(TpTarget){"absent", .wait_ms = G_MAXUINT}, cancellable, on_connected,
                            f);
    g_cancellable_cancel(cancellable);
    hear(f, "news ");
    g_assert_null(f->client);
    tp_client_connect_async(&(TpTarget){.patience_ms = WAIT_MS}, NULL, on_connected, f);
    hear(f, "news ");
    g_assert_true(answers(f->client, "count", NULL, "4"));
}

static void test_frames(Fixture *f, const void *unused)
{
    call_async(f, "view", NULL);
    hear(f, "{} ");
    tp_frame_reader_watch(f->frames, on_news, f);
    ask_until(f->client, "drawn", "1");
    g_assert_true(answers(f->client, "drawn", NULL, "1"));

    /* From here on, only the taking of a frame wakes the game. */
    g_autoptr(GBytes) pixels = NULL;
    TpFrame frame;
    for (unsigned number = 1; number <= 3; number++) {
        hear(f, "news ");
        g_clear_pointer(&pixels, g_bytes_unref);
        pixels = tp_frame_reader_take(f->frames, &frame);
        g_assert_cmpuint(frame.width, ==, number * 100);
        g_assert_cmpfloat(frame.center_y, ==, -2.5);
        g_assert_cmpfloat(frame.zoom, ==, number);
    }
    g_assert_null(tp_frame_reader_take(f->frames, &frame));
    signal_game(f, SIGKILL);
    while (g_main_context_iteration(NULL, false))
        g_assert_cmpstr(f->heard->str, ==, "");
    g_clear_pointer(&f->frames, tp_frame_reader_free);
    g_autofree char *threes = g_strnfill(2400, 3);
    g_assert_cmpmem(g_bytes_get_data(pixels, NULL), g_bytes_get_size(pixels), threes, 2400);
}

static void test_names(Fixture *f, const void *unused)
{
    assert_no_game((TpTarget){0}, TP_ERROR_NOT_FOUND, "no game is running");
    g_autofree char *tail = g_strnfill(5000, 'x');
    g_autofree char *name = g_strconcat(" ../Mój projekt:\n砂 %2f/", tail, NULL);
    g_autoptr(TpServer) hidden = serve(name, true, true, NULL);
    g_assert_cmpstr(tp_server_name(hidden), ==, name);
    assert_no_game((TpTarget){0}, TP_ERROR_NOT_FOUND, "no game is running but hidden ones");
    assert_no_game((TpTarget){.project = "/usr"}, TP_ERROR_NOT_FOUND, "the project /usr");

    /* These servers answer nobody, and the error says which one was tried. */
    TpTarget by_project = {.project = "/", .patience_ms = 1};
    assert_no_game(by_project, TP_ERROR_TIMEOUT, "projekt");

    g_autoptr(TpServer) first = serve("cave", false, false, NULL);
    g_autoptr(TpServer) second = serve("cave", false, false, NULL);
    g_assert_cmpstr(tp_server_name(first), ==, "cave");
    g_assert_cmpstr(tp_server_name(second), ==, "cave-2");
    g_autoptr(GError) error = NULL;
    g_assert_null(serve("cave", true, false, &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_EXISTS);
    assert_no_game((TpTarget){0}, TP_ERROR_INVALID, "'cave', 'cave-2'");
    assert_no_game(by_project, TP_ERROR_TIMEOUT, "'cave");
    assert_no_game((TpTarget){.name = "cav"}, TP_ERROR_NOT_FOUND, "'cave', 'cave-2'");

    g_autoptr(GPtrArray) games = tp_list_games(NULL);
    g_assert_cmpuint(games->len, ==, 3);
    const TpGameInfo *game = games->pdata[0];
    g_assert_cmpstr(game->name, ==, name);
    g_assert_true(game->hidden);
}

static void test_wait_and_wake(Fixture *f, const void *unused)
{
    g_autoptr(TpServer) server = serve("cave", true, false, NULL);
    g_assert_false(tp_server_wait(server, 100));
    for (int i = 0; i < 2; i++) {
        tp_server_wake(server);
        g_assert_cmpuint(tp_server_drain(server, 0), ==, 0);
        g_assert_true(tp_server_wait(server, TP_FOREVER));
        g_assert_false(tp_server_wait(server, 0));
    }
}

static void test_runtime_folder(Fixture *f, const void *unused)
{
    g_autofree char *path = g_build_filename(f->folder, "tephra", NULL);
    g_assert_no_errno(symlink(f->folder, path));
    assert_no_game((TpTarget){0}, TP_ERROR_SYSTEM, "a file or a link");
    g_assert_no_errno(unlink(path));
    g_assert_no_errno(mkdir(path, 0755));
    g_autofree char *folder = tp_runtime_folder(NULL);
    struct stat status;
    g_assert_no_errno(stat(folder, &status));
    g_assert_cmpint(status.st_mode & 0777, ==, 0700);
}

static void test_version_mismatch(Fixture *f, const void *unused)
{
    TpSharedKind newer = tp_channel_kind;
    newer.version = 99;
    TP_AUTO_CLOSE int fd = -1;
    munmap(tp_shared_new(&newer, &fd, NULL), newer.size);
    g_autoptr(GError) error = NULL;
    g_assert_null(tp_shared_map(&tp_channel_kind, fd, NULL, &error));
    g_assert_error(error, TP_ERROR, TP_ERROR_VERSION);
    g_assert_nonnull(strstr(error->message, "version 99, but this program reads version 1"));
    g_assert_cmpint(ftruncate(fd, 0), ==, -1);
}

int main(int argc, char **argv)
{
    if (argc == 3 && g_str_equal(argv[1], "--game"))
        return run_game(argv[2]);
    g_test_init(&argc, &argv, NULL);
#define ADD(name, game) g_test_add("/link/" #name, Fixture, game, set_up, test_##name, tear_down)
    ADD(calls, "game");
    ADD(large_messages, "game");
    ADD(reply_outlives_the_game, "game");
    ADD(late_reply_keeps_order, "game");
    ADD(tool_goes, "game");
    ADD(full_ring_holds_up_only_its_tool, "game");
    ADD(corrupt_ring_drops_only_its_tool, "game");
    ADD(tool_limit, "game");
    ADD(stopped_game, "game");
    ADD(sleeping_game_has_a_heartbeat, "game");
    ADD(killed_game, "game");
    ADD(frames, "game");
    ADD(names, NULL);
    ADD(wait_and_wake, NULL);
    ADD(runtime_folder, NULL);
    ADD(version_mismatch, NULL);
    /* Last, because it starts threads, and the others change the environment. */
    ADD(main_context, "game");
    return g_test_run();
}

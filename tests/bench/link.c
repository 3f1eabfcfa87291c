/* What the link and the log cost, each beside the plain system call that it is measured by. The
 * rounds of the two alternate, and the best round of each counts. */
#include <dlfcn.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <tephra/client.h>
#include <tephra/log.h>
#include <tephra/server.h>
#include <unistd.h>

#define ROUNDS 30
#define TRACE_DEPTH 10

typedef void (*Operation)(void *data);

static double nanoseconds_each(Operation operation, void *data, int count)
{
    int64_t start = g_get_monotonic_time();
    for (int i = 0; i < count; i++)
        operation(data);
    return 1000.0 * (double)(g_get_monotonic_time() - start) / count;
}

static void compare(const char *name, Operation ours, const char *baseline_name, Operation baseline,
                    void *data, int count)
{
    double best = G_MAXDOUBLE;
    double best_baseline = G_MAXDOUBLE;
    for (int round = 0; round < ROUNDS; round++) {
        double time = nanoseconds_each(ours, data, count);
        double baseline_time = nanoseconds_each(baseline, data, count);
        best = MIN(best, time);
        best_baseline = MIN(best_baseline, baseline_time);
    }
    printf("%-30s %8.0f ns   %-26s %8.0f ns   ratio %.2f\n", name, best, baseline_name,
           best_baseline, best / best_baseline);
}

/* The log */

typedef struct {
    int (*backtrace)(void **addresses, int room); /* glibc's, which libunwind's hides */
    int padding;                                  /* frames to add to reach TRACE_DEPTH */
    int depth;                                    /* of the last backtrace */
} Tracing;

G_GNUC_NO_INLINE static void descend(Tracing *tracing, int frames, bool log)
{
    void *addresses[64];
    if (frames > 0)
        descend(tracing, frames - 1, log);
    else if (log)
        tp_log_info("crate %d has landed", tracing->depth);
    else
        tracing->depth = tracing->backtrace(addresses, G_N_ELEMENTS(addresses));
    __asm__ volatile(""); /* keeps the recursion from becoming a loop */
}

static void log_once(void *data)
{
    descend(data, ((Tracing *)data)->padding, true);
}

static void backtrace_once(void *data)
{
    descend(data, ((Tracing *)data)->padding, false);
}

static void bench_log(void)
{
    g_autoptr(GError) error = NULL;
    tp_log_open("bench", &error);
    g_assert_no_error(error);
    Tracing tracing = {dlsym(dlopen("libc.so.6", RTLD_LAZY), "backtrace")};
    nanoseconds_each(backtrace_once, &tracing, 1);
    tracing.padding = MAX(TRACE_DEPTH - tracing.depth, 0);
    compare("log call", log_once, "glibc's backtrace", backtrace_once, &tracing, 5000);
    printf("  (%d frames)\n", tracing.depth);
    tp_log_close();
}

/* Commands */

typedef struct {
    TpClient *client;
    int socket;
    const char *payload;
    size_t size;
    char *buffer;
} Peers;

static void echo(TpRequest *request, void *running)
{
    *(bool *)running = !g_str_equal(tp_request_command(request), "quit");
    tp_request_reply(request, tp_request_arguments(request));
}

static void serve_commands(void)
{
    bool running = true;
    TpServerOptions options = {"bench", .arena_fd = STDOUT_FILENO, .handle = echo,
                               .context = &running};
    g_autoptr(TpServer) server = tp_server_new(&options, NULL);
    while (server && running) {
        tp_server_wait(server, TP_FOREVER);
        tp_server_drain(server, 4000);
    }
}

static bool receive_all(const Peers *peers)
{
    return recv(peers->socket, peers->buffer, peers->size, MSG_WAITALL) == (ssize_t)peers->size;
}

static void call_once(void *data)
{
    Peers *peers = data;
    g_autofree char *result = tp_client_call(peers->client, "echo", peers->payload, NULL);
    g_assert_nonnull(result);
}

static void socket_once(void *data)
{
    Peers *peers = data;
    send(peers->socket, peers->payload, peers->size, 0);
    g_assert_true(receive_all(peers));
}

static void bench_commands(const char *name, size_t size, int count)
{
    g_autofree char *payload = g_strnfill(size, 'x');
    g_autofree char *buffer = g_malloc(size);
    if (fork() == 0) {
        serve_commands();
        _exit(0);
    }
    int sockets[2];
    g_assert_no_errno(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
    bool is_child = fork() == 0;
    close(sockets[!is_child]);
    Peers peers = {NULL, sockets[is_child], payload, size, buffer};
    if (is_child) {
        while (receive_all(&peers))
            send(peers.socket, buffer, size, 0);
        _exit(0);
    }

    g_autoptr(GError) error = NULL;
    g_autoptr(TpClient) client = tp_client_connect(&(TpTarget){.wait_ms = 10000}, &error);
    g_assert_no_error(error);
    peers.client = client;
    compare(name, call_once, "Unix socket's round trip", socket_once, &peers, count);
    g_free(tp_client_call(client, "quit", NULL, NULL));
    close(peers.socket);
    while (wait(NULL) > 0)
        continue;
}

static void remove_tree(const char *path)
{
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
        g_autofree char *child = g_build_filename(path, entry, NULL);
        remove_tree(child);
    }
    g_remove(path);
}

int main(void)
{
    /* A runtime folder of its own keeps the user's games and daemon out of it. */
    g_autofree char *folder = g_dir_make_tmp("tephra-bench-XXXXXX", NULL);
    g_setenv("XDG_RUNTIME_DIR", folder, true);
    bench_log();
    bench_commands("command and reply, 32 bytes", 32, 1000);
    bench_commands("command and reply, 8 MiB", 8 << 20, 1);
    remove_tree(folder);
    return 0;
}

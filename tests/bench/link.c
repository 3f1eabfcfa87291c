/* What the link, the log and the profiler cost, each beside the plain call that it is measured by.
 * The rounds of the two alternate, and the best round of each counts. Arguments choose among the
 * parts: log, zones, echo, paused, busy, idle. */
#include "link.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <tephra/log.h>
#include <tephra/profiler.h>
#include <tephra/server.h>
#include <unistd.h>

#define ROUNDS 30
#define TRACE_DEPTH 10

typedef void (*Operation)(void *data);

G_GNUC_NO_INLINE static double nanoseconds_each(Operation operation, void *data, int count)
{
    int64_t start = g_get_monotonic_time();
    for (int i = 0; i < count; i++)
        operation(data);
    return 1000.0 * (double)(g_get_monotonic_time() - start) / count;
}

G_GNUC_NO_INLINE static void compare(const char *name, Operation ours, const char *baseline_name,
                                     Operation baseline, void *data, int count)
{
    double best = G_MAXDOUBLE;
    double best_baseline = G_MAXDOUBLE;
    for (int round = 0; round < ROUNDS; round++) {
        double time = nanoseconds_each(ours, data, count);
        double baseline_time = nanoseconds_each(baseline, data, count);
        best = MIN(best, time);
        best_baseline = MIN(best_baseline, baseline_time);
    }
    printf("%-32s %10.1f ns   %-26s %9.1f ns   ratio %.2f\n", name, best, baseline_name,
           best_baseline, best / best_baseline);
}

/* The log */

typedef struct {
    int (*backtrace)(void **addresses, int room); /* glibc's, which libunwind's hides */
    int depth;                                    /* of the last backtrace */
} Tracing;

G_GNUC_NO_INLINE static void descend(Tracing *tracing, bool log)
{
    void *addresses[64];
    if (log)
        tp_log_info("crate %d has landed", tracing->depth);
    else
        tracing->depth = tracing->backtrace(addresses, G_N_ELEMENTS(addresses));
}

static void log_once(void *data)
{
    descend(data, true);
    __asm__ volatile("");
}

static void backtrace_once(void *data)
{
    descend(data, false);
    __asm__ volatile("");
}

/* Goes deeper until the stack has TRACE_DEPTH frames. */
G_GNUC_NO_INLINE static void trace_at_depth(Tracing *tracing)
{
    nanoseconds_each(backtrace_once, tracing, 1);
    if (tracing->depth + 1 < TRACE_DEPTH)
        trace_at_depth(tracing);
    else
        compare("log call", log_once, "glibc's backtrace", backtrace_once, tracing, 5000);
    __asm__ volatile(""); /* keeps the recursion from becoming a loop */
}

static void bench_log(const char *folder)
{
    g_autoptr(GError) error = NULL;
    tp_log_open("bench", &error);
    g_assert_no_error(error);
    Tracing tracing = {dlsym(dlopen("libc.so.6", RTLD_LAZY), "backtrace")};
    trace_at_depth(&tracing);
    printf("  (%d frames)\n", tracing.depth);
    tp_log_close();
}

/* Zones. The end of the frame, which publishes them, is part of their cost. */

typedef struct {
    TpZoneId ids[64];
    unsigned id_count;
    unsigned a_frame;
    unsigned done;
} Zones;

static void zone_once(void *data)
{
    Zones *zones = data;
    {
        TP_ZONE_OF(zones->ids[zones->done & (zones->id_count - 1)]);
    }
    if (++zones->done == zones->a_frame) {
        zones->done = 0;
        tp_profile_end_frame(0);
    }
}

static void clock_once(void *unused)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
}

static void bench_zones(const char *folder)
{
    g_assert_true(tp_profile_open(NULL));
    Zones zones = {.id_count = G_N_ELEMENTS(zones.ids), .a_frame = 256};
    for (unsigned i = 0; i < zones.id_count; i++) {
        g_autofree char *name = g_strdup_printf("zone %u", i);
        zones.ids[i] = tp_zone_id(TP_ZONE_FUNCTION, name, NULL, 0);
    }
    compare("zone, 256 a frame", zone_once, "clock_gettime", clock_once, &zones, 100000);
    zones.id_count = 1;
    zones.a_frame = 100000;
    compare("zone, 100,000 a frame", zone_once, "clock_gettime", clock_once, &zones, 100000);
    tp_profile_close();
}

/* Commands */

typedef struct {
    TpClient *client;
    const char *command;
    const char *const *arguments;
    int socket;
    size_t size;
    char *buffer;
    unsigned turn;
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
    const char *const *arguments = peers->arguments + peers->turn;
    g_autofree char *result = tp_client_call(peers->client, peers->command, *arguments, NULL);
    peers->turn = arguments[0] && arguments[1] ? peers->turn + 1 : 0;
    g_assert_nonnull(result);
}

static void socket_once(void *data)
{
    Peers *peers = data;
    send(peers->socket, peers->buffer, peers->size, 0);
    g_assert_true(receive_all(peers));
}

void compare_with_socket(const char *name, TpClient *client, const char *command,
                         const char *const *arguments, size_t size, int count)
{
    g_autofree char *buffer = g_malloc0(size);
    int sockets[2];
    g_assert_no_errno(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
    pid_t child = fork();
    close(sockets[child != 0]);
    Peers peers = {client, command, arguments, sockets[child == 0], size, buffer};
    if (child == 0) {
        while (receive_all(&peers))
            send(peers.socket, buffer, size, 0);
        _exit(0);
    }
    compare(name, call_once, "Unix socket's round trip", socket_once, &peers, count);
    close(peers.socket);
    waitpid(child, NULL, 0);
}

static void bench_echo(const char *folder)
{
    pid_t child = fork();
    if (child == 0) {
        serve_commands();
        _exit(0);
    }
    g_autoptr(GError) error = NULL;
    g_autoptr(TpClient) client = tp_client_connect(&(TpTarget){.wait_ms = 10000}, &error);
    g_assert_no_error(error);
    g_autofree char *text = g_strnfill(8 << 20, 'x');
    const char *end = text + (8 << 20) - 32;
    compare_with_socket("echo of 32 bytes", client, "echo", (const char *[]){end, NULL}, 32, 1000);
    compare_with_socket("echo of 8 MiB", client, "echo", (const char *[]){text, NULL}, 8 << 20, 1);
    g_free(tp_client_call(client, "quit", NULL, NULL));
    waitpid(child, NULL, 0);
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

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(const char *folder);
    } parts[] = {{"log", bench_log},        {"zones", bench_zones},
                 {"echo", bench_echo},      {"paused", bench_paused_game},
                 {"busy", bench_busy_game}, {"idle", bench_idle}};
    setvbuf(stdout, NULL, _IOLBF, 0);

    /* Folders of its own keep the user's games and daemon out of it. */
    g_autofree char *folder = g_dir_make_tmp("tephra-bench-XXXXXX", NULL);
    g_setenv("XDG_RUNTIME_DIR", folder, true);
    g_setenv("XDG_STATE_HOME", folder, true);
    g_autofree char *project = g_build_filename(folder, "project", NULL);
    int ran = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (argc == 1 || g_strv_contains((const char *const *)argv + 1, parts[i].name)) {
            parts[i].run(project);
            ran++;
        }
    }
    remove_tree(folder);
    if (ran >= argc - 1)
        return 0;
    fputs("the parts are: log, zones, echo, paused, busy, idle\n", stderr);
    return 2;
}

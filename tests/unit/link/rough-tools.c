/* For tests/system/test_kills.py: keeps twenty tools at work on the paused game "test", and kills
 * or stops one at a random moment, again and again, while it steps the game.
 *
 *     rough-tools EVENTS FRAMES SEED
 *
 * It prints how many of the tools were caught in each state. */
#include "link/client-private.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <tephra/json.h>
#include <tephra/reader.h>
#include <unistd.h>

#define TOOLS 20
#define PATIENCE_MS 120000

typedef enum {
    STREAMS, /* commands larger than the ring, one after another */
    FLOODS,  /* takes no replies, so both of its rings fill */
    CUTS,    /* never finishes a command that would change the game */
    READS,   /* the arena */
    CORRUPTS,
    HABITS,
} Habit;

/* In memory that a tool shares with the program that kills it. */
typedef struct {
    _Atomic bool attached, mid_write, ring_full, wrapped;
    _Atomic unsigned reads;
} Report;

typedef struct {
    pid_t pid;
    bool stopped;
    Report report;
} Tool;

/* The tools */

static TpClient *attach(void)
{
    g_autoptr(GError) error = NULL;
    TpClient *client = tp_client_connect(&(TpTarget){"test", .patience_ms = PATIENCE_MS}, &error);
    g_assert_no_error(error);
    return client;
}

static void send_padded(TpChannel *channel, const char *name, size_t size)
{
    TpMessage *message = tp_message_new(TP_MESSAGE_COMMAND, size);
    memset(message->text, ' ', size);
    memcpy(message->text, name, strlen(name) + 1);
    tp_channel_send(channel, message);
}

static void tell(const TpChannel *channel, Report *report)
{
    const TpSender *sender = &channel->sender;
    report->mid_write = sender->sent > 0;
    report->ring_full = sender->position - sender->ring->read == TP_RING_BYTES;
    report->wrapped = sender->position > TP_RING_BYTES;
}

static void await_bell(TpChannel *channel)
{
    poll(&(struct pollfd){.fd = channel->socket, .events = POLLIN}, 1, -1);
    tp_channel_answer(channel);
    g_assert_false(channel->hung_up || channel->corrupt);
}

static void stream(TpChannel *channel, Report *report)
{
    send_padded(channel, "nothing", TP_RING_BYTES + g_random_int_range(0, 1 << 18));
    while (!tp_receiver_has_message(&channel->receiver)) {
        tell(channel, report);
        await_bell(channel);
        tp_channel_pump(channel);
    }
    g_autofree TpMessage *reply = tp_receiver_take(&channel->receiver);
    g_assert_true(g_str_has_prefix(reply->text, "unknown command 'nothing'"));
    g_usleep(g_random_int_range(0, 400000));
}

/* The game answers an unknown command with its name, which makes a large reply cheaply. */
static void flood(TpChannel *channel, Report *report)
{
    g_autofree char *name = g_strnfill(TP_RING_BYTES / 2 + 1, 'x');
    for (int i = 0; i < 6; i++)
        send_padded(channel, name, strlen(name) + 1);
    for (;;) {
        if (tp_sender_flush(&channel->sender) == TP_RING_WAKE)
            tp_channel_ring(channel);
        tell(channel, report);
        await_bell(channel);
    }
}

static void cut(TpChannel *channel, Report *report)
{
    const char command[] = "sand.fill\0{\"material\": \"lava\", \"rect\": [0, 0, 50, 50]}  ";
    TpMessage header = {sizeof command - 1, TP_MESSAGE_COMMAND};
    TpRing *ring = channel->sender.ring;
    memcpy(ring->bytes, &header, sizeof header);
    memcpy(ring->bytes + sizeof header, command, header.size);
    ring->written =
        sizeof header + header.size - (g_random_boolean() ? 1 : g_random_int_range(1, 60));
    report->mid_write = true;
    tp_channel_ring(channel);
    pause();
}

static double coordinate(JsonNode *entity, unsigned axis)
{
    JsonNode *transform = tp_json_member(tp_json_member(entity, "components"), "Transform");
    return json_array_get_double_element(json_node_get_array(tp_json_member(transform, "position")),
                                         axis);
}

/* The scene's entities that are called "Diagonal" move along x = y. */
static void read_arena(TpReader *reader, Report *report)
{
    TpStatus status;
    g_autoptr(TpListing) listing = NULL;
    if (tp_reader_status(reader, &status) &&
        tp_reader_list(reader, status.world, &listing) == TP_READ_OK) {
        for (guint i = 0; i < listing->rows->len; i++) {
            const TpListed *row = &g_array_index(listing->rows, TpListed, i);
            g_autoptr(JsonNode) entity = NULL;
            if (strcmp(row->name, "Diagonal") != 0 ||
                tp_reader_entity(reader, status.world, row->entity, &entity) != TP_READ_OK)
                continue;
            g_assert_cmpfloat(coordinate(entity, 0), ==, coordinate(entity, 1));
            report->reads++;
        }
    }
    g_usleep(g_random_int_range(0, 20000));
}

static void corrupt(TpChannel *channel)
{
    memset(channel->sender.ring->bytes, 0xff, 64);
    channel->sender.ring->written = g_random_boolean() ? 64 : UINT64_MAX / 3;
    tp_channel_ring(channel);
    pause();
}

G_NORETURN static void run_tool(Habit habit, Report *report)
{
    TpClient *client = attach();
    TpChannel *channel = &client->channel;
    TpReader *reader = habit == READS ? tp_reader_new(tp_client_arena_fd(client), NULL) : NULL;
    for (report->attached = true;;) {
        if (habit == STREAMS)
            stream(channel, report);
        else if (habit == FLOODS)
            flood(channel, report);
        else if (habit == CUTS)
            cut(channel, report);
        else if (habit == READS)
            read_arena(reader, report);
        else
            corrupt(channel);
    }
}

/* Their tormentor */

typedef struct {
    unsigned kills, stops, attached, mid_write, ring_full, wrapped, reads;
} Counts;

static void start(Tool *tool, GRand *random)
{
    *tool = (Tool){0};
    Habit habit = g_rand_int_range(random, 0, HABITS);
    uint32_t seed = g_rand_int(random);
    pid_t pid = fork();
    g_assert_cmpint(pid, >=, 0);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        g_random_set_seed(seed);
        run_tool(habit, &tool->report);
    }
    tool->pid = pid;
}

/* A tool that has failed one of its checks has died of another signal. */
static void send_signal(Tool *tool, int number)
{
    int status;
    kill(tool->pid, number);
    g_assert_cmpint(waitpid(tool->pid, &status, number == SIGSTOP ? WUNTRACED : 0), ==, tool->pid);
    g_assert_true(number == SIGSTOP ? WIFSTOPPED(status)
                                    : WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

static void strike(Tool *tool, GRand *random, Counts *counts)
{
    bool stops = g_rand_boolean(random) && !tool->stopped;
    send_signal(tool, stops ? SIGSTOP : SIGKILL);
    counts->stops += stops;
    counts->kills += !stops;
    counts->attached += tool->report.attached;
    counts->mid_write += tool->report.mid_write;
    counts->ring_full += tool->report.ring_full;
    counts->wrapped += tool->report.wrapped;
    counts->reads += atomic_exchange(&tool->report.reads, 0);
    tool->stopped = stops;
    if (!stops)
        start(tool, random);
}

static void call(TpClient *client, const char *command)
{
    g_autoptr(GError) error = NULL;
    g_free(tp_client_call(client, command, NULL, &error));
    g_assert_no_error(error);
}

int main(int argc, char **argv)
{
    g_assert_cmpint(argc, ==, 4);
    uint64_t events = g_ascii_strtoull(argv[1], NULL, 10);
    uint64_t frames = g_ascii_strtoull(argv[2], NULL, 10);
    g_autoptr(GRand) random = g_rand_new_with_seed(g_ascii_strtoull(argv[3], NULL, 10));
    Tool *tools = mmap(NULL, TOOLS * sizeof *tools, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < TOOLS; i++)
        start(&tools[i], random);

    g_autoptr(TpClient) client = attach();
    Counts counts = {0};
    for (uint64_t event = 1, frame = 0; event <= events; event++) {
        g_usleep(g_rand_int_range(random, 0, 1000));
        strike(&tools[g_rand_int_range(random, 0, TOOLS)], random, &counts);
        Tool *other = &tools[g_rand_int_range(random, 0, TOOLS)];
        if (other->stopped && kill(other->pid, SIGCONT) == 0)
            other->stopped = false;
        for (; frame < frames * event / events; frame++)
            call(client, "step");
    }
    for (int i = 0; i < TOOLS; i++)
        send_signal(&tools[i], SIGKILL);
    printf("{\"kills\": %u, \"stops\": %u, \"attached\": %u, \"midWrite\": %u, \"ringFull\": %u, "
           "\"wrapped\": %u, \"reads\": %u}\n",
           counts.kills, counts.stops, counts.attached, counts.mid_write, counts.ring_full,
           counts.wrapped, counts.reads);
    return 0;
}

/* The tools wait in a queue: the one at its head has the next turn, and then goes to the back. One
 * epoll set holds everything that can end a wait. Rings are pumped while waiting as well, so a
 * large message streams at full speed and the game hears only of whole commands. */
#include "channel.h"
#include "frames-private.h"
#include "registry.h"
#include "runtime.h"

#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <tephra/log.h>
#include <tephra/server.h>
#include <unistd.h>

#define FAREWELL_US 250000

/* What an epoll event is about, unless it is a tool's id. */
#define EVENT_LISTENER ((uint64_t)1 << 32)
#define EVENT_WAKE ((uint64_t)2 << 32)

typedef struct {
    TpToolId id;
    TpChannel channel;
    TpRequest *request; /* the one without an answer */
} Tool;

struct TpRequest {
    TpServer *server;
    TpToolId tool;
    TpMessage *message;
    const char *arguments;
};

struct TpServer {
    TpServerOptions options; /* less its texts */
    TpClaim *claim;
    int epoll;
    int wake_fd;
    bool woken; /* since the last wait ended */
    GQueue tools;
    GQueue requests; /* all without an answer, also those of tools that have gone */
    TpToolId last_id;
};

static bool watch(TpServer *server, int fd, uint32_t events, uint64_t about)
{
    struct epoll_event event = {.events = events, .data.u64 = about};
    return epoll_ctl(server->epoll, EPOLL_CTL_ADD, fd, &event) == 0;
}

/* Tools */

static Tool *find_tool(const TpServer *server, uint64_t id)
{
    for (GList *link = server->tools.head; link; link = link->next) {
        Tool *tool = link->data;
        if (tool->id == id)
            return tool;
    }
    return NULL;
}

static void tool_free(void *data)
{
    Tool *tool = data;
    tp_channel_clear(&tool->channel);
    g_free(tool);
}

static bool admit(TpServer *server, int *socket, GError **error)
{
    if (!tp_peer_is_same_user(*socket))
        return tp_fail(error, TP_ERROR_INVALID, "it belongs to another user");
    if (server->tools.length >= TP_MAX_TOOLS) {
        tp_send_byte(*socket, TP_GREETING_FULL);
        return tp_fail(error, TP_ERROR_LIMIT, "%d are attached already", TP_MAX_TOOLS);
    }
    TP_AUTO_CLOSE int fd = -1;
    TpChannelMemory *memory = tp_shared_new(&tp_channel_kind, &fd, error);
    if (!memory)
        return false;
    Tool *tool = g_new0(Tool, 1);
    tool->id = ++server->last_id;
    tp_channel_init(&tool->channel, TP_SIDE_GAME, memory, g_steal_fd(socket));
    int fds[] = {fd, server->options.arena_fd};
    /* This fails for a tool that gave up waiting, which is no news. */
    if (tp_send_descriptors(tool->channel.socket, TP_GREETING_WELCOME, fds) &&
        watch(server, tool->channel.socket, EPOLLIN, tool->id))
        g_queue_push_tail(&server->tools, tool);
    else
        tool_free(tool);
    return true;
}

static void admit_all(TpServer *server)
{
    for (int i = 0; i < SOMAXCONN; i++) {
        TP_AUTO_CLOSE int socket =
            accept4(server->claim->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0) {
            if (errno != EAGAIN)
                tp_log_warning("cannot let a tool in: %s", g_strerror(errno));
            return;
        }
        g_autoptr(GError) error = NULL;
        if (!admit(server, &socket, &error))
            tp_log_warning("refused a tool: %s", error->message);
    }
}

/* A tool that does not take its replies gets no more turns, which bounds what is kept for it. */
static bool has_command(Tool *tool)
{
    TpChannel *channel = &tool->channel;
    return !tool->request && !channel->corrupt && g_queue_is_empty(&channel->sender.queue) &&
           tp_receiver_has_message(&channel->receiver);
}

static bool has_gone(const Tool *tool)
{
    const TpChannel *channel = &tool->channel;
    return channel->corrupt || (channel->hung_up && !tp_receiver_has_message(&channel->receiver));
}

static void stop_watching(TpServer *server, const Tool *tool)
{
    epoll_ctl(server->epoll, EPOLL_CTL_DEL, tool->channel.socket, NULL);
}

static void drop(TpServer *server, Tool *tool)
{
    TpToolId id = tool->id;
    if (tool->channel.corrupt)
        tp_log_warning("dropped tool %u: its command ring is corrupt", id);
    stop_watching(server, tool);
    tool_free(tool);
    if (server->options.tool_gone)
        server->options.tool_gone(id, server->options.context);
}

/* Events */

static void take_events(TpServer *server)
{
    struct epoll_event events[TP_MAX_TOOLS];
    int count = epoll_wait(server->epoll, events, G_N_ELEMENTS(events), 0);
    for (int i = 0; i < count; i++) {
        uint64_t about = events[i].data.u64;
        Tool *tool = find_tool(server, about);
        if (tool) {
            tp_channel_answer(&tool->channel);
            if (tool->channel.hung_up)
                stop_watching(server, tool);
        } else if (about == EVENT_LISTENER) {
            admit_all(server);
        } else if (about == EVENT_WAKE) {
            server->woken = true;
        }
    }
    for (GList *link = server->tools.head; link; link = link->next) {
        Tool *tool = link->data;
        tp_channel_pump(&tool->channel);
        atomic_fetch_add(&tool->channel.memory->heartbeat, 1);
    }
}

/* Returns false, at once, if the deadline has passed. Not epoll_wait(), which counts in whole
 * milliseconds. */
static bool sleep_until(TpServer *server, int64_t deadline)
{
    int64_t left = deadline - g_get_monotonic_time();
    if (left <= 0)
        return false;
    struct timespec timeout = {left / G_USEC_PER_SEC, left % G_USEC_PER_SEC * 1000};
    struct pollfd events = {.fd = server->epoll, .events = POLLIN};
    ppoll(&events, 1, deadline == INT64_MAX ? NULL : &timeout, NULL);
    return true;
}

static int64_t deadline_after(int64_t duration_us)
{
    int64_t now = g_get_monotonic_time();
    return duration_us < 0 || duration_us > INT64_MAX - now ? INT64_MAX : now + duration_us;
}

static bool has_work(const TpServer *server)
{
    for (GList *link = server->tools.head; link; link = link->next) {
        if (has_command(link->data) || has_gone(link->data))
            return true;
    }
    return false;
}

bool tp_server_wait(TpServer *server, int64_t timeout_us)
{
    int64_t deadline = deadline_after(timeout_us);
    do {
        take_events(server);
        if (server->woken || has_work(server)) {
            server->woken = false;
            return true;
        }
    } while (sleep_until(server, deadline));
    return false;
}

void tp_server_wake(TpServer *server)
{
    int saved = errno;
    eventfd_write(server->wake_fd, 1);
    errno = saved;
}

/* Requests */

static void request_free(void *data)
{
    TpRequest *request = data;
    g_free(request->message);
    g_free(request);
}

static void answer(TpRequest *request, TpMessageKind kind, int code, const char *text)
{
    if (!request)
        return;
    Tool *tool = find_tool(request->server, request->tool);
    size_t size = strlen(text);
    if (size > TP_MAX_MESSAGE) {
        kind = TP_MESSAGE_ERROR;
        code = TP_ERROR_LIMIT;
        text = "the result is larger than the limit of 256 MiB";
        size = strlen(text);
    }
    if (tool) {
        TpMessage *message = tp_message_new(kind, size);
        message->code = code;
        memcpy(message->text, text, size);
        tp_channel_send(&tool->channel, message);
        tool->request = NULL;
    }
    g_queue_remove(&request->server->requests, request);
    request_free(request);
}

void tp_request_reply(TpRequest *request, const char *json)
{
    answer(request, TP_MESSAGE_RESULT, 0, json ? json : "{}");
}

void tp_request_fail(TpRequest *request, const GError *error)
{
    int code = error->domain == TP_ERROR ? error->code : TP_ERROR_SYSTEM;
    answer(request, TP_MESSAGE_ERROR, code, error->message);
}

void tp_request_reply_memory(TpRequest *request, const char *json, int fd)
{
    if (!request)
        return;
    Tool *tool = find_tool(request->server, request->tool);
    if (tool && tp_send_descriptors(tool->channel.socket, 0, (int[]){fd, fd}))
        answer(request, TP_MESSAGE_MEMORY, 0, json ? json : "{}");
    else
        answer(request, TP_MESSAGE_ERROR, TP_ERROR_SYSTEM, "cannot hand over the memory");
}

void tp_request_reply_frames(TpRequest *request, const char *json, TpFrameWriter *frames)
{
    g_assert(!json || strlen(json) <= TP_MAX_MESSAGE);
    if (!request)
        return;
    Tool *tool = find_tool(request->server, request->tool);
    int fds[2];
    int bell = tp_frame_writer_hand_over(frames, fds);
    /* Closing the bell takes it out of the set, so the writer may go at any time. */
    if (tool && watch(request->server, bell, EPOLLIN | EPOLLET, EVENT_WAKE) &&
        tp_send_descriptors(tool->channel.socket, 0, fds))
        answer(request, TP_MESSAGE_FRAMES, 0, json ? json : "{}");
    else
        answer(request, TP_MESSAGE_ERROR, TP_ERROR_SYSTEM, "cannot hand over the view's frames");
    tp_close_fd(&fds[0]);
    tp_close_fd(&fds[1]);
}

const char *tp_request_command(const TpRequest *request)
{
    return request->message->text;
}

const char *tp_request_arguments(const TpRequest *request)
{
    return request->arguments;
}

TpToolId tp_request_tool(const TpRequest *request)
{
    return request ? request->tool : 0;
}

static void handle_command(TpServer *server, Tool *tool)
{
    TpMessage *message = tp_receiver_take(&tool->channel.receiver);
    const char *arguments;
    TpDecoding decoding = tp_message_decode_command(message, &arguments);
    if (decoding == TP_DECODED_CORRUPT) {
        tool->channel.corrupt = true;
        g_free(message);
        return;
    }
    TpRequest *request = g_new(TpRequest, 1);
    *request = (TpRequest){server, tool->id, message, arguments};
    g_queue_push_head(&server->requests, request);
    tool->request = request;
    if (decoding == TP_DECODED_NOT_TEXT) {
        answer(request, TP_MESSAGE_ERROR, TP_ERROR_INVALID, "the command is not UTF-8 text");
        return;
    }
    atomic_store(&tool->channel.memory->handling, 1);
    server->options.handle(request, server->options.context);
    atomic_fetch_add(&tool->channel.memory->heartbeat, 1);
    atomic_store(&tool->channel.memory->handling, 0);
}

unsigned tp_server_drain(TpServer *server, int64_t budget_us)
{
    int64_t deadline = deadline_after(MAX(budget_us, 0));
    unsigned handled = 0;
    take_events(server);
    /* Ends after a whole round in which no tool had a command. */
    for (unsigned passes = 0; passes < server->tools.length;) {
        Tool *tool = g_queue_peek_head(&server->tools);
        if (has_gone(tool)) {
            drop(server, g_queue_pop_head(&server->tools));
            continue;
        }
        g_queue_push_tail_link(&server->tools, g_queue_pop_head_link(&server->tools));
        if (!has_command(tool)) {
            passes++;
            continue;
        }
        handle_command(server, tool);
        tp_channel_pump(&tool->channel);
        handled++;
        passes = 0;
        if (g_get_monotonic_time() >= deadline)
            break;
    }
    return handled;
}

/* The server */

TpServer *tp_server_new(const TpServerOptions *options, GError **error)
{
    g_assert(options->handle);
    TpClaim *claim = NULL;
    if (options->name && !(claim = tp_claim_new(options->name, options->explicit_name,
                                                options->project, options->hidden, error)))
        return NULL;
    g_autoptr(TpServer) server = g_new0(TpServer, 1);
    server->options = *options;
    server->options.name = NULL;
    server->options.project = NULL;
    server->claim = claim;
    server->epoll = epoll_create1(EPOLL_CLOEXEC);
    server->wake_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    /* By edge: the wake counter then needs no reading, and a tool that cannot be let in for want of
     * descriptors does not keep the game awake. */
    if (!watch(server, server->wake_fd, EPOLLIN | EPOLLET, EVENT_WAKE) ||
        (claim && !watch(server, claim->listener, EPOLLIN | EPOLLET, EVENT_LISTENER))) {
        tp_fail_errno(error, "cannot listen for tools");
        return NULL;
    }
    return g_steal_pointer(&server);
}

static bool owes_replies(const TpServer *server)
{
    for (GList *link = server->tools.head; link; link = link->next) {
        Tool *tool = link->data;
        if (!g_queue_is_empty(&tool->channel.sender.queue))
            return true;
    }
    return false;
}

void tp_server_free(TpServer *server)
{
    int64_t deadline = deadline_after(FAREWELL_US);
    while (owes_replies(server) && sleep_until(server, deadline))
        take_events(server);
    /* The name goes first, so that a tool that sees the game go may start it again at once. */
    g_clear_pointer(&server->claim, tp_claim_free);
    g_queue_clear_full(&server->tools, tool_free);
    g_queue_clear_full(&server->requests, request_free);
    tp_close_fd(&server->wake_fd);
    tp_close_fd(&server->epoll);
    g_free(server);
}

const char *tp_server_name(const TpServer *server)
{
    return server->claim ? server->claim->name : NULL;
}

unsigned tp_server_tool_count(const TpServer *server)
{
    return server->tools.length;
}

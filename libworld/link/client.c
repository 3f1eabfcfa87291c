/* Calls. Replies come in the order of their commands, so a queue matches them up. Receiving a reply
 * only completes its call; callbacks run from the client's GSource and nowhere else, so blocking
 * and asynchronous calls can be mixed. */
#include "client-private.h"
#include "frames-private.h"
#include "registry.h"
#include "runtime.h"

#include <poll.h>
#include <sys/socket.h>

/* How often a blocking call looks for a sign of life. */
#define PULSE_MS 100

typedef struct {
    bool done;
    bool unwanted; /* freed as soon as it is done */
    TpMessage *result;
    GError *error;
    TpFrameReader *frames;
    int *memory;
    GCancellable *cancellable;
    TpReplyCallback callback;
    void *data;
} Call;

typedef struct {
    GSource source;
    TpClient *client;
} ClientSource;

static void call_free(void *data)
{
    Call *call = data;
    g_free(call->result);
    g_clear_error(&call->error);
    g_clear_pointer(&call->frames, tp_frame_reader_free);
    if (call->memory)
        tp_close_fd(call->memory);
    g_free(call->memory);
    g_clear_object(&call->cancellable);
    g_free(call);
}

static void complete(Call *call)
{
    call->done = true;
    if (call->unwanted)
        call_free(call);
}

/* For what happened outside dispatch(), of which the socket will not tell. */
static void dispatch_soon(TpClient *client)
{
    if (client->source)
        g_source_set_ready_time(client->source, 0);
}

static bool is_gone(const TpClient *client)
{
    return client->channel.hung_up || client->channel.corrupt;
}

/* Receiving */

static void receive_descriptors(TpChannel *channel, Call *call)
{
    /* They were sent before the reply, but perhaps after the last look at the socket. */
    if (g_queue_is_empty(&channel->descriptors))
        tp_channel_answer(channel);
    if (g_queue_is_empty(&channel->descriptors)) {
        tp_fail(&call->error, TP_ERROR_SYSTEM, "cannot receive the memory that the reply carries");
        return;
    }
    int fds[2];
    for (int i = 0; i < 2; i++)
        fds[i] = GPOINTER_TO_INT(g_queue_pop_head(&channel->descriptors));
    if (call->result->kind == TP_MESSAGE_FRAMES) {
        call->frames = tp_frame_reader_new(fds, &call->error);
    } else {
        call->memory = g_memdup2(fds, sizeof *fds);
        tp_close_fd(&fds[1]);
    }
}

static void receive(TpClient *client, TpMessage *message)
{
    if (message->kind == TP_MESSAGE_COMMAND || g_queue_is_empty(&client->awaited)) {
        client->channel.corrupt = true;
        g_free(message);
        return;
    }
    Call *call = g_queue_pop_head(&client->awaited);
    call->result = message;
    if (message->kind == TP_MESSAGE_ERROR)
        call->error = g_error_new_literal(TP_ERROR, message->code, message->text);
    else if (message->kind == TP_MESSAGE_FRAMES || message->kind == TP_MESSAGE_MEMORY)
        receive_descriptors(&client->channel, call);
    complete(call);
}

static void fail_awaited(TpClient *client)
{
    for (Call *call; (call = g_queue_pop_head(&client->awaited));) {
        if (client->channel.corrupt)
            tp_fail(&call->error, TP_ERROR_UNAVAILABLE, "the link to the game '%s' is corrupt",
                    client->game->name);
        else
            tp_fail_game_ended(&call->error, client->game);
        complete(call);
    }
}

/* Replies that the game wrote before it ended still count. */
static void pump(TpClient *client)
{
    TpChannel *channel = &client->channel;
    tp_channel_answer(channel);
    tp_channel_pump(channel);
    for (TpMessage *message; (message = tp_receiver_take(&channel->receiver));) {
        receive(client, message);
        tp_channel_pump(channel);
    }
    if (is_gone(client)) {
        shutdown(channel->socket, SHUT_RDWR);
        fail_awaited(client);
    }
}

/* Signs of life */

bool tp_client_gone(TpClient *client)
{
    pump(client);
    dispatch_soon(client);
    return is_gone(client);
}

static bool process_is_stopped(int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", pid);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return true;
    /* "PID (NAME) STATE ...", where the name may hold anything. */
    const char *end = strrchr(text, ')');
    return !end || g_str_has_prefix(end, ") T") || g_str_has_prefix(end, ") t");
}

static void hear(TpClient *client)
{
    client->heartbeat = atomic_load(&client->channel.memory->heartbeat);
    client->heard_at = g_get_monotonic_time();
}

bool tp_client_responding(TpClient *client)
{
    TpChannelMemory *memory = client->channel.memory;
    if (g_queue_is_empty(&client->awaited))
        return true;
    if (atomic_load(&memory->heartbeat) != client->heartbeat ||
        (atomic_load(&memory->handling) && !process_is_stopped(client->game->pid)))
        hear(client);
    /* A sleeping game has no heartbeat until it is asked for one. */
    tp_channel_ring(&client->channel);
    return g_get_monotonic_time() - client->heard_at < client->patience_us;
}

/* The main context */

static gboolean dispatch(GSource *source, GSourceFunc unused, void *data)
{
    TpClient *client = ((ClientSource *)source)->client;
    g_source_set_ready_time(source, -1);
    pump(client);
    /* Only the calls made so far: a callback that calls again must not keep the loop here. */
    for (unsigned left = client->due.length; left > 0; left--) {
        Call *call = g_queue_peek_head(&client->due);
        if (!call->done)
            break;
        g_queue_pop_head(&client->due);
        TpReply reply = {call->error ? NULL : call->result->text, call->error, call->frames,
                         call->memory};
        if (!g_cancellable_is_cancelled(call->cancellable))
            call->callback(&reply, call->data);
        call->frames = reply.frames;
        call_free(call);
        if (g_source_is_destroyed(source))
            return G_SOURCE_REMOVE;
    }
    if (is_gone(client) && g_queue_is_empty(&client->due)) {
        if (client->socket_tag)
            g_source_remove_unix_fd(source, g_steal_pointer(&client->socket_tag));
        void (*on_gone)(void *) = client->on_gone;
        client->on_gone = NULL;
        if (on_gone)
            on_gone(client->gone_data);
    }
    return G_SOURCE_CONTINUE;
}

static void use_main_context(TpClient *client)
{
    static GSourceFuncs functions = {.dispatch = dispatch};
    if (client->source)
        return;
    client->source = g_source_new(&functions, sizeof(ClientSource));
    ((ClientSource *)client->source)->client = client;
    client->socket_tag = g_source_add_unix_fd(client->source, client->channel.socket, G_IO_IN);
    g_source_attach(client->source, g_main_context_get_thread_default());
}

/* Calling */

static void start(TpClient *client, Call *call, const char *command, const char *arguments)
{
    size_t name_size = strlen(command) + 1;
    size_t arguments_size = arguments ? strlen(arguments) : 0;
    if (name_size + arguments_size > TP_MAX_MESSAGE) {
        tp_fail(&call->error, TP_ERROR_LIMIT, "the command is larger than the limit of %u MiB",
                TP_MAX_MESSAGE >> 20);
        complete(call);
        dispatch_soon(client);
        return;
    }
    TpMessage *message = tp_message_new(TP_MESSAGE_COMMAND, name_size + arguments_size);
    memcpy(message->text, command, name_size);
    if (arguments)
        memcpy(message->text + name_size, arguments, arguments_size);
    if (g_queue_is_empty(&client->awaited))
        hear(client);
    g_queue_push_tail(&client->awaited, call);
    tp_channel_send(&client->channel, message);
    if (is_gone(client))
        dispatch_soon(client);
}

char *tp_client_call(TpClient *client, const char *command, const char *arguments, GError **error)
{
    Call *call = g_new0(Call, 1);
    start(client, call, command, arguments);
    dispatch_soon(client);
    while (!call->done) {
        struct pollfd bell = {.fd = client->channel.socket, .events = POLLIN};
        bool rang = poll(&bell, 1, PULSE_MS) > 0;
        pump(client);
        if (!rang && !call->done && !tp_client_responding(client)) {
            call->unwanted = true;
            tp_fail_game_silent(error, client->game);
            return NULL;
        }
    }
    char *json = call->error ? NULL : g_strdup(call->result->text);
    if (call->error)
        g_propagate_error(error, g_steal_pointer(&call->error));
    call_free(call);
    return json;
}

void tp_client_call_async(TpClient *client, const char *command, const char *arguments,
                          GCancellable *cancellable, TpReplyCallback callback, void *data)
{
    use_main_context(client);
    Call *call = g_new(Call, 1);
    *call = (Call){.unwanted = !callback, .callback = callback, .data = data};
    g_set_object(&call->cancellable, cancellable);
    if (callback)
        g_queue_push_tail(&client->due, call);
    start(client, call, command, arguments);
}

void tp_client_on_gone(TpClient *client, void (*callback)(void *data), void *data)
{
    use_main_context(client);
    client->on_gone = callback;
    client->gone_data = data;
    dispatch_soon(client);
}

const TpGameInfo *tp_client_game(const TpClient *client)
{
    return client->game;
}

int tp_client_arena_fd(const TpClient *client)
{
    return client->arena_fd;
}

void tp_client_free(TpClient *client)
{
    if (client->source) {
        g_source_destroy(client->source);
        g_source_unref(client->source);
    }
    for (Call *call; (call = g_queue_pop_head(&client->awaited));)
        complete(call);
    g_queue_clear_full(&client->due, call_free);
    tp_channel_clear(&client->channel);
    tp_close_fd(&client->arena_fd);
    tp_game_info_free(client->game);
    g_free(client);
}

#include "channel.h"

#include "runtime.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

const TpSharedKind tp_channel_kind = {"command channel", "TephraCh", 1, sizeof(TpChannelMemory)};

static TpSide other_side(const TpChannel *channel)
{
    return channel->side == TP_SIDE_GAME ? TP_SIDE_TOOL : TP_SIDE_GAME;
}

void tp_channel_init(TpChannel *channel, TpSide side, TpChannelMemory *memory, int socket)
{
    *channel = (TpChannel){.memory = memory, .side = side, .socket = socket};
    channel->receiver.ring = &memory->rings[side];
    channel->sender.ring = &memory->rings[other_side(channel)];
}

void tp_channel_clear(TpChannel *channel)
{
    tp_sender_clear(&channel->sender);
    tp_receiver_clear(&channel->receiver);
    while (!g_queue_is_empty(&channel->descriptors))
        close(GPOINTER_TO_INT(g_queue_pop_head(&channel->descriptors)));
    munmap(channel->memory, sizeof *channel->memory);
    tp_close_fd(&channel->socket);
}

void tp_channel_ring(TpChannel *channel)
{
    if (!atomic_exchange(&channel->memory->rung[other_side(channel)], 1))
        tp_send_byte(channel->socket, 0);
}

void tp_channel_answer(TpChannel *channel)
{
    /* A read ends at each pair of descriptors. Only a tool reads on, so no tool can keep the game
     * in this loop. */
    for (bool more = true; more;) {
        char bytes[256];
        int fds[2];
        ssize_t count = tp_receive_descriptors(channel->socket, bytes, sizeof bytes, fds);
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
            channel->hung_up = true;
        more = fds[0] >= 0 && channel->side == TP_SIDE_TOOL;
        for (int i = 0; i < 2; i++) {
            if (more)
                g_queue_push_tail(&channel->descriptors, GINT_TO_POINTER(fds[i]));
            else
                tp_close_fd(&fds[i]);
        }
    }
    atomic_store(&channel->memory->rung[channel->side], 0);
}

static void follow_up(TpChannel *channel, TpRingResult result)
{
    if (result == TP_RING_WAKE)
        tp_channel_ring(channel);
    else if (result == TP_RING_CORRUPT)
        channel->corrupt = true;
}

static void flush(TpChannel *channel)
{
    if (channel->hung_up || channel->corrupt)
        tp_sender_clear(&channel->sender);
    else
        follow_up(channel, tp_sender_flush(&channel->sender));
}

void tp_channel_pump(TpChannel *channel)
{
    flush(channel);
    if (!channel->corrupt)
        follow_up(channel, tp_receiver_fill(&channel->receiver));
}

void tp_channel_send(TpChannel *channel, TpMessage *message)
{
    g_queue_push_tail(&channel->sender.queue, message);
    flush(channel);
}

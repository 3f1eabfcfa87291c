#include "ring.h"

#include <tephra/client.h>

TpMessage *tp_message_new(TpMessageKind kind, size_t size)
{
    g_assert(size <= TP_MAX_MESSAGE);
    TpMessage *message = g_malloc(sizeof *message + size + 1);
    *message = (TpMessage){.size = size, .kind = kind};
    message->text[size] = '\0';
    return message;
}

TpDecoding tp_message_decode_command(const TpMessage *message, const char **arguments)
{
    size_t name_size = strlen(message->text) + 1;
    if (message->kind != TP_MESSAGE_COMMAND || name_size > message->size)
        return TP_DECODED_CORRUPT;
    *arguments = message->text + name_size;
    bool is_text = g_utf8_validate(message->text, -1, NULL) &&
                   g_utf8_validate_len(*arguments, message->size - name_size, NULL);
    return is_text ? TP_DECODED : TP_DECODED_NOT_TEXT;
}

static size_t whole_size(const TpMessage *message)
{
    return sizeof *message + message->size;
}

static void put(TpSender *sender, const char *bytes, size_t count)
{
    size_t start = sender->position % TP_RING_BYTES;
    size_t first = MIN(count, TP_RING_BYTES - start);
    memcpy(sender->ring->bytes + start, bytes, first);
    memcpy(sender->ring->bytes, bytes + first, count - first);
    sender->position += count;
    sender->sent += count;
}

TpRingResult tp_sender_flush(TpSender *sender)
{
    TpRing *ring = sender->ring;
    uint64_t start = sender->position;
    if (g_queue_is_empty(&sender->queue))
        return TP_RING_QUIET;
    uint64_t used = start - atomic_load(&ring->read);
    if (used > TP_RING_BYTES)
        return TP_RING_CORRUPT;

    /* One ringful at most, so that an eager receiver cannot keep the sender here. */
    size_t room = TP_RING_BYTES - used;
    for (TpMessage *message; room && (message = g_queue_peek_head(&sender->queue));) {
        size_t count = MIN(room, whole_size(message) - sender->sent);
        put(sender, (const char *)message + sender->sent, count);
        room -= count;
        if (sender->sent == whole_size(message)) {
            g_free(g_queue_pop_head(&sender->queue));
            sender->sent = 0;
        }
    }
    if (sender->position == start)
        return TP_RING_QUIET;

    /* Set before the new bytes show, so the receiver sees it by the time it has read them. */
    if (room == 0)
        atomic_store(&ring->full_at, sender->position);
    atomic_store(&ring->written, sender->position);
    return TP_RING_WAKE;
}

void tp_sender_clear(TpSender *sender)
{
    g_queue_clear_full(&sender->queue, g_free);
    sender->sent = 0;
}

/* Copies to `whole`, until it has `size` bytes or the ring has none before `end`. */
static void get(TpReceiver *receiver, char *whole, size_t size, uint64_t end)
{
    size_t count = MIN(size - receiver->received, end - receiver->position);
    size_t start = receiver->position % TP_RING_BYTES;
    size_t first = MIN(count, TP_RING_BYTES - start);
    memcpy(whole + receiver->received, receiver->ring->bytes + start, first);
    memcpy(whole + receiver->received + first, receiver->ring->bytes, count - first);
    receiver->position += count;
    receiver->received += count;
}

static bool begin_message(TpReceiver *receiver)
{
    TpMessage header;
    memcpy(&header, receiver->header, sizeof header);
    if (header.size > TP_MAX_MESSAGE || header.kind < TP_MESSAGE_COMMAND ||
        header.kind > TP_MESSAGE_ERROR)
        return false;
    receiver->message = tp_message_new(header.kind, header.size);
    receiver->message->code = header.code;
    return true;
}

TpRingResult tp_receiver_fill(TpReceiver *receiver)
{
    TpRing *ring = receiver->ring;
    uint64_t start = receiver->position;
    uint64_t end = atomic_load(&ring->written);
    if (end - start > TP_RING_BYTES)
        return TP_RING_CORRUPT;
    if (!receiver->message) {
        get(receiver, receiver->header, sizeof receiver->header, end);
        if (receiver->received == sizeof receiver->header && !begin_message(receiver))
            return TP_RING_CORRUPT;
    }
    if (receiver->message)
        get(receiver, (char *)receiver->message, whole_size(receiver->message), end);
    if (receiver->position == start)
        return TP_RING_QUIET;
    atomic_store(&ring->read, receiver->position);
    return atomic_load(&ring->full_at) == receiver->position ? TP_RING_WAKE : TP_RING_QUIET;
}

bool tp_receiver_has_message(const TpReceiver *receiver)
{
    return receiver->message && receiver->received == whole_size(receiver->message);
}

TpMessage *tp_receiver_take(TpReceiver *receiver)
{
    if (!tp_receiver_has_message(receiver))
        return NULL;
    receiver->received = 0;
    return g_steal_pointer(&receiver->message);
}

void tp_receiver_clear(TpReceiver *receiver)
{
    g_clear_pointer(&receiver->message, g_free);
    receiver->received = 0;
}

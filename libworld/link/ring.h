/* A stream of messages from one process to another through a ring of bytes. A message is a header
 * and its text; it may be larger than the ring, so each end keeps the part in transit in private
 * memory. Each end also keeps its own position privately, and only publishes it: whatever the other
 * process writes in the ring, an end finds it corrupt at worst, and never leaves the ring's bytes.
 */
#pragma once

#include <stdatomic.h>
#include <stdint.h>
#include <tephra/error.h>

#define TP_RING_BYTES (1u << 20)

typedef struct {
    /* Bytes ever written. The sender stores it after the bytes. */
    _Alignas(64) _Atomic uint64_t written;
    /* Where the sender last ran out of room; stored before `written`. The receiver wakes the sender
     * when it has read up to there. */
    _Atomic uint64_t full_at;
    /* Bytes ever read. The receiver stores it after copying them out. */
    _Alignas(64) _Atomic uint64_t read;
    _Alignas(64) char bytes[TP_RING_BYTES];
} TpRing;

typedef enum {
    TP_MESSAGE_COMMAND = 1, /* the name, a zero byte, the arguments */
    TP_MESSAGE_RESULT,      /* JSON */
    TP_MESSAGE_FRAMES,      /* JSON; a view's descriptors were sent on the socket before it */
    TP_MESSAGE_MEMORY,      /* JSON; a region's descriptor was sent before it, twice */
    TP_MESSAGE_ERROR,       /* the message for `code` */
} TpMessageKind;

/* It is in the ring as it is here, less the zero byte that follows the text in private memory. */
typedef struct {
    uint32_t size; /* of the text */
    uint16_t kind; /* TpMessageKind */
    uint16_t code; /* TpErrorCode */
    char text[];
} TpMessage;

/* The caller fills in the text. Free it with g_free(). */
TpMessage *tp_message_new(TpMessageKind kind, size_t size);

typedef enum {
    TP_DECODED,
    TP_DECODED_NOT_TEXT, /* a command, but not in UTF-8 */
    TP_DECODED_CORRUPT,  /* nothing that a tool would send */
} TpDecoding;

/* The command's name is the message's text, and `arguments` follow it. */
TpDecoding tp_message_decode_command(const TpMessage *message, const char **arguments);

typedef enum {
    TP_RING_QUIET,
    TP_RING_WAKE, /* the other end has something to do */
    TP_RING_CORRUPT,
} TpRingResult;

typedef struct {
    TpRing *ring;
    uint64_t position;
    GQueue queue; /* TpMessage, not yet wholly in the ring */
    size_t sent;  /* bytes of the first */
} TpSender;

/* Moves as much of the queue into the ring as fits. */
TpRingResult tp_sender_flush(TpSender *sender);
void tp_sender_clear(TpSender *sender);

typedef struct {
    TpRing *ring;
    uint64_t position;
    char header[sizeof(TpMessage)];
    TpMessage *message; /* once the header is whole */
    size_t received;    /* bytes of it, header included */
} TpReceiver;

/* Copies out what there is of the next message. */
TpRingResult tp_receiver_fill(TpReceiver *receiver);
bool tp_receiver_has_message(const TpReceiver *receiver);

/* The message if it is whole, else NULL. */
TpMessage *tp_receiver_take(TpReceiver *receiver);
void tp_receiver_clear(TpReceiver *receiver);

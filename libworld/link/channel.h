/* What joins the game and one tool: a region with a ring each way, and the socket that it was
 * handed over on. After that the socket is a doorbell, and its hang-up shows that the other side is
 * gone. Both sides use the same code. */
#pragma once

#include "ring.h"
#include "shared.h"

/* The game's first byte on the socket. */
#define TP_GREETING_WELCOME 'W' /* comes with the descriptors of the channel and the arena */
#define TP_GREETING_FULL 'F'

#define TP_MAX_TOOLS 128

typedef enum {
    TP_SIDE_GAME,
    TP_SIDE_TOOL,
} TpSide;

typedef struct {
    TpSharedHeader header;
    /* The game adds to it whenever it looks for commands, which a ring of its bell makes it do. */
    _Atomic uint32_t heartbeat;
    /* 1 while the game is inside the handler of this tool's command. */
    _Atomic uint32_t handling;
    /* By TpSide. Set by the other side, which sends a byte only if it was clear; cleared by this
     * side after it empties the socket and before it looks at the rings. */
    _Atomic uint32_t rung[2];
    /* By the TpSide that receives: commands, then replies. */
    TpRing rings[2];
} TpChannelMemory;

extern const TpSharedKind tp_channel_kind;

typedef struct {
    TpChannelMemory *memory;
    TpSide side;
    int socket;
    TpSender sender;
    TpReceiver receiver;
    GQueue descriptors; /* those that came to a tool, in order */
    bool hung_up;       /* what is in the ring can still be read */
    bool corrupt;       /* nothing more is read or written */
} TpChannel;

/* Takes the mapping and the socket. */
void tp_channel_init(TpChannel *channel, TpSide side, TpChannelMemory *memory, int socket);
void tp_channel_clear(TpChannel *channel);

/* Wakes the other side. */
void tp_channel_ring(TpChannel *channel);

/* Empties the socket; call it when the socket is readable, and then pump. */
void tp_channel_answer(TpChannel *channel);

/* Sends what fits, and receives what there is of the next message. */
void tp_channel_pump(TpChannel *channel);

/* Takes the message, and sends what fits of it. */
void tp_channel_send(TpChannel *channel, TpMessage *message);

/* Shared by attaching (connect.c) and calling (client.c). */
#pragma once

#include "channel.h"

#include <tephra/client.h>

struct TpClient {
    TpGameInfo *game;
    int arena_fd;
    TpChannel channel;
    GQueue awaited; /* calls that have no reply yet, in order */
    GQueue due;     /* calls whose callbacks have yet to run, in order */

    int64_t patience_us;
    uint32_t heartbeat; /* the last one seen */
    int64_t heard_at;   /* when it was first seen */

    GSource *source; /* made by the first use of a callback */
    void *socket_tag;
    void (*on_gone)(void *data);
    void *gone_data;
};

/* Both return false, and set `error`. */
bool tp_fail_game_ended(GError **error, const TpGameInfo *game);
bool tp_fail_game_silent(GError **error, const TpGameInfo *game);

/* The game's end of the link: it claims a name, lets tools attach, and carries their commands and
 * the replies without knowing what they mean. Only tp_server_wait() and tp_server_free() ever wait,
 * and no tool can make them wait longer than they say. A server belongs to one thread.
 *
 *     while (running) {
 *         tp_server_drain(server, 4000);
 *         ...
 *         tp_server_wait(server, idle ? TP_FOREVER : time_to_next_frame);
 *     }
 */
#pragma once

#include <tephra/frames.h>

typedef struct TpServer TpServer;
typedef struct TpRequest TpRequest;

/* Counts from 1, and is never used again by the same server. */
typedef uint32_t TpToolId;

typedef struct {
    const char *name;   /* any UTF-8 text; with NULL, no tool can see the game or attach */
    bool explicit_name; /* if the name is in use, fail instead of adding "-2", "-3", ... */
    bool hidden;        /* a preview game: attached to by name only */
    const char *project;
    int arena_fd; /* handed to each tool; stays the caller's, and must outlive the server */

    /* Must answer `request` exactly once, now or on a later frame. Until then, that tool's further
     * commands wait. */
    void (*handle)(TpRequest *request, void *context);

    /* Optional. A tool's commands that arrived whole are handled before it counts as gone. */
    void (*tool_gone)(TpToolId tool, void *context);
    void *context;
} TpServerOptions;

/* Tools see the game from now on, and are let in whenever it drains or waits. */
TpServer *tp_server_new(const TpServerOptions *options, GError **error);

/* Gives tools a quarter of a second to take the replies that did not fit in their rings, and gives
 * up the name. Requests that have no answer are freed; their tools see the game go. Calls neither
 * callback. */
void tp_server_free(TpServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpServer, tp_server_free)

/* The name that was claimed; NULL if none was. */
const char *tp_server_name(const TpServer *server);

unsigned tp_server_tool_count(const TpServer *server);

#define TP_FOREVER (-1)

/* Sleeps until there is something to drain, tp_server_wake() is called, a tool takes a view frame
 * that the game found waiting, or `timeout_us` has passed. Returns false in the last case. */
bool tp_server_wait(TpServer *server, int64_t timeout_us);

/* Ends the present or the next wait. Safe in a signal handler and from any thread. */
void tp_server_wake(TpServer *server);

/* Lets tools in, handles their commands in turn until none is left or `budget_us` is spent (at
 * least one, if there is one), and reports the tools that have gone. Returns the number of commands
 * handled. Tools take a game that neither drains nor waits for some seconds to be not responding,
 * so long work is spread over frames. */
unsigned tp_server_drain(TpServer *server, int64_t budget_us);

/* Requests. The texts are the game's own copies, valid UTF-8, and last until the answer. */

const char *tp_request_command(const TpRequest *request);

/* What the tool sent, not checked to be JSON; "" if nothing. */
const char *tp_request_arguments(const TpRequest *request);

/* From here on `request` may be NULL, for a command that no tool sent; its tool is then 0. */
TpToolId tp_request_tool(const TpRequest *request);

/* Each of these answers and frees the request, whether or not its tool is still there. A result
 * over TP_MAX_MESSAGE (see <tephra/client.h>) becomes an error. NULL means "{}". */
void tp_request_reply(TpRequest *request, const char *json);
void tp_request_fail(TpRequest *request, const GError *error);

/* The reply also carries a region of shared memory. `fd` stays the caller's. */
void tp_request_reply_memory(TpRequest *request, const char *json, int fd);

/* The reply also carries the reading end of `frames`, which stay the caller's. Once a writer. */
void tp_request_reply_frames(TpRequest *request, const char *json, TpFrameWriter *frames);

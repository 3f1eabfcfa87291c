/* A tool's end of the link: finding games, attaching to one, and sending it commands. A client
 * belongs to one thread. Commands take effect, and are answered, in the order of the calls. */
#pragma once

#include <gio/gio.h>
#include <tephra/frames.h>

/* Bytes of one command or one reply. */
#define TP_MAX_MESSAGE (256u << 20)

/* Running games */

typedef struct {
    char *name;
    char *project; /* the folder's absolute path, with links resolved */
    int pid;
    bool hidden;
    int64_t started; /* microseconds since 1970 */
} TpGameInfo;

/* TpGameInfo pointers sorted by name, hidden games too. Asks no game, so it never waits. */
GPtrArray *tp_list_games(GError **error);

/* Attaching */

typedef struct TpClient TpClient;

/* With neither `name` nor `project`, the only game that is not hidden. */
typedef struct {
    const char *name;
    const char *project; /* a folder, by any path; the oldest game that runs it, hidden ones last */
    unsigned wait_ms;    /* for such a game to appear */
    unsigned patience_ms; /* for a game that gives no sign of life, see below; 0 means 10 s */
} TpTarget;

/* Fails with TP_ERROR_NOT_FOUND if there is no such game, TP_ERROR_INVALID if there are several to
 * choose from, TP_ERROR_TIMEOUT if it does not respond, and TP_ERROR_VERSION. */
TpClient *tp_client_connect(const TpTarget *target, GError **error);

/* The same without blocking. `target` is copied. */
void tp_client_connect_async(const TpTarget *target, GCancellable *cancellable,
                             GAsyncReadyCallback callback, void *data);
TpClient *tp_client_connect_finish(GAsyncResult *result, GError **error);

/* No callback runs after this. It may be called from one. */
void tp_client_free(TpClient *client);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TpClient, tp_client_free)

const TpGameInfo *tp_client_game(const TpClient *client);

/* For tp_reader_new(). The client keeps it. */
int tp_client_arena_fd(const TpClient *client);

/* Commands. `arguments` is JSON text, or NULL. */

/* Blocks, and returns the result as JSON text to g_free(). It waits for as long as the game keeps
 * running frames or working on this command, however long that takes; it fails with
 * TP_ERROR_TIMEOUT once the game has given no sign of life for the target's `patience_ms`, with
 * TP_ERROR_UNAVAILABLE if the game is gone, or with the command's own error. */
char *tp_client_call(TpClient *client, const char *command, const char *arguments, GError **error);

typedef struct {
    const char *json;      /* NULL on failure */
    const GError *error;   /* NULL on success */
    TpFrameReader *frames; /* if the reply carries any; g_steal_pointer() keeps them */
    const int *memory;     /* the descriptor of a region, if it carries one; closed afterwards */
} TpReply;

typedef void (*TpReplyCallback)(TpReply *reply, void *data);

/* Never blocks, and has no timeout. `callback` may be NULL; it runs once, later, on the
 * thread-default main context, with TP_ERROR_UNAVAILABLE if the game goes first. If `cancellable`
 * is cancelled by then, it does not run at all; the command still takes effect. */
void tp_client_call_async(TpClient *client, const char *command, const char *arguments,
                          GCancellable *cancellable, TpReplyCallback callback, void *data);

/* `callback` runs once on the thread-default main context when the game has ended or has dropped
 * this tool, after the callbacks of all calls. */
void tp_client_on_gone(TpClient *client, void (*callback)(void *data), void *data);

/* The same as a question, for a tool without a main loop. Never blocks. */
bool tp_client_gone(TpClient *client);

/* False if a command is waiting and the game has given no sign of life for `patience_ms`: it is
 * stopped, perhaps in a debugger, and may go on. Never blocks. */
bool tp_client_responding(TpClient *client);

/* A tool's link to its game: finding or starting one, watching its arena, and sending commands.
 * Nothing here waits for the game.
 *
 * Signals, none with a result:
 *   state-changed       while it is emitted after a game has gone, that game's types are still
 *                       readable; drop them
 *   status-changed      tp_connection_status() or tp_connection_responding() differs
 *   world-changed       the world that commands act on was written or replaced, its types were
 *                       reloaded, or edits settled
 *   materials-changed   the same for the material set
 *   about-changed       tp_connection_about() was read again
 *   failed(message)     a command from tp_connection_send() was refused */
#pragma once

#include <gtk/gtk.h>
#include <tephra/client.h>
#include <tephra/json.h>
#include <tephra/reader.h>

#define TP_TYPE_CONNECTION (tp_connection_get_type())
G_DECLARE_FINAL_TYPE(TpConnection, tp_connection, TP, CONNECTION, GObject)

typedef enum {
    TP_CONNECTION_CONNECTING,
    TP_CONNECTION_ATTACHED,
    TP_CONNECTION_NO_GAME,
    TP_CONNECTION_SEVERAL_GAMES,
    TP_CONNECTION_CANNOT_START,
    TP_CONNECTION_CANNOT_ATTACH,
    TP_CONNECTION_GAME_ENDED,
} TpConnectionState;

/* Attaches to the game called `name`, else to the one that runs `project`, else to the only one.
 * If there is none and there is a project, it starts one. Either may be NULL. */
void tp_connection_open(TpConnection *self, const char *project, const char *name);

/* From now on, a game that it starts without a name is a hidden one. */
void tp_connection_hide_own_game(TpConnection *self);

/* Opens the same again; after a game has ended, its project. */
void tp_connection_retry(TpConnection *self);

/* Lets go of the game, which runs on, and looks for no other. */
void tp_connection_leave(TpConnection *self);

/* Lets go of the game, which runs on unless it was still being started. Emits nothing more. */
void tp_connection_close(TpConnection *self);

TpConnectionState tp_connection_state(TpConnection *self);

/* The cause of a failure, in the game's own words if it had any; may be empty. */
const char *tp_connection_details(TpConnection *self);

/* The project's folder, or NULL if none is known. */
const char *tp_connection_project(TpConnection *self);

/* Whether this tool started the game that it is attached to. */
bool tp_connection_started_game(TpConnection *self);

/* NULL unless attached. */
const TpGameInfo *tp_connection_game(TpConnection *self);
TpReader *tp_connection_reader(TpConnection *self);

/* As of the last poll; all zero unless attached. */
const TpStatus *tp_connection_status(TpConnection *self);
bool tp_connection_responding(TpConnection *self);

/* The last answer to `status`, which is asked whenever a document or the mode changes. It is NULL
 * at first, and outlasts a game that ends. */
JsonNode *tp_connection_about(TpConnection *self);
void tp_connection_refresh_about(TpConnection *self);

/* For field editors: those names under "material". A tool may add lists of other sorts. */
GHashTable *tp_connection_offers(TpConnection *self);

/* `result` is NULL on failure. It runs once, also if the game goes first, unless `owner` does. */
typedef void (*TpAnswered)(void *owner, JsonNode *result, TpReply *reply);

/* A command that the user asked for: a refusal is shown to them. `arguments` may be NULL, and so
 * may `owner`, a GObject, with `answered`. Unless attached, nothing happens. */
void tp_connection_send(TpConnection *self, const char *command, JsonObject *arguments, void *owner,
                        TpAnswered answered);

/* The same for a question of the tool's own: a failure is only the caller's business. */
void tp_connection_ask(TpConnection *self, const char *command, JsonObject *arguments, void *owner,
                       TpAnswered answered);

/* Emits "failed", so that the window shows the message. */
void tp_connection_report(TpConnection *self, const char *message);

/* False while something that was sent awaits its answer. Values read meanwhile may be older than
 * the user's edits, and must not replace them on the screen. */
bool tp_connection_settled(TpConnection *self);

/* For reading answers, which may be NULL. A member that is missing is false, or "". */
bool tp_answer_is_true(JsonNode *answer, const char *name);
const char *tp_answer_text(JsonNode *answer, const char *name);

/* For building arguments: sets a member to [x, y]. */
void tp_arguments_set_pair(JsonObject *arguments, const char *name, double x, double y);

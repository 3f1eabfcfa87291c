/* The arena has no way to wake a reader, so a timer compares a few of its words with the last ones
 * seen, and the signals follow from that. */
#include "connection.h"

#include "fields/value-text.h"
#include "started-game.h"

#include <string.h>

#define POLL_MS 50
#define PATIENCE_MS 5000

/* For a game that was launched from a shell together with this tool. */
#define LATECOMER_MS 1000

/* A game that is being started is looked for in turns of this length, for as long as it lives. */
#define STARTING_MS 500

typedef struct {
    TpConnection *connection;
    GWeakRef owner;
    TpAnswered answered;
    bool sent; /* by tp_connection_send() */
} Call;

struct _TpConnection {
    GObject parent_instance;
    TpConnectionState state;
    char *details;
    char *project;
    char *name;
    char *game_name; /* of the last game that it was attached to */
    GCancellable *connecting;
    TpStartedGame *started;
    bool hides_game;

    TpClient *client;
    TpReader *reader;
    GHashTable *calls; /* the set of Call that await an answer */
    unsigned unsettled;
    bool just_settled;

    guint timer;
    TpStatus status;
    uint32_t sequence;
    uint32_t types_revision;
    bool responding;
    JsonNode *about;
    bool about_asked;
    bool about_stale;         /* something has changed since it was asked */
    GtkStringList *materials; /* owned by `offers` */
    GHashTable *offers;
};

G_DEFINE_FINAL_TYPE(TpConnection, tp_connection, G_TYPE_OBJECT)

static guint state_signal;
static guint status_signal;
static guint world_signal;
static guint materials_signal;
static guint about_signal;
static guint failed_signal;

/* Commands */

static void call_free(void *data)
{
    Call *call = data;
    g_weak_ref_clear(&call->owner);
    g_free(call);
}

static void on_reply(TpReply *reply, void *data)
{
    Call *call = data;
    g_autoptr(TpConnection) self = g_object_ref(call->connection);
    g_autoptr(GObject) owner = g_weak_ref_get(&call->owner);
    TpAnswered answered = call->answered;
    bool sent = call->sent;
    g_hash_table_remove(self->calls, call);
    if (sent && --self->unsettled == 0)
        self->just_settled = true;

    g_autoptr(GError) unreadable = NULL;
    g_autoptr(JsonNode) result =
        reply->json ? tp_json_from_text(reply->json, -1, &unreadable) : NULL;
    if (sent && !result)
        g_signal_emit(self, failed_signal, 0, (unreadable ? unreadable : reply->error)->message);
    if (owner)
        answered(owner, result, reply);
}

static void start_call(TpConnection *self, const char *command, JsonObject *arguments, void *owner,
                       TpAnswered answered, bool sent)
{
    if (!self->client)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    if (arguments) {
        g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), arguments);
        tp_json_write(text, node);
    }
    Call *call = g_new(Call, 1);
    *call = (Call){.connection = self, .answered = answered, .sent = sent};
    g_weak_ref_init(&call->owner, owner);
    g_hash_table_add(self->calls, call);
    self->unsettled += sent;
    tp_client_call_async(self->client, command, arguments ? text->str : NULL, NULL, on_reply, call);
}

void tp_connection_send(TpConnection *self, const char *command, JsonObject *arguments, void *owner,
                        TpAnswered answered)
{
    start_call(self, command, arguments, owner, answered, true);
}

void tp_connection_ask(TpConnection *self, const char *command, JsonObject *arguments, void *owner,
                       TpAnswered answered)
{
    start_call(self, command, arguments, owner, answered, false);
}

void tp_connection_report(TpConnection *self, const char *message)
{
    g_signal_emit(self, failed_signal, 0, message);
}

bool tp_connection_settled(TpConnection *self)
{
    return self->unsettled == 0;
}

bool tp_answer_is_true(JsonNode *answer, const char *name)
{
    bool value;
    return tp_json_bool(tp_json_member(answer, name), &value, NULL) && value;
}

const char *tp_answer_text(JsonNode *answer, const char *name)
{
    return tp_json_string(tp_json_member(answer, name)) ?: "";
}

void tp_arguments_set_pair(JsonObject *arguments, const char *name, double x, double y)
{
    JsonArray *pair = json_array_new();
    json_array_add_double_element(pair, x);
    json_array_add_double_element(pair, y);
    json_object_set_array_member(arguments, name, pair);
}

/* Watching */

static void on_material_names(void *owner, JsonNode *result, TpReply *reply)
{
    TpConnection *self = owner;
    unsigned known = g_list_model_get_n_items(G_LIST_MODEL(self->materials));
    unsigned count = tp_array_length(result);
    g_autofree const char **names = g_new0(const char *, count + 1);
    bool same = count == known;
    for (unsigned i = 0; i < count; i++) {
        names[i] = tp_json_string(tp_array_item(result, i));
        same = same && g_strcmp0(names[i], gtk_string_list_get_string(self->materials, i)) == 0;
    }
    if (result && !same)
        gtk_string_list_splice(self->materials, 0, known, names);
}

static void on_about(void *owner, JsonNode *result, TpReply *reply)
{
    TpConnection *self = owner;
    self->about_asked = false;
    if (!result)
        return;
    g_clear_pointer(&self->about, json_node_unref);
    self->about = json_node_ref(result);
    if (self->about_stale)
        tp_connection_refresh_about(self);
    g_signal_emit(self, about_signal, 0);
}

void tp_connection_refresh_about(TpConnection *self)
{
    self->about_stale = self->about_asked;
    if (!self->about_asked)
        tp_connection_ask(self, "status", NULL, self, on_about);
    self->about_asked = self->client != NULL;
}

JsonNode *tp_connection_about(TpConnection *self)
{
    return self->about;
}

static gboolean poll_arena(void *data)
{
    TpConnection *self = data;
    TpStatus before = self->status;
    TpStatus now;
    if (tp_reader_status(self->reader, &now))
        self->status = now;
    bool was_responding = self->responding;
    self->responding = tp_client_responding(self->client);
    uint32_t sequence = self->sequence;
    self->sequence = tp_reader_sequence(self->reader, self->status.world);
    uint32_t types_revision = self->types_revision;
    self->types_revision = tp_reader_types_revision(self->reader);

    /* A refused edit changes nothing in the game, but the controls have to go back. */
    bool settled = self->just_settled;
    self->just_settled = false;

    if (memcmp(&before, &self->status, sizeof before) != 0 || was_responding != self->responding)
        g_signal_emit(self, status_signal, 0);
    if (settled || before.world != self->status.world || sequence != self->sequence ||
        types_revision != self->types_revision)
        g_signal_emit(self, world_signal, 0);
    bool revised = before.materials_revision != self->status.materials_revision;
    if (revised)
        tp_connection_ask(self, "material.list", NULL, self, on_material_names);
    before.frame = self->status.frame;
    if (memcmp(&before, &self->status, sizeof before) != 0)
        tp_connection_refresh_about(self);
    if (settled || revised)
        g_signal_emit(self, materials_signal, 0);
    return G_SOURCE_CONTINUE;
}

/* Attaching and letting go */

static void stop_connecting(TpConnection *self)
{
    g_cancellable_cancel(self->connecting);
    g_clear_object(&self->connecting);
}

/* Returns the reader, for the caller to free once nothing points at its types. */
static TpReader *detach(TpConnection *self)
{
    stop_connecting(self);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_clear_pointer(&self->client, tp_client_free);
    g_hash_table_remove_all(self->calls);
    self->unsettled = 0;
    self->about_asked = false;
    self->status = (TpStatus){0};
    self->responding = true;
    return g_steal_pointer(&self->reader);
}

static void await_return(TpConnection *self);

static void enter(TpConnection *self, TpConnectionState state, const char *details)
{
    g_autoptr(TpReader) reader = state == TP_CONNECTION_ATTACHED ? NULL : detach(self);
    self->state = state;
    g_free(self->details);
    self->details = g_utf8_make_valid(details, -1);
    if (state == TP_CONNECTION_GAME_ENDED)
        await_return(self);
    g_signal_emit(self, state_signal, 0);
    g_signal_emit(self, status_signal, 0);
}

/* A game that nobody has attached to holds no work. */
static void forget_started_game(TpConnection *self, bool terminate)
{
    if (self->started && terminate)
        tp_started_game_terminate(self->started);
    g_clear_pointer(&self->started, tp_started_game_free);
}

static void on_gone(void *data)
{
    TpConnection *self = data;
    g_autofree char *report = g_strdup(self->details);
    enter(self, TP_CONNECTION_GAME_ENDED, report);
}

static void on_process_ended(void *data)
{
    TpConnection *self = data;
    g_autofree char *report = tp_started_game_report(self->started);
    forget_started_game(self, false);
    if (self->state == TP_CONNECTION_ATTACHED) {
        /* Its last replies may still be on their way; on_gone() follows them. */
        g_free(self->details);
        self->details = g_steal_pointer(&report);
    } else {
        bool ran = self->state == TP_CONNECTION_GAME_ENDED;
        enter(self, ran ? TP_CONNECTION_GAME_ENDED : TP_CONNECTION_CANNOT_START, report);
    }
}

static void attach(TpConnection *self, TpClient *client)
{
    g_autoptr(GError) error = NULL;
    self->client = client;
    self->reader = tp_reader_new(tp_client_arena_fd(client), &error);
    if (!self->reader) {
        enter(self, TP_CONNECTION_CANNOT_ATTACH, error->message);
        return;
    }

    /* Two tools that open a project at the same moment both start a game, and meet in the older. */
    const TpGameInfo *game = tp_client_game(client);
    if (self->started && tp_started_game_pid(self->started) != game->pid)
        forget_started_game(self, true);

    g_free(self->project);
    self->project = g_strdup(game->project);
    g_free(self->game_name);
    self->game_name = g_strdup(game->name);
    tp_client_on_gone(client, on_gone, self);
    tp_reader_status(self->reader, &self->status);
    self->timer = g_timeout_add(POLL_MS, poll_arena, self);
    self->just_settled = true;
    tp_connection_ask(self, "material.list", NULL, self, on_material_names);
    tp_connection_refresh_about(self);
    enter(self, TP_CONNECTION_ATTACHED, "");
}

static void on_returned(GObject *source, GAsyncResult *result, void *data)
{
    g_autoptr(GError) error = NULL;
    TpClient *client = tp_client_connect_finish(result, &error);
    if (client)
        attach(data, client);
    else if (g_error_matches(error, TP_ERROR, TP_ERROR_TIMEOUT))
        await_return(data);
}

/* Somebody may start the game again, from a terminal or in a debugger. */
static void await_return(TpConnection *self)
{
    stop_connecting(self);
    self->connecting = g_cancellable_new();
    TpTarget target = {self->game_name, .wait_ms = G_MAXUINT, .patience_ms = PATIENCE_MS};
    tp_client_connect_async(&target, self->connecting, on_returned, self);
}

static void look_for_game(TpConnection *self, unsigned wait_ms);

static void on_not_found(TpConnection *self, const GError *error)
{
    if (!self->project) {
        enter(self, TP_CONNECTION_NO_GAME, self->name ? error->message : "");
        return;
    }
    g_autoptr(GError) start_error = NULL;
    if (!self->started)
        self->started =
            tp_started_game_new(self->project, self->name, self->hides_game && !self->name,
                                on_process_ended, self, &start_error);
    if (self->started)
        look_for_game(self, STARTING_MS);
    else
        enter(self, TP_CONNECTION_CANNOT_START, start_error->message);
}

static void on_connected(GObject *source, GAsyncResult *result, void *data)
{
    g_autoptr(GError) error = NULL;
    TpClient *client = tp_client_connect_finish(result, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return;

    TpConnection *self = data;
    if (client)
        attach(self, client);
    else if (self->started && g_error_matches(error, TP_ERROR, TP_ERROR_TIMEOUT))
        look_for_game(self, STARTING_MS);
    else if (g_error_matches(error, TP_ERROR, TP_ERROR_NOT_FOUND) ||
             g_error_matches(error, TP_ERROR, TP_ERROR_UNAVAILABLE))
        on_not_found(self, error);
    else if (!self->name && !self->project && g_error_matches(error, TP_ERROR, TP_ERROR_INVALID))
        enter(self, TP_CONNECTION_SEVERAL_GAMES, "");
    else
        enter(self, TP_CONNECTION_CANNOT_ATTACH, error->message);
}

static void look_for_game(TpConnection *self, unsigned wait_ms)
{
    stop_connecting(self);
    self->connecting = g_cancellable_new();
    TpTarget target = {.name = self->name,
                       .project = self->name ? NULL : self->project,
                       .wait_ms = wait_ms,
                       .patience_ms = PATIENCE_MS};
    tp_client_connect_async(&target, self->connecting, on_connected, self);
}

static char *project_folder(const char *project)
{
    g_autofree char *path = g_canonicalize_filename(project, NULL);
    if (g_str_has_suffix(path, "/project.json"))
        return g_path_get_dirname(path);
    return g_steal_pointer(&path);
}

void tp_connection_open(TpConnection *self, const char *project, const char *name)
{
    g_autofree char *old_project = self->project;
    g_autofree char *old_name = self->name;
    self->project = project ? project_folder(project) : NULL;
    self->name = g_strdup(name);
    forget_started_game(self, self->state == TP_CONNECTION_CONNECTING);
    g_clear_pointer(&self->about, json_node_unref);
    enter(self, TP_CONNECTION_CONNECTING, "");
    look_for_game(self, project ? 0 : LATECOMER_MS);
}

void tp_connection_hide_own_game(TpConnection *self)
{
    self->hides_game = true;
}

void tp_connection_retry(TpConnection *self)
{
    tp_connection_open(self, self->project, self->name);
}

void tp_connection_leave(TpConnection *self)
{
    forget_started_game(self, self->state == TP_CONNECTION_CONNECTING);
    enter(self, TP_CONNECTION_NO_GAME, "");
}

void tp_connection_close(TpConnection *self)
{
    forget_started_game(self, self->state == TP_CONNECTION_CONNECTING);
    self->reader = detach(self);
}

TpConnectionState tp_connection_state(TpConnection *self)
{
    return self->state;
}

const char *tp_connection_details(TpConnection *self)
{
    return self->details;
}

const char *tp_connection_project(TpConnection *self)
{
    return self->project;
}

bool tp_connection_started_game(TpConnection *self)
{
    return self->client && self->started;
}

const TpGameInfo *tp_connection_game(TpConnection *self)
{
    return self->client ? tp_client_game(self->client) : NULL;
}

TpReader *tp_connection_reader(TpConnection *self)
{
    return self->client ? self->reader : NULL;
}

const TpStatus *tp_connection_status(TpConnection *self)
{
    return &self->status;
}

bool tp_connection_responding(TpConnection *self)
{
    return self->responding;
}

GHashTable *tp_connection_offers(TpConnection *self)
{
    return self->offers;
}

static void finalize(GObject *object)
{
    TpConnection *self = TP_CONNECTION(object);
    tp_connection_close(self);
    g_clear_pointer(&self->reader, tp_reader_free);
    g_clear_pointer(&self->about, json_node_unref);
    g_hash_table_unref(self->calls);
    g_hash_table_unref(self->offers);
    g_free(self->details);
    g_free(self->project);
    g_free(self->name);
    g_free(self->game_name);
    G_OBJECT_CLASS(tp_connection_parent_class)->finalize(object);
}

static guint new_signal(const char *name)
{
    return g_signal_new(name, TP_TYPE_CONNECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                        G_TYPE_NONE, 0);
}

static void tp_connection_class_init(TpConnectionClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    state_signal = new_signal("state-changed");
    status_signal = new_signal("status-changed");
    world_signal = new_signal("world-changed");
    materials_signal = new_signal("materials-changed");
    about_signal = new_signal("about-changed");
    failed_signal = g_signal_new("failed", TP_TYPE_CONNECTION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void tp_connection_init(TpConnection *self)
{
    self->details = g_strdup("");
    self->responding = true;
    self->calls = g_hash_table_new_full(NULL, NULL, call_free, NULL);
    self->materials = gtk_string_list_new(NULL);
    self->offers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_object_unref);
    g_hash_table_insert(self->offers, "material", self->materials);
}

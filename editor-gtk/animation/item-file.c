#include "item-file.h"

#include "kit/fields/value-text.h"
#include "kit/questions.h"

struct _TpItemFile {
    GObject parent_instance;
    TpConnection *connection;
    TpFileBar *bar;
    const TpItemSchema *schema;
    TpItem *item;
    char *problem;
    GFileMonitor *monitor; /* of a file that cannot be read */

    bool is_stale, is_asked, is_held;
    unsigned unanswered;
    char *waiting_command; /* of a drag */
    JsonObject *waiting;
};

G_DEFINE_FINAL_TYPE(TpItemFile, tp_item_file, G_TYPE_OBJECT)

static guint loaded_signal;

static const char *noun_of(const TpItemSchema *schema)
{
    return schema == &tp_clip_schema ? "clip" : "animator";
}

static char *command_for(TpItemFile *self, const char *verb)
{
    return g_strjoin(".", noun_of(self->schema), verb, NULL);
}

TpFileBar *tp_item_file_bar(TpItemFile *self)
{
    return self->bar;
}

TpConnection *tp_item_file_connection(TpItemFile *self)
{
    return self->connection;
}

const char *tp_item_file_path(TpItemFile *self)
{
    return tp_file_bar_path(self->bar);
}

const void *tp_item_file_item(TpItemFile *self)
{
    return self->item;
}

const char *tp_item_file_problem(TpItemFile *self)
{
    return self->problem;
}

/* Loading */

void *tp_item_from_answer(JsonNode *answer, const TpItemSchema *schema)
{
    g_autoptr(TpDiagnostics) ignored = tp_diagnostics_new();
    JsonNode *json = tp_json_member(answer, noun_of(schema));
    return json ? tp_item_read(&(TpReading){ignored}, schema, json) : NULL;
}

static void reload(TpItemFile *self);

/* The game has no document of a file that cannot be read, and so does not say when it is mended. */
static void watch_if_unread(TpItemFile *self)
{
    g_clear_object(&self->monitor);
    const char *project = tp_connection_project(self->connection);
    if (self->item || !project || !tp_item_file_path(self))
        return;
    g_autoptr(GFile) file = g_file_new_build_filename(project, tp_item_file_path(self), NULL);
    self->monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, NULL);
    if (self->monitor)
        g_signal_connect_object(self->monitor, "changed", G_CALLBACK(reload), self,
                                G_CONNECT_SWAPPED);
}

static void set_item(TpItemFile *self, TpItem *item, const char *problem)
{
    TpItem *old = self->item;
    self->item = item;
    g_free(self->problem);
    self->problem = g_strdup(problem);
    watch_if_unread(self);
    g_signal_emit(self, loaded_signal, 0);
    tp_item_free(old);
}

static void load_if_due(TpItemFile *self);

static void on_got(void *owner, JsonNode *result, TpReply *reply)
{
    TpItemFile *self = owner;
    self->is_asked = false;
    self->is_stale |= self->is_held || self->unanswered > 0;
    const char *problem =
        reply->error ? reply->error->message
                     : tp_json_string(tp_array_item(tp_json_member(result, "problems"), 0));
    if (self->is_stale)
        load_if_due(self);
    else
        set_item(self, tp_item_from_answer(result, self->schema), problem);
}

static void load_if_due(TpItemFile *self)
{
    if (!self->is_stale || self->is_asked || self->is_held || self->unanswered > 0)
        return;
    self->is_stale = false;
    if (!tp_item_file_path(self) || !tp_connection_game(self->connection)) {
        set_item(self, NULL, NULL);
        return;
    }
    g_autofree char *command = command_for(self, "get");
    g_autoptr(JsonObject) arguments =
        tp_object("path", tp_node_text(tp_item_file_path(self)), NULL);
    self->is_asked = true;
    tp_connection_ask(self->connection, command, arguments, self, on_got);
}

static void reload(TpItemFile *self)
{
    self->is_stale = true;
    load_if_due(self);
}

void tp_item_file_hold(TpItemFile *self, bool held)
{
    self->is_held = held;
    load_if_due(self);
}

static void on_state_changed(TpItemFile *self)
{
    self->is_asked = self->is_held = false;
    self->unanswered = 0;
    g_clear_pointer(&self->waiting, json_object_unref);
    reload(self);
}

/* Editing */

static void send_waiting(TpItemFile *self);

static void on_edited(void *owner, JsonNode *result, TpReply *reply)
{
    TpItemFile *self = owner;
    self->unanswered -= self->unanswered > 0;
    send_waiting(self);
    reload(self);
}

static void send_waiting(TpItemFile *self)
{
    g_autoptr(JsonObject) arguments = g_steal_pointer(&self->waiting);
    if (!arguments || !tp_connection_game(self->connection))
        return;
    self->unanswered++;
    tp_connection_send(self->connection, self->waiting_command, arguments, self, on_edited);
}

void tp_item_file_send(TpItemFile *self, const char *command, JsonObject *arguments,
                       const char *merge)
{
    const char *waiting =
        self->waiting ? json_object_get_string_member_with_default(self->waiting, "merge", "") : "";
    if (g_strcmp0(merge, waiting) != 0)
        send_waiting(self);
    if (!tp_item_file_path(self)) {
        json_object_unref(arguments);
        return;
    }
    json_object_set_string_member(arguments, "path", tp_item_file_path(self));
    if (merge)
        json_object_set_string_member(arguments, "merge", merge);
    g_clear_pointer(&self->waiting, json_object_unref);
    g_free(self->waiting_command);
    self->waiting = arguments;
    self->waiting_command = g_strdup(command);
    if (!merge || self->unanswered == 0)
        send_waiting(self);
}

void tp_item_file_edit(TpItemFile *self, JsonArray *edits, const char *label, const char *merge)
{
    g_autoptr(TpBatch) list = edits;
    g_autofree char *command = command_for(self, "edit");
    if (json_array_get_length(list) > 0)
        tp_item_file_send(self, command,
                          tp_object("edits", json_node_init_array(json_node_alloc(), list), "label",
                                    tp_node_text(label), NULL),
                          merge);
}

JsonObject *tp_edits_add(JsonArray *edits, const char *verb, const char *member, JsonNode *node,
                         const char *place, ...)
{
    va_list values;
    va_start(values, place);
    g_autofree char *path = g_strdup_vprintf(place, values);
    va_end(values);
    JsonObject *edit = tp_object(verb, tp_node_text(path), member, node, NULL);
    json_array_add_object_element(edits, edit);
    return edit;
}

JsonNode *tp_node_member(const char *name, JsonNode *value)
{
    return tp_node_object(tp_object(name, value, NULL));
}

JsonNode *tp_item_values(const void *item)
{
    g_autoptr(GString) text = g_string_new("{");
    tp_fields_write(NULL, ((const TpItem *)item)->schema->type, item, NULL, text);
    return tp_json_from_text(g_string_append_c(text, '}')->str, -1, NULL);
}

/* Creating */

static void on_created(void *owner, JsonNode *result, TpReply *reply)
{
    if (result)
        tp_file_bar_set_path(TP_ITEM_FILE(owner)->bar, tp_answer_text(result, "path"));
}

static void on_path_typed(void *owner, const char *typed, const char *id)
{
    TpItemFile *self = owner;
    g_autofree char *path =
        g_strconcat(typed, g_str_has_suffix(typed, ".json") ? "" : ".json", NULL);
    g_autofree char *command = command_for(self, "new");
    g_autoptr(JsonObject) arguments =
        tp_object("path", tp_node_text(path), "id", tp_node_text(id), NULL);
    tp_connection_send(self->connection, command, arguments, self, on_created);
}

void tp_item_file_create(TpItemFile *self, const char *stem, const char *id)
{
    const char *project = tp_connection_project(self->connection);
    const char *noun = noun_of(self->schema);
    g_autofree char *name = g_strdelimit(g_utf8_strdown(stem ?: noun, -1), " /\\.", '-');
    g_autofree char *path = g_strdup_printf("%ss/%s.json", noun, name);
    for (unsigned count = 2; project; count++) {
        g_autofree char *file = g_build_filename(project, path, NULL);
        if (!g_file_test(file, G_FILE_TEST_EXISTS))
            break;
        g_free(path);
        path = g_strdup_printf("%ss/%s-%u.json", noun, name, count);
    }
    TpQuestion question = {self->schema == &tp_clip_schema ? "New Clip" : "New Animator",
                           id ? "The selected entity gets it." : "No entity has it yet.",
                           .subject = id,
                           .answers = {{"create", "C_reate", ADW_RESPONSE_SUGGESTED}}};
    tp_ask_for_text(GTK_WIDGET(self->bar), &question, path, self, on_path_typed);
}

static void finalize(GObject *object)
{
    TpItemFile *self = TP_ITEM_FILE(object);
    g_object_unref(self->bar);
    g_object_unref(self->connection);
    g_clear_pointer(&self->waiting, json_object_unref);
    g_clear_object(&self->monitor);
    g_free(self->waiting_command);
    g_free(self->problem);
    tp_item_free(self->item);
    G_OBJECT_CLASS(tp_item_file_parent_class)->finalize(object);
}

static void tp_item_file_class_init(TpItemFileClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    loaded_signal = g_signal_new("loaded", TP_TYPE_ITEM_FILE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void tp_item_file_init(TpItemFile *self)
{
}

TpItemFile *tp_item_file_new(TpConnection *connection, GtkWidget *panel, const TpItemSchema *schema)
{
    TpItemFile *self = g_object_new(TP_TYPE_ITEM_FILE, NULL);
    self->connection = g_object_ref(connection);
    self->schema = schema;
    self->bar = g_object_ref_sink(tp_file_bar_new(connection, panel, noun_of(schema)));
    g_signal_connect_object(connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->bar, "changed", G_CALLBACK(reload), self, G_CONNECT_SWAPPED);
    return self;
}

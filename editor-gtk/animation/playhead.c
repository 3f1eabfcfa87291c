#include "playhead.h"

#define FRAME_MS 16

struct _TpPlayhead {
    GObject parent_instance;
    TpItemFile *file;
    TpConnection *connection;
    TpPlayheadState state;
    char *id;
    char *path; /* that was last previewed */

    /* One preview at a time is on its way, so that a slow game skips moments. */
    bool is_sending, is_due;

    guint timer;
    int64_t last_us;
    bool runs_back;
};

G_DEFINE_FINAL_TYPE(TpPlayhead, tp_playhead, G_TYPE_OBJECT)

static guint changed_signal;

TpPlayheadState tp_playhead_state(TpPlayhead *self)
{
    return self->state;
}

bool tp_playhead_can_show(TpPlayhead *self)
{
    return self->id && tp_item_file_path(self->file) && tp_item_file_item(self->file) &&
           tp_connection_game(self->connection) &&
           tp_connection_status(self->connection)->mode == TP_MODE_EDIT;
}

static void hide(TpPlayhead *self)
{
    tp_playhead_set(self, (TpPlayheadState){self->state.time});
}

static void send_preview(TpPlayhead *self);

static void on_previewed(void *owner, JsonNode *result, TpReply *reply)
{
    TpPlayhead *self = owner;
    self->is_sending = false;
    if (self->is_due)
        send_preview(self);
    else if (!result)
        hide(self);
}

static void send_preview(TpPlayhead *self)
{
    self->is_due = self->is_sending;
    if (self->is_sending || !tp_connection_game(self->connection))
        return;
    g_autoptr(JsonObject) arguments = json_object_new();
    if (self->state.shows) {
        g_free(self->path);
        self->path = g_strdup(tp_item_file_path(self->file));
        json_object_set_string_member(arguments, "path", self->path);
        json_object_set_string_member(arguments, "id", self->id);
        json_object_set_double_member(arguments, "time", self->state.time);
        json_object_set_boolean_member(arguments, "record", self->state.records);
        json_object_set_boolean_member(arguments, "tied", TRUE);
    }
    self->is_sending = true;
    tp_connection_ask(self->connection, "clip.preview", arguments, self, on_previewed);
}

static gboolean advance(void *data)
{
    TpPlayhead *self = data;
    const TpClip *clip = tp_item_file_item(self->file);
    TpPlayheadState next = self->state;
    double length = tp_clip_length(clip);
    int64_t now_us = g_get_monotonic_time();
    double into = (self->runs_back ? length - next.time : next.time) +
                  (double)(now_us - self->last_us) / G_USEC_PER_SEC;
    self->last_us = now_us;
    if (into >= length) {
        next.plays = clip->mode != TP_CLIP_ONCE;
        into = next.plays ? fmod(into, length) : length;
        self->runs_back ^= clip->mode == TP_CLIP_PING_PONG;
    }
    next.time = fmax(self->runs_back ? length - into : into, 0);
    tp_playhead_set(self, next);
    return G_SOURCE_CONTINUE;
}

/* From the start, if the playhead is at the end. */
static void start_playing(TpPlayhead *self, const TpClip *clip)
{
    double length = tp_clip_length(clip);
    double *time = &self->state.time;
    self->runs_back = clip->reversed;
    if (clip->reversed ? *time <= 0 || *time > length : *time >= length)
        *time = clip->reversed ? length : 0;
    self->last_us = g_get_monotonic_time();
    self->timer = g_timeout_add(FRAME_MS, advance, self);
}

void tp_playhead_set(TpPlayhead *self, TpPlayheadState state)
{
    const TpClip *clip = tp_item_file_item(self->file);
    bool showed = self->state.shows;
    state.shows &= tp_playhead_can_show(self);
    state.records &= state.shows;
    state.plays &= clip != NULL;
    if (self->state.plays && !state.plays)
        state.time = round(state.time * 1000) / 1000;
    self->state = state;
    if (!state.plays)
        g_clear_handle_id(&self->timer, g_source_remove);
    else if (!self->timer)
        start_playing(self, clip);
    if (showed || state.shows)
        send_preview(self);
    g_signal_emit(self, changed_signal, 0);
}

void tp_playhead_set_entity(TpPlayhead *self, const char *id)
{
    if (g_strcmp0(id, self->id) == 0)
        return;
    g_free(self->id);
    self->id = g_strdup(id);
    hide(self);
}

static void on_loaded(TpPlayhead *self)
{
    if (!tp_item_file_item(self->file))
        tp_playhead_set(self, (TpPlayheadState){0});
    else if (self->state.shows && g_strcmp0(self->path, tp_item_file_path(self->file)) != 0)
        tp_playhead_set(self, (TpPlayheadState){.shows = true, .plays = self->state.plays});
    else
        g_signal_emit(self, changed_signal, 0);
}

/* The game ends a preview when play starts, or when its entity or its scene goes. */
static void on_about_changed(TpPlayhead *self)
{
    if (self->state.shows && !self->is_sending &&
        !tp_json_member(tp_connection_about(self->connection), "preview"))
        hide(self);
    else
        g_signal_emit(self, changed_signal, 0);
}

static void on_state_changed(TpPlayhead *self)
{
    self->is_sending = self->state.shows = false;
    hide(self);
}

static void finalize(GObject *object)
{
    TpPlayhead *self = TP_PLAYHEAD(object);
    g_clear_handle_id(&self->timer, g_source_remove);
    g_object_unref(self->file);
    g_free(self->id);
    g_free(self->path);
    G_OBJECT_CLASS(tp_playhead_parent_class)->finalize(object);
}

static void tp_playhead_class_init(TpPlayheadClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", TP_TYPE_PLAYHEAD, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void tp_playhead_init(TpPlayhead *self)
{
}

TpPlayhead *tp_playhead_new(TpItemFile *file)
{
    TpPlayhead *self = g_object_new(TP_TYPE_PLAYHEAD, NULL);
    self->file = g_object_ref(file);
    self->connection = tp_item_file_connection(file);
    g_signal_connect_object(file, "loaded", G_CALLBACK(on_loaded), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->connection, "about-changed", G_CALLBACK(on_about_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->connection, "state-changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
    return self;
}

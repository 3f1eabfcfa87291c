#include "survey3d.h"

#include "entity-icons.h"
#include "kit/fields/value-text.h"
#include "kit/nodes.h"
#include "viewport/survey.h"

#include <tephra/fields.h>

#define PAUSE_IN_PLAY_MS 250

struct _TpSurvey3D {
    GObject parent_instance;
    TpContext *context;
    TpSurveyed3D surveyed;
    TpSurveyQuestion question;
    JsonNode *answer; /* the last one; may be NULL */
    bool asking;
    bool outdated; /* something changed since the question went */
    guint pause;
};

G_DEFINE_FINAL_TYPE(TpSurvey3D, tp_survey3d, G_TYPE_OBJECT)

static guint changed_signal;

const TpSurveyed3D *tp_survey3d_get(TpSurvey3D *self)
{
    return &self->surveyed;
}

/* Places */

static void clear_sighting(void *sighting)
{
    g_free(((TpSighting *)sighting)->id);
}

static GArray *new_sightings(void)
{
    GArray *array = g_array_new(FALSE, FALSE, sizeof(TpSighting));
    g_array_set_clear_func(array, clear_sighting);
    return array;
}

static void add_sighting(GArray *sightings, const char *id, TpSighting sighting)
{
    sighting.id = g_strdup(id);
    g_array_append_val(sightings, sighting);
}

static const TpKnownEntity *find(TpSurvey3D *self, const char *id)
{
    return tp_entity_model_find(tp_context_entities(self->context), id);
}

/* Returns false, and changes nothing, while the game is writing. */
static bool locate(TpSurvey3D *self, GArray *sightings)
{
    TpReader *reader = tp_connection_reader(tp_context_connection(self->context));
    g_autofree TpEntity *entities = g_new(TpEntity, sightings->len);
    g_autofree TpPlace3D *places = g_new0(TpPlace3D, sightings->len);
    for (unsigned i = 0; i < sightings->len; i++) {
        const TpKnownEntity *known = find(self, g_array_index(sightings, TpSighting, i).id);
        entities[i] = known ? known->entity : 0;
    }
    if (reader && sightings->len > 0 &&
        tp_reader_places3d(reader, tp_context_world(self->context), entities, sightings->len,
                           places) == TP_READ_BUSY)
        return false;
    for (unsigned i = 0; i < sightings->len; i++)
        g_array_index(sightings, TpSighting, i).place = places[i];
    return true;
}

/* Takes the array, and leaves in it those that have a Transform3D. */
static GArray *keep_placed(TpSurvey3D *self, GArray *sightings)
{
    g_autoptr(GArray) all = sightings;
    if (!locate(self, all))
        return NULL;
    GArray *placed = new_sightings();
    for (unsigned i = 0; i < all->len; i++) {
        const TpSighting *each = &g_array_index(all, TpSighting, i);
        if (each->place.has_transform)
            add_sighting(placed, each->id, *each);
    }
    return placed;
}

/* Of the last `most` that are selected. */
static GArray *read_selected(TpSurvey3D *self, unsigned most, bool only_tops)
{
    g_autoptr(GPtrArray) entities = tp_selected_entities(self->context, most, only_tops);
    GArray *selected = new_sightings();
    for (unsigned i = 0; i < entities->len; i++) {
        const TpKnownEntity *known = entities->pdata[i];
        add_sighting(selected, known->id,
                     (TpSighting){.is_top = tp_context_is_top(self->context, known)});
    }
    return keep_placed(self, selected);
}

GArray *tp_survey3d_read_tops(TpSurvey3D *self)
{
    return read_selected(self, G_MAXUINT, true);
}

GArray *tp_survey3d_read_all(TpSurvey3D *self)
{
    uint32_t count;
    const TpKnownEntity *slots = tp_entity_model_slots(tp_context_entities(self->context), &count);
    GArray *all = new_sightings();
    for (uint32_t i = 0; i < count; i++) {
        if (slots[i].entity)
            add_sighting(all, slots[i].id, (TpSighting){0});
    }
    return keep_placed(self, all);
}

void tp_survey3d_read_places(TpSurvey3D *self)
{
    GArray *selected = read_selected(self, TP_MAX_OUTLINES, false);
    if (!selected)
        return;
    g_array_unref(self->surveyed.selected);
    self->surveyed.selected = selected;
    locate(self, self->surveyed.wires);
    locate(self, self->surveyed.markers);
    g_signal_emit(self, changed_signal, 0);
}

/* Asking the game */

static void take_answer(TpSurvey3D *self, JsonNode *answer)
{
    g_clear_pointer(&self->answer, json_node_unref);
    self->answer = answer ? json_node_ref(answer) : NULL;
    g_array_set_size(self->surveyed.wires, 0);
    g_array_set_size(self->surveyed.markers, 0);

    g_autoptr(TpDiagnostics) diagnostics = tp_diagnostics_new();
    JsonNode *wires = tp_json_member(answer, "wires");
    for (unsigned i = 0; i < tp_array_length(wires); i++) {
        TpSighting sighting = {0};
        JsonNode *wire = tp_array_item(wires, i);
        if (tp_fields_read(&(TpReading){diagnostics}, TP_TYPE(TpWire), wire, &sighting.wire, "id",
                           NULL))
            add_sighting(self->surveyed.wires, tp_answer_text(wire, "id"), sighting);
    }
    g_auto(GStrv) markers = tp_texts_from_json(tp_json_member(answer, "markers"));
    for (char **id = markers; *id; id++)
        add_sighting(self->surveyed.markers, *id, (TpSighting){0});
    tp_survey3d_read_places(self);
}

static void update_icons(TpSurvey3D *self)
{
    for (unsigned i = 0; i < self->surveyed.markers->len; i++) {
        TpSighting *marker = &g_array_index(self->surveyed.markers, TpSighting, i);
        const char *icon = tp_entity_icon(self->context, find(self, marker->id));
        if (icon && icon != marker->icon) {
            marker->icon = icon;
            g_signal_emit(self, changed_signal, 0);
        }
    }
}

static void ask(TpSurvey3D *self);

static void go_on(void *data)
{
    TpSurvey3D *self = data;
    self->pause = 0;
    self->asking = false;
    if (self->outdated)
        ask(self);
}

static void on_answered(void *owner, JsonNode *result, TpReply *reply)
{
    TpSurvey3D *self = owner;
    if (result && !(self->answer && json_node_equal(self->answer, result)))
        take_answer(self, result);
    update_icons(self);
    g_clear_handle_id(&self->pause, g_source_remove);
    if (tp_connection_status(tp_context_connection(self->context))->mode == TP_MODE_PLAYING)
        self->pause = g_timeout_add_once(PAUSE_IN_PLAY_MS, go_on, self);
    else
        go_on(self);
}

static void ask(TpSurvey3D *self)
{
    TpConnection *connection = tp_context_connection(self->context);
    self->outdated = self->asking;
    if (self->asking || !tp_connection_game(connection))
        return;
    g_autoptr(JsonObject) arguments = tp_object("ids", tp_outlined_ids(self->context), "around",
                                                tp_node_vector3(self->question.around), NULL);
    json_object_set_boolean_member(arguments, "markers", self->question.markers);
    json_object_set_boolean_member(arguments, "colliders", self->question.colliders);
    self->asking = true;
    tp_connection_ask(connection, "scene.survey3d", arguments, self, on_answered);
}

void tp_survey3d_refresh(TpSurvey3D *self, TpSurveyQuestion question)
{
    self->question = question;
    ask(self);
}

static void on_state_changed(TpSurvey3D *self)
{
    self->asking = false;
    take_answer(self, NULL);
}

static void finalize(GObject *object)
{
    TpSurvey3D *self = TP_SURVEY3D(object);
    g_clear_handle_id(&self->pause, g_source_remove);
    g_object_unref(self->context);
    g_array_unref(self->surveyed.selected);
    g_array_unref(self->surveyed.wires);
    g_array_unref(self->surveyed.markers);
    g_clear_pointer(&self->answer, json_node_unref);
    G_OBJECT_CLASS(tp_survey3d_parent_class)->finalize(object);
}

static void tp_survey3d_class_init(TpSurvey3DClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", TP_TYPE_SURVEY3D, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 0);
}

static void tp_survey3d_init(TpSurvey3D *self)
{
    self->surveyed = (TpSurveyed3D){new_sightings(), new_sightings(), new_sightings()};
}

TpSurvey3D *tp_survey3d_new(TpContext *context)
{
    TpSurvey3D *self = g_object_new(TP_TYPE_SURVEY3D, NULL);
    self->context = g_object_ref(context);
    g_signal_connect_object(tp_context_connection(context), "state-changed",
                            G_CALLBACK(on_state_changed), self, G_CONNECT_SWAPPED);
    return self;
}

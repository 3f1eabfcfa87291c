#include "survey.h"

#include "entity-icons.h"
#include "kit/fields/value-text.h"
#include "kit/nodes.h"

#include <string.h>

struct _TpSurvey {
    GObject parent_instance;
    TpContext *context;
    TpSurveyed surveyed;
    JsonNode *answer; /* the last one; may be NULL */
    TpRect area;
    bool asking;
    bool outdated; /* something changed since the question went */
};

G_DEFINE_FINAL_TYPE(TpSurvey, tp_survey, G_TYPE_OBJECT)

static guint changed_signal;

const TpSurveyed *tp_survey_get(TpSurvey *self)
{
    return &self->surveyed;
}

void tp_outline_corners(const TpOutline *outline, TpVec2 corners[4])
{
    Transform place = tp_place_in_world(&outline->place);
    TpRect box = outline->bounds;
    for (unsigned i = 0; i < 4; i++)
        corners[i] = tp_transform_point(&place, (TpVec2){box.x + (i == 1 || i == 2) * box.width,
                                                         box.y + (i >= 2) * box.height});
}

/* Places */

/* Outlines and markers both start with their id. */
static void free_id(void *element)
{
    g_free(*(char **)element);
}

static GArray *new_array(size_t element_size)
{
    GArray *array = g_array_new(FALSE, FALSE, element_size);
    g_array_set_clear_func(array, free_id);
    return array;
}

static GArray *read_outlines(TpSurvey *self, GPtrArray *known)
{
    TpReader *reader = tp_connection_reader(tp_context_connection(self->context));
    g_autofree TpEntity *entities = g_new(TpEntity, known->len);
    g_autofree TpPlace *places = g_new0(TpPlace, known->len);
    for (unsigned i = 0; i < known->len; i++)
        entities[i] = ((const TpKnownEntity *)known->pdata[i])->entity;
    if (reader && known->len > 0 &&
        tp_reader_places(reader, tp_context_world(self->context), entities, known->len, places) ==
            TP_READ_BUSY)
        return NULL;

    GArray *outlines = new_array(sizeof(TpOutline));
    JsonNode *all = tp_json_member(self->answer, "outlines");
    for (unsigned i = 0; i < known->len; i++) {
        const TpKnownEntity *entity = known->pdata[i];
        JsonNode *told = all ? json_object_get_member(json_node_get_object(all), entity->id) : NULL;
        JsonNode *bounds = tp_json_member(told, "bounds");
        if (!places[i].alive || !(places[i].has_transform || bounds))
            continue;
        TpOutline outline = {g_strdup(entity->id), places[i],
                             tp_context_is_top(self->context, entity), bounds != NULL,
                             tp_rect_from_json(bounds)};
        TpVec2 shift = tp_vector_from_json(tp_json_member(told, "shift"));
        outline.place.parent.position.x += shift.x;
        outline.place.parent.position.y += shift.y;
        g_array_append_val(outlines, outline);
    }
    return outlines;
}

GPtrArray *tp_selected_entities(TpContext *context, unsigned most, bool only_tops)
{
    TpSelection *selection = tp_context_selection(context);
    unsigned count = tp_selection_count(selection);
    GPtrArray *entities = g_ptr_array_new();
    for (unsigned i = count - MIN(count, most); i < count; i++) {
        const TpKnownEntity *known =
            tp_entity_model_find(tp_context_entities(context), tp_selection_ids(selection)[i]);
        if (known && (!only_tops || tp_context_is_top(context, known)))
            g_ptr_array_add(entities, (TpKnownEntity *)known);
    }
    return entities;
}

JsonNode *tp_outlined_ids(TpContext *context)
{
    TpSelection *selection = tp_context_selection(context);
    unsigned count = tp_selection_count(selection);
    return tp_node_texts(tp_selection_ids(selection) + (count - MIN(count, TP_MAX_OUTLINES)));
}

GArray *tp_survey_read_tops(TpSurvey *self)
{
    g_autoptr(GPtrArray) known = tp_selected_entities(self->context, G_MAXUINT, true);
    return read_outlines(self, known);
}

static bool same_outlines(GArray *a, GArray *b)
{
    bool same = a->len == b->len;
    for (unsigned i = 0; same && i < a->len; i++) {
        const TpOutline *first = &g_array_index(a, TpOutline, i);
        const TpOutline *second = &g_array_index(b, TpOutline, i);
        Transform places[] = {tp_place_in_world(&first->place), tp_place_in_world(&second->place)};
        same = g_str_equal(first->id, second->id) &&
               tp_distance(places[0].position, places[1].position) == 0 &&
               tp_distance(places[0].scale, places[1].scale) == 0 &&
               places[0].rotation == places[1].rotation;
    }
    return same;
}

void tp_survey_read_places(TpSurvey *self)
{
    g_autoptr(GPtrArray) known = tp_selected_entities(self->context, TP_MAX_OUTLINES, false);
    GArray *outlines = read_outlines(self, known);
    if (!outlines)
        return;
    g_autoptr(GArray) old = self->surveyed.outlines;
    self->surveyed.outlines = outlines;
    if (!same_outlines(old, outlines))
        g_signal_emit(self, changed_signal, 0);
}

/* Asking the game */

static void take_answer(TpSurvey *self, JsonNode *answer)
{
    g_clear_pointer(&self->answer, json_node_unref);
    self->answer = answer ? json_node_ref(answer) : NULL;
    TpSurveyed *surveyed = &self->surveyed;
    TpVec2 sand = tp_vector_from_json(tp_json_member(answer, "sand"));
    surveyed->answered = answer != NULL;
    surveyed->sand = (TpIVec2){(int32_t)sand.x, (int32_t)sand.y};
    surveyed->camera = tp_rect_from_json(tp_json_member(answer, "camera"));
    surveyed->rigid = g_strcmp0(tp_json_string(tp_json_member(answer, "physics")), "rigid") == 0;

    g_array_set_size(surveyed->markers, 0);
    JsonNode *markers = tp_json_member(answer, "markers");
    for (unsigned i = 0; i < tp_array_length(markers); i++) {
        const char *id = tp_json_string(tp_json_member(tp_array_item(markers, i), "id"));
        TpMarker marker = {g_strdup(id), tp_vector_from_json(tp_json_member(
                                             tp_array_item(markers, i), "position"))};
        g_array_append_val(surveyed->markers, marker);
    }
    tp_survey_read_places(self);
    g_signal_emit(self, changed_signal, 0);
}

static void update_icons(TpSurvey *self)
{
    for (unsigned i = 0; i < self->surveyed.markers->len; i++) {
        TpMarker *marker = &g_array_index(self->surveyed.markers, TpMarker, i);
        const char *icon = tp_entity_icon(
            self->context, tp_entity_model_find(tp_context_entities(self->context), marker->id));
        if (icon && icon != marker->icon) {
            marker->icon = icon;
            g_signal_emit(self, changed_signal, 0);
        }
    }
}

static void ask(TpSurvey *self);

static void on_answered(void *owner, JsonNode *result, TpReply *reply)
{
    TpSurvey *self = owner;
    self->asking = false;
    if (result && !(self->answer && json_node_equal(self->answer, result)))
        take_answer(self, result);
    update_icons(self);
    if (self->outdated)
        ask(self);
}

static void ask(TpSurvey *self)
{
    TpConnection *connection = tp_context_connection(self->context);
    self->outdated = self->asking;
    if (self->asking || !tp_connection_game(connection))
        return;
    bool playing = tp_connection_status(connection)->mode == TP_MODE_PLAYING;
    g_autoptr(JsonObject) arguments = tp_object("ids", tp_outlined_ids(self->context), "area",
                                                playing ? NULL : tp_node_rect(self->area), NULL);
    self->asking = true;
    tp_connection_ask(connection, "scene.survey", arguments, self, on_answered);
}

void tp_survey_refresh(TpSurvey *self, TpRect area)
{
    self->area = area;
    ask(self);
}

static void on_state_changed(TpSurvey *self)
{
    self->asking = false;
    take_answer(self, NULL);
}

static void finalize(GObject *object)
{
    TpSurvey *self = TP_SURVEY(object);
    g_object_unref(self->context);
    g_array_unref(self->surveyed.outlines);
    g_array_unref(self->surveyed.markers);
    g_clear_pointer(&self->answer, json_node_unref);
    G_OBJECT_CLASS(tp_survey_parent_class)->finalize(object);
}

static void tp_survey_class_init(TpSurveyClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
    changed_signal = g_signal_new("changed", TP_TYPE_SURVEY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
}

static void tp_survey_init(TpSurvey *self)
{
    self->surveyed.outlines = new_array(sizeof(TpOutline));
    self->surveyed.markers = new_array(sizeof(TpMarker));
}

TpSurvey *tp_survey_new(TpContext *context)
{
    TpSurvey *self = g_object_new(TP_TYPE_SURVEY, NULL);
    self->context = g_object_ref(context);
    g_signal_connect_object(tp_context_connection(context), "state-changed",
                            G_CALLBACK(on_state_changed), self, G_CONNECT_SWAPPED);
    return self;
}

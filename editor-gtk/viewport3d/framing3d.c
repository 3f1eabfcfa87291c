#include "framing3d.h"

#include "kit/nodes.h"

#define POINT_RADIUS 2.5f /* metres that are framed round what has no size */

struct _TpFraming3D {
    GObject parent_instance;
    TpContext *context;
    TpPilot *pilot;
    TpSurvey3D *survey;

    unsigned unmeasured; /* questions about what is being framed that are on their way */
    graphene_box_t framed;

    char *scene;  /* with its project; NULL at first */
    char *prefab; /* "" if none is open */
    bool can_return;
    bool scene_was_3d; /* these two, when the prefab was opened */
    TpOrbit in_scene;
};

G_DEFINE_FINAL_TYPE(TpFraming3D, tp_framing3d, G_TYPE_OBJECT)

static TpConnection *connection_of(TpFraming3D *self)
{
    return tp_context_connection(self->context);
}

static void take_in(TpFraming3D *self, TpVec3 point)
{
    graphene_box_expand(&self->framed, &GRAPHENE_POINT3D_INIT(point.x, point.y, point.z),
                        &self->framed);
}

static void on_measured(void *owner, JsonNode *result, TpReply *reply)
{
    TpFraming3D *self = owner;
    if (tp_json_member(result, "min")) {
        take_in(self, tp_vector3_from_json(tp_json_member(result, "min")));
        take_in(self, tp_vector3_from_json(tp_json_member(result, "max")));
    }
    if (--self->unmeasured > 0)
        return;
    graphene_point3d_t low, high;
    graphene_box_get_min(&self->framed, &low);
    graphene_box_get_max(&self->framed, &high);
    if (low.x > high.x)
        low = high = (graphene_point3d_t){0};
    float radius = graphene_point3d_distance(&low, &high, NULL) / 2;
    tp_orbit_frame(tp_pilot_orbit(self->pilot), tp_pilot_size(self->pilot),
                   (TpVec3){(low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2},
                   radius > 0 ? radius : POINT_RADIUS);
    tp_pilot_steer(self->pilot);
}

/* `id` may be NULL, for the whole scene. */
static void measure(TpFraming3D *self, const char *id)
{
    g_autoptr(JsonObject) arguments = tp_object("id", tp_node_text(id), NULL);
    self->unmeasured++;
    tp_connection_ask(connection_of(self), "entity.bounds3d", arguments, self, on_measured);
}

static void frame(TpFraming3D *self, const GArray *sightings)
{
    if (!tp_connection_game(connection_of(self)))
        return;
    graphene_box_init_from_box(&self->framed, graphene_box_empty());
    for (unsigned i = 0; sightings && i < sightings->len; i++) {
        take_in(self, g_array_index(sightings, TpSighting, i).place.world.position);
        measure(self, g_array_index(sightings, TpSighting, i).id);
    }
    if (!sightings || sightings->len == 0)
        measure(self, NULL);
}

static void frame_selection(TpFraming3D *self)
{
    if (!tp_context_is_3d(self->context))
        return;
    tp_survey3d_read_places(self->survey);
    frame(self, tp_survey3d_get(self->survey)->selected);
}

static void on_home_known(void *owner, JsonNode *result, TpReply *reply)
{
    TpFraming3D *self = owner;
    TpOrbit *orbit = tp_pilot_orbit(self->pilot);
    bool is_parallel = orbit->is_parallel;
    JsonNode *camera = tp_json_member(result, "camera");
    if (camera)
        tp_orbit_adopt(orbit, tp_vector3_from_json(tp_json_member(camera, "position")),
                       tp_rotation_from_json(tp_json_member(camera, "rotation")));
    else
        *orbit = TP_FIRST_ORBIT;
    orbit->is_parallel = is_parallel;
    tp_pilot_steer(self->pilot);
    if (!camera && tp_answer_is_true(result, "is3d"))
        frame(self, NULL);
}

void tp_framing3d_go_home(TpFraming3D *self)
{
    tp_connection_ask(connection_of(self), "scene.survey3d", NULL, self, on_home_known);
}

static void on_document_known(void *owner, JsonNode *result, TpReply *reply)
{
    TpFraming3D *self = owner;
    if (!result)
        return;
    on_home_known(owner, result, reply);
    tp_context_set_3d(self->context, tp_answer_is_true(result, "is3d"));
}

static void on_about_changed(TpFraming3D *self)
{
    JsonNode *about = tp_connection_about(connection_of(self));
    g_autofree char *scene = self->scene;
    g_autofree char *prefab = self->prefab;
    self->scene = g_build_filename(tp_connection_project(connection_of(self)) ?: "",
                                   tp_answer_text(about, "scene"), NULL);
    self->prefab = g_strdup(tp_answer_text(about, "prefab"));
    bool same_scene = g_strcmp0(scene, self->scene) == 0;
    if (same_scene && g_str_equal(prefab, self->prefab))
        return;

    TpOrbit *orbit = tp_pilot_orbit(self->pilot);
    if (same_scene && !*prefab) {
        self->in_scene = *orbit;
        self->scene_was_3d = tp_context_is_3d(self->context);
    }
    self->can_return = same_scene && (self->can_return || !*prefab);
    if (self->can_return && !*self->prefab) {
        self->in_scene.is_parallel = orbit->is_parallel;
        *orbit = self->in_scene;
        tp_pilot_steer(self->pilot);
        tp_context_set_3d(self->context, self->scene_was_3d);
    } else {
        tp_connection_ask(connection_of(self), "scene.survey3d", NULL, self, on_document_known);
    }
}

static void finalize(GObject *object)
{
    g_free(TP_FRAMING3D(object)->scene);
    g_free(TP_FRAMING3D(object)->prefab);
    G_OBJECT_CLASS(tp_framing3d_parent_class)->finalize(object);
}

static void tp_framing3d_class_init(TpFraming3DClass *class)
{
    G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tp_framing3d_init(TpFraming3D *self)
{
}

TpFraming3D *tp_framing3d_new(TpContext *context, TpPilot *pilot, TpSurvey3D *survey)
{
    TpFraming3D *self = g_object_new(TP_TYPE_FRAMING3D, NULL);
    self->context = context;
    self->pilot = pilot;
    self->survey = survey;
    g_signal_connect_object(context, "framing-wanted", G_CALLBACK(frame_selection), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(connection_of(self), "about-changed", G_CALLBACK(on_about_changed),
                            self, G_CONNECT_SWAPPED);
    if (tp_connection_about(connection_of(self)))
        on_about_changed(self);
    return self;
}

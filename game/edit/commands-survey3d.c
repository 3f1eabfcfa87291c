/* What a 3D viewport needs to know beside the picture. It says what there is to draw, in each
 * entity's own space; the tool reads the places from the arena, in step with its pictures. */
#include "edit/handlers.h"
#include "physics/3d/overlays.h"
#include "render/meshes/survey.h"

#include <tephra/fields.h>
#include <tephra/transform.h>

#define MAX_LISTED 256 /* markers, and colliders besides the selection's */
#define FRUSTUM_LENGTH 1.5f

typedef struct {
    TpVec3 around;
    bool markers, colliders;
} Survey3DArguments;

TP_SETTINGS(Survey3DArguments,
            TP_FIELD(around, .help = "Of too many, those nearest to this point are listed"),
            TP_FIELD(markers, .help = "true lists cameras, lights and others that draw nothing"),
            TP_FIELD(colliders, .help = "true outlines colliders that are not among `ids` too"));

static uint32_t count_with(TpWorld *world, TpTypeId type)
{
    uint32_t count = 0;
    for (TpRows rows = tp_query(world, .with = {type}); tp_rows_next(&rows);)
        count += rows.count;
    return count;
}

static bool is_3d(const TpStage *stage)
{
    return tp_find_type(stage->world, TP_ID(Camera3D)) ||
           count_with(stage->world, TP_ID(Transform3D)) >
               count_with(stage->world, TP_ID(Transform)) + (stage->sand != NULL);
}

typedef struct {
    TpEntity entity;
    float distance;
} Near;

static int compare_distances(const void *first, const void *second)
{
    const Near *a = first, *b = second;
    return (a->distance > b->distance) - (a->distance < b->distance);
}

/* Near: those that match, and that `wanted` accepts if it is given. */
static GArray *list_nearest(TpWorld *world, TpTerms terms, TpVec3 around,
                            bool (*wanted)(const TpWorld *world, TpEntity entity))
{
    GArray *all = g_array_new(false, false, sizeof(Near));
    for (TpRows rows = tp_query_terms(world, &terms); tp_rows_next(&rows);) {
        for (uint32_t i = 0; i < rows.count; i++) {
            TpEntity entity = tp_rows_entity(&rows, i);
            if (wanted && !wanted(world, entity))
                continue;
            TpVec3 way = tp_vec3_subtract(tp_world_transform3d(world, entity).position, around);
            Near near = {entity, tp_vec3_dot(way, way)};
            if (isfinite(near.distance))
                g_array_append_val(all, near);
        }
    }
    if (all->len > MAX_LISTED)
        g_array_sort(all, compare_distances);
    return g_array_set_size(all, MIN(all->len, MAX_LISTED));
}

/* A model's bones and a group's root draw nothing either, and would only crowd the view. */
static bool needs_marker(const TpWorld *world, TpEntity entity)
{
    return tp_has(world, entity, Camera3D) || tp_has(world, entity, Sun) ||
           tp_has(world, entity, PointLight) || tp_has(world, entity, Collider3D) ||
           !(tp_parent(world, entity) || tp_first_child(world, entity));
}

static void separate(GString *out)
{
    if (out->str[out->len - 1] != '[')
        g_string_append(out, ", ");
}

static void write_wire(const TpCall *call, TpEntity entity, TpWire wire)
{
    TpIdBuffer buffer;
    separate(call->result);
    tp_json_write_string(g_string_append(call->result, "{\"id\": "),
                         tp_id(call->stage->world, entity, buffer));
    tp_fields_write(NULL, TP_TYPE(TpWire), &wire, NULL, call->result);
    g_string_append_c(call->result, '}');
}

static void write_collider(const TpCall *call, TpEntity entity)
{
    TpWire wire;
    if (tp_collider3d_wire(call->game->database, call->stage->world, entity, &wire))
        write_wire(call, entity, wire);
}

static TpWire wire_of_camera(const Camera3D *given, TpIVec2 window)
{
    TpCamera3D camera = tp_camera3d_clamp((TpCamera3D){.fov = given->fov, .height = given->height});
    float height = camera.height ?: 2 * FRUSTUM_LENGTH * tanf(camera.fov * (float)(G_PI / 360));
    TpVec3 size = {height * window.x / window.y, height, FRUSTUM_LENGTH};
    return camera.height > 0 ? (TpWire){TP_WIRE_BOX, TP_WIRE_REACH, size, {0, 0, -size.z / 2}}
                             : (TpWire){TP_WIRE_FRUSTUM, TP_WIRE_REACH, size};
}

static void write_selected(const TpCall *call, TpEntity entity)
{
    TpWorld *world = call->stage->world;
    TpBounds3D bounds;
    if (tp_mesh_own_bounds(call->game->database, world, entity, &bounds))
        write_wire(call, entity,
                   (TpWire){TP_WIRE_BOX, TP_WIRE_BOUNDS, tp_vec3_subtract(bounds.max, bounds.min),
                            tp_vec3_mix(bounds.min, bounds.max, 0.5f)});
    TpEntity part = entity;
    for (unsigned i = 0; part && i < MAX_LISTED; i++, part = tp_tree_next(world, entity, part))
        write_collider(call, part);
    const Camera3D *camera = tp_get(world, entity, Camera3D);
    const PointLight *light = tp_get(world, entity, PointLight);
    if (camera)
        write_wire(call, entity, wire_of_camera(camera, call->game->project->window.size));
    if (light)
        write_wire(call, entity, (TpWire){TP_WIRE_SPHERE, TP_WIRE_REACH, {2 * light->range}});
    if (tp_has(world, entity, Sun))
        write_wire(call, entity, (TpWire){TP_WIRE_RAYS, TP_WIRE_REACH, {0.6f, 0.6f, 2}});
}

static void write_camera(const TpCall *call)
{
    TpCamera frame = tp_graphics_camera(call->stage, call->game->project->window.size);
    TpCamera3D camera = tp_graphics_camera3d(call->game->graphics, call->stage, &frame);
    g_string_append(call->result, ", \"camera\": {");
    tp_fields_write(NULL, TP_TYPE(Transform3D),
                    &(Transform3D){camera.position, camera.rotation, {1, 1, 1}}, NULL,
                    call->result);
    g_string_append_c(call->result, '}');
}

static bool command_survey3d(TpCall *call, GError **error)
{
    JsonNode *ids = tp_json_member(call->json, "ids");
    if (ids && !JSON_NODE_HOLDS_ARRAY(ids))
        return tp_json_expected(ids, "a list of ids", error);
    const Survey3DArguments *arguments = call->own;
    TpWorld *world = call->stage->world;
    GString *out = call->result;
    g_string_append_printf(out, "{\"is3d\": %s", is_3d(call->stage) ? "true" : "false");
    if (tp_find_type(world, TP_ID(Camera3D)))
        write_camera(call);

    g_string_append(out, ", \"wires\": [");
    g_autoptr(GArray) colliders =
        arguments->colliders
            ? list_nearest(world, (TpTerms){{TP_ID(Transform3D), TP_ID(Collider3D)}},
                           arguments->around, NULL)
            : NULL;
    for (guint i = 0; colliders && i < colliders->len; i++)
        write_collider(call, g_array_index(colliders, Near, i).entity);
    for (guint i = 0; ids && i < json_array_get_length(json_node_get_array(ids)); i++) {
        const char *id = tp_json_string(json_array_get_element(json_node_get_array(ids), i));
        TpEntity entity = id ? tp_find_id(world, id) : 0;
        if (entity)
            write_selected(call, entity);
    }

    g_string_append(out, "], \"markers\": [");
    g_autoptr(GArray) markers =
        arguments->markers ? list_nearest(world, (TpTerms){{TP_ID(Transform3D)}, {TP_ID(Mesh)}},
                                          arguments->around, needs_marker)
                           : NULL;
    for (guint i = 0; markers && i < markers->len; i++) {
        TpIdBuffer buffer;
        separate(out);
        tp_json_write_string(out, tp_id(world, g_array_index(markers, Near, i).entity, buffer));
    }
    g_string_append(out, "]}");
    return true;
}

static const TpJsonArgument json_arguments[] = {
    {"ids", "The entities to outline; those that are gone are left out"},
    {0},
};

static const TpCommand commands[] = {
    {"scene.survey3d", command_survey3d, 0, NULL, "ids|around|markers|colliders|world",
     "Says whether the scene is 3D, and gives its camera, outlines, and what draws nothing"},
};

TP_COMMAND_SET(survey3d, commands, .arguments = TP_TYPE(Survey3DArguments),
               .json_arguments = json_arguments);

/* Commands that ask where meshes are. */
#include "edit/handlers.h"
#include "edit/members.h"
#include "render/meshes/survey.h"

typedef struct {
    TpVec3 origin;
    TpVec3 direction;
} RayArguments;

TP_SETTINGS(RayArguments, TP_FIELD(origin, .help = "Where a ray starts"),
            TP_FIELD(direction, .help = "Where it points; of any length"));

static void write_vector(GString *out, const char *name, TpVec3 vector)
{
    /* Adding zero drops the sign of a negative zero. */
    const float parts[] = {vector.x + 0.0f, vector.y + 0.0f, vector.z + 0.0f};
    tp_write_floats_member(out, name, parts, 3);
}

static bool command_pick(TpCall *call, GError **error)
{
    const RayArguments *given = call->own;
    if (tp_vec3_length(given->direction) == 0)
        return tp_fail(error, TP_ERROR_INVALID, "direction: it has no length");
    TpWorld *world = call->stage->world;
    TpMeshHit hit =
        tp_mesh_pick(call->game->database, world, (TpRay3D){given->origin, given->direction});
    if (!hit.entity)
        return true;
    TpIdBuffer buffer;
    GString *out = g_string_append(call->result, "{\"id\": ");
    tp_json_write_string(out, tp_id(world, hit.entity, buffer));
    write_vector(out, "point", hit.point);
    write_vector(out, "normal", hit.normal);
    tp_json_write_key(out, "distance");
    tp_json_write_float(out, hit.distance);
    g_string_append_c(out, '}');
    return true;
}

static bool command_bounds(TpCall *call, GError **error)
{
    TpEntity entity = 0;
    if (tp_call_has(call, "id") && !(entity = tp_call_entity(call, error)))
        return false;
    TpBounds3D bounds;
    if (tp_mesh_bounds(call->game->database, call->stage->world, entity, &bounds)) {
        write_vector(g_string_append_c(call->result, '{'), "min", bounds.min);
        write_vector(call->result, "max", bounds.max);
        g_string_append_c(call->result, '}');
    }
    return true;
}

static const TpCommand commands[] = {
    {"entity.pick3d", command_pick, 0, "origin|direction", "world",
     "Gives the nearest mesh along a ray, and where the ray meets it"},
    {"entity.bounds3d", command_bounds, 0, NULL, "id|world",
     "Gives the box round the meshes of an entity and its descendants, or round all"},
};

TP_COMMAND_SET(meshes, commands, .arguments = TP_TYPE(RayArguments));

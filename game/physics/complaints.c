#include "physics/complaints.h"

#include <tephra/log.h>

#define NEEDS_RIGID "only the rigid solver has (set the scene's \"physics\" to \"rigid\")"

static const char *const messages[] = {
    [TP_COMPLAINT_NUMBER] = "physics ignores a value that is not a number or is beyond 1e12",
    [TP_COMPLAINT_MASS] = "a mass is clamped to 1e-6 to 1e12; for a fixed body, set isStatic",
    [TP_COMPLAINT_SIZE] = "a Collider has no size, and meets nothing",
    [TP_COMPLAINT_POINTS] = "a polygon needs 3 to 4,096 points that are not in a line, and a chain "
                            "2 to 4,096 that differ; this Collider meets nothing",
    [TP_COMPLAINT_CONCAVE] = "a polygon is not convex, and its dents are filled; for a hollow "
                             "shape, use a chain or colliders on children",
    [TP_COMPLAINT_CROWD] = "too many colliders are in one place; some pass through each other",
    [TP_COMPLAINT_JOINT_BODIES] =
        "a Joint needs two different bodies, of which one is dynamic; it holds nothing",
    [TP_COMPLAINT_CHARACTER_SHAPE] =
        "a CharacterController needs a Collider that is not a trigger; it does not move",
    [TP_COMPLAINT_ARCADE_SHAPE] = "capsules, polygons and chains are shapes that " NEEDS_RIGID
                                  "; arcade takes the box round the first two, and ignores a chain",
    [TP_COMPLAINT_ARCADE_TURN] =
        "turning bodies and boxes is something that " NEEDS_RIGID "; arcade keeps them upright",
    [TP_COMPLAINT_ARCADE_JOINT] = "joints are something that " NEEDS_RIGID "; arcade ignores them",
    [TP_COMPLAINT_RIGID_REACH] = "the rigid solver ignores what is over 1e6 px from the origin; "
                                 "only the arcade solver has no bounds",
    [TP_COMPLAINT_RIGID_SIZE] = "the rigid solver clamps colliders to 0.25 to 2e6 px across; only "
                                "the arcade solver takes any size",
    [TP_COMPLAINT_RIGID_SPEED] = "the rigid solver slows a body to 64 px a step, or with isBullet "
                                 "to 1,024; only the arcade solver takes any speed",
    [TP_COMPLAINT_RIGID_GRID] =
        "the grid and pairs overlays show the grid that only the arcade solver collides by",
    [TP_COMPLAINT_RIGID_UNSTABLE] = "the rigid solver lost track of a body, which was stopped "
                                    "where it last was; make joined masses more alike",
    [TP_COMPLAINT_3D_ABSENT] = "this build of Tephra has no 3D physics; build it with -D3d=enabled",
    [TP_COMPLAINT_3D_NO_TRANSFORM] =
        "a RigidBody3D or a Collider3D needs a Transform3D, and does nothing without one",
    [TP_COMPLAINT_3D_REACH] = "3D physics ignores what is over 100 km from the origin",
    [TP_COMPLAINT_3D_SPEED] = "3D physics slows a body to 10 km and 200 radians a second",
    [TP_COMPLAINT_3D_NO_SIZE] = "a Collider3D has no size, and meets nothing; check its size, and "
                                "the scale of its Transform3D",
    [TP_COMPLAINT_3D_SIZE] = "3D physics clamps colliders to 1 mm to 100 km across",
    [TP_COMPLAINT_3D_NO_MESH] = "a Collider3D of the shape mesh needs a Mesh with triangles on its "
                                "entity, and a scale; it meets nothing",
    [TP_COMPLAINT_3D_DYNAMIC_MESH] = "a dynamic body collides as the box round its mesh; for "
                                     "another form, put simple colliders on children",
    [TP_COMPLAINT_3D_MOVING_PLANE] =
        "a plane cannot be part of a body that moves, and meets nothing; use a flat box",
};

void tp_complain(TpComplaints *complaints, TpComplaint complaint, TpEntity entity)
{
    if (complaints->made & 1u << complaint)
        return;
    complaints->made |= 1u << complaint;
    TpIdBuffer buffer;
    const char *id = tp_id(complaints->world, entity, buffer);
    if (id)
        tp_log(TP_LOG_WARNING, entity, "entity %s: %s", id, messages[complaint]);
    else
        tp_log_warning("%s", messages[complaint]);
}

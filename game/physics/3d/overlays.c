#include "physics/3d/overlays.h"

#include "physics/array.h"
#include "render/meshes/survey.h"

#define NORMAL_PIXELS 16

static const TpColor asleep_color = {150, 160, 175, 255};
static const TpColor contact_color = {255, 40, 30, 255};

bool tp_collider3d_wire(TpAssets *assets, TpWorld *world, TpEntity entity, TpWire *wire)
{
    const Collider3D *collider = tp_get(world, entity, Collider3D);
    if (!collider)
        return false;
    const RigidBody3D *rigid = tp_get(world, tp_mover3d_of(world, entity), RigidBody3D);
    TpWireRole role = collider->is_trigger  ? TP_WIRE_TRIGGER
                      : !rigid              ? TP_WIRE_STATIC
                      : rigid->is_kinematic ? TP_WIRE_KINEMATIC
                                            : TP_WIRE_DYNAMIC;
    *wire = (TpWire){collider->shape < TP_COLLIDER3D_MESH ? collider->shape : TP_WIRE_BOX, role,
                     collider->size, collider->offset};
    if (collider->shape != TP_COLLIDER3D_MESH)
        return true;
    TpBounds3D bounds;
    if (!tp_mesh_own_bounds(assets, world, entity, &bounds))
        return false;
    wire->size = tp_vec3_subtract(bounds.max, bounds.min);
    wire->offset = tp_vec3_add(wire->offset, tp_vec3_mix(bounds.min, bounds.max, 0.5f));
    return true;
}

static void mark_line(const TpMarking3D *marking, TpVec3 from, TpVec3 to, TpColor color)
{
    TpVec2 ends[2];
    if (tp_camera3d_line_to_frame(&marking->eye, from, to, ends))
        tp_draw_line(marking->marks, tp_camera_to_world(marking->frame, ends[0]),
                     tp_camera_to_world(marking->frame, ends[1]), color);
}

static void draw_colliders(TpAssets *assets, TpWorld *world, const TpPhysics3D *physics,
                           const TpMarking3D *marking)
{
    g_autoptr(GArray) entities = tp_world_entities_with(world, TP_ID(Collider3D));
    g_autoptr(GArray) ends = tp_array_new(TpVec3);
    for (guint i = 0; i < entities->len; i++) {
        TpEntity entity = g_array_index(entities, TpEntity, i);
        TpWire wire;
        if (!tp_collider3d_wire(assets, world, entity, &wire))
            continue;
        Transform3D place = tp_world_transform3d(world, entity);
        tp_wire_lines(&wire, &place, g_array_set_size(ends, 0));
        bool sleeps = physics && wire.role == TP_WIRE_DYNAMIC &&
                      tp_physics3d_is_asleep(physics, tp_mover3d_of(world, entity));
        for (guint end = 0; end < ends->len; end += 2)
            mark_line(marking, g_array_index(ends, TpVec3, end),
                      g_array_index(ends, TpVec3, end + 1),
                      sleeps ? asleep_color : tp_wire_color(wire.role));
    }
}

static void draw_contacts(TpPhysics3D *physics, const TpMarking3D *marking)
{
    uint32_t count;
    for (const TpTouch3D *touch = tp_physics3d_touches(physics, &count); count > 0;
         touch++, count--) {
        TpVec2 at;
        if (touch->phase == TP_TOUCH_EXIT || touch->is_trigger ||
            !tp_camera3d_to_frame(&marking->eye, touch->point, &at))
            continue;
        float length = NORMAL_PIXELS * tp_camera3d_pixel_size(&marking->eye, touch->point);
        tp_draw_point(marking->marks, tp_camera_to_world(marking->frame, at), contact_color);
        mark_line(marking, touch->point,
                  tp_vec3_add(touch->point, tp_vec3_scale(touch->normal, length)), contact_color);
    }
}

void tp_physics3d_draw(TpAssets *assets, TpWorld *world, TpPhysics3D *physics,
                       const TpPhysicsOverlays *overlays, const TpMarking3D *marking)
{
    if (overlays->colliders)
        draw_colliders(assets, world, physics, marking);
    if (overlays->contacts && physics)
        draw_contacts(physics, marking);
}
